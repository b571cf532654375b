//! Regret rules that update all of a player's information sets in one call.

use std::ops::Range;

use fearless_simd::{Simd, f64x8};

use super::{Rule, Solver};
use crate::cfr::Updates;
use crate::cfr::kernels::expected;
use crate::tree::{Row, Tree, TreeLocks, ValueKernel, ValueTile, flat, flat_mut, normalise};
use crate::{Error, Result};

/// A regret rule that works on whole arrays, as one in another language must to be fast.
///
/// This is CFR+:
///
/// ```
/// use counterfold::cfr::{Algorithm, BatchRule, PlayerUpdate};
/// use counterfold::train::{Limits, Plan, Run, Settings};
///
/// struct Clipped;
///
/// impl BatchRule for Clipped {
///     fn update(&mut self, update: &mut PlayerUpdate) -> counterfold::Result<()> {
///         for (regret, instant) in update.regrets.iter_mut().zip(update.instant) {
///             *regret = (*regret + instant).max(0.0);
///         }
///         update.strategy.copy_from_slice(update.regrets);
///         update.average_weight = update.iteration as f64;
///         Ok(())
///     }
/// }
///
/// let (kuhn, settings) = (counterfold::Definition::new("kuhn")?, Settings::new(Algorithm::Custom));
/// let mut run = Run::new(&kuhn, &settings, &Limits::default())?;
/// run.set_rule(Clipped)?;
/// assert!(run.train(&Plan::iterations(1000), None, &mut ())?.score.exploitability() < Some(1e-4));
/// # Ok::<(), counterfold::Error>(())
/// ```
pub trait BatchRule: Send + Sync {
    /// Updates one player. After an error nothing of this update is kept, and training can go on
    /// from it.
    fn update(&mut self, update: &mut PlayerUpdate) -> Result<()>;
}

/// One player in one iteration. Each slice has a number for each action of each information set, in
/// the order of [`Tree::infosets`]. They mean what they do in a [`Decision`](crate::cfr::Decision).
#[derive(Debug)]
pub struct PlayerUpdate<'a> {
    /// The iteration, counted from 1.
    pub iteration: u64,
    /// The player, from 0.
    pub player: usize,
    /// The counterfactual values. They are 0 where there is only one action.
    pub values: &'a [f64],
    /// This iteration's regrets.
    pub instant: &'a [f64],
    /// The cumulative regrets.
    pub regrets: &'a mut [f64],
    /// A second table for the rule's own use.
    pub memory: &'a mut [f64],
    /// The strategy just played, to be replaced by finite weights for the next.
    pub strategy: &'a mut [f64],
    /// The weight in the average of the strategy just played: 1, unless the rule changes it.
    pub average_weight: f64,
    solver: &'a Solver,
}

impl PlayerUpdate<'_> {
    /// The game, which has the keys and actions of the information sets.
    pub fn tree(&self) -> &Tree {
        &self.solver.tree
    }

    /// For each action, the probability that chance and the other players bring play to its set. A
    /// value divided by it is an expected payoff. This takes a slow pass over the whole game.
    pub fn others_reach(&self) -> Vec<f64> {
        let tree = self.tree();
        let analysis = tree.analyse(&self.solver.current_profile(), &TreeLocks::new());
        let repeated =
            |set| std::iter::repeat_n(analysis.others_reach(set), tree.sequences(set).len());
        tree.infosets(self.player).flat_map(repeated).collect()
    }
}

/// What a rule made of one player's update, before it is put in the tables.
struct Updated {
    /// The regrets, the memory and the strategy, in the order of the sequences.
    tables: [Vec<f64>; 3],
    average_weight: f64,
}

/// Copies each action's value to the second table. The first is the strategy.
struct KeepValues;

impl ValueKernel<2> for KeepValues {
    #[inline(always)]
    fn tile<S: Simd>(&self, simd: S, tile: ValueTile<2>, _tally: &mut f64x8<S>) -> f64x8<S> {
        let [strategy, kept] = tile.tables;
        kept.copy_from_slice(tile.values);
        expected(simd, strategy, tile.values)
    }
}

impl Solver {
    /// A solver whose rule is still to be [set](Self::set_batch_rule).
    pub(crate) fn for_batch_rule(tree: std::sync::Arc<Tree>) -> Self {
        Self::start(tree, Rule::Batch)
    }

    pub(crate) fn set_batch_rule(&mut self, rule: Box<dyn BatchRule>) {
        self.batch_rule = Some(rule);
    }

    /// Runs an iteration, or what an error left of one.
    pub(super) fn batch_step(&mut self) -> Result<()> {
        let mut rule = self.batch_rule.take().ok_or_else(|| {
            Error::Invalid(
                "this run follows a rule written in code; go on with it in that program, giving the \
                 rule again"
                    .into(),
            )
        })?;
        let outcome = self.update_players(&mut *rule);
        self.batch_rule = Some(rule);
        outcome
    }

    fn update_players(&mut self, rule: &mut dyn BatchRule) -> Result<()> {
        let players = self.players.len();
        let together = if self.updates == Updates::Alternating { 1 } else { players };
        while self.next_player < players {
            let group = self.next_player..players.min(self.next_player + together);
            let updated = group.clone().map(|player| self.ask(rule, player));
            for (updated, player) in updated.collect::<Result<Vec<_>>>()?.into_iter().zip(group) {
                self.apply(player, updated);
                self.next_player += 1;
            }
        }
        (self.next_player, self.iterations) = (0, self.iterations + 1);
        Ok(())
    }

    fn ask(&mut self, rule: &mut dyn BatchRule, player: usize) -> Result<Updated> {
        let (form, own) = (&self.tree.player_forms()[player], &mut self.players[player]);
        let mut values = vec![Row::ZERO; form.layout.rows];
        form.backward_pass(
            self.level,
            &mut self.inputs,
            [&mut own.strategy, &mut values],
            &KeepValues,
        );
        // The empty sequence comes first, and has no entry.
        let in_order = |table: &Vec<Row>| -> Vec<f64> {
            form.layout.positions[1..]
                .iter()
                .map(|&position| flat(table)[position as usize])
                .collect()
        };
        let values = in_order(&values);
        let mut tables = [&own.regrets, &own.memory, &own.strategy].map(in_order);
        let [regrets, memory, strategy] = &mut tables;
        let mut instant = values.clone();
        for set in self.entries(player) {
            let value: f64 = set.clone().map(|entry| strategy[entry] * values[entry]).sum();
            instant[set].iter_mut().for_each(|regret| *regret -= value);
        }
        let mut update = PlayerUpdate {
            iteration: self.iterations + 1,
            player,
            values: &values,
            instant: &instant,
            regrets,
            memory,
            strategy,
            average_weight: 1.0,
            solver: self,
        };
        rule.update(&mut update)?;
        let average_weight = update.average_weight;
        if !(0.0..f64::INFINITY).contains(&average_weight)
            || !strategy.iter().all(|w| w.is_finite())
        {
            return Err(Error::Invalid(format!(
                "in iteration {}, the rule gave a strategy or a weight for the average that is not \
                 finite, or a weight below zero",
                self.iterations + 1
            )));
        }
        self.entries(player).for_each(|set| normalise(&mut strategy[set]));
        Ok(Updated { tables, average_weight })
    }

    fn apply(&mut self, player: usize, updated: Updated) {
        let (order, own) =
            (&self.tree.player_forms()[player].layout.positions[1..], &mut self.players[player]);
        let tables = [&mut own.regrets, &mut own.memory, &mut own.strategy];
        for (table, numbers) in tables.into_iter().map(|table| flat_mut(table)).zip(updated.tables)
        {
            order
                .iter()
                .zip(numbers)
                .for_each(|(&position, number)| table[position as usize] = number);
        }
        self.play_strategy(player, 1.0, updated.average_weight);
    }

    /// Where each of a player's information sets lies in the slices of an update.
    fn entries(&self, player: usize) -> impl Iterator<Item = Range<usize>> {
        let sequences = self.tree.infosets(player).map(|set| self.tree.sequences(set));
        sequences.map(|own| own.start - 1..own.end - 1)
    }
}
