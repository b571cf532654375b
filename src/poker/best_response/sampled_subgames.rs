//! One flop's values against a policy that is costly to ask from some round on, as one that re-solves is.
//!
//! The flop is walked in full under the *original* policy, which is cheap. That gives a *guess* of what
//! a best response wins in each subgame. A few subgames are drawn and scored in truth, and each one's
//! error is divided by its chance of being drawn. The corrected values are unbiased, but noisy.
//!
//! A response that chooses its earlier moves by them profits from the noise, so it wins too much on
//! average. One that chooses by the guesses alone, and is paid the corrected values, wins too little.
//! The kernels cannot choose by one value and pay another. But a response's value `f` is convex in the
//! subgames' values, so with guesses `g`, corrections `c` and a small step `s`, that payoff is at least
//! `f(g) + (f(g) - f(g - s c)) / s`. The two figures hold the truth between them.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::exact::{Question, Walk};
use super::scoring::{Original, Places, Scoring};
use crate::Result;
use crate::poker::kernel::Goal;
use crate::poker::policy::{Policy, Subgames};
use crate::poker::public_tree::PublicState;
use crate::poker::traversal::{Editor, EnteringValues};

// The places of the goals.
/// Comes in as the best response to the original, and leaves with the corrected guesses.
const UPPER: usize = 0;
/// The original's own value, which is left alone.
const ORIGINAL: usize = 1;
/// The guesses, and in the end the lower figure.
const LOWER: usize = 2;
/// The guesses, less a small step of the corrections.
const STEPPED: usize = 3;
/// The original's own value, corrected to that of the policy.
const VALUE: usize = 4;

/// The guess is that a response keeps this part of what it gained from the original.
const KEPT_GAIN: f32 = 0.3;
const STEP: f32 = 1.0 / 256.0;

/// The chance to draw a subgame that both players always reach.
const RATE: f64 = 0.8;
/// Added to the responder's reach, since a best response also goes where the policy does not.
const LEAST_REACH: f64 = 0.02;
/// The value needs both seats solved but far less precision, so fewer subgames are drawn for it.
const VALUE_RATE: f64 = 0.125;

pub(super) struct SampledSubgames<'a> {
    subgames: Subgames,
    policy: &'a dyn Policy,
    original: Original<'a>,
    /// True where the subgames start on the flop, and so are few.
    takes_all: bool,
}

impl<'a> SampledSubgames<'a> {
    pub(super) const GOALS: [Goal; 5] =
        [Goal::Best, Goal::Expected, Goal::Best, Goal::Best, Goal::Expected];
    pub(super) const PLACES: Places = Places { upper: UPPER, lower: LOWER, value: VALUE };

    /// `flop` is the round whose cards are sampled.
    pub(super) fn of(scoring: &Scoring<'a>, flop: usize) -> Option<Self> {
        let (original, policy) = (scoring.original?, scoring.policy);
        let takes_all = original.round == flop;
        Some(Self { subgames: Subgames::new(scoring.rules), policy, original, takes_all })
    }

    /// Fills `sums` for one `flop` of a `walk` over the original that has these [goals](Self::GOALS).
    pub(super) fn add_flop(
        &self,
        walk: &Walk,
        flop: usize,
        seed: u64,
        sums: &mut [f64],
    ) -> Result<()> {
        let edit = |values: EnteringValues| self.correct(values, seed);
        walk.add_edited(flop, Editor { round: self.original.round, edit: &edit }, sums)?;
        let players: [_; 2] = sums.split_at_mut(walk.branches[0].sums.len()).into();
        for sums in players {
            let width = sums.len() / Self::GOALS.len();
            let (guessed, stepped) = sums[LOWER * width..].split_at_mut(width);
            for (sum, stepped) in guessed.iter_mut().zip(stepped) {
                *sum += (*sum - *stepped) / f64::from(STEP);
            }
        }
        Ok(())
    }

    fn correct(&self, mut values: EnteringValues, seed: u64) -> Result<()> {
        let (state, player, unscale) = (values.state, values.player, values.unscale);
        let own = values.of_goal(ORIGINAL).to_vec();
        let best = values.of_goal(UPPER).iter().zip(&own);
        let guess: Vec<_> = best.map(|(best, own)| own + KEPT_GAIN * (best - own)).collect();
        for goal in [UPPER, LOWER, STEPPED] {
            values.of_goal(goal).copy_from_slice(&guess);
        }

        let draw = if self.takes_all { 0.0 } else { uniform(&state, seed) };
        let wholes = [0, 1].map(|side| self.subgames.whole_weight(state.board, side));
        // Most subgames are ruled out by the reach that the walk has, before the ranges are worked out.
        let most = RATE * (1.0 + LEAST_REACH) * values.opposing / wholes[1 - player];
        if state.betting.is_all_in() || own.is_empty() || draw > most {
            return Ok(());
        }
        let start = self.subgames.start([self.original.policy; 2], state.line, state.dealt())?;
        let chances = self.chances([0, 1].map(|side| start.weight(side) / wholes[side]));
        // Each error, over the chance of finding it.
        let errors = |goal: Goal, known: &[f32], chance: f64| -> Result<Vec<f32>> {
            let (start, goals) = (start.clone().reached_by(1 - player), [goal]);
            let question = Question::only(player, &goals, self.policy);
            let found = Walk::of(&self.subgames, start, question)?.by_class(player)?;
            let error =
                |(found, &known): (&f64, &f32)| (found / unscale - f64::from(known)) / chance;
            Ok(found.iter().zip(known).map(error).map(|error| error as f32).collect())
        };
        let mut add = |goal: usize, errors: &[f32], factor: f32| {
            values.of_goal(goal).iter_mut().zip(errors).for_each(|(to, by)| *to += factor * by);
        };
        if draw < chances[player] {
            let errors = errors(Goal::Best, &guess, chances[player])?;
            add(UPPER, &errors, 1.0);
            add(STEPPED, &errors, -STEP);
        }
        let chance = chances[0].min(chances[1]) * if self.takes_all { 1.0 } else { VALUE_RATE };
        if player == 0 && draw < chance {
            add(VALUE, &errors(Goal::Expected, &own, chance)?, 1.0);
        }
        Ok(())
    }

    /// The chance that a subgame is drawn for each responder, given the part of each range that comes
    /// there. An error counts in proportion to the other player's part.
    fn chances(&self, reach: [f64; 2]) -> [f64; 2] {
        [0, 1].map(|player| match self.takes_all {
            true => f64::from(reach[1 - player] > 0.0),
            false => RATE * reach[1 - player] * (reach[player] + LEAST_REACH).sqrt(),
        })
    }
}

/// A number from 0 to 1 that is the same for a subgame in both players' passes.
fn uniform(state: &PublicState, seed: u64) -> f64 {
    let words = state.deals.iter().map(|deal| deal.0).chain([state.line.index as u64]);
    let bytes: Vec<u8> = words.flat_map(u64::to_le_bytes).collect();
    (xxh3_64_with_seed(&bytes, seed) >> 11) as f64 / (1u64 << 53) as f64
}
