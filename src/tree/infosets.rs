//! One player's information sets, numbered as they are first met.

use std::hash::{BuildHasher, Hasher};
use std::ops::Range;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHasher};

use super::budget::{bytes, make_room};
use super::node::{Fault, Node};
use crate::{Action, Error, Game};

/// The sequence of a player who has not yet moved.
pub(crate) const EMPTY_SEQUENCE: u32 = 0;

/// A player's information sets and sequences.
///
/// A *sequence* is an information set with one of its actions. They are numbered from 1, set by
/// set, so a set always comes after the sequence that leads to it.
#[derive(Clone)]
pub(crate) struct Infosets {
    by_key: HashTable<Indexed>,
    keys: Vec<u8>,
    sets: Vec<Infoset>,
    sequences: usize,
    action_lists: ActionLists,
    /// The set after the one last visited. A walk often meets sets again in their first order.
    expected: usize,
}

#[derive(Clone)]
pub(crate) struct Infoset {
    key: Range<usize>,
    action_list: u32,
    /// The sequence of the first action.
    pub first: u32,
    pub actions: u32,
    /// The player's last sequence before this set, on the first path to it.
    pub parent: u32,
}

impl Infoset {
    #[inline]
    pub(crate) fn sequences(&self) -> Range<usize> {
        self.first as usize..self.first as usize + self.actions as usize
    }
}

/// The actions on offer, with their names.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct ActionList {
    pub actions: Vec<Action>,
    pub names: Vec<String>,
}

/// Most information sets offer one of a few lists of actions, so each is stored once.
#[derive(Clone, Default)]
struct ActionLists {
    by_content: HashTable<u32>,
    list: Vec<ActionList>,
    heap_bytes: usize,
    /// Reused while a game's list is read.
    draft: ActionList,
}

impl ActionLists {
    fn intern(&mut self, action_list: &ActionList) -> u32 {
        /// What an allocator takes for a short string or list.
        const ALLOCATION_BYTES: usize = 32;
        let Self { by_content, list, .. } = self;
        let hash = FxBuildHasher.hash_one(action_list);
        if let Some(&index) = by_content.find(hash, |&index| list[index as usize] == *action_list) {
            return index;
        }
        let index = list.len() as u32;
        list.push(action_list.clone());
        by_content
            .insert_unique(hash, index, |&index| FxBuildHasher.hash_one(&list[index as usize]));
        let text: usize =
            action_list.names.iter().map(|name| name.len().max(ALLOCATION_BYTES)).sum();
        self.heap_bytes +=
            bytes(&action_list.actions) + bytes(&action_list.names) + text + ALLOCATION_BYTES;
        index
    }
}

/// A set's number, with the hash of its key so that the index can grow without reading the keys.
#[derive(Clone, Copy)]
struct Indexed {
    set: u32,
    hash: KeyHash,
}

#[derive(Clone, Copy)]
struct KeyHash(u32);

impl KeyHash {
    #[inline]
    fn of(key: &[u8]) -> Self {
        let mut hasher = FxHasher::default();
        hasher.write(key);
        Self(hasher.finish() as u32)
    }

    /// The table reads both ends of a hash.
    #[inline]
    fn wide(self) -> u64 {
        u64::from(self.0) << 32 | u64::from(self.0)
    }
}

impl Infosets {
    pub(crate) fn new() -> Self {
        let (by_key, keys, sets, action_lists) = Default::default();
        Self { by_key, keys, sets, sequences: 1, action_lists, expected: 0 }
    }

    #[inline]
    pub(crate) fn sets(&self) -> &[Infoset] {
        &self.sets
    }

    /// The number of sequences, the empty one included.
    #[inline]
    pub(crate) fn sequences(&self) -> usize {
        self.sequences
    }

    pub(crate) fn key(&self, set: &Infoset) -> &str {
        str::from_utf8(self.key_bytes(set)).expect("a key is stored whole")
    }

    #[inline]
    pub(crate) fn key_bytes(&self, set: &Infoset) -> &[u8] {
        &self.keys[set.key.clone()]
    }

    #[inline]
    pub(crate) fn action_list(&self, set: &Infoset) -> &ActionList {
        &self.action_lists.list[set.action_list as usize]
    }

    #[inline]
    pub(crate) fn find(&self, key: &str) -> Option<usize> {
        let key = key.as_bytes();
        let matches =
            |found: &Indexed| self.keys[self.sets[found.set as usize].key.clone()] == *key;
        self.by_key.find(KeyHash::of(key).wide(), matches).map(|found| found.set as usize)
    }

    /// The information set of the state in `node`, which is added if it is new.
    #[inline]
    pub(crate) fn visit<G: Game>(
        &mut self,
        game: &G,
        state: &G::State,
        node: &Node,
        parent: u32,
    ) -> Result<&Infoset, Fault> {
        let is_expected = |set: &Infoset| self.keys[set.key.clone()] == *node.key.as_bytes();
        let found = match self.sets.get(self.expected) {
            Some(set) if is_expected(set) => Some(self.expected),
            _ => self.find(&node.key),
        };
        let Some(index) = found else {
            let mut action_list = std::mem::take(&mut self.action_lists.draft);
            action_list.actions.clone_from(&node.actions);
            action_list.names.clear();
            action_list
                .names
                .extend(node.actions.iter().map(|&action| game.action_name(state, action)));
            self.add(&node.key, parent, &action_list);
            self.action_lists.draft = action_list;
            return Ok(&self.sets[self.sets.len() - 1]);
        };
        self.expected = index + 1;
        let set = &self.sets[index];
        let known = &self.action_list(set).actions;
        if !known.iter().eq(&node.actions) {
            return Err(Fault::new(format_args!(
                "information set `{}` offers the actions {known:?} in one state and {:?} in \
                 another; states with one key must offer the same actions in the same order",
                node.key, node.actions
            )));
        }
        Ok(set)
    }

    /// Adds an information set whose key is new.
    pub(crate) fn add(&mut self, key: &str, parent: u32, action_list: &ActionList) {
        let Self { by_key, keys, sets, .. } = self;
        make_room(keys, key.len());
        keys.extend_from_slice(key.as_bytes());
        make_room(sets, 1);
        sets.push(Infoset {
            key: keys.len() - key.len()..keys.len(),
            action_list: self.action_lists.intern(action_list),
            first: self.sequences as u32,
            actions: action_list.actions.len() as u32,
            parent,
        });
        self.sequences += action_list.actions.len();
        let indexed = Indexed { set: sets.len() as u32 - 1, hash: KeyHash::of(key.as_bytes()) };
        by_key.insert_unique(indexed.hash.wide(), indexed, |other| other.hash.wide());
    }

    /// Forgets all but the first `count` information sets.
    pub(crate) fn truncate(&mut self, count: usize) {
        if let Some(first_dropped) = self.sets.get(count) {
            self.keys.truncate(first_dropped.key.start);
            self.sequences = first_dropped.first as usize;
            self.sets.truncate(count);
            self.by_key.retain(|indexed| (indexed.set as usize) < count);
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        let tables = self.by_key.allocation_size() + self.action_lists.by_content.allocation_size();
        let action_lists = bytes(&self.action_lists.list) + self.action_lists.heap_bytes;
        tables + action_lists + bytes(&self.keys) + bytes(&self.sets)
    }
}

/// The refusal of a game in which `player` reaches the set `key` by two different sequences.
#[cold]
pub(crate) fn imperfect_recall(player: usize, key: &str) -> Error {
    Error::Unsupported(format!(
        "the game has imperfect recall: at information set `{key}`, player {} has forgotten \
         something it knew or did. CFR needs perfect recall; `solve` takes such a game if it \
         has two players, and with ‹equilibria all› lists the pure equilibria of any other",
        player + 1
    ))
}
