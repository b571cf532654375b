//! From a name or a file, with parameters, to a game.

mod any_game;
mod betting_lines;
mod built_in;
mod coded;
mod definition;
mod file_kind;
mod moves;
mod open;
mod params;
mod poker;
mod sweep;

pub use any_game::Stakes;
pub(crate) use any_game::{AnyGame, with_game};
pub use betting_lines::BettingLine;
pub use built_in::{BuiltIn, built_in};
pub use definition::Definition;
pub(crate) use definition::Origin;
pub(crate) use file_kind::FileKind;
pub use open::ReadOptions;
pub use params::Param;
pub use sweep::Sweep;
