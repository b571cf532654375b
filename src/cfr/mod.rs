//! Regret rules and the solvers for any [`Game`](crate::Game).

mod custom;
mod kernels;
mod mccfr;
mod rule;
mod solver;
#[cfg(test)]
mod tests;

pub use custom::{Decision, RegretRule};
pub use mccfr::Mccfr;
pub(crate) use mccfr::SampledStrategy;
pub(crate) use rule::Discounts;
pub use rule::{Algorithm, DcfrExponents, Exponents, TunedRule, Updates};
pub use solver::{BatchRule, PlayerUpdate, Solver};
