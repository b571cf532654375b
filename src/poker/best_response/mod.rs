//! Values and best responses for strategies that are asked for their probabilities.

mod bucketed_river;
mod by_flop;
mod exact;
mod interval;
mod journal;
mod later_rounds;
mod sampled;
mod sampled_subgames;
mod scoring;
#[cfg(test)]
pub(super) mod tests;

pub(crate) use exact::{Question, Walk, evaluate, evaluate_under};
pub(super) use exact::{evaluation, evaluation_goals};
pub(crate) use later_rounds::{Exit, LaterValues, SampledBoards, later_values};
#[cfg(test)]
pub(super) use scoring::{Intervals, Score};
pub(crate) use scoring::{Original, Sample, Scoring};
