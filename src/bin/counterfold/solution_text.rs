//! Exact solutions as text for the terminal.

use counterfold::catalog::Sweep;
use counterfold::exact::{Belief, Choice, Equilibrium, Method, Solution};
use counterfold::format::escape::plain;
use counterfold::game::Extensive;
use counterfold::words::{grouped, rounded};
use counterfold::{Game, Rational};

use super::output::columns;

/// The most information sets, moves in a line of play, or nodes in a belief, printed without `--all`.
const SHOWN: usize = 60;
/// In a table of games or of beliefs, a longer fraction is shown as a decimal.
const LONGEST_FRACTION: usize = 9;

pub(crate) const ONLY_PURE: &str = "With more than two players only the pure equilibria are listed; \
    with perfect recall, `train` looks for a mixed one and measures how near it comes.";

/// One equilibrium, with its values and beliefs.
pub(crate) fn report(solution: &Solution<'_>, all: bool) -> String {
    let (game, most) = (solution.game(), if all { usize::MAX } else { SHOWN });
    let is_general_sum = || game.nearly_constant_sum().is_none();
    let mut lines = vec![
        match solution.method() {
            Method::BackwardInduction => "Solved by backward induction.".to_owned(),
            _ if is_general_sum() => {
                "Solved by Lemke's method, and proved by best responses. This is one \
            equilibrium; --equilibria all lists any others."
                    .to_owned()
            }
            Method::NormalForm => "Solved in the normal form.".to_owned(),
            _ => "Solved in the sequence form, and proved by best responses.".to_owned(),
        },
        String::new(),
    ];
    for (player, value) in solution.values().iter().enumerate() {
        let (player, value) = (plain(&game.player_label(player)), with_decimal(value));
        lines.push(format!("Value to player {player}, in payoff units: {value}"));
    }
    lines.extend(solution.caveat());
    let play = solution.line_of_play().filter(|moves| (1..=SHOWN).contains(&moves.len()));
    lines.extend(
        play.filter(|_| !game.is_simultaneous())
            .map(|moves| format!("Play: {}", plain(&moves.join(", ")))),
    );
    lines.push(String::new());
    match solution.pure_optima() {
        Some(optima) => {
            lines.extend(
                solution.strategy().zip(optima).map(|(choice, pure)| optimum(game, &choice, &pure)),
            );
        }
        None => lines.push(strategy_table(solution, most)),
    }
    lines.extend(belief_table(solution, most).map(|table| format!("\n{table}")));
    lines.join("\n")
}

/// Every equilibrium in turn.
pub(crate) fn list(game: &Extensive, equilibria: &[Equilibrium<'_>], all: bool) -> String {
    let most = if all { usize::MAX } else { SHOWN };
    let kind = if game.players() == 2 { "extreme" } else { "pure" };
    let mut lines = vec![match equilibria.len() {
        0 => "There is no pure equilibrium.".to_owned(),
        1 => format!("There is 1 {kind} equilibrium, proved by best responses."),
        count => format!("There are {count} {kind} equilibria, each proved by best responses."),
    }];
    lines.extend((game.players() > 2).then(|| ONLY_PURE.to_owned()));
    lines.extend(game.note_on_sums().filter(|_| game.nearly_constant_sum().is_none()));
    let is_tree = !game.is_simultaneous();
    for (number, Equilibrium { solution, subgame_perfect, .. }) in (1..).zip(equilibria) {
        let values: Vec<String> = solution.values().iter().map(Rational::to_string).collect();
        let verdict = match subgame_perfect {
            Some(true) if is_tree => " It is subgame perfect.",
            Some(true) => "",
            Some(false) => " It is not subgame perfect.",
            None => " Whether it is subgame perfect could not be decided.",
        };
        lines.push(format!("\nEquilibrium {number} pays {}.{verdict}", values.join(", ")));
        lines.push(strategy_table(solution, most));
        lines.extend(belief_table(solution, most));
    }
    lines.join("\n") + "\n"
}

fn with_decimal(number: &Rational) -> String {
    if number.is_integer() {
        number.to_string()
    } else {
        format!("{number} ({})", rounded(number.to_f64()))
    }
}

/// The names that have a probability above 0, each with it.
fn support<'a>(names: &[String], probabilities: &'a [Rational]) -> Vec<(String, &'a Rational)> {
    let played = names.iter().zip(probabilities).filter(|(_, p)| !p.is_zero());
    played.map(|(name, probability)| (plain(name), probability)).collect()
}

/// A player's optimal strategy in a matrix with a constant sum.
fn optimum(game: &Extensive, choice: &Choice, pure_optima: &[String]) -> String {
    let (heading, rows): (_, Vec<Vec<String>>) = match pure_optima {
        [] => {
            let played = support(&choice.actions, &choice.probabilities).into_iter();
            let rows = played.map(|(name, p)| vec![String::new(), name, with_decimal(p)]);
            ("has no pure optimal strategy, and mixes", rows.collect())
        }
        _ => {
            let rows = pure_optima.iter().map(|name| vec![String::new(), name.clone()]);
            ("has a pure optimal strategy", rows.collect())
        }
    };
    let choices = if pure_optima.len() > 1 { ", any of" } else { "" };
    let player = plain(&game.player_label(choice.player));
    format!("Player {player} {heading}{choices}:\n{}", columns(&rows).trim_end())
}

fn strategy_table(solution: &Solution<'_>, most: usize) -> String {
    let (game, is_mixed) = (solution.game(), solution.method() == Method::NormalForm);
    let row = |player: String, set: String, plays: String| {
        if is_mixed { vec![player, plays] } else { vec![player, set, plays] }
    };
    let mut rows = vec![row("Player".into(), "Information set".into(), "Plays".into())];
    for choice in solution.strategy().take(most) {
        let plays = support(&choice.actions, &choice.probabilities).into_iter();
        let plays = plays.map(
            |(action, p)| if *p == Rational::ONE { action } else { format!("{action} ({p})") },
        );
        rows.push(row(
            game.player_label(choice.player),
            choice.name.clone(),
            plays.collect::<Vec<_>>().join(", "),
        ));
    }
    let sets = if is_mixed { game.players() } else { game.infoset_counts().iter().sum() };
    match sets.saturating_sub(most) {
        0 => columns(&rows).trim_end().to_owned(),
        more => format!(
            "{}... and {} more; --all or --json gives them",
            columns(&rows),
            grouped(more as u64)
        ),
    }
}

fn belief_table(solution: &Solution<'_>, most: usize) -> Option<String> {
    let row = |belief: Belief| {
        let believed = match &belief.probabilities {
            None => "never reached, so Bayes' rule gives no belief".to_owned(),
            Some(probabilities) => brief_mixture(&belief.histories, probabilities, most),
        };
        [solution.game().player_label(belief.player), belief.name, believed]
    };
    let (mut beliefs, heading) = (solution.beliefs(), ["Player", "Information set", "Believes"]);
    let rows = [heading.map(String::from)].into_iter().chain(beliefs.by_ref().take(most).map(row));
    let rows: Vec<_> = rows.collect();
    let more = beliefs.next().map_or("", |_| "... and more; --all or --json gives them");
    (rows.len() > 1).then(|| (columns(&rows) + more).trim_end().to_owned())
}

/// At `most` so many of the names that have a probability, each with it.
fn brief_mixture(names: &[String], probabilities: &[Rational], most: usize) -> String {
    let exact = probabilities.iter().all(|p| p.to_string().len() <= LONGEST_FRACTION);
    let part = |(name, probability): &(String, &Rational)| match exact {
        true => format!("{name} ({probability})"),
        false => format!("{name} ({:.4})", probability.to_f64()),
    };
    let support = support(names, probabilities);
    let parts =
        support.iter().take(most).map(part).chain(support.get(most).map(|_| "...".to_owned()));
    parts.collect::<Vec<_>>().join(", ")
}

/// One game's row in a table.
pub(crate) struct Summary {
    value: String,
    /// For each player.
    optima: Vec<String>,
    /// Whether the two players have the same optimal strategies.
    symmetric: bool,
}

impl Summary {
    pub(crate) fn of(solution: &Solution<'_>) -> Self {
        let value = with_decimal(&solution.values()[0]);
        let Some(pure_optima) = solution.pure_optima() else {
            let mut optima = vec!["pure".to_owned(); solution.values().len()];
            for choice in
                solution.strategy().filter(|choice| !choice.probabilities.contains(&Rational::ONE))
            {
                optima[choice.player] = match solution.method() {
                    Method::NormalForm => format!(
                        "mixed: {}",
                        brief_mixture(&choice.actions, &choice.probabilities, SHOWN)
                    ),
                    _ => format!("randomises, as at {}", plain(&choice.infoset)),
                };
            }
            return Self { value, optima, symmetric: false };
        };
        let choices: Vec<Choice> = solution.strategy().collect();
        let optimum = |(choice, pure): (&Choice, &Vec<String>)| match pure.is_empty() {
            true => format!(
                "mixed: {}",
                brief_mixture(&choice.actions, &choice.probabilities, usize::MAX)
            ),
            false => format!("pure: {}", plain(&pure.join(" or "))),
        };
        let optima = choices.iter().zip(&pure_optima).map(optimum).collect();
        Self { value, optima, symmetric: solution.game().is_symmetric() }
    }
}

pub(crate) fn table(sweep: &Sweep<'_>, summaries: Vec<Summary>) -> String {
    let symmetric = summaries.iter().all(|summary| summary.symmetric);
    let players =
        if symmetric { 1 } else { summaries.iter().map(|s| s.optima.len()).max().unwrap_or(0) };
    let mut heading = sweep.keys().to_vec();
    heading.push("Value to player 1".to_owned());
    heading.extend((1..=players).map(|player| match symmetric {
        true => "Optimum, the same for both players".to_owned(),
        false => format!("Optimum of player {player}"),
    }));
    let rows = sweep.settings().iter().zip(summaries).map(|(values, summary)| {
        let settings = values.iter().map(i64::to_string);
        settings.chain([summary.value]).chain(summary.optima.into_iter().take(players)).collect()
    });
    columns(&[heading].into_iter().chain(rows).collect::<Vec<Vec<String>>>())
}
