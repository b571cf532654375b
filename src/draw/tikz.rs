//! A scene as a TikZ picture, to `\input` into a LaTeX document.

use super::scene::{Point, Scene, Shape};
use crate::format::escape::latex;
use crate::{Error, Result};

/// TeX points to a pixel.
const SCALE: f64 = 0.7;
/// TeX's largest length, in points, less a margin.
const LONGEST: f64 = 16_000.0;

pub(super) fn render(scene: &Scene) -> Result<String> {
    if scene.size.0.max(scene.size.1) * SCALE > LONGEST {
        let message =
            "the picture is larger than TeX can measure; cut it with ‹depth›, or draw an .svg";
        return Err(Error::TooLarge(message.to_owned()));
    }
    let mut lines = vec![
        "% Needs \\usepackage{tikz}. To fit a page: \\resizebox{\\linewidth}{!}{\\input{FILE}}"
            .to_owned(),
        "\\begin{tikzpicture}[x=1pt, y=-1pt, line cap=round, inner sep=0pt]".to_owned(),
    ];
    lines.extend(scene.shapes.iter().map(command));
    Ok(lines.join("\n") + "\n\\end{tikzpicture}%\n")
}

fn command(shape: &Shape) -> String {
    match *shape {
        Shape::Line { ends, colour, width } => {
            let [from, to] = ends.map(place);
            format!(
                "\\draw[draw={}, line width={:.1}pt] {from} -- {to};",
                paint(colour),
                width * SCALE
            )
        }
        Shape::Link { points, colour } => {
            let [start, first, second, end] = points.map(place);
            let style = format!("draw={}, dashed, line width=1.2pt", paint(colour));
            format!("\\draw[{style}] {start} .. controls {first} and {second} .. {end};")
        }
        Shape::Plate { centre: (x, y), size: (width, height), corner, fill, outline } => {
            let [from, to] = [-0.5, 0.5].map(|side| place((x + side * width, y + side * height)));
            let outline = outline.map(|colour| format!(", draw={}, line width=1pt", paint(colour)));
            let style = format!("fill={}{}", paint(fill), outline.unwrap_or_default());
            format!(
                "\\path[{style}, rounded corners={:.1}pt] {from} rectangle {to};",
                corner * SCALE
            )
        }
        Shape::Text { centre: (x, y), ref text, size, colour, bold } => {
            let weight = if bold { "\\bfseries" } else { "" };
            let font = format!(
                "\\sffamily{weight}\\fontsize{{{0:.0}}}{{{0:.0}}}\\selectfont",
                (size * SCALE).floor()
            );
            let baseline = place((x, y + 0.35 * size));
            format!(
                "\\node[anchor=base, text={}, font={font}] at {baseline} {{{}}};",
                paint(colour),
                latex(text)
            )
        }
    }
}

fn place((x, y): Point) -> String {
    format!("({:.1},{:.1})", x * SCALE, y * SCALE)
}

/// The colour in xcolor's notation, which needs no definition beforehand.
fn paint(colour: &str) -> String {
    let [_, red, green, blue] = u32::from_str_radix(colour, 16).unwrap_or(0).to_be_bytes();
    format!("{{rgb,255:red,{red};green,{green};blue,{blue}}}")
}
