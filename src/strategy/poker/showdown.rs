//! Each hand of one player against the other's whole range, in 64 bits and in linear time.
//!
//! A running total of the opponent's reach, less the totals of a hand's cards, is the reach that the
//! hand does not block. The opponent's same hand is taken off twice, and so is put back once.

use crate::game::poker::cards::CardSet;
use crate::game::poker::rules::Ranking;

/// A difference below this share of its total is summed again hand by hand, as it may be all rounding.
const CANCELLED: f64 = 1e-6;

/// Both players' hands, each in rising order.
pub(super) struct Matchups<'a> {
    hands: &'a [Vec<CardSet>; 2],
    /// Where the opponent has each two-card hand.
    same_hand: [Vec<Option<usize>>; 2],
}

/// The hands that one whole board leaves, from the weakest up: each one's strength and index.
pub(super) struct Ranked([Vec<(u32, usize)>; 2]);

/// What one hand meets at a showdown.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Outcome {
    /// The reach of the hands that it beats, and half that of those it ties with.
    pub won: f64,
    /// The reach of all that it does not block.
    pub met: f64,
}

struct Totals {
    all: f64,
    by_card: [f64; 64],
}

impl Totals {
    const ZERO: Self = Self { all: 0.0, by_card: [0.0; 64] };

    fn add(&mut self, hand: CardSet, reach: f64) {
        self.all += reach;
        bits(hand).for_each(|bit| self.by_card[bit] += reach);
    }

    fn beside(&self, hand: CardSet) -> f64 {
        bits(hand).fold(self.all, |rest, bit| rest - self.by_card[bit])
    }
}

fn bits(hand: CardSet) -> impl Iterator<Item = usize> {
    let ends = [hand.0.trailing_zeros() as usize, hand.0.ilog2() as usize];
    ends.into_iter().take(1 + usize::from(ends[0] != ends[1]))
}

impl<'a> Matchups<'a> {
    pub(super) fn new(hands: &'a [Vec<CardSet>; 2]) -> Self {
        let same_hand = [0, 1].map(|player| {
            let find = |hand: &CardSet| {
                hands[1 - player].binary_search(hand).ok().filter(|_| hand.len() == 2)
            };
            hands[player].iter().map(find).collect()
        });
        Self { hands, same_hand }
    }

    /// For each hand of `player`, the part of the opponent's `reach` that it does not block.
    pub(super) fn unblocked(&self, player: usize, reach: &[f64]) -> Vec<f64> {
        let (theirs, mut totals) = (self.hands[1 - player].iter().zip(reach), Totals::ZERO);
        theirs.clone().for_each(|(&hand, &reach)| totals.add(hand, reach));
        let of_hand = |(&hand, same): (&CardSet, &Option<usize>)| match totals.beside(hand)
            + same.map_or(0.0, |same| reach[same])
        {
            met if met >= CANCELLED * totals.all => met,
            _ => theirs.clone().filter(|of| !of.0.overlaps(hand)).fold(0.0, |sum, of| sum + of.1),
        };
        self.hands[player].iter().zip(&self.same_hand[player]).map(of_hand).collect()
    }

    pub(super) fn rank(&self, ranking: Ranking, board: CardSet) -> Ranked {
        Ranked(self.hands.each_ref().map(|hands| {
            let free = hands.iter().enumerate().filter(|(_, hand)| !hand.overlaps(board));
            let mut ranked: Vec<_> =
                free.map(|(index, hand)| (ranking.strength(hand.union(board)), index)).collect();
            ranked.sort_unstable_by_key(|&(strength, index)| {
                (u64::from(strength) << 32) | index as u64
            });
            ranked
        }))
    }

    /// Shows `take` the outcome of each hand of `player` that the board leaves.
    pub(super) fn showdown(
        &self,
        Ranked(ranked): &Ranked,
        player: usize,
        reach: &[f64],
        mut take: impl FnMut(usize, Outcome),
    ) {
        let (theirs, others) = (&ranked[1 - player], &self.hands[1 - player]);
        let [mut all, mut below, mut up_to] = [Totals::ZERO; 3];
        theirs.iter().for_each(|&(_, other)| all.add(others[other], reach[other]));
        let (mut weaker, mut tied) = (theirs.iter().peekable(), theirs.iter().peekable());
        for &(strength, index) in &ranked[player] {
            while let Some(&(_, other)) = weaker.next_if(|other| other.0 < strength) {
                below.add(others[other], reach[other]);
            }
            while let Some(&(_, other)) = tied.next_if(|other| other.0 <= strength) {
                up_to.add(others[other], reach[other]);
            }
            let hand = self.hands[player][index];
            let same = self.same_hand[player][index].map_or(0.0, |same| reach[same]);
            let won = (below.beside(hand) + up_to.beside(hand) + same) / 2.0;
            let mut outcome = Outcome { won, met: all.beside(hand) + same };
            if outcome.met < CANCELLED * all.all {
                outcome = Outcome::default();
                for &(other_strength, other) in
                    theirs.iter().filter(|of| !others[of.1].overlaps(hand))
                {
                    outcome.won += reach[other] * share(strength, other_strength);
                    outcome.met += reach[other];
                }
            }
            take(index, outcome);
        }
    }
}

/// The part of the pot that a hand of strength `own` takes.
pub(super) fn share(own: u32, other: u32) -> f64 {
    f64::from(own.cmp(&other) as i8 + 1) / 2.0
}
