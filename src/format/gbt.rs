//! The .gbt files of Gambit's editor, which wrap the text of an .efg or .nfg file in XML.

use super::gambit::Tokens;
use super::text::syntax_error;
use super::{efg, nfg};
use crate::Result;
use crate::game::Extensive;

/// Gambit writes the game between its tags with no escapes, so an XML parser would refuse a label
/// that holds `<` or `&`.
pub(crate) fn read(file: &str, text: &str, memory: u64) -> Result<Extensive> {
    let inside = |tag: &str| {
        let start = text.find(&format!("<{tag}>"))? + tag.len() + "<>".len();
        let length = text[start..].rfind(&format!("</{tag}>"))?;
        Some(Tokens::within(file, text, start..start + length))
    };
    match (inside("efgfile"), inside("nfgfile")) {
        (Some(tokens), _) => efg::read(tokens, memory),
        (_, Some(tokens)) => nfg::read(tokens, memory),
        _ => {
            let message =
                "found no <efgfile> or <nfgfile>; export the game from Gambit as .efg or .nfg";
            Err(syntax_error(file, text, 0, message))
        }
    }
}
