//! Gathers the coefficients of a sparse map into [`Terms`].

use super::{Term, Terms};
use crate::Result;
use crate::tree::budget::{Budget, check_count, make_room};
use crate::tree::dictionary::Dictionary;
use crate::tree::row::{LANES, Row, flat};

/// One coefficient of the map: an input, the lane it adds to, and the number of its weight.
#[derive(Clone, Copy)]
pub(in crate::tree) struct Coefficient(u64);

impl Coefficient {
    /// Weights are numbered below this.
    pub(in crate::tree) const WEIGHTS: u32 = 1 << 30;

    #[inline]
    pub(in crate::tree) fn new(position: u32, input: u32, weight: u32) -> Self {
        let lane = u64::from(position) % LANES as u64;
        Self(u64::from(input) << 33 | u64::from(weight) << 3 | lane)
    }

    fn input(self) -> u32 {
        (self.0 >> 33) as u32
    }

    fn weight(self) -> u32 {
        (self.0 >> 3) as u32 % Self::WEIGHTS
    }

    fn lane(self) -> usize {
        self.0 as usize % LANES
    }
}

/// The coefficients of a map, which are listed twice so as to sort them by counting.
pub(in crate::tree) trait Coefficients {
    fn count(&self) -> usize;

    /// Shows each coefficient with its position.
    fn each(&self, visit: impl FnMut(u32, Coefficient));

    fn weight(&self, number: u32) -> f64;
}

impl Terms {
    /// Builds a map from `inputs` numbers to `rows` rows, adding up the coefficients of one position
    /// and input. `held` is the memory already in use.
    pub(in crate::tree) fn new(
        rows: usize,
        inputs: usize,
        coefficients: &impl Coefficients,
        budget: &Budget,
        held: usize,
    ) -> Result<Self> {
        let count = coefficients.count();
        let held = held + (rows + inputs) * size_of::<u32>() + count * size_of::<Coefficient>();
        budget.check(held)?;
        let (ends, sorted) = sort_by_row(rows, count, coefficients);
        let mut builder = Builder::new(inputs);
        let mut start = 0;
        for &end in &ends {
            builder.add_row(&sorted[start..end as usize], coefficients);
            start = end as usize;
            budget.check(held + builder.map.bytes())?;
        }
        check_count(builder.map.patterns.len() * LANES, "payoff weights")?;
        Ok(builder.map)
    }
}

/// A stable counting sort. Also gives where each row ends.
fn sort_by_row(
    rows: usize,
    count: usize,
    coefficients: &impl Coefficients,
) -> (Vec<u32>, Vec<Coefficient>) {
    let mut cursors = vec![0; rows];
    coefficients.each(|position, _| cursors[position as usize / LANES] += 1);
    let mut total = 0;
    for cursor in &mut cursors {
        total += std::mem::replace(cursor, total);
    }
    let mut sorted = vec![Coefficient(0); count];
    coefficients.each(|position, coefficient| {
        let cursor = &mut cursors[position as usize / LANES];
        sorted[*cursor as usize] = coefficient;
        *cursor += 1;
    });
    (cursors, sorted)
}

struct Builder {
    map: Terms,
    dictionary: Dictionary,
    /// The terms of the row being built, and where among them each input last was.
    inputs: Vec<u32>,
    weights: Vec<Row>,
    indices: Vec<u32>,
}

impl Builder {
    fn new(inputs: usize) -> Self {
        let (pairs, inputs_read, patterns, scales) = Default::default();
        let first_scaled = usize::MAX;
        let mut builder = Self {
            map: Terms { starts: vec![0], pairs, inputs_read, patterns, scales, first_scaled },
            dictionary: Dictionary::default(),
            inputs: Vec::new(),
            weights: Vec::new(),
            indices: vec![0; inputs],
        };
        for pattern in 0..=LANES {
            builder.pattern(Row(std::array::from_fn(|lane| f64::from(lane + 1 == pattern))));
        }
        builder
    }

    #[inline]
    fn add_row(&mut self, row: &[Coefficient], coefficients: &impl Coefficients) {
        for &coefficient in row {
            let weight = coefficients.weight(coefficient.weight());
            if weight == 0.0 {
                continue;
            }
            let index = &mut self.indices[coefficient.input() as usize];
            if self.inputs.get(*index as usize) != Some(&coefficient.input()) {
                *index = self.inputs.len() as u32;
                self.inputs.push(coefficient.input());
                self.weights.push(Row::ZERO);
            }
            self.weights[*index as usize].0[coefficient.lane()] += weight;
        }
        self.finish_row();
    }

    fn finish_row(&mut self) {
        let (scaled, pairs) = (self.dictionary.is_full(), self.inputs.len().div_ceil(2));
        if scaled {
            self.map.first_scaled = self.map.first_scaled.min(self.map.pairs.len());
            make_room(&mut self.map.scales, pairs);
        }
        make_room(&mut self.map.pairs, pairs);
        for pair in 0..pairs {
            let (first, second) = (self.term(2 * pair, scaled), self.term(2 * pair + 1, scaled));
            self.map.pairs.push([first.0, second.0]);
            if scaled {
                self.map.scales.push([first.1, second.1]);
            }
        }
        self.map.starts.push(self.map.pairs.len() as u32);
        let earlier = self.map.inputs_read.last().copied().unwrap_or(0);
        let read = self.inputs.drain(..).fold(earlier, |read, input| read.max(input + 1));
        self.map.inputs_read.push(read);
        self.weights.clear();
    }

    /// A term of the row being built, and its factor.
    #[inline(always)]
    fn term(&mut self, index: usize, scaled: bool) -> (Term, f64) {
        let Some(&weights) = self.weights.get(index) else { return (Term::default(), 0.0) };
        let lone = if scaled { lone_weight(&weights) } else { None };
        let (pattern, scale) = lone.unwrap_or_else(|| (self.pattern(weights), 1.0));
        (Term { input: self.inputs[index], pattern: pattern.wrapping_mul(LANES as u32) }, scale)
    }

    #[inline]
    fn pattern(&mut self, weights: Row) -> u32 {
        let patterns = &mut self.map.patterns;
        self.dictionary.find_or_expect(flat(patterns), &weights.0, &[]).unwrap_or_else(|| {
            make_room(patterns, 1);
            patterns.push(weights);
            patterns.len() as u32 - 1
        })
    }
}

/// The pattern of the lane and the weight in it, if just one weight is not zero.
fn lone_weight(weights: &Row) -> Option<(u32, f64)> {
    let mut used = (1..).zip(weights.0).filter(|&(_, weight)| weight != 0.0);
    used.next().filter(|_| used.next().is_none())
}
