//! The hands that the players may hold on one board, merged by the board's suit symmetry.

use std::sync::Arc;

use super::rounds::PublicTree;
use crate::game::poker::cards::CardSet;
use crate::game::poker::symmetry::SuitGroup;
use crate::poker::kernel::{HandClass, HandMap, LANES, NO_CARD, Showdown, Tile, flat_mut};

/// One player's classes of hands: weakest first in the last round, and else in rising order.
/// Every list but `indices` is padded to whole tiles.
#[derive(Default)]
pub(in crate::poker) struct Hands {
    /// The least hand of each class, as an index into the start's hands.
    pub indices: Vec<u16>,
    /// The class on the previous board that each class is part of.
    pub parents: HandMap,
    /// The hands in each class; 0 in the padding.
    pub sizes: Vec<Tile>,
    classes: Vec<HandClass>,
    /// The class of each of the start's hands that the player may hold. Empty in the last round.
    class_of: Vec<u16>,
}

impl Hands {
    pub(in crate::poker) fn len(&self) -> usize {
        self.indices.len()
    }

    pub(in crate::poker) fn tiles(&self) -> usize {
        self.sizes.len()
    }

    /// The class of one of the start's hands, on a board before the last round.
    pub(in crate::poker) fn class_of(&self, hand: usize) -> u16 {
        self.class_of[hand]
    }

    /// The classes in rising order of their least hands, which is the order of saved tables.
    pub(in crate::poker) fn logical_order(&self) -> Vec<u16> {
        let mut order: Vec<u16> = (0..self.len() as u16).collect();
        order.sort_unstable_by_key(|&class| self.indices[usize::from(class)]);
        order
    }
}

/// Both players' hands on one board.
pub(in crate::poker) struct Holdings {
    pub hands: [Arc<Hands>; 2],
    /// Where each tie group ends in both lists.
    tie_groups: Vec<[u16; 2]>,
    cards: usize,
    /// Whether any class has more than one hand, or any hand lacks a second card.
    is_merged: bool,
}

/// A class of hands, packed so that sorting orders by strength and then by hand.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct RankedClass(u64);

impl RankedClass {
    fn new(strength: u32, index: usize, size: usize) -> Self {
        Self(u64::from(strength) << 32 | (index as u64) << 16 | size as u64)
    }

    fn strength(self) -> u32 {
        (self.0 >> 32) as u32
    }

    fn index(self) -> usize {
        usize::from((self.0 >> 16) as u16)
    }

    fn size(self) -> f32 {
        f32::from(self.0 as u16)
    }
}

impl Holdings {
    pub(in crate::poker) fn new(
        tree: &PublicTree,
        board: CardSet,
        symmetry: SuitGroup,
        is_last: bool,
        previous: Option<&Self>,
    ) -> Self {
        let all = &tree.start.hands;
        let mut classes = Vec::with_capacity(all.len());
        let cards = all.iter().map(|hand| hand.cards).enumerate();
        for (index, hand) in cards.filter(|(_, hand)| !hand.overlaps(board)) {
            let size = if symmetry == SuitGroup::TRIVIAL {
                Some(1)
            } else {
                symmetry.orbit_if_canonical(hand)
            };
            if let Some(size) = size {
                let strength = if is_last { tree.ranking.strength(hand.union(board)) } else { 0 };
                classes.push(RankedClass::new(strength, index, size));
            }
        }
        classes.sort_unstable();
        let cards = CardClasses::new(tree.unseen.without(board), symmetry);
        let list = |player: usize| {
            let mut hands = list_hands(tree, &classes, &cards, player);
            hands.parents = HandMap::new(match previous {
                Some(previous) => {
                    let class_of = &previous.hands[player].class_of;
                    hands.indices.iter().map(|&index| class_of[usize::from(index)]).collect()
                }
                None => (0..hands.len() as u16).collect(),
            });
            if !is_last {
                hands.class_of = classify(tree, &hands.indices, symmetry);
            }
            Arc::new(hands)
        };
        let first = list(0);
        let second = if tree.same_hands { Arc::clone(&first) } else { list(1) };
        let is_merged =
            symmetry != SuitGroup::TRIVIAL || all.iter().take(1).any(|hand| hand.cards.len() < 2);
        Self {
            hands: [first, second],
            tie_groups: tie_groups(tree, &classes),
            cards: cards.count,
            is_merged,
        }
    }

    /// The comparison of `player`'s hands with the opponent's.
    pub(in crate::poker) fn showdown(&self, player: usize) -> Showdown<'_> {
        Showdown {
            opponent_hands: &self.hands[1 - player].classes,
            own_hands: &self.hands[player].classes,
            tie_groups: &self.tie_groups,
            player,
            cards: self.cards,
            is_merged: self.is_merged,
        }
    }
}

/// The classes of the cards off the board, numbered for the sweep.
struct CardClasses {
    /// Each card's number and the size of its class.
    of_card: [(u8, f32); 52],
    count: usize,
}

impl CardClasses {
    fn new(cards: CardSet, symmetry: SuitGroup) -> Self {
        let (mut of_card, mut number) = ([(NO_CARD, 1.0); 52], NO_CARD);
        for single in cards.cards().map(|card| CardSet::EMPTY.with(card)) {
            if let Some(size) = symmetry.orbit_if_canonical(single) {
                number += 1;
                for image in symmetry.swaps().flat_map(|swap| swap.apply(single).cards()) {
                    of_card[usize::from(image.0)] = (number, size as f32);
                }
            }
        }
        Self { of_card, count: usize::from(number) + 1 }
    }
}

fn holds(tree: &PublicTree, player: usize, class: RankedClass) -> bool {
    tree.start.hands[class.index()].weights[player].is_some()
}

fn list_hands(
    tree: &PublicTree,
    classes: &[RankedClass],
    cards: &CardClasses,
    player: usize,
) -> Hands {
    let count = |player| classes.iter().filter(|&&class| holds(tree, player, class)).count();
    let tiles = count(player).div_ceil(LANES);
    let no_same_hand = count(1 - player).next_multiple_of(LANES) as u16;
    let blank = HandClass { same_hand: no_same_hand, ..HandClass::default() };
    let mut hands = Hands {
        indices: Vec::with_capacity(tiles * LANES),
        sizes: vec![Tile::ZERO; tiles],
        classes: vec![blank; tiles * LANES],
        ..Hands::default()
    };
    let mut theirs = 0;
    for &class in classes {
        let (hand, is_theirs) =
            (tree.start.hands[class.index()].cards, holds(tree, 1 - player, class));
        if holds(tree, player, class) {
            let place = hands.len();
            let entry = &mut hands.classes[place];
            entry.size = class.size();
            for (side, card) in hand.cards().enumerate() {
                let (number, size) = cards.of_card[usize::from(card.0)];
                (entry.cards[side], entry.shares[side]) = (number, class.size() / size);
            }
            if is_theirs && entry.cards[1] != NO_CARD {
                entry.same_hand = theirs;
            }
            flat_mut(&mut hands.sizes)[place] = class.size();
            hands.indices.push(class.index() as u16);
        }
        theirs += u16::from(is_theirs);
    }
    hands
}

/// The class of each of the start's hands, given the classes' least hands in rising order.
fn classify(tree: &PublicTree, indices: &[u16], symmetry: SuitGroup) -> Vec<u16> {
    let all = &tree.start.hands;
    let class = |hand: CardSet| {
        let least = symmetry.canonical(hand).0;
        indices.partition_point(|&index| all[usize::from(index)].cards < least) as u16
    };
    all.iter().map(|hand| class(hand.cards)).collect()
}

fn tie_groups(tree: &PublicTree, classes: &[RankedClass]) -> Vec<[u16; 2]> {
    let mut tie_groups: Vec<[u16; 2]> = Vec::new();
    let (mut ends, mut last_absent) = ([0; 2], None);
    for run in classes.chunk_by(|left, right| left.strength() == right.strength()) {
        let held =
            [0, 1].map(|p| run.iter().filter(|&&class| holds(tree, p, class)).count() as u16);
        ends = [ends[0] + held[0], ends[1] + held[1]];
        // Ranks that only one player holds compare alike with the other's hands.
        let absent = held.iter().position(|&count| count == 0);
        if absent.is_some() && absent == last_absent {
            tie_groups.pop();
        }
        tie_groups.push(ends);
        last_absent = absent;
    }
    tie_groups
}
