//! Runs a tiny part of a game on both the device and the CPU, so that a fault is an error.
//!
//! The part is cut from the game itself, so the kernels checked are the very ones that will train.
//! Regret matching can turn a rounding error near zero into a different strategy, so each pass
//! starts from the CPU's tables on both sides.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::counts::{Portion, calls};
use super::gpu::Gpu;
use super::store::Store;
use crate::poker::kernel::{Discounting, Format, Goal, Tile, flat, flat_mut};
use crate::poker::options::Options;
use crate::poker::public_tree::{Board, FirstRound, Job};
use crate::poker::storage::jobs::Work;
use crate::poker::tables::{Chunk, Tables};
use crate::poker::traversal::{Batch, Lines, Pass, Workspace};
use crate::{Error, Result};

/// The kernels are written to give the CPU's very bits, but a last digit is no reason to refuse a
/// device. Values are scaled to within 1.
const TOLERANCE: f64 = 4e-6;

/// The largest step between two 16-bit codes, as a part of either.
const CODE_STEP: f64 = 1.0 / 1024.0;

/// Several times the step to which each term of a sum is rounded.
const TERM_STEP: f64 = 1e-13;

/// The iterations whose discounts are used. The last flushes its tables.
const ITERATIONS: [u64; 3] = [1, 2, 32];

const LINES_SAMPLED: usize = 2;

/// The boards with the most and the fewest hands, on their last lines, with the like after them.
pub(super) fn sample(first: &FirstRound, whole: &Portion) -> Portion {
    let tree = &first.tree;
    let pruned = |index: usize| {
        first.root.after(tree, first.deals[index], &mut |board, deals| {
            let alone = |&deal: &_| board.after(tree, deal, &mut |_, _| Vec::new());
            let mut kept = extremes(&deals.iter().map(alone).collect::<Vec<_>>());
            kept.sort_unstable();
            kept.into_iter().map(|index| deals[index]).collect()
        })
    };
    let boards: Vec<Board> = extremes(&whole.boards).into_iter().map(pruned).collect();
    let lines = calls(tree, 0).saturating_sub(LINES_SAMPLED)..calls(tree, 0);
    let jobs = (0..boards.len()).map(|board| Job { board, lines: lines.clone() }).collect();
    Portion { boards, jobs }
}

fn extremes(boards: &[Board]) -> Vec<usize> {
    let hands = |&index: &usize| boards[index].hands(0).len() + boards[index].hands(1).len();
    let all = || 0..boards.len();
    let mut chosen: Vec<usize> =
        all().max_by_key(hands).into_iter().chain(all().min_by_key(hands)).collect();
    chosen.dedup();
    chosen
}

/// Fails unless every kind of pass over `portion` gives the CPU's values and tables, to rounding.
/// Says whether they were equal in every bit.
pub(super) fn compare(
    gpu: &mut dyn Gpu,
    first: &FirstRound,
    options: &Options,
    portion: Portion,
) -> Result<bool> {
    let store = Store::new(gpu, first, options, portion)?;
    let mut comparison = Comparison {
        tables: Tables::new(*options, store.counts.cells())?,
        space: Workspace::new(&first.tree),
        random: ChaCha8Rng::seed_from_u64(0),
        gpu,
        first,
        options,
        store,
        is_exact: true,
    };
    for iteration in ITERATIONS {
        for player in 0..2 {
            comparison.pass(player, &[Goal::Expected], Some(options.discounting(iteration).0))?;
        }
    }
    for player in 0..2 {
        comparison.pass(player, &[Goal::Best, Goal::Expected], None)?;
    }
    comparison.gpu.free_all().map(|()| comparison.is_exact)
}

struct Comparison<'a> {
    gpu: &'a mut dyn Gpu,
    first: &'a FirstRound,
    options: &'a Options,
    store: Store,
    /// The CPU's.
    tables: Tables,
    space: Workspace,
    random: ChaCha8Rng,
    is_exact: bool,
}

impl Comparison<'_> {
    fn pass(
        &mut self,
        player: usize,
        goals: &[Goal],
        discounting: Option<Discounting>,
    ) -> Result<()> {
        let (first, lines) = (self.first, &self.random_lines(player));
        let pass = Pass { tree: &first.tree, player, goals, locks: [None; 2], observer: None };
        let work = Work { first, pass, discounting, lines };
        let mut expected = Vec::new();
        lines.zero_sums(player, goals.len(), &mut expected);
        let mut found = expected.clone();
        self.store.run(self.gpu, &work, &mut found)?;
        let mut rest = self.tables.whole();
        for index in 0..self.store.portion.jobs.len() {
            let (job, chunk) =
                (&self.store.portion.jobs[index], self.store.portion.chunk(pass.tree, index));
            let slice = rest.take(chunk.cells());
            work.run(
                std::slice::from_ref(chunk.board),
                job.lines.clone(),
                slice,
                &mut self.space,
                &mut expected,
            )?;
        }
        let weight: f64 =
            self.store.portion.boards.iter().map(|board| f64::from(board.weight)).sum();
        let sizes = flat(&first.root.hands(player).sizes).iter().cycle();
        for ((&found, &expected), &size) in found.iter().zip(&expected).zip(sizes) {
            agree("a value", found, expected, (TOLERANCE * weight + TERM_STEP) * f64::from(size))?;
        }
        self.is_exact &= found == expected;
        self.reconcile_tables()
    }

    /// Compares the tables, and then gives the device the CPU's.
    fn reconcile_tables(&mut self) -> Result<()> {
        let mut rest = self.tables.whole();
        for index in 0..self.store.portion.jobs.len() {
            let (mut found, mut expected) = (Vec::new(), Vec::new());
            self.store.save(self.gpu, self.first, index, &mut found)?;
            let chunk = self.store.portion.chunk(&self.first.tree, index);
            chunk.save(&rest.take(chunk.cells()), &mut expected);
            chunks_agree(chunk, self.options, &found, &expected)?;
            self.is_exact &= found == expected;
            self.store.load(self.gpu, self.first, index, &expected)?;
        }
        Ok(())
    }

    /// Lines on which each hand has a random part of its weight, or now and then none.
    fn random_lines(&mut self, player: usize) -> Lines {
        let (tree, mut lines) = (&self.first.tree, Lines::start(self.first, player, None));
        lines.range = tree.index.lines(1);
        lines.live = vec![true; lines.range.len()];
        // The last round runs all its batches, and a sample has only some of its lines.
        let run = if tree.is_last(1) { &self.store.portion.jobs[0].lines } else { &lines.range };
        lines.batches = Batch::all(tree, player, 1, run.clone(), |_| true);
        for reach in &mut lines.reach {
            let mut rows: Vec<Tile> = reach.repeat(lines.range.len());
            for number in flat_mut(&mut rows) {
                *number *= self.random.random_range(-0.2..1.0f32).max(0.0);
            }
            *reach = rows;
        }
        lines
    }
}

fn chunks_agree(chunk: Chunk, options: &Options, found: &[u8], expected: &[u8]) -> Result<()> {
    let width = options.entry_bytes();
    let mut pairs = found.chunks(width).zip(expected.chunks(width));
    for player in 0..2 {
        for format in options.tables().iter().map(|&table| options.format(table)) {
            let step = if format == Format::Float { 0.0 } else { CODE_STEP };
            for pair in pairs.by_ref().take(chunk.table_bytes(options, player) / width) {
                let [found, expected] =
                    [pair.0, pair.1].map(|bytes| f64::from(format.decode(bytes)));
                agree("a table entry", found, expected, TOLERANCE + step * expected.abs())?;
            }
        }
    }
    Ok(())
}

fn agree(what: &str, found: f64, expected: f64, tolerance: f64) -> Result<()> {
    // Written so that a NaN fails.
    if (found - expected).abs() <= tolerance {
        return Ok(());
    }
    Err(Error::Failed(format!(
        "the GPU failed its check: it gives {found:e} for {what} where the CPU gives {expected:e}; \
         update the driver and NVRTC, or leave out ‹device›"
    )))
}
