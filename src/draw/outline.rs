//! A picture as an indented outline, for a terminal.

use super::picture::{Emphasis, Kind, Picture};
use crate::format::escape::plain;

pub(super) fn render(picture: &Picture) -> String {
    let mut lines = vec![plain(&picture.title), String::new()];
    let named = picture.hides_information();
    // Each node still to print, with the rules to its left and whether it is a last child.
    let mut pending = vec![(0, String::new(), true)];
    while let Some((node, rules, last)) = pending.pop() {
        let drawn = &picture.nodes[node];
        let what = match &drawn.kind {
            Kind::Leaf(payoffs) => picture.payoffs(payoffs).join(", "),
            Kind::Chance => "chance".to_owned(),
            &Kind::Decision { set } => {
                let set = &picture.sets[set];
                let name = if named { format!(" [{}]", set.name) } else { String::new() };
                format!("player {}{name}", set.player + 1)
            }
        };
        let mut edge = drawn.edge.lines();
        edge[1..].iter_mut().for_each(|probability| *probability = format!("({probability})"));
        let mark = if matches!(drawn.edge.emphasis, Emphasis::Played { .. }) { "* " } else { "" };
        let (branch, rule) = match (node, last) {
            (0, _) => (String::new(), ""),
            (_, true) => (format!("└─ {mark}{}: ", edge.join(" ")), "   "),
            (_, false) => (format!("├─ {mark}{}: ", edge.join(" ")), "│  "),
        };
        let more = if drawn.is_cut() { " ..." } else { "" };
        lines.push(plain(&format!("{rules}{branch}{what}{more}")));
        let children = drawn.children.clone().rev();
        pending.extend(
            children
                .map(|child| (child, format!("{rules}{rule}"), child + 1 == drawn.children.end)),
        );
    }
    lines.push(String::new());
    let key =
        picture.key("A player's nodes with the same name in brackets form an information set.");
    lines.extend(key.iter().map(|line| plain(line)));
    lines.join("\n") + "\n"
}
