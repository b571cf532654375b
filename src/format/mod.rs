//! Readers and writers of game files.
//!
//! Each reader takes a file's text and gives an [`Extensive`](crate::game::Extensive). To write any
//! [`Game`](crate::Game), first write out its tree with
//! [`Extensive::from_game`](crate::game::Extensive::from_game).

pub(crate) mod acpc;
mod convert;
pub(crate) mod efg;
pub mod escape;
pub(crate) mod gambit;
pub(crate) mod gbt;
pub(crate) mod hands;
pub(crate) mod matrix;
pub(crate) mod moves;
pub(crate) mod nfg;
pub(crate) mod no_limit;
pub(crate) mod poker;
pub(crate) mod range;
pub(crate) mod sheet;
mod sizes;
pub(crate) mod text;

pub use convert::{Conversion, convert};
pub use efg::{read_efg, write_efg};
pub use matrix::{read_csv, write_csv};
pub use moves::read_moves;
pub use nfg::{read_nfg, write_nfg};
