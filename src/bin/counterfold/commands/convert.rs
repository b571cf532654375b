//! `convert`: any game as a file that other programs read.

use std::path::PathBuf;

use clap::ValueEnum;
use counterfold::format::{Conversion, convert};
use counterfold::{Error, Result};
use serde_json::json;

use crate::args::GameOptions;
use crate::out_file::{Force, format_of};
use crate::output::{Output, note};

/// Write a game as a Gambit .efg or .nfg file, or as a CSV matrix
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  counterfold convert leduc --out leduc.efg\n  \
    counterfold convert kuhn --reduced --out kuhn.csv")]
pub(crate) struct Args {
    /// A built-in name or a game file
    game: String,

    #[command(flatten)]
    options: GameOptions,

    /// The file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,

    #[command(flatten)]
    force: Force,

    /// The format to write [default: by the extension of --out]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Format>,

    /// For .nfg and .csv: write the reduced normal form
    #[arg(long)]
    reduced: bool,

    /// For .efg: write a fraction that is too long for OpenSpiel as a rounded decimal
    #[arg(long, conflicts_with = "reduced")]
    round: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Efg,
    Nfg,
    Csv,
}

impl Args {
    pub(crate) fn run(self, output: &Output) -> Result<()> {
        let format = format_of(&self.out, self.format)?;
        let is_misplaced = if format == Format::Efg { self.reduced } else { self.round };
        if is_misplaced {
            let message = "--reduced is for .nfg and .csv, and --round for .efg; leave it out";
            return Err(Error::Invalid(message.to_owned()));
        }
        let file = self.force.allow(&self.out, self.options.inputs(&self.game))?;
        let game = self.options.define(&self.game)?;
        let conversion = match format {
            Format::Efg => Conversion::Efg { round: self.round },
            Format::Nfg => Conversion::Nfg { reduced: self.reduced },
            Format::Csv => Conversion::Csv { reduced: self.reduced },
        };
        let tree = game.tree()?;
        let notes = file.write(|out| convert(&tree, conversion, out))?;
        notes.iter().for_each(|text| note(format_args!("note: {text}")));
        let name = self.out.display().to_string();
        output.result(&json!({ "out": name }), || format!("Wrote {name} from {}", game.brief()))
    }
}
