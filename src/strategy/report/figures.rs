//! The figures at the top of a report.

use crate::format::escape::xml;
use crate::strategy::Strategy;
use crate::strategy::poker::work;
use crate::words::{grouped, rounded};
use crate::{Evaluation, Result};

/// More players than this share one card.
const MAX_VALUE_CARDS: usize = 4;

/// The unit that a strategy's figures are shown in, and how many of them make a payoff unit.
pub(super) fn unit(strategy: &Strategy) -> (&'static str, f64) {
    strategy
        .stakes()
        .map_or(("payoff units", 1.0), |stakes| ("mbb a hand", 1000.0 / stakes.big_blind))
}

pub(super) fn cards(strategy: &Strategy) -> Result<String> {
    let (unit, scale) = unit(strategy);
    let amount = |label: &str, amount: f64| match strategy.stakes() {
        Some(_) => card(
            label,
            &format!("{} mbb", short(amount * scale)),
            &format!("{} chips a hand", short(amount)),
        ),
        None => card(label, &short(amount), unit),
    };
    let mut cards = String::new();
    if let Some(evaluation) = score(strategy)? {
        cards += &amount("Exploitability", evaluation.exploitability());
        if evaluation.value.len() > MAX_VALUE_CARDS {
            let values: Vec<_> =
                evaluation.value.iter().map(|&value| short(value * scale)).collect();
            cards += &card("Values", "", &format!("{} {unit}", values.join(", ")));
        } else {
            let values = (1..).zip(&evaluation.value);
            cards.extend(
                values.map(|(player, &value)| amount(&format!("Value to player {player}"), value)),
            );
        }
    } else {
        let why = if strategy.gap.is_some() {
            "the strategy is not complete"
        } else {
            "the game is too large to score here"
        };
        cards += &card("Value and exploitability", "not computed", why);
    }
    if let Some(training) = &strategy.training {
        let header = &training.checkpoint.header;
        let lock = if header.settings.lock.is_some() { ", with a lock" } else { "" };
        let detail = format!(
            "of {}, in {} s{lock}",
            header.settings.algorithm.name(),
            short(header.history.seconds)
        );
        cards += &card("Iterations", &grouped(training.checkpoint.iterations()), &detail);
        cards.extend(header.settings.buckets.map(|buckets| {
            card("Buckets", &grouped(buckets as u64), "on a street, so play is approximate")
        }));
    }
    Ok(format!("<div class=\"cards\">\n{cards}</div>\n"))
}

/// The score that the checkpoint holds, or else one that takes only seconds.
fn score(strategy: &Strategy) -> Result<Option<Evaluation>> {
    let stored = strategy.training.as_ref().and_then(|training| {
        let last = training.checkpoint.header.history.points.last()?;
        (last.iteration == training.checkpoint.iterations()).then(|| last.evaluation.clone())
    });
    match stored {
        None if strategy.is_scored_within(work::SECONDS) => strategy.evaluate().map(Some),
        stored => Ok(stored),
    }
}

fn card(label: &str, figure: &str, detail: &str) -> String {
    let [label, figure, detail] = [label, figure, detail].map(xml);
    format!(
        "<div class=\"card\"><span>{label}</span><strong>{figure}</strong>\
         <small>{detail}</small></div>\n"
    )
}

/// A figure to four significant digits.
pub(super) fn short(figure: f64) -> String {
    rounded(format!("{figure:.3e}").parse().unwrap_or(figure))
}
