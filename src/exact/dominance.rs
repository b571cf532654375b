//! Iterated elimination of dominated strategies.

use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use super::lp::{self, Program};
use crate::game::NormalForm;
use crate::{Error, Rational, Result};

/// The most cells in the normal form, and the most strategies of one player.
const MAX_CELLS: usize = 10_000;
const MAX_STRATEGIES: usize = 500;

/// When one strategy dominates another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dominance {
    /// It pays more, whatever the other players do.
    Strict,
    /// It never pays less, and sometimes pays more.
    Weak,
}

/// The removal of one dominated strategy.
///
/// It serialises as `{round, player, strategy, by}`, with the player from 1, the strategy as its
/// instructions, and `by` as a map from instructions to probabilities.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Elimination {
    /// From 1.
    pub round: usize,
    /// From 0.
    pub player: usize,
    /// The strategy that goes.
    pub strategy: PureStrategy,
    /// What dominates it: one strategy if any does, and else a mixture, with the probabilities.
    pub by: Vec<(PureStrategy, Rational)>,
}

/// One of a player's strategies in a normal form.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PureStrategy {
    /// Its place among [`NormalForm::strategies`].
    pub index: usize,
    /// Its instructions.
    pub name: String,
}

impl Serialize for Elimination {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let share = |(strategy, p): &(PureStrategy, Rational)| {
            (strategy.name.clone(), p.to_string().into())
        };
        let mut fields = serializer.serialize_struct("Elimination", 4)?;
        fields.serialize_field("round", &self.round)?;
        fields.serialize_field("player", &(self.player + 1))?;
        fields.serialize_field("strategy", &self.strategy.name)?;
        fields
            .serialize_field("by", &self.by.iter().map(share).collect::<serde_json::Map<_, _>>())?;
        fields.end()
    }
}

/// Removes dominated strategies until none is left. Each round removes, for all players at once,
/// every strategy that a pure or a mixed one dominates among those that remain.
///
/// ```
/// use counterfold::exact::{Dominance, eliminate};
/// use counterfold::game::NormalForm;
///
/// let game = counterfold::format::read_csv("m.csv", ",l,r\nup,3,0\nmiddle,1,1\ndown,0,3")?;
/// let steps = eliminate(&NormalForm::full(&game)?, Dominance::Strict)?;
/// // Half of `up` and half of `down` pay 3/2 against either column.
/// assert_eq!((&*steps[0].strategy.name, steps[0].by.len()), ("middle", 2));
/// # Ok::<(), counterfold::Error>(())
/// ```
pub fn eliminate(form: &NormalForm<'_>, dominance: Dominance) -> Result<Vec<Elimination>> {
    let sizes = form.sizes();
    if form.cell_count() > MAX_CELLS || sizes.iter().any(|&size| size > MAX_STRATEGIES) {
        return Err(Error::TooLarge(format!(
            "the normal form is too large for ‹dominance›: the limits are {MAX_CELLS} cells and \
             {MAX_STRATEGIES} strategies a player"
        )));
    }
    let names: Vec<_> = (0..sizes.len()).map(|player| form.strategies(player)).collect();
    let mut steps = Vec::new();
    iterate(form, |round, player, rest, own| {
        let mixture = match pure_dominator(&rest.payoffs, own, dominance) {
            Some(better) => Some(vec![(better, Rational::ONE)]),
            None => mixed_dominator(&rest.payoffs, own, dominance)?,
        };
        let Some(mixture) = mixture else { return Ok(false) };
        let named = |place: usize| {
            let index = rest.strategies[place];
            PureStrategy { index, name: names[player][index].clone() }
        };
        let by = mixture.into_iter().map(|(place, share)| (named(place), share)).collect();
        steps.push(Elimination { round, player, strategy: named(own), by });
        Ok(true)
    })?;
    Ok(steps)
}

/// Each player's strategies that survive strict dominance by pure ones. No equilibrium plays others.
pub(super) fn undominated(form: &NormalForm<'_>) -> Vec<Vec<usize>> {
    let test = |_, _, rest: &Remaining<'_>, own| {
        Ok(pure_dominator(&rest.payoffs, own, Dominance::Strict).is_some())
    };
    iterate(form, test).expect("this test cannot fail")
}

/// One player's remaining strategies, with the payoff of each against the others' remaining profiles.
struct Remaining<'a> {
    strategies: &'a [usize],
    payoffs: Vec<Vec<&'a Rational>>,
}

/// The survivors. `is_dominated` is given the round, the player, and a place among what remains.
fn iterate(
    form: &NormalForm<'_>,
    mut is_dominated: impl FnMut(usize, usize, &Remaining<'_>, usize) -> Result<bool>,
) -> Result<Vec<Vec<usize>>> {
    let sizes = form.sizes();
    let mut kept: Vec<Vec<usize>> = sizes.iter().map(|&size| (0..size).collect()).collect();
    let stride = |player: usize| sizes[player + 1..].iter().product::<usize>();
    for round in 1.. {
        let mut next = vec![Vec::new(); kept.len()];
        for (player, strategies) in kept.iter().enumerate() {
            // The cells in which this player takes its strategy 0.
            let cells =
                (0..kept.len()).filter(|&other| other != player).fold(vec![0], |cells, other| {
                    let step = stride(other);
                    cells
                        .iter()
                        .flat_map(|cell| kept[other].iter().map(move |s| cell + s * step))
                        .collect()
                });
            let step = stride(player);
            let row =
                |own: &usize| cells.iter().map(|at| &form.cell(at + own * step)[player]).collect();
            let rest = Remaining { strategies, payoffs: strategies.iter().map(row).collect() };
            for (place, &strategy) in strategies.iter().enumerate() {
                if !is_dominated(round, player, &rest, place)? {
                    next[player].push(strategy);
                }
            }
        }
        if std::mem::replace(&mut kept, next) == kept {
            break;
        }
    }
    Ok(kept)
}

fn pure_dominator(payoffs: &[Vec<&Rational>], own: usize, dominance: Dominance) -> Option<usize> {
    payoffs.iter().position(|other| {
        let mut pairs = other.iter().zip(&payoffs[own]);
        match dominance {
            Dominance::Strict => pairs.all(|(other, own)| other > own),
            Dominance::Weak => pairs.all(|(other, own)| other >= own) && *other != payoffs[own],
        }
    })
}

/// Finds the mixture whose gains over `own` are nowhere negative and have the largest minimum, or for
/// weak dominance the largest sum. It dominates if that is above zero.
fn mixed_dominator(
    payoffs: &[Vec<&Rational>],
    own: usize,
    dominance: Dominance,
) -> Result<Option<Vec<(usize, Rational)>>> {
    let (count, profiles) = (payoffs.len(), payoffs[own].len());
    let is_sole_best =
        |at: usize| (0..count).all(|s| s == own || payoffs[s][at] < payoffs[own][at]);
    if (0..profiles).any(is_sole_best) {
        return Ok(None);
    }
    // Row 0 sums the probabilities, and each later row sets a slack to the gain against one profile.
    let column = |other: &Vec<&Rational>| {
        let losses = (1..).zip(payoffs[own].iter().zip(other).map(|(own, other)| *own - *other));
        [(0, Rational::ONE)].into_iter().chain(losses.filter(|loss| !loss.1.is_zero())).collect()
    };
    let mut columns: Vec<Vec<_>> = payoffs.iter().map(column).collect();
    columns.extend((1..=profiles).map(|row| vec![(row, Rational::ONE)]));
    let (objective, is_weak) = (count + profiles, dominance == Dominance::Weak);
    if is_weak {
        columns[count..].iter_mut().for_each(|slack| slack.push((profiles + 1, -Rational::ONE)));
        columns.push(vec![(profiles + 1, Rational::ONE)]);
    } else {
        columns.push((1..=profiles).map(|row| (row, Rational::ONE)).collect());
    }
    let start: Vec<usize> =
        [own].into_iter().chain(count + usize::from(!is_weak)..=objective).collect();
    let program = Program { rows: start.len(), columns, first_free: objective };
    let mut values = lp::maximise(&program, &start, None)?.values;
    let dominates = values[objective].is_positive();
    values.truncate(count);
    Ok(dominates.then(|| values.into_iter().enumerate().filter(|(_, p)| !p.is_zero()).collect()))
}
