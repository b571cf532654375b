//! The arithmetic of one bucket in one round, for eight lines at once.

use fearless_simd::{f32x8, prelude::*};

use super::tables::Sums;
use crate::poker::lanes::flush;
use crate::poker::octet::{Octet, PROBLEMS};
use crate::poker::{Decision, chain, slot};

/// How an update changes the regrets.
#[derive(Clone, Copy)]
pub(super) struct Rule {
    /// The factor on new regret.
    pub weight: f32,
    /// The part of a negative regret that is kept.
    pub kept: f32,
}

/// Sets `slots` to the chance that regret matching plays each of them.
#[inline(always)]
pub(super) fn play<S: Simd>(
    simd: S,
    decisions: &[Decision],
    regrets: &[Octet],
    slots: &mut [Octet],
) {
    for decision in decisions {
        let (regrets, slots) = (&regrets[decision.entries()], &mut slots[decision.slots()]);
        match (regrets, slots) {
            ([a, b, c], [x, y, z]) => [*x, *y, *z] = share(simd, [a, b, c]),
            ([a, b], [x, y]) => [*x, *y] = share(simd, [a, b]),
            (_, only) => only.fill(Octet([1.0; PROBLEMS])),
        }
    }
    chain(simd, decisions, slots);
}

/// Chances in proportion to the positive regrets, or equal where there are none.
#[inline(always)]
fn share<S: Simd, const MOVES: usize>(simd: S, regrets: [&Octet; MOVES]) -> [Octet; MOVES] {
    let (zero, one) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0));
    let (mut positive, mut total) = ([zero; MOVES], zero);
    for index in 0..MOVES {
        positive[index] = regrets[index].get(simd).max(zero);
        total += positive[index];
    }
    let extra = total.simd_gt(zero).select(zero, one);
    let (factor, mut chances) = (one / (total + extra * MOVES as f32), [Octet::ZERO; MOVES]);
    for index in 0..MOVES {
        chances[index].set(flush((positive[index] + extra) * factor));
    }
    chances
}

/// Adds each move's regret. `values` hold what each slot wins before the player's next decision, and
/// are used up.
#[inline(always)]
pub(super) fn learn<S: Simd>(
    simd: S,
    decisions: &[Decision],
    (values, rule): (&mut [Octet], Rule),
    regrets: &mut [Octet],
) {
    for decision in decisions.iter().rev() {
        let mean = match (&mut regrets[decision.entries()], &values[decision.slots()]) {
            ([a, b, c], [x, y, z]) => revise(simd, [a, b, c], [x, y, z], rule),
            ([a, b], [x, y]) => revise(simd, [a, b], [x, y], rule),
            (_, only) => only[0].get(simd),
        };
        values[slot(decision.parent)].add(simd, mean);
    }
}

/// Updates the regrets of a decision, and gives its value.
#[inline(always)]
fn revise<S: Simd, const MOVES: usize>(
    simd: S,
    regrets: [&mut Octet; MOVES],
    values: [&Octet; MOVES],
    Rule { weight, kept }: Rule,
) -> f32x8<S> {
    let chances = share::<S, MOVES>(simd, std::array::from_fn(|index| &*regrets[index]));
    let mut mean = f32x8::splat(simd, 0.0);
    for index in 0..MOVES {
        mean += chances[index].get(simd) * values[index].get(simd);
    }
    for index in 0..MOVES {
        let regret = regrets[index].get(simd) + (values[index].get(simd) - mean) * weight;
        regrets[index].set(flush(regret.max(regret * kept)));
    }
    mean
}

/// Adds `weight` times the chance to come here with this bucket, `mass`, and play each entry.
#[inline(always)]
pub(super) fn average(chances: &[Octet], (mass, weight): (&Octet, f64), sums: &mut [Sums]) {
    let weights = mass.0.map(|mass| weight * f64::from(mass));
    for (sums, chances) in sums.iter_mut().zip(chances) {
        // Working on copies shows the compiler that nothing overlaps.
        let (mut added, chances) = (*sums, chances.0);
        for lane in 0..PROBLEMS {
            added[lane] += weights[lane] * f64::from(chances[lane]);
        }
        *sums = added;
    }
}
