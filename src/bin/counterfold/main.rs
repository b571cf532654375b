//! The `counterfold` command. Each subcommand has a file, which only parses and prints.

mod advice_text;
mod args;
mod commands;
mod grid;
mod handout;
mod markup;
mod monitor;
mod out_file;
mod output;
mod printable;
mod process;
mod ranks;
mod score;
mod session;
mod signals;
mod solution_text;
mod steps;
mod strategy_args;
mod sweep;
mod terminal;
mod trace;
mod view;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use counterfold::{Result, cluster};

use commands::{
    bench, compare, completions, convert, draw, exploitability, export, games, info, normal_form,
    play, query, report, resume, solve, train, versus,
};
use output::{BAD_INPUT, FAILED, Output, note};

/// Solve games of imperfect information: train, measure and solve exactly
#[derive(Parser)]
#[command(name = "counterfold", bin_name = "counterfold", version)]
#[command(after_help = "Example:\n  counterfold train leduc --target 0.001")]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// Print exactly one JSON document on standard output
    #[arg(long, global = true, display_order = 900)]
    json: bool,
}

// Each command's help is the doc comment and `after_help` of its `Args`.
#[derive(Subcommand)]
enum Command {
    Games(games::Args),
    Info(info::Args),
    Train(train::Args),
    Resume(resume::Args),
    Exploitability(exploitability::Args),
    Compare(compare::Args),
    Solve(solve::Args),
    NormalForm(normal_form::Args),
    Draw(draw::Args),
    Convert(convert::Args),
    Query(query::Args),
    View(commands::view::Args),
    Export(export::Args),
    Report(report::Args),
    Match(versus::Args),
    Play(play::Args),
    Bench(bench::Args),
    Completions(completions::Args),
}

impl Command {
    fn run(self, output: &Output) -> Result<ExitCode> {
        let is_shareable =
            matches!(self, Self::Train(_) | Self::Resume(_) | Self::Exploitability(_));
        if !ranks::takes_part(|| Ok((is_shareable, std::mem::discriminant(&self))))? {
            return Ok(ExitCode::SUCCESS);
        }
        match self {
            Self::Games(args) => args.run(output)?,
            Self::Info(args) => args.run(output)?,
            Self::Train(args) => return args.run(output),
            Self::Resume(args) => return args.run(output),
            Self::Exploitability(args) => return args.run(output),
            Self::Compare(args) => args.run(output)?,
            Self::Solve(args) => args.run(output)?,
            Self::NormalForm(args) => args.run(output)?,
            Self::Draw(args) => args.run(output)?,
            Self::Convert(args) => args.run(output)?,
            Self::Query(args) => args.run(output)?,
            Self::View(args) => args.run(output)?,
            Self::Export(args) => args.run(output)?,
            Self::Report(args) => args.run(output)?,
            Self::Match(args) => args.run(output)?,
            Self::Play(args) => args.run(output)?,
            Self::Bench(args) => args.run(output)?,
            Self::Completions(args) => args.run(Cli::command(), output)?,
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn main() -> ExitCode {
    process::prepare_for_limits();
    let report = |error: &counterfold::Error| note(format_args!("error: {error}"));
    cluster::run(run, report).unwrap_or_else(|error| {
        ExitCode::from(if error.is_bad_input() { BAD_INPUT } else { FAILED })
    })
}

fn run() -> Result<ExitCode> {
    match Cli::try_parse() {
        Ok(Cli { command, json }) => command.run(&Output { json }),
        Err(usage) => {
            if usage.use_stderr() {
                // It quotes what was typed.
                note(usage.render().to_string().trim_end());
            } else if cluster::is_first() {
                // As in clap's own exit, a closed pipe is no further error.
                let _ = usage.print();
            }
            Ok(ExitCode::from(usage.exit_code() as u8))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_is_well_formed_and_has_examples_that_parse() {
        Cli::command().debug_assert();
        for command in Cli::command().get_subcommands() {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            let example = format!("counterfold {}", command.get_name());
            assert!(help.contains(&example), "no example of `{example}`");
            for line in help.lines().map(str::trim).filter(|line| line.starts_with(&example)) {
                let words = line.split_whitespace().take_while(|&word| word != ">");
                assert!(Cli::try_parse_from(words).is_ok(), "{line}");
            }
        }
    }
}
