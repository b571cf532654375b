//! The reach and the sums of the lines that enter a last round, with four lines side by side.
//!
//! Every river sorts the hands afresh, so each line's reach and values are reordered on each one. With
//! four lines in a row for each hand, one lookup serves them all. Putting them so takes one pass, which
//! all the rivers of a turn share.

use super::batches::Batch;
use super::lines::Lines;
use crate::poker::kernel::{LANES, QUAD, flat};

/// A *quad* is up to [`QUAD`] lines of one batch. Hands are the classes of the board before.
#[derive(Default)]
pub(super) struct Interleaved {
    /// For each player, laid out `[quad][class]`.
    reach: [Vec<[f32; QUAD]>; 2],
    /// Laid out `[quad][goal][class]`.
    sums: Vec<[f64; QUAD]>,
    classes: [usize; 2],
    player: usize,
    goals: usize,
}

fn quads(lines: &Lines) -> impl Iterator<Item = &[usize]> {
    lines.batches.iter().flat_map(|batch| batch.lines.chunks(QUAD))
}

impl Interleaved {
    /// Takes the reach of `sides` from `lines`, and clears the sums of `player`.
    pub(super) fn begin(&mut self, lines: &Lines, sides: &[usize], player: usize, goals: usize) {
        (self.classes, self.player, self.goals) = (lines.tiles.map(|n| n * LANES), player, goals);
        let count = quads(lines).count();
        for &side in sides {
            let (reach, classes) = (&mut self.reach[side], self.classes[side]);
            reach.resize(count * classes, [0.0; QUAD]);
            for (index, quad) in quads(lines).enumerate() {
                for (place, &line) in quad.iter().enumerate() {
                    let rows = reach[index * classes..].iter_mut();
                    rows.zip(flat(lines.reach_of(side, line)))
                        .for_each(|(row, &of)| row[place] = of);
                }
            }
        }
        self.sums.clear();
        self.sums.resize(count * goals * self.classes[player], [0.0; QUAD]);
    }

    pub(super) fn reach(&self, side: usize, batch: &Batch, quad: usize) -> &[[f32; QUAD]] {
        &self.reach[side][(batch.first_quad + quad) * self.classes[side]..][..self.classes[side]]
    }

    pub(super) fn sums(&mut self, goal: usize, batch: &Batch, quad: usize) -> &mut [[f64; QUAD]] {
        let (row, classes) =
            ((batch.first_quad + quad) * self.goals + goal, self.classes[self.player]);
        &mut self.sums[row * classes..][..classes]
    }

    /// Adds its sums to those of `lines`.
    pub(super) fn end(&self, lines: &Lines, sums: &mut [f64]) {
        let all = quads(lines).flat_map(|quad| (0..self.goals).map(move |goal| (quad, goal)));
        for (index, (quad, goal)) in all.enumerate() {
            for (place, &line) in quad.iter().enumerate() {
                let rows = &self.sums[index * self.classes[self.player]..];
                let sums = &mut sums[lines.sums_of(self.player, goal, line..line + 1)];
                sums.iter_mut().zip(rows).for_each(|(sum, row)| *sum += row[place]);
            }
        }
    }
}
