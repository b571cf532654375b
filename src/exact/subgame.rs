//! A tree's subgames, and the smaller games that remain when part of a profile is fixed.

use std::ops::Range;

use crate::game::extensive::{Builder, Node};
use crate::game::{Extensive, NormalForm};
use crate::{Game, Rational, Result};

/// The probabilities at each information set, where they are settled.
pub(super) type Profile = Vec<Option<Vec<Rational>>>;

/// A subtree that cuts no information set, and holds at least one.
pub(super) struct Subgame {
    pub(super) nodes: Range<usize>,
    /// Sets are numbered as the tree first meets them, so a subgame's are consecutive.
    pub(super) sets: Range<usize>,
}

/// The whole game, and then every subgame, each before those inside it. Of subgames with the same
/// sets, only the smallest is kept.
pub(super) fn subgames(game: &Extensive) -> Vec<Subgame> {
    let hull = |a: Range<usize>, b: &Range<usize>| a.start.min(b.start)..a.end.max(b.end);
    let nothing = Range { start: usize::MAX, end: 0 };
    let mut members = vec![nothing.clone(); game.infosets.len()];
    for (node, kind) in game.nodes.iter().enumerate() {
        if let &Node::Decision { infoset } = kind {
            members[infoset as usize] = hull(node..node + 1, &members[infoset as usize]);
        }
    }
    // For each node: where its subtree ends, the sets in it, and the nodes that those sets span.
    let count = game.nodes.len();
    let (mut ends, mut sets, mut spans) =
        (vec![0; count], vec![nothing.clone(); count], vec![nothing; count]);
    let mut found: Vec<Subgame> = Vec::new();
    for node in (0..count).rev() {
        ends[node] = game.children(node).last().map_or(node + 1, |&last| ends[last as usize]);
        if let Node::Decision { infoset } = game.nodes[node] {
            let infoset = infoset as usize;
            (sets[node], spans[node]) = (infoset..infoset + 1, members[infoset].clone());
        }
        for &child in game.children(node) {
            sets[node] = hull(sets[node].clone(), &sets[child as usize]);
            spans[node] = hull(spans[node].clone(), &spans[child as usize]);
        }
        let is_closed = node <= spans[node].start && spans[node].end <= ends[node];
        let is_new = node == 0 || found.last().is_none_or(|inner| inner.sets != sets[node]);
        if is_closed && is_new && !sets[node].is_empty() {
            found.push(Subgame { nodes: node..ends[node], sets: sets[node].clone() });
        }
    }
    found.reverse();
    found
}

/// A subgame in which chance makes the settled choices.
pub(super) struct Remainder {
    pub(super) game: Extensive,
    /// For each of its sets, the number in the whole game.
    pub(super) sets: Vec<usize>,
}

impl Subgame {
    /// What is left to choose, where `settled` gives the probabilities at some sets.
    pub(super) fn remainder<'a>(
        &self,
        game: &Extensive,
        settled: impl Fn(usize) -> Option<&'a Vec<Rational>>,
    ) -> Result<Remainder> {
        let (mut builder, mut sets) =
            (Builder::numbered(String::new(), game.players())?, Vec::new());
        for node in self.nodes.clone() {
            let names = game.names_at(node).to_vec();
            let kind = match game.nodes[node] {
                Node::Leaf { .. } => {
                    Node::Leaf { outcome: builder.add_outcome(game.payoffs_at(node))? }
                }
                Node::Chance { .. } => Node::Chance {
                    action_list: builder
                        .add_action_list(names, game.probabilities_at(node).to_vec())?,
                },
                Node::Decision { infoset } => {
                    let (index, set) = (infoset as usize, &game.infosets[infoset as usize]);
                    match (settled(index), builder.find_infoset(set.player, &set.key)) {
                        (Some(played), _) => Node::Chance {
                            action_list: builder.add_action_list(names, played.clone())?,
                        },
                        (None, Some(infoset)) => Node::Decision { infoset },
                        (None, None) => {
                            sets.push(index);
                            Node::Decision {
                                infoset: builder.add_infoset(set.player, &set.key, "", names)?,
                            }
                        }
                    }
                }
            };
            builder.push(kind)?;
        }
        Ok(Remainder { game: builder.finish(), sets })
    }

    /// Whether no player gains by leaving `profile` here. Sets that it leaves open are never reached.
    pub(super) fn is_equilibrium(&self, game: &Extensive, profile: &Profile) -> Result<bool> {
        let played = self.remainder(game, |set| profile[set].as_ref())?;
        let values = NormalForm::reduced(&played.game)?.cell(0).to_vec();
        for (player, value) in values.iter().enumerate() {
            let others =
                |set: usize| profile[set].as_ref().filter(|_| game.infosets[set].player != player);
            let choices = self.remainder(game, others)?;
            let form = NormalForm::reduced(&choices.game)?;
            if (0..form.cell_count()).any(|cell| form.cell(cell)[player] > *value) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
