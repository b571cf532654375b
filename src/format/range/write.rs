//! Printing a range.

use super::class::{Class, Suits};
use crate::game::poker::rules::Range;

/// A short string for `range`, such as `AA-TT,A5s-A2s:0.5,KhQh`. A range of two-card hands reads
/// back exactly, here and in postflop-solver; other hands are listed one by one.
pub(crate) fn write(range: &Range) -> String {
    let mut items = Vec::new();
    let pairs = (0..13).rev().map(|rank| Class { high: rank, low: rank, suits: Suits::Any });
    write_row(range, pairs.collect(), &mut items);
    for high in (1..13).rev() {
        for suits in [Suits::Same, Suits::Different] {
            write_row(
                range,
                (0..high).rev().map(|low| Class { high, low, suits }).collect(),
                &mut items,
            );
        }
    }
    let others = range.iter().filter(|(hand, _)| hand.len() != 2);
    items.extend(others.map(|(hand, &weight)| weighted(hand.to_string(), weight)));
    items.join(",")
}

/// Writes classes of which any run can be a span.
fn write_row(range: &Range, classes: Vec<Class>, items: &mut Vec<String>) {
    let shared = |class: &Class| {
        let mut weights = class.hands().map(|hand| range.get(&hand).copied());
        let first = weights.next()?;
        first.filter(|_| weights.all(|weight| weight == first))
    };
    for run in classes.chunk_by(|left, right| shared(left) == shared(right)) {
        match (shared(&run[0]), run) {
            (Some(weight), [first, .., last]) => {
                items.push(weighted(format!("{first}-{last}"), weight))
            }
            (Some(weight), _) => items.push(weighted(run[0].to_string(), weight)),
            (None, _) => {
                let hands = run.iter().flat_map(|class| class.hands());
                items.extend(
                    hands.filter_map(|hand| Some(weighted(hand.to_string(), *range.get(&hand)?))),
                );
            }
        }
    }
}

fn weighted(item: String, weight: f64) -> String {
    if weight == 1.0 { item } else { format!("{item}:{weight}") }
}
