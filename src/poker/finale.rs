//! The last round of a walk over a policy that plays by buckets.
//!
//! Nearly all of a best response in hold'em is spent on the river. Here all the last boards after
//! one board take many lines at once, in the lanes of a [`Ladder`].

use super::hands::Hands;
use super::kernel::{Goal, flat};
use super::kinds::Kinds;
use super::ladder::{Foothold, Ladder, Rates, Tally};
use super::lanes::with_simd;
use super::layout::Layout;
use super::lines::Branch;
use super::octet::{Octet, PROBLEMS, zeroed};
use super::policy::Buckets;
use super::tariff::{Stakes, Tariff, chain};
use crate::game::poker::cards::CardSet;

/// The last boards that follow one board.
pub(super) struct Finale {
    /// Each with the probability of the deals that it stands for. Places are the earlier board's
    /// classes of hands.
    ladders: Vec<(Ladder, f32)>,
    /// The bucket of each of the ladders' kinds.
    buckets: Vec<u16>,
    classes: usize,
}

/// One thread's buffers.
#[derive(Default)]
pub(super) struct FinaleSpace {
    /// For each player, the chance to play each slot, laid out `[kind][slot]`.
    chances: [Vec<Octet>; 2],
    rates: Vec<Rates>,
    reach: Vec<Octet>,
    best: Vec<Octet>,
    expected: Vec<Octet>,
    foothold: Foothold,
}

impl Finale {
    /// Whether a walk over this game can end with a finale.
    pub(super) fn suits(layout: &Layout) -> bool {
        layout.same_hands && layout.start.hands.iter().all(|(hand, _)| hand.len() == 2)
    }

    /// The boards that `deals` make of `board`, on which both players have `classes` of hands.
    pub(super) fn new(
        layout: &Layout,
        (board, classes): (CardSet, &Hands),
        deals: impl Iterator<Item = (CardSet, f32)>,
        policy: &dyn Buckets,
    ) -> Self {
        let all = layout.start.hands.iter().enumerate();
        let free = all.filter(|(_, hand)| !hand.0.overlaps(board));
        let (hands, places): (Vec<_>, Vec<_>) =
            free.map(|(index, hand)| (hand.0, classes.class_of(index))).unzip();
        let round = layout.stages[layout.stages.len() - 1].round;
        let (mut kinds, mut buckets) = (Kinds::default(), vec![0; hands.len()]);
        let ladder = |(cards, weight): (CardSet, f32)| {
            let board = board.union(cards);
            policy.sort(round, board, &hands, &mut buckets);
            let rank = |hand: CardSet| {
                (!hand.overlaps(cards)).then(|| layout.ranking.strength(hand.union(board)))
            };
            (kinds.ladder((&hands, &buckets), rank, |index, _| places[index]), weight)
        };
        Self {
            ladders: deals.map(ladder).collect(),
            buckets: kinds.buckets,
            classes: classes.len(),
        }
    }

    /// Fills the sums of `branches` with `player`'s values for `goals`.
    pub(super) fn run(
        &self,
        layout: &Layout,
        (player, goals): (usize, &[Goal]),
        policy: &dyn Buckets,
        branches: &mut [Branch],
        space: &mut FinaleSpace,
    ) {
        let live = |(index, Branch { lines, .. }): (usize, &Branch)| {
            let calls = (0..lines.len()).filter(|&call| lines.live[call]);
            calls.map(|call| (index, call)).collect::<Vec<_>>()
        };
        let picks: Vec<_> = branches.iter().enumerate().flat_map(live).collect();
        let follows = goals.contains(&Goal::Expected);
        for picks in picks.chunks(PROBLEMS) {
            space.clear(self.classes, follows);
            let (mut numbers, mut stakes) = (Vec::new(), Stakes::none(layout.chip_scale));
            for (lane, &(branch, call)) in picks.iter().enumerate() {
                let lines = &branches[branch].lines;
                numbers.push(lines.first + call);
                stakes.chips[lane] = lines.stakes[call];
                let reach = space.reach.iter_mut().zip(flat(lines.reach_of(1 - player, call)));
                reach.for_each(|(octet, &reach)| octet.0[lane] = reach);
            }
            for (side, chances) in space.chances.iter_mut().enumerate() {
                let lines = if side == player && !follows { &[] } else { &numbers[..] };
                self.find_chances(layout, (policy, side), lines, chances);
            }
            self.climb(layout, player, &stakes, space);
            for (lane, &(branch, call)) in picks.iter().enumerate() {
                let Branch { lines, sums } = &mut branches[branch];
                for (index, &goal) in goals.iter().enumerate() {
                    let values = if goal == Goal::Best { &space.best } else { &space.expected };
                    let sums = &mut sums[(index * lines.len() + call) * lines.width(player)..];
                    sums.iter_mut().zip(values).for_each(|(sum, of)| *sum = of.0[lane].into());
                }
            }
        }
    }

    /// How often each kind of `player` plays each slot, with one of `lines` in each lane.
    fn find_chances(
        &self,
        layout: &Layout,
        (policy, player): (&dyn Buckets, usize),
        lines: &[usize],
        chances: &mut Vec<Octet>,
    ) {
        let stage = &layout.stages[layout.stages.len() - 1];
        let mut row = vec![0.0; stage.table.entries(player)];
        let kinds = zeroed(chances, self.buckets.len() * (row.len() + 1)).chunks_mut(row.len() + 1);
        with_simd!(layout.level, simd => for (&bucket, chances) in self.buckets.iter().zip(kinds) {
            for (lane, &line) in lines.iter().enumerate() {
                policy.row((stage.round, &stage.table), line, player, bucket, &mut row);
                chances[1..].iter_mut().zip(&row).for_each(|(to, &chance)| to.0[lane] = chance);
            }
            chain(simd, &stage.table.decisions[player], chances);
        })
    }

    fn climb(&self, layout: &Layout, player: usize, stakes: &Stakes, space: &mut FinaleSpace) {
        let FinaleSpace { chances, rates, reach, best, expected, foothold } = space;
        let table = &layout.stages[layout.stages.len() - 1].table;
        let theirs = chances[1 - player].chunks(table.entries(1 - player) + 1);
        let is_played = |slot: usize| theirs.clone().any(|kind| kind[slot] != Octet::ZERO);
        let tariff = Tariff::new(table, player, &table.calls, is_played);
        let menus = tariff.menus(layout.level, stakes, chances, rates);
        for (ladder, weight) in &self.ladders {
            let tally = Tally { weight: *weight, best, expected };
            ladder.climb(layout.level, reach, &menus, tally, foothold);
        }
    }
}

impl FinaleSpace {
    fn clear(&mut self, classes: usize, follows: bool) {
        let lengths = [classes, classes, if follows { classes } else { 0 }];
        let rows = [&mut self.reach, &mut self.best, &mut self.expected];
        for (row, length) in rows.into_iter().zip(lengths) {
            zeroed(row, length);
        }
    }
}
