//! A random board to the last round, with every hand that it leaves.

use rand_chacha::ChaCha8Rng;

use super::Abstraction;
use super::buckets::BoardBuckets;
use super::deck::Deck;
use crate::game::poker::cards::CardSet;
use crate::game::poker::rules::Rules;
use crate::poker::ladder::{Entrant, Ladder};
use crate::poker::{Kinds, tags_of};

/// The hands that either player may hold.
pub(super) struct Dealer {
    /// With each player's weight, of which the largest is 1.
    hands: Vec<(CardSet, [f32; 2])>,
    /// The sum of each player's weights.
    pub totals: [f32; 2],
}

/// Each hand has a *place*, the same in every round.
pub(super) struct Board {
    /// By player and place.
    pub weights: [Vec<f32>; 2],
    pub rounds: Vec<Sorted>,
}

/// The hands in the buckets of one round.
pub(super) struct Sorted {
    /// Before the last round, all hands have one rank.
    pub ladder: Ladder,
    /// The kind at each place.
    pub kinds: Vec<u16>,
    /// The bucket of each kind.
    pub buckets: Vec<u16>,
}

impl Dealer {
    pub(super) fn new(rules: &Rules) -> Self {
        let most = |player| rules.hands(player).iter().map(|hand| hand.1).fold(0.0, f64::max);
        let most = [0, 1].map(most);
        let weights =
            |hand| [0, 1].map(|player| (rules.weight(player, hand) / most[player]) as f32);
        let hands = rules.undealt().subsets(2).into_iter().map(|hand| (hand, weights(hand)));
        let hands: Vec<_> = hands.filter(|(_, weights)| *weights != [0.0; 2]).collect();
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
            let rank =
                |hand: CardSet| if is_last { rules.ranking.strength(hand.union(board)) } else { 0 };
            Sorted::new(&hands, &buckets, rank)
        };
        Board {
            rounds: rounds.iter().enumerate().map(sort).collect(),
            weights: [0, 1].map(|player| weights.iter().map(|both| both[player]).collect()),
        }
    }
}

impl Sorted {
    fn new(hands: &[CardSet], buckets: &[u32], rank: impl Fn(CardSet) -> u32) -> Self {
        let key = |(place, (&hand, &bucket)): (u64, (&CardSet, &u32))| {
            u64::from(rank(hand)) << 32 | u64::from(bucket) << 16 | place
        };
        let mut keys: Vec<_> = (0..).zip(hands.iter().zip(buckets)).map(key).collect();
        keys.sort_unstable();
        let (mut numbering, mut kinds) = (Kinds::default(), vec![0; hands.len()]);
        let entrant = |key: u64| {
            let (place, kind) = (key as u16, numbering.of((key >> 16) as u16));
            kinds[usize::from(place)] = kind;
            Entrant {
                rank: (key >> 32) as u32,
                kind,
                tags: tags_of(hands[usize::from(place)]),
                place,
            }
        };
        let ladder = Ladder::new(&keys.into_iter().map(entrant).collect::<Vec<_>>());
        Self { ladder, kinds, buckets: numbering.buckets }
    }
}
