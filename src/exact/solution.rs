//! What the exact solvers give.

use super::Method;
use super::class::{describe, is_matrix};
use crate::Rational;
use crate::game::Extensive;
use crate::game::extensive::{Node, PureStrategies};

/// An equilibrium of a game, and what it pays.
#[derive(Clone, Debug)]
pub struct Solution<'a> {
    game: &'a Extensive,
    values: Vec<Rational>,
    play: Play,
}

#[derive(Clone, Debug)]
pub(super) enum Play {
    /// The action at each information set, and whether a tie was broken that matters to others.
    Pure { actions: Vec<u32>, contested_tie: bool },
    /// The probabilities at each information set.
    Behaviour(Vec<Vec<Rational>>),
    /// For each of two players: its pure strategies, their probabilities, and those that are
    /// optimal alone.
    Mixed {
        strategies: Vec<PureStrategies>,
        weights: [Vec<Rational>; 2],
        pure_optima: [Vec<usize>; 2],
    },
}

/// How a player picks at one information set or, in a mixed strategy, among its pure strategies.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Choice {
    /// The player, from 0.
    pub player: usize,
    /// The set's key, or `mixed` for a mixed strategy over several sets.
    pub infoset: String,
    /// The actions, or the pure strategies.
    pub actions: Vec<String>,
    /// One for each action. They sum to 1.
    pub probabilities: Vec<Rational>,
}

impl<'a> Solution<'a> {
    pub(super) fn new(game: &'a Extensive, values: Vec<Rational>, play: Play) -> Self {
        Self { game, values, play }
    }

    pub(crate) fn game(&self) -> &'a Extensive {
        self.game
    }

    /// The method that found it, which is never [`Method::Auto`].
    pub fn method(&self) -> Method {
        match self.play {
            Play::Pure { .. } => Method::BackwardInduction,
            Play::Behaviour(_) => Method::SequenceForm,
            Play::Mixed { .. } => Method::NormalForm,
        }
    }

    /// Each player's expected payoff.
    pub fn values(&self) -> &[Rational] {
        &self.values
    }

    /// The strategies, player by player: a choice for each information set in the tree's order,
    /// or from the normal form one choice for each player.
    pub fn strategy(&self) -> impl Iterator<Item = Choice> {
        let game = self.game;
        let mut mixed = Vec::new();
        let mut infosets: Vec<usize> = Vec::new();
        if let Play::Mixed { strategies, weights, .. } = &self.play {
            for (player, (pure, weights)) in strategies.iter().zip(weights).enumerate() {
                let key =
                    if is_matrix(game) { &game.infosets[pure.infosets[0]].key } else { "mixed" };
                let (actions, probabilities) = (pure.instructions(game), weights.clone());
                mixed.push(Choice { player, infoset: key.to_owned(), actions, probabilities });
            }
        } else {
            infosets.extend(0..game.infosets.len());
            infosets.sort_by_key(|&infoset| game.infosets[infoset].player);
        }
        mixed.into_iter().chain(infosets.into_iter().map(move |infoset| Choice {
            player: game.infosets[infoset].player,
            infoset: game.infosets[infoset].key.to_string(),
            actions: game.infoset_actions(infoset).to_vec(),
            probabilities: self.behaviour(infoset, &[]),
        }))
    }

    /// What to bear in mind when using the answer.
    pub fn caveat(&self) -> Option<String> {
        match self.play {
            Play::Pure { contested_tie: true, .. } => Some(
                "A player is indifferent between actions that pay the others differently, and \
                 takes the first; other equilibria may have other values."
                    .to_owned(),
            ),
            Play::Mixed { .. } => self.game.absent_minded_infoset().map(|infoset| {
                format!(
                    "One path crosses {} twice, so this answer is over mixed strategies only; a \
                     behaviour strategy may do better.",
                    describe(self.game, infoset)
                )
            }),
            _ => None,
        }
    }

    /// For each player, all the pure strategies that are optimal. Only the normal form knows.
    pub(crate) fn pure_optima(&self) -> Option<Vec<Vec<String>>> {
        let Play::Mixed { strategies, pure_optima, .. } = &self.play else { return None };
        let names = |(pure, optima): (&PureStrategies, &Vec<usize>)| {
            let names = pure.instructions(self.game);
            optima.iter().map(|&strategy| names[strategy].clone()).collect()
        };
        Some(strategies.iter().zip(pure_optima).map(names).collect())
    }

    /// The probability of each action at `node`, which play reaches by the `(node, action)` steps
    /// of `path`. It is empty where a mixed strategy never gets there.
    pub(crate) fn probabilities_at(&self, node: usize, path: &[(usize, usize)]) -> Vec<Rational> {
        match self.game.nodes[node] {
            Node::Decision { infoset } => self.behaviour(infoset as usize, path),
            _ => self.game.probabilities_at(node).to_vec(),
        }
    }

    fn behaviour(&self, infoset: usize, path: &[(usize, usize)]) -> Vec<Rational> {
        let count = self.game.infoset_actions(infoset).len();
        match &self.play {
            Play::Pure { actions, .. } => certain(actions[infoset] as usize, count),
            Play::Behaviour(probabilities) => probabilities[infoset].clone(),
            Play::Mixed { strategies, weights, .. } => {
                let player = self.game.infosets[infoset].player;
                self.conditional(&strategies[player], &weights[player], infoset, path)
            }
        }
    }

    /// A mixed strategy's probabilities at `infoset`, given its own choices on `path`.
    fn conditional(
        &self,
        pure: &PureStrategies,
        weights: &[Rational],
        infoset: usize,
        path: &[(usize, usize)],
    ) -> Vec<Rational> {
        let position = |infoset: usize| pure.infosets.binary_search(&infoset).ok();
        let own_steps: Vec<(usize, usize)> = path
            .iter()
            .filter_map(|&(node, action)| match self.game.nodes[node] {
                Node::Decision { infoset } => Some((position(infoset as usize)?, action)),
                _ => None,
            })
            .collect();
        let mut shares = vec![Rational::ZERO; self.game.infoset_actions(infoset).len()];
        for (strategy, weight) in weights.iter().enumerate().filter(|(_, weight)| !weight.is_zero())
        {
            if own_steps.iter().all(|&(at, action)| pure.action(strategy, at) == Some(action))
                && let Some(action) = position(infoset).and_then(|at| pure.action(strategy, at))
            {
                shares[action] += weight;
            }
        }
        proportions(&shares).unwrap_or_default()
    }
}

/// The probabilities of always picking `pick` among `count`.
pub(super) fn certain(pick: usize, count: usize) -> Vec<Rational> {
    (0..count).map(|action| i64::from(action == pick).into()).collect()
}

/// `weights` scaled to sum to 1, unless they sum to 0.
pub(super) fn proportions(weights: &[Rational]) -> Option<Vec<Rational>> {
    let total: Rational = weights.iter().sum();
    (!total.is_zero()).then(|| weights.iter().map(|weight| weight / &total).collect())
}
