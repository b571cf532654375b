//! Sizes as people write and read them.

use super::parse_decimal;
use crate::{Error, Result};

const UNITS: [&str; 7] = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];

/// Reads a size such as `8G`, `512 MB` or `1.5GiB`. Every unit is a power of 1024.
pub fn parse_size(text: &str) -> Result<u64> {
    let (number, unit) = text.split_at(text.trim_end().trim_end_matches(char::is_alphabetic).len());
    let parser = parse_size::Config::new().with_binary();
    parse_decimal(number)
        .and_then(|number| parser.parse_size(format!("{number}{}", unit.trim())).ok())
        .filter(|&bytes| bytes > 0)
        .ok_or_else(|| Error::Invalid(format!("`{text}` is not a size; write it like 512M or 8G")))
}

/// Writes a size with three digits or so, as in `2.35 GiB`.
pub fn format_size(bytes: impl Into<u128>) -> String {
    let bytes = bytes.into();
    let power = (bytes.max(1).ilog2() as usize / 10).min(UNITS.len() - 1);
    let number = bytes as f64 / (1u128 << (10 * power)) as f64;
    let decimals = if power == 0 { 0 } else { 2 - (number as u64).max(1).ilog10().min(2) as usize };
    format!("{number:.decimals$} {}", UNITS[power])
}

/// Writes a size as [`parse_size`] reads it, rounded up.
pub(crate) fn format_argument(bytes: u128) -> String {
    match bytes.div_ceil(1 << 20) {
        mib @ ..10_000 => format!("{mib}M"),
        mib => format!("{}G", mib.div_ceil(1 << 10)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_read_as_people_write_them() {
        for text in ["1.5G", "1,5 GB", "1536m", " 1.5GiB ", "1536Mi", "1610612736"] {
            assert_eq!(parse_size(text).unwrap(), 3 << 29, "{text}");
        }
        for text in ["", "G", "0", "-1G", "8X", "nan", "inf", "1e999999999", "99999P", "1,500M"] {
            assert!(parse_size(text).is_err(), "{text}");
        }
    }

    #[test]
    fn sizes_are_written_with_three_digits() {
        let written = [0u64, 1023, 1536, 20 << 20, 300 << 30].map(format_size);
        assert_eq!(written, ["0 B", "1023 B", "1.50 KiB", "20.0 MiB", "300 GiB"]);
    }
}
