//! Pictures of game trees: SVG, TikZ, Graphviz's DOT and terminal text.

mod dot;
mod layout;
mod outline;
mod paint;
mod picture;
mod scene;
mod svg;
mod tikz;

pub(crate) use picture::Picture;

use crate::Result;

/// The languages in which a picture can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Language {
    Svg,
    Tikz,
    Dot,
    Text,
}

impl Picture {
    pub(crate) fn render(&self, language: Language) -> Result<String> {
        match language {
            Language::Svg => Ok(svg::render(&scene::Scene::of(self))),
            Language::Tikz => tikz::render(&scene::Scene::of(self)),
            Language::Dot => Ok(dot::render(self)),
            Language::Text => Ok(outline::render(self)),
        }
    }
}
