//! Exact answers, in fractions: equilibria, beliefs, saddle points and dominated strategies.
//!
//! [`solve`] gives one equilibrium and [`equilibria`] lists them all. [`Matrix`] and [`eliminate`]
//! study a [normal form](crate::game::NormalForm). The results serialise as the command line's JSON.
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
mod beliefs;
mod bimatrix;
mod class;
mod dominance;
mod equilibria;
mod estimate;
mod general_sum;
mod lp;
mod matrix;
mod method;
mod perfection;
mod polytope;
mod sequence_form;
mod solution;
mod subgame;
mod zero_sum;

pub use beliefs::Belief;
use class::{check_two_players, describe};
pub use dominance::{Dominance, Elimination, PureStrategy, eliminate};
pub use equilibria::{Equilibrium, equilibria};
pub use matrix::Matrix;
pub use method::Method;
use sequence_form::{Proved, SequenceForm};
use solution::Play;
pub use solution::{Choice, Solution};

use crate::game::{Extensive, NormalForm};
use crate::{Error, Rational, Result};

/// One equilibrium of `game`. An answer that comes from pivoting is proved by exact best responses.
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
    } else if game.is_matrix() || !game.has_perfect_recall() {
        Method::NormalForm
    } else {
        Method::SequenceForm
    }
}

fn by_sequence_form(game: &Extensive) -> Result<Solution<'_>> {
    check_two_players(game)?;
    if let Some(infoset) = game.forgetful_infoset() {
        return Err(Error::Unsupported(format!(
            "the sequence form needs perfect recall, but {} forgets what came before it; use \
             ‹method normal-form›",
            describe(game, infoset)
        )));
    }
    let sum = game.nearly_constant_sum();
    let form = SequenceForm::of_tree(game, sum.is_some())?;
    let Proved { values, strategies: mut sides } = match sum {
        None => general_sum::solve(&form)?,
        Some(_) => zero_sum::solve(&form, estimate::by_cfr(game, &form).as_ref())?,
    };
    let values = sum.map_or(values.to_vec(), |sum| both_values(values[0].clone(), sum));
    sides.iter_mut().for_each(|side| side.reverse());
    let probabilities = game.infosets.iter().filter_map(|set| sides[set.player].pop()).collect();
    Ok(Solution::new(game, values, Play::Behaviour(probabilities)).with_note(game.note_on_sums()))
}

fn by_normal_form(game: &Extensive) -> Result<Solution<'_>> {
    check_two_players(game)?;
    let form = NormalForm::of_reduced(game)?;
    let matrix = Matrix::new(&form);
    let size = [matrix.rows(), matrix.columns()];
    let [first, second] = [0, 1].map(|player| {
        let matrix = &matrix;
        move |row: usize, column: usize| matrix.payoffs(row, column)[player].clone()
    });
    let (values, weights, pure_optima) = if let Some(sum) = game.nearly_constant_sum() {
        let (value, mut weights) = match matrix.maximin() {
            lower if lower == matrix.minimax() => (lower.clone(), Default::default()),
            _ => {
                let Proved { values: [value, _], strategies: sides } =
                    zero_sum::solve(&SequenceForm::of_table(size, &[&first])?, None)?;
                (value, sides.map(|side| side.concat()))
            }
        };
        // Where a pure strategy secures the value, that is the answer people want.
        let pure_optima = matrix.securing(&value);
        for ((weights, pure), size) in weights.iter_mut().zip(&pure_optima).zip(size) {
            if let Some(&first) = pure.first() {
                *weights = solution::certain(first, size);
            }
        }
        (both_values(value, sum), weights, Some(pure_optima))
    } else {
        let Proved { values, strategies: sides } =
            general_sum::solve(&SequenceForm::of_table(size, &[&first, &second])?)?;
        (values.into(), sides.map(|side| side.concat()), None)
    };
    let play =
        Play::Mixed { strategies: form.strategies.into(), weights: weights.into(), pure_optima };
    Ok(Solution::new(game, values, play).with_note(game.note_on_sums()))
}

fn both_values(first: Rational, sum: Rational) -> Vec<Rational> {
    let second = sum - &first;
    vec![first, second]
}
