//! Runs a tiny part of a game on both the device and the CPU, so that a fault is an error.
//!
//! The part is cut from the game itself, so the kernels checked are the very ones that will train.
//! Regret matching can turn a rounding error near zero into a different strategy, so each pass
//! starts from the CPU's tables on both sides.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::census::Portion;
use super::gpu::Gpu;
use super::store::Store;
use crate::poker::board::Board;
use crate::poker::chunk::Chunk;
use crate::poker::jobs::Work;
use crate::poker::kernel::{Format, Goal, Step, Tile, flat, flat_mut};
use crate::poker::layout::Layout;
use crate::poker::lines::Lines;
use crate::poker::options::Options;
use crate::poker::pass::{Pass, Workspace};
use crate::poker::tables::Tables;
use crate::poker::trunk::{Job, Trunk};
use crate::poker::walk::EVALUATION;
use crate::{Error, Result};

/// The kernels are written to give the CPU's very bits, but a last digit is no reason to refuse a
/// device. Values are scaled to within 1.
const TOLERANCE: f64 = 4e-6;

/// The largest step between two 16-bit codes, as a part of either.
const CODE_STEP: f64 = 1.0 / 1024.0;

/// Several times the step to which each term of a sum is rounded.
const TERM_STEP: f64 = 1e-13;

/// The iterations whose steps are taken. The last flushes its tables.
const ITERATIONS: [u64; 3] = [1, 2, 32];

const LINES_SAMPLED: usize = 2;

/// The boards with the most and the fewest hands, on their last lines, with the like after them.
pub(super) fn sample(trunk: &Trunk, whole: &Portion) -> Portion {
    let layout = &trunk.layout;
    let prune = |index| pruned(layout, trunk.board(index));
    let boards: Vec<Board> = extremes(&whole.boards).into_iter().map(prune).collect();
    let calls = layout.stages[0].raises.len();
    let lines = calls.saturating_sub(LINES_SAMPLED)..calls;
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

fn pruned(layout: &Layout, mut board: Board) -> Board {
    let (kept, calls) = (extremes(&board.next), layout.stages[board.stage].raises.len());
    for (index, next) in std::mem::take(&mut board.next).into_iter().enumerate() {
        let (span, entries) = (next.span, next.entries);
        let next = kept.contains(&index).then(|| pruned(layout, next));
        for player in 0..2 {
            let left =
                next.as_ref().map_or([0; 2], |next| [next.span[player], next.entries[player]]);
            board.span[player] -= calls * (span[player] - left[0]);
            board.entries[player] -= calls * (entries[player] - left[1]);
        }
        board.next.extend(next);
    }
    board
}

/// Fails unless every kind of pass over `portion` gives the CPU's values and tables, to rounding.
/// Says whether they were equal in every bit.
pub(super) fn compare(
    gpu: &mut dyn Gpu,
    trunk: &Trunk,
    options: &Options,
    portion: Portion,
) -> Result<bool> {
    let store = Store::new(gpu, trunk, options, portion)?;
    let mut trial = Trial {
        tables: Tables::new(*options, store.census.cells())?,
        space: Workspace::new(&trunk.layout),
        random: ChaCha8Rng::seed_from_u64(0),
        gpu,
        trunk,
        options,
        store,
        is_exact: true,
    };
    for iteration in ITERATIONS {
        for player in 0..2 {
            trial.pass(player, &[Goal::Expected], Some(options.step(iteration)))?;
        }
    }
    for player in 0..2 {
        trial.pass(player, EVALUATION[0], None)?;
    }
    trial.gpu.free_all().map(|()| trial.is_exact)
}

struct Trial<'a> {
    gpu: &'a mut dyn Gpu,
    trunk: &'a Trunk,
    options: &'a Options,
    store: Store,
    /// The CPU's.
    tables: Tables,
    space: Workspace,
    random: ChaCha8Rng,
    is_exact: bool,
}

impl Trial<'_> {
    fn pass(&mut self, player: usize, goals: &[Goal], step: Option<Step>) -> Result<()> {
        let (trunk, lines) = (self.trunk, &self.random_lines());
        let pass = Pass { layout: &trunk.layout, player, goals, locks: None, observer: None };
        let work = Work { trunk, pass, step, lines };
        let mut expected = vec![0.0; goals.len() * lines.len() * lines.width(player)];
        let mut found = expected.clone();
        self.store.run(self.gpu, &work, &mut found)?;
        let mut rest = self.tables.whole();
        for index in 0..self.store.portion.jobs.len() {
            let (job, chunk) =
                (&self.store.portion.jobs[index], self.store.portion.chunk(pass.layout, index));
            let slice = rest.take(chunk.cells());
            work.run((job.clone(), chunk.board), slice, &mut self.space, &mut expected)?;
        }
        let weight: f64 =
            self.store.portion.boards.iter().map(|board| f64::from(board.weight)).sum();
        let sizes = flat(&trunk.root.hands(player).sizes).iter().cycle();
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
            self.store.save(self.gpu, self.trunk, index, &mut found)?;
            let chunk = self.store.portion.chunk(&self.trunk.layout, index);
            chunk.save(&rest.take(chunk.cells()), &mut expected);
            chunks_agree(chunk, self.options, &found, &expected)?;
            self.is_exact &= found == expected;
            self.store.load(self.gpu, self.trunk, index, &expected)?;
        }
        Ok(())
    }

    /// Lines on which each hand has a random part of its weight, or now and then none.
    fn random_lines(&mut self) -> Lines {
        let Trunk { layout, root, .. } = self.trunk;
        let mut lines =
            Lines::start(layout, root, |side, weight| weight * layout.reach_scale[side]);
        lines.stakes = layout.stages[0].raises.iter().map(|raise| layout.stake + raise).collect();
        lines.live = vec![true; lines.len()];
        for reach in &mut lines.reach {
            let mut rows: Vec<Tile> = reach.repeat(lines.stakes.len());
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
        for format in (0..options.tables()).map(|table| options.format(table)) {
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
         update the driver and NVRTC, or leave out --device"
    )))
}
