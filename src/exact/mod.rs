//! Exact solutions, in fractions: linear programs and backward induction.
//!
//! ```
//! use counterfold::exact::{Method, solve};
//! use counterfold::game::{Extensive, Kuhn};
//!
//! let game = Extensive::from_game(&Kuhn::new(2)?)?;
//! let solution = solve(&game, Method::Auto)?;
//! assert_eq!(solution.values()[0].to_string(), "-1/18");
//! # Ok::<(), counterfold::Error>(())
//! ```

mod backward;
mod lp;
mod matrix;
mod saddle;
mod sequence_form;
mod solution;

use std::fmt;

pub(crate) use matrix::Matrix;
use sequence_form::SequenceForm;
use solution::Play;
pub use solution::{Choice, Solution};

use crate::game::{Extensive, NormalForm};
use crate::{Error, Game, Rational, Result};

/// A way to solve a game exactly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// Backward induction where it applies; else the normal form for a matrix or for imperfect
    /// recall; else the sequence form.
    #[default]
    Auto,
    /// Behaviour strategies for two players with a constant sum and perfect recall.
    SequenceForm,
    /// Mixed strategies for two players with a constant sum.
    NormalForm,
    /// A subgame-perfect equilibrium for any number of players with perfect information.
    BackwardInduction,
}

impl fmt::Display for Method {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Auto => "auto",
            Self::SequenceForm => "sequence-form",
            Self::NormalForm => "normal-form",
            Self::BackwardInduction => "backward-induction",
        })
    }
}

/// Solves `game`. The answer of a linear program is proved by exact best responses.
pub fn solve(game: &Extensive, method: Method) -> Result<Solution<'_>> {
    let solution = match method {
        Method::Auto => return solve(game, automatic(game)),
        Method::SequenceForm => by_sequence_form(game),
        Method::NormalForm => by_normal_form(game),
        Method::BackwardInduction => backward::solve(game),
    };
    solution.map_err(|error| match error {
        Error::TooLarge(cause) if game.has_perfect_recall() => {
            Error::TooLarge(format!("{cause}; `train` approximates an equilibrium instead"))
        }
        other => other,
    })
}

fn automatic(game: &Extensive) -> Method {
    if game.has_perfect_information() {
        Method::BackwardInduction
    } else if is_matrix(game) || !game.has_perfect_recall() {
        Method::NormalForm
    } else {
        Method::SequenceForm
    }
}

/// Whether each player's pure strategies are just the actions of one information set.
fn is_matrix(game: &Extensive) -> bool {
    game.infoset_counts().iter().all(|&count| count == 1) && game.has_perfect_recall()
}

fn by_sequence_form(game: &Extensive) -> Result<Solution<'_>> {
    let sum = two_player_sum(game)?;
    if let Some(infoset) = game.forgetful_infoset() {
        return Err(Error::Unsupported(format!(
            "the sequence form needs perfect recall, but {} forgets what came before it; use \
             `--method normal-form`",
            describe(game, infoset)
        )));
    }
    let (value, mut sides) = saddle::solve(&SequenceForm::of_tree(game)?)?;
    sides.iter_mut().for_each(|side| side.reverse());
    let probabilities = game.infosets.iter().filter_map(|set| sides[set.player].pop()).collect();
    Ok(Solution::new(game, both_values(value, sum), Play::Behaviour(probabilities)))
}

fn by_normal_form(game: &Extensive) -> Result<Solution<'_>> {
    let sum = two_player_sum(game)?;
    let form = NormalForm::reduced(game)?;
    let matrix = Matrix::new(&form);
    let (value, mut weights) = match matrix.maximin() {
        lower if lower == matrix.minimax() => (lower.clone(), Default::default()),
        _ => {
            let (value, sides) = saddle::solve(&SequenceForm::of_matrix(&matrix)?)?;
            (value, sides.map(|side| side.concat()))
        }
    };
    // Where a pure strategy secures the value, that is the answer people want.
    let pure_optima = matrix.securing(&value);
    for ((weights, pure), size) in weights.iter_mut().zip(&pure_optima).zip(form.sizes()) {
        if let Some(&first) = pure.first() {
            *weights = solution::certain(first, size);
        }
    }
    let play = Play::Mixed { strategies: form.strategies, weights, pure_optima };
    Ok(Solution::new(game, both_values(value, sum), play))
}

fn both_values(first: Rational, sum: Rational) -> Vec<Rational> {
    let second = sum - &first;
    vec![first, second]
}

/// The constant that the two players' payoffs add up to, or why no linear program applies.
fn two_player_sum(game: &Extensive) -> Result<Rational> {
    let cause = match (game.players(), game.constant_sum()) {
        (2, Some(sum)) => return Ok(sum),
        (2, None) => "is not constant-sum".to_owned(),
        (1, _) => "has one player".to_owned(),
        (players, _) => format!("has {players} players"),
    };
    let remedy = if game.has_perfect_information() {
        "it has perfect information, so use `--method backward-induction`"
    } else if game.has_perfect_recall() {
        "backward induction needs perfect information, which it lacks too. `train` runs CFR on it \
         and measures the distance from an equilibrium, and `normal-form` lists any pure ones"
    } else {
        "it also lacks perfect recall, which rules out backward induction and `train`. \
         `normal-form` lists any pure equilibria"
    };
    Err(Error::Unsupported(format!(
        "the linear programs solve two-player constant-sum games, but this game {cause}; {remedy}"
    )))
}

fn describe(game: &Extensive, infoset: usize) -> String {
    let infoset = &game.infosets[infoset];
    let key = crate::format::text::excerpt(&infoset.key);
    format!("player {}'s information set `{key}`", infoset.player + 1)
}

/// Whether `game` is a matrix that looks the same to both players, so that they share their optima.
pub(crate) fn is_symmetric(game: &Extensive) -> bool {
    let form = (game.players() == 2 && is_matrix(game)).then(|| NormalForm::full(game));
    form.and_then(Result::ok).is_some_and(|form| {
        let (sizes, size) = (form.sizes(), form.sizes()[0]);
        let mirrors =
            |row, column| form.payoffs(&[row, column])[0] == form.payoffs(&[column, row])[1];
        size == sizes[1] && (0..size).all(|row| (0..size).all(|column| mirrors(row, column)))
    })
}
