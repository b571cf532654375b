//! Headless Chromium, driven by its DevTools protocol over a pipe.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::common::{Sandbox, skip_without};

/// One tab. An uncaught exception, or anything that the page's policy blocks, fails the test.
pub(crate) struct Browser {
    process: Child,
    replies: BufReader<ChildStdout>,
    session: Option<Value>,
    calls: u64,
}

impl Browser {
    /// `None`, with a note, where there is no Chromium.
    pub(crate) fn start(sandbox: &Sandbox) -> Option<Self> {
        let is_there = |name: &&str| {
            Command::new(name).arg("--version").output().is_ok_and(|ran| ran.status.success())
        };
        let Some(name) =
            ["chromium", "chromium-browser", "google-chrome"].into_iter().find(is_there)
        else {
            skip_without("Chromium");
            return None;
        };
        // It reads from descriptor 3 and writes to 4.
        let mut process = Command::new("sh")
            .args(["-c", "exec \"$@\" 3<&0 4>&1 </dev/null >/dev/null 2>&1", "sh", name])
            .args(["--headless", "--no-sandbox", "--disable-gpu", "--no-first-run"])
            .args(["--remote-debugging-pipe", "--window-size=1400,900", "--no-proxy-server"])
            .args(["--disable-background-networking", "--disable-dev-shm-usage"])
            .arg("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
            .arg(format!("--user-data-dir={}", sandbox.path("profile").display()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let replies = BufReader::new(process.stdout.take().unwrap());
        let mut browser = Self { process, replies, session: None, calls: 0 };
        let clipboard = ["clipboardReadWrite", "clipboardSanitizedWrite"];
        browser.call("Browser.grantPermissions", json!({ "permissions": clipboard }));
        let tab = browser.call("Target.createTarget", json!({ "url": "about:blank" }));
        let attach = json!({ "targetId": tab["targetId"], "flatten": true });
        browser.session = Some(browser.call("Target.attachToTarget", attach)["sessionId"].take());
        browser.call("Runtime.enable", json!({}));
        browser.call("Log.enable", json!({}));
        browser.call("Emulation.setFocusEmulationEnabled", json!({ "enabled": true }));
        Some(browser)
    }

    /// The result, or null if there is none, as while a page loads.
    pub(crate) fn call(&mut self, method: &str, params: Value) -> Value {
        self.calls += 1;
        let mut call = json!({ "id": self.calls, "method": method, "params": params });
        self.session.iter().for_each(|session| call["sessionId"] = session.clone());
        self.process.stdin.as_ref().unwrap().write_all(format!("{call}\0").as_bytes()).unwrap();
        loop {
            let mut bytes = Vec::new();
            self.replies.read_until(0, &mut bytes).unwrap();
            assert_eq!(bytes.pop(), Some(0), "Chromium has ended");
            let mut reply: Value = serde_json::from_slice(&bytes).unwrap();
            assert!(reply["method"] != "Runtime.exceptionThrown", "{reply}");
            assert!(reply["params"]["entry"]["source"] != "security", "{reply}");
            if reply["id"] == self.calls {
                return reply["result"].take();
            }
        }
    }

    /// Loads a page afresh, even if only its fragment differs.
    pub(crate) fn open(&mut self, url: &str) {
        for url in ["about:blank", url] {
            self.call("Page.navigate", json!({ "url": url }));
        }
    }

    /// The value of some JavaScript, in which `all(selector)` lists elements. Null if it throws.
    pub(crate) fn value(&mut self, script: &str) -> Value {
        let script =
            format!("{{ const all = (css) => [...document.querySelectorAll(css)]; {script} }}");
        let params = json!({ "expression": script, "returnByValue": true, "awaitPromise": true });
        self.call("Runtime.evaluate", params)["result"]["value"].take()
    }

    /// Polls `script` until its value `fits`, for a minute at most.
    #[track_caller]
    fn wait_for(&mut self, script: &str, fits: impl Fn(&Value) -> bool) -> Value {
        let start = Instant::now();
        loop {
            let value = self.value(script);
            if fits(&value) {
                return value;
            }
            assert!(start.elapsed() < Duration::from_secs(60), "`{script}` stays {value}");
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    /// Waits until `script` has the `expected` value.
    #[track_caller]
    pub(crate) fn expect(&mut self, script: &str, expected: impl Into<Value>) {
        let expected = expected.into();
        self.wait_for(script, |value| *value == expected);
    }

    /// Waits until the elements that `selector` finds have these texts.
    #[track_caller]
    pub(crate) fn expect_texts(&mut self, selector: &str, texts: &[&str]) {
        let script =
            format!("all({selector:?}).map((own) => own.textContent.replaceAll('\\ufe0e', ''))");
        self.expect(&script, texts);
    }

    /// Clicks with the mouse on the first element that `selector` finds and whose text has `text`.
    #[track_caller]
    pub(crate) fn click(&mut self, selector: &str, text: &str) {
        let script = format!(
            "const found = all({selector:?}).find((own) => own.textContent.includes({text:?}));
             found.scrollIntoView({{ block: 'center', inline: 'center' }});
             const {{ x, y, width, height }} = found.getBoundingClientRect();
             document.querySelector('[aria-busy=true]') ? null : [x + width / 2, y + height / 2]"
        );
        let at = self.wait_for(&script, Value::is_array);
        for kind in ["mouseMoved", "mousePressed", "mouseReleased"] {
            let event =
                json!({ "type": kind, "x": at[0], "y": at[1], "button": "left", "clickCount": 1 });
            self.call("Input.dispatchMouseEvent", event);
        }
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // Closing the pipe, as `wait` does, ends it with all its helpers.
        let _ = self.process.wait();
    }
}
