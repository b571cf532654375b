//! The tokens and the header that Gambit's .efg and .nfg formats share.

use std::fmt;
use std::ops::Range;

use deunicode::deunicode;

use super::escape::plain;
use super::text::{excerpt, locate, syntax_error};
use crate::game::extensive::{Builder, MAX_ACTIONS, distinct_names};
use crate::{Error, Rational, Result};

/// A reader of tokens. It always rests on the start of one, or on the end of the text.
pub(crate) struct Tokens<'a> {
    file: &'a str,
    text: &'a str,
    offset: usize,
}

impl<'a> Tokens<'a> {
    pub(crate) fn new(file: &'a str, text: &'a str) -> Self {
        let mut tokens = Self { file, text, offset: 0 };
        tokens.advance(text.len() - text.trim_start_matches('\u{feff}').len());
        tokens
    }

    /// The tokens in one part of a file.
    pub(super) fn within(file: &'a str, text: &'a str, part: Range<usize>) -> Self {
        let mut tokens = Self { file, text: &text[..part.end], offset: 0 };
        tokens.advance(part.start);
        tokens
    }

    pub(super) fn offset(&self) -> usize {
        self.offset
    }

    fn rest(&self) -> &'a str {
        &self.text[self.offset..]
    }

    fn advance(&mut self, bytes: usize) {
        self.offset = self.text.len() - self.rest()[bytes..].trim_start().len();
    }

    pub(super) fn at_end(&self) -> bool {
        self.rest().is_empty()
    }

    pub(super) fn at(&self, symbol: char) -> bool {
        self.rest().starts_with(symbol)
    }

    pub(super) fn at_string(&self) -> bool {
        self.rest().starts_with(['"', '\u{201c}'])
    }

    /// Passes `symbol` if it is next.
    pub(super) fn skip(&mut self, symbol: char) -> bool {
        let found = self.at(symbol);
        if found {
            self.advance(symbol.len_utf8());
        }
        found
    }

    pub(super) fn open(&mut self, what: &str) -> Result<()> {
        if self.skip('{') { Ok(()) } else { Err(self.expected(&format!("`{{` before {what}"))) }
    }

    /// The next run of characters up to a space or a symbol, without passing it.
    pub(super) fn peek_word(&self) -> &'a str {
        let ends = |c: char| c.is_whitespace() || matches!(c, '{' | '}' | '"' | ',' | '\u{201c}');
        self.rest().split(ends).next().unwrap_or_default()
    }

    /// Passes one of `words`, in either case, and gives its position among them.
    pub(super) fn keyword(&mut self, words: &[&str], what: &str) -> Result<usize> {
        let word = self.peek_word();
        let found = words.iter().position(|known| known.eq_ignore_ascii_case(word));
        let found = found.ok_or_else(|| self.expected(what))?;
        self.advance(word.len());
        Ok(found)
    }

    pub(super) fn integer(&mut self, what: &str) -> Result<u64> {
        let word = self.peek_word();
        let integer = word.parse().map_err(|_| self.expected(what))?;
        self.advance(word.len());
        Ok(integer)
    }

    pub(super) fn number(&mut self, what: &str) -> Result<Rational> {
        let word = self.peek_word();
        if word.is_empty() {
            return Err(self.expected(what));
        }
        let number = word.parse().map_err(|error| self.locate(self.offset, error))?;
        self.advance(word.len());
        Ok(number)
    }

    /// A quoted string. As in Gambit, `\"` is a quote and any other backslash is itself.
    pub(super) fn string(&mut self, what: &str) -> Result<String> {
        let (open, close) = if self.at('"') { ('"', '"') } else { ('\u{201c}', '\u{201d}') };
        let Some(body) = self.rest().strip_prefix(open) else {
            return Err(self.expected(&format!("{what} in double quotes")));
        };
        let end = body.match_indices(close).find(|&(at, _)| !body[..at].ends_with('\\'));
        let (end, _) = end.ok_or_else(|| self.error(self.offset, "this quote is never closed"))?;
        self.advance(open.len_utf8() + end + close.len_utf8());
        Ok(body[..end].replace("\\\"", "\""))
    }

    /// A string if one is next, and else the empty one.
    pub(super) fn optional_string(&mut self) -> Result<String> {
        if self.at_string() { self.string("a name") } else { Ok(String::new()) }
    }

    /// The items of a list whose `{` is passed, and its `}`. Commas between them are optional.
    pub(super) fn items<T>(&mut self, item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.items_within(MAX_ACTIONS, item)
    }

    /// The same, for a list that may have up to `limit` items.
    pub(super) fn items_within<T>(
        &mut self,
        limit: usize,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.skip('}') {
            if items.len() == limit {
                let message = format!("a list has more than {limit} items, the limit");
                return Err(self.error(self.offset, message));
            }
            items.push(item(self)?);
            self.skip(',');
        }
        Ok(items)
    }

    /// A list of strings in braces.
    pub(super) fn names(&mut self, what: &str) -> Result<Vec<String>> {
        self.open(what)?;
        let expected = format!("`}}` or one of {what}");
        self.items(|tokens| tokens.string(&expected))
    }

    /// One payoff for each player, and the `}` after them.
    pub(super) fn payoffs(&mut self, players: usize) -> Result<Vec<Rational>> {
        let start = self.offset;
        let payoffs = self.items(|tokens| tokens.number("a payoff or `}`"))?;
        if payoffs.len() != players {
            let count = payoffs.len();
            let hint = if count > players { "; decimals need a point, not a comma" } else { "" };
            let message = format!("expected one payoff for each of {players} players, not {count}");
            return Err(self.error(start, message + hint));
        }
        Ok(payoffs)
    }

    /// Reads `EFG 2 R "title" { "players" }` or its like, and starts that game.
    pub(super) fn header(&mut self, format: &str, version: &str) -> Result<Builder> {
        let start = format!("the file to start with `{format} {version} R`");
        self.keyword(&[format], &start)?;
        self.keyword(&[version], &start)?;
        self.keyword(&["R", "D"], &start)?;
        let title = self.string("the title")?;
        let offset = self.offset;
        let players = self.names("the players' names")?;
        Builder::new(title, players).map_err(|error| self.locate(offset, error))
    }

    pub(super) fn expected(&self, what: &str) -> Error {
        let found = match (self.peek_word(), self.rest().chars().next()) {
            (_, None) => "the end of the file".to_owned(),
            ("", Some(symbol)) => format!("`{symbol}`"),
            (word, _) => format!("`{}`", excerpt(word)),
        };
        let offset = if self.at_end() { self.text.trim_end().len() } else { self.offset };
        self.error(offset, format!("expected {what}, but found {found}"))
    }

    pub(super) fn error(&self, offset: usize, message: impl Into<String>) -> Error {
        syntax_error(self.file, self.text, offset, message)
    }

    pub(super) fn locate(&self, offset: usize, error: Error) -> Error {
        locate(self.file, self.text, offset, error)
    }
}

/// `label` as Gambit 16.7 and OpenSpiel both read it. Gambit takes only printable ASCII with single
/// inner spaces, and reads on past a final backslash. OpenSpiel has no escape for a quote.
pub(crate) fn portable_label(label: &str) -> String {
    let text = plain(&deunicode(&plain(label))).replace('"', "''");
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    text.strip_suffix('\\').map_or(text.clone(), |start| format!("{start}/"))
}

/// Portable labels for a list of distinct ones. Two that would become the same are numbered.
pub(super) fn portable_labels(labels: &[String]) -> Vec<String> {
    distinct_names(labels.iter().map(|label| portable_label(label)).collect())
}

/// Writes a [portable label](portable_label) in quotes.
pub(super) struct Quoted<'a>(pub(super) &'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "\"{}\"", portable_label(self.0))
    }
}

/// Writes [portable labels](portable_labels) in braces.
pub(super) struct QuotedList<'a>(pub(super) &'a [String]);

impl fmt::Display for QuotedList<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("{")?;
        portable_labels(self.0).iter().try_for_each(|name| write!(formatter, " \"{name}\""))?;
        formatter.write_str(" }")
    }
}
