//! The betting of each round, and how its lines are laid out in lanes.
//!
//! The lines of a round are updated in *groups* of eight. Those of a group differ only in their
//! *opening*, the first round that can end in several calls, so they all lead to the same groups of
//! the next round. Until then a round has one line, which fills every lane.

use std::ops::Range;

use super::Abstraction;
use crate::poker::lanes::LANES;
use crate::poker::octet::PROBLEMS;
use crate::poker::{BettingTable, Ending, RoundTable};

pub(super) struct Shape {
    pub betting: RoundTable,
    pub buckets: usize,
    pub lines: usize,
    pub groups: usize,
    /// The lines that follow each opening, once that is past.
    branches: Option<usize>,
}

/// A closing call that leads into a group, on one of its lanes or else on all of them.
pub(super) struct Link<'a> {
    pub call: &'a Ending,
    pub lane: Option<usize>,
}

impl Shape {
    pub(super) fn all(abstraction: &Abstraction) -> Vec<Self> {
        let table = BettingTable::new(abstraction.rules());
        let openings = table.rounds.iter().map(|round| round.calls.len()).find(|&calls| calls > 1);
        let openings = openings.unwrap_or(1);
        let shape = |(round, (betting, &buckets)): (usize, (&RoundTable, &usize))| {
            let lines = table.lines(round);
            let branches = (lines > 1).then(|| lines / openings);
            let groups = branches.map_or(1, |branches| openings.div_ceil(PROBLEMS) * branches);
            Self { betting: betting.clone(), buckets, lines, groups, branches }
        };
        table.rounds.iter().zip(abstraction.sizes()).enumerate().map(shape).collect()
    }

    /// Checkpoints and strategies have a row of a player's entries for each bucket and line.
    pub(super) fn rows(&self) -> usize {
        self.buckets * self.lines
    }

    pub(super) fn row(&self, bucket: u16, line: usize) -> usize {
        usize::from(bucket) * self.lines + line
    }

    /// The length of a row, padded to whole cache lines.
    pub(super) fn stride(&self) -> usize {
        self.betting.entries(0).max(self.betting.entries(1)).next_multiple_of(LANES)
    }

    /// Where a row is in tables that are laid out `[group][bucket][entry]`: the player's entries,
    /// and the lanes.
    pub(super) fn locate(&self, player: usize, row: usize) -> (Range<usize>, Range<usize>) {
        let (bucket, line) = (row / self.lines, row % self.lines);
        let (group, lanes) = self.branches.map_or((0, 0..PROBLEMS), |branches| {
            let (opening, branch) = (line / branches, line % branches);
            let lane = opening % PROBLEMS;
            (opening / PROBLEMS * branches + branch, lane..lane + 1)
        });
        let entries = self.betting.entries(player);
        let first = (group * self.buckets + bucket) * entries;
        (first..first + entries, lanes)
    }

    /// The groups of the next round that follow each group.
    pub(super) fn children(&self) -> usize {
        self.betting.calls.len().div_ceil(self.links_a_child())
    }

    /// How a group leads to its `child`, counted from its first.
    pub(super) fn links(&self, child: usize) -> impl Iterator<Item = Link<'_>> {
        let calls = self.betting.calls.chunks(self.links_a_child()).nth(child).unwrap_or_default();
        let link = |(lane, call)| Link { call, lane: self.is_opening().then_some(lane) };
        calls.iter().enumerate().map(link)
    }

    fn links_a_child(&self) -> usize {
        if self.is_opening() { PROBLEMS } else { 1 }
    }

    fn is_opening(&self) -> bool {
        self.lines == 1 && self.betting.calls.len() > 1
    }
}
