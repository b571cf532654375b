//! The classes that a tree belongs to, which decide the methods that can solve it.

use super::{Extensive, Node};
use crate::{Game, Rational};

/// A step of a depth-first walk over the players' decisions.
enum Step {
    /// Play passes from a node of `infoset` to the subtree of `action`.
    Take { infoset: usize, action: usize },
    /// The subtree of the latest action taken is finished.
    Undo { infoset: usize },
}

impl Extensive {
    /// The sum of the players' payoffs, if it is the same at every leaf.
    pub fn constant_sum(&self) -> Option<Rational> {
        let mut sums = self.outcomes_used().map(|payoffs| payoffs.iter().sum::<Rational>());
        let first = sums.next()?;
        sums.all(|sum| sum == first).then_some(first)
    }

    /// Whether every player always remembers what it knew and did.
    pub fn has_perfect_recall(&self) -> bool {
        self.forgetful_infoset().is_none()
    }

    /// Whether every information set is a single node.
    pub fn has_perfect_information(&self) -> bool {
        let decisions = self.nodes.iter().filter(|node| matches!(node, Node::Decision { .. }));
        decisions.count() == self.infosets.len()
    }

    /// The number of information sets of each player.
    pub fn infoset_counts(&self) -> Vec<usize> {
        let mut counts = vec![0; self.players()];
        self.infosets.iter().for_each(|infoset| counts[infoset.player] += 1);
        counts
    }

    /// The first set whose nodes follow different choices of its own player.
    pub(crate) fn forgetful_infoset(&self) -> Option<usize> {
        let mut choices = vec![Vec::new(); self.players()];
        let mut first_seen = vec![None; self.infosets.len()];
        self.find_step(|step| match *step {
            Step::Take { infoset, action } => {
                let own = &mut choices[self.infosets[infoset].player];
                let last = own.last().copied();
                own.push((infoset as u32, action as u32));
                *first_seen[infoset].get_or_insert(last) != last
            }
            Step::Undo { infoset } => choices[self.infosets[infoset].player].pop().is_none(),
        })
    }

    /// The first set that one path crosses twice.
    pub(crate) fn absent_minded_infoset(&self) -> Option<usize> {
        let mut on_path = vec![false; self.infosets.len()];
        self.find_step(|step| match *step {
            Step::Take { infoset, .. } => std::mem::replace(&mut on_path[infoset], true),
            Step::Undo { infoset } => !std::mem::take(&mut on_path[infoset]),
        })
    }

    /// The set of the first step at which `stop` holds.
    fn find_step(&self, mut stop: impl FnMut(&Step) -> bool) -> Option<usize> {
        // Each node on the path, with the number of its children already entered.
        let mut path = vec![(0, 0)];
        while let Some((node, action)) = path.pop() {
            let child = self.children(node).get(action);
            if let Node::Decision { infoset } = self.nodes[node] {
                let infoset = infoset as usize;
                if (action > 0 && stop(&Step::Undo { infoset }))
                    || (child.is_some() && stop(&Step::Take { infoset, action }))
                {
                    return Some(infoset);
                }
            }
            if let Some(&child) = child {
                path.extend([(node, action + 1), (child as usize, 0)]);
            }
        }
        None
    }

    /// Each distinct payoff vector that is on a leaf.
    fn outcomes_used(&self) -> impl Iterator<Item = &[Rational]> {
        let mut used = vec![false; self.outcomes.len() / self.players()];
        for node in &self.nodes {
            if let Node::Leaf { outcome } = *node {
                used[outcome as usize] = true;
            }
        }
        let outcomes = self.outcomes.chunks(self.players()).zip(used);
        outcomes.filter_map(|(payoffs, used)| used.then_some(payoffs))
    }
}
