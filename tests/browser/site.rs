//! A folder served on loopback as GitHub Pages would serve it: under a sub-path, with no special headers.
#![allow(dead_code, reason = "the tests and the benchmark each use their own part")]

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use tiny_http::{Header, Response, Server};

const SUB_PATH: &str = "/lab/markerlens/";

pub struct Site {
    pub address: String,
    server: Arc<Server>,
    requests: Arc<Mutex<Vec<String>>>,
    down: Arc<AtomicBool>,
}

impl Site {
    pub fn dist() -> PathBuf {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("dist");
        assert!(folder.join("index.html").exists(), "build the site first: ./dev build");
        folder
    }

    /// A copy of the built site, for a test to change.
    pub fn copy_of_dist() -> tempfile::TempDir {
        let copy = tempfile::tempdir().unwrap();
        std::fs::create_dir(copy.path().join("examples")).unwrap();
        for file in Self::files().into_iter().filter(|file| file.is_file()) {
            std::fs::copy(&file, copy.path().join(file.file_name().unwrap())).unwrap();
        }
        copy
    }

    pub fn files() -> Vec<PathBuf> {
        std::fs::read_dir(Self::dist()).unwrap().map(|entry| entry.unwrap().path()).collect()
    }

    /// From now on every request fails, as with no network.
    pub fn go_down(&self) {
        self.down.store(true, Ordering::Relaxed);
    }

    pub fn serve(folder: PathBuf) -> Self {
        let (server, requests) = (Arc::new(Server::http("127.0.0.1:0").unwrap()), Arc::<Mutex<Vec<String>>>::default());
        let site = Self {
            address: format!("http://{}{SUB_PATH}", server.server_addr()),
            server: server.clone(),
            requests: requests.clone(),
            down: Arc::default(),
        };
        let down = site.down.clone();
        std::thread::spawn(move || {
            for request in server.incoming_requests() {
                requests.lock().unwrap().push(format!("{} {}", request.method(), request.url()));
                if down.load(Ordering::Relaxed) {
                    // A response that contradicts itself is a network error to a browser.
                    let (mut writer, nonsense) =
                        (request.into_writer(), b"HTTP/1.1 200 OK\r\nContent-Length: 1\r\nContent-Length: 2\r\n\r\n");
                    let _ = writer.write_all(nonsense).and_then(|()| writer.flush());
                    continue;
                }
                let path = request.url().split('?').next().unwrap().strip_prefix(SUB_PATH);
                let file = path.map(|path| folder.join(if path.is_empty() { "index.html" } else { path }));
                let _ = match file.and_then(|file| Some((std::fs::read(&file).ok()?, media_type(&file)))) {
                    Some((bytes, media_type)) => request.respond(Response::from_data(bytes).with_header(media_type)),
                    None => request.respond(Response::empty(404)),
                };
            }
        });
        site
    }

    /// The method and the path of each request so far.
    pub fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }
}

fn media_type(file: &Path) -> Header {
    let media_type = match file.extension().and_then(|extension| extension.to_str()) {
        Some("html") => "text/html",
        Some("css") => "text/css",
        Some("js") => "text/javascript",
        Some("svg") => "image/svg+xml",
        Some("wasm") => "application/wasm",
        _ => "application/octet-stream",
    };
    Header::from_bytes("Content-Type", media_type).unwrap()
}

impl Drop for Site {
    fn drop(&mut self) {
        self.server.unblock();
    }
}
