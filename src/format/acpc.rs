//! The reader of ACPC `.game` definitions.
//!
//! It takes what the ACPC dealer takes, but where the dealer would skip a line in silence, it reads
//! the line or refuses it. One key is ours: `ranking = three-card`.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::text::check_length;
use crate::game::poker::betting::{MAX_PLAYERS, MAX_ROUND_ACTIONS, MAX_ROUNDS};
use crate::game::poker::cards::Card;
use crate::game::poker::rules::{Ranking, Round, Rules};
use crate::words::unknown;
use crate::{Error, Result};

/// The largest number in a definition, as for the dealer.
pub(crate) const MAX_CHIPS: usize = i32::MAX as usize;
/// The largest file. A definition takes a few hundred bytes.
const MAX_BYTES: usize = 1 << 20;
const MAX_PRIVATE_CARDS: usize = 3;
const MAX_BOARD_CARDS: usize = 7;

const KEYS: [&str; 14] = [
    "limit",
    "nolimit",
    "numPlayers",
    "numRounds",
    "blind",
    "stack",
    "raiseSize",
    "firstPlayer",
    "maxRaises",
    "numSuits",
    "numRanks",
    "numHoleCards",
    "numBoardCards",
    "ranking",
];

/// Reads a limit game. `file` names the text in errors.
pub(crate) fn parse(text: &str, file: &str) -> Result<Rules> {
    check_length(file, text, MAX_BYTES, "a poker definition")?;
    let definition = Definition::read(text, file)?;
    definition.check_limit()?;
    let players = definition.single("numPlayers", 2..=MAX_PLAYERS)?;
    let blinds = definition.list("blind", (players, "player"), 0..=MAX_CHIPS, None)?;
    let rounds = definition.rounds(players)?;
    let suits = definition.single("numSuits", 1..=4)? as u8;
    let ranks = definition.single("numRanks", 1..=13)? as u8;
    let in_deck = |card: &Card| card.rank() >= 13 - ranks && card.suit() >= 4 - suits;
    let big_blind = blinds.iter().max().filter(|&&blind| blind > 0);
    let rules = Rules {
        no_limit: None,
        rake: None,
        big_blind: big_blind.map_or(rounds[0].bet.max(1.0), |&blind| blind as f64),
        blinds: blinds.into_iter().map(|blind| blind as f64).collect(),
        rounds,
        deck: (0..52).map(Card).filter(in_deck).collect(),
        private_cards: definition.single("numHoleCards", 1..=MAX_PRIVATE_CARDS)?,
        board: Vec::new(),
        ranges: vec![None; players],
        ranking: definition.ranking()?,
    };
    definition.check_cards(&rules)?;
    definition.check_stacks(&rules)?;
    Ok(rules)
}

/// The words after a key, and where they stand.
struct Entry<'a> {
    line: usize,
    text: &'a str,
    values: Vec<&'a str>,
}

impl Entry<'_> {
    /// Such a comma may be meant as a part of one number, as in `0,5` or `1,000`.
    fn has_comma_between_digits(&self) -> bool {
        let mut triples = without_comment(self.text).as_bytes().windows(3);
        triples.any(|bytes| matches!(bytes, [b'0'..=b'9', b',', b'0'..=b'9']))
    }
}

struct Definition<'a> {
    file: &'a str,
    entries: BTreeMap<&'static str, Entry<'a>>,
}

impl<'a> Definition<'a> {
    fn read(text: &'a str, file: &'a str) -> Result<Self> {
        let mut definition = Self { file, entries: BTreeMap::new() };
        let is_start = |line: &str| split_key(line).0 == "gamedef";
        let is_key =
            |line: &str| KEYS.iter().any(|key| key.eq_ignore_ascii_case(&split_key(line).0));
        if !text.lines().any(|line| is_start(line) || is_key(line)) {
            return Err(Error::Invalid(format!(
                "{file} is not an ACPC poker definition, which is what a .game file must hold: it \
                 has no GAMEDEF line and none of the keys, such as numPlayers. Other games are \
                 read from .efg, .nfg, .csv and .toml files"
            )));
        }
        let mut before_start = text.lines().any(is_start);
        for (index, text) in text.lines().enumerate() {
            let (name, values) = split_key(text);
            let entry = Entry { line: index + 1, text, values };
            match KEYS.iter().find(|key| key.eq_ignore_ascii_case(&name)) {
                Some(key) => definition.add(key, entry)?,
                None if name == "endgamedef" => break,
                None if name == "gamedef" => before_start = false,
                None if name.is_empty() && entry.values.is_empty() => {}
                // A title above the definition.
                None if before_start && !text.contains('=') => {}
                None => return Err(definition.refuse_at(&entry, None, unknown_key(&name))),
            }
        }
        Ok(definition)
    }

    fn add(&mut self, key: &'static str, entry: Entry<'a>) -> Result<()> {
        if let Some(first) = self.entries.get(key).filter(|first| first.values != entry.values) {
            let message = format!("{key} has another value on line {}; keep one", first.line);
            return Err(self.refuse_at(&entry, None, message));
        }
        self.entries.insert(key, entry);
        Ok(())
    }

    /// An error at `value`, a part of the entry's line, or else at its key.
    fn refuse_at(&self, entry: &Entry, value: Option<&str>, message: String) -> Error {
        let place = value.unwrap_or(entry.text.trim_start());
        let offset = place.as_ptr().addr() - entry.text.as_ptr().addr();
        let column = entry.text[..offset].chars().count() + 1;
        Error::Syntax { file: self.file.to_owned(), line: entry.line, column, message }
    }

    fn refuse(&self, key: &str, message: String) -> Error {
        match self.entries.get(key) {
            Some(entry) => self.refuse_at(entry, None, message),
            None => Error::Invalid(format!("{}: {message}", self.file)),
        }
    }

    fn unsupported(&self, key: &str, message: &str) -> Error {
        Error::Unsupported(self.refuse(key, message.to_owned()).to_string())
    }

    fn numbers(&self, key: &str, allowed: RangeInclusive<usize>) -> Result<Vec<usize>> {
        let Some(entry) = self.entries.get(key) else { return Ok(Vec::new()) };
        let number = |&value: &&str| {
            value.parse().ok().filter(|number| allowed.contains(number)).ok_or_else(|| {
                let (low, high) = (allowed.start(), allowed.end());
                let message =
                    format!("{key} takes whole numbers from {low} to {high}, not `{value:.20}`");
                self.refuse_at(entry, Some(value), message)
            })
        };
        if entry.values.is_empty() {
            return Err(self.refuse(key, format!("{key} has no value")));
        }
        entry.values.iter().map(number).collect()
    }

    fn single(&self, key: &str, allowed: RangeInclusive<usize>) -> Result<usize> {
        match self.numbers(key, allowed)?[..] {
            [number] => Ok(number),
            [] => Err(self.refuse(key, format!("{key} is missing; add a line `{key} = N`"))),
            _ => Err(self.refuse(key, format!("{key} takes one number"))),
        }
    }

    /// One number for each of `count` players or rounds. Like the dealer, it ignores any more.
    fn list(
        &self,
        key: &str,
        (count, each): (usize, &str),
        allowed: RangeInclusive<usize>,
        default: Option<usize>,
    ) -> Result<Vec<usize>> {
        let mut numbers = self.numbers(key, allowed)?;
        let found = numbers.len();
        if found < count && default.is_none() {
            let message =
                format!("{key} needs {count} numbers, one for each {each}, but has {found}");
            return Err(self.refuse(key, message));
        }
        if found > count && self.entries[key].has_comma_between_digits() {
            let message = format!(
                "{key} needs {count} numbers, one for each {each}, but its commas make {found}; \
                 write whole numbers, with no decimal or thousands mark"
            );
            return Err(self.refuse(key, message));
        }
        numbers.resize(count, default.unwrap_or(0));
        Ok(numbers)
    }

    fn check_limit(&self) -> Result<()> {
        if self.entries.contains_key("nolimit") {
            let message =
                "no-limit games are not supported; write `limit` and give raiseSize and maxRaises";
            return Err(self.unsupported("nolimit", message));
        }
        match self.entries.get("limit") {
            Some(entry) if !entry.values.is_empty() => {
                Err(self.refuse("limit", "limit takes no value".into()))
            }
            _ => Ok(()),
        }
    }

    fn rounds(&self, players: usize) -> Result<Vec<Round>> {
        let each = (self.single("numRounds", 1..=MAX_ROUNDS)?, "round");
        let board_cards = self.list("numBoardCards", each, 0..=MAX_BOARD_CARDS, None)?;
        let bets = self.list("raiseSize", each, 0..=MAX_CHIPS, None)?;
        let caps = self.list("maxRaises", each, 0..=MAX_CHIPS, Some(MAX_CHIPS))?;
        let openers = self.list("firstPlayer", each, 1..=players, Some(1))?;
        if let Some(round) = (0..each.0).find(|&round| bets[round] == 0 && caps[round] > 0) {
            let message =
                format!("round {} raises by 0; give it a size, or maxRaises 0", round + 1);
            return Err(self.refuse("raiseSize", message));
        }
        let round = |index: usize| Round {
            board_cards: board_cards[index],
            bet: bets[index] as f64,
            cap: caps[index].min(MAX_ROUND_ACTIONS + 1 - players),
            opener: openers[index] - 1,
        };
        Ok((0..each.0).map(round).collect())
    }

    fn ranking(&self) -> Result<Ranking> {
        let name = self.entries.get("ranking").map(|entry| entry.values.join("-").to_lowercase());
        match name.as_deref() {
            None | Some("standard") => Ok(Ranking::Standard),
            Some("three-card") => Ok(Ranking::ThreeCard),
            _ => Err(self.refuse("ranking", "ranking is `standard` or `three-card`".into())),
        }
    }

    fn check_cards(&self, rules: &Rules) -> Result<()> {
        let public: usize = rules.rounds.iter().map(|round| round.board_cards).sum();
        if public > MAX_BOARD_CARDS {
            let message =
                format!("the board has {public} cards, but at most {MAX_BOARD_CARDS} are allowed");
            return Err(self.refuse("numBoardCards", message));
        }
        let (needed, held) = (public + rules.players() * rules.private_cards, rules.deck.len());
        if needed > held {
            let message = format!(
                "a hand takes {needed} cards, but the deck has {held}; raise numRanks or numSuits"
            );
            return Err(self.refuse("numRanks", message));
        }
        Ok(())
    }

    fn check_stacks(&self, rules: &Rules) -> Result<()> {
        if !self.entries.contains_key("stack") {
            return Ok(());
        }
        let stacks = self.list("stack", (rules.players(), "player"), 0..=MAX_CHIPS, None)?;
        let raises: f64 = rules.rounds.iter().map(|round| round.bet * round.cap as f64).sum();
        let most = rules.blinds.iter().copied().fold(0.0, f64::max) + raises;
        match stacks.iter().find(|&&stack| (stack as f64) < most) {
            None => Ok(()),
            Some(stack) => {
                let message = format!(
                    "a stack of {stack} can run out, as a hand can cost {most} chips, and all-in \
                     play is not supported; deepen the stacks, remove the line or lower maxRaises"
                );
                Err(self.unsupported("stack", &message))
            }
        }
    }
}

/// A line's key, as lower-case letters, and its values.
fn split_key(line: &str) -> (String, Vec<&str>) {
    let line = without_comment(line);
    let end = line.find(|c: char| "=:".contains(c)).or(line.find(|c: char| c.is_ascii_digit()));
    let (key, values) = line.split_at(end.or_else(|| end_of_ranking(line)).unwrap_or(line.len()));
    let is_gap = |c: char| c.is_whitespace() || "=:,;\u{feff}".contains(c);
    // A sign belongs to the number after it; other dashes join the words of a key.
    let (key, values) = match key.strip_suffix('-') {
        Some(key) => (key, &line[key.len()..]),
        None => (key, values),
    };
    let name = key.chars().filter(|&c| !is_gap(c) && !"-_".contains(c));
    let values = values.split(is_gap).filter(|value| !value.is_empty());
    (name.map(|c| c.to_ascii_lowercase()).collect(), values.collect())
}

fn without_comment(line: &str) -> &str {
    line.split_once('#').map_or(line, |(before, _)| before)
}

/// `ranking` is the one key whose value is a word, so without `=` no digit shows where it ends.
fn end_of_ranking(line: &str) -> Option<usize> {
    let (key, value) = line.trim_start().split_once(char::is_whitespace)?;
    key.eq_ignore_ascii_case("ranking").then(|| line.len() - value.len())
}

fn unknown_key(name: &str) -> String {
    if name.is_empty() {
        return "this line has no key; put a key's values on its own line".into();
    }
    unknown("key", name, &KEYS)
}
