//! The last round of a walk over a policy that plays by buckets.
//!
//! Nearly all of a best response in hold'em is spent on the river. Here all the last boards after
//! one board take many lines at once, in the lanes of a [`Ladder`].

use rustc_hash::FxHashMap;

use super::hands::Hands;
use super::kernel::{Entrant, Foothold, Goal, Ladder, Octet, PROBLEMS, Tally, flat};
use super::layout::Layout;
use super::lines::Branch;
use super::policy::Buckets;
use super::tariff::{Lane, Tariff};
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
    tariff: Tariff,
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
        let entrant = |(index, &(hand, _)): (usize, &(CardSet, _))| {
            let tags = [hand.0.trailing_zeros() as u8, hand.0.ilog2() as u8];
            (hand, Entrant { rank: 0, kind: 0, tags, place: classes.class_of(index) })
        };
        let free =
            layout.start.hands.iter().enumerate().filter(|(_, hand)| !hand.0.overlaps(board));
        let (hands, blanks): (Vec<_>, Vec<_>) = free.map(entrant).unzip();
        let round = layout.stages[layout.stages.len() - 1].round;
        let mut kinds = Kinds::default();
        let ladder = |(cards, weight): (CardSet, f32)| {
            let board = board.union(cards);
            let mut entrants = Vec::with_capacity(hands.len());
            let keys = in_order(layout, (round, board), &hands, policy);
            for equals in keys.chunk_by(|one, next| one >> 16 == next >> 16) {
                let (rank, kind) = ((equals[0] >> 32) as u32, kinds.of((equals[0] >> 16) as u16));
                let blank = |key: &u64| blanks[usize::from(*key as u16)];
                entrants.extend(equals.iter().map(|key| Entrant { rank, kind, ..blank(key) }));
            }
            (Ladder::new(&entrants), weight)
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
            let mut lanes = Vec::new();
            for (lane, &(branch, call)) in picks.iter().enumerate() {
                let lines = &branches[branch].lines;
                lanes.push(Lane { line: lines.first + call, stake: lines.stakes[call] });
                let reach = space.reach.iter_mut().zip(flat(lines.reach_of(1 - player, call)));
                reach.for_each(|(octet, &reach)| octet.0[lane] = reach);
            }
            space.tariff.set(layout, (player, follows), (policy, &self.buckets), &lanes);
            self.climb(layout, space);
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

    fn climb(&self, layout: &Layout, space: &mut FinaleSpace) {
        let FinaleSpace { tariff, reach, best, expected, foothold } = space;
        let menus = tariff.menus();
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
            row.clear();
            row.resize(length, Octet::ZERO);
        }
    }
}

/// Those of `hands` that `board` leaves, sorted as `strength << 32 | bucket << 16 | index`.
fn in_order(
    layout: &Layout,
    (round, board): (usize, CardSet),
    hands: &[CardSet],
    policy: &dyn Buckets,
) -> Vec<u64> {
    let mut buckets = vec![0; hands.len()];
    policy.sort(round, board, hands, &mut buckets);
    let mut keys = Vec::with_capacity(hands.len());
    for (index, (hand, bucket)) in (0..).zip(hands.iter().zip(buckets)) {
        if !hand.overlaps(board) {
            let strength = layout.ranking.strength(hand.union(board));
            keys.push(u64::from(strength) << 32 | u64::from(bucket) << 16 | index);
        }
    }
    keys.sort_unstable();
    keys
}

/// Numbers the buckets that are met, so that no rates are worked out for the rest.
#[derive(Default)]
struct Kinds {
    buckets: Vec<u16>,
    numbers: FxHashMap<u16, u16>,
}

impl Kinds {
    fn of(&mut self, bucket: u16) -> u16 {
        *self.numbers.entry(bucket).or_insert_with(|| {
            self.buckets.push(bucket);
            self.buckets.len() as u16 - 1
        })
    }
}
