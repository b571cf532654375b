//! The [`Game`] trait and the games whose rules are written in code.

pub(crate) mod extensive;
pub(crate) mod poker;

pub use extensive::Extensive;

use crate::Rational;

/// A move or a chance outcome. The game chooses the numbers; they need not be consecutive.
pub type Action = usize;

/// Who acts in a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    /// Play is over.
    Terminal,
    /// Chance picks an outcome.
    Chance,
    /// A player chooses. In the library, players are indices from 0; text and JSON count from 1.
    Player(usize),
}

/// The rules of a finite game in extensive form.
///
/// Every method must give the same answer each time it is asked. Two states of one player with the
/// same [`infoset`](Game::infoset) key must offer the same actions in the same order.
pub trait Game: Sync {
    /// A position, with everything that happened before it that matters.
    type State: Clone + Send + Sync;

    /// The number of players, chance not counted.
    fn players(&self) -> usize;

    /// The state before any move.
    fn root(&self) -> Self::State;

    /// Who acts in `state`.
    fn turn(&self, state: &Self::State) -> Turn;

    /// Pushes the legal actions or chance outcomes, at least one, onto the empty `actions`.
    fn actions(&self, state: &Self::State, actions: &mut Vec<Action>);

    /// The state after `action`.
    fn next(&self, state: &Self::State, action: Action) -> Self::State;

    /// Writes all that the acting player knows into the empty `key`. Each player's keys are
    /// separate.
    fn infoset(&self, state: &Self::State, key: &mut String);

    /// Sets each player's payoff at a terminal state.
    fn payoffs(&self, state: &Self::State, payoffs: &mut [f64]);

    /// Sets the probability of each outcome of a chance state, in the order of
    /// [`actions`](Game::actions). By default all are equally likely.
    fn probabilities(&self, _state: &Self::State, probabilities: &mut [f64]) {
        probabilities.fill(1.0 / probabilities.len() as f64);
    }

    /// What people call `action`. By default, its number.
    fn action_name(&self, _state: &Self::State, action: Action) -> String {
        action.to_string()
    }

    /// The payoffs as fractions. By default the exact solvers take the simplest fraction that
    /// rounds to each `f64`, so `0.1` is 1/10.
    fn exact_payoffs(&self, _state: &Self::State) -> Option<Vec<Rational>> {
        None
    }

    /// The chance probabilities as fractions, with the same default as for the payoffs.
    fn exact_probabilities(&self, _state: &Self::State) -> Option<Vec<Rational>> {
        None
    }
}
