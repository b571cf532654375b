//! A picture in the DOT language, which leaves the layout to Graphviz.

use super::picture::{DASHED_SETS, Drawn, Emphasis, Kind, Picture, colour};
use crate::format::escape::dot;

pub(super) fn render(picture: &Picture) -> String {
    let mut caption = vec![picture.title.clone()];
    caption.extend(picture.key(DASHED_SETS));
    let mut lines = vec![
        format!("graph [label={}, fontname=Helvetica, nodesep=0.3];", label(&caption)),
        "node [fontname=Helvetica, fontsize=12];".to_owned(),
        "edge [fontname=Helvetica, fontsize=11, arrowhead=none];".to_owned(),
    ];
    let named = picture.hides_information();
    for (index, node) in picture.nodes.iter().enumerate() {
        lines.push(format!("n{index} [{}];", node_style(picture, node, named)));
        for child in node.children.clone() {
            let edge = &picture.nodes[child].edge;
            let style = match edge.emphasis {
                Emphasis::Plain => String::new(),
                Emphasis::Played { player } => {
                    format!(", penwidth=3, color=\"#{}\"", colour(player))
                }
                Emphasis::Unplayed => ", color=gray70, fontcolor=gray50".to_owned(),
            };
            lines.push(format!("n{index} -> n{child} [label={}{style}];", label(&edge.lines())));
        }
    }
    for set in &picture.sets {
        let style = format!("style=dashed, constraint=false, color=\"#{}\"", colour(set.player));
        lines.extend(
            set.nodes.windows(2).map(|pair| format!("n{} -> n{} [{style}];", pair[0], pair[1])),
        );
    }
    format!("digraph game {{\n  {}\n}}\n", lines.join("\n  "))
}

fn node_style(picture: &Picture, node: &Drawn, named: bool) -> String {
    let (mut lines, style) = match &node.kind {
        Kind::Leaf(payoffs) => (picture.payoffs(payoffs), "shape=plaintext, width=0.3".to_owned()),
        Kind::Chance => (vec!["chance".to_owned()], "shape=box".to_owned()),
        &Kind::Decision { set } => {
            let set = &picture.sets[set];
            let lines =
                [(set.player + 1).to_string()].into_iter().chain(named.then(|| set.name.clone()));
            (lines.collect(), format!("color=\"#{0}\", fontcolor=\"#{0}\"", colour(set.player)))
        }
    };
    lines.extend(node.is_cut().then(|| "...".to_owned()));
    format!("label={}, {style}", label(&lines))
}

fn label(lines: &[String]) -> String {
    format!("\"{}\"", lines.iter().map(|line| dot(line)).collect::<Vec<_>>().join("\\n"))
}
