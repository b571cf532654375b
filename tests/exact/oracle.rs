//! Checks of a solution that share no code with the linear program.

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

fn expected(game: &Extensive, choices: &[Choice], paid: usize, node: usize) -> Rational {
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
