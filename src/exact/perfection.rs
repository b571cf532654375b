//! Whether an equilibrium of the reduced normal form is subgame perfect.
//!
//! Such an equilibrium says nothing of a player's choices in a subgame that the player's own earlier
//! choice avoids. It counts as perfect if those can be filled in so that every subgame is in
//! equilibrium. Filling them in never disturbs a larger subgame, where nobody could reach them alone.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::bimatrix::extreme_equilibria;
use super::sequence_form::{Proved, SequenceForm};
use super::solution::{behaviour_of, certain};
use super::subgame::{Profile, Remainder, Subgame, subgames};
use super::zero_sum;
use crate::game::extensive::{Node, Step};
use crate::game::{Extensive, NormalForm};
use crate::{Error, Game, Rational, Result};

/// The largest tree that is judged. These also bound the depth of the recursion.
const MAX_NODES: usize = 10_000;
const MAX_SETS: usize = 200;
/// The most nodes that are copied into smaller games, for all the equilibria together.
const MAX_WORK: usize = 20_000_000;

/// A subgame-perfect equilibrium of one subgame.
struct Perfect {
    values: Vec<Rational>,
    /// For that subgame's sets.
    play: Profile,
}

/// What the search of a larger subgame has decided about one inside it.
#[derive(Clone, Copy)]
enum Status {
    Settled,
    /// Chance never goes there, so this player's choices in it are still open.
    Open(usize),
}

type Statuses = FxHashMap<usize, Status>;

pub(super) struct Judge<'a> {
    game: &'a Extensive,
    subgames: Rc<[Subgame]>,
    /// By subgame, its perfect equilibria that differ in their values.
    known: FxHashMap<usize, Rc<[Perfect]>>,
    work: usize,
}

impl<'a> Judge<'a> {
    pub(super) fn new(game: &'a Extensive) -> Self {
        Self { game, subgames: subgames(game).into(), known: FxHashMap::default(), work: 0 }
    }

    /// Whether any subgame is smaller than the whole game.
    pub(super) fn has_proper_subgames(&self) -> bool {
        self.subgames.len() > 1
    }

    /// Fills in `profile`, an equilibrium, to be subgame perfect, and says whether that can be done.
    /// `None` if that is not known. The game has perfect recall.
    pub(super) fn complete(&mut self, profile: &mut Profile) -> Result<Option<bool>> {
        if !self.has_proper_subgames() {
            return Ok(Some(true));
        } else if self.game.nodes.len() > MAX_NODES || self.game.infosets.len() > MAX_SETS {
            return Ok(None);
        }
        let verdict = if self.game.players() == 2 {
            self.complete_inside(0, profile, &mut Statuses::default()).map(Some)
        } else {
            // Pure choices are all that is tried, and a simultaneous move may need mixed ones.
            let is_conclusive =
                self.game.has_perfect_information() || profile.iter().all(Option::is_some);
            let found = self.complete_purely(profile.len(), profile);
            found.map(|found| (found || is_conclusive).then_some(found))
        };
        match verdict {
            Err(Error::TooLarge(_)) => Ok(None),
            verdict => verdict,
        }
    }

    fn spend(&mut self, subgame: usize) -> Result<()> {
        self.work += 4 * self.subgames[subgame].nodes.len();
        if self.work <= MAX_WORK { Ok(()) } else { Err(Error::TooLarge(String::new())) }
    }

    /// The largest subgames inside `outer`.
    fn inner(&self, outer: usize) -> Vec<usize> {
        let (mut inner, mut end) = (Vec::new(), 0);
        for (index, subgame) in self.subgames.iter().enumerate().skip(outer + 1) {
            if (end..self.subgames[outer].nodes.end).contains(&subgame.nodes.start) {
                inner.push(index);
                end = subgame.nodes.end;
            }
        }
        inner
    }

    /// Whether each of the two players, and then chance, never leads from `outer` to `inner`.
    fn avoidance(&self, outer: usize, inner: usize, profile: &Profile) -> [bool; 3] {
        let [start, goal] = [outer, inner].map(|subgame| self.subgames[subgame].nodes.start);
        let (game, mut avoids) = (self.game, [false; 3]);
        for Step { node, action } in game.path(start, goal) {
            match game.nodes[node] {
                Node::Decision { infoset } => {
                    let played = profile[infoset as usize].as_ref();
                    avoids[game.infosets[infoset as usize].player] |=
                        played.is_none_or(|p| p[action].is_zero());
                }
                _ => avoids[2] |= game.probabilities_at(node)[action].is_zero(),
            }
        }
        avoids
    }

    /// Completes the subgames inside `outer`, which is in equilibrium.
    fn complete_inside(
        &mut self,
        outer: usize,
        profile: &mut Profile,
        statuses: &mut Statuses,
    ) -> Result<bool> {
        for inner in self.inner(outer) {
            let mut avoids = self.avoidance(outer, inner, profile);
            match statuses.get(&inner) {
                Some(Status::Settled) => continue,
                Some(&Status::Open(player)) => avoids[player] = true,
                None => {}
            }
            self.spend(inner)?;
            let is_in_equilibrium = match avoids {
                [true, true, _] => {
                    self.settle(inner, 0, profile)?;
                    continue;
                }
                [true, false, _] => self.reply(inner, 0, profile, statuses)?,
                [false, true, _] => self.reply(inner, 1, profile, statuses)?,
                [false, false, true] => self.subgames[inner].is_equilibrium(self.game, profile)?,
                [false, false, false] => true,
            };
            if !is_in_equilibrium || !self.complete_inside(inner, profile, statuses)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Plays the perfect equilibrium of `subgame` that is worst for `player`.
    fn settle(&mut self, subgame: usize, player: usize, profile: &mut Profile) -> Result<()> {
        let all = self.perfect(subgame)?;
        let worst = all.iter().min_by_key(|perfect| &perfect.values[player]);
        let worst = worst.expect("a finite game has a perfect equilibrium");
        profile[self.subgames[subgame].sets.clone()].clone_from_slice(&worst.play);
        Ok(())
    }

    /// Looks for play by the `free` player that puts `subgame` in equilibrium with the other's.
    fn reply(
        &mut self,
        subgame: usize,
        free: usize,
        profile: &mut Profile,
        statuses: &mut Statuses,
    ) -> Result<bool> {
        let (game, fixed, subgames) = (self.game, 1 - free, self.subgames.clone());
        // Where the other player never goes, its worst equilibrium tempts it least.
        let (mut avoided, mut pending) = (vec![false; profile.len()], self.inner(subgame));
        let mut postponed = Vec::new();
        while let Some(inner) = pending.pop() {
            let avoids = self.avoidance(subgame, inner, profile);
            if avoids[fixed] {
                self.settle(inner, fixed, profile)?;
                statuses.insert(inner, Status::Settled);
                avoided[subgames[inner].sets.clone()].fill(true);
            } else if avoids[2] {
                statuses.insert(inner, Status::Open(free));
                postponed.extend(
                    subgames[inner].sets.clone().filter(|&set| game.infosets[set].player == free),
                );
            } else {
                pending.extend(self.inner(inner));
            }
        }
        let open = subgames[subgame]
            .remainder(game, |set| profile[set].as_ref().filter(|_| avoided[set]))?;
        let played = subgames[subgame].remainder(game, |set| profile[set].as_ref())?;
        let (deviations, replies) =
            (NormalForm::reduced(&open.game)?, NormalForm::reduced(&played.game)?);
        let at = |own: usize, other: usize| if free == 0 { [own, other] } else { [other, own] };
        let payoffs = |own: usize| replies.payoffs(&at(own, 0));
        let mut best: Vec<usize> = (0..replies.sizes()[free]).collect();
        let most = best.iter().map(|&own| &payoffs(own)[free]).max();
        best.retain(|&own| Some(&payoffs(own)[free]) == most);

        // Some mixture of the best replies must leave the other player no gain from any deviation.
        let margin = |row: usize, other: usize| {
            &payoffs(best[row])[fixed] - &deviations.payoffs(&at(best[row], other))[fixed]
        };
        let margins = SequenceForm::of_table([best.len(), deviations.sizes()[fixed]], &[&margin])?;
        let Proved { values: [least_margin, _], strategies: [mixture, _] } =
            zero_sum::solve(&margins, None)?;
        let mut weights = vec![Rational::ZERO; replies.sizes()[free]];
        best.iter().zip(mixture.concat()).for_each(|(&own, weight)| weights[own] = weight);
        played.record(&replies, free, &weights, profile);
        postponed.into_iter().for_each(|set| profile[set] = None);
        Ok(!least_margin.is_negative())
    }

    /// The perfect equilibria of a subgame that are extreme at every level.
    fn perfect(&mut self, subgame: usize) -> Result<Rc<[Perfect]>> {
        if let Some(known) = self.known.get(&subgame) {
            return Ok(known.clone());
        }
        let (game, subgames, inner) = (self.game, self.subgames.clone(), self.inner(subgame));
        let options: Vec<_> =
            inner.iter().map(|&inner| self.perfect(inner)).collect::<Result<_>>()?;
        let combinations =
            options.iter().fold(1, |count: usize, all| count.saturating_mul(all.len()));
        let mut found: Vec<Perfect> = Vec::new();
        for mut combination in 0..combinations {
            self.spend(subgame)?;
            let mut profile = vec![None; game.infosets.len()];
            for (&inner, all) in inner.iter().zip(&options) {
                profile[subgames[inner].sets.clone()]
                    .clone_from_slice(&all[combination % all.len()].play);
                combination /= all.len();
            }
            let top = subgames[subgame].remainder(game, |set| profile[set].as_ref())?;
            let form = NormalForm::reduced(&top.game)?;
            for weights in extreme_equilibria(&form)? {
                let (values, mut play) = (form.expected_payoffs(&weights), profile.clone());
                if found.iter().all(|other| other.values != values) {
                    (0..2)
                        .for_each(|player| top.record(&form, player, &weights[player], &mut play));
                    let play = filled(game, play).into_iter().map(Some).collect::<Profile>();
                    found.push(Perfect {
                        values,
                        play: play[subgames[subgame].sets.clone()].to_vec(),
                    });
                }
            }
        }
        Ok(self.known.entry(subgame).or_insert(found.into()).clone())
    }

    /// Tries each action at the open sets before `end`, from the last, as backward induction does.
    fn complete_purely(&mut self, end: usize, profile: &mut Profile) -> Result<bool> {
        let Some(set) = end.checked_sub(1) else { return Ok(true) };
        let (given, count) = (profile[set].clone(), self.game.infoset_actions(set).len());
        'actions: for action in 0..if given.is_some() { 1 } else { count } {
            profile[set] = given.clone().or_else(|| Some(certain(action, count)));
            for subgame in 1..self.subgames.len() {
                if self.subgames[subgame].sets.start == set {
                    self.spend(subgame)?;
                    if !self.subgames[subgame].is_equilibrium(self.game, profile)? {
                        continue 'actions;
                    }
                }
            }
            if self.complete_purely(set, profile)? {
                return Ok(true);
            }
        }
        profile[set] = given;
        Ok(false)
    }
}

impl Remainder {
    /// Writes a mixed strategy of its normal `form` into a profile of the whole game.
    fn record(
        &self,
        form: &NormalForm<'_>,
        player: usize,
        weights: &[Rational],
        profile: &mut Profile,
    ) {
        for (set, probabilities) in behaviour_of(form, player, weights) {
            profile[self.sets[set]] = Some(probabilities);
        }
    }
}

/// `profile` with the first action at every set that it leaves open.
pub(super) fn filled(game: &Extensive, profile: Profile) -> Vec<Vec<Rational>> {
    let first = |set: usize| certain(0, game.infoset_actions(set).len());
    profile
        .into_iter()
        .enumerate()
        .map(|(set, played)| played.unwrap_or_else(|| first(set)))
        .collect()
}
