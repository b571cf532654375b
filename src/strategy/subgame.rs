//! The hold'em subgame that a strategy's play leads to.

use super::Strategy;
use super::advice::rarity;
use super::poker::needs_heads_up;
use super::spot::Spot;
use crate::catalog::Definition;
use crate::game::poker::betting::Betting;
use crate::game::poker::moves::Chips;
use crate::game::poker::rules::{Ranking, Rules};
use crate::game::poker::situation::Situation;
use crate::{Error, Result};

/// A subgame that a strategy's play leads to.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Subgame {
    /// The game to train.
    pub game: Definition,
    /// Set where the strategy almost never plays the line, so that its ranges there are untrained.
    pub warning: Option<String>,
}

impl Subgame {
    /// The game, with the betting or rake that the parameters of `changes` give. A list of sizes
    /// replaces the more specific lists that the subgame inherited too.
    pub fn changed_by(&self, changes: &Definition) -> Result<Definition> {
        let is_given = |(key, _)| ["board", "pot", "stack", "oop", "ip"].contains(&key);
        if changes.name() != self.game.name() || changes.params().any(is_given) {
            return Err(Error::Invalid(format!(
                "‹from› gives the board, pot and ranges of a subgame of {}; name that game, with \
                 parameters only for its betting and rake, and use ‹board›",
                self.game.name()
            )));
        }
        let refines =
            |own: &str, key: &str| key.split('_').all(|word| own.split('_').any(|of| of == word));
        let is_replaced = |own: &str| {
            changes.params().any(|(key, _)| {
                (key.ends_with("bets") || key.ends_with("raises")) && refines(own, key)
            })
        };
        let kept = self.game.params().filter(|(own, _)| !is_replaced(own));
        let game = Definition::new(self.game.name())?;
        Ok(kept
            .chain(changes.params())
            .fold(game, |game, (key, value)| game.with_param(key, value)))
    }
}

impl Strategy {
    /// The `holdem` or `nl-holdem` subgame from the start of the street that `spot` is on, with the pot and the two
    /// ranges that this strategy brings there. Its solution inherits this strategy's errors.
    ///
    /// ```
    /// # use counterfold::{Definition, strategy::{Spot, Strategy}, train::Limits};
    /// let holdem = Definition::new("holdem")?;
    /// let caller = Strategy::open("always-call", Some(&holdem), &Limits::default())?;
    /// let turn = caller.subgame(&Spot::poker("cc/cc/", "Td9d6h2c"))?;
    /// assert!(turn.to_string().contains("pot=20"));
    /// # Ok::<(), counterfold::Error>(())
    /// ```
    pub fn subgame(&self, spot: &Spot) -> Result<Definition> {
        self.subgame_with_warning(spot).map(|subgame| subgame.game)
    }

    /// The same, with a warning if the strategy almost never plays the line.
    pub fn subgame_with_warning(&self, spot: &Spot) -> Result<Subgame> {
        let heads_up =
            self.heads_up().ok_or_else(|| needs_heads_up("ranges to bring to a subgame"))?;
        let rules = heads_up.rules;
        if rules.private_cards != 2 || rules.ranking != Ranking::Standard {
            return Err(Error::Unsupported(format!(
                "a hold'em subgame needs hands of two cards that rank as in hold'em, and \
                 {} has none",
                self.title()
            )));
        }
        let Situation { betting, dealt, .. } = spot.situation(rules)?;
        let (index, cards) = (betting.round(), rules.public_cards(&dealt).len());
        if !(3..=5).contains(&cards) {
            return Err(Error::Invalid(
                "a subgame starts on a flop, turn or river; give a ‹history› that reaches one, such \
                 as rc/, and its ‹board›"
                    .into(),
            ));
        }
        if cards < 5 && rules.deck.len() != 52 {
            return Err(Error::Unsupported(format!(
                "a hold'em subgame deals from a full deck, and {} has a short one; only its river, \
                 where nothing more is dealt, can be a subgame",
                self.title()
            )));
        }
        let round = rules.rounds[index];
        let betting = heads_up.betting.start_of(rules, heads_up.betting.line(&betting));
        let ranges = heads_up.ranges(&Situation { betting, player: round.opener, dealt })?;
        let reach = ranges.line_reach();
        if reach == 0.0 {
            return Err(Error::Invalid(format!(
                "{} never plays `{betting}` on this board, so it brings no ranges there; choose \
                 another line",
                self.name
            )));
        }
        let mut game = self
            .later_game(rules, &betting)?
            .with_param("board", rules.write_board(&dealt))
            .with_param("oop", ranges.write(rules, &dealt, round.opener))
            .with_param("ip", ranges.write(rules, &dealt, 1 - round.opener));
        if rules.no_limit.is_none() {
            game = game.with_param("bet", if cards == 3 { round.bet } else { round.bet / 2.0 });
            // A game that stops before the river says nothing of hold'em's cap.
            if rules.board_size(rules.rounds.len() - 1) == 5 {
                game = game.with_param("cap", round.cap);
            }
        }
        Ok(Subgame { game, warning: rarity("play", reach) })
    }

    /// The game that starts with the pot, the stacks and the rake of `betting`.
    fn later_game(&self, rules: &Rules, betting: &Betting) -> Result<Definition> {
        let own = self.game.definition.iter().flat_map(Definition::params);
        let Some((game, behind)) = rules.no_limit.as_ref().zip(betting.behind(rules)) else {
            let rake = own.filter(|(key, _)| key.starts_with("rake"));
            let game = Definition::new("holdem")?.with_param("pot", betting.pot());
            return Ok(rake.fold(game, |game, (key, value)| game.with_param(key, value)));
        };
        let same = own
            .fold(Definition::new("nl-holdem")?, |game, (key, value)| game.with_param(key, value));
        let chips = |units| Chips { units, ..behind };
        let later = (same.with_param("stack", behind).with_param("chip", chips(game.chip)))
            .with_param("pot", chips(game.pot + 2 * (game.stack - behind.units)));
        // A game's first street has no donks, so those of this line become its bets.
        let street = rules.street(betting.round());
        let donks = later.params().find(|(key, _)| *key == format!("{street}_donks"));
        Ok(match donks.filter(|_| betting.round_start(rules).is_donk) {
            Some((_, donks)) => later.clone().with_param(&format!("oop_{street}_bets"), donks),
            None => later,
        })
    }
}
