//! What a web page needs to draw charts as a [report](crate::strategy::Strategy::report) does.
//!
//! An action's *shade* is its place in the palette. Each has a colour, and most a pattern too.

/// A script that defines `drawChart`, `mixOf` and `showTips`.
pub const SCRIPT: &str = include_str!("templates/draw.js");

/// Its style sheet, with a class `shade0`, `shade1` and so on for each shade.
pub const STYLE: &str = include_str!("templates/draw.css");

/// An element that the page must hold once, for the script to find the shades in.
pub fn palette() -> String {
    format!("<svg class=\"defs\" aria-hidden=\"true\">{}</svg>", super::svg::palette())
}
