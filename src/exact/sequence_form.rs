//! The sequence form of a two-player game, in fractions, and exact best responses in it.

use std::ops::Range;

use dashu_int::UBig;

use super::Matrix;
use super::lp::common_denominator;
use crate::game::Extensive;
use crate::game::extensive::{Node, NumberBudget};
use crate::{Error, Rational, Result};

/// The most constraints in a linear program: one player's sets and the other's sequences.
const MAX_CONSTRAINTS: usize = 40_000;
/// The most payoffs in a linear program.
const MAX_ENTRIES: usize = 1_100_000;
/// The most constraints times payoffs, which the time to solve roughly follows.
const MAX_PRODUCT: u64 = 6_000_000_000;

/// Player 1's expected payoff, as a bilinear function of the two players' realisation plans.
///
/// A plan gives each sequence, a player's own last choice, the probability that the player makes
/// all the choices up to it. Sequence 0 is the empty one.
pub(super) struct SequenceForm {
    pub(super) sides: [Side; 2],
    /// The payoffs that are not 0, weighted by chance, with the pair of sequences that earns each.
    pub(super) entries: Vec<([u32; 2], Rational)>,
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

/// A best response, and player 1's payoff under it.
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
    /// `game` has two players and perfect recall.
    pub(super) fn of_tree(game: &Extensive) -> Result<Self> {
        let mut form = Self { sides: Default::default(), entries: Vec::new() };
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
            let mut payoff = Rational::ZERO;
            for &leaf in group {
                payoff += weights.at(leaf) * &game.payoffs_at(leaf)[0];
                payoff.check_size()?;
            }
            budget.spend(&payoff)?;
            form.add_entry(sequences[group[0]], payoff)?;
        }
        Ok(form)
    }

    /// A matrix game is one in which each player has a single set.
    pub(super) fn of_matrix(matrix: &Matrix<'_>) -> Result<Self> {
        let mut form = Self { sides: Default::default(), entries: Vec::new() };
        form.sides[0].add_set(0, matrix.rows());
        form.sides[1].add_set(0, matrix.columns());
        for row in 0..matrix.rows() {
            for column in 0..matrix.columns() {
                let payoff = matrix.payoffs(row, column)[0].clone();
                form.add_entry([row as u32 + 1, column as u32 + 1], payoff)?;
            }
        }
        Ok(form)
    }

    fn add_entry(&mut self, sequences: [u32; 2], payoff: Rational) -> Result<()> {
        if !payoff.is_zero() {
            self.entries.push((sequences, payoff));
        }
        self.check_size(self.entries.len())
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
            "the game is too large to solve exactly: its linear program has {excess}"
        )))
    }

    /// The best that `player` can do against the other's `plan`.
    pub(super) fn best_response(&self, player: usize, plan: &[Rational]) -> Response {
        // Whole weights keep the long denominator out of every sum.
        let scale: UBig = common_denominator(plan);
        let scale = Rational(scale.into());
        let weights: Vec<Rational> = plan.iter().map(|weight| weight * &scale).collect();
        let side = &self.sides[player];
        let mut worth = vec![Rational::ZERO; side.sequences];
        for (sequences, payoff) in &self.entries {
            let weight = &weights[sequences[1 - player] as usize];
            if !weight.is_zero() {
                worth[sequences[player] as usize] += weight * payoff;
            }
        }
        let mut picks = vec![0; side.sets.len()];
        for (set, pick) in side.sets.iter().zip(&mut picks).rev() {
            let best = match player {
                0 => set.actions.clone().rev().max_by_key(|&sequence| &worth[sequence]),
                _ => set.actions.clone().min_by_key(|&sequence| &worth[sequence]),
            };
            let best = best.expect("a set has an action");
            *pick = best - set.actions.start;
            let gain = std::mem::take(&mut worth[best]);
            worth[set.parent] += gain;
        }
        Response { value: &worth[0] / scale, picks }
    }
}
