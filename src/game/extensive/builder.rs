//! Builds an [`Extensive`] from its nodes in depth-first order, within stated limits.

use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::lists::{advance, distinct_names};
use super::{ActionList, Extensive, Infoset, Node};
use crate::{Error, Game, Rational, Result};

/// The most nodes in a tree that is written out.
pub(crate) const MAX_NODES: usize = 5_000_000;
/// The most players in such a tree.
pub(crate) const MAX_PLAYERS: usize = 1_000;
/// The most actions at one node.
pub(crate) const MAX_ACTIONS: usize = 1_000_000;
/// The most memory for a tree's information sets, action names and distinct payoffs.
const MAX_TABLE_BYTES: usize = 320 << 20;
/// What the allocator and a hash table add to each stored item.
const ITEM_OVERHEAD: usize = 24;
/// What a node takes in the tree's three arrays, and in a reader's own list of outcomes.
const NODE_BYTES: usize = 20;
/// What an action's name takes while its list is made and checked for repeats.
const ACTION_BYTES: usize = 160;

/// A tree under construction. Each node added is the next in depth-first order.
pub(crate) struct Builder {
    game: Extensive,
    /// For each unfinished node on the current path, its part of `children` that is not yet filled.
    open: Vec<Range<u32>>,
    infosets: HashTable<u32>,
    action_lists: HashTable<u32>,
    outcomes: HashTable<u32>,
    table_bytes: usize,
    /// The most bytes that the tree may take.
    memory: u64,
}

impl Builder {
    pub(crate) fn new(title: String, player_names: Vec<String>) -> Result<Self> {
        if !(1..=MAX_PLAYERS).contains(&player_names.len()) {
            let count = player_names.len();
            return Err(Error::Invalid(format!(
                "a game needs 1 to {MAX_PLAYERS} players, but this has {count}"
            )));
        }
        let game = Extensive {
            title,
            comment: String::new(),
            player_names,
            nodes: Vec::new(),
            first_child: vec![0],
            children: Vec::new(),
            infosets: Vec::new(),
            keys_are_numbers: true,
            action_lists: Vec::new(),
            outcomes: Vec::new(),
        };
        let (infosets, action_lists, outcomes) = Default::default();
        Ok(Self {
            game,
            open: Vec::new(),
            infosets,
            action_lists,
            outcomes,
            table_bytes: 0,
            memory: u64::MAX,
        })
    }

    /// A builder for players who have no names.
    pub(crate) fn numbered(title: String, players: usize) -> Result<Self> {
        let names = (1..=players.min(MAX_PLAYERS + 1)).map(|number| format!("Player {number}"));
        Self::new(title, names.collect())
    }

    pub(crate) fn within(self, memory: u64) -> Self {
        Self { memory, ..self }
    }

    /// Refuses at once a tree that is known to have this many nodes, and actions in one list.
    pub(crate) fn expect(&self, nodes: usize, actions: usize) -> Result<()> {
        let bytes = nodes * NODE_BYTES + actions * ACTION_BYTES + self.table_bytes;
        check_memory(bytes as u64, self.memory)
    }

    pub(crate) fn set_comment(&mut self, comment: String) {
        self.game.comment = comment;
    }

    /// Records that the keys say what the players know, and are not just numbers in a file.
    pub(crate) fn with_telling_keys(mut self) -> Self {
        self.game.keys_are_numbers = false;
        self
    }

    /// The tree so far.
    pub(crate) fn game(&self) -> &Extensive {
        &self.game
    }

    /// Whether every node has all its children.
    pub(crate) fn is_complete(&self) -> bool {
        self.open.is_empty() && !self.game.nodes.is_empty()
    }

    pub(crate) fn finish(self) -> Extensive {
        assert!(self.is_complete(), "a reader stops only at the end of the tree");
        self.game
    }

    pub(crate) fn find_infoset(&self, player: usize, key: &str) -> Option<u32> {
        let matches = |&index: &u32| {
            let infoset = &self.game.infosets[index as usize];
            infoset.player == player && &*infoset.key == key
        };
        self.infosets.find(FxBuildHasher.hash_one((player, key)), matches).copied()
    }

    /// Whether `actions` restates those of a known set.
    pub(crate) fn offers(&self, infoset: u32, actions: Vec<String>) -> bool {
        self.game.infoset_actions(infoset as usize) == distinct_names(actions)
    }

    /// Defines a set that [`find_infoset`](Self::find_infoset) does not know.
    pub(crate) fn add_infoset(
        &mut self,
        player: usize,
        key: &str,
        label: &str,
        actions: Vec<String>,
    ) -> Result<u32> {
        self.spend(size_of::<Infoset>() + key.len() + label.len())?;
        let action_list = self.add_action_list(actions, Vec::new())?;
        let infosets = &mut self.game.infosets;
        let index = infosets.len() as u32;
        infosets.push(Infoset { player, key: key.into(), label: label.into(), action_list });
        let hash = |&index: &u32| {
            let infoset = &infosets[index as usize];
            FxBuildHasher.hash_one((infoset.player, &*infoset.key))
        };
        self.infosets.insert_unique(hash(&index), index, hash);
        Ok(index)
    }

    /// Stores a list of actions, with probabilities that sum to 1 if it is for chance.
    pub(crate) fn add_action_list(
        &mut self,
        names: Vec<String>,
        probabilities: Vec<Rational>,
    ) -> Result<u32> {
        if names.is_empty() {
            return Err(Error::Invalid("a node has no actions; give it at least one".to_owned()));
        }
        check_actions(names.len())?;
        let action_list = ActionList { names: distinct_names(names), probabilities };
        let hash = FxBuildHasher.hash_one(&action_list);
        if let Some(&index) =
            self.action_lists.find(hash, |&i| self.game.action_lists[i as usize] == action_list)
        {
            return Ok(index);
        }
        let names =
            action_list.names.iter().map(|name| size_of::<String>() + ITEM_OVERHEAD + name.len());
        self.spend(
            size_of::<ActionList>() + names.sum::<usize>() + bytes_of(&action_list.probabilities),
        )?;
        let action_lists = &mut self.game.action_lists;
        let index = action_lists.len() as u32;
        action_lists.push(action_list);
        self.action_lists
            .insert_unique(hash, index, |&i| FxBuildHasher.hash_one(&action_lists[i as usize]));
        Ok(index)
    }

    /// Stores one payoff for each player.
    pub(crate) fn add_outcome(&mut self, payoffs: &[Rational]) -> Result<u32> {
        let players = self.game.players();
        debug_assert_eq!(payoffs.len(), players);
        let span = |index: u32| index as usize * players..(index as usize + 1) * players;
        let hash = FxBuildHasher.hash_one(payoffs);
        if let Some(&index) = self.outcomes.find(hash, |&i| self.game.outcomes[span(i)] == *payoffs)
        {
            return Ok(index);
        }
        self.spend(bytes_of(payoffs))?;
        let outcomes = &mut self.game.outcomes;
        let index = (outcomes.len() / players) as u32;
        outcomes.extend_from_slice(payoffs);
        self.outcomes.insert_unique(hash, index, |&i| FxBuildHasher.hash_one(&outcomes[span(i)]));
        Ok(index)
    }

    /// The payoffs that [`add_outcome`](Self::add_outcome) stored.
    pub(crate) fn outcome(&self, outcome: u32) -> &[Rational] {
        let players = self.game.players();
        &self.game.outcomes[outcome as usize * players..][..players]
    }

    pub(crate) fn push_leaf(&mut self, payoffs: &[Rational]) -> Result<()> {
        let outcome = self.add_outcome(payoffs)?;
        self.push(Node::Leaf { outcome })
    }

    pub(crate) fn push(&mut self, node: Node) -> Result<()> {
        debug_assert!(!self.is_complete());
        let game = &mut self.game;
        let index = game.nodes.len();
        game.nodes.push(node);
        if let Some(unfilled) = self.open.last_mut() {
            game.children[unfilled.start as usize] = index as u32;
            unfilled.start += 1;
            if unfilled.start == unfilled.end {
                self.open.pop();
            }
        }
        let (start, count) = (game.children.len(), game.names_at(index).len());
        if start + count >= MAX_NODES {
            return Err(too_many_nodes());
        }
        check_memory(((start + count) * NODE_BYTES + self.table_bytes) as u64, self.memory)?;
        game.children.resize(start + count, 0);
        game.first_child.push((start + count) as u32);
        if count > 0 {
            self.open.push(start as u32..(start + count) as u32);
        }
        Ok(())
    }

    /// Adds the whole tree of a game in which each player picks one of its `strategies`, unseen.
    pub(crate) fn push_table(
        &mut self,
        strategies: Vec<Vec<String>>,
        outcome: impl Fn(&[usize]) -> u32,
    ) -> Result<()> {
        let sizes: Vec<usize> = strategies.iter().map(Vec::len).collect();
        for (player, names) in strategies.into_iter().enumerate() {
            self.add_infoset(player, "1", "", names)?;
        }
        let mut profile = vec![0; sizes.len()];
        let mut first_new_node = Some(0);
        while let Some(first) = first_new_node {
            for player in first..sizes.len() {
                self.push(Node::Decision { infoset: player as u32 })?;
            }
            self.push(Node::Leaf { outcome: outcome(&profile) })?;
            first_new_node = advance(&mut profile, &sizes).map(|player| player + 1);
        }
        Ok(())
    }

    fn spend(&mut self, bytes: usize) -> Result<()> {
        self.table_bytes += bytes + ITEM_OVERHEAD;
        if self.table_bytes <= MAX_TABLE_BYTES {
            return self.expect(self.game.children.len(), 0);
        }
        Err(Error::TooLarge(format!(
            "the tree's information sets and payoffs take more than {} MiB, the limit for a tree \
             that is written out in full",
            MAX_TABLE_BYTES >> 20
        )))
    }
}

impl Extensive {
    /// About how much memory the finished tree takes.
    pub(crate) fn bytes(&self) -> u64 {
        let text = |text: &str| size_of::<String>() + ITEM_OVERHEAD + text.len();
        let names = self
            .action_lists
            .iter()
            .flat_map(|action_list| &action_list.names)
            .map(|name| text(name));
        let chances =
            self.action_lists.iter().map(|action_list| bytes_of(&action_list.probabilities));
        let keys = self.infosets.iter().map(|set| text(&set.key) + text(&set.label));
        let tables: usize = names.chain(chances).chain(keys).sum();
        (self.nodes.len() * NODE_BYTES + tables + bytes_of(&self.outcomes)) as u64
    }
}

/// Refuses to read on where that takes `bytes`, unless they leave a quarter of `memory` for the
/// program itself and for arrays that are growing.
pub(crate) fn check_memory(bytes: u64, memory: u64) -> Result<()> {
    if bytes <= memory - memory / 4 {
        return Ok(());
    }
    Err(Error::TooLarge(
        "reading the game takes more memory than is allowed; raise ‹memory›".into(),
    ))
}

pub(crate) fn too_many_nodes() -> Error {
    Error::TooLarge(format!(
        "the tree has more than {MAX_NODES} nodes, the limit for a tree that is written out in full"
    ))
}

pub(crate) fn check_actions(count: usize) -> Result<()> {
    if count <= MAX_ACTIONS {
        return Ok(());
    }
    Err(Error::TooLarge(format!("a node has more than {MAX_ACTIONS} actions, the limit")))
}

/// The number of profiles in a table with these numbers of strategies, if it can be a tree.
pub(crate) fn table_size(sizes: &[usize]) -> Result<usize> {
    if sizes.contains(&0) {
        return Err(Error::Invalid("every player needs at least one strategy".to_owned()));
    }
    let profiles = sizes.iter().fold(1, |count: usize, &size| count.saturating_mul(size));
    if profiles >= MAX_NODES {
        return Err(too_many_nodes());
    }
    sizes.iter().try_for_each(|&size| check_actions(size))?;
    Ok(profiles)
}

fn bytes_of(numbers: &[Rational]) -> usize {
    numbers.iter().map(|number| size_of::<Rational>() + number.bits() / 8).sum()
}
