//! Jobs whose tables live in a scratch file, apart from as many as the memory has room for.

mod budget;
mod buffers;
mod pipeline;
mod scratch;

use std::path::Path;

use rayon::prelude::*;

pub(crate) use budget::BoardBytes;
pub(super) use budget::Budget;
pub(super) use buffers::BufferSizes;
pub(crate) use scratch::{check_space, prepare_folder};

use self::buffers::{JobBuffers, Need};
use self::pipeline::{Extents, Pipeline, TableLocation, Worker};
use self::scratch::{Extent, Scratch};
use crate::Result;

use super::jobs::{Jobs, Work};
use crate::poker::options::Options;
use crate::poker::public_tree::{Board, FirstRound, Job, JobId};
use crate::poker::tables::{Chunk, Tables};

/// The bytes that it takes to remember where one job is.
pub(super) const BYTES_A_JOB: usize = size_of::<JobLocation>() + size_of::<Extents>();

enum JobLocation {
    /// The job's first cells in the resident tables, and how many it has.
    InMemory {
        start: [usize; 2],
        cells: [usize; 2],
    },
    OnDisk(Box<Extents>),
}

pub(super) struct Disk {
    options: Options,
    locations: Vec<JobLocation>,
    entries: usize,
    /// Empty if there is no room to keep them.
    boards: Vec<Board>,
    resident: Tables,
    scratch: Scratch,
    in_flight: Vec<JobBuffers>,
    workers: Vec<Worker>,
}

impl Disk {
    /// Takes at most `room` bytes of memory, which must be enough for [one job](Budget::least).
    pub(super) fn new(
        first: &FirstRound,
        options: &Options,
        folder: &Path,
        room: usize,
        board_bytes: BoardBytes,
    ) -> Result<Self> {
        let (cells, entries) = measure(first);
        let largest = [0, 1].map(|player| cells.iter().map(|job| job[player]).max().unwrap_or(0));
        let threads = rayon::current_num_threads();
        let budget = Budget::new(room, BufferSizes::new(options, largest), board_bytes, threads);
        let (locations, resident_cells, file_bytes) =
            assign(options, &cells, budget.resident_bytes);
        let scratch = Scratch::new(folder, file_bytes)?;
        let kept_boards = if budget.keeps_boards { first.deals.len() } else { 0 };
        let in_flight = budget.in_flight.min(cells.len().max(1));
        Ok(Self {
            options: *options,
            locations,
            entries,
            boards: first.boards_to_keep(kept_boards),
            resident: Tables::new(*options, resident_cells)?,
            scratch,
            in_flight: (0..in_flight)
                .map(|_| JobBuffers::new(budget.sizes))
                .collect::<Result<_>>()?,
            workers: (0..threads.min(in_flight)).map(|_| Worker::new(&first.tree)).collect(),
        })
    }
}

/// The cells of each job, and the entries of all.
fn measure(first: &FirstRound) -> (Vec<[usize; 2]>, usize) {
    let jobs_of = |index| {
        let board = &first.board(index);
        let chunks = first.tree.index.jobs().iter().cloned();
        let chunks = chunks.map(|lines| Chunk { tree: &first.tree, board, lines });
        chunks.map(|chunk| (chunk.cells(), chunk.entries())).collect::<Vec<_>>()
    };
    let (cells, entries): (_, Vec<_>) =
        (0..first.deals.len()).into_par_iter().flat_map_iter(jobs_of).unzip();
    (cells, entries.iter().sum())
}

/// Gives each job a location, and then the cells in memory and the file's length. Jobs in memory are
/// spread evenly among the others, so that the disk is never left idle.
fn assign(
    options: &Options,
    jobs: &[[usize; 2]],
    resident_bytes: usize,
) -> (Vec<JobLocation>, [usize; 2], u64) {
    let both = |cells: &[usize; 2]| (cells[0] + cells[1]) as u128;
    let all: u128 = jobs.iter().map(both).sum();
    let room = (resident_bytes / (options.tables().len() * options.cell_bytes())) as u128;
    let (mut passed, mut held, mut file_end) = (0, [0; 2], 0);
    let location = |cells: &[usize; 2]| {
        passed += both(cells);
        if (both(&held) + both(cells)) * all <= passed * room {
            let start = held;
            held = [0, 1].map(|player| held[player] + cells[player]);
            return JobLocation::InMemory { start, cells: *cells };
        }
        let mut extents = Extents::default();
        for (player, table) in options.each_table() {
            extents[player][table as usize] =
                Extent::take(&mut file_end, cells[player] * options.cell_bytes());
        }
        JobLocation::OnDisk(Box::new(extents))
    };
    (jobs.iter().map(location).collect(), held, file_end)
}

/// Shows `visit` a board, which is built for the occasion unless it is among those `kept`.
fn with_board<T>(
    first: &FirstRound,
    kept: &[Board],
    index: usize,
    visit: impl FnOnce(&Board) -> T,
) -> T {
    match kept.get(index) {
        Some(board) => visit(board),
        None => visit(&first.board(index)),
    }
}

fn with_chunk<T>(
    first: &FirstRound,
    kept: &[Board],
    job: JobId,
    visit: impl FnOnce(Chunk) -> T,
) -> T {
    let Job { board, lines } = first.job(job);
    with_board(first, kept, board, |board| visit(Chunk { tree: &first.tree, board, lines }))
}

impl Jobs for Disk {
    fn run(&mut self, work: &Work, sums: &mut [f64]) -> Result<()> {
        let mut rest = self.resident.whole();
        let jobs = self.locations.iter_mut().map(|location| match location {
            JobLocation::InMemory { cells, .. } => TableLocation::InMemory(rest.take(*cells)),
            JobLocation::OnDisk(extents) => TableLocation::OnDisk(extents),
        });
        let pipeline = Pipeline {
            work,
            options: self.options,
            needs: buffers::needs(&self.options, work.pass.player, work.discounting.is_some()),
            scratch: &self.scratch,
            boards: &self.boards,
            workers: &self.workers,
        };
        pipeline.run(&mut self.in_flight, work.first.jobs().zip(jobs), sums)
    }

    fn save(&mut self, first: &FirstRound, job: JobId, bytes: &mut Vec<u8>) -> Result<()> {
        let Self { options, scratch, in_flight, resident, .. } = self;
        with_chunk(first, &self.boards, job, |chunk| match &self.locations[job.0] {
            &JobLocation::InMemory { start, cells } => {
                chunk.save(&resident.slice(start, cells), bytes);
                Ok(())
            }
            JobLocation::OnDisk(extents) => options.each_table().try_for_each(|(player, table)| {
                let extent = &extents[player][table as usize];
                let buffer =
                    &mut in_flight[0].buffers(&[Need { player, table, is_changed: false }])[0];
                scratch.read(extent, buffer)?;
                scratch.decode(extent, buffer)?;
                chunk.save_table(options, player, buffer.plain, bytes);
                Ok(())
            }),
        })
    }

    fn load(&mut self, first: &FirstRound, job: JobId, bytes: &[u8]) -> Result<()> {
        let Self { options, scratch, in_flight, resident, .. } = self;
        with_chunk(first, &self.boards, job, |chunk| match &mut self.locations[job.0] {
            &mut JobLocation::InMemory { start, cells } => {
                chunk.load(&mut resident.slice(start, cells), bytes)
            }
            JobLocation::OnDisk(extents) => {
                chunk.check(options, bytes)?;
                options.each_table().try_for_each(|(player, table)| {
                    let extent = &mut extents[player][table as usize];
                    let need = Need { player, table, is_changed: true };
                    let buffer = &mut in_flight[0].buffers(&[need])[0];
                    buffer.plain[..extent.bytes].fill(0);
                    chunk.load_table(options, player, table, bytes, buffer.plain);
                    extent.encode(buffer, false);
                    scratch.write(extent, buffer)
                })
            }
        })
    }

    fn entries(&self) -> usize {
        self.entries
    }
}
