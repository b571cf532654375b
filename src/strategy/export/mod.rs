//! A strategy, or part of one, as a list of information sets.

mod figures;
mod poker;
mod row;
mod size;
mod write;

use std::collections::BTreeSet;
use std::fmt;
use std::io::Write;

use super::storage::{Index, Keyed};
use super::{Spot, Strategy};
use crate::game::poker::situation::split_key;
use crate::strategy_file::Heading;
use crate::tree::{InfosetId, Tree};
use crate::{Error, Result};
use figures::KeyedFigures;
use poker::Subtree;
pub(super) use row::Row;
use row::{RowFigures, Visitor};
pub use write::Format;
use write::{Layout, Writer};

/// The information sets that are written to estimate the size of all.
const SAMPLED_SETS: u64 = 4096;

/// The part of a strategy that [`Strategy::export`] chose, ready to be sized and written.
pub struct Export<'a> {
    strategy: &'a Strategy,
    selection: Selection<'a>,
    /// Whether the file should say that play is uniform wherever it lists nothing.
    is_sparse: bool,
    has_values: bool,
}

/// Information sets are found as they are written, since a list of them may not fit in memory.
enum Selection<'a> {
    /// Those of a source that pass a filter.
    Keyed(Source<'a>, Filter<'a>),
    /// Those of heads-up poker, by a traversal of its boards and betting.
    Poker(Box<Subtree>),
}

#[derive(Clone, Copy)]
enum Source<'a> {
    Tree(&'a Tree),
    /// For a game too large to compile.
    Index(&'a dyn Index),
}

enum Filter<'a> {
    All,
    Subtree(Box<Subtree>),
    Only(&'a Tree, BTreeSet<InfosetId>),
}

/// An information set as a source lists it.
struct Infoset<'a> {
    player: usize,
    key: &'a str,
    actions: &'a [String],
}

impl Strategy {
    /// Chooses the information sets at and after `spot`. In poker, `street` narrows them to one
    /// round: `preflop`, `flop`, `turn`, `river`, or its number from 1.
    ///
    /// ```
    /// # use counterfold::{Definition, strategy::{Format, Spot, Strategy}, train::Limits};
    /// let uniform = Strategy::open("uniform", Some(&Definition::new("holdem")?), &Limits::default())?;
    /// let export = uniform.export(&Spot::poker("rrr", ""), Some("preflop"))?;
    /// assert!(export.estimated_bytes(Format::Csv)? < 100_000);
    /// let mut csv = Vec::new();
    /// assert_eq!(export.write(Format::Csv, &mut csv)?, 1326);
    /// # Ok::<(), counterfold::Error>(())
    /// ```
    pub fn export(&self, spot: &Spot, street: Option<&str>) -> Result<Export<'_>> {
        spot.check_as_subtree()?;
        let subtree = self.game.rules.as_ref().map(|rules| Subtree::new(rules, spot, street));
        let subtree = subtree.transpose()?;
        let is_whole = *spot == Spot::default() && street.is_none();
        // Poker keeps one order of export whichever engine trained it, where that can be traversed.
        let is_traversed =
            self.game.poker_engine_rules().is_some() && self.game.known_tree().is_some();
        let Some(keyed) = self.keyed().filter(|_| !is_traversed) else {
            let selection = Selection::Poker(Box::new(subtree.expect("a policy is for poker")));
            let is_sparse =
                self.heads_up().is_some_and(|own| own.file().is_some_and(|file| file.is_sparse));
            return Ok(Export {
                strategy: self,
                selection,
                is_sparse: is_sparse && is_whole,
                has_values: false,
            });
        };
        let source = self.source(keyed)?;
        let filter = match subtree {
            _ if is_whole => Filter::All,
            Some(subtree) => Filter::Subtree(Box::new(subtree)),
            None if street.is_some() => {
                let title = self.title();
                return Err(Error::Unsupported(format!(
                    "{title} has no streets; leave out ‹street›"
                )));
            }
            None => self.filter_below(spot)?,
        };
        let is_sparse = matches!(source, Source::Index(_)) && is_whole && self.missing.is_none();
        Ok(Export {
            strategy: self,
            selection: Selection::Keyed(source, filter),
            is_sparse,
            has_values: false,
        })
    }

    fn source<'a>(&'a self, keyed: &'a dyn Keyed) -> Result<Source<'a>> {
        Ok(match (self.game.small_tree()?, keyed.index()) {
            (None, Some(index)) => Source::Index(index),
            _ => Source::Tree(self.game.tree()?),
        })
    }

    /// Passes the information set that `spot` names, and all that can follow it.
    fn filter_below(&self, spot: &Spot) -> Result<Filter<'_>> {
        let Some(key) = spot.key(&self.game)? else { return Ok(Filter::All) };
        let (tree, mut below) = (self.game.tree()?, BTreeSet::new());
        let (player, key) = self.game.resolve(spot.player(), key)?;
        let first = tree.identify(player, key)?;
        let visit = &mut |player, key: &str| below.extend(tree.find(player, key));
        self.game.erased.visit_below(first.player(), tree.key(first), visit)?;
        Ok(Filter::Only(tree, below))
    }
}

impl Export<'_> {
    /// Has [`write`](Self::write) add each action's value, and in heads-up poker the hand's weight and
    /// equity, as a query gives them. The strategy must be complete.
    pub fn with_values(self) -> Result<Self> {
        self.strategy.check_complete().map(|()| Self { has_values: true, ..self })
    }

    /// How many information sets there are. In poker it is an upper bound where a hand blocks the whole
    /// of a narrow range, and for a file that lists only part of the game.
    pub fn infosets(&self) -> u128 {
        match (&self.selection, self.strategy.heads_up()) {
            (Selection::Poker(subtree), Some(heads_up)) => {
                let file = heads_up.file().filter(|_| self.is_only_listed());
                subtree.count(&heads_up).min(file.map_or(u128::MAX, |file| file.most_infosets))
            }
            _ => self.keyed_infosets().count() as u128,
        }
    }

    /// About how large the file would be.
    pub fn estimated_bytes(&self, format: Format) -> Result<u128> {
        let mut sample = Vec::new();
        let mut writer = self.writer(format, &mut sample)?;
        // Real values may take minutes, and any others take about as many digits.
        self.each(false, &mut |row| {
            let (values, share) = (vec![-100.0 / 7.0; row.actions.len()], Some(1.0 / 7.0));
            let figures =
                RowFigures { values: Some(&values), error: 0.0, weight: share, equity: share };
            Ok(writer.row(&Row { figures, ..row }).map_err(failed)? < SAMPLED_SETS)
        })?;
        let written = writer.finish().map_err(failed)?;
        if written < SAMPLED_SETS {
            return Ok(sample.len() as u128);
        }
        Ok(self.infosets().saturating_mul(sample.len() as u128) / u128::from(written))
    }

    /// Streams the file to `out`, and gives the number of information sets written.
    pub fn write(&self, format: Format, out: impl Write) -> Result<u64> {
        let mut out = std::io::BufWriter::new(out);
        let mut writer = self.writer(format, &mut out)?;
        self.each(self.has_values, &mut |row| writer.row(&row).map(|_| true).map_err(failed))?;
        let written = writer.finish().map_err(failed)?;
        out.flush().map_err(failed).map(|()| written)
    }

    /// Shows `visit` the player, key, actions and probabilities of each information set, in the order in
    /// which they are written. An error from it ends the visit.
    pub fn for_each(
        &self,
        mut visit: impl FnMut(usize, &str, &[String], &[f64]) -> Result<()>,
    ) -> Result<()> {
        self.each(false, &mut |row| {
            visit(row.player, row.key, row.actions, row.probabilities).map(|()| true)
        })
    }

    fn writer<'a>(&self, format: Format, out: &'a mut dyn Write) -> Result<Writer<'a>> {
        let heading = Heading {
            unlisted_are_uniform: self.is_sparse,
            ..Heading::of(self.strategy.definition())
        };
        let layout = Layout {
            format,
            is_narrow: self.strategy.game.poker_engine_rules().is_some(),
            has_values: self.has_values,
            has_hands: self.has_values && self.strategy.heads_up().is_some(),
        };
        Writer::new(layout, heading, out).map_err(failed)
    }

    /// Whether information sets that the strategy does not list are left out.
    fn is_only_listed(&self) -> bool {
        self.is_sparse || self.strategy.missing.is_some()
    }

    /// The sets of a keyed selection.
    fn keyed_infosets(&self) -> Box<dyn Iterator<Item = Infoset<'_>> + '_> {
        let Selection::Keyed(source, filter) = &self.selection else {
            return Box::new(std::iter::empty());
        };
        let game = &self.strategy.game;
        let index = self.strategy.keyed().and_then(Keyed::index);
        let index = index.filter(|_| self.strategy.missing.is_some());
        let passes = move |set: &Infoset| match filter {
            _ if index.is_some_and(|index| index.actions(set.player, set.key).is_none()) => false,
            Filter::All => true,
            Filter::Subtree(subtree) => game.rules.iter().any(|rules| subtree.has(rules, set.key)),
            Filter::Only(tree, sets) => {
                tree.find(set.player, set.key).is_some_and(|set| sets.contains(&set))
            }
        };
        match *source {
            Source::Tree(tree) => {
                let describe = |set: InfosetId| Infoset {
                    player: set.player(),
                    key: tree.key(set),
                    actions: tree.action_names(set),
                };
                Box::new(tree.all_infosets().map(describe).filter(passes))
            }
            Source::Index(index) => {
                let own = move |player| {
                    index.infosets(player).map(move |(key, actions)| Infoset {
                        player,
                        key,
                        actions,
                    })
                };
                Box::new((0..game.erased.players()).flat_map(own).filter(passes))
            }
        }
    }

    /// Shows `visit` each information set, until it has had enough.
    fn each(&self, with_values: bool, visit: &mut Visitor) -> Result<()> {
        match (&self.selection, self.strategy.heads_up()) {
            (Selection::Poker(subtree), Some(heads_up)) => {
                subtree.each(&heads_up, self.is_only_listed(), with_values, visit)
            }
            _ => self.each_of(self.keyed_infosets(), with_values, visit),
        }
    }

    /// The same for a reader who wants at most `count`: poker's sets come in the order of their betting.
    pub(super) fn each_early_first(&self, count: usize, visit: &mut Visitor) -> Result<()> {
        if matches!(self.selection, Selection::Poker(_)) || self.strategy.game.rules.is_none() {
            return self.each(false, visit);
        }
        let keep_first = |sets: &mut Vec<Infoset>| {
            sets.sort_by_key(|set| {
                let [history, _, board] = split_key(set.key).unwrap_or_default();
                (board.len(), history.len(), history, board)
            });
            sets.truncate(count);
        };
        let mut first = Vec::new();
        for set in self.keyed_infosets() {
            first.push(set);
            if first.len() > 4 * count {
                keep_first(&mut first);
            }
        }
        keep_first(&mut first);
        self.each_of(first.into_iter(), false, visit)
    }

    fn each_of<'a>(
        &self,
        sets: impl Iterator<Item = Infoset<'a>>,
        with_values: bool,
        visit: &mut Visitor,
    ) -> Result<()> {
        let mut source = with_values.then(|| KeyedFigures::new(self.strategy)).transpose()?;
        for Infoset { player, key, actions } in sets {
            let probabilities = &self.strategy.probabilities(player, key, actions)?;
            let figures = source.as_mut().map(|source| source.of(player, key)).transpose()?;
            if !visit(Row {
                player,
                key,
                actions,
                probabilities,
                figures: figures.unwrap_or_default(),
            })? {
                break;
            }
        }
        Ok(())
    }
}

fn failed(error: std::io::Error) -> Error {
    Error::io("write the export")(error)
}

impl fmt::Debug for Export<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Export").field("strategy", self.strategy).finish_non_exhaustive()
    }
}
