//! `view`: the server's guards, and the page in Chromium. The page's figures are compared with those of
//! `query`, which `study` compares with the compiled tree.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::sync::atomic::AtomicBool;

use counterfold::strategy::{Effort, Spot};
use serde_json::{Value, json};

use crate::browser::Browser;
use crate::common::process::Running;
use crate::common::{Sandbox, assert_close};
use crate::{KUHN_EQUILIBRIUM, TURN, number, numbers, open, sandbox};

const NO_LIMIT: &str = "nl-holdem -p board=Qs8s4s2d -p pot=20 -p stack=45 -p oop=AKs,88,76s,QJs \
    -p ip=QQ,AK,JTs,AQs -p bets=25%,50%,a -p raises=a";

struct Server {
    process: Running,
    /// Such as `127.0.0.1:8000`.
    host: String,
}

impl Server {
    fn start(sandbox: &Sandbox, strategy: &str) -> Self {
        let mut process =
            Running::start(sandbox.command(&format!("view {strategy} --no-open --json")));
        let printed: Value = serde_json::from_str(&process.line()).unwrap();
        let host = printed["url"].as_str().unwrap().strip_prefix("http://").unwrap();
        Self { process, host: host.trim_end_matches('/').into() }
    }

    fn url(&self, fragment: &str) -> String {
        format!("http://{}/#{fragment}", self.host)
    }

    /// The status and the whole response. `headers` end their lines.
    fn send(&self, request: &str, headers: &str) -> (u16, String) {
        let mut connection = TcpStream::connect(&self.host).unwrap();
        write!(connection, "{request} HTTP/1.1\r\n{headers}Connection: close\r\n\r\n").unwrap();
        let mut response = String::new();
        connection.read_to_string(&mut response).unwrap();
        (response[9..12].parse().unwrap(), response)
    }

    fn get(&self, path: &str) -> (u16, String) {
        self.send(&format!("GET {path}"), &format!("Host: {}\r\n", self.host))
    }
}

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

#[test]
fn the_server_answers_only_its_own_page_and_opens_no_files() {
    let sandbox = sandbox();
    let server = Server::start(&sandbox, "uniform --game small.game");
    let (host, port) = (&server.host, server.host.strip_prefix("127.0.0.1:").unwrap());
    for (headers, status) in [
        (format!("Host: {host}\r\nOrigin: http://{host}\r\n"), 200),
        (format!("Host: localhost:{port}\r\n"), 200),
        (String::new(), 403),
        (format!("Host: other.example:{port}\r\n"), 403),
        (format!("Host: localhost.other.example:{port}\r\n"), 403),
        ("Host: 127.0.0.1:1\r\n".into(), 403),
        (format!("Host: {host}\r\nHost: other.example\r\n"), 403),
        (format!("Host: {host}\r\nOrigin: http://other.example\r\n"), 403),
        (format!("Host: {host}\r\nOrigin: http://127.0.0.1:1\r\n"), 403),
        (format!("Host: {host}\r\nOrigin: null\r\n"), 403),
        (format!("Host: {host}\r\nSec-Fetch-Site: cross-site\r\n"), 403),
    ] {
        assert_eq!(server.send("GET /api/overview", &headers).0, status, "{headers}");
    }
    assert_eq!(server.send("POST /api/overview", &format!("Host: {host}\r\n")).0, 405);
    let whole = sandbox.path("small.game").display().to_string();
    for path in
        ["/small.game", "/../small.game", "/%2e%2e/small.game", "/api/../small.game", &whole]
    {
        assert_eq!(server.get(path).0, 404, "{path}");
    }
    assert!(server.get("/").1.contains("default-src 'none'"));
    for (question, phrase) in [
        ("poker?history=zz", "zz"),
        ("poker?history=rc/c", "board"),
        ("poker?board=As", "0 cards, not 1"),
        ("poker?effort=-1", "effort"),
        ("tree?path=0.x", "not a path"),
        ("tree?path=0.9999", "no action"),
    ] {
        let (status, response) = server.get(&format!("/api/{question}"));
        assert!(status == 400 && response.contains(phrase), "{question}: {response}");
    }
    if let Ok(sockets) = std::fs::read_to_string("/proc/net/tcp") {
        let listening = format!("0100007F:{:04X} 00000000:0000", port.parse::<u16>().unwrap());
        assert!(cfg!(target_endian = "big") || sockets.contains(&listening), "{sockets}");
    }
    sandbox.refuses(&format!("view uniform --game kuhn --no-open --port {port}"), &["--port"]);
    server.process.signal(libc::SIGINT);
    assert_eq!(server.process.status(), Some(0));
}

#[test]
fn the_server_re_solves_as_a_query_does() {
    let (sandbox, strategy) = (sandbox(), format!("uniform --game {NO_LIMIT} --resolve river"));
    let server = Server::start(&sandbox, &strategy);
    assert!(server.get("/api/overview").1.contains("re-solved from the river"));
    let response = server.get("/api/poker?history=xx/&board=Qs8s4s2dKh&effort=2").1;
    let node: Value = serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap();
    let query = format!("query {strategy} --history xx/ --board Qs8s4s2dKh --combos");
    let (shown, expected) = (&node["ranges"][0]["combos"][0], &sandbox.json(&query)["combos"][0]);
    assert_eq!(shown["probabilities"], expected["probabilities"]);
    assert!(numbers(&shown["probabilities"]).iter().any(|&own| own > 0.4), "{shown}");
    assert_close(number(&shown["value"]), number(&expected["value"]), 1e-6);
}

/// Follows seeded lines to their ends. At each point the parts add up to the whole, and the players'
/// values to nothing.
#[test]
fn every_point_of_a_hand_adds_up() {
    let (sandbox, stop) = (sandbox(), AtomicBool::new(false));
    let all_in_on_the_flop = "nl-holdem -p board=Qs8s4s -p pot=20 -p stack=10 -p oop=AKs,88 \
        -p ip=QQ,JTs -p bets= -p flop_bets=a";
    for game in [NO_LIMIT, all_in_on_the_flop, TURN, "small.game --buckets 2"] {
        sandbox.text(&format!("train {game} --iterations 30 --out run.cfr --force"));
        let strategy = open(&sandbox, "run.cfr");
        let at = |history: &str, board: &str, effort| {
            strategy.poker_node(&Spot::poker(history, board), effort, &stop).unwrap()
        };
        for seed in 0..12 {
            let mut node = at("", "", Effort::Full);
            while let Some(value) = node.ranges[0].value {
                assert_close(node.ranges[1].value.unwrap(), -value, 1e-3);
                assert_close(node.ranges.iter().map(|own| own.equity.unwrap()).sum(), 1.0, 1e-6);
                let bare = at(&node.history, &node.board, Effort::Skip);
                assert!(
                    bare.wants_effort
                        && !node.wants_effort
                        && bare.choice_ranges == node.choice_ranges
                );
                let combos = &node.ranges[node.player].combos;
                let share =
                    |action: usize| combos.iter().map(|c| c.weight * c.probabilities[action]).sum();
                let next: Vec<(f64, _)> = match &node.runouts {
                    Some(runouts) => runouts
                        .iter()
                        .map(|own| {
                            (
                                own.probability,
                                at(&node.history, &(node.board.clone() + &own.card), Effort::Full),
                            )
                        })
                        .collect(),
                    None => (node.choices.iter().enumerate())
                        .map(|(action, own)| {
                            (share(action), at(&own.history, &node.board, Effort::Full))
                        })
                        .collect(),
                };
                let mut next: Vec<_> = next.into_iter().filter(|(share, _)| *share > 0.0).collect();
                if next.is_empty() {
                    assert!(!node.is_decision && node.cards_due == 0);
                    break;
                }
                let parts = next.iter().map(|(share, own)| share * own.ranges[0].value.unwrap());
                assert_close(parts.sum(), value, 1e-3);
                node = next.swap_remove((seed * 7 + seed / 3 * node.steps.len()) % next.len()).1;
            }
        }
    }
}

#[test]
fn a_no_limit_hand_can_be_clicked_through_in_chromium() {
    let sandbox = Sandbox::default();
    let Some(mut page) = Browser::start(&sandbox) else { return };
    sandbox.text(&format!("train {NO_LIMIT} --iterations 12 --out run.cfr"));
    let query = |options: &str| sandbox.json(&format!("query run.cfr {options}"));
    let expect_mix = |page: &mut Browser, options: &str| {
        let shares: Vec<_> =
            numbers(&query(options)["probabilities"]).into_iter().map(percent).collect();
        page.expect("all('.action .share').map((own) => own.textContent)", shares);
    };
    let server = Server::start(&sandbox, "run.cfr --threads 1");
    page.open(&server.url(""));
    page.expect_texts(".action b", &["check", "bet 5 (25%)", "bet 10 (50%)", "bet 45 (all-in)"]);
    page.expect(
        "new Set(all('.action .swatch').map((own) => getComputedStyle(own).backgroundImage)).size",
        3,
    );
    expect_mix(&mut page, "");

    // A cell, a category and a column.
    page.click(".hand[data-name='88']", "");
    page.expect_texts(".combo .cards", &["8♥8♦", "8♥8♣", "8♦8♣"]);
    let set = query("--hand 8h8d");
    let evs: Vec<_> =
        numbers(&set["values"]).iter().map(|value| format!("{:.2}", value + 10.0)).collect();
    page.expect("all('.combo:first-child td:last-child').map((own) => own.textContent)", evs);
    page.click(".categories > button", "flush");
    page.expect_texts(".hand:not(.absent)", &["AKs", "76s"]);
    expect_mix(&mut page, "--hand flush");
    page.click("#hands th button", "Hand");
    page.click("#hands th button", "Hand");
    page.expect_texts("#hands .cards", &["7♠6♠", "A♠K♠"]);
    page.click(".clear", "");
    page.click(".switcher button", "Equity");
    page.expect_texts(
        "[data-name='88'] .figure",
        &[&format!("{:.0}%", 100.0 * number(&query("--hand 88")["equity"]))],
    );
    page.click(".switcher button", "Both");
    page.expect_texts(".range h2", &["OOP", "IP"]);

    page.click(".action:nth-of-type(3) .copy", "");
    page.expect(
        "navigator.clipboard.readText()",
        query("--history b10 --ranges")["ranges"][0].take(),
    );
    page.click(".action a", "bet 10");
    expect_mix(&mut page, "--history b10");
    page.click(".action a", "call");
    let runouts = query("--history b10c/ --runouts")["runouts"].take();
    let equities = runouts.as_array().unwrap().iter().map(|own| percent(number(&own["equity"][0])));
    page.expect(
        "all('#runouts td:nth-child(3)').map((own) => own.textContent)",
        equities.collect::<Vec<_>>(),
    );
    page.click(".deck a", "5♥");
    expect_mix(&mut page, "--history b10c/ --board Qs8s4s2d5h");
    page.click(".action a", "check");
    page.expect_texts(".actions h2", &["IP to act"]);
    page.click(".action a", "check");
    page.expect_texts(".actions h2", &["Showdown"]);

    page.value("history.back()");
    expect_mix(&mut page, "--history b10c/x --board Qs8s4s2d5h");
    page.value("document.body.replaceChildren(); location.reload()");
    expect_mix(&mut page, "--history b10c/x --board Qs8s4s2d5h");
    page.click(".step a", "check");
    expect_mix(&mut page, "--history x");

    let phone = json!({ "width": 380, "height": 700, "deviceScaleFactor": 1, "mobile": false });
    page.call("Emulation.setDeviceMetricsOverride", phone);
    for (fragment, title) in
        [("", "OOP to act"), ("history=b45c/", "Choose the river"), ("history=b5f", "IP folds")]
    {
        page.open(&server.url(fragment));
        page.expect_texts("[aria-busy=false] .actions h2", &[title]);
        page.expect("document.documentElement.scrollWidth <= innerWidth", true);
    }
    page.open(&server.url("history=<img src=x>"));
    page.expect(
        "[all('[role=alert]')[0].textContent.includes('<img'), all('img').length]",
        json!([true, 0]),
    );
}

#[test]
fn a_flop_is_picked_card_by_card_and_buckets_show_real_cards_in_chromium() {
    let sandbox = sandbox();
    let Some(mut page) = Browser::start(&sandbox) else { return };
    let small = crate::SMALL.replace("numBoardCards 0 1", "numBoardCards 0 3");
    sandbox.write("flop.game", small);
    sandbox.text("train flop.game --buckets 2 --iterations 200 --out run.cfr");
    let server = Server::start(&sandbox, "run.cfr");
    page.open(&server.url(""));
    page.click(".action a", "call");
    page.expect_texts(".actions h2", &["big blind to act"]);
    page.click(".action a", "check");
    page.expect("all('.deck button').length", 9);
    let cards =
        page.value("all('.deck button').slice(0, 3).map((own) => own.dataset.key.slice(-2))");
    let cards: Vec<String> = serde_json::from_value(cards).unwrap();
    cards.iter().for_each(|card| page.click(&format!("[data-key='card {card}']"), ""));
    let advice =
        sandbox.json(&format!("query run.cfr --history cc/ --board {} --combos", cards.concat()));
    page.expect_texts(".action b", &["check", "bet"]);
    page.expect("all('#hands tbody tr').length", advice["combos"].as_array().unwrap().len());
    let ev = format!("{:.3}", number(&advice["value"]) + 2.0);
    page.expect("all('.range dd')[2].textContent", ev);
}

#[test]
fn another_game_is_a_tree_with_beliefs_and_its_labels_stay_text_in_chromium() {
    let sandbox = sandbox();
    let Some(mut page) = Browser::start(&sandbox) else { return };
    sandbox.write("kuhn.csv", KUHN_EQUILIBRIUM);
    let server = Server::start(&sandbox, "kuhn.csv --game kuhn");
    // Player 2 holds the middle card and faces a bet. A quarter of the bets are bluffs, so a call is
    // worth as much as a fold.
    page.open(&server.url("path=0.0"));
    page.click("#moves a", "bet");
    page.expect(
        "all('#beliefs td:last-child').map((own) => own.textContent)",
        vec!["25.0%", "75.0%"],
    );
    page.expect_texts("#moves td:last-child", &["-1", "-1"]);
    page.click("#moves a", "bet");
    page.expect("all('dd').slice(1).map((own) => own.textContent)", vec!["-2", "2"]);
    page.click(".outline a", "chance");
    page.expect_texts("h2", &["Chance moves"]);

    let label = "<img src=x onerror=alert(1)>";
    let game = format!(
        r#"EFG 2 R "{label}" {{ "{label}" "B" }} p "" 1 1 "{label}" {{ "{label}" "a&b" }} 0
        t "" 1 "" {{ 7 -7 }} t "" 2 "" {{ 0 0 }}"#
    );
    sandbox.write("<b>.efg", game);
    let server = Server::start(&sandbox, "uniform --game <b>.efg");
    page.open(&server.url(""));
    page.expect_texts("#moves a", &[label, "a&b"]);
    page.expect_texts("h1", &["<b>.efg"]);
    page.expect("all('img, h1 b').length", 0);

    // With one private card, a belief is the opponent's range.
    sandbox.text("train deep.game --iterations 10 --out deep.cfr");
    let server = Server::start(&sandbox, "deep.cfr");
    page.open(&server.url("path=0.0.0"));
    page.expect_texts("#beliefs td:last-child", &["25.0%"; 4]);
}
