//! The last round of a walk over a policy that plays by buckets.
//!
//! Nearly all of a best response in hold'em is spent on the river. Here all the last boards after
//! one board take eight lines at once, in the lanes of a [`BucketShowdown`].

use rustc_hash::FxHashMap;

use crate::game::poker::betting::MAX_ROUNDS;
use crate::game::poker::cards::CardSet;
use crate::poker::bucketed::{LocalBuckets, Stakes, TerminalPayoffs, to_sequences};
use crate::poker::kernel::bucket_showdown::{
    BestValues, BucketShowdown, Coefficients, SweepBuffers,
};
use crate::poker::kernel::f32x8::{F32x8, LINE_LANES, zeroed};
use crate::poker::kernel::lanes::with_simd;
use crate::poker::kernel::{Goal, flat};
use crate::poker::policy::Buckets;
use crate::poker::public_tree::{Board, Deal, PublicTree};
use crate::poker::traversal::{Branch, LastRound, Pass};

/// The last boards that follow one board.
struct Rivers {
    /// Each with the probability of the deals that it stands for. A hand's index is its class on the
    /// earlier board.
    showdowns: Vec<(BucketShowdown, f32)>,
    /// The bucket of each local one.
    buckets: Vec<u16>,
}

/// The last boards of one job, and room to run them.
pub(super) struct BucketedRivers<'a> {
    policy: &'a dyn Buckets,
    /// By the deals of the board that they follow.
    after: FxHashMap<[CardSet; MAX_ROUNDS], Rivers>,
    buffers: Buffers,
}

#[derive(Default)]
struct Buffers {
    /// For each player, the probability of each sequence, laid out `[local bucket][sequence]`.
    played: [Vec<F32x8>; 2],
    coefficients: Vec<Coefficients>,
    reach: Vec<F32x8>,
    best: Vec<F32x8>,
    expected: Vec<F32x8>,
    sweep: SweepBuffers,
}

impl<'a> BucketedRivers<'a> {
    /// `None` unless all lines share one limit betting with no rake, and both players have the same
    /// two-card hands.
    pub(super) fn new(tree: &PublicTree, policy: &'a dyn Buckets) -> Option<Self> {
        let has_two_cards = tree.start.hands.iter().all(|hand| hand.cards.len() == 2);
        let suits = tree.same_hands && has_two_cards && !tree.is_no_limit && tree.rake.is_none();
        suits.then(|| Self { policy, after: FxHashMap::default(), buffers: Buffers::default() })
    }

    /// Takes the last boards that `deals` make of `board`.
    pub(super) fn add(&mut self, tree: &PublicTree, board: &Board, deals: &[Deal]) {
        let all = tree.start.hands.iter().enumerate();
        let free = all.filter(|(_, hand)| !hand.cards.overlaps(board.cards));
        let (hands, classes): (Vec<_>, Vec<_>) =
            free.map(|(index, hand)| (hand.cards, board.hands(0).class_of(index))).unzip();
        let (depth, mut local, mut buckets) =
            (board.depth + 1, LocalBuckets::default(), vec![0; hands.len()]);
        let showdown = |deal: &Deal| {
            let cards = board.cards.union(deal.cards);
            self.policy.sort(tree.rounds[depth].number(), cards, &hands, &mut buckets);
            let strength = |hand: CardSet| {
                (!hand.overlaps(deal.cards)).then(|| tree.ranking.strength(hand.union(cards)))
            };
            let showdown = local.showdown(&hands, &buckets, strength, |hand, _| classes[hand]);
            (showdown, deal.weight(tree, depth) as f32)
        };
        let showdowns = deals.iter().map(showdown).collect();
        self.after.insert(board.deals, Rivers { showdowns, buckets: local.buckets });
    }
}

impl LastRound for BucketedRivers<'_> {
    fn run(&mut self, pass: &Pass, board: &Board, Branch { lines, sums }: &mut Branch) {
        let (&Pass { tree, player, goals, .. }, depth) = (pass, board.depth + 1);
        let (rivers, buffers) = (&self.after[&board.deals], &mut self.buffers);
        let (classes, follows) = (board.hands(0).len(), goals.contains(&Goal::Expected));
        let live: Vec<_> = lines.range.clone().filter(|&line| lines.is_live(line)).collect();
        for batch in live.chunks(LINE_LANES) {
            zeroed(&mut buffers.reach, classes);
            zeroed(&mut buffers.best, classes);
            zeroed(&mut buffers.expected, if follows { classes } else { 0 });
            let mut stakes = Stakes::none(tree.chip_scale);
            for (lane, &line) in batch.iter().enumerate() {
                stakes.chips[lane] = tree.stake(depth, line);
                let reach = buffers.reach.iter_mut().zip(flat(lines.reach_of(1 - player, line)));
                reach.for_each(|(lanes, &reach)| lanes.0[lane] = reach);
            }
            for (side, played) in buffers.played.iter_mut().enumerate() {
                let asked = if side == player && !follows { &[] } else { batch };
                rivers.find_played(tree, self.policy, side, asked, played);
            }
            rivers.sweep(tree, player, &stakes, buffers);
            for (index, &goal) in goals.iter().enumerate() {
                let is_best = goal.in_round(tree.rounds[depth].number()) == Goal::Best;
                let values = if is_best { &buffers.best } else { &buffers.expected };
                for (lane, &line) in batch.iter().enumerate() {
                    let sums = &mut sums[lines.sums_of(player, index, line..line + 1)];
                    sums.iter_mut().zip(values).for_each(|(sum, of)| *sum = of.0[lane].into());
                }
            }
        }
    }
}

impl Rivers {
    /// How often each local bucket of `player` plays each sequence, with one of `lines` in each lane.
    fn find_played(
        &self,
        tree: &PublicTree,
        policy: &dyn Buckets,
        player: usize,
        lines: &[usize],
        played: &mut Vec<F32x8>,
    ) {
        let depth = tree.rounds.len() - 1;
        let betting = tree.betting(depth, 0);
        let mut row = vec![0.0; betting.entries(player)];
        let rows = zeroed(played, self.buckets.len() * (row.len() + 1)).chunks_mut(row.len() + 1);
        with_simd!(tree.level, simd => for (&bucket, played) in self.buckets.iter().zip(rows) {
            for (lane, &line) in lines.iter().enumerate() {
                policy.row(tree.line_id(depth, line), betting, player, bucket, &mut row);
                played[1..].iter_mut().zip(&row).for_each(|(to, &own)| to.0[lane] = own);
            }
            to_sequences(simd, &betting.decisions[player], played);
        })
    }

    fn sweep(&self, tree: &PublicTree, player: usize, stakes: &Stakes, buffers: &mut Buffers) {
        let Buffers { played, coefficients, reach, best, expected, sweep } = buffers;
        let betting = tree.betting(tree.rounds.len() - 1, 0);
        let theirs = played[1 - player].chunks(betting.entries(1 - player) + 1);
        let is_played = |sequence: usize| theirs.clone().any(|row| row[sequence] != F32x8::ZERO);
        let payoffs = TerminalPayoffs::new(betting, player, &betting.calls, is_played);
        let sweeps = payoffs.sweeps(tree.level, stakes, played, coefficients);
        for (showdown, weight) in &self.showdowns {
            let values = BestValues { weight: *weight, best, expected };
            showdown.best_values(tree.level, reach, &sweeps, values, sweep);
        }
    }
}
