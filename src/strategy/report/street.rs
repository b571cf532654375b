//! The decisions of one street of two-card poker, to click through.

use askama::Template;
use serde_json::{Map, json};

use super::{chart, drawing, svg};
use crate::Result;
use crate::game::poker::betting::Betting;
use crate::game::poker::moves::Move;
use crate::game::poker::situation::Situation;
use crate::strategy::advice::{PokerAdvice, rarity};
use crate::strategy::poker::{Frequencies, HeadsUp};
use crate::strategy::{HandClass, Spot, Strategy};
use crate::words::{capital, percent, rounded, significant};

const MARGIN: f64 = 20.0;

pub(super) struct Street<'a> {
    strategy: &'a Strategy,
    heads_up: HeadsUp<'a>,
    /// The decision that is shown first.
    named: Situation,
}

/// One decision, with all that is shown of it.
struct Panel {
    at: Situation,
    facts: PokerAdvice,
    actions: Vec<String>,
    frequencies: Frequencies,
    reach: f64,
}

#[derive(Template)]
#[template(path = "street.html")]
struct Section {
    street: String,
    board: Vec<CardFace>,
    decisions: Vec<Decision>,
}

struct CardFace {
    rank: char,
    suit: char,
    colour: &'static str,
}

/// A [`Panel`] as the page shows it.
struct Decision {
    anchor: String,
    is_first: bool,
    title: String,
    /// The decisions of this street on the way here.
    trail: Vec<Link>,
    /// What the page's script draws, in JSON. It holds no text of the user's.
    chart: String,
    buttons: Vec<Button>,
    facts: PokerAdvice,
    reach: f64,
    warning: Option<String>,
}

struct Link {
    anchor: String,
    words: String,
}

/// An action with its frequency.
struct Button {
    name: String,
    shade: usize,
    frequency: String,
    /// The anchor of the decision that follows, if that is on this street.
    next: Option<String>,
    /// What follows, in a word or two.
    sequel: &'static str,
}

impl<'a> Street<'a> {
    /// `None` unless the game is heads-up poker with two private cards.
    pub(super) fn of(strategy: &'a Strategy, spot: &Spot) -> Result<Option<Self>> {
        let heads_up = strategy.with_charts();
        let street = |heads_up: HeadsUp<'a>| {
            Ok(Self { strategy, heads_up, named: spot.situation(heads_up.rules)? })
        };
        heads_up.map(street).transpose()
    }

    /// The named decision alone.
    pub(super) fn picture(&self) -> Result<String> {
        let panel = self.panel(self.named.betting)?;
        let (facts, top) = (&panel.facts, svg::HEADING_HEIGHT);
        let title = format!(
            "{}: {} to act",
            self.strategy.game_name(),
            self.strategy.seats()[panel.at.player]
        );
        let board =
            if facts.board.is_empty() { String::new() } else { format!(" {}", facts.board) };
        let after = if facts.history.is_empty() {
            String::new()
        } else {
            format!(", after {}", facts.history)
        };
        let detail = format!(
            "{}{board}{after}. {}. Suited hands are above the diagonal.",
            capital(&facts.street),
            stakes(facts)
        );
        let body = format!(
            "{}<g transform=\"translate({MARGIN} {top})\">\n{}</g>\n{}\n",
            svg::heading(MARGIN, &title, &detail),
            chart::cells(&panel.frequencies.classes, &panel.actions),
            chart::legend(
                [MARGIN, top + chart::SIDE + 14.0],
                &panel.actions,
                &panel.frequencies.overall
            )
        );
        Ok(svg::document(
            [chart::SIDE + 2.0 * MARGIN, top + chart::SIDE + chart::legend_height(&panel.actions)],
            &title,
            &body,
        ))
    }

    pub(super) fn section(&self) -> Result<String> {
        let HeadsUp { rules, betting: tree, .. } = self.heads_up;
        let (round, line) = (self.named.betting.round(), tree.line(&self.named.betting));
        let start = tree.start_of(rules, line);
        let decisions = tree.betting(line).decisions.iter().flatten();
        let decisions = decisions
            .map(|decision| Ok(self.decision(start, self.panel(decision.after(rules, start))?)));
        let section = Section {
            street: capital(&rules.street(round)),
            board: faces(&rules.write_board(&self.named.dealt)),
            decisions: decisions.collect::<Result<_>>()?,
        };
        Ok(section.to_string())
    }

    fn panel(&self, betting: Betting) -> Result<Panel> {
        let at = Situation { betting, player: betting.actor().unwrap_or(0), ..self.named };
        let (rules, ranges) = (self.heads_up.rules, self.heads_up.ranges(&at)?);
        Ok(Panel {
            facts: PokerAdvice::new(rules, &at),
            actions: betting.move_labels(rules),
            frequencies: self.heads_up.frequencies(&at, &ranges)?,
            reach: ranges.line_reach(),
            at,
        })
    }

    fn decision(&self, start: Betting, panel: Panel) -> Decision {
        let Panel { at, facts, actions, frequencies, reach } = panel;
        let title = format!("{} to act", capital(&self.strategy.seats()[at.player]));
        let legal = at.betting.legal(self.heads_up.rules);
        let moves = legal.iter().zip(frequencies.overall).enumerate();
        Decision {
            anchor: anchor(&at.betting),
            is_first: at.betting == self.named.betting,
            trail: self.trail(start, &at.betting),
            chart: chart_data(&frequencies.classes, &actions),
            buttons: moves
                .map(|(index, (&chosen, share))| {
                    self.button(&at.betting, chosen, &actions, index, share)
                })
                .collect(),
            warning: rarity("play", reach).map(|words| capital(&words)),
            title,
            facts,
            reach,
        }
    }

    fn button(
        &self,
        now: &Betting,
        chosen: Move,
        labels: &[String],
        index: usize,
        frequency: f64,
    ) -> Button {
        let after = now.after(self.heads_up.rules, chosen);
        let (next, sequel) = match after.actor() {
            Some(_) if after.round() == now.round() => (Some(anchor(&after)), "next ›"),
            Some(_) => (None, "ends street"),
            None if after.is_showdown() => (None, "showdown"),
            None => (None, "ends hand"),
        };
        let (name, shade) = (labels[index].clone(), svg::shade(labels, index));
        Button { name, shade, frequency: percent(frequency), next, sequel }
    }

    fn trail(&self, start: Betting, end: &Betting) -> Vec<Link> {
        let mut now = start;
        let mut trail = vec![Link { anchor: anchor(&now), words: "Start".into() }];
        for chosen in end.moves_in(start.round()) {
            let who = capital(&self.strategy.seats()[now.actor().unwrap_or(0)]);
            let words = format!("{who}: {}", now.verb(self.heads_up.rules, chosen));
            now = now.after(self.heads_up.rules, chosen);
            trail.push(Link { anchor: anchor(&now), words });
        }
        trail
    }
}

fn chart_data(classes: &[HandClass], labels: &[String]) -> String {
    let short = |number: f64| significant(number, 4).parse::<f64>().unwrap_or(number);
    let cell = |class: &HandClass| {
        let mix: Vec<_> = class.probabilities.iter().map(|&share| short(share)).collect();
        (class.name.clone(), json!([short(class.weight), short(class.combos), mix]))
    };
    let cells: Map<_, _> =
        classes.iter().filter(|class| !class.probabilities.is_empty()).map(cell).collect();
    let shades: Vec<_> = (0..labels.len()).map(|index| svg::shade(labels, index)).collect();
    json!({ "labels": labels, "shades": shades, "cells": cells }).to_string()
}

fn anchor(betting: &Betting) -> String {
    format!(
        "at-{}",
        betting.moves_in(betting.round()).map(|own| own.to_string()).collect::<String>()
    )
}

fn stakes(facts: &PokerAdvice) -> String {
    let owed = (facts.to_call > 0.0).then(|| format!(", {} to call", rounded(facts.to_call)));
    format!("Pot {} chips{}", rounded(facts.pot), owed.unwrap_or_default())
}

/// The cards of a board such as `Td9d6h`.
fn faces(board: &str) -> Vec<CardFace> {
    let card = |&[rank, suit]: &[u8; 2]| {
        let (suit, colour) = match suit {
            b'c' => ('♣', "black"),
            b'd' => ('♦', "red"),
            b'h' => ('♥', "red"),
            _ => ('♠', "black"),
        };
        CardFace { rank: rank.into(), suit, colour }
    };
    board.as_bytes().as_chunks().0.iter().map(card).collect()
}
