//! One player's update on one board: every hand against every hand, on every line.
//!
//! The opponent's reach goes down round by round, and the values come back up. The groups of a
//! round have their own parts of the tables, so threads take them in any order to the same result.

use fearless_simd::Level;
use rayon::prelude::*;

use super::board::{Board, RoundBuckets};
use super::line_groups::{LineGroups, Link};
use super::regret::{self, Rule};
use super::response::respond;
use super::tables::{Sums, Tables};
use crate::poker::bucketed::{Stakes, TerminalPayoffs};
use crate::poker::kernel::Prefetch;
use crate::poker::kernel::bucket_showdown::{BucketValues, Coefficients, OwnWeights};
use crate::poker::kernel::f32x8::{F32x8, LINE_LANES, zeroed};
use crate::poker::kernel::lanes::{flush, with_simd};

/// How many buckets ahead the tables are prefetched.
const LOOKAHEAD: usize = 4;

/// The part of a negative regret that an update keeps after the first round. Those buckets are met
/// seldom, so a move that once looked bad must come back in few updates.
const KEPT: f32 = 0.9;
/// A response changes with every board, so the strategy that faces it needs a longer memory.
const KEPT_AGAINST_A_RESPONSE: f32 = 0.97;

/// Whom a pass updates, and against whom.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Matchup {
    /// The strategy against itself.
    SelfPlay,
    /// A [responder](super::response) against the strategy.
    Responder,
    /// The strategy against what that responder has just played.
    Responded,
}

/// What an update reads.
pub(super) struct Pass<'a> {
    pub level: Level,
    pub layouts: &'a [LineGroups],
    pub board: &'a Board,
    pub player: usize,
    pub matchup: Matchup,
    /// The factor that makes the opponent's weights sum to 1, on a board that blocks none.
    pub reach_scale: f32,
    /// The factor that makes the largest bet or blind 1, so that no stakes overflow.
    pub chip_scale: f64,
    pub regret_weight: f32,
    pub average_weight: f64,
}

/// What a group passes to the rounds before and after it.
#[derive(Default)]
pub(super) struct GroupBuffers {
    /// The opponent's reach, by hand.
    reach: Vec<F32x8>,
    /// The chance that the opponent plays each sequence, laid out `[local bucket][sequence]`.
    played: Vec<F32x8>,
    /// What the player wins from this round on, by hand.
    values: Vec<F32x8>,
    /// What the responder played, before its update showed it the cards to come. Laid out like `played`.
    response: Vec<F32x8>,
}

/// One thread's buffers.
#[derive(Default)]
pub(super) struct Workspace {
    reach: Vec<F32x8>,
    /// By player, laid out `[local bucket][sequence]`.
    played: [Vec<F32x8>; 2],
    coefficients: Vec<Coefficients>,
    bucket_values: BucketValues,
    /// What each of the player's sequences wins in later rounds, laid out `[local bucket][sequence]`.
    later: Vec<F32x8>,
}

/// A round on its way up.
struct BackwardRound<'a> {
    round: usize,
    payoffs: TerminalPayoffs,
    own_weights: OwnWeights,
    parents: &'a [GroupBuffers],
    children: &'a [GroupBuffers],
}

/// A group's part of the tables.
struct Part<'a> {
    my_regrets: &'a mut [F32x8],
    their_regrets: &'a [F32x8],
    their_sums: &'a mut [Sums],
}

thread_local! {
    static SPACE: std::cell::RefCell<Workspace> = std::cell::RefCell::default();
}

/// About the bytes of the groups' buffers and of every thread's space, where a board leaves so many `hands`.
pub(super) fn memory(layouts: &[LineGroups], hands: usize, responds: bool) -> u128 {
    let sequences = |layout: &LineGroups| hands.min(layout.buckets) * layout.stride();
    let by_group = |(round, layout): (usize, &LineGroups)| {
        let downward = if round + 1 < layouts.len() { hands + sequences(layout) } else { 0 };
        layout.groups as u128
            * (hands + downward + usize::from(responds) * sequences(layout)) as u128
    };
    // A sequence has two probabilities, three coefficients and two values, and a hand about ten sums.
    let space = 7 * layouts.iter().map(sequences).max().unwrap_or(0) + 10 * hands;
    let spaces = (rayon::current_num_threads() * space) as u128;
    (layouts.iter().enumerate().map(by_group).sum::<u128>() + spaces) * size_of::<F32x8>() as u128
}

impl Pass<'_> {
    /// `by_group` are by round and group.
    pub(super) fn run(&self, tables: &mut [[&mut Tables; 2]], by_group: &mut [Vec<GroupBuffers>]) {
        for (round, tables) in tables[..self.layouts.len() - 1].iter().enumerate() {
            self.forward(round, tables[1 - self.player], by_group);
        }
        for round in (0..self.layouts.len()).rev() {
            self.backward(round, &mut tables[round], by_group);
        }
    }

    /// The vectors of a group in each of a player's tables.
    fn part(&self, round: usize, player: usize) -> usize {
        self.layouts[round].buckets * self.layouts[round].betting.entries(player)
    }

    fn forward(&self, round: usize, theirs: &Tables, by_group: &mut [Vec<GroupBuffers>]) {
        let (earlier, [by_group, ..]) = by_group.split_at_mut(round) else { return };
        let parents = earlier.last().map_or(&[][..], Vec::as_slice);
        let parts = theirs.regrets.par_chunks(self.part(round, 1 - self.player));
        by_group.par_iter_mut().zip(parts).enumerate().for_each(|(group, (buffers, regrets))| {
            self.find_reach(round, group, parents, &mut buffers.reach);
            self.find_theirs(round, regrets, &buffers.response, &mut buffers.played);
        });
    }

    fn backward(
        &self,
        round: usize,
        tables: &mut [&mut Tables; 2],
        by_group: &mut [Vec<GroupBuffers>],
    ) {
        let (earlier, [by_group, later @ ..]) = by_group.split_at_mut(round) else { return };
        let (me, betting) = (self.player, &self.layouts[round].betting);
        let showdowns = if later.is_empty() { &betting.calls[..] } else { &[] };
        let backward = BackwardRound {
            round,
            payoffs: TerminalPayoffs::new(betting, me, showdowns, |_| true),
            own_weights: self.board.rounds[round].showdown.own_weights(&self.board.weights[me]),
            parents: earlier.last().map_or(&[], Vec::as_slice),
            children: later.first().map_or(&[], Vec::as_slice),
        };
        let [mine, theirs] = tables.get_disjoint_mut([me, 1 - me]).expect("two players");
        // A responder has no average.
        let mut sums = theirs.sums.chunks_mut(self.part(round, 1 - me));
        let regrets = mine.regrets.chunks_mut(self.part(round, me));
        let parts = regrets.zip(theirs.regrets.chunks(self.part(round, 1 - me)));
        let parts = parts.map(|(my_regrets, their_regrets)| Part {
            my_regrets,
            their_regrets,
            their_sums: sums.next().unwrap_or_default(),
        });
        let parts: Vec<_> = parts.collect();
        by_group.par_iter_mut().zip(parts).enumerate().with_max_len(1).for_each(
            |(group, (buffers, part))| {
                SPACE.with_borrow_mut(|space| {
                    self.evaluate(&backward, group, &part, buffers, space);
                    self.update(&backward, part, space);
                });
            },
        );
    }

    fn find_reach(
        &self,
        round: usize,
        group: usize,
        parents: &[GroupBuffers],
        reach: &mut Vec<F32x8>,
    ) {
        reach.clear();
        let Some(before) = round.checked_sub(1) else {
            let weights = self.board.weights[1 - self.player].iter();
            return reach
                .extend(weights.map(|&weight| F32x8([flush(weight * self.reach_scale); _])));
        };
        let children = self.layouts[before].children();
        let parent = &parents[group / children];
        let factors = self.factors(before, group % children, 1 - self.player, &parent.played);
        reach.resize(parent.reach.len(), F32x8::ZERO);
        let earlier = parent.reach.iter().zip(&self.board.rounds[before].local_buckets);
        with_simd!(self.level, simd => for (reach, (earlier, &local)) in reach.iter_mut().zip(earlier) {
            reach.set(flush(earlier.get(simd) * factors[usize::from(local)].get(simd)));
        })
    }

    /// For each local bucket, the chance that `player` makes its moves on the way to a group's `child`.
    fn factors(&self, round: usize, child: usize, player: usize, played: &[F32x8]) -> Vec<F32x8> {
        let local_buckets = played.chunks_exact(self.layouts[round].betting.entries(player) + 1);
        let mut factors = vec![F32x8::ZERO; local_buckets.len()];
        for Link { call, lane } in self.layouts[round].links(child) {
            let played =
                local_buckets.clone().map(|sequences| &sequences[call.sequences[player].index()]);
            for (factor, chance) in factors.iter_mut().zip(played) {
                match lane {
                    Some(lane) => factor.0[lane] = chance.0[lane],
                    None => *factor = *chance,
                }
            }
        }
        factors
    }

    /// What the opponent plays: a responder's `response`, or else by its `regrets`.
    fn find_theirs(
        &self,
        round: usize,
        regrets: &[F32x8],
        response: &[F32x8],
        played: &mut Vec<F32x8>,
    ) {
        match self.matchup {
            Matchup::Responded => response.clone_into(played),
            _ => self.find_played(round, 1 - self.player, regrets, played),
        }
    }

    fn find_played(&self, round: usize, player: usize, regrets: &[F32x8], played: &mut Vec<F32x8>) {
        let (betting, buckets) = (&self.layouts[round].betting, &self.board.rounds[round].buckets);
        let entries = betting.entries(player);
        played.resize(buckets.len() * (entries + 1), F32x8::ZERO);
        let local_buckets = played.chunks_exact_mut(entries + 1).enumerate();
        with_simd!(self.level, simd => for (local, sequences) in local_buckets {
            prefetch(regrets, buckets.get(local + LOOKAHEAD), entries);
            let regrets = &regrets[usize::from(buckets[local]) * entries..][..entries];
            regret::play(simd, &betting.decisions[player], regrets, sequences);
        })
    }

    fn stakes(&self, round: usize, group: usize) -> Stakes {
        let Some(before) = round.checked_sub(1) else { return Stakes::none(self.chip_scale) };
        let children = self.layouts[before].children();
        let mut stakes = self.stakes(before, group / children);
        for Link { call, lane } in self.layouts[before].links(group % children) {
            let lanes = lane.map_or(0..LINE_LANES, |lane| lane..lane + 1);
            stakes.chips[lanes].iter_mut().for_each(|chips| *chips += call.put_in[0]);
        }
        stakes
    }

    /// Finds a group's `values` by hand, and leaves those by bucket in `space`.
    fn evaluate(
        &self,
        backward: &BackwardRound,
        group: usize,
        part: &Part,
        GroupBuffers { values, response, .. }: &mut GroupBuffers,
        space: &mut Workspace,
    ) {
        let (round, me) = (backward.round, self.player);
        let (RoundBuckets { showdown, local_buckets, .. }, stakes) =
            (&self.board.rounds[round], self.stakes(round, group));
        self.find_reach(round, group, backward.parents, &mut space.reach);
        self.find_played(round, me, part.my_regrets, &mut space.played[me]);
        self.find_theirs(round, part.their_regrets, response, &mut space.played[1 - me]);
        values.resize(local_buckets.len(), F32x8::ZERO);
        let mut sweep = |space: &mut Workspace| {
            let Workspace { reach, played, coefficients, bucket_values, .. } = space;
            let sweeps = backward.payoffs.sweeps(self.level, &stakes, played, coefficients);
            showdown.bucket_values(
                self.level,
                reach,
                &backward.own_weights,
                &sweeps,
                values,
                bucket_values,
            );
        };
        sweep(space);
        if self.matchup == Matchup::Responder {
            if backward.children.is_empty() {
                let (decisions, found) =
                    (&self.layouts[round].betting.decisions[me], &space.bucket_values.strategies);
                respond(self.level, decisions, &backward.payoffs, found, &mut space.played[me]);
                // Earlier rounds need each hand's value under the response.
                sweep(space);
            }
            response.clone_from(&space.played[me]);
        }
        let count = self.layouts[round].children();
        let children = backward.children.chunks(count).nth(group).unwrap_or_default();
        zeroed(&mut space.later, if children.is_empty() { 0 } else { space.played[me].len() });
        for (child, buffers) in children.iter().enumerate() {
            self.collect(round, child, &buffers.values, values, space);
        }
    }

    /// Adds what is `won` in a group's `child` to its `values`, and to the sequences that lead there.
    fn collect(
        &self,
        round: usize,
        child: usize,
        won: &[F32x8],
        values: &mut [F32x8],
        space: &mut Workspace,
    ) {
        let (me, layout) = (self.player, &self.layouts[round]);
        let factors = self.factors(round, child, me, &space.played[me]);
        let mut sums = vec![F32x8::ZERO; factors.len()];
        let hands = self.board.rounds[round].local_buckets.iter().zip(&self.board.weights[me]);
        with_simd!(self.level, simd => {
            for ((value, won), (&local, &weight)) in values.iter_mut().zip(won).zip(hands) {
                value.add(simd, won.get(simd) * factors[usize::from(local)].get(simd));
                sums[usize::from(local)].add(simd, won.get(simd) * weight);
            }
            for Link { call, lane } in layout.links(child) {
                let local_buckets = space.later.chunks_exact_mut(layout.betting.entries(me) + 1);
                for (sequences, &sum) in local_buckets.zip(&sums) {
                    let sum = lane.map_or(sum, |lane| F32x8([sum.0[lane]; _]));
                    sequences[call.sequences[me].index()].add(simd, sum.get(simd));
                }
            }
        })
    }

    /// Adds to the player's regrets and to the opponent's average.
    fn update(&self, backward: &BackwardRound, part: Part, space: &Workspace) {
        let (me, betting) = (self.player, &self.layouts[backward.round].betting);
        let buckets = &self.board.rounds[backward.round].buckets;
        let (mine, theirs) = (betting.entries(me), betting.entries(1 - me));
        let BucketValues { strategies: found, reach, .. } = &space.bucket_values;
        let kept = match (backward.round, self.matchup) {
            (0, _) => 1.0,
            (_, Matchup::Responded) => KEPT_AGAINST_A_RESPONSE,
            _ => KEPT,
        };
        let rule = Rule { weight: self.regret_weight, kept };
        let mut values = vec![F32x8::ZERO; mine + 1];
        with_simd!(self.level, simd => for (local, &bucket) in buckets.iter().enumerate() {
            match space.later.chunks_exact(mine + 1).nth(local) {
                Some(later) => values.copy_from_slice(later),
                None => values.fill(F32x8::ZERO),
            }
            for (sweep, strategies) in backward.payoffs.pure_strategies().enumerate() {
                for (&strategy, value) in strategies.iter().zip(&found[sweep * buckets.len() + local]) {
                    values[strategy].add(simd, value.get(simd));
                }
            }
            let regrets = &mut part.my_regrets[usize::from(bucket) * mine..][..mine];
            regret::learn(simd, &betting.decisions[me], &mut values, rule, regrets);
            if self.matchup == Matchup::Responded {
                continue;
            }
            prefetch(part.their_sums, buckets.get(local + LOOKAHEAD), theirs);
            let played = &space.played[1 - me][local * (theirs + 1) + 1..];
            let sums = &mut part.their_sums[usize::from(bucket) * theirs..][..theirs];
            regret::average(played, &reach[local], self.average_weight, sums);
        })
    }
}

#[inline(always)]
fn prefetch<T>(table: &[T], bucket: Option<&u16>, entries: usize) {
    if let Some(&bucket) = bucket {
        Prefetch::new(table, usize::from(bucket) * entries).cells::<T>(entries + 1);
    }
}
