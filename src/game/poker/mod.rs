//! Poker: cards, hand ranking and the rules of a game.

pub(crate) mod betting;
pub(crate) mod cards;
pub(crate) mod category;
pub(crate) mod count;
mod evaluator;
mod history;
pub(crate) mod moves;
pub(crate) mod no_limit;
pub(crate) mod notation;
pub(crate) mod play;
pub(crate) mod rules;
mod showdown;
pub(crate) mod situation;
pub(crate) mod symmetry;
