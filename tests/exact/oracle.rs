//! Checks of a solution that share no code with the solvers.

use std::collections::BTreeSet;

use counterfold::cfr::{Algorithm, Solver};
use counterfold::exact::{Choice, Solution};
use counterfold::game::{Extensive, NormalForm};
use counterfold::tree::Tree;
use counterfold::{Game, Rational, Turn};

use crate::common::assert_close;

/// Asserts that CFR+ comes within a thousandth of `value`.
pub(crate) fn assert_cfr_reaches(game: &Extensive, value: &Rational) {
    let mut solver =
        Solver::new(Tree::compile(game, 1 << 30).unwrap(), Algorithm::CfrPlus).unwrap();
    while solver.iterations() == 0 || solver.evaluation().nash_conv() > 1e-3 {
        assert!(solver.iterations() < 200_000, "CFR+ does not converge on {}", game.title());
        solver.run(200);
    }
    assert_close(solver.evaluation().value[0], value.to_f64(), 1e-3);
}

/// Asserts that each mixed strategy secures its value against every pure strategy of the other.
pub(crate) fn assert_mixed_optimal(game: &Extensive, solution: &Solution<'_>) {
    let form = NormalForm::reduced(game).unwrap();
    for Choice { player, actions, probabilities, .. } in solution.strategy() {
        assert_eq!(actions, form.strategies(player));
        assert_eq!(probabilities.iter().sum::<Rational>(), Rational::ONE);
        let against = |reply: usize| {
            let weighted = probabilities.iter().enumerate().map(|(own, probability)| {
                probability
                    * &form.payoffs(&if player == 0 { [own, reply] } else { [reply, own] })[player]
            });
            weighted.sum::<Rational>()
        };
        assert_eq!(
            (0..form.sizes()[1 - player]).map(against).min().as_ref(),
            Some(&solution.values()[player])
        );
    }
}

/// The same for behaviour strategies, by trying every pure strategy of the other on the tree.
pub(crate) fn assert_behaviour_optimal(game: &Extensive, solution: &Solution<'_>) {
    for replier in 0..2 {
        let mut choices: Vec<Choice> = solution.strategy().collect();
        assert_eq!(expected(game, &choices, replier, game.root()), solution.values()[replier]);
        let sizes = choices.iter().filter(|c| c.player == replier).map(|c| c.actions.len());
        let payoffs = (0..sizes.product()).map(|mut code: usize| {
            for choice in choices.iter_mut().filter(|choice| choice.player == replier) {
                choice.probabilities.fill(Rational::ZERO);
                choice.probabilities[code % choice.actions.len()] = Rational::ONE;
                code /= choice.actions.len();
            }
            expected(game, &choices, replier, game.root())
        });
        assert_eq!(payoffs.max().as_ref(), Some(&solution.values()[replier]));
    }
}

/// What player `paid` expects from `node` on.
pub(crate) fn expected(game: &Extensive, choices: &[Choice], paid: usize, node: usize) -> Rational {
    let probabilities = match game.turn(&node) {
        Turn::Terminal => return game.exact_payoffs(&node).unwrap().swap_remove(paid),
        Turn::Chance => game.exact_probabilities(&node).unwrap(),
        Turn::Player(player) => {
            let mut key = String::new();
            game.infoset(&node, &mut key);
            choices
                .iter()
                .find(|c| c.player == player && c.infoset == key)
                .unwrap()
                .probabilities
                .clone()
        }
    };
    let played = probabilities.iter().enumerate().filter(|(_, probability)| !probability.is_zero());
    played.map(|(action, p)| p * expected(game, choices, paid, game.next(&node, action))).sum()
}

/// Every extreme equilibrium, from each support and each equally large set of tied replies.
pub(crate) fn support_enumeration(
    [first, second]: &[Vec<Vec<i64>>; 2],
) -> BTreeSet<Vec<Vec<Rational>>> {
    let turned: Vec<Vec<i64>> =
        (0..second[0].len()).map(|c| second.iter().map(|row| row[c]).collect()).collect();
    let (rows, columns) = (equalisers(&turned), equalisers(first));
    let is_best = |own: &[Rational], payoffs: &[Vec<i64>], other: &[Rational]| {
        let worth = |row: &Vec<i64>| {
            row.iter().zip(other).map(|(&u, p)| Rational::from(u) * p).sum::<Rational>()
        };
        let best = payoffs.iter().map(worth).max();
        payoffs.iter().zip(own).all(|(row, p)| p.is_zero() || Some(worth(row)) == best)
    };
    let pairs = rows.iter().flat_map(|x| columns.iter().map(move |y| vec![x.clone(), y.clone()]));
    pairs.filter(|p| is_best(&p[0], first, &p[1]) && is_best(&p[1], &turned, &p[0])).collect()
}

/// The mixtures of columns that are the only way to make some rows tie as best.
fn equalisers(payoffs: &[Vec<i64>]) -> BTreeSet<Vec<Rational>> {
    let (height, width) = (payoffs.len(), payoffs[0].len());
    let subsets = |size: usize| {
        (1..1 << size).map(move |bits| (0..size).filter(|i| bits >> i & 1 == 1).collect::<Vec<_>>())
    };
    let mut found = BTreeSet::new();
    for rows in subsets(height) {
        for columns in subsets(width).filter(|columns| columns.len() == rows.len()) {
            // The unknowns are the probabilities, and then the rows' common payoff.
            let tie = |&r: &usize| columns.iter().map(|&c| payoffs[r][c]).chain([-1, 0]).collect();
            let sum = columns.iter().map(|_| 1).chain([0, 1]).collect();
            let Some(mut unknowns) = gauss(rows.iter().map(tie).chain([sum]).collect()) else {
                continue;
            };
            let (value, mut mixture) = (unknowns.pop().unwrap(), vec![Rational::ZERO; width]);
            columns.iter().zip(unknowns).for_each(|(&column, p)| mixture[column] = p);
            let worth = |row: &Vec<i64>| {
                row.iter().zip(&mixture).map(|(&u, p)| Rational::from(u) * p).sum::<Rational>()
            };
            if !mixture.iter().any(Rational::is_negative)
                && payoffs.iter().all(|row| worth(row) <= value)
            {
                found.insert(mixture);
            }
        }
    }
    found
}

/// Solves equations whose last number is the right-hand side, unless they are singular.
fn gauss(equations: Vec<Vec<i64>>) -> Option<Vec<Rational>> {
    let mut rows: Vec<Vec<Rational>> =
        equations.iter().map(|row| row.iter().map(|&a| a.into()).collect()).collect();
    for at in 0..rows.len() {
        let pivot = (at..rows.len()).find(|&row| !rows[row][at].is_zero())?;
        rows.swap(at, pivot);
        let source: Vec<Rational> = rows[at].iter().map(|a| a / &rows[at][at]).collect();
        for row in &mut rows {
            *row = row.iter().zip(&source).map(|(a, b)| a - &row[at] * b).collect();
        }
        rows[at] = source;
    }
    Some(rows.iter().map(|row| row[row.len() - 1].clone()).collect())
}
