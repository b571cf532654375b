//! What a moves file says, checked as far as it can be before any play.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::fault::Fault;
use super::formula::{self, Formula, OPERATOR_WORDS, Term, is_name};
use super::scope::Scope;
use super::source::Item;
use super::value::Value;
use crate::format::text::excerpt;
use crate::game::extensive::MAX_PLAYERS;
use crate::words::unknown;

/// The most moves in a file.
const MAX_MOVES: usize = 500;
const MOVE_KEYS: [&str; 8] =
    ["name", "player", "choices", "chance", "when", "sees", "forgets", "infoset"];
const LIST_PAYOFFS: &str = r#"list a payoff for each player, as in payoff = ["x", "y", "0"]"#;
const EVERYTHING: [&str; 2] = ["everything", "all"];

pub(super) struct Rules {
    pub(super) title: String,
    pub(super) about: String,
    pub(super) player_names: Vec<String>,
    pub(super) moves: Vec<Move>,
    /// One for each player, or player 1's alone in a zero-sum game.
    pub(super) payoffs: Vec<Formula>,
    pub(super) scope: Scope,
}

pub(super) struct Move {
    pub(super) offset: usize,
    /// Its index among the scope's move names.
    pub(super) name: usize,
    /// What the mover knows it as: its name, or that of a shared information set.
    pub(super) known_as: String,
    pub(super) when: Option<Formula>,
    pub(super) choices: Choices,
    pub(super) mover: Mover,
}

pub(super) enum Choices {
    List(Vec<Value>),
    /// The whole numbers from one formula to another, both included.
    Range(Formula, Formula),
}

pub(super) enum Mover {
    /// With no probabilities, all the choices are equally likely.
    Chance(Option<Vec<Formula>>),
    Player(Decider),
}

pub(super) struct Decider {
    pub(super) player: usize,
    pub(super) sees: Vec<Sight>,
    /// The move names of which the player loses all knowledge before it looks.
    pub(super) forgets: BTreeSet<usize>,
}

/// Something that a player is told.
pub(super) struct Sight {
    pub(super) label: String,
    pub(super) formula: Formula,
    pub(super) moves: BTreeSet<usize>,
}

impl Rules {
    pub(super) fn read(root: Item<'_>, given: &[(&str, &str)]) -> Result<Self, Fault> {
        let [title, about, players, payoff, params, named, tables, moves] = root
            .fields(["title", "about", "players", "payoff", "params", "let", "tables", "move"])?;
        let moves = moves.map(Item::list).unwrap_or_default();
        if moves.is_empty() {
            return Err(root.fault("the game has no moves; start each with a line [[move]]"));
        }
        if let Some(extra) = moves.get(MAX_MOVES) {
            return Err(extra.fault(format!("over {MAX_MOVES} moves, the limit")));
        }
        let [params, named, tables] =
            [params, named, tables].map(|t| t.map_or(Ok(Vec::new()), Item::entries));
        let mut scope = Scope::default();
        scope.add_params(&params?, given)?;
        let names =
            moves.iter().map(|&item| declare(&mut scope, item)).collect::<Result<Vec<_>, _>>()?;
        scope.add_tables(&tables?)?;
        scope.add_named(&named?)?;
        let listed = players.and_then(Item::as_list).unwrap_or_default();
        let listed = listed.into_iter().map(Item::string).collect::<Result<_, _>>()?;
        let mut reader = MoveReader { scope, earlier: 0, players: listed };
        let moves = moves.into_iter().zip(names).map(|(item, name)| reader.read(item, name));
        let moves = moves.collect::<Result<Vec<_>, _>>()?;
        let payoff = payoff.ok_or_else(|| {
            root.fault("the game has no payoff; above the first [heading], add payoff = \"x - y\"")
        })?;
        let (payoffs, count) = reader.payoffs(payoff)?;
        let player_names = player_names(players, payoff, count)?;
        check_players(&moves, player_names.len())?;
        let [title, about] = [title, about].map(|text| text.map_or(Ok(""), Item::string));
        let (title, about) = (title?.to_owned(), about?.to_owned());
        Ok(Self { title, about, player_names, moves, payoffs, scope: reader.scope })
    }
}

/// Makes a move's name and words known, so that any formula can use them.
fn declare(scope: &mut Scope, item: Item<'_>) -> Result<usize, Fault> {
    let [name, _, choices, ..] = item.fields(MOVE_KEYS)?;
    for choice in choices.and_then(Item::as_list).unwrap_or_default() {
        if let Some(word) = choice.as_str().filter(|word| is_name(word.trim())) {
            scope.add_word(word);
        }
    }
    scope.add_move(name.ok_or_else(|| item.fault("this move needs a name, as in name = \"x\""))?)
}

fn player_names(
    players: Option<Item<'_>>,
    payoff: Item<'_>,
    count: usize,
) -> Result<Vec<String>, Fault> {
    if !(1..=MAX_PLAYERS).contains(&count) {
        return Err(payoff.fault(format!("list one payoff for each of 1 to {MAX_PLAYERS} players")));
    }
    let numbered = || (1..=count).map(|number| format!("Player {number}")).collect();
    let Some(players) = players else { return Ok(numbered()) };
    match players.as_list() {
        Some(names) if names.len() == count => {
            names.iter().map(|name| name.string().map(String::from)).collect()
        }
        None if players.number()?.to_i64() == Some(count as i64) => Ok(numbered()),
        _ => Err(players.fault(format!("the payoff is for {count} players; {LIST_PAYOFFS}"))),
    }
}

fn check_players(moves: &[Move], count: usize) -> Result<(), Fault> {
    let is_extra = |step: &&Move| matches!(&step.mover, Mover::Player(d) if d.player >= count);
    moves.iter().find(is_extra).map_or(Ok(()), |step| {
        Err(Fault::new(step.offset, format!("this move's player has no payoff; {LIST_PAYOFFS}")))
    })
}

struct MoveReader<'a> {
    scope: Scope,
    /// The players' names, if the file lists them.
    players: Vec<&'a str>,
    /// The move names before the current move are those below this.
    earlier: usize,
}

impl MoveReader<'_> {
    /// The payoff formulas and the number of players. One formula serves every player if it reads a
    /// table whose cells list a payoff for each.
    fn payoffs(&mut self, item: Item<'_>) -> Result<(Vec<Formula>, usize), Fault> {
        let mut formulas = self.formulas(item)?;
        let listed = item.as_list().map(|list| list.len());
        let count = listed.unwrap_or(self.players.len().clamp(2, MAX_PLAYERS));
        let mut lists = BTreeSet::new();
        for formula in &formulas {
            lists.extend(self.scope.uses(formula)?.lists);
        }
        let fits = |&(table, choices): &(usize, usize)| {
            self.scope.tables[table].fits_players(choices, count)
        };
        if lists.is_empty() || !lists.iter().all(fits) {
            return Ok((formulas, listed.unwrap_or(2)));
        }
        self.scope.has_payoff_lists = true;
        formulas.resize(count, formulas[0].clone());
        Ok((formulas, count))
    }

    /// A player's number from 1, or a name that `players` lists.
    fn player(&self, item: Item<'_>) -> Result<usize, Fault> {
        if let Some(number) = item.number().ok().and_then(|n| n.to_i64()).filter(|&n| n >= 1) {
            return Ok(number as usize - 1);
        }
        let (Some(name), false) = (item.as_str(), self.players.is_empty()) else {
            let hint = "give a number from 1, as in player = 2, or a name that `players` lists";
            return Err(item.fault(format!("this is no player; {hint}")));
        };
        let is_named =
            |&at: &usize| self.players[at].trim().to_lowercase() == name.trim().to_lowercase();
        match (0..self.players.len()).filter(is_named).collect::<Vec<_>>()[..] {
            [player] => Ok(player),
            [] => Err(item.fault(unknown("player", name, &self.players))),
            _ => Err(item.fault("several players have this name; give a number, as in player = 2")),
        }
    }

    fn read(&mut self, item: Item<'_>, name: usize) -> Result<Move, Fault> {
        let [_, player, choices, chance, when, sees, forgets, infoset] = item.fields(MOVE_KEYS)?;
        let by_chance =
            player.map_or(chance.is_some(), |player| player.is_word(&["chance", "nature"]));
        let mover = match (player, chance, sees.or(forgets).or(infoset)) {
            (_, _, Some(extra)) if by_chance => {
                return Err(extra.fault("only a player's move can have this"));
            }
            _ if by_chance => {
                let listed = chance.filter(|chance| !chance.is_word(&["uniform"]));
                Mover::Chance(listed.map(|list| self.formulas(list)).transpose()?)
            }
            (Some(player), None, _) => Mover::Player(self.decider(player, sees, forgets)?),
            _ => {
                let hint =
                    "either `player = 1`, or `chance` with a list of probabilities or \"uniform\"";
                return Err(item.fault(format!("say who makes this move: {hint}")));
            }
        };
        let known_as = match infoset {
            Some(shared) => shared.literal()?.to_string(),
            None => self.scope.move_names[name].clone(),
        };
        let choices =
            choices.ok_or_else(|| item.fault("this move needs choices, as in choices = [1, 2]"))?;
        let (choices, when) =
            (self.choices(choices)?, when.map(|when| self.formula(when)).transpose()?);
        self.earlier = self.earlier.max(name + 1);
        Ok(Move { offset: item.offset(), name, known_as, when, choices, mover })
    }

    fn formula(&mut self, item: Item<'_>) -> Result<Formula, Fault> {
        let formula = self.scope.parse(item)?;
        self.earlier_moves(&formula).map(|_| formula)
    }

    fn formulas(&mut self, item: Item<'_>) -> Result<Vec<Formula>, Fault> {
        item.list().into_iter().map(|item| self.formula(item)).collect()
    }

    /// The moves that `formula` depends on, which must all come earlier in the file.
    fn earlier_moves(&mut self, formula: &Formula) -> Result<BTreeSet<usize>, Fault> {
        let moves = self.scope.uses(formula)?.moves;
        match moves.last().filter(|&&name| name >= self.earlier) {
            None => Ok(moves),
            Some(&name) => {
                let name = &self.scope.move_names[name];
                let message =
                    format!("`{name}` is not yet played here; moves happen in the file's order");
                Err(Fault::new(formula.offset, message))
            }
        }
    }

    fn choices(&mut self, item: Item<'_>) -> Result<Choices, Fault> {
        if let Some((low, high)) = item.as_str().and_then(|text| text.split_once("..")) {
            let start = item.content_offset();
            let first = formula::parse(low, start, &self.scope)?;
            let last = formula::parse(high, start + low.len() + "..".len(), &self.scope)?;
            self.earlier_moves(&first).and(self.earlier_moves(&last))?;
            return Ok(Choices::Range(first, last));
        }
        let list = item.as_list().filter(|list| !list.is_empty()).ok_or_else(|| {
            item.fault("choices are a list, as in [1, 2] or [\"up\", \"down\"], or a range, as in \"1..5\"")
        })?;
        let mut seen = FxHashSet::default();
        let values = list.into_iter().map(|choice| match choice.literal()? {
            value if seen.insert(value.clone()) => Ok(value),
            value => Err(choice
                .fault(format!("`{}` is listed twice; keep one", excerpt(&value.to_string())))),
        });
        values.collect::<Result<_, _>>().map(Choices::List)
    }

    fn decider(
        &mut self,
        player: Item<'_>,
        sees: Option<Item<'_>>,
        forgets: Option<Item<'_>>,
    ) -> Result<Decider, Fault> {
        let player = self.player(player)?;
        let sees = match sees {
            Some(sees) if self.means_everything(sees) => {
                (0..self.earlier).map(|name| self.plain_sight(name, sees)).collect()
            }
            _ => self.each(sees, Self::sight)?,
        };
        let forgets = match forgets {
            Some(forgets) if self.means_everything(forgets) => (0..self.earlier).collect(),
            _ => self.each(forgets, Self::forgotten)?.into_iter().collect(),
        };
        Ok(Decider { player, sees, forgets })
    }

    fn means_everything(&self, item: Item<'_>) -> bool {
        item.as_bool() == Some(true)
            || (item.is_word(&EVERYTHING) && self.scope.parse(item).is_err())
    }

    fn each<T>(
        &mut self,
        list: Option<Item<'_>>,
        read: fn(&mut Self, Item<'_>) -> Result<T, Fault>,
    ) -> Result<Vec<T>, Fault> {
        let list = list.filter(|list| list.as_bool() != Some(false) && !list.is_word(&["nothing"]));
        list.map(Item::list).unwrap_or_default().into_iter().map(|item| read(self, item)).collect()
    }

    fn plain_sight(&self, name: usize, item: Item<'_>) -> Sight {
        let formula = Formula { offset: item.offset(), term: Term::Move(name) };
        Sight { label: self.scope.move_names[name].clone(), formula, moves: [name].into() }
    }

    fn sight(&mut self, item: Item<'_>) -> Result<Sight, Fault> {
        let (text, formula) = (item.string()?, self.scope.parse(item)?);
        Ok(Sight { label: sight_label(text), moves: self.earlier_moves(&formula)?, formula })
    }

    fn forgotten(&mut self, item: Item<'_>) -> Result<usize, Fault> {
        let name = item.string()?.trim();
        let known: Vec<&str> =
            self.scope.move_names[..self.earlier].iter().map(String::as_str).collect();
        let found = known.iter().position(|&known| known == name);
        found.ok_or_else(|| item.fault(unknown("earlier move", name, &known)))
    }
}

/// A formula as it appears in keys: with no spaces that it can do without, and in brackets where
/// the `=` after it would confuse.
fn sight_label(formula: &str) -> String {
    let needs_spaces = formula.contains(['\'', '"'])
        || formula.split_whitespace().any(|word| OPERATOR_WORDS.contains(&word));
    let label: String =
        if needs_spaces { formula.trim().to_owned() } else { formula.split_whitespace().collect() };
    if label.contains(['=', '<', '>', ' ']) { format!("({label})") } else { label }
}
