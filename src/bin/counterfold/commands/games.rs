//! `games`: the built-in games and their parameters.

use counterfold::catalog::{self, BuiltIn, Param};
use counterfold::{Error, Result};
use serde_json::json;

use crate::output::{Output, columns};

/// List the built-in games and their parameters, or print one's definition
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  counterfold games\n  \
    counterfold games --source flop-holdem > mine.game")]
pub(crate) struct Args {
    /// Print this game's definition, as a file to start from
    #[arg(long, value_name = "NAME")]
    source: Option<String>,
}

impl Args {
    pub(crate) fn run(self, output: &Output) -> Result<()> {
        match self.source {
            Some(name) => print_source(BuiltIn::named(&name)?, output),
            None => output.result(&catalog::built_in().collect::<Vec<_>>(), table),
        }
    }
}

fn print_source(game: &BuiltIn, output: &Output) -> Result<()> {
    let name = game.name;
    let source = game.source.ok_or_else(|| {
        Error::Unsupported(format!(
            "{name} is written in code and has no definition file; \
             `counterfold convert {name} --out {name}.efg` writes its tree"
        ))
    })?;
    let mut document = json!(game);
    document["source"] = source.into();
    output.result(&document, || source.to_owned())
}

/// The most parameters in a row of the table.
const MOST_SHOWN: usize = 8;

fn table() -> String {
    let setting = |param: &Param| format!("{}={}", param.key, param.default.unwrap_or(""));
    let row = |game: &BuiltIn| {
        let mut params: Vec<_> = game.params.iter().map(setting).collect();
        if params.len() > MOST_SHOWN {
            params.splice(MOST_SHOWN - 1.., ["(more with --json)".into()]);
        }
        [game.name.to_owned(), params.join(" "), game.summary.to_owned()]
    };
    let heading = ["Game", "Parameters (-p)", "About"].map(String::from);
    columns(&std::iter::once(heading).chain(catalog::built_in().map(row)).collect::<Vec<_>>())
}
