//! The arithmetic of one bucket in one round, for eight lines at once.

use fearless_simd::{f32x8, prelude::*};

use super::tables::Sums;
use crate::poker::bucketed::to_sequences;
use crate::poker::kernel::f32x8::{F32x8, LINE_LANES};
use crate::poker::kernel::lanes::flush;
use crate::poker::public_tree::Decision;

/// How an update changes the regrets.
#[derive(Clone, Copy)]
pub(super) struct Rule {
    /// The factor on new regret.
    pub weight: f32,
    /// The part of a negative regret that is kept.
    pub kept: f32,
}

/// Sets `sequences` to the chance that regret matching plays each of them.
#[inline(always)]
pub(super) fn play<S: Simd>(
    simd: S,
    decisions: &[Decision],
    regrets: &[F32x8],
    sequences: &mut [F32x8],
) {
    for decision in decisions {
        let (regrets, sequences) =
            (&regrets[decision.entries()], &mut sequences[decision.sequences()]);
        match (regrets, sequences) {
            ([a, b, c], [x, y, z]) => [*x, *y, *z] = regret_matching(simd, [a, b, c]),
            ([a, b], [x, y]) => [*x, *y] = regret_matching(simd, [a, b]),
            (_, only) => only.fill(F32x8([1.0; LINE_LANES])),
        }
    }
    to_sequences(simd, decisions, sequences);
}

/// Chances in proportion to the positive regrets, or equal where there are none.
#[inline(always)]
fn regret_matching<S: Simd, const MOVES: usize>(
    simd: S,
    regrets: [&F32x8; MOVES],
) -> [F32x8; MOVES] {
    let (zero, one) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0));
    let (mut positive, mut total) = ([zero; MOVES], zero);
    for index in 0..MOVES {
        positive[index] = regrets[index].get(simd).max(zero);
        total += positive[index];
    }
    let extra = total.simd_gt(zero).select(zero, one);
    let (factor, mut played) = (one / (total + extra * MOVES as f32), [F32x8::ZERO; MOVES]);
    for index in 0..MOVES {
        played[index].set(flush((positive[index] + extra) * factor));
    }
    played
}

/// Adds each move's regret. `values` hold what each sequence wins before the player's next decision, and
/// are used up.
#[inline(always)]
pub(super) fn learn<S: Simd>(
    simd: S,
    decisions: &[Decision],
    values: &mut [F32x8],
    rule: Rule,
    regrets: &mut [F32x8],
) {
    for decision in decisions.iter().rev() {
        let mean = match (&mut regrets[decision.entries()], &values[decision.sequences()]) {
            ([a, b, c], [x, y, z]) => update_decision(simd, [a, b, c], [x, y, z], rule),
            ([a, b], [x, y]) => update_decision(simd, [a, b], [x, y], rule),
            (_, only) => only[0].get(simd),
        };
        values[decision.parent.index()].add(simd, mean);
    }
}

/// Updates the regrets of a decision, and gives its value.
#[inline(always)]
fn update_decision<S: Simd, const MOVES: usize>(
    simd: S,
    regrets: [&mut F32x8; MOVES],
    values: [&F32x8; MOVES],
    Rule { weight, kept }: Rule,
) -> f32x8<S> {
    let played = regret_matching::<S, MOVES>(simd, std::array::from_fn(|index| &*regrets[index]));
    let mut mean = f32x8::splat(simd, 0.0);
    for index in 0..MOVES {
        mean += played[index].get(simd) * values[index].get(simd);
    }
    for index in 0..MOVES {
        let regret = regrets[index].get(simd) + (values[index].get(simd) - mean) * weight;
        regrets[index].set(flush(regret.max(regret * kept)));
    }
    mean
}

/// Adds `weight` times the chance to come here with this bucket, `reach`, and play each entry.
#[inline(always)]
pub(super) fn average(played: &[F32x8], reach: &F32x8, weight: f64, sums: &mut [Sums]) {
    let weights = reach.0.map(|reach| weight * f64::from(reach));
    for (sums, played) in sums.iter_mut().zip(played) {
        // Working on copies shows the compiler that nothing overlaps.
        let (mut added, played) = (*sums, played.0);
        for lane in 0..LINE_LANES {
            added[lane] += weights[lane] * f64::from(played[lane]);
        }
        *sums = added;
    }
}
