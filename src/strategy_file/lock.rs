//! The part of a strategy that training may not change.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use super::file::{MEMORY_PER_BYTE, StrategyFile};
use super::keyed_table::KeyedTable;
use super::poker_table::PokerTable;
use crate::format::text::read_text_within;
use crate::game::poker::rules::Rules;
use crate::system::memory;
use crate::tree::{Locks, Tree};
use crate::{Error, Result, poker};

/// A checkpoint's header must hold a lock's text.
const MAX_BYTES: u64 = 256 << 20;

/// Fixes the strategy at some information sets. Training solves the rest, and best responses
/// respect it.
///
/// It is a strategy file in JSON or CSV that need not be complete. An item whose probabilities are
/// all 0 forbids its actions, and leaves the others free. A checkpoint keeps the text.
///
/// ```
/// use counterfold::Definition;
/// use counterfold::train::{Limits, Lock, Plan, Run, Settings};
///
/// // Player 2 never bluffs with the lowest card.
/// let mut settings = Settings::default();
/// settings.lock = Some(Lock::parse("infoset,action\n0p,pass\n")?);
/// let mut run = Run::new(&Definition::new("kuhn")?, &settings, &Limits::default())?;
/// let outcome = run.train(&Plan::iterations(1000), None, &mut ())?;
/// assert!(outcome.evaluation.is_some_and(|score| score.value[0] > -0.01));
/// # Ok::<(), counterfold::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Lock {
    pub(crate) name: Arc<str>,
    pub(crate) text: Arc<str>,
}

impl Lock {
    /// Reads a file. Its items are checked against the game when training starts.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        Self::read_as(path, None, None)
    }

    /// Reads a file in a named text `encoding`, unless that would take more than `memory` bytes.
    pub fn read_as(
        path: impl AsRef<Path>,
        encoding: Option<&str>,
        memory: Option<u64>,
    ) -> Result<Self> {
        let most = (memory::limit(memory) / MEMORY_PER_BYTE).min(MAX_BYTES);
        let text = read_text_within(path.as_ref(), encoding, most)?;
        Self::checked(&path.as_ref().display().to_string(), &text)
    }

    /// Takes the contents of such a file.
    pub fn parse(text: &str) -> Result<Self> {
        Self::checked("lock", text)
    }

    fn checked(name: &str, text: &str) -> Result<Self> {
        StrategyFile::parse(name, text)?;
        Ok(Self { name: name.into(), text: text.into() })
    }

    fn file(&self) -> Result<StrategyFile<'_>> {
        let mut file = StrategyFile::parse(&self.name, &self.text)?;
        file.is_lock = true;
        Ok(file)
    }

    /// The locks of the general and sampling engines. `rules` are given where the game is poker.
    pub(crate) fn for_keys(
        &self,
        rules: Option<&Rules>,
        tree: Option<&Tree>,
        memory: u64,
    ) -> Result<Locks> {
        if rules.is_none() && tree.is_none() {
            return Err(Error::TooLarge(format!(
                "the game is too large to check {} against; raise ‹memory›, or leave out ‹lock›",
                self.name
            )));
        }
        KeyedTable::read(&self.file()?, rules, tree, memory)?.into_locks()
    }

    /// The locks of the poker engine.
    pub(crate) fn for_poker(
        &self,
        rules: &Rules,
        memory: u64,
    ) -> Result<Arc<dyn poker::Locks + Send>> {
        Ok(Arc::new(PokerTable::read(&self.file()?, rules, memory)?))
    }
}

impl fmt::Debug for Lock {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Lock").field("name", &self.name).finish_non_exhaustive()
    }
}
