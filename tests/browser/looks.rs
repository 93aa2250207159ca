//! Accessibility, the keyboard, and screens of other sizes.

use markerlens::analyses::{Place, catalogue};
use markerlens::example::TRUE_MARKER;
use serde_json::json;

use crate::page::{Page, SMALL, simulate};

fn resize(page: &Page, width: u32, height: u32) {
    let metrics = json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false });
    page.devtools("Emulation.setDeviceMetricsOverride", metrics);
}

/// What is wrong with the screen on show, in either theme, on a projector or a tablet.
fn faults(page: &Page, screen: &str) -> Vec<String> {
    let audit = "$$('details').forEach((fold) => { fold.open = true; });
                 const { violations } = await axe.run({ resultTypes: ['violations'], preload: false });
                 const found = violations.filter(({ impact }) => ['serious', 'critical'].includes(impact));
                 const sideways = $$('html, main, .detail').filter((e) => e.scrollWidth > e.clientWidth);
                 return [...found.map(({ id, nodes }) => `${id} at ${nodes[0].html}`), ...sideways.map((e) => `${e.tagName} scrolls sideways`)]";
    let mut faults = Vec::new();
    for (width, height) in [(768, 1024), (1280, 720)] {
        resize(page, width, height);
        page.script("$('.rail footer button').click()");
        faults.extend(
            page.script(audit).as_array().unwrap().iter().map(|fault| format!("{screen}, {width} wide: {fault}")),
        );
    }
    faults
}

#[test]
fn no_screen_has_a_serious_accessibility_fault_or_scrolls_sideways() {
    let (page, folder) = (Page::open(), tempfile::tempdir().unwrap());
    let axe = std::fs::read_to_string(std::env::var("AXE_SCRIPT").expect("./dev test sets AXE_SCRIPT")).unwrap();
    page.post("/execute/sync", json!({ "script": axe, "args": [] }));
    let mut all = faults(&page, "the first screen");
    page.load(&simulate(SMALL, folder.path()), "low");
    all.extend(faults(&page, "Data"));
    for entry in catalogue().into_iter().filter(|entry| entry.place != Place::Detail) {
        page.go(entry.command);
        if ["associate", "combine", "rule", "gsea"].contains(&entry.command) {
            page.run(entry.command, &[]);
        }
        all.extend(faults(&page, entry.command));
    }
    page.go("associate");
    page.click("tbody tr", TRUE_MARKER.gene);
    page.headline(".detail");
    all.extend(faults(&page, "the side pane"));
    for (address, landmark) in [("report", ".report"), ("lesson/1", ".lesson")] {
        page.script(&format!("location.hash = '#/{address}'"));
        page.wait_for(landmark);
        all.extend(faults(&page, address));
    }
    assert!(all.is_empty(), "{all:#?}");
}

#[test]
fn the_keyboard_alone_gets_from_the_first_screen_to_a_markers_samples() {
    const TAB: &str = "\u{E004}";
    const ENTER: &str = "\u{E007}";
    const ESCAPE: &str = "\u{E00C}";
    let page = Page::open();
    let press = |key: &str| {
        let strokes = ["keyDown", "keyUp"].map(|stroke| json!({ "type": stroke, "value": key }));
        page.post("/actions", json!({ "actions": [{ "type": "key", "id": "keys", "actions": strokes }] }));
    };
    let focused = |selector: &str, words: &str| {
        page.script(&format!(
            "const e = document.activeElement; return e.matches('{selector}') && e.textContent.includes('{words}')"
        )) == true
    };
    let activate = |selector: &str, words: &str| {
        page.element(selector, words);
        assert!((0..150).any(|_| (press(TAB), focused(selector, words)).1), "Tab never reaches {words}");
        press(ENTER);
    };
    activate("button", "Try the example");
    activate("button", "Find markers");
    page.headline(".panel");
    activate("tbody tr", TRUE_MARKER.gene);
    assert!(page.headline(".detail").contains(TRUE_MARKER.drug));
    press(ESCAPE);
    page.wait_until("!$('.detail')");
    assert!(focused("tbody tr", TRUE_MARKER.gene));
}
