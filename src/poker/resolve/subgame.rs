//! One seat's solve of one subgame, against an opponent whose range the gadget sets.

use super::gadget::Gadget;
use super::{Resolved, Resolver, Solution};
use crate::cfr::Algorithm;
use crate::poker::best_response::{Question, Walk};
use crate::poker::kernel::{Goal, flat, flat_mut};
use crate::poker::options::{Options, Precision};
use crate::poker::public_tree::Start;
use crate::poker::solver::{Solver, Task};
use crate::poker::traversal::Lines;
use crate::{Error, Result};

/// The iterations for a subgame of one round, and for a larger one. A fixed count, and never a time, keeps
/// the result the same on every machine.
const ITERATIONS: [u64; 2] = [300, 120];

/// The most that the opponent's hands may pass their limits by, on average and as a part of the pot.
const TOLERANCE: f64 = 5e-4;

/// How often the iterations are run, each time with a tighter gadget, until the tolerance is met.
const ATTEMPTS: u64 = 3;

const OPTIONS: Options = Options { algorithm: Algorithm::DcfrPlus, precision: Precision::F32 };

impl Resolver {
    /// About how many passes over a subgame one solve makes.
    pub(crate) fn passes(&self) -> f64 {
        2.0 * self.iterations() as f64
    }

    fn iterations(&self) -> u64 {
        ITERATIONS[usize::from(self.round + 1 < self.subgames.rules.rounds.len())]
    }
}

impl Resolved<'_> {
    /// `start` has the ranges that the stored strategy brings. The solution is empty unless it is both
    /// safe and better than that strategy.
    pub(super) fn solve(&self, start: Start, seat: usize) -> Result<Solution> {
        let (subgames, opponent) = (&self.resolver.subgames, 1 - seat);
        let start = start.reached_by(seat);
        if [0, 1].iter().any(|&side| start.hands.iter().all(|hand| hand.weights[side].is_none())) {
            return Ok(Solution::default());
        }
        let held = start.hands.iter().filter(|hand| hand.weights[seat].is_some());
        let hands = held.map(|hand| hand.cards).collect();
        // Values are sums over the seat's reach.
        let tolerance = TOLERANCE * 2.0 * subgames.betting().stake(start.line) * start.weight(seat);
        let question = Question::only(opponent, &[Goal::Best], self.stored);
        let limits = Walk::of(subgames, start.clone(), question)?.by_class(opponent)?;

        let mut solver = Solver::alone(subgames.tree(start), &OPTIONS)?;
        let first = solver.first();
        let weights: Vec<_> = first.root.weights(&first.tree, opponent).collect();
        let mut gadget = Gadget::new(flat(&first.root.hands(opponent).sizes), &weights, &limits);
        for done in (0..ATTEMPTS).map(|attempt| attempt * self.resolver.iterations()) {
            let values = self.iterate(&mut solver, &mut gadget, seat, done)?;
            if !gadget.is_beaten_by(&values) {
                break;
            } else if gadget.excess(&values) <= tolerance {
                let entries = solver.entries() as usize / 2;
                return Ok(Solution { hands, policy: Some(solver.into_policy(seat)?), entries });
            }
            gadget.tighten();
        }
        Ok(Solution::default())
    }

    /// Runs more iterations after those `done`, and gives what each of the opponent's classes then wins
    /// by a best response to the average of `seat`.
    fn iterate(
        &self,
        solver: &mut Solver,
        gadget: &mut Gadget,
        seat: usize,
        done: u64,
    ) -> Result<Vec<f64>> {
        // The opponent's average is never read, so it gets no reach of its own.
        let [mut own, theirs] =
            [seat, 1 - seat].map(|of| Lines::start(solver.first(), of, Some(0.0)));
        let their_values = |solver: &mut Solver, task| -> Result<Vec<f64>> {
            let sums = solver.pass_from(&theirs, 1 - seat, task)?;
            Ok(Lines::by_class(solver.first(), 1 - seat, &sums))
        };
        for t in done + 1..=done + self.resolver.iterations() {
            if (self.is_stopped)() {
                return Err(Error::Failed("stopped".into()));
            }
            let (discounting, weight) = OPTIONS.discounting(t);
            gadget.update(
                &their_values(solver, Task::Learn(discounting))?,
                discounting.positive.into(),
            );
            flat_mut(&mut own.reach[seat]).fill(weight as f32);
            gadget.range(flat_mut(&mut own.reach[1 - seat]));
            solver.pass_from(&own, seat, Task::Learn(discounting))?;
        }
        their_values(solver, Task::Score(&[Goal::Best]))
    }
}
