//! The value of each hand and action: in 64 bits through the present round, and from there by a walk.

use std::sync::Arc;

use super::HeadsUp;
use super::later::{Round, work};
use super::ranges::Ranges;
use super::showdown::{Matchups, Ranked};
use crate::Result;
use crate::game::poker::betting::Betting;
use crate::game::poker::cards::CardSet;
use crate::game::poker::situation::Situation;
use crate::poker::{Exit, Goal, LaterValues, Policy, SampledBoards};
use crate::strategy::Effort;

/// Sampled values are the mean of this many estimates, whose spread gives the error.
const BATCHES: usize = 8;

/// The standard errors that make a 95% interval, by Student's t for that many.
const STUDENT_95: f64 = 2.365;

/// With fewer boards than this in a batch, an estimate is not worth showing.
const LEAST_BOARDS: f64 = 4.0;

/// Expected payoffs for the whole hand at one point. A hand has none where the opponent never comes
/// there with a hand that it allows.
#[derive(Clone, Debug, Default)]
pub(in crate::strategy) struct Values {
    /// For each hand of each player whose values were wanted.
    pub hands: [Vec<Option<f64>>; 2],
    /// For each hand of the player to act, the value of each action.
    pub actions: Vec<Option<Vec<f64>>>,
    /// Where a card is due, each player's [`LaterValues::by_card`].
    pub by_card: [Vec<(CardSet, f64)>; 2],
    /// Half the width of the widest 95% interval; 0 when the values are exact.
    pub error: f64,
}

/// The values at a point of the round, and each player's reach there.
pub(in crate::strategy) struct Valued {
    pub betting: Betting,
    pub reach: [Vec<f64>; 2],
    pub values: Values,
}

/// The values that follow one point of a round, ready to be sized and computed.
pub(in crate::strategy) struct Valuation<'a> {
    round: Round<'a>,
    from: Betting,
    /// Each player's probabilities in this round, unless it best responds.
    rows: [Vec<f32>; 2],
    exits: Vec<Exit>,
    matchups: Matchups<'a>,
    /// In the last round.
    ranked: Option<Ranked>,
}

impl HeadsUp<'_> {
    /// `ranges` are those at `at`, where a player may be to act, cards may be due or the hand over.
    pub(in crate::strategy) fn valuation<'a>(
        &'a self,
        at: &Situation,
        ranges: &'a Ranges,
        goals: [Option<Goal>; 2],
    ) -> Result<Valuation<'a>> {
        let (rules, dealt, mut line) = (self.rules, at.dealt, self.betting.line(&at.betting));
        if at.cards_are_due() {
            line = self.betting.parent(line).unwrap_or(line);
        }
        // Cards still come after an all-in.
        while line.round + 1 < dealt.rounds {
            line = self.betting.after(line, &at.betting);
        }
        let mut rows = [Vec::new(), Vec::new()];
        for player in (0..2).filter(|&p| at.is_a_decision() && goals[p] != Some(Goal::Best)) {
            let (state, hands) = (self.state_on(line, &dealt), &ranges.hands[player]);
            rows[player].resize(hands.len() * state.betting.entries(player), 0.0);
            if !rows[player].is_empty() {
                self.rows(&state, player, hands, &mut rows[player])?;
            }
        }
        let matchups = Matchups::new(&ranges.hands);
        let is_last = dealt.rounds == rules.rounds.len();
        let ranked = is_last.then(|| matchups.rank(rules.ranking, rules.public_cards(&dealt)));
        let round = Round { heads_up: self, line, dealt, ranges, goals, sample: None };
        let (from, mut exits) = (at.betting, Vec::new());
        let valuation = Valuation { round, from, rows, exits: Vec::new(), matchups, ranked };
        if !is_last {
            valuation.find_exits(from, ranges.reach.clone(), &mut exits);
        }
        Ok(Valuation { exits, ..valuation })
    }
}

impl Valuation<'_> {
    /// Whether `effort` pays for exact values.
    pub(in crate::strategy) fn is_exact_at(&self, effort: Effort) -> bool {
        effort > Effort::Skip && self.round.work(&self.exits)[0] <= self.most_work(effort)
    }

    /// The values at the first point: exact, or else sampled if `effort` allows that.
    pub(in crate::strategy) fn first(&self, effort: Effort) -> Result<Option<Values>> {
        Ok(self.all(effort, false)?.and_then(|mut all| all.pop()).map(|first| first.values))
    }

    /// The same at every decision from there to the end of the round.
    pub(in crate::strategy) fn decisions(&self, effort: Effort) -> Result<Option<Vec<Valued>>> {
        self.all(effort, true)
    }

    fn most_work(&self, effort: Effort) -> f64 {
        match effort {
            Effort::Skip | Effort::Instant => work::INSTANT,
            Effort::Seconds => work::SECONDS,
            Effort::Full if self.round.heads_up.is_table() => f64::INFINITY,
            Effort::Full => work::A_MINUTE,
        }
    }

    fn all(&self, effort: Effort, keeps_all: bool) -> Result<Option<Vec<Valued>>> {
        if self.is_exact_at(effort) {
            return self.with_sample(None, keeps_all).map(Some);
        }
        let boards = self.most_work(effort) / self.round.work(&self.exits)[1] / BATCHES as f64;
        let best_responds = self.round.goals.contains(&Some(Goal::Best));
        let may_sample = effort >= Effort::Seconds && self.round.heads_up.may_be_sampled();
        if !may_sample || best_responds || boards < LEAST_BOARDS {
            return Ok(None);
        }
        // A few sizes serve all points of a round, so that they share what is remembered.
        let count = if effort == Effort::Full { 1024.0 } else { 128.0_f64 }.min(boards) as usize;
        let batch = |seed| self.with_sample(Some(SampledBoards { count, seed }), keeps_all);
        Ok(Some(mean((0..BATCHES as u64).map(batch).collect::<Result<_>>()?)))
    }

    /// The first point comes last.
    fn with_sample(&self, sample: Option<SampledBoards>, keeps_all: bool) -> Result<Vec<Valued>> {
        let later = Round { sample, ..self.round }.later_values(&self.exits)?;
        let mut pass = Pass { valuation: self, later: later.iter(), keeps_all, kept: Vec::new() };
        pass.values(self.from, self.round.ranges.reach.clone());
        Ok(pass.kept)
    }

    /// The player who acts after `betting`, if that is in this round.
    fn actor(&self, betting: &Betting) -> Option<usize> {
        betting.actor().filter(|_| betting.round() < self.round.dealt.rounds)
    }

    fn goes_on(&self, betting: &Betting) -> bool {
        self.ranked.is_none() && (betting.actor().is_some() || betting.is_showdown())
    }

    /// After each move of `player`: the betting, both players' reach, and each hand's probability.
    fn branches(&self, betting: Betting, player: usize, reach: &[Vec<f64>; 2]) -> Vec<Branch> {
        let HeadsUp { rules, betting: tree, .. } = self.round.heads_up;
        let table = tree.betting(self.round.line);
        let (decision, rows) =
            (table.decision(&betting), self.rows[player].chunks(table.entries(player)));
        let branch = |(entry, &chosen): (usize, _)| {
            let played: Vec<f64> = rows.clone().map(|row| row[entry].into()).collect();
            let mut reach = reach.clone();
            reach[player].iter_mut().zip(&played).for_each(|(reach, played)| *reach *= played);
            Branch { betting: betting.after(rules, chosen), reach, played }
        };
        decision.entries().zip(&*decision.moves).map(branch).collect()
    }

    fn find_exits(&self, betting: Betting, reach: [Vec<f64>; 2], exits: &mut Vec<Exit>) {
        if let Some(player) = self.actor(&betting) {
            let branches = self.branches(betting, player, &reach).into_iter();
            return branches.for_each(|next| self.find_exits(next.betting, next.reach, exits));
        }
        if self.goes_on(&betting) {
            // Cards that come before any betting follow no call.
            let call = self.round.heads_up.betting.call(self.round.line, &betting).unwrap_or(0);
            exits.push(Exit { call, reach });
        }
    }

    /// The counterfactual values of a fold, or of a showdown on the whole board.
    fn ending(&self, betting: &Betting, player: usize, opposing: &[f64]) -> Vec<f64> {
        let rules = self.round.heads_up.rules;
        let Some(ranked) = self.ranked.as_ref().filter(|_| betting.is_showdown()) else {
            let payoff = rules.winnings(betting, &[CardSet::EMPTY; 2], &self.round.dealt, player);
            return self
                .matchups
                .unblocked(player, opposing)
                .iter()
                .map(|met| payoff * met)
                .collect();
        };
        let pot = betting.pot() - rules.rake.map_or(0.0, |rake| rake.of(betting.pot()));
        let mut values = vec![0.0; self.round.ranges.hands[player].len()];
        self.matchups.showdown(ranked, player, opposing, |hand, outcome| {
            values[hand] = pot * outcome.won - betting.spent(player) * outcome.met;
        });
        values
    }
}

struct Branch {
    betting: Betting,
    reach: [Vec<f64>; 2],
    played: Vec<f64>,
}

/// Takes the counterfactual values up through the round, in the order in which its exits were found.
struct Pass<'a> {
    valuation: &'a Valuation<'a>,
    later: std::slice::Iter<'a, [Arc<LaterValues>; 2]>,
    keeps_all: bool,
    kept: Vec<Valued>,
}

impl Pass<'_> {
    fn values(&mut self, betting: Betting, reach: [Vec<f64>; 2]) -> [Vec<f64>; 2] {
        let Valuation { round: Round { goals, .. }, matchups, from, .. } = self.valuation;
        let (actor, mut kept) = (self.valuation.actor(&betting), Values::default());
        let mut totals = [0, 1].map(|side| vec![0.0; goals[side].map_or(0, |_| reach[side].len())]);
        let mut by_action = Vec::new();
        if let Some(actor) = actor {
            for branch in self.valuation.branches(betting, actor, &reach) {
                let mut after = self.values(branch.betting, branch.reach);
                totals[1 - actor].iter_mut().zip(&after[1 - actor]).for_each(|(sum, v)| *sum += v);
                for (hand, (total, &value)) in
                    totals[actor].iter_mut().zip(&after[actor]).enumerate()
                {
                    *total = match goals[actor] {
                        Some(Goal::Best) if by_action.is_empty() => value,
                        Some(Goal::Best) => value.max(*total),
                        _ => *total + branch.played[hand] * value,
                    };
                }
                by_action.push(std::mem::take(&mut after[actor]));
            }
        } else if self.valuation.goes_on(&betting) {
            let later = self.later.next().expect("a value for each exit");
            totals = later.each_ref().map(|own| own.hands.clone());
            kept.by_card = later.each_ref().map(|own| own.by_card.clone());
        } else {
            for player in (0..2).filter(|&player| goals[player].is_some()) {
                totals[player] = self.valuation.ending(&betting, player, &reach[1 - player]);
            }
        }
        if betting == *from || self.keeps_all && actor.is_some() {
            for player in (0..2).filter(|&player| goals[player].is_some()) {
                let met = matchups.unblocked(player, &reach[1 - player]);
                let hands = met.iter().map(|&met| Some(met).filter(|&met| met > 0.0)).enumerate();
                let value = |(hand, met): (usize, Option<f64>)| Some(totals[player][hand] / met?);
                kept.hands[player] = hands.clone().map(value).collect();
                if actor == Some(player) {
                    let row =
                        |hand: usize, met: f64| by_action.iter().map(|v| v[hand] / met).collect();
                    kept.actions = hands.map(|(hand, met)| Some(row(hand, met?))).collect();
                }
            }
            self.kept.push(Valued { betting, reach, values: kept });
        }
        totals
    }
}

impl Values {
    /// Why the values that `effort` gave are missing or inexact, if they are.
    pub(in crate::strategy) fn note(values: Option<&Self>, effort: Effort) -> Option<&'static str> {
        match values {
            None if effort == Effort::Full => {
                Some("there are no values, since too much can follow")
            }
            None => Some("the values take longer here; add ‹values› for them"),
            Some(values) => {
                (values.error > 0.0).then_some("the values are sampled from some of the boards")
            }
        }
    }

    fn numbers(&mut self) -> impl Iterator<Item = &mut f64> {
        self.hands.iter_mut().flatten().flatten().chain(self.actions.iter_mut().flatten().flatten())
    }
}

/// The mean of several estimates of the same points, with its error.
fn mean(mut batches: Vec<Vec<Valued>>) -> Vec<Valued> {
    let numbers = |point: &mut Valued| point.values.numbers().map(|n| *n).collect::<Vec<_>>();
    let samples: Vec<Vec<_>> =
        batches.iter_mut().map(|b| b.iter_mut().map(numbers).collect()).collect();
    let (count, mut means) = (batches.len() as f64, batches.swap_remove(0));
    for (point, Valued { values, .. }) in means.iter_mut().enumerate() {
        let mut widest = 0.0_f64;
        for (index, number) in values.numbers().enumerate() {
            let own = || samples.iter().map(|batch| batch[point][index]);
            *number = own().sum::<f64>() / count;
            widest = widest.max(own().map(|sample| (sample - *number).powi(2)).sum());
        }
        values.error = STUDENT_95 * (widest / (count - 1.0) / count).sqrt();
    }
    means
}
