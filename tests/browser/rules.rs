//! Building, tuning, freezing and applying a rule by hand.

use markerlens::example::{RULE_DRUG, RULE_GENES, Size};

use crate::page::{Page, SMALL, simulate};

fn until_headline(page: &Page, words: &str) -> String {
    page.wait_until(&format!("$('.panel [data-state=done] .headline')?.textContent.includes({words:?})"));
    page.headline(".panel")
}

#[test]
fn a_rule_is_clicked_together_frozen_and_applied_to_a_second_cohort() {
    let [first, second] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let page = Page::with_small_screen(first.path());
    page.go("rule");
    page.click("select[name=drug] option:not([value=''])", RULE_DRUG);
    page.type_into("input[name=rule]", &format!("{}\u{E007}", RULE_GENES[0]));
    page.click(".field button", "OR");
    page.type_into("input[name=rule]", &format!("{}\u{E007}", RULE_GENES[1]));
    until_headline(&page, &format!("either a mutation in {} or a mutation in {}", RULE_GENES[0], RULE_GENES[1]));
    page.click("button", "frozen");
    let frozen = first.path().join("rule.json");
    std::fs::write(&frozen, page.take_download("rule.json")).unwrap();
    page.click(".field button", "Clear");

    page.click(".rail a", "Data");
    page.click("summary", "Second cohort");
    page.choose_files(
        "input[name=second-files]",
        &simulate(Size { seed: 10, samples: 150, ..SMALL }, second.path())[..2],
    );
    page.click(".second select[name=sensitive] option[value=low]", "");
    page.wait_for(".data[data-state=done]");
    page.go("apply-rule");
    page.choose_files(".field input[type=file]", &[frozen]);
    page.wait_until("$('.field textarea').value.includes('{')");
    let headline = page.run("apply-rule", &[]);
    assert!(headline.contains(RULE_GENES[1]) && headline.contains("better than chance"), "{headline}");
    assert_eq!(page.text(".table[data-file='calls.csv'] .tally"), "150 rows");
}

#[test]
fn dragging_a_cut_off_changes_who_responds() {
    let folder = tempfile::tempdir().unwrap();
    let page = Page::with_small_screen(folder.path());
    page.go("cutoffs");
    let responders = |headline: &str| headline.split(' ').find_map(|word| word.parse::<usize>().ok()).unwrap();
    let before = page.headline(".panel");
    page.move_mouse(".grip", &[(0, 0), (-60, 0), (-110, 0)], true);
    page.wait_until(&format!("$('.panel .headline').textContent !== {before:?}"));
    assert!(responders(&page.headline(".panel")) > responders(&before));
    assert!(page.text(".panel summary").contains("1 changed"));
}

#[test]
fn a_point_on_the_frontier_opens_its_rule() {
    const FRONTIER: &str = "figure[data-file='rule_frontier.svg']";
    let folder = tempfile::tempdir().unwrap();
    let page = Page::with_small_screen(folder.path());
    page.run("combine", &[("drug", RULE_DRUG)]);
    page.move_mouse(".table[data-file='rule_frontier.csv'] tbody tr:last-child", &[(0, 0)], false);
    page.wait_for(&format!("{FRONTIER} .ring"));
    let click = format!(
        "const {{ left, top }} = $({:?}).getBoundingClientRect(), picture = $({:?}).getBoundingClientRect();
         return [left - picture.left - picture.width / 2, top - picture.top - picture.height / 2].map(Math.round)",
        format!("{FRONTIER} .ring"),
        format!("{FRONTIER} .picture")
    );
    let place: (i64, i64) = serde_json::from_value(page.script(&click)).unwrap();
    page.move_mouse(&format!("{FRONTIER} .picture"), &[place], true);
    assert!(page.headline(".detail").starts_with("A sample is called sensitive"));
}
