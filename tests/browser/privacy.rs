//! Nothing leaves the machine, and users' text stays text.

use std::io::Cursor;

use calamine::{Data, Reader, Xlsx};
use markerlens::example::{RULE_DRUG, TRUE_MARKER};

use crate::engine::Engine;
use crate::page::{Page, SMALL, simulate};
use crate::site::Site;
use crate::support::Csv;

/// Source that tries several ways to reach `address`, from a page or a worker, and resolves once they have all ended.
fn attempts(address: &str) -> String {
    format!(
        "Promise.allSettled([
           () => fetch('{address}fetch', {{ mode: 'no-cors' }}),
           () => import('{address}import.js'),
           () => importScripts('{address}script.js'),
           () => new Promise((done) => {{ new WebSocket('{}socket').onerror = done; }}),
           () => new Promise((done) => Object.assign(new Image(), {{ onerror: done, src: '{address}image' }})),
           () => navigator.sendBeacon('{address}beacon', 'data'),
         ].map(async (attempt) => attempt()))",
        address.replace("http", "ws")
    )
}

#[test]
fn the_policy_stops_the_page_and_its_workers_from_reaching_another_origin() {
    for engine in [Engine::Chromium, Engine::Firefox] {
        // The attempts are added to the worker's own script, so they run in a worker that the app itself has started.
        let (other, copy) = (Site::serve(Site::dist()), Site::copy_of_dist());
        let files = std::fs::read_dir(&copy).unwrap().map(|entry| entry.unwrap().path());
        let script = files
            .into_iter()
            .find(|file| file.to_string_lossy().contains("/worker-") && file.extension().unwrap() == "js")
            .unwrap();
        let probe = format!(
            ";{}.then(() => new BroadcastChannel('probe')).then((channel) => setInterval(() => channel.postMessage(1), 50));",
            attempts(&other.address)
        );
        std::fs::write(&script, std::fs::read_to_string(&script).unwrap() + &probe).unwrap();
        let try_all = |page: &Page| {
            page.script(&format!(
                "await {}; await new Promise((done) => {{ new BroadcastChannel('probe').onmessage = done; }})",
                attempts(&other.address.replace("markerlens", "page"))
            ));
        };
        try_all(&Page::open_in(engine, copy.path().into()));
        assert_eq!(other.requests(), [""; 0]);

        // Without the policy the same attempts get through, so the test can tell.
        let index = copy.path().join("index.html");
        std::fs::write(&index, std::fs::read_to_string(&index).unwrap().replace("Content-Security-Policy", "None"))
            .unwrap();
        try_all(&Page::open_in(engine, copy.path().into()));
        for arrival in ["GET /lab/page/fetch", "GET /lab/markerlens/fetch"] {
            assert!(other.requests().contains(&arrival.into()));
        }
    }
}

#[test]
fn a_whole_analysis_asks_for_nothing_but_the_sites_own_files() {
    let folder = tempfile::tempdir().unwrap();
    let page = Page::with_small_screen(folder.path());
    page.click(".consent button", "Keep it");
    page.run("associate", &[]);
    page.download_table("associations.csv");
    page.run("combine", &[("drug", RULE_DRUG)]);
    page.click(".rail a", "Report");
    page.click("button", "Download the report");
    page.take_download("report.html");
    assert!(page.site.requests().len() > 8);
    for request in page.site.requests() {
        let file = request.strip_prefix("GET /lab/markerlens/").unwrap_or_else(|| panic!("{request}"));
        assert!(Site::dist().join(file).exists(), "{request}");
    }
}

#[test]
fn markup_and_formulas_in_names_stay_text_everywhere() {
    const MARKUP: &str = "<img src=x onerror=window.ran=1>";
    const FORMULA: &str = "=1+1";
    let folder = tempfile::tempdir().unwrap();
    let (page, paths) = (Page::open(), simulate(SMALL, folder.path()));
    for path in &paths {
        let text = std::fs::read_to_string(path).unwrap();
        std::fs::write(path, text.replace(TRUE_MARKER.drug, MARKUP).replace(TRUE_MARKER.gene, FORMULA)).unwrap();
    }
    page.load(&paths, "low");
    page.run("associate", &[]);
    page.click("tbody tr", MARKUP);
    assert!(page.headline(".detail").contains(MARKUP));
    assert_eq!(page.script("return [window.ran ?? 0, $$('img:not([src^=blob])').length]"), serde_json::json!([0, 0]));

    page.click("figure[data-file='volcano_mutation.svg'] button", "SVG");
    let svg = String::from_utf8(page.take_download("volcano_mutation.svg")).unwrap();
    assert!(svg.contains("&lt;img") && !svg.contains("<img"));
    Csv::parse(&page.download_table("associations.csv")[..]).find(&[("drug", MARKUP), ("feature", "'=1+1")]);

    page.click(".table[data-file='associations.csv'] button", "Excel");
    let mut workbook = Xlsx::new(Cursor::new(page.take_download("associations.xlsx"))).unwrap();
    let sheet = workbook.sheet_names().remove(0);
    assert!(workbook.worksheet_range(&sheet).unwrap().cells().any(|cell| *cell.2 == Data::String(FORMULA.into())));
    assert!(workbook.worksheet_formula(&sheet).unwrap().is_empty());

    page.click(".rail a", "Report");
    page.click("button", "Download the report");
    let report = String::from_utf8(page.take_download("report.html")).unwrap();
    assert!(report.contains("&lt;img src=x") && !report.contains("<img src=x"));
}
