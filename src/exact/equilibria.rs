//! Every extreme equilibrium of a small game.

use std::sync::Arc;

use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use super::bimatrix::{MAX_EQUILIBRIA, extreme_equilibria, too_many};
use super::perfection::{Judge, filled};
use super::solution::{Lazy, Play, behaviour_of, certain};
use super::{Matrix, Solution};
use crate::game::{Extensive, NormalForm};
use crate::{Error, Game, Rational, Result};

/// One of a game's equilibria. It serialises as `{values, strategy, subgame_perfect}`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Equilibrium<'a> {
    /// Its values, strategies and beliefs.
    pub solution: Solution<'a>,
    /// Whether it is also an equilibrium of every subgame. That is `None` where it could not be
    /// decided, as in a game of imperfect recall.
    pub subgame_perfect: Option<bool>,
}

impl Serialize for Equilibrium<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Equilibrium", 3)?;
        fields.serialize_field("values", self.solution.values())?;
        fields.serialize_field("strategy", &Lazy(|| self.solution.strategy()))?;
        fields.serialize_field("subgame_perfect", &self.subgame_perfect)?;
        fields.end()
    }
}

/// With two players, every extreme equilibrium of the reduced normal form: all others are mixtures of
/// these. With any other number of players, every pure equilibrium.
///
/// ```
/// let game = counterfold::Definition::new("market-entry")?.tree()?;
/// let all = counterfold::exact::equilibria(&game)?;
/// // The threat to fight keeps the entrant out in two of them, but it is not credible.
/// let perfect: Vec<_> = all.iter().map(|one| one.subgame_perfect).collect();
/// assert_eq!(perfect, [Some(true), Some(false), Some(false)]);
/// # Ok::<(), counterfold::Error>(())
/// ```
pub fn equilibria(game: &Extensive) -> Result<Vec<Equilibrium<'_>>> {
    let with_remedy = |error| match error {
        Error::TooLarge(cause) if game.players() == 2 => {
            Error::TooLarge(format!("{cause}; leave out ‹equilibria all› to get one equilibrium"))
        }
        Error::TooLarge(cause) if game.has_perfect_recall() => {
            Error::TooLarge(format!("{cause}; `train` takes far larger games"))
        }
        other => other,
    };
    let form = NormalForm::of_reduced(game).map_err(with_remedy)?;
    let mixtures = mixtures(&form).map_err(with_remedy)?;
    let (mut judge, strategies) = (Judge::new(game), Arc::<[_]>::from(form.strategies.clone()));
    let has_behaviour = game.has_perfect_recall() && !game.is_simultaneous();
    let equilibrium = |weights: Vec<Vec<Rational>>| {
        let values = form.prove(&weights)?;
        if !has_behaviour {
            let play = Play::Mixed { strategies: strategies.clone(), weights, pure_optima: None };
            let subgame_perfect = (!judge.has_proper_subgames()).then_some(true);
            return Ok(Equilibrium {
                solution: Solution::new(game, values, play),
                subgame_perfect,
            });
        }
        let mut profile = vec![None; game.infosets.len()];
        for (player, weights) in weights.iter().enumerate() {
            behaviour_of(&form, player, weights)
                .for_each(|(set, played)| profile[set] = Some(played));
        }
        let subgame_perfect = judge.complete(&mut profile)?;
        let solution = Solution::new(game, values, Play::Behaviour(filled(game, profile)));
        Ok(Equilibrium { solution, subgame_perfect })
    };
    mixtures.into_iter().map(equilibrium).collect()
}

/// For each equilibrium, each player's probabilities.
fn mixtures(form: &NormalForm<'_>) -> Result<Vec<Vec<Vec<Rational>>>> {
    if form.game().players() == 2 {
        return Ok(extreme_equilibria(form)?.into_iter().map(Vec::from).collect());
    }
    let (matrix, sizes) = (Matrix::new(form), form.sizes());
    let cells = matrix.pure_equilibria();
    // Each is listed with a probability for every strategy.
    if cells.len() * sizes.iter().sum::<usize>() > 32 * MAX_EQUILIBRIA
        || cells.len() > MAX_EQUILIBRIA
    {
        return Err(too_many());
    }
    let pure = |[row, column]: [usize; 2]| {
        let profile = form.profile(row * matrix.columns() + column);
        profile.into_iter().zip(&sizes).map(|(pick, &size)| certain(pick, size)).collect()
    };
    Ok(cells.into_iter().map(pure).collect())
}

impl NormalForm<'_> {
    /// Each player's expected payoff when each mixes its strategies with these `weights`.
    pub(super) fn expected_payoffs(&self, weights: &[Vec<Rational>]) -> Vec<Rational> {
        let mut values = vec![Rational::ZERO; weights.len()];
        for (cell, probability) in self.cells_played(weights, None) {
            values.iter_mut().zip(self.cell(cell)).for_each(|(sum, u)| *sum += &probability * u);
        }
        values
    }

    /// The cells that the players reach, with their probabilities. One may be held to strategy 0.
    fn cells_played(
        &self,
        weights: &[Vec<Rational>],
        held: Option<usize>,
    ) -> Vec<(usize, Rational)> {
        let one = Rational::ONE;
        weights.iter().enumerate().fold(vec![(0, Rational::ONE)], |cells, (player, own)| {
            let played: Vec<(usize, &Rational)> = match held == Some(player) {
                true => vec![(0, &one)],
                false => own.iter().enumerate().filter(|(_, weight)| !weight.is_zero()).collect(),
            };
            let mut next = Vec::new();
            for (cell, probability) in cells {
                next.extend(
                    played.iter().map(|&(s, weight)| (cell * own.len() + s, &probability * weight)),
                );
            }
            next
        })
    }

    /// The expected payoffs, once it is checked that no pure strategy pays its player more.
    fn prove(&self, weights: &[Vec<Rational>]) -> Result<Vec<Rational>> {
        let (values, mut stride) = (self.expected_payoffs(weights), self.cell_count());
        for (player, own) in weights.iter().enumerate() {
            stride /= own.len();
            let cells = self.cells_played(weights, Some(player));
            let payoff = |strategy: usize| -> Rational {
                cells.iter().map(|(cell, p)| p * &self.cell(cell + strategy * stride)[player]).sum()
            };
            if (0..own.len()).any(|strategy| payoff(strategy) > values[player]) {
                return Err(super::sequence_form::failed_proof());
            }
        }
        Ok(values)
    }
}
