//! `normal-form`: the pure strategies, the matrix, and its saddle points.

use std::io::{self, Write};
use std::path::PathBuf;

use serde::Serialize;

use crate::catalog::Definition;
use crate::cli::args::GameOptions;
use crate::cli::lazy::{Lazy, strings};
use crate::cli::markup::Markup;
use crate::cli::out_file::{Force, format_of};
use crate::cli::output::Output;
use crate::cli::sweep::{self, Sweep};
use crate::exact::Matrix;
use crate::game::{Extensive, NormalForm};
use crate::{Error, Game, Rational, Result};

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

    /// Text, Markdown or LaTeX [default: by the extension of --out, or text]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Markup>,

    /// Write to this file instead of printing
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,

    #[command(flatten)]
    force: Force,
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
            (true, None) => self.with_working(&definition, |working| {
                output.result(&working.document(), String::new)
            }),
            (true, Some(sweep)) => sweep.print_list(output, |game| {
                self.with_working(game, |working| sweep::entry(game, &working.document()))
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
                .with_working(definition, |working| deliver(&|out| working.write(markup, out)));
        };
        let pages =
            sweep.each(|game| self.with_working(game, |working| Ok(working.page(markup))))?;
        deliver(&|out| out.write_all(&pages.join(&b'\n')))
    }

    fn with_working<T>(
        &self,
        game: &Definition,
        then: impl FnOnce(&Working<'_>) -> Result<T>,
    ) -> Result<T> {
        let tree = game.tree()?;
        let form = normal_form(&tree, self.reduced)?;
        let matrix = Matrix::new(&form);
        let is_contest = tree.players() == 2 && tree.constant_sum().is_some();
        then(&Working {
            form: &form,
            reduced: self.reduced,
            is_contest,
            equilibria: matrix.pure_equilibria(),
            matrix,
        })
    }
}

/// The normal form, or a refusal that says what else to try.
pub(crate) fn normal_form(game: &Extensive, reduced: bool) -> Result<NormalForm<'_>> {
    let form = if reduced { NormalForm::reduced(game) } else { NormalForm::full(game) };
    form.map_err(|error| match error {
        Error::TooLarge(cause) => {
            let smaller = if reduced { "" } else { "--reduced may fit, and " };
            Error::TooLarge(format!(
                "{cause}; {smaller}with perfect recall `solve` and `train` work on the tree itself"
            ))
        }
        other => other,
    })
}

struct Working<'a> {
    form: &'a NormalForm<'a>,
    matrix: Matrix<'a>,
    reduced: bool,
    /// Whether there are two players with a constant sum, so that saddle points make sense.
    is_contest: bool,
    equilibria: Vec<[usize; 2]>,
}

#[derive(Serialize)]
struct Document<'a, P, A> {
    rows: Vec<String>,
    columns: Vec<String>,
    row_labels: Vec<String>,
    column_labels: Vec<String>,
    payoffs: P,
    all_payoffs: Option<A>,
    maximin: String,
    minimax: String,
    saddle_points: Option<&'a [[usize; 2]]>,
    pure_equilibria: &'a [[usize; 2]],
}

impl Working<'_> {
    /// The names of the rows and of the columns, from each player's names for its strategies.
    fn sides(&self, names: impl Fn(usize) -> Vec<String>) -> [Vec<String>; 2] {
        let mut names: Vec<Vec<String>> = (0..self.form.game().players()).map(names).collect();
        let column = |column: usize| {
            let others = self.form.profile(column).into_iter().zip(&names).skip(1);
            others.map(|(strategy, names)| &*names[strategy]).collect::<Vec<_>>().join(" / ")
        };
        let columns = (0..self.matrix.columns()).map(column).collect();
        [names.swap_remove(0), columns]
    }

    fn codes(&self, player: usize) -> Vec<String> {
        self.form.strategies[player].codes(self.form.game())
    }

    fn document(&self) -> impl Serialize {
        let matrix = &self.matrix;
        let line =
            move |row: usize| (0..matrix.columns()).map(move |column| matrix.payoffs(row, column));
        let [rows, columns] = self.sides(|player| self.form.strategies(player));
        let [row_labels, column_labels] = self.sides(|player| self.codes(player));
        let firsts = move |row| strings(line(row).map(|payoffs| &payoffs[0]));
        let alls = move |row| line(row).map(strings).collect::<Vec<_>>();
        Document {
            rows,
            columns,
            row_labels,
            column_labels,
            payoffs: Lazy(move || (0..matrix.rows()).map(firsts)),
            all_payoffs: (!self.is_contest).then_some(Lazy(move || (0..matrix.rows()).map(alls))),
            maximin: matrix.maximin().to_string(),
            minimax: matrix.minimax().to_string(),
            saddle_points: self.is_contest.then_some(&self.equilibria[..]),
            pure_equilibria: &self.equilibria,
        }
    }

    fn page(&self, markup: Markup) -> Vec<u8> {
        let mut page = Vec::new();
        self.write(markup, &mut page).expect("writing to memory cannot fail");
        page
    }

    fn write(&self, markup: Markup, out: &mut dyn Write) -> io::Result<()> {
        let (game, kind) =
            (self.form.game(), if self.reduced { "reduced normal form" } else { "normal form" });
        markup.heading(out, &markup.escape(&format!("{}: {kind}", game.title())))?;
        (0..game.players()).try_for_each(|player| self.write_strategies(markup, out, player))?;
        let labels = self
            .sides(|player| self.codes(player).iter().map(|code| markup.escape(code)).collect());
        self.write_matrix(markup, out, &labels)?;
        self.write_findings(markup, out, &labels)
    }

    fn write_strategies(
        &self,
        markup: Markup,
        out: &mut dyn Write,
        player: usize,
    ) -> io::Result<()> {
        let (codes, instructions) = (self.codes(player), self.form.strategies(player));
        let noun = if codes.len() == 1 { "strategy" } else { "strategies" };
        let lead = format!("Player {} has {} pure {noun}:", player + 1, codes.len());
        if codes == instructions {
            return markup.paragraph(out, &markup.escape(&format!("{lead} {}.", codes.join(", "))));
        }
        markup.paragraph(out, &lead)?;
        markup.table(out, codes.len() + 1, false, |row| match row.checked_sub(1) {
            None => vec!["Label".to_owned(), "Instructions".to_owned()],
            Some(strategy) => {
                vec![markup.escape(&codes[strategy]), markup.escape(&instructions[strategy])]
            }
        })
    }

    fn write_matrix(
        &self,
        markup: Markup,
        out: &mut dyn Write,
        [rows, columns]: &[Vec<String>; 2],
    ) -> io::Result<()> {
        let whose = if self.is_contest { "to player 1" } else { "to each player in order" };
        markup.paragraph(out, &format!("Expected payoffs {whose}; player 1 picks the row:"))?;
        let number = |number: &Rational| markup.numbers(std::slice::from_ref(number), false);
        let cell = |row: usize, column: usize| {
            let payoffs = self.matrix.payoffs(row, column);
            let marked = self.equilibria.binary_search(&[row, column]).is_ok();
            markup.numbers(if self.is_contest { &payoffs[..1] } else { payoffs }, marked)
        };
        markup.table(out, 1 + rows.len() + usize::from(self.is_contest), true, |index| {
            let (first, cells, last): (&str, Vec<String>, String) = match index.checked_sub(1) {
                None => ("", columns.clone(), "min".to_owned()),
                Some(row) if row < rows.len() => {
                    let cells = (0..columns.len()).map(|column| cell(row, column));
                    (&rows[row], cells.collect(), number(self.matrix.row_minima[row]))
                }
                Some(_) => (
                    "max",
                    self.matrix.column_maxima.iter().map(|&most| number(most)).collect(),
                    String::new(),
                ),
            };
            [first.to_owned()]
                .into_iter()
                .chain(cells)
                .chain(self.is_contest.then_some(last))
                .collect()
        })
    }

    fn write_findings(
        &self,
        markup: Markup,
        out: &mut dyn Write,
        [rows, columns]: &[Vec<String>; 2],
    ) -> io::Result<()> {
        let [lower, upper] = [self.matrix.maximin(), self.matrix.minimax()]
            .map(|value| markup.numbers(std::slice::from_ref(value), false));
        let whose = if self.is_contest { "" } else { " of player 1" };
        markup.paragraph(
            out,
            &format!("Lower value{whose} (maximin): {lower}. Upper value (minimax): {upper}."),
        )?;
        let cells: Vec<String> = self
            .equilibria
            .iter()
            .map(|&[row, column]| format!("({}, {})", rows[row], columns[column]))
            .collect();
        let (count, cells) = (cells.len(), cells.join(", "));
        let finding = match (self.is_contest, count) {
            (true, 0) => {
                "There is no saddle point: the solution needs mixed strategies.".to_owned()
            }
            (true, _) => {
                format!("The value is {lower}. Saddle points ({count}, marked above): {cells}.")
            }
            (false, 0) => "There is no equilibrium in pure strategies.".to_owned(),
            (false, _) => format!("Pure equilibria ({count}, marked above): {cells}."),
        };
        markup.paragraph(out, &finding)
    }
}
