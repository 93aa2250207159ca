//! The site as a host serves it: its size, its updates, offline, and in other browsers.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use markerlens::example::{RULE_DRUG, RULE_GENES, TRUE_MARKER};
use serde_json::json;

use crate::driver::Browser;
use crate::engine::{Display, Engine};
use crate::page::{Page, SMALL, simulate};
use crate::site::Site;
use crate::support::Csv;

fn built_files() -> impl Iterator<Item = (String, Vec<u8>)> {
    Site::files()
        .into_iter()
        .filter_map(|path| Some((path.file_name()?.to_str()?.to_string(), std::fs::read(&path).ok()?)))
}

fn until_offline_ready(page: &Page) {
    page.wait_until("navigator.serviceWorker.controller");
}

#[test]
fn the_site_is_small_and_its_first_screen_needs_no_worker() {
    let gzipped = |bytes: &[u8]| {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
        encoder.write_all(bytes).unwrap();
        encoder.finish().unwrap().len()
    };
    let (workers, rest): (Vec<_>, Vec<_>) = built_files().partition(|(name, _)| name.starts_with("worker-"));
    let [of_workers, first_screen] =
        [&workers, &rest].map(|files| files.iter().map(|file| gzipped(&file.1)).sum::<usize>());
    println!("gzipped: {first_screen} bytes for the first screen, {} in all", first_screen + of_workers);
    assert!(first_screen < 1_000_000 && first_screen + of_workers <= 2_500_000);

    let copy = Site::copy_of_dist();
    workers.iter().for_each(|(name, _)| std::fs::remove_file(copy.path().join(name)).unwrap());
    let page = Page::open_in(Engine::Chromium, copy.path().into());
    page.click("button", "Try the example");
    assert!(page.text(".error").contains("The workers could not start"));
}

#[test]
fn the_worker_multiplies_with_simd() {
    let (_, code) = built_files().find(|(name, _)| name.starts_with("worker") && name.ends_with(".wasm")).unwrap();
    // A multiplication that feeds an addition, of `f32x4` and of `f64x2`. The product's kernel alone has eight of each.
    for [multiply, add] in [[0xe6, 0xe4], [0xf2, 0xf0]] {
        assert!(memchr::memmem::find_iter(&code, &[0xfd, multiply, 1, 0xfd, add, 1]).count() >= 8);
    }
}

#[test]
fn all_code_is_named_by_its_content() {
    let code: Vec<String> = built_files()
        .map(|file| file.0)
        .filter(|name| !["index.html", "service-worker.js"].contains(&name.as_str()))
        .collect();
    assert_eq!(code.iter().filter(|name| name.starts_with("worker")).count(), 2);
    for name in code {
        let hash = name.split(['-', '_', '.']).nth(1).unwrap();
        assert!(hash.len() >= 12 && hash.bytes().all(|digit| digit.is_ascii_hexdigit()), "{name}");
    }
}

#[test]
fn after_one_visit_it_works_offline() {
    let page = Page::open();
    until_offline_ready(&page);
    page.site.go_down();
    page.devtools("Network.clearBrowserCache", json!({}));
    assert_eq!(page.script("return fetch('icon').then(() => 'reached', () => 'failed')"), "failed");
    page.reopen("#/lesson/2");
    page.click("button", "Load the example");
    page.click(".panel form:not([hidden]) button", "Run");
    assert!(page.headline(".panel").contains("significant"));
}

#[test]
fn an_update_leaves_an_open_page_alone_and_comes_whole_with_the_next_load() {
    let copy = Site::copy_of_dist();
    let page = Page::open_in(Engine::Chromium, copy.path().into());
    until_offline_ready(&page);
    page.click("button", "Try the example");
    page.wait_for(".data[data-state=done]");

    // The new version has other names for the worker's files, and the old ones are gone.
    for old in built_files().map(|file| file.0).filter(|name| name.starts_with("worker-")) {
        let new = old.replace("worker-", "worker-new");
        std::fs::rename(copy.path().join(&old), copy.path().join(&new)).unwrap();
        for path in ["index.html", "service-worker.js"].map(|name| copy.path().join(name)) {
            let text = std::fs::read_to_string(&path).unwrap();
            std::fs::write(path, text.replace(&old, &new).replace("VERSION = \"", "VERSION = \"new")).unwrap();
        }
    }
    page.go("associate");
    page.script(
        "$('.panel form').requestSubmit();
         const changed = new Promise((done) => { navigator.serviceWorker.oncontrollerchange = done; });
         (await navigator.serviceWorker.getRegistration()).update();
         await changed",
    );
    let headline = page.headline(".panel");
    assert!(page.site.requests().iter().any(|request| request.contains("worker-new")));

    page.site.go_down();
    page.reopen("");
    assert!(page.script("return $('meta[name=worker-code]').content").as_str().unwrap().starts_with("worker-new"));
    page.click("button", "Try the example");
    page.click("button", "Find markers");
    assert_eq!(page.headline(".panel"), headline);
}

#[test]
fn a_browser_that_lacks_simd_is_told_so() {
    let (browser, site) = (Browser::start(Engine::Chromium), Site::serve(Site::dist()));
    browser
        .devtools("Page.addScriptToEvaluateOnNewDocument", json!({ "source": "WebAssembly.validate = () => false" }));
    browser.visit(&site.address);
    browser.wait_until("$('#starting').textContent.includes('needs WebAssembly SIMD')");
}

#[test]
fn firefox_goes_from_files_to_downloads_and_back_after_a_reload() {
    let folder = tempfile::tempdir().unwrap();
    let page = Page::open_in(Engine::Firefox, Site::dist());
    page.load(&simulate(SMALL, folder.path()), "low");
    page.click(".consent button", "Keep it");
    let headline = page.run("associate", &[]);
    assert!(Csv::parse(&page.download_table("associations.csv")[..]).rows.len() > 5_000);
    page.click("figure[data-file='volcano_mutation.svg'] button", "PNG");
    assert!(page.take_download("volcano_mutation.png").starts_with(b"\x89PNG"));
    assert!(page.run("combine", &[("drug", RULE_DRUG)]).contains(RULE_GENES[0]));
    page.click(".rail a", "Report");
    page.wait_until("$('.device p').textContent.includes('comes back after a reload')");
    page.post("/refresh", json!({}));
    assert_eq!(page.text(".results p"), headline);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs WebKitGTK")]
fn webkit_goes_from_files_to_findings() {
    let (folder, display) = (tempfile::tempdir().unwrap(), Display::start());
    let page = Page::open_in(Engine::WebKit(display.number), Site::dist());
    // This driver will not type into a hidden input, nor click a table row.
    page.script("$('input[name=files]').className = ''");
    page.choose_files("input[name=files]", &simulate(SMALL, folder.path()));
    page.wait_for("select[name=sensitive]");
    page.set("sensitive", "low");
    page.wait_for(".data[data-state=done]");
    assert!(page.run("associate", &[]).contains(&format!("{} with {}", TRUE_MARKER.gene, TRUE_MARKER.drug)));
    page.script("$('tbody tr').click()");
    assert!(page.headline(".detail").contains("more sensitive"));
    page.wait_until("$$('figure img').every((image) => image.naturalWidth)");
    assert!(page.run("combine", &[("drug", RULE_DRUG)]).contains(RULE_GENES[0]));
}
