//! The exact pivots alone. The floats are usually right, so whole games rarely exercise them.

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;

fn program(rows: &[Vec<Rational>], first_free: usize) -> Program {
    let column = |c: usize| {
        let entries = rows.iter().enumerate().map(|(r, row)| (r, row[c].clone()));
        entries.filter(|(_, value)| !value.is_zero()).collect()
    };
    Program { rows: rows.len(), columns: (0..rows[0].len()).map(column).collect(), first_free }
}

/// Beale's program makes the largest-coefficient rule cycle. Its optimum is 5/4.
#[test]
fn beales_degenerate_program_does_not_cycle() {
    let rows = [
        "0 0 1 0 0 1 0 0",
        "1 0 0 1/4 -8 -1 9 0",
        "0 1 0 1/2 -12 -1/2 3 0",
        "0 0 0 -3/4 20 -1/2 6 1",
    ];
    let rows = rows.map(|row| row.split(' ').map(|cell| cell.parse().unwrap()).collect());
    let start = [0, 1, 2, 7];
    let optimum = pivot::finish(&program(&rows, 7), start.to_vec(), &start).unwrap();
    assert_eq!(optimum.values[7], Rational::new(5, 4));
}

/// Feasibility on both sides with equal objectives proves optimality, whatever found it.
#[test]
fn any_basis_leads_to_a_proven_optimum() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for _ in 0..300 {
        let (height, width) = (random.random_range(1..7), random.random_range(1..7));
        let free = height + width;
        // A matrix game with many ties, in which the first row is all zeros.
        let mut rows = vec![(0..=free).map(|c| i64::from(c < height).into()).collect::<Vec<_>>()];
        for slack in height..free {
            let cell = |c: usize| match c {
                0 => Rational::ZERO,
                _ if c < height => {
                    Rational::new(random.random_range(-2..2), random.random_range(1..3))
                }
                _ => i64::from(c == slack || c == free).into(),
            };
            rows.push((0..=free).map(cell).collect());
        }
        let start: Vec<usize> = [0].into_iter().chain(height + 1..=free).collect();
        let mut guess: Vec<usize> = (0..free).collect();
        guess.shuffle(&mut random);
        guess.splice(width.., [free]);
        let Optimum { values, prices } =
            pivot::finish(&program(&rows, free), guess, &start).unwrap();
        for (index, row) in rows.iter().enumerate() {
            let total: Rational = row.iter().zip(&values).map(|(a, x)| a * x).sum();
            assert_eq!(total, i64::from(index == 0).into());
        }
        let charge =
            |c: usize| rows.iter().zip(&prices).map(|(row, y)| &row[c] * y).sum::<Rational>();
        assert!((0..free).all(|c| !values[c].is_negative() && !charge(c).is_negative()));
        assert_eq!((charge(free), &prices[0]), (Rational::ONE, &values[free]));
    }
}
