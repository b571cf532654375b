//! One item of a strategy file, and the checks of its actions and probabilities.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::format::escape::plain;
use crate::game::poker::moves::Label;
use crate::tree::SetLock;
use crate::words::{rounded, unknown};
use crate::{Error, Rational, Result};

/// Probabilities may miss a sum of one by this much, as three times 0.333 does.
const SUM_TOLERANCE: f64 = 0.002;

/// Probabilities that miss by no more than this are kept to the bit, so that a round trip is exact.
pub(super) const ROUNDING: f64 = 1e-12;

/// What a file says of one information set or, in poker, of many.
pub(super) struct Item {
    /// From 0.
    pub player: Option<usize>,
    pub key: Box<str>,
    /// With none, `probabilities` has every action in the game's order.
    pub labels: Option<Labels>,
    pub probabilities: Vec<f64>,
    /// Where it starts in the text.
    pub offset: usize,
}

/// The names of actions. Most items have one of a few lists, which they share.
pub(super) type Labels = Arc<[String]>;

impl Item {
    /// What it says of the actions with these `names`. In a lock, probabilities of 0 alone forbid.
    pub(super) fn play(&self, names: &[String], rounding: f64, is_lock: bool) -> Result<SetLock> {
        let forbids = is_lock && self.probabilities.iter().all(|&p| p == 0.0);
        let Some(labels) = self.labels.as_ref().filter(|labels| forbids && !labels.is_empty())
        else {
            return self.aligned(names, rounding).map(SetLock::Fixed);
        };
        let (mut forbidden, mut refusal) = (vec![false; names.len()], None);
        for label in labels.iter() {
            let word = Label::read(label).filter(|_| Label::is_poker(names));
            let meant: Vec<_> =
                names.iter().map(|name| word.is_some_and(|w| w.covers(name))).collect();
            match align(std::slice::from_ref(label), &[1.0], names) {
                _ if meant.contains(&true) => {
                    forbidden.iter_mut().zip(meant).for_each(|(f, m)| *f |= m)
                }
                Ok(one) => forbidden.iter_mut().zip(one).for_each(|(own, p)| *own |= p > 0.0),
                // A table has a column for each of poker's actions, legal here or not.
                Err(error) if word.is_some_and(|word| !word.has_size()) => refusal = Some(error),
                Err(error) => return Err(error),
            }
        }
        match (forbidden.iter().filter(|&&never| !never).count(), refusal) {
            (0, _) => Err(Error::Invalid("every action is forbidden; leave one free".into())),
            (free, Some(refusal)) if free == names.len() => Err(refusal),
            (1, _) => {
                Ok(SetLock::Fixed(forbidden.iter().map(|&never| f64::from(!never)).collect()))
            }
            _ => Ok(SetLock::Never(forbidden)),
        }
    }

    /// The probabilities in the order of `names`. An action that is left out has none.
    fn aligned(&self, names: &[impl AsRef<str>], rounding: f64) -> Result<Vec<f64>> {
        let probabilities = match &self.labels {
            Some(labels) => align(labels, &self.probabilities, names)?,
            None if self.probabilities.len() == names.len() => self.probabilities.clone(),
            None => {
                return Err(Error::Invalid(format!(
                    "there are {} probabilities for {} actions; name the actions",
                    self.probabilities.len(),
                    names.len()
                )));
            }
        };
        distribution(probabilities, rounding)
    }
}

/// Puts the probabilities of `labels` in the order of `names`, which may repeat.
pub(super) fn align(
    labels: &[String],
    probabilities: &[f64],
    names: &[impl AsRef<str>],
) -> Result<Vec<f64>> {
    let names: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
    if labels == names {
        return Ok(probabilities.to_vec());
    }
    let mut aligned = vec![None; names.len()];
    for (label, &probability) in labels.iter().zip(probabilities) {
        let (word, is_poker) = (Label::read(label), Label::is_poker(&names));
        let meant =
            word.filter(|_| is_poker).and_then(|word| word.find(&names)).map(|at| names[at]);
        let tests: [&dyn Fn(&str) -> bool; 3] = [
            &|name| name.trim() == label.trim(),
            &|name| name.trim().to_lowercase() == label.trim().to_lowercase(),
            &|name| Some(name) == meant,
        ];
        let Some(fits) = tests.into_iter().find(|fits| names.iter().any(|name| fits(name))) else {
            // Other programs list all three of poker's actions everywhere.
            if probability == 0.0 && word.is_some() && is_poker {
                continue;
            }
            return Err(Error::Invalid(unknown("action", label, &names)));
        };
        let free = (0..names.len()).find(|&index| aligned[index].is_none() && fits(names[index]));
        let twice = || Error::Invalid(format!("the action `{label}` is given twice; keep one"));
        aligned[free.ok_or_else(twice)?] = Some(probability);
    }
    Ok(aligned.into_iter().map(Option::unwrap_or_default).collect())
}

/// Checks `probabilities`, and scales them if their sum misses one by more than `rounding`.
pub(super) fn distribution(mut probabilities: Vec<f64>, rounding: f64) -> Result<Vec<f64>> {
    // A linear program leaves zeros a little below zero.
    if let Some(bad) = probabilities.iter().find(|p| !(-ROUNDING..f64::INFINITY).contains(*p)) {
        return Err(Error::Invalid(format!("a probability is {bad}; each must be from 0 to 1")));
    }
    let sum: f64 = probabilities.iter().sum();
    if (sum - 1.0).abs() > SUM_TOLERANCE {
        let sum = rounded(sum);
        return Err(Error::Invalid(format!("the probabilities sum to {sum}, not 1")));
    }
    let divisor = if (sum - 1.0).abs() > rounding { sum } else { 1.0 };
    probabilities.iter_mut().for_each(|p| *p = if *p > 0.0 { *p / divisor } else { 0.0 });
    Ok(probabilities)
}

/// Reads `0.25`, `0,25`, `1/4`, `25%` or `never`. No probability has thousands, so a comma is a decimal mark.
pub(super) fn read_probability(text: &str) -> Result<f64> {
    if let Some(number) = text.parse().ok().filter(|number: &f64| number.is_finite()) {
        return Ok(number);
    }
    if text.trim().eq_ignore_ascii_case("never") {
        return Ok(0.0);
    }
    let percent = text.trim().strip_suffix('%');
    let number: Rational = percent.unwrap_or(text).replace(',', ".").parse()?;
    Ok((number / Rational::from(if percent.is_some() { 100 } else { 1 })).to_f64())
}

/// Reads a player's number, from 1, and gives its index.
pub(super) fn read_player(text: &str) -> Result<usize> {
    let lower = text.trim().to_lowercase().replace(',', ".");
    let number = lower.trim_start_matches("player").trim_start_matches('p').trim();
    // Spreadsheets and data frames write 1 as 1.0.
    let number = number.trim_end_matches('0').strip_suffix('.').unwrap_or(number);
    number.parse::<usize>().ok().and_then(|number| number.checked_sub(1)).ok_or_else(|| {
        Error::Invalid(plain(&format!("`{text:.40}` is not a player; players are numbered from 1")))
    })
}

/// Keeps one copy of each list of labels.
#[derive(Default)]
pub(super) struct ActionLists(FxHashSet<Labels>);

impl ActionLists {
    pub(super) fn share(&mut self, labels: &[String]) -> Labels {
        if !self.0.contains(labels) {
            self.0.insert(labels.into());
        }
        self.0.get(labels).cloned().unwrap_or_default()
    }
}
