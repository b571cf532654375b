//! `solve`: exact equilibria and their values.

use clap::ValueEnum;
use counterfold::catalog::Sweep;
use counterfold::exact::{self, Equilibrium, Method, Solution};
use counterfold::format::escape::plain;
use counterfold::{Definition, Error, Game, Result};
use serde::Serialize;

use crate::args::GameOptions;
use crate::output::{Output, note};
use crate::solution_text::{self, Summary};
use crate::sweep;

/// Solve a game exactly: an equilibrium and its values, as fractions
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  counterfold solve kuhn\n  \
    counterfold solve battle-of-the-sexes --equilibria all\n  \
    counterfold solve duel -p moments=2..30")]
pub(crate) struct Args {
    /// A built-in name or a game file. A parameter may be a range, as in -p moments=2..30
    game: String,

    #[command(flatten)]
    options: GameOptions,

    /// How to solve it
    #[arg(long, value_enum, default_value = "auto", ignore_case = true)]
    method: MethodName,

    /// Whether to find one equilibrium, or to list every extreme one of a small game
    #[arg(long, value_enum, default_value = "one", ignore_case = true, value_name = "WHICH")]
    equilibria: Which,

    /// Print every information set, however many there are
    #[arg(long)]
    all: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Which {
    One,
    All,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum MethodName {
    /// The first of the others that suits the game
    Auto,
    /// For perfect information, with any number of players
    #[value(alias = "backward")]
    BackwardInduction,
    /// For two players with perfect recall
    #[value(alias = "sequence", alias = "lp")]
    SequenceForm,
    /// For two players, in a matrix or with imperfect recall; gives mixed strategies
    #[value(alias = "normal")]
    NormalForm,
}

#[derive(Serialize)]
struct Answer<'a> {
    /// Absent only where a game of many players has no pure equilibrium.
    #[serde(flatten)]
    solution: Option<Solution<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    equilibria: Option<Vec<Equilibrium<'a>>>,
}

impl Args {
    pub(crate) fn run(self, output: &Output) -> Result<()> {
        let definition = self.options.define(&self.game)?;
        let sweep = Sweep::of(&definition)?;
        match (sweep, output.json, self.equilibria) {
            (None, true, _) => {
                self.with_answer(&definition, |answer| output.result(answer, String::new))
            }
            (None, false, _) => output.text(&self.text(&definition)?),
            (Some(sweep), true, _) => sweep::print_list(&sweep, output, |game| {
                self.with_answer(game, |answer| sweep::entry(game, answer))
            }),
            (Some(sweep), false, Which::All) => {
                output.text(&sweep.each(|game| self.text(game))?.join("\n"))
            }
            (Some(sweep), false, Which::One) => {
                let rows = sweep
                    .each(|game| Ok(Summary::of(&exact::solve(&game.tree()?, self.method())?)))?;
                output.text(&solution_text::table(&sweep, rows))
            }
        }
    }

    fn method(&self) -> Method {
        match self.method {
            MethodName::Auto => Method::Auto,
            MethodName::BackwardInduction => Method::BackwardInduction,
            MethodName::SequenceForm => Method::SequenceForm,
            MethodName::NormalForm => Method::NormalForm,
        }
    }

    fn text(&self, game: &Definition) -> Result<String> {
        let tree = game.tree()?;
        let body = match self.equilibria {
            Which::One => solution_text::report(&exact::solve(&tree, self.method())?, self.all),
            Which::All => solution_text::list(&tree, &exact::equilibria(&tree)?, self.all),
        };
        let read = game.description().map(|what| format!("Read {what}.\n")).unwrap_or_default();
        Ok(format!("{}\n{read}{body}", plain(tree.title())))
    }

    fn with_answer<T>(
        &self,
        game: &Definition,
        then: impl FnOnce(&Answer<'_>) -> Result<T>,
    ) -> Result<T> {
        let tree = game.tree()?;
        let equilibria =
            (self.equilibria == Which::All).then(|| exact::equilibria(&tree)).transpose()?;
        let solution = match (exact::solve(&tree, self.method()), &equilibria) {
            (Err(Error::Unsupported(_)), Some(all)) if self.method == MethodName::Auto => {
                all.first().map(|first| first.solution.clone())
            }
            (solution, _) => Some(solution?),
        };
        if equilibria.is_some() && tree.players() > 2 {
            note(format_args!("note: {}", solution_text::ONLY_PURE));
        }
        then(&Answer { solution, equilibria })
    }
}
