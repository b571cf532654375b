use crate::common::Sandbox;

fn text(sandbox: &Sandbox, name: &str) -> String {
    String::from_utf8(sandbox.read(name)).unwrap()
}

#[test]
fn a_chart_has_suited_hands_above_the_diagonal_and_splits_mixed_cells() {
    let sandbox = Sandbox::default();
    sandbox.write("mine.csv", "history,range,fold,call,raise\n,AKs,,0.25,0.75\n,all,1,,\n");
    sandbox.text("report mine.csv --game holdem --out chart.SVG");
    let chart = text(&sandbox, "chart.SVG");
    let cells: Vec<_> = chart.lines().filter(|line| line.contains("class=\"hand\"")).collect();
    assert_eq!(cells.len(), 169);
    assert!(cells[1].contains("AKs; fold 0.0%; call 25.0%; raise 75.0%"), "{}", cells[1]);
    assert!(
        cells[1].contains("x=\"50\" y=\"0\" width=\"12\"")
            && cells[1].contains("x=\"62\" y=\"0\" width=\"36\"")
    );
    assert!(cells[13].contains("AKo; fold 100.0%") && cells[13].contains("url(#hatched)"));
}

#[test]
fn a_page_has_the_figures_needs_nothing_else_and_keeps_labels_as_text() {
    let sandbox = Sandbox::default();
    let game = r#"EFG 2 R "" { "A" "B" } p "" 1 1 "" { "<script>alert(1)</script>" "a&b" } 0
        t "" 1 "" { 7 -7 } t "" 2 "" { 0 0 }"#;
    sandbox.write("a&b.efg", game);
    sandbox.text("train a&b.efg --algorithm cfr --iterations 100 --eval-every 10 --out run.cfr");
    for name in ["page.html", "chart.svg"] {
        sandbox.text(&format!("report run.cfr --out {name}"));
        let page = text(&sandbox, name);
        assert!(
            page.contains("&lt;script&gt;alert")
                && !page.contains("<script>alert")
                && !page.contains("a&b")
        );
    }
    // One uniform iteration in a hundred loses 7/200.
    let page = text(&sandbox, "page.html");
    assert!(page.contains("<strong>6.965</strong>") && page.contains("<strong>0.0175</strong>"));
    assert_eq!(page.matches("<circle").count(), 10);
    assert!(!page.contains("http") && !page.contains("src="));
    sandbox.refuses("report run.cfr --out page.pdf", &[".html or .svg"]);
}

#[cfg(unix)]
#[test]
fn the_page_can_be_clicked_through_in_chromium() {
    let sandbox = crate::sandbox();
    let Some(mut page) = crate::browser::Browser::start(&sandbox) else { return };
    sandbox.text("train small.game --iterations 20 --out run.cfr");
    sandbox.text("report run.cfr --history rc/c --board Qs --out page.html");
    page.open(&format!("file://{}", sandbox.path("page.html").display()));
    let shown = "all('.decision').filter((own) => own.offsetParent).map((own) => own.id).join()";
    page.expect(shown, "at-c");
    page.click(".decision:not([hidden]) a.action", "");
    page.expect(shown, "at-cr");
    page.click(".decision:not([hidden]) nav a", "");
    page.expect(shown, "at-");
    page.click(".decision:not([hidden]) .hand", "AA");
    let aces = sandbox.json("query run.cfr --history rc/ --board Qs")["grid"][0].take();
    let checks = format!("check {:.1}%", 100.0 * crate::number(&aces["probabilities"][0]));
    page.expect("all('#tip')[0].innerText.split('\\n').slice(0, 2)", vec!["AA", &checks]);
}
