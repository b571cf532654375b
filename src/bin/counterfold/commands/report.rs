//! `report`: a strategy as a web page, or one chart of it.

use std::path::PathBuf;

use counterfold::strategy::Strategy;
use counterfold::{Error, Result};
use serde_json::json;

use crate::out_file::Force;
use crate::output::Output;
use crate::strategy_args::{OneStrategy, SpotOptions};

/// Chart a strategy in one self-contained web page, or as one SVG picture
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  counterfold report checkpoints/leduc.cfr --out leduc.html\n  \
    counterfold report flop.cfr --history rc/ --board Td9d6h --out chart.svg"
)]
pub(crate) struct Args {
    /// The file to write: .html for the page, or .svg for one chart
    #[arg(long, value_name = "FILE")]
    out: PathBuf,

    #[command(flatten)]
    force: Force,

    #[command(flatten)]
    spot: SpotOptions,

    #[command(flatten)]
    strategy: OneStrategy,
}

impl Args {
    pub(crate) fn run(self, output: &Output) -> Result<()> {
        let file = self.out.display().to_string();
        let extension = self.out.extension().unwrap_or_default().to_ascii_lowercase();
        let render = match extension.to_str() {
            Some("html" | "htm") => Strategy::report,
            Some("svg") => Strategy::chart,
            _ => {
                return Err(Error::Invalid(format!(
                    "{file}: a report's name ends in .html or .svg"
                )));
            }
        };
        let (strategy, out) = self.strategy.open_to_write(&self.out, &self.force)?;
        let text = render(&strategy, &self.spot.spot())?;
        out.write_text(&text)?;
        output.result(&json!({ "file": file, "bytes": text.len() }), || format!("Wrote {file}"))
    }
}
