//! What an export is made of.

use crate::Result;

/// One information set.
pub(in crate::strategy) struct Row<'a> {
    pub player: usize,
    pub key: &'a str,
    pub actions: &'a [String],
    pub probabilities: &'a [f64],
}

/// Takes a row, and says whether it wants another.
pub(super) type Visitor<'a> = dyn FnMut(Row) -> Result<bool> + 'a;
