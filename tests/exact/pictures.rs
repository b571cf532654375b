//! `draw`, in each of its languages.

use crate::common::Sandbox;

#[test]
fn every_language_shows_sets_chances_and_payoffs() {
    let sandbox = Sandbox::default();
    for format in ["svg", "tex", "dot", "txt"] {
        let picture = sandbox.text(&format!("draw textbook/exercise-8 --format {format}"));
        let count = |part: &str| picture.matches(part).count();
        assert_eq!((count("told=nothing"), count("2/5"), count("1/5")), (2, 16, 8), "{format}");
    }
    // Each member of the team has a set of three nodes, which takes two links.
    let picture = sandbox.text("draw textbook/exercise-4 --format svg");
    assert_eq!(picture.matches("stroke-dasharray").count(), 4);
}

/// The book's solution: player 1 plays x=2, and then z=1 with probability 4/7.
#[test]
fn a_solution_is_overlaid_whether_it_is_behavioural_or_mixed() {
    for game in ["example-2b", "example-2b-forgetful"] {
        let picture = Sandbox::default().text(&format!("draw textbook/{game} --solution"));
        assert!(picture.contains("* x=2:") && !picture.contains("* x=1"), "{picture}");
        assert_eq!(picture.matches("* z=1 (4/7)").count(), 2, "{picture}");
    }
}

#[test]
fn a_large_tree_is_cut() {
    let sandbox = Sandbox::default();
    assert_eq!(sandbox.text("draw tic-tac-toe --depth 1").matches("...").count(), 9);
    assert_eq!(sandbox.json("draw tic-tac-toe --out t.svg")["cut_at"], 3);
    assert_eq!(sandbox.json("draw rhode-island --out t.dot")["cut_at"], 1);
    sandbox.refuses("draw tic-tac-toe --depth 9", &["--depth 6"]);
}

#[test]
fn labels_stay_text() {
    let sandbox = Sandbox::default();
    sandbox.write("m.csv", ",<script>&,\"a\"\"];\\\"\n\\input{x},1,2\n\u{1b}[2J,3,4\n");
    let draw = |format: &str| sandbox.text(&format!("draw m.csv --format {format}"));
    assert!(draw("svg").contains("&lt;script&gt;&amp;") && !draw("svg").contains("<script"));
    assert!(draw("dot").contains(r#"label="a\"];\\""#), "{}", draw("dot"));
    assert!(draw("tex").contains("\\textbackslash{}input\\{x\\}"));
    assert!(["svg", "dot", "tex", "txt"].iter().all(|format| !draw(format).contains('\u{1b}')));
}
