//! Where everything lies in a player's tables.
//!
//! A *block* holds one line on one board: a number for each of the player's entries and hands. The
//! *span* of some lines on a board holds their blocks and all that follows. Its lines come in
//! *groups*. A group has its own blocks first, and then for each next board the span of the lines
//! that its closing calls lead to. A group is one line, except on the turn of a no-limit flop game.
//!
//! For example, take a turn with 2 tiles of hands and a line of 5 entries, which leads to 2 river
//! lines of 4 and 3 entries, on 3 rivers of 2 tiles each. The turn's block takes cells 0 to 9. The
//! first river has blocks of 8 and 6 cells from cell 10, the second starts at 24 and the third at 38.
//! The whole span is 2 * 5 + (3 * 2) * (4 + 3) = 52 cells.
//!
//! Every board meets every line, so a span's size is always such a sum: for each round, the tiles of
//! all its boards times the entries of all its lines. Consecutive lines lead to consecutive lines, so
//! prefix sums give those entries at once.

use std::ops::Range;

use super::betting_tree::RoundBetting;
use super::boards::Board;
use crate::game::poker::betting::MAX_ROUNDS;

/// A job of a no-limit flop game takes lines until they lead to this many showdowns. With fewer,
/// many lanes of the sweeps would stay empty.
const SHOWDOWNS_A_JOB: usize = 40;

/// A number for each depth and player. Cards dealt before any betting add a depth.
pub(in crate::poker) type ByDepth<T> = [[T; 2]; MAX_ROUNDS + 1];

/// The sums over a round's earlier lines.
#[derive(Clone, Copy, Default)]
struct Prefix {
    entries: [usize; 2],
    calls: usize,
}

/// One round on the way to a block.
#[derive(Clone, Copy)]
pub(in crate::poker) struct PathStep {
    pub line: usize,
    /// Which of the next boards follows, or `None` at the block itself.
    pub next_board: Option<usize>,
}

pub(in crate::poker) struct TableIndex {
    /// By depth and line, with one more for the round's end.
    prefixes: Vec<Vec<Prefix>>,
    /// The lines of the second round that each of a board's jobs takes.
    jobs: Vec<Range<usize>>,
}

impl TableIndex {
    /// `betting` is asked by depth and line.
    pub(super) fn new<'a>(
        depths: usize,
        joins_lines: bool,
        betting: impl Fn(usize, usize) -> &'a RoundBetting,
    ) -> Self {
        let (mut index, mut lines) = (Self { prefixes: Vec::new(), jobs: Vec::new() }, 1);
        for depth in 0..depths {
            let mut prefixes = vec![Prefix::default()];
            for line in 0..lines {
                let (before, betting) = (prefixes[line], betting(depth, line));
                let entries = [0, 1].map(|player| before.entries[player] + betting.entries(player));
                prefixes.push(Prefix { entries, calls: before.calls + betting.calls.len() });
            }
            lines = prefixes[lines].calls;
            index.prefixes.push(prefixes);
        }
        let mut first = 0;
        for end in (1..=index.children(0, 0..1).end).filter(|_| depths > 1) {
            let showdowns = || index.children(2, index.children(1, first..end)).len();
            // A board of the last round is one job. An earlier one is far larger.
            let is_full = depths > 2 && (!joins_lines || showdowns() >= SHOWDOWNS_A_JOB);
            if is_full || end == index.lines(1).end {
                index.jobs.push(std::mem::replace(&mut first, end)..end);
            }
        }
        index
    }

    pub(in crate::poker) fn lines(&self, depth: usize) -> Range<usize> {
        0..self.prefixes[depth].len() - 1
    }

    pub(in crate::poker) fn jobs(&self) -> &[Range<usize>] {
        &self.jobs
    }

    /// The lines that the closing calls of `lines` lead to.
    pub(in crate::poker) fn children(&self, depth: usize, lines: Range<usize>) -> Range<usize> {
        self.prefixes[depth][lines.start].calls..self.prefixes[depth][lines.end].calls
    }

    /// The line of the round before that leads to `line`.
    pub(in crate::poker) fn parent(&self, depth: usize, line: usize) -> usize {
        self.prefixes[depth - 1].partition_point(|before| before.calls <= line) - 1
    }

    /// The groups that make up `lines`, in order.
    pub(in crate::poker) fn groups(
        &self,
        depth: usize,
        lines: Range<usize>,
    ) -> impl Iterator<Item = Range<usize>> {
        let is_job = depth == 1 && self.prefixes.len() > 2;
        let group = move |first: usize| match is_job {
            true => self.jobs[self.job_of(first)].clone(),
            false => first..first + 1,
        };
        let within = move |first: usize| (first < lines.end).then(|| group(first));
        std::iter::successors(within(lines.start), move |last| within(last.end))
    }

    /// Which of a board's jobs takes this `line` of the second round.
    pub(in crate::poker) fn job_of(&self, line: usize) -> usize {
        self.jobs.partition_point(|job| job.end <= line)
    }

    /// Each player's entries on `lines`, in their own round.
    pub(in crate::poker) fn entries(&self, depth: usize, lines: Range<usize>) -> [usize; 2] {
        let (first, end) = (self.prefixes[depth][lines.start], self.prefixes[depth][lines.end]);
        [0, 1].map(|player| end.entries[player] - first.entries[player])
    }

    /// The size of the span of `lines`, whose boards have these `widths` in all.
    pub(in crate::poker) fn span<T>(
        &self,
        depth: usize,
        mut lines: Range<usize>,
        widths: &ByDepth<T>,
    ) -> [T; 2]
    where
        T: Copy + Default + TryFrom<usize> + std::ops::AddAssign + std::ops::Mul<Output = T>,
    {
        let mut size = [T::default(); 2];
        for (depth, widths) in widths.iter().enumerate().take(self.prefixes.len()).skip(depth) {
            let entries = self.entries(depth, lines.clone());
            for player in 0..2 {
                size[player] += widths[player] * T::try_from(entries[player]).unwrap_or_default();
            }
            lines = self.children(depth, lines);
        }
        size
    }

    /// The cells in the span of `lines` on `board`, for each player.
    pub(in crate::poker) fn cells(&self, board: &Board, lines: Range<usize>) -> [usize; 2] {
        self.span(board.depth, lines, &board.tiles)
    }

    /// The numbers in those cells, without the lanes that pad a board's last tile.
    pub(in crate::poker) fn numbers(&self, board: &Board, lines: Range<usize>) -> [usize; 2] {
        self.span(board.depth, lines, &board.classes)
    }

    /// The cells in the blocks of `lines` on `board`, without what follows them.
    pub(in crate::poker) fn blocks(&self, board: &Board, lines: Range<usize>) -> [usize; 2] {
        let entries = self.entries(board.depth, lines);
        [0, 1].map(|player| board.hands(player).tiles() * entries[player])
    }

    /// How many of `player`'s numbers come before the block that `path` leads to, in the span of
    /// `lines` on `board`.
    pub(in crate::poker) fn numbers_before(
        &self,
        board: &Board,
        lines: Range<usize>,
        path: &[PathStep],
        player: usize,
    ) -> usize {
        let PathStep { line, next_board } = path[0];
        let group = self.groups(board.depth, lines.clone()).find(|group| group.contains(&line));
        let group = group.expect("the path is in the span");
        let earlier = self.numbers(board, lines.start..group.start)[player];
        let blocks = |lines| board.hands(player).len() * self.entries(board.depth, lines)[player];
        let Some(next) = next_board else { return earlier + blocks(group.start..line) };
        let children = self.children(board.depth, group.clone());
        let passed = board.next[..next].iter().map(|of| self.numbers(of, children.clone())[player]);
        let onward = self.numbers_before(&board.next[next], children.clone(), &path[1..], player);
        earlier + blocks(group) + passed.sum::<usize>() + onward
    }

    /// Shows `visit` each run of lines whose blocks lie together on one board, in the tables' order.
    pub(in crate::poker) fn for_each_run(
        &self,
        board: &Board,
        lines: Range<usize>,
        visit: &mut dyn FnMut(&Board, Range<usize>),
    ) {
        if board.next.is_empty() {
            return visit(board, lines);
        }
        for group in self.groups(board.depth, lines) {
            visit(board, group.clone());
            let children = self.children(board.depth, group);
            board.next.iter().for_each(|next| self.for_each_run(next, children.clone(), visit));
        }
    }
}
