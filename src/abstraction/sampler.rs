//! External sampling, a whole betting round at a time, with SIMD lanes across visits.
//!
//! A *visit* is one deal on one line of one round. It reads one row of each player. Within the round
//! both strategies count in full, as if a showdown followed. The opponent's moves are sampled only
//! to pick the lines on which play goes on, and those visits return what the later betting adds to
//! that showdown. This is unbiased, and has less variance than sampling every move.

use std::ops::AddAssign;

use bytemuck::cast_slice;
use fearless_simd::prelude::*;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::round::{self, Table};
use super::tables::{Shape, Tables};
use crate::game::poker::betting::MAX_ROUNDS;
use crate::poker::lanes::{LANES, Tile, flat_mut, with_simd};
use crate::poker::{Ahead, slot};

/// How many rows ahead the tables are prefetched.
const LOOKAHEAD: usize = 2 * LANES;

/// The cards of one hand of poker, as the tables see them.
#[derive(Clone, Copy)]
pub(super) struct Deal {
    /// By round and player.
    pub buckets: [[u16; 2]; MAX_ROUNDS],
    /// 1 if player 1 would win a showdown, -1 if player 2 would, and else 0.
    pub outcome: f32,
}

#[derive(Clone, Copy)]
struct Visit {
    deal: u32,
    line: u32,
    /// Where the previous level's values take this visit's value.
    parent: u32,
    /// What each player has in the pot from earlier rounds.
    stake: f32,
}

/// What a traversal reads.
#[derive(Clone, Copy)]
pub(super) struct Pass<'a> {
    pub shapes: &'a [Shape],
    pub tables: &'a [[Tables; 2]],
    pub traverser: usize,
    /// The factor that makes the largest bet or blind 1, so that no stakes overflow.
    pub scale: f64,
}

/// What a traversal adds to one player's table of one round: regrets for the traverser, and the
/// chance to play each entry for the opponent.
#[derive(Default)]
pub(super) struct Updates {
    pub visits: usize,
    /// The row of each visit, and then zeros to fill the last group and look ahead.
    rows: Vec<u32>,
    /// For each group of visits, as [`round::scatter`] leaves them.
    changes: Vec<Tile>,
}

/// The updates of a few deals, by round and player.
pub(super) type Harvest = [[Updates; 2]; MAX_ROUNDS];

/// The visits to one round, and the traverser's slots for each group of [`LANES`] of them.
#[derive(Default)]
struct Level {
    visits: Vec<Visit>,
    strategy: Vec<Tile>,
    values: Vec<Tile>,
}

/// One thread's work space.
#[derive(Default)]
pub(super) struct Sampler {
    pub deals: Vec<Deal>,
    levels: [Level; MAX_ROUNDS + 1],
    /// The opponent's slots in the group at hand; see [`round::chain`].
    reach: Vec<Tile>,
    starts: Vec<Tile>,
}

impl Sampler {
    pub(super) fn traverse(&mut self, pass: Pass, random: &mut ChaCha8Rng, harvest: &mut Harvest) {
        self.levels.iter_mut().for_each(|level| level.visits.clear());
        let roots =
            (0..self.deals.len() as u32).map(|deal| Visit { deal, line: 0, parent: 0, stake: 0.0 });
        self.levels[0].visits.extend(roots);
        let harvest = &mut harvest[..pass.shapes.len()];
        with_simd!(crate::simd::level(), simd => {
            for (round, updates) in harvest.iter_mut().enumerate() {
                self.prepare(pass, round, updates);
                for group in 0..self.levels[round].visits.len().div_ceil(LANES) {
                    self.descend(simd, pass, (round, group), updates);
                    if round + 1 < pass.shapes.len() {
                        self.sample_calls(simd, pass, (round, group), random);
                    }
                }
            }
            for (round, updates) in harvest.iter_mut().enumerate().rev() {
                self.ascend(simd, pass, round, &mut updates[pass.traverser]);
            }
        });
    }

    /// Finds the rows of the round's visits, and makes room for their numbers.
    fn prepare(&mut self, pass: Pass, round: usize, updates: &mut [Updates; 2]) {
        let (shape, level) = (&pass.shapes[round], &mut self.levels[round]);
        let (groups, slots) = (level.visits.len().div_ceil(LANES), shape.stride + 1);
        let grow = |tiles: &mut Vec<Tile>, length: usize| {
            tiles.resize(length.max(tiles.len()), Tile::ZERO)
        };
        for (player, Updates { visits, rows, changes }) in updates.iter_mut().enumerate() {
            let bucket = |visit: &Visit| self.deals[visit.deal as usize].buckets[round][player];
            rows.clear();
            rows.extend(
                level
                    .visits
                    .iter()
                    .map(|visit| shape.row(bucket(visit), visit.line as usize) as u32),
            );
            rows.resize(groups * LANES + LOOKAHEAD, 0);
            *visits = level.visits.len();
            prefetch_rows(&pass.tables[round][player].regrets, shape.stride, &rows[..LOOKAHEAD]);
            grow(changes, groups * shape.stride);
        }
        grow(&mut level.strategy, groups * slots);
        grow(&mut level.values, groups * slots);
        grow(&mut self.reach, slots);
        grow(&mut self.starts, slots);
    }

    /// Finds a group's strategies, and what this round alone pays.
    #[inline(always)]
    fn descend<S: Simd>(
        &mut self,
        simd: S,
        pass: Pass,
        (round, group): (usize, usize),
        updates: &mut [Updates; 2],
    ) {
        let (Shape { betting, stride, .. }, level) = (&pass.shapes[round], &mut self.levels[round]);
        let (me, opponent, slots) = (pass.traverser, 1 - pass.traverser, stride + 1);
        let (strategy, reach) =
            (&mut level.strategy[group * slots..][..slots], &mut self.reach[..slots]);
        for (player, chances) in [(me, strategy), (opponent, &mut *reach)] {
            let (regrets, rows) =
                (&*pass.tables[round][player].regrets, &updates[player].rows[group * LANES..]);
            prefetch_rows(regrets, *stride, &rows[LOOKAHEAD..][..LANES]);
            round::gather(simd, cast_slice(regrets), &rows.as_chunks().0[0], &mut chances[1..]);
            round::match_regrets(simd, &betting.decisions[player], chances);
        }
        round::chain(simd, &betting.decisions[opponent], reach, &mut self.starts);
        round::scatter(simd, &reach[1..], &mut updates[opponent].changes[group * stride..]);
        let mut table = Table { stakes: Tile::ZERO, outcomes: Tile::ZERO, scale: pass.scale };
        for (lane, visit) in (0..LANES).zip(&level.visits[group * LANES..]) {
            table.stakes.0[lane] = visit.stake;
            table.outcomes.0[lane] = self.deals[visit.deal as usize].outcome * [1.0, -1.0][me];
        }
        table.settle(simd, betting, me, reach, &mut level.values[group * slots..][..slots]);
    }

    /// Adds a visit for each closing call that a sampled pure strategy of the opponent allows.
    #[inline(always)]
    fn sample_calls<S: Simd>(
        &mut self,
        simd: S,
        pass: Pass,
        (round, group): (usize, usize),
        random: &mut ChaCha8Rng,
    ) {
        let [level, next, ..] = &mut self.levels[round..] else { return };
        let (shape, visits) = (&pass.shapes[round], &level.visits[group * LANES..]);
        let mut draws = Tile([f32::INFINITY; LANES]);
        draws.0.iter_mut().take(visits.len()).for_each(|draw| *draw = random.random());
        let draws = draws.get(simd);
        for (index, call) in shape.betting.calls.iter().enumerate() {
            let [mine, theirs] =
                [slot(call.last[pass.traverser]), slot(call.last[1 - pass.traverser])];
            let start = self.starts[theirs].get(simd);
            let mut chosen = (start.simd_le(draws)
                & draws.simd_lt(start + self.reach[theirs].get(simd)))
            .to_bitmask();
            while chosen != 0 {
                let lane = chosen.trailing_zeros() as usize;
                chosen &= chosen - 1;
                next.visits.push(Visit {
                    deal: visits[lane].deal,
                    line: visits[lane].line * shape.betting.calls.len() as u32 + index as u32,
                    parent: ((group * (shape.stride + 1) + mine) * LANES + lane) as u32,
                    stake: visits[lane].stake + (call.put_in[0] * pass.scale) as f32,
                });
            }
        }
    }

    /// Finds the round's regrets, and gives each visit's value to its parent.
    #[inline(always)]
    fn ascend<S: Simd>(&mut self, simd: S, pass: Pass, round: usize, updates: &mut Updates) {
        let (earlier, [level, ..]) = self.levels.split_at_mut(round) else { return };
        let Shape { betting, stride, .. } = &pass.shapes[round];
        let groups = level.values.chunks_mut(stride + 1).zip(level.strategy.chunks(stride + 1));
        let visits = level.visits.chunks(LANES).zip(updates.changes.chunks_mut(*stride));
        for ((values, strategy), (visits, changes)) in groups.zip(visits) {
            round::regret(simd, &betting.decisions[pass.traverser], strategy, values);
            round::scatter(simd, &values[1..], changes);
            if let Some(parents) = earlier.last_mut().map(|level| flat_mut(&mut level.values)) {
                for (visit, value) in visits.iter().zip(values[0].0) {
                    parents[visit.parent as usize] += value;
                }
            }
        }
    }
}

impl Updates {
    /// Adds the changes, as `weigh` turns them, to `part`: a table's rows from `first` on.
    pub(super) fn add_to<T: AddAssign + Copy>(
        &self,
        (part, first): (&mut [T], usize),
        stride: usize,
        weigh: impl Fn(f32) -> T,
    ) {
        let start = |row: u32| (row as usize).wrapping_sub(first).wrapping_mul(stride);
        with_simd!(crate::simd::level(), _simd => {
            for (visit, &row) in self.rows[..self.visits].iter().enumerate() {
                if let Some(ahead) = self.rows.get(visit + LANES).map(|&row| start(row)).filter(|&at| at < part.len()) {
                    Ahead::new(part, ahead).fetch_cells::<T>(LANES);
                }
                let Some(entries) = part.get_mut(start(row)..).and_then(|rest| rest.get_mut(..stride)) else { continue };
                for (block, entries) in entries.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
                    let changes = self.changes[visit / LANES * stride + block * LANES + visit % LANES].0;
                    // Working on copies shows the compiler that nothing overlaps.
                    let mut sums = *entries;
                    for lane in 0..LANES { sums[lane] += weigh(changes[lane]); }
                    *entries = sums;
                }
            }
        });
    }
}

#[inline(always)]
fn prefetch_rows(table: &[f32], stride: usize, rows: &[u32]) {
    for &row in rows {
        Ahead::new(table, row as usize * stride).fetch_cells::<f32>(LANES);
    }
}
