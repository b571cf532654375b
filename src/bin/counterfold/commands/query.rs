//! `query`: what a strategy does at one place.

use anstream::AutoStream;
use clap::ColorChoice;
use counterfold::strategy::{Advice, Beliefs, Effort, PokerAdvice};
use counterfold::words::{percent, rounded};
use counterfold::{Error, Result};
use serde_json::{Value, json};

use crate::grid;
use crate::output::{Output, columns, note};
use crate::score::Units;
use crate::strategy_args::{OneStrategy, SpotOptions};

/// Show what a strategy does at one place, and what each action is worth
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  counterfold query flop.cfr --history r\n  \
    counterfold query flop.cfr --history rc/ --board Td9d6h --hand AsKs\n  \
    counterfold query checkpoints/kuhn.cfr --infoset 1pb")]
pub(crate) struct Args {
    #[command(flatten)]
    spot: SpotOptions,

    /// Poker: the hand of the player to act, such as AsKs [default: the whole range]
    #[arg(long, value_name = "CARDS", conflicts_with = "infoset")]
    hand: Option<String>,

    /// Poker: print both players' ranges here, as range strings
    #[arg(long)]
    ranges: bool,

    /// Compute expected values however long it takes [default: if that takes under a second, or
    /// with --json some seconds]
    #[arg(long)]
    values: bool,

    /// Compute no expected values
    #[arg(long, conflicts_with = "values")]
    no_values: bool,

    /// Whether to colour the grid: auto, always or never
    #[arg(
        long,
        alias = "colour",
        value_name = "WHEN",
        default_value_t,
        hide_possible_values = true
    )]
    color: ColorChoice,

    #[command(flatten)]
    strategy: OneStrategy,
}

impl Args {
    pub(crate) fn run(self, output: &Output) -> Result<()> {
        let strategy = self.strategy.open()?;
        let spot = self.hand.iter().fold(self.spot.spot(), |spot, hand| spot.with_hand(hand));
        let effort = match (self.values, self.no_values, output.json) {
            (true, ..) => Effort::Full,
            (_, true, _) => Effort::Skip,
            (.., true) => Effort::Seconds,
            _ => Effort::Instant,
        };
        let advice = strategy.query(&spot, effort)?;
        if self.ranges && advice.poker.as_ref().is_none_or(|poker| poker.ranges.is_empty()) {
            return Err(Error::Unsupported(
                "--ranges needs heads-up poker, and a strategy for all the betting up to here"
                    .into(),
            ));
        }
        advice.warning.iter().for_each(|warning| note(format_args!("warning: {warning}")));
        advice.notes.iter().for_each(|text| note(format_args!("note: {text}")));
        output.result(&self.document(&advice), || summary(&advice, Units(strategy.stakes())))?;
        let Some(poker) = advice.poker.as_ref().filter(|_| !output.json) else { return Ok(()) };
        if !poker.classes.is_empty() {
            let grid = grid::draw(&poker.classes, &advice.actions, self.is_coloured());
            output.coloured(&format!("\n{grid}"))?;
        }
        let mut ranges = poker.ranges.iter().enumerate().filter(|_| self.ranges);
        ranges.try_for_each(|(n, range)| {
            output.text(&format!("\nRange of {}\n{range}\n", strategy.seat(n)))
        })
    }

    fn document(&self, advice: &Advice) -> Value {
        let mut document = json!(advice);
        if let Some(ranges) = document.get_mut("ranges").filter(|_| !self.ranges) {
            *ranges = Value::Null;
        }
        document
    }

    fn is_coloured(&self) -> bool {
        match self.color {
            ColorChoice::Auto => {
                AutoStream::choice(&std::io::stdout()) != anstream::ColorChoice::Never
            }
            choice => choice == ColorChoice::Always,
        }
    }
}

fn summary(advice: &Advice, units: Units) -> String {
    let mut facts = vec![["To act".into(), units.seat(advice.player)]];
    match &advice.poker {
        Some(poker) => facts.extend(poker_facts(poker)),
        None => facts.extend(advice.infoset.clone().map(|key| ["Information set".into(), key])),
    }
    facts.extend(advice.reach.map(|reach| ["Reached".into(), how_often(reach, advice)]));
    // A poker player thinks in ranges, which the equity sums up.
    let beliefs = advice.beliefs.as_ref().filter(|_| advice.poker.is_none()).map(belief_table);
    format!("{}\n{}{}", columns(&facts), action_table(advice, units), beliefs.unwrap_or_default())
}

fn belief_table(beliefs: &Beliefs) -> String {
    const SHOWN: usize = 60;
    let probabilities = match (&beliefs.histories[..], &beliefs.probabilities) {
        ([_], _) => return String::new(),
        (_, None) => return "\nPlay never comes here, so Bayes' rule gives no belief.\n".into(),
        (_, Some(probabilities)) => probabilities,
    };
    let mut rows = vec![["History".to_owned(), "Belief".into()]];
    let believed = beliefs.histories.iter().zip(probabilities).take(SHOWN);
    rows.extend(believed.map(|(history, &p)| [history.clone(), format!("{:>6}", percent(p))]));
    let more = if probabilities.len() > SHOWN { "... and more; --json gives them\n" } else { "" };
    format!("\n{}{more}", columns(&rows))
}

fn poker_facts(poker: &PokerAdvice) -> Vec<[String; 2]> {
    let history = if poker.history.is_empty() { "none yet" } else { &poker.history };
    let mut pot = format!("{} chips", rounded(poker.pot));
    if poker.to_call > 0.0 {
        pot +=
            &format!(", {} to call: pot odds {}", rounded(poker.to_call), percent(poker.pot_odds));
    }
    let equity = |equity| match poker.equity_error {
        0.0 => format!("{} against the opponent's range", percent(equity)),
        error => format!(
            "{} ± {} against the opponent's range (sampled)",
            percent(equity),
            percent(error)
        ),
    };
    let facts = [
        ("Betting", Some(format!("{history} ({})", poker.street))),
        ("Board", Some(poker.board.clone()).filter(|board| !board.is_empty())),
        ("Hand", Some(poker.hand.clone().unwrap_or_else(|| "the whole range".into()))),
        ("Pot", Some(pot)),
        ("Equity", poker.equity.map(equity)),
    ];
    facts.into_iter().filter_map(|(label, text)| Some([label.into(), text?])).collect()
}

fn how_often(reach: f64, advice: &Advice) -> String {
    let with_hand = advice.poker.as_ref().and_then(|poker| poker.hand_reach);
    let with_hand = with_hand.map(|reach| format!(", and {} with this hand", percent(reach)));
    format!("{} of the time{}", percent(reach), with_hand.unwrap_or_default())
}

fn action_table(advice: &Advice, units: Units) -> String {
    let unit = if units.0.is_some() { "chips" } else { "payoff units" };
    let mut rows = vec![vec!["Action".to_owned(), "Probability".into()]];
    let actions = advice.actions.iter().zip(&advice.probabilities);
    rows.extend(actions.map(|(action, &probability)| {
        vec![action.clone(), format!("{:>11}", percent(probability))]
    }));
    if let Some(values) = &advice.values {
        let error =
            (advice.value_error > 0.0).then(|| format!(" ± {}", rounded(advice.value_error)));
        rows[0].push(format!("Expected value ({unit}{})", error.unwrap_or_default()));
        rows[1..].iter_mut().zip(values).for_each(|(row, &value)| row.push(rounded(value)));
    }
    columns(&rows)
}
