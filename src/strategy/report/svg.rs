//! What the pictures share: the palette, and a few shapes.

use crate::format::escape::xml;
use crate::game::poker::moves::{Label, MoveKind};
use crate::words::percent;

pub(super) const INK: &str = "#16202c";
pub(super) const MUTED: &str = "#5b6776";
pub(super) const BLANK: &str = "#eef1f5";

/// A colour, and any marks on it: an angle, a colour and a shape in a square of 7.
struct Shade {
    name: &'static str,
    colour: &'static str,
    marks: Option<(u32, &'static str, &'static str)>,
}

const STRIPE: &str = "rect width=\"2\" height=\"7\"";
const DOT: &str = "circle cx=\"3\" cy=\"3\" r=\"1.4\"";

/// Red, blue and green, and then Okabe and Ito's other colours. Dark text is readable on all. Red is
/// mistaken for green, and sizes lie side by side, so those have marks too.
const SHADES: [Shade; 8] = [
    Shade { name: "hatched", colour: "#f07f6e", marks: Some((45, "#f9b9ae", STRIPE)) },
    Shade { name: "blue", colour: "#86bff2", marks: None },
    Shade { name: "green", colour: "#2fb380", marks: None },
    Shade { name: "dotted", colour: "#f0d84c", marks: Some((0, "#b89b00", DOT)) },
    Shade { name: "lined", colour: "#cc8fb8", marks: Some((90, "#ecd0e3", STRIPE)) },
    Shade { name: "slanted", colour: "#e69f00", marks: Some((135, "#b97700", STRIPE)) },
    Shade { name: "barred", colour: "#b3bcc7", marks: Some((0, "#8b96a4", STRIPE)) },
    Shade { name: "cyan", colour: "#8fe0dc", marks: None },
];

/// A definition of each shade, in order.
pub(super) fn palette() -> String {
    let define = |Shade { name, colour, marks }: &Shade| match marks {
        None => format!(
            "<linearGradient id=\"{name}\"><stop stop-color=\"{colour}\"/></linearGradient>"
        ),
        Some((angle, ink, shape)) => format!(
            "<pattern id=\"{name}\" width=\"7\" height=\"7\" patternUnits=\"userSpaceOnUse\" \
             patternTransform=\"rotate({angle})\"><rect width=\"7\" height=\"7\" fill=\"{colour}\"/>\
             <{shape} fill=\"{ink}\"/></pattern>"
        ),
    };
    format!("<defs>{}</defs>", SHADES.iter().map(define).collect::<String>())
}

/// The place in the palette of the `index`-th of `actions`. Poker's always have their own.
pub(in crate::strategy) fn shade(actions: &[String], index: usize) -> usize {
    let kinds: Option<Vec<_>> = actions.iter().map(|action| MoveKind::of(action)).collect();
    let Some(kinds) = kinds.filter(|_| Label::is_poker(actions)) else {
        return (index + 1) % SHADES.len();
    };
    // Each further size of a bet takes the next colour.
    let smaller = kinds[..index].iter().filter(|&&kind| kind == MoveKind::Raise).count();
    kinds[index] as usize + smaller % (SHADES.len() - MoveKind::Raise as usize)
}

/// A whole picture, on white.
pub(crate) fn document([width, height]: [f64; 2], label: &str, body: &str) -> String {
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" {}>\n\
         {}\n<rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n{body}</svg>\n",
        attributes([width, height], label),
        palette()
    )
}

/// A picture inside a page.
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

pub(super) fn fill(shade: usize) -> String {
    let Shade { name, colour, marks } = &SHADES[shade];
    if marks.is_some() { format!("url(#{name})") } else { (*colour).into() }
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
            parts += &rectangle([x, y, part, height], &fill(shade(actions, index)));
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
