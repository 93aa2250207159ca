//! The browsers that the tests can drive, and how to start each with no window and no traffic of its own.
#![allow(dead_code, reason = "the benchmark uses only Chromium")]

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

#[derive(Clone, Copy)]
pub enum Engine {
    Chromium,
    Firefox,
    /// The nearest thing to Safari. It has no headless mode, and needs a display with this number.
    WebKit(u32),
}

impl Engine {
    pub fn driver(self) -> Command {
        match self {
            Self::Chromium => Command::new("chromedriver"),
            Self::Firefox => Command::new("geckodriver"),
            Self::WebKit(display) => {
                let mut command = Command::new("WebKitWebDriver");
                command.env("DISPLAY", format!(":{display}"));
                command
            }
        }
    }

    pub fn capabilities(self, downloads: &Path) -> Value {
        match self {
            Self::Chromium => {
                let quiet = "--disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync";
                let mut flags: Vec<&str> = quiet.split(' ').collect();
                flags.extend(["--headless", "--disable-gpu", "--disable-dev-shm-usage", "--window-size=1440,1000"]);
                if Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n") {
                    flags.push("--no-sandbox");
                }
                let preferences = json!({
                    "download.default_directory": downloads,
                    "profile.default_content_setting_values.automatic_downloads": 1,
                });
                json!({ "goog:chromeOptions": { "args": flags, "prefs": preferences } })
            }
            Self::WebKit(_) => json!({}),
            Self::Firefox => {
                let preferences = json!({
                    "browser.download.folderList": 2,
                    "browser.download.dir": downloads,
                    "network.dns.disabled": true,
                    "network.captive-portal-service.enabled": false,
                    "network.connectivity-service.enabled": false,
                });
                json!({ "moz:firefoxOptions": { "args": ["-headless", "-width=1440", "-height=1000"], "prefs": preferences } })
            }
        }
    }
}

/// An X display that is never shown.
pub struct Display {
    server: Child,
    pub number: u32,
}

impl Display {
    pub fn start() -> Self {
        let arguments = ["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1440x1000x24"];
        let mut server = Command::new("Xvfb").args(arguments).stdout(Stdio::piped()).spawn().expect("Xvfb is on PATH");
        let number = BufReader::new(server.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap().parse().unwrap();
        Self { server, number }
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}
