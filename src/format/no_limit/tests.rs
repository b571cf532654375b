//! Trees worked out by hand from the rules in `docs/no-limit.md`.

use super::*;

fn spot(params: &str) -> Result<Rules> {
    let pairs: Vec<_> = params.split(' ').filter_map(|pair| pair.split_once('=')).collect();
    rules(&|key| pairs.iter().rev().find(|pair| pair.0 == key).map(|pair| pair.1))
}

#[track_caller]
fn assert_moves(params: &str, history: &str, expected: &str) {
    let rules = spot(&format!("board=KsTh7d pot=100 stack=1000 {params}")).unwrap();
    let betting = Betting::replay(&rules, history).unwrap();
    let moves: Vec<_> = betting.legal(&rules).iter().map(ToString::to_string).collect();
    assert_eq!(moves.join(" "), expected, "{params} after `{history}`");
}

#[test]
fn each_kind_of_size_gives_its_total() {
    assert_moves("bets=33%,75,20c,a", "", "x b20 b33 b75 b1000");
    // After a bet of 50 the pot is 200 once it is called.
    assert_moves("bets=50 raises=60%,2.5x,90c,a merge=5%", "b50", "f c r125 r140 r170 r1000");
    // With 1,300 behind, three bets of the pot are 100, 300 and 900. Two bets would be of 210%.
    assert_moves("stack=1300 bets=e,2e,2e150%,1e", "", "x b100 b150 b210 b1300");
    assert_moves("stack=1300 bets=e", "b100c", "x b300");
    // Facing 100, the raise and one more bet of the pot of 300 put in the other 1,200.
    assert_moves("stack=1300 bets=100 raises=2e", "b100", "f c r400");
    assert_moves("stack=1300 bets=100 raises=2e", "b100r400", "f c r1300");
    assert_moves("bets=20c raises=20c2r", "b20r40", "f c r60");
    assert_moves("bets=20c raises=20c2r", "b20r40r60", "f c");
}

#[test]
fn halves_round_up_to_the_chip() {
    assert_moves("pot=45 bets=70%", "", "x b32");
    assert_moves("pot=5.5 stack=97.5 bets=33%,a", "", "x b1.8 b97.5");
    assert_moves("pot=5.50 stack=97.5 bets=33%", "", "x b1.82");
    assert_moves("stack=957 chip=25 bets=1%,37.5%,1e", "", "x b25 b50 b957");
}

#[test]
fn sizes_rise_to_the_least_raise_and_fall_to_the_stack() {
    assert_moves("bets=100 raises=10%", "b100", "f c r200");
    assert_moves("stack=150 bets=100,400 raises=3x", "b100", "f c r150");
    assert_moves("bets=a raises=3x", "a", "f c");
}

#[test]
fn the_thresholds_force_add_and_merge() {
    // A bet of 700 leaves 300 beside a pot of 1,500, which is exactly a fifth.
    assert_moves("bets=699,700 force_all_in=20%", "", "x b699 b1000");
    assert_moves("stack=150 bets= add_all_in=1.5", "", "x b150");
    assert_moves("stack=151 bets= add_all_in=1.5", "", "x");
    // 220 is exactly a tenth more than 200, and 199 is kept.
    assert_moves("bets=99,100,120 merge=0.1 raises=", "", "x b99 b120");
}

#[test]
fn the_most_specific_list_wins_and_donks_follow_a_call() {
    let lists = "bets=10 ip_bets=20 turn_bets=30 oop_river_bets=40 raises= river_donks=50";
    for (history, expected) in [
        ("", "x b10"),
        ("x", "x b20"),
        ("xx/x", "x b30"),
        ("xx/xx/", "x b40"),
        ("xx/b30c/", "x b64"),
        ("xx/xb30c/", "x b80"),
    ] {
        assert_moves(lists, history, expected);
    }
    assert_moves("bets=50 turn_donks=", "xb50c/", "x");
}

#[test]
fn histories_read_back_and_name_the_choices() {
    let rules = spot("board=KsTh7d4c pot=60 stack=400 bets=50%,a raises=3.2x").unwrap();
    for (typed, history) in
        [("X b30 R96 c x", "xb30r96c/x"), ("kbr96", "?"), ("b30r c/a", "b30r96c/b304")]
    {
        let read = Betting::replay(&rules, typed).map(|betting| betting.to_string());
        match history {
            "?" => assert!(read.unwrap_err().to_string().contains("the tree has x, b30, b400")),
            _ => assert_eq!(read.unwrap(), history),
        }
    }
    let all_in = Betting::replay(&rules, "ac").unwrap();
    assert!(all_in.is_showdown() && all_in.pot() == 860.0);
}

#[test]
fn what_makes_no_sense_is_refused_with_its_parameter() {
    for (params, phrase) in [
        ("bets=2x", "bets: `2x` is a size for raises"),
        ("raises=0.5x", "multiple above 1"),
        ("raises=2,5x", "write 2.5x"),
        ("bets=0.75", "write 75%"),
        ("ip_turn_bets=0%", "ip_turn_bets: `0%` bets nothing"),
        ("bets=-5", "is no size"),
        ("bets=½", "is no size"),
        ("bets=5é", "is no size"),
        ("bets=0e", "is no size"),
        ("stack=0", "stack: it is 0"),
        ("pot=1,500", "no amount of chips"),
        ("stack=999999.9999", "fewer decimal places"),
        ("rake=5", "write 5%"),
        ("rake_cap=3", "no rake to cap"),
        ("force_all_in=67", "write 67%"),
        ("stack=1000000 bets=1c raises=1c", "over 32 bets"),
        ("stack=9000 bets=10,20,40,80 raises=10,20,40,80,160", "decisions"),
    ] {
        let message = spot(&format!("board=KsTh7d {params}")).unwrap_err().to_string();
        assert!(message.contains(phrase), "{params}: {message}");
    }
}
