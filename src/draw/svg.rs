//! A scene as a self-contained SVG file.

use super::scene::{PAPER, Scene, Shape};
use crate::format::escape::xml;

pub(super) fn render(scene: &Scene) -> String {
    let (width, height) = (scene.size.0.ceil(), scene.size.1.ceil());
    let mut lines = vec![
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" font-family=\"Helvetica, Arial, sans-serif\" \
             text-anchor=\"middle\" stroke-linecap=\"round\">"
        ),
        format!("<title>{}</title>", xml(&scene.title)),
        format!("<rect width=\"{width}\" height=\"{height}\" fill=\"#{PAPER}\"/>"),
    ];
    lines.extend(scene.shapes.iter().map(element));
    lines.join("\n") + "\n</svg>\n"
}

fn element(shape: &Shape) -> String {
    match *shape {
        Shape::Line { ends: [(x1, y1), (x2, y2)], colour, width } => format!(
            "<line x1=\"{x1:.1}\" y1=\"{y1:.1}\" x2=\"{x2:.1}\" y2=\"{y2:.1}\" stroke=\"#{colour}\" \
             stroke-width=\"{width}\"/>"
        ),
        Shape::Link { points, colour } => {
            let [start, first, second, end] = points.map(|(x, y)| format!("{x:.1} {y:.1}"));
            format!(
                "<path d=\"M{start} C{first} {second} {end}\" fill=\"none\" stroke=\"#{colour}\" \
                 stroke-width=\"1.8\" stroke-dasharray=\"6 5\"/>"
            )
        }
        Shape::Plate { centre, size: (width, height), corner, fill, outline } => {
            let (x, y) = (centre.0 - width / 2.0, centre.1 - height / 2.0);
            let stroke =
                outline.map(|colour| format!(" stroke=\"#{colour}\" stroke-width=\"1.4\""));
            format!(
                "<rect x=\"{x:.1}\" y=\"{y:.1}\" width=\"{width:.1}\" height=\"{height:.1}\" \
                 rx=\"{corner}\" fill=\"#{fill}\"{}/>",
                stroke.unwrap_or_default()
            )
        }
        Shape::Text { centre: (x, y), ref text, size, colour, bold } => {
            // Not every viewer centres text vertically, so the baseline is given.
            let (baseline, weight) =
                (y + 0.35 * size, if bold { " font-weight=\"bold\"" } else { "" });
            format!(
                "<text x=\"{x:.1}\" y=\"{baseline:.1}\" font-size=\"{size}\" fill=\"#{colour}\"{weight}>{}</text>",
                xml(text)
            )
        }
    }
}
