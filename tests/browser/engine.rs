//! The browsers that the tests can drive, and how to start each with no window and no traffic of its own.
#![allow(dead_code, reason = "the benchmark uses only Chromium")]

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

#[derive(Clone, Copy)]
pub enum Engine {
    Chromium,
    Firefox,
}

impl Engine {
    pub fn driver(self) -> Command {
        Command::new(match self {
            Self::Chromium => "chromedriver",
            Self::Firefox => "geckodriver",
        })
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
