//! The 13x13 chart of two-card hands.

use super::svg::{self, BLANK};
use crate::format::escape::xml;
use crate::strategy::HandClass;
use crate::words::percent;

const CELL: f64 = 48.0;
const GAP: f64 = 2.0;
pub(super) const SIDE: f64 = 13.0 * (CELL + GAP) - GAP;

/// A hand that comes here at all keeps this much of its cell's height, so that its play shows.
const LEAST_HEIGHT: f64 = 3.0;

/// The cells, from the origin. Each is split by the actions' frequencies, and filled as high as the
/// hand is likely next to the likeliest.
pub(super) fn cells(classes: &[HandClass], actions: &[String]) -> String {
    let most = classes.iter().map(|class| class.weight).fold(0.0, f64::max);
    let cell = |(index, class): (usize, &HandClass)| {
        let [x, y] = [index % 13, index / 13].map(|place| place as f64 * (CELL + GAP));
        let share = if most > 0.0 { class.weight / most } else { 1.0 };
        let is_held = !class.probabilities.is_empty() && share >= 0.001;
        let height = if is_held { (CELL * share).max(LEAST_HEIGHT) } else { 0.0 };
        let blank = if height < CELL - 0.05 {
            svg::rectangle([x, y, CELL, CELL], BLANK)
        } else {
            String::new()
        };
        let shares = if is_held { &class.probabilities[..] } else { &[] };
        let fill = svg::split([x, y + CELL - height, CELL, height], actions, shares);
        let ink = if is_held { "" } else { "fill=\"#8792a0\" font-weight=\"400\"" };
        let name = svg::text([x + CELL / 2.0, y + CELL / 2.0 + 5.0], ink, &class.name);
        format!(
            "<g class=\"hand\"><title>{}</title>{blank}{fill}{name}</g>\n",
            xml(&numbers(class, actions))
        )
    };
    let cells: String = classes.iter().enumerate().map(cell).collect();
    format!("<g text-anchor=\"middle\" font-size=\"14\" font-weight=\"600\">\n{cells}</g>\n")
}

/// What hovering shows.
fn numbers(class: &HandClass, actions: &[String]) -> String {
    if class.probabilities.is_empty() {
        return format!("{}; not in the range", class.name);
    }
    let shares = svg::shares(actions, &class.probabilities);
    format!("{}{shares}; {:.2} combos, {} of all", class.name, class.combos, percent(class.weight))
}

/// The actions in one row of a legend, and the height of a row.
const LEGEND_COLUMNS: usize = 3;
const LEGEND_ROW: f64 = 26.0;

/// The room that a [`legend`] takes, with its margins.
pub(super) fn legend_height(actions: &[String]) -> f64 {
    24.0 + LEGEND_ROW * actions.len().div_ceil(LEGEND_COLUMNS) as f64
}

/// The actions with their frequencies over the range, in rows that start at `[x, y]`.
pub(super) fn legend([x, y]: [f64; 2], actions: &[String], frequencies: &[f64]) -> String {
    let item = |(index, &frequency): (usize, &f64)| {
        let x = x + SIDE / LEGEND_COLUMNS as f64 * (index % LEGEND_COLUMNS) as f64;
        let y = y + LEGEND_ROW * (index / LEGEND_COLUMNS) as f64;
        let words = format!("{} {}", actions[index], percent(frequency));
        svg::rectangle([x, y, 18.0, 18.0], &svg::fill(svg::shade(actions, index)))
            + &svg::text([x + 25.0, y + 14.0], "font-size=\"14\"", &words)
    };
    frequencies.iter().enumerate().map(item).collect()
}
