//! The built-in poker games, and hold'em subgames from their parameters.

use super::acpc::{self, MAX_CHIPS};
use super::range;
use super::sizes::read_rake;
use crate::game::poker::betting::MAX_ROUND_ACTIONS;
use crate::game::poker::cards::{Card, CardSet};
use crate::game::poker::count::can_deal;
use crate::game::poker::notation::parse_cards;
use crate::game::poker::rules::{Range, Round, Rules};
use crate::words::{parse_count_as, parse_decimal};
use crate::{Error, Result};

pub(crate) const HOLDEM: &str = include_str!("../../games/holdem.game");
pub(crate) const FLOP_HOLDEM: &str = include_str!("../../games/flop-holdem.game");
pub(crate) const RHODE_ISLAND: &str = include_str!("../../games/rhode-island.game");

pub(crate) const DEFAULT_POT: &str = "40";
pub(crate) const DEFAULT_RANGE: &str = "all";
pub(crate) const DEFAULT_BET: &str = "10";
pub(crate) const DEFAULT_CAP: &str = "4";

/// The smallest bet, and the smallest pot but an empty one.
const MIN_CHIPS: f64 = 1e-6;

/// The parameters of `holdem`, as typed. With none, it is the whole game.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Spot<'a> {
    /// Three to five cards. The subgame starts on their street.
    pub board: Option<&'a str>,
    /// Half of it is from each player.
    pub pot: Option<&'a str>,
    /// Player 1's range.
    pub oop: Option<&'a str>,
    /// Player 2's range.
    pub ip: Option<&'a str>,
    /// The big blind and the flop's bet, doubled from the turn.
    pub bet: Option<&'a str>,
    /// The most bets and raises on a street.
    pub cap: Option<&'a str>,
    /// The part of the pot that the house takes, and the most chips.
    pub rake: Option<&'a str>,
    pub rake_cap: Option<&'a str>,
}

impl Spot<'_> {
    pub(crate) fn rules(&self) -> Result<Rules> {
        let whole = acpc::parse(HOLDEM, "holdem")?;
        if *self == Self::default() {
            return Ok(whole);
        }
        let board = self.board()?;
        let pot = chips("pot", self.pot.unwrap_or(DEFAULT_POT))?;
        let bet = chips("bet", self.bet.unwrap_or(DEFAULT_BET))?;
        let cap = self.cap()?;
        let round = |cards: usize| Round {
            board_cards: usize::from(cards > board.len()),
            bet: if cards == 3 { bet } else { 2.0 * bet },
            cap,
            opener: 0,
        };
        let rules = Rules {
            blinds: vec![pot / 2.0; 2],
            big_blind: bet,
            rounds: (board.len()..=5).map(round).collect(),
            ranges: vec![read_range("oop", self.oop)?, read_range("ip", self.ip)?],
            rake: read_rake(self.rake, self.rake_cap)?,
            board,
            ..whole
        };
        check_ranges(&rules)?;
        Ok(rules)
    }

    /// The checks on a new subgame, which a stored one need not pass.
    pub(crate) fn check(&self) -> Result<()> {
        let rules = self.rules()?;
        for (name, text) in [("oop", self.oop), ("ip", self.ip)] {
            range::check(text.unwrap_or(DEFAULT_RANGE))
                .map_err(|error| Error::Invalid(format!("{name}: {error}")))?;
        }
        if rules.ranges.iter().all(Option::is_some) && !meet_often(&rules) {
            return Err(Error::Invalid(format!(
                "oop and ip block each other in over 99.99% of deals on {}, and rounding would \
                 swamp the rest; raise the smallest weights",
                rules.given()
            )));
        }
        Ok(())
    }

    fn board(&self) -> Result<Vec<Card>> {
        let text = self.board.ok_or_else(|| {
            Error::Invalid(
                "pot, oop, ip, bet, cap and rake describe a subgame; add a board, as in ‹param board=Td9d6h›"
                    .into(),
            )
        })?;
        let board = parse_cards(text).map_err(|error| Error::Invalid(format!("board: {error}")))?;
        match board.len() {
            3..=5 => Ok(board),
            cards => Err(Error::Invalid(format!(
                "board takes 3 cards (a flop), 4 (a turn) or 5 (a river), but {text:?} has {cards}"
            ))),
        }
    }

    fn cap(&self) -> Result<usize> {
        let text = self.cap.unwrap_or(DEFAULT_CAP);
        parse_count_as(text).ok().filter(|&cap| cap < MAX_ROUND_ACTIONS).ok_or_else(|| {
            let most = MAX_ROUND_ACTIONS - 1;
            Error::Invalid(format!("cap is a whole number from 0 to {most}, not {text:?}"))
        })
    }
}

fn chips(name: &str, text: &str) -> Result<f64> {
    let allowed = |&chips: &f64| {
        (MIN_CHIPS..=MAX_CHIPS as f64).contains(&chips) || name == "pot" && chips == 0.0
    };
    parse_decimal(text).filter(allowed).ok_or_else(|| {
        Error::Invalid(format!(
            "{name} is a number of chips from {MIN_CHIPS} to {MAX_CHIPS}, with no thousands separator, not {text:?}"
        ))
    })
}

/// A range, or `None` where it holds every hand in full.
fn read_range(name: &str, text: Option<&str>) -> Result<Option<Range>> {
    let range = range::parse(text.unwrap_or(DEFAULT_RANGE))
        .map_err(|error| Error::Invalid(format!("{name}: {error}")))?;
    let full = range.values().filter(|&&weight| weight == 1.0).count() == 1326;
    Ok((!full).then_some(range))
}

fn check_ranges(rules: &Rules) -> Result<()> {
    let board = rules.given();
    let hands = [0, 1]
        .map(|player| rules.hands(player).into_iter().map(|(hand, _)| hand).collect::<Vec<_>>());
    if let Some((name, _)) = ["oop", "ip"].iter().zip(&hands).find(|(_, hands)| hands.is_empty()) {
        return Err(Error::Invalid(format!(
            "{name} holds no hand that is possible on {board}; widen the range"
        )));
    }
    if !can_deal(&hands, CardSet::EMPTY) {
        return Err(Error::Invalid(format!(
            "oop and ip can never be dealt together on {board}: every pair of their hands shares a card; widen a range"
        )));
    }
    Ok(())
}

/// The engine finds the pairs that can be dealt by taking the blocked ones from all, in `f32`.
fn meet_often(rules: &Rules) -> bool {
    const LEAST_SHARE: f64 = 1e-4;
    let [first, second] = [0, 1].map(|player| {
        let weigh = |(hand, _)| (hand, rules.dealt_weight(player, hand));
        rules.hands(player).into_iter().map(weigh).collect::<Vec<_>>()
    });
    let (mut all, mut apart) = (0.0, 0.0);
    for (hand, weight) in first {
        for &(other, other_weight) in &second {
            all += weight * other_weight;
            apart += if hand.overlaps(other) { 0.0 } else { weight * other_weight };
        }
    }
    apart > LEAST_SHARE * all
}

#[cfg(test)]
mod tests;
