//! The exact size of a poker game, without walking it.
//!
//! An information set is a point in the betting and a view of the cards, and the two are counted
//! apart.

use std::collections::BTreeMap;

use super::betting::Betting;
use super::cards::CardSet;
use super::rules::{Round, Rules};
use super::symmetry::{SuitGroup, SuitSwap};
use crate::{Error, Result};

/// The most distinct betting situations that a count may visit. Ten players at a cap of 4 have
/// under a tenth of this.
const MAX_SITUATIONS: usize = 5_000_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Counts {
    /// Each player's information sets that can occur.
    pub infosets: Vec<u128>,
    /// The same, merging those that a symmetry of the suits exchanges.
    pub canonical_infosets: Vec<u128>,
    /// The infoset-action pairs of all players.
    pub pairs: u128,
    pub canonical_pairs: u128,
    /// The size of the betting tree, ignoring the cards. A called all-in is one terminal.
    pub decisions: u128,
    pub terminals: u128,
}

/// How many times a player acts in a round, over all lines, and how many choices that offers.
#[derive(Clone, Copy, Default)]
pub(crate) struct Decisions {
    pub points: u128,
    pub actions: u128,
}

/// The ways in which one player can see the cards in one round.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Views {
    all: u128,
    canonical: u128,
}

impl Rules {
    pub(crate) fn counts(&self) -> Result<Counts> {
        let (decisions, terminals) = self.betting_size()?;
        let mut counts = Counts {
            infosets: vec![0; self.players()],
            canonical_infosets: vec![0; self.players()],
            pairs: 0,
            canonical_pairs: 0,
            decisions: decisions
                .iter()
                .flatten()
                .fold(0_u128, |sum, of| sum.saturating_add(of.points)),
            terminals,
        };
        for (player, decisions) in decisions.iter().enumerate() {
            let views =
                if self.has_ranges() { listed_views(self, player) } else { free_views(self) };
            for (views, decisions) in views.iter().zip(decisions) {
                add_product(&mut counts.infosets[player], decisions.points, views.all)?;
                add_product(
                    &mut counts.canonical_infosets[player],
                    decisions.points,
                    views.canonical,
                )?;
                add_product(&mut counts.pairs, decisions.actions, views.all)?;
                add_product(&mut counts.canonical_pairs, decisions.actions, views.canonical)?;
            }
        }
        Ok(counts)
    }

    /// The decisions of the betting tree by player and round, and its terminals. Lines with the same
    /// future are merged.
    pub(crate) fn betting_size(&self) -> Result<(Vec<Vec<Decisions>>, u128)> {
        let mut decisions = vec![vec![Decisions::default(); self.rounds.len()]; self.players()];
        let (root, mut terminals) = (Betting::new(self), 0);
        let mut pending = BTreeMap::from([(root.situation(self), (root, 1))]);
        for _ in 0..MAX_SITUATIONS {
            let Some((_, (betting, lines))) = pending.pop_first() else {
                return Ok((decisions, terminals));
            };
            let Some(actor) = betting.actor() else {
                add_product(&mut terminals, lines, 1)?;
                continue;
            };
            let here = &mut decisions[actor][betting.round()];
            add_product(&mut here.points, lines, 1)?;
            add_product(&mut here.actions, lines, betting.legal(self).len() as u128)?;
            for next in betting.legal(self).iter().map(|&chosen| betting.after(self, chosen)) {
                add_product(
                    &mut pending.entry(next.situation(self)).or_insert((next, 0)).1,
                    lines,
                    1,
                )?;
            }
        }
        Err(too_large())
    }
}

fn too_large() -> Error {
    Error::TooLarge("the game is too large even to count; lower maxRaises or numPlayers".into())
}

fn add_product(total: &mut u128, left: u128, right: u128) -> Result<()> {
    let sum = left.checked_mul(right).and_then(|product| product.checked_add(*total));
    *total = sum.ok_or_else(too_large)?;
    Ok(())
}

/// The number of ways to pick `k` of at most 52 things.
pub(crate) fn choose(n: usize, k: usize) -> u64 {
    (0..k as u64).fold(1, |ways, i| ways * (n as u64).saturating_sub(i) / (i + 1))
}

/// Views where every hand is possible. By Burnside's lemma, the canonical ones number as many as
/// a swap leaves unchanged on average.
fn free_views(rules: &Rules) -> Vec<Views> {
    let group = SuitGroup::of(rules);
    let mut piles = vec![rules.private_cards];
    let views = |round: &Round| {
        piles.push(round.board_cards);
        let unchanged = |swap| deals_of_whole_cycles(cycles(rules.undealt(), swap), &piles);
        Views {
            all: unchanged(SuitSwap::IDENTITY),
            canonical: group.swaps().map(unchanged).sum::<u128>() / group.len() as u128,
        }
    };
    rules.rounds.iter().map(views).collect()
}

/// How many cycles of length 1, 2, 3 and 4 `swap` makes of `cards`.
fn cycles(cards: CardSet, swap: SuitSwap) -> [usize; 4] {
    let mut members = [0; 4];
    for card in cards.cards().map(|card| CardSet::EMPTY.with(card)) {
        let others =
            std::iter::successors(Some(swap.apply(card)), |&image| Some(swap.apply(image)));
        members[others.take_while(|&image| image != card).count()] += 1;
    }
    std::array::from_fn(|index| members[index] / (index + 1))
}

/// The ways to fill piles of the given sizes with whole cycles.
fn deals_of_whole_cycles(cycles: [usize; 4], piles: &[usize]) -> u128 {
    fn fill(cycles: [usize; 4], length: usize, room: usize, later: &[usize]) -> u128 {
        if length == 0 {
            return if room == 0 { deals_of_whole_cycles(cycles, later) } else { 0 };
        }
        let available = cycles[length - 1];
        let ways = |taken| {
            let mut left = cycles;
            left[length - 1] -= taken;
            u128::from(choose(available, taken))
                * fill(left, length - 1, room - taken * length, later)
        };
        (0..=available.min(room / length)).map(ways).sum()
    }
    piles.split_first().map_or(1, |(&room, later)| fill(cycles, 4, room, later))
}

/// Views under ranges, board by board. A view counts only if it leaves every opponent a hand.
fn listed_views(rules: &Rules, player: usize) -> Vec<Views> {
    let mut ranges: Vec<Vec<CardSet>> = (0..rules.players())
        .map(|player| rules.hands(player).into_iter().map(|(hand, _)| hand).collect())
        .collect();
    ranges.swap(0, player);
    let mut views = vec![Views::default(); rules.rounds.len()];
    list_views(rules, &ranges, rules.undealt(), SuitGroup::of(rules), 1, &mut views);
    views
}

/// Fills `views`, which covers the rounds still to come, below a board that stands for `copies`.
fn list_views(
    rules: &Rules,
    ranges: &[Vec<CardSet>],
    undealt: CardSet,
    group: SuitGroup,
    copies: u128,
    views: &mut [Views],
) {
    let round = rules.rounds.len() - views.len();
    let Some((here, later)) = views.split_first_mut() else { return };
    for cards in undealt.subsets(rules.rounds[round].board_cards) {
        let Some(orbit) = group.orbit_if_canonical(cards) else { continue };
        let (group, copies) = (group.fixing(cards), copies * orbit as u128);
        let clear = |hands: &Vec<CardSet>| {
            hands.iter().copied().filter(|hand| !hand.overlaps(cards)).collect()
        };
        let ranges: Vec<Vec<_>> = ranges.iter().map(clear).collect();
        for &hand in ranges[0].iter().filter(|&&hand| can_deal(&ranges[1..], hand)) {
            here.all += copies;
            here.canonical += u128::from(group.orbit_if_canonical(hand).is_some());
        }
        list_views(rules, &ranges, undealt.without(cards), group, copies, later);
    }
}

/// Whether each range can give a hand, with no card shared or among those `taken`.
pub(crate) fn can_deal(ranges: &[Vec<CardSet>], taken: CardSet) -> bool {
    ranges.split_first().is_none_or(|(hands, others)| {
        hands.iter().any(|&hand| !hand.overlaps(taken) && can_deal(others, taken.union(hand)))
    })
}
