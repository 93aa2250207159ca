//! The tutorial, the example's files, a host's own datasets, and the search box.

use markerlens::example::{CONFOUNDED, TRUE_MARKER};
use serde_json::json;

use crate::engine::Engine;
use crate::page::{Page, SMALL, simulate};
use crate::site::Site;

#[test]
fn each_lesson_has_a_link_a_task_an_answer_and_its_analysis() {
    let page = Page::open();
    page.reopen("#/lesson/2");
    page.click("button", "Load the example");
    page.click(".panel form:not([hidden]) button", "Run");
    page.headline(".panel");
    page.type_into(".table input", &format!("{} mutation {}", CONFOUNDED.gene, CONFOUNDED.drug));
    page.wait_until("$$('.table[data-file^=assoc] .badge').map((e) => e.textContent).join() === 'confounded'");

    for number in 1..=6 {
        page.click(".tabs a", &format!("{number}."));
        page.wait_until(&format!(
            "location.hash === '#/lesson/{number}' && $('.tabs [aria-current]').textContent.startsWith('{number}')"
        ));
        let answer_shows = || page.script("return $('.lesson details p').checkVisibility()") == true;
        assert!(!page.texts(".lesson li").is_empty() && !page.texts(".panel").is_empty() && !answer_shows());
        page.click("summary", "Show the answer");
        assert!(answer_shows());
    }
}

#[test]
fn the_examples_download_loads_as_the_example_does() {
    let (page, folder) = (Page::open(), tempfile::tempdir().unwrap());
    page.click("button", "download its files");
    let path = folder.path().join("simulated_screen.zip");
    std::fs::write(&path, page.take_download("simulated_screen.zip")).unwrap();
    page.load(&[path], "low");
    let from_files = page.texts(".description");
    page.reopen("");
    page.click("button", "Try the example");
    page.wait_for(".data[data-state=done]");
    assert_eq!((from_files.len(), page.texts(".description")), (7, from_files));
}

#[test]
fn a_hosts_dataset_is_one_click_and_a_bad_manifest_says_so() {
    let copy = Site::copy_of_dist();
    let (examples, manifest) = (copy.path().join("examples"), copy.path().join("examples/manifest.json"));
    simulate(SMALL, &examples);
    let files = json!({ "simulated_ln_ic50.csv": { "sensitive": "high" }, "simulated_mutations.csv": {} });
    std::fs::write(&manifest, json!([{ "title": "Our screen", "files": files }]).to_string()).unwrap();
    let page = Page::open_in(Engine::Chromium, copy.path().into());
    page.click("button", "Our screen");
    page.wait_for(".data[data-state=done]");
    assert_eq!(page.script("return [$$('.card').length, $('[name=sensitive]').value]"), json!([2, "high"]));

    std::fs::write(&manifest, r#"[{ "title": "No files" }]"#).unwrap();
    page.reopen("");
    assert!(page.text(".error").contains("manifest.json"));
}

#[test]
fn the_search_box_leads_to_a_drug_a_gene_and_a_sample() {
    let page = Page::with_example();
    page.type_into("#search", "velor");
    page.wait_for(&format!("#search-names option[value={}]", TRUE_MARKER.drug));
    for (typed, says, lists) in [
        ("inib", "is a drug", TRUE_MARKER.gene),
        ("kelvo1", "is a feature", TRUE_MARKER.drug),
        ("sim 012", "is a sample", TRUE_MARKER.gene),
    ] {
        page.type_into("#search", &format!("{typed}\u{E007}"));
        page.wait_until(&format!("$('.detail [data-state=done] .headline')?.textContent.includes('{says}')"));
        page.element(".detail td", lists);
    }
}
