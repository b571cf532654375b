//! Weighted comparisons of two ranked lists in linear time, for 16 *channels* at once.
//!
//! Each item has up to two tags, and items that share a tag never meet. For each *taker* the sweep
//! finds the weight of the *givers* that it can meet (its mass), and the weight ranked below it
//! minus that ranked above (its edge). Lanes run across channels, so that the totals by tag need no
//! gather.

use fearless_simd::{Level, prelude::*};

use super::ahead::Ahead;
use super::lanes::{LANES, Strip, Tile, Vector, transpose, with_simd};
use super::regret::add;

/// The second tag of an item that has only one.
pub(in crate::poker) const NO_TAG: u8 = 0;

/// The most weights that are summed with no correction for rounding.
pub(in crate::poker) const RUN: usize = 16;

/// A class of items that a symmetry exchanges. Its tags are classes too.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::poker) struct Item {
    pub tags: [u8; 2],
    /// The giver with both the same tags, which the totals by tag remove twice; where there is
    /// none, the index just past the givers' last tile.
    pub twin: u16,
    /// The items in the class.
    pub size: f32,
    /// For each tag, the class's size over that of the tag's class.
    pub shares: [f32; 2],
}

/// Two lists, each from its lowest rank up and padded to whole tiles.
#[derive(Clone, Copy)]
pub(in crate::poker) struct Sweep<'a> {
    pub givers: &'a [Item],
    pub takers: &'a [Item],
    /// Where each run of equal rank ends in both lists.
    pub tiers: &'a [[u16; 2]],
    /// Which of a tier's two ends is the takers'.
    pub taker: usize,
    /// The tags in use are those below this.
    pub tags: usize,
    /// False promises that every size and share is 1.
    pub is_merged: bool,
}

/// The input and the result of sweeping 16 channels.
#[derive(Clone)]
pub(in crate::poker) struct Swept {
    /// Each giver's weight in each channel, and then a row of zeros.
    pub(super) weights: Vec<Tile>,
    /// For each taker, the weight below it plus the weight not above it.
    below: Vec<Tile>,
    by_tag: [Tile; 256],
    total: Tile,
}

impl Swept {
    pub(in crate::poker) fn new(tiles: usize) -> Self {
        let rows = vec![Tile::ZERO; tiles * LANES + 1];
        Self { weights: rows.clone(), below: rows, by_tag: [Tile::ZERO; 256], total: Tile::ZERO }
    }

    /// Gives one tile of takers their edge and mass, as a row for each channel.
    #[inline(always)]
    pub(super) fn finish<S: Simd>(
        &self,
        simd: S,
        takers: &[Item],
        tile: usize,
        spare: &mut [[Tile; LANES]; 2],
        [edges, masses]: [&mut [Strip; LANES]; 2],
    ) {
        let (total, weights) = (self.total.get(simd), &self.weights[..]);
        let takers = &takers.as_chunks::<LANES>().0[tile];
        let below = &self.below.as_chunks::<LANES>().0[tile];
        for lane in 0..LANES {
            let apart = apart(simd, total, &self.by_tag, &takers[lane]);
            spare[0][lane].set(below[lane].get(simd) - apart);
            spare[1][lane].set(apart + weights[usize::from(takers[lane].twin)].get(simd));
        }
        transpose(simd, |lane| &spare[0][lane].0, edges, tile);
        transpose(simd, |lane| &spare[1][lane].0, masses, tile);
    }
}

/// The part of `total` that has neither of the item's tags, less its twin's weight.
#[inline(always)]
fn apart<S: Simd>(simd: S, total: Vector<S>, by_tag: &[Tile; 256], item: &Item) -> Vector<S> {
    let (first, second) = (usize::from(item.tags[0]), usize::from(item.tags[1]));
    total - (by_tag[first].get(simd) + by_tag[second].get(simd))
}

impl Sweep<'_> {
    /// Sweeps, and since that reads no table, fetches a line from `ahead` for each giver.
    pub(in crate::poker) fn run(&self, level: Level, swept: &mut Swept, ahead: &mut Ahead) {
        swept.weights[self.givers.len()] = Tile::ZERO;
        swept.by_tag[..self.tags].fill(Tile::ZERO);
        with_simd!(level, simd => match self.is_merged {
            true => self.climb::<_, true>(simd, swept, ahead),
            false => self.climb::<_, false>(simd, swept, ahead),
        })
    }

    #[inline(always)]
    fn climb<S: Simd, const MERGED: bool>(&self, simd: S, swept: &mut Swept, ahead: &mut Ahead) {
        let Swept { weights, below, by_tag, .. } = swept;
        let (weights, below) = (&weights[..], &mut below[..]);
        let zero = Vector::splat(simd, 0.0);
        let (mut total, mut lost) = (zero, zero);
        let (mut given, mut taken, mut next) = (0, 0, *ahead);
        for tier in self.tiers {
            let givers = given..usize::from(tier[1 - self.taker]);
            let takers = taken..usize::from(tier[self.taker]);
            (given, taken) = (givers.end, takers.end);
            let (below, takers) = (&mut below[takers.clone()], &self.takers[takers]);
            for (below, taker) in below.iter_mut().zip(takers) {
                below.set(apart(simd, total, by_tag, taker));
            }
            // Summing in short runs and carrying the rounding error keeps long totals accurate.
            // The CUDA kernels add in this same order, all runs at once.
            let runs = weights[givers.clone()].chunks(RUN).zip(self.givers[givers].chunks(RUN));
            for (weights, givers) in runs {
                let mut sum = zero;
                for (weight, giver) in weights.iter().zip(givers) {
                    let weight = weight.get(simd);
                    let times = |factor: f32| if MERGED { weight * factor } else { weight };
                    next.fetch();
                    sum += times(giver.size);
                    add(simd, &mut by_tag[usize::from(giver.tags[0])], times(giver.shares[0]));
                    add(simd, &mut by_tag[usize::from(giver.tags[1])], times(giver.shares[1]));
                }
                sum += lost;
                let grown = total + sum;
                (total, lost) = (grown, sum - (grown - total));
            }
            for (below, taker) in below.iter_mut().zip(takers) {
                add(simd, below, apart(simd, total, by_tag, taker));
            }
        }
        swept.total.set(total);
        *ahead = next;
    }
}
