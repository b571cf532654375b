//! The payoff tables of a moves file.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::fault::Fault;
use super::source::Item;
use super::value::Value;
use crate::Rational;

/// The most choices that pick one cell.
const MAX_INDICES: usize = 60;

/// Payoffs by the choices that lead to them.
pub(super) struct Table {
    pub(super) name: String,
    cells: FxHashMap<Vec<Value>, Rational>,
    /// The numbers of choices that pick a cell. A table need not use the same number throughout.
    depths: BTreeSet<usize>,
}

impl Table {
    pub(super) fn read(name: &str, item: Item<'_>) -> Result<Self, Fault> {
        let mut table =
            Self { name: name.to_owned(), cells: FxHashMap::default(), depths: BTreeSet::new() };
        table.fill(&mut Vec::new(), item)?;
        table.depths = table.cells.keys().map(Vec::len).collect();
        Ok(table)
    }

    pub(super) fn cell(&self, choices: &[Value]) -> Option<&Rational> {
        self.cells.get(choices)
    }

    /// A player's number in a cell that lists one for each player.
    pub(super) fn share(&self, choices: &[Value], player: usize) -> Option<&Rational> {
        self.cell(&[choices, &[Value::Number((player as i64 + 1).into())]].concat())
    }

    /// Whether `count` choices always leave a list, and never a number.
    pub(super) fn has_lists_at(&self, count: usize) -> bool {
        self.depths.contains(&(count + 1)) && !self.depths.contains(&count)
    }

    /// Whether every such list has exactly one number for each of `players`.
    pub(super) fn fits_players(&self, count: usize, players: usize) -> bool {
        let is_full = |key: &Vec<Value>| {
            let [last, next] = [players - 1, players].map(|at| self.share(&key[..count], at));
            last.is_some() && next.is_none()
        };
        self.cells.keys().filter(|key| key.len() == count + 1).all(is_full)
    }

    /// A list is indexed from 1, and a TOML table by its keys, as in `"rock, paper" = -1`. TOML's
    /// own limit on nesting bounds the recursion.
    fn fill(&mut self, choices: &mut Vec<Value>, item: Item<'_>) -> Result<(), Fault> {
        let depth = choices.len();
        if depth > MAX_INDICES {
            return Err(item.fault(format!("over {MAX_INDICES} indices to a table, the limit")));
        }
        if let Some(list) = item.as_list() {
            for (position, inner) in (1..).zip(list) {
                choices.push(Value::Number(position.into()));
                self.fill(choices, inner)?;
                choices.pop();
            }
        } else if item.is_table() {
            for entry in item.entries()? {
                for choice in entry.key.split(',') {
                    choices.push(Value::of(choice, entry.offset)?);
                }
                self.fill(choices, entry.item)?;
                choices.truncate(depth);
            }
        } else if self.cells.insert(choices.clone(), item.number()?).is_some() {
            return Err(item.fault("this cell of the table is given twice; keep one"));
        }
        Ok(())
    }
}
