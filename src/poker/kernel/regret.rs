//! Regret matching on one player's decisions in one round, for one strip of hands.
//!
//! Each step has a version that is unrolled for a few actions and keeps them in registers, and one
//! that takes any number. The two do the same operations in the same order.

use fearless_simd::prelude::*;

use super::cell::{Cell, Rounding};
use super::lanes::{STRIP, Strip, Tile, Vector, add, flush};
use super::prefetch::Prefetch;

/// Among a lock's probabilities, it marks an action that is free. A hand's decision is all locked, or
/// else its locked actions are forbidden.
pub(in crate::poker) const UNLOCKED: f32 = -1.0;

/// A sequence of one player's own actions in a round. The empty one is 0, and any other is one more
/// than the table entry of its last action.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Sequence(u16);

impl Sequence {
    pub(crate) const EMPTY: Self = Self(0);

    pub(crate) fn ending_in(entry: usize) -> Self {
        Self(u16::try_from(entry + 1).expect("the rules limit a round's entries"))
    }

    /// The entry of its last action.
    pub(crate) fn entry(self) -> Option<usize> {
        self.index().checked_sub(1)
    }

    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        self.0.into()
    }
}

/// A decision, listed after the one that leads to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::poker) struct CompiledDecision {
    /// The sequence that leads here.
    pub parent: Sequence,
    /// The table entry of the first action.
    pub first: u16,
    pub actions: u16,
}

impl CompiledDecision {
    /// Among `strips` by sequence, that of the parent and those of the actions.
    #[inline(always)]
    fn strips(self, strips: &mut [Strip], actions: usize) -> (&mut Strip, &mut [Strip]) {
        let (earlier, own) = strips.split_at_mut(usize::from(self.first) + 1);
        (&mut earlier[self.parent.index()], &mut own[..actions])
    }
}

/// Calls `$function::<N>`, where `N` is the decision's number of actions if it is small, and else 0.
macro_rules! unrolled {
    ($decision:expr, $function:ident::<$($generic:tt),*>($($argument:expr),*)) => {
        match $decision.actions {
            2 => $function::<2, $($generic),*>($($argument),*),
            3 => $function::<3, $($generic),*>($($argument),*),
            4 => $function::<4, $($generic),*>($($argument),*),
            _ => $function::<0, $($generic),*>($($argument),*),
        }
    };
}

/// The number of actions, as a constant where [`unrolled`] made it one.
#[inline(always)]
fn width<const N: usize>(decision: CompiledDecision) -> usize {
    if N == 0 { decision.actions.into() } else { N }
}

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
}

/// How a strip lies in a table, which is as `[tile][entry]`.
#[derive(Clone, Copy)]
pub(super) struct StripLayout<'a> {
    pub decisions: &'a [CompiledDecision],
    pub entries: usize,
    /// At most [`STRIP`].
    pub tiles: usize,
}

impl StripLayout<'_> {
    /// Each tile, and where the cells of `decision` start for it.
    #[inline(always)]
    fn tiles(&self, decision: CompiledDecision) -> impl Iterator<Item = (usize, usize)> {
        let (entries, first) = (self.entries, usize::from(decision.first));
        (0..self.tiles.min(STRIP)).map(move |tile| (tile, tile * entries + first))
    }

    /// Fetches the cells of the next strip that match the `count` at `at`.
    #[inline(always)]
    fn prefetch<C>(&self, cells: &[C], at: usize, count: usize) {
        Prefetch::new(cells, at + STRIP * self.entries).cells::<C>(count);
    }
}

/// A strategy to read: weights, and where given the probabilities that override them.
#[derive(Clone, Copy)]
pub(super) struct Strategy<'a, C> {
    pub layout: StripLayout<'a>,
    pub weights: &'a [C],
    pub locks: Option<&'a [Tile]>,
}

impl<C: Cell> Strategy<'_, C> {
    /// Regret matching: shows `take` each action's probability, which is in proportion to its
    /// positive weight, or uniform where no action has one.
    #[inline(always)]
    fn play<const N: usize, S: Simd>(
        &self,
        simd: S,
        at: usize,
        actions: usize,
        mut take: impl FnMut(usize, Vector<S>),
    ) {
        self.layout.prefetch(self.weights, at, actions);
        let cells = &self.weights[at..at + actions];
        let zero = Vector::splat(simd, 0.0);
        let Some(locks) = self.locks else {
            let mut held = [zero; N];
            for action in 0..N {
                held[action] = cells[action].load(simd);
            }
            return in_proportion(
                simd,
                actions,
                #[inline(always)]
                |action, least| {
                    let weight = weight(simd, cells, &held, action);
                    if let Some(least) = least { weight.max(least) } else { weight }
                },
                take,
            );
        };
        let locks = &locks[at..at + actions];
        in_proportion(
            simd,
            actions,
            #[inline(always)]
            |action, least| {
                let weight = cells[action].load(simd).max(least.unwrap_or(zero));
                locks[action].get(simd).simd_lt(zero).select(weight, zero)
            },
            #[inline(always)]
            |action, probability| {
                let lock = locks[action].get(simd);
                take(action, lock.simd_lt(zero).select(probability, lock));
            },
        );
    }
}

/// Shows `take` each action's part of the weights. `weight` gives one, raised to any least given.
#[inline(always)]
fn in_proportion<S: Simd>(
    simd: S,
    actions: usize,
    weight: impl Fn(usize, Option<Vector<S>>) -> Vector<S>,
    mut take: impl FnMut(usize, Vector<S>),
) {
    let (zero, one) = (Vector::splat(simd, 0.0), Vector::splat(simd, 1.0));
    let mut largest = weight(0, None);
    for action in 1..actions {
        largest = largest.max(weight(action, None));
    }
    // The inverse of a denormal is infinite, so such weights count as none.
    let floor = Some(largest.simd_lt(f32::MIN_POSITIVE).select(one, zero));
    let mut sum = weight(0, floor);
    for action in 1..actions {
        sum += weight(action, floor);
    }
    let inverse = one / sum;
    for action in 0..actions {
        take(action, weight(action, floor) * inverse);
    }
}

/// A weight from the registers, or where there are too many for those, from the table again.
#[inline(always)]
fn weight<const N: usize, S: Simd, C: Cell>(
    simd: S,
    cells: &[C],
    held: &[Vector<S>; N],
    action: usize,
) -> Vector<S> {
    if N == 0 { cells[action].load(simd) } else { held[action] }
}

/// Fills `reach` for every sequence, from that of the empty one.
#[inline(always)]
pub(super) fn reach<S: Simd, C: Cell>(simd: S, strategy: Strategy<C>, reach: &mut [Strip]) {
    #[inline(always)]
    fn one<const N: usize, S: Simd, C: Cell>(
        simd: S,
        decision: CompiledDecision,
        strategy: Strategy<C>,
        reach: &mut [Strip],
    ) {
        let actions = width::<N>(decision);
        let (parent, own) = decision.strips(reach, actions);
        for (tile, at) in strategy.layout.tiles(decision) {
            let entering = flush(parent[tile].get(simd));
            strategy.play::<N, S>(
                simd,
                at,
                actions,
                #[inline(always)]
                |action, probability| {
                    own[action][tile].set(entering * probability);
                },
            );
        }
    }
    for &decision in strategy.layout.decisions {
        unrolled!(decision, one::<S, C>(simd, decision, strategy, reach));
    }
}

/// Adds each decision's value to `values` at the sequence that leads to it, last decision first.
#[inline(always)]
pub(super) fn values<S: Simd, C: Cell>(
    simd: S,
    strategy: Strategy<C>,
    goal: Goal,
    values: &mut [Strip],
) {
    #[inline(always)]
    fn one<const N: usize, S: Simd, C: Cell>(
        simd: S,
        decision: CompiledDecision,
        strategy: Strategy<C>,
        goal: Goal,
        values: &mut [Strip],
    ) {
        let actions = width::<N>(decision);
        let (parent, own) = decision.strips(values, actions);
        for (tile, at) in strategy.layout.tiles(decision) {
            let mut value = own[0][tile].get(simd);
            for other in &own[1..] {
                value = value.max(other[tile].get(simd));
            }
            if goal == Goal::Expected || strategy.locks.is_some() {
                let mut expected = value;
                strategy.play::<N, S>(
                    simd,
                    at,
                    actions,
                    #[inline(always)]
                    |action, probability| {
                        let part = probability * own[action][tile].get(simd);
                        expected = if action == 0 { part } else { expected + part };
                    },
                );
                value = match (goal, strategy.locks) {
                    (Goal::Best, Some(locks)) => {
                        let none = Vector::splat(simd, f32::MIN);
                        let mut best = none;
                        for action in 0..actions {
                            let is_free = locks[at + action].get(simd).simd_lt(0.0);
                            best = best.max(is_free.select(own[action][tile].get(simd), none));
                        }
                        none.simd_lt(best).select(best, expected)
                    }
                    _ => expected,
                };
            }
            add(simd, &mut parent[tile], value);
        }
    }
    for &decision in strategy.layout.decisions.iter().rev() {
        unrolled!(decision, one::<S, C>(simd, decision, strategy, goal, values));
    }
}

/// The update of the average on one strip.
pub(super) struct AverageUpdate<'a, A> {
    pub average: &'a mut [A],
    pub discounting: Discounting,
    /// By sequence. That of the empty one is given.
    pub reach: &'a mut [Strip],
    /// Receives the strategy, by sequence.
    pub probabilities: &'a mut [Strip],
}

impl<A: Cell> AverageUpdate<'_, A> {
    /// Adds the reach that `strategy` gives each sequence to the average.
    #[inline(always)]
    pub(super) fn run<S: Simd, R: Cell>(mut self, simd: S, strategy: Strategy<R>) {
        #[inline(always)]
        fn one<const N: usize, S: Simd, R: Cell, A: Cell>(
            simd: S,
            decision: CompiledDecision,
            strategy: Strategy<R>,
            update: &mut AverageUpdate<A>,
        ) {
            let (actions, Discounting { keep, rounding, .. }) =
                (width::<N>(decision), update.discounting);
            let (parent, own) = decision.strips(update.reach, actions);
            let (_, played) = decision.strips(update.probabilities, actions);
            for (tile, at) in strategy.layout.tiles(decision) {
                let entering = parent[tile].get(simd);
                strategy.layout.prefetch(update.average, at, actions);
                let cells = &mut update.average[at..at + actions];
                strategy.play::<N, S>(
                    simd,
                    at,
                    actions,
                    #[inline(always)]
                    |action, probability| {
                        let reached = entering * probability;
                        played[action][tile].set(probability);
                        own[action][tile].set(reached);
                        cells[action].store(cells[action].load(simd) * keep + reached, rounding);
                    },
                );
            }
        }
        for &decision in strategy.layout.decisions {
            unrolled!(decision, one::<S, R, A>(simd, decision, strategy, &mut self));
        }
    }
}

/// The update of the regrets on one strip.
pub(super) struct RegretUpdate<'a, R> {
    pub layout: StripLayout<'a>,
    pub regrets: &'a mut [R],
    /// For a predictive rule, it receives the new regrets plus the latest.
    pub prediction: Option<&'a mut [R]>,
    pub discounting: Discounting,
    /// By sequence: what it is worth before the player's later decisions.
    pub values: &'a mut [Strip],
    /// The strategy, by sequence.
    pub probabilities: &'a mut [Strip],
}

impl<R: Cell> RegretUpdate<'_, R> {
    /// Takes the values up under the strategy, and adds each action's regret. The regrets are in
    /// the cache by now, so as many cells are fetched from the table that is read `next`.
    #[inline(always)]
    pub(super) fn run<S: Simd>(mut self, simd: S, next: &mut Prefetch) {
        #[inline(always)]
        fn one<const N: usize, S: Simd, R: Cell>(
            simd: S,
            decision: CompiledDecision,
            update: &mut RegretUpdate<R>,
            next: &mut Prefetch,
        ) {
            let (actions, Discounting { positive, negative, rounding, .. }) =
                (width::<N>(decision), update.discounting);
            let (positive, negative) =
                (Vector::splat(simd, positive), Vector::splat(simd, negative));
            let (parent, own) = decision.strips(update.values, actions);
            let (_, played) = decision.strips(update.probabilities, actions);
            for (tile, at) in update.layout.tiles(decision) {
                let mut value = played[0][tile].get(simd) * own[0][tile].get(simd);
                for action in 1..actions {
                    value += played[action][tile].get(simd) * own[action][tile].get(simd);
                }
                next.pass_cells::<R>(actions);
                if update.prediction.is_some() {
                    update.layout.prefetch(update.regrets, at, actions);
                }
                let cells = &mut update.regrets[at..at + actions];
                for action in 0..actions {
                    let latest = own[action][tile].get(simd) - value;
                    let sum = cells[action].load(simd) + latest;
                    let updated = sum * sum.simd_lt(0.0).select(negative, positive);
                    cells[action].store(updated, rounding);
                    if let Some(prediction) = &mut update.prediction {
                        prediction[at + action].store(updated + latest, rounding);
                    }
                }
                add(simd, &mut parent[tile], value);
            }
        }
        for &decision in self.layout.decisions.iter().rev() {
            unrolled!(decision, one::<S, R>(simd, decision, &mut self, next));
        }
    }
}
