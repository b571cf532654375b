//! What an export is made of.

use crate::Result;

/// One information set.
pub(in crate::strategy) struct Row<'a> {
    pub player: usize,
    pub key: &'a str,
    pub actions: &'a [String],
    pub probabilities: &'a [f64],
    pub figures: RowFigures<'a>,
}

/// What an export with values adds.
#[derive(Clone, Copy, Default)]
pub(in crate::strategy) struct RowFigures<'a> {
    pub values: Option<&'a [f64]>,
    /// Above 0 where they are sampled.
    pub error: f64,
    pub weight: Option<f64>,
    pub equity: Option<f64>,
}

/// Takes a row, and says whether it wants another.
pub(super) type Visitor<'a> = dyn FnMut(Row) -> Result<bool> + 'a;
