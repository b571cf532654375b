//! Backward induction.

use std::borrow::Cow;

use super::class::describe;
use super::solution::{Play, Solution};
use crate::game::Extensive;
use crate::game::extensive::Node;
use crate::{Error, Game, Rational, Result};

pub(super) fn solve(game: &Extensive) -> Result<Solution<'_>> {
    let mut actions = vec![None; game.infosets.len()];
    let mut contested_tie = false;
    // Nodes are in depth-first order, so going backwards a node's children are on top, first last.
    let mut values: Vec<Cow<'_, [Rational]>> = Vec::new();
    for node in (0..game.nodes.len()).rev() {
        let mut children = values.split_off(values.len() - game.children(node).len());
        children.reverse();
        values.push(match game.nodes[node] {
            Node::Leaf { .. } => game.payoffs_at(node).into(),
            Node::Chance { .. } => expectation(game, node, &children)?.into(),
            Node::Decision { infoset } => {
                let player = game.infosets[infoset as usize].player;
                let best =
                    (0..children.len()).rev().max_by_key(|&action| &children[action][player]);
                let best = best.expect("a decision has an action");
                if actions[infoset as usize].replace(best as u32).is_some() {
                    return Err(imperfect(game, infoset as usize));
                }
                let chosen = children.swap_remove(best);
                contested_tie |= children
                    .iter()
                    .any(|other| other[player] == chosen[player] && *other != chosen);
                chosen
            }
        });
    }
    let play = Play::Pure { actions: actions.into_iter().flatten().collect(), contested_tie };
    Ok(Solution::new(game, values.concat(), play))
}

fn expectation(
    game: &Extensive,
    node: usize,
    children: &[Cow<'_, [Rational]>],
) -> Result<Vec<Rational>> {
    let mut sums = vec![Rational::ZERO; game.players()];
    for (probability, values) in game.probabilities_at(node).iter().zip(children) {
        for (sum, value) in sums.iter_mut().zip(values.iter()) {
            *sum += probability * value;
            sum.check_size()?;
        }
    }
    Ok(sums)
}

fn imperfect(game: &Extensive, infoset: usize) -> Error {
    Error::Unsupported(format!(
        "backward induction needs perfect information, but {} has several nodes; leave out \
         ‹method› to let another try",
        describe(game, infoset)
    ))
}
