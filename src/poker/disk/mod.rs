//! Jobs whose tables live in a scratch file, apart from as many as the memory has room for.

mod budget;
mod convoy;
mod scratch;
mod slot;

use std::path::Path;

use rayon::prelude::*;

pub(crate) use budget::BoardBytes;
pub(super) use budget::Budget;
pub(crate) use scratch::{check_space, prepare_folder};
pub(super) use slot::SlotShape;

use super::board::Board;
use super::chunk::Chunk;
use super::jobs::{Jobs, Work};
use super::options::Options;
use super::tables::{Slice, Tables};
use super::trunk::Trunk;
use crate::Result;
use convoy::{Cargo, Convoy, Desk, Extents};
use scratch::{Extent, Scratch};
use slot::{Need, Slot};

/// The bytes that it takes to remember where one job is.
pub(super) const BYTES_A_JOB: usize = size_of::<Home>() + size_of::<Extents>();

enum Home {
    /// The job's first cells in the resident tables, and how many it has.
    Resident {
        start: [usize; 2],
        cells: [usize; 2],
    },
    Filed(Box<Extents>),
}

pub(super) struct Disk {
    options: Options,
    homes: Vec<Home>,
    entries: usize,
    /// Empty if there is no room to keep them.
    boards: Vec<Board>,
    resident: Tables,
    scratch: Scratch,
    slots: Vec<Slot>,
    desks: Vec<Desk>,
}

impl Disk {
    /// Takes at most `room` bytes of memory, which must be enough for [one job](Budget::least).
    pub(super) fn new(
        trunk: &Trunk,
        options: &Options,
        folder: &Path,
        (room, board_bytes): (usize, BoardBytes),
    ) -> Result<Self> {
        let (cells, entries) = measure(trunk);
        let largest = [0, 1].map(|player| cells.iter().map(|job| job[player]).max().unwrap_or(0));
        let threads = rayon::current_num_threads();
        let budget = Budget::new(room, SlotShape::new(options, largest), board_bytes, threads);
        let (homes, resident_cells, file_bytes) = settle(options, &cells, budget.resident_bytes);
        let scratch = Scratch::new(folder, file_bytes)?;
        let kept_boards = if budget.keeps_boards { trunk.deals.len() } else { 0 };
        let slots = budget.slots.min(cells.len().max(1));
        Ok(Self {
            options: *options,
            homes,
            entries,
            boards: (0..kept_boards).into_par_iter().map(|index| trunk.board(index)).collect(),
            resident: Tables::new(*options, resident_cells)?,
            scratch,
            slots: (0..slots).map(|_| Slot::new(budget.shape)).collect::<Result<_>>()?,
            desks: (0..threads.min(slots)).map(|_| Desk::new(&trunk.layout)).collect(),
        })
    }
}

/// The cells of each job, and the entries of all.
fn measure(trunk: &Trunk) -> (Vec<[usize; 2]>, usize) {
    let size = |board: Board| (board.span, board.entries[0] + board.entries[1]);
    let boards: Vec<_> =
        (0..trunk.deals.len()).into_par_iter().map(|index| size(trunk.board(index))).collect();
    let jobs = || (0..trunk.job_count()).map(|index| trunk.job(index));
    let cells = jobs().map(|job| boards[job.board].0.map(|span| span * job.lines.len()));
    (cells.collect(), jobs().map(|job| boards[job.board].1 * job.lines.len()).sum())
}

/// Gives each job a home, and then the cells in memory and the file's length. Resident jobs are
/// spread evenly among the others, so that the disk is never left idle.
fn settle(
    options: &Options,
    jobs: &[[usize; 2]],
    resident_bytes: usize,
) -> (Vec<Home>, [usize; 2], u64) {
    let both = |cells: &[usize; 2]| (cells[0] + cells[1]) as u128;
    let all: u128 = jobs.iter().map(both).sum();
    let room = (resident_bytes / (options.tables() * options.cell_bytes())) as u128;
    let (mut passed, mut held, mut file_end) = (0, [0; 2], 0);
    let home = |cells: &[usize; 2]| {
        passed += both(cells);
        if (both(&held) + both(cells)) * all <= passed * room {
            let start = held;
            held = [0, 1].map(|player| held[player] + cells[player]);
            return Home::Resident { start, cells: *cells };
        }
        let mut extents = Extents::default();
        for (player, table) in options.each_table() {
            extents[player][table] =
                Extent::take(&mut file_end, cells[player] * options.cell_bytes());
        }
        Home::Filed(Box::new(extents))
    };
    (jobs.iter().map(home).collect(), held, file_end)
}

/// Shows `visit` a board, which is built for the occasion unless it is among those `kept`.
fn with_board<T>(
    trunk: &Trunk,
    kept: &[Board],
    index: usize,
    visit: impl FnOnce(&Board) -> T,
) -> T {
    match kept.get(index) {
        Some(board) => visit(board),
        None => visit(&trunk.board(index)),
    }
}

fn with_chunk<T>(trunk: &Trunk, kept: &[Board], job: usize, visit: impl FnOnce(Chunk) -> T) -> T {
    let job = trunk.job(job);
    with_board(trunk, kept, job.board, |board| {
        visit(Chunk { layout: &trunk.layout, board, lines: job.lines.len() })
    })
}

fn resident_slice(tables: &mut Tables, start: [usize; 2], cells: [usize; 2]) -> Slice<'_> {
    let mut rest = tables.whole();
    rest.take(start);
    rest.take(cells)
}

impl Jobs for Disk {
    fn run(&mut self, work: &Work, sums: &mut [f64]) -> Result<()> {
        let mut rest = self.resident.whole();
        let jobs = self.homes.iter_mut().map(|home| match home {
            Home::Resident { cells, .. } => Cargo::Resident(rest.take(*cells)),
            Home::Filed(extents) => Cargo::Filed(extents),
        });
        let convoy = Convoy {
            work,
            options: self.options,
            needs: slot::needs(&self.options, work.pass.player, work.step.is_some()),
            scratch: &self.scratch,
            boards: &self.boards,
            desks: &self.desks,
        };
        convoy.run(&mut self.slots, jobs.enumerate(), sums)
    }

    fn save(&mut self, trunk: &Trunk, index: usize, bytes: &mut Vec<u8>) -> Result<()> {
        let Self { options, scratch, slots, resident, .. } = self;
        with_chunk(trunk, &self.boards, index, |chunk| match &self.homes[index] {
            &Home::Resident { start, cells } => {
                chunk.save(&resident_slice(resident, start, cells), bytes);
                Ok(())
            }
            Home::Filed(extents) => options.each_table().try_for_each(|(player, table)| {
                let extent = &extents[player][table];
                let berth = &mut slots[0].berths(&[Need { player, table, is_changed: false }])[0];
                scratch.read(extent, berth)?;
                scratch.decode(extent, berth)?;
                chunk.save_table(options, player, berth.plain, bytes);
                Ok(())
            }),
        })
    }

    fn load(&mut self, trunk: &Trunk, index: usize, bytes: &[u8]) -> Result<()> {
        let Self { options, scratch, slots, resident, .. } = self;
        with_chunk(trunk, &self.boards, index, |chunk| match &mut self.homes[index] {
            &mut Home::Resident { start, cells } => {
                chunk.load(&mut resident_slice(resident, start, cells), bytes)
            }
            Home::Filed(extents) => {
                chunk.check(options, bytes)?;
                options.each_table().try_for_each(|(player, table)| {
                    let extent = &mut extents[player][table];
                    let need = Need { player, table, is_changed: true };
                    let berth = &mut slots[0].berths(&[need])[0];
                    berth.plain[..extent.bytes].fill(0);
                    chunk.load_table(options, (player, table), bytes, berth.plain);
                    extent.encode(berth, false);
                    scratch.write(extent, berth)
                })
            }
        })
    }

    fn entries(&self) -> usize {
        self.entries
    }
}
