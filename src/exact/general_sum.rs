//! One equilibrium of a two-player game, by Lemke's method on its sequence form, as von Stengel, van
//! den Elzen and Talman (2002) set it up.
//!
//! Each player starts by best responding to a prior guess at the other's plan. A weight `t` then
//! moves from 0 to 1, and the players best respond to `1 - t` times the prior plus `t` times what
//! the other really plays. At `t = 1` that is an equilibrium.
//!
//! The variables are each sequence's probability times `t`; then each sequence's regret; then `t`
//! and `1 - t`; and last the value of each root and information set. A sequence may have a
//! probability or a regret, never both.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::lp::Problem;
use super::sequence_form::{Behaviour, Entry, Proved, SequenceForm};
use super::solution::proportions;
use crate::{Error, Rational, Result};

/// The most sequences of the two players together.
const MAX_SEQUENCES: usize = 20_000;
/// How many priors are tried in floats, before the far slower exact arithmetic.
const PRIORS: u64 = 4;

/// Each player's payoff and strategy in an equilibrium.
pub(super) fn solve(form: &SequenceForm) -> Result<Proved> {
    let sequences = form.sides[0].sequences + form.sides[1].sequences;
    if sequences > MAX_SEQUENCES {
        return Err(Error::TooLarge(format!(
            "the game is too large to solve exactly: it has {sequences} sequences, and the limit for \
             a general-sum game is {MAX_SEQUENCES}"
        )));
    }
    let by_floats = (0..PRIORS).find_map(|seed| problem(form, seed).solve_by_floats().transpose());
    equilibrium(form, by_floats.unwrap_or_else(|| problem(form, 0).solve_exactly())?)
}

fn equilibrium(form: &SequenceForm, mut values: Vec<Rational>) -> Result<Proved> {
    let mut second = values.split_off(form.sides[0].sequences);
    second.truncate(form.sides[1].sequences);
    form.prove(&[values, second])
}

/// The prior is uniform play under seed 0, and else random.
fn problem(form: &SequenceForm, seed: u64) -> Problem {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let priors = form.sides.each_ref().map(|side| {
        let mut weight = |_| Rational::from(if seed == 0 { 1 } else { random.random_range(1..=8) });
        let weights = side.sets.iter().map(|set| set.actions.clone().map(&mut weight).collect());
        side.plan(&weights.filter_map(|all: Vec<_>| proportions(&all)).collect::<Behaviour>())
    });
    let mut nudge =
        |row: usize| (row, Rational::new(random.random_range(1 << 20..2 << 20), 1 << 20));

    // The rows are the regret of each sequence, then `t + (1 - t) = 1`, then the rules of each plan.
    let pairs = form.sides[0].sequences + form.sides[1].sequences;
    let (weight, rest) = (2 * pairs, 2 * pairs + 1);
    let mut columns = vec![Vec::new(); rest + 1];
    (0..pairs).for_each(|sequence| columns[pairs + sequence].push((sequence, Rational::ONE)));
    [weight, rest].iter().for_each(|&column| columns[column].push((pairs, Rational::ONE)));
    let (mut target, mut start) = (vec![(pairs, Rational::ONE)], vec![rest]);
    let (mut regret_nudges, mut plan_nudges) = (Vec::new(), Vec::new());
    let (firsts, mut row) = ([0, form.sides[0].sequences], pairs);
    for (player, side) in form.sides.iter().enumerate() {
        let (own, other) = (firsts[player], firsts[1 - player]);
        let unit = form.payoff_unit(player);
        let mut against_prior = vec![Rational::ZERO; side.sequences];
        for Entry { sequences, payoff } in &form.entries[player] {
            let [mine, theirs] = [player, 1 - player].map(|who| sequences[who] as usize);
            let payoff = payoff / &unit;
            against_prior[mine] += &payoff * &priors[1 - player][theirs];
            columns[other + theirs].push((own + mine, payoff));
        }
        let losses = (own..).zip(against_prior).filter(|(_, payoff)| !payoff.is_zero());
        let losses: Vec<_> = losses.map(|(row, payoff)| (row, -payoff)).collect();
        columns[weight].extend(losses.iter().cloned());
        target.extend(losses);

        // The root is like a set with one action, which `t` leads to.
        let picks = form.best_response(player, &priors[1 - player]).picks;
        let sets = side
            .sets
            .iter()
            .zip(picks)
            .map(|(set, pick)| (Some(set.parent), set.actions.clone(), pick));
        for (parent, actions, pick) in [(None, 0..1, 0)].into_iter().chain(sets) {
            row += 1;
            plan_nudges.push(nudge(row));
            columns[parent.map_or(weight, |parent| own + parent)].push((row, -Rational::ONE));
            let mut value = Vec::from_iter(parent.map(|parent| (own + parent, Rational::ONE)));
            for (action, sequence) in actions.map(|sequence| own + sequence).enumerate() {
                columns[sequence].push((row, Rational::ONE));
                value.push((sequence, -Rational::ONE));
                start.push(if action == pick { sequence } else { pairs + sequence });
                regret_nudges.extend((action != pick).then(|| nudge(sequence)));
            }
            start.push(columns.len());
            columns.push(value);
        }
    }
    Problem { columns, pairs, target, nudges: [regret_nudges, plan_nudges], start }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::read_moves;

    /// The floats are usually right, so whole games rarely reach the exact path.
    #[test]
    fn the_exact_path_ends_in_an_equilibrium_however_many_payoffs_tie() {
        for seed in 0..60 {
            let text = format!(
                r#"payoff = ["(({seed} + 3*c + 5*x + 7*y + z)^3 % 101) % 2", "(({seed} + c + 2*x + 11*y + 6*z)^5 % 103) % 3"]
                move = [
                    {{ name = "c", choices = [1, 2], chance = "uniform" }},
                    {{ name = "x", player = 1, choices = [1, 2, 3], sees = ["c"] }},
                    {{ name = "y", player = 2, choices = [1, 2], sees = ["x % 2"] }},
                    {{ name = "z", player = 1, choices = [1, 2] }},
                ]"#
            );
            let form = SequenceForm::of_tree(&read_moves("f", &text, &[]).unwrap(), false).unwrap();
            let values = problem(&form, seed % 2).solve_exactly().unwrap();
            assert!(equilibrium(&form, values).is_ok(), "{seed}");
        }
    }
}
