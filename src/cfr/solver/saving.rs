//! The solver as an [`Engine`]: its tables as chunks.
//!
//! A chunk is up to 65,536 little-endian `f64` of one table of one player, in the order of that
//! player's sequences. Each player in turn has its regrets and its sums, then its strategy if the
//! regrets do not settle it, then the memory of a user's rule. The state is empty, unless such a rule
//! failed within an iteration: it is then the next player to update, as a little-endian `u32`.

use std::ops::Range;

use super::{Rule, Solver, Tables};
use crate::engine::Engine;
use crate::tree::{Row, flat, flat_mut};
use crate::{Error, Evaluation, Result};

const CHUNK_ENTRIES: usize = 1 << 16;

/// Where a chunk's numbers belong.
struct Chunk {
    player: usize,
    table: usize,
    sequences: Range<usize>,
}

impl Tables {
    fn in_saved_order(&mut self) -> [&mut [Row]; 4] {
        [&mut self.regrets, &mut self.sums, &mut self.strategy, &mut self.memory]
    }
}

impl Solver {
    fn saves_strategy(&self) -> bool {
        !matches!(self.rule, Rule::BuiltIn(algorithm) if !algorithm.is_predictive())
    }

    fn chunks(&self) -> impl Iterator<Item = Chunk> {
        let saves_memory = !matches!(self.rule, Rule::BuiltIn(_));
        let tables = 2 + usize::from(self.saves_strategy()) + usize::from(saves_memory);
        self.tree.player_forms().iter().enumerate().flat_map(move |(player, form)| {
            let end = form.layout.positions.len();
            // The empty sequence has no entry.
            (0..tables).flat_map(move |table| {
                (1..end).step_by(CHUNK_ENTRIES).map(move |start| Chunk {
                    player,
                    table,
                    sequences: start..end.min(start + CHUNK_ENTRIES),
                })
            })
        })
    }

    fn chunk(&self, index: usize) -> Result<Chunk> {
        self.chunks().nth(index).ok_or_else(|| misfit(index))
    }
}

fn misfit(index: usize) -> Error {
    Error::Invalid(format!("chunk {index} does not fit the game's tables"))
}

impl Engine for Solver {
    fn iterate(&mut self) -> Result<()> {
        if matches!(self.rule, Rule::Batch) {
            return self.batch_step();
        }
        self.step();
        Ok(())
    }

    fn iterations(&self) -> u64 {
        self.iterations
    }

    fn nodes_touched(&self) -> u64 {
        (self.iterations - self.inherited).saturating_mul(self.tree.census().entries)
    }

    fn evaluate(&mut self) -> Result<Option<Evaluation>> {
        Ok(Some(self.evaluation()))
    }

    fn free_best_responses(&mut self) -> Result<Option<Vec<f64>>> {
        Ok(Some(self.tree.free_best_responses(&self.average_profile())))
    }

    fn chunk_count(&self) -> usize {
        self.chunks().count()
    }

    fn save_chunk(&mut self, index: usize, bytes: &mut Vec<u8>) -> Result<()> {
        let Chunk { player, table, sequences } = self.chunk(index)?;
        let table = flat(self.players[player].in_saved_order()[table]);
        let order = &self.tree.player_forms()[player].layout.positions[sequences];
        bytes.extend(order.iter().flat_map(|&position| table[position as usize].to_le_bytes()));
        Ok(())
    }

    fn load_chunk(&mut self, index: usize, bytes: &[u8]) -> Result<()> {
        let Chunk { player, table, sequences } = self.chunk(index)?;
        let (numbers, rest) = bytes.as_chunks();
        let numbers = numbers.iter().map(|&number| f64::from_le_bytes(number));
        let is_sound =
            !matches!(self.rule, Rule::BuiltIn(_)) || numbers.clone().all(f64::is_finite);
        if numbers.len() != sequences.len() || !rest.is_empty() || !is_sound {
            return Err(misfit(index));
        }
        let tables = self.players[player].in_saved_order();
        let table = flat_mut(tables[table]);
        let order = &self.tree.player_forms()[player].layout.positions[sequences];
        order.iter().zip(numbers).for_each(|(&position, number)| table[position as usize] = number);
        if index + 1 == self.chunk_count() {
            if !self.saves_strategy() {
                self.match_regrets();
            }
            self.refresh_reach();
        }
        Ok(())
    }

    fn save_state(&self) -> Vec<u8> {
        if self.next_player == 0 {
            Vec::new()
        } else {
            (self.next_player as u32).to_le_bytes().into()
        }
    }

    fn load_state(&mut self, iterations: u64, state: &[u8]) -> Result<()> {
        self.next_player =
            state.first_chunk().map_or(0, |&bytes| u32::from_le_bytes(bytes) as usize);
        (self.iterations, self.inherited) = (iterations, iterations);
        Ok(())
    }
}
