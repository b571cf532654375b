//! Iterated elimination of dominated strategies.

use counterfold::Rational;
use counterfold::exact::{Dominance, Method, eliminate, solve};
use counterfold::format::read_csv;
use counterfold::game::NormalForm;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::json;

use crate::common::Sandbox;

#[test]
fn the_steps_are_listed_and_shown_in_handouts() {
    let sandbox = Sandbox::default();
    // Only a mixture beats `mid`. Once it is gone, `l` beats `r`, and then `up` beats `down`.
    sandbox.write("m.csv", ",l,r\nup,(3,1),(0,0)\nmid,(1,0),(1,5)\ndown,(0,1),(3,0)");
    let step = |round, player, strategy, by| json!({ "round": round, "player": player, "strategy": strategy, "by": by });
    let steps = [
        step(1, 1, "mid", json!({ "up": "1/2", "down": "1/2" })),
        step(2, 2, "r", json!({ "l": "1" })),
        step(3, 1, "down", json!({ "up": "1" })),
    ];
    assert_eq!(sandbox.json("normal-form m.csv --dominance strict")["eliminated"], json!(steps));
    for (format, mixture) in
        [("text", "up (1/2)"), ("md", "| up (1/2)"), ("tex", "up ($\\frac{1}{2}$)")]
    {
        let page = sandbox.text(&format!("normal-form m.csv --dominance strict --format {format}"));
        assert!(page.contains(mixture) && page.contains("Player 1 is left with: up."), "{page}");
    }
    assert_eq!(
        sandbox.json("normal-form market-entry --dominance strict")["eliminated"],
        json!([])
    );
    let weak = sandbox.json("normal-form market-entry --dominance weak");
    assert_eq!([0, 1].map(|step| weak["eliminated"][step]["strategy"].clone()), ["fight", "out"]);
    sandbox.refuses("normal-form duel -p moments=101 --dominance weak", &["10000 cells"]);
}

/// Each removal is checked against its own certificate. For a survivor, Pearce's lemma gives the
/// check: it is undominated if it is a best response to some belief, a full one for weak dominance.
#[test]
fn on_random_games_exactly_the_dominated_strategies_go() {
    let mut random = ChaCha8Rng::seed_from_u64(4);
    let mut mixtures = 0;
    for dominance in [Dominance::Strict, Dominance::Weak].into_iter().cycle().take(300) {
        let (height, width) = (random.random_range(2..7), random.random_range(2..5));
        let mut cell =
            |_| format!("({}, {})", random.random_range(0..7), random.random_range(0..7));
        let rows: Vec<_> =
            (0..height).map(|_| (0..width).map(&mut cell).collect::<Vec<_>>().join(";")).collect();
        let game = read_csv("m", &rows.join("\n")).unwrap();
        let form = NormalForm::full(&game).unwrap();
        let steps = eliminate(&form, dominance).unwrap();
        let left = |player: usize, round: usize| -> Vec<usize> {
            let is_gone = |own| {
                steps
                    .iter()
                    .any(|s| s.round < round && (s.player, s.strategy.index) == (player, own))
            };
            (0..form.sizes()[player]).filter(|&own| !is_gone(own)).collect()
        };
        let payoff = |player: usize, own, other| {
            &form.payoffs(&if player == 0 { [own, other] } else { [other, own] })[player]
        };
        for step in &steps {
            let gain = |other| {
                let mixed: Rational =
                    step.by.iter().map(|(by, p)| p * payoff(step.player, by.index, other)).sum();
                mixed - payoff(step.player, step.strategy.index, other)
            };
            let gains: Vec<Rational> =
                left(1 - step.player, step.round).into_iter().map(gain).collect();
            let least = gains.iter().min().unwrap();
            assert!(least.is_positive() || dominance == Dominance::Weak && least.is_zero());
            assert!(gains.iter().any(Rational::is_positive));
            assert_eq!(step.by.iter().map(|(_, p)| p).sum::<Rational>(), Rational::ONE);
            mixtures += usize::from(step.by.len() > 1);
        }
        for (player, own) in
            (0..2).flat_map(|p| left(p, usize::MAX).into_iter().map(move |own| (p, own)))
        {
            // The belief is the column player's strategy in a game of the rivals' gains. A millionth
            // of it is spread evenly, which is less than any gap that such small payoffs can leave.
            let others = left(1 - player, usize::MAX);
            let spread = Rational::new(i64::from(dominance == Dominance::Weak), 1_000_000);
            let row = |rival| {
                let gain = |&other| payoff(player, rival, other) - payoff(player, own, other);
                let even = others.iter().map(gain).sum::<Rational>() * &spread;
                others
                    .iter()
                    .map(|other| (gain(other) + &even).to_string())
                    .collect::<Vec<_>>()
                    .join(",")
            };
            let rows: Vec<_> = left(player, usize::MAX).into_iter().map(row).collect();
            let gains = read_csv("gains", &rows.join("\n")).unwrap();
            assert!(solve(&gains, Method::NormalForm).unwrap().values()[0].is_zero(), "{rows:?}");
        }
    }
    assert!(mixtures > 20, "{mixtures}");
}
