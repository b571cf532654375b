//! The .efg reader, which takes Gambit's files and OpenSpiel's.

use rustc_hash::FxHashMap;

use crate::format::gambit::Tokens;
use crate::game::Extensive;
use crate::game::extensive::{Builder, Node, normalise};
use crate::{Error, Game, Rational, Result};

const NODE_KINDS: [&str; 3] = ["c", "p", "t"];

/// Reads a game in Gambit's .efg format. `file` is the name that errors give.
///
/// An information set's key is its number in the file.
///
/// ```
/// let text = r#"EFG 2 R "Take it" { "Ann" }
///     p "" 1 1 "" { "take" "leave" } 0
///     t "" 1 "" { 1/2 }
///     t "" 0"#;
/// let game = counterfold::format::read_efg("take.efg", text)?;
/// assert_eq!(game.infoset_counts(), [1]);
/// # Ok::<(), counterfold::Error>(())
/// ```
pub fn read_efg(file: &str, text: &str) -> Result<Extensive> {
    read(Tokens::new(file, text), u64::MAX)
}

/// The same, in at most `memory` bytes.
pub(crate) fn read(mut tokens: Tokens<'_>, memory: u64) -> Result<Extensive> {
    let mut builder = tokens.header("EFG", "2")?.within(memory);
    builder.set_comment(tokens.optional_string()?);
    let (lotteries, outcomes) = Default::default();
    let mut reader = Reader { tokens, builder, lotteries, outcomes, path: Vec::new() };
    while !reader.builder.is_complete() {
        let start = reader.tokens.offset();
        reader.node().map_err(|error| reader.tokens.locate(start, error))?;
    }
    reader.refuse_further_nodes()?;
    Ok(reader.builder.finish())
}

struct Reader<'a> {
    tokens: Tokens<'a>,
    builder: Builder,
    /// The action list of each numbered set of chance.
    lotteries: FxHashMap<u64, u32>,
    /// The stored payoffs of each numbered outcome.
    outcomes: FxHashMap<u64, u32>,
    /// For each node that awaits children: how many, and what the outcomes above them add up to.
    path: Vec<(usize, Option<u32>)>,
}

impl Reader<'_> {
    fn node(&mut self) -> Result<()> {
        let what = "a node (c, p or t), since each action needs one";
        let kind = NODE_KINDS[self.tokens.keyword(&NODE_KINDS, what)?];
        self.tokens.string("the node's name")?;
        let node = match kind {
            "c" => Some(Node::Chance { action_list: self.lottery()? }),
            "p" => Some(Node::Decision { infoset: self.infoset()? }),
            _ => None,
        };
        let own = self.outcome()?;
        let paid = match (self.paid_above(), own) {
            (Some(above), Some(own)) => Some(self.add(above, own)?),
            (above, own) => above.or(own),
        };
        match (node, paid) {
            (Some(node), _) => {
                self.builder.push(node)?;
                let game = self.builder.game();
                self.path.push((game.children(game.nodes.len() - 1).len(), paid));
                Ok(())
            }
            (None, Some(outcome)) => self.builder.push(Node::Leaf { outcome }),
            (None, None) => self.builder.push_leaf(&vec![Rational::ZERO; self.players()]),
        }
    }

    fn players(&self) -> usize {
        self.builder.game().players()
    }

    /// Takes the next child's place under its parent.
    fn paid_above(&mut self) -> Option<u32> {
        let (awaited, paid) = self.path.pop()?;
        if awaited > 1 {
            self.path.push((awaited - 1, paid));
        }
        paid
    }

    fn add(&mut self, first: u32, second: u32) -> Result<u32> {
        let pairs = self.builder.outcome(first).iter().zip(self.builder.outcome(second));
        let sum: Vec<Rational> = pairs.map(|(first, second)| first + second).collect();
        sum.iter().try_for_each(Rational::check_size)?;
        self.builder.add_outcome(&sum)
    }

    fn lottery(&mut self) -> Result<u32> {
        let number = self.tokens.integer("the number of chance's information set")?;
        self.tokens.optional_string()?;
        let start = self.tokens.offset();
        let mut stated = None;
        if self.tokens.skip('{') {
            let items = self.tokens.items(|tokens| {
                Ok((tokens.string("`}` or an action's name")?, tokens.number("a probability")?))
            })?;
            let (names, mut probabilities): (_, Vec<_>) = items.into_iter().unzip();
            normalise(&mut probabilities).map_err(|error| self.tokens.locate(start, error))?;
            stated = Some(self.builder.add_action_list(names, probabilities)?);
        }
        define(&mut self.lotteries, number, stated, "chance's information set")
    }

    fn infoset(&mut self) -> Result<u32> {
        let (start, players) = (self.tokens.offset(), self.players());
        let player = self.tokens.integer("the player's number")?;
        if !(1..=players as u64).contains(&player) {
            let message = format!("there is no player {player}; the header names {players}");
            return Err(self.tokens.error(start, message));
        }
        let key = self.tokens.integer("the information set's number")?.to_string();
        let label = self.tokens.optional_string()?;
        let actions = self.tokens.at('{').then(|| self.tokens.names("the actions")).transpose()?;
        let what = || format!("player {player}'s information set {key}");
        match (self.builder.find_infoset(player as usize - 1, &key), actions) {
            (None, None) => Err(undefined(&what())),
            (None, Some(actions)) => {
                self.builder.add_infoset(player as usize - 1, &key, &label, actions)
            }
            (Some(infoset), None) => Ok(infoset),
            (Some(infoset), Some(actions)) => self
                .builder
                .offers(infoset, actions)
                .then_some(infoset)
                .ok_or_else(|| differs(&what())),
        }
    }

    fn outcome(&mut self) -> Result<Option<u32>> {
        let number = self.tokens.integer("an outcome's number, or 0 for none")?;
        self.tokens.optional_string()?;
        let mut stated = None;
        if self.tokens.skip('{') {
            if number == 0 {
                let message = "outcome 0 pays nothing; give these payoffs a number from 1";
                return Err(Error::Invalid(message.to_owned()));
            }
            let payoffs = self.tokens.payoffs(self.players())?;
            stated = Some(self.builder.add_outcome(&payoffs)?);
        }
        (number > 0).then(|| define(&mut self.outcomes, number, stated, "outcome")).transpose()
    }

    /// Gambit ignores text after the tree, but one more node means that an action is missing.
    fn refuse_further_nodes(&mut self) -> Result<()> {
        let start = self.tokens.offset();
        if self.tokens.keyword(&NODE_KINDS, "").is_ok() && self.tokens.at_string() {
            let message = "the tree is complete before this node; is an action missing above?";
            return Err(self.tokens.error(start, message));
        }
        Ok(())
    }
}

/// Records the first definition of `number`, and holds later ones to it.
fn define(
    known: &mut FxHashMap<u64, u32>,
    number: u64,
    stated: Option<u32>,
    kind: &str,
) -> Result<u32> {
    match stated {
        None => known.get(&number).copied().ok_or_else(|| undefined(&format!("{kind} {number}"))),
        Some(stated) if *known.entry(number).or_insert(stated) == stated => Ok(stated),
        Some(_) => Err(differs(&format!("{kind} {number}"))),
    }
}

fn undefined(what: &str) -> Error {
    Error::Invalid(format!("{what} is not defined; its first use needs a list in braces"))
}

fn differs(what: &str) -> Error {
    Error::Invalid(format!(
        "{what} differs from its first definition; make them the same, or use a new number"
    ))
}
