//! Memory for the tables that one job needs in one pass.

use memmap2::MmapMut;

use super::scratch::{Berth, whole_pages};
use crate::Result;
use crate::poker::options::{AVERAGE, Options};
use crate::poker::tables::map_zeros;
use crate::system::codec;

/// A table that a pass needs.
#[derive(Clone, Copy)]
pub(super) struct Need {
    pub player: usize,
    pub table: usize,
    pub is_changed: bool,
}

/// What a pass of `player` needs: to learn, all of its own tables and the one that the opponent
/// plays by; to score, the two averages.
pub(super) fn needs(options: &Options, player: usize, learns: bool) -> Vec<Need> {
    let read = |player, table| Need { player, table, is_changed: false };
    if !learns {
        return vec![read(0, AVERAGE), read(1, AVERAGE)];
    }
    let own = (0..options.tables()).map(|table| Need { player, table, is_changed: true });
    own.chain([read(1 - player, options.played())]).collect()
}

/// The size of a [`Slot`].
#[derive(Clone, Copy)]
pub(in crate::poker) struct SlotShape {
    /// The most bytes in one table of a job, for each player.
    table_bytes: [usize; 2],
    options: Options,
    can_pack: bool,
}

impl SlotShape {
    /// For jobs of at most these `cells`, without compression.
    pub(in crate::poker) fn new(options: &Options, cells: [usize; 2]) -> Self {
        let table_bytes = cells.map(|cells| cells * options.cell_bytes());
        Self { table_bytes, options: *options, can_pack: false }
    }

    pub(super) fn with_packing(self) -> Self {
        Self { can_pack: true, ..self }
    }

    pub(in crate::poker) fn bytes(&self) -> usize {
        let pass = |player| {
            let berths = needs(&self.options, player, true).into_iter();
            berths.flat_map(|need| self.berth_bytes(need.player)).sum::<usize>()
        };
        pass(0).max(pass(1))
    }

    /// The plain and the packed side.
    fn berth_bytes(&self, player: usize) -> [usize; 2] {
        let plain = self.table_bytes[player];
        [plain, if self.can_pack { codec::bound(plain) } else { 0 }].map(whole_pages)
    }
}

pub(super) struct Slot {
    memory: MmapMut,
    shape: SlotShape,
}

impl Slot {
    pub(super) fn new(shape: SlotShape) -> Result<Self> {
        Ok(Self { memory: map_zeros(shape.bytes())?, shape })
    }

    /// A berth for each of `needs`.
    pub(super) fn berths(&mut self, needs: &[Need]) -> Vec<Berth<'_>> {
        let (shape, mut rest) = (self.shape, &mut self.memory[..]);
        let berth = |need: &Need| {
            let take = |bytes| rest.split_off_mut(..bytes).expect("room for any pass");
            let [plain, packed] = shape.berth_bytes(need.player).map(take);
            Berth { plain, packed }
        };
        needs.iter().map(berth).collect()
    }
}
