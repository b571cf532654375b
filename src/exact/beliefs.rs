//! What a player should believe at an information set, by Bayes' rule.

use serde::Serialize;

use super::Solution;
use super::solution::{from_one, proportions};
use crate::Rational;
use crate::game::extensive::{Node, Step};

/// A longer history is cut to this many of its latest moves.
const LONGEST_HISTORY: usize = 64;

/// How likely each node of an information set is, given that play reaches the set.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Belief {
    /// The player, from 0. It serialises from 1.
    #[serde(serialize_with = "from_one")]
    pub player: usize,
    /// The set's key.
    pub infoset: String,
    /// What to call the set: its key, with any name that a file gives it.
    #[serde(skip)]
    pub name: String,
    /// The moves that lead to each node, such as `strong beer`.
    pub histories: Vec<String>,
    /// One for each node. `None` if play never reaches the set, so that Bayes' rule gives no belief.
    pub probabilities: Option<Vec<Rational>>,
}

impl Solution<'_> {
    /// The beliefs at each information set of several nodes, player by player. A game in which
    /// the players move at once has none.
    ///
    /// ```
    /// use counterfold::exact::{Method, solve};
    ///
    /// let game = counterfold::Definition::new("kuhn")?.tree()?;
    /// let first = solve(&game, Method::Auto)?.beliefs().next().expect("cards are hidden");
    /// assert_eq!(first.probabilities, Some(vec!["1/2".parse()?; 2]));
    /// # Ok::<(), counterfold::Error>(())
    /// ```
    pub fn beliefs(&self) -> impl Iterator<Item = Belief> {
        let game = self.game();
        let mut members = vec![Vec::new(); game.infosets.len()];
        for (node, kind) in game.nodes.iter().enumerate() {
            if let &Node::Decision { infoset } = kind {
                members[infoset as usize].push(node);
            }
        }
        let mut sets = if game.is_simultaneous() { Vec::new() } else { game.infosets_by_player() };
        sets.retain(|&set| members[set].len() > 1);
        sets.into_iter().map(move |set| {
            let (mut histories, mut reaches) = (Vec::new(), Vec::new());
            for &member in &members[set] {
                let path = game.path(0, member);
                let latest = &path[path.len().saturating_sub(LONGEST_HISTORY)..];
                let moves = latest.iter().map(|&step| game.move_name(step));
                histories.push(moves.collect::<Vec<_>>().join(" "));
                reaches.push(self.reach(&path));
            }
            Belief {
                player: game.infosets[set].player,
                infoset: game.infosets[set].key.to_string(),
                name: game.key_and_label(set),
                histories,
                probabilities: proportions(&reaches),
            }
        })
    }

    /// The probability that play takes all the steps of `path`.
    fn reach(&self, path: &[Step]) -> Rational {
        let step = |(at, &Step { node, action }): (usize, &Step)| {
            self.probabilities_at(node, &path[..at]).get(action).filter(|p| !p.is_zero()).cloned()
        };
        let steps: Option<Vec<Rational>> = path.iter().enumerate().map(step).collect();
        steps.map_or(Rational::ZERO, |steps| steps.iter().fold(Rational::ONE, |all, p| all * p))
    }
}
