//! A report's figures: the score, and how training came to it.

use super::plot::{Line, Plot, Sample, short};
use super::svg;
use crate::Result;
use crate::strategy::Strategy;
use crate::strategy::poker::work;
use crate::train::{Point, Score, Stakes};
use crate::words::grouped;

/// More players than this share one card.
const MAX_VALUE_CARDS: usize = 4;

/// One figure in a box.
pub(super) struct Card {
    pub label: String,
    pub figure: String,
    pub detail: String,
}

/// The unit that a game's figures are shown in, and how many of them make a payoff unit.
pub(crate) fn unit(stakes: Option<Stakes>) -> (&'static str, f64) {
    let Some(stakes) = stakes else { return ("payoff units", 1.0) };
    let mbb = stakes.mbb(1.0).filter(|_| !stakes.is_subgame);
    mbb.map_or(("% of the pot", stakes.percent_of_pot(1.0)), |mbb| ("mbb a hand", mbb))
}

pub(super) fn cards(strategy: &Strategy) -> Result<Vec<Card>> {
    let (unit, scale) = unit(strategy.stakes());
    let amount = |label: &str, amount: f64| match strategy.stakes() {
        Some(stakes) => card(
            label,
            &(short(amount * scale) + if stakes.is_subgame { "% of the pot" } else { " mbb" }),
            &format!("{} chips a hand", short(amount)),
        ),
        None => card(label, &short(amount), unit),
    };
    let mut cards = Vec::new();
    let score = score(strategy)?;
    if let Some(evaluation) = &score.evaluation {
        if score.lock.is_some() {
            let label = "Exploitability in the free game";
            cards.push(amount("Exploitability in the locked game", evaluation.exploitability()));
            cards.push(match score.free_exploitability {
                Some(free) => amount(label, free),
                None => card(label, "not computed", "the game is too large to score here"),
            });
        } else {
            cards.push(amount("Exploitability", evaluation.exploitability()));
        }
        if evaluation.value.len() > MAX_VALUE_CARDS {
            let values: Vec<_> =
                evaluation.value.iter().map(|&value| short(value * scale)).collect();
            cards.push(card("Values", "", &format!("{} {unit}", values.join(", "))));
        } else {
            let values = evaluation.value.iter().enumerate();
            cards.extend(values.map(|(player, &value)| {
                amount(&format!("Value to {}", strategy.seat(player)), value)
            }));
        }
    } else {
        let why = if strategy.missing.is_some() {
            "the strategy is not complete"
        } else {
            "the game is too large to score here"
        };
        cards.push(card("Value and exploitability", "not computed", why));
    }
    if let Some(training) = &strategy.training {
        let settings = &training.setup.settings;
        let lock = if settings.lock.is_some() { ", with a lock" } else { "" };
        let detail = format!(
            "of {}, in {} s{lock}",
            settings.algorithm.name(),
            short(training.history.seconds)
        );
        cards.push(card("Iterations", &grouped(training.iterations), &detail));
        cards.extend(settings.buckets.map(|buckets| {
            card("Buckets", &grouped(buckets as u64), "on a street, so play is approximate")
        }));
    }
    Ok(cards)
}

/// The run's last measurement where that says all, or else a score that takes only seconds.
fn score(strategy: &Strategy) -> Result<Score> {
    let stored = strategy.score_of(strategy.last_measurement().cloned());
    let is_whole = stored.evaluation.is_some() && stored.lock.is_none();
    if !is_whole && strategy.is_scored_within(work::SECONDS) {
        strategy.score()
    } else {
        Ok(stored)
    }
}

fn card(label: &str, figure: &str, detail: &str) -> Card {
    Card { label: label.into(), figure: figure.into(), detail: detail.into() }
}

/// The run's measurements as a plot in SVG, or a sentence on why there is none.
pub(super) fn convergence(strategy: &Strategy) -> Result<String, &'static str> {
    let run =
        strategy.training.as_ref().ok_or("Only a checkpoint has a record of its training.")?;
    if run.history.points.is_empty() {
        return Err("Training did not measure exploitability.");
    }
    let (unit, scale) = unit(strategy.stakes());
    let sample = |point: &Point| {
        let level = scale * point.evaluation.exploitability();
        Sample { work: point.iteration as f64, level, least: level, most: level }
    };
    let lines = vec![Line { name: None, points: run.history.points.iter().map(sample).collect() }];
    let plot = Plot { size: [920.0, 320.0], across: "Iterations", unit, lines };
    let drawn = plot.draw().ok_or("Training measured no exploitability above zero.")?;
    Ok(svg::inline(plot.size, "Exploitability by iteration", &drawn))
}
