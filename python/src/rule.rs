//! A regret rule written in Python.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use bytemuck::{cast_slice, cast_slice_mut};
use counterfold::cfr::{BatchRule, PlayerUpdate};
use counterfold::{Error, Result};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyByteArray;

use crate::job::lock;

/// Where a rule leaves the exception that it raised, for the caller of the run to raise again.
pub(crate) type Raised = Arc<Mutex<Option<PyErr>>>;

/// Calls `counterfold._rule.Adapter`, which gives the user's rule its arrays.
pub(crate) struct PythonRule {
    adapter: Py<PyAny>,
    raised: Raised,
    /// The players whose information sets the adapter has been told.
    introduced: BTreeSet<usize>,
}

impl PythonRule {
    pub(crate) fn new(adapter: Py<PyAny>, raised: Raised) -> Self {
        Self { adapter, raised, introduced: BTreeSet::new() }
    }

    fn call(&mut self, py: Python, update: &mut PlayerUpdate) -> PyResult<()> {
        let (adapter, tree, player) = (self.adapter.bind(py), update.tree(), update.player);
        if !self.introduced.contains(&player) {
            let sets = tree.infosets(player).map(|set| (tree.key(set), tree.action_names(set)));
            let (keys, actions): (Vec<_>, Vec<_>) = sets.unzip();
            adapter.call_method1("introduce", (player, keys, actions))?;
            self.introduced.insert(player);
        }
        // Python gets copies, since a rule may keep an array for longer than the tables last.
        let array = |numbers: &[f64]| PyByteArray::new(py, cast_slice(numbers));
        let needs_reach = adapter.getattr("needs_reach")?.is_truthy()?;
        let reach = needs_reach.then(|| array(&py.detach(|| update.others_reach())));
        let given = [update.values, update.instant, update.regrets, update.memory, update.strategy]
            .map(array);
        let (tables, weight): ([PyBackedBytes; 3], f64) =
            adapter.call_method1("update", (update.iteration, player, given, reach))?.extract()?;
        for (table, bytes) in
            [&mut update.regrets, &mut update.memory, &mut update.strategy].into_iter().zip(tables)
        {
            cast_slice_mut(table).copy_from_slice(&bytes);
        }
        update.average_weight = weight;
        Ok(())
    }
}

impl BatchRule for PythonRule {
    fn update(&mut self, update: &mut PlayerUpdate) -> Result<()> {
        // A player who never moves has nothing to update.
        if update.values.is_empty() {
            return Ok(());
        }
        let call = |py: Python| self.call(py, update);
        let outcome = Python::try_attach(call).ok_or(Error::Failed("Python has ended".into()))?;
        outcome.map_err(|error| {
            *lock(&self.raised) = Some(error);
            Error::Failed("the rule raised an exception".into())
        })
    }
}
