//! The [`Game`] trait and the games whose rules are written in code.

pub(crate) mod extensive;
mod goofspiel;
mod kuhn;
mod leduc;
mod liars_dice;
pub(crate) mod poker;
mod tic_tac_toe;

pub use extensive::{Extensive, NormalForm};

use std::ops::RangeInclusive;
use std::sync::Arc;

pub use goofspiel::{Goofspiel, GoofspielState};
pub use kuhn::{Kuhn, KuhnState};
pub use leduc::{Leduc, LeducState};
pub use liars_dice::{LiarsDice, LiarsDiceState};
pub use poker::moves::MoveKind;
pub use tic_tac_toe::{TicTacToe, TicTacToeState};

use crate::{Error, Rational, Result};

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
///
/// Matching pennies, in which player 2 does not see player 1's coin:
///
/// ```
/// use counterfold::{Action, Game, Turn, exact, game::Extensive};
///
/// struct Pennies;
///
/// impl Game for Pennies {
///     /// The coins chosen so far.
///     type State = Vec<Action>;
///
///     fn players(&self) -> usize {
///         2
///     }
///     fn root(&self) -> Self::State {
///         Vec::new()
///     }
///     fn turn(&self, coins: &Self::State) -> Turn {
///         if coins.len() < 2 { Turn::Player(coins.len()) } else { Turn::Terminal }
///     }
///     fn actions(&self, _: &Self::State, actions: &mut Vec<Action>) {
///         actions.extend([0, 1]);
///     }
///     fn next(&self, coins: &Self::State, coin: Action) -> Self::State {
///         [&coins[..], &[coin]].concat()
///     }
///     fn infoset(&self, _: &Self::State, key: &mut String) {
///         key.push_str("blind");
///     }
///     fn payoffs(&self, coins: &Self::State, payoffs: &mut [f64]) {
///         let won = if coins[0] == coins[1] { 1.0 } else { -1.0 };
///         payoffs.copy_from_slice(&[won, -won]);
///     }
/// }
///
/// let tree = Extensive::from_game(&Pennies)?;
/// assert!(exact::solve(&tree, exact::Method::Auto)?.values()[0].is_zero());
/// # Ok::<(), counterfold::Error>(())
/// ```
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

/// Lets a solver borrow or share a game in place of owning it.
macro_rules! forward_game {
    ($pointer:ty) => {
        impl<G: Game + ?Sized> Game for $pointer
        where
            Self: Sync,
        {
            type State = G::State;

            fn players(&self) -> usize {
                G::players(self)
            }
            fn root(&self) -> G::State {
                G::root(self)
            }
            fn turn(&self, state: &G::State) -> Turn {
                G::turn(self, state)
            }
            fn actions(&self, state: &G::State, actions: &mut Vec<Action>) {
                G::actions(self, state, actions);
            }
            fn next(&self, state: &G::State, action: Action) -> G::State {
                G::next(self, state, action)
            }
            fn infoset(&self, state: &G::State, key: &mut String) {
                G::infoset(self, state, key);
            }
            fn payoffs(&self, state: &G::State, payoffs: &mut [f64]) {
                G::payoffs(self, state, payoffs);
            }
            fn probabilities(&self, state: &G::State, probabilities: &mut [f64]) {
                G::probabilities(self, state, probabilities);
            }
            fn action_name(&self, state: &G::State, action: Action) -> String {
                G::action_name(self, state, action)
            }
            fn exact_payoffs(&self, state: &G::State) -> Option<Vec<Rational>> {
                G::exact_payoffs(self, state)
            }
            fn exact_probabilities(&self, state: &G::State) -> Option<Vec<Rational>> {
                G::exact_probabilities(self, state)
            }
        }
    };
}

forward_game!(&G);
forward_game!(Arc<G>);

/// Checks a coded game's parameter.
fn parameter(game: &str, name: &str, value: usize, allowed: RangeInclusive<u8>) -> Result<u8> {
    u8::try_from(value).ok().filter(|value| allowed.contains(value)).ok_or_else(|| {
        let (least, most) = allowed.into_inner();
        Error::Invalid(format!("{game} takes {name} from {least} to {most}, not {value}"))
    })
}

/// Appends a number below 100. Keys are written at every state, and `write!` is far slower.
#[inline]
fn push_number(text: &mut String, number: u8) {
    if number >= 10 {
        text.push(char::from(b'0' + number / 10 % 10));
    }
    text.push(char::from(b'0' + number % 10));
}

/// The positions of the set bits, lowest first.
#[inline]
fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    (0..bits.count_ones()).map(move |_| {
        let lowest = bits.trailing_zeros();
        bits &= bits - 1;
        lowest as usize
    })
}

/// The payoffs of a two-player zero-sum game, from the first player's.
#[inline]
fn zero_sum(first: i32, payoffs: &mut [f64]) {
    payoffs.copy_from_slice(&[f64::from(first), f64::from(-first)]);
}
