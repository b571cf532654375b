//! Small jobs on lists of names, probabilities and strategies.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Error, Rational, Result};

/// Names an empty action by its position, and numbers the repeats: `a`, `a (2)`.
pub(crate) fn distinct_names(mut names: Vec<String>) -> Vec<String> {
    let is_new = |at: usize| !names[at].trim().is_empty() && !names[..at].contains(&names[at]);
    if names.len() <= 16 && (0..names.len()).all(is_new) {
        return names;
    }
    let mut seen = FxHashSet::default();
    if names.iter().all(|name| !name.trim().is_empty() && seen.insert(name.as_str())) {
        return names;
    }
    if names.iter().all(|name| name.trim().is_empty()) {
        return (1..=names.len()).map(|position| position.to_string()).collect();
    }
    let mut taken: FxHashSet<String> = names.iter().cloned().collect();
    let mut uses: FxHashMap<String, usize> = FxHashMap::default();
    for (position, name) in names.iter_mut().enumerate() {
        let blank = name.trim().is_empty();
        let stem = if blank { (position + 1).to_string() } else { name.clone() };
        let count = uses.entry(stem.clone()).or_default();
        if *count == 0 && (!blank || taken.insert(stem.clone())) {
            *count = 1;
            *name = stem;
            continue;
        }
        loop {
            *count = (*count).max(1) + 1;
            *name = format!("{stem} ({count})");
            if taken.insert(name.clone()) {
                break;
            }
        }
    }
    names
}

/// Makes rounded probabilities, such as three times 0.333, sum to exactly 1, and refuses a list
/// that misses by more than a thousandth.
pub(crate) fn normalise(probabilities: &mut [Rational]) -> Result<()> {
    if let Some(negative) = probabilities.iter().find(|probability| probability.is_negative()) {
        return Err(Error::Invalid(format!("the probability {negative} is below 0")));
    }
    let mut sum = Rational::ZERO;
    for probability in probabilities.iter() {
        sum += probability;
        sum.check_size()?;
    }
    if (&sum - Rational::ONE).abs() > Rational::new(1, 1000) {
        return Err(Error::Invalid(format!(
            "the probabilities sum to {}, not 1; fractions such as 1/3 are allowed",
            sum.to_f64()
        )));
    }
    if sum != Rational::ONE {
        probabilities.iter_mut().for_each(|probability| *probability = &*probability / &sum);
    }
    Ok(())
}

/// Steps to the next tuple in lexicographic order, and gives the first place that changed.
pub(super) fn advance(tuple: &mut [usize], sizes: &[usize]) -> Option<usize> {
    let place = (0..tuple.len()).rfind(|&place| tuple[place] + 1 < sizes[place])?;
    tuple[place] += 1;
    tuple[place + 1..].fill(0);
    Some(place)
}
