//! Readers and writers of game files.

pub(crate) mod text;
