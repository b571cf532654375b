//! One player's action values as a sparse linear map.
//!
//! An action's counterfactual value is a sum of payoffs, each times the others' reach, plus the
//! values of the information sets that follow it. Both are *terms*: one input, times a row of eight
//! weights. Few such rows differ, so a term only names its own.

use fearless_simd::{Simd, SimdBase, f64x8};

use super::budget::{Budget, bytes, check_count, make_room};
use super::dictionary::Dictionary;
use super::row::{LANES, Row, slots};
use crate::Result;

/// One nonzero entry of the map.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub slot: u32,
    pub input: u32,
    pub weight: f64,
}

#[derive(Clone, Copy)]
struct Term {
    input: u32,
    pattern: u32,
}

/// Row `r` sums `terms[starts[r]..starts[r + 1]]`.
pub(super) struct Terms {
    starts: Vec<u32>,
    terms: Vec<Term>,
    /// Rows of weights. The first [`LANES`] have a one in that lane and zeros elsewhere.
    patterns: Vec<Row>,
    /// Where weights seldom repeat, as in a random matrix, a pattern for each would be wasteful.
    /// So the terms of the rows from `first_scaled_row` on also have a factor each.
    scales: Vec<f64>,
    first_scaled_row: usize,
}

impl Terms {
    /// Builds the map from `entry(0..entries)`, adding up those of one slot and input. `held` is
    /// the memory already in use.
    pub(super) fn new(
        (rows, inputs, entries): (usize, usize, usize),
        entry: impl Fn(usize) -> Entry,
        budget: &Budget,
        held: usize,
    ) -> Result<Self> {
        let held = held + (rows + inputs + entries) * size_of::<u32>();
        budget.check(held)?;
        let (ends, order) = sort_by_row(rows, entries, &entry);
        let mut builder = Builder::new(rows, inputs);
        let mut start = 0;
        for &end in &ends {
            for &index in &order[start..end as usize] {
                builder.add(entry(index as usize));
            }
            start = end as usize;
            builder.finish_row();
            budget.check(held + builder.map.bytes())?;
        }
        check_count(builder.map.terms.len(), "payoff terms")?;
        Ok(builder.map)
    }

    /// The number of terms in a run of rows.
    pub(super) fn count(&self, rows: &std::ops::Range<usize>) -> usize {
        (self.starts[rows.end] - self.starts[rows.start]) as usize
    }

    /// The values of the actions in `row`.
    #[inline(always)]
    pub(super) fn sum<S: Simd>(&self, simd: S, row: usize, inputs: &[f64]) -> f64x8<S> {
        let start = self.starts[row] as usize;
        let terms = &self.terms[start..self.starts[row + 1] as usize];
        let mut sum = f64x8::splat(simd, 0.0);
        if row < self.first_scaled_row {
            for term in terms {
                sum +=
                    self.patterns[term.pattern as usize].load(simd) * inputs[term.input as usize];
            }
        } else {
            let scales = &self.scales[start - self.starts[self.first_scaled_row] as usize..];
            for (term, scale) in terms.iter().zip(scales) {
                let input = inputs[term.input as usize] * scale;
                sum += self.patterns[term.pattern as usize].load(simd) * input;
            }
        }
        sum
    }

    pub(super) fn bytes(&self) -> usize {
        bytes(&self.starts) + bytes(&self.terms) + bytes(&self.patterns) + bytes(&self.scales)
    }
}

/// A stable counting sort of the entries that are not zero. Gives where each row ends.
fn sort_by_row(
    rows: usize,
    entries: usize,
    entry: impl Fn(usize) -> Entry,
) -> (Vec<u32>, Vec<u32>) {
    let rows_used = || {
        let used = (0..entries).map(|index| (index, entry(index))).filter(|(_, e)| e.weight != 0.0);
        used.map(|(index, entry)| (index as u32, entry.slot as usize / LANES))
    };
    let mut cursors = vec![0; rows];
    rows_used().for_each(|(_, row)| cursors[row] += 1);
    let mut total = 0;
    for cursor in &mut cursors {
        total += std::mem::replace(cursor, total);
    }
    let mut order = vec![0; total as usize];
    for (index, row) in rows_used() {
        order[cursors[row] as usize] = index;
        cursors[row] += 1;
    }
    (cursors, order)
}

struct Builder {
    map: Terms,
    dictionary: Dictionary,
    /// The terms of the row being built, and where among them each input last was.
    inputs: Vec<u32>,
    weights: Vec<Row>,
    positions: Vec<u32>,
}

impl Builder {
    fn new(rows: usize, inputs: usize) -> Self {
        let mut starts = Vec::with_capacity(rows + 1);
        starts.push(0);
        let (terms, patterns, scales) = Default::default();
        let mut builder = Self {
            map: Terms { starts, terms, patterns, scales, first_scaled_row: usize::MAX },
            dictionary: Dictionary::default(),
            inputs: Vec::new(),
            weights: Vec::new(),
            positions: vec![0; inputs],
        };
        for lane in 0..LANES {
            builder.pattern(Row(std::array::from_fn(|other| f64::from(other == lane))));
        }
        builder
    }

    #[inline]
    fn add(&mut self, entry: Entry) {
        let position = &mut self.positions[entry.input as usize];
        if self.inputs.get(*position as usize) != Some(&entry.input) {
            *position = self.inputs.len() as u32;
            self.inputs.push(entry.input);
            self.weights.push(Row::ZERO);
        }
        self.weights[*position as usize].0[entry.slot as usize % LANES] += entry.weight;
    }

    fn finish_row(&mut self) {
        let scaled = self.dictionary.is_full();
        if scaled {
            self.map.first_scaled_row = self.map.first_scaled_row.min(self.map.starts.len() - 1);
            make_room(&mut self.map.scales, self.inputs.len());
        }
        make_room(&mut self.map.terms, self.inputs.len());
        for index in 0..self.inputs.len() {
            let weights = self.weights[index];
            let lone = if scaled { lone_weight(&weights) } else { None };
            let (pattern, scale) = lone.unwrap_or_else(|| (self.pattern(weights), 1.0));
            self.map.terms.push(Term { input: self.inputs[index], pattern });
            self.map.scales.extend(scaled.then_some(scale));
        }
        self.map.starts.push(self.map.terms.len() as u32);
        self.inputs.clear();
        self.weights.clear();
    }

    #[inline]
    fn pattern(&mut self, weights: Row) -> u32 {
        let patterns = &mut self.map.patterns;
        self.dictionary.find_or_expect(slots(patterns), &weights.0).unwrap_or_else(|| {
            make_room(patterns, 1);
            patterns.push(weights);
            patterns.len() as u32 - 1
        })
    }
}

/// The lane and weight, if just one weight is not zero.
fn lone_weight(weights: &Row) -> Option<(u32, f64)> {
    let mut used = (0..).zip(weights.0).filter(|&(_, weight)| weight != 0.0);
    used.next().filter(|_| used.next().is_none())
}
