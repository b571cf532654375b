//! The part of a strategy that training may not change.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use super::file::Listing;
use super::sets::Sets;
use super::table::PokerTable;
use crate::format::text::read_text;
use crate::game::poker::rules::Rules;
use crate::tree::{Locks, Tree};
use crate::{Error, Result, poker};

/// Fixes the strategy at some information sets. Training solves the rest, and best responses
/// respect it.
///
/// It is a strategy file in JSON or CSV that need not be complete. A checkpoint keeps its text.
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
        Self::read_as(path.as_ref(), None)
    }

    /// Takes the contents of such a file.
    pub fn parse(text: &str) -> Result<Self> {
        Self::checked("lock", text)
    }

    pub(crate) fn read_as(path: &Path, encoding: Option<&str>) -> Result<Self> {
        Self::checked(&path.display().to_string(), &read_text(path, encoding)?)
    }

    fn checked(name: &str, text: &str) -> Result<Self> {
        Listing::parse(name, text)?;
        Ok(Self { name: name.into(), text: text.into() })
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
                "the game is too large to check {} against; raise --memory, or leave out --lock",
                self.name
            )));
        }
        Sets::read(&Listing::parse(&self.name, &self.text)?, rules, tree, memory)?.into_locks()
    }

    /// The locks of the vector engine.
    pub(crate) fn for_poker(
        &self,
        rules: &Rules,
        memory: u64,
    ) -> Result<Arc<dyn poker::Locks + Send>> {
        Ok(Arc::new(PokerTable::read(&Listing::parse(&self.name, &self.text)?, rules, memory)?))
    }
}

impl fmt::Debug for Lock {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Lock").field("name", &self.name).finish_non_exhaustive()
    }
}
