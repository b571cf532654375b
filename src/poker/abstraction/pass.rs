//! One player's update on one board: every hand against every hand, on every line.
//!
//! The opponent's reach goes down round by round, and the values come back up. The groups of a
//! round have their own parts of the tables, so threads take them in any order to the same result.

use fearless_simd::Level;
use rayon::prelude::*;

use super::board::{Board, Sorted};
use super::regret::{self, Rule};
use super::shape::{Link, Shape};
use super::tables::{Sums, Tables};
use crate::poker::ladder::{Appraisal, Census, Rates};
use crate::poker::lanes::{flush, with_simd};
use crate::poker::octet::{Octet, PROBLEMS, zeroed};
use crate::poker::{Ahead, Stakes, Tariff, slot};

/// How many kinds ahead the tables are prefetched.
const LOOKAHEAD: usize = 4;

/// The part of a negative regret that an update keeps after the first round. Those buckets are met
/// seldom, so a move that once looked bad must come back in few updates.
const KEPT: f32 = 0.9;

/// What an update reads.
pub(super) struct Pass<'a> {
    pub level: Level,
    pub shapes: &'a [Shape],
    pub board: &'a Board,
    pub player: usize,
    /// The factor that makes the opponent's weights sum to 1, on a board that blocks none.
    pub reach_scale: f32,
    /// The factor that makes the largest bet or blind 1, so that no stakes overflow.
    pub chip_scale: f64,
    pub regret_weight: f32,
    pub average_weight: f64,
}

/// What a group passes to the rounds before and after it.
#[derive(Default)]
pub(super) struct Relay {
    /// The opponent's reach, by place.
    reach: Vec<Octet>,
    /// The chance that the opponent plays each slot, laid out `[kind][slot]`.
    chances: Vec<Octet>,
    /// What the player wins from this round on, by place.
    values: Vec<Octet>,
}

/// One thread's buffers.
#[derive(Default)]
pub(super) struct Space {
    reach: Vec<Octet>,
    /// By player, laid out `[kind][slot]`.
    chances: [Vec<Octet>; 2],
    rates: Vec<Rates>,
    appraisal: Appraisal,
    /// What each of the player's slots wins in later rounds, laid out `[kind][slot]`.
    later: Vec<Octet>,
}

/// A round on its way up.
struct Ascent<'a> {
    round: usize,
    tariff: Tariff,
    census: Census,
    parents: &'a [Relay],
    children: &'a [Relay],
}

/// A group's part of the tables.
struct Part<'a> {
    my_regrets: &'a mut [Octet],
    their_regrets: &'a [Octet],
    their_sums: &'a mut [Sums],
}

thread_local! {
    static SPACE: std::cell::RefCell<Space> = std::cell::RefCell::default();
}

/// About the bytes of the relays and of every thread's space, where a board leaves so many `hands`.
pub(super) fn memory(shapes: &[Shape], hands: usize) -> u128 {
    let slots = |shape: &Shape| hands.min(shape.buckets) * shape.stride();
    let relays = |(round, shape): (usize, &Shape)| {
        let downward = if round + 1 < shapes.len() { hands + slots(shape) } else { 0 };
        shape.groups as u128 * (hands + downward) as u128
    };
    // A slot has two chances, three rates and two values, and a hand about ten sums.
    let space = 7 * shapes.iter().map(slots).max().unwrap_or(0) + 10 * hands;
    let spaces = (rayon::current_num_threads() * space) as u128;
    (shapes.iter().enumerate().map(relays).sum::<u128>() + spaces) * size_of::<Octet>() as u128
}

impl Pass<'_> {
    /// `relays` are by round and group.
    pub(super) fn run(&self, tables: &mut [[Tables; 2]], relays: &mut [Vec<Relay>]) {
        for (round, tables) in tables[..self.shapes.len() - 1].iter().enumerate() {
            self.descend(round, &tables[1 - self.player], relays);
        }
        for round in (0..self.shapes.len()).rev() {
            self.ascend(round, &mut tables[round], relays);
        }
    }

    /// The octets of a group in each of a player's tables.
    fn part(&self, round: usize, player: usize) -> usize {
        self.shapes[round].buckets * self.shapes[round].betting.entries(player)
    }

    fn descend(&self, round: usize, theirs: &Tables, relays: &mut [Vec<Relay>]) {
        let (earlier, [relays, ..]) = relays.split_at_mut(round) else { return };
        let parents = earlier.last().map_or(&[][..], Vec::as_slice);
        let parts = theirs.regrets.par_chunks(self.part(round, 1 - self.player));
        relays.par_iter_mut().zip(parts).enumerate().for_each(|(group, (relay, regrets))| {
            self.find_reach((round, group), parents, &mut relay.reach);
            self.find_chances(round, 1 - self.player, regrets, &mut relay.chances);
        });
    }

    fn ascend(&self, round: usize, tables: &mut [Tables; 2], relays: &mut [Vec<Relay>]) {
        let (earlier, [relays, later @ ..]) = relays.split_at_mut(round) else { return };
        let (me, betting) = (self.player, &self.shapes[round].betting);
        let showdowns = if later.is_empty() { &betting.calls[..] } else { &[] };
        let ascent = Ascent {
            round,
            tariff: Tariff::new(betting, me, showdowns, |_| true),
            census: self.board.rounds[round].ladder.census(&self.board.weights[me]),
            parents: earlier.last().map_or(&[], Vec::as_slice),
            children: later.first().map_or(&[], Vec::as_slice),
        };
        let [mine, theirs] = tables.get_disjoint_mut([me, 1 - me]).expect("two players");
        let parts = (
            mine.regrets.par_chunks_mut(self.part(round, me)),
            theirs.regrets.par_chunks(self.part(round, 1 - me)),
            theirs.sums.par_chunks_mut(self.part(round, 1 - me)),
        );
        relays.par_iter_mut().zip(parts).enumerate().with_max_len(1).for_each(
            |(group, (relay, (my_regrets, their_regrets, their_sums)))| {
                let part = Part { my_regrets, their_regrets, their_sums };
                SPACE.with_borrow_mut(|space| {
                    self.evaluate(&ascent, (group, &part), &mut relay.values, space);
                    self.update(&ascent, part, space);
                });
            },
        );
    }

    fn find_reach(
        &self,
        (round, group): (usize, usize),
        parents: &[Relay],
        reach: &mut Vec<Octet>,
    ) {
        reach.clear();
        let Some(before) = round.checked_sub(1) else {
            let weights = self.board.weights[1 - self.player].iter();
            return reach
                .extend(weights.map(|&weight| Octet([flush(weight * self.reach_scale); _])));
        };
        let children = self.shapes[before].children();
        let parent = &parents[group / children];
        let factors = self.factors((before, group % children), 1 - self.player, &parent.chances);
        reach.resize(parent.reach.len(), Octet::ZERO);
        let earlier = parent.reach.iter().zip(&self.board.rounds[before].kinds);
        with_simd!(self.level, simd => for (reach, (earlier, &kind)) in reach.iter_mut().zip(earlier) {
            reach.set(flush(earlier.get(simd) * factors[usize::from(kind)].get(simd)));
        })
    }

    /// For each kind, the chance that `player` makes its moves on the way to a group's `child`.
    fn factors(
        &self,
        (round, child): (usize, usize),
        player: usize,
        chances: &[Octet],
    ) -> Vec<Octet> {
        let kinds = chances.chunks_exact(self.shapes[round].betting.entries(player) + 1);
        let mut factors = vec![Octet::ZERO; kinds.len()];
        for Link { call, lane } in self.shapes[round].links(child) {
            let chances = kinds.clone().map(|slots| &slots[slot(call.last[player])]);
            for (factor, chance) in factors.iter_mut().zip(chances) {
                match lane {
                    Some(lane) => factor.0[lane] = chance.0[lane],
                    None => *factor = *chance,
                }
            }
        }
        factors
    }

    fn find_chances(
        &self,
        round: usize,
        player: usize,
        regrets: &[Octet],
        chances: &mut Vec<Octet>,
    ) {
        let (betting, buckets) = (&self.shapes[round].betting, &self.board.rounds[round].buckets);
        let entries = betting.entries(player);
        chances.resize(buckets.len() * (entries + 1), Octet::ZERO);
        let kinds = chances.chunks_exact_mut(entries + 1).enumerate();
        with_simd!(self.level, simd => for (kind, slots) in kinds {
            prefetch(regrets, buckets.get(kind + LOOKAHEAD), entries);
            let regrets = &regrets[usize::from(buckets[kind]) * entries..][..entries];
            regret::play(simd, &betting.decisions[player], regrets, slots);
        })
    }

    fn stakes(&self, round: usize, group: usize) -> Stakes {
        let Some(before) = round.checked_sub(1) else { return Stakes::none(self.chip_scale) };
        let children = self.shapes[before].children();
        let mut stakes = self.stakes(before, group / children);
        for Link { call, lane } in self.shapes[before].links(group % children) {
            let lanes = lane.map_or(0..PROBLEMS, |lane| lane..lane + 1);
            stakes.chips[lanes].iter_mut().for_each(|chips| *chips += call.put_in[0]);
        }
        stakes
    }

    /// Finds a group's `values` by place, and leaves those by kind in `space`.
    fn evaluate(
        &self,
        ascent: &Ascent,
        (group, part): (usize, &Part),
        values: &mut Vec<Octet>,
        space: &mut Space,
    ) {
        let (round, me) = (ascent.round, self.player);
        let (Sorted { ladder, kinds, buckets }, stakes) =
            (&self.board.rounds[round], self.stakes(round, group));
        self.find_reach((round, group), ascent.parents, &mut space.reach);
        self.find_chances(round, me, part.my_regrets, &mut space.chances[me]);
        self.find_chances(round, 1 - me, part.their_regrets, &mut space.chances[1 - me]);
        let menus = ascent.tariff.menus(self.level, &stakes, &space.chances, &mut space.rates);
        values.resize(kinds.len(), Octet::ZERO);
        let (weights, menus) = ((&space.reach[..], &ascent.census), (&menus[..], buckets.len()));
        ladder.appraise(self.level, weights, menus, values, &mut space.appraisal);
        let count = self.shapes[round].children();
        let children = ascent.children.chunks(count).nth(group).unwrap_or_default();
        zeroed(&mut space.later, if children.is_empty() { 0 } else { space.chances[me].len() });
        for (child, relay) in children.iter().enumerate() {
            self.collect((round, child), &relay.values, values, space);
        }
    }

    /// Adds what is `won` in a group's `child` to its `values`, and to the slots that lead there.
    fn collect(
        &self,
        (round, child): (usize, usize),
        won: &[Octet],
        values: &mut [Octet],
        space: &mut Space,
    ) {
        let (me, shape) = (self.player, &self.shapes[round]);
        let factors = self.factors((round, child), me, &space.chances[me]);
        let mut sums = vec![Octet::ZERO; factors.len()];
        let hands = self.board.rounds[round].kinds.iter().zip(&self.board.weights[me]);
        with_simd!(self.level, simd => {
            for ((value, won), (&kind, &weight)) in values.iter_mut().zip(won).zip(hands) {
                value.add(simd, won.get(simd) * factors[usize::from(kind)].get(simd));
                sums[usize::from(kind)].add(simd, won.get(simd) * weight);
            }
            for Link { call, lane } in shape.links(child) {
                let kinds = space.later.chunks_exact_mut(shape.betting.entries(me) + 1);
                for (slots, &sum) in kinds.zip(&sums) {
                    let sum = lane.map_or(sum, |lane| Octet([sum.0[lane]; _]));
                    slots[slot(call.last[me])].add(simd, sum.get(simd));
                }
            }
        })
    }

    /// Adds to the player's regrets and to the opponent's average.
    fn update(&self, ascent: &Ascent, part: Part, space: &Space) {
        let (me, betting) = (self.player, &self.shapes[ascent.round].betting);
        let buckets = &self.board.rounds[ascent.round].buckets;
        let (mine, theirs) = (betting.entries(me), betting.entries(1 - me));
        let Appraisal { options, masses, .. } = &space.appraisal;
        let kept = if ascent.round == 0 { 1.0 } else { KEPT };
        let rule = Rule { weight: self.regret_weight, kept };
        let mut values = vec![Octet::ZERO; mine + 1];
        with_simd!(self.level, simd => for (kind, &bucket) in buckets.iter().enumerate() {
            prefetch(part.their_sums, buckets.get(kind + LOOKAHEAD), theirs);
            match space.later.chunks_exact(mine + 1).nth(kind) {
                Some(later) => values.copy_from_slice(later),
                None => values.fill(Octet::ZERO),
            }
            for (menu, plans) in ascent.tariff.plans().enumerate() {
                for (&plan, value) in plans.iter().zip(&options[menu * buckets.len() + kind]) {
                    values[plan].add(simd, value.get(simd));
                }
            }
            let regrets = &mut part.my_regrets[usize::from(bucket) * mine..][..mine];
            regret::learn(simd, &betting.decisions[me], (&mut values, rule), regrets);
            let chances = &space.chances[1 - me][kind * (theirs + 1) + 1..];
            let sums = &mut part.their_sums[usize::from(bucket) * theirs..][..theirs];
            regret::average(chances, (&masses[kind], self.average_weight), sums);
        })
    }
}

#[inline(always)]
fn prefetch<T>(table: &[T], bucket: Option<&u16>, entries: usize) {
    if let Some(&bucket) = bucket {
        Ahead::new(table, usize::from(bucket) * entries).fetch_cells::<T>(entries + 1);
    }
}
