//! `match`: one strategy against another.

use std::path::PathBuf;

use counterfold::Result;
use counterfold::strategy::Sampling;
use counterfold::words::{grouped, parse_count};

use crate::output::{Output, columns};
use crate::score::Units;
use crate::strategy_args::{Resolve, StrategyOptions};

/// Play one strategy against another, in every seat
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  counterfold match checkpoints/leduc.cfr always-call\n  \
    counterfold match always-raise uniform --game holdem --sample 1e6 --seed 7")]
pub(crate) struct Args {
    /// A checkpoint, a strategy in JSON or CSV, uniform, always-fold, always-call or always-raise. --resolve
    /// applies to it alone
    a: PathBuf,

    /// Its opponent, which takes all the other seats
    b: PathBuf,

    /// Play N duplicate deals [default: exact where the game allows, and else 100,000]
    #[arg(long, aliases = ["deals", "hands"], value_name = "N", value_parser = parse_count)]
    sample: Option<u64>,

    /// The seed of the deals
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,

    #[command(flatten)]
    resolve: Resolve,

    #[command(flatten)]
    options: StrategyOptions,
}

impl Args {
    pub(crate) fn run(self, output: &Output) -> Result<()> {
        let [a, b] = self.options.open([&self.a, &self.b])?;
        let a = self.resolve.apply(a)?;
        let mut sampling = Sampling::default();
        (sampling.deals, sampling.seed) = (self.sample, self.seed);
        let result = a.versus(&b, &sampling)?;
        output.result(&result, || {
            let units = Units(a.stakes());
            let error = result.deals.map_or_else(
                || "none: the value is exact".to_owned(),
                |deals| {
                    format!(
                        "± {} at 95%, from {} duplicate deals",
                        units.amount(result.error),
                        grouped(deals)
                    )
                },
            );
            let mut rows = vec![
                ["Game".into(), a.title()],
                [
                    "Value".into(),
                    format!("{} a hand to {}", units.amount(result.value), self.a.display()),
                ],
                ["Error".into(), error],
            ];
            rows.extend(a.resolved_street().map(|street| ["Re-solved from".into(), street]));
            let seats = result.seats.iter().enumerate();
            rows.extend(
                seats.map(|(seat, &value)| {
                    [format!("As {}", units.seat(seat)), units.amount(value)]
                }),
            );
            columns(&rows)
        })
    }
}
