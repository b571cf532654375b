//! Memory for the tables that one job needs in one pass.

use memmap2::MmapMut;

use super::scratch::{Buffer, whole_pages};
use crate::Result;
use crate::poker::options::{Options, Table};
use crate::poker::tables::map_zeros;
use crate::system::codec;

/// A table that a pass needs.
#[derive(Clone, Copy)]
pub(super) struct Need {
    pub player: usize,
    pub table: Table,
    pub is_changed: bool,
}

/// What a pass of `player` needs: to learn, all of its own tables and the one that the opponent
/// plays by; to score, the two averages.
pub(super) fn needs(options: &Options, player: usize, learns: bool) -> Vec<Need> {
    let read = |player, table| Need { player, table, is_changed: false };
    if !learns {
        return vec![read(0, Table::Average), read(1, Table::Average)];
    }
    let own = options.tables().iter().map(|&table| Need { player, table, is_changed: true });
    own.chain([read(1 - player, options.played())]).collect()
}

/// The sizes of some [`JobBuffers`].
#[derive(Clone, Copy)]
pub(in crate::poker) struct BufferSizes {
    /// The most bytes in one table of a job, for each player.
    table_bytes: [usize; 2],
    options: Options,
    can_pack: bool,
}

impl BufferSizes {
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
            let buffers = needs(&self.options, player, true).into_iter();
            buffers.flat_map(|need| self.buffer_bytes(need.player)).sum::<usize>()
        };
        pass(0).max(pass(1))
    }

    /// The plain and the packed side.
    fn buffer_bytes(&self, player: usize) -> [usize; 2] {
        let plain = self.table_bytes[player];
        [plain, if self.can_pack { codec::bound(plain) } else { 0 }].map(whole_pages)
    }
}

pub(super) struct JobBuffers {
    memory: MmapMut,
    sizes: BufferSizes,
}

impl JobBuffers {
    pub(super) fn new(sizes: BufferSizes) -> Result<Self> {
        Ok(Self { memory: map_zeros(sizes.bytes())?, sizes })
    }

    /// A buffer for each of `needs`.
    pub(super) fn buffers(&mut self, needs: &[Need]) -> Vec<Buffer<'_>> {
        let (sizes, mut rest) = (self.sizes, &mut self.memory[..]);
        let buffer = |need: &Need| {
            let take = |bytes| rest.split_off_mut(..bytes).expect("room for any pass");
            let [plain, packed] = sizes.buffer_bytes(need.player).map(take);
            Buffer { plain, packed }
        };
        needs.iter().map(buffer).collect()
    }
}
