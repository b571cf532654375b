//! Counterfactual regret minimization for games in extensive form.

// Each module imports only from those above it.

mod error;

mod rational;

mod words;

mod platform;

mod cluster;

mod memory;

mod cache;

mod codec;

mod simd;

pub mod game;

pub mod format;

mod engine;

pub mod tree;

pub mod cfr;

pub mod exact;

mod draw;

mod poker;

mod abstraction;

mod response;

mod catalog;

mod listing;

mod settings;

mod checkpoint;

pub mod train;

pub mod strategy;

#[doc(hidden)]
pub mod cli;

pub use catalog::Definition;
pub use engine::Evaluation;
pub use error::{Error, Result};
pub use game::{Action, Game, Turn};
pub use poker::{Device, Precision};
pub use rational::Rational;
