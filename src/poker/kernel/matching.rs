//! Regret matching at one decision, for one tile of hands.

use fearless_simd::{i32x16, prelude::*};

use super::cell::Cell;
use super::lanes::{Tile, Vector};

/// Among a lock's probabilities, it marks an action that is free. A hand's decision is all locked, or
/// else its locked actions are forbidden.
pub(in crate::poker) const UNLOCKED: f32 = -1.0;

/// Gives each action its probability: the locked one, or else one in proportion to its positive
/// weight. Where no free action has any, they share equally.
#[inline(always)]
pub(super) fn play<S: Simd, C: Cell>(
    simd: S,
    weights: &[C],
    locks: Option<&[Tile]>,
    probabilities: &mut [Tile],
) {
    let (zero, one) = (Vector::splat(simd, 0.0), Vector::splat(simd, 1.0));
    let mut largest = zero;
    for (action, held) in probabilities.iter_mut().enumerate() {
        held.set(weights[action].load_weight(simd));
        let weight = if_free(locks, action, held.get(simd), zero);
        largest = if action == 0 { weight } else { larger(largest, weight) };
    }
    // The inverse of a denormal is infinite, so such weights count as none.
    let has_none = largest.bitcast::<i32x16<S>>().simd_lt(f32::MIN_POSITIVE.to_bits() as i32);
    let (least, mut sum) = (has_none.select(one, zero), zero);
    for (action, held) in probabilities.iter_mut().enumerate() {
        let weight = if_free(locks, action, larger(held.get(simd), least), zero);
        sum = if action == 0 { weight } else { sum + weight };
        held.set(weight);
    }
    let inverse = one / sum;
    for (action, held) in probabilities.iter_mut().enumerate() {
        let free = held.get(simd) * inverse;
        held.set(match locks {
            Some(all) => if_free(locks, action, free, all[action].get(simd)),
            None => free,
        });
    }
}

/// The larger, unless both are negative. As integers they compare sooner than as floats.
#[inline(always)]
fn larger<S: Simd>(left: Vector<S>, right: Vector<S>) -> Vector<S> {
    left.bitcast::<i32x16<S>>().max(right.bitcast::<i32x16<S>>()).bitcast()
}

/// `free` for the hands at which `action` is not locked, and `locked` for the others.
#[inline(always)]
pub(super) fn if_free<S: Simd>(
    locks: Option<&[Tile]>,
    action: usize,
    free: Vector<S>,
    locked: Vector<S>,
) -> Vector<S> {
    match locks {
        Some(locks) => locks[action].get(free.simd).simd_lt(0.0).select(free, locked),
        None => free,
    }
}
