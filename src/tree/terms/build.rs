//! Gathers the coefficients of a sparse map into [`Terms`].

use super::{ADDENDS, Gather, Starts, Sum, Term, Terms};
use crate::Result;
use crate::tree::budget::{Budget, check_count, make_room};
use crate::tree::dictionary::Dictionary;
use crate::tree::row::{LANES, Row, flat};

/// With fewer coefficients all stays in the cache, where plain terms are the fastest.
const LEAST_TO_COMBINE: usize = 1 << 15;

/// A gather with fewer lanes would be slower than their plain terms.
const LEAST_GATHERED: usize = 4;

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
    /// At least their number.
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
        let mut builder = Builder::new(inputs, count >= LEAST_TO_COMBINE);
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
    /// Whether to make sums and gathers.
    combines: bool,
    /// The inputs of the row being built with their weights, and where among them each input last was.
    inputs: Vec<u32>,
    weights: Vec<Row>,
    indices: Vec<u32>,
    /// For each lane, the indices of the inputs that serve it alone.
    lone: [Vec<u32>; LANES],
    /// The terms that are not gathered.
    plain: Vec<Plain>,
}

/// One input, times a pattern and a factor.
#[derive(Clone, Copy)]
struct Plain {
    pattern: u32,
    input: u32,
    scale: f64,
}

impl Builder {
    fn new(inputs: usize, combines: bool) -> Self {
        let (sums, gathers, pairs, inputs_read, patterns, scales) = Default::default();
        let (starts, first_scaled) = (vec![Starts::default()], usize::MAX);
        let mut builder = Self {
            map: Terms {
                starts,
                sums,
                gathers,
                pairs,
                inputs_read,
                patterns,
                scales,
                first_scaled,
            },
            dictionary: Dictionary::default(),
            combines,
            inputs: Vec::new(),
            weights: Vec::new(),
            indices: vec![0; inputs],
            lone: Default::default(),
            plain: Vec::new(),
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
        let scaled = self.dictionary.is_full();
        if self.combines {
            self.add_gathers(scaled);
            self.add_sums();
        } else {
            (0..self.inputs.len()).for_each(|index| self.list(index, None));
        }
        self.add_pairs(scaled);
        let Terms { starts, sums, gathers, pairs, inputs_read, .. } = &mut self.map;
        let [sums, gathers, pairs] = [sums.len(), gathers.len(), pairs.len()].map(|n| n as u32);
        starts.push(Starts { sums, gathers, pairs });
        let earlier = inputs_read.last().copied().unwrap_or(1);
        inputs_read.push(self.inputs.drain(..).fold(earlier, |read, input| read.max(input + 1)));
        self.weights.clear();
    }

    /// Gathers what it can of the inputs that serve one lane, and lists all others as plain terms.
    fn add_gathers(&mut self, scaled: bool) {
        for index in 0..self.inputs.len() {
            match lone_lane(&self.weights[index]) {
                Some(lane) => self.lone[lane].push(index as u32),
                None => self.list(index, None),
            }
        }
        while self.lone.iter().filter(|lane| !lane.is_empty()).count() >= LEAST_GATHERED {
            let (mut inputs, mut weights) = ([0; LANES], Row::ZERO);
            for (lane, lone) in self.lone.iter_mut().enumerate() {
                if let Some(index) = lone.pop().map(|index| index as usize) {
                    (inputs[lane], weights.0[lane]) =
                        (self.inputs[index], self.weights[index].0[lane]);
                }
            }
            let gather = Gather { inputs, pattern: self.pattern(weights) };
            make_room(&mut self.map.gathers, 1);
            self.map.gathers.push(gather);
        }
        for lane in 0..LANES {
            while let Some(index) = self.lone[lane].pop() {
                self.list(index as usize, scaled.then_some(lane));
            }
        }
    }

    /// Lists an input as a plain term, whose weight becomes a factor if it has one `scaled_lane`.
    #[inline]
    fn list(&mut self, index: usize, scaled_lane: Option<usize>) {
        let (input, weights) = (self.inputs[index], self.weights[index]);
        let (pattern, scale) = match scaled_lane {
            Some(lane) => (((1 + lane) * LANES) as u32, weights.0[lane]),
            None => (self.pattern(weights), 1.0),
        };
        self.plain.push(Plain { pattern, input, scale });
    }

    /// Takes the plain terms that share a pattern into sums.
    fn add_sums(&mut self) {
        let (plain, mut kept, mut next) = (&mut self.plain, 0, 0);
        plain.sort_unstable_by_key(|term| (term.pattern, term.input));
        while let Some(&first) = plain.get(next) {
            let is_alike = |term: &&Plain| term.pattern == first.pattern && term.scale == 1.0;
            let alike = plain[next..].iter().take(ADDENDS).take_while(is_alike).count();
            if alike > 1 {
                let input = |at: usize| if at < alike { plain[next + at].input } else { 0 };
                make_room(&mut self.map.sums, 1);
                self.map
                    .sums
                    .push(Sum { inputs: std::array::from_fn(input), pattern: first.pattern });
            } else {
                plain[kept] = first;
                kept += 1;
            }
            next += alike.max(1);
        }
        plain.truncate(kept);
    }

    fn add_pairs(&mut self, scaled: bool) {
        let (pairs, Self { map, plain, .. }) = (self.plain.len().div_ceil(2), self);
        plain.resize(2 * pairs, Plain { pattern: 0, input: 0, scale: 0.0 });
        let both = plain.as_chunks::<2>().0.iter();
        if scaled {
            map.first_scaled = map.first_scaled.min(map.pairs.len());
            make_room(&mut map.scales, pairs);
            map.scales.extend(both.clone().map(|pair| pair.map(|term| term.scale)));
        }
        let term = |Plain { pattern, input, .. }| Term { inputs: [input], pattern };
        make_room(&mut map.pairs, pairs);
        map.pairs.extend(both.map(|pair| pair.map(term)));
        plain.clear();
    }

    /// The first position of these weights among the patterns.
    #[inline]
    fn pattern(&mut self, weights: Row) -> u32 {
        let patterns = &mut self.map.patterns;
        let known = self.dictionary.find_or_expect(flat(patterns), &weights.0, &[]);
        let row = known.unwrap_or_else(|| {
            make_room(patterns, 1);
            patterns.push(weights);
            patterns.len() as u32 - 1
        });
        row.wrapping_mul(LANES as u32)
    }
}

/// The lane of the one weight that is not zero, if there is just one.
#[inline]
fn lone_lane(weights: &Row) -> Option<usize> {
    let used = (0..LANES).fold(0u32, |used, lane| used | u32::from(weights.0[lane] != 0.0) << lane);
    used.is_power_of_two().then(|| used.trailing_zeros() as usize)
}
