//! Writes a two-player game as CSV.

use std::io::Write;

use super::grid::CORNER;
use super::pairs::is_pair;
use crate::format::sheet::{is_number, label_cell};
use crate::game::NormalForm;
use crate::{Error, Game, Rational, Result};

/// Writes a two-player game with labels: the row player's payoff in each cell if the game is
/// zero-sum, and else both players' payoffs.
///
/// ```
/// use counterfold::format::{read_csv, write_csv};
/// use counterfold::game::NormalForm;
///
/// let game = read_csv("m.csv", ";l;r\nup;0,5;-1")?;
/// let mut text = Vec::new();
/// write_csv(&NormalForm::full(&game)?, &mut text)?;
/// assert_eq!(text, b",l,r\nup,1/2,-1\n");
/// # Ok::<(), counterfold::Error>(())
/// ```
pub fn write_csv(form: &NormalForm<'_>, mut out: impl Write) -> Result<()> {
    let game = form.game();
    if game.players() != 2 {
        let message = "a CSV matrix fits only a game of two players; write a .nfg file instead";
        return Err(Error::Unsupported(message.to_owned()));
    }
    let is_zero_sum = game.constant_sum() == Some(Rational::ZERO);
    let mut write = || {
        let (rows, columns) = (form.strategies(0), form.strategies(1));
        if rows.iter().any(|label| is_number(label) || is_pair(label)) {
            write!(out, "{CORNER}")?;
        }
        columns.iter().try_for_each(|label| write!(out, ",{}", label_cell(label)))?;
        for (row, label) in rows.iter().enumerate() {
            write!(out, "\n{}", label_cell(label))?;
            for column in 0..columns.len() {
                match form.payoffs(&[row, column]) {
                    [first, second] if !is_zero_sum => write!(out, ",\"({first}, {second})\"")?,
                    payoffs => write!(out, ",{}", payoffs[0])?,
                }
            }
        }
        writeln!(out)
    };
    write().map_err(Error::io("write the matrix"))
}
