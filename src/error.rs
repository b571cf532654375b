//! The one error type of the crate.

use std::io;

/// A result whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong. Every message names the cause and, where there is one, the remedy. A remedy
/// names a setting as in `‹memory›`, which [`setting::spell`](crate::setting::spell) rewrites.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An argument, a setting or a game's definition is wrong.
    #[error("{0}")]
    Invalid(String),

    /// A text file is malformed.
    #[error("{file}:{line}:{column}: {message}")]
    #[non_exhaustive]
    Syntax {
        /// The file's name, as given.
        file: String,
        /// The line, from 1.
        line: usize,
        /// The column, in characters from 1.
        column: usize,
        /// The cause and the remedy.
        message: String,
    },

    /// The game is outside the class that the method handles.
    #[error("{0}")]
    Unsupported(String),

    /// The job passes a stated limit or the memory allowed.
    #[error("{0}")]
    TooLarge(String),

    /// A checkpoint is damaged, or was written by a newer release.
    #[error("{file}: {message}")]
    #[non_exhaustive]
    Checkpoint {
        /// The file's name, as given.
        file: String,
        /// The cause and the remedy.
        message: String,
    },

    /// The system refused a read or a write.
    #[error("cannot {action}: {source}")]
    #[non_exhaustive]
    Io {
        /// What was being done, such as `write run.cfr`.
        action: String,
        /// The system's reason.
        source: io::Error,
    },

    /// Something failed that is not the input's fault.
    #[error("{0}")]
    Failed(String),
}

impl Error {
    /// For `map_err`: wraps a system error with what was being done, such as `write run.cfr`.
    pub fn io(action: impl Into<String>) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Io { action: action.into(), source }
    }

    /// Whether the caller can mend this by changing the input.
    pub fn is_bad_input(&self) -> bool {
        !matches!(self, Self::Io { .. } | Self::Failed(_))
    }
}
