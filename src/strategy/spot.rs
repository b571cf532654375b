//! A place in a game, as a user names it.

use crate::format::hands::Hands;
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

/// The hands that a spot names for the player to act.
pub(super) struct NamedHands {
    /// In rising order. If the player can hold any of those named, these are just those.
    pub hands: Vec<CardSet>,
    pub are_in_range: bool,
    /// Whether one hand was named by its cards.
    pub is_one: bool,
    pub name: String,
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

    /// Names the hand of the player to act, such as `AsKs`, or several, such as `98s` or `top pair`.
    /// Only a query looks at it.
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

    /// The decision in a poker game.
    pub(super) fn situation(&self, rules: &Rules) -> Result<Situation> {
        let situation = self.read(rules, Rules::read_situation)?;
        situation.check_player(self.player).map(|()| situation)
    }

    /// The same at any point: also where cards are due, and once the hand is over.
    pub(super) fn point(&self, rules: &Rules) -> Result<Situation> {
        self.read(rules, Rules::read_point)
    }

    /// Reads the history and the board, and explains a history that starts before a subgame does.
    fn read<T>(&self, rules: &Rules, read: fn(&Rules, &str, &str) -> Result<T>) -> Result<T> {
        let (history, board, _) = self.parts()?;
        read(rules, history, board).map_err(|error| {
            let mut tails = history.match_indices('/').map(|(at, _)| history[at + 1..].trim());
            let Some(tail) = tails.find(|tail| rules.is_subgame() && read(rules, tail, board).is_ok())
            else {
                return error;
            };
            let remedy = match tail {
                "" => "leave out ‹history›".to_owned(),
                _ => format!("write ‹history {tail}›"),
            };
            let advice = format!(
                "this game starts on the {}, and so do its histories; if `{history:.80}` has earlier \
                 streets, {remedy}",
                rules.street(0)
            );
            match rules.read_decision(history) {
                Ok(_) => Error::Invalid(format!("{error}. Note that {advice}")),
                Err(_) => Error::Invalid(format!("{advice}. As it is, {error}")),
            }
        })
    }

    /// The hands that are named for the player at `at`, if any are.
    pub(super) fn hands(&self, rules: &Rules, at: &Situation) -> Result<Option<NamedHands>> {
        let (Some(text), board) = (self.parts()?.2, rules.public_cards(&at.dealt)) else {
            return Ok(None);
        };
        let is_one = Hands::is_one(text, rules);
        let mut hands = match is_one {
            true => vec![rules.read_any_hand(text, board)?],
            false => Hands::read(text, rules)?.on(rules, board),
        };
        let name = if is_one { hands[0].to_string() } else { text.trim().to_owned() };
        let is_in_range = |&hand: &CardSet| rules.weight(at.player, hand) > 0.0;
        let were_any = !hands.is_empty();
        hands.retain(|&hand| rules.can_hold(at.player, hand, board));
        let are_in_range = hands.iter().any(is_in_range);
        hands.retain(|hand| is_in_range(hand) || !are_in_range);
        match hands.is_empty() {
            false => Ok(Some(NamedHands { hands, are_in_range, is_one, name })),
            true if were_any => Err(Error::Invalid(format!(
                "the hand `{name:.80}` is impossible: with the board, it blocks every hand of the \
                 opponent's range"
            ))),
            true => Err(Error::Invalid(format!("no hand is `{name:.80}` on this board"))),
        }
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
        self.read(rules, |rules, history, board| {
            Ok((rules.read_decision(history)?.0, rules.read_board(board)?))
        })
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
