//! Games whose payoffs have no constant sum: one equilibrium, all of them, and which are perfect.

use std::collections::BTreeSet;

use counterfold::exact::{Choice, Equilibrium, Method, Solution, equilibria, solve};
use counterfold::format::{read_csv, read_efg, read_moves};
use counterfold::game::Extensive;
use counterfold::tree::Tree;
use counterfold::{Game, Rational, Turn};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use crate::common::Sandbox;
use crate::oracle::{assert_behaviour_optimal, expected, support_enumeration};
use crate::random::Grower;

type Payoffs = Vec<Vec<i64>>;

fn bimatrix([first, second]: &[Payoffs; 2]) -> Extensive {
    let row = |(a, b): (&Vec<i64>, &Vec<i64>)| {
        a.iter().zip(b).map(|(a, b)| format!("({a}, {b})")).collect::<Vec<_>>().join(";")
    };
    read_csv("m", &first.iter().zip(second).map(row).collect::<Vec<_>>().join("\n")).unwrap()
}

fn mixtures(solution: &Solution<'_>) -> Vec<Vec<Rational>> {
    solution.strategy().map(|choice| choice.probabilities).collect()
}

fn all_mixtures(game: &Extensive) -> BTreeSet<Vec<Vec<Rational>>> {
    let all = equilibria(game).unwrap();
    let distinct: BTreeSet<_> = all.iter().map(|one| mixtures(&one.solution)).collect();
    assert_eq!(distinct.len(), all.len());
    distinct
}

/// The answer key says how its equilibria were found.
#[test]
fn every_extreme_equilibrium_matches_the_answer_key() {
    let key: Value = serde_json::from_str(include_str!("answers/bimatrix.json")).unwrap();
    for game in key["games"].as_array().unwrap() {
        let known: Vec<Vec<Vec<String>>> =
            serde_json::from_value(game["equilibria"].clone()).unwrap();
        let exact = |side: &Vec<String>| side.iter().map(|p| p.parse().unwrap()).collect();
        let known: BTreeSet<Vec<_>> =
            known.iter().map(|one| one.iter().map(exact).collect()).collect();
        let tree = bimatrix(&serde_json::from_value(game["payoffs"].clone()).unwrap());
        assert_eq!(all_mixtures(&tree), known, "{}", game["name"]);
        assert_behaviour_optimal(&tree, &solve(&tree, Method::Auto).unwrap());
    }
}

#[test]
fn random_bimatrices_agree_with_support_enumeration() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    // Payoffs from so few numbers make most games degenerate.
    for spread in [2, 3, 5, 1000].into_iter().cycle().take(240) {
        let (height, width) = (random.random_range(1..5), random.random_range(2..6));
        let mut row = |_| (0..width).map(|_| random.random_range(-1..spread - 1)).collect();
        let payoffs: [Payoffs; 2] = [(); 2].map(|()| (0..height).map(&mut row).collect());
        let game = bimatrix(&payoffs);
        assert_eq!(all_mixtures(&game), support_enumeration(&payoffs), "{payoffs:?}");
        assert_behaviour_optimal(&game, &solve(&game, Method::NormalForm).unwrap());
    }
}

/// The identity matrices have one equilibrium for each non-empty set of strategies.
#[test]
fn a_ten_by_ten_coordination_game_has_1023_equilibria_and_a_larger_one_is_refused() {
    let identity = |size: i64| {
        let matrix: Payoffs =
            (0..size).map(|r| (0..size).map(|c| i64::from(r == c)).collect()).collect();
        bimatrix(&[matrix.clone(), matrix])
    };
    assert_eq!(equilibria(&identity(10)).unwrap().len(), 1023);
    assert!(equilibria(&identity(17)).unwrap_err().to_string().contains("256 cells"));
}

#[test]
fn lemkes_method_finds_an_equilibrium_of_random_trees() {
    for seed in 0..200 {
        let game = Grower::general_sum(seed, 4, 0.3);
        assert_behaviour_optimal(&game, &solve(&game, Method::SequenceForm).unwrap());
    }
}

/// The proof inside `solve` is exact; the tree's own count shows that the game is as large as meant.
#[test]
fn lemkes_method_takes_hundreds_of_information_sets() {
    let text = r#"payoff = ["(c*7 + x*x*5 + y*11 + z*3 + c*y*z)^3 % 13", "(c*c + x*3 + y*y*7 + z*x)^5 % 11"]
        move = [
            { name = "c", choices = "1..12", chance = "uniform" },
            { name = "x", player = 1, choices = "1..4", sees = ["c"] },
            { name = "y", player = 2, choices = "1..4", sees = ["x", "c % 3"] },
            { name = "z", player = 1, choices = "1..2", sees = ["y"] },
        ]"#;
    let game = read_moves("f", text, &[]).unwrap();
    assert_eq!(Tree::compile(&game, 1 << 30).unwrap().census().infosets, [204, 12]);
    let solution = solve(&game, Method::Auto).unwrap();
    let choices: Vec<Choice> = solution.strategy().collect();
    assert_eq!(solution.values(), [0, 1].map(|player| expected(&game, &choices, player, 0)));
}

/// With perfect information, a profile is perfect if no single move can be bettered at its own node.
fn passes_one_shot_deviations(game: &Extensive, choices: &[Choice], node: usize) -> bool {
    let mut actions = Vec::new();
    game.actions(&node, &mut actions);
    actions.into_iter().map(|action| game.next(&node, action)).all(|child| {
        let gains =
            |player| expected(game, choices, player, child) > expected(game, choices, player, node);
        !matches!(game.turn(&node), Turn::Player(player) if gains(player))
            && passes_one_shot_deviations(game, choices, child)
    })
}

#[test]
fn with_perfect_information_the_marks_agree_with_trying_every_pure_profile() {
    let mut imperfect = 0;
    for seed in 0..150 {
        let game = Grower::general_sum(seed, 3, 1.0);
        let all = equilibria(&game).unwrap();
        let is_marked = |one: &&Equilibrium<'_>| one.subgame_perfect.unwrap();
        for one in &all {
            let choices: Vec<Choice> = one.solution.strategy().collect();
            assert_eq!(passes_one_shot_deviations(&game, &choices, 0), is_marked(&one), "{seed}");
            imperfect += usize::from(!is_marked(&one));
        }
        // Every way to break the ties of backward induction must be among the marked ones.
        let mut choices: Vec<Choice> = solve(&game, Method::Auto).unwrap().strategy().collect();
        for code in 0..1 << choices.len() {
            for (place, choice) in choices.iter_mut().enumerate() {
                choice.probabilities =
                    [0, 1].map(|action| i64::from(code >> place & 1 == action).into()).into();
            }
            let values = [0, 1].map(|player| expected(&game, &choices, player, 0));
            let is_listed = all.iter().filter(is_marked).any(|one| one.solution.values() == values);
            assert!(is_listed || !passes_one_shot_deviations(&game, &choices, 0), "{seed}");
        }
    }
    assert!(imperfect > 50, "{imperfect}");
}

fn perfect(text: &str) -> Vec<Vec<Vec<String>>> {
    let game = read_efg("f", &format!(r#"EFG 2 R "" {{ "a" "b" }} {text}"#)).unwrap();
    let spelt = |one: &Equilibrium<'_>| {
        mixtures(&one.solution)
            .iter()
            .map(|p| p.iter().map(Rational::to_string).collect())
            .collect()
    };
    equilibria(&game)
        .unwrap()
        .iter()
        .filter(|one| one.subgame_perfect.unwrap())
        .map(spelt)
        .collect()
}

#[test]
fn play_off_the_path_is_filled_in_with_the_mixture_that_it_needs() {
    // Staying out pays 1/2, entering leads to player 2's choice, and her second move to matching
    // pennies, which is worth 0 to both. She stops for 1, so the pennies are off both their paths.
    let pennies = r#"p "" 1 1 "" { "out" "in" } 0  t "" 1 "" { 1/2 0 }
        p "" 2 1 "" { "stop" "play" } 0  t "" 2 "" { 0 1 }
        p "" 1 2 "" { "h" "t" } 0
        p "" 2 2 "" { "h" "t" } 0  t "" 3 "" { 3 -3 }  t "" 4 "" { -3 3 }
        p "" 2 2 0  t "" 4  t "" 3"#;
    let half = ["1/2", "1/2"];
    assert_eq!(perfect(pennies), [[["1", "0"], half, ["1", "0"], half]]);

    // Player 2 can mix only if player 1 would break his later tie with a coin.
    let tie = r#"p "" 1 1 "" { "out" "in" } 0  t "" 1 "" { 1 0 }
        p "" 2 1 "" { "l" "r" } 0  t "" 2 "" { 0 1 }
        p "" 1 2 "" { "x" "y" } 0  t "" 3 "" { 2 0 }  t "" 4 "" { 2 2 }"#;
    assert!(perfect(tie).iter().any(|one| *one == [["1", "0"], half, half]), "{:?}", perfect(tie));
}

/// Cho and Kreps (1987) find two pooling outcomes, in which the receiver keeps the prior of 9 to 1.
#[test]
fn beer_and_quiche_pools_and_shows_its_beliefs() {
    let sandbox = Sandbox::default();
    let answer = sandbox.json("solve beer-quiche --equilibria all");
    let outcomes =
        answer["equilibria"].as_array().unwrap().iter().map(|one| one["values"].to_string());
    let expected = [json!(["21/10", "9/10"]), json!(["29/10", "9/10"])].map(|v| v.to_string());
    assert_eq!(outcomes.collect::<BTreeSet<_>>(), expected.into());
    let beliefs: Vec<_> =
        answer["beliefs"].as_array().unwrap().iter().map(|b| &b["probabilities"]).collect();
    assert_eq!(beliefs, [&json!(["9/10", "1/10"]), &Value::Null]);
    assert!(sandbox.text("solve beer-quiche").contains("Bayes' rule gives no belief"));
}

/// By Bayes' rule, beer has 0.9 * 1/2 from the strong and 0.1 from the weak: 9/11 against 2/11.
#[test]
fn query_shows_beliefs_or_says_that_there_are_none() {
    let sandbox = Sandbox::default();
    let write = |strong: [f64; 2]| {
        let set = |kind, p| json!({ "player": 1, "infoset": format!("meal|type={kind}"), "probabilities": p });
        let strategy = [set("strong", strong), set("weak", [1.0, 0.0])];
        let file = json!({ "game": "beer-quiche", "unlisted": "uniform", "strategy": strategy });
        sandbox.write("s.json", file.to_string());
    };
    write([0.5, 0.5]);
    let beliefs = &sandbox.json("query s.json --infoset act|meal=beer")["beliefs"];
    assert_eq!(beliefs["histories"], json!(["strong beer", "weak beer"]));
    crate::common::assert_close(beliefs["probabilities"][0].as_f64().unwrap(), 9.0 / 11.0, 1e-12);
    write([1.0, 0.0]);
    assert!(sandbox.text("query s.json --infoset act|meal=quiche").contains("no belief"));
}

#[test]
fn with_three_players_the_pure_equilibria_are_listed() {
    let sandbox = Sandbox::default();
    let game = |payoffs: &str, sees: &str| {
        let step = |n| format!("{{name = 'm{n}', player = {n}, choices = [0, 1], sees = {sees}}}");
        let moves = [1, 2, 3].map(step).join(", ");
        sandbox.write(
            "g.toml",
            format!("payoff = {payoffs}\nlet.all = 'm1 * m2 * m3'\nmove = [{moves}]"),
        );
        sandbox.json("solve g.toml --equilibria all")["equilibria"].as_array().unwrap().clone()
    };
    // Effort costs 1, and pays 2 if all three make it.
    let hunt = "['2 * all - m1', '2 * all - m2', '2 * all - m3']";
    let values = |one: &Value| one["values"][0].clone();
    assert_eq!(game(hunt, "false").iter().map(values).collect::<Vec<_>>(), ["0", "1"]);
    assert!(sandbox.text("solve g.toml --equilibria all").contains("`train`"));
    sandbox.refuses("solve g.toml", &["--equilibria all", "`train`"]);
    let in_turn = game(hunt, "'everything'");
    let perfect = in_turn.iter().filter(|one| one["subgame_perfect"] == true);
    assert_eq!(perfect.map(values).collect::<Vec<_>>(), ["1"]);
    assert!(game("['m1 == m2', 'm1 != m2', '0']", "false").is_empty());
}

/// The exercise of the manual's page on exact answers, from the file that is printed there.
#[test]
fn the_worked_exercise_has_the_answer_that_it_gives() {
    let page = include_str!("../../docs/exact.md");
    let text = page.split("```toml").nth(1).unwrap().split("```").next().unwrap();
    let game = read_moves("exact.md", text, &[]).unwrap();
    let all = equilibria(&game).unwrap();
    let fights =
        all.iter().map(|one| (mixtures(&one.solution)[1][0].to_string(), one.subgame_perfect));
    let stated =
        [("0", true), ("1", false), ("1/2", false)].map(|(p, mark)| (p.into(), Some(mark)));
    assert_eq!(fights.collect::<Vec<_>>(), stated);
}
