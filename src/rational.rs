//! Exact numbers.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};
use std::str::FromStr;

use dashu_base::{BitTest, Sign, UnsignedAbs};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use crate::{Error, Result};

/// The most digits in a number that is read.
const MAX_DIGITS: usize = 10_000;
/// The largest power of ten, up or down, in a number that is read.
const MAX_EXPONENT: usize = 1_000;
/// The most bits in a number that a definition works out: room for any fraction that is read.
pub(crate) const MAX_BITS: usize = 80_000;

/// An exact fraction of any size. Dividing by zero panics, as it does for integers.
///
/// ```
/// use counterfold::Rational;
///
/// let tenth: Rational = "0.1".parse()?;
/// assert_eq!((tenth + Rational::new(1, 3)).to_string(), "13/30");
/// # Ok::<(), counterfold::Error>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rational(pub(crate) RBig);

impl Rational {
    /// The number 0.
    pub const ZERO: Self = Self(RBig::ZERO);
    /// The number 1.
    pub const ONE: Self = Self(RBig::ONE);

    /// The fraction `numerator / denominator`, in lowest terms.
    ///
    /// # Panics
    ///
    /// If `denominator` is zero.
    pub fn new(numerator: i64, denominator: i64) -> Self {
        Self(RBig::from_parts_signed(numerator.into(), denominator.into()))
    }

    /// The simplest fraction that rounds to `number`, so `0.1` gives 1/10; a whole number is kept
    /// as it is. `None` for NaN and the infinities.
    pub fn from_f64(number: f64) -> Option<Self> {
        let exact = RBig::try_from(number).ok()?;
        if exact.is_int() {
            return Some(Self(exact));
        }
        let halfway =
            |neighbour: f64| Some((RBig::try_from(neighbour).ok()? + &exact) / RBig::from(2));
        Some(Self(RBig::simplest_in(halfway(number.next_down())?, halfway(number.next_up())?)))
    }

    /// The nearest `f64`, which is infinite past that type's range.
    pub fn to_f64(&self) -> f64 {
        self.0.to_f64().value()
    }

    /// The number as an `i64`, if it is whole and fits.
    pub fn to_i64(&self) -> Option<i64> {
        self.0.is_int().then(|| self.0.numerator().try_into().ok())?
    }

    /// Whether this is 0.
    pub fn is_zero(&self) -> bool {
        self.0.is_zero()
    }

    /// Whether this is less than 0.
    pub fn is_negative(&self) -> bool {
        self.0.sign() == Sign::Negative
    }

    /// Whether this is more than 0.
    pub fn is_positive(&self) -> bool {
        !self.is_zero() && !self.is_negative()
    }

    /// The absolute value.
    pub fn abs(&self) -> Self {
        if self.is_negative() { -self } else { self.clone() }
    }

    /// Whether this is a whole number.
    pub fn is_integer(&self) -> bool {
        self.0.is_int()
    }

    /// The bits in the numerator and the denominator together: what arithmetic on it costs.
    pub(crate) fn bits(&self) -> usize {
        self.0.numerator().unsigned_abs().bit_len() + self.0.denominator().bit_len()
    }

    /// The number as a decimal, if that ends.
    pub(crate) fn exact_decimal(&self) -> Option<String> {
        let denominator = self.0.denominator();
        let mut odd = denominator >> denominator.trailing_zeros()?;
        let fives = odd.remove(&UBig::from(5u8))?;
        let places = fives.max(denominator.trailing_zeros()?);
        odd.is_one().then(|| {
            let scaled =
                self.0.numerator().unsigned_abs() * UBig::from(10u8).pow(places) / denominator;
            let digits = scaled.to_string();
            let digits = "0".repeat((places + 1).saturating_sub(digits.len())) + &digits;
            let (whole, decimals) = digits.split_at(digits.len() - places);
            let sign = if self.is_negative() { "-" } else { "" };
            format!("{sign}{whole}{}{decimals}", if places > 0 { "." } else { "" })
        })
    }

    /// A power of two within a factor of two of this number's size.
    pub(crate) fn nearby_power_of_two(&self) -> Self {
        let above = self.0.numerator().unsigned_abs().bit_len();
        Self(RBig::from_parts(IBig::ONE << above, UBig::ONE << self.0.denominator().bit_len()))
    }

    /// Refuses a number that has grown past [`MAX_BITS`].
    pub(crate) fn check_size(&self) -> Result<()> {
        if self.bits() <= MAX_BITS { Ok(()) } else { Err(too_many_bits()) }
    }

    /// The share of each of `count` equally likely outcomes.
    pub(crate) fn one_in(count: usize) -> Self {
        Self(RBig::from_parts(IBig::ONE, count.into()))
    }
}

pub(crate) fn too_many_bits() -> Error {
    Error::TooLarge(format!("a number grows past {MAX_BITS} bits, the limit; use simpler numbers"))
}

impl From<i64> for Rational {
    fn from(number: i64) -> Self {
        Self(number.into())
    }
}

/// Writes `-26/7`, or `3` for a whole number.
impl fmt::Display for Rational {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.0.to_string())
    }
}

/// Serialises as the string that it displays as, since JSON's numbers are not exact.
impl serde::Serialize for Rational {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl fmt::Debug for Rational {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

/// Reads `3`, `-1/3`, `0.25`, `.8`, `1.` or `1e-3` exactly. A typographic minus counts as `-`.
impl FromStr for Rational {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        parse_fraction(text).map(Self).map_err(|fault| {
            let mut shown: String = text.chars().take(40).collect();
            if shown.len() < text.len() {
                shown.push_str("...");
            }
            Error::Invalid(format!("`{}` {fault}", shown.escape_debug()))
        })
    }
}

#[derive(Debug, thiserror::Error)]
enum Fault {
    #[error("is not a number; write one as in 3, -1/3, 0.25 or 1e-3")]
    Malformed,
    #[error("divides by zero")]
    ZeroDenominator,
    #[error("has more than {MAX_DIGITS} digits, the limit; round it")]
    TooManyDigits,
    #[error("has an exponent past the limit of {MAX_EXPONENT}; use other units")]
    HugeExponent,
}

fn parse_fraction(text: &str) -> Result<RBig, Fault> {
    let Some((above, below)) = text.split_once(['/', '\u{2044}']) else {
        return parse_decimal(text);
    };
    let (above, below) = (parse_decimal(above)?, parse_decimal(below)?);
    if below.is_zero() { Err(Fault::ZeroDenominator) } else { Ok(above / below) }
}

fn parse_decimal(text: &str) -> Result<RBig, Fault> {
    let (sign, text) = split_sign(text.trim());
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (exponent_sign, exponent) = split_sign(exponent);
    let (whole, decimals) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = [whole, decimals].concat();
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|b| b.is_ascii_digit());
    if !is_digits(&digits) || !is_digits(exponent) {
        return Err(Fault::Malformed);
    }
    if digits.len() > MAX_DIGITS {
        return Err(Fault::TooManyDigits);
    }
    let exponent = exponent.parse().ok().filter(|&size: &usize| size <= MAX_EXPONENT);
    let exponent = exponent.ok_or(Fault::HugeExponent)?;
    let (up, down) = if exponent_sign == Sign::Positive { (exponent, 0) } else { (0, exponent) };
    let ten = UBig::from(10u8);
    let magnitude = digits.parse::<UBig>().map_err(|_| Fault::Malformed)? * ten.pow(up);
    Ok(RBig::from_parts(IBig::from_parts(sign, magnitude), ten.pow(down + decimals.len())))
}

/// What word processors and spreadsheets write for a minus sign, and the plain hyphen.
pub(crate) const MINUS_SIGNS: [char; 7] =
    ['-', '\u{2212}', '\u{2010}', '\u{2011}', '\u{2012}', '\u{2013}', '\u{ff0d}'];

fn split_sign(text: &str) -> (Sign, &str) {
    match text.strip_prefix(MINUS_SIGNS) {
        Some(rest) => (Sign::Negative, rest),
        None => (Sign::Positive, text.strip_prefix('+').unwrap_or(text)),
    }
}

/// Implements an operator for every mix of owned and borrowed operands.
macro_rules! operator {
    ($name:ident, $method:ident) => {
        impl $name for Rational {
            type Output = Rational;
            fn $method(self, other: Rational) -> Rational {
                Rational(self.0.$method(other.0))
            }
        }
        impl $name<&Rational> for Rational {
            type Output = Rational;
            fn $method(self, other: &Rational) -> Rational {
                Rational(self.0.$method(&other.0))
            }
        }
        impl $name<Rational> for &Rational {
            type Output = Rational;
            fn $method(self, other: Rational) -> Rational {
                Rational((&self.0).$method(other.0))
            }
        }
        impl $name<&Rational> for &Rational {
            type Output = Rational;
            fn $method(self, other: &Rational) -> Rational {
                Rational((&self.0).$method(&other.0))
            }
        }
    };
}

operator!(Add, add);
operator!(Sub, sub);
operator!(Mul, mul);
operator!(Div, div);

impl AddAssign for Rational {
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}

impl AddAssign<&Rational> for Rational {
    fn add_assign(&mut self, other: &Self) {
        self.0 += &other.0;
    }
}

impl SubAssign for Rational {
    fn sub_assign(&mut self, other: Self) {
        self.0 -= other.0;
    }
}

impl Neg for Rational {
    type Output = Self;
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Neg for &Rational {
    type Output = Rational;
    fn neg(self) -> Rational {
        Rational(-&self.0)
    }
}

impl Sum for Rational {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::ZERO, Add::add)
    }
}

impl<'a> Sum<&'a Rational> for Rational {
    fn sum<I: Iterator<Item = &'a Self>>(terms: I) -> Self {
        terms.fold(Self::ZERO, Add::add)
    }
}
