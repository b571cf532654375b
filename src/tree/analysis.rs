//! What a profile is worth at each information set. These passes are plain, and work in
//! tree-building order.

use super::locks::{TreeLocks, best_free};
use super::profile::Profile;
use super::{InfosetId, Tree};
use crate::Evaluation;

/// One profile's values, reach and losses.
pub(crate) struct Analysis<'a> {
    tree: &'a Tree,
    players: Vec<Sequences>,
}

/// One number for each of a player's sequences. Values are counterfactual: weighted by `others`.
struct Sequences {
    /// The probability that the player plays the sequence.
    own: Vec<f64>,
    /// The probability that chance and the other players allow it.
    others: Vec<f64>,
    /// Its value if the player goes on by the profile.
    value: Vec<f64>,
    /// Its value if the player goes on by best responding.
    best: Vec<f64>,
    /// For each information set.
    loss: Vec<f64>,
}

impl Tree {
    /// Analyses `profile`. A best response obeys `locks`, as the profile must.
    pub(crate) fn analyse(&self, profile: &Profile, locks: &TreeLocks) -> Analysis<'_> {
        let start = |player| Sequences::new(self, player, &profile.players[player]);
        let mut players: Vec<Sequences> = (0..self.players()).map(start).collect();
        for terminal in self.form.terminals.iter() {
            for (player, &sequence) in terminal.sequences.iter().enumerate() {
                let (chance, payoff) = self.form.terminals.outcome(terminal.outcome, player);
                let reach = players.iter().zip(terminal.sequences).enumerate();
                let others = reach
                    .filter(|&(other, _)| other != player)
                    .fold(chance, |all, (_, (other, &last))| all * other.own[last as usize]);
                players[player].others[sequence as usize] += others;
                players[player].value[sequence as usize] += others * payoff;
            }
        }
        for (player, sequences) in players.iter_mut().enumerate() {
            sequences.roll_up(self, player, &profile.players[player], locks);
        }
        Analysis { tree: self, players }
    }

    /// What each player gets by best responding to `profile`, bound by no lock.
    pub(crate) fn free_best_responses(&self, profile: &Profile) -> Vec<f64> {
        self.analyse(profile, &TreeLocks::new()).evaluation().best_response
    }
}

impl Sequences {
    fn new(tree: &Tree, player: usize, strategy: &[f64]) -> Self {
        let sets = tree.form.infosets[player].sets();
        let mut own = strategy.to_vec();
        for set in sets {
            let above = own[set.parent as usize];
            own[set.sequences()].iter_mut().for_each(|reach| *reach *= above);
        }
        let zeros = vec![0.0; strategy.len()];
        Self { own, others: zeros.clone(), value: zeros, best: vec![], loss: vec![0.0; sets.len()] }
    }

    /// Adds each information set's figures to the sequence that leads to it, deepest first.
    fn roll_up(&mut self, tree: &Tree, player: usize, strategy: &[f64], locks: &TreeLocks) {
        self.best.clone_from(&self.value);
        for infoset in tree.infosets(player).rev() {
            let (own, parent) = (tree.sequences(infoset), tree.set(infoset).parent as usize);
            let mean = |numbers: &[f64]| own.clone().map(|s| strategy[s] * numbers[s]).sum::<f64>();
            let best = match best_free(locks.get(&infoset), &self.best[own.clone()]) {
                None => mean(&self.best),
                Some((_, best)) => {
                    let shortfall = own.clone().map(|s| self.own[s] * (best - self.best[s]));
                    self.loss[infoset.index as usize] = shortfall.sum();
                    best
                }
            };
            self.best[parent] += best;
            self.value[parent] += mean(&self.value);
            self.others[parent] += self.others[own.start];
        }
    }
}

impl Analysis<'_> {
    pub(crate) fn evaluation(&self) -> Evaluation {
        let totals = self.players.iter().map(|player| (player.value[0], player.best[0]));
        let (value, best_response) = totals.unzip();
        Evaluation { value, best_response }
    }

    /// The probability that play reaches `infoset`.
    pub(crate) fn reach(&self, infoset: InfosetId) -> f64 {
        let (player, set) = (&self.players[infoset.player()], self.tree.set(infoset));
        player.own[set.parent as usize] * player.others[set.first as usize]
    }

    /// The probability that chance and the other players allow `infoset`.
    pub(crate) fn others_reach(&self, infoset: InfosetId) -> f64 {
        self.players[infoset.player()].others[self.tree.set(infoset).first as usize]
    }

    /// The player's expected payoff after each action, given that play is at `infoset`. That is
    /// undefined where chance and the other players never allow it.
    pub(crate) fn action_values(&self, infoset: InfosetId) -> Option<Vec<f64>> {
        let (player, own) = (&self.players[infoset.player()], self.tree.sequences(infoset));
        let allowed = player.others[own.start];
        (allowed > 0.0).then(|| player.value[own].iter().map(|value| value / allowed).collect())
    }

    /// Each action's payoff at `infoset`, weighted by the reach of chance and the other players.
    pub(crate) fn counterfactual_values(&self, infoset: InfosetId) -> &[f64] {
        &self.players[infoset.player()].value[self.tree.sequences(infoset)]
    }

    /// The counterfactual value of each action, if the player goes on by best responding.
    pub(crate) fn best_values(&self, infoset: InfosetId) -> &[f64] {
        &self.players[infoset.player()].best[self.tree.sequences(infoset)]
    }

    /// What the player's choice at `infoset` gives up against a best response's, in expected payoff
    /// for the whole game. A player's losses sum to what it gains by best responding.
    pub(crate) fn loss(&self, infoset: InfosetId) -> f64 {
        self.players[infoset.player()].loss[infoset.index as usize]
    }
}
