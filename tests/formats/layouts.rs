//! The layouts of matrix files: those that are read, those in doubt, and those that are refused.
//!
//! The values of the small games in `inputs/` are from the formula for a 2 by 2 game, or for larger
//! ones from the indifference equations.

use counterfold::format::{read_csv, write_csv};
use counterfold::game::{Extensive, NormalForm};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::json;

use crate::{assert_refused, matrix_of, with_inputs};

/// Both players' payoffs, row by row: `3,3 0,5; 5,0 1,1`.
fn pairs_of(game: &Extensive) -> String {
    let form = NormalForm::full(game).unwrap();
    let cell = |row, column| {
        let payoffs = form.payoffs(&[row, column]);
        format!("{},{}", payoffs[0], payoffs[1])
    };
    let row = |row| (0..form.sizes()[1]).map(|c| cell(row, c)).collect::<Vec<_>>().join(" ");
    (0..form.sizes()[0]).map(row).collect::<Vec<_>>().join("; ")
}

fn read(text: &str) -> Extensive {
    read_csv("f", text).unwrap_or_else(|error| panic!("{text}: {error}"))
}

#[test]
fn each_sample_has_its_value_and_says_what_was_read() {
    let sandbox = with_inputs();
    for (file, value, read) in [
        ("long-table.csv", "10", "a 2 by 2 zero-sum matrix"),
        ("counting-header.csv", "1/5", "a 3 by 2 zero-sum matrix"),
        ("pairs-two-columns.csv", "1", "a 2 by 2 general-sum matrix"),
        ("pairs-brackets-semicolons.csv", "1", "a 2 by 2 general-sum matrix"),
        ("pairs-quoted.csv", "1", "general-sum"),
        ("pairs-brackets.csv", "1", "general-sum"),
        ("pairs-stacked-labelled.csv", "1", "general-sum"),
        ("pairs-tabs.csv", "11/10", "a 2 by 2 zero-sum"),
        ("pairs-stacked.csv", "11/3", "a 4 by 2 zero-sum"),
        ("pairs-tabs.csv --bimatrix", "1", "general-sum"),
        ("pairs-stacked.csv --bimatrix", "1", "general-sum"),
        ("spaces.txt", "8/3", "a 2 by 3 zero-sum"),
        ("brackets.csv", "1/9", "a 3 by 3 zero-sum"),
        ("notes-column.csv", "1/7", "a 2 by 2"),
        ("labels-last.csv", "1/7", "a 2 by 2"),
        ("accounting-dash.csv", "120", "a 2 by 2"),
    ] {
        assert_eq!(sandbox.json(&format!("solve {file}"))["value"], value, "{file}");
        for command in ["solve", "normal-form", "info", "train --iterations 1 --no-save"] {
            assert!(sandbox.text(&format!("{command} {file}")).contains(read), "{command} {file}");
        }
    }
    let labels = sandbox.json("normal-form windows-1251.csv");
    assert_eq!(labels["rows"], json!(["Вгору", "Вниз"]));
    assert_eq!(labels["columns"], json!(["Ліворуч", "Праворуч"]));
    assert_eq!(sandbox.json("normal-form labels-last.csv")["rows"], json!(["up", "down"]));
}

#[test]
fn a_doubt_is_named_with_a_remedy_that_works() {
    let sandbox = with_inputs();
    let dilemma = json!([[["3", "3"], ["0", "5"]], [["5", "0"], ["1", "1"]]]);
    for (text, doubt) in [
        ("3,3\t0,5\n5,0\t1,1", "decimals"),
        ("3,3 0,5\n5,0 1,1", "decimals"),
        ("3,0\n5,1\n,\n3,5\n0,1", "empty row"),
        ("3,0,,3,5\n5,1,,0,1", "empty column"),
        (",C,D,C,D\nC,3,0,3,5\nD,5,1,0,1", "right half"),
        (",C_1,C_2,D_1,D_2\nC,3,3,0,5\nD,5,0,1,1", "second column"),
        (",C,C.1,D,D.1\nC,3,3,0,5\nD,5,0,1,1", "second column"),
        (",C,D\nC,3,0\n,3,5\nD,5,1\n,0,1", "second row"),
        ("3|3,0|5\n5|0,1|1", "decimal marks"),
        ("3;3,0;5\n5;0,1;1", "decimal marks"),
        (",C,D\nC,3,3,0,5\nD,5,0,1,1", "2 labels for 4 columns"),
        (",C,D\nC,3,0\nD,5,1\nC,3,5\nD,0,1", "lower half"),
        (",C,D\nC,3,0\nC,3,5\nD,5,1\nD,0,1", "second row"),
    ] {
        sandbox.write("m.txt", text);
        let (_, notes) = sandbox.expect_status("solve m.txt", 0);
        assert!(notes.contains(doubt) && notes.contains("--bimatrix"), "{text}: {notes}");
        assert_eq!(sandbox.json("normal-form m.txt --bimatrix")["all_payoffs"], dilemma, "{text}");
    }
    for text in ["3/3,0/5\n5/0,1/1", "3,3,0,5\n5,0,1,1", "3,0\n5,1\n3,5\n0,1"] {
        sandbox.write("m.txt", text);
        assert_eq!(sandbox.json("normal-form m.txt --bimatrix")["all_payoffs"], dilemma, "{text}");
    }
    for (text, doubt, mended, value) in [
        ("0,1\n-4,2\n1,-3", "header", "a,b\n-4,2\n1,-3", "-1"),
        ("a/b,-4,2\nc,1,-3", "corner", ",l,r\na/b,-4,2\nc,1,-3", "-1"),
        ("2 2\n-4 2\n1 -3", "size", "-4 2\n1 -3", "-1"),
        ("a: -4, 2\nb: 1, -3", "a cell of its own", "a:, -4, 2\nb:, 1, -3", "-1"),
        ("(-4, 2)\n(1, -3)", "a row of a zero-sum", "[[-4, 2], [1, -3]]", "-1"),
        (",l,r,Average\na,-4,2,-1\nb,1,-3,-1", "sums up", ",l,r\na,-4,2\nb,1,-3", "-1"),
        (",,1,2\nAnn,1,-4,2\n,2,1,-3", "numbers the rows", ",,1,2\nAnn,a,-4,2\n,b,1,-3", "-1"),
        (
            "[[[3, 0], [5, 1]], [[3, 5], [0, 1]]]",
            "two players' matrices",
            "[[3, 0], [5, 1]], [[3, 5], [0, 1]]",
            "1",
        ),
        (
            "deck,opponent,wins,games\na,l,-4,9\na,r,2,9\nb,l,1,8\nb,r,-3,7",
            "`games`",
            "deck,opponent,wins\na,l,-4\na,r,2\nb,l,1\nb,r,-3",
            "-1",
        ),
        (
            "profile,u1,u2\nCC,3,3\nCD,0,5\nDC,5,0\nDD,1,1",
            "`u2`",
            "row,column,payoff 1,payoff 2\nC,C,3,3\nC,D,0,5\nD,C,5,0\nD,D,1,1",
            "1",
        ),
        ("0,-4,2\n1,1,-3", "numbers the rows", "a,-4,2\nb,1,-3", "-1"),
        (
            "1,1,3\n1,2,0\n2,1,0\n2,2,3",
            "`row`",
            "row,column,payoff\n1,1,3\n1,2,0\n2,1,0\n2,2,3",
            "3/2",
        ),
    ] {
        sandbox.write("m.csv", text);
        assert!(sandbox.expect_status("solve m.csv", 0).1.contains(doubt), "{text}");
        sandbox.write("m.csv", mended);
        assert_eq!(sandbox.expect_status("solve m.csv", 0).1, "", "{mended}");
        assert_eq!(sandbox.json("solve m.csv")["value"], value, "{mended}");
    }
    sandbox.refuses("solve brackets.csv --bimatrix", &["both players' payoffs"]);
    sandbox.refuses("solve long-table.csv --bimatrix", &["one payoff"]);
    sandbox.refuses("solve kuhn --bimatrix", &["leave it out"]);
}

#[test]
fn one_slip_never_changes_how_the_rest_is_read() {
    let sandbox = with_inputs();
    for (text, phrase) in [
        ("(3,3);(0,5)\n(5,0);1", "not a pair"),
        (",L,R\nWait,,\nU,(3,3),(0,5)\nD,(5,0),(1,1)", "Wait"),
        ("row,column,payoff\nu,l,\nu,r,\nm,l,3\nm,r,-1\nd,l,-2\nd,r,1", "missing"),
    ] {
        sandbox.write("m.csv", text);
        sandbox.refuses("solve m.csv", &[phrase]);
    }
    sandbox.write("m.txt", "L R\n#1 3 -1\nb -2 1\n# note\nc 0 0");
    assert_eq!(sandbox.json("solve m.txt")["value"], "1/7");
    sandbox.write("range.txt", "AA\t75\nKK\t54\n");
    sandbox.refuses("info holdem -p board=Td9d6h -p oop=@range.txt", &["AA:75%"]);
}

#[test]
fn a_faulty_sample_is_refused_at_the_fault() {
    let sandbox = with_inputs();
    sandbox.refuses("solve empty-first-row.csv", &[":2:", "`Wait` has no payoffs"]);
    sandbox.refuses("solve blank-diagonal.csv", &[":2:5:", "diagonal"]);
    sandbox.refuses("solve stray-cell.csv", &[":5:5:", "`.`"]);
    for (text, place, cause) in [
        (",a,b\nRun,6,5\nWait,,", "f:3:1:", "no payoffs"),
        (",a,b\nWait,n/a,n/a\nRun,6,5", "f:2:1:", "no payoffs"),
        (",4,6\n6,,4\n3,5,", "f:1:1:", "diagonal"),
        ("1,x,2\n3,y,4", "f:1:3:", "holds words"),
        ("1,nan\n3,nan", "f:1:3:", "not a number"),
        ("1,$2\n3,$4", "f:1:3:", "not a number"),
        ("(3, 3),(0, 5)\n(5, 0),1", "f:2:8:", "not a pair"),
        ("(3, -3) (0, 5)\n(5, 0)", "f:2:", "missing"),
        ("[[1, 2],\n [3, x]]", "f:2:6:", "not a number"),
        (",a,b\nx,$3,$1\ny,$2,$4", "f:3:6:", "`$4`"),
        ("(3,3,1),(0,5,1)\n(5,0,1),(1,1,1)", "f:", ""),
        ("Player A\n3 0\n5 1\nPlayer B\n3 5\n0 1", "f:4:1:", "no payoffs"),
        ("Row,Column,Payoff\n1,1,3\n2,2,1", "f:3:1:", "none for (1, 2)"),
        ("row,col,mean,sd,n\n1,1,3,1,9\n1,2,0,1,9\n2,1,0,1,9\n2,2,1,1,9", "f:2:9:", "keep only"),
        ("1 2 3\n4 5", "f:2:", "2 cells"),
        ("a,l,1\na,r,2\nb,l,3", "f:3:1:", "none for (b, r)"),
        ("a,l,1\na,r,2\nb,l,3\nb,l,4", "f:4:1:", "(b, l) has a row already"),
        ("a,l,x,1,1,1\na,r,x,2,2,2\nb,l,y,3,3,3\nb,r,y,4,4,4", "f:1:", "holds words"),
        ("\"1,200\",\"3,400\"\n\"5,600\",\"7,800\"", "f:1:1:", "thousands"),
    ] {
        assert_refused(read_csv("f", text), &[place, cause]);
    }
}

#[test]
fn a_zero_sum_matrix_is_read_however_it_was_pasted() {
    for text in [
        "0 -2 1\n4 0 6",
        "# l m r\n0.000000000000000000e+00 -2.0e+00 1.0e+00\n4.0e+00 0.0e+00 6.0e+00\n",
        "     l   m   r\nup   0  -2   1\ndown 4   0   6",
        "   0  1  2\n0  0 -2  1\n1  4  0  6",
        "\"l\" \"m\" \"r\"\n\"go up\" 0 -2 1\n\"down\" 4 0 6",
        "Exercise 2.3\n\n0 -2 1\n4 0 6",
        "Table 1: payoffs\n0 -2 1\n4 0 6",
        "|   |l|m|r|\n|-|-|-|-|\n|up|0|-2|1|\n|down|4|0|6|",
        "+---+----+---+\n| 0 | -2 | 1 |\n+---+----+---+\n| 4 |  0 | 6 |\n+---+----+---+",
        "id,row,col,payoff\n1,1,1,0\n2,1,2,-2\n3,1,3,1\n4,2,1,4\n5,2,2,0\n6,2,3,6",
        "Go up 0 -2 1\nGo down 4 0 6",
        "[[0, -2, 1], [4, 0, 6]]",
        "A = np.array([[ 0, -2,\n   1],  # up\n [4, 0, 6]], dtype=int)",
        "A = [0 -2 1; 4 0 6];",
        "[0 -2 1\n 4 0 6]",
        "[0, -2, 1]\n[4, 0, 6]",
        "| | l | m | r |\n|---|---|---|---|\n| up | 0 | -2 | 1 |\n| down | 4 | – | 6 |",
        " - ,(2),1\n4, - ,6",
        "0,-2,1,up,safe\n4,0,6,down,",
        ",l,m,r,note\nup,0,-2,1,\ndown,4,0,6,risky",
        ",name,l,m,r\n0,up,0,-2,1\n1,down,4,0,6",
        "up,l,0\nup,m,-2\nup,r,1\ndown,r,6\ndown,l,4\ndown,m,0",
        "up l 0\nup m -2\nup r 1\ndown l 4\ndown m 0\ndown r 6",
        ",i,j,a\n0,1,1,0\n1,1,2,-2\n2,1,3,1\n3,2,1,4\n4,2,2,0\n5,2,3,6",
        ",l,m,r\n,-,-,-\nup,0,-2,1\ndown,4,0,6",
        "payoff,row,column\n0,1,1\n-2,1,2\n1,1,3\n4,2,1\n0,2,2\n6,2,3",
        "column;row;payoff\n1;1;0\n1;2;4\n2;1;-2\n2;2;0\n3;1;1\n3;2;6",
    ] {
        assert_eq!(matrix_of(&read(text)), "0 -2 1; 4 0 6", "{text}");
    }
    assert_eq!(matrix_of(&read(",a,b\nx,-,-\ny,1,2")), "0 0; 1 2");
    assert_eq!(matrix_of(&read("\"[0, 1]\",1,2\n\"[1, 2]\",3,4")), "1 2; 3 4");
    assert_eq!(matrix_of(&read(",+,-\n+,1,2\n-,3,4")), "1 2; 3 4");
    assert_eq!(
        matrix_of(&read(",\"(2, 0)\",\"(1, 1)\"\n\"(3, 0)\",1,2\n\"(2, 1)\",3,4")),
        "1 2; 3 4"
    );
}

#[test]
fn both_payoffs_are_read_in_every_layout() {
    for text in [
        "(1,2),(0,-5),(3,3)\n(4,0),(1,1),(2,6)",
        "(1, 2) (0, -5) (3, 3)\n(4, 0) (1, 1) (2, 6)",
        "1,2;0,-5;3,3\n4,0;1,1;2,6",
        "\tl\tm\tr\nup\t1, 2\t0, -5\t3, 3\ndown\t4, 0\t1, 1\t2, 6",
        ",10,5,70\n3,1|2,0|-5,3|3\n8,4|0,1|1,2|6",
        ",,Bob,,\n,,l,m,r\nAnn,up,1;2,0;-5,3;3\n,down,4;0,1;1,2;6",
        "| | l | m | r |\n|---|---|---|---|\n| up | 1, 2 | 0, -5 | 3, 3 |\n| down | 4, 0 | 1, 1 | 2, 6 |",
        "[[(1, 2), (0, -5), (3, 3)], [(4, 0), (1, 1), (2, 6)]]",
        "[[[1, 2], [0, -5], [3, 3]], [[4, 0], [1, 1], [2, 6]]]",
        ",l,l,m,m,r,r\nup,1,2,0,-5,3,3\ndown,4,0,1,1,2,6",
        ",l,,m,,r,\n,A,B,A,B,A,B\nup,1,2,0,-5,3,3\ndown,4,0,1,1,2,6",
        ",l,,m,,r,\nup/left,1,2,0,-5,3,3\ndown,4,0,1,1,2,6",
        ",L,M,R\nup,1,0,3\ndown,4,1,2\n,l,m,r\nUp,2,-5,3\nDown,0,1,6",
        ",l,m,r\nup,\"[1, 2]\",\"[0, -5]\",\"[3, 3]\"\ndown,\"[4, 0]\",\"[1, 1]\",\"[2, 6]\"",
        "[1,2],[0,-5],[3,3]\n[4,0],[1,1],[2,6]",
        "[1, 2] [0, -5] [3, 3]\n[4, 0] [1, 1] [2, 6]",
        "row\\column,l,m,r\n(2,1),(1,2),(0,-5),(3,3)\n(1,2),(4,0),(1,1),(2,6)",
        "{1,2},{0,-5},{3,3}\n{4,0},{1,1},{2,6}",
        ",l,Unnamed: 2,m,Unnamed: 4,r,Unnamed: 6\nup,1,2,0,-5,3,3\ndown,4,0,1,1,2,6",
        "[[1, 0, 3], [4, 1, 2]]\n[[2, -5, 3], [0, 1, 6]]",
        "Player 1\n1 0 3\n4 1 2\n\nPlayer 2\n2 -5 3\n0 1 6",
        "u,l,(1,2)\nu,m,(0,-5)\nu,r,(3,3)\nd,l,(4,0)\nd,m,(1,1)\nd,r,(2,6)",
        "i;j;u\n1;1;1, 2\n1;2;0, -5\n1;3;3, 3\n2;1;4, 0\n2;2;1, 1\n2;3;2, 6",
        "row,col,col_pay,row_pay\nu,l,2,1\nu,m,-5,0\nu,r,3,3\nd,l,0,4\nd,m,1,1\nd,r,6,2",
        "A\n1,0,3\n4,1,2\nB\n2,-5,3\n0,1,6",
        "A = [[1, 0, 3], [4, 1, 2]]\nB = [[2, -5, 3], [0, 1, 6]]",
        "up,1,0,3\ndown,4,1,2\n\ndown,0,1,6\nup,2,-5,3",
        ",l,m,r\nup,1,0,3\ndown,4,1,2\n,up,down\nl,2,0\nm,-5,1\nr,3,6",
        "A,l,m,r,,B,l,m,r\nup,1,0,3,,up,2,-5,3\ndown,4,1,2,,down,0,1,6",
        "a,b,u,v\nup,l,1,2\nup,m,0,-5\nup,r,3,3\ndown,l,4,0\ndown,m,1,1\ndown,r,2,6",
    ] {
        assert_eq!(pairs_of(&read(text)), "1,2 0,-5 3,3; 4,0 1,1 2,6", "{text}");
    }
    // In a square game, titles must not pass for the labels of a turned matrix.
    assert_eq!(pairs_of(&read("A =\n3 0\n5 1\nB =\n3 5\n0 1")), "3,3 0,5; 5,0 1,1");
}

/// A random game, written in a random layout by code that shares nothing with the reader.
#[test]
fn random_bimatrices_survive_every_layout_and_our_own_writer() {
    let mut random = ChaCha8Rng::seed_from_u64(5);
    for _ in 0..400 {
        let (height, width) = (random.random_range(2..5), random.random_range(2..5));
        let mut pair = |_| [(); 2].map(|()| random.random_range(-9..30));
        let cells: Vec<Vec<[i32; 2]>> =
            (0..height).map(|_| (0..width).map(&mut pair).collect()).collect();
        let mark = *[",", ";", "\t"].choose(&mut random).unwrap();
        let table = |head: &dyn Fn(usize) -> String, cell: &dyn Fn([i32; 2]) -> String| {
            let header: String =
                (0..width).map(|column| format!("{mark}{}", head(column))).collect();
            cells.iter().enumerate().fold(header, |text, (index, row)| {
                let row: Vec<String> = row.iter().map(|&pair| cell(pair)).collect();
                format!("{text}\nr{index}{mark}{}", row.join(mark))
            })
        };
        let name = |column| format!("c{column}");
        let text = match random.random_range(0..4) {
            0 => table(&name, &|[a, b]| format!("({a},{b})")),
            1 => table(&|column| format!("c{column}{mark}"), &|[a, b]| format!("{a}{mark}{b}")),
            2 => [0, 1].map(|player| table(&name, &|pair| pair[player].to_string())).join("\n\n"),
            _ => {
                let line = |at: usize| {
                    let (r, c) = (at / width, at % width);
                    format!("r{r}{mark}c{c}{mark}{}{mark}{}", cells[r][c][0], cells[r][c][1])
                };
                let mut lines: Vec<String> = (0..height * width).map(line).collect();
                // The first row and column settle the order of the strategies.
                lines[(height - 1) * width + 1..].shuffle(&mut random);
                lines.join("\n")
            }
        };
        let row = |row: &Vec<[i32; 2]>| {
            row.iter().map(|[a, b]| format!("{a},{b}")).collect::<Vec<_>>().join(" ")
        };
        let (game, mut copy) = (read(&text), Vec::new());
        assert_eq!(pairs_of(&game), cells.iter().map(row).collect::<Vec<_>>().join("; "), "{text}");
        write_csv(&NormalForm::full(&game).unwrap(), &mut copy).unwrap();
        assert_eq!(read(str::from_utf8(&copy).unwrap()), game, "{text}");
    }
}
