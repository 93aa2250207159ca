//! A headless browser, driven over WebDriver.
#![allow(dead_code, reason = "the tests and the benchmark each use their own part")]

use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use base64::Engine as _;
use serde_json::{Value, json};

use crate::engine::Engine;

const PATIENCE: Duration = Duration::from_secs(300);

pub struct Browser {
    pub driver: Child,
    session: String,
    agent: ureq::Agent,
    downloads: tempfile::TempDir,
}

/// Polls until `attempt` gives something.
#[track_caller]
pub fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(began.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(40));
    }
}

impl Browser {
    pub fn start(engine: Engine) -> Self {
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let downloads = tempfile::tempdir().unwrap();
        let driver = engine.driver().arg(format!("--port={port}")).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
        let agent = ureq::Agent::config_builder().http_status_as_error(false).proxy(None).build().into();
        let session = format!("http://127.0.0.1:{port}/session");
        let mut browser = Self { driver: driver.expect("the browser's driver is on PATH"), session, agent, downloads };
        eventually("the driver", || browser.agent.get(format!("http://127.0.0.1:{port}/status")).call().ok());
        let mut capabilities = engine.capabilities(browser.downloads.path());
        capabilities["timeouts"] = json!({ "script": 900_000 });
        let started = browser.post("", json!({ "capabilities": { "alwaysMatch": capabilities } }));
        browser.session = format!("{}/{}", browser.session, started["sessionId"].as_str().unwrap());
        browser
    }

    pub fn get(&self, path: &str) -> Value {
        let response = self.agent.get(format!("{}{path}", self.session)).call().ok();
        response.and_then(|mut response| response.body_mut().read_json::<Value>().ok()).unwrap_or_default()["value"]
            .take()
    }

    /// Chromium's own protocol, for what WebDriver cannot do.
    pub fn devtools(&self, command: &str, parameters: Value) -> Value {
        self.post("/goog/cdp/execute", json!({ "cmd": command, "params": parameters }))
    }

    /// Opens a tab and turns to it. Returns the handle of the one that was in use.
    pub fn new_tab(&self) -> Value {
        let earlier = self.get("/window");
        self.turn_to(&self.post("/window/new", json!({ "type": "tab" }))["handle"]);
        earlier
    }

    pub fn turn_to(&self, tab: &Value) {
        self.post("/window", json!({ "handle": tab }));
    }

    /// Accepts the question that the page is asking.
    pub fn confirm(&self) {
        eventually("a question", || self.try_post("/alert/accept", json!({})).ok());
    }

    #[track_caller]
    pub fn post(&self, path: &str, body: Value) -> Value {
        self.try_post(path, body).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    fn try_post(&self, path: &str, body: Value) -> Result<Value, Value> {
        let mut response = self.agent.post(format!("{}{path}", self.session)).send_json(body).unwrap();
        let mut value = response.body_mut().read_json::<Value>().unwrap()["value"].take();
        if response.status().is_success() { Ok(value) } else { Err(value["message"].take()) }
    }

    /// Loads the page afresh.
    pub fn visit(&self, address: &str) {
        self.post("/url", json!({ "url": "about:blank" }));
        self.post("/url", json!({ "url": address }));
    }

    /// Runs the body of an async function. `$` and `$$` select elements.
    #[track_caller]
    pub fn script(&self, body: &str) -> Value {
        let helpers = "const $ = (s) => document.querySelector(s), $$ = (s) => [...document.querySelectorAll(s)];";
        self.post(
            "/execute/sync",
            json!({ "script": format!("{helpers} return (async () => {{ {body} }})()"), "args": [] }),
        )
    }

    #[track_caller]
    pub fn wait_until(&self, condition: &str) {
        eventually(condition, || {
            let state = self.script(&format!("return [$('#stopped')?.textContent, Boolean({condition})]"));
            assert_eq!(state[0], Value::Null, "the page has stopped");
            state[1].as_bool().unwrap().then_some(())
        });
    }

    #[track_caller]
    pub fn wait_for(&self, selector: &str) {
        self.wait_until(&format!("$({selector:?})"));
    }

    #[track_caller]
    pub fn text(&self, selector: &str) -> String {
        self.wait_for(selector);
        self.script(&format!("return $({selector:?}).textContent")).as_str().unwrap().into()
    }

    pub fn texts(&self, selector: &str) -> Vec<String> {
        serde_json::from_value(self.script(&format!("return $$({selector:?}).map((e) => e.textContent)"))).unwrap()
    }

    /// The WebDriver reference of the first element whose text includes `words`.
    #[track_caller]
    pub fn element(&self, selector: &str, words: &str) -> Value {
        let find = format!("$$({selector:?}).find((e) => e.textContent.includes({words:?}))");
        self.wait_until(&find);
        self.script(&format!("const e = {find}; e?.scrollIntoView({{ block: 'nearest' }}); return e"))
    }

    /// The page may draw an element again between finding and using it, so that is tried again.
    #[track_caller]
    fn act(&self, (selector, words): (&str, &str), action: &str, body: Value) {
        eventually(selector, || {
            let element = self.element(selector, words);
            let id = element.as_object()?.values().next()?.as_str()?;
            let outcome = self.try_post(&format!("/element/{id}/{action}"), body.clone());
            let stale = |error: &Value| error.as_str().is_some_and(|message| message.contains("stale"));
            assert!(outcome.as_ref().err().is_none_or(stale), "{selector}: {outcome:?}");
            outcome.ok()
        });
    }

    #[track_caller]
    pub fn click(&self, selector: &str, words: &str) {
        self.act((selector, words), "click", json!({}));
    }

    #[track_caller]
    pub fn type_into(&self, selector: &str, text: &str) {
        self.act((selector, ""), "value", json!({ "text": text }));
    }

    pub fn choose_files(&self, selector: &str, paths: &[PathBuf]) {
        let paths: Vec<String> = paths.iter().map(|path| path.canonicalize().unwrap().display().to_string()).collect();
        self.type_into(selector, &paths.join("\n"));
    }

    /// Moves the mouse through these places, in pixels from the element's centre, with the button held or not.
    pub fn move_mouse(&self, selector: &str, places: &[(i64, i64)], pressed: bool) {
        let origin = self.element(selector, "");
        let step = |&(x, y): &(i64, i64)| json!({ "type": "pointerMove", "origin": origin, "x": x, "y": y });
        let mut actions: Vec<Value> = places.iter().map(step).collect();
        if pressed {
            actions.insert(1, json!({ "type": "pointerDown", "button": 0 }));
            actions.push(json!({ "type": "pointerUp", "button": 0 }));
        }
        self.post("/actions", json!({ "actions": [{ "type": "pointer", "id": "mouse", "actions": actions }] }));
    }

    /// Waits for a download, and takes it away, so that the next can have the same name.
    pub fn take_download(&self, name: &str) -> Vec<u8> {
        let path = self.downloads.path().join(name);
        let bytes = eventually(name, || std::fs::read(&path).ok().filter(|bytes| !bytes.is_empty()));
        std::fs::remove_file(path).unwrap();
        bytes
    }

    pub fn screenshot(&self, path: &Path) {
        let png =
            base64::engine::general_purpose::STANDARD.decode(self.get("/screenshot").as_str().unwrap_or_default());
        let _ = std::fs::write(path, png.unwrap_or_default());
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("failure.png");
            self.screenshot(&path);
            eprintln!("The page at the failure: {}", path.display());
        }
        let _ = self.agent.delete(&self.session).call();
        let _ = self.driver.kill();
        let _ = self.driver.wait();
    }
}
