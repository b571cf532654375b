//! A random board to the last round, with every hand that it leaves.

use rand_chacha::ChaCha8Rng;

use crate::game::poker::cards::CardSet;
use crate::game::poker::rules::Rules;
use crate::poker::abstraction::buckets::deck::Deck;
use crate::poker::abstraction::buckets::{Abstraction, BoardBuckets};
use crate::poker::bucketed::LocalBuckets;
use crate::poker::kernel::bucket_showdown::BucketShowdown;

/// The hands that either player may hold.
pub(super) struct Dealer {
    /// With each player's weight, of which the largest is 1.
    hands: Vec<(CardSet, [f32; 2])>,
    /// The sum of each player's weights.
    pub totals: [f32; 2],
}

/// Hands have the same order in every round.
pub(super) struct Board {
    /// By player and hand.
    pub weights: [Vec<f32>; 2],
    pub rounds: Vec<RoundBuckets>,
}

/// The hands in the buckets of one round.
pub(super) struct RoundBuckets {
    /// Before the last round, all hands have one strength.
    pub showdown: BucketShowdown,
    /// The local bucket of each hand.
    pub local_buckets: Vec<u16>,
    /// The bucket of each local bucket.
    pub buckets: Vec<u16>,
}

impl Dealer {
    pub(super) fn new(rules: &Rules) -> Self {
        let weights = |hand| [0, 1].map(|player| rules.dealt_weight(player, hand));
        let all = rules.undealt().subsets(2).into_iter().map(|hand| (hand, weights(hand)));
        let held: Vec<_> = all.filter(|(_, weights)| *weights != [0.0; 2]).collect();
        let most = [0, 1].map(|player| held.iter().map(|hand| hand.1[player]).fold(0.0, f64::max));
        let scaled = |weights: [f64; 2]| [0, 1].map(|p| (weights[p] / most[p]) as f32);
        let hands: Vec<_> = held.into_iter().map(|(hand, both)| (hand, scaled(both))).collect();
        Self { totals: [0, 1].map(|player| hands.iter().map(|hand| hand.1[player]).sum()), hands }
    }

    /// The most hands that a board leaves.
    pub(super) fn hands(&self) -> usize {
        self.hands.len()
    }

    /// Every board is as likely. Leaving out the hands that it blocks makes that unbiased.
    pub(super) fn deal(&self, abstraction: &Abstraction, random: &mut ChaCha8Rng) -> Board {
        let rules = abstraction.rules();
        let (mut deck, mut board, mut rounds) = (Deck::new(rules.undealt()), rules.given(), vec![]);
        for (index, round) in rules.rounds.iter().enumerate() {
            board = board.union(deck.draw(round.board_cards, random));
            rounds.push(abstraction.on(index, board));
        }
        let left = self.hands.iter().filter(|hand| !hand.0.overlaps(board));
        let (hands, weights): (Vec<_>, Vec<_>) = left.copied().unzip();
        let mut buckets = vec![0; hands.len()];
        let sort = |(index, round): (usize, &BoardBuckets)| {
            round.each(&hands, &mut buckets, u32::from);
            let is_last = index + 1 == rounds.len();
            let strength =
                |hand: CardSet| if is_last { rules.ranking.strength(hand.union(board)) } else { 0 };
            let (mut numbering, mut local_buckets) =
                (LocalBuckets::default(), vec![0; hands.len()]);
            let note = |index: usize, local| {
                local_buckets[index] = local;
                index as u16
            };
            let showdown = numbering.showdown(&hands, &buckets, |hand| Some(strength(hand)), note);
            RoundBuckets { showdown, local_buckets, buckets: numbering.buckets }
        };
        Board {
            rounds: rounds.iter().enumerate().map(sort).collect(),
            weights: [0, 1].map(|player| weights.iter().map(|both| both[player]).collect()),
        }
    }
}
