//! The betting of each round, and how its lines are laid out in lanes.
//!
//! The lines of a round are updated in *groups* of eight. Those of a group differ only in their
//! *opening*, the first round that can end in several calls, so they all lead to the same groups of
//! the next round. Until then a round has one line, which fills every lane.

use std::ops::Range;

use crate::poker::abstraction::buckets::Abstraction;
use crate::poker::kernel::LANES;
use crate::poker::kernel::f32x8::LINE_LANES;
use crate::poker::public_tree::{BettingTree, Ending, LineId, RoundBetting};

pub(in crate::poker::abstraction) struct LineGroups {
    pub betting: RoundBetting,
    pub buckets: usize,
    pub lines: usize,
    pub groups: usize,
    /// The lines that follow each opening, once that is past.
    branches: Option<usize>,
}

/// A closing call that leads into a group, on one of its lanes or else on all of them.
pub(in crate::poker::abstraction) struct Link<'a> {
    pub call: &'a Ending,
    pub lane: Option<usize>,
}

/// The vectors that hold a row, and its lanes in each.
pub(in crate::poker::abstraction) struct RowPlace {
    pub entries: Range<usize>,
    pub lanes: Range<usize>,
}

impl LineGroups {
    pub(in crate::poker::abstraction) fn all(abstraction: &Abstraction) -> Vec<Self> {
        let tree = BettingTree::new(abstraction.rules());
        // Limit poker has the same betting on every line of a round.
        let rounds =
            (0..abstraction.sizes().len()).map(|round| tree.betting(LineId { round, index: 0 }));
        let openings = rounds.clone().map(|round| round.calls.len()).find(|&calls| calls > 1);
        let openings = openings.unwrap_or(1);
        let layout = |(round, (betting, &buckets)): (usize, (&RoundBetting, &usize))| {
            let lines = tree.lines(round).len();
            let branches = (lines > 1).then(|| lines / openings);
            let groups = branches.map_or(1, |branches| openings.div_ceil(LINE_LANES) * branches);
            Self { betting: betting.clone(), buckets, lines, groups, branches }
        };
        rounds.zip(abstraction.sizes()).enumerate().map(layout).collect()
    }

    /// Those of both players, on one line.
    pub(in crate::poker::abstraction) fn entries(&self) -> usize {
        self.betting.entries(0) + self.betting.entries(1)
    }

    /// Checkpoints and strategies have a row of a player's entries for each bucket and line.
    pub(in crate::poker::abstraction) fn rows(&self) -> usize {
        self.buckets * self.lines
    }

    pub(in crate::poker::abstraction) fn row(&self, bucket: u16, line: usize) -> usize {
        usize::from(bucket) * self.lines + line
    }

    /// The length of a row, padded to whole cache lines.
    pub(in crate::poker::abstraction) fn stride(&self) -> usize {
        self.betting.entries(0).max(self.betting.entries(1)).next_multiple_of(LANES)
    }

    /// Where a row of `player` is in tables that are laid out `[group][bucket][entry]`.
    pub(in crate::poker::abstraction) fn locate(&self, player: usize, row: usize) -> RowPlace {
        let (bucket, line) = (row / self.lines, row % self.lines);
        let (group, lanes) = self.branches.map_or((0, 0..LINE_LANES), |branches| {
            let (opening, branch) = (line / branches, line % branches);
            let lane = opening % LINE_LANES;
            (opening / LINE_LANES * branches + branch, lane..lane + 1)
        });
        let entries = self.betting.entries(player);
        let first = (group * self.buckets + bucket) * entries;
        RowPlace { entries: first..first + entries, lanes }
    }

    /// The groups of the next round that follow each group.
    pub(in crate::poker::abstraction) fn children(&self) -> usize {
        self.betting.calls.len().div_ceil(self.links_a_child())
    }

    /// How a group leads to its `child`, counted from its first.
    pub(in crate::poker::abstraction) fn links(
        &self,
        child: usize,
    ) -> impl Iterator<Item = Link<'_>> {
        let calls = self.betting.calls.chunks(self.links_a_child()).nth(child).unwrap_or_default();
        let link = |(lane, call)| Link { call, lane: self.is_opening().then_some(lane) };
        calls.iter().enumerate().map(link)
    }

    fn links_a_child(&self) -> usize {
        if self.is_opening() { LINE_LANES } else { 1 }
    }

    fn is_opening(&self) -> bool {
        self.lines == 1 && self.betting.calls.len() > 1
    }
}
