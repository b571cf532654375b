//! One strategy against another.

use serde::Serialize;

use super::poker::{HeadsUp, work};
use super::sampling::{Generator, draw, generator, means};
use super::{Strategy, profile_of};
use crate::game::poker::situation::Dealt;
use crate::poker::{Question, Start, Walk};
use crate::tree::{Tree, TreeLocks};
use crate::{Error, Result, Turn};

const DEFAULT_DEALS: u64 = 100_000;

/// Fewer deals than this give no trustworthy interval.
const MIN_DEALS: u64 = 100;

/// How a match is sampled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sampling {
    /// Plays this many deals, at least 100, even where an exact answer can be had. By default a
    /// match is exact where the game allows, and else plays 100,000.
    pub deals: Option<u64>,
    /// Decides the deals and the strategies' draws.
    pub seed: u64,
}

/// The result of a match, for the first strategy and in the game's payoff units. It serialises to
/// the JSON of the `match` command.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Matchup {
    /// The game's name with its parameters, unless it is written in your own code.
    pub game: Option<String>,
    /// Its expected payoff, averaged over the seats.
    pub value: f64,
    /// Half the width of the 95% interval of `value`; 0 when it is exact.
    pub error: f64,
    /// Its expected payoff in each seat.
    pub seats: Vec<f64>,
    /// The deals played, each once for every seat. `None` when the result is exact.
    pub deals: Option<u64>,
}

impl Strategy {
    /// Plays this strategy in each seat in turn, with `other` in all the rest.
    ///
    /// ```
    /// # use counterfold::{Definition, strategy::{Sampling, Strategy}, train::Limits};
    /// let open = |name| Strategy::open(name, Some(&Definition::new("leduc")?), &Limits::default());
    /// let result = open("always-raise")?.versus(&open("always-fold")?, &Sampling::default())?;
    /// assert!((result.value - 1.0).abs() < 1e-12 && result.error == 0.0);
    /// # Ok::<(), counterfold::Error>(())
    /// ```
    pub fn versus(&self, other: &Self, sampling: &Sampling) -> Result<Matchup> {
        if !self.game.is_same_game(&other.game) {
            let ([a, b], [first, second]) =
                ([&self.name, &other.name], [self, other].map(Self::title));
            return Err(Error::Invalid(format!(
                "{a} is for {first}, and {b} for another game, {second}"
            )));
        }
        self.check_complete().and(other.check_complete())?;
        let exact = if sampling.deals.is_none() { self.exact_seats(other)? } else { None };
        if let Some(seats) = exact {
            let value = seats.iter().sum::<f64>() / seats.len() as f64;
            return Ok(Matchup { game: self.game_text(), value, error: 0.0, seats, deals: None });
        }
        self.duplicate(other, sampling.deals.unwrap_or(DEFAULT_DEALS), sampling.seed)
    }

    fn exact_seats(&self, other: &Self) -> Result<Option<Vec<f64>>> {
        if self.keyed().is_some() && other.keyed().is_some() {
            let known = other.game.known_tree().map(Ok);
            if let Some(tree) = known.or_else(|| self.game.small_tree().transpose()) {
                return self.on_tree(other, tree?).map(Some);
            }
        }
        let Some(pair) = self.heads_up().zip(other.heads_up()).map(<[_; 2]>::from) else {
            return Ok(None);
        };
        let most = if pair.iter().any(HeadsUp::is_table) { work::MINUTES } else { work::SECONDS };
        if pair.iter().any(|heads_up| heads_up.work(Default::default(), &Dealt::default()) > most) {
            return Ok(None);
        }
        let seat = |seat: usize| {
            let question = Question::value(seat, &pair[0], &pair[1]);
            Ok(Walk::new(pair[0].rules, Start::of(pair[0].rules), question)?.run()?[seat][0])
        };
        (0..2).map(seat).collect::<Result<_>>().map(Some)
    }

    fn on_tree(&self, other: &Self, tree: &Tree) -> Result<Vec<f64>> {
        let seat = |seat: usize| {
            let profile = profile_of(tree, |player| if player == seat { self } else { other })?;
            Ok(tree.analyse(&profile, &TreeLocks::new()).evaluation().value[seat])
        };
        (0..tree.players()).map(seat).collect()
    }

    /// Plays each deal once for every seat, with chance making the same draws each time.
    fn duplicate(&self, other: &Self, deals: u64, seed: u64) -> Result<Matchup> {
        if deals < MIN_DEALS {
            return Err(Error::Invalid(format!(
                "a match needs at least {MIN_DEALS} deals, not {deals}"
            )));
        }
        let players = self.game.erased.players();
        let means = means(deals, players + 1, |deal, payoffs| {
            let (deck, mut dice) = (generator(seed, 2 * deal), generator(seed, 2 * deal + 1));
            for (seat, payoff) in payoffs[..players].iter_mut().enumerate() {
                *payoff = self.play_once(other, seat, deck.clone(), &mut dice)?;
            }
            payoffs[players] = payoffs[..players].iter().sum::<f64>() / players as f64;
            Ok(())
        })?;
        let seats = means[..players].iter().map(|mean| mean.value).collect();
        Ok(Matchup {
            game: self.game_text(),
            value: means[players].value,
            error: means[players].error,
            seats,
            deals: Some(deals),
        })
    }

    fn play_once(
        &self,
        other: &Self,
        seat: usize,
        mut deck: Generator,
        dice: &mut Generator,
    ) -> Result<f64> {
        let mut play = self.game.erased.start()?;
        loop {
            let chosen = match play.turn() {
                Turn::Terminal => return Ok(play.node().payoffs[seat]),
                Turn::Chance => draw(&mut deck, &play.node().probabilities),
                Turn::Player(player) => {
                    let strategy = if player == seat { self } else { other };
                    let (key, actions) = (&play.node().key, play.action_names());
                    draw(dice, &strategy.probabilities(player, key, &actions)?)
                }
            };
            play.advance(chosen)?;
        }
    }
}
