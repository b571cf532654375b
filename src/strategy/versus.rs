//! One strategy against another.

use serde::Serialize;

use super::poker::{HeadsUp, work};
use super::sampling::{Generator, draw, generator, means};
use super::{Strategy, profile_of};
use crate::game::poker::situation::{Dealt, Situation};
use crate::poker::resolve::Resolver;
use crate::poker::{Question, Start, Walk};
use crate::train::Playthrough;
use crate::tree::{Tree, TreeLocks};
use crate::{Error, Result, Turn};

const DEFAULT_DEALS: u64 = 100_000;

/// Fewer deals than this give no trustworthy interval.
const MIN_DEALS: u64 = 100;

/// By default a match re-solves as many deals as this [work] pays for, up to so many.
const RESOLVED_DEALS: u64 = 10_000;
const RESOLVING_WORK: f64 = 2.0 * work::A_MINUTE;

/// How a match is sampled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sampling {
    /// Plays this many deals, at least 100, even where an exact answer can be had. By default a
    /// match is exact where the game allows, and else plays 100,000, or fewer if they are re-solved.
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
        for (own, beside) in [(self, other), (other, self)] {
            let threads = rayon::current_num_threads();
            own.resolves().map_or(Ok(()), |of| of.check_memory(threads, beside.storage_bytes))?;
        }
        let exact = if sampling.deals.is_none() { self.exact_seats(other)? } else { None };
        if let Some(seats) = exact {
            let value = seats.iter().sum::<f64>() / seats.len() as f64;
            return Ok(Matchup { game: self.game_text(), value, error: 0.0, seats, deals: None });
        }
        if let Some(deals) = sampling.deals.filter(|&deals| deals < MIN_DEALS) {
            return Err(Error::Invalid(format!(
                "a match needs at least {MIN_DEALS} deals, not {deals}"
            )));
        }
        let resolvers = [self, other].into_iter().filter_map(|of| Some(&of.resolves()?.resolver));
        let are_poker = self.heads_up().and(other.heads_up()).is_some();
        match resolvers.min_by_key(|resolver| resolver.round).filter(|_| are_poker) {
            Some(resolver) => self.with_sampled_subgames(other, resolver, sampling),
            None => self.duplicate(other, sampling.deals.unwrap_or(DEFAULT_DEALS), sampling.seed),
        }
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
        self.by_deals(deals, seed, |seat, deck, dice| {
            let end = self.play_until(other, seat, deck, dice, |_| false)?;
            Ok(end.node().payoffs[seat])
        })
    }

    /// The means of what `payoff` gives each seat, from the same deck.
    fn by_deals(
        &self,
        deals: u64,
        seed: u64,
        payoff: impl Fn(usize, Generator, &mut Generator) -> Result<f64> + Sync,
    ) -> Result<Matchup> {
        let players = self.game.erased.players();
        let means = means(deals, players + 1, |deal, payoffs| {
            let (deck, mut dice) = (generator(seed, 2 * deal), generator(seed, 2 * deal + 1));
            for (seat, own) in payoffs[..players].iter_mut().enumerate() {
                *own = payoff(seat, deck.clone(), &mut dice)?;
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

    /// A match in which play is re-solved. Too few solves can be afforded to play hands out, so this adds
    /// two parts: the match between the stored strategies, and what re-solving changes. Each deal is
    /// played up to the re-solved street, where that change is found for the whole of both ranges.
    fn with_sampled_subgames(
        &self,
        other: &Self,
        resolver @ Resolver { subgames, round, .. }: &Resolver,
        sampling: &Sampling,
    ) -> Result<Matchup> {
        let (rules, stored) = (&subgames.rules, [self.stored(), other.stored()]);
        let policies = |pair: [_; 2]| pair.map(|of| Self::heads_up(of).expect("both are poker"));
        let (before, after) = (policies(stored), policies([self, other]));
        let affordable = RESOLVING_WORK / (resolver.passes() * before[0].largest_subgame(*round));
        let deals = sampling.deals.unwrap_or((affordable as u64).clamp(MIN_DEALS, RESOLVED_DEALS));
        // Its own seed keeps the two parts' errors independent.
        let change = self.by_deals(deals, !sampling.seed, |seat, deck, dice| {
            let place = |key: &str| rules.read_infoset(key).ok().map(|(at, _)| at);
            let is_resolved = |key: &str| place(key).is_some_and(|at| at.betting.round() >= *round);
            let play = stored[0].play_until(stored[1], seat, deck, dice, is_resolved)?;
            let at = place(&play.node().key).filter(|_| play.turn() != Turn::Terminal);
            let Some(Situation { betting, dealt, .. }) = at else { return Ok(0.0) };
            let seated = [seat, 1 - seat].map(|side| &before[side] as _);
            let start = subgames.start(seated, subgames.betting().line(&betting), dealt)?;
            let value = |[own, other]: &[HeadsUp; 2]| -> Result<f64> {
                let question = Question::value(seat, own, other);
                Ok(Walk::of(subgames, start.clone(), question)?.run()?[seat][0])
            };
            Ok(value(&after)? - value(&before)?)
        })?;
        let many = sampling.deals.map(|deals| deals.max(DEFAULT_DEALS));
        let mut base = stored[0].versus(stored[1], &Sampling { deals: many, ..*sampling })?;
        if stored[0].identity().is_some_and(|own| Some(own) == stored[1].identity()) {
            // A strategy wins nothing from itself, so the sample's mean is all luck.
            let seats = base.seats.iter().map(|seat| seat - base.value).collect();
            base = Matchup { value: 0.0, error: 0.0, seats, ..base };
        }
        Ok(Matchup {
            value: base.value + change.value,
            error: libm::hypot(base.error, change.error),
            seats: base.seats.iter().zip(&change.seats).map(|(base, by)| base + by).collect(),
            ..change
        })
    }

    /// Plays a hand to its end, or to the first decision with a key at which it `stops`.
    fn play_until(
        &self,
        other: &Self,
        seat: usize,
        mut deck: Generator,
        dice: &mut Generator,
        stops: impl Fn(&str) -> bool,
    ) -> Result<Box<dyn Playthrough + '_>> {
        let mut play = self.game.erased.start()?;
        loop {
            let chosen = match play.turn() {
                Turn::Terminal => return Ok(play),
                Turn::Player(_) if stops(&play.node().key) => return Ok(play),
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
