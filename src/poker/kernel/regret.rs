//! Regret matching on one player's decisions, for one tile of hands.
//!
//! A *slot* names a sequence of the player's own actions: 0 is the empty one, and entry `e` of the
//! table is slot `e + 1`.

use fearless_simd::prelude::*;

use super::cell::Cell;
use super::lanes::{Tile, Vector, flush};

/// A tile for each slot. Any `u8` is in bounds, so indexing needs no check.
pub(super) type Slots = [Tile; 256];

/// A decision, listed after the one that leads to it.
#[derive(Clone, Copy, Debug)]
pub(in crate::poker) struct Choice {
    /// The slot that leads here.
    pub parent: u8,
    /// The table entry of the first action.
    pub first: u8,
    /// From 1 to 3.
    pub actions: u8,
}

impl Choice {
    #[inline(always)]
    fn slot(self, action: usize) -> usize {
        usize::from(self.first.wrapping_add(1 + action as u8))
    }

    #[inline(always)]
    fn of<const N: usize, T>(self, cells: &[T]) -> &[T] {
        &cells[usize::from(self.first)..][..N]
    }
}

/// Calls `$function::<N>` with the number of actions of `$choice` as a constant.
macro_rules! unrolled {
    ($choice:expr, $function:ident::<$($generic:tt),*>($($argument:expr),*)) => {
        match $choice.actions {
            3 => $function::<3, $($generic),*>($($argument),*),
            2 => $function::<2, $($generic),*>($($argument),*),
            _ => $function::<1, $($generic),*>($($argument),*),
        }
    };
}

/// One iteration's constants.
#[derive(Clone, Copy, Debug)]
pub(in crate::poker) struct Step {
    /// What positive regrets are multiplied by.
    pub positive: f32,
    /// What negative regrets are multiplied by.
    pub negative: f32,
    /// What the average is multiplied by, before the player's reach is added.
    pub keep: f32,
    /// Where 16-bit stores round, in 13 bits.
    pub dither: i32,
}

/// What a scoring pass finds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Goal {
    /// The value of a best response.
    Best,
    /// The value of the player's own strategy.
    Expected,
}

/// A strategy to read: weights, and where given the probabilities that override them.
/// A negative lock leaves its hand free.
#[derive(Clone, Copy)]
pub(super) struct Play<'a, C> {
    pub weights: &'a [C],
    pub locks: Option<&'a [Tile]>,
}

/// Probabilities in proportion to the positive weights, or uniform where there is none.
#[inline(always)]
fn matched<const N: usize, S: Simd, C: Cell>(
    simd: S,
    choice: Choice,
    play: Play<C>,
) -> [Vector<S>; N] {
    let zero = Vector::splat(simd, 0.0);
    let mut shares = [zero; N];
    for (share, weight) in shares.iter_mut().zip(choice.of::<N, _>(play.weights)) {
        *share = weight.load(simd);
    }
    let mut largest = shares[0];
    for share in &shares[1..] {
        largest = largest.max(*share);
    }
    let floor = largest.simd_gt(zero).select(zero, Vector::splat(simd, 1.0));
    for share in &mut shares {
        *share = share.max(floor);
    }
    let mut sum = shares[0];
    for share in &shares[1..] {
        sum += *share;
    }
    let inverse = Vector::splat(simd, 1.0) / sum;
    for share in &mut shares {
        *share *= inverse;
    }
    if let Some(locks) = play.locks {
        for (share, lock) in shares.iter_mut().zip(choice.of::<N, _>(locks)) {
            *share = lock.get(simd).simd_lt(zero).select(*share, lock.get(simd));
        }
    }
    shares
}

/// Fills `reach[base + slot]` for every slot, from that of slot 0.
#[inline(always)]
pub(super) fn spread<S: Simd, C: Cell>(
    simd: S,
    choices: &[Choice],
    play: Play<C>,
    reach: &mut Slots,
    base: u8,
) {
    #[inline(always)]
    fn one<const N: usize, S: Simd, C: Cell>(
        simd: S,
        choice: Choice,
        play: Play<C>,
        reach: &mut Slots,
        base: u8,
    ) {
        let entering = reach[usize::from(base.wrapping_add(choice.parent))].get(simd);
        let shifted = Choice { first: choice.first.wrapping_add(base), ..choice };
        for (action, share) in matched::<N, S, C>(simd, choice, play).into_iter().enumerate() {
            reach[shifted.slot(action)].set(flush(entering * share));
        }
    }
    for &choice in choices {
        unrolled!(choice, one::<S, C>(simd, choice, play, reach, base));
    }
}

/// Adds each decision's value to `values` at the slot that leads to it, last decision first.
#[inline(always)]
pub(super) fn back_up<S: Simd, C: Cell>(
    simd: S,
    choices: &[Choice],
    play: Play<C>,
    goal: Goal,
    values: &mut Slots,
) {
    #[inline(always)]
    fn one<const N: usize, S: Simd, C: Cell>(
        simd: S,
        choice: Choice,
        play: Play<C>,
        goal: Goal,
        values: &mut Slots,
    ) {
        let options = read::<N, S>(simd, choice, values);
        let mut value = options[0];
        for option in &options[1..] {
            value = value.max(*option);
        }
        if goal == Goal::Expected || play.locks.is_some() {
            let expected = dot(matched::<N, S, C>(simd, choice, play), options);
            value = match play.locks {
                Some(locks) if goal == Goal::Best => {
                    locks[usize::from(choice.first)].get(simd).simd_lt(0.0).select(value, expected)
                }
                _ => expected,
            };
        }
        add(simd, &mut values[usize::from(choice.parent)], value);
    }
    for &choice in choices.iter().rev() {
        unrolled!(choice, one::<S, C>(simd, choice, play, goal, values));
    }
}

/// One tile of a learner's tables.
pub(super) struct Rows<'a, R, A> {
    pub regrets: &'a mut [R],
    pub average: &'a mut [A],
    /// For predictive rules, the weights that are played in place of the regrets.
    pub forecast: Option<&'a mut [R]>,
    pub locks: Option<&'a [Tile]>,
}

/// Backs up `values` under the current strategy, which is left in `shares`, and updates the regrets.
#[inline(always)]
pub(super) fn learn<S: Simd, R: Cell, A>(
    simd: S,
    choices: &[Choice],
    rows: &mut Rows<R, A>,
    step: Step,
    values: &mut Slots,
    shares: &mut Slots,
) {
    #[inline(always)]
    fn one<const N: usize, S: Simd, R: Cell, A>(
        simd: S,
        choice: Choice,
        rows: &mut Rows<R, A>,
        step: Step,
        values: &mut Slots,
        shares: &mut Slots,
    ) {
        let weights = rows.forecast.as_deref().unwrap_or(rows.regrets);
        let strategy = matched::<N, S, R>(simd, choice, Play { weights, locks: rows.locks });
        let options = read::<N, S>(simd, choice, values);
        let value = dot(strategy, options);
        add(simd, &mut values[usize::from(choice.parent)], value);
        let (positive, negative) =
            (Vector::splat(simd, step.positive), Vector::splat(simd, step.negative));
        let first = usize::from(choice.first);
        for (action, cell) in rows.regrets[first..][..N].iter_mut().enumerate() {
            shares[choice.slot(action)].set(strategy[action]);
            let regret = options[action] - value;
            let sum = cell.load(simd) + regret;
            let discounted = sum * sum.simd_gt(0.0).select(positive, negative);
            cell.store(simd, discounted, step.dither);
            if let Some(forecast) = &mut rows.forecast {
                forecast[first + action].store(simd, discounted + regret, step.dither);
            }
        }
    }
    for &choice in choices.iter().rev() {
        unrolled!(choice, one::<S, R, A>(simd, choice, rows, step, values, shares));
    }
}

/// Turns `shares` into reach, from that in slot 0, and adds it to `average`.
#[inline(always)]
pub(super) fn accumulate<S: Simd, A: Cell>(
    simd: S,
    parents: &[u8],
    average: &mut [A],
    step: Step,
    shares: &mut Slots,
) {
    for (slot, (cell, &parent)) in (1..=u8::MAX).zip(average.iter_mut().zip(parents)) {
        let reach = shares[usize::from(parent)].get(simd) * shares[usize::from(slot)].get(simd);
        shares[usize::from(slot)].set(reach);
        cell.store(simd, cell.load(simd) * step.keep + reach, step.dither);
    }
}

#[inline(always)]
fn read<const N: usize, S: Simd>(simd: S, choice: Choice, slots: &Slots) -> [Vector<S>; N] {
    let mut vectors = [Vector::splat(simd, 0.0); N];
    for (action, vector) in vectors.iter_mut().enumerate() {
        *vector = slots[choice.slot(action)].get(simd);
    }
    vectors
}

#[inline(always)]
fn dot<const N: usize, S: Simd>(left: [Vector<S>; N], right: [Vector<S>; N]) -> Vector<S> {
    let mut sum = left[0] * right[0];
    for i in 1..N {
        sum += left[i] * right[i];
    }
    sum
}

#[inline(always)]
pub(super) fn add<S: Simd>(simd: S, tile: &mut Tile, value: Vector<S>) {
    tile.set(tile.get(simd) + value);
}
