//! Scoring a heads-up poker strategy flop by flop.

use super::Strategy;
use crate::Result;
use crate::checkpoint::EngineKind;
use crate::game::poker::rules::Rules;
use crate::poker::{self, Policy};
use crate::train::{Limits, bucketed_policy};

/// A strategy that can be asked about any board.
pub(crate) struct Scorable {
    pub rules: Rules,
    pub policy: Box<dyn Policy>,
    /// Differs between any two strategies for the same rules.
    pub identity: String,
}

impl Strategy {
    /// The rules, if this is heads-up poker to be scored flop by flop. Other engines score their own
    /// checkpoints, and so does the poker engine, which is faster, unless the pass `is_sampled`.
    pub(crate) fn rules_by_flop(&self, is_sampled: bool) -> Result<Option<Rules>> {
        let by_flop = match self {
            Self::Simple(..) => true,
            Self::Trained(checkpoint) => match checkpoint.header.engine {
                EngineKind::Poker => is_sampled,
                engine => engine == EngineKind::Abstraction,
            },
        };
        let game = by_flop.then(|| self.game()?.build()).transpose()?;
        Ok(game.and_then(|game| game.poker_rules().filter(|rules| poker::supports(rules)).cloned()))
    }

    /// `rules` are those that [`rules_by_flop`](Self::rules_by_flop) gave.
    pub(crate) fn into_scorable(self, rules: Rules, limits: &Limits) -> Result<Scorable> {
        let checkpoint = match self {
            Self::Simple(simple, _) => {
                return Ok(Scorable {
                    rules,
                    policy: Box::new(simple),
                    identity: format!("{simple:?}"),
                });
            }
            Self::Trained(checkpoint) => checkpoint,
        };
        let identity = checkpoint.digest().to_string();
        if checkpoint.header.engine == EngineKind::Abstraction {
            return Ok(Scorable {
                rules,
                policy: Box::new(bucketed_policy(&checkpoint, limits)?),
                identity,
            });
        }
        let options = checkpoint.header.settings.poker_options();
        let read = move |chunk| {
            let mut bytes = Vec::new();
            checkpoint.read_chunk(chunk, &mut bytes).map(|_| bytes)
        };
        let policy = Box::new(poker::Saved::new(&rules, &options, None, Box::new(read))?);
        Ok(Scorable { rules, policy, identity })
    }
}
