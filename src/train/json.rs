//! How results write their fields when they are serialised.

use std::fmt::Display;
use std::time::Duration;

use serde::Serializer;

pub(crate) fn as_text<S: Serializer>(value: &impl Display, out: S) -> Result<S::Ok, S::Error> {
    out.collect_str(value)
}

pub(crate) fn as_seconds<S: Serializer>(time: &Duration, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_f64(time.as_secs_f64())
}

/// Players count from 0 in the library, and from 1 in JSON.
pub(crate) fn from_one<S: Serializer>(player: &usize, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_u64(*player as u64 + 1)
}
