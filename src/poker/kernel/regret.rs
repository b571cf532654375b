//! Regret matching on one player's decisions, for one strip of hands.
//!
//! A *slot* names a sequence of the player's own actions: 0 is the empty one, and entry `e` of the
//! table is slot `e + 1`.

use fearless_simd::prelude::*;

use super::ahead::Ahead;
use super::cell::{Cell, Rounding};
use super::lanes::{STRIP, Strip, Tile, Vector, flush};

/// A strip for each slot. Any `u8` is in bounds, so indexing needs no check.
pub(super) type Slots = [Strip; 256];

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
    /// The slots of the actions, counted from `base`.
    #[inline(always)]
    fn slots<const N: usize>(self, base: u8) -> [usize; N] {
        // The limit lets the compiler drop bounds checks; no plan comes near it.
        let first = (usize::from(base) + usize::from(self.first) + 1).min(256 - N);
        std::array::from_fn(|action| first + action)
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

/// The shape of a strip in a table, where it lies as `[tile][entry]`.
#[derive(Clone, Copy)]
pub(super) struct Shape<'a> {
    pub choices: &'a [Choice],
    pub entries: usize,
    /// At most [`STRIP`].
    pub tiles: usize,
}

impl Shape<'_> {
    #[inline(always)]
    fn tiles(&self) -> std::ops::Range<usize> {
        0..self.tiles.min(STRIP)
    }

    /// Where the actions of `choice` start for `tile`.
    #[inline(always)]
    fn at(&self, choice: Choice, tile: usize) -> usize {
        tile * self.entries + usize::from(choice.first)
    }

    /// Fetches the cells of the next strip that match the `N` at `at`.
    #[inline(always)]
    fn prefetch<const N: usize, C>(&self, cells: &[C], at: usize) {
        Ahead::new(cells, at + STRIP * self.entries).fetch_cells::<C>(N);
    }
}

/// A strategy to read: weights, and where given the probabilities that override them.
/// A negative lock leaves its hand free.
#[derive(Clone, Copy)]
pub(super) struct Play<'a, C> {
    pub weights: &'a [C],
    pub locks: Option<&'a [Tile]>,
}

impl<C: Cell> Play<'_, C> {
    /// Probabilities in proportion to the positive weights, or uniform where there is none.
    #[inline(always)]
    fn matched<const N: usize, S: Simd>(&self, simd: S, shape: Shape, at: usize) -> [Vector<S>; N] {
        shape.prefetch::<N, C>(self.weights, at);
        let zero = Vector::splat(simd, 0.0);
        let mut shares = load::<N, S, C>(simd, &self.weights[at..at + N]);
        let floor = largest(shares).simd_le(zero).select(Vector::splat(simd, 1.0), zero);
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
        if let Some(locks) = self.locks {
            let locks = load::<N, S, Tile>(simd, &locks[at..at + N]);
            for action in 0..N {
                shares[action] = locks[action].simd_lt(zero).select(shares[action], locks[action]);
            }
        }
        shares
    }
}

/// Fills `reach[base + slot]` for every slot, from that of slot 0.
#[inline(always)]
pub(super) fn spread<S: Simd, C: Cell>(
    simd: S,
    shape: Shape,
    play: Play<C>,
    reach: &mut Slots,
    base: u8,
) {
    #[inline(always)]
    fn one<const N: usize, S: Simd, C: Cell>(
        simd: S,
        (shape, choice): (Shape, Choice),
        play: Play<C>,
        reach: &mut Slots,
        base: u8,
    ) {
        let (parent, slots) =
            (usize::from(base.wrapping_add(choice.parent)), choice.slots::<N>(base));
        for tile in shape.tiles() {
            let entering = flush(reach[parent][tile].get(simd));
            let strategy = play.matched::<N, S>(simd, shape, shape.at(choice, tile));
            for action in 0..N {
                reach[slots[action]][tile].set(entering * strategy[action]);
            }
        }
    }
    for &choice in shape.choices {
        unrolled!(choice, one::<S, C>(simd, (shape, choice), play, reach, base));
    }
}

/// Adds each decision's value to `values` at the slot that leads to it, last decision first.
#[inline(always)]
pub(super) fn back_up<S: Simd, C: Cell>(
    simd: S,
    shape: Shape,
    play: Play<C>,
    goal: Goal,
    values: &mut Slots,
) {
    #[inline(always)]
    fn one<const N: usize, S: Simd, C: Cell>(
        simd: S,
        (shape, choice): (Shape, Choice),
        play: Play<C>,
        goal: Goal,
        values: &mut Slots,
    ) {
        for tile in shape.tiles() {
            let (at, options) = (shape.at(choice, tile), read::<N, S>(simd, choice, tile, values));
            let mut value = largest(options);
            if goal == Goal::Expected || play.locks.is_some() {
                let expected = dot(play.matched::<N, S>(simd, shape, at), options);
                value = match (goal, play.locks) {
                    (Goal::Best, Some(locks)) => {
                        locks[at].get(simd).simd_lt(0.0).select(value, expected)
                    }
                    _ => expected,
                };
            }
            add(simd, &mut values[usize::from(choice.parent)][tile], value);
        }
    }
    for &choice in shape.choices.iter().rev() {
        unrolled!(choice, one::<S, C>(simd, (shape, choice), play, goal, values));
    }
}

/// Leaves the strategy in `shares`, and adds the `reach` that it gives each slot to `average`.
#[inline(always)]
pub(super) fn accumulate<S: Simd, R: Cell, A: Cell>(
    simd: S,
    shape: Shape,
    (play, average): (Play<R>, &mut [A]),
    step: Step,
    [reach, shares]: [&mut Slots; 2],
) {
    #[inline(always)]
    fn one<const N: usize, S: Simd, R: Cell, A: Cell>(
        simd: S,
        (shape, choice): (Shape, Choice),
        (play, average): (Play<R>, &mut [A]),
        step: Step,
        [reach, shares]: [&mut Slots; 2],
    ) {
        let slots = choice.slots::<N>(0);
        for tile in shape.tiles() {
            let (at, entering) =
                (shape.at(choice, tile), reach[usize::from(choice.parent)][tile].get(simd));
            let strategy = play.matched::<N, S>(simd, shape, at);
            shape.prefetch::<N, A>(average, at);
            let cells = &mut average[at..at + N];
            for action in 0..N {
                let reached = entering * strategy[action];
                shares[slots[action]][tile].set(strategy[action]);
                reach[slots[action]][tile].set(reached);
                cells[action].store(cells[action].load(simd) * step.keep + reached, step.rounding);
            }
        }
    }
    for &choice in shape.choices {
        unrolled!(
            choice,
            one::<S, R, A>(simd, (shape, choice), (play, average), step, [reach, shares])
        );
    }
}

/// Backs up `values` under the strategy in `shares`, and updates the regrets. A predictive rule's
/// `forecast` becomes the new regrets plus the latest. The regrets are in the cache by now, so as
/// many cells are fetched from `ahead`.
#[inline(always)]
pub(super) fn learn<S: Simd, R: Cell>(
    simd: S,
    shape: Shape,
    (regrets, mut forecast): (&mut [R], Option<&mut [R]>),
    step: Step,
    (values, shares): (&mut Slots, &Slots),
    ahead: &mut Ahead,
) {
    #[inline(always)]
    fn one<const N: usize, S: Simd, R: Cell>(
        simd: S,
        (shape, choice): (Shape, Choice),
        (regrets, mut forecast): (&mut [R], Option<&mut [R]>),
        step: Step,
        (values, shares): (&mut Slots, &Slots),
        ahead: &mut Ahead,
    ) {
        let (positive, negative) =
            (Vector::splat(simd, step.positive), Vector::splat(simd, step.negative));
        for tile in shape.tiles() {
            let (at, options) = (shape.at(choice, tile), read::<N, S>(simd, choice, tile, values));
            let value = dot(read::<N, S>(simd, choice, tile, shares), options);
            add(simd, &mut values[usize::from(choice.parent)][tile], value);
            ahead.pass_cells::<R>(N);
            let mut updated = load::<N, S, R>(simd, &regrets[at..at + N]);
            for action in 0..N {
                let sum = updated[action] + (options[action] - value);
                updated[action] = sum * sum.simd_lt(0.0).select(negative, positive);
                regrets[at..at + N][action].store(updated[action], step.rounding);
            }
            if let Some(forecast) = &mut forecast {
                shape.prefetch::<N, R>(regrets, at);
                for action in 0..N {
                    let weight = updated[action] + (options[action] - value);
                    forecast[at..at + N][action].store(weight, step.rounding);
                }
            }
        }
    }
    for &choice in shape.choices.iter().rev() {
        let tables = (&mut *regrets, forecast.as_deref_mut());
        unrolled!(
            choice,
            one::<S, R>(simd, (shape, choice), tables, step, (values, shares), ahead)
        );
    }
}

#[inline(always)]
fn load<const N: usize, S: Simd, C: Cell>(simd: S, cells: &[C]) -> [Vector<S>; N] {
    let mut vectors = [Vector::splat(simd, 0.0); N];
    for action in 0..N {
        vectors[action] = cells[action].load(simd);
    }
    vectors
}

#[inline(always)]
fn read<const N: usize, S: Simd>(
    simd: S,
    choice: Choice,
    tile: usize,
    strips: &Slots,
) -> [Vector<S>; N] {
    let (mut vectors, slots) = ([Vector::splat(simd, 0.0); N], choice.slots::<N>(0));
    for action in 0..N {
        vectors[action] = strips[slots[action]][tile].get(simd);
    }
    vectors
}

#[inline(always)]
fn largest<const N: usize, S: Simd>(vectors: [Vector<S>; N]) -> Vector<S> {
    let mut largest = vectors[0];
    for vector in &vectors[1..] {
        largest = largest.max(*vector);
    }
    largest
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
