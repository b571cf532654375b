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
mod class;
mod lp;
mod matrix;
mod method;
mod saddle;
mod sequence_form;
mod solution;

pub(crate) use class::is_symmetric;
use class::{describe, is_matrix, two_player_sum};
pub(crate) use matrix::Matrix;
pub use method::Method;
use sequence_form::SequenceForm;
use solution::Play;
pub use solution::{Choice, Solution};

use crate::game::{Extensive, NormalForm};
use crate::{Error, Rational, Result};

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
