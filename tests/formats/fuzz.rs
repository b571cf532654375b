//! Seeded damage to good files. Each is refused as bad input, or gives a game that works.
//!
//! `FUZZ_ROUNDS=1000000 FUZZ_SEED=1 cargo test --test formats fuzz` tries more, and other, damage.

use counterfold::Result;
use counterfold::exact::{Method, solve};
use counterfold::format::{
    read_csv, read_efg, read_moves, read_nfg, write_csv, write_efg, write_nfg,
};
use counterfold::game::{Extensive, NormalForm};
use counterfold::tree::Tree;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::matrix_of;

const PIECES: &str = "\"~'~\\~{~}~[~]~(~)~,~;~\t~\n~\r~ ~-~−~.~..~/~^~%~=~#~0~1~2~x~é~“~‘~’~–~\u{feff}~1e999999999~\
                      18446744073709551616~sep=~not ~true~\"\"\"";

fn damaged(text: &str, random: &mut ChaCha8Rng) -> String {
    let (mut chars, pieces): (Vec<char>, Vec<&str>) =
        (text.chars().collect(), PIECES.split('~').collect());
    for _ in 0..random.random_range(1..4) {
        let start = random.random_range(0..=chars.len());
        let end = chars.len().min(start + random.random_range(0..4));
        let insert: Vec<char> = match random.random_range(0..4) {
            0 => Vec::new(),
            1 => chars[random.random_range(0..=chars.len())..].iter().copied().take(12).collect(),
            _ => pieces.choose(random).unwrap().chars().collect(),
        };
        chars.splice(start..end, insert);
    }
    chars.into_iter().collect()
}

fn setting(name: &str, default: usize) -> usize {
    std::env::var(name).map_or(default, |number| number.parse().unwrap())
}

fn fuzz(samples: &[&str], read: impl Fn(&str) -> Result<Extensive>) {
    let (rounds, seed) = (setting("FUZZ_ROUNDS", 5_000), setting("FUZZ_SEED", 9));
    let (mut random, mut accepted) = (ChaCha8Rng::seed_from_u64(seed as u64), 0);
    for sample in samples.iter().cycle().take(rounds) {
        let text = damaged(sample, &mut random);
        let outcome = read(&text).and_then(|game| {
            accepted += 1;
            check_copies(&game, &text)?;
            solve(&game, Method::Auto)?;
            Tree::compile(&game, 1 << 30).map(drop)
        });
        assert!(
            outcome.as_ref().err().is_none_or(|error| error.is_bad_input()),
            "{text}: {outcome:?}"
        );
    }
    assert!((1..rounds).contains(&accepted), "the damage should sometimes be harmless");
}

/// Whatever is written reads back as the same game. `text` is its source, for the messages.
fn check_copies(game: &Extensive, text: &str) -> Result<()> {
    let (mut efg, mut nfg, mut csv) = (Vec::new(), Vec::new(), Vec::new());
    write_efg(game, &mut efg).unwrap();
    let copy = read_efg("copy", str::from_utf8(&efg).unwrap()).expect(text);
    assert_eq!(copy.infoset_counts(), game.infoset_counts(), "{text}");

    let form = NormalForm::full(game)?;
    write_nfg(&form, &mut nfg).unwrap();
    let copy = read_nfg("copy", str::from_utf8(&nfg).unwrap()).expect(text);
    assert_eq!(NormalForm::full(&copy)?.sizes(), form.sizes(), "{text}");

    if write_csv(&form, &mut csv).is_ok() {
        let table = read_csv("copy", str::from_utf8(&csv).unwrap()).expect(text);
        assert_eq!(
            [matrix_of(&copy), matrix_of(&table)],
            [(); 2].map(|()| matrix_of(game)),
            "{text}"
        );
    }
    Ok(())
}

#[test]
fn trees() {
    let sample = r#"EFG 2 R "t" { "a" "b" } "" c "" 1 "" { "h" 1/2 "t" .5 } 1 "" { 1, -1 }
        p "" 1 1 "" { "l" "r" } 0 t "" 2 { 2 -2 } t "" 0 p "" 1 1 0 t "" 1 p "" 2 1 { "u" "d" } 0 t "" 2 t "" 0"#;
    fuzz(&[sample], |text| read_efg("f", text));
}

#[test]
fn tables() {
    let payoffs = r#"NFG 1 R "" { "a" "b" } { 2 2 } 1 -1 0 0 -2 2 3 -3"#;
    let outcomes = r#"NFG 1 D "" { "a" "b" } { { "l" "r" } { "u" } } "" { { "" 1, -1 } } 1 0"#;
    fuzz(&[payoffs, outcomes], |text| read_nfg("f", text));
}

#[test]
fn matrices() {
    let samples = [
        "1,-2\n-3,4\n",
        "Title\n,L,R\n\"U\",1/2,2\nD,3,0.25\n",
        "sep=;\nL;R\nU;1,5;(2)\n",
        ",1,2\n1,3,4\n2,5,6\n",
        "a\n1",
        ",l,r\nu,(1,2),(3, 4)\nd,(5,6),(7,-8)",
        "A = [[1, 2], [3, 4]]\nB = [[1 2]\n [3 -]]",
        "row,col,payoff\na,l,1\na,r,2\nb,l,3\nb,r,4",
        ",l,,r,,note\nu,1,2,3,4,x\nd,5,6,7,8,y",
        "  l r\nu 1 2\nd 3 4\n\nu 5 6\nd 7 8",
    ];
    fuzz(&samples, |text| read_csv("f", text));
}

#[test]
fn moves() {
    let samples = [
        include_str!("../../games/textbook/exercise-1b.toml"),
        include_str!("../../games/textbook/exercise-4.toml"),
        include_str!("../../games/textbook/exercise-8.toml"),
        include_str!("../../games/duel.toml"),
    ];
    fuzz(&samples[..3], |text| read_moves("f", text, &[]));
    fuzz(&samples[3..], |text| read_moves("f", text, &[("moments", "3"), ("power", "2")]));
}
