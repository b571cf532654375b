//! What the exact solvers give.

use std::borrow::Cow;
use std::sync::Arc;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::Method;
use super::class::describe;
use crate::Rational;
use crate::game::extensive::{Node, PureStrategies, Step};
use crate::game::{Extensive, NormalForm};

/// An equilibrium of a game, and what it pays. It serialises as the JSON of `solve`.
#[derive(Clone, Debug)]
pub struct Solution<'a> {
    game: &'a Extensive,
    values: Vec<Rational>,
    play: Play,
    /// What was noticed about the payoffs.
    note: Option<String>,
}

#[derive(Clone, Debug)]
pub(super) enum Play {
    /// The action at each information set, and whether a tie was broken that matters to others.
    Pure { actions: Vec<u32>, contested_tie: bool },
    /// The probabilities at each information set.
    Behaviour(Vec<Vec<Rational>>),
    /// For each player: its pure strategies, their probabilities and, in a two-player game with a
    /// constant sum, those that are optimal alone.
    Mixed {
        strategies: Arc<[PureStrategies]>,
        weights: Vec<Vec<Rational>>,
        pure_optima: Option<[Vec<usize>; 2]>,
    },
}

/// How a player picks at one information set or, in a mixed strategy, among its pure strategies.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Choice {
    /// The player, from 0. It serialises from 1.
    #[serde(serialize_with = "from_one")]
    pub player: usize,
    /// The set's key, or `mixed` for a mixed strategy over several sets.
    pub infoset: String,
    /// What to call the set: its key, with any name that a file gives it.
    #[serde(skip)]
    pub name: String,
    /// The actions, or the pure strategies.
    pub actions: Vec<String>,
    /// One for each action. They sum to 1.
    pub probabilities: Vec<Rational>,
}

impl<'a> Solution<'a> {
    pub(super) fn new(game: &'a Extensive, values: Vec<Rational>, play: Play) -> Self {
        Self { game, values, play, note: None }
    }

    pub(super) fn with_note(self, note: Option<String>) -> Self {
        Self { note, ..self }
    }

    /// The game that it solves.
    pub fn game(&self) -> &'a Extensive {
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
                    if game.is_matrix() { &game.infosets[pure.infosets[0]].key } else { "mixed" };
                let (actions, probabilities) = (pure.instructions(game), weights.clone());
                let (infoset, name) = (key.to_owned(), key.to_owned());
                mixed.push(Choice { player, infoset, name, actions, probabilities });
            }
        } else {
            infosets = game.infosets_by_player();
        }
        mixed.into_iter().chain(infosets.into_iter().map(move |infoset| Choice {
            player: game.infosets[infoset].player,
            infoset: game.infosets[infoset].key.to_string(),
            name: game.key_and_label(infoset),
            actions: game.infoset_actions(infoset).to_vec(),
            probabilities: self.behaviour(infoset, &[]).into_owned(),
        }))
    }

    /// What to bear in mind when using the answer.
    pub fn caveat(&self) -> Option<String> {
        let on_play = match self.play {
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
        };
        [self.note.clone(), on_play].into_iter().flatten().reduce(|all, next| all + " " + &next)
    }

    /// For each player, all the pure strategies that are optimal. Only the normal form of a game with
    /// a constant sum knows them.
    pub fn pure_optima(&self) -> Option<Vec<Vec<String>>> {
        let Play::Mixed { strategies, pure_optima: Some(pure_optima), .. } = &self.play else {
            return None;
        };
        let names = |(pure, optima): (&PureStrategies, &Vec<usize>)| {
            let names = pure.instructions(self.game);
            optima.iter().map(|&strategy| names[strategy].clone()).collect()
        };
        Some(strategies.iter().zip(pure_optima).map(names).collect())
    }

    /// The moves from the start to the end, if the solution leaves none of them to chance.
    pub fn line_of_play(&self) -> Option<Vec<&'a str>> {
        let (game, mut node, mut path) = (self.game, 0, Vec::new());
        while !game.children(node).is_empty() {
            let action =
                self.probabilities_at(node, &path).iter().position(|p| *p == Rational::ONE)?;
            path.push(Step { node, action });
            node = game.children(node)[action] as usize;
        }
        Some(path.into_iter().map(|step| game.move_name(step)).collect())
    }

    /// The probability of each action at `node`, which play reaches by `path`. It is empty
    /// where a mixed strategy never gets there.
    pub(crate) fn probabilities_at(&self, node: usize, path: &[Step]) -> Cow<'_, [Rational]> {
        match self.game.nodes[node] {
            Node::Decision { infoset } => self.behaviour(infoset as usize, path),
            _ => self.game.probabilities_at(node).into(),
        }
    }

    fn behaviour(&self, infoset: usize, path: &[Step]) -> Cow<'_, [Rational]> {
        let count = self.game.infoset_actions(infoset).len();
        match &self.play {
            Play::Pure { actions, .. } => certain(actions[infoset] as usize, count).into(),
            Play::Behaviour(probabilities) => probabilities[infoset].as_slice().into(),
            Play::Mixed { strategies, weights, .. } => {
                let player = self.game.infosets[infoset].player;
                self.conditional(&strategies[player], &weights[player], infoset, path).into()
            }
        }
    }

    /// A mixed strategy's probabilities at `infoset`, given its own choices on `path`.
    fn conditional(
        &self,
        pure: &PureStrategies,
        weights: &[Rational],
        infoset: usize,
        path: &[Step],
    ) -> Vec<Rational> {
        let position = |infoset: usize| pure.infosets.binary_search(&infoset).ok();
        let own_steps: Vec<(usize, usize)> = path
            .iter()
            .filter_map(|&Step { node, action }| match self.game.nodes[node] {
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

impl Serialize for Solution<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_map(None)?;
        fields.serialize_entry("value", &self.values[0])?;
        fields.serialize_entry("values", &self.values)?;
        fields.serialize_entry("players", self.game.player_names())?;
        fields.serialize_entry("method", &self.method().to_string())?;
        fields.serialize_entry("note", &self.caveat())?;
        fields.serialize_entry("pure_optima", &self.pure_optima())?;
        fields.serialize_entry("strategy", &Lazy(|| self.strategy()))?;
        fields.serialize_entry("beliefs", &Lazy(|| self.beliefs()))?;
        fields.end()
    }
}

/// A list that is written as it is worked out, so that a large answer is never held twice.
pub(super) struct Lazy<F>(pub(super) F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Lazy<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

pub(super) fn from_one<S: Serializer>(player: &usize, serializer: S) -> Result<S::Ok, S::Error> {
    (player + 1).serialize(serializer)
}

/// The behaviour of a mixed strategy over a reduced `form`, at each set that its own choices reach.
/// The game has perfect recall.
pub(super) fn behaviour_of(
    form: &NormalForm<'_>,
    player: usize,
    weights: &[Rational],
) -> impl Iterator<Item = (usize, Vec<Rational>)> {
    let pure = &form.strategies[player];
    pure.infosets.iter().enumerate().filter_map(move |(position, &infoset)| {
        let mut shares = vec![Rational::ZERO; form.game().infoset_actions(infoset).len()];
        for (strategy, weight) in weights.iter().enumerate() {
            pure.action(strategy, position).into_iter().for_each(|action| shares[action] += weight);
        }
        Some((infoset, proportions(&shares)?))
    })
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
