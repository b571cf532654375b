//! The steps over one player's decisions in one round, for one strip of hands.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::cell::{Cell, Rounding};
use super::decision::{CompiledDecision, unrolled};
use super::lanes::{STRIP, Strip, Tile, Vector, add, are_zero, copy_strip, flush};
use super::matching::{if_free, play};
use super::prefetch::Prefetch;

/// What one iteration multiplies the tables by.
#[derive(Clone, Copy, Debug)]
pub(in crate::poker) struct Discounting {
    /// The factor on positive regrets.
    pub positive: f32,
    /// The factor on negative regrets.
    pub negative: f32,
    /// The factor on the average, before the player's reach is added.
    pub keep: f32,
    pub rounding: Rounding,
}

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
    fn tiles(self) -> Range<usize> {
        0..self.tiles.min(STRIP)
    }

    /// The cells of a decision with this many `actions`, for one `tile`.
    #[inline(always)]
    fn cells(self, decision: CompiledDecision, actions: usize, tile: usize) -> Range<usize> {
        let start = tile * usize::from(self.entries) + usize::from(decision.first);
        start..start + actions
    }

    /// Fetches the cells of the next strip that match these.
    #[inline(always)]
    fn prefetch<C>(self, cells: &[C]) {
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
fn locks_of(locks: Option<&[Tile]>, cells: Range<usize>) -> Option<&[Tile]> {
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
                let mut value = expected(simd, probabilities, own, tile);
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

#[inline(always)]
fn expected<S: Simd>(simd: S, probabilities: &[Tile], values: &[Strip], tile: usize) -> Vector<S> {
    let mut sum = probabilities[0].get(simd) * values[0][tile].get(simd);
    for action in 1..probabilities.len() {
        sum += probabilities[action].get(simd) * values[action][tile].get(simd);
    }
    sum
}

/// The update of the regrets on one strip.
pub(super) struct RegretUpdate<'a, R> {
    pub layout: StripLayout<'a>,
    pub regrets: &'a mut [R],
    /// For a predictive rule, the weights to play by. They become the new regrets plus the latest.
    pub prediction: &'a mut [R],
    pub locks: Option<&'a [Tile]>,
    pub discounting: Discounting,
    /// By sequence: what it is worth before the player's later decisions. Each but the first is
    /// replaced by the probability with which its last action was played.
    pub values: &'a mut [Strip],
}

impl<R: Cell> RegretUpdate<'_, R> {
    /// Takes the values up under the current strategy, and adds each action's regret. Meanwhile as
    /// many cells are fetched from the table that is read `next`.
    #[inline(always)]
    pub(super) fn run<const PREDICTIVE: bool, S: Simd>(
        self,
        simd: S,
        spare: &mut [Tile],
        next: &mut Prefetch,
    ) {
        let Self { layout, regrets, prediction, locks, discounting, values } = self;
        let positive = Vector::splat(simd, discounting.positive);
        let negative = Vector::splat(simd, discounting.negative);
        let (dither, mut fetching) = (discounting.rounding.dither, *next);
        for &decision in layout.decisions.iter().rev() {
            unrolled!(decision, locks, spare, probabilities => {
                let (parent, own) = decision.strips(values, probabilities.len());
                for tile in layout.tiles() {
                    let cells = layout.cells(decision, own.len(), tile);
                    let regrets = &mut regrets[cells.clone()];
                    let prediction = if PREDICTIVE { &mut prediction[cells.clone()] } else { &mut [] };
                    layout.prefetch(regrets);
                    layout.prefetch(prediction);
                    fetching.pass_cells::<R>(own.len());
                    let weights = if PREDICTIVE { &*prediction } else { &*regrets };
                    play(simd, weights, locks_of(locks, cells), probabilities);
                    let value = expected(simd, probabilities, own, tile);
                    for action in 0..own.len() {
                        let latest = own[action][tile].get(simd) - value;
                        let sum = regrets[action].load(simd) + latest;
                        let updated = sum * sum.bitcast::<fearless_simd::i32x16<S>>().simd_lt(0).select(negative, positive);
                        regrets[action].store(updated, dither);
                        if PREDICTIVE {
                            prediction[action].store(updated + latest, dither);
                        }
                    }
                    for action in 0..own.len() {
                        own[action][tile].set(probabilities[action].get(simd));
                    }
                    add(simd, &mut parent[tile], value);
                }
            });
        }
        *next = fetching;
    }
}

/// Adds the player's reach of each sequence to the `average`. In `reach`, the empty sequence has its
/// reach and each other the probability of its last action.
#[inline(always)]
pub(super) fn update_average<S: Simd, A: Cell>(
    simd: S,
    layout: StripLayout,
    average: &mut [A],
    Discounting { keep, rounding, .. }: Discounting,
    entering: &[Tile],
    reach: &mut [Strip],
) {
    if are_zero(simd, entering) {
        for cell in average {
            layout.prefetch(std::slice::from_ref(cell));
            cell.store(cell.load(simd) * keep, rounding.dither);
        }
        return;
    }
    copy_strip(entering, &mut reach[0]);
    for &decision in layout.decisions {
        macro_rules! add_reach {
            ($actions:expr) => {{
                let (parent, own) = decision.strips(reach, $actions);
                for tile in layout.tiles() {
                    let cells = &mut average[layout.cells(decision, own.len(), tile)];
                    layout.prefetch(cells);
                    let entering = parent[tile].get(simd);
                    for action in 0..own.len() {
                        let reached = entering * own[action][tile].get(simd);
                        own[action][tile].set(reached);
                        let sum = cells[action].load(simd) * keep + reached;
                        cells[action].store(sum, rounding.dither);
                    }
                }
            }};
        }
        match decision.actions {
            2 => add_reach!(2),
            3 => add_reach!(3),
            actions => add_reach!(actions.into()),
        }
    }
}
