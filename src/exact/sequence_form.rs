//! The sequence form of a two-player game, in fractions, and exact best responses in it.

use std::ops::Range;

use dashu_int::UBig;

use super::lp::common_denominator;
use super::solution::{certain, proportions};
use crate::game::Extensive;
use crate::game::extensive::{Node, NumberBudget};
use crate::{Error, Rational, Result};

/// The most constraints in a linear program: one player's sets and the other's sequences.
const MAX_CONSTRAINTS: usize = 40_000;
/// The most payoffs in a linear program.
const MAX_ENTRIES: usize = 1_100_000;
/// The most constraints times payoffs, which the time to solve roughly follows.
const MAX_PRODUCT: u64 = 6_000_000_000;

/// A player's probabilities at each of its sets.
pub(super) type Behaviour = Vec<Vec<Rational>>;

/// The expected payoffs, as bilinear functions of the two players' realisation plans.
///
/// A plan gives each sequence, a player's own last choice, the probability that the player makes
/// all the choices up to it. Sequence 0 is the empty one.
pub(super) struct SequenceForm {
    pub(super) sides: [Side; 2],
    /// Player 1's payoffs, and then player 2's unless the game is zero-sum. Zeros are left out.
    pub(super) entries: Vec<Vec<Entry>>,
}

/// What a pair of sequences pays one player, weighted by chance.
#[derive(Clone)]
pub(super) struct Entry {
    pub(super) sequences: [u32; 2],
    pub(super) payoff: Rational,
}

/// An equilibrium that best responses have checked.
pub(super) struct Proved {
    pub(super) values: [Rational; 2],
    pub(super) strategies: [Behaviour; 2],
}

/// One player's information sets. A set comes after the one that its parent belongs to.
pub(super) struct Side {
    pub(super) sets: Vec<Set>,
    pub(super) sequences: usize,
}

pub(super) struct Set {
    /// The sequence that leads to the set.
    pub(super) parent: usize,
    /// The sequence of each action.
    pub(super) actions: Range<usize>,
}

/// A best response, and what it pays.
pub(super) struct Response {
    pub(super) value: Rational,
    /// The action at each set, from 0.
    pub(super) picks: Vec<usize>,
}

impl Default for Side {
    fn default() -> Self {
        Self { sets: Vec::new(), sequences: 1 }
    }
}

impl Side {
    /// Gives the sequence of the new set's first action.
    fn add_set(&mut self, parent: usize, actions: usize) -> usize {
        let first = self.sequences;
        self.sequences += actions;
        self.sets.push(Set { parent, actions: first..self.sequences });
        first
    }

    /// The best choices, given what each sequence earns by itself. A tie goes to the first action.
    fn best_response(&self, mut worth: Vec<Rational>) -> Response {
        let mut picks = vec![0; self.sets.len()];
        for (set, pick) in self.sets.iter().zip(&mut picks).rev() {
            let best = set.actions.clone().rev().max_by_key(|&sequence| &worth[sequence]);
            let best = best.expect("a set has an action");
            *pick = best - set.actions.start;
            let gain = std::mem::take(&mut worth[best]);
            worth[set.parent] += gain;
        }
        Response { value: worth.swap_remove(0), picks }
    }

    /// The plan of a behaviour strategy.
    pub(super) fn plan(&self, behaviour: &[Vec<Rational>]) -> Vec<Rational> {
        let mut plan = vec![Rational::ONE; self.sequences];
        for (set, probabilities) in self.sets.iter().zip(behaviour) {
            for (sequence, probability) in set.actions.clone().zip(probabilities) {
                plan[sequence] = &plan[set.parent] * probability;
            }
        }
        plan
    }
}

impl SequenceForm {
    fn new(paid_players: usize) -> Self {
        Self { sides: Default::default(), entries: vec![Vec::new(); paid_players] }
    }

    /// `game` has two players and perfect recall. If it `is_zero_sum`, player 2 pays player 1.
    pub(super) fn of_tree(game: &Extensive, is_zero_sum: bool) -> Result<Self> {
        let mut form = Self::new(if is_zero_sum { 1 } else { 2 });
        let mut first_sequence = Vec::new();
        let mut sequences = vec![[0; 2]; game.nodes.len()];
        let mut leaves = Vec::new();
        for node in 0..game.nodes.len() {
            let (here, children) = (sequences[node], game.children(node));
            children.iter().for_each(|&child| sequences[child as usize] = here);
            match game.nodes[node] {
                Node::Leaf { .. } => leaves.push(node),
                Node::Chance { .. } => {}
                Node::Decision { infoset } => {
                    let (infoset, player) =
                        (infoset as usize, game.infosets[infoset as usize].player);
                    if infoset == first_sequence.len() {
                        first_sequence.push(
                            form.sides[player].add_set(here[player] as usize, children.len()),
                        );
                    }
                    for (sequence, &child) in (first_sequence[infoset]..).zip(children) {
                        sequences[child as usize][player] = sequence as u32;
                    }
                }
            }
        }
        form.check_size(0)?;
        leaves.sort_by_key(|&leaf| sequences[leaf]);
        let (weights, mut budget) = (game.chance_weights()?, NumberBudget::default());
        for group in leaves.chunk_by(|&a, &b| sequences[a] == sequences[b]) {
            for player in 0..form.entries.len() {
                let mut payoff = Rational::ZERO;
                for &leaf in group {
                    payoff += weights.at(leaf) * &game.payoffs_at(leaf)[player];
                    payoff.check_size()?;
                }
                budget.spend(&payoff)?;
                form.add_entry(player, sequences[group[0]], payoff)?;
            }
        }
        Ok(form)
    }

    /// A game in which each player has a single set. With one function of the row and the column in
    /// `payoffs`, it is zero-sum.
    pub(super) fn of_table(
        [rows, columns]: [usize; 2],
        payoffs: &[&dyn Fn(usize, usize) -> Rational],
    ) -> Result<Self> {
        let mut form = Self::new(payoffs.len());
        form.sides[0].add_set(0, rows);
        form.sides[1].add_set(0, columns);
        for (player, payoff) in payoffs.iter().enumerate() {
            for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |c| (row, c))) {
                form.add_entry(player, [row as u32 + 1, column as u32 + 1], payoff(row, column))?;
            }
        }
        Ok(form)
    }

    fn add_entry(&mut self, player: usize, sequences: [u32; 2], payoff: Rational) -> Result<()> {
        if !payoff.is_zero() {
            self.entries[player].push(Entry { sequences, payoff });
        }
        self.check_size(self.entries[player].len())
    }

    /// A large but typical payoff. Dividing by it suits the floats' tolerances, despite outliers.
    pub(super) fn payoff_unit(&self, player: usize) -> Rational {
        let entries = &self.entries[player];
        let step = entries.len().div_ceil(1000).max(1) | 1;
        let mut sizes: Vec<_> =
            entries.iter().step_by(step).map(|entry| entry.payoff.abs()).collect();
        sizes.sort_unstable();
        // A power of two adds little to the length of the exact numbers.
        sizes.get(sizes.len() * 4 / 5).map_or(Rational::ONE, Rational::nearby_power_of_two)
    }

    /// The constraints in the program that finds `player`'s plan.
    pub(super) fn constraints(&self, player: usize) -> usize {
        1 + self.sides[player].sets.len() + self.sides[1 - player].sequences
    }

    fn check_size(&self, entries: usize) -> Result<()> {
        let constraints = self.constraints(0).min(self.constraints(1));
        let excess = if constraints > MAX_CONSTRAINTS {
            format!("{constraints} constraints, and the limit is {MAX_CONSTRAINTS}")
        } else if entries > MAX_ENTRIES {
            format!("more than {MAX_ENTRIES} payoffs, the limit")
        } else if constraints as u64 * entries as u64 > MAX_PRODUCT {
            format!(
                "{constraints} constraints and {entries} payoffs or more, and the limit on their \
                 product is {MAX_PRODUCT}"
            )
        } else {
            return Ok(());
        };
        Err(Error::TooLarge(format!(
            "the game is too large to solve exactly: its sequence form has {excess}"
        )))
    }

    /// What each of `player`'s sequences earns by itself against the other's `plan`, times the second
    /// result. Whole weights keep the plan's long denominator out of every sum.
    fn earnings(&self, player: usize, plan: &[Rational]) -> (Vec<Rational>, Rational) {
        let scale: UBig = common_denominator(plan);
        let scale = Rational(scale.into());
        let (entries, factor) = match self.entries.get(player) {
            Some(entries) => (entries, scale.clone()),
            None => (&self.entries[0], -&scale),
        };
        let weights: Vec<Rational> = plan.iter().map(|weight| weight * &factor).collect();
        let mut earnings = vec![Rational::ZERO; self.sides[player].sequences];
        for Entry { sequences, payoff } in entries {
            let weight = &weights[sequences[1 - player] as usize];
            if !weight.is_zero() {
                earnings[sequences[player] as usize] += weight * payoff;
            }
        }
        (earnings, scale)
    }

    /// The best that `player` can do against the other's `plan`.
    pub(super) fn best_response(&self, player: usize, plan: &[Rational]) -> Response {
        let (earnings, scale) = self.earnings(player, plan);
        let Response { value, picks } = self.sides[player].best_response(earnings);
        Response { value: value / scale, picks }
    }

    /// The behaviour of two plans. At a set that its own plan never reaches, a player best responds.
    fn strategies(&self, plans: &[Vec<Rational>; 2]) -> [Behaviour; 2] {
        [0, 1].map(|player| {
            let picks = self.best_response(player, &plans[1 - player]).picks;
            let behaviour = self.sides[player].sets.iter().zip(picks).map(|(set, pick)| {
                proportions(&plans[player][set.actions.clone()])
                    .unwrap_or_else(|| certain(pick, set.actions.len()))
            });
            behaviour.collect()
        })
    }

    /// The strategies of `plans`, once best responses show that neither player can get more. This
    /// trusts nothing that the pivots did.
    pub(super) fn prove(&self, plans: &[Vec<Rational>; 2]) -> Result<Proved> {
        let strategies = self.strategies(plans);
        let plans = [0, 1].map(|player| self.sides[player].plan(&strategies[player]));
        let [first, second] = [0, 1].map(|player| {
            let (earnings, scale) = self.earnings(player, &plans[1 - player]);
            let value: Rational = earnings.iter().zip(&plans[player]).map(|(a, b)| a * b).sum();
            (self.sides[player].best_response(earnings).value == value).then(|| value / scale)
        });
        let is_negative = strategies.iter().flatten().flatten().any(Rational::is_negative);
        let values = first.zip(second).filter(|_| !is_negative).ok_or_else(failed_proof)?;
        Ok(Proved { values: values.into(), strategies })
    }
}

pub(super) fn failed_proof() -> Error {
    Error::Failed("the answer failed its proof by best responses; please report this game".into())
}
