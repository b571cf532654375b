//! A strategy as one self-contained web page, or as one chart.

mod bars;
mod chart;
pub mod drawing;
mod figures;
pub(crate) mod plot;
mod street;
mod svg;

use std::fmt;

use askama::Template;

use super::{Spot, Strategy};
use crate::Result;
use crate::format::escape::xml;
use figures::Card;
pub(crate) use figures::unit;
use street::Street;
pub(crate) use svg::document;
pub(super) use svg::shade;

#[derive(Template)]
#[template(path = "page.html")]
struct Page<'a> {
    title: String,
    name: &'a str,
    params: Vec<(&'a str, &'a str)>,
    cards: Vec<Card>,
    /// A section that is already HTML.
    strategy: String,
    is_locked: bool,
    /// A picture, or why there is none.
    plot: Result<String, &'static str>,
}

/// Keeps a user's text as text in the templates, as `askama.toml` asks.
#[derive(Clone, Copy)]
pub(crate) struct Escaper;

impl askama::filters::Escaper for Escaper {
    fn write_escaped_str<W: fmt::Write>(&self, mut out: W, text: &str) -> fmt::Result {
        out.write_str(&xml(text))
    }
}

impl Strategy {
    /// A web page that needs nothing else: the strategy's figures and convergence, and then the
    /// strategy itself. In two-card poker that is a chart for each decision on the street of `spot`,
    /// and in other games a table of the information sets at and after `spot`.
    ///
    /// ```
    /// # use counterfold::{Definition, strategy::{Spot, Strategy}, train::Limits};
    /// let uniform = Strategy::open("uniform", Some(&Definition::new("kuhn")?), &Limits::default())?;
    /// assert!(uniform.report(&Spot::default())?.contains("Exploitability"));
    /// # Ok::<(), counterfold::Error>(())
    /// ```
    pub fn report(&self, spot: &Spot) -> Result<String> {
        let strategy = match Street::of(self, spot)? {
            Some(street) => street.section()?,
            None => bars::section(self, spot)?,
        };
        let page = Page {
            title: self.game_name(),
            name: without_folders(&self.name),
            params: self.definition().into_iter().flat_map(|game| game.params()).collect(),
            cards: figures::cards(self)?,
            strategy,
            is_locked: self.score_of(None).lock.is_some(),
            plot: figures::convergence(self),
        };
        Ok(page.to_string())
    }

    /// One picture in SVG: in two-card poker the 13x13 chart of the decision at `spot`, and in other
    /// games a bar for each of the first information sets at and after it.
    ///
    /// ```
    /// # use counterfold::{Definition, strategy::{Spot, Strategy}, train::Limits};
    /// let holdem = Definition::new("holdem")?;
    /// let raiser = Strategy::open("always-raise", Some(&holdem), &Limits::default())?;
    /// assert!(raiser.chart(&Spot::poker("r", ""))?.contains("AKs"));
    /// # Ok::<(), counterfold::Error>(())
    /// ```
    pub fn chart(&self, spot: &Spot) -> Result<String> {
        match Street::of(self, spot)? {
            Some(street) => street.picture(),
            None => bars::picture(self, spot),
        }
    }

    pub(super) fn game_name(&self) -> String {
        match self.definition() {
            Some(game) if game.is_built_in() => game.name().to_owned(),
            Some(game) => without_folders(game.name()).to_owned(),
            None => self.title(),
        }
    }
}

/// A page that is shared should not give away where its files were.
pub(super) fn without_folders(path: &str) -> &str {
    path.rsplit(std::path::is_separator).next().unwrap_or(path)
}
