//! The moves format: a game as a textbook states it, in a few lines of TOML.

mod evaluate;
mod fault;
mod formula;
mod play;
mod rules;
mod scope;
mod source;
mod table;
mod value;

use rules::Rules;
use source::Item;

use super::text::check_length;
use crate::Result;
use crate::game::Extensive;

/// The largest moves file. Parsed TOML takes many times the size of its text.
const MAX_BYTES: usize = 2 << 20;

/// Reads a game in the moves format. `file` is the name that errors give, and `params` holds the
/// keys and values of the parameters that are not to keep their defaults.
///
/// ```
/// let text = r#"
///     payoff = "if(x == y, -stake, stake)"
///     params = { stake = 1 }
///     move = [
///         { name = "x", player = 1, choices = ["heads", "tails"] },
///         { name = "y", player = 2, choices = ["heads", "tails"], sees = ["x"] },
///     ]"#;
/// let game = counterfold::format::read_moves("pennies.toml", text, &[("stake", "5")])?;
/// assert_eq!(game.infoset_counts(), [1, 2]);
/// # Ok::<(), counterfold::Error>(())
/// ```
pub fn read_moves(file: &str, text: &str, params: &[(&str, &str)]) -> Result<Extensive> {
    check_length(file, text, MAX_BYTES, "a moves file; put a large table in a .csv file")?;
    let text = source::repaired(text);
    let read = || {
        let root = source::parse(&text)?;
        play::tree(&Rules::read(Item { value: &root, text: &text }, params)?)
    };
    read().map_err(|fault| fault.into_error(file, &text))
}
