//! JSON lists that are written as they are worked out, so a large answer is never held twice.

use serde::{Serialize, Serializer};

use crate::Rational;

/// A list whose items come from calling the function.
pub(crate) struct Lazy<F>(pub(super) F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Lazy<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

/// Exact numbers go into JSON as strings.
pub(crate) fn strings<'a>(numbers: impl IntoIterator<Item = &'a Rational>) -> Vec<String> {
    numbers.into_iter().map(Rational::to_string).collect()
}
