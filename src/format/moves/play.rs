//! Plays the rules out in every way, which gives the tree.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::evaluate::Evaluator;
use super::fault::Fault;
use super::formula::{Formula, Term};
use super::rules::{Choices, Decider, Move, Mover, Rules};
use super::value::Value;
use crate::Rational;
use crate::game::Extensive;
use crate::game::extensive::{Builder, MAX_NODES, Node, check_actions, normalise, too_many_nodes};

pub(super) fn tree(rules: &Rules, memory: u64) -> Result<Extensive, Fault> {
    let mut builder = Builder::new(rules.title.clone(), rules.player_names.clone())?
        .with_telling_keys()
        .within(memory);
    builder.set_comment(rules.about.clone());
    let memories = vec![Vec::new(); rules.player_names.len()];
    let mut play = Play { rules, evaluator: Evaluator::new(&rules.scope), builder, memories };
    // Counting needs no payoffs, so a game that is too large is refused at once.
    play.count(0, &mut 1)?;
    play.build(0)?;
    Ok(play.builder.finish())
}

/// One thing that a player knows, such as `x=2`, and the moves that it is about.
struct Fact {
    text: String,
    moves: BTreeSet<usize>,
}

/// The choices of a move on the current path.
enum Offer<'a> {
    List(&'a [Value]),
    Range { first: i64, count: usize },
}

impl Offer<'_> {
    fn len(&self) -> usize {
        match *self {
            Self::List(values) => values.len(),
            Self::Range { count, .. } => count,
        }
    }

    fn values(&self) -> impl Iterator<Item = Value> {
        (0..self.len()).map(|index| match *self {
            Self::List(values) => values[index].clone(),
            Self::Range { first, .. } => Value::Number((first + index as i64).into()),
        })
    }

    /// A word speaks for itself, but a number needs its move: `x=2`.
    fn names(&self, step: &Move) -> Vec<String> {
        let name = |value| match value {
            Value::Word(word) => word.to_string(),
            number => format!("{}={number}", step.known_as),
        };
        self.values().map(name).collect()
    }
}

/// The recursion is one level for each move of the file, and those are limited.
struct Play<'a> {
    rules: &'a Rules,
    evaluator: Evaluator<'a>,
    builder: Builder,
    /// What each player knows, in the order it learnt it.
    memories: Vec<Vec<Rc<Fact>>>,
}

impl<'a> Play<'a> {
    /// The first move from `start` that happens on this path, and what it offers.
    fn next_move(&mut self, start: usize) -> Result<Option<(usize, Offer<'a>)>, Fault> {
        for (index, step) in self.rules.moves.iter().enumerate().skip(start) {
            if !step.when.as_ref().map_or(Ok(true), |when| self.evaluator.holds(when))? {
                continue;
            }
            if self.evaluator.choice(step.name).is_some() {
                let hint =
                    "rename it, or give the two moves `when` conditions that exclude each other";
                return Err(self
                    .evaluator
                    .fault(step.offset, format!("this name is played twice; {hint}")));
            }
            return Ok(Some((index, self.offer(step)?)));
        }
        Ok(None)
    }

    fn offer(&mut self, step: &'a Move) -> Result<Offer<'a>, Fault> {
        let (low, high) = match &step.choices {
            Choices::List(values) => return Ok(Offer::List(values)),
            Choices::Range(low, high) => (low, high),
        };
        let what = "the end of a range";
        let (first, last) = (self.evaluator.whole(low, what)?, self.evaluator.whole(high, what)?);
        if last < first {
            let message = format!("the range {first}..{last} is empty; `when` can skip a move");
            return Err(self.evaluator.fault(low.offset, message));
        }
        Ok(Offer::Range { first, count: last.abs_diff(first).min(MAX_NODES as u64) as usize + 1 })
    }

    fn count(&mut self, start: usize, nodes: &mut usize) -> Result<(), Fault> {
        let Some((index, offer)) = self.next_move(start)? else { return Ok(()) };
        *nodes += offer.len();
        if *nodes > MAX_NODES {
            return Err(too_many_nodes().into());
        }
        check_actions(offer.len())?;
        self.builder.expect(*nodes, offer.len())?;
        if index + 1 < self.rules.moves.len() {
            let name = self.rules.moves[index].name;
            for value in offer.values() {
                self.evaluator.choose(name, Some(value));
                self.count(index + 1, nodes)?;
            }
            self.evaluator.choose(name, None);
        }
        Ok(())
    }

    fn build(&mut self, start: usize) -> Result<(), Fault> {
        let Some((index, offer)) = self.next_move(start)? else { return self.push_leaf() };
        let step = &self.rules.moves[index];
        match &step.mover {
            Mover::Chance(probabilities) => {
                self.push_chance(step, &offer, probabilities.as_deref())?;
                self.branch(index, &offer, None)
            }
            Mover::Player(decider) => {
                let player = decider.player;
                let earlier = self.memories[player].clone();
                self.look(decider)?;
                self.push_decision(step, &offer, player)?;
                let is_last = index + 1 == self.rules.moves.len();
                self.branch(index, &offer, (!is_last).then_some(player))?;
                self.memories[player] = earlier;
                Ok(())
            }
        }
    }

    /// Builds what follows each choice of move `index`, which the player `remembers` keeps in mind.
    fn branch(
        &mut self,
        index: usize,
        offer: &Offer<'_>,
        remembers: Option<usize>,
    ) -> Result<(), Fault> {
        let step = &self.rules.moves[index];
        let own = if remembers.is_some() && self.is_shared(step) { "own " } else { "" };
        for value in offer.values() {
            if let Some(player) = remembers {
                let text = format!("{own}{}={value}", step.known_as);
                self.memories[player].push(Rc::new(Fact { text, moves: [step.name].into() }));
            }
            self.evaluator.choose(step.name, Some(value));
            self.build(index + 1)?;
            if let Some(player) = remembers {
                self.memories[player].pop();
            }
        }
        self.evaluator.choose(step.name, None);
        Ok(())
    }

    /// Whether someone else can make a move of this name, so that doing it differs from seeing it.
    fn is_shared(&self, step: &Move) -> bool {
        let player = |step: &Move| match &step.mover {
            Mover::Player(decider) => Some(decider.player),
            Mover::Chance(_) => None,
        };
        let is_namesake = |other: &&Move| self.rules.scope.move_names[other.name] == step.known_as;
        self.rules.moves.iter().filter(is_namesake).any(|other| player(other) != player(step))
    }

    fn look(&mut self, decider: &Decider) -> Result<(), Fault> {
        let memory = &mut self.memories[decider.player];
        memory.retain(|fact| fact.moves.is_disjoint(&decider.forgets));
        for sight in &decider.sees {
            self.evaluator.spend(memory.len())?;
            // A move that did not happen is known by its absence.
            if matches!(sight.formula.term, Term::Move(name) if self.evaluator.choice(name).is_none())
            {
                continue;
            }
            let text = format!("{}={}", sight.label, self.evaluator.value(&sight.formula)?);
            if memory.iter().all(|fact| fact.text != text) {
                memory.push(Rc::new(Fact { text, moves: sight.moves.clone() }));
            }
        }
        Ok(())
    }

    fn push_decision(
        &mut self,
        step: &Move,
        offer: &Offer<'_>,
        player: usize,
    ) -> Result<(), Fault> {
        let facts: Vec<&str> = self.memories[player].iter().map(|fact| &*fact.text).collect();
        let (key, label) = match (&facts[..], self.builder.game().nodes.is_empty()) {
            ([], true) => (step.known_as.clone(), "start".to_owned()),
            ([], false) => (step.known_as.clone(), String::new()),
            _ => (format!("{}|{}", step.known_as, facts.join(",")), facts.join(" ")),
        };
        self.evaluator.spend(key.len() / 8)?;
        let infoset = match self.builder.find_infoset(player, &key) {
            None => self.builder.add_infoset(player, &key, &label, offer.names(step))?,
            Some(known) if self.builder.offers(known, offer.names(step)) => known,
            Some(_) => {
                let message = format!(
                    "the choices differ from those at another node of the information set `{key}`; \
                     add what they depend on to `sees`"
                );
                return Err(self.evaluator.fault(step.offset, message));
            }
        };
        Ok(self.builder.push(Node::Decision { infoset })?)
    }

    fn push_chance(
        &mut self,
        step: &Move,
        offer: &Offer<'_>,
        formulas: Option<&[Formula]>,
    ) -> Result<(), Fault> {
        let count = offer.len();
        let mut probabilities = match formulas {
            None => vec![Rational::one_in(count); count],
            Some(formulas) => self.numbers(formulas)?,
        };
        let offset =
            formulas.and_then(|list| list.first()).map_or(step.offset, |first| first.offset);
        if probabilities.len() != count {
            let message =
                format!("give {count} probabilities, one for each choice, or \"uniform\"");
            return Err(self.evaluator.fault(offset, message));
        }
        normalise(&mut probabilities).map_err(|error| self.evaluator.fault(offset, error))?;
        let action_list = self.builder.add_action_list(offer.names(step), probabilities)?;
        Ok(self.builder.push(Node::Chance { action_list })?)
    }

    fn push_leaf(&mut self) -> Result<(), Fault> {
        let mut payoffs = Vec::with_capacity(self.memories.len());
        for (player, formula) in self.rules.payoffs.iter().enumerate() {
            self.evaluator.pay(Some(player));
            payoffs.push(self.evaluator.number(formula)?);
        }
        self.evaluator.pay(None);
        if payoffs.len() < self.memories.len() {
            payoffs.push(-&payoffs[0]);
        }
        Ok(self.builder.push_leaf(&payoffs)?)
    }

    fn numbers(&mut self, formulas: &[Formula]) -> Result<Vec<Rational>, Fault> {
        formulas.iter().map(|formula| self.evaluator.number(formula)).collect()
    }
}
