//! Counterfactual regret minimization (CFR) for games in extensive form, with exact solvers for
//! small games and a fast engine for limit and no-limit poker.
//!
//! Name a game, train it until it is hard to exploit, and ask the result what to do:
//!
//! ```
//! use counterfold::Definition;
//! use counterfold::strategy::{Effort, Spot, Strategy};
//! use counterfold::train::{Destination, Limits, Plan, Run, Settings, Target};
//! # let folder = tempfile::tempdir().expect("a temporary folder");
//! # let path = folder.path().join("kuhn.cfr");
//!
//! let (game, limits) = (Definition::new("kuhn")?, Limits::default());
//! let mut run = Run::new(&game, &Settings::default(), &limits)?;
//! run.train(&Plan::until(Target::Payoff(1e-4)), Some(&Destination::create(&path)?), &mut ())?;
//!
//! // With the lowest card, after a pass, player 2 bluffs a third of the time.
//! let advice = Strategy::open(&path, None, &limits)?.query(&Spot::infoset("0p"), Effort::Skip)?;
//! assert_eq!(advice.actions, ["pass", "bet"]);
//! assert!((advice.probabilities[1] - 1.0 / 3.0).abs() < 0.01);
//! # Ok::<(), counterfold::Error>(())
//! ```
//!
//! # Where to look
//!
//! | To | Use |
//! |---|---|
//! | name a built-in game or a game file | [`Definition`] |
//! | write a game of your own, which every solver then takes | [`Game`], and [`game`] for examples |
//! | read and write games as files | [`format`](mod@format) |
//! | train with stop rules, progress and checkpoints | [`train`] |
//! | query, score, export, chart or play a strategy | [`strategy`] |
//! | compare algorithms on one game, as a table or a plot | [`compare`] |
//! | time this machine on a fixed set of solves | [`benchmark`] |
//! | write files without losing any | [`files`] |
//! | step CFR yourself, or write a regret rule | [`cfr`], on a compiled [`tree`] |
//! | solve a small game in exact fractions | [`exact`] |
//!
//! # Conventions
//!
//! - Players count from 0 here, and from 1 in files, messages and on the command line.
//! - Figures are in the game's payoff units, which in poker are chips.
//! - Work runs on the current rayon pool. No result depends on its size or on the instruction set,
//!   and a resumed run equals an unbroken one, bit for bit.
//! - Bad input, and a game too large for the memory allowed, give an [`Error`] that names the
//!   remedy.
//! - Types that may grow are `#[non_exhaustive]`: start from `default()` and set their fields.
//!
//! # Features
//!
//! `cli`, the one default feature, builds the command line; a program that needs only the library can
//! leave it out with `default-features = false`. `cuda` lets the poker engine run on an NVIDIA GPU (see
//! [`Device`]), and `mpi` lets the ranks of a [`cluster`] share it.

// Each module imports only from those above it.

mod error;

pub mod setting;

mod watch;

mod rational;

pub mod words;

mod system;

pub mod game;

pub mod format;

mod engine;

pub mod tree;

pub mod cfr;

pub mod exact;

pub mod draw;

mod poker;

pub mod catalog;

mod strategy_file;

mod checkpoint;

pub mod train;

pub mod strategy;

pub mod compare;

pub mod benchmark;

pub use catalog::{Definition, ReadOptions};
pub use engine::Evaluation;
pub use error::{Error, Result};
pub use game::{Action, Game, Turn};
pub use poker::{Device, Precision};
pub use rational::Rational;
pub use system::{cluster, files};
