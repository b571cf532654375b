//! The regret and average tables, in memory and as they are saved.

mod chunk;

pub(super) use chunk::Chunk;

use memmap2::MmapMut;
use rayon::prelude::*;

use super::options::{Options, Table};
use super::public_tree::PublicTree;
use crate::system::platform;
use crate::words::format_size;
use crate::{Error, Result};

const HUGE_PAGE: usize = 2 << 20;

/// Each player's tables, one after another in one mapping, all zero at first.
pub(super) struct Tables {
    memory: MmapMut,
    options: Options,
    cells: [usize; 2],
}

/// The same run of cells in each of a player's tables, for both players.
pub(super) struct Slice<'a> {
    pub options: Options,
    /// By player and table. Tables that the algorithm lacks are empty.
    pub bytes: [[&'a mut [u8]; 3]; 2],
}

impl Tables {
    pub(super) fn new(options: Options, cells: [usize; 2]) -> Result<Self> {
        let bytes = (cells[0] + cells[1]) * options.tables().len() * options.cell_bytes();
        let mut memory = map_zeros(bytes)?;
        if bytes >= 2 * HUGE_PAGE {
            platform::ask_for_huge_pages(&memory);
            // Taking the pages now makes a shortage show before any training is at stake.
            memory.par_chunks_mut(HUGE_PAGE).for_each(|pages| {
                pages.iter_mut().step_by(4096).for_each(|byte| *byte = std::hint::black_box(0));
            });
        }
        Ok(Self { memory, options, cells })
    }

    /// The `cells` that follow each player's first `start`.
    pub(super) fn slice(&mut self, start: [usize; 2], cells: [usize; 2]) -> Slice<'_> {
        let mut rest = self.whole();
        rest.take(start);
        rest.take(cells)
    }

    pub(super) fn whole(&mut self) -> Slice<'_> {
        let (options, mut rest) = (self.options, &mut self.memory[..]);
        let bytes = self.cells.map(|cells| {
            std::array::from_fn(|table| {
                let length =
                    if table < options.tables().len() { cells * options.cell_bytes() } else { 0 };
                take_front(&mut rest, length)
            })
        });
        Slice { options, bytes }
    }
}

/// Memory that starts on a page.
pub(super) fn map_zeros(bytes: usize) -> Result<MmapMut> {
    MmapMut::map_anon(bytes.max(1)).map_err(|cause| {
        let size = format_size(bytes as u128);
        Error::TooLarge(format!(
            "the system refused {size} for the tables ({cause}); free some memory, or try \
             ‹precision i16›"
        ))
    })
}

fn take_front<'a>(bytes: &mut &'a mut [u8], length: usize) -> &'a mut [u8] {
    let (front, rest) = std::mem::take(bytes).split_at_mut(length);
    *bytes = rest;
    front
}

impl<'a> Slice<'a> {
    /// Splits off each player's first `cells`.
    pub(super) fn take(&mut self, cells: [usize; 2]) -> Self {
        let options = self.options;
        let bytes = std::array::from_fn(|player| {
            self.bytes[player].each_mut().map(|table| {
                take_front(table, table.len().min(cells[player] * options.cell_bytes()))
            })
        });
        Self { options, bytes }
    }

    pub(super) fn table(&mut self, player: usize, table: Table) -> &mut &'a mut [u8] {
        &mut self.bytes[player][table as usize]
    }
}

/// What a checkpoint keeps beside the tables. A no-limit tree is built from sizes by rules that could
/// change, and its chunks' lengths would not always show that, so its fingerprint is kept.
pub(super) fn saved_state(tree: &PublicTree) -> Vec<u8> {
    if tree.is_no_limit { tree.fingerprint().to_le_bytes().to_vec() } else { Vec::new() }
}

pub(super) fn check_state(tree: &PublicTree, state: &[u8]) -> Result<()> {
    if state == saved_state(tree) {
        return Ok(());
    }
    Err(Error::Invalid("its tables are for another betting tree than its game has".into()))
}
