//! Gambit's .efg format: a game tree, node by node in depth-first order.

mod read;
mod write;

pub(crate) use read::read;
pub use read::read_efg;
pub use write::write_efg;
pub(super) use write::{Fractions, write_efg_with};
