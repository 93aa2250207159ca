//! The HTML report.

use base64::Engine;
use markerlens::analyses::Part;
use markerlens::analyses::load::load;

use super::*;

fn report(lab: &Lab, work: &Work) -> String {
    let loaded = block_on(load(&lab.session.job, &work.inputs)).unwrap();
    let file = block_on(markerlens::analyses::report::report(&lab.session.job, work, &loaded)).unwrap();
    String::from_utf8(contents(lab, &file)).unwrap()
}

#[track_caller]
fn assert_says(html: &str, phrases: &[&str]) {
    phrases.iter().for_each(|phrase| assert!(html.contains(phrase), "the report lacks {phrase:?}"));
}

#[test]
fn the_report_holds_findings_figures_tables_and_sources() {
    let lab = lab(SMALL).text("abc.txt", "abc", &[]);
    let study = block_on(load(&lab.session.job, &lab.inputs)).unwrap().study.unwrap();
    let outcome =
        |command| Outcome::new(command, settings(&[]), lab.session.run(command, &study, &settings(&[])).unwrap());
    let work = Work { results: vec![outcome("complete"), outcome("associate")], ..work(&lab, &[]) };
    let html = report(&lab, &work);
    let extent = format!("The first 20 of {} rows", scan_table(&work).rows);
    // The checksum is the first example of FIPS 180.
    let checksum = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    assert_says(
        &html,
        &[&extent, checksum, "160 samples, 30 drugs", "s13059-016-1050-9", "CAN-12-3122", project::VERSION],
    );
    assert_says(&html, &["Filled ", "significant after correction", example::TRUE_MARKER.gene]);
    for part in work.results.iter().flat_map(|outcome| &outcome.findings.parts) {
        if let Part::Figure(figure) = part {
            assert_says(&html, &[&base64::engine::general_purpose::STANDARD.encode(&figure.picture.svg)]);
        }
    }
}

#[test]
fn the_methods_follow_the_settings() {
    let lab = lab(SMALL);
    let usual = report(&lab, &usual_work(&lab));
    assert_says(&usual, &["3-fold cross-validation (seed 7)", "q &lt; 0.1 ", "first 10 principal", "the 5 drugs most"]);
    assert_says(&usual, &["Only measured responses", "at least 3 samples", "again with tissue", "Components = 10"]);
    let flags = [("preset", "paper"), ("components", "4"), ("exclude-nearest", "2"), ("bar-control", "Oxarafen")];
    let other = report(&lab, &work(&lab, &[("associate", &flags), ("controls", &[("drug", "Oxarafen")])]));
    assert_says(
        &other,
        &["first 4 principal", "the 2 drugs most", "at least 6 samples", "barred from the controls: Oxarafen"],
    );
    assert_says(&other, &["Preset = As in the paper", "Drug = Oxarafen"]);
    assert!(!other.contains("Only measured responses"));
}

#[test]
fn the_methods_of_a_rule_search_follow_its_settings() {
    let lab = lab(SMALL);
    let quick = [("drug", example::RULE_DRUG), ("max-size", "2"), ("rule-repeats", "2"), ("rule-permutations", "30")];
    let html = report(&lab, &work(&lab, &[("combine", &quick)]));
    assert_says(&html, &["Find rules: Oxarafen", "up to 2 features", "beam search", "2 repeats", "30 permutations"]);
    assert_says(&html, &["1 standard deviation or more from the mean, on the sensitive side"]);
    let other =
        [("response-scale", "quantile"), ("response-cutoff", "0.7"), ("seek", "resistance"), ("high-cutoff", "1.5")];
    let html =
        report(&lab, &work(&lab, &[("combine", &[&quick[..3], &other, &[("rule-permutations", "0")]].concat())]));
    assert_says(
        &html,
        &["past the 0.7 quantile, on the resistant side", "−1 and 1.5 standard deviations", "No permutation test"],
    );
}

#[test]
fn nothing_from_the_data_or_a_project_becomes_markup() {
    let lab = lab(SMALL);
    let project = edit_manifest(&save(&lab, &usual_work(&lab)), |manifest| {
        let hostile = || serde_json::Value::from(format!("\">{MARKUP}<script>"));
        manifest["inputs"][0]["name"] = format!("{MARKUP}.csv").into();
        ["command", "version", "headline"].iter().for_each(|field| manifest["results"][1][field] = hostile());
        ["title", "caption"].iter().for_each(|field| part(manifest, 1, "figure")[field] = hostile());
        ["label", "help"].iter().for_each(|field| part(manifest, 1, "table")["columns"][0][field] = hostile());
        manifest["results"][1]["settings"]["drug"] = hostile();
    });
    let project = repack(&project, |name, bytes| {
        bytes.extend(name.ends_with(".svg").then_some(b"<script>").into_iter().flatten())
    });
    let html = report(&lab, &open(&lab, &project).unwrap());
    assert_says(
        &html,
        &["<td>&lt;img src=x onerror=alert(1)&gt;</td>", "default-src 'none'", "no longer has this analysis"],
    );
    assert!(!html.contains("<script") && !html.contains("<img src") && !html.contains("<svg"));
    assert_eq!(html.matches("src=\"").count(), html.matches("src=\"data:image/svg+xml;base64,").count());
}
