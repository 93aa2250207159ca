//! Work that is saved, reopened and forgotten.

use std::path::Path;

use serde_json::json;

use crate::page::Page;

fn kept_soon(page: &Page) {
    page.script("location.hash = '#/report'");
    page.wait_until("$('.device p')?.textContent.includes('comes back after a reload')");
}

fn warns_before_leaving(page: &Page) -> bool {
    page.script("return !dispatchEvent(new Event('beforeunload', { cancelable: true }))") == true
}

/// The headline of the association scan, which must be on show without having been computed.
fn reopened_headline(page: &Page) -> String {
    page.wait_for(".rail li:first-child [data-progress=done]");
    page.go("associate");
    let headline = page.headline(".panel");
    assert_eq!(page.text(".took"), "Reopened as it was saved.");
    headline
}

fn kept_scan(folder: &Path) -> (Page, String) {
    let page = Page::with_small_screen(folder);
    page.click(".consent button", "Keep it");
    let headline = page.run("associate", &[("fdr", "0.1")]);
    kept_soon(&page);
    (page, headline)
}

#[test]
fn a_project_reopens_whole_and_a_damaged_one_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let page = Page::with_small_screen(folder.path());
    let (headline, table) = (page.run("associate", &[("fdr", "0.1")]), page.download_table("associations.csv"));
    assert!(warns_before_leaving(&page));
    page.click(".rail a", "Report");
    page.click("button", "Save the project");
    let mut project = page.take_download("study.markerlens");
    assert!(!warns_before_leaving(&page));
    let [whole, damaged] = ["whole.markerlens", "damaged.markerlens"].map(|name| folder.path().join(name));
    std::fs::write(&whole, &project).unwrap();
    let middle = project.len() / 2;
    project[middle..middle + 400].fill(7);
    std::fs::write(&damaged, project).unwrap();

    page.reopen("");
    page.choose_files("input[name=files]", &[whole]);
    assert_eq!(page.text(".results p"), headline);
    page.choose_files("input[name=project]", &[damaged]);
    assert!(page.text(".error").contains("damaged.markerlens cannot be opened"));
    assert_eq!(reopened_headline(&page), headline);
    assert!(page.download_table("associations.csv") == table);
    page.click("tbody tr", "");
    assert!(page.headline(".detail").starts_with("Samples with"));
}

#[test]
fn a_project_of_format_1_opens() {
    let page = Page::open();
    page.choose_files(
        "input[name=files]",
        &[Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/keep/format-1.markerlens")],
    );
    page.element(".results p", "3 associations are significant");
    page.click("summary", "Also in the project: retired");
    assert_eq!(page.text("details .headline"), "A result of an analysis that no version has.");
    page.click(".results a", "Associations");
    page.wait_for(".table[aria-busy=false] tr[tabindex]");
}

#[test]
fn nothing_is_kept_without_consent_and_the_question_is_asked_once() {
    let page = Page::with_example();
    assert!(page.text(".consent").contains("other sites"));
    page.click(".consent button", "No");
    page.run("complete", &[]);
    assert_eq!(page.script("return (await indexedDB.databases()).length"), 0);
    page.reopen("");
    page.click("button", "Try the example");
    page.wait_for(".data[data-state=done]");
    assert!(page.texts(".consent").is_empty());
}

#[test]
fn kept_work_survives_a_reload_and_a_lost_tab_until_it_is_forgotten() {
    let folder = tempfile::tempdir().unwrap();
    let (page, headline) = kept_scan(folder.path());
    assert!(!warns_before_leaving(&page));
    page.post("/refresh", json!({}));
    assert_eq!(reopened_headline(&page), headline);

    page.new_tab();
    page.reopen("");
    page.click(".kept button", "Reopen");
    assert_eq!(reopened_headline(&page), headline);

    page.click(".rail a", "Report");
    page.click("button", "Forget my data");
    page.confirm();
    assert!(page.text(".notice").contains("has been deleted"));
    let count = "const result = (request) => new Promise((done) => { request.onsuccess = () => done(request.result); });
                 const database = await result(indexedDB.open('markerlens'));
                 return Promise.all([...database.objectStoreNames].map((name) => result(database.transaction(name).objectStore(name).count())))";
    assert_eq!(page.script(count), json!([0, 0]));
}

#[test]
fn two_tabs_on_one_work_each_keep_their_changes() {
    let folder = tempfile::tempdir().unwrap();
    let (page, _) = kept_scan(folder.path());
    let first = page.new_tab();
    page.reopen("");
    page.click(".kept button", "Reopen");
    reopened_headline(&page);
    let of_second = page.run("associate", &[("fdr", "0.2")]);
    kept_soon(&page);

    let second = page.get("/window");
    page.turn_to(&first);
    let of_first = page.run("associate", &[("fdr", "0.3")]);
    assert!(page.text(".notice").contains("Another tab"));
    kept_soon(&page);
    for (tab, headline) in [(first, of_first), (second, of_second)] {
        page.turn_to(&tab);
        page.post("/refresh", json!({}));
        assert_eq!(reopened_headline(&page), headline);
    }
}

#[test]
fn a_full_quota_is_reported_and_loses_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let page = Page::open();
    let origin = page.script("return location.origin");
    page.devtools("Storage.overrideQuotaForOrigin", json!({ "origin": origin, "quotaSize": 1000 }));
    page.load(&crate::page::simulate(crate::page::SMALL, folder.path()), "low");
    page.click(".consent button", "Keep it");
    assert!(page.text(".notice").contains("could not be kept"));
    assert!(warns_before_leaving(&page));
    assert!(page.run("associate", &[]).contains("significant"));
}
