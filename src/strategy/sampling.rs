//! Seeded draws, and means of them that do not depend on the thread count.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use crate::Result;

pub(super) type Generator = ChaCha8Rng;

/// The standard errors that make a 95% interval.
const NORMAL_95: f64 = 1.959_964;

/// The samples that one thread sums in order.
const BATCH: u64 = 256;

/// The batches whose sums are held at once.
const WAVE: u64 = 1024;

/// One of the independent streams that `seed` gives.
pub(super) fn generator(seed: u64, stream: u64) -> Generator {
    let mut generator = Generator::seed_from_u64(seed);
    generator.set_stream(stream);
    generator
}

/// An index, drawn in proportion to `weights`.
pub(super) fn draw(generator: &mut Generator, weights: &[f64]) -> usize {
    let mut left = generator.random::<f64>() * weights.iter().sum::<f64>();
    let passes = |weight: &f64| {
        left -= weight;
        left < 0.0
    };
    let last = || weights.iter().rposition(|&weight| weight > 0.0);
    weights.iter().position(passes).or_else(last).unwrap_or(0)
}

/// A mean, and half the width of its 95% interval.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mean {
    pub value: f64,
    pub error: f64,
}

/// The means of the `width` numbers that `sample` writes, given each of `count` indices.
pub(super) fn means(
    count: u64,
    width: usize,
    sample: impl Fn(u64, &mut [f64]) -> Result<()> + Sync,
) -> Result<Vec<Mean>> {
    // Sums are taken about the first sample, so that a large mean does not swamp the variance.
    let mut origin = vec![0.0; width];
    sample(0, &mut origin)?;
    let batch = |batch: u64| {
        let (mut moments, mut numbers) = (vec![Moments::default(); width], vec![0.0; width]);
        for index in batch * BATCH..count.min((batch + 1) * BATCH) {
            sample(index, &mut numbers)?;
            let shifted = numbers.iter().zip(&origin).map(|(number, origin)| number - origin);
            add(&mut moments, shifted.map(|number| Moments { sum: number, norm: number }));
        }
        Ok(moments)
    };
    let (mut moments, batches) = (vec![Moments::default(); width], count.div_ceil(BATCH));
    for first in (0..batches).step_by(WAVE as usize) {
        let wave = (first..batches.min(first + WAVE)).into_par_iter().map(batch);
        wave.collect::<Result<Vec<_>>>()?.into_iter().for_each(|part| add(&mut moments, part));
    }
    let count = count as f64;
    let mean = |(Moments { sum, norm }, origin): (Moments, f64)| {
        let ratio = if norm > 0.0 { sum / norm } else { 0.0 };
        let deviation = norm * ((1.0 - ratio * ratio / count).max(0.0) / (count - 1.0)).sqrt();
        Mean { value: origin + sum / count, error: NORMAL_95 * deviation / count.sqrt() }
    };
    Ok(moments.into_iter().zip(origin).map(mean).collect())
}

#[derive(Clone, Copy, Default)]
struct Moments {
    sum: f64,
    /// The root of the sum of squares. The squares themselves may overflow or vanish.
    norm: f64,
}

fn add(totals: &mut [Moments], parts: impl IntoIterator<Item = Moments>) {
    for (total, part) in totals.iter_mut().zip(parts) {
        *total = Moments { sum: total.sum + part.sum, norm: libm::hypot(total.norm, part.norm) };
    }
}
