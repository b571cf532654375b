//! Readers and writers of game files.

pub(crate) mod acpc;
pub(crate) mod poker;
pub(crate) mod range;
pub(crate) mod text;
