//! The game that a strategy is for.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use super::arena::Arena;
use crate::catalog::{AnyGame, Definition, Stakes, with_game};
use crate::game::poker::rules::Rules;
use crate::poker::{self, BettingTable};
use crate::train::Limits;
use crate::tree::Tree;
use crate::{Error, Game, Result};

pub(super) struct Subject {
    pub definition: Option<Definition>,
    pub game: Box<dyn Arena>,
    /// For a game whose keys are `history:hand:board`.
    pub rules: Option<Rules>,
    /// For such a game between two players.
    pub betting: Option<BettingTable>,
    /// Whether the vector engine trains it.
    pub is_vector: bool,
    pub stakes: Option<Stakes>,
    /// What a game file calls its information sets, by player and key.
    labels: BTreeMap<(usize, String), String>,
    pub limits: Limits,
    /// What those limits allowed at the start.
    pub memory: u64,
    /// Compiled on first use, or else why it is too large.
    tree: OnceLock<Result<Arc<Tree>, String>>,
}

impl Subject {
    pub(super) fn new(definition: &Definition, limits: &Limits) -> Result<Self> {
        let game = definition.build()?;
        let (rules, stakes) = (game.rules_of_keys(), game.stakes());
        let is_vector = game.poker_rules().is_some_and(poker::supports);
        let mut labels = BTreeMap::new();
        if let AnyGame::Extensive(tree) = &game {
            let owned =
                |(player, key, label): (_, &str, &str)| ((player, key.into()), label.into());
            labels.extend(tree.labels_by_key().map(owned));
        }
        Ok(Self {
            labels,
            definition: Some(definition.clone()),
            betting: rules.as_ref().filter(|rules| poker::supports(rules)).map(BettingTable::new),
            rules,
            is_vector,
            stakes,
            ..with_game!(game, game => Self::of_game(game, limits))
        })
    }

    pub(super) fn of_game(game: impl Game + Send + 'static, limits: &Limits) -> Self {
        Self {
            definition: None,
            game: Box::new(Arc::new(game)),
            rules: None,
            betting: None,
            is_vector: false,
            stakes: None,
            labels: BTreeMap::new(),
            limits: limits.clone(),
            memory: limits.memory_bytes(),
            tree: OnceLock::new(),
        }
    }

    /// The rules, for a game that the vector engine trains.
    pub(super) fn vector_rules(&self) -> Option<&Rules> {
        self.rules.as_ref().filter(|_| self.is_vector)
    }

    pub(super) fn tree(&self) -> Result<&Arc<Tree>> {
        self.compiled()?.as_ref().map_err(|why| Error::TooLarge(why.clone()))
    }

    /// `None` if the game is too large.
    pub(super) fn small_tree(&self) -> Result<Option<&Tree>> {
        Ok(self.compiled()?.as_deref().ok())
    }

    /// The tree, if that costs nothing.
    pub(super) fn known_tree(&self) -> Option<&Tree> {
        self.tree.get()?.as_deref().ok()
    }

    /// Takes the tree that a sampling engine compiled, or failed to.
    pub(super) fn adopt(&self, tree: Option<Tree>) {
        let why = "the game is too large for this, which must compile its whole tree in half of \
                   the memory allowed; raise --memory";
        self.tree.get_or_init(|| tree.map(Arc::new).ok_or_else(|| why.to_owned()));
    }

    fn compiled(&self) -> Result<&Result<Arc<Tree>, String>> {
        if let Some(known) = self.tree.get() {
            return Ok(known);
        }
        let compiled = match self.game.compile(self.memory) {
            Ok(tree) => Ok(Arc::new(tree)),
            Err(Error::TooLarge(why)) => Err(why),
            Err(error) => return Err(error),
        };
        Ok(self.tree.get_or_init(|| compiled))
    }

    /// Whether `other` has the same rules, as far as names and definitions show.
    pub(super) fn is_same_game(&self, other: &Self) -> bool {
        match (&self.definition, &other.definition) {
            _ if self.rules.is_some() && self.rules == other.rules => true,
            (Some(own), Some(other)) => own.is_same_game(other),
            _ => self.game.fingerprint().ok() == other.game.fingerprint().ok(),
        }
    }

    /// A key, followed by any other name that the game's file has for it.
    pub(super) fn describe(&self, player: usize, key: &str) -> String {
        let label = self.labels.get(&(player, key.to_owned())).filter(|label| *label != key);
        label.map_or_else(|| key.to_owned(), |label| format!("{key} ({label})"))
    }

    pub(super) fn title(&self) -> String {
        self.definition.as_ref().map_or_else(|| "a game written in code".into(), Definition::brief)
    }
}
