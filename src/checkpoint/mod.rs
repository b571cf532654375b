//! Checkpoint files: self-contained, checksummed, and replaced atomically.
//!
//! `docs/checkpoints.md` describes the format.

mod destination;
mod header;
mod layout;
mod reader;
mod sections;
pub(crate) mod settings;
mod writer;

pub use destination::Destination;
pub use header::{Digest, Point};
pub(crate) use header::{EngineKind, Header, History};
pub(crate) use reader::Checkpoint;
pub(crate) use writer::digest;

/// The extension of the checkpoints that are given default names.
const EXTENSION: &str = "cfr";
