//! `draw`: a picture of the tree.

use std::path::PathBuf;

use clap::ValueEnum;
use counterfold::Result;
use counterfold::draw::{Language, Picture};
use counterfold::exact::{self, Method};
use serde_json::json;

use crate::args::GameOptions;
use crate::out_file::{Force, format_of};
use crate::output::{Output, note};

/// Draw the game tree with its information sets
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  counterfold draw textbook/exercise-4 --out tree.svg\n  \
    counterfold draw kuhn --solution\n  counterfold draw leduc --depth 3 --out tree.tex")]
pub(crate) struct Args {
    /// A built-in name or a game file
    game: String,

    #[command(flatten)]
    options: GameOptions,

    /// Write to this file instead of printing
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,

    #[command(flatten)]
    force: Force,

    /// SVG, TikZ, Graphviz or text [default: by the extension of --out, or text]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Format>,

    /// Show only the first N moves [default: as many as fit in 700 nodes]
    #[arg(long, value_name = "N", value_parser = counterfold::words::parse_count_as::<usize>)]
    depth: Option<usize>,

    /// Solve the game exactly, and mark what the solution plays
    #[arg(long)]
    solution: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Svg,
    #[value(alias = "tikz")]
    Tex,
    #[value(alias = "gv")]
    Dot,
    #[value(alias = "text")]
    Txt,
}

impl Args {
    pub(crate) fn run(self, output: &Output) -> Result<()> {
        let format = self.out.as_deref().map(|path| format_of(path, self.format)).transpose()?;
        let language = match format.or(self.format) {
            Some(Format::Svg) => Language::Svg,
            Some(Format::Tex) => Language::Tikz,
            Some(Format::Dot) => Language::Dot,
            Some(Format::Txt) | None => Language::Text,
        };
        let allow = |path| self.force.allow(path, self.options.inputs(&self.game));
        let file = self.out.as_deref().map(allow).transpose()?;
        let game = self.options.define(&self.game)?;
        let picture = match self.solution {
            true => Picture::of_solution(&exact::solve(&game.tree()?, Method::Auto)?, self.depth)?,
            false => game.picture(self.depth)?,
        };
        game.description().into_iter().for_each(|what| note(format_args!("Read {what}")));
        if let (None, Some(depth)) = (self.depth, picture.cut()) {
            note(format_args!(
                "note: the tree is large, so it is cut at depth {depth}; --depth shows more"
            ));
        }
        let text = picture.render(language)?;
        let Some(file) = file else {
            let document = json!({ "out": null, "cut_at": picture.cut(), "picture": text });
            return output.result(&document, || text);
        };
        file.write_text(&text)?;
        let name = file.path.display().to_string();
        output.result(&json!({ "out": name, "cut_at": picture.cut() }), || format!("Wrote {name}"))
    }
}
