//! Turns a picture into a scene: places its nodes, and paints them with their edges and labels.

use super::layout::{LABEL_DROP, centres, text_width};
use super::picture::{COLOURS, DASHED_SETS, Drawn, Emphasis, Kind, Picture, Set, colour};
use super::scene::{PAPER, Point, Scene, Shape};

const MARGIN: f64 = 24.0;
const TITLE_SIZE: f64 = 18.0;
const TEXT_SIZE: f64 = 13.0;
const PAYOFF_SIZE: f64 = 15.0;
const LINE_HEIGHT: f64 = 16.0;
/// Half the height of a node.
const RADIUS: f64 = 12.0;
/// The height above a level with arches that keeps the edges' labels clear of them.
const DROP_OVER_ARCHES: f64 = 150.0;
/// The most characters shown of a label.
const LONGEST_LABEL: usize = 32;
const INK: &str = "222222";
const GREY: &str = "666666";
const FAINT: &str = "B5B5B5";

impl Scene {
    pub(super) fn of(picture: &Picture) -> Self {
        let mut painter = Painter {
            picture,
            named: picture.hides_information(),
            places: Vec::new(),
            shapes: Vec::new(),
        };
        let key = picture.key(DASHED_SETS);
        let key: Vec<String> = key.iter().map(|line| clipped(line, 4 * LONGEST_LABEL)).collect();
        let title = clipped(&picture.title, 4 * LONGEST_LABEL);
        let width =
            painter.place(widest(&key, TEXT_SIZE).max(1.08 * text_width(&title, TITLE_SIZE)));
        let set_colours = set_colours(picture);
        painter.text((width / 2.0, MARGIN + 4.0), title, TITLE_SIZE, INK, true);
        painter.edges();
        picture.sets.iter().zip(&set_colours).for_each(|(set, colour)| painter.links(set, colour));
        painter.edge_labels();
        let feet = (0..picture.nodes.len()).map(|node| painter.node(node, &set_colours));
        let mut foot = feet.fold(0.0, f64::max) + LINE_HEIGHT;
        for line in key {
            foot += LINE_HEIGHT + 2.0;
            painter.text((width / 2.0, foot), line, TEXT_SIZE, GREY, false);
        }
        Self { title: picture.title.clone(), size: (width, foot + MARGIN), shapes: painter.shapes }
    }
}

/// A player's first set of several nodes has the player's colour. Its others get colours that no
/// player has, so that links which cross can be followed.
fn set_colours(picture: &Picture) -> Vec<&'static str> {
    let players = picture.sets.iter().map(|set| set.player + 1).max().unwrap_or(0);
    let (mut linked, mut spare) = (vec![false; players], 0);
    let colours = picture.sets.iter().map(|set| {
        if set.nodes.len() == 1 || !std::mem::replace(&mut linked[set.player], true) {
            return colour(set.player);
        }
        spare += 1;
        colour(players + (spare - 1) % COLOURS.len().saturating_sub(players).max(3))
    });
    colours.collect()
}

struct Painter<'a> {
    picture: &'a Picture,
    /// Whether nodes show the names of their sets.
    named: bool,
    places: Vec<Point>,
    shapes: Vec<Shape>,
}

impl Painter<'_> {
    /// Places the nodes on a page at least `least_width` wide, and gives the page's width.
    fn place(&mut self, least_width: f64) -> f64 {
        let nodes = &self.picture.nodes;
        let node_widths: Vec<f64> = nodes.iter().map(|node| self.node_width(node)).collect();
        let label_widths: Vec<f64> =
            nodes.iter().map(|node| widest(&label(node), TEXT_SIZE)).collect();
        let (across, tree_width) = centres(self.picture, &node_widths, &label_widths);
        // A level whose edges run far sideways gets more height, so that they stay apart.
        let mut drops = vec![0.0; nodes[nodes.len() - 1].depth + 1];
        for (node, drawn) in
            nodes.iter().enumerate().filter(|(_, drawn)| !drawn.children.is_empty())
        {
            let reach = across[node] - across[drawn.children.start];
            drops[drawn.depth] = f64::max(drops[drawn.depth], (96.0 + reach / 10.0).min(240.0));
        }
        let pairs = self.picture.sets.iter().flat_map(|set| set.nodes.windows(2));
        let arched =
            pairs.filter(|pair| self.arches(pair[0], pair[1])).map(|pair| nodes[pair[0]].depth);
        arched.for_each(|depth| drops[depth - 1] = drops[depth - 1].max(DROP_OVER_ARCHES));
        let mut top = 2.0 * MARGIN + TITLE_SIZE + 4.0;
        let tops: Vec<f64> = drops
            .iter()
            .map(|drop| {
                top += drop;
                top - drop
            })
            .collect();
        let width = tree_width.max(least_width) + 2.0 * MARGIN;
        let places = nodes
            .iter()
            .zip(across)
            .map(|(node, x)| (x + (width - tree_width) / 2.0, tops[node.depth]));
        self.places = places.collect();
        width
    }

    /// Whether the link between two nodes has to arch over others of their level.
    fn arches(&self, left: usize, right: usize) -> bool {
        self.picture.nodes[left].depth == self.picture.nodes[right].depth && right != left + 1
    }

    fn node_width(&self, node: &Drawn) -> f64 {
        match &node.kind {
            Kind::Leaf(payoffs) => widest(&self.picture.payoffs(payoffs), PAYOFF_SIZE) + 4.0,
            Kind::Chance => text_width("chance", TEXT_SIZE) + RADIUS,
            &Kind::Decision { set } if self.named => {
                text_width(&clipped(&self.picture.sets[set].name, LONGEST_LABEL), TEXT_SIZE)
                    + 3.2 * RADIUS
            }
            Kind::Decision { .. } => 2.0 * RADIUS,
        }
    }

    /// The ends of each edge, from the foot of a node to the head of its child.
    fn edge_ends(&self) -> Vec<(usize, [Point; 2])> {
        let parents = self.picture.nodes.iter().zip(&self.places);
        let edges = parents.flat_map(|(node, &(x, y))| {
            node.children.clone().map(move |child| {
                let rise = if matches!(self.picture.nodes[child].kind, Kind::Leaf(_)) {
                    0.0
                } else {
                    RADIUS
                };
                (child, [(x, y + RADIUS), (self.places[child].0, self.places[child].1 - rise)])
            })
        });
        edges.collect()
    }

    fn edges(&mut self) {
        for (child, ends) in self.edge_ends() {
            let (colour, width) = match self.picture.nodes[child].edge.emphasis {
                Emphasis::Plain => (INK, 1.2),
                Emphasis::Played { player } => (colour(player), 3.2),
                Emphasis::Unplayed => (FAINT, 1.2),
            };
            self.shapes.push(Shape::Line { ends, colour, width });
        }
    }

    fn edge_labels(&mut self) {
        for (child, [from, to]) in self.edge_ends() {
            let node = &self.picture.nodes[child];
            let (x, y) =
                (from.0 + (to.0 - from.0) * LABEL_DROP, from.1 + (to.1 - from.1) * LABEL_DROP);
            let lines = label(node);
            let size = (widest(&lines, TEXT_SIZE) + 4.0, LINE_HEIGHT * lines.len() as f64);
            self.shapes.push(Shape::Plate {
                centre: (x, y),
                size,
                corner: 4.0,
                fill: PAPER,
                outline: None,
            });
            let colour = match node.edge.emphasis {
                Emphasis::Plain => INK,
                Emphasis::Played { player } => colour(player),
                Emphasis::Unplayed => GREY,
            };
            for (row, line) in lines.into_iter().enumerate() {
                let y = y - size.1 / 2.0 + LINE_HEIGHT * (row as f64 + 0.5);
                self.text((x, y), line, TEXT_SIZE, colour, false);
            }
        }
    }

    /// Joins a set's nodes from left to right, arching over any node in the way.
    fn links(&mut self, set: &Set, colour: &'static str) {
        let mut members = set.nodes.clone();
        members.sort_by(|&a, &b| self.places[a].0.total_cmp(&self.places[b].0));
        for pair in members.windows(2) {
            let [(x0, y0), (x1, y1)] = [self.places[pair[0]], self.places[pair[1]]];
            let [half0, half1] =
                [pair[0], pair[1]].map(|node| self.node_width(&self.picture.nodes[node]) / 2.0);
            let (from, to) = (x0 + half0, x1 - half1);
            let points = if self.arches(pair[0], pair[1]) {
                let (lift, bend) = ((32.0 + (to - from) / 40.0).min(60.0), (to - from) / 12.0);
                [
                    (from - 4.0, y0 - 8.0),
                    (from + bend, y0 - lift),
                    (to - bend, y0 - lift),
                    (to + 4.0, y0 - 8.0),
                ]
            } else {
                // One node may be right above the other, and then the link swings out and back.
                let (to, pull) =
                    if from < to { (to, (from - to) / 2.0) } else { (x1 + half1, 60.0) };
                [(from, y0), (from + pull.abs(), y0), (to + pull, y1), (to, y1)]
            };
            self.shapes.push(Shape::Link { points, colour });
        }
    }

    /// Paints a node, and gives how far down it reaches.
    fn node(&mut self, index: usize, set_colours: &[&'static str]) -> f64 {
        let (node, centre @ (x, y)) = (&self.picture.nodes[index], self.places[index]);
        let size = (self.node_width(node), 2.0 * RADIUS);
        match &node.kind {
            Kind::Leaf(payoffs) => {
                self.disc(centre, 3.0, INK);
                let mut foot = y;
                for payoff in self.picture.payoffs(payoffs) {
                    foot += LINE_HEIGHT + 1.0;
                    self.text(
                        (x, foot),
                        payoff.replacen('-', "\u{2212}", 1),
                        PAYOFF_SIZE,
                        INK,
                        true,
                    );
                }
                return foot;
            }
            Kind::Chance => {
                self.shapes.push(Shape::Plate {
                    centre,
                    size,
                    corner: 3.0,
                    fill: "F0F0F0",
                    outline: Some(GREY),
                });
                self.text(centre, "chance".to_owned(), TEXT_SIZE, INK, false);
            }
            &Kind::Decision { set } => {
                let (outline, set) = (set_colours[set], &self.picture.sets[set]);
                if self.named {
                    self.shapes.push(Shape::Plate {
                        centre,
                        size,
                        corner: RADIUS,
                        fill: PAPER,
                        outline: Some(outline),
                    });
                    self.text(
                        (x + 0.85 * RADIUS, y),
                        clipped(&set.name, LONGEST_LABEL),
                        TEXT_SIZE,
                        outline,
                        false,
                    );
                }
                let badge = (x - size.0 / 2.0 + RADIUS, y);
                self.disc(badge, RADIUS, colour(set.player));
                self.text(badge, (set.player + 1).to_string(), PAYOFF_SIZE, PAPER, true);
            }
        }
        if node.is_cut() {
            self.text((x, y + 1.6 * RADIUS), "\u{2026}".to_owned(), PAYOFF_SIZE, GREY, true);
        }
        y + 2.0 * RADIUS
    }

    fn disc(&mut self, centre: Point, radius: f64, fill: &'static str) {
        let size = (2.0 * radius, 2.0 * radius);
        self.shapes.push(Shape::Plate { centre, size, corner: radius, fill, outline: None });
    }

    fn text(&mut self, centre: Point, text: String, size: f64, colour: &'static str, bold: bool) {
        self.shapes.push(Shape::Text { centre, text, size, colour, bold });
    }
}

fn label(node: &Drawn) -> Vec<String> {
    node.edge.lines().iter().map(|line| clipped(line, LONGEST_LABEL)).collect()
}

fn widest(lines: &[String], size: f64) -> f64 {
    lines.iter().map(|line| text_width(line, size)).fold(0.0, f64::max)
}

/// Labels often differ only at the end, so a long one loses its middle.
fn clipped(text: &str, longest: usize) -> String {
    let length = text.chars().count();
    if length <= longest {
        return text.to_owned();
    }
    let end = text.chars().skip(length - longest / 2);
    text.chars().take(longest / 2).chain(['\u{2026}']).chain(end).collect()
}
