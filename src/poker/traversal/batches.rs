//! The lines that share a call of the kernels, so that their showdowns fill the lanes of the sweeps.
//!
//! Lanes never affect each other, so no result depends on how lines are batched.

use std::ops::Range;

use crate::poker::kernel::{LANES, QUAD, Row, Term};
use crate::poker::public_tree::PublicTree;

/// The sweeps that lines may share. More would leave fewer lanes empty, but overflow the caches.
const SHARED_SWEEPS: usize = 2;

/// The most lines in a batch that sweeps nothing.
const UNREACHED_LINES: usize = 4;

/// The most sweeps that any batch of this game takes.
pub(in crate::poker) fn sweeps_a_batch(tree: &PublicTree) -> usize {
    tree.most_lanes().div_ceil(LANES).max(SHARED_SWEEPS)
}

/// Some lines of one round, compiled for one player's pass. It serves every board.
#[derive(Clone)]
pub(in crate::poker) struct Batch {
    pub(super) lines: Vec<usize>,
    /// Whether the opponent ever reaches them. If not, nothing is won or lost there.
    pub(super) is_live: bool,
    /// For each sweep and lane, one of the opponent's sequences, counting through the lines in turn.
    pub(super) lanes: Vec<[u16; LANES]>,
    /// The [quads](super::interleaved) of the batches before it.
    pub(super) first_quad: usize,
    /// By line.
    pub(super) terms: Vec<Vec<Term>>,
}

impl Batch {
    /// Batches `lines` for a pass of `player`. Before the last round, each line is a batch.
    pub(in crate::poker) fn all(
        tree: &PublicTree,
        player: usize,
        depth: usize,
        lines: Range<usize>,
        is_live: impl Fn(usize) -> bool,
    ) -> Vec<Self> {
        let mut quads = 0;
        let mut batch = |lines: Vec<usize>| {
            let first_quad = quads;
            quads += lines.len().div_ceil(QUAD);
            Self { first_quad, ..Self::new(tree, player, depth, is_live(lines[0]), lines) }
        };
        if !tree.is_last(depth) {
            return lines.map(|line| batch(vec![line])).collect();
        }
        let (live, mut unreached): (Vec<_>, Vec<_>) = lines.partition(|&line| is_live(line));
        unreached.retain(|&line| tree.program(depth, line, player).entries > 0);
        let packed = pack(&live, |line| tree.program(depth, line, player).lanes.len());
        packed
            .into_iter()
            .chain(unreached.chunks(UNREACHED_LINES).map(Vec::from))
            .map(batch)
            .collect()
    }

    fn new(
        tree: &PublicTree,
        player: usize,
        depth: usize,
        is_live: bool,
        lines: Vec<usize>,
    ) -> Self {
        let program = |line, side| tree.program(depth, line, side);
        let (mut lanes, mut first_lanes, mut sequences) = (Vec::new(), Vec::new(), 0);
        for &line in lines.iter().filter(|_| is_live) {
            first_lanes.push(lanes.len());
            lanes.extend(
                program(line, player).lanes.iter().map(|of| (sequences + of.index()) as u16),
            );
            sequences += program(line, 1 - player).entries + 1;
        }
        let sweeps = lanes.len().div_ceil(LANES);
        lanes.resize(sweeps * LANES, 0);
        let terms = |(index, &line): (usize, &usize)| {
            let payoffs = &program(line, player).payoffs;
            let Some(first) = first_lanes.get(index) else {
                return vec![Term::new(Row::Zero, 0, 0.0, true); program(line, player).entries + 1];
            };
            let term = |(at, factor): (usize, f32)| {
                let row = match payoffs[at].row {
                    Row::Showdown(lane) => Row::Showdown(first + lane),
                    Row::Unblocked(lane) => Row::Unblocked(first + lane),
                    row => row,
                };
                let ends = payoffs.get(at + 1).is_none_or(|of| of.sequence != payoffs[at].sequence);
                Term::new(row, sweeps, factor, ends)
            };
            tree.factors(depth, line, player).enumerate().map(term).collect()
        };
        let terms = lines.iter().enumerate().map(terms).collect();
        Self { lines, is_live, first_quad: 0, lanes: lanes.as_chunks().0.to_vec(), terms }
    }
}

/// Puts each line into the first batch that has enough empty lanes. That keeps the large lines in
/// the order of their tables, and fills the gaps with small ones such as all-ins.
fn pack(lines: &[usize], lanes_of: impl Fn(usize) -> usize) -> Vec<Vec<usize>> {
    let room = |used: usize| used.next_multiple_of(LANES).max(SHARED_SWEEPS * LANES) - used;
    let mut batches: Vec<(usize, Vec<usize>)> = Vec::new();
    for &line in lines {
        let lanes = lanes_of(line);
        match batches.iter_mut().find(|(used, _)| lanes <= room(*used)) {
            Some((used, lines)) => {
                *used += lanes;
                lines.push(line);
            }
            None => batches.push((lanes, vec![line])),
        }
    }
    batches.into_iter().map(|(_, lines)| lines).collect()
}
