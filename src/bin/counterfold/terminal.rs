//! The dialogue with a person who plays.

use std::collections::BTreeSet;
use std::io::{self, BufRead, Read, Write};

use counterfold::format::escape::plain;
use counterfold::strategy::{Scene, Table};
use counterfold::words::rounded;
use counterfold::{Error, Result};

use super::output::Output;
use super::printable::Printable;
use super::strategy_args::mix;

const MAX_ANSWER_BYTES: u64 = 4096;

pub(crate) fn signed(amount: f64) -> String {
    format!("{}{}", if amount > 0.0 { "+" } else { "" }, rounded(amount))
}

pub(crate) struct Terminal {
    screen: Printable<Box<dyn Write>>,
    /// False once the person has left.
    pub is_open: bool,
    always_hints: bool,
}

impl Terminal {
    pub(crate) fn new(output: &Output, always_hints: bool) -> Self {
        // Under `--json`, standard output is kept for the one document.
        let screen: Box<dyn Write> =
            if output.json { Box::new(io::stderr()) } else { Box::new(io::stdout()) };
        Self { screen: Printable(screen), is_open: true, always_hints }
    }

    pub(crate) fn show(&mut self, text: &str) {
        self.is_open &=
            self.screen.write_all(text.as_bytes()).and_then(|()| self.screen.flush()).is_ok();
    }

    pub(crate) fn say(&mut self, line: &str) {
        self.show(&format!("{}\n", plain(line)));
    }

    /// Says whether the person had a choice in it.
    pub(crate) fn play_hand(&mut self, table: &mut Table) -> Result<bool> {
        let number = table.winnings().hands + 1;
        let mut scene = table.scene()?;
        self.show(&format!("\nHand {number}: you are {}.\n", table.seat_name(&scene)));
        let has_choice = scene.payoff.is_none();
        loop {
            scene.news.iter().for_each(|line| self.say(line));
            if let Some(payoff) = scene.payoff {
                self.say(&format!(
                    "Result {}. Score {}.",
                    signed(payoff),
                    signed(table.winnings().total)
                ));
                return Ok(has_choice);
            }
            let Some(action) = self.ask(&scene)? else {
                self.is_open = false;
                return Ok(true);
            };
            table.act(action)?;
            scene = table.scene()?;
        }
    }

    /// `None` if the person leaves.
    fn ask(&mut self, scene: &Scene) -> Result<Option<usize>> {
        let hint = format!("Hint: {}", mix(&scene.labels, &scene.hint));
        let is_numbered = has_numbers(&scene.actions);
        let label = |(n, action)| {
            if is_numbered { format!("[{n}] {action}") } else { String::clone(action) }
        };
        let menu: Vec<_> = (1..).zip(&scene.labels).map(label).collect();
        if self.always_hints {
            self.say(&hint);
        }
        while self.is_open {
            self.show(&format!("{} > ", plain(&menu.join("  "))));
            let mut bytes = Vec::new();
            let read = io::stdin().lock().take(MAX_ANSWER_BYTES).read_until(b'\n', &mut bytes);
            read.map_err(Error::io("read your answer"))?;
            let answer = String::from_utf8_lossy(&bytes).trim().to_lowercase();
            match (choice(&answer, scene), answer.as_str()) {
                _ if bytes.is_empty() => break,
                (_, "q" | "quit" | "exit") if !is_named(&answer, &scene.actions) => break,
                (_, "?" | "h" | "hint") if !is_named(&answer, &scene.actions) => self.say(&hint),
                (Some(action), _) => return Ok(Some(action)),
                (None, _) => {
                    self.say("That is not on offer. Type an action or its number, ? or quit.")
                }
            }
        }
        Ok(None)
    }
}

/// Whether the menu is numbered. It is not where distinct names are themselves numbers.
fn has_numbers(actions: &[String]) -> bool {
    let is_distinct = BTreeSet::from_iter(actions).len() == actions.len();
    !is_distinct || actions.iter().all(|action| action.parse::<usize>().is_err())
}

fn is_named(answer: &str, actions: &[String]) -> bool {
    actions.iter().any(|action| action.to_lowercase() == answer)
}

/// The action that `answer` names: by its name, its number in the menu, or its first letters.
fn choice(answer: &str, scene: &Scene) -> Option<usize> {
    let actions = &scene.actions;
    let number =
        answer.trim_matches(['[', ']']).parse::<usize>().ok().filter(|_| has_numbers(actions));
    number
        .and_then(|number| number.checked_sub(1))
        .filter(|&index| index < actions.len())
        .or_else(|| scene.action_named(answer))
}
