//! The settings of the vector engine, and the tables that they call for.

use std::str::FromStr;

use super::kernel::{Format, LANES, Rounding, Step};
use crate::cfr::Algorithm;
use crate::words::unknown;
use crate::{Error, Result};

/// How the poker engine stores its tables.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Precision {
    /// 32-bit floating point.
    #[default]
    F32,
    /// 16-bit codes, with about three significant digits: half the memory.
    I16,
}

impl Precision {
    const ALL: [Self; 2] = [Self::F32, Self::I16];

    /// The name on the command line, which `parse` reads.
    pub fn name(self) -> &'static str {
        match self {
            Self::F32 => "f32",
            Self::I16 => "i16",
        }
    }
}

impl FromStr for Precision {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let found =
            Self::ALL.into_iter().find(|kind| kind.name().eq_ignore_ascii_case(text.trim()));
        found.ok_or_else(|| Error::Invalid(unknown("precision", text, &Self::ALL.map(Self::name))))
    }
}

/// What fixes the mathematics of a run on the vector engine.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Options {
    pub algorithm: Algorithm,
    pub precision: Precision,
}

/// A player's tables, in the order in which they are stored and saved.
pub(super) const REGRETS: usize = 0;
pub(super) const AVERAGE: usize = 1;
pub(super) const FORECAST: usize = 2;

impl Options {
    /// How many tables each player has.
    pub(super) fn tables(&self) -> usize {
        2 + usize::from(self.algorithm.is_predictive())
    }

    /// Every player and table, in the order in which they are saved.
    pub(super) fn each_table(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let tables = self.tables();
        (0..2).flat_map(move |player| (0..tables).map(move |table| (player, table)))
    }

    /// The table that the current strategy follows.
    pub(super) fn played(&self) -> usize {
        if self.algorithm.is_predictive() { FORECAST } else { REGRETS }
    }

    pub(super) fn format(&self, table: usize) -> Format {
        match (self.precision, table) {
            (Precision::F32, _) => Format::Float,
            (Precision::I16, AVERAGE) => Format::Unsigned,
            (Precision::I16, _) => Format::Signed,
        }
    }

    pub(super) fn entry_bytes(&self) -> usize {
        self.cell_bytes() / LANES
    }

    pub(super) fn cell_bytes(&self) -> usize {
        self.format(REGRETS).cell_bytes()
    }

    /// The constants of iteration `t`, from 1.
    ///
    /// The average is kept divided by `t^(power + 1)`, so that it never passes 1. The new strategy
    /// then joins it with weight `1 / t`.
    pub(super) fn step(&self, t: u64) -> Step {
        // Multiples of the golden ratio spread evenly over any run of iterations.
        const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
        let discounts = self.algorithm.discounts(t);
        Step {
            positive: discounts.positive as f32,
            negative: discounts.negative as f32,
            keep: libm::pow((t - 1) as f64 / t as f64, discounts.average_power + 1.0) as f32,
            // Halving takes 63 iterations to get from what a flush leaves to a denormal.
            rounding: Rounding {
                dither: (t.wrapping_mul(GOLDEN) >> 51) as i32,
                flush: t.is_multiple_of(32),
            },
        }
    }
}
