//! A strategy, or part of one, as a list of information sets.

mod poker;
mod row;
mod write;

use std::collections::BTreeSet;
use std::fmt;
use std::io::Write;

use super::body::{Body, Keyed, Listed};
use super::{Spot, Strategy};
use crate::game::poker::situation::split_key;
use crate::strategy_file::Heading;
use crate::{Error, Result};
use poker::Subtree;
pub(super) use row::Row;
use row::Visitor;
pub use write::Format;
use write::Writer;

/// The information sets that are written to estimate the size of all.
const SAMPLED_SETS: u64 = 4096;

/// The part of a strategy that [`Strategy::export`] chose, ready to be sized and written.
pub struct Export<'a> {
    strategy: &'a Strategy,
    sets: Selection<'a>,
    /// Whether the file should say that play is uniform wherever it lists nothing.
    is_sparse: bool,
}

enum Selection<'a> {
    Listed(Vec<Listed<'a>>),
    /// Far too many to list.
    Poker(Box<Subtree>),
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
        let subtree = self.subject.rules.as_ref().map(|rules| Subtree::new(rules, spot, street));
        let subtree = subtree.transpose()?;
        let is_whole = *spot == Spot::default() && street.is_none();
        // Poker for the vector engine is toured instead, unless it was too large to compile.
        let is_toured = self.subject.is_vector && self.subject.known_tree().is_some();
        let Some(keyed) = self.keyed().filter(|_| !is_toured) else {
            let sets = Selection::Poker(Box::new(subtree.expect("a policy is for poker")));
            let is_sparse = matches!(&self.body, Body::Listed(table) if table.is_sparse);
            return Ok(Export { strategy: self, sets, is_sparse: is_sparse && is_whole });
        };
        let (mut listed, is_sparse) = self.list(keyed)?;
        if let Some((rules, subtree)) = self.subject.rules.as_ref().zip(subtree) {
            listed.retain(|(_, key, _)| is_whole || subtree.has(rules, key));
        } else if street.is_some() {
            let title = self.title();
            return Err(Error::Unsupported(format!("{title} has no streets; leave out --street")));
        } else if let Some((player, key)) = spot.key(&self.subject)? {
            let player = self.subject.tree()?.identify(player, key)?.player();
            let below = self.subject.game.below(player, key)?;
            listed.retain(|&(player, key, _)| below.contains(&(player, key.to_owned())));
        }
        let is_sparse = is_sparse && is_whole && self.gap.is_none();
        Ok(Export { strategy: self, sets: Selection::Listed(listed), is_sparse })
    }

    /// The sets of the game or, if it is too large, those of `keyed`; and whether it is the latter.
    fn list<'a>(&'a self, keyed: &'a dyn Keyed) -> Result<(Vec<Listed<'a>>, bool)> {
        if let (None, Some(listed)) = (self.subject.small_tree()?, keyed.listed()) {
            return Ok((BTreeSet::from_iter(listed).into_iter().collect(), true));
        }
        let tree = self.subject.tree()?;
        let all =
            tree.all_infosets().map(|set| (set.player(), tree.key(set), tree.action_names(set)));
        Ok((all.collect(), false))
    }
}

impl Export<'_> {
    /// How many information sets there are. It counts a few impossible ones where a hand blocks the
    /// whole of a narrow range.
    pub fn infosets(&self) -> u128 {
        match (&self.sets, self.strategy.heads_up()) {
            (Selection::Listed(listed), _) => listed.len() as u128,
            (Selection::Poker(subtree), heads_up) => heads_up.map_or(0, |own| subtree.count(&own)),
        }
    }

    /// About how large the file would be.
    pub fn estimated_bytes(&self, format: Format) -> Result<u128> {
        let mut sample = Vec::new();
        let written = self.write_at_most(format, &mut sample, SAMPLED_SETS)?;
        if written < SAMPLED_SETS {
            return Ok(sample.len() as u128);
        }
        Ok(self.infosets().saturating_mul(sample.len() as u128) / u128::from(written))
    }

    /// Streams the file to `out`, and gives the number of information sets written.
    pub fn write(&self, format: Format, out: impl Write) -> Result<u64> {
        let mut out = std::io::BufWriter::new(out);
        let written = self.write_at_most(format, &mut out, u64::MAX)?;
        out.flush().map_err(Error::io("write the export")).map(|()| written)
    }

    fn write_at_most(&self, format: Format, out: &mut dyn Write, most: u64) -> Result<u64> {
        let failed = |error| Error::io("write the export")(error);
        let heading = Heading {
            unlisted_are_uniform: self.is_sparse,
            ..Heading::of(self.strategy.definition())
        };
        let mut writer =
            Writer::new(format, heading, self.strategy.subject.is_vector, out).map_err(failed)?;
        self.each(&mut |row| Ok(writer.row(&row).map_err(failed)? < most))?;
        writer.finish().map_err(failed)
    }

    /// Puts poker's sets in the order of their betting, for people to read.
    pub(super) fn early_first(mut self) -> Self {
        if let (Selection::Listed(listed), Some(_)) = (&mut self.sets, &self.strategy.subject.rules)
        {
            listed.sort_by_key(|&(_, key, _)| {
                let [history, _, board] = split_key(key).unwrap_or_default();
                (board.len(), history.len(), history, board)
            });
        }
        self
    }

    /// Shows `visit` each information set, until it has had enough.
    pub(super) fn each(&self, visit: &mut Visitor) -> Result<()> {
        let strategy = self.strategy;
        match (&self.sets, &strategy.body, strategy.heads_up()) {
            (Selection::Listed(listed), Body::Keyed(keyed), _) => {
                for &(player, key, actions) in listed {
                    if strategy.gap.is_some() && keyed.get(player, key, actions)?.is_none() {
                        continue;
                    }
                    let probabilities = &strategy.probabilities(player, key, actions)?;
                    if !visit(Row { player, key, actions, probabilities })? {
                        break;
                    }
                }
                Ok(())
            }
            (Selection::Poker(subtree), _, Some(heads_up)) => {
                subtree.each(&heads_up, self.is_sparse || strategy.gap.is_some(), visit)
            }
            _ => Ok(()),
        }
    }
}

impl fmt::Debug for Export<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Export").field("strategy", self.strategy).finish_non_exhaustive()
    }
}
