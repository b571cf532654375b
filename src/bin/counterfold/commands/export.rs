//! `export`: writes a strategy as JSON or CSV.

use std::path::PathBuf;

use counterfold::Result;
use counterfold::strategy::Format;
use counterfold::words::{format_size, grouped};
use serde_json::json;

use crate::out_file::Force;
use crate::output::{Output, note};
use crate::strategy_args::{OneStrategy, SpotOptions};

/// The size of a file is stated first if it passes this.
const LARGE_BYTES: u128 = 50 << 20;

/// Write a strategy, or a part of it, as JSON or CSV
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  counterfold export checkpoints/leduc.cfr --out leduc.json\n  \
    counterfold export flop.cfr --history rc/ --board Td9d6h --out flop.csv"
)]
#[command(mut_arg("force", |force| force.help("Let --out replace a file, or be over 4 GiB")))]
pub(crate) struct Args {
    /// The file to write: .json or .csv
    #[arg(long, value_name = "FILE")]
    out: PathBuf,

    #[command(flatten)]
    spot: SpotOptions,

    /// Poker: only this round: preflop, flop, turn, river, or its number from 1
    #[arg(long, alias = "round", value_name = "NAME")]
    street: Option<String>,

    /// Add each action's value, and in heads-up poker each hand's weight and equity
    #[arg(long)]
    values: bool,

    #[command(flatten)]
    force: Force,

    #[command(flatten)]
    strategy: OneStrategy,
}

impl Args {
    pub(crate) fn run(self, output: &Output) -> Result<()> {
        let format = Format::of(&self.out)?;
        let (strategy, out) = self.strategy.open_to_write(&self.out, &self.force)?;
        let export = strategy.export(&self.spot.spot(), self.street.as_deref())?;
        let export = if self.values { export.with_values()? } else { export };
        let size = export.check_size(format, &self.out, self.force.force)?;
        if size > LARGE_BYTES {
            let (sets, size) = (grouped(export.infosets()), format_size(size));
            note(format_args!(
                "note: the export has {sets} information sets and will take about {size}"
            ));
        }
        let infosets = out.write(|file| export.write(format, file))?;
        let (file, bytes) =
            (self.out.display().to_string(), self.out.metadata().map_or(0, |file| file.len()));
        output.result(&json!({ "file": file, "infosets": infosets, "bytes": bytes }), || {
            format!(
                "Wrote {} information sets to {file} ({})",
                grouped(infosets),
                format_size(bytes)
            )
        })
    }
}
