//! A strategy as a bar for each information set, for games that have no chart of hands.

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

/// Draws at most `most` information sets. Gives the drawings, and a sentence on any left out.
fn draw_rows(
    strategy: &Strategy,
    spot: &Spot,
    most: usize,
    draw: impl Fn(usize, &Row) -> String,
) -> Result<(Vec<String>, String)> {
    // A game for the vector engine is far too large to show whole.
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
    Ok(format!(
        "<section>\n<h2>Strategy</h2>\n<input id=\"filter\" type=\"search\" hidden \
         placeholder=\"Filter information sets\" aria-label=\"Filter information sets\">\n\
         <div class=\"scroll\"><table>\n<thead><tr><th>Player</th><th>Information set</th><th>Mix</th>\
         <th>Actions</th></tr></thead>\n<tbody>\n{}</tbody>\n</table></div>\n\
         <p class=\"note\">{}</p>\n</section>\n",
        rows.concat(),
        xml(&remark)
    ))
}

fn table_row(row: &Row) -> String {
    let (mut bar, mut words) = (String::new(), String::new());
    for (index, (action, &share)) in row.actions.iter().zip(row.probabilities).enumerate() {
        let shade = svg::shade(row.actions, index);
        if share >= 0.0005 {
            bar += &format!("<i class=\"shade{shade}\" style=\"flex:{share:.3}\"></i>");
        }
        if share >= 0.0005 || row.actions.len() <= ALL_NAMED {
            words += &format!(
                "<span><i class=\"shade{shade}\"></i>{} {:.1}%</span> ",
                xml(action),
                100.0 * share
            );
        }
    }
    format!(
        "<tr><td>{}</td><td><code>{}</code></td><td><div class=\"bar\">{bar}</div></td>\
         <td class=\"mix\">{words}</td></tr>\n",
        row.player + 1,
        xml(row.key)
    )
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
