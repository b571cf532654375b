//! A file's probabilities by player and key, for any game.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use rustc_hash::FxHashMap;

use super::file::StrategyFile;
use super::item::{ActionLists, Item, Labels, ROUNDING, align, distribution};
use super::poker_rule::PokerRule;
use crate::game::poker::rules::Rules;
use crate::game::poker::situation::Dealt;
use crate::tree::{InfosetId, Locks, SetLock, Tree};
use crate::{Error, Result};

/// The memory that one information set takes here, and again as a lock.
const BYTES_A_SET: u64 = 400;

/// A strategy file's information sets, by player and key.
#[derive(Default)]
pub(crate) struct KeyedTable(BTreeMap<usize, BTreeMap<String, Set>>);

struct Set {
    actions: Labels,
    play: SetLock,
    /// In poker, the rounds whose cards its item named.
    detail: usize,
}

impl KeyedTable {
    /// Checks `file` against what is known of its game: the rules of poker, or else the tree.
    /// With neither, each item must name its player and actions.
    pub(crate) fn read(
        file: &StrategyFile,
        rules: Option<&Rules>,
        tree: Option<&Tree>,
        memory: u64,
    ) -> Result<Self> {
        let (mut sets, mut action_lists) = (Self::default(), ActionLists::default());
        let trimmed = OnceCell::new();
        let mut room = memory / BYTES_A_SET;
        file.each(|item| {
            if let Some(rules) = rules {
                return PokerRule::read_each(item, rules, ROUNDING, file.is_lock, |rule| {
                    let actions = action_lists.share(&rule.betting.move_names(rules));
                    sets.add_on_boards(rules, rule, &actions, rule.dealt, &mut room)
                });
            }
            let (player, key, actions) = match (tree, item.player, &item.labels) {
                (Some(tree), ..) => {
                    let infoset = find(tree, item, &trimmed)?;
                    (
                        infoset.player(),
                        tree.key(infoset),
                        action_lists.share(tree.action_names(infoset)),
                    )
                }
                (None, Some(player), Some(labels)) => (player, &*item.key, labels.clone()),
                _ => return Err(Error::Invalid("name its player and its actions".into())),
            };
            let play = item.play(&actions, ROUNDING, file.is_lock)?;
            match sets.insert(player, key.to_owned(), Set { actions, play, detail: 0 }) {
                true => Ok(()),
                false => Err(Error::Invalid("the information set is given twice; keep one".into())),
            }
        })?;
        Ok(sets)
    }

    /// Adds `rule` on every board that starts with `dealt`, and says whether any of it counted.
    fn add_on_boards(
        &mut self,
        rules: &Rules,
        rule: &PokerRule,
        actions: &Labels,
        dealt: Dealt,
        room: &mut u64,
    ) -> Result<bool> {
        if dealt.rounds <= rule.betting.round() {
            return rules.next_deals(dealt).try_fold(false, |changed, next| {
                Ok(self.add_on_boards(rules, rule, actions, next, room)? | changed)
            });
        }
        let hands = rule.hands_on(rules, &dealt);
        *room = room.checked_sub(hands.len() as u64).ok_or_else(|| {
            Error::TooLarge(
                "its ranges and boards cover more information sets than fit in memory; name the \
                 boards, or raise ‹memory›"
                    .into(),
            )
        })?;
        let (board, mut changed) = (rules.public_cards(&dealt), false);
        for hand in hands {
            if rules.can_hold(rule.player, hand, board) {
                let play = rule.play.clone();
                let set = Set { actions: actions.clone(), play, detail: rule.dealt.rounds };
                changed |= self.insert(rule.player, rules.key(&rule.betting, hand, &dealt), set);
            }
        }
        Ok(changed)
    }

    /// Says whether `set` is new, or comes from an item that names another share of the board.
    fn insert(&mut self, player: usize, key: String, set: Set) -> bool {
        match self.0.entry(player).or_default().entry(key) {
            Entry::Vacant(new) => _ = new.insert(set),
            Entry::Occupied(old) if old.get().detail == set.detail => return false,
            Entry::Occupied(mut old) if old.get().detail < set.detail => _ = old.insert(set),
            Entry::Occupied(_) => {}
        }
        true
    }

    /// The probabilities of `names` at an information set, if it is listed.
    pub(crate) fn probabilities(
        &self,
        player: usize,
        key: &str,
        names: &[String],
    ) -> Result<Option<Vec<f64>>> {
        let set = self.0.get(&player).and_then(|own| own.get(key));
        let Some(Set { actions, play: SetLock::Fixed(probabilities), .. }) = set else {
            return Ok(None);
        };
        let aligned = align(actions, probabilities, names);
        let checked = aligned.and_then(|aligned| distribution(aligned, ROUNDING));
        checked.map(Some).map_err(|error| Error::Invalid(format!("at `{key}`: {error}")))
    }

    pub(crate) fn action_names(&self, player: usize, key: &str) -> Option<&[String]> {
        Some(&self.0.get(&player)?.get(key)?.actions)
    }

    /// The key and the actions of each set of `player`, in the order of the keys.
    pub(crate) fn infosets(&self, player: usize) -> impl Iterator<Item = (&str, &[String])> {
        self.0.get(&player).into_iter().flatten().map(|(key, set)| (key.as_str(), &*set.actions))
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.0.values().map(|own| own.len() as u64 * BYTES_A_SET).sum()
    }

    /// The message that names sets of the game which are not listed, if there may be any.
    pub(crate) fn missing(&self, file: &StrategyFile, tree: Option<&Tree>) -> Option<String> {
        let Some(tree) = tree else {
            return (!file.heading.unlisted_are_uniform).then(|| {
                format!(
                    "the game is too large to check that {} is complete; raise ‹memory›, or have \
                     the file say \"unlisted\": \"uniform\"",
                    file.name
                )
            });
        };
        let keyed = tree.all_infosets().map(|infoset| (infoset.player(), tree.key(infoset)));
        file.missing(keyed.filter(|&(player, key)| self.action_names(player, key).is_none()))
    }

    pub(super) fn into_locks(self) -> Result<Locks> {
        let mut locks = Locks::default();
        for (player, own) in self.0 {
            for (key, set) in own {
                match set.play {
                    SetLock::Fixed(probabilities) => locks.insert(player, &key, &probabilities)?,
                    SetLock::Never(forbidden) => locks.forbid(player, &key, forbidden),
                }
            }
        }
        Ok(locks)
    }
}

/// The sets whose keys have spaces at an end, which a CSV cell loses.
type Trimmed<'a> = OnceCell<FxHashMap<(usize, &'a str), InfosetId>>;

fn find<'a>(tree: &'a Tree, item: &Item, trimmed: &Trimmed<'a>) -> Result<InfosetId> {
    let padded = || {
        let padded =
            tree.all_infosets().filter(|&infoset| tree.key(infoset).trim() != tree.key(infoset));
        padded.map(|infoset| ((infoset.player(), tree.key(infoset).trim()), infoset)).collect()
    };
    tree.identify(item.player, &item.key).or_else(|error| {
        let found =
            item.player.and_then(|p| trimmed.get_or_init(padded).get(&(p, &*item.key)).copied());
        found.ok_or(error)
    })
}
