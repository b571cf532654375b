//! Exploitability from a sample of flops.
//!
//! From the flop on, each best response is exact. What is estimated is the value of each hand on
//! each line into the flop, from which the first round's moves are chosen. Choosing them on the
//! sample that also scores them gives too high a figure on average, and choosing them on other
//! flops gives too low a one. The interval runs from below the second to above the first.
//!
//! Those values vary wildly from flop to flop, but the *gain* over following the policy varies
//! little. So a draw is one flop's gain, plus the policy's own values, which need no maximum and
//! so can be averaged over many flops with one runout each.

use std::iter::repeat_n;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashMap;

use super::exact::{Question, Walk};
use super::interval::{margin, mean};
use super::journal::Journal;
use super::sampled_subgames::SampledSubgames;
use super::scoring::{Intervals, Places, Sample, Score, Scoring};
use crate::game::poker::cards::CardSet;
use crate::game::poker::symmetry::SuitGroup;
use crate::poker::kernel::Goal;
use crate::poker::policy::Policy;
use crate::poker::public_tree::PublicState;
use crate::poker::traversal::CounterfactualValues;
use crate::{Evaluation, Result};

/// The most flops whose runouts go into one draw. In hold'em they cost less than a whole flop.
const RUNOUTS: usize = 150;
/// The same where a flop also takes minutes of re-solving.
const RUNOUTS_BESIDE_SUBGAMES: usize = 600;
/// The parts into which the draws are split, each scored by the moves chosen on the rest.
const FOLDS: usize = 20;

pub(super) fn estimate(scoring: &Scoring, sample: Sample) -> Result<Score> {
    let (goals, places) = match scoring.original {
        Some(_) => (SampledSubgames::GOALS.to_vec(), SampledSubgames::PLACES),
        None => (scoring.goals(), Places { upper: 0, lower: 0, value: 1 }),
    };
    let sampler = Sampler::new(scoring, &goals)?;
    let purpose = format!("sample {}", sample.seed);
    let journal = Journal::open(scoring, &purpose, sample.flops, sampler.whole.zero_sums(), true);
    let draws = journal.complete(|index, sums| {
        let mut random = ChaCha8Rng::seed_from_u64(sample.seed);
        random.set_stream(index as u64);
        sampler.draw(&mut random, sums)
    })?;
    let value = |draw: &Vec<f64>| Ok(sampler.whole.conclude(draw)?[0][places.value]);
    let values: Vec<f64> = draws.iter().map(value).collect::<Result<_>>()?;
    let respond = |player| -> Result<_> {
        let of = |goal| draws.iter().map(|draw| &draw[sampler.span(player, goal)]).collect();
        Ok(Responses {
            fitted: wins(scoring, player, of(places.upper), None)?,
            held_out: wins(scoring, player, of(places.lower), Some(FOLDS.min(draws.len())))?,
        })
    };
    let (evaluation, intervals) = summarise(&values, [respond(0)?, respond(1)?]);
    let overall = sampler.whole.conclude(&average(draws.iter().map(Vec::as_slice).collect()))?;
    let by_round = scoring.split(evaluation.exploitability(), &overall);
    Ok(Score { evaluation, intervals: Some(intervals), by_round })
}

/// Makes independent estimates of a whole pass's sums.
struct Sampler<'a> {
    whole: Walk<'a>,
    following: Walk<'a>,
    subgames: Option<SampledSubgames<'a>>,
    orbits: Vec<usize>,
    goals: usize,
    /// The length of one goal's sums, for each player.
    widths: [usize; 2],
    /// The sums of `following`, where flops have no runouts to sample.
    known: Option<Vec<f64>>,
}

impl<'a> Sampler<'a> {
    fn new(scoring: &Scoring<'a>, goals: &'a [Goal]) -> Result<Self> {
        let policy = scoring.original.map_or(scoring.policy, |original| original.policy);
        let walk = |goals| scoring.walk(Question::new(goals, policy));
        let following = walk([&[Goal::Expected]; 2])?;
        let orbits: Vec<_> = following.boards().collect();
        let mut sums = following.zero_sums();
        let rounds = &scoring.rules.rounds;
        let flop = usize::from(rounds[0].board_cards == 0);
        let has_runouts = rounds.iter().skip(flop + 1).any(|round| round.board_cards > 0);
        if !has_runouts {
            following.add_boards(&(0..orbits.len()).collect::<Vec<_>>(), &mut sums)?;
        }
        Ok(Self {
            whole: walk([goals; 2])?,
            subgames: SampledSubgames::of(scoring, flop),
            widths: following.branches.each_ref().map(|branch| branch.sums.len()),
            following,
            orbits,
            goals: goals.len(),
            known: (!has_runouts).then_some(sums),
        })
    }

    fn draw(&self, random: &mut ChaCha8Rng, sums: &mut [f64]) -> Result<()> {
        let deals: usize = self.orbits.iter().sum();
        let mut orbits =
            self.orbits.iter().enumerate().flat_map(|(flop, &orbit)| repeat_n(flop, orbit));
        let flop = orbits.nth(random.random_range(0..deals as u64) as usize).unwrap_or(0);
        match &self.subgames {
            Some(subgames) => subgames.add_flop(&self.whole, flop, random.random(), sums)?,
            None => self.whole.add_boards(&[flop], sums)?,
        }
        let scale = deals as f64 / self.orbits[flop] as f64;
        let following = self.known.clone().map_or_else(|| self.follow_runouts(random), Ok)?;
        let following: [_; 2] = following.split_at(self.widths[0]).into();
        for (player, following) in following.into_iter().enumerate() {
            let own = sums[self.span(player, 1)].to_vec();
            for goal in 0..self.goals {
                let sums = sums[self.span(player, goal)].iter_mut();
                for ((sum, own), following) in sums.zip(&own).zip(following) {
                    *sum = following + scale * (*sum - own);
                }
            }
        }
        Ok(())
    }

    fn follow_runouts(&self, random: &mut ChaCha8Rng) -> Result<Vec<f64>> {
        let most = if self.subgames.is_some() { RUNOUTS_BESIDE_SUBGAMES } else { RUNOUTS };
        let step = self.orbits.len().div_ceil(most);
        let flops: Vec<_> = (random.random_range(0..step as u32) as usize..self.orbits.len())
            .step_by(step)
            .collect();
        let mut sums = self.following.zero_sums();
        self.following.add_runouts(&flops, random.random(), &mut sums)?;
        Ok(sums.into_iter().map(|sum| sum * step as f64).collect())
    }

    /// Where a draw has `player`'s sums for goal number `goal`.
    fn span(&self, player: usize, goal: usize) -> Range<usize> {
        let start = player * self.goals * self.widths[0] + goal * self.widths[player];
        start..start + self.widths[player]
    }
}

/// What one player's response wins on each draw.
struct Responses {
    /// With the first round's moves chosen on all the draws.
    fitted: Vec<f64>,
    /// With them chosen on other draws.
    held_out: Vec<f64>,
}

/// What `player` wins on each of `draws`, with the first round's moves chosen on all of them, or else
/// on those of the other `folds`.
fn wins(
    scoring: &Scoring,
    player: usize,
    draws: Vec<&[f64]>,
    folds: Option<usize>,
) -> Result<Vec<f64>> {
    let (step, mut wins) = (folds.unwrap_or(1), vec![0.0; draws.len()]);
    for fold in 0..step {
        let seen = (0..draws.len()).filter(|index| folds.is_none() || index % step != fold);
        let seen = average(seen.map(|index| draws[index]).collect());
        let opening = Opening::best(scoring, player, &seen)?;
        let walk = scoring.walk(Question::value(player, &opening, scoring.policy))?;
        for index in (fold..draws.len()).step_by(step) {
            wins[index] = walk.conclude(draws[index])?[player][0];
        }
    }
    Ok(wins)
}

fn average(draws: Vec<&[f64]>) -> Vec<f64> {
    let at = |index: usize| draws.iter().map(|draw| draw[index]).sum::<f64>() / draws.len() as f64;
    (0..draws[0].len()).map(at).collect()
}

fn summarise(values: &[f64], [first, second]: [Responses; 2]) -> (Evaluation, Intervals) {
    let both = |first: &[f64], second: &[f64]| {
        first.iter().zip(second).map(|(a, b)| a.midpoint(*b)).collect::<Vec<_>>()
    };
    let (fitted, held_out) =
        (both(&first.fitted, &second.fitted), both(&first.held_out, &second.held_out));
    let (value, value_margin) = (mean(values), margin(values));
    // The two biases are opposite, and with exact responses from the flop on of about the same size.
    let best = |responses: &Responses, value: f64| {
        mean(&responses.fitted).midpoint(mean(&responses.held_out)).max(value)
    };
    let evaluation = Evaluation {
        value: vec![value, -value],
        best_response: vec![best(&first, value), best(&second, -value)],
    };
    let (figure, margin) = (evaluation.exploitability(), margin(&fitted).max(margin(&held_out)));
    let exploitability =
        [(mean(&held_out) - margin).clamp(0.0, figure), (mean(&fitted) + margin).max(figure)];
    let value = [value - value_margin, value + value_margin];
    (evaluation, Intervals { exploitability, value })
}

/// One player's pure strategy for the first round.
struct Opening {
    symmetry: SuitGroup,
    /// By the least hand of each class.
    rows: FxHashMap<CardSet, Vec<f32>>,
}

impl Opening {
    /// The best moves against the policy, if the lines into the flop are worth `sums`.
    fn best(scoring: &Scoring, player: usize, sums: &[f64]) -> Result<Self> {
        let policy = scoring.policy;
        let symmetry = policy.symmetry().intersection(SuitGroup::of(scoring.rules));
        let rows = Mutex::new(FxHashMap::default());
        let observer = |found: &CounterfactualValues| {
            let chosen =
                found.hands().enumerate().map(|(index, hand)| (hand, best_row(found, index)));
            rows.lock().unwrap_or_else(PoisonError::into_inner).extend(chosen);
        };
        scoring
            .walk(Question {
                observer: Some(&observer),
                ..Question::only(player, &[Goal::Best], policy)
            })?
            .conclude(sums)?;
        Ok(Self { symmetry, rows: rows.into_inner().unwrap_or_else(PoisonError::into_inner) })
    }
}

fn best_row(found: &CounterfactualValues, hand: usize) -> Vec<f32> {
    let betting = found.state.betting;
    let mut row = vec![0.0; betting.entries(found.player)];
    for decision in &betting.decisions[found.player] {
        let by_value = |&left: &usize, &right: &usize| {
            found.value(hand, left).total_cmp(&found.value(hand, right))
        };
        row[decision.entries().max_by(by_value).unwrap_or(decision.first)] = 1.0;
    }
    row
}

impl Policy for Opening {
    fn symmetry(&self) -> SuitGroup {
        self.symmetry
    }

    fn rows(
        &self,
        state: &PublicState,
        player: usize,
        hands: &[CardSet],
        rows: &mut [f32],
    ) -> Result<()> {
        for (&hand, row) in hands.iter().zip(rows.chunks_mut(state.betting.entries(player).max(1)))
        {
            match self.rows.get(&self.symmetry.canonical(hand).0) {
                Some(chosen) => row.copy_from_slice(chosen),
                None => row.fill(1.0),
            }
        }
        Ok(())
    }
}
