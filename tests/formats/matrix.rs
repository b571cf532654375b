//! CSV matrices, as people and spreadsheets save them.

use counterfold::format::{read_csv, write_csv};
use counterfold::game::NormalForm;
use serde_json::json;

use crate::common::Sandbox;
use crate::{assert_refused, matrix_of};

#[test]
fn ordinary_variations_give_the_clean_matrix() {
    let files = [
        "0.5,-2\n1200,4",
        "\u{feff}1/2, −2,\r\n\r\n,,\r\n1.2e3, \"4\",\r\n",
        "0,5;-2\n1.200;4",
        "sep=;\n0,5;(2)\n1 200;4,0",
        "50%\t-2\n1200\t4",
        "0.5,-2\n\"1,200\",4",
        "\"0,5\",-2\n1200,4",
        "Payoffs; 2024\n\n,L,R\nU,0.5,-2\nD,1200,4",
        "Year,2024\nPlayer,L,R\nU,0.5,-2\nD,1200,4",
        ",Player 2,\n,L,R\n# a remark\nU,0.5,-2\nD,1200,4",
        "L,R\n0.5,-2\n1200,4",
        "L,R\nU,0.5,-2\nD,1200,4",
        "U,0.5,-2\nD,1200,4",
        ",0,1\n0,0.5,-2\n1,1200,4",
        ",5,20\n5,0.5,-2\n20,1200,4",
        ",L,R\nace,0.5,-2\n2,1200,4",
        "x\\y,7,3\n9,0.5,-2\n8,1200,4",
        ",,L,R\n,U,0.5,-2\n,D,1200,4",
    ];
    for text in files {
        let game = read_csv("f", text).unwrap_or_else(|error| panic!("{text}: {error}"));
        assert_eq!(matrix_of(&game), "1/2 -2; 1200 4", "{text}");
    }
}

#[test]
fn evenly_spaced_numbers_under_an_empty_corner_are_labels() {
    let game = read_csv("f", ",30,20,10\n0,1,2,3\n0.5,4,5,6\n1,7,8,9").unwrap();
    assert_eq!(matrix_of(&game), "1 2 3; 4 5 6; 7 8 9");
}

#[test]
fn a_doubtful_file_is_refused_with_its_place_and_cause() {
    let cases = [
        ("1,2\n3", "f:2:2:", "1 cells"),
        ("1\n3,4", "f:2:3:", "2 cells"),
        ("1,x\n3,4", "f:1:3:", "not a number"),
        ("l,2\n3,4", "f:1:1:", "not a number"),
        ("1,2\n\nx,4", "f:3:1:", "not a number"),
        (",2,1,3\n4,5,6,7", "f:1:1:", "missing"),
        (",-1,1200\n-0.5,2,0\n1,-2500,0.75", "f:1:1:", "missing"),
        (",5\n3,4", "f:1:1:", "missing"),
        ("1,,2\n3,4,5", "f:1:3:", "missing"),
        ("1,234\t2\n3\t4", "f:1:1:", "thousands"),
        ("a,1,2\nb,3,4\nTotal,4,6", "f:3:1:", "sums up"),
        ("1,1e999999999", "f:1:3:", "exponent"),
        ("\n \n", "f:1:1:", "empty"),
    ];
    for (text, place, cause) in cases {
        assert_refused(read_csv("f", text), &[place, cause]);
    }
}

#[test]
fn labels_that_look_like_formulas_or_numbers_survive_a_round_trip() {
    for text in [
        ",=1+1,\"a;b\"\n@x,1,2\n+y,3,4",
        "a\\b,9,1,5\n3,1,2,3\n4,4,5,6",
        "5",
        "x,1\ny,2",
        "a\\b,1/3,1\n1/2,1,2\n1,3,4",
    ] {
        let (game, mut copy) = (read_csv("f", text).unwrap(), Vec::new());
        write_csv(&NormalForm::full(&game).unwrap(), &mut copy).unwrap();
        let copy = String::from_utf8(copy).unwrap();
        assert!(!copy.split([',', '\n']).any(|cell| cell.starts_with(['=', '@', '+'])), "{copy}");
        assert_eq!(read_csv("f", &copy).unwrap(), game, "{copy}");
    }
}

#[test]
fn commands_take_other_encodings() {
    let sandbox = Sandbox::default();
    sandbox.write("M.CSV", b";\xe4\xe0\r\na;1,5\r\n");
    assert_eq!(sandbox.json("normal-form M.CSV --encoding windows-1251")["columns"], json!(["да"]));
    sandbox.write(
        "wide.csv",
        "\u{feff}é\t1\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    assert_eq!(sandbox.json("normal-form wide.csv")["rows"], json!(["é"]));
}
