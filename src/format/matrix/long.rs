//! A long table: one row for each pair of strategies, with one payoff or two.

use rustc_hash::{FxHashMap, FxHashSet};

use super::grid::{counts_up, first_row_of_numbers, used_columns};
use super::table::{Cell, Payoffs, Table};
use crate::Result;
use crate::format::sheet::{Row, Sheet, cell_label, is_number};
use crate::format::text::excerpt;

/// How headings start that name a column of strategies, and one of payoffs.
const STRATEGY_WORDS: [&str; 6] = ["row", "col", "player", "strateg", "action", "move"];
const PAYOFF_WORDS: [&str; 7] = ["pay", "value", "util", "gain", "profit", "reward", "score"];

/// Rows that may be a long table, as strategies repeat in two of their columns.
pub(super) struct Long<'a> {
    header: Option<&'a Row>,
    rows: &'a [Row],
    /// The columns that name each player's strategy.
    keys: [usize; 2],
    /// One column, or two.
    payoffs: Vec<usize>,
    /// Each player's strategies, in the order of their first use.
    labels: [Vec<&'a str>; 2],
    /// For each row, its two strategies.
    profiles: Vec<[usize; 2]>,
}

impl<'a> Long<'a> {
    pub(super) fn find(rows: &'a [Row]) -> Option<Self> {
        let (above, rows) = rows.split_at(first_row_of_numbers(rows)?);
        let mut used = used_columns(rows);
        let header = above.last().filter(|row| row.width() > used[used.len() - 1]);
        // pandas writes its index first, under an empty heading.
        if header.is_some_and(|row| row.cell(used[0]).is_empty())
            && counts_up(rows.iter().map(|row| row.cell(used[0])))
        {
            used.remove(0);
        }
        let is_words = |column: usize| !rows.iter().any(|row| is_number(row.cell(column)));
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
        if !(1..=2).contains(&payoffs.len()) || !notes.iter().all(|&column| is_words(column)) {
            return None;
        }
        if is_headed(header, keys[0], &["col"]) && is_headed(header, keys[1], &["row"]) {
            keys.reverse();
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
        repeats.then(|| Self { header, rows, keys, payoffs: payoffs.to_vec(), labels, profiles })
    }

    /// Whether every pair of strategies has exactly one row.
    pub(super) fn is_complete(&self) -> bool {
        self.labels[0].len() * self.labels[1].len() == self.rows.len()
            && self.profiles.iter().collect::<FxHashSet<_>>().len() == self.rows.len()
    }

    pub(super) fn has_both_payoffs(&self) -> bool {
        self.payoffs.len() == 2
    }

    /// Whether the rows could not be meant as those of a matrix.
    pub(super) fn is_certain(&self) -> bool {
        let words = self.labels.iter().filter(|all| !all.iter().any(|l| is_number(l))).count();
        let is_named = |(&column, words): (&usize, &[&str])| is_headed(self.header, column, words);
        let named_keys = is_named((&self.keys[0], &["row"])) && is_named((&self.keys[1], &["col"]));
        let named_payoffs = is_named((&self.payoffs[0], &PAYOFF_WORDS))
            && !is_named((&self.keys[1], &PAYOFF_WORDS))
            && (self.labels[0].len() * self.labels[1].len()).abs_diff(self.rows.len()) <= 1;
        let hinted = self.keys.iter().all(|key| is_named((key, &STRATEGY_WORDS)))
            && !is_named((&self.payoffs[0], &STRATEGY_WORDS));
        // In six rows, two columns of payoffs hardly list every pair by accident.
        let is_long = self.header.is_some() && self.rows.len() >= 6;
        words == 2
            || named_keys
            || named_payoffs
            || (words == 1 || hinted || is_long) && self.is_complete()
    }

    pub(super) fn table(self, sheet: &Sheet<'_>) -> Result<Table<'a>> {
        let name = |[row, column]: [usize; 2]| {
            format!("({}, {})", excerpt(self.labels[0][row]), excerpt(self.labels[1][column]))
        };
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
        let payoffs = |&column: &usize| -> Payoffs<'a> {
            let found = found.clone();
            Box::new(move |first, second| Cell::at(found[&[first, second]], column))
        };
        Ok(Table {
            payoffs: self.payoffs.iter().map(payoffs).collect(),
            labels: self.labels.map(|all| all.iter().map(|l| cell_label(l).to_owned()).collect()),
        })
    }
}

/// Whether the heading of `column` holds a word that starts as one of `starts`.
fn is_headed(header: Option<&Row>, column: usize, starts: &[&str]) -> bool {
    let heading = header.map(|row| row.cell(column).to_lowercase()).unwrap_or_default();
    let mut words = heading.split(|c: char| !c.is_alphabetic());
    words.any(|word| starts.iter().any(|start| word.starts_with(start)))
}
