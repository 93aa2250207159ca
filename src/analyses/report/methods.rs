//! The report's account of the data and of each analysis, from the settings that were in force.

use crate::analyses::load::{Card, InputFile, Loaded};
use crate::analyses::project::{Outcome, VERSION};
use crate::analyses::{Cohort, Entry, Study};
use crate::data::Direction;
use crate::settings::{Control, FieldSpec, Settings, Source};
use crate::text::{count, counted, list};

/// With the drug or feature, where the analysis is of one.
pub fn title(entry: Option<Entry>, outcome: &Outcome) -> String {
    let Some(entry) = entry else { return outcome.command.clone() };
    let names_one = |field: &&FieldSpec| matches!(field.control, Control::Pick(Source::Drug | Source::Feature));
    let fields = (entry.fields)();
    let subjects: Vec<&str> =
        fields.iter().filter(names_one).filter_map(|one| outcome.settings.get(one.flag)).collect();
    if subjects.is_empty() { entry.title.into() } else { format!("{}: {}", entry.title, list(&subjects, 3)) }
}

/// Its paragraphs. `entry` is `None` for an analysis that this version no longer has.
pub fn analysis(entry: Option<Entry>, outcome: &Outcome, study: Option<&Study>) -> Vec<String> {
    let settings = &outcome.settings;
    let mut paragraphs = match entry {
        Some(entry) => {
            // The sentences tell of this version's method, which may not be an earlier version's.
            let own = study.filter(|_| outcome.version == VERSION).and_then(|study| (entry.methods)(study, settings));
            vec![own.unwrap_or_else(|| entry.summary.into()), in_force("Settings", &(entry.fields)(), settings)]
        }
        None => {
            let flags = settings.iter().map(|(flag, text)| (flag, shorten(text)));
            vec!["This version of Markerlens no longer has this analysis.".into(), sentence("Settings", flags)]
        }
    };
    if outcome.version != VERSION {
        paragraphs.push(format!("This result was computed with Markerlens {}.", outcome.version));
    }
    paragraphs
}

pub fn data(loaded: &Loaded, matching: &Settings) -> Vec<String> {
    let mut paragraphs = Vec::new();
    if let Ok(study) = &loaded.study {
        paragraphs.push(cohort("The cohort", &study.main));
        paragraphs.extend(study.second.iter().map(|second| cohort("The second cohort", second)));
    }
    paragraphs.push(in_force("Matching and selection of samples", &loaded.fields, matching));
    paragraphs
}

pub fn input(input: &InputFile, card: &Card) -> Vec<String> {
    let summary = &card.summary;
    let mut lines = vec![summary.description.clone()];
    lines.extend(input.second.then(|| "In the second cohort.".into()));
    lines.extend(summary.problem.iter().map(|problem| format!("Not used: {problem}")));
    lines.push(in_force("Read with", &card.fields, &input.settings));
    lines.extend(summary.notes.iter().cloned());
    lines
}

fn cohort(name: &str, cohort: &Cohort) -> String {
    let mut features = std::collections::BTreeMap::new();
    cohort.blocks.iter().for_each(|block| *features.entry(block.assay).or_default() += block.features);
    let features = features.into_iter().map(|(assay, all)| counted(all, &format!("{} feature", assay.label())));
    let drugs = (!cohort.drugs.is_empty()).then(|| counted(cohort.drugs.len(), "drug"));
    let held: Vec<String> = [counted(cohort.samples, "sample")].into_iter().chain(drugs).chain(features).collect();
    let mut text = format!("{name} had {}.", list(&held, usize::MAX));
    if !cohort.drugs.is_empty() {
        let end = if cohort.sensitive == Direction::Low { "Lower" } else { "Higher" };
        let (gaps, cells) = (count(cohort.gaps), count(cohort.samples * cohort.drugs.len()));
        text += &format!(" {end} responses were taken as more sensitive. Of {cells} responses, {gaps} were missing.");
    }
    text
}

/// Each field that has a value, set or by default, under the words that the form has for it.
fn in_force(opening: &str, fields: &[FieldSpec], settings: &Settings) -> String {
    let value = |field: &FieldSpec| match (&field.control, settings.get(field.flag).unwrap_or(&field.text).trim()) {
        (Control::Toggle, text) => if text == "true" { "yes" } else { "no" }.into(),
        (Control::Choice(options), text) => {
            options.iter().find(|option| option.0.eq_ignore_ascii_case(text)).map_or(text, |option| option.1).into()
        }
        (_, text) => shorten(text),
    };
    sentence(opening, fields.iter().map(|field| (field.label, value(field))))
}

fn shorten(text: &str) -> String {
    list(&text.lines().collect::<Vec<_>>(), 100)
}

/// Empty if nothing has a value.
fn sentence<'a>(opening: &str, values: impl Iterator<Item = (&'a str, String)>) -> String {
    let set = values.filter(|(_, value)| !value.is_empty());
    let clauses: Vec<String> = set.map(|(label, value)| format!("{label} = {value}")).collect();
    if clauses.is_empty() { String::new() } else { format!("{opening}: {}.", clauses.join("; ")) }
}
