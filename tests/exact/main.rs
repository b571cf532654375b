//! The exact solvers, the normal form and the pictures.

#[path = "../common/mod.rs"]
pub mod common;

mod commands;
mod dominance;
mod general_sum;
mod known;
mod oracle;
mod pictures;
mod random;
