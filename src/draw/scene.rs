//! A picture as plain shapes at fixed places, which SVG and TikZ both spell out.

pub(super) const PAPER: &str = "FFFFFF";

/// Pixels from the left and from the top.
pub(super) type Point = (f64, f64);

pub(super) struct Scene {
    pub(super) title: String,
    pub(super) size: Point,
    /// From back to front.
    pub(super) shapes: Vec<Shape>,
}

/// Colours are six hex digits.
pub(super) enum Shape {
    Line {
        ends: [Point; 2],
        colour: &'static str,
        width: f64,
    },
    /// A dashed cubic Bézier curve.
    Link {
        points: [Point; 4],
        colour: &'static str,
    },
    /// A rectangle with round corners.
    Plate {
        centre: Point,
        size: Point,
        corner: f64,
        fill: &'static str,
        outline: Option<&'static str>,
    },
    Text {
        centre: Point,
        text: String,
        size: f64,
        colour: &'static str,
        bold: bool,
    },
}
