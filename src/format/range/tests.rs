use proptest::prelude::*;

use super::*;
use crate::game::poker::cards::{Card, CardSet};

fn same(text: &str, plain: &str) {
    assert_eq!(parse(text).unwrap(), parse(plain).unwrap(), "{text}");
}

#[test]
fn classes_hold_the_usual_numbers_of_hands() {
    for (text, hands) in
        [("AA", 6), ("AKs", 4), ("AKo", 12), ("AK", 16), ("AhKh", 1), ("all", 1326), ("", 0)]
    {
        assert_eq!(parse(text).unwrap().len(), hands, "{text}");
    }
}

#[test]
fn plus_and_dash_follow_postflop_solver() {
    same("QQ+", "QQ,KK,AA");
    same("K9o+", "K9o,KTo,KJo,KQo");
    same("T9s+", "T9s,JTs,QJs,KQs,AKs");
    same("AQo-J9o", "AQo,KJo,QTo,J9o");
    same("A5s-A3s", "A5s,A4s,A3s");
    same("QsQh+", "QsQh,KsKh,AsAh");
    same("AhQd-AhTd", "AhQd,AhJd,AhTd");
    same("22-44,KA", "44,33,22,AK");
}

#[test]
fn the_first_of_overlapping_items_wins() {
    same("AA:0.5,KK+", "AA:0.5,KK");
    same("AA:0,QQ+", "QQ,KK");
    same("55:0,22+", "22-44,66+");
}

#[test]
fn every_dialect_of_weights_agrees() {
    for text in [
        "AA,AKs:.75,75:0.75,22:0.001",
        " aa ; AKS : 0,75 ; 75:75% ; 22:0,001 ;",
        "AA [75]AKs,75[/75],[0.1%]22[/0.1%]",
        "100: AA, 75: 75, AKs, 0.1: 22",
        "\u{feff}AA\r\nAKs:7.5e-1\r\n75:0.75\r\n22:1e-3,",
    ] {
        same(text, "AA,AKs:0.75,75s:0.75,75o:0.75,22:0.001");
    }
    assert!(parse("22:0.001").unwrap().values().all(|&weight| weight == 0.001));
    same("50: 44-22, A10s+", "44-22:0.5,ATs+:0.5");
    same("10H 9H, 1010, AA:1,55 , QQ \u{2013} JJ", "Th9h,TT,AA,55,QQ,JJ");
}

#[test]
fn percentages_quotes_and_braces_are_read() {
    for text in [
        "{100:TT+,35:99,KQs}",
        "TT+:100,99:35,KQs:35",
        "99:35,KQs:35,TT+",
        "TT+,99@35,KQs@35%",
        "TT+:1.004,99@0.35,KQs:0.35",
        "['TT+', '99:0.35', \"KQs:0.35\"]",
        "{\"TT+\": 1, \"99\": 0.35, \"KQs\": 0.35}",
        "# an opening range\nTT+\n35%:99,KQs",
    ] {
        same(text, "TT+,99:0.35,KQs:0.35");
        check(text).unwrap();
    }
    same("KK:100,QQ:0.5", "KK,QQ:0.005");
    same("JT-76s,A5-A4o", "JTs-76s,A5o-A4o");
}

#[test]
fn a_new_range_may_hide_no_item_and_leave_no_doubt() {
    for (text, cause) in [
        ("TT+,AA:0.5", "put it first"),
        ("all,72o:0", "put it first"),
        ("AK:0.5,AKs", "put it first"),
        ("TT+,99:75,AKs", "99:75% for 75% of 99"),
    ] {
        assert!(
            parse(text).is_ok() && check(text).unwrap_err().to_string().contains(cause),
            "{text}"
        );
    }
    for text in ["TT+,AA", "AA:0.5,TT+", "QQ+,JJ+:0.5", "TT+,99:75%,AKs", "99%:75", "50:AA,99:75"] {
        check(text).unwrap();
    }
    same("TT+,99:75,AKs", "TT+,75:0.99,AKs:0.99");
}

#[test]
fn errors_name_the_item_and_the_cause() {
    for (text, cause) in [
        ("KK,AAo", "`AAo`, at character 4 of the range: a pair takes no"),
        ("AhAh", "appears twice"),
        ("AA:1.5", "from 0 to 1"),
        ("AA:1,KK:50", "write % after"),
        ("AA:101", "from 0 to 1"),
        ("AA:-1", "from 0 to 1"),
        ("AA:nan", "from 0 to 1"),
        ("AQs-T9s", "share the top card"),
        ("A5s-A2o", "differ in suits"),
        ("AKQ", "no hand"),
        ("AAKK", "comma is missing"),
        ("[50]AA", "never closed"),
        ("[50]AA[/25]", "same percentage"),
        ("[150]AA[/150]", "0 to 100"),
        ("AA:0,75", "may be a weight"),
    ] {
        let message = parse(text).unwrap_err().to_string();
        assert!(message.contains(cause), "{text}: {message}");
    }
}

#[test]
fn runs_print_as_spans() {
    assert_eq!(write(&parse("TT+,A2s-A5s:.5,QhKh").unwrap()), "AA-TT,A5s-A2s:0.5,KhQh");
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_printed_range_reads_back(changes in prop::collection::vec((0..52u8, 0..52u8, 0.0..1.0f64), 0..60)) {
        let mut range = parse("22+,A2+:0.3,K2s+,75").unwrap();
        for (first, second, weight) in changes.into_iter().filter(|change| change.0 != change.1) {
            range.insert(CardSet::from_iter([Card(first), Card(second)]), weight.max(1e-9));
        }
        prop_assert_eq!(parse(&write(&range)).unwrap(), range);
    }

    #[test]
    fn any_text_gives_weights_or_an_error(text in "[AK2710soh+:@{'#9,;%./\\[\\] é♠-]{0,14}") {
        let range = parse(&text).unwrap_or_default();
        prop_assert!(range.iter().all(|(hand, &weight)| hand.len() == 2 && weight > 0.0 && weight <= 1.0));
    }
}
