//! Counterfactual regret minimization for games in extensive form.

// Each module imports only from those above it.

mod error;

mod rational;

pub mod game;

pub mod format;

mod engine;

pub mod cfr;

pub use engine::Evaluation;
pub use error::{Error, Result};
pub use game::{Action, Game, Turn};
pub use rational::Rational;
