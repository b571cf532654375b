//! Limit poker: cards, hand ranking and the rules of a game.

pub(crate) mod betting;
pub(crate) mod cards;
mod evaluator;
pub(crate) mod rules;
pub(crate) mod symmetry;
