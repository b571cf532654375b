//! A trained abstract strategy, played in the real game.

use std::sync::Arc;

use rayon::prelude::*;

use super::Abstraction;
use super::tables::{Shape, Tables, Zeroed};
use crate::Result;
use crate::game::poker::cards::CardSet;
use crate::game::poker::symmetry::SuitGroup;
use crate::poker::lanes::LANES;
use crate::poker::{Place, Policy};

/// Moves that the average makes more rarely than this are dropped. They are mostly left over from
/// early iterations, and without them a best response can skip whole lines.
const RAREST: f64 = 0.002;

/// The average strategy of a [`Trainer`](super::Trainer).
pub(crate) struct Bucketed {
    abstraction: Arc<Abstraction>,
    shapes: Vec<Shape>,
    /// By round and player, in the rows of the trainer's tables.
    probabilities: Vec<[Zeroed<f32>; 2]>,
}

impl Bucketed {
    pub(super) fn new(abstraction: Arc<Abstraction>, tables: &[[Tables; 2]]) -> Result<Self> {
        let shapes = Shape::all(&abstraction);
        let both = |(shape, tables): (&Shape, &[Tables; 2])| {
            Ok([average(shape, tables, 0)?, average(shape, tables, 1)?])
        };
        let probabilities = shapes.iter().zip(tables).map(both).collect::<Result<_>>()?;
        Ok(Self { abstraction, shapes, probabilities })
    }
}

fn average(shape: &Shape, tables: &[Tables; 2], player: usize) -> Result<Zeroed<f32>> {
    let Tables { regrets, sums } = &tables[player];
    let mut probabilities = Zeroed::new(regrets.len())?;
    let rows = sums.par_chunks(shape.stride).zip(regrets.par_chunks(shape.stride));
    probabilities.par_chunks_mut(shape.stride).zip(rows).for_each(|(row, (sums, regrets))| {
        for entries in shape.betting.decisions[player].iter().map(|decision| decision.entries()) {
            decide(&sums[entries.clone()], &regrets[entries.clone()], &mut row[entries]);
        }
    });
    Ok(probabilities)
}

/// Follows the sums, or the regrets where the player has never come here, or else plays evenly.
fn decide(sums: &[f64], regrets: &[f32], probabilities: &mut [f32]) {
    let mut weights = [0.0; 3];
    let weights = &mut weights[..sums.len()];
    weights.copy_from_slice(sums);
    if weights.iter().sum::<f64>() == 0.0 {
        weights
            .iter_mut()
            .zip(regrets)
            .for_each(|(weight, regret)| *weight = regret.max(0.0).into());
    }
    if weights.iter().sum::<f64>() == 0.0 {
        weights.fill(1.0);
    }
    let least = RAREST * weights.iter().sum::<f64>();
    weights.iter_mut().filter(|weight| **weight < least).for_each(|weight| *weight = 0.0);
    let total: f64 = weights.iter().sum();
    probabilities
        .iter_mut()
        .zip(weights)
        .for_each(|(chance, weight)| *chance = (*weight / total) as f32);
}

impl Policy for Bucketed {
    fn symmetry(&self) -> SuitGroup {
        SuitGroup::of(self.abstraction.rules())
    }

    fn rows(
        &self,
        place: &Place,
        player: usize,
        hands: &[CardSet],
        rows: &mut [f32],
    ) -> Result<()> {
        let (shape, table) = (&self.shapes[place.round], &*self.probabilities[place.round][player]);
        let buckets = self.abstraction.on(place.round, place.board);
        let entries = shape.betting.entries(player);
        for (index, &hand) in hands.iter().enumerate() {
            let from = &table[shape.row(buckets.of(hand), place.line) * shape.stride..];
            let to = &mut rows[index * entries..];
            // A copy of fixed size is much faster. The next hand overwrites what is too much.
            match to.first_chunk_mut::<LANES>().zip(from.first_chunk()) {
                Some((to, from)) if entries <= LANES => *to = *from,
                _ => to[..entries].copy_from_slice(&from[..entries]),
            }
        }
        Ok(())
    }
}
