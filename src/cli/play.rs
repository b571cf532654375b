//! `play`: a strategy plays a person, or at an ACPC dealer.

use std::collections::BTreeSet;
use std::io::{self, BufRead, Read, Write};
use std::net::{TcpStream, ToSocketAddrs};
use std::time::{Duration, SystemTime};

use serde_json::json;

use super::output::Output;
use super::score::Units;
use super::strategy_args::{OneStrategy, mix};
use crate::format::escape::plain;
use crate::listing::poker_word;
use crate::strategy::{Scene, Strategy, Table, Winnings};
use crate::words::{grouped, parse_count, rounded};
use crate::{Error, Result};

const CONNECT_TIME: Duration = Duration::from_secs(10);
const MAX_ANSWER_BYTES: u64 = 4096;

/// With no limit on hands, play stops after this many in a row that ask the person nothing.
const MAX_IDLE_HANDS: u64 = 1000;

/// Play against a strategy in the terminal, or let it play at an ACPC dealer
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  counterfold play checkpoints/leduc.cfr --hint\n  \
    counterfold play flop.cfr --acpc localhost:18791")]
pub(super) struct Args {
    /// Be a player for the ACPC dealer at this address
    #[arg(long, value_name = "HOST:PORT", conflicts_with_all = ["hint", "hands"])]
    acpc: Option<String>,

    /// Show what the strategy would do at each of your turns; `?` shows it once
    #[arg(long, alias = "hints")]
    hint: bool,

    /// Stop after N hands [default: at `quit` or the end of input]
    #[arg(long, value_name = "N", value_parser = parse_count)]
    hands: Option<u64>,

    /// The seed of the deals and of the strategy's draws [default: from the clock]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,

    #[command(flatten)]
    strategy: OneStrategy,
}

impl Args {
    pub(super) fn run(self, output: &Output) -> Result<()> {
        let strategy = self.strategy.open()?;
        // Kept within the integers that any reader of JSON holds exactly.
        let now = || SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_micros() as u64);
        let seed = self.seed.unwrap_or_else(now);
        let winnings = match &self.acpc {
            Some(address) => {
                strategy.check_acpc()?;
                strategy.play_acpc(connect(address)?, seed)?
            }
            None => self.with_a_person(&strategy, seed, output)?,
        };
        let Winnings { hands, total } = winnings;
        let mean = (hands > 0).then(|| total / hands as f64);
        output.result(
            &json!({ "hands": hands, "total": total, "value": mean, "seed": seed }),
            || {
                let (units, who) = (
                    Units(strategy.stakes()),
                    if self.acpc.is_some() { "The strategy's" } else { "Your" },
                );
                let plural = if hands == 1 { "" } else { "s" };
                let mean = mean.map(|mean| format!(", or {} a hand", units.amount(mean)));
                format!(
                    "{who} score after {} hand{plural}: {}{}",
                    grouped(hands),
                    signed(total),
                    mean.unwrap_or_default()
                )
            },
        )
    }

    fn with_a_person(&self, strategy: &Strategy, seed: u64, output: &Output) -> Result<Winnings> {
        let mut table = strategy.table(seed)?;
        // Standard output is kept for the one document.
        let screen: Box<dyn Write> =
            if output.json { Box::new(io::stderr()) } else { Box::new(io::stdout()) };
        let mut terminal = Terminal { screen, is_open: true, always_hints: self.hint };
        terminal.say(&format!(
            "{}, seed {seed}. Type an action or its number, ? for a hint, or quit.",
            strategy.title()
        ));
        let mut idle = 0;
        while terminal.is_open
            && self.hands.map_or(idle < MAX_IDLE_HANDS, |most| table.winnings().hands < most)
        {
            idle = if terminal.play_hand(&mut table)? { 0 } else { idle + 1 };
        }
        terminal.show("\n");
        Ok(table.winnings())
    }
}

fn connect(address: &str) -> Result<TcpStream> {
    let places = address.trim().to_socket_addrs().map_err(|error| {
        Error::Invalid(format!("--acpc {address}: {error}; write it like localhost:18791"))
    })?;
    let mut outcome = Err(io::ErrorKind::NotFound.into());
    for place in places {
        outcome = outcome.or_else(|_: io::Error| TcpStream::connect_timeout(&place, CONNECT_TIME));
    }
    let connection =
        outcome.and_then(|connection| connection.set_nodelay(true).map(|()| connection));
    connection.map_err(Error::io(format!("connect to a dealer at {address}")))
}

fn signed(amount: f64) -> String {
    format!("{}{}", if amount > 0.0 { "+" } else { "" }, rounded(amount))
}

struct Terminal {
    screen: Box<dyn Write>,
    /// False once the person has left.
    is_open: bool,
    always_hints: bool,
}

impl Terminal {
    fn show(&mut self, text: &str) {
        self.is_open &=
            self.screen.write_all(text.as_bytes()).and_then(|()| self.screen.flush()).is_ok();
    }

    fn say(&mut self, line: &str) {
        self.show(&format!("{}\n", plain(line)));
    }

    /// Says whether the person had a choice in it.
    fn play_hand(&mut self, table: &mut Table) -> Result<bool> {
        let number = table.winnings().hands + 1;
        let mut scene = table.scene()?;
        self.show(&format!("\nHand {number}: you are player {}.\n", scene.seat + 1));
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
        let hint = format!("Hint: {}", mix(&scene.actions, &scene.hint));
        let is_numbered = has_numbers(&scene.actions);
        let label = |(n, action)| {
            if is_numbered { format!("[{n}] {action}") } else { String::clone(action) }
        };
        let menu: Vec<_> = (1..).zip(&scene.actions).map(label).collect();
        if self.always_hints {
            self.say(&hint);
        }
        while self.is_open {
            self.show(&format!("{} > ", plain(&menu.join("  "))));
            let mut bytes = Vec::new();
            let read = io::stdin().lock().take(MAX_ANSWER_BYTES).read_until(b'\n', &mut bytes);
            read.map_err(Error::io("read your answer"))?;
            let answer = String::from_utf8_lossy(&bytes).trim().to_lowercase();
            match (choice(&answer, &scene.actions), answer.as_str()) {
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
fn choice(answer: &str, actions: &[String]) -> Option<usize> {
    let only = |fits: &dyn Fn(&str) -> bool| {
        let mut fitting = (0..actions.len()).filter(|&index| fits(&actions[index].to_lowercase()));
        fitting.next().filter(|_| fitting.next().is_none() && !answer.is_empty())
    };
    let number =
        answer.trim_matches(['[', ']']).parse::<usize>().ok().filter(|_| has_numbers(actions));
    number
        .and_then(|number| number.checked_sub(1))
        .filter(|&index| index < actions.len())
        .or_else(|| only(&|name| name == answer))
        .or_else(|| only(&|name| Some(name) == poker_word(answer)))
        .or_else(|| only(&|name| name.starts_with(answer)))
}
