//! A real Chromium, driven through its DevTools pipe, so that keys arrive as a person's do.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

/// Resolves once the page has loaded, done all that was asked of it, and drawn it.
const SETTLED: &str = "new Promise((resolve, reject) => {
    const look = () => document.readyState === 'complete' && !document.querySelector('[aria-busy=true]')
        ? requestAnimationFrame(() => setTimeout(resolve)) : setTimeout(look, 2);
    setTimeout(look);
    setTimeout(() => reject(new Error('the page stays busy')), 120000);
})";

pub struct Browser {
    chromium: Child,
    answers: BufReader<ChildStdout>,
    last_id: u64,
    tab: Option<Value>,
}

impl Browser {
    /// `home` is a folder of the caller's own.
    pub fn start(home: &Path) -> Self {
        let mut shell = Command::new("sh");
        shell.args(["-c", "exec chromium \"$@\" 3<&0 4>&1 </dev/null >/dev/null 2>&1", "sh"]);
        shell.args(["--headless", "--remote-debugging-pipe", "--window-size=1400,900"]);
        shell.args(["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]);
        shell.args(["--disable-background-networking", "--disable-component-update"]);
        // Chromium refuses to start as root with its sandbox.
        shell.args((home.metadata().unwrap().uid() == 0).then_some("--no-sandbox"));
        shell.arg(format!("--user-data-dir={}", home.join("profile").display())).env("HOME", home);
        let mut chromium = shell.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let answers = BufReader::new(chromium.stdout.take().unwrap());
        Self { chromium, answers, last_id: 0, tab: None }
    }

    /// An empty tab, with nothing kept from the last.
    pub fn new_tab(&mut self) -> &mut Self {
        self.tab = None;
        let target = self.call("Target.createTarget", json!({ "url": "about:blank" }));
        let attach = json!({ "targetId": target["targetId"], "flatten": true });
        self.tab = Some(self.call("Target.attachToTarget", attach)["sessionId"].take());
        self
    }

    fn send(&mut self, method: &str, params: Value) -> std::io::Result<()> {
        self.last_id += 1;
        let mut message = json!({ "id": self.last_id, "method": method, "params": params });
        self.tab.iter().for_each(|tab| message["sessionId"] = tab.clone());
        self.chromium.stdin.as_mut().unwrap().write_all(format!("{message}\0").as_bytes())
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        self.try_call(method, params).unwrap_or_else(|error| panic!("{method}: {error}"))
    }

    fn try_call(&mut self, method: &str, params: Value) -> Result<Value, Value> {
        self.send(method, params).unwrap();
        loop {
            let mut bytes = Vec::new();
            self.answers.read_until(0, &mut bytes).unwrap();
            assert_eq!(bytes.pop(), Some(0), "Chromium has ended");
            let mut answer: Value = serde_json::from_slice(&bytes).unwrap();
            if answer["id"] == self.last_id {
                let error = answer["error"].take();
                return if error.is_null() { Ok(answer["result"].take()) } else { Err(error) };
            }
        }
    }

    pub fn evaluate(&mut self, source: &str) -> Value {
        let mut answer = self.call("Runtime.evaluate", script(source));
        assert!(answer["exceptionDetails"].is_null(), "{source}: {answer}");
        answer["result"]["value"].take()
    }

    pub fn open(&mut self, address: &str) {
        self.call("Page.navigate", json!({ "url": address }));
        self.evaluate(SETTLED);
    }

    /// `keys` are names such as `c` or `Enter`, with spaces between them.
    pub fn press(&mut self, keys: &str) {
        for key in keys.split(' ') {
            let (text, code) = match key {
                "Enter" => ("\r", 13),
                "Tab" => ("", 9),
                "Shift" => ("", 16),
                "Escape" => ("", 27),
                "ArrowDown" => ("", 40),
                letter => (letter, 0),
            };
            for kind in ["keyDown", "keyUp"] {
                let event = json!({ "type": kind, "key": key, "text": text, "windowsVirtualKeyCode": code });
                self.call("Input.dispatchKeyEvent", event);
            }
            self.evaluate(SETTLED);
        }
    }

    pub fn type_text(&mut self, text: &str) {
        self.call("Input.insertText", json!({ "text": text }));
    }

    /// Clicks the first element of that kind that holds `text`.
    pub fn click(&mut self, selector: &str, text: &str) {
        let (all, text) = (all(selector), json!(text));
        self.evaluate(&format!("{all}.find((it) => it.textContent.includes({text})).click()"));
        self.evaluate(SETTLED);
    }

    pub fn reload(&mut self) {
        // The old page stays busy, so that only the new one can settle.
        self.evaluate("document.body.ariaBusy = 'true'");
        self.call("Page.reload", json!({}));
        assert!((0..100).any(|_| self.try_call("Runtime.evaluate", script(SETTLED)).is_ok()));
    }

    pub fn narrow_to(&mut self, width: u32) {
        let metrics =
            json!({ "width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false });
        self.call("Emulation.setDeviceMetricsOverride", metrics);
    }

    /// What each element of that kind says.
    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        let texts = self.evaluate(&format!("{}.map((it) => it.textContent.trim())", all(selector)));
        serde_json::from_value(texts).unwrap()
    }

    /// What the first element of that kind says.
    pub fn text(&mut self, selector: &str) -> String {
        let text =
            self.evaluate(&format!("document.querySelector({})?.innerText ?? ''", json!(selector)));
        text.as_str().unwrap().to_owned()
    }
}

fn script(source: &str) -> Value {
    json!({ "expression": source, "awaitPromise": true, "returnByValue": true })
}

fn all(selector: &str) -> String {
    format!("[...document.querySelectorAll({})]", json!(selector))
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.tab = None;
        if self.send("Browser.close", json!({})).is_err() {
            _ = self.chromium.kill();
        }
        _ = self.chromium.wait();
    }
}
