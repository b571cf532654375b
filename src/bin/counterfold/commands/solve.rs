//! `solve`: the exact value and optimal strategies.

use clap::ValueEnum;
use serde::Serialize;
use serde_json::json;

use crate::catalog::Definition;
use crate::cli::args::GameOptions;
use crate::cli::lazy::{Lazy, strings};
use crate::cli::output::{Output, columns};
use crate::cli::sweep::{self, Sweep};
use crate::exact::{self, Choice, Method, Solution};
use crate::format::escape::plain;
use crate::game::Extensive;
use crate::words::{grouped, rounded};
use crate::{Game, Rational, Result};

/// The most information sets, or moves in a line of play, printed without `--all`.
const SHOWN: usize = 60;
/// In a table of games, a longer fraction is shown as a decimal.
const LONGEST_FRACTION: usize = 9;

/// Solve a game exactly: its value and optimal strategies, as fractions
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  counterfold solve kuhn\n  \
    counterfold solve textbook/exercise-4\n  counterfold solve duel -p moments=2..30")]
pub(crate) struct Args {
    /// A built-in name or a game file. A parameter may be a range, as in -p moments=2..30
    game: String,

    #[command(flatten)]
    options: GameOptions,

    /// How to solve it
    #[arg(long, value_enum, default_value = "auto", ignore_case = true)]
    method: MethodName,

    /// Print every information set, however many there are
    #[arg(long)]
    all: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum MethodName {
    /// The first of the others that suits the game
    Auto,
    /// For perfect information, with any number of players
    #[value(alias = "backward")]
    BackwardInduction,
    /// The linear program for two players with a constant sum and perfect recall
    #[value(alias = "sequence", alias = "lp")]
    SequenceForm,
    /// The linear program for matrices and imperfect recall; gives mixed strategies
    #[value(alias = "normal")]
    NormalForm,
}

impl Args {
    pub(crate) fn run(self, output: &Output) -> Result<()> {
        let definition = self.options.define(&self.game)?;
        let Some(sweep) = Sweep::of(&definition)? else {
            return self.with_solution(&definition, |solution| {
                output.result(&document(solution), || report(solution, self.all))
            });
        };
        if output.json {
            return sweep.print_list(output, |game| {
                self.with_solution(game, |solution| sweep::entry(game, &document(solution)))
            });
        }
        let rows =
            sweep.each(|game| self.with_solution(game, |solution| Ok(Summary::of(solution))))?;
        output.text(&table(&sweep, rows))
    }

    fn with_solution<T>(
        &self,
        game: &Definition,
        then: impl FnOnce(&Solution<'_>) -> Result<T>,
    ) -> Result<T> {
        let tree = game.tree()?;
        let method = match self.method {
            MethodName::Auto => Method::Auto,
            MethodName::BackwardInduction => Method::BackwardInduction,
            MethodName::SequenceForm => Method::SequenceForm,
            MethodName::NormalForm => Method::NormalForm,
        };
        then(&exact::solve(&tree, method)?)
    }
}

#[derive(Serialize)]
struct Document<S> {
    value: String,
    values: Vec<String>,
    method: String,
    note: Option<String>,
    pure_optima: Option<Vec<Vec<String>>>,
    strategy: S,
}

fn document(solution: &Solution<'_>) -> impl Serialize {
    let item = |Choice { player, infoset, actions, probabilities }| {
        json!({
            "player": player + 1,
            "infoset": infoset,
            "actions": actions,
            "probabilities": strings(&probabilities),
        })
    };
    Document {
        value: solution.values()[0].to_string(),
        values: strings(solution.values()),
        method: solution.method().to_string(),
        note: solution.caveat(),
        pure_optima: solution.pure_optima(),
        strategy: Lazy(move || solution.strategy().map(item)),
    }
}

fn report(solution: &Solution<'_>, all: bool) -> String {
    let game = solution.game();
    let how = match solution.method() {
        Method::BackwardInduction => "by backward induction",
        Method::NormalForm => "in the normal form",
        _ => "in the sequence form, and proved by best responses",
    };
    let mut lines = vec![plain(game.title()), format!("Solved {how}."), String::new()];
    for (value, player) in solution.values().iter().zip(1..) {
        lines.push(format!("Value to player {player}, in payoff units: {}", with_decimal(value)));
    }
    lines.extend(solution.caveat());
    lines.extend(line_of_play(solution));
    lines.push(String::new());
    match solution.pure_optima() {
        Some(optima) => lines
            .extend(solution.strategy().zip(optima).map(|(choice, pure)| mixture(&choice, &pure))),
        None => lines.push(behaviour_table(solution, if all { usize::MAX } else { SHOWN })),
    }
    lines.join("\n")
}

fn with_decimal(number: &Rational) -> String {
    if number.is_integer() {
        number.to_string()
    } else {
        format!("{number} ({})", rounded(number.to_f64()))
    }
}

/// The moves from the start, if they run to the end with nothing left to chance.
fn line_of_play(solution: &Solution<'_>) -> Option<String> {
    let (game, mut node, mut moves) = (solution.game(), 0, Vec::new());
    while solution.method() == Method::BackwardInduction && moves.len() <= SHOWN {
        if game.children(node).is_empty() {
            return (!moves.is_empty()).then(|| format!("Play: {}", moves.join(", ")));
        }
        let action =
            solution.probabilities_at(node, &[]).iter().position(|p| *p == Rational::ONE)?;
        moves.push(plain(&game.names_at(node)[action]));
        node = game.next(&node, action);
    }
    None
}

/// The actions that are played, with their probabilities.
fn support(choice: &Choice) -> Vec<(String, &Rational)> {
    let played = choice.actions.iter().zip(&choice.probabilities).filter(|(_, p)| !p.is_zero());
    played.map(|(action, probability)| (plain(action), probability)).collect()
}

fn mixture(choice: &Choice, pure_optima: &[String]) -> String {
    let (heading, rows): (_, Vec<Vec<String>>) = match pure_optima {
        [] => {
            let rows = support(choice)
                .into_iter()
                .map(|(name, p)| vec![String::new(), name, with_decimal(p)]);
            ("has no pure optimal strategy, and mixes", rows.collect())
        }
        _ => {
            let rows = pure_optima.iter().map(|name| vec![String::new(), plain(name)]);
            ("has a pure optimal strategy", rows.collect())
        }
    };
    let choices = if pure_optima.len() > 1 { ", any of" } else { "" };
    format!("Player {} {heading}{choices}:\n{}", choice.player + 1, columns(&rows).trim_end())
}

fn behaviour_table(solution: &Solution<'_>, most: usize) -> String {
    let game = solution.game();
    let mut order: Vec<usize> = (0..game.infosets.len()).collect();
    order.sort_by_key(|&infoset| game.infosets[infoset].player);
    let mut rows = vec![["Player", "Information set", "Plays"].map(String::from)];
    for (choice, &infoset) in solution.strategy().zip(&order).take(most) {
        let plays = support(&choice).into_iter().map(|(action, probability)| {
            match *probability == Rational::ONE {
                true => action,
                false => format!("{action} ({probability})"),
            }
        });
        let plays = plays.collect::<Vec<_>>().join(", ");
        rows.push([(choice.player + 1).to_string(), plain(&set_name(game, infoset)), plays]);
    }
    match order.len().saturating_sub(most) {
        0 => columns(&rows),
        more => format!(
            "{}... and {} more; --all or --json gives them",
            columns(&rows),
            grouped(more as u64)
        ),
    }
}

/// The key, which other commands take, and the label where the key is only a number.
fn set_name(game: &Extensive, infoset: usize) -> String {
    match (&*game.infosets[infoset].key, &*game.infosets[infoset].label) {
        ("", _) => "(start)".to_owned(),
        (key, label) if game.keys_are_numbers && !label.is_empty() => format!("{key} ({label})"),
        (key, _) => key.to_owned(),
    }
}

/// One game's row in a table.
struct Summary {
    value: String,
    /// For each player.
    optima: Vec<String>,
    /// Whether the two players have the same optimal strategies.
    symmetric: bool,
}

impl Summary {
    fn of(solution: &Solution<'_>) -> Self {
        let value = with_decimal(&solution.values()[0]);
        let Some(pure_optima) = solution.pure_optima() else {
            let mut optima = vec!["pure".to_owned(); solution.values().len()];
            for choice in
                solution.strategy().filter(|choice| !choice.probabilities.contains(&Rational::ONE))
            {
                optima[choice.player] = format!("randomises, as at {}", plain(&choice.infoset));
            }
            return Self { value, optima, symmetric: false };
        };
        let choices: Vec<Choice> = solution.strategy().collect();
        let optimum = |(choice, pure): (&Choice, &Vec<String>)| match pure.is_empty() {
            true => format!("mixed: {}", brief_mixture(choice)),
            false => format!("pure: {}", plain(&pure.join(" or "))),
        };
        let optima = choices.iter().zip(&pure_optima).map(optimum).collect();
        Self { value, optima, symmetric: exact::is_symmetric(solution.game()) }
    }
}

fn brief_mixture(choice: &Choice) -> String {
    let exact = choice.probabilities.iter().all(|p| p.to_string().len() <= LONGEST_FRACTION);
    let part = |(action, probability): (String, &Rational)| match exact {
        true => format!("{action} ({probability})"),
        false => format!("{action} ({:.4})", probability.to_f64()),
    };
    support(choice).into_iter().map(part).collect::<Vec<_>>().join(", ")
}

fn table(sweep: &Sweep<'_>, summaries: Vec<Summary>) -> String {
    let symmetric = summaries.iter().all(|summary| summary.symmetric);
    let players =
        if symmetric { 1 } else { summaries.iter().map(|s| s.optima.len()).max().unwrap_or(0) };
    let mut heading = sweep.keys.clone();
    heading.push("Value to player 1".to_owned());
    heading.extend((1..=players).map(|player| match symmetric {
        true => "Optimum, the same for both players".to_owned(),
        false => format!("Optimum of player {player}"),
    }));
    let rows = sweep.settings.iter().zip(summaries).map(|(values, summary)| {
        let settings = values.iter().map(i64::to_string);
        settings.chain([summary.value]).chain(summary.optima.into_iter().take(players)).collect()
    });
    columns(&[heading].into_iter().chain(rows).collect::<Vec<Vec<String>>>())
}
