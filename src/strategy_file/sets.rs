//! A file's probabilities by player and key, for any game.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use rustc_hash::FxHashMap;

use super::clause::{Clause, given_already};
use super::file::Listing;
use super::item::{Item, Labels, Menus, ROUNDING, align, distribution};
use crate::game::poker::rules::Rules;
use crate::game::poker::situation::Dealt;
use crate::tree::{InfosetId, Locks, Tree};
use crate::{Error, Result};

/// The memory that one information set takes here, and again as a lock.
const BYTES_A_SET: u64 = 400;

/// By player and key.
#[derive(Default)]
pub(crate) struct Sets(BTreeMap<usize, BTreeMap<String, Set>>);

struct Set {
    actions: Labels,
    probabilities: Vec<f64>,
    /// In poker, the rounds whose cards its item named.
    detail: usize,
}

impl Sets {
    /// Checks `listing` against what is known of its game: the rules of poker, or else the tree.
    /// With neither, each item must name its player and actions.
    pub(crate) fn read(
        listing: &Listing,
        rules: Option<&Rules>,
        tree: Option<&Tree>,
        memory: u64,
    ) -> Result<Self> {
        let (mut sets, mut menus) = (Self::default(), Menus::default());
        let trimmed = OnceCell::new();
        let mut room = memory / BYTES_A_SET;
        listing.each(|item| {
            if let Some(rules) = rules {
                let clause = Clause::read(item, rules, ROUNDING)?;
                let actions = menus.share(&clause.betting.move_names(rules));
                let changed = sets.spread(rules, &clause, &actions, clause.dealt, &mut room)?;
                return if changed { Ok(()) } else { Err(given_already()) };
            }
            let (player, key, actions) = match (tree, item.player, &item.labels) {
                (Some(tree), ..) => {
                    let infoset = find(tree, item, &trimmed)?;
                    (infoset.player(), tree.key(infoset), menus.share(tree.action_names(infoset)))
                }
                (None, Some(player), Some(labels)) => (player, &*item.key, labels.clone()),
                _ => return Err(Error::Invalid("name its player and its actions".into())),
            };
            let probabilities = item.aligned(&actions, ROUNDING)?;
            match sets.insert(player, key.to_owned(), Set { actions, probabilities, detail: 0 }) {
                true => Ok(()),
                false => Err(Error::Invalid("the information set is given twice; keep one".into())),
            }
        })?;
        Ok(sets)
    }

    /// Adds `clause` on every board that starts with `dealt`, and says whether any of it counted.
    fn spread(
        &mut self,
        rules: &Rules,
        clause: &Clause,
        actions: &Labels,
        dealt: Dealt,
        room: &mut u64,
    ) -> Result<bool> {
        if dealt.rounds <= clause.betting.round() {
            return rules.next_deals(dealt).try_fold(false, |changed, next| {
                Ok(self.spread(rules, clause, actions, next, room)? | changed)
            });
        }
        *room = room.checked_sub(clause.hands.len() as u64).ok_or_else(|| {
            Error::TooLarge(
                "its ranges and boards cover more information sets than fit in memory; name the \
                 boards, or raise --memory"
                    .into(),
            )
        })?;
        let (board, mut changed) = (rules.public_cards(&dealt), false);
        for &hand in clause.hands.iter() {
            if rules.can_hold(clause.player, hand, board) {
                let probabilities = clause.probabilities.clone();
                let set =
                    Set { actions: actions.clone(), probabilities, detail: clause.dealt.rounds };
                changed |=
                    self.insert(clause.player, rules.key(&clause.betting, hand, &dealt), set);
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
        let Some(set) = self.0.get(&player).and_then(|own| own.get(key)) else { return Ok(None) };
        let aligned = align(&set.actions, &set.probabilities, names);
        let checked = aligned.and_then(|aligned| distribution(aligned, ROUNDING));
        checked.map(Some).map_err(|error| Error::Invalid(format!("at `{key}`: {error}")))
    }

    /// Each set's player, key and actions, in order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (usize, &str, &[String])> {
        self.0.iter().flat_map(|(&player, own)| {
            own.iter().map(move |(key, set)| (player, key.as_str(), &*set.actions))
        })
    }

    /// The message that names sets of the game which are not listed, if there may be any.
    pub(crate) fn gap(&self, listing: &Listing, tree: Option<&Tree>) -> Option<String> {
        let Some(tree) = tree else {
            return (!listing.heading.unlisted_are_uniform).then(|| {
                format!(
                    "the game is too large to check that {} is complete; raise --memory, or have \
                     the file say \"unlisted\": \"uniform\"",
                    listing.file
                )
            });
        };
        let is_listed =
            |player, key: &str| self.0.get(&player).is_some_and(|own| own.contains_key(key));
        let keyed = tree.all_infosets().map(|infoset| (infoset.player(), tree.key(infoset)));
        listing.gap(keyed.filter(|&(player, key)| !is_listed(player, key)))
    }

    pub(super) fn into_locks(self) -> Result<Locks> {
        let mut locks = Locks::default();
        for (player, own) in self.0 {
            own.into_iter()
                .try_for_each(|(key, set)| locks.insert(player, &key, &set.probabilities))?;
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
