//! The class and size of a game, and the memory to train it, found without the tables.

use serde::Serialize;

use crate::Result;
use crate::game::poker::rules::Rules;
use crate::tree::Census;

/// A game's class and size. A figure that is out of reach is `None`, as most are for a checkpoint of
/// a game that can only be sampled.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Size {
    /// The number of players, chance not counted.
    pub players: usize,
    /// Whether the payoffs have the same sum however play ends.
    pub constant_sum: Option<bool>,
    /// Whether every player always remembers what it knew and did.
    pub perfect_recall: Option<bool>,
    /// Whether every information set holds a single history.
    pub perfect_information: Option<bool>,
    /// Each player's information sets.
    pub infosets: Option<Vec<u128>>,
    /// In poker: the same, once those that differ only by suits are merged.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub canonical_infosets: Option<Vec<u128>>,
    /// In poker: the decisions of the betting tree, ignoring the cards.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decisions: Option<u128>,
    /// Its folds and showdowns. A called all-in is one showdown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub terminals: Option<u128>,
    /// The infoset-action pairs that the engine stores.
    pub entries: Option<u128>,
    /// The memory that training is estimated to take.
    pub memory_bytes: Option<u128>,
}

impl Size {
    pub(super) fn walked(census: Census) -> Self {
        Self {
            players: census.players,
            constant_sum: Some(census.constant_sum),
            perfect_recall: Some(census.perfect_recall),
            perfect_information: Some(census.perfect_information),
            infosets: Some(census.infosets.into_iter().map(u128::from).collect()),
            canonical_infosets: None,
            decisions: None,
            terminals: None,
            entries: Some(census.entries.into()),
            memory_bytes: Some(census.memory_bytes.into()),
        }
    }

    /// Counts poker by formula. The memory is left for the engine to say.
    pub(super) fn counted(rules: &Rules) -> Result<Self> {
        let counts = rules.counts()?;
        let is_known = |player| rules.has_ranges() && rules.hands(player).len() == 1;
        Ok(Self {
            players: rules.players(),
            constant_sum: Some(rules.rake.is_none()),
            perfect_recall: Some(true),
            perfect_information: Some((0..rules.players()).all(is_known)),
            infosets: Some(counts.infosets),
            canonical_infosets: Some(counts.canonical_infosets),
            decisions: Some(counts.decisions),
            terminals: Some(counts.terminals),
            entries: Some(counts.pairs),
            memory_bytes: None,
        })
    }
}
