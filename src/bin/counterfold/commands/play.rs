//! `play`: a strategy plays a person, or at an ACPC dealer.

use std::io;
use std::net::{TcpStream, ToSocketAddrs};
use std::time::{Duration, SystemTime};

use counterfold::strategy::{Mistake, Review, Strategy, Winnings};
use counterfold::words::{grouped, parse_count};
use counterfold::{Error, Result};
use serde_json::{Value, json};

use crate::output::{Output, columns};
use crate::score::Units;
use crate::strategy_args::{OneStrategy, Resolve};
use crate::terminal::{Terminal, signed};

const CONNECT_TIME: Duration = Duration::from_secs(10);

/// With no limit on hands, play stops after this many in a row that ask the person nothing.
const MAX_IDLE_HANDS: u64 = 1000;

/// Play against a strategy in the terminal, or let it play at an ACPC dealer
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  counterfold play checkpoints/leduc.cfr --hint\n  \
    counterfold play flop.cfr --acpc localhost:18791")]
pub(crate) struct Args {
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
    resolve: Resolve,

    #[command(flatten)]
    strategy: OneStrategy,
}

impl Args {
    pub(crate) fn run(self, output: &Output) -> Result<()> {
        let strategy = self.resolve.apply(self.strategy.open()?)?;
        // Kept within the integers that any reader of JSON holds exactly.
        let now = || SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_micros() as u64);
        let seed = self.seed.unwrap_or_else(now);
        let (winnings, review) = match &self.acpc {
            Some(address) => {
                strategy.check_acpc()?;
                (strategy.play_acpc(connect(address)?, seed)?, None)
            }
            None => self
                .with_a_person(&strategy, seed, output)
                .map(|(won, review)| (won, Some(review)))?,
        };
        let (hands, total, mean) = (winnings.hands, winnings.total, winnings.mean());
        let mut document = json!({ "hands": hands, "total": total, "value": mean, "seed": seed });
        if let Value::Object(keys) = json!(review) {
            keys.into_iter().for_each(|(key, value)| document[key] = value);
        }
        output.result(&document, || {
            let whose = if self.acpc.is_some() { "The strategy's" } else { "Your" };
            let plural = if hands == 1 { "" } else { "s" };
            let amount = |mean| format!(", or {} a hand", Units(strategy.stakes()).amount(mean));
            let (hands, mean) = (grouped(hands), mean.map(amount).unwrap_or_default());
            let review =
                review.as_ref().map(|review| review_text(review, &strategy)).unwrap_or_default();
            format!("{whose} score after {hands} hand{plural}: {}{mean}\n{review}", signed(total))
        })
    }

    fn with_a_person(
        &self,
        strategy: &Strategy,
        seed: u64,
        output: &Output,
    ) -> Result<(Winnings, Review)> {
        let mut table = strategy.table(seed)?;
        let mut terminal = Terminal::new(output, self.hint);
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
        if strategy.resolved_street().is_some() {
            terminal.say("Valuing your decisions, which solves their subgames again.");
        }
        Ok((table.winnings(), table.review()?))
    }
}

fn review_text(review: &Review, strategy: &Strategy) -> String {
    let (units, mut text) = (Units(strategy.stakes()), String::new());
    let count = |n: u64| format!("{} decision{}", grouped(n), if n == 1 { "" } else { "s" });
    if review.decisions > 0 {
        let sampled = if review.sampled { ", by sampled values" } else { "" };
        let (lost, decisions) = (units.amount(review.ev_lost), count(review.decisions));
        text += &format!("EV given up against the best actions: {lost} in {decisions}{sampled}\n");
    }
    if review.unvalued > 0 {
        text += &format!("The game is too large to value {}.\n", count(review.unvalued));
    }
    let row = |Mistake { hand, infoset, chosen, best, loss, .. }: &Mistake| {
        let labels = strategy.labels(infoset, &[chosen.clone(), best.clone()]);
        [vec![hand.to_string(), infoset.clone()], labels, vec![units.amount(*loss)]].concat()
    };
    if !review.costliest.is_empty() {
        let heading = ["Hand", "Information set", "You chose", "Best", "Loss"].map(String::from);
        let rows: Vec<_> =
            std::iter::once(heading.into()).chain(review.costliest.iter().map(row)).collect();
        text += &format!("\nYour costliest decisions\n{}", columns(&rows));
    }
    text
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
