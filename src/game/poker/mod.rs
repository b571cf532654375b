//! Limit poker: cards, hand ranking and the rules of a game.

pub(crate) mod cards;
pub(crate) mod rules;
pub(crate) mod symmetry;
