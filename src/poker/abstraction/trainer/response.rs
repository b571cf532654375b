//! The best response of CFR-BR, in the last round of one board.
//!
//! The responder knows what each of its buckets is worth on this very board, which the strategy in
//! training does not. It never maximises in an earlier round, where it would see the cards to come.

use fearless_simd::{Level, f32x8, prelude::*};

use crate::poker::bucketed::TerminalPayoffs;
use crate::poker::kernel::Sequence;
use crate::poker::kernel::bucket_showdown::STRATEGIES;
use crate::poker::kernel::f32x8::F32x8;
use crate::poker::kernel::lanes::with_simd;
use crate::poker::public_tree::Decision;

/// The part of the responder's play that is a best response. The rest follows its regrets, which keeps
/// it sound on lines that the strategy does not take.
const SHARE: f32 = 0.5;

/// Pure strategies that tie share the response by their own probabilities plus this.
const LEAST_WEIGHT: f32 = 1e-3;

/// Moves [`SHARE`] of each local bucket's `played` to its best pure strategies. `values` are theirs,
/// laid out `[sweep][local bucket]`. Where all are equal, as on a line that is never reached, nothing moves.
pub(super) fn respond(
    level: Level,
    decisions: &[Decision],
    payoffs: &TerminalPayoffs,
    values: &[[F32x8; STRATEGIES]],
    played: &mut [F32x8],
) {
    let choices = payoffs.by_first_decision();
    let all = played.chunks_exact_mut(payoffs.sequences());
    let buckets = all.len();
    with_simd!(level, simd => for (local, played) in all.enumerate() {
        let zero = f32x8::splat(simd, 0.0);
        for strategies in &choices {
            let (mut best, mut worst) = (f32x8::splat(simd, f32::MIN), f32x8::splat(simd, f32::MAX));
            for of in strategies {
                let value = values[of.sweep * buckets + local][of.place].get(simd);
                (best, worst) = (best.max(value), worst.min(value));
            }
            let mut total = zero;
            for of in strategies {
                let is_best = values[of.sweep * buckets + local][of.place].get(simd).simd_ge(best);
                total += is_best.select(played[of.sequence].get(simd) + LEAST_WEIGHT, zero);
            }
            let moved = best.simd_gt(worst).select(f32x8::splat(simd, SHARE), zero);
            let factor = moved / total;
            for of in strategies {
                let is_best = values[of.sweep * buckets + local][of.place].get(simd).simd_ge(best);
                let before = played[of.sequence].get(simd);
                let gained = is_best.select((before + LEAST_WEIGHT) * factor, zero);
                played[of.sequence].set(before - before * moved + gained);
            }
        }
        for decision in decisions.iter().rev().filter(|of| of.parent != Sequence::EMPTY) {
            let mut sum = zero;
            for sequence in &played[decision.sequences()] {
                sum += sequence.get(simd);
            }
            played[decision.parent.index()].set(sum);
        }
    })
}
