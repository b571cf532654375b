//! Exact numbers.

use dashu_ratio::RBig;

/// An exact fraction of any size.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rational(pub(crate) RBig);
