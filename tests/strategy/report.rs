use std::process::Command;

use crate::common::Sandbox;
use crate::sandbox;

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

/// Clicks through the betting, goes back by the trail, and points at a cell.
const VISIT: &str = r##"<script>
const shown = () => [...document.querySelectorAll(".decision")].filter((d) => d.offsetParent);
const seen = [];
const look = () => seen.push(shown().map((d) => d.id).join("+"));
look();
shown()[0].querySelector("a.action").click();
look();
shown()[0].querySelector("nav a").click();
look();
shown()[0].querySelector(".hand rect").dispatchEvent(new PointerEvent("pointermove", { bubbles: true }));
seen.push(document.getElementById("tip").innerText.split("\n")[0]);
document.title = seen.join(" ");
</script></body>"##;

#[test]
fn the_page_can_be_clicked_through_in_chromium() {
    let is_there = |name: &&str| {
        Command::new(name).arg("--version").output().is_ok_and(|ran| ran.status.success())
    };
    let Some(browser) =
        ["chromium", "chromium-browser", "google-chrome"].into_iter().find(is_there)
    else {
        return crate::common::skip_without("Chromium");
    };
    let sandbox = sandbox();
    sandbox.text("train small.game --iterations 20 --out run.cfr");
    sandbox.text("report run.cfr --history rc/c --board Qs --out page.html");
    sandbox.write("visit.html", text(&sandbox, "page.html").replace("</body>", VISIT));
    let output = Command::new(browser)
        .args(["--headless", "--no-sandbox", "--disable-gpu", "--no-first-run", "--dump-dom"])
        .args([
            "--disable-background-networking",
            "--no-proxy-server",
            "--host-resolver-rules=MAP * ~NOTFOUND",
        ])
        .arg(format!("--user-data-dir={}", sandbox.path("profile").display()))
        .arg(format!("file://{}", sandbox.path("visit.html").display()))
        .output()
        .unwrap();
    let page = String::from_utf8_lossy(&output.stdout);
    assert!(page.contains("<title>at-c at-cr at- AA</title>"), "{page:.400}");
}
