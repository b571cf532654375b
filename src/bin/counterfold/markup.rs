//! Paragraphs and tables for a terminal, a Markdown page or a LaTeX handout.

use std::io::{self, Write};

use clap::ValueEnum;
use counterfold::Rational;
use counterfold::format::escape::{latex, markdown, plain};
use counterfold::words::Columns;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum Markup {
    #[value(alias = "txt")]
    Text,
    #[value(name = "md", alias = "markdown")]
    Markdown,
    #[value(name = "tex", alias = "latex")]
    Latex,
}

impl Markup {
    pub(crate) fn escape(self, text: &str) -> String {
        match self {
            Self::Text => plain(text),
            Self::Markdown => markdown(text),
            Self::Latex => latex(text),
        }
    }

    pub(crate) fn number(self, number: &Rational) -> String {
        self.numbers(std::slice::from_ref(number), false)
    }

    /// Numbers with commas between them, in bold or brackets if `marked`.
    pub(crate) fn numbers(self, numbers: &[Rational], marked: bool) -> String {
        let spell = |number: &Rational| match (self, number.abs().to_string().split_once('/')) {
            (Self::Latex, Some((above, below))) => {
                format!(
                    "{}\\frac{{{above}}}{{{below}}}",
                    if number.is_negative() { "-" } else { "" }
                )
            }
            _ => number.to_string(),
        };
        let text = numbers.iter().map(spell).collect::<Vec<_>>().join(", ");
        match (self, marked) {
            (Self::Text, true) => format!("[{text}]"),
            (Self::Markdown, true) => format!("**{text}**"),
            (Self::Latex, true) => format!("\\fbox{{${text}$}}"),
            (Self::Latex, false) => format!("${text}$"),
            (_, false) => text,
        }
    }

    /// `text` is already escaped, here and below.
    pub(crate) fn heading(self, out: &mut dyn Write, text: &str) -> io::Result<()> {
        match self {
            Self::Text => writeln!(out, "{text}"),
            Self::Markdown => writeln!(out, "## {text}"),
            Self::Latex => writeln!(out, "\\subsection*{{{text}}}"),
        }
    }

    pub(crate) fn paragraph(self, out: &mut dyn Write, text: &str) -> io::Result<()> {
        writeln!(out, "\n{text}")
    }

    /// A table whose row 0 is its heading. Rows are asked for twice rather than kept. In a table of
    /// `figures`, all but the first column are set to the right.
    pub(crate) fn table(
        self,
        out: &mut dyn Write,
        rows: usize,
        figures: bool,
        row: impl Fn(usize) -> Vec<String>,
    ) -> io::Result<()> {
        let layout = Columns::fit((0..rows).map(&row)).with_figures(figures);
        let line = |index: usize, separator: &str| layout.line(&row(index), separator);
        let others = row(0).len() - 1;
        match self {
            Self::Text => {
                (0..rows).try_for_each(|index| writeln!(out, "  {}", line(index, "  ").trim_end()))
            }
            Self::Markdown => {
                let rule = if figures { "---:|" } else { "---|" }.repeat(others);
                writeln!(out, "\n| {} |\n|---|{rule}", line(0, " | "))?;
                (1..rows).try_for_each(|index| writeln!(out, "| {} |", line(index, " | ")))
            }
            Self::Latex => {
                let alignment = if figures { "r" } else { "l" }.repeat(others);
                writeln!(out, "\\begin{{center}}\\renewcommand{{\\arraystretch}}{{1.3}}")?;
                writeln!(
                    out,
                    "\\begin{{tabular}}{{l|{alignment}}}\n{} \\\\ \\hline",
                    line(0, " & ")
                )?;
                (1..rows).try_for_each(|index| writeln!(out, "{} \\\\", line(index, " & ")))?;
                writeln!(out, "\\end{{tabular}}\n\\end{{center}}")
            }
        }
    }
}
