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
    read(file, text, params, u64::MAX)
}

/// The keys and values of a TOML table of parameters, as they would be typed. A list is joined with
/// commas.
pub(crate) fn read_params(file: &str, text: &str) -> Result<Vec<(String, String)>> {
    check_length(file, text, MAX_BYTES, "a file of parameters")?;
    let text = source::repaired(text);
    let read = || {
        let root = source::parse(&text, "text such as a board or a range goes in quotes")?;
        let entries = Item { value: &root, text: &text }.entries()?;
        let typed = |entry: &source::Entry<'_>| {
            let parts = entry.item.list().into_iter().map(Item::as_typed);
            Ok((entry.key.to_owned(), parts.collect::<Result<Vec<_>, _>>()?.join(",")))
        };
        entries.iter().map(typed).collect::<Result<_, fault::Fault>>()
    };
    read().map_err(|fault| fault.into_error(file, &text))
}

/// The same as [`read_moves`], in at most `memory` bytes.
pub(crate) fn read(
    file: &str,
    text: &str,
    params: &[(&str, &str)],
    memory: u64,
) -> Result<Extensive> {
    check_length(file, text, MAX_BYTES, "a moves file; put a large table in a .csv file")?;
    let text = source::repaired(text);
    let read = || {
        let hint = "words, fractions and formulas go in quotes, as in \"1/3\", and each move \
                    starts with [[move]]";
        let root = source::parse(&text, hint)?;
        play::tree(&Rules::read(Item { value: &root, text: &text }, params)?, memory)
    };
    read().map_err(|fault| fault.into_error(file, &text))
}
