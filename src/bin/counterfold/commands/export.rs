//! `export`: writes a strategy as JSON or CSV.

use std::path::{Path, PathBuf};

use serde_json::json;

use crate::cli::out_file::Force;
use crate::cli::output::{Output, note};
use crate::cli::strategy_args::{OneStrategy, SpotOptions};
use crate::strategy::{Export, Format};
use crate::system::memory::format_size;
use crate::words::grouped;
use crate::{Error, Result};

/// The size of a file is stated first if it passes this.
const LARGE_BYTES: u128 = 50 << 20;

/// A file that passes this needs `--force`.
const HUGE_BYTES: u128 = 4 << 30;

const NARROWING: &str = "narrow it with --street, --history or --board";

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
        self.check_size(&export, format)?;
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

    fn check_size(&self, export: &Export, format: Format) -> Result<()> {
        let bytes = export.estimated_bytes(format)?;
        if bytes <= LARGE_BYTES {
            return Ok(());
        }
        let size = format!(
            "the export has {} information sets and will take about {}",
            grouped(export.infosets()),
            format_size(bytes)
        );
        let folder = self.out.parent().filter(|folder| *folder != Path::new(""));
        let free = fs4::available_space(folder.unwrap_or(Path::new(".")))
            .ok()
            .filter(|&free| bytes > free.into());
        match free {
            Some(free) => Err(Error::TooLarge(format!(
                "{size}, and only {} is free; {NARROWING}",
                format_size(free)
            ))),
            None if bytes > HUGE_BYTES && !self.force.force => {
                Err(Error::TooLarge(format!("{size}; {NARROWING}, or add --force")))
            }
            None => {
                note(format_args!("note: {size}"));
                Ok(())
            }
        }
    }
}
