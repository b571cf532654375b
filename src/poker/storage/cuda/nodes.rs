//! The tree of boards and lines, flattened into a list of nodes for each round.

use bytemuck::{Pod, Zeroable, cast_slice};

use super::counts::{Counts, Portion, calls, listed_players};
use super::gpu::{Buffer, Gpu};
use super::lists::{self, ALIGNMENT, Extent};
use crate::poker::public_tree::{Board, PublicTree};
use crate::{Error, Result};

/// The most blocks in a launch, and so the most nodes in a round.
const MOST_NODES: usize = i32::MAX as usize;

/// One line of one board: the work of one block. The rows that leave the `n`-th node of a round
/// start at `n` times its closing calls.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Node {
    /// Where its cells start in each player's tables.
    at: [u64; 2],
    /// Where each player's lists start, in units of [`ALIGNMENT`].
    lists: [u32; 2],
    hands: [u16; 2],
    pieces: [u16; 2],
    weight: f32,
    line: u32,
    reach_row: u32,
    sums_row: u32,
    cards: u32,
    unused: u32,
}

/// What the nodes of one board have in common, and the same for the boards after it.
struct Listed {
    node: Node,
    next: Vec<Listed>,
}

/// A buffer that is filled from the front, a piece at a time, so the host never holds it all.
struct Filling {
    buffer: Buffer,
    written: usize,
    pending: Vec<u8>,
}

impl Filling {
    fn new(gpu: &mut dyn Gpu, bytes: usize) -> Result<Self> {
        Ok(Self { buffer: gpu.allocate(bytes)?, written: 0, pending: Vec::new() })
    }

    fn len(&self) -> usize {
        self.written + self.pending.len()
    }

    fn flush(&mut self, gpu: &mut dyn Gpu) -> Result<()> {
        gpu.write(self.buffer, self.written, &self.pending)?;
        self.written = self.len();
        self.pending.clear();
        Ok(())
    }
}

/// Gives the buffer of all boards' lists, and that of each level's nodes.
pub(super) fn upload(
    gpu: &mut dyn Gpu,
    tree: &PublicTree,
    portion: &Portion,
    counts: &Counts,
) -> Result<(Buffer, Vec<Buffer>)> {
    let is_indexable = counts.levels.iter().all(|level| level.nodes <= MOST_NODES)
        && u32::try_from(counts.list_bytes / ALIGNMENT).is_ok();
    if !is_indexable {
        return Err(Error::TooLarge(
            "the game has too many boards and lines for one device; leave out ‹device›".into(),
        ));
    }
    let mut lists = Filling::new(gpu, counts.list_bytes)?;
    let mut listed = Vec::new();
    for board in &portion.boards {
        listed.push(list(tree, board, &mut lists));
        lists.flush(gpu)?;
    }
    let levels = counts.levels.iter().map(|level| level.nodes * size_of::<Node>());
    let mut levels = levels.map(|bytes| Filling::new(gpu, bytes)).collect::<Result<Vec<_>>>()?;
    for (job, start) in portion.jobs.iter().zip(&counts.starts) {
        let (board, first) = (&portion.boards[job.board], &counts.levels[0]);
        let mut at = start.map(|cells| cells as u64);
        for line in job.lines.clone() {
            let sums_row = (job.board % first.copies * first.rows + line) as u32;
            let arrival = Arrival { line: line as u32, reach_row: line as u32, sums_row };
            flatten(tree, board, &listed[job.board], arrival, &mut at, &mut levels);
        }
        levels.iter_mut().try_for_each(|level| level.flush(gpu))?;
    }
    Ok((lists.buffer, levels.iter().map(|level| level.buffer).collect()))
}

fn list(tree: &PublicTree, board: &Board, lists: &mut Filling) -> Listed {
    let extents = [0, 1].map(|player| Extent::of(board, player));
    let mut node = Node {
        hands: extents.map(|extent| extent.hands as u16),
        pieces: extents.map(|extent| extent.pieces as u16),
        cards: extents[0].cards as u32,
        weight: board.weight,
        ..Node::default()
    };
    for player in 0..listed_players(tree) {
        node.lists[player..].fill((lists.len() / ALIGNMENT) as u32);
        lists::append(board, player, &mut lists.pending);
    }
    Listed { node, next: board.next.iter().map(|next| list(tree, next, lists)).collect() }
}

/// How a node is reached.
#[derive(Clone, Copy)]
struct Arrival {
    line: u32,
    reach_row: u32,
    sums_row: u32,
}

/// Adds a node and all that follow it, in the order of their cells, and moves `at` past those.
fn flatten(
    tree: &PublicTree,
    board: &Board,
    listed: &Listed,
    Arrival { line, reach_row, sums_row }: Arrival,
    at: &mut [u64; 2],
    levels: &mut [Filling],
) {
    let level = &mut levels[board.depth - 1];
    let index = (level.len() / size_of::<Node>()) as u32;
    level.pending.extend(cast_slice(&[Node { at: *at, line, reach_row, sums_row, ..listed.node }]));
    at.iter_mut().zip(tree.index.blocks(board, 0..1)).for_each(|(at, cells)| *at += cells as u64);
    let calls = calls(tree, board.depth) as u32;
    for (next, listed) in board.next.iter().zip(&listed.next) {
        for call in 0..calls {
            let row = index * calls + call;
            let arrival = Arrival { line: line * calls + call, reach_row: row, sums_row: row };
            flatten(tree, next, listed, arrival, at, levels);
        }
    }
}
