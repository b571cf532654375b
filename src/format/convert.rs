//! Writes a tree in any of the formats, and says what did not carry over.

use std::io::Write;

use super::efg::{Fractions, write_efg_with};
use super::gambit::portable_label;
use super::{write_csv, write_nfg};
use crate::game::{Extensive, NormalForm};
use crate::{Error, Result};

/// A format that a game can be written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Conversion {
    /// Gambit's tree format.
    Efg {
        /// Whether a fraction that is too long for OpenSpiel becomes a rounded decimal.
        round: bool,
    },
    /// Gambit's format for the normal form.
    Nfg {
        /// Whether to write the [reduced](NormalForm::reduced) form.
        reduced: bool,
    },
    /// The normal form of a two-player game as a matrix.
    Csv {
        /// Whether to write the [reduced](NormalForm::reduced) form.
        reduced: bool,
    },
}

/// Writes `game` to `out`, and gives notes on anything that other programs will see differently.
///
/// ```
/// use counterfold::format::{Conversion, convert};
///
/// let (game, mut text) = (counterfold::Definition::new("kuhn")?.tree()?, Vec::new());
/// assert!(convert(&game, Conversion::Nfg { reduced: true }, &mut text)?.is_empty());
/// assert!(text.starts_with(b"NFG 1 R"));
/// # Ok::<(), counterfold::Error>(())
/// ```
pub fn convert(game: &Extensive, conversion: Conversion, out: impl Write) -> Result<Vec<String>> {
    let form = |reduced| if reduced { NormalForm::reduced(game) } else { NormalForm::full(game) };
    let mut notes = Vec::new();
    match conversion {
        Conversion::Csv { reduced } => return write_csv(&form(reduced)?, out).map(|()| notes),
        Conversion::Nfg { reduced } => {
            write_nfg(&form(reduced)?, out).map_err(Error::io("write"))?
        }
        Conversion::Efg { round } => {
            let fractions = if round { Fractions::Rounded } else { Fractions::Exact };
            let long = write_efg_with(game, fractions, out).map_err(Error::io("write"))?;
            notes.extend((long > 0 && !round).then(|| {
                format!("{long} fractions are exact but too long for OpenSpiel; ‹round› writes them as decimals")
            }));
        }
    }
    let mut labels = game.player_names().iter().chain(game.action_names());
    notes.extend(labels.find(|label| portable_label(label) != **label).map(|label| {
        let portable = portable_label(label);
        format!(
            "Gambit takes only plain ASCII labels, so `{label:.60}` is written as `{portable:.60}`"
        )
    }));
    Ok(notes)
}
