//! The linear program of a sequence form (von Stengel, 1996).
//!
//! One player, the leader, picks a plan `x` to maximise `v[0]`, where `v` gives the worth of the
//! root and of each of the follower's sets. There is a row for each rule of a plan, and one for
//! each sequence of the follower, which says that its set is worth no more than that choice allows.
//! The prices of those last rows are the follower's plan.

use super::estimate::{self, Approximate};
use super::lp::{self, Program};
use super::sequence_form::{Behaviour, Entry, Proved, SequenceForm};
use super::solution::certain;
use crate::{Rational, Result};

/// An optimal strategy for each player. An `approximate` one only saves time.
pub(super) fn solve(form: &SequenceForm, approximate: Option<&Approximate>) -> Result<Proved> {
    let leader = usize::from(form.constraints(1) < form.constraints(0));
    let (program, start) = (program(form, leader), first_basis(form, leader));
    let estimate = approximate.map(|strategies| estimate::of_program(form, leader, strategies));
    let lp::Optimum { mut values, mut prices } = lp::maximise(&program, &start, estimate)?;
    values.truncate(form.sides[leader].sequences);
    let mut plans = [values, prices.split_off(1 + form.sides[leader].sets.len())];
    plans.rotate_left(leader);
    form.prove(&plans)
}

/// The columns are the leader's sequences, the follower's slacks, and then `v`.
fn program(form: &SequenceForm, leader: usize) -> Program {
    let (own, other) = (&form.sides[leader], &form.sides[1 - leader]);
    let first_reply = 1 + own.sets.len();
    let mut columns = vec![Vec::new(); own.sequences];
    columns[0].push((0, Rational::ONE));
    for (row, set) in (1..).zip(&own.sets) {
        columns[set.parent].push((row, -Rational::ONE));
        set.actions.clone().for_each(|sequence| columns[sequence].push((row, Rational::ONE)));
    }
    let unit = form.payoff_unit(0);
    let factor = Rational::from(if leader == 0 { -1 } else { 1 }) / unit;
    for Entry { sequences, payoff } in &form.entries[0] {
        let row = first_reply + sequences[1 - leader] as usize;
        columns[sequences[leader] as usize].push((row, payoff * &factor));
    }
    columns.extend((0..other.sequences).map(|reply| vec![(first_reply + reply, Rational::ONE)]));
    let first_free = columns.len();
    columns.push(vec![(first_reply, Rational::ONE)]);
    for set in &other.sets {
        let actions = set.actions.clone().map(|reply| (first_reply + reply, Rational::ONE));
        columns.push(actions.chain([(first_reply + set.parent, -Rational::ONE)]).collect());
    }
    Program { rows: form.constraints(leader), columns, first_free }
}

/// A feasible start: the leader takes every first action, and the follower best responds.
fn first_basis(form: &SequenceForm, leader: usize) -> Vec<usize> {
    let (own, other) = (&form.sides[leader], &form.sides[1 - leader]);
    let firsts: Behaviour = own.sets.iter().map(|set| certain(0, set.actions.len())).collect();
    let response = form.best_response(1 - leader, &own.plan(&firsts));
    let mut basis = vec![0];
    basis.extend(own.sets.iter().map(|set| set.actions.start));
    for (set, pick) in other.sets.iter().zip(response.picks) {
        let slack = set.actions.clone().filter(|&reply| reply != set.actions.start + pick);
        basis.extend(slack.map(|reply| own.sequences + reply));
    }
    let first_free = own.sequences + other.sequences;
    basis.extend(first_free..=first_free + other.sets.len());
    basis
}
