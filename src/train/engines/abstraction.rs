//! The abstraction engine: two-card poker with similar hands merged into buckets.

use super::{EngineEntry, Setup, Snapshot, SnapshotTables, Start, Trainable, Trainer, load_whole};
use crate::cfr::{Algorithm, Updates};
use crate::checkpoint::EngineKind;
use crate::engine::Iterate;
use crate::game::poker::rules::Rules;
use crate::poker::Precision;
use crate::poker::abstraction::{Abstraction, Method, Trainer as BucketTrainer};
use crate::train::poker_nodes;
use crate::train::size::Size;
use crate::{Error, Result};

pub(super) static ENTRY: EngineEntry = EngineEntry {
    kind: EngineKind::Abstraction,
    default_algorithm: Algorithm::CfrBr,
    has_poker_tables: false,
    has_growing_tables: false,
    check,
    size,
    build,
    open: load_whole,
};

/// The abstraction that the settings ask for, without its buckets.
fn outline(setup: &Setup) -> Result<Abstraction> {
    let Some(buckets) = setup.settings.buckets else {
        return Err(Error::Invalid(
            "cfr-br trains on buckets of poker hands; add ‹buckets 1000›, or choose another ‹algorithm›".into(),
        ));
    };
    let Some(rules) = setup.game.poker_rules() else {
        return Err(Error::Unsupported(
            "‹buckets› merges poker hands, and this game has none; leave it out".into(),
        ));
    };
    Abstraction::new(rules, buckets)
}

fn method(setup: &Setup) -> Method {
    if setup.settings.algorithm == Algorithm::CfrBr { Method::Response } else { Method::SelfPlay }
}

fn check(setup: &Setup) -> Result<()> {
    outline(setup)?;
    let settings = &setup.settings;
    if ![Algorithm::CfrBr, Algorithm::Mccfr].contains(&settings.algorithm)
        || (settings.updates, settings.precision) != (Updates::Alternating, Precision::default())
    {
        return Err(Error::Invalid(
            "‹buckets› trains only with cfr-br or mccfr; leave out ‹algorithm›, ‹updates› and ‹precision›"
                .into(),
        ));
    }
    if settings.lock.is_some() {
        return Err(Error::Unsupported(
            "‹buckets› merges hands that a lock could tell apart; leave out one of the two".into(),
        ));
    }
    Ok(())
}

fn size(setup: &Setup) -> Result<Size> {
    let outline = outline(setup)?;
    Ok(Size {
        entries: Some(BucketTrainer::entries(&outline)),
        memory_bytes: Some(BucketTrainer::memory(&outline, method(setup), false)),
        ..Size::counted(outline.rules())?
    })
}

fn build<'game>(setup: &Setup<'game>, start: Start) -> Result<Trainer<'game>> {
    let (mut abstraction, seed) = (outline(setup)?, setup.settings.seed);
    // A checkpoint holds its buckets.
    let is_loaded = !matches!(start, Start::Fresh(_));
    BucketTrainer::check_memory(&abstraction, method(setup), is_loaded, setup.game.memory)?;
    if let Start::Fresh(watch) = start {
        abstraction.fetch(seed, watch);
    }
    let mut trainer = BucketTrainer::new(abstraction, method(setup), seed)?;
    if matches!(start, Start::Scored(_)) {
        trainer.drop_responders();
    }
    start.restore(&mut trainer)?;
    let passes = trainer.boards() * method(setup).passes();
    let nodes = poker_nodes::on_boards(trainer.abstraction().rules(), passes)?;
    Ok(Trainer {
        entries: BucketTrainer::entries(trainer.abstraction()),
        measurement_work: trainer.scoring_nodes(),
        nodes_an_iteration: Some(nodes),
        engine: Box::new(trainer),
    })
}

impl Trainable for BucketTrainer {
    fn snapshot(&mut self, _: &Setup, iterate: Iterate) -> Result<Snapshot> {
        let bytes = Self::entries(self.abstraction()) as u64 * size_of::<f32>() as u64;
        Ok(Snapshot::new(SnapshotTables::Poker(Box::new(self.policy_of(iterate)?)), bytes))
    }
}

/// Adds buckets to the remedies for a whole game that is too large.
pub(super) fn suggest(rules: &Rules, error: Error) -> Error {
    match error {
        Error::TooLarge(message) if rules.private_cards == 2 && rules.board.is_empty() => {
            Error::TooLarge(format!(
                "{message}. ‹buckets 200› trains an approximate strategy for the whole game"
            ))
        }
        error => error,
    }
}
