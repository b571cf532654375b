//! A strategy of MCCFR, apart from its game.

use std::sync::OnceLock;

use super::Mccfr;
use super::tables::{Table, check_size};
use crate::engine::Iterate;
use crate::tree::{Locks, TreeLocks, normalise};
use crate::{Game, Result};

/// A strategy at the information sets that training met, with its locks applied.
pub(crate) struct SampledStrategy {
    tables: Vec<Table>,
    /// For each player, the numbers of its information sets in the order of their keys.
    orders: Vec<OnceLock<Vec<u32>>>,
    locks: Locks,
    iterate: Iterate,
}

impl<G: Game> Mccfr<G> {
    /// A copy of a strategy, if that fits in memory beside the tables.
    pub(crate) fn snapshot(&self, iterate: Iterate) -> Result<SampledStrategy> {
        check_size(&self.tables, self.memory_limit / 2)?;
        Ok(SampledStrategy::new(self.tables.clone(), self.locks.clone(), iterate))
    }

    pub(crate) fn into_snapshot(self, iterate: Iterate) -> SampledStrategy {
        SampledStrategy::new(self.tables, self.locks, iterate)
    }

    pub(crate) fn locks(&self) -> &TreeLocks {
        &self.tree_locks
    }
}

impl SampledStrategy {
    fn new(tables: Vec<Table>, locks: Locks, iterate: Iterate) -> Self {
        Self { orders: vec![OnceLock::new(); tables.len()], tables, locks, iterate }
    }

    /// The probabilities at an information set with this many `actions`, if it is locked or was met.
    pub(crate) fn get(&self, player: usize, key: &str, actions: usize) -> Result<Option<Vec<f64>>> {
        let mut weights = match self.iterate {
            Iterate::Average => self.tables[player].read(key, |entry| entry.sum),
            Iterate::Current => self.tables[player].read(key, |entry| entry.regret),
        };
        weights.iter_mut().for_each(|weights| normalise(weights));
        let mut known = weights.filter(|weights| weights.len() == actions);
        if let Some(lock) = self.locks.get(player, key, actions)? {
            lock.apply(known.get_or_insert_with(|| vec![1.0 / actions as f64; actions]));
        }
        Ok(known)
    }

    pub(crate) fn action_names(&self, player: usize, key: &str) -> Option<&[String]> {
        self.tables.get(player)?.action_names(key)
    }

    /// The key and the actions of each set of `player`, in the order of the keys.
    pub(crate) fn infosets(&self, player: usize) -> impl Iterator<Item = (&str, &[String])> {
        let infosets = &self.tables[player].infosets;
        let set = |index: &u32| &infosets.sets()[*index as usize];
        let order = self.orders[player].get_or_init(|| {
            let mut order: Vec<u32> = (0..infosets.sets().len() as u32).collect();
            order.sort_unstable_by_key(|index| infosets.key_bytes(set(index)));
            order
        });
        order.iter().map(set).map(|set| (infosets.key(set), &infosets.action_list(set).names[..]))
    }

    /// The memory that it takes, once its sets are in order.
    pub(crate) fn bytes(&self) -> u64 {
        let bytes = |table: &Table| table.bytes() + table.infosets.sets().len() * size_of::<u32>();
        self.tables.iter().map(bytes).sum::<usize>() as u64
    }
}
