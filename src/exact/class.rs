//! The classes of games that the methods need, and why a game is not in one.

use crate::format::text::excerpt;
use crate::game::{Extensive, NormalForm};
use crate::{Error, Game, Rational, Result};

/// Whether each player's pure strategies are just the actions of one information set.
pub(super) fn is_matrix(game: &Extensive) -> bool {
    game.infoset_counts().iter().all(|&count| count == 1) && game.has_perfect_recall()
}

/// The constant that the two players' payoffs add up to, or why no linear program applies.
pub(super) fn two_player_sum(game: &Extensive) -> Result<Rational> {
    let cause = match (game.players(), game.constant_sum()) {
        (2, Some(sum)) => return Ok(sum),
        (2, None) => "is not constant-sum".to_owned(),
        (1, _) => "has one player".to_owned(),
        (players, _) => format!("has {players} players"),
    };
    let remedy = if game.has_perfect_information() {
        "it has perfect information, so use `--method backward-induction`"
    } else if game.has_perfect_recall() {
        "backward induction needs perfect information, which it lacks too. `train` runs CFR on it \
         and measures the distance from an equilibrium, and `normal-form` lists any pure ones"
    } else {
        "it also lacks perfect recall, which rules out backward induction and `train`. \
         `normal-form` lists any pure equilibria"
    };
    Err(Error::Unsupported(format!(
        "the linear programs solve two-player constant-sum games, but this game {cause}; {remedy}"
    )))
}

/// An information set, for a message.
pub(super) fn describe(game: &Extensive, infoset: usize) -> String {
    let infoset = &game.infosets[infoset];
    let key = excerpt(&infoset.key);
    format!("player {}'s information set `{key}`", infoset.player + 1)
}

/// Whether `game` is a matrix that looks the same to both players, so that they share their optima.
pub(crate) fn is_symmetric(game: &Extensive) -> bool {
    let form = (game.players() == 2 && is_matrix(game)).then(|| NormalForm::full(game));
    form.and_then(Result::ok).is_some_and(|form| {
        let (sizes, size) = (form.sizes(), form.sizes()[0]);
        let mirrors =
            |row, column| form.payoffs(&[row, column])[0] == form.payoffs(&[column, row])[1];
        size == sizes[1] && (0..size).all(|row| (0..size).all(|column| mirrors(row, column)))
    })
}
