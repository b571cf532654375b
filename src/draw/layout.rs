//! Where the nodes of a picture go across the page.

use super::picture::Picture;

/// How far down its edge a label sits. Past the middle, neighbouring labels have more room.
pub(super) const LABEL_DROP: f64 = 0.58;
/// The least space between neighbours.
const GAP: f64 = 14.0;

/// The centre of each node, and the width of the whole. Each subtree has a strip of its own, wide
/// enough for its nodes (`node_widths`) and for the labels on the edges into them.
pub(super) fn centres(
    picture: &Picture,
    node_widths: &[f64],
    label_widths: &[f64],
) -> (Vec<f64>, f64) {
    let count = picture.nodes.len();
    // How far each subtree reaches to the left and right of its root, and its root from its parent.
    let (mut left, mut right, mut shift) = (vec![0.0; count], vec![0.0; count], vec![0.0; count]);
    for (node, drawn) in picture.nodes.iter().enumerate().rev() {
        let half = node_widths[node].max(label_widths[node]) / 2.0;
        (left[node], right[node]) = (half, half);
        let Some(last) = drawn.children.clone().last() else { continue };
        let first = drawn.children.start;
        for child in first + 1..=last {
            let subtrees = right[child - 1] + GAP + left[child];
            let labels = (label_widths[child - 1] + label_widths[child] + GAP) / 2.0 / LABEL_DROP;
            shift[child] = shift[child - 1] + f64::max(subtrees, labels);
        }
        let middle = shift[last] / 2.0;
        drawn.children.clone().for_each(|child| shift[child] -= middle);
        left[node] = half.max(left[first] + middle);
        right[node] = half.max(right[last] + middle);
    }
    let mut centres = vec![left[0]; count];
    for (node, drawn) in picture.nodes.iter().enumerate() {
        drawn.children.clone().for_each(|child| centres[child] = centres[node] + shift[child]);
    }
    (centres, left[0] + right[0])
}

/// About how wide `text` is in a sans-serif font. No font is at hand to measure it.
pub(super) fn text_width(text: &str, size: f64) -> f64 {
    let width = |c: char| match c {
        ' ' | ',' | '.' | ':' | ';' | '/' | '|' | '\'' | 'i' | 'j' | 'l' | 'f' | 't' | 'r'
        | 'I' => 0.34,
        'm' | 'w' | 'M' | 'W' | '%' | '@' => 0.9,
        'A'..='Z' => 0.72,
        '\u{2e80}'.. => 1.05,
        _ => 0.59,
    };
    text.chars().map(width).sum::<f64>() * size
}
