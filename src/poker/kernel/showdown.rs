//! The showdown sweep: each hand against a whole range in linear time, for 16 ranges at once.
//!
//! A hand needs two sums over the opponent's hands that share no card with it. Its *showdown value*
//! is the reach of those that it beats, less the reach of those that beat it. Its *unblocked reach*
//! is the reach of them all, which is what a fold pays on.
//!
//! Both players' hands are sorted from the weakest up and cut into *tie groups*. The sweep keeps a
//! running total of the opponent's reach, and one for each card. At any point, the total less those
//! of a hand's two cards is the reach so far that the hand does not block. It reads that figure
//! before the hand's tie group is added, after it, and at the end. Before plus after less the end is
//! the showdown value. The opponent's *same hand* holds both cards, so it is taken off twice: that
//! cancels in the showdown value, and is put back for the unblocked reach.
//!
//! For example, the opponent holds QcJc, KhQh and AsAd, weakest first, with reach 1, 2 and 4. Our
//! KsQc ties with KhQh. Before its group the total is 1 and Qc's is 1, which leaves 0. After it they
//! are 3 and 1, which leaves 2, and at the end 7 and 1, which leaves 6. So its unblocked reach is 6,
//! and its showdown value is 0 + 2 - 6 = -4: it loses to the aces and blocks the hand that it beats.
//!
//! Each lane holds another range, such as the hands that call one bet, so the totals by card are
//! whole vectors and need no gather.

use fearless_simd::{Level, prelude::*};

use super::lanes::{LANES, Strip, Tile, Vector, add, transpose, with_simd};
use super::prefetch::Prefetch;

/// The second card of a hand that has only one.
pub(in crate::poker) const NO_CARD: u8 = 0;

/// Every card's number is below this.
const CARDS: usize = 256;

/// The most hands that are summed with no correction for rounding.
pub(in crate::poker) const RUN: usize = 16;

/// The hands that a symmetry of the suits exchanges. Its cards are such classes too.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::poker) struct HandClass {
    pub cards: [u8; 2],
    /// The opponent's class with the same cards; where there is none, the index just past the
    /// opponent's last tile.
    pub same_hand: u16,
    /// The hands in the class.
    pub size: f32,
    /// For each card, the class's size over that of the card's class.
    pub shares: [f32; 2],
}

/// Both players' hands on one board, each from the weakest up and padded to whole tiles.
#[derive(Clone, Copy)]
pub(in crate::poker) struct Showdown<'a> {
    pub opponent_hands: &'a [HandClass],
    pub own_hands: &'a [HandClass],
    /// Where each tie group ends in each player's list.
    pub tie_groups: &'a [[u16; 2]],
    /// The player who has `own_hands`.
    pub player: usize,
    /// The cards in use are numbered below this.
    pub cards: usize,
    /// False promises that every size and share is 1.
    pub is_merged: bool,
}

/// The input and the result of sweeping 16 ranges, one in each lane.
#[derive(Clone)]
pub(in crate::poker) struct Sweep {
    /// The reach of each of the opponent's hands, and then a row of zeros.
    pub(super) reach: Vec<Tile>,
    /// For each own hand, the unblocked reach before its tie group plus that after it.
    below: Vec<Tile>,
    by_card: [Tile; CARDS],
    total: Tile,
}

impl Sweep {
    pub(in crate::poker) fn new(tiles: usize) -> Self {
        let rows = vec![Tile::ZERO; tiles * LANES + 1];
        Self { reach: rows.clone(), below: rows, by_card: [Tile::ZERO; CARDS], total: Tile::ZERO }
    }

    /// Gives one tile of hands their showdown values and unblocked reach, as a row for each range.
    #[inline(always)]
    pub(super) fn finish<S: Simd>(
        &self,
        simd: S,
        own_hands: &[HandClass],
        tile: usize,
        [values, reach]: &mut [[Strip; LANES]; 2],
        spare: &mut [Tile],
        next: &mut Prefetch,
    ) {
        let (total, weights) = (self.total.get(simd), &self.reach[..]);
        let hands = &own_hands.as_chunks::<LANES>().0[tile];
        let below = &self.below.as_chunks::<LANES>().0[tile];
        let by_hand = &mut spare.as_chunks_mut::<LANES>().0[..2];
        for lane in 0..LANES {
            next.line();
            let at_end = unblocked(simd, total, &self.by_card, &hands[lane]);
            by_hand[0][lane].set(below[lane].get(simd) - at_end);
            by_hand[1][lane].set(at_end + weights[usize::from(hands[lane].same_hand)].get(simd));
        }
        transpose(simd, |lane| &by_hand[0][lane].0, values, tile);
        transpose(simd, |lane| &by_hand[1][lane].0, reach, tile);
    }
}

/// The part of `total` that has neither of the hand's cards, less the same hand's reach.
#[inline(always)]
fn unblocked<S: Simd>(
    simd: S,
    total: Vector<S>,
    by_card: &[Tile; CARDS],
    hand: &HandClass,
) -> Vector<S> {
    total - (by_card[card(hand, 0)].get(simd) + by_card[card(hand, 1)].get(simd))
}

/// The remainder changes nothing, and spares a bounds check.
#[inline(always)]
fn card(hand: &HandClass, which: usize) -> usize {
    usize::from(hand.cards[which]) % CARDS
}

impl Showdown<'_> {
    /// Sweeps, and since that reads no table, fetches a cache line of the `next` for each hand.
    pub(in crate::poker) fn run(&self, level: Level, sweeps: &mut [Sweep], next: &mut Prefetch) {
        for sweep in &mut *sweeps {
            sweep.reach[self.opponent_hands.len()] = Tile::ZERO;
            sweep.by_card[..self.cards].fill(Tile::ZERO);
        }
        // Two at once share their branches, which are hard to predict, and hide each other's waits.
        let (pairs, odd) = sweeps.as_chunks_mut::<2>();
        pairs.iter_mut().for_each(|pair| self.run_together(level, pair, next));
        odd.as_chunks_mut::<1>().0.iter_mut().for_each(|one| self.run_together(level, one, next));
    }

    fn run_together<const N: usize>(
        &self,
        level: Level,
        sweeps: &mut [Sweep; N],
        next: &mut Prefetch,
    ) {
        with_simd!(level, simd => match self.is_merged {
            true => self.sweep::<_, true, N>(simd, sweeps, next),
            false => self.sweep::<_, false, N>(simd, sweeps, next),
        })
    }

    #[inline(always)]
    fn sweep<S: Simd, const MERGED: bool, const N: usize>(
        &self,
        simd: S,
        sweeps: &mut [Sweep; N],
        next: &mut Prefetch,
    ) {
        let zero = Vector::splat(simd, 0.0);
        let (mut total, mut lost) = ([zero; N], [zero; N]);
        let (mut added, mut read, mut fetching) = (0, 0, *next);
        let (own_hands, opponent_hands) = (self.own_hands, self.opponent_hands);
        let mut parts = sweeps.each_mut().map(|Sweep { reach, below, by_card, .. }| {
            (&reach[..opponent_hands.len()], &mut below[..own_hands.len()], by_card)
        });
        for part in &parts {
            assert!(part.0.len() == opponent_hands.len() && part.1.len() == own_hands.len());
        }
        for ends in self.tie_groups {
            let theirs = added..usize::from(ends[1 - self.player]).min(opponent_hands.len());
            let own = read..usize::from(ends[self.player]).min(own_hands.len());
            (added, read) = (theirs.end, own.end);
            for index in own.clone() {
                let hand = own_hands[index];
                for (at, (_, below, by_card)) in parts.iter_mut().enumerate() {
                    below[index].set(unblocked(simd, total[at], by_card, &hand));
                }
            }
            // Summing in short runs and carrying the rounding error keeps long totals accurate.
            // The CUDA kernels add in this same order, all runs at once.
            let mut first = theirs.start;
            while first < theirs.end {
                let mut sum = [zero; N];
                for index in first..theirs.end.min(first + RUN) {
                    let hand = opponent_hands[index];
                    let [low, high] = [card(&hand, 0), card(&hand, 1)];
                    for (at, (reach, _, by_card)) in parts.iter_mut().enumerate() {
                        let reach = reach[index].get(simd);
                        let times = |factor: f32| if MERGED { reach * factor } else { reach };
                        fetching.line();
                        sum[at] += times(hand.size);
                        add(simd, &mut by_card[low], times(hand.shares[0]));
                        add(simd, &mut by_card[high], times(hand.shares[1]));
                    }
                }
                for at in 0..N {
                    let sum = sum[at] + lost[at];
                    let grown = total[at] + sum;
                    (total[at], lost[at]) = (grown, sum - (grown - total[at]));
                }
                first += RUN;
            }
            for index in own {
                let hand = own_hands[index];
                for (at, (_, below, by_card)) in parts.iter_mut().enumerate() {
                    add(simd, &mut below[index], unblocked(simd, total[at], by_card, &hand));
                }
            }
        }
        for (sweep, total) in sweeps.iter_mut().zip(total) {
            sweep.total.set(total);
        }
        *next = fetching;
    }
}
