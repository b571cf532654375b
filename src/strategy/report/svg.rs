//! What the pictures share: the palette, and a few shapes.

use crate::format::escape::xml;
use crate::game::poker::moves::{Label, MoveKind};
use crate::words::percent;

pub(super) const INK: &str = "#16202c";
pub(super) const MUTED: &str = "#5b6776";
pub(super) const BLANK: &str = "#eef1f5";

/// Red, blue and green, and then Okabe and Ito's other colours. Dark text is readable on all.
const COLOURS: [&str; 8] =
    ["#f07f6e", "#86bff2", "#2fb380", "#f0d84c", "#cc8fb8", "#e69f00", "#b3bcc7", "#8fe0dc"];

/// Red is also hatched, as it is the colour that is mistaken for green.
pub(super) const HATCHING: &str = "<defs><pattern id=\"hatched\" width=\"7\" height=\"7\" \
    patternUnits=\"userSpaceOnUse\" patternTransform=\"rotate(45)\"><rect width=\"7\" height=\"7\" \
    fill=\"#f07f6e\"/><rect width=\"2\" height=\"7\" fill=\"#f9b9ae\"/></pattern></defs>";

/// The place in the palette of the `index`-th of `actions`. Poker's always have their own.
pub(super) fn shade(actions: &[String], index: usize) -> usize {
    let kinds: Option<Vec<_>> = actions.iter().map(|action| MoveKind::of(action)).collect();
    let Some(kinds) = kinds.filter(|_| Label::is_poker(actions)) else {
        return (index + 1) % COLOURS.len();
    };
    // Each further size of a bet takes the next colour.
    let smaller = kinds[..index].iter().filter(|&&kind| kind == MoveKind::Raise).count();
    kinds[index] as usize + smaller % (COLOURS.len() - MoveKind::Raise as usize)
}

/// A whole picture, on white.
pub(crate) fn document([width, height]: [f64; 2], label: &str, body: &str) -> String {
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" {}>\n\
         {HATCHING}\n<rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n{body}</svg>\n",
        attributes([width, height], label)
    )
}

/// A picture inside a page, which holds the hatching once for all.
pub(super) fn inline(size: [f64; 2], label: &str, body: &str) -> String {
    format!("<svg {}>\n{body}</svg>\n", attributes(size, label))
}

fn attributes([width, height]: [f64; 2], label: &str) -> String {
    format!(
        "viewBox=\"0 0 {width} {height}\" role=\"img\" aria-label=\"{}\" fill=\"{INK}\" \
         font-family=\"system-ui, 'Segoe UI', Helvetica, Arial, sans-serif\" font-size=\"13\"",
        xml(label)
    )
}

pub(super) fn rectangle([x, y, width, height]: [f64; 4], fill: &str) -> String {
    let [x, y, width, height] = [x, y, width, height].map(|length| (length * 10.0).round() / 10.0);
    format!("<rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" fill=\"{fill}\"/>")
}

pub(super) fn fill(shade: usize) -> &'static str {
    if shade == 0 { "url(#hatched)" } else { COLOURS[shade] }
}

/// A rectangle, split from left to right in proportion to `probabilities`.
pub(super) fn split(
    [mut x, y, width, height]: [f64; 4],
    actions: &[String],
    probabilities: &[f64],
) -> String {
    let mut parts = String::new();
    for (index, part) in probabilities.iter().map(|share| share * width).enumerate() {
        if part >= 0.05 {
            parts += &rectangle([x, y, part, height], fill(shade(actions, index)));
        }
        x += part;
    }
    parts
}

/// Each action's share, to follow a name in a hover text, which the page's script breaks into lines
/// at the semicolons.
pub(super) fn shares(actions: &[String], probabilities: &[f64]) -> String {
    let shares = actions.iter().zip(probabilities);
    shares.map(|(action, &share)| format!("; {action} {}", percent(share))).collect()
}

/// `more` holds any further attributes.
pub(super) fn text([x, y]: [f64; 2], more: &str, words: &str) -> String {
    let space = if more.is_empty() { "" } else { " " };
    format!("<text x=\"{x:.1}\" y=\"{y:.1}\"{space}{more}>{}</text>", xml(words))
}

/// A picture's title and the line under it, which take [`HEADING_HEIGHT`].
pub(super) fn heading(x: f64, title: &str, detail: &str) -> String {
    let title = text([x, 32.0], "font-size=\"19\" font-weight=\"600\"", &cut(title, 60));
    format!("{title}\n{}\n", text([x, 53.0], &format!("fill=\"{MUTED}\""), &cut(detail, 96)))
}

pub(super) const HEADING_HEIGHT: f64 = 68.0;

/// `words`, shortened to at most `most` characters.
pub(super) fn cut(words: &str, most: usize) -> String {
    if words.chars().count() <= most {
        words.to_owned()
    } else {
        format!("{words:.0$}…", most - 1)
    }
}
