//! Exact numbers, read from text and from floats.

use counterfold::Rational;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

#[test]
fn numbers_are_read_exactly_or_not_at_all() {
    for (text, value) in [
        ("-0", "0"),
        (".80", "4/5"),
        ("1.", "1"),
        ("+1E+3", "1000"),
        ("−2/6", "-1/3"),
        ("1e-3", "1/1000"),
    ] {
        assert_eq!(text.parse::<Rational>().unwrap().to_string(), value);
    }
    for text in [
        "",
        ".",
        "-",
        "--1",
        "1/0",
        "1/2/3",
        "0x10",
        "1_0",
        "nan",
        "1e",
        "1e1001",
        &"9".repeat(10_001),
    ] {
        assert!(text.parse::<Rational>().is_err(), "{text}");
    }
}

#[test]
fn a_float_gives_the_simplest_fraction_that_rounds_to_it() {
    let mut random = ChaCha8Rng::seed_from_u64(3);
    for _ in 0..2000 {
        let (above, below) = (random.random_range(-9999..9999), random.random_range(1..9999));
        assert_eq!(
            Rational::from_f64(above as f64 / below as f64),
            Some(Rational::new(above, below))
        );
        let float = f64::from_bits(random.random());
        assert_eq!(
            Rational::from_f64(float).map(|exact| exact.to_f64()),
            float.is_finite().then_some(float)
        );
    }
}
