//! A long table: one row for each pair of strategies, with one payoff or two.

use rustc_hash::{FxHashMap, FxHashSet};

use super::grid::{counts_up, first_row_of_numbers, used_columns};
use super::pairs::{is_pair, is_plainly_pair, split};
use super::table::{Cell, Payoffs, Table};
use crate::Result;
use crate::format::sheet::{Row, Sheet, cell_label, is_number};
use crate::format::text::excerpt;

/// How headings start that name a column of strategies, and one of payoffs.
const STRATEGY_WORDS: [&str; 6] = ["row", "col", "player", "strateg", "action", "move"];
const PAYOFF_WORDS: [&str; 7] = ["pay", "value", "util", "gain", "profit", "reward", "score"];
/// The headings of a column that only numbers the rows. pandas writes the first two.
const INDEX_WORDS: [&str; 5] = ["", "unnamed: 0", "id", "index", "#"];

/// The most rows with no payoff that are sought above the first that has one.
const MOST_UNPAID: usize = 100;

/// Rows that may be a long table, as strategies repeat in two of their columns.
pub(super) struct Long<'a> {
    header: Option<&'a Row>,
    rows: &'a [Row],
    /// The columns that name each player's strategy.
    keys: [usize; 2],
    /// The columns of numbers: at least one.
    payoffs: Vec<usize>,
    /// Whether the only such column has a pair in each cell.
    pub(super) has_pairs: bool,
    /// Each player's strategies, in the order of their first use.
    labels: [Vec<&'a str>; 2],
    /// For each row, its two strategies.
    profiles: Vec<[usize; 2]>,
}

impl<'a> Long<'a> {
    pub(super) fn find(rows: &'a [Row]) -> Option<Self> {
        let first_pair = || rows.iter().position(|row| row.cells().any(is_pair));
        let first = [first_row_of_numbers(rows), first_pair()].into_iter().flatten().min()?;
        // A row whose payoff is missing is no header, if its second strategy comes again.
        let second = used_columns(&rows[first..]).get(1).copied();
        let comes_again = |row: &&Row| {
            second.is_some_and(|c| {
                !row.cell(c).is_empty() && rows[first..].iter().any(|r| r.cell(c) == row.cell(c))
            })
        };
        let first =
            first - rows[..first].iter().rev().take(MOST_UNPAID).take_while(comes_again).count();
        let (above, rows) = rows.split_at(first);
        let mut used = used_columns(rows);
        let header = above.last().filter(|row| row.width() > used[used.len() - 1]);
        if header.is_some_and(|row| INDEX_WORDS.contains(&&*row.cell(used[0]).to_lowercase()))
            && counts_up(rows.iter().map(|row| row.cell(used[0])))
        {
            used.remove(0);
        }
        let cells = |column: usize| rows.iter().map(move |row| row.cell(column));
        let is_words = |column: usize| !cells(column).any(is_number);
        let last = *used.last()?;
        let has_pairs = used.len() == 3
            && cells(last).all(is_pair)
            && cells(last).any(is_plainly_pair)
            && !used[..2].iter().any(|&column| cells(column).any(is_pair));
        let is_words = |column: usize| is_words(column) && !(has_pairs && column == last);
        let (mut keys, rest) = match used[..] {
            [payoff, first, second]
                if is_headed(header, payoff, &PAYOFF_WORDS)
                    && !is_headed(header, second, &PAYOFF_WORDS) =>
            {
                ([first, second], vec![payoff])
            }
            [payoff, first, second] if is_words(first) && is_words(second) => {
                ([first, second], vec![payoff])
            }
            [first, second, ref rest @ ..] => ([first, second], rest.to_vec()),
            _ => return None,
        };
        let (payoffs, notes) = rest.split_at(rest.iter().take_while(|&&c| !is_words(c)).count());
        if payoffs.is_empty() || !notes.iter().all(|&column| is_words(column)) {
            return None;
        }
        let mut payoffs = payoffs.to_vec();
        for columns in [&mut keys[..], &mut payoffs[..]] {
            if matches!(*columns, [a, b] if is_headed(header, a, &["col"]) && is_headed(header, b, &["row"]))
            {
                columns.reverse();
            }
        }
        let (mut labels, mut known) = ([Vec::new(), Vec::new()], FxHashMap::default());
        let mut number = |player: usize, row: &'a Row| {
            let label = row.cell(keys[player]);
            *known.entry((player, label)).or_insert_with(|| {
                labels[player].push(label);
                labels[player].len() - 1
            })
        };
        let profiles = rows.iter().map(|row| [number(0, row), number(1, row)]).collect();
        let repeats = labels.iter().all(|labels| (2..rows.len()).contains(&labels.len()));
        let long = Self { header, rows, keys, payoffs, has_pairs, labels, profiles };
        let is_named = long.has_named_keys() && is_headed(header, long.payoffs[0], &PAYOFF_WORDS);
        (repeats || is_named).then_some(long)
    }

    fn has_named_keys(&self) -> bool {
        is_headed(self.header, self.keys[0], &["row"])
            && is_headed(self.header, self.keys[1], &["col"])
    }

    /// Whether every pair of strategies has exactly one row.
    pub(super) fn is_complete(&self) -> bool {
        self.labels[0].len() * self.labels[1].len() == self.rows.len()
            && self.profiles.iter().collect::<FxHashSet<_>>().len() == self.rows.len()
    }

    pub(super) fn payoff_count(&self) -> usize {
        self.payoffs.len() + usize::from(self.has_pairs)
    }

    /// The heading of the second column of numbers, if it does not seem to name a payoff as the
    /// first does. It may count the games played.
    pub(super) fn odd_heading(&self) -> Option<&'a str> {
        let (header, &[first, second]) = (self.header?, &self.payoffs[..]) else { return None };
        let stem = |column| header.cell(column).split(|c: char| !c.is_alphabetic()).next();
        let is_like = stem(first) == stem(second) || names_payoff(header.cell(second));
        (!is_like).then(|| header.cell(second))
    }

    /// Whether the rows could not be meant as those of a matrix.
    pub(super) fn is_certain(&self) -> bool {
        let words = self.labels.iter().filter(|all| !all.iter().any(|l| is_number(l))).count();
        let is_named = |(&column, words): (&usize, &[&str])| is_headed(self.header, column, words);
        let named_payoffs = is_named((&self.payoffs[0], &PAYOFF_WORDS))
            && !is_named((&self.keys[1], &PAYOFF_WORDS))
            && (self.labels[0].len() * self.labels[1].len()).abs_diff(self.rows.len()) <= 1;
        let hinted = self.keys.iter().all(|key| is_named((key, &STRATEGY_WORDS)))
            && !is_named((&self.payoffs[0], &STRATEGY_WORDS));
        // In six rows, two columns of payoffs hardly list every pair by accident.
        let is_long = self.header.is_some() && self.rows.len() >= 6;
        let is_likely = named_payoffs
            || (words == 1 || hinted || is_long || self.has_pairs) && self.is_complete();
        words == 2 || self.has_named_keys() || is_likely && self.payoffs.len() <= 2
    }

    pub(super) fn table(self, sheet: &Sheet<'_>) -> Result<Table<'a>> {
        let name = |[row, column]: [usize; 2]| {
            format!("({}, {})", excerpt(self.labels[0][row]), excerpt(self.labels[1][column]))
        };
        if let Some(&third) = self.payoffs.get(2) {
            let message = "this table has a row for each pair of strategies, and more than two \
                           numbers in each; keep only player 1's payoff, or both players'";
            return Err(sheet.error(&self.rows[0], third, message));
        }
        let mut found = FxHashMap::default();
        for (row, &profile) in self.rows.iter().zip(&self.profiles) {
            if found.insert(profile, row).is_some() {
                let message = format!("{} has a row already; keep one", name(profile));
                return Err(sheet.error(row, self.keys[0], message));
            }
        }
        let [height, width] = [self.labels[0].len(), self.labels[1].len()];
        let mut all = (0..height).flat_map(|row| (0..width).map(move |column| [row, column]));
        if let Some(missing) = all.find(|profile| !found.contains_key(profile)) {
            let message = format!(
                "this table has a row for each pair of strategies, but none for {}; add it",
                name(missing)
            );
            return Err(sheet.error(&self.rows[self.rows.len() - 1], 0, message));
        }
        let payoffs = |player: usize| -> Payoffs<'a> {
            let (found, has_pairs) = (found.clone(), self.has_pairs);
            let column = self.payoffs[if has_pairs { 0 } else { player }];
            Box::new(move |first, second| {
                let cell = Cell::at(found[&[first, second]], column);
                let pair = has_pairs.then(|| split(cell.text)).flatten();
                Cell { text: pair.map_or(cell.text, |pair| pair[player]), ..cell }
            })
        };
        Ok(Table {
            payoffs: (0..self.payoff_count()).map(payoffs).collect(),
            labels: self.labels.map(|all| all.iter().map(|l| cell_label(l).to_owned()).collect()),
        })
    }
}

/// Whether the heading of `column` holds a word that starts as one of `starts`.
fn is_headed(header: Option<&Row>, column: usize, starts: &[&str]) -> bool {
    header.is_some_and(|row| has_word(row.cell(column), starts))
}

/// Whether a heading such as `payoff_1` or `u2` names a player's payoff.
pub(super) fn names_payoff(heading: &str) -> bool {
    has_word(heading, &PAYOFF_WORDS) || matches!(heading.as_bytes(), [b'u' | b'U', b'0'..=b'9'])
}

fn has_word(heading: &str, starts: &[&str]) -> bool {
    let heading = heading.to_lowercase();
    let mut words = heading.split(|c: char| !c.is_alphabetic());
    words.any(|word| starts.iter().any(|start| word.starts_with(start)))
}
