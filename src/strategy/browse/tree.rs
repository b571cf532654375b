//! Any history of any game.

use std::mem::take;

use serde::Serialize;

use crate::strategy::report::shade;
use crate::strategy::{Advice, Beliefs, Effort, Spot, Strategy};
use crate::train::Playthrough;
use crate::{Error, Result, Turn};

/// One history: a player's turn, a chance move or the end.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TreeNode {
    /// The moves that led here.
    pub steps: Vec<TreeStep>,
    /// Who is to act. `None` for chance and at the end.
    pub player: Option<usize>,
    /// The player's key, with any name that the game's file has for it.
    pub infoset: Option<String>,
    /// The actions, or the outcomes of chance.
    pub actions: Vec<String>,
    /// The place of each in the [palette](crate::strategy::drawing).
    pub shades: Vec<usize>,
    /// The probability of each.
    pub probabilities: Vec<f64>,
    /// The probability of this history.
    pub reach: f64,
    /// At the end, each player's payoff.
    pub payoffs: Option<Vec<f64>>,
    /// As in [`Advice`](crate::strategy::Advice), as are the rest. They are those of the information set.
    pub values: Option<Vec<f64>>,
    /// The player's expected payoff.
    pub value: Option<f64>,
    /// How likely each of the set's histories is.
    pub beliefs: Option<Beliefs>,
    /// Set where the advice is poor or untrained.
    pub warning: Option<String>,
    /// Why a figure is missing or sampled.
    pub notes: Vec<String>,
    /// In poker, what the player has put in. Added to a value, it gives the EV by which a fold is worth 0.
    pub invested: f64,
    /// Whether more effort could give the values that are missing.
    pub wants_effort: bool,
}

/// One move on the way to a [`TreeNode`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TreeStep {
    /// Who made it. `None` for chance.
    pub player: Option<usize>,
    /// The moves that there were.
    pub actions: Vec<String>,
    /// The probability of each.
    pub probabilities: Vec<f64>,
    /// The one that was made.
    pub taken: usize,
}

impl Strategy {
    /// The history that `path` leads to, by the place of each move among those of its node.
    ///
    /// ```
    /// # use counterfold::{Definition, strategy::{Effort, Strategy}, train::Limits};
    /// let uniform = Strategy::open("uniform", Some(&Definition::new("kuhn")?), &Limits::default())?;
    /// let node = uniform.tree_node(&[0, 0], Effort::Seconds)?;
    /// assert_eq!((node.player, node.infoset.as_deref()), (Some(0), Some("0")));
    /// # Ok::<(), counterfold::Error>(())
    /// ```
    pub fn tree_node(&self, path: &[usize], effort: Effort) -> Result<TreeNode> {
        let (mut play, mut node) =
            (self.game.erased.start()?, TreeNode { reach: 1.0, ..TreeNode::default() });
        for &taken in path {
            self.describe_turn(&*play, &mut node)?;
            node.reach *= node.probabilities.get(taken).ok_or_else(|| {
                Error::Invalid(format!(
                    "the game has no action {taken} after {} moves of this path",
                    node.steps.len()
                ))
            })?;
            let (actions, probabilities) = (take(&mut node.actions), take(&mut node.probabilities));
            node.steps.push(TreeStep { player: node.player, actions, probabilities, taken });
            play.advance(taken)?;
        }
        self.describe_turn(&*play, &mut node)?;
        node.shades = (0..node.actions.len()).map(|index| shade(&node.actions, index)).collect();
        let (Some(player), key) = (node.player, &play.node().key) else { return Ok(node) };
        node.infoset = Some(self.game.describe(player, key));
        if effort == Effort::Skip {
            return Ok(TreeNode { wants_effort: true, ..node });
        }
        let Advice { values, value, beliefs, warning, notes, poker, .. } =
            self.query(&Spot::infoset(key).with_player(player), effort)?;
        Ok(TreeNode {
            wants_effort: values.is_none() && effort < Effort::Full && self.heads_up().is_some(),
            invested: poker.map_or(0.0, |poker| poker.invested),
            beliefs: beliefs.or_else(|| self.opposing_range(key)),
            values,
            value,
            warning,
            notes,
            ..node
        })
    }

    /// The beliefs of heads-up poker, where a set's histories differ only in the opponent's hand.
    fn opposing_range(&self, key: &str) -> Option<Beliefs> {
        let heads_up = self.heads_up()?;
        let (at, hand) = heads_up.rules.read_infoset(key).ok()?;
        let (ranges, other) = (heads_up.ranges(&at).ok()?, 1 - at.player);
        let held = ranges.hands[other].iter().zip(&ranges.reach[other]);
        let held = held.filter(|(own, _)| !own.overlaps(hand));
        let (histories, reaches): (_, Vec<f64>) =
            held.map(|(own, reach)| (format!("{} holds {own}", self.seat(other)), reach)).unzip();
        Some(Beliefs::new(histories, &reaches))
    }

    fn describe_turn(&self, play: &dyn Playthrough, node: &mut TreeNode) -> Result<()> {
        (node.player, node.actions, node.probabilities) = match play.turn() {
            Turn::Player(player) => {
                let (key, actions) = (&play.node().key, play.action_names());
                (
                    Some(player),
                    self.labels(key, &actions),
                    self.probabilities(player, key, &actions)?,
                )
            }
            Turn::Chance => (None, play.action_names(), play.node().probabilities.clone()),
            Turn::Terminal => {
                node.payoffs = Some(play.node().payoffs.clone());
                Default::default()
            }
        };
        Ok(())
    }
}
