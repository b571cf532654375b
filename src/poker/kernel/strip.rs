//! One player's reach and values in one round, for one strip of hands.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::cell::Cell;
use super::decision::{CompiledDecision, unrolled};
use super::lanes::{STRIP, Strip, Tile, Vector, add, flush};
use super::matching::{if_free, play};
use super::prefetch::Prefetch;

/// What a scoring pass finds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Goal {
    /// The value of a best response.
    Best,
    /// The value of the player's own strategy.
    Expected,
    /// The value of following that strategy before this round, and best responding from it on.
    BestFrom(usize),
}

impl Goal {
    /// What it comes to in one round, which is all that a kernel knows.
    pub(in crate::poker) fn in_round(self, round: usize) -> Self {
        match self {
            Self::BestFrom(first) if round < first => Self::Expected,
            Self::BestFrom(_) => Self::Best,
            goal => goal,
        }
    }
}

/// How a strip lies in a table, which is as `[tile][entry]`.
#[derive(Clone, Copy)]
pub(super) struct StripLayout<'a> {
    pub decisions: &'a [CompiledDecision],
    pub entries: u16,
    /// At most [`STRIP`].
    pub tiles: usize,
}

impl StripLayout<'_> {
    #[inline(always)]
    pub(super) fn tiles(self) -> Range<usize> {
        0..self.tiles.min(STRIP)
    }

    /// The cells of a decision with this many `actions`, for one `tile`.
    #[inline(always)]
    pub(super) fn cells(
        self,
        decision: CompiledDecision,
        actions: usize,
        tile: usize,
    ) -> Range<usize> {
        let start = tile * usize::from(self.entries) + usize::from(decision.first);
        start..start + actions
    }

    /// Fetches the cells of the next strip that match these.
    #[inline(always)]
    pub(super) fn prefetch<C>(self, cells: &[C]) {
        Prefetch::new(cells, STRIP * usize::from(self.entries)).cells::<C>(cells.len());
    }
}

/// A strategy to read: weights, and where given the probabilities that override them.
#[derive(Clone, Copy)]
pub(super) struct Strategy<'a, C> {
    pub layout: StripLayout<'a>,
    pub weights: &'a [C],
    pub locks: Option<&'a [Tile]>,
}

#[inline(always)]
pub(super) fn locks_of(locks: Option<&[Tile]>, cells: Range<usize>) -> Option<&[Tile]> {
    locks.map(|locks| &locks[cells])
}

/// Fills `reach` for every sequence, from that of the empty one.
#[inline(always)]
pub(super) fn reach<S: Simd, C: Cell>(
    simd: S,
    Strategy { layout, weights, locks }: Strategy<C>,
    reach: &mut [Strip],
    spare: &mut [Tile],
) {
    for &decision in layout.decisions {
        unrolled!(decision, locks, spare, probabilities => {
            let (parent, own) = decision.strips(reach, probabilities.len());
            for tile in layout.tiles() {
                let cells = layout.cells(decision, own.len(), tile);
                let weights = &weights[cells.clone()];
                layout.prefetch(weights);
                play(simd, weights, locks_of(locks, cells), probabilities);
                let entering = flush(parent[tile].get(simd));
                for action in 0..own.len() {
                    own[action][tile].set(entering * probabilities[action].get(simd));
                }
            }
        });
    }
}

/// Adds each decision's value to `values` at the sequence that leads to it, last decision first.
#[inline(always)]
pub(super) fn values<S: Simd, C: Cell>(
    simd: S,
    Strategy { layout, weights, locks }: Strategy<C>,
    goal: Goal,
    values: &mut [Strip],
    spare: &mut [Tile],
) {
    for &decision in layout.decisions.iter().rev() {
        if goal == Goal::Best && locks.is_none() {
            let (parent, own) = decision.strips(values, decision.actions.into());
            for tile in layout.tiles() {
                let mut best = own[0][tile].get(simd);
                for other in &own[1..] {
                    best = best.max(other[tile].get(simd));
                }
                add(simd, &mut parent[tile], best);
            }
            continue;
        }
        unrolled!(decision, locks, spare, probabilities => {
            let (parent, own) = decision.strips(values, probabilities.len());
            for tile in layout.tiles() {
                let cells = layout.cells(decision, own.len(), tile);
                let (weights, locks) = (&weights[cells.clone()], locks_of(locks, cells));
                layout.prefetch(weights);
                play(simd, weights, locks, probabilities);
                let mut value = expected(simd, |action| &probabilities[action], own, tile);
                if goal == Goal::Best && locks.is_some() {
                    let none = Vector::splat(simd, f32::MIN);
                    let mut best = none;
                    for (action, own) in own.iter().enumerate() {
                        best = best.max(if_free(locks, action, own[tile].get(simd), none));
                    }
                    value = none.simd_lt(best).select(best, value);
                }
                add(simd, &mut parent[tile], value);
            }
        });
    }
}

/// The value of one `tile` of a decision, whose actions have these `values`.
#[inline(always)]
pub(super) fn expected<'a, S: Simd>(
    simd: S,
    probability: impl Fn(usize) -> &'a Tile,
    values: &[Strip],
    tile: usize,
) -> Vector<S> {
    let mut sum = probability(0).get(simd) * values[0][tile].get(simd);
    for (action, value) in values.iter().enumerate().skip(1) {
        sum += probability(action).get(simd) * value[tile].get(simd);
    }
    sum
}
