//! Files that list probabilities at information sets: whole strategies, and locks.
//!
//! `docs/strategy-files.md` describes the formats.

mod csv;
mod file;
mod heading;
mod item;
mod json;
mod keyed_table;
mod lock;
mod poker_rule;
mod poker_table;

pub(crate) use file::{MEMORY_PER_BYTE, StrategyFile};
pub(crate) use heading::Heading;
pub(crate) use keyed_table::KeyedTable;
pub use lock::Lock;
pub(crate) use poker_table::{PokerTable, widen};
