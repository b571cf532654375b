//! A place in a game, as a user names it.

use crate::game::poker::betting::Betting;
use crate::game::poker::cards::CardSet;
use crate::game::poker::rules::Rules;
use crate::game::poker::situation::{Dealt, Situation, split_key};
use crate::train::LoadedGame;
use crate::{Error, Result};

/// A place in a game. The default is its start.
///
/// ```
/// # use counterfold::{Definition, strategy::{Effort, Spot, Strategy}, train::Limits};
/// let leduc = Strategy::open("uniform", Some(&Definition::new("leduc")?), &Limits::default())?;
/// let ask = |spot| leduc.query(&spot, Effort::Instant);
/// assert_eq!(ask(Spot::poker("rc/r", "Qh").with_hand("Ks"))?, ask(Spot::infoset("rc/r:Ks:Qh"))?);
/// # Ok::<(), counterfold::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Spot {
    history: String,
    board: String,
    hand: Option<String>,
    infoset: Option<String>,
    player: Option<usize>,
}

impl Spot {
    /// In poker: an ACPC betting string such as `rc/c`, from the game's own first street, and the
    /// whole board so far.
    pub fn poker(history: &str, board: &str) -> Self {
        Self { history: history.to_owned(), board: board.to_owned(), ..Self::default() }
    }

    /// In any game: the information set with this key.
    pub fn infoset(key: &str) -> Self {
        Self { infoset: Some(key.to_owned()), ..Self::default() }
    }

    /// Names the hand of the player to act, such as `AsKs`. Only a query looks at it.
    #[must_use]
    pub fn with_hand(self, hand: &str) -> Self {
        Self { hand: Some(hand.to_owned()), ..self }
    }

    /// Names the player to act, from 0. That is needed where two players have the same key.
    #[must_use]
    pub fn with_player(self, player: usize) -> Self {
        Self { player: Some(player), ..self }
    }

    /// The history, the board and any hand.
    fn parts(&self) -> Result<(&str, &str, Option<&str>)> {
        let Some(key) = &self.infoset else {
            return Ok((&self.history, &self.board, self.hand.as_deref()));
        };
        let [history, hand, board] = split_key(key)?;
        Ok((history, board, Some(hand).filter(|hand| !hand.is_empty()).or(self.hand.as_deref())))
    }

    /// The decision in a poker game, and the hand if one is named.
    pub(super) fn situation(&self, rules: &Rules) -> Result<(Situation, Option<CardSet>)> {
        let (history, board, hand) = self.parts()?;
        let situation = rules.read_situation(history, board)?;
        situation.check_player(self.player)?;
        let hand = hand.map(|hand| rules.read_hand(hand, situation.player, &situation.dealt));
        Ok((situation, hand.transpose()?))
    }

    /// Refuses a player where the spot stands for all that follows it, whoever acts there.
    pub(super) fn check_as_subtree(&self) -> Result<()> {
        if self.player.is_some() && self.infoset.is_none() {
            return Err(Error::Invalid(
                "‹player› says whose set ‹infoset› names, and selects nothing; leave it out".into(),
            ));
        }
        Ok(())
    }

    /// The betting and the board that a subtree starts with. Either may be ahead of the other.
    pub(super) fn prefix(&self, rules: &Rules) -> Result<(Betting, Dealt)> {
        let (history, board, _) = self.parts()?;
        Ok((rules.read_decision(history)?.0, rules.read_board(board)?))
    }

    pub(super) fn player(&self) -> Option<usize> {
        self.player
    }

    /// The key, if one is named, for a game whose keys are not poker's.
    pub(super) fn key(&self, game: &LoadedGame) -> Result<Option<&str>> {
        if !self.history.is_empty() || !self.board.is_empty() || self.hand.is_some() {
            return Err(Error::Unsupported(format!(
                "{} has no poker histories, boards or hands; name an information set with \
                 ‹infoset›, as `export` lists them",
                game.title()
            )));
        }
        Ok(self.infoset.as_deref())
    }
}
