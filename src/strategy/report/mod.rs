//! A strategy as one self-contained web page, or as one chart.

mod bars;
mod chart;
mod figures;
mod plot;
mod street;
mod svg;

use super::{Spot, Strategy};
use crate::Result;
use crate::catalog::Origin;
use crate::format::escape::xml;
use street::Street;

const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");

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
        let [title, name] = [&self.game_name(), without_folders(&self.name)].map(xml);
        let params = self.definition().into_iter().flat_map(|game| &game.params);
        let params: String = params
            .map(|(key, value)| {
                format!("<li>{} <b>{}</b></li>", xml(key), xml(&svg::cut(value, 100)))
            })
            .collect();
        let (cards, plot) = (figures::cards(self)?, plot::section(self));
        Ok(format!(
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <title>{title}: {name}</title>\n<style>\n{STYLE}</style>\n</head>\n<body>\n<main>\n\
             <header><p>Strategy report: {name}</p><h1>{title}</h1><ul>{params}</ul></header>\n\
             {cards}{strategy}{plot}<footer>Made by counterfold {}</footer>\n</main>\n\
             <script>\n{SCRIPT}</script>\n</body>\n</html>\n",
            env!("CARGO_PKG_VERSION")
        ))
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

    fn game_name(&self) -> String {
        match self.definition().map(|game| &game.origin) {
            Some(Origin::BuiltIn { name }) => name.clone(),
            Some(Origin::File { name, .. }) => without_folders(name).to_owned(),
            None => self.title(),
        }
    }
}

/// A page that is shared should not give away where its files were.
fn without_folders(path: &str) -> &str {
    path.rsplit(std::path::is_separator).next().unwrap_or(path)
}
