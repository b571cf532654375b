//! The hold'em subgame that a strategy's play leads to.

use super::Strategy;
use super::advice::rarity;
use super::poker::needs_heads_up;
use super::spot::Spot;
use crate::catalog::Definition;
use crate::game::poker::rules::Ranking;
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

impl Strategy {
    /// The `holdem` subgame from the start of the street that `spot` is on, with the pot and the two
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
        let (Situation { betting, dealt, .. }, _) = spot.situation(rules)?;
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
        let mut game = Definition::new("holdem")?
            .with_param("board", rules.write_board(&dealt))
            .with_param("pot", betting.pot())
            .with_param("oop", ranges.write(rules, &dealt, round.opener))
            .with_param("ip", ranges.write(rules, &dealt, 1 - round.opener))
            .with_param("bet", if cards == 3 { round.bet } else { round.bet / 2.0 });
        // A game that stops before the river says nothing of hold'em's cap.
        if rules.board_size(rules.rounds.len() - 1) == 5 {
            game = game.with_param("cap", round.cap);
        }
        Ok(Subgame { game, warning: rarity("play", reach) })
    }
}
