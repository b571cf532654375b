//! Every form of term against the plain sum of its coefficients.

use fearless_simd::dispatch;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::system::simd::levels;
use crate::tree::budget::Budget;
use crate::tree::row::flat;

/// Each is a position, an input and a weight.
struct Listed(Vec<(u32, u32, f64)>);

impl Coefficients for Listed {
    fn count(&self) -> usize {
        self.0.len()
    }

    fn each(&self, mut visit: impl FnMut(u32, Coefficient)) {
        for (number, &(position, input, _)) in (0..).zip(&self.0) {
            visit(position, Coefficient::new(position, input, number));
        }
    }

    fn weight(&self, number: u32) -> f64 {
        self.0[number as usize].2
    }
}

/// Checks a random map whose weights take this many `values`, and gives it.
fn checked(rows: usize, inputs: u32, values: i32, random: &mut ChaCha8Rng) -> Terms {
    let mut coefficient = |_| {
        let position = random.random_range(0..(rows * LANES) as u32);
        (position, random.random_range(1..inputs), f64::from(random.random_range(0..values) - 1))
    };
    let listed = Listed((0..24 * rows).map(&mut coefficient).collect());
    let terms = Terms::new(rows, inputs as usize, &listed, &Budget::new(u64::MAX), 0).unwrap();
    // Whole numbers add exactly in any order.
    let mut numbers: Vec<_> = (0..inputs).map(|_| f64::from(random.random_range(-9..9))).collect();
    numbers[0] = 0.0;
    let mut plain = vec![0.0; rows * LANES];
    for &(position, input, weight) in &listed.0 {
        plain[position as usize] += weight * numbers[input as usize];
    }
    for (name, level) in levels() {
        let mut found = vec![Row::ZERO; rows];
        for (index, part) in found.chunks_mut(7).enumerate() {
            dispatch!(level, simd => terms.apply(simd, 7 * index, &numbers, part));
        }
        assert!(flat(&found) == plain, "{name}");
    }
    terms
}

#[test]
fn terms_equal_the_plain_sum_whether_or_not_their_weights_repeat() {
    let random = &mut ChaCha8Rng::seed_from_u64(1);
    assert!(checked(20, 30, 3, random).sums.is_empty());
    for inputs in [9, 30, 1000] {
        let terms = checked(1500, inputs, 3, random);
        assert!(!terms.sums.is_empty() && !terms.gathers.is_empty() && !terms.pairs.is_empty());
    }
    assert!(!checked(10_000, 100, 1_000_000, random).scales.is_empty());
}
