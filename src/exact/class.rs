//! The classes of games that the methods need, and why a game is not in one.

use crate::format::text::excerpt;
use crate::game::{Extensive, NormalForm};
use crate::{Error, Game, Result};

/// Refuses a game that has not exactly two players, with what else to try.
pub(super) fn check_two_players(game: &Extensive) -> Result<()> {
    let cause = match game.players() {
        2 => return Ok(()),
        1 => "one player".to_owned(),
        players => format!("{players} players"),
    };
    let remedy = if game.has_perfect_information() {
        "it has perfect information, so use ‹method backward-induction›".to_owned()
    } else {
        let list = NormalForm::of_reduced(game)
            .map_or("", |_| "‹equilibria all› lists its pure equilibria, and ");
        let train = match game.has_perfect_recall() {
            true => "`train` runs CFR on it and measures the distance from an equilibrium",
            false => "imperfect recall rules out `train`",
        };
        format!("backward induction needs perfect information, which it lacks; {list}{train}")
    };
    Err(Error::Unsupported(format!(
        "the sequence form and the normal form solve games of two players, but this has {cause}; \
         {remedy}"
    )))
}

/// An information set, for a message.
pub(super) fn describe(game: &Extensive, infoset: usize) -> String {
    let infoset = &game.infosets[infoset];
    let key = excerpt(&infoset.key);
    format!("player {}'s information set `{key}`", infoset.player + 1)
}
