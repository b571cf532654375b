//! Files that list probabilities at information sets: whole strategies, and locks.
//!
//! `docs/strategy-files.md` describes the formats.

mod clause;
mod csv;
mod file;
mod heading;
mod item;
mod json;
mod lock;
mod sets;
mod table;

pub(crate) use file::{Listing, MEMORY_PER_BYTE};
pub(crate) use heading::Heading;
pub(crate) use item::poker_word;
pub use lock::Lock;
pub(crate) use sets::Sets;
pub(crate) use table::{PokerTable, UNLISTED, widen};
