//! The names that a moves file defines: parameters, moves, named formulas and tables.

use std::collections::{BTreeMap, BTreeSet};

use super::fault::Fault;
use super::formula::{self, FUNCTIONS, Formula, Function, Names, OPERATOR_WORDS, Term, is_name};
use super::source::{Entry, Item};
use super::table::Table;
use super::value::Value;
use crate::format::sheet::Notation;
use crate::format::text::excerpt;
use crate::words::{parse_count_as, unknown};
use crate::{Error, Rational};

/// The deepest that formulas nest, counting the named ones that they use.
const MAX_DEPTH: usize = 200;
/// The most entries of `[let]`.
const MAX_NAMED: usize = 1_000;
/// The most names that a message lists.
const MAX_LISTED: usize = 60;

#[derive(Default)]
pub(super) struct Scope {
    terms: BTreeMap<String, Term>,
    /// The choices that are words, which a formula may name without quotes.
    words: BTreeSet<String>,
    /// Several moves may share a name, if no play makes more than one of them.
    pub(super) move_names: Vec<String>,
    pub(super) named: Vec<Formula>,
    pub(super) tables: Vec<Table>,
    /// Whether a payoff formula reads cells that list a payoff for each player.
    pub(super) has_payoff_lists: bool,
    /// For each named formula, once worked out, what it depends on.
    uses: Vec<Option<Uses>>,
}

/// What a formula depends on.
#[derive(Clone, Default)]
pub(super) struct Uses {
    pub(super) moves: BTreeSet<usize>,
    /// Each table from which it reads lists, with the number of choices that pick one.
    pub(super) lists: BTreeSet<(usize, usize)>,
    depth: usize,
}

impl Scope {
    fn define(&mut self, name: &str, offset: usize, term: Term) -> Result<(), Fault> {
        check_name(name, offset)?;
        match self.terms.insert(name.to_owned(), term) {
            None => Ok(()),
            Some(_) => Err(Fault::new(offset, format!("`{name}` already names something else"))),
        }
    }

    /// Defines each entry of `[params]`, as `given` or by its default.
    pub(super) fn add_params(
        &mut self,
        params: &[Entry<'_>],
        given: &[(&str, &str)],
    ) -> Result<(), Fault> {
        let keys: Vec<&str> = params.iter().map(|entry| entry.key).collect();
        if let Some((key, _)) = given.iter().find(|(key, _)| !keys.contains(key)) {
            return Err(Error::Invalid(unknown("parameter", key, &keys)).into());
        }
        for &Entry { key, offset, item } in params {
            let [default, least, most] = match item.is_table() {
                true => item.fields(["default", "min", "max"])?,
                false => [Some(item), None, None],
            };
            let default = default.ok_or_else(|| item.fault("a parameter needs a `default`"))?;
            let mut value = default.number()?;
            if let Some((_, text)) = given.iter().find(|(given, _)| *given == key) {
                let number = Notation::of(b',', [*text]).parse(text).or_else(|error| {
                    parse_count_as::<i64>(text).map(Rational::from).map_err(|_| error)
                });
                value = number.map_err(|error| Error::Invalid(format!("{key}: {error}")))?;
            }
            let [least, most] = [least, most].map(|bound| bound.map(Item::number).transpose());
            let refusal = |side: &str, bound: Rational| {
                Error::Invalid(format!("{key} must be at {side} {bound}, not {value}"))
            };
            if let Some(least) = least?.filter(|least| value < *least) {
                return Err(refusal("least", least).into());
            }
            if let Some(most) = most?.filter(|most| value > *most) {
                return Err(refusal("most", most).into());
            }
            self.define(key, offset, Term::Constant(Value::Number(value)))?;
        }
        Ok(())
    }

    /// The index of a move's name, which is defined at its first use.
    pub(super) fn add_move(&mut self, name: Item<'_>) -> Result<usize, Fault> {
        let text = name.string()?.trim();
        if let Some(&Term::Move(index)) = self.terms.get(text) {
            return Ok(index);
        }
        self.define(text, name.offset(), Term::Move(self.move_names.len()))?;
        self.move_names.push(text.to_owned());
        Ok(self.move_names.len() - 1)
    }

    pub(super) fn add_word(&mut self, word: &str) {
        self.words.insert(word.trim().to_owned());
    }

    pub(super) fn add_tables(&mut self, tables: &[Entry<'_>]) -> Result<(), Fault> {
        if let Some(extra) = tables.get(MAX_NAMED) {
            return Err(Fault::new(extra.offset, format!("over {MAX_NAMED} tables, the limit")));
        }
        for &Entry { key, offset, item } in tables {
            check_name(key, offset)?;
            self.tables.push(Table::read(key, item)?);
        }
        Ok(())
    }

    /// Defines the entries of `[let]`, which may use each other in any order.
    pub(super) fn add_named(&mut self, named: &[Entry<'_>]) -> Result<(), Fault> {
        if let Some(extra) = named.get(MAX_NAMED) {
            return Err(Fault::new(extra.offset, format!("over {MAX_NAMED} formulas, the limit")));
        }
        for (index, entry) in named.iter().enumerate() {
            self.define(entry.key, entry.offset, Term::Named(index))?;
        }
        self.named = named.iter().map(|entry| self.parse(entry.item)).collect::<Result<_, _>>()?;
        self.uses = vec![None; named.len()];
        for (index, entry) in named.iter().enumerate() {
            self.uses(&Formula { offset: entry.offset, term: Term::Named(index) })?;
        }
        Ok(())
    }

    /// A formula in quotes, or a bare number.
    pub(super) fn parse(&self, item: Item<'_>) -> Result<Formula, Fault> {
        match item.as_str() {
            Some(text) => formula::parse(text, item.content_offset(), self),
            None => Ok(Formula { offset: item.offset(), term: Term::Constant(item.literal()?) }),
        }
    }

    /// Also refuses a formula that is circular, or too deep to work out.
    pub(super) fn uses(&mut self, formula: &Formula) -> Result<Uses, Fault> {
        self.uses_below(formula, 0)
    }

    fn uses_below(&mut self, formula: &Formula, above: usize) -> Result<Uses, Fault> {
        let too_deep = || {
            let message =
                format!("this is defined in terms of itself, or nests over {MAX_DEPTH} deep");
            Fault::new(formula.offset, message)
        };
        if above > MAX_DEPTH {
            return Err(too_deep());
        }
        let mut uses = Uses::default();
        let parts: Vec<&Formula> = match &formula.term {
            Term::Constant(_) => Vec::new(),
            &Term::Move(name) => return Ok(Uses { moves: [name].into(), ..uses }),
            &Term::Named(index) => {
                uses = match self.uses[index].clone() {
                    Some(known) => known,
                    None => {
                        let body = std::mem::replace(&mut self.named[index], formula.clone());
                        let found = self.uses_below(&body, above + 1)?;
                        self.named[index] = body;
                        self.uses[index].insert(found).clone()
                    }
                };
                Vec::new()
            }
            Term::Call(function, arguments) => {
                if let &Function::Table(table) = function
                    && self.tables[table].has_lists_at(arguments.len())
                {
                    uses.lists.insert((table, arguments.len()));
                }
                arguments.iter().collect()
            }
            Term::Chain(first, rest) => {
                rest.iter().map(|(_, part)| part).chain([&**first]).collect()
            }
        };
        for part in parts {
            let part = self.uses_below(part, above + 1)?;
            uses.moves.extend(part.moves);
            uses.lists.extend(part.lists);
            uses.depth = uses.depth.max(part.depth);
        }
        uses.depth += 1;
        if uses.depth > MAX_DEPTH { Err(too_deep()) } else { Ok(uses) }
    }
}

fn check_name(name: &str, offset: usize) -> Result<(), Fault> {
    if is_name(name) && !OPERATOR_WORDS.contains(&name.to_lowercase().as_str()) {
        return Ok(());
    }
    let rule = "use letters, digits and `_`, starting with a letter";
    Err(Fault::new(offset, format!("`{}` cannot be a name in a formula; {rule}", excerpt(name))))
}

impl Names for Scope {
    fn value(&self, name: &str) -> Result<Term, String> {
        match (self.terms.get(name), self.words.contains(name), name) {
            (Some(term), false, _) => Ok(term.clone()),
            (None, true, _) => Ok(Term::Constant(Value::Word(name.into()))),
            (Some(_), true, _) => Err(format!("`{name}` is both a name and a choice; rename one")),
            (None, false, "true" | "false") => {
                Ok(Term::Constant(Value::Number(i64::from(name == "true").into())))
            }
            (None, false, _) => {
                let known = self.terms.keys().chain(&self.words).map(String::as_str);
                Err(unknown("name", name, &known.take(MAX_LISTED).collect::<Vec<_>>()))
            }
        }
    }

    fn function(&self, name: &str) -> Result<Function, String> {
        let table = self.tables.iter().position(|table| table.name == name).map(Function::Table);
        let built_in = || FUNCTIONS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        table.or_else(|| built_in().map(|&(_, function)| function)).ok_or_else(|| {
            if self.terms.contains_key(name) {
                return format!("`{name}` is not a function; to multiply, write `{name} * (...)`");
            }
            let tables = self.tables.iter().map(|table| table.name.as_str()).take(MAX_LISTED);
            let known: Vec<&str> = tables.chain(FUNCTIONS.map(|(name, _)| name)).collect();
            unknown("function or table", name, &known)
        })
    }
}
