//! From an estimate of the optimum to a basis near it, as Megiddo (1991) goes from an optimum.
//!
//! At a basis, a variable outside it is zero and one inside it has no loss. Each variable that breaks
//! this is pushed to zero in turn. If another gets there first, the two change places.

use super::factors::{Coefficients, Factors};
use super::guess::first_to_block;

/// A point near the optimum. Each variable that may not be negative has a value or a loss, not both.
pub(in crate::exact) struct Estimate {
    /// Any basis that holds the free variables.
    pub basis: Vec<usize>,
    pub values: Vec<f64>,
    /// What a unit of each variable takes from the objective.
    pub losses: Vec<f64>,
}

pub(super) fn basis(matrix: &Coefficients, estimate: Estimate) -> Option<Vec<usize>> {
    let Estimate { mut basis, mut values, mut losses } = estimate;
    let mut factors = Factors::new(&matrix.columns, &basis)?;
    let mut is_basic = vec![false; matrix.columns.len()];
    basis.iter().for_each(|&column| is_basic[column] = true);
    let bounded = values.len();

    let mut raised: Vec<usize> =
        (0..bounded).filter(|&c| !is_basic[c] && values[c] > 0.0).collect();
    raised.sort_by(|&a, &b| values[b].total_cmp(&values[a]));
    for column in raised {
        let rates = factors.rates(&matrix.columns[column]);
        let moved = || {
            basis.iter().zip(&rates).enumerate().filter(|(_, (c, r))| **r != 0.0 && **c < bounded)
        };
        let blocking = first_to_block(moved().map(|(place, (&c, rate))| (place, values[c], -rate)));
        let room = |place: usize| values[basis[place]].max(0.0) / -rates[place];
        let blocking = blocking.filter(|&place| room(place) < values[column]);
        let step = blocking.map_or(values[column], room);
        moved().for_each(|(_, (&basic, rate))| values[basic] += step * rate);
        values[column] -= step;
        if let Some(place) = blocking {
            (is_basic[basis[place]], is_basic[column], basis[place]) = (false, true, column);
            factors.replace(place, &rates);
            factors =
                if factors.is_stale() { Factors::new(&matrix.columns, &basis)? } else { factors };
        }
    }

    let mut losing: Vec<usize> =
        (0..basis.len()).filter(|&p| basis[p] < bounded && losses[basis[p]] > 0.0).collect();
    losing.sort_by(|&a, &b| losses[basis[b]].total_cmp(&losses[basis[a]]));
    for place in losing {
        let (row, column) = (matrix.tableau_row(&factors, place, &is_basic), basis[place]);
        let blocking = first_to_block((0..bounded).map(|other| (other, losses[other], row[other])));
        let room = |other: usize| losses[other].max(0.0) / row[other];
        let blocking = blocking.filter(|&other| room(other) < losses[column]);
        let step = blocking.map_or(losses[column], room);
        losses.iter_mut().zip(&row).for_each(|(loss, rate)| *loss -= step * rate);
        losses[column] -= step;
        if let Some(entering) = blocking {
            (is_basic[column], is_basic[entering], basis[place]) = (false, true, entering);
            factors.replace(place, &factors.rates(&matrix.columns[entering]));
            factors =
                if factors.is_stale() { Factors::new(&matrix.columns, &basis)? } else { factors };
        }
    }
    Some(basis)
}
