//! The sizes of all that goes on the device, known before any of it is built.

use super::lists::Extent;
use super::nodes::Node;
use crate::poker::kernel::LANES;
use crate::poker::options::Options;
use crate::poker::public_tree::{Board, FirstRound, Job, PublicTree};
use crate::poker::tables::Chunk;

/// The most values that a scoring pass may ask for.
pub(super) const MOST_GOALS: usize = 2;

/// Every board of the second round adds to the same few sums. Up to this many copies of them keep
/// its atomic additions from queueing, if they are still quick to download.
const MOST_COPIES: usize = 16;
const MOST_SUMS_COPIED: usize = 1 << 15;

/// Some jobs, and the boards that they index.
pub(super) struct Portion {
    pub boards: Vec<Board>,
    pub jobs: Vec<Job>,
}

impl Portion {
    pub(super) fn chunk<'a>(&'a self, tree: &'a PublicTree, index: usize) -> Chunk<'a> {
        let job = &self.jobs[index];
        Chunk { tree, board: &self.boards[job.board], lines: job.lines.clone() }
    }
}

/// One round after the first.
#[derive(Clone, Copy, Default)]
pub(super) struct Level {
    pub nodes: usize,
    /// The lines that reach it.
    pub lines: usize,
    /// The terms of each player's program.
    pub terms: [usize; 2],
    /// The rows that enter it, and each player's numbers in one.
    pub rows: usize,
    pub width: [usize; 2],
    /// How many times the sums of those rows are repeated.
    pub copies: usize,
    /// The most that each player has on one board.
    pub hands: [usize; 2],
    pub sweep_cells: [usize; 2],
}

impl Level {
    pub(super) fn reach_bytes(&self, player: usize) -> usize {
        self.rows * self.width[player] * size_of::<f32>()
    }

    pub(super) fn sums_a_goal(&self, player: usize) -> usize {
        self.copies * self.rows * self.width[player]
    }

    pub(super) fn sums_bytes(&self) -> usize {
        MOST_GOALS * self.sums_a_goal(0).max(self.sums_a_goal(1)) * size_of::<f64>()
    }

    fn bytes(&self) -> usize {
        let factors = self.lines * (self.terms[0] + self.terms[1]) * size_of::<f32>();
        let rows = self.reach_bytes(0) + self.reach_bytes(1) + self.rows + self.sums_bytes();
        self.nodes * size_of::<Node>() + factors + rows
    }
}

pub(super) struct Counts {
    /// Level `i` is depth `i + 1` of the tree.
    pub levels: Vec<Level>,
    /// Where each job's cells start, and then where the last one's end.
    pub starts: Vec<[usize; 2]>,
    pub list_bytes: usize,
    /// The infoset-action pairs.
    pub entries: usize,
}

impl Counts {
    pub(super) fn of(first: &FirstRound, portion: &Portion) -> Self {
        let tree = &first.tree;
        let levels = vec![Level::default(); tree.rounds.len() - 1];
        let mut counts = Self { levels, starts: vec![[0; 2]], list_bytes: 0, entries: 0 };
        let mut lines_of_board = vec![0; portion.boards.len()];
        for (index, job) in portion.jobs.iter().enumerate() {
            let (start, cells) = (counts.starts[index], portion.chunk(tree, index).cells());
            counts.starts.push([start[0] + cells[0], start[1] + cells[1]]);
            counts.entries += portion.chunk(tree, index).entries();
            lines_of_board[job.board] += job.lines.len();
        }
        for (board, lines) in portion.boards.iter().zip(lines_of_board) {
            counts.count(tree, board, lines);
        }
        counts.link(first);
        counts
    }

    /// The cells in each player's tables.
    pub(super) fn cells(&self) -> [usize; 2] {
        self.starts[self.starts.len() - 1]
    }

    pub(super) fn device_bytes(&self, options: &Options) -> usize {
        let tables =
            self.cells().iter().sum::<usize>() * options.tables().len() * options.cell_bytes();
        tables + self.list_bytes + self.levels.iter().map(Level::bytes).sum::<usize>()
    }

    fn count(&mut self, tree: &PublicTree, board: &Board, lines: usize) {
        let level = &mut self.levels[board.depth - 1];
        level.nodes += lines;
        for player in 0..2 {
            let extent = Extent::of(board, player);
            level.hands[player] = level.hands[player].max(extent.hands);
            level.sweep_cells[player] =
                level.sweep_cells[player].max(extent.cells(private_cards(tree)));
            if player < listed_players(tree) {
                self.list_bytes += extent.bytes();
            }
        }
        let each = calls(tree, board.depth);
        board.next.iter().for_each(|next| self.count(tree, next, lines * each));
    }

    /// Sizes what each level takes from the one before.
    fn link(&mut self, first: &FirstRound) {
        let hands = [0, 1].map(|player| first.root.hands(player).len());
        let mut before = Level { nodes: 1, lines: 1, hands, ..Level::default() };
        for (depth, level) in self.levels.iter_mut().enumerate() {
            let calls = calls(&first.tree, depth);
            (level.lines, level.rows) = (before.lines * calls, before.nodes * calls);
            level.terms =
                [0, 1].map(|player| first.tree.program(depth + 1, 0, player).payoffs.len());
            level.width = before.hands.map(|hands| hands.next_multiple_of(LANES));
            level.copies = 1;
            before = *level;
        }
        if let Some(first) = self.levels.first_mut() {
            let sums = first.sums_a_goal(0).max(first.sums_a_goal(1));
            first.copies = (MOST_SUMS_COPIED / sums).clamp(1, MOST_COPIES);
        }
    }
}

/// The closing calls of a round, which in limit poker are the same on every line.
pub(super) fn calls(tree: &PublicTree, depth: usize) -> usize {
    tree.betting(depth, 0).calls.len()
}

pub(super) fn private_cards(tree: &PublicTree) -> usize {
    tree.start.hands[0].cards.len()
}

/// Players with the same hands share one set of lists.
pub(super) fn listed_players(tree: &PublicTree) -> usize {
    if tree.same_hands { 1 } else { 2 }
}
