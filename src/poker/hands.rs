//! The hands that the players may hold on one board, merged by the board's suit symmetry.

use std::sync::Arc;

use super::kernel::{Item, LANES, NO_TAG, Places, Sweep, Tile, flat_mut};
use super::layout::Layout;
use crate::game::poker::cards::CardSet;
use crate::game::poker::symmetry::SuitGroup;

/// One player's classes of hands: weakest first in the last round, and else in rising order.
/// Every list but `indices` is padded to whole tiles.
#[derive(Default)]
pub(super) struct Hands {
    /// The least hand of each class, as an index into the start's hands.
    pub indices: Vec<u16>,
    /// The class on the previous board that each class is part of.
    pub parents: Places,
    /// The hands in each class; 0 in the padding.
    pub sizes: Vec<Tile>,
    items: Vec<Item>,
    /// The class of each of the start's hands that the player may hold. Empty in the last round.
    class_of: Vec<u16>,
}

impl Hands {
    pub(super) fn len(&self) -> usize {
        self.indices.len()
    }

    pub(super) fn tiles(&self) -> usize {
        self.sizes.len()
    }

    /// The class of one of the start's hands, on a board before the last round.
    pub(super) fn class_of(&self, hand: usize) -> u16 {
        self.class_of[hand]
    }

    /// The classes in rising order of their least hands, which is the order of saved tables.
    pub(super) fn logical_order(&self) -> Vec<u16> {
        let mut order: Vec<u16> = (0..self.len() as u16).collect();
        order.sort_unstable_by_key(|&class| self.indices[usize::from(class)]);
        order
    }
}

/// Both players' hands on one board.
pub(super) struct Holdings {
    pub hands: [Arc<Hands>; 2],
    /// Where each run of equal strength ends in both lists.
    tiers: Vec<[u16; 2]>,
    tags: usize,
    /// Whether any class has more than one hand, or any hand lacks a second card.
    is_merged: bool,
}

/// A class of hands, packed so that sorting orders by strength and then by hand.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Class(u64);

impl Class {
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
    pub(super) fn new(
        layout: &Layout,
        board: CardSet,
        symmetry: SuitGroup,
        is_last: bool,
        previous: Option<&Self>,
    ) -> Self {
        let all = &layout.start.hands;
        let mut classes = Vec::with_capacity(all.len());
        for (index, &(hand, _)) in
            all.iter().enumerate().filter(|(_, hand)| !hand.0.overlaps(board))
        {
            let size = if symmetry == SuitGroup::TRIVIAL {
                Some(1)
            } else {
                symmetry.orbit_if_canonical(hand)
            };
            if let Some(size) = size {
                let strength = if is_last { layout.ranking.strength(hand.union(board)) } else { 0 };
                classes.push(Class::new(strength, index, size));
            }
        }
        classes.sort_unstable();
        let tags = Tags::new(layout.unseen.without(board), symmetry);
        let list = |player: usize| {
            let mut hands = list_hands(layout, &classes, &tags, player);
            hands.parents = Places::new(match previous {
                Some(previous) => {
                    let class_of = &previous.hands[player].class_of;
                    hands.indices.iter().map(|&index| class_of[usize::from(index)]).collect()
                }
                None => (0..hands.len() as u16).collect(),
            });
            if !is_last {
                hands.class_of = classify(layout, &hands.indices, symmetry);
            }
            Arc::new(hands)
        };
        let first = list(0);
        let second = if layout.same_hands { Arc::clone(&first) } else { list(1) };
        let is_merged =
            symmetry != SuitGroup::TRIVIAL || all.iter().take(1).any(|hand| hand.0.len() < 2);
        Self { hands: [first, second], tiers: tiers(layout, &classes), tags: tags.count, is_merged }
    }

    /// The comparison of `player`'s hands with the opponent's.
    pub(super) fn sweep(&self, player: usize) -> Sweep<'_> {
        Sweep {
            givers: &self.hands[1 - player].items,
            takers: &self.hands[player].items,
            tiers: &self.tiers,
            taker: player,
            tags: self.tags,
            is_merged: self.is_merged,
        }
    }
}

/// The classes of the cards off the board, numbered for the sweep.
struct Tags {
    /// Each card's tag and the size of its class.
    of_card: [(u8, f32); 52],
    count: usize,
}

impl Tags {
    fn new(cards: CardSet, symmetry: SuitGroup) -> Self {
        let (mut of_card, mut tag) = ([(NO_TAG, 1.0); 52], NO_TAG);
        for single in cards.cards().map(|card| CardSet::EMPTY.with(card)) {
            if let Some(size) = symmetry.orbit_if_canonical(single) {
                tag += 1;
                for image in symmetry.swaps().flat_map(|swap| swap.apply(single).cards()) {
                    of_card[usize::from(image.0)] = (tag, size as f32);
                }
            }
        }
        Self { of_card, count: usize::from(tag) + 1 }
    }
}

fn holds(layout: &Layout, player: usize, class: Class) -> bool {
    layout.start.hands[class.index()].1[player].is_some()
}

fn list_hands(layout: &Layout, classes: &[Class], tags: &Tags, player: usize) -> Hands {
    let count = |player| classes.iter().filter(|&&class| holds(layout, player, class)).count();
    let tiles = count(player).div_ceil(LANES);
    let no_twin = count(1 - player).next_multiple_of(LANES) as u16;
    let blank = Item { twin: no_twin, ..Item::default() };
    let mut hands = Hands {
        indices: Vec::with_capacity(tiles * LANES),
        sizes: vec![Tile::ZERO; tiles],
        items: vec![blank; tiles * LANES],
        ..Hands::default()
    };
    let mut theirs = 0;
    for &class in classes {
        let (hand, is_theirs) =
            (layout.start.hands[class.index()].0, holds(layout, 1 - player, class));
        if holds(layout, player, class) {
            let place = hands.len();
            let item = &mut hands.items[place];
            item.size = class.size();
            for (side, card) in hand.cards().enumerate() {
                let (tag, size) = tags.of_card[usize::from(card.0)];
                (item.tags[side], item.shares[side]) = (tag, class.size() / size);
            }
            if is_theirs && item.tags[1] != NO_TAG {
                item.twin = theirs;
            }
            flat_mut(&mut hands.sizes)[place] = class.size();
            hands.indices.push(class.index() as u16);
        }
        theirs += u16::from(is_theirs);
    }
    hands
}

/// The class of each of the start's hands, given the classes' least hands in rising order.
fn classify(layout: &Layout, indices: &[u16], symmetry: SuitGroup) -> Vec<u16> {
    let all = &layout.start.hands;
    let class = |hand: CardSet| {
        let least = symmetry.canonical(hand).0;
        indices.partition_point(|&index| all[usize::from(index)].0 < least) as u16
    };
    all.iter().map(|&(hand, _)| class(hand)).collect()
}

fn tiers(layout: &Layout, classes: &[Class]) -> Vec<[u16; 2]> {
    let mut tiers: Vec<[u16; 2]> = Vec::new();
    let (mut ends, mut last_absent) = ([0; 2], None);
    for run in classes.chunk_by(|left, right| left.strength() == right.strength()) {
        let held =
            [0, 1].map(|p| run.iter().filter(|&&class| holds(layout, p, class)).count() as u16);
        ends = [ends[0] + held[0], ends[1] + held[1]];
        // Ranks that only one player holds compare alike with the other's hands.
        let absent = held.iter().position(|&count| count == 0);
        if absent.is_some() && absent == last_absent {
            tiers.pop();
        }
        tiers.push(ends);
        last_absent = absent;
    }
    tiers
}
