//! The classes that a tree belongs to, which decide the methods that can solve it.

use super::{Extensive, Node, NormalForm};
use crate::Game;

/// A step of a depth-first walk over the players' decisions.
enum Event {
    /// Play passes from a node of `infoset` to the subtree of `action`.
    Take { infoset: usize, action: usize },
    /// The subtree of the latest action taken is finished.
    Undo { infoset: usize },
}

impl Extensive {
    /// Whether each player has one information set, so that its strategies are just its actions.
    pub fn is_matrix(&self) -> bool {
        self.infoset_counts().iter().all(|&count| count == 1) && self.has_perfect_recall()
    }

    /// Whether the players move once each and at the same time, with nothing left to chance.
    pub fn is_simultaneous(&self) -> bool {
        let sizes = (0..self.infosets.len()).map(|infoset| self.infoset_actions(infoset).len());
        let leaves = self.nodes.iter().filter(|node| matches!(node, Node::Leaf { .. }));
        self.is_matrix()
            && leaves.count() == sizes.fold(1, usize::saturating_mul)
            && !self.nodes.iter().any(|node| matches!(node, Node::Chance { .. }))
    }

    /// Whether the game is a matrix that looks the same to its two players.
    pub fn is_symmetric(&self) -> bool {
        let form = (self.players() == 2 && self.is_matrix()).then(|| NormalForm::full(self));
        form.and_then(Result::ok).is_some_and(|form| {
            let (sizes, size) = (form.sizes(), form.sizes()[0]);
            let mirrors =
                |row, column| form.payoffs(&[row, column])[0] == form.payoffs(&[column, row])[1];
            size == sizes[1] && (0..size).all(|row| (0..size).all(|column| mirrors(row, column)))
        })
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
            Event::Take { infoset, action } => {
                let own = &mut choices[self.infosets[infoset].player];
                let last = own.last().copied();
                own.push((infoset as u32, action as u32));
                *first_seen[infoset].get_or_insert(last) != last
            }
            Event::Undo { infoset } => choices[self.infosets[infoset].player].pop().is_none(),
        })
    }

    /// The first set that one path crosses twice.
    pub(crate) fn absent_minded_infoset(&self) -> Option<usize> {
        let mut on_path = vec![false; self.infosets.len()];
        self.find_step(|step| match *step {
            Event::Take { infoset, .. } => std::mem::replace(&mut on_path[infoset], true),
            Event::Undo { infoset } => !std::mem::take(&mut on_path[infoset]),
        })
    }

    /// The set of the first step at which `stop` holds.
    fn find_step(&self, mut stop: impl FnMut(&Event) -> bool) -> Option<usize> {
        // Each node on the path, with the number of its children already entered.
        let mut path = vec![(0, 0)];
        while let Some((node, action)) = path.pop() {
            let child = self.children(node).get(action);
            if let Node::Decision { infoset } = self.nodes[node] {
                let infoset = infoset as usize;
                if (action > 0 && stop(&Event::Undo { infoset }))
                    || (child.is_some() && stop(&Event::Take { infoset, action }))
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
}
