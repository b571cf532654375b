//! The moves format.

use counterfold::Game;
use counterfold::exact::{Method, solve};
use counterfold::format::read_moves;

use crate::{assert_refused, matrix_of};

const TWO_MOVES: &str = "[[move]]\nname = \"x\"\nplayer = 1\nchoices = [1, 2]\n\
                         [[move]]\nname = \"y\"\nplayer = 2\nchoices = [1, 2]\n";

#[test]
fn formulas_follow_the_usual_rules_exactly() {
    let cases = [
        ("1 + 2 * 3 - 4 / 8", "13/2"),
        ("0.1 + 0.2 == 0.3", "1"),
        ("-2^2 + 2^3^2 + 2**-1", "1017/2"),
        ("(-1)^1000001 + 0^0 + 1^-5", "1"),
        ("-7 % 3 + 7 mod 4", "5"),
        ("floor(-1.5) + ceil(1.2) + abs(−3) + sign(-9)", "2"),
        ("min(3, 1, 2) + MAX(3, 1e1)", "11"),
        ("1 < 2 < 2 or not 1 = 1", "0"),
        ("if(0, 1/0, odd(-3) and even(4), 7, 1/0)", "7"),
        ("7 – 2 ‑ –1 + (‘a’ == 'a') + (“a” == ‘b’)", "7"),
        ("'a' != 'b' || 1/0", "1"),
    ];
    for (formula, value) in cases {
        let game = read_moves("f", &format!("payoff = \"{formula}\"\n{TWO_MOVES}"), &[]).unwrap();
        assert_eq!(matrix_of(&game), format!("{value} {value}; {value} {value}"), "{formula}");
    }
}

#[test]
fn a_mistake_gets_its_line_and_a_hint() {
    let deep = format!("payoff = \"{}1\"", "(".repeat(10_000));
    let cases = [
        ("payoff = \"x + yy\"", "", "f:1:15:", "did you mean `y`"),
        ("payoff = \"2 x\"", "", "f:1:13:", "an operator"),
        ("payoff = \"1 / (x - y)\"", "", "f:1:16:", "after x=1, y=1"),
        ("payoff = \"if(x, 1)\"", "", "f:1:11:", "if(x == y"),
        ("payoff = \"9^9^9\"", "", "f:1:13:", "limit"),
        ("payoff = 1e999999999", "", "f:1:10:", "exponent"),
        ("payoff = x - y", "", "f:1:", "in quotes"),
        (&deep, "", "f:1:", "nested"),
        ("title = \"t\"", "", "f:1:1:", "no payoff"),
        ("payoff = \"a\"\nlet = { a = \"b\", b = \"a\" }", "", "f:2:", "itself"),
        ("payoff = \"M(x, y)\"\ntables.M = [[1, 2], [3]]", "", "f:1:11:", "M(2, 2)"),
        ("payoff = \"y\"", "see = [\"x\"]", "f:10:1:", "did you mean `sees`"),
        ("payoff = \"y\"", "sees = [\"y\"]", "f:10:10:", "not yet played"),
        ("payoff = \"y\"", "when = \"x == 1\"", "f:1:11:", "played(y)"),
        ("payoff = \"y\"", "chance = [0.5, 0.5]", "f:6:", "either"),
        (
            "payoff = \"y\"",
            "[[move]]\nname = \"c\"\nchoices = [1, 2]\nchance = [0.5, 0.4]",
            "f:13:11:",
            "sum to 0.9",
        ),
        (
            "payoff = \"y\"",
            "[[move]]\nname = \"z\"\nplayer = 2\nchoices = \"1..x\"",
            "f:10:",
            "`sees`",
        ),
        (
            "payoff = \"y\"",
            "[[move]]\nname = \"z\"\nplayer = 3\nchoices = [1]",
            "f:10:",
            "each player",
        ),
    ];
    for (above, below, place, hint) in cases {
        assert_refused(
            read_moves("f", &format!("{above}\n{TWO_MOVES}{below}"), &[]),
            &[place, hint, "\n  | "],
        );
    }
    assert_refused(
        read_moves("f", include_str!("../../games/duel.toml"), &[("moment", "3")]),
        &["`moments`"],
    );
}

#[test]
fn a_move_with_too_many_choices_is_refused() {
    let text = TWO_MOVES.replacen("[1, 2]", "\"0..1000000\"", 1);
    assert_refused(read_moves("f", &format!("payoff = 0\n{text}"), &[]), &["1000000 actions"]);
}

#[test]
fn doing_a_move_differs_from_seeing_another_do_it() {
    let text = r#"payoff = "z"
        move = [
            { name = "who", choices = [1, 2], chance = "uniform" },
            { name = "z", when = "who == 1", player = 1, choices = [1, 2] },
            { name = "z", when = "who == 2", player = 2, choices = [1, 2] },
            { name = "w", player = 1, choices = [1], sees = ["z"] },
        ]"#;
    assert!(read_moves("f", text, &[]).unwrap().has_perfect_recall());
}

#[test]
fn the_examples_of_the_manual_have_the_values_it_gives() {
    let mut checked = 0;
    for block in include_str!("../../docs/moves.md").split("```toml").skip(1) {
        let (text, after) = block.split_once("```").unwrap();
        let game = read_moves("moves.md", text, &[]).unwrap();
        let values: Vec<String> =
            solve(&game, Method::Auto).unwrap().values().iter().map(ToString::to_string).collect();
        let stated = if game.players() == 2 { values[0].clone() } else { values.join(", ") };
        assert!(
            after.trim_start().starts_with(&format!("Its value is {stated}.")),
            "{text}{values:?}"
        );
        checked += 1;
    }
    assert_eq!(checked, 5);
}
