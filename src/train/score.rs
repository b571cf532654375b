//! An evaluation, with all that is needed to read it rightly.

use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::Evaluation;
use crate::catalog::Stakes;

/// How good a strategy is. It serialises to the keys that `train` and `exploitability` share.
///
/// ```
/// # use counterfold::{Definition, train::{Limits, Lock, Plan, Run, Settings}};
/// let mut settings = Settings::default();
/// settings.lock = Some(Lock::parse("infoset,action\n0,bet\n1,bet\n2,pass\n")?);
/// let mut run = Run::new(&Definition::new("kuhn")?, &settings, &Limits::default())?;
/// let score = run.train(&Plan::iterations(1000), None, &mut ())?.score;
/// // The locked game is solved, but a player who is free of the lock gains a lot.
/// assert!(score.exploitability_mbb().is_some_and(|mbb| mbb < 1.0));
/// assert!(score.free_exploitability > Some(0.3));
/// # Ok::<(), counterfold::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Score {
    /// In payoff units, with best responses that respect any lock. `None` if it was not computed.
    pub evaluation: Option<Evaluation>,
    /// In poker, the amounts that turn chips into mbb and shares of the pot.
    pub stakes: Option<Stakes>,
    /// The name of the lock that the strategy was trained under.
    pub lock: Option<String>,
    /// Under a lock: the exploitability in the free game, where best responses may ignore it.
    pub free_exploitability: Option<f64>,
    /// For a sampled score: a 95% interval for the exploitability.
    pub interval: Option<[f64; 2]>,
    /// For a sampled score: a 95% interval for the first player's value.
    pub value_interval: Option<[f64; 2]>,
}

impl Score {
    pub(crate) fn new(
        evaluation: Option<Evaluation>,
        stakes: Option<Stakes>,
        lock: Option<&super::Lock>,
    ) -> Self {
        let lock = lock.map(|lock| lock.name.to_string());
        Self {
            evaluation,
            stakes,
            lock,
            free_exploitability: None,
            interval: None,
            value_interval: None,
        }
    }

    /// Adds the free game's figure, given what each player gets by best responding there.
    pub(crate) fn with_free(self, best_responses: Option<Vec<f64>>) -> Self {
        let free = self.evaluation.clone().zip(best_responses);
        let free = free.map(|(locked, best_response)| Evaluation { best_response, ..locked });
        Self { free_exploitability: free.map(|free| free.exploitability()), ..self }
    }

    /// The exploitability in payoff units, if it was computed.
    pub fn exploitability(&self) -> Option<f64> {
        self.evaluation.as_ref().map(Evaluation::exploitability)
    }

    /// The same in thousandths of the big blind, for poker that has one.
    pub fn exploitability_mbb(&self) -> Option<f64> {
        self.stakes?.mbb(self.exploitability()?)
    }
}

impl Serialize for Score {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (mut map, evaluation) = (serializer.serialize_map(None)?, self.evaluation.as_ref());
        map.serialize_entry("value", &evaluation.map(|known| &known.value))?;
        map.serialize_entry("best_response", &evaluation.map(|known| &known.best_response))?;
        map.serialize_entry("nash_conv", &evaluation.map(Evaluation::nash_conv))?;
        map.serialize_entry("exploitability", &self.exploitability())?;
        map.serialize_entry("epsilon", &evaluation.map(Evaluation::epsilon))?;
        map.serialize_entry("interval", &self.interval)?;
        if let Some(stakes) = self.stakes {
            map.serialize_entry("exploitability_mbb", &self.exploitability_mbb())?;
            let percent = self.exploitability().map(|chips| stakes.percent_of_pot(chips));
            map.serialize_entry("exploitability_percent", &percent)?;
        }
        if let Some(interval) = &self.value_interval {
            map.serialize_entry("value_interval", interval)?;
        }
        map.serialize_entry("locked", &self.lock.is_some())?;
        map.serialize_entry("free_exploitability", &self.free_exploitability)?;
        map.end()
    }
}
