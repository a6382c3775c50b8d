//! Headless Chromium, driven over its debugging pipe.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

use super::{host, system};

const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
    --disable-component-update --disable-sync --remote-debugging-pipe";

pub struct Browser {
    child: Child,
    replies: BufReader<ChildStdout>,
    session: Option<Value>,
    calls: u64,
    events: Vec<Value>,
    _profile: TempDir,
}

impl Browser {
    /// Starts a browser with `page` loaded. If there is no browser, this skips the test and returns
    /// `None`.
    pub fn open(page: &Path) -> Option<Self> {
        let Some(program) = ["chromium", "google-chrome", "chromium-browser"]
            .into_iter()
            .find_map(host::on_path)
        else {
            host::skip("chromium is not installed");
            return None;
        };
        let profile = tempfile::tempdir().unwrap();
        // macOS has no `timeout`.
        let bound = host::on_path("timeout").map_or("", |_| "timeout 300");
        let mut child = Command::new("sh")
            .args([
                "-c",
                &format!(r#"exec {bound} "$0" "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#),
            ])
            .arg(program)
            .args(FLAGS.split_whitespace())
            .args([
                "--host-resolver-rules=MAP * ~NOTFOUND",
                &format!("--user-data-dir={}", profile.path().display()),
            ])
            // Chromium does not start as root without this.
            .args(system::is_root().then_some("--no-sandbox"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let replies = BufReader::new(child.stdout.take().unwrap());
        let mut browser = Self {
            child,
            replies,
            session: None,
            calls: 0,
            events: Vec::new(),
            _profile: profile,
        };
        let target = browser.call("Target.createTarget", json!({"url": "about:blank"}));
        let attached = browser.call(
            "Target.attachToTarget",
            json!({"targetId": target["targetId"], "flatten": true}),
        );
        browser.session = Some(attached["sessionId"].clone());
        for domain in ["Page", "Runtime", "Log", "Network"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser.resize(1200, 800);
        browser.load(page);
        Some(browser)
    }

    pub fn load(&mut self, page: &Path) {
        self.call(
            "Page.navigate",
            json!({"url": format!("file://{}", page.display())}),
        );
        host::eventually("the page loads", || {
            self.eval("location.protocol == 'file:' && document.readyState") == "complete"
        });
    }

    /// Goes to `other`, and comes back with the Back button.
    pub fn leave_and_return(&mut self, other: &Path) {
        self.load(other);
        let history = self.call("Page.getNavigationHistory", json!({}));
        let previous = history["currentIndex"].as_u64().unwrap() as usize - 1;
        let entry = json!({"entryId": history["entries"][previous]["id"]});
        let seen = self.events.len();
        self.call("Page.navigateToHistoryEntry", entry);
        // A script that is sent during the navigation may be dropped.
        let is_back = |event: &Value| event["method"] == "Page.frameNavigated";
        while !self.events[seen..].iter().any(is_back) {
            let event = self.receive();
            self.events.push(event);
        }
        // The browser restores the controls after the page has loaded.
        let has_loaded = "performance.getEntriesByType('navigation')[0]?.loadEventEnd > 0";
        host::eventually("the page loads", || self.eval(has_loaded) == true);
    }

    /// Prints the page, and counts the table rows in the PDF. A row that was cut off is not in it.
    pub fn printed_rows(&mut self) -> u64 {
        let pdf = self.call("Page.printToPDF", json!({"generateTaggedPDF": true}));
        let rows = self.eval(&format!("atob({}).split('/S /TR').length - 1", pdf["data"]));
        rows.as_u64().unwrap()
    }

    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.calls += 1;
        let mut call = json!({"id": self.calls, "method": method, "params": params});
        self.session
            .iter()
            .for_each(|session| call["sessionId"] = session.clone());
        write!(self.child.stdin.as_ref().unwrap(), "{call}\0").unwrap();
        loop {
            let message = self.receive();
            if message["id"] == self.calls {
                assert!(message["error"].is_null(), "{method}: {message}");
                return message["result"].clone();
            }
            self.events.push(message);
        }
    }

    fn receive(&mut self) -> Value {
        let mut bytes = Vec::new();
        self.replies.read_until(0, &mut bytes).unwrap();
        assert_eq!(bytes.pop(), Some(0), "the browser ended");
        serde_json::from_slice(&bytes).unwrap()
    }

    pub fn eval(&mut self, expression: &str) -> Value {
        let reply = self.call(
            "Runtime.evaluate",
            json!({"expression": expression, "returnByValue": true}),
        );
        assert!(reply["exceptionDetails"].is_null(), "{expression}: {reply}");
        reply["result"]["value"].clone()
    }

    /// The text of each element that `selector` finds.
    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        let found = self.eval(&format!(
            "[...document.querySelectorAll({selector:?})].map(node => node.textContent)"
        ));
        serde_json::from_value(found).unwrap()
    }

    /// Clicks with the mouse, so the element must be where a user can reach it.
    pub fn click(&mut self, selector: &str) {
        let at = self.eval(&format!(
            "{{ const node = document.querySelector({selector:?}); node.scrollIntoView({{block: 'center', inline: 'end'}});
            const box = node.getBoundingClientRect(); [box.right - 4, box.top + box.height / 2] }}"
        ));
        for kind in ["mousePressed", "mouseReleased"] {
            let event =
                json!({"type": kind, "x": at[0], "y": at[1], "button": "left", "clickCount": 1});
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    /// Replaces the text of a field, as typing would.
    pub fn type_in(&mut self, selector: &str, text: &str) {
        self.eval(&format!(
            "{{ const field = document.querySelector({selector:?}); field.focus(); field.select() }}"
        ));
        self.call("Input.insertText", json!({"text": text}));
    }

    /// Picks the option of a menu that has this text.
    pub fn choose(&mut self, selector: &str, text: &str) {
        self.eval(&format!(
            "{{ const menu = document.querySelector({selector:?});
            [...menu.options].find(option => option.text == {text:?}).selected = true;
            for (const kind of ['input', 'change']) menu.dispatchEvent(new Event(kind, {{bubbles: true}})) }}"
        ));
    }

    pub fn press(&mut self, keys: &[&str]) {
        for &key in keys {
            let (code, text) = match key {
                "Tab" => (9, ""),
                "Enter" => (13, "\r"),
                "Escape" => (27, ""),
                "ArrowRight" => (39, ""),
                "ArrowDown" => (40, ""),
                _ => panic!("no code for {key}"),
            };
            for kind in ["keyDown", "keyUp"] {
                self.call(
                    "Input.dispatchKeyEvent",
                    json!({"type": kind, "key": key, "windowsVirtualKeyCode": code, "text": text}),
                );
            }
        }
    }

    pub fn resize(&mut self, width: u32, height: u32) {
        let screen =
            json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        self.call("Emulation.setDeviceMetricsOverride", screen);
    }

    /// Errors, console messages, alerts, and requests for anything but a page that we loaded.
    pub fn incidents(&mut self) -> Vec<&Value> {
        self.eval("0");
        let is_incident = |event: &&Value| match event["method"].as_str().unwrap_or_default() {
            "Runtime.exceptionThrown"
            | "Runtime.consoleAPICalled"
            | "Log.entryAdded"
            | "Page.javascriptDialogOpening" => true,
            "Network.requestWillBeSent" => {
                let url = event["params"]["request"]["url"].as_str().unwrap();
                !url.starts_with("data:")
                    && (!url.starts_with("file:") || event["params"]["type"] != "Document")
            }
            _ => false,
        };
        self.events.iter().filter(is_incident).collect()
    }
}

impl Drop for Browser {
    /// The browser quits when its pipe closes.
    fn drop(&mut self) {
        drop(self.child.stdin.take());
        let _ = self.child.wait();
    }
}
