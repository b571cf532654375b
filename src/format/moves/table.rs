//! The payoff tables of a moves file.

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
    pub(super) cells: FxHashMap<Vec<Value>, Rational>,
}

impl Table {
    pub(super) fn read(name: &str, item: Item<'_>) -> Result<Self, Fault> {
        let mut table = Self { name: name.to_owned(), cells: FxHashMap::default() };
        table.fill(&mut Vec::new(), item)?;
        Ok(table)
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
