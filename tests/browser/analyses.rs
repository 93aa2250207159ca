//! From chosen files to downloaded tables.

use markerlens::analyses::{Place, catalogue};
use markerlens::example::RULE_DRUG;

use crate::page::{Page, SMALL, simulate};
use crate::support::{Csv, Lab, shared};

#[test]
#[cfg_attr(not(shared_data), ignore = "needs ../shared")]
fn ctrp_gives_the_authors_results_from_the_files_as_they_are() {
    let page = Page::open();
    let files =
        ["auc_completed_by_authors", "mutations", "related_drugs"].map(|name| shared(&format!("ctrp/{name}.csv.gz")));
    page.load(&files, "low");
    page.click(".rail a", "Markers");
    page.click("summary", "Settings");
    page.click("select[name=preset] option", "As in the paper");
    page.type_into("input[name=exclude-nearest]", "100");
    page.click("button", "Run");
    assert!(page.headline(".panel").starts_with("84 associations"));
    assert_eq!(page.fact("Hits uncorrected"), "61");

    let ours = Csv::parse(&page.download_table("associations.csv")[..]);
    assert_eq!(ours.records().filter(|row| row.number("q") < 0.05).count(), 84);
    for expected in Csv::read(&shared("ctrp/expected_associations.csv.gz")).records().step_by(200) {
        let found = ours.find(&["drug", "feature"].map(|column| (column, expected.text(column))));
        assert!((found.number("p").ln() - expected.number("p").ln()).abs() < 1e-6);
    }
}

#[test]
fn the_browser_agrees_with_native_code_on_one_worker_or_several() {
    let folder = tempfile::tempdir().unwrap();

    let paths = simulate(SMALL, folder.path());
    let lab =
        paths[1..].iter().fold(Lab::new().file(&paths[0], &[("sensitive", "low")]), |lab, path| lab.file(path, &[]));
    let jobs = [
        ("complete", "completion_by_drug.csv", &[][..]),
        ("associate", "associations.csv", &[]),
        ("combine", "rules.csv", &[("drug", RULE_DRUG)]),
    ];

    let page = Page::open();
    let [one, several] = [1, 3].map(|workers| {
        page.reopen(&format!("?workers={workers}"));
        page.load(&paths, "low");
        jobs.map(|(command, file, flags)| {
            page.run(command, flags);
            page.download_table(file)
        })
    });
    assert!(one == several, "the number of workers changed a download");

    for ((command, file, flags), download) in jobs.into_iter().zip(one) {
        let (native, browser) = (lab.csv(&lab.run(command, flags), file), Csv::parse(&download[..]));
        assert_eq!((&native.header, native.rows.len()), (&browser.header, browser.rows.len()));
        for (ours, theirs) in native.rows.iter().flatten().zip(browser.rows.iter().flatten()) {
            let close = |(a, b): (f64, f64)| (a - b).abs() <= 1e-6 * a.abs();
            assert!(
                ours == theirs || ours.parse().ok().zip(theirs.parse().ok()).is_some_and(close),
                "{file}: {ours} and {theirs}"
            );
        }
    }
}

#[test]
fn every_tab_runs_on_its_defaults_or_says_what_it_lacks() {
    let folder = tempfile::tempdir().unwrap();
    let page = Page::with_small_screen(folder.path());
    let mut ran = 0;
    for entry in catalogue().into_iter().filter(|entry| entry.place != Place::Detail) {
        page.go(entry.command);
        if page.script("return $('.panel form').hidden") == true {
            assert!(page.text(".panel .message").contains("Data"), "{}", entry.command);
            continue;
        }
        assert!(!page.run(entry.command, &[]).contains("NaN"));
        page.wait_until("$$('figure img').every((image) => image.complete)");
        assert_eq!(
            page.script("return $$('figure img').filter((image) => !image.naturalWidth).length"),
            0,
            "{}",
            entry.command
        );
        ran += 1;
    }
    assert!(ran >= 4);
}
