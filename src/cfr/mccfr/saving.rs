//! MCCFR as an [`Engine`]: its tables as chunks, keys included.
//!
//! A chunk is up to 4,096 [`Record`]s of one player, in bincode's standard encoding and in the order
//! in which they were met. The state is the generator's 32-byte seed, then its position in words as
//! a little-endian `u128`.

use bincode::config::standard;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use super::Mccfr;
use super::tables::{Totals, check_size};
use crate::engine::Engine;
use crate::tree::ActionList;
use crate::{Action, Error, Evaluation, Game, Result};

const CHUNK_INFOSETS: usize = 4096;

/// One information set.
#[derive(Serialize, Deserialize)]
struct Record<'a> {
    player: usize,
    key: &'a str,
    /// The player's last sequence before it.
    parent: u32,
    /// Each action's number, name, regret and sum.
    #[serde(borrow)]
    actions: Vec<(Action, &'a str, f64, f64)>,
}

impl<G: Game> Mccfr<G> {
    /// The player and the first information set of each chunk.
    fn chunks(&self) -> impl Iterator<Item = (usize, usize)> {
        self.tables.iter().enumerate().flat_map(|(player, table)| {
            (0..table.infosets.sets().len()).step_by(CHUNK_INFOSETS).map(move |set| (player, set))
        })
    }

    /// Adds a saved information set, unless it cannot be one of this game's.
    fn restore(&mut self, record: &Record) -> Option<()> {
        let Record { player, key, parent, ref actions } = *record;
        let table = self.tables.get_mut(player)?;
        let is_in_game = |tree: &crate::tree::Tree| {
            tree.find(player, key).is_some_and(|set| tree.sequences(set).len() == actions.len())
        };
        let is_sound = self.tree.as_deref().is_none_or(is_in_game)
            && table.infosets.find(key).is_none()
            && (parent as usize) < table.entries.len()
            && !actions.is_empty()
            && actions.iter().all(|&(_, _, regret, sum)| regret.is_finite() && sum.is_finite());
        is_sound.then(|| {
            let choices = actions.iter().map(|&(action, name, ..)| (action, name.to_owned()));
            let (numbers, names) = choices.unzip();
            table.infosets.add(key, parent, &ActionList { actions: numbers, names });
            let first = table.entries.len();
            table.grow();
            for (entry, &(_, _, regret, sum)) in table.entries[first..].iter_mut().zip(actions) {
                *entry = Totals { regret, sum };
            }
        })
    }
}

impl<G: Game> Engine for Mccfr<G> {
    /// An error leaves the tables as they were, and so fit to save.
    fn iterate(&mut self) -> Result<()> {
        self.step()
    }

    fn iterate_unless(&mut self, stop: &dyn Fn() -> bool) -> Result<bool> {
        self.step_unless(stop)
    }

    fn iterations(&self) -> u64 {
        self.iterations
    }

    fn nodes_touched(&self) -> u64 {
        self.nodes_touched
    }

    fn evaluate(&mut self) -> Result<Option<Evaluation>> {
        Ok(self.evaluation())
    }

    fn free_best_responses(&mut self) -> Result<Option<Vec<f64>>> {
        let both = self.tree().zip(self.average_profile());
        Ok(both.map(|(tree, profile)| tree.free_best_responses(&profile)))
    }

    fn chunk_count(&self) -> usize {
        self.chunks().count()
    }

    fn save_chunk(&mut self, index: usize, bytes: &mut Vec<u8>) -> Result<()> {
        let missing = || Error::Failed(format!("the tables have no chunk {index}"));
        let (player, first) = self.chunks().nth(index).ok_or_else(missing)?;
        let table = &self.tables[player];
        for set in table.infosets.sets()[first..].iter().take(CHUNK_INFOSETS) {
            let ActionList { actions, names } = table.infosets.action_list(set);
            let actions = (actions.iter().zip(names).zip(&table.entries[set.sequences()]))
                .map(|((&action, name), entry)| (action, name.as_str(), entry.regret, entry.sum))
                .collect();
            let record =
                Record { player, key: table.infosets.key(set), parent: set.parent, actions };
            bincode::serde::encode_into_std_write(&record, bytes, standard())
                .map_err(|error| Error::Failed(format!("cannot encode the tables: {error}")))?;
        }
        Ok(())
    }

    fn load_chunk(&mut self, index: usize, mut bytes: &[u8]) -> Result<()> {
        let misfit = || Error::Invalid(format!("chunk {index} does not fit the game"));
        while !bytes.is_empty() {
            let (record, length) = bincode::serde::borrow_decode_from_slice(bytes, standard())
                .map_err(|_| misfit())?;
            self.restore(&record).ok_or_else(misfit)?;
            bytes = &bytes[length..];
        }
        check_size(&self.tables, self.memory_limit)
    }

    fn save_state(&self) -> Vec<u8> {
        [&self.generator.get_seed()[..], &self.generator.get_word_pos().to_le_bytes()].concat()
    }

    fn load_state(&mut self, iterations: u64, state: &[u8]) -> Result<()> {
        let parts =
            state.split_first_chunk().and_then(|(seed, rest)| Some((*seed, rest.try_into().ok()?)));
        let (seed, position) =
            parts.ok_or_else(|| Error::Invalid("the generator's state is not 48 bytes".into()))?;
        self.generator = ChaCha8Rng::from_seed(seed);
        self.generator.set_word_pos(u128::from_le_bytes(position));
        self.iterations = iterations;
        Ok(())
    }
}
