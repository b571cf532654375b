//! Runs on a card abstraction: their settings, their trainer and their saved strategy.

use super::limits::Limits;
use crate::cfr::{Algorithm, Updates};
use crate::checkpoint::Checkpoint;
use crate::checkpoint::settings::Settings;
use crate::game::poker::rules::Rules;
use crate::poker::Precision;
use crate::poker::abstraction::{Abstraction, Bucketed, Trainer};
use crate::watch::Watch;
use crate::{Error, Result};

/// The abstraction that `settings` ask for, without its buckets.
pub(super) fn outline(rules: Option<&Rules>, settings: &Settings) -> Result<Abstraction> {
    let Some((rules, buckets)) = rules.zip(settings.buckets) else {
        return Err(Error::Unsupported(
            "--buckets merges poker hands, and this game has none; leave it out".into(),
        ));
    };
    let method = (settings.algorithm, settings.updates, settings.precision);
    if method != (Algorithm::Mccfr, Updates::Alternating, Precision::default()) {
        return Err(Error::Invalid(
            "--buckets always trains with mccfr; leave out --algorithm, --updates and --precision"
                .into(),
        ));
    }
    if settings.lock.is_some() {
        return Err(Error::Unsupported(
            "--buckets merges hands that a lock could tell apart; leave out one of the two".into(),
        ));
    }
    Abstraction::new(rules, buckets)
}

/// Adds `--buckets` to the remedies for a whole game that is too large.
pub(super) fn suggest(rules: &Rules, error: Error) -> Error {
    match error {
        Error::TooLarge(message) if rules.private_cards == 2 && rules.board.is_empty() => {
            Error::TooLarge(format!(
                "{message}. `--buckets 200` trains an approximate strategy for the whole game"
            ))
        }
        error => error,
    }
}

/// A trainer within `memory` bytes. With a `watch` it gets its buckets now, and else from the
/// checkpoint that is loaded next.
pub(super) fn trainer(
    rules: Option<&Rules>,
    settings: &Settings,
    memory: u64,
    watch: Option<Watch>,
) -> Result<Trainer> {
    let mut abstraction = outline(rules, settings)?;
    Trainer::check_memory(&abstraction, watch.is_none(), memory)?;
    if let Some(watch) = watch {
        abstraction.fetch(settings.seed, watch);
    }
    Trainer::new(abstraction, settings.seed)
}

/// The average strategy in a checkpoint of the abstraction engine.
pub(crate) fn bucketed_policy(checkpoint: &Checkpoint, limits: &Limits) -> Result<Bucketed> {
    let game = checkpoint.definition()?.build()?;
    let mut trainer =
        trainer(game.poker_rules(), &checkpoint.header.settings, limits.memory_bytes(), None)?;
    checkpoint.restore(&mut trainer)?;
    trainer.policy()
}
