//! The answer to a query, as text. In poker it shows EV as players know it, where a fold is worth 0.

use counterfold::strategy::{Advice, Beliefs, PokerAdvice};
use counterfold::words::{Columns, percent, rounded};

use crate::output::columns;

/// `seats` are the names of the players.
pub(crate) fn summary(advice: &Advice, seats: &[String]) -> String {
    let is_dealing = advice.poker.as_ref().is_some_and(|poker| poker.runouts.is_some());
    let role = if is_dealing { "Figures for" } else { "To act" };
    let mut facts = vec![[role.into(), seats[advice.player].clone()]];
    match &advice.poker {
        Some(poker) => facts.extend(PokerText { advice, poker }.facts()),
        None => facts.extend(advice.infoset.clone().map(|key| ["Information set".into(), key])),
    }
    facts.extend(advice.reach.map(|reach| ["Reached".into(), how_often(reach, advice)]));
    let tables = match &advice.poker {
        Some(poker) => PokerText { advice, poker }.actions(),
        None => {
            action_table(advice) + &advice.beliefs.as_ref().map(belief_table).unwrap_or_default()
        }
    };
    format!("{}\n{tables}", columns(&facts))
}

/// The tables of any combos, categories and runouts.
pub(crate) fn lists(advice: &Advice, seats: &[String]) -> Vec<String> {
    let Some(poker) = &advice.poker else { return Vec::new() };
    let text = PokerText { advice, poker };
    [text.categories(), text.combos(), text.runouts(seats)].into_iter().flatten().collect()
}

fn how_often(reach: f64, advice: &Advice) -> String {
    let with_hand = advice.poker.as_ref().and_then(|poker| poker.hand_reach);
    let with_hand = with_hand.map(|reach| format!(", and {} with this hand", percent(reach)));
    format!("{} of the time{}", percent(reach), with_hand.unwrap_or_default())
}

fn action_table(advice: &Advice) -> String {
    let mut rows = vec![vec!["Action".to_owned(), "Probability".into()]];
    let actions = advice.actions.iter().zip(&advice.probabilities);
    rows.extend(actions.map(|(action, &p)| vec![action.clone(), format!("{:>11}", percent(p))]));
    if let Some(values) = &advice.values {
        rows[0].push("Expected value".into());
        rows[1..].iter_mut().zip(values).for_each(|(row, &value)| row.push(rounded(value)));
    }
    columns(&rows)
}

fn belief_table(beliefs: &Beliefs) -> String {
    const SHOWN: usize = 60;
    let probabilities = match (&beliefs.histories[..], &beliefs.probabilities) {
        ([_], _) => return String::new(),
        (_, None) => return "\nPlay never comes here, so Bayes' rule gives no belief.\n".into(),
        (_, Some(probabilities)) => probabilities,
    };
    let mut rows = vec![["History".to_owned(), "Belief".into()]];
    let believed = beliefs.histories.iter().zip(probabilities).take(SHOWN);
    rows.extend(believed.map(|(history, &p)| [history.clone(), format!("{:>6}", percent(p))]));
    let more = if probabilities.len() > SHOWN { "... and more; --json gives them\n" } else { "" };
    format!("\n{}{more}", columns(&rows))
}

/// A table whose first `words` columns are text and the rest figures. Empty columns are left out.
fn table(heading: Vec<String>, words: usize, rows: impl Iterator<Item = Vec<String>>) -> String {
    let mut rows: Vec<_> = std::iter::once(heading).chain(rows).collect();
    let is_used = |column: usize| rows[1..].iter().any(|row| !row[column].is_empty());
    let used: Vec<_> = (0..rows[0].len()).map(|column| column < words || is_used(column)).collect();
    let left = Columns::fit(rows.iter().map(|row| &row[..words]));
    for row in &mut rows {
        let figures =
            row.iter().zip(&used).skip(words).filter(|cell| *cell.1).map(|cell| cell.0.clone());
        *row = std::iter::once(left.line(&row[..words], "  ")).chain(figures).collect();
    }
    let layout = Columns::fit(&rows).with_figures(true);
    rows.iter().map(|row| format!("{}\n", layout.line(row, "  ").trim_end())).collect()
}

fn share(figure: Option<f64>) -> String {
    figure.map_or_else(String::new, |figure| format!("{:.1}%", 100.0 * figure))
}

struct PokerText<'a> {
    advice: &'a Advice,
    poker: &'a PokerAdvice,
}

impl PokerText<'_> {
    /// With the decimals that show a ten-thousandth of the pot.
    fn chips(&self, chips: f64) -> String {
        let decimals = (3.0 - self.poker.pot.log10().floor()).clamp(0.0, 8.0) as usize;
        let text = format!("{chips:.decimals$}");
        if text.parse() == Ok(0.0) { text.replace('-', "") } else { text }
    }

    fn ev(&self, value: Option<f64>) -> String {
        value.map_or_else(String::new, |value| self.chips(value + self.poker.invested))
    }

    fn of_pot(&self, value: Option<f64>) -> String {
        let part = value.map(|value| (value + self.poker.invested) / self.poker.pot);
        share(part.map(|part| if part.abs() < 5e-4 { 0.0 } else { part }))
    }

    fn mix(&self, probabilities: &[f64]) -> impl Iterator<Item = String> {
        (0..self.poker.labels.len()).map(|action| share(probabilities.get(action).copied()))
    }

    fn facts(&self) -> Vec<[String; 2]> {
        let Self { advice, poker } = self;
        let history = if poker.history.is_empty() { "none yet" } else { &poker.history };
        let mut pot = format!("{} chips", rounded(poker.pot));
        if poker.to_call > 0.0 {
            pot += &format!(
                ", {} to call: pot odds {}",
                rounded(poker.to_call),
                percent(poker.pot_odds)
            );
        }
        let equity = |equity| match poker.equity_error {
            0.0 => format!("{} against the opponent's range", percent(equity)),
            error => format!(
                "{} ± {} against the opponent's range (sampled)",
                percent(equity),
                percent(error)
            ),
        };
        let ev = |value| {
            format!(
                "{} chips{}, or {} of the pot",
                self.ev(value),
                self.error(),
                self.of_pot(value)
            )
        };
        let facts = [
            ("Betting", Some(format!("{history} ({})", poker.street))),
            ("Board", Some(poker.board.clone()).filter(|board| !board.is_empty())),
            ("Hand", Some(poker.hand.clone().unwrap_or_else(|| "the whole range".into()))),
            ("Pot", Some(pot)),
            ("Equity", poker.equity.map(equity)),
            ("EV", advice.value.map(|value| ev(Some(value)))),
        ];
        facts.into_iter().filter_map(|(label, text)| Some([label.into(), text?])).collect()
    }

    fn error(&self) -> String {
        let error = self.advice.value_error;
        if error > 0.0 { format!(" ± {}", self.chips(error)) } else { String::new() }
    }

    fn actions(&self) -> String {
        let Self { advice, poker } = self;
        if poker.labels.is_empty() {
            return String::new();
        }
        let heading = ["Action", "Frequency", &format!("EV{}", self.error()), "Of the pot"];
        let row = |(action, label): (usize, &String)| {
            let value = advice.values.as_ref().map(|values| values[action]);
            let frequency = advice.probabilities.get(action).map(|&p| percent(p));
            vec![label.clone(), frequency.unwrap_or_default(), self.ev(value), self.of_pot(value)]
        };
        table(heading.map(String::from).into(), 1, poker.labels.iter().enumerate().map(row))
    }

    /// `first`, and then each action's name without its part of the pot.
    fn heading(&self, first: &[&str]) -> Vec<String> {
        let actions = self.poker.labels.iter().filter_map(|label| label.split(" (").next());
        first.iter().copied().chain(actions).map(String::from).collect()
    }

    fn categories(&self) -> Option<String> {
        let rows = self.poker.categories.as_ref()?.iter().map(|own| {
            let cells =
                [own.name.into(), percent(own.weight), share(own.equity), self.ev(own.value)];
            cells.into_iter().chain(self.mix(&own.probabilities)).collect()
        });
        Some(table(self.heading(&["Category", "Weight", "Equity", "EV"]), 1, rows))
    }

    fn combos(&self) -> Option<String> {
        let rows = self.poker.combos.as_ref()?.iter().map(|own| {
            let kinds = [&[own.made], &own.draws[..]].concat().join(", ");
            let weight = format!("{:.2}%", 100.0 * own.weight);
            let cells = [own.hand.clone(), kinds, weight, share(own.equity), self.ev(own.value)];
            let actions = 0..self.poker.labels.len();
            let values = actions.map(|action| self.ev(own.values.as_ref().map(|all| all[action])));
            cells.into_iter().chain(self.mix(&own.probabilities)).chain(values).collect()
        });
        let mut heading = self.heading(&["Hand", "Category", "Weight", "Equity", "EV"]);
        heading.extend(self.heading(&[]).iter().map(|action| format!("EV {action}")));
        Some(table(heading, 2, rows))
    }

    fn runouts(&self, seats: &[String]) -> Option<String> {
        let rows = self.poker.runouts.as_ref()?.iter().map(|own| {
            let equities = [0, 1].map(|player| share(own.equity.map(|both| both[player])));
            let values = [0, 1].map(|player| self.ev(own.value.map(|both| both[player])));
            let cells = [own.card.clone(), format!("{:.2}%", 100.0 * own.probability)].into_iter();
            cells.chain(equities).chain(values).chain(self.mix(&own.probabilities)).collect()
        });
        let figures =
            ["Equity", "EV"].map(|figure| [0, 1].map(|p| format!("{figure} {}", seats[p])));
        let first =
            ["Card", "Chance"].into_iter().chain(figures.as_flattened().iter().map(|f| &**f));
        Some(table(self.heading(&first.collect::<Vec<_>>()), 1, rows))
    }
}
