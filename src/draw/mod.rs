//! Pictures of game trees: SVG, TikZ, Graphviz's DOT and terminal text.

mod dot;
mod layout;
mod outline;
mod paint;
mod picture;
mod scene;
mod svg;
mod tikz;

pub use picture::Picture;

use crate::Result;

/// The languages in which a picture can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// An image that needs no other program.
    Svg,
    /// For a LaTeX document that loads `tikz`.
    Tikz,
    /// For Graphviz.
    Dot,
    /// An outline for a terminal.
    Text,
}

impl Picture {
    /// The picture's source in `language`.
    pub fn render(&self, language: Language) -> Result<String> {
        match language {
            Language::Svg => Ok(svg::render(&scene::Scene::of(self))),
            Language::Tikz => tikz::render(&scene::Scene::of(self)),
            Language::Dot => Ok(dot::render(self)),
            Language::Text => Ok(outline::render(self)),
        }
    }
}
