//! Strategy files in CSV: a row for each action, or a column for each.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::heading::Heading;
use super::item::{ActionLists, Item, read_player, read_probability};
use crate::format::escape::plain;
use crate::format::sheet::{Row, Sheet, cell_label};
use crate::words::unknown;
use crate::{Error, Result};

const TO_IGNORE: &str = "To have a column ignored, call it `note`";

/// What each column holds.
#[derive(Default)]
struct Columns {
    player: Option<usize>,
    infoset: Option<usize>,
    history: Option<usize>,
    hand: Option<usize>,
    board: Option<usize>,
    action: Option<usize>,
    probability: Option<usize>,
    game: Option<usize>,
    /// The rest, which are actions if there is no `action` column.
    others: Vec<(usize, String)>,
    width: usize,
}

impl Columns {
    /// `None` unless `row` is a header.
    fn of(row: &Row) -> Option<Self> {
        let mut columns = Self { width: row.width(), ..Self::default() };
        for (index, cell) in row.cells().enumerate().filter(|(_, cell)| !cell.is_empty()) {
            let column = match cell.to_lowercase().replace([' ', '_', '-'], "").as_str() {
                "player" => &mut columns.player,
                "infoset" | "informationset" | "infostate" => &mut columns.infoset,
                "history" => &mut columns.history,
                "hand" | "hands" | "range" => &mut columns.hand,
                "board" => &mut columns.board,
                "action" | "actions" => &mut columns.action,
                "probability" | "probabilities" | "prob" | "frequency" | "freq" => {
                    &mut columns.probability
                }
                "game" => &mut columns.game,
                "note" | "notes" | "comment" | "comments" | "remark" | "remarks" => continue,
                _ => {
                    columns.others.push((index, cell_label(cell).to_owned()));
                    continue;
                }
            };
            column.get_or_insert(index);
        }
        let names_sets = columns.infoset.or(columns.history.and(columns.hand)).is_some();
        (names_sets && columns.width > 1).then_some(columns)
    }

    /// A column that is not known, where it may be meant as one that is absent.
    fn doubtful(&self) -> Option<&(usize, String)> {
        let is_absent = self.probability.is_none() || self.infoset.or(self.board).is_none();
        self.others.first().filter(|_| self.action.is_some() && is_absent)
    }

    fn key(&self, row: &Row) -> String {
        let cell = |column: Option<usize>| column.map_or("", |column| cell_label(row.cell(column)));
        match self.infoset {
            Some(_) => cell(self.infoset).to_owned(),
            None => [self.history, self.hand, self.board].map(cell).join(":"),
        }
    }
}

pub(super) fn read(file: &str, text: &str) -> Result<(Heading, Vec<Item>)> {
    let no_header = || {
        Error::Invalid(format!(
            "{file} is not a strategy: it is not JSON, and has no CSV header such as \
             `player,infoset,action,probability` or `history,range,board,action`"
        ))
    };
    let sheet = Sheet::with_header(file, text, |row| Columns::of(row).is_some());
    let sheet = sheet.ok_or_else(no_header)?;
    let mut rows = sheet.rows();
    let (columns, header) =
        rows.find_map(|row| Some((Columns::of(&row)?, row))).ok_or_else(no_header)?;
    if let Some((column, name)) = columns.doubtful() {
        let known =
            ["player", "infoset", "history", "range", "board", "action", "probability", "note"];
        let message = format!("{}. {TO_IGNORE}", unknown("column", name, &known));
        return Err(sheet.error(&header, *column, plain(&message)));
    }
    let mut reader = Reader { sheet, columns, heading: None, groups: Groups::default() };
    rows.try_for_each(|row| reader.read(&row))?;
    Ok((reader.heading.unwrap_or_default(), reader.groups.finish()))
}

struct Reader<'a> {
    sheet: Sheet<'a>,
    columns: Columns,
    heading: Option<Heading>,
    groups: Groups,
}

impl Reader<'_> {
    fn read(&mut self, row: &Row) -> Result<()> {
        let columns = &self.columns;
        if row.cell(0).starts_with('#') && (row.width() == 1 || columns.infoset != Some(0)) {
            return Ok(());
        }
        if row.width() > columns.width {
            let message = "this row has more cells than the header; put quotes around a range or \
                           a number that holds a comma";
            return Err(self.sheet.error(row, columns.width, message));
        }
        if self.heading.is_none() {
            self.heading = self.cell(row, columns.game, read_heading)?;
        }
        let mut choices = Vec::new();
        if let Some(action) = columns.action {
            let probability = self.cell(row, columns.probability, read_probability)?;
            choices.push((cell_label(row.cell(action)), probability.unwrap_or(1.0)));
        } else {
            for (column, label) in &columns.others {
                let read = |cell: &str| {
                    read_probability(cell).map_err(|error| {
                        Error::Invalid(format!("as the action `{label}`, {error}. {TO_IGNORE}"))
                    })
                };
                let probability = self.cell(row, Some(*column), read)?;
                choices.extend(probability.map(|p| (label.as_str(), p)));
            }
            // Zeros alone forbid their actions. Beside others they may stand for ones that are not legal.
            if choices.iter().any(|choice| choice.1 != 0.0) {
                choices.retain(|choice| choice.1 != 0.0);
            }
        }
        let player = self.cell(row, columns.player, read_player)?;
        self.groups.add(player, columns.key(row), row.offset(), &choices);
        Ok(())
    }

    /// Reads a cell, unless it is blank or the file has no such column.
    fn cell<T>(
        &self,
        row: &Row,
        column: Option<usize>,
        read: impl Fn(&str) -> Result<T>,
    ) -> Result<Option<T>> {
        let column = column.filter(|&column| !row.cell(column).is_empty());
        let read = |column| {
            read(row.cell(column))
                .map_err(|error| self.sheet.error(row, column, plain(&error.to_string())))
        };
        column.map(read).transpose()
    }
}

/// A game's name, or the JSON format's heading in one cell.
fn read_heading(cell: &str) -> Result<Heading> {
    if !cell.starts_with('{') {
        return Ok(Heading { game: Some(cell_label(cell).to_owned()), ..Heading::default() });
    }
    let keys = serde_json::from_str(cell)
        .map_err(|error| Error::Invalid(format!("the game is not valid JSON: {error}")))?;
    Heading::from_json(&keys)
}

/// Gathers the rows of each information set, wherever sorting has put them.
#[derive(Default)]
struct Groups {
    items: Vec<Item>,
    /// Each item's labels, as indices into `labels`.
    named: Vec<Vec<u32>>,
    by_key: HashTable<usize>,
    labels: Vec<String>,
    by_label: FxHashMap<String, u32>,
}

impl Groups {
    fn add(&mut self, player: Option<usize>, key: String, offset: usize, choices: &[(&str, f64)]) {
        let Self { items, named, by_key, labels, by_label } = self;
        let identity = |index: &usize| (items[*index].player, &*items[*index].key);
        let hash = FxBuildHasher.hash_one((player, &*key));
        let is_same = |index: &usize| identity(index) == (player, &*key);
        let index = match by_key.entry(hash, is_same, |i| FxBuildHasher.hash_one(identity(i))) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => {
                new.insert(items.len());
                let probabilities = Vec::new();
                items.push(Item { player, key: key.into(), labels: None, probabilities, offset });
                named.push(Vec::new());
                items.len() - 1
            }
        };
        for &(label, probability) in choices {
            if !by_label.contains_key(label) {
                by_label.insert(label.to_owned(), labels.len() as u32);
                labels.push(label.to_owned());
            }
            named[index].push(by_label[label]);
            items[index].probabilities.push(probability);
        }
    }

    fn finish(mut self) -> Vec<Item> {
        let mut action_lists = ActionLists::default();
        for (item, named) in self.items.iter_mut().zip(self.named) {
            let labels: Vec<_> = named.iter().map(|&i| self.labels[i as usize].clone()).collect();
            item.labels = Some(action_lists.share(&labels));
        }
        self.items
    }
}
