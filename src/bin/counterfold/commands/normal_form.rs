//! `normal-form`: the pure strategies, the matrix, and its saddle points.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::ValueEnum;
use counterfold::catalog::Sweep;
use counterfold::exact::{self, Dominance, Elimination, Matrix};
use counterfold::game::NormalForm;
use counterfold::{Definition, Error, Result};
use serde::Serialize;

use crate::args::GameOptions;
use crate::handout::Handout;
use crate::markup::Markup;
use crate::out_file::{Force, format_of};
use crate::output::Output;
use crate::sweep;

/// List the pure strategies and the payoff matrix, with its saddle points
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  counterfold normal-form textbook/example-2a --reduced\n  \
    counterfold normal-form textbook/exercise-8 --out handout.tex")]
pub(crate) struct Args {
    /// A built-in name or a game file. A parameter may be a range, as in -p moments=2..5
    game: String,

    #[command(flatten)]
    options: GameOptions,

    /// Merge strategies that differ only where their own choices never lead
    #[arg(long)]
    reduced: bool,

    /// Eliminate dominated strategies, round by round
    #[arg(long, value_enum, ignore_case = true, value_name = "KIND", num_args = 0..=1,
        default_missing_value = "strict")]
    dominance: Option<DominanceName>,

    /// Text, Markdown or LaTeX [default: by the extension of --out, or text]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Markup>,

    /// Write to this file instead of printing
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,

    #[command(flatten)]
    force: Force,
}

#[derive(Clone, Copy, ValueEnum)]
enum DominanceName {
    /// By a strategy that always pays more
    Strict,
    /// By a strategy that never pays less, and sometimes more
    Weak,
}

#[derive(Serialize)]
struct Document<'a> {
    #[serde(flatten)]
    matrix: &'a Matrix<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    eliminated: Option<&'a [Elimination]>,
}

impl<'a> Document<'a> {
    fn of(handout: &'a Handout<'a>) -> Self {
        Self {
            matrix: &handout.matrix,
            eliminated: handout.dominance.map(|_| &*handout.eliminated),
        }
    }
}

impl Args {
    pub(crate) fn run(self, output: &Output) -> Result<()> {
        let definition = self.options.define(&self.game)?;
        let sweep = Sweep::of(&definition)?;
        let markup = match &self.out {
            Some(path) => format_of(path, self.format)?,
            None => self.format.unwrap_or(Markup::Text),
        };
        if self.out.is_some() || !output.json {
            self.write_pages(&definition, sweep.as_ref(), markup, output)?;
        }
        match (output.json, sweep) {
            (false, _) => Ok(()),
            (true, None) => self.with_handout(&definition, |handout| {
                output.result(&Document::of(handout), String::new)
            }),
            (true, Some(sweep)) => sweep::print_list(&sweep, output, |game| {
                self.with_handout(game, |handout| sweep::entry(game, &Document::of(handout)))
            }),
        }
    }

    fn write_pages(
        &self,
        definition: &Definition,
        sweep: Option<&Sweep<'_>>,
        markup: Markup,
        output: &Output,
    ) -> Result<()> {
        let allow = |path| self.force.allow(path, self.options.inputs(&self.game));
        let file = self.out.as_deref().map(allow).transpose()?;
        let deliver = |write: &dyn Fn(&mut dyn Write) -> io::Result<()>| match &file {
            Some(file) => file.write(|out| write(out).map_err(Error::io("write"))),
            None => output.stream(write),
        };
        let Some(sweep) = sweep else {
            return self
                .with_handout(definition, |handout| deliver(&|out| handout.write(markup, out)));
        };
        let pages =
            sweep.each(|game| self.with_handout(game, |handout| Ok(handout.page(markup))))?;
        deliver(&|out| out.write_all(&pages.join(&b'\n')))
    }

    fn with_handout<T>(
        &self,
        game: &Definition,
        then: impl FnOnce(&Handout<'_>) -> Result<T>,
    ) -> Result<T> {
        let (tree, reduced) = (game.tree()?, self.reduced);
        let form = if reduced { NormalForm::reduced(&tree) } else { NormalForm::full(&tree) }?;
        let dominance = self.dominance.map(|name| match name {
            DominanceName::Strict => Dominance::Strict,
            DominanceName::Weak => Dominance::Weak,
        });
        let eliminated = dominance.map_or(Ok(Vec::new()), |kind| exact::eliminate(&form, kind))?;
        let (matrix, description) = (Matrix::new(&form), game.description());
        then(&Handout { form: &form, matrix, description, reduced, dominance, eliminated })
    }
}
