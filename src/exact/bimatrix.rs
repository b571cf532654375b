//! Every extreme equilibrium of a two-player normal form.
//!
//! A mixed strategy is a point of its player's best-response polytope. It has a label for each own
//! strategy that it leaves out, and for each of the opponent's that is a best response to it. Two
//! vertices are an extreme equilibrium exactly when they have all the labels between them.

use super::dominance::undominated;
use super::polytope::{Labels, Polytope, Vertex};
use super::solution::proportions;
use crate::game::NormalForm;
use crate::{Error, Rational, Result};

/// The most cells, once strictly dominated strategies are gone.
const MAX_CELLS: usize = 256;
/// The most cells that are searched for such strategies.
const MAX_SEARCHED_CELLS: usize = 40_000;
/// The most equilibria that are listed.
pub(super) const MAX_EQUILIBRIA: usize = 100_000;

/// For each equilibrium, each player's probabilities.
pub(super) fn extreme_equilibria(form: &NormalForm<'_>) -> Result<Vec<[Vec<Rational>; 2]>> {
    let sizes = form.sizes();
    let kept = if form.cell_count() <= MAX_SEARCHED_CELLS {
        undominated(form)
    } else {
        sizes.iter().map(|&size| (0..size).collect()).collect()
    };
    let (height, width) = (kept[0].len(), kept[1].len());
    if height * width > MAX_CELLS || height + width > Labels::BITS as usize {
        return Err(Error::TooLarge(format!(
            "the game is too large to list every equilibrium: {height} by {width} strategies are in \
             play, and the limits are {MAX_CELLS} cells and {} strategies",
            Labels::BITS
        )));
    }
    let polytopes = [0, 1].map(|player| {
        let payoff = |own: usize, reply: usize| {
            &form.payoffs(&if player == 0 { [own, reply] } else { [reply, own] })[1 - player]
        };
        let row = |&reply: &usize| kept[player].iter().map(|&own| payoff(own, reply)).collect();
        Polytope::new(&kept[1 - player].iter().map(row).collect::<Vec<_>>())
    });
    let [first, second] = polytopes.clone().map(Polytope::vertices);
    let (first, mut second) = (first?, second?);
    // Each polytope numbers its own player's strategies first.
    for Vertex { labels, .. } in &mut second {
        *labels = *labels >> width | (*labels & ((1 << width) - 1)) << height;
    }
    let mut pairs = Vec::new();
    let [first, second] = [&first, &second].map(|all| all.iter().collect::<Vec<_>>());
    complete_pairs(&first, &second, height + width, &mut pairs);
    if pairs.len() > MAX_EQUILIBRIA {
        return Err(too_many());
    }
    let mixture = |player: usize, vertex: &Vertex| {
        let mut weights = vec![Rational::ZERO; sizes[player]];
        let coordinates = polytopes[player].clone().coordinates(vertex);
        kept[player].iter().zip(coordinates).for_each(|(&own, weight)| weights[own] = weight);
        proportions(&weights).expect("the origin is no vertex")
    };
    let mut found: Vec<_> = pairs.iter().map(|[a, b]| [mixture(0, a), mixture(1, b)]).collect();
    // Pure equilibria come first, in the order of the matrix.
    let support =
        |pair: &[Vec<Rational>; 2]| pair.iter().flatten().filter(|p| !p.is_zero()).count();
    found.sort_by(|a, b| support(a).cmp(&support(b)).then_with(|| b.cmp(a)));
    Ok(found)
}

pub(super) fn too_many() -> Error {
    Error::TooLarge(format!(
        "the game has more than {MAX_EQUILIBRIA} equilibria, the limit for a list"
    ))
}

/// Adds the pairs that have each of the first `labels` labels between them.
fn complete_pairs<'a>(
    first: &[&'a Vertex],
    second: &[&'a Vertex],
    labels: usize,
    pairs: &mut Vec<[&'a Vertex; 2]>,
) {
    if first.is_empty() || second.is_empty() || pairs.len() > MAX_EQUILIBRIA {
        return;
    }
    let Some(label) = labels.checked_sub(1) else {
        return pairs.extend(first.iter().flat_map(|&a| second.iter().map(move |&b| [a, b])));
    };
    let has_label = |vertex: &&Vertex| vertex.labels >> label & 1 == 1;
    let (with, without): (Vec<_>, Vec<_>) = first.iter().copied().partition(has_label);
    complete_pairs(&with, second, label, pairs);
    if !without.is_empty() {
        let partners: Vec<_> = second.iter().copied().filter(has_label).collect();
        complete_pairs(&without, &partners, label, pairs);
    }
}
