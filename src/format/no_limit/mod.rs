//! The game `nl-holdem`, from its parameters.

#[cfg(test)]
mod tests;

use super::poker::Spot;
use super::sizes::{Decimal, amount, named, read_part, read_sizes};
use crate::game::poker::betting::{Betting, MAX_BETS};
use crate::game::poker::moves::{Chips, MoveKind};
use crate::game::poker::no_limit::{NoLimit, RoundSizes};
use crate::game::poker::rules::Rules;
use crate::{Error, Result};

pub(crate) const DEFAULT_POT: &str = "100";
pub(crate) const DEFAULT_STACK: &str = "500";
pub(crate) const DEFAULT_BETS: &str = "66%";
pub(crate) const DEFAULT_RAISES: &str = "3x";

/// The most decisions in one street's betting after any one line, and in the whole betting tree.
const MAX_ROUND_DECISIONS: usize = 5_000;
const MAX_DECISIONS: usize = 250_000;

/// The largest pot or stack, in units of the last decimal place. The final pot then fits in 32 bits.
const MAX_UNITS: u64 = 1_000_000_000;

const STREETS: [&str; 3] = ["flop", "turn", "river"];
const PLAYERS: [&str; 2] = ["oop", "ip"];

/// Gives a parameter's value as it was typed, if it was.
pub(crate) type Given<'a, 'text> = &'a dyn Fn(&str) -> Option<&'text str>;

/// The part of the game that limit hold'em shares: the board, the ranges and the rake.
pub(crate) fn spot<'text>(given: Given<'_, 'text>) -> Result<Spot<'text>> {
    let [board, oop, ip, rake, rake_cap] = ["board", "oop", "ip", "rake", "rake_cap"].map(given);
    if board.is_none() {
        return Err(Error::Invalid(
            "nl-holdem starts on a flop, turn or river; add a board, as in ‹param board=Td9d6h›"
                .into(),
        ));
    }
    Ok(Spot { board, oop, ip, rake, rake_cap, ..Spot::default() })
}

pub(crate) fn rules(given: Given) -> Result<Rules> {
    let limit = spot(given)?.rules()?;
    let mut game = amounts(given)?;
    let threshold = |key: &str, most| {
        let part = given(key).map(|text| read_part(text, most).map_err(named(key))).transpose()?;
        Ok::<_, Error>(part.filter(|part| part.numerator > 0))
    };
    game.force_all_in = threshold("force_all_in", 2)?;
    game.add_all_in = threshold("add_all_in", 1_000_000)?;
    game.merge = threshold("merge", 2)?;
    // A street that is past has its sizes checked all the same.
    let streets = STREETS.map(|street| round_sizes(given, street, game.decimals));
    game.rounds = streets.into_iter().collect::<Result<Vec<_>>>()?.split_off(limit.board.len() - 3);
    let pot = Chips { units: game.pot, decimals: game.decimals }.to_f64();
    let rules = Rules { blinds: vec![pot / 2.0; 2], big_blind: 0.0, no_limit: Some(game), ..limit };
    check_size(&rules, Betting::new(&rules), &mut 0, &mut 0)?;
    Ok(rules)
}

/// A game with the pot, the stack and the chip, and no sizes yet.
fn amounts(given: Given) -> Result<NoLimit> {
    let pot = amount("pot", given("pot").unwrap_or(DEFAULT_POT))?;
    let stack = amount("stack", given("stack").unwrap_or(DEFAULT_STACK))?;
    let last_place = Decimal { digits: 1, decimals: pot.decimals.max(stack.decimals) };
    let chip = given("chip").map_or(Ok(last_place), |text| amount("chip", text))?;
    let decimals = last_place.decimals.max(chip.decimals);
    let units = |key: &str, amount: Decimal| {
        let units = amount.digits.checked_mul(10u64.pow((decimals - amount.decimals).into()));
        match units.filter(|&units| units <= MAX_UNITS) {
            Some(0) => Err(named(key)("it is 0; give an amount above that".into())),
            Some(units) => Ok(units as u32),
            None => Err(named(key)(
                "it is over a billion of the smallest amount; use fewer decimal places".into(),
            )),
        }
    };
    let game = NoLimit {
        decimals,
        chip: units("chip", chip)?,
        pot: units("pot", pot)?,
        stack: units("stack", stack)?,
        rounds: Vec::new(),
        force_all_in: None,
        add_all_in: None,
        merge: None,
    };
    Ok(game)
}

fn round_sizes(given: Given, street: &str, decimals: u8) -> Result<RoundSizes> {
    let read = |key: &str, are_raises| {
        given(key)
            .map(|text| read_sizes(text, are_raises, decimals).map_err(named(key)))
            .transpose()
    };
    let list = |player: &str, kind: &str, default: &str| {
        let mut sizes = read_sizes(default, true, decimals).map_err(named(kind))?;
        // The most specific wins, and a street before a player.
        for prefix in
            ["", &format!("{player}_"), &format!("{street}_"), &format!("{player}_{street}_")]
        {
            sizes = read(&format!("{prefix}{kind}"), kind == "raises")?.unwrap_or(sizes);
        }
        Ok::<_, Error>(sizes)
    };
    let both = |kind, default| {
        Ok::<_, Error>([list(PLAYERS[0], kind, default)?, list(PLAYERS[1], kind, default)?])
    };
    Ok(RoundSizes {
        bets: both("bets", DEFAULT_BETS)?,
        raises: both("raises", DEFAULT_RAISES)?,
        donks: read(&format!("{street}_donks"), false)?,
    })
}

/// Walks the betting from `now`, and stops as soon as it passes a limit.
fn check_size(rules: &Rules, now: Betting, in_round: &mut usize, in_all: &mut usize) -> Result<()> {
    if now.actor().is_none() {
        return Ok(());
    }
    (*in_round, *in_all) = (*in_round + 1, *in_all + 1);
    let (legal, street) = (now.legal(rules), || rules.street(now.round()));
    let may_raise = legal.last().is_some_and(|last| last.kind() == MoveKind::Raise);
    let excess = if *in_all > MAX_DECISIONS {
        format!("over {MAX_DECISIONS} decisions")
    } else if *in_round > MAX_ROUND_DECISIONS {
        format!("over {MAX_ROUND_DECISIONS} decisions on one {}", street())
    } else if may_raise && now.bets_before(now.round() + 1) == MAX_BETS {
        format!("a hand with over {MAX_BETS} bets and raises")
    } else {
        return legal.iter().map(|&chosen| now.after(rules, chosen)).try_for_each(|next| {
            let fresh = &mut 0;
            check_size(
                rules,
                next,
                if next.round() == now.round() { in_round } else { fresh },
                in_all,
            )
        });
    };
    Err(Error::TooLarge(format!(
        "the betting tree has {excess}, which is the limit; give fewer sizes or larger raises, as in \
         ‹param raises=3x›, or set ‹param merge=10%› and ‹param force_all_in=20%›"
    )))
}
