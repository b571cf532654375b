//! A normal form as a page: its strategies, its matrix, and what they show.

use std::io::{self, Write};

use counterfold::exact::{Dominance, Elimination, Matrix};
use counterfold::game::NormalForm;
use counterfold::{Game, Rational};

use super::markup::Markup;

pub(crate) struct Handout<'a> {
    pub form: &'a NormalForm<'a>,
    pub matrix: Matrix<'a>,
    /// What a matrix file was read as.
    pub description: Option<&'a str>,
    pub reduced: bool,
    pub dominance: Option<Dominance>,
    pub eliminated: Vec<Elimination>,
}

impl Handout<'_> {
    pub(crate) fn page(&self, markup: Markup) -> Vec<u8> {
        let mut page = Vec::new();
        self.write(markup, &mut page).expect("writing to memory cannot fail");
        page
    }

    pub(crate) fn write(&self, markup: Markup, out: &mut dyn Write) -> io::Result<()> {
        let (game, kind) =
            (self.form.game(), if self.reduced { "reduced normal form" } else { "normal form" });
        markup.heading(out, &markup.escape(&format!("{}: {kind}", game.title())))?;
        self.description
            .iter()
            .try_for_each(|what| markup.paragraph(out, &format!("Read {what}.")))?;
        (0..game.players()).try_for_each(|player| self.write_strategies(markup, out, player))?;
        let escaped =
            |labels: Vec<String>| labels.iter().map(|label| markup.escape(label)).collect();
        let (labels, equilibria) =
            (self.matrix.labels().map(escaped), self.matrix.pure_equilibria());
        self.write_matrix(markup, out, &labels, &equilibria)?;
        game.note_on_sums()
            .iter()
            .try_for_each(|note| markup.paragraph(out, &markup.escape(note)))?;
        self.write_findings(markup, out, &labels, &equilibria)?;
        self.dominance.map_or(Ok(()), |dominance| self.write_elimination(markup, out, dominance))
    }

    fn write_elimination(
        &self,
        markup: Markup,
        out: &mut dyn Write,
        dominance: Dominance,
    ) -> io::Result<()> {
        let game = self.form.game();
        let how = if dominance == Dominance::Strict { "strictly" } else { "weakly" };
        if self.eliminated.is_empty() {
            return markup
                .paragraph(out, &format!("No strategy is {how} dominated, even by a mixture."));
        }
        let labels: Vec<Vec<String>> = (0..game.players())
            .map(|player| {
                self.form.labels(player).iter().map(|label| markup.escape(label)).collect()
            })
            .collect();
        markup.paragraph(
            out,
            &format!("Each round eliminates every strategy that is then {how} dominated:"),
        )?;
        markup.table(out, self.eliminated.len() + 1, false, |row| {
            let Some(step) = row.checked_sub(1).map(|index| &self.eliminated[index]) else {
                return ["Round", "Player", "Strategy", "Dominated by"].map(String::from).into();
            };
            let labels = &labels[step.player];
            let by = step.by.iter().map(|(strategy, share)| match step.by.len() {
                1 => labels[strategy.index].clone(),
                _ => format!("{} ({})", labels[strategy.index], markup.number(share)),
            });
            let player = markup.escape(&game.player_label(step.player));
            let by = by.collect::<Vec<_>>().join(", ");
            vec![step.round.to_string(), player, labels[step.strategy.index].clone(), by]
        })?;
        for (player, labels) in labels.iter().enumerate() {
            let is_left = |&(index, _): &(usize, &String)| {
                !self
                    .eliminated
                    .iter()
                    .any(|step| (step.player, step.strategy.index) == (player, index))
            };
            let left: Vec<&str> =
                labels.iter().enumerate().filter(is_left).map(|kept| &**kept.1).collect();
            let player = markup.escape(&game.player_label(player));
            markup
                .paragraph(out, &format!("Player {player} is left with: {}.", left.join(", ")))?;
        }
        if dominance == Dominance::Strict {
            return Ok(());
        }
        markup.paragraph(
            out,
            "Weak dominance may remove equilibria, and another order may leave other strategies.",
        )
    }

    fn write_strategies(
        &self,
        markup: Markup,
        out: &mut dyn Write,
        player: usize,
    ) -> io::Result<()> {
        let (codes, instructions) = (self.form.labels(player), self.form.strategies(player));
        let noun = if codes.len() == 1 { "strategy" } else { "strategies" };
        let lead = format!(
            "Player {} has {} pure {noun}:",
            self.form.game().player_label(player),
            codes.len()
        );
        if codes == instructions {
            return markup.paragraph(out, &markup.escape(&format!("{lead} {}.", codes.join(", "))));
        }
        markup.paragraph(out, &markup.escape(&lead))?;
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
        equilibria: &[[usize; 2]],
    ) -> io::Result<()> {
        let is_competitive = self.matrix.is_strictly_competitive();
        let whose = if is_competitive { "to player 1" } else { "to each player in order" };
        markup.paragraph(out, &format!("Expected payoffs {whose}; player 1 picks the row:"))?;
        let number = |number: &Rational| markup.number(number);
        let cell = |row: usize, column: usize| {
            let payoffs = self.matrix.payoffs(row, column);
            let marked = equilibria.binary_search(&[row, column]).is_ok();
            markup.numbers(if is_competitive { &payoffs[..1] } else { payoffs }, marked)
        };
        markup.table(out, 1 + rows.len() + usize::from(is_competitive), true, |index| {
            let (first, cells, last): (&str, Vec<String>, String) = match index.checked_sub(1) {
                None => ("", columns.clone(), "min".to_owned()),
                Some(row) if row < rows.len() => {
                    let cells = (0..columns.len()).map(|column| cell(row, column));
                    (&rows[row], cells.collect(), number(self.matrix.row_minima()[row]))
                }
                Some(_) => (
                    "max",
                    self.matrix.column_maxima().iter().map(|&most| number(most)).collect(),
                    String::new(),
                ),
            };
            [first.to_owned()]
                .into_iter()
                .chain(cells)
                .chain(is_competitive.then_some(last))
                .collect()
        })
    }

    fn write_findings(
        &self,
        markup: Markup,
        out: &mut dyn Write,
        [rows, columns]: &[Vec<String>; 2],
        equilibria: &[[usize; 2]],
    ) -> io::Result<()> {
        let is_competitive = self.matrix.is_strictly_competitive();
        let [lower, upper] =
            [self.matrix.maximin(), self.matrix.minimax()].map(|value| markup.number(value));
        let whose = if is_competitive { "" } else { " of player 1" };
        markup.paragraph(
            out,
            &format!("Lower value{whose} (maximin): {lower}. Upper value (minimax): {upper}."),
        )?;
        let cells: Vec<String> = equilibria
            .iter()
            .map(|&[row, column]| format!("({}, {})", rows[row], columns[column]))
            .collect();
        let (count, cells) = (cells.len(), cells.join(", "));
        let finding = match (is_competitive, count) {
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
