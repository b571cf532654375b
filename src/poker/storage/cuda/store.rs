//! Some jobs' tables on a device, and the passes over them.

use bytemuck::{cast_slice, cast_slice_mut};

use super::counts::{Counts, Level, MOST_GOALS, Portion};
use super::gpu::{Arguments, Buffer, Gpu, Rows};
use super::nodes;
use super::program::{Kernel, Phase};
use crate::poker::kernel::Goal;
use crate::poker::options::Options;
use crate::poker::public_tree::{FirstRound, PublicTree};
use crate::poker::storage::jobs::Work;
use crate::poker::tables::Tables;
use crate::poker::traversal::add_sums;
use crate::{Error, Result};

/// The buffers of one [`Level`].
struct Round {
    nodes: Buffer,
    factors: [Buffer; 2],
    reach: [Buffer; 2],
    live: Buffer,
    sums: Buffer,
}

pub(super) struct Store {
    pub portion: Portion,
    pub counts: Counts,
    options: Options,
    /// By player and table.
    tables: [[Buffer; 3]; 2],
    lists: Buffer,
    rounds: Vec<Round>,
    /// Room on the host for the largest job's tables.
    staging: Tables,
    copies_of_sums: Vec<f64>,
}

impl Store {
    /// `gpu` must hold a program made for these jobs, or for more of the same game.
    pub(super) fn new(
        gpu: &mut dyn Gpu,
        first: &FirstRound,
        options: &Options,
        portion: Portion,
    ) -> Result<Self> {
        let (tree, counts) = (&first.tree, Counts::of(first, &portion));
        let mut tables = [[Buffer::default(); 3]; 2];
        for (tables, cells) in tables.iter_mut().zip(counts.cells()) {
            for table in &mut tables[..options.tables().len()] {
                *table = gpu.allocate(cells * options.cell_bytes())?;
            }
        }
        let (lists, nodes) = nodes::upload(gpu, tree, &portion, &counts)?;
        let mut rounds = Vec::new();
        for ((level, nodes), depth) in counts.levels.iter().zip(nodes).zip(1..) {
            rounds.push(Round {
                nodes,
                factors: upload_factors(gpu, tree, depth)?,
                reach: [gpu.allocate(level.reach_bytes(0))?, gpu.allocate(level.reach_bytes(1))?],
                live: gpu.allocate(level.rows)?,
                sums: gpu.allocate(level.sums_bytes())?,
            });
        }
        let largest = [0, 1].map(|player| {
            counts
                .starts
                .windows(2)
                .map(|ends| ends[1][player] - ends[0][player])
                .fold(0, usize::max)
        });
        let staging = Tables::new(*options, largest)?;
        let copies_of_sums = Vec::new();
        Ok(Self {
            portion,
            counts,
            options: *options,
            tables,
            lists,
            rounds,
            staging,
            copies_of_sums,
        })
    }

    pub(super) fn run(&mut self, gpu: &mut dyn Gpu, work: &Work, sums: &mut [f64]) -> Result<()> {
        let (pass, learns) = (work.pass, work.discounting.is_some());
        if pass.locks.iter().any(Option::is_some)
            || pass.observer.is_some()
            || pass.goals.len() > MOST_GOALS
        {
            return Err(Error::Unsupported(
                "the CUDA back end cannot lock or inspect a strategy; leave out ‹device›".into(),
            ));
        }
        let (first, level, player) = (&self.rounds[0], &self.counts.levels[0], pass.player);
        for side in (0..2).filter(|&side| learns || side != player) {
            let reach = &cast_slice(&work.lines.reach[side])[..level.reach_bytes(side)];
            gpu.write(first.reach[side], 0, reach)?;
        }
        gpu.write(first.live, 0, cast_slice(&work.lines.live))?;
        gpu.clear(first.sums)?;
        let down = (0..self.rounds.len() - 1).map(|level| (Phase::Forward, level));
        let up = (0..self.rounds.len()).rev().map(|level| (Phase::Backward, level));
        for (phase, level) in down.chain(up) {
            let (kernel, blocks) =
                (Kernel { phase, level, player, learns }, self.counts.levels[level].nodes as u32);
            // SAFETY: `new` filled these buffers for this many nodes, and they are not yet freed.
            unsafe { gpu.launch(kernel, blocks, &self.arguments(level, work))? };
        }
        let a_goal = level.sums_a_goal(player);
        self.copies_of_sums.resize(pass.goals.len() * a_goal, 0.0);
        gpu.read(first.sums, 0, cast_slice_mut(&mut self.copies_of_sums))?;
        let a_copy = a_goal / level.copies;
        for (sums, copies) in sums.chunks_mut(a_copy).zip(self.copies_of_sums.chunks(a_goal)) {
            copies.chunks(a_copy).for_each(|copy| add_sums(sums, copy));
        }
        Ok(())
    }

    pub(super) fn save(
        &mut self,
        gpu: &mut dyn Gpu,
        first: &FirstRound,
        index: usize,
        bytes: &mut Vec<u8>,
    ) -> Result<()> {
        let (chunk, places) = (self.portion.chunk(&first.tree, index), self.places(index));
        let slice = self.staging.whole().take(chunk.cells());
        for (player, table, buffer, offset) in places {
            gpu.read(buffer, offset, slice.bytes[player][table])?;
        }
        chunk.save(&slice, bytes);
        Ok(())
    }

    pub(super) fn load(
        &mut self,
        gpu: &mut dyn Gpu,
        first: &FirstRound,
        index: usize,
        bytes: &[u8],
    ) -> Result<()> {
        let (chunk, places) = (self.portion.chunk(&first.tree, index), self.places(index));
        let mut slice = self.staging.whole().take(chunk.cells());
        chunk.load(&mut slice, bytes)?;
        places.into_iter().try_for_each(|(player, table, buffer, offset)| {
            gpu.write(buffer, offset, slice.bytes[player][table])
        })
    }

    /// Each player and table, with the buffer and offset of job `index` in it.
    fn places(&self, index: usize) -> Vec<(usize, usize, Buffer, usize)> {
        let offsets = self.counts.starts[index].map(|cells| cells * self.options.cell_bytes());
        let of_player = |player: usize| {
            let place = move |table| (player, table, self.tables[player][table], offsets[player]);
            (0..self.options.tables().len()).map(place)
        };
        (0..2).flat_map(of_player).collect()
    }

    fn arguments(&self, level: usize, work: &Work) -> Arguments {
        let (player, goals) = (work.pass.player, work.pass.goals);
        let rows = |(round, level): (&Round, &Level)| Rows {
            reach: round.reach.map(|buffer| buffer.address),
            live: round.live.address,
            sums: round.sums.address,
            sums_a_goal: level.sums_a_goal(player) as u64,
            width: level.width.map(|width| width as u32),
        };
        let mut onward = self.rounds.iter().zip(&self.counts.levels).skip(level).map(rows);
        let is_best = goals.iter().map(|&goal| u32::from(goal == Goal::Best));
        Arguments {
            nodes: self.rounds[level].nodes.address,
            lists: self.lists.address,
            factors: self.rounds[level].factors[player].address,
            tables: self.tables.map(|tables| tables.map(|buffer| buffer.address)),
            entering: onward.next().unwrap_or_default(),
            leaving: onward.next().unwrap_or_default(),
            discounting: work.discounting.map(Into::into).unwrap_or_default(),
            goals: goals.len() as u32,
            best_goals: is_best.enumerate().map(|(goal, bit)| bit << goal).sum(),
            unused: 0,
        }
    }
}

/// The factors of each player's terms, on each line of one round.
fn upload_factors(gpu: &mut dyn Gpu, tree: &PublicTree, depth: usize) -> Result<[Buffer; 2]> {
    let mut buffers = [Buffer::default(); 2];
    for (player, buffer) in buffers.iter_mut().enumerate() {
        let factors: Vec<f32> =
            tree.index.lines(depth).flat_map(|line| tree.factors(depth, line, player)).collect();
        *buffer = gpu.allocate(size_of_val(&factors[..]))?;
        gpu.write(*buffer, 0, cast_slice(&factors))?;
    }
    Ok(buffers)
}
