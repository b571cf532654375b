//! Seeded k-means, with the same result on any number of threads.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

const DIMENSIONS: usize = 16;
/// The centres compared with a point at once.
const BLOCK: usize = 16;
pub(super) const PASSES: usize = 20;
/// The points for each centre from which the first centres are picked.
const SEEDING_POINTS: usize = 16;

pub(super) type Point = [f32; DIMENSIONS];

/// Centres in rising order of their height: their position along the diagonal. Equities all rise
/// together, so a search need only look at centres of about the point's height.
pub(super) struct Centres {
    points: Vec<Point>,
    heights: Vec<f32>,
    /// The points again, as a row for each dimension. The last block repeats its last point.
    blocks: Vec<[[f32; BLOCK]; DIMENSIONS]>,
    dimensions: usize,
}

impl Centres {
    /// At most `count` centres for `points`, which are in random order. Calls `passed` after each pass.
    pub(super) fn fit(
        points: &[Point],
        count: usize,
        random: &mut ChaCha8Rng,
        passed: impl Fn(),
    ) -> Self {
        let used =
            |point: &Point| point.iter().rposition(|&feature| feature != 0.0).unwrap_or(0) + 1;
        let dimensions = points.iter().map(used).max().unwrap_or(1);
        let seeds = spread_out(
            &points[..points.len().min(SEEDING_POINTS * count.max(1000))],
            count,
            random,
        );
        (0..PASSES).fold(Self::new(seeds, dimensions), |centres, _| {
            let moved = centres.recentred(points);
            passed();
            moved
        })
    }

    fn new(mut points: Vec<Point>, dimensions: usize) -> Self {
        points
            .sort_by(|left, right| height(left, dimensions).total_cmp(&height(right, dimensions)));
        let transpose = |block: &[Point]| {
            std::array::from_fn(|dimension| {
                std::array::from_fn(|lane| block[lane.min(block.len() - 1)][dimension])
            })
        };
        Self {
            heights: points.iter().map(|point| height(point, dimensions)).collect(),
            blocks: points.chunks(BLOCK).map(transpose).collect(),
            points,
            dimensions,
        }
    }

    /// Moves each centre to the mean of its points.
    fn recentred(self, points: &[Point]) -> Self {
        let nearest: Vec<_> = points.par_iter().map(|point| self.nearest(point)).collect();
        let mut sums = vec![([0.0; DIMENSIONS], 0.0); self.points.len()];
        for (point, centre) in points.iter().zip(nearest) {
            let (sum, members) = &mut sums[centre];
            sum.iter_mut().zip(point).for_each(|(sum, &feature)| *sum += f64::from(feature));
            *members += 1.0;
        }
        let mean = |((sum, members), old): (([f64; DIMENSIONS], f64), Point)| {
            if members > 0.0 { sum.map(|sum| (sum / members) as f32) } else { old }
        };
        Self::new(sums.into_iter().zip(self.points).map(mean).collect(), self.dimensions)
    }

    pub(super) fn nearest(&self, point: &Point) -> usize {
        let own = height(point, self.dimensions);
        let middle =
            self.heights.partition_point(|&height| height < own).min(self.heights.len() - 1)
                / BLOCK;
        let mut best = (f32::INFINITY, 0);
        self.search(middle, point, &mut best);
        let within = |centre: usize, best: f32| {
            (self.heights[centre] - own) * (self.heights[centre] - own) < best
        };
        for step in 1.. {
            let above = Some(middle + step)
                .filter(|&block| block < self.blocks.len() && within(block * BLOCK, best.0));
            let below =
                middle.checked_sub(step).filter(|&block| within(block * BLOCK + BLOCK - 1, best.0));
            if above.or(below).is_none() {
                break;
            }
            above.into_iter().chain(below).for_each(|block| self.search(block, point, &mut best));
        }
        best.1
    }

    /// Improves `best`, a squared distance and its centre, from one block.
    fn search(&self, block: usize, point: &Point, best: &mut (f32, usize)) {
        let mut distances = [0.0f32; BLOCK];
        for (row, feature) in self.blocks[block][..self.dimensions].iter().zip(point) {
            for (distance, centre) in distances.iter_mut().zip(row) {
                *distance += (centre - feature) * (centre - feature);
            }
        }
        if distances.iter().fold(false, |closer, &distance| closer | (distance < best.0)) {
            for (lane, distance) in distances.into_iter().enumerate() {
                if distance < best.0 {
                    *best = (distance, block * BLOCK + lane);
                }
            }
        }
    }
}

fn height(point: &Point, dimensions: usize) -> f32 {
    point[..dimensions].iter().sum::<f32>() / (dimensions as f32).sqrt()
}

fn squared_distance(left: &Point, right: &Point) -> f32 {
    left.iter().zip(right).map(|(left, right)| (left - right) * (left - right)).sum()
}

/// k-means++: picks each centre with a chance that grows with its distance from the earlier ones.
fn spread_out(points: &[Point], count: usize, random: &mut ChaCha8Rng) -> Vec<Point> {
    const CHUNK: usize = 4096;
    let mut centres = vec![points[0]];
    let mut gaps = vec![f32::INFINITY; points.len()];
    while centres.len() < count {
        let newest = &centres[centres.len() - 1];
        let narrow = |(gaps, points): (&mut [f32], &[Point])| {
            let narrowed = gaps.iter_mut().zip(points).map(|(gap, point)| {
                *gap = gap.min(squared_distance(point, newest));
                f64::from(*gap)
            });
            narrowed.sum()
        };
        let sums: Vec<f64> =
            gaps.par_chunks_mut(CHUNK).zip(points.par_chunks(CHUNK)).map(narrow).collect();
        let Some(chunk) = pick(sums.into_iter(), random) else { break };
        let within = gaps[chunk * CHUNK..].iter().take(CHUNK).map(|&gap| f64::from(gap));
        let Some(index) = pick(within, random) else { break };
        centres.push(points[chunk * CHUNK + index]);
    }
    centres
}

/// An index, with chances in proportion to `weights`, unless all are zero.
fn pick(mut weights: impl Iterator<Item = f64> + Clone, random: &mut ChaCha8Rng) -> Option<usize> {
    let target = random.random::<f64>() * weights.clone().sum::<f64>();
    let mut sum = 0.0;
    weights.position(|weight| {
        sum += weight;
        sum > target
    })
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn the_pruned_search_finds_what_a_full_one_does() {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let mut point = || {
            let level = random.random::<f32>();
            std::array::from_fn(
                |index| if index < 9 { level + 0.2 * random.random::<f32>() } else { 0.0 },
            )
        };
        let points: Vec<Point> = (0..3000).map(|_| point()).collect();
        let centres = Centres::fit(&points[..2000], 203, &mut random, || ());
        assert_eq!(centres.points.len(), 203);
        for point in &points {
            let distances = centres.points.iter().map(|centre| squared_distance(point, centre));
            let found = squared_distance(point, &centres.points[centres.nearest(point)]);
            assert_eq!(found, distances.fold(f32::INFINITY, f32::min));
        }
    }

    #[test]
    fn few_distinct_points_each_get_a_centre() {
        let points: Vec<Point> = (0..100).map(|index| [(index % 3) as f32; DIMENSIONS]).collect();
        let centres = Centres::fit(&points, 10, &mut ChaCha8Rng::seed_from_u64(1), || ());
        assert_eq!(centres.points, points[..3]);
    }
}
