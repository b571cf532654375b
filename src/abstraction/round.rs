//! The arithmetic of one betting round, for 16 visits at once.
//!
//! A player's *slots* are one for not having moved, and then one for each entry.

use fearless_simd::prelude::*;

use crate::poker::lanes::{LANES, Tile, Vector, transpose};
use crate::poker::{Decision, Ending, RoundTable, slot};

/// Turns the table's `rows` into `entries`, which are as many as a row is long.
#[inline(always)]
pub(super) fn gather<S: Simd>(simd: S, table: &[Tile], rows: &[u32; LANES], entries: &mut [Tile]) {
    let blocks = entries.as_chunks_mut::<1>().0.as_chunks_mut().0;
    let width = blocks.len();
    for (index, block) in blocks.iter_mut().enumerate() {
        transpose(
            simd,
            #[inline(always)]
            |lane| &table[rows[lane] as usize * width + index].0,
            block,
            0,
        );
    }
}

/// Turns `entries` back into rows: for each 16 entries, a tile for each lane.
#[inline(always)]
pub(super) fn scatter<S: Simd>(simd: S, entries: &[Tile], rows: &mut [Tile]) {
    let blocks = rows.as_chunks_mut::<1>().0.as_chunks_mut().0;
    for (block, entries) in blocks.iter_mut().zip(entries.as_chunks::<LANES>().0) {
        transpose(
            simd,
            #[inline(always)]
            |entry| &entries[entry].0,
            block,
            0,
        );
    }
}

/// Turns regrets into chances in proportion to their positive parts, or equal where there are none.
#[inline(always)]
pub(super) fn match_regrets<S: Simd>(simd: S, decisions: &[Decision], slots: &mut [Tile]) {
    for decision in decisions {
        match &mut slots[decision.slots()] {
            [first, second, third] => share(simd, [first, second, third]),
            [first, second] => share(simd, [first, second]),
            only => only.fill(Tile([1.0; LANES])),
        }
    }
}

#[inline(always)]
fn share<S: Simd, const MOVES: usize>(simd: S, moves: [&mut Tile; MOVES]) {
    let (zero, one) = (Vector::splat(simd, 0.0), Vector::splat(simd, 1.0));
    let (mut positive, mut total) = ([zero; MOVES], zero);
    for index in 0..MOVES {
        positive[index] = moves[index].get(simd).max(zero);
        total += positive[index];
    }
    let extra = total.simd_gt(zero).select(zero, one);
    total += extra * MOVES as f32;
    for index in 0..MOVES {
        moves[index].set((positive[index] + extra) / total);
    }
}

/// Turns each move's chance into that of the whole sequence that ends with it. The moves after a
/// slot share its part of the unit interval, so one random number picks a pure strategy; `starts`
/// gets the start of each part.
#[inline(always)]
pub(super) fn chain<S: Simd>(
    simd: S,
    decisions: &[Decision],
    slots: &mut [Tile],
    starts: &mut [Tile],
) {
    (slots[0], starts[0]) = (Tile([1.0; LANES]), Tile::ZERO);
    for decision in decisions {
        let before = slots[slot(decision.parent)].get(simd);
        let mut start = starts[slot(decision.parent)].get(simd);
        for slot in decision.slots() {
            let reach = before * slots[slot].get(simd);
            slots[slot].set(reach);
            starts[slot].set(start);
            start += reach;
        }
    }
}

/// What the visits play for.
pub(super) struct Table {
    /// What each player has in the pot from earlier rounds.
    pub stakes: Tile,
    /// 1 where the traverser would win a showdown, -1 where it would lose, and else 0.
    pub outcomes: Tile,
    /// The factor on chips.
    pub scale: f64,
}

impl Table {
    /// Sets each slot of `me` to the payoffs of its endings, less a showdown for the stake alone.
    #[inline(always)]
    pub(super) fn settle<S: Simd>(
        &self,
        simd: S,
        betting: &RoundTable,
        me: usize,
        reach: &[Tile],
        values: &mut [Tile],
    ) {
        let (stakes, outcomes) = (self.stakes.get(simd), self.outcomes.get(simd));
        let endings: [(&[Ending], _, _); 3] = [
            (&betting.calls, me, outcomes),
            (&betting.folds[me], me, Vector::splat(simd, -1.0)),
            (&betting.folds[1 - me], 1 - me, Vector::splat(simd, 1.0)),
        ];
        values.fill(Tile::ZERO);
        for (endings, payer, signs) in endings {
            let earlier = (signs - outcomes) * stakes;
            for ending in endings {
                let payoffs = signs * (ending.put_in[payer] * self.scale) as f32 + earlier;
                let value = &mut values[slot(ending.last[me])];
                value.set(value.get(simd) + reach[slot(ending.last[1 - me])].get(simd) * payoffs);
            }
        }
    }
}

/// Turns the values of the entries into regrets, and leaves the round's value in the first slot.
#[inline(always)]
pub(super) fn regret<S: Simd>(
    simd: S,
    decisions: &[Decision],
    strategy: &[Tile],
    values: &mut [Tile],
) {
    for decision in decisions.iter().rev() {
        let mut mean = Vector::splat(simd, 0.0);
        for slot in decision.slots() {
            mean += strategy[slot].get(simd) * values[slot].get(simd);
        }
        for value in &mut values[decision.slots()] {
            value.set(value.get(simd) - mean);
        }
        let parent = &mut values[slot(decision.parent)];
        parent.set(parent.get(simd) + mean);
    }
}
