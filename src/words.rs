//! Numbers and names as people type and read them.

/// Reads a finite number, with a decimal point or comma. A comma that might instead separate
/// thousands, as in `1,500`, is refused.
pub(crate) fn parse_decimal(text: &str) -> Option<f64> {
    let text = text.trim().replace('−', "-");
    if let Some((whole, fraction)) = text.split_once(',')
        && fraction.len() == 3
        && !whole.trim_start_matches(['-', '0']).is_empty()
    {
        return None;
    }
    text.replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}

/// Writes a count with commas between thousands.
pub(crate) fn grouped(count: impl Into<u128>) -> String {
    let digits = count.into().to_string();
    let mut text = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// Writes a measured figure with six significant digits at most.
pub(crate) fn rounded(figure: f64) -> String {
    // Adding zero turns -0 into 0.
    let near = format!("{figure:.5e}").parse().unwrap_or(figure) + 0.0;
    if near == 0.0 || (1e-5..1e15).contains(&near.abs()) {
        near.to_string()
    } else {
        format!("{near:e}")
    }
}

/// The message for a name that is not among `known`: the nearest match, then the list.
pub(crate) fn unknown(kind: &str, name: &str, known: &[&str]) -> String {
    let typed = name.chars().take(100).collect::<String>().to_lowercase();
    let likeness = |known: &str| {
        let last_part = known.rsplit('/').next().unwrap_or(known);
        strsim::jaro_winkler(&typed, known).max(strsim::jaro_winkler(&typed, last_part))
    };
    // Reversed, so that the first of equals wins.
    match known.iter().rev().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(nearest) => format!(
            "unknown {kind} `{name}`; did you mean `{nearest}`? The choices are: {}",
            known.join(", ")
        ),
        None => format!("unknown {kind} `{name}`; there are none to choose from"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_ambiguous_comma_is_refused() {
        let read = ["0,001", "1,5", "−2", "1,500", "inf"].map(parse_decimal);
        assert_eq!(read, [Some(0.001), Some(1.5), Some(-2.0), None, None]);
    }

    #[test]
    fn numbers_are_written_for_reading() {
        assert_eq!([0u64, 999, 1_455_428].map(grouped), ["0", "999", "1,455,428"]);
        let written = [-1.0 / 18.0, -0.0, 750.0, 1.25e-9].map(rounded);
        assert_eq!(written, ["-0.0555556", "0", "750", "1.25e-9"]);
    }
}
