//! `query`: what a strategy does at one place.

use anstream::AutoStream;
use clap::ColorChoice;
use counterfold::strategy::{Advice, Details, Effort};
use counterfold::{Error, Result};
use serde_json::{Value, json};

use crate::output::{Output, note};
use crate::strategy_args::{OneStrategy, Resolve, SpotOptions, resolve_command};
use crate::{advice_text, grid};

/// Show what a strategy does at one place, and what each action is worth
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  counterfold query flop.cfr --history r\n  \
    counterfold query flop.cfr --history rc/ --board Td9d6h --hand AsKs\n  \
    counterfold query spot.cfr --history xb30 --combos\n  \
    counterfold query checkpoints/kuhn.cfr --infoset 1pb")]
pub(crate) struct Args {
    #[command(flatten)]
    spot: SpotOptions,

    /// Poker: the hand of the player to act, such as AsKs, 98s or "top pair" [default: the whole range]
    #[arg(long, value_name = "HAND", conflicts_with = "infoset")]
    hand: Option<String>,

    /// Poker: print both players' ranges here, as range strings
    #[arg(long)]
    ranges: bool,

    /// Poker: list each hand with its weight, equity, mix and each action's EV
    #[arg(long)]
    combos: bool,

    /// Poker: sum the range up by made hands and draws
    #[arg(long)]
    categories: bool,

    /// Poker: at a history that ends a street, show what each next card changes
    #[arg(long)]
    runouts: bool,

    /// Compute expected values however long it takes [default: if that takes under a second, or
    /// with --json or a list some seconds]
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
    resolve: Resolve,

    #[command(flatten)]
    strategy: OneStrategy,
}

impl Args {
    pub(crate) fn run(self, output: &Output) -> Result<()> {
        let strategy = self.resolve.apply(self.strategy.open()?)?;
        let spot = self.hand.iter().fold(self.spot.spot(), |spot, hand| spot.with_hand(hand));
        let mut details = Details::default();
        (details.combos, details.categories) = (self.combos, self.categories);
        details.runouts = self.runouts;
        let is_patient = output.json || details != Details::default();
        let effort = match (self.values, self.no_values, is_patient) {
            (true, ..) => Effort::Full,
            (_, true, _) => Effort::Skip,
            (.., true) => Effort::Seconds,
            _ => Effort::Instant,
        };
        let mut advice = strategy.query_with(&spot, effort, details)?;
        let warned = advice.poker.as_ref().filter(|_| advice.warning.is_some());
        if let Some(command) =
            warned.and_then(|at| resolve_command(&strategy, &at.history, &at.board))
        {
            advice.warning =
                advice.warning.map(|why| format!("{why}. To re-solve this street: {command}"));
        }
        if self.ranges && advice.poker.as_ref().is_none_or(|poker| poker.ranges.is_empty()) {
            return Err(Error::Unsupported(
                "--ranges needs heads-up poker, and a strategy for all the betting up to here"
                    .into(),
            ));
        }
        advice.warning.iter().for_each(|warning| note(format_args!("warning: {warning}")));
        advice.notes.iter().for_each(|text| note(format_args!("note: {text}")));
        let seats = strategy.seats();
        output.result(&self.document(&advice), || advice_text::summary(&advice, &seats))?;
        let Some(poker) = advice.poker.as_ref().filter(|_| !output.json) else { return Ok(()) };
        let lists = advice_text::lists(&advice, &[0, 1].map(|player| strategy.seat(player)));
        lists.iter().try_for_each(|list| output.text(&format!("\n{list}")))?;
        if !poker.classes.is_empty() && lists.is_empty() {
            let grid = grid::draw(&poker.classes, &poker.labels, self.is_coloured());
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
