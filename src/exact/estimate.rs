//! A near-optimal point of a zero-sum game's linear program, from CFR, for the simplex to start at.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::lp::Estimate;
use super::sequence_form::{Entry, SequenceForm, Side};
use crate::cfr::{Algorithm, DcfrExponents, Solver};
use crate::game::Extensive;
use crate::tree::Tree;

/// CFR stops at this share of uniform play's NashConv. Beyond it, iterations cost more than the
/// pivots that they save.
const ACCURACY: f64 = 6e-6;
/// It also stops after one iteration for each row of the program, up to this many.
const MAX_ITERATIONS: usize = 10_000;
const FEWEST_ROWS: usize = 100;
const MAX_TREE_BYTES: u64 = 1 << 30;
/// A sequence with less weight is taken for one that CFR is still unlearning.
const LEAST_WEIGHT: f64 = 1e-5;

/// For each player, approximate probabilities at each of its sets.
pub(super) type Approximate = [Vec<Vec<f64>>; 2];

/// `None` for a program so small that the simplex needs no help, or a game that CFR cannot hold.
pub(super) fn by_cfr(game: &Extensive, form: &SequenceForm) -> Option<Approximate> {
    let rows = form.constraints(0).min(form.constraints(1));
    if rows < FEWEST_ROWS {
        return None;
    }
    let tree = Tree::compile(game, MAX_TREE_BYTES).ok()?;
    let mut solver = Solver::new(tree, Algorithm::Dcfr(DcfrExponents::default())).ok()?;
    let target = solver.evaluation().nash_conv() * ACCURACY;
    while solver.iterations() < rows.min(MAX_ITERATIONS) as u64
        && solver.evaluation().nash_conv() > target
    {
        solver.run(100);
    }
    let mut strategies = Approximate::default();
    for set in &game.infosets {
        let found = solver.tree().find(set.player, &set.key)?;
        strategies[set.player].push(solver.average_strategy(found));
    }
    Some(strategies)
}

/// One player's part of the estimate, by sequence.
struct Play {
    plan: Vec<f64>,
    /// What each sequence loses against the best at its set.
    regrets: Vec<f64>,
    /// The sequence at each set that is most surely optimal.
    picks: Vec<usize>,
}

/// The columns are the leader's sequences, the follower's slacks, and then the sets' values. A
/// sequence's regret is its loss for the leader, and its slack for the follower.
pub(super) fn of_program(form: &SequenceForm, leader: usize, strategies: &Approximate) -> Estimate {
    let plans = [0, 1].map(|player| plan(&form.sides[player], &strategies[player]));
    let unit = form.payoff_unit(0);
    let mut earnings = form.sides.each_ref().map(|side| vec![0.0; side.sequences]);
    for Entry { sequences, payoff } in &form.entries[0] {
        let ([first, second], payoff) = (sequences.map(|s| s as usize), (payoff / &unit).to_f64());
        earnings[0][first] += payoff * plans[1][second];
        earnings[1][second] -= payoff * plans[0][first];
    }
    let [mut own, other] = [leader, 1 - leader]
        .map(|player| Play::new(&form.sides[player], &plans[player], earnings[player].clone()));
    let (own_side, other_side) = (&form.sides[leader], &form.sides[1 - leader]);
    // A vertex mixes in few places. If the estimate mixes in far more, a draw from it is nearer one.
    let mixed =
        own.plan.iter().filter(|&&weight| weight > 0.0).count().saturating_sub(own.picks.len());
    if mixed > 8 * other_side.sequences {
        own.draw(own_side);
    }
    let mut basis = vec![0];
    basis.extend(&own.picks);
    for (set, &pick) in other_side.sets.iter().zip(&other.picks) {
        basis.extend(set.actions.clone().filter(|&s| s != pick).map(|s| own_side.sequences + s));
    }
    let first_free = own_side.sequences + other_side.sequences;
    basis.extend(first_free..=first_free + other_side.sets.len());
    Estimate {
        basis,
        values: [own.plan, other.regrets].concat(),
        losses: [own.regrets, other.plan].concat(),
    }
}

fn plan(side: &Side, behaviour: &[Vec<f64>]) -> Vec<f64> {
    let mut plan = vec![1.0; side.sequences];
    for (set, probabilities) in side.sets.iter().zip(behaviour) {
        for (sequence, probability) in set.actions.clone().zip(probabilities) {
            plan[sequence] = plan[set.parent] * probability;
        }
    }
    plan
}

impl Play {
    /// At an optimum a sequence has weight or regret, never both, so the smaller is taken for 0.
    fn new(side: &Side, weights: &[f64], mut worth: Vec<f64>) -> Self {
        let mut regrets = vec![0.0; side.sequences];
        for set in side.sets.iter().rev() {
            let best = set.actions.clone().map(|s| worth[s]).fold(f64::MIN, f64::max);
            set.actions.clone().for_each(|s| regrets[s] = best - worth[s]);
            worth[set.parent] += best;
        }
        let (mut plan, mut picks) = (vec![0.0; side.sequences], Vec::new());
        plan[0] = 1.0;
        for set in &side.sets {
            let is_reached = plan[set.parent] > 0.0;
            let is_played = |s: usize| is_reached && weights[s] > LEAST_WEIGHT.max(regrets[s]);
            let rank = |s: usize| if is_played(s) { weights[s] } else { -regrets[s] };
            let pick = set.actions.clone().rev().max_by(|&a, &b| rank(a).total_cmp(&rank(b)));
            let pick = pick.expect("a set has an action");
            let played: Vec<usize> =
                set.actions.clone().filter(|&s| s == pick || is_played(s)).collect();
            let total: f64 = played.iter().map(|&s| weights[s]).sum();
            for sequence in played {
                let share = if total > 0.0 { weights[sequence] / total } else { 1.0 };
                (plan[sequence], regrets[sequence]) = (plan[set.parent] * share, 0.0);
            }
            picks.push(pick);
        }
        Self { plan, regrets, picks }
    }

    /// Replaces the plan by a pure one that is drawn from it.
    fn draw(&mut self, side: &Side) {
        let (mut random, mixed) = (ChaCha8Rng::seed_from_u64(0), self.plan.clone());
        for (set, pick) in side.sets.iter().zip(&mut self.picks) {
            let mut left = random.random::<f64>() * mixed[set.parent];
            let covers = |&sequence: &usize| {
                left -= mixed[sequence];
                left < 0.0
            };
            *pick = set.actions.clone().find(covers).unwrap_or(*pick);
            self.plan[set.actions.clone()].fill(0.0);
            self.plan[*pick] = self.plan[set.parent];
        }
    }
}
