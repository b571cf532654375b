//! The decisions of one street of two-card poker, to click through.

use super::{chart, svg};
use crate::Result;
use crate::format::escape::xml;
use crate::game::poker::betting::{Betting, Move};
use crate::game::poker::situation::Situation;
use crate::strategy::advice::{PokerAdvice, rarity};
use crate::strategy::poker::{Frequencies, HeadsUp};
use crate::strategy::{Spot, Strategy};
use crate::words::{percent, rounded};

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

impl<'a> Street<'a> {
    /// `None` unless the game is heads-up poker with two private cards.
    pub(super) fn of(strategy: &'a Strategy, spot: &Spot) -> Result<Option<Self>> {
        let heads_up = strategy.heads_up().filter(|heads_up| heads_up.rules.private_cards == 2);
        let street = |heads_up: HeadsUp<'a>| {
            Ok(Self { strategy, heads_up, named: spot.situation(heads_up.rules)?.0 })
        };
        heads_up.map(street).transpose()
    }

    /// The named decision alone.
    pub(super) fn picture(&self) -> Result<String> {
        let panel = self.panel(self.named.betting)?;
        let (facts, top) = (&panel.facts, svg::HEADING_HEIGHT);
        let title = format!("{}: {} to act", self.strategy.game_name(), self.who(panel.at.player));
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
        Ok(svg::document([chart::SIDE + 2.0 * MARGIN, top + chart::SIDE + 50.0], &title, &body))
    }

    pub(super) fn section(&self) -> Result<String> {
        let HeadsUp { rules, betting: table, .. } = self.heads_up;
        let round = self.named.betting.round();
        let start = table.start_of(rules, round, table.line(&self.named.betting, round));
        let decisions = table.rounds[round].decisions.iter().flatten();
        let panels = decisions
            .map(|decision| Ok(self.html(start, &self.panel(decision.after(rules, start))?)));
        let board = rules.write_board(&self.named.dealt);
        let board = if board.is_empty() {
            board
        } else {
            format!(" <span class=\"board\">{}</span>", cards(&board))
        };
        Ok(format!(
            "<section>\n<h2>{}{board}</h2>\n<svg class=\"defs\" aria-hidden=\"true\">{}</svg>\n{}\
             <p class=\"note\">Suited hands are above the diagonal. A cell is split by how often the \
             hand takes each action, and filled as high as the hand is likely here. Point at a cell \
             for its numbers.</p>\n</section>\n",
            capital(&rules.street(round)),
            svg::HATCHING,
            panels.collect::<Result<String>>()?
        ))
    }

    fn panel(&self, betting: Betting) -> Result<Panel> {
        let at = Situation { betting, player: betting.actor().unwrap_or(0), ..self.named };
        let (rules, ranges) = (self.heads_up.rules, self.heads_up.ranges(&at)?);
        Ok(Panel {
            facts: PokerAdvice::new(rules, &at, None),
            actions: betting.move_names(rules),
            frequencies: self.heads_up.frequencies(&at, &ranges)?,
            reach: ranges.line_reach(),
            at,
        })
    }

    fn html(&self, start: Betting, panel: &Panel) -> String {
        let Panel { at, facts, actions, frequencies, reach } = panel;
        let title = format!("{} to act", capital(&self.who(at.player)));
        let chart =
            svg::inline([chart::SIDE; 2], &title, &chart::cells(&frequencies.classes, actions));
        let moves = at.betting.legal(self.heads_up.rules).iter().enumerate();
        let buttons: String =
            moves.map(|(index, &chosen)| self.button(panel, index, chosen)).collect();
        let odds = (facts.to_call > 0.0)
            .then(|| format!("<dt>Pot odds</dt><dd>{}</dd>", percent(facts.pot_odds)));
        let warning = rarity("play", *reach)
            .map(|words| format!("<p class=\"warning\">{}.</p>", xml(&capital(&words))));
        format!(
            "<div class=\"decision\" id=\"{}\"{}>\n<nav>{}</nav>\n<div class=\"chart\">{chart}</div>\n\
             <aside><h3>{title}</h3>{buttons}<dl><dt>History</dt><dd><code>{}</code></dd>\
             <dt>Pot</dt><dd>{} chips</dd><dt>To call</dt><dd>{} chips</dd>{}\
             <dt>Reached</dt><dd>{}</dd></dl>{}</aside>\n</div>\n",
            anchor(&at.betting),
            if at.betting == self.named.betting { " data-first" } else { " hidden" },
            self.trail(start, &at.betting),
            if facts.history.is_empty() { "none" } else { &facts.history },
            rounded(facts.pot),
            rounded(facts.to_call),
            odds.unwrap_or_default(),
            percent(*reach),
            warning.unwrap_or_default(),
        )
    }

    /// An action with its frequency: a link, if another decision of this street follows it.
    fn button(&self, panel: &Panel, index: usize, chosen: Move) -> String {
        let now = panel.at.betting;
        let next = now.after(self.heads_up.rules, chosen);
        let (name, frequency) =
            (self.verb(&now, chosen), percent(panel.frequencies.overall[index]));
        let label = format!(
            "<i class=\"shade{}\"></i><b>{name}</b><span>{frequency}</span>",
            chosen as usize
        );
        let ending = match next.actor() {
            Some(_) if next.round() == now.round() => {
                return format!(
                    "<a class=\"action\" href=\"#{}\">{label}<small>next ›</small></a>",
                    anchor(&next)
                );
            }
            Some(_) => "ends street",
            None if next.is_showdown() => "showdown",
            None => "ends hand",
        };
        format!("<div class=\"action\">{label}<small>{ending}</small></div>")
    }

    /// Links back to each decision of this street on the way to `end`.
    fn trail(&self, start: Betting, end: &Betting) -> String {
        let mut now = start;
        let mut trail = format!("<a href=\"#{}\">Start</a>", anchor(&now));
        for chosen in end.moves_in(start.round()) {
            let words = format!(
                "{}: {}",
                capital(&self.who(now.actor().unwrap_or(0))),
                self.verb(&now, chosen)
            );
            now = now.after(self.heads_up.rules, chosen);
            trail += &format!("<a href=\"#{}\">{words}</a>", anchor(&now));
        }
        trail
    }

    /// What players call a move: a check or a bet, where there is nothing to call.
    fn verb(&self, betting: &Betting, chosen: Move) -> &'static str {
        let (blinds, is_level) =
            (&self.heads_up.rules.blinds, betting.spent(0) == betting.spent(1));
        match chosen {
            Move::Call if is_level => "check",
            Move::Raise if is_level && (betting.round() > 0 || blinds[0] == blinds[1]) => "bet",
            _ => chosen.name(),
        }
    }

    fn who(&self, player: usize) -> String {
        let blinds = &self.heads_up.rules.blinds;
        let seat = match blinds[player] - blinds[1 - player] {
            more if more > 0.0 => " (big blind)",
            less if less < 0.0 => " (dealer)",
            _ => "",
        };
        format!("player {}{seat}", player + 1)
    }
}

fn anchor(betting: &Betting) -> String {
    format!("at-{}", betting.moves_in(betting.round()).map(Move::letter).collect::<String>())
}

fn stakes(facts: &PokerAdvice) -> String {
    let owed = (facts.to_call > 0.0).then(|| format!(", {} to call", rounded(facts.to_call)));
    format!("Pot {} chips{}", rounded(facts.pot), owed.unwrap_or_default())
}

fn capital(words: &str) -> String {
    words.split_at_checked(1).map(|(first, rest)| first.to_uppercase() + rest).unwrap_or_default()
}

/// A board such as `Td9d6h`, drawn as cards.
fn cards(board: &str) -> String {
    let card = |&[rank, suit]: &[u8; 2]| {
        let (symbol, class) = match suit {
            b'c' => ('♣', "black"),
            b'd' => ('♦', "red"),
            b'h' => ('♥', "red"),
            _ => ('♠', "black"),
        };
        format!("<span class=\"{class}\">{}{symbol}\u{fe0e}</span>", char::from(rank))
    };
    board.as_bytes().as_chunks().0.iter().map(card).collect()
}
