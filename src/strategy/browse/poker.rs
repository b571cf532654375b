//! Any point of heads-up poker, with both ranges hand by hand.

use std::sync::atomic::AtomicBool;

use serde::Serialize;

use crate::game::poker::betting::Betting;
use crate::game::poker::situation::{Dealt, Situation};
use crate::poker::Goal;
use crate::strategy::advice::{PokerAdvice, rarity};
use crate::strategy::poker::{Figures, HeadsUp, Ranges, Values, categories, weighted_sum};
use crate::strategy::report::shade;
use crate::strategy::{Combo, Effort, HandCategory, Runout, Spot, Strategy};
use crate::{Error, Result};

/// A decision, a deal or the end of a hand. Amounts are in chips, and values are net for the whole hand.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PokerNode {
    /// The betting so far.
    pub history: String,
    /// The whole board so far.
    pub board: String,
    /// The deals and decisions on the way here. Unless the hand is over, the last is this one.
    pub steps: Vec<PokerStep>,
    /// Who is to act, or acts first once the cards that are due have come.
    pub player: usize,
    /// That player's moves.
    pub choices: Vec<Choice>,
    /// Whether the player is to act now.
    pub is_decision: bool,
    /// Who has folded, if anyone has.
    pub folded: Option<usize>,
    /// How many cards come next, which they do after an all-in too.
    pub cards_due: usize,
    /// The cards of the deck that are not on the board.
    pub unseen: Vec<String>,
    /// What each player has put in.
    pub invested: [f64; 2],
    /// In no-limit, what each has behind.
    pub stacks: Option<[f64; 2]>,
    /// The probability of the betting, given the board.
    pub reach: f64,
    /// Each player's hands.
    pub ranges: [PlayerRange; 2],
    /// At a decision, the range string of the hands that make each move.
    pub choice_ranges: Vec<String>,
    /// Where one card is due, unless the effort was [`Effort::Skip`].
    pub runouts: Option<Vec<Runout>>,
    /// As in [`Advice`](crate::strategy::Advice), as are the next two.
    pub loss: Option<f64>,
    /// Above 0 where the values are sampled.
    pub value_error: f64,
    /// Set where the advice is poor or untrained.
    pub warning: Option<String>,
    /// Why there are no values, if more effort would give none, or whose they are.
    pub note: Option<String>,
    /// Whether more effort could give the values that are missing.
    pub wants_effort: bool,
}

/// A deal or a decision on the way to a [`PokerNode`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PokerStep {
    /// The betting before it.
    pub history: String,
    /// The board before it.
    pub board: String,
    /// Such as `flop`.
    pub street: String,
    /// Who acts. `None` for a deal.
    pub player: Option<usize>,
    /// The player's moves.
    pub choices: Vec<Choice>,
    /// The move that was made.
    pub taken: Option<usize>,
    /// The cards that were dealt.
    pub cards: Option<String>,
}

/// A legal move.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Choice {
    /// Such as `bet 30 (33%)`.
    pub label: String,
    /// Its place in the [palette](crate::strategy::drawing).
    pub shade: usize,
    /// The betting after it.
    pub history: String,
}

/// One player's hands at a [`PokerNode`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PlayerRange {
    /// As a range string.
    pub text: String,
    /// Its share of the pot with no more betting.
    pub equity: Option<f64>,
    /// Its expected payoff.
    pub value: Option<f64>,
    /// Each hand that may be held.
    pub combos: Vec<Combo>,
    /// The same by made hand and draw.
    pub categories: Vec<HandCategory>,
}

impl Strategy {
    /// The point that `spot` names in heads-up poker with two private cards. The board may lack the
    /// cards that are due, and the hand may be over.
    ///
    /// With [`Effort::Skip`] it has only the strategy, which is quick however large the checkpoint. Any
    /// more adds the equities, and the values that it pays for. Once `stop` is set, it soon fails.
    pub fn poker_node(&self, spot: &Spot, effort: Effort, stop: &AtomicBool) -> Result<PokerNode> {
        let heads_up = self.with_charts().ok_or_else(|| {
            Error::Unsupported(format!(
                "{} is not heads-up poker with two private cards",
                self.title()
            ))
        })?;
        let (heads_up, rules) = (HeadsUp { stop: Some(stop), ..heads_up }, heads_up.rules);
        let at @ Situation { betting, player, dealt } = spot.point(rules)?;
        if let Some((stored, note)) = self.stand_in(&at) {
            let node = stored.poker_node(spot, effort, stop)?;
            return Ok(PokerNode { note: node.note.clone().or(Some(note)), ..node });
        }
        let (ranges, cards_due) = (heads_up.ranges(&at)?, heads_up.cards_due(&at));
        let figures = heads_up.figures(&at, &ranges, effort)?;
        let values = figures.values.as_ref();
        let runouts = (cards_due == 1 && effort > Effort::Skip)
            .then(|| heads_up.runouts(&at, &ranges, values));
        let (reach, value_error) = (ranges.line_reach(), values.map_or(0.0, |all| all.error));
        let loss = values
            .filter(|_| at.is_a_decision())
            .and_then(|all| heads_up.loss(&at, &ranges, &ranges.shares(player), all));
        let is_beyond = effort == Effort::Full && values.is_none();
        let unseen = rules.undealt().without(dealt.cards()).high_first();
        let PokerAdvice { history, board, pot, .. } = PokerAdvice::new(rules, &at);
        let behind = |seat: usize, all: f64| all + rules.blinds[seat] - betting.spent(seat);
        let stack = Betting::new(rules).behind(rules).map(|chips| chips.to_f64());
        Ok(PokerNode {
            history,
            board,
            steps: heads_up.steps(&at),
            player,
            choices: heads_up.choices(&betting),
            is_decision: at.is_a_decision(),
            folded: (0..2).find(|&seat| betting.has_folded(seat)),
            cards_due,
            unseen: unseen.map(|card| card.to_string()).collect(),
            invested: [0, 1].map(|seat| betting.spent(seat)),
            stacks: stack.map(|all| [0, 1].map(|seat| behind(seat, all))),
            reach,
            ranges: [0, 1].map(|seat| heads_up.player_range(&at, &ranges, seat, &figures)),
            choice_ranges: heads_up.choice_ranges(&at, &ranges, &figures.played),
            runouts: runouts.transpose()?,
            loss,
            value_error,
            warning: self.warning(loss, value_error, pot, rarity("play", reach)),
            note: self
                .missing
                .as_ref()
                .map(|_| "there are no values, since the strategy is not complete")
                .or(Values::note(None, effort).filter(|_| is_beyond))
                .map(String::from),
            wants_effort: effort == Effort::Skip
                || values.is_none() && !is_beyond && self.missing.is_none(),
        })
    }
}

impl HeadsUp<'_> {
    fn figures(&self, at: &Situation, ranges: &Ranges, effort: Effort) -> Result<Figures> {
        let mut figures = Figures::default();
        if at.is_a_decision() {
            figures.played = self.played(&at.betting, &at.dealt, &ranges.hands[at.player])?;
        }
        if effort > Effort::Skip {
            figures.equities = Some(self.equities(&at.dealt, ranges));
        }
        if effort > Effort::Skip && self.strategy.missing.is_none() {
            figures.values =
                self.valuation(at, ranges, [Some(Goal::Expected); 2])?.first(effort)?;
        }
        Ok(figures)
    }

    fn player_range(
        &self,
        at: &Situation,
        ranges: &Ranges,
        seat: usize,
        figures: &Figures,
    ) -> PlayerRange {
        let combos = self.combos(at, ranges, seat, &ranges.shares(seat), figures);
        PlayerRange {
            text: ranges.write(self.rules, &at.dealt, seat),
            equity: weighted_sum(combos.iter().map(|own| (own.weight, own.equity))),
            value: weighted_sum(combos.iter().map(|own| (own.weight, own.value))),
            categories: categories(&combos),
            combos,
        }
    }

    fn choice_ranges(&self, at: &Situation, ranges: &Ranges, played: &[f64]) -> Vec<String> {
        let moves = played.len() / ranges.hands[at.player].len();
        let after = |action: usize| {
            let mut reach = ranges.reach.clone();
            let rows = reach[at.player].iter_mut().zip(played.chunks(moves));
            rows.for_each(|(reach, row)| *reach *= row[action]);
            ranges.with_reach(reach).write(self.rules, &at.dealt, at.player)
        };
        (0..moves).map(after).collect()
    }

    fn choices(&self, betting: &Betting) -> Vec<Choice> {
        let (labels, legal) = (betting.move_labels(self.rules), betting.legal(self.rules));
        let choice = |(index, &chosen): (usize, _)| Choice {
            label: labels[index].clone(),
            shade: shade(&labels, index),
            history: betting.after(self.rules, chosen).to_string(),
        };
        legal.iter().enumerate().map(choice).collect()
    }

    fn steps(&self, at: &Situation) -> Vec<PokerStep> {
        let (rules, mut steps) = (self.rules, Vec::new());
        let deal = |now: &Betting, dealt: Dealt| PokerStep {
            history: now.to_string(),
            board: rules.write_board(&dealt),
            street: rules.street(now.round()),
            player: None,
            choices: Vec::new(),
            taken: None,
            cards: None,
        };
        let decision = |now: &Betting, taken| {
            let place = deal(now, at.dealt.first(now.round() + 1));
            PokerStep { player: now.actor(), choices: self.choices(now), taken, ..place }
        };
        let mut now = Betting::new(rules);
        let rounds = at.dealt.rounds + usize::from(self.cards_due(at) > 0);
        for round in 0..rounds {
            if rules.rounds[round].board_cards > 0 {
                let cards = (round < at.dealt.rounds).then(|| at.dealt.deals[round].to_string());
                let street = rules.street(round);
                steps.push(PokerStep { cards, street, ..deal(&now, at.dealt.first(round)) });
            }
            for chosen in at.betting.moves_in(round) {
                steps.push(decision(
                    &now,
                    now.legal(rules).iter().position(|&legal| legal == chosen),
                ));
                now = now.after(rules, chosen);
            }
        }
        steps.extend(at.is_a_decision().then(|| decision(&now, None)));
        steps
    }
}
