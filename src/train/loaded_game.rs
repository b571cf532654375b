//! A game that has been built, with the limits on what may be made of it.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use super::erased_game::ErasedGame;
use super::limits::Limits;
use crate::catalog::{AnyGame, Definition, Stakes, with_game};
use crate::game::Extensive;
use crate::game::poker::rules::Rules;
use crate::poker::{self, BettingTree};
use crate::system::memory;
use crate::tree::Tree;
use crate::{Error, Game, Result};

/// The game of a run or a strategy. A run shares it with the strategies taken from it.
pub(crate) struct LoadedGame<'game> {
    /// `None` for a game written in a user's code.
    pub definition: Option<Definition>,
    pub erased: Box<dyn ErasedGame + 'game>,
    /// For a game whose keys are `history:hand:board`.
    pub rules: Option<Rules>,
    /// For such a game between two players.
    pub betting: Option<BettingTree>,
    /// Whether `rules` define the game. For Leduc poker, which is written in code, they only
    /// describe it.
    is_defined_by_rules: bool,
    pub stakes: Option<Stakes>,
    /// The game again, if it comes from a file that may name its information sets.
    extensive: Option<Arc<Extensive>>,
    /// Those names, by player and key.
    labels: OnceLock<BTreeMap<(usize, String), String>>,
    pub limits: Limits,
    /// What those limits allow beside the game itself.
    pub memory: u64,
    /// Compiled on first use, or else why it is too large.
    tree: OnceLock<Result<Arc<Tree>, String>>,
}

impl LoadedGame<'static> {
    pub(crate) fn new(definition: &Definition, limits: &Limits) -> Result<Self> {
        let game = definition.build_within(limits.memory_bytes())?;
        let (rules, stakes) = (game.rules_of_keys(), game.stakes());
        let is_defined_by_rules = game.poker_rules().is_some();
        let loaded = match game {
            AnyGame::Extensive(game) => {
                let game = Arc::new(game);
                let left = limits.memory.map(|memory| memory.saturating_sub(game.bytes()));
                let (extensive, memory) = (Some(Arc::clone(&game)), memory::limit(left));
                Self { extensive, memory, ..Self::erasing(Box::new(game), limits) }
            }
            game => with_game!(game, game => Self::of_game(game, limits)),
        };
        Ok(Self {
            definition: Some(definition.clone()),
            betting: rules.as_ref().filter(|rules| poker::supports(rules)).map(BettingTree::new),
            rules,
            is_defined_by_rules,
            stakes,
            ..loaded
        })
    }
}

impl<'game> LoadedGame<'game> {
    pub(crate) fn of_game(game: impl Game + Send + 'game, limits: &Limits) -> Self {
        Self::erasing(Box::new(Arc::new(game)), limits)
    }

    fn erasing(erased: Box<dyn ErasedGame + 'game>, limits: &Limits) -> Self {
        Self {
            definition: None,
            erased,
            rules: None,
            betting: None,
            is_defined_by_rules: false,
            stakes: None,
            extensive: None,
            labels: OnceLock::new(),
            limits: limits.clone(),
            memory: limits.memory_bytes(),
            tree: OnceLock::new(),
        }
    }

    /// What its file calls `player`, unless that is only a number.
    pub(crate) fn player_name(&self, player: usize) -> Option<&str> {
        let name = self.extensive.as_ref()?.player_names().get(player)?;
        let word = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == ' ');
        (!["", "p", "player"].contains(&&*word.to_lowercase())).then_some(name)
    }

    /// The rules, for a game that a poker definition describes.
    pub(crate) fn poker_rules(&self) -> Option<&Rules> {
        self.rules.as_ref().filter(|_| self.is_defined_by_rules)
    }

    /// The rules, for a game that the poker engine can train.
    pub(crate) fn poker_engine_rules(&self) -> Option<&Rules> {
        self.poker_rules().filter(|rules| poker::supports(rules))
    }

    pub(crate) fn tree(&self) -> Result<&Arc<Tree>> {
        self.compiled(self.memory)?.as_ref().map_err(|why| Error::TooLarge(why.clone()))
    }

    /// `None` if the game is too large.
    pub(crate) fn small_tree(&self) -> Result<Option<&Tree>> {
        Ok(self.compiled(self.memory)?.as_deref().ok())
    }

    /// The tree, if it has been compiled already.
    pub(crate) fn known_tree(&self) -> Option<&Tree> {
        self.tree.get()?.as_deref().ok()
    }

    /// The tree, if it leaves half of the memory for tables that grow. Otherwise it is never compiled.
    pub(super) fn tree_in_half(&self) -> Result<Option<&Arc<Tree>>> {
        let why = "the game is too large for this, which must compile its whole tree in half of \
                   the memory allowed; raise ‹memory›";
        let compiled = self.compile(self.memory / 2)?.map_err(|_| why.to_owned());
        Ok(self.tree.get_or_init(|| compiled).as_ref().ok())
    }

    fn compiled(&self, memory: u64) -> Result<&Result<Arc<Tree>, String>> {
        if let Some(known) = self.tree.get() {
            return Ok(known);
        }
        let compiled = self.compile(memory)?;
        Ok(self.tree.get_or_init(|| compiled))
    }

    fn compile(&self, memory: u64) -> Result<Result<Arc<Tree>, String>> {
        match self.erased.compile(memory) {
            Ok(tree) => Ok(Ok(Arc::new(tree))),
            Err(Error::TooLarge(why)) => Ok(Err(why)),
            Err(error) => Err(error),
        }
    }

    /// The memory of any compiled tree, with the room to train or analyse it.
    pub(crate) fn tree_bytes(&self) -> u64 {
        self.known_tree().map_or(0, |tree| tree.census().memory_bytes)
    }

    /// The memory that is left beside any compiled tree.
    pub(crate) fn room(&self) -> u64 {
        self.memory.saturating_sub(self.tree_bytes())
    }

    /// Whether `other` has the same rules, as far as names and definitions show.
    pub(crate) fn is_same_game(&self, other: &Self) -> bool {
        match (&self.definition, &other.definition) {
            _ if self.rules.is_some() && self.rules == other.rules => true,
            (Some(own), Some(other)) => own.is_same_game(other),
            _ => self.erased.fingerprint().ok() == other.erased.fingerprint().ok(),
        }
    }

    /// A key, followed by any other name that the game's file has for it.
    pub(crate) fn describe(&self, player: usize, key: &str) -> String {
        let labels = self.labels.get_or_init(|| {
            let labels = self.extensive.iter().flat_map(|game| game.labels_by_key());
            labels.map(|(player, key, label)| ((player, key.into()), label.into())).collect()
        });
        let label = labels.get(&(player, key.to_owned())).filter(|label| *label != key);
        label.map_or_else(|| key.to_owned(), |label| format!("{key} ({label})"))
    }

    /// The player and the key that `name` stands for: a key, or else a name from the game's file.
    pub(crate) fn resolve<'a>(
        &'a self,
        player: Option<usize>,
        name: &'a str,
    ) -> Result<(Option<usize>, &'a str)> {
        let Some(game) = &self.extensive else { return Ok((player, name)) };
        let is_meant = |owner: usize| player.is_none_or(|player| player == owner);
        let sets = || game.infosets.iter().filter(|set| is_meant(set.player));
        let mut named = sets().filter(|set| !name.is_empty() && set.label.trim() == name.trim());
        match (sets().any(|set| &*set.key == name), named.next(), named.next()) {
            (true, ..) | (_, None, _) => Ok((player, name)),
            (_, Some(set), None) => Ok((Some(set.player), &set.key)),
            (_, Some(set), Some(_)) => Err(Error::Invalid(format!(
                "several information sets are called `{name:.80}`; give a key and its player, as in \
                 ‹infoset '{}'› ‹player {}›",
                set.key,
                set.player + 1
            ))),
        }
    }

    pub(crate) fn title(&self) -> String {
        self.definition.as_ref().map_or_else(|| "a game written in code".into(), Definition::brief)
    }

    /// What the reader of a score should know about the game and the device.
    pub(crate) fn notes(&self) -> Vec<String> {
        let rounds = self.poker_rules().map(|rules| &rules.rounds[..]);
        let is_idle = self.limits.device != crate::Device::Cpu
            && matches!(rounds, Some([only]) if only.board_cards == 0);
        let is_general_sum = self.known_tree().is_some_and(|tree| !tree.census().constant_sum);
        let notes = [
            is_idle.then_some(
                "the GPU is idle: the first round runs on the CPU, and this game has no other",
            ),
            self.poker_rules().and_then(|rules| rules.rake).map(|_| {
                "with a rake the game is not zero-sum, so CFR promises no equilibrium; the \
                 exploitability shows how far from one the strategy is"
            }),
            (self.erased.players() > 2 || is_general_sum).then_some(
                "CFR promises no equilibrium here, only in two-player constant-sum games; NashConv \
                 shows how far from one the strategy is",
            ),
        ];
        notes.into_iter().flatten().map(String::from).collect()
    }
}
