//! Regret rules and the solvers for any [`Game`](crate::Game).

mod rule;

pub(crate) use rule::Discounts;
pub use rule::{Algorithm, DcfrExponents, Updates};
