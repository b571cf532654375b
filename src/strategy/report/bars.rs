//! A strategy as a bar for each information set, for games that have no chart of hands.

use askama::Template;

use super::svg::{self, MUTED};
use crate::Result;
use crate::format::escape::xml;
use crate::strategy::export::Row;
use crate::strategy::{Spot, Strategy};
use crate::words::{grouped, percent};

const MAX_TABLE_ROWS: usize = 5000;
const MAX_PICTURE_ROWS: usize = 60;

/// A row of the table names this many actions, and past that only those that are played.
const ALL_NAMED: usize = 4;

#[derive(Template)]
#[template(path = "table.html")]
struct Table {
    rows: Vec<TableRow>,
    /// A sentence on any information sets that are left out.
    remark: String,
}

struct TableRow {
    player: usize,
    key: String,
    parts: Vec<Part>,
}

/// One action's part of a bar.
struct Part {
    action: String,
    share: f64,
    shade: usize,
}

impl Part {
    fn is_played(&self) -> bool {
        self.share >= 0.0005
    }
}

/// Draws at most `most` information sets. Gives the drawings, and a sentence on any left out.
fn draw_rows<Bar>(
    strategy: &Strategy,
    spot: &Spot,
    most: usize,
    draw: impl Fn(usize, &Row) -> Bar,
) -> Result<(Vec<Bar>, String)> {
    // A game for the poker engine is far too large to show whole.
    let street = strategy.game.poker_engine_rules().map(|rules| spot.prefix(rules)).transpose()?;
    let street = street.map(|(betting, _)| (betting.round() + 1).to_string());
    let (export, mut rows) = (strategy.export(spot, street.as_deref())?, Vec::new());
    export.each_early_first(most, &mut |row| {
        let key = &strategy.game.describe(row.player, row.key);
        rows.push(draw(rows.len(), &Row { key, ..row }));
        Ok(rows.len() < most)
    })?;
    let mut remark = street.map(|round| format!("Round {round}. ")).unwrap_or_default();
    if rows.len() == most && export.infosets() > most as u128 {
        remark += &format!(
            "The first {} of {} information sets.",
            grouped(most as u64),
            grouped(export.infosets())
        );
    }
    Ok((rows, remark))
}

pub(super) fn section(strategy: &Strategy, spot: &Spot) -> Result<String> {
    let (rows, remark) = match draw_rows(strategy, spot, MAX_TABLE_ROWS, |_, row| table_row(row)) {
        Err(crate::Error::TooLarge(why)) => (Vec::new(), why),
        drawn => drawn?,
    };
    Ok(Table { rows, remark }.to_string())
}

fn table_row(row: &Row) -> TableRow {
    let part = |(index, &share): (usize, &f64)| Part {
        action: row.actions[index].clone(),
        share,
        shade: svg::shade(row.actions, index),
    };
    let parts = row.probabilities.iter().enumerate().map(part);
    let parts = parts.filter(|part| part.is_played() || row.actions.len() <= ALL_NAMED).collect();
    TableRow { player: row.player, key: row.key.into(), parts }
}

pub(super) fn picture(strategy: &Strategy, spot: &Spot) -> Result<String> {
    const PITCH: f64 = 26.0;
    const BAR: [f64; 2] = [220.0, 460.0];
    let bar = |index: usize, row: &Row| {
        let y = svg::HEADING_HEIGHT + PITCH * index as f64;
        let mut parts = svg::text(
            [20.0, y + 15.0],
            &format!("fill=\"{MUTED}\""),
            &format!("P{}", row.player + 1),
        ) + &svg::text([52.0, y + 15.0], "", &svg::cut(row.key, 22))
            + &svg::split([BAR[0], y, BAR[1], PITCH - 4.0], row.actions, row.probabilities);
        let mut x = BAR[0];
        for (action, &share) in row.actions.iter().zip(row.probabilities) {
            let (words, width) =
                (format!("{} {}", svg::cut(action, 20), percent(share)), share * BAR[1]);
            if 7.0 * words.chars().count() as f64 + 6.0 < width {
                parts += &svg::text([x + 6.0, y + 15.0], "font-size=\"12\"", &words);
            }
            x += width;
        }
        let shares = svg::shares(row.actions, row.probabilities);
        format!("<g><title>{}</title>{parts}</g>\n", xml(&(row.key.to_owned() + &shares)))
    };
    let (bars, remark) = draw_rows(strategy, spot, MAX_PICTURE_ROWS, bar)?;
    let (title, detail) =
        (strategy.game_name(), format!("How often each action is taken. {remark}"));
    let size = [BAR[0] + BAR[1] + 20.0, svg::HEADING_HEIGHT + PITCH * bars.len() as f64 + 16.0];
    Ok(svg::document(size, &title, &(svg::heading(20.0, &title, detail.trim()) + &bars.concat())))
}
