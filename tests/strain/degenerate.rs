//! Degenerate data gets an answer or a reason from every analysis.

use std::collections::BTreeSet;

use futures::executor::block_on;
use markerlens::Result;
use markerlens::analyses::load::load;
use markerlens::analyses::project::{self, Outcome, Work};
use markerlens::analyses::report::report;
use markerlens::analyses::tables::Query;
use markerlens::analyses::{Findings, Part, Place, catalogue, find};
use markerlens::settings::Link;

use crate::simulated::{Data, SAMPLES};
use crate::support::Lab;
use crate::{assert_none, quick};

type Case = (&'static str, fn(&mut Data));

const GAP: f64 = f64::NAN;

const SCREENS: &[Case] = &[
    ("one drug", |data| data.response.columns.truncate(1)),
    ("four drugs", |data| data.response.columns.truncate(4)),
    ("five samples", |data| data.response.keep_samples(&[0, 1, 2, 3, 4])),
    ("one sample", |data| data.response.keep_samples(&[0])),
    ("a constant drug", |data| data.response.edit(|_, drug, value| if drug == 0 { 0.1 } else { value })),
    ("one drug that varies", |data| data.response.edit(|_, drug, value| if drug > 0 { 0.1 } else { value })),
    ("constant drugs", |data| data.response.edit(|_, _, value| 0.1 + 0.0 * value)),
    ("copies of one drug", |data| {
        let first = data.response.columns[0].1.clone();
        data.response.edit(|sample, _, _| first[sample]);
    }),
    ("empty rows and columns", |data| {
        for matrix in [&mut data.response, &mut data.mutations, &mut data.expression] {
            matrix.edit(|sample, column, value| if sample == 7 || column == 2 { GAP } else { value });
        }
    }),
    ("a drug measured once", |data| {
        data.response.edit(|at, drug, value| if drug == 0 && at > 0 { GAP } else { value })
    }),
    ("drugs that share no sample", |data| {
        data.response.edit(|at, drug, value| if at % 9 == drug { value } else { GAP })
    }),
    ("no responders", |data| data.response.edit(|sample, _, _| if sample < 2 { 9.0 } else { 5.0 })),
    ("a response that is a feature", |data| {
        let carriers = data.mutations.columns[0].1.clone();
        data.response.edit(|sample, drug, value| if drug == 0 { -carriers[sample] } else { value });
    }),
];

const FEATURES: &[Case] = &[
    ("no overlap", |data| data.response.samples.iter_mut().for_each(|name| name.insert_str(0, "OTHER"))),
    ("assays that share no sample", |data| {
        data.mutations.edit(|sample, _, value| if sample < 30 { value } else { GAP });
        data.expression.edit(|sample, _, value| if sample < 30 { GAP } else { value });
    }),
    ("features that are a covariate", |data| {
        data.ages = data.mutations.columns[0].1.clone();
        data.expression.edit(|sample, _, _| 7.5 + data.ages[sample]);
    }),
    ("features that are tissue", |data| {
        data.mutations.edit(|sample, gene, _| f64::from(sample % 3 == gene % 3));
        data.expression.edit(|sample, gene, _| 0.1 + ((sample + gene) % 3) as f64);
    }),
    ("constant features", |data| {
        data.mutations.edit(|_, gene, _| (gene % 2) as f64);
        data.expression.edit(|_, _, _| 0.1);
    }),
    ("one tissue", |data| data.tissues.fill(0)),
    ("a tissue for each sample", |data| data.tissues = (0..SAMPLES).collect()),
    ("one mutation", |data| {
        data.mutations.columns.truncate(1);
        data.expression.columns.clear();
    }),
    ("one gene", |data| {
        data.mutations.columns.clear();
        data.expression.columns.truncate(1);
    }),
    ("scattered gaps", |data| data.expression.edit(|at, gene, value| if at * 7 % 29 == gene { GAP } else { value })),
];

const MAGNITUDES: &[Case] = &[
    ("a response of 1e300", |data| data.response.columns[0].1[0] = 1e300),
    ("responses near 1e14", |data| data.response.edit(|_, _, value| value * 1e14)),
    ("responses near 1e-14", |data| data.response.edit(|_, _, value| value * 1e-14)),
    ("a drug near 1e-300", |data| data.response.edit(|_, drug, value| if drug == 0 { value * 1e-300 } else { value })),
    ("features near 1e13", |data| data.expression.edit(|_, _, value| value * 1e13)),
    ("features near 1e30", |data| data.expression.edit(|_, _, value| value * 1e30)),
    ("features near 1e300", |data| data.expression.edit(|_, _, value| value * 1e300)),
    ("features near 1e-30", |data| data.expression.edit(|_, _, value| value * 1e-30)),
    ("features near 1e-300", |data| data.expression.edit(|_, _, value| value * 1e-300)),
    ("a covariate near 1e300", |data| data.ages.iter_mut().for_each(|age| *age *= 1e300)),
];

fn lab(bend: fn(&mut Data)) -> Lab {
    let mut data = Data::new(1);
    bend(&mut data);
    data.lab()
}

fn is_broken(text: &str) -> bool {
    let mut words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '–');
    text.contains("internal error") || words.any(|word| matches!(word, "NaN" | "inf" | "–"))
}

/// All that is read as sentences.
fn wording(findings: &Findings) -> Vec<String> {
    let words = findings.parts.iter().flat_map(|part| match part {
        Part::Heading(text) | Part::Text(text) | Part::Warning(text) => vec![text.clone()],
        Part::Facts(facts) => facts.iter().map(|(label, value)| format!("{label}: {value}")).collect(),
        Part::Figure(figure) => {
            let drawn = figure.picture.svg.contains("NaN").then(|| format!("NaN in {}", figure.file_name));
            [figure.title.clone(), figure.caption.clone()].into_iter().chain(drawn).collect()
        }
        _ => Vec::new(),
    });
    words.chain([findings.headline.clone()]).collect()
}

#[derive(Default)]
struct Tour {
    answers: Vec<Outcome>,
    faults: Vec<String>,
}

impl Tour {
    /// Runs every analysis, saves its tables, and opens the pane that the first row of each leads to.
    fn of(lab: &Lab) -> Self {
        let mut tour = Self::default();
        let study = match lab.session.study(&lab.inputs) {
            Ok(study) => study,
            Err(reason) => {
                return Self {
                    faults: Vec::from_iter(is_broken(&reason.to_string()).then(|| reason.to_string())),
                    ..tour
                };
            }
        };
        let mut waiting: Vec<_> = catalogue().iter().map(|entry| (Link::to(entry.command), true)).collect();
        while let Some((link, leads_on)) = waiting.pop() {
            let mut settings = quick();
            settings.apply(&link);
            let said = lab.session.run(&link.command, &study, &settings).and_then(|findings| {
                let panes = save_tables(lab, &findings)?;
                waiting.extend(panes.into_iter().filter(|_| leads_on).map(|pane| (pane, false)));
                let said = wording(&findings);
                tour.answers.push(Outcome::new(&link.command, settings, findings));
                Ok(said)
            });
            let said = said.unwrap_or_else(|reason| vec![reason.to_string()]);
            let broken = said.into_iter().filter(|text| is_broken(text));
            tour.faults.extend(broken.map(|text| format!("{}: {text}", link.command)));
        }
        tour
    }
}

/// Returns the links of the tables' first rows that open a pane.
fn save_tables(lab: &Lab, findings: &Findings) -> Result<Vec<Link>> {
    let (job, mut links) = (&lab.session.job, Vec::new());
    for table in findings.tables() {
        lab.session.save(table, &mut std::io::sink())?;
        let selection = block_on(table.select(job, Query::default()))?;
        links.extend(block_on(table.page(job, selection, 0..1))?.into_iter().filter_map(|row| row.link));
    }
    links.retain(|link| find(&link.command).is_some_and(|entry| entry.place == Place::Detail));
    Ok(links)
}

fn assert_sound(cases: &[Case]) {
    let faults = cases
        .iter()
        .flat_map(|&(name, bend)| Tour::of(&lab(bend)).faults.into_iter().map(move |fault| format!("{name}, {fault}")));
    assert_none(&faults.collect::<Vec<_>>());
}

/// Without this, a setting that an analysis refuses would excuse it from every case.
#[test]
fn every_analysis_answers_on_ordinary_data() {
    let tour = Tour::of(&lab(|_| ()));
    assert_none(&tour.faults);
    let answered: BTreeSet<&str> = tour.answers.iter().map(|answer| answer.command.as_str()).collect();
    let silent: Vec<_> = catalogue().iter().map(|entry| entry.command).filter(|one| !answered.contains(one)).collect();
    assert!(silent.is_empty(), "{silent:?}");
}

#[test]
fn odd_screens_get_an_answer_or_a_reason() {
    assert_sound(SCREENS);
}

#[test]
fn odd_features_get_an_answer_or_a_reason() {
    assert_sound(FEATURES);
}

#[test]
fn odd_magnitudes_get_an_answer_or_a_reason() {
    assert_sound(MAGNITUDES);
}

#[test]
fn responses_of_absurd_size_are_refused_on_loading() {
    for factor in [1e300, 1e30, 1e-30, 1e-300] {
        let mut data = Data::new(1);
        data.response.edit(|_, _, value| value * factor);
        let reason = data.lab().try_run("complete", &[]).unwrap_err().to_string();
        assert!(reason.contains("Change the units"), "{factor:e}: {reason}");
    }
}

#[test]
fn rounding_error_is_not_taken_for_variation() {
    let lab = lab(|data| data.response.edit(|_, _, value| 0.1 + 0.0 * value));
    for command in ["components", "drivers", "gsea", "signature"] {
        assert!(lab.session.run(command, &lab.study(), &quick()).is_err(), "{command}");
    }
    assert_eq!(lab.run("complete", &[]).fact("Median correlation per drug"), None);
}

#[test]
fn the_results_of_five_samples_make_a_project_and_a_report() {
    let lab = lab(|data| data.response.keep_samples(&[0, 1, 2, 3, 4]));
    let mut results = Tour::of(&lab).answers;
    results.sort_by_key(|result| result.command.clone());
    results.dedup_by_key(|result| result.command.clone());
    assert!(results.len() >= 3);
    let (job, work) = (&lab.session.job, Work { inputs: lab.inputs.clone(), settings: quick(), results });
    let (mut saved, mut page) = (Vec::new(), Vec::new());
    lab.session.save_project(&work, &mut saved).unwrap();
    let opened = block_on(project::open(job, lab.session.threads.add_bytes("five.markerlens", &saved[..]))).unwrap();
    let words = |work: &Work| work.results.iter().map(|result| wording(&result.findings)).collect::<Vec<_>>();
    assert_eq!(words(&opened), words(&work));
    let file = block_on(report(job, &work, &block_on(load(job, &lab.inputs)).unwrap())).unwrap();
    lab.session.copy(&file, &mut page).unwrap();
    let page = String::from_utf8(page).unwrap();
    assert!(page.contains("Drug0") && !page.contains("NaN"));
}
