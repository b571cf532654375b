//! The class and size of a game, and the memory to train it, found without the tables.

use serde::Serialize;

use super::bucketed;
use super::limits::Limits;
use super::solver::choose;
use crate::catalog::{AnyGame, Definition, with_game};
use crate::checkpoint::settings::Settings;
use crate::checkpoint::{Checkpoint, EngineKind};
use crate::game::poker::rules::Rules;
use crate::poker::abstraction::Trainer;
use crate::tree::Census;
use crate::{Error, Result, poker};

/// Poker for the general engine is walked up to this many infoset-action pairs, and past that its
/// memory is given as that of the tables alone.
const MAX_WALKED_PAIRS: u128 = 1_000_000;

/// The general engine's five tables of `f64`.
const BYTES_AN_ENTRY: u128 = 40;

/// What `info` reports. Most of it is unknown for a checkpoint of a game that can only be sampled.
#[derive(Default, Serialize)]
pub(crate) struct Size {
    pub players: usize,
    pub constant_sum: Option<bool>,
    pub perfect_recall: Option<bool>,
    pub perfect_information: Option<bool>,
    pub infosets: Option<Vec<u128>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub canonical_infosets: Option<Vec<u128>>,
    pub engine: &'static str,
    pub entries: Option<u128>,
    pub memory_bytes: Option<u128>,
}

impl Size {
    pub(crate) fn of_game(game: &Definition, settings: &Settings, limits: &Limits) -> Result<Self> {
        let game = game.build()?;
        Self::of(&game, choose(game.poker_rules(), settings)?, settings, limits)
    }

    pub(crate) fn of_checkpoint(checkpoint: &Checkpoint, limits: &Limits) -> Result<Self> {
        let (game, header) = (checkpoint.definition()?.build()?, &checkpoint.header);
        match Self::of(&game, header.engine, &header.settings, limits) {
            Err(Error::TooLarge(_)) => Ok(Self {
                players: game.players(),
                engine: header.engine.name(),
                ..Self::default()
            }),
            size => size,
        }
    }

    fn of(game: &AnyGame, kind: EngineKind, settings: &Settings, limits: &Limits) -> Result<Self> {
        let census = || with_game!(game, game => Census::of(game, limits.memory_bytes()));
        let Some(rules) = game.poker_rules() else { return Ok(Self::walked(census()?, kind)) };
        let mut size = Self::counted(rules, kind)?;
        if kind == EngineKind::Poker {
            let locks = settings.poker_locks(rules, limits.memory_bytes())?;
            let locks = locks.as_deref().map(|locks| locks as _);
            let estimate = poker::estimate(rules, &settings.poker_options(), locks);
            (size.entries, size.memory_bytes) =
                (Some(estimate.entries), Some(estimate.memory_bytes));
        } else if kind == EngineKind::Abstraction {
            let outline = bucketed::outline(Some(rules), settings)?;
            size.entries = Some(Trainer::entries(&outline));
            size.memory_bytes = Some(Trainer::memory(&outline, false));
        } else if size.entries <= Some(MAX_WALKED_PAIRS) {
            match census() {
                Ok(census) => size.memory_bytes = Some(census.memory_bytes.into()),
                Err(Error::TooLarge(_)) => size.memory_bytes = None,
                Err(error) => return Err(error),
            }
        }
        Ok(size)
    }

    fn walked(census: Census, kind: EngineKind) -> Self {
        Self {
            players: census.players,
            constant_sum: Some(census.constant_sum),
            perfect_recall: Some(census.perfect_recall),
            perfect_information: Some(census.perfect_information),
            infosets: Some(census.infosets.into_iter().map(u128::from).collect()),
            canonical_infosets: None,
            engine: kind.name(),
            entries: Some(census.entries.into()),
            memory_bytes: Some(census.memory_bytes.into()),
        }
    }

    fn counted(rules: &Rules, kind: EngineKind) -> Result<Self> {
        let counts = rules.counts()?;
        let is_known = |player| rules.has_ranges() && rules.hands(player).len() == 1;
        Ok(Self {
            players: rules.players(),
            constant_sum: Some(true),
            perfect_recall: Some(true),
            perfect_information: Some((0..rules.players()).all(is_known)),
            infosets: Some(counts.infosets),
            canonical_infosets: Some(counts.canonical_infosets),
            engine: kind.name(),
            entries: Some(counts.pairs),
            memory_bytes: Some(counts.pairs.saturating_mul(BYTES_AN_ENTRY)),
        })
    }
}
