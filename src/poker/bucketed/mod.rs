//! Sets a round of limit betting out for the bucketed showdown, in best responses and in training.

mod local_buckets;
mod terminal_payoffs;

pub(super) use local_buckets::LocalBuckets;
pub(super) use terminal_payoffs::{Stakes, TerminalPayoffs, to_sequences};
