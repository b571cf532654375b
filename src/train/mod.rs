//! Training on any engine: stop rules, progress and checkpoints.
//!
//! ```
//! use counterfold::Definition;
//! use counterfold::train::{Destination, Limits, Plan, Run, Settings, Target};
//! # let folder = tempfile::tempdir().expect("a temporary folder");
//! # let path = folder.path().join("leduc.cfr");
//!
//! let mut run = Run::new(&Definition::new("leduc")?, &Settings::default(), &Limits::default())?;
//! run.train(&Plan::iterations(100), Some(&Destination::create(&path)?), &mut ())?;
//!
//! let mut run = Run::resume(&path, &Limits::default())?;
//! let outcome = run.train(&Plan::until(Target::Payoff(0.001)), None, &mut ())?;
//! assert!(outcome.evaluation.is_some_and(|score| score.exploitability() <= 0.001));
//! # Ok::<(), counterfold::Error>(())
//! ```

mod engines;
mod erased_game;
mod info;
pub(crate) mod json;
mod limits;
mod loaded_game;
mod log;
mod observer;
mod placement;
mod plan;
mod poker_nodes;
mod run;
mod schedule;
mod score;
mod size;
mod trace;
mod training_loop;

pub(crate) use engines::{Setup, Snapshot, SnapshotTables, Start, Trainer};
pub(crate) use erased_game::Playthrough;
pub use info::{Info, SavedRun, is_checkpoint};
pub use limits::Limits;
pub(crate) use loaded_game::LoadedGame;
pub use log::ConvergenceLog;
pub(crate) use observer::observe;
pub use observer::{Activity, Observer, Outcome, Progress, Stopped};
pub use plan::{Plan, Target};
pub use run::Run;
pub use score::Score;
pub use size::Size;
pub use trace::{Trace, TracedInfoset, TracedIteration};

pub use crate::catalog::Stakes;
pub use crate::checkpoint::settings::Settings;
pub use crate::checkpoint::{Destination, Digest, Point};
pub use crate::strategy_file::Lock;
