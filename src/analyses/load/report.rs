//! Which samples and drugs matched, and which were left out.

use super::MATCH_COMMAND;
use crate::analyses::Findings;
use crate::cohort::{Assembly, Choices, File, How, Joined, Outcome, suggest};
use crate::export::{Cell, Column, Row, Table, Tone};
use crate::jobs::Workspace;
use crate::order::Order;
use crate::read::{Blanks, Role};
use crate::row;
use crate::settings::Link;
use crate::text::{self, count, counted};

pub(super) struct Report<'a> {
    choices: &'a Choices,
    findings: Findings,
    overlap: Vec<Row>,
    /// Each with its urgency.
    names: Vec<(usize, Row)>,
    used_matches: usize,
    cohort: Tally,
}

/// Of the cohort that is being added.
#[derive(Default)]
struct Tally {
    second: bool,
    feature_files: usize,
    /// For each sample, how many feature files list it, and how many have values for it.
    listed: Vec<usize>,
    valued: Vec<usize>,
}

/// In order of urgency.
#[derive(Clone, Copy)]
enum Status {
    Ambiguous,
    Repeated,
    Suggested,
    Manual,
    Missing,
    Alias,
    Spelling,
    Unmatched,
}

impl Status {
    fn badge(self) -> Cell {
        let (text, tone) = match self {
            Self::Ambiguous => ("ambiguous", Tone::Bad),
            Self::Repeated => ("duplicated", Tone::Bad),
            Self::Suggested | Self::Unmatched => ("unmatched", Tone::Plain),
            Self::Manual => ("matched by you", Tone::New),
            Self::Missing => ("not in this file", Tone::Caution),
            Self::Alias => ("matched by alias", Tone::Good),
            Self::Spelling => ("matched by spelling", Tone::Good),
        };
        Cell::Badge(text.into(), tone)
    }

    fn of(outcome: Outcome) -> Option<Self> {
        Some(match outcome {
            Outcome::Matched(_, How::Exact) => return None,
            Outcome::Matched(_, How::Manual) => Self::Manual,
            Outcome::Matched(_, How::Spelling) => Self::Spelling,
            Outcome::Matched(_, How::Alias) => Self::Alias,
            Outcome::Unmatched => Self::Unmatched,
            Outcome::Ambiguous(_) => Self::Ambiguous,
            Outcome::Repeated => Self::Repeated,
        })
    }
}

impl<'a> Report<'a> {
    pub fn new(choices: &'a Choices) -> Self {
        Self {
            choices,
            findings: Findings::default(),
            overlap: Vec::new(),
            names: Vec::new(),
            used_matches: 0,
            cohort: Tally::default(),
        }
    }

    pub fn begin(&mut self, assembly: &Assembly, second: bool, response: Option<&str>) {
        let samples = assembly.screen.samples.len();
        self.cohort = Tally { second, feature_files: 0, listed: vec![0; samples], valued: vec![0; samples] };
        if let Some(name) = response {
            let all = assembly.all_samples.len();
            self.overlap.push(row![self.file_name(name), "samples", all, samples, all - samples, 0usize]);
        }
    }

    /// Returns notes for the file's card.
    pub fn add(&mut self, assembly: &Assembly, file: &File, joined: &Joined) -> Vec<String> {
        self.used_matches +=
            joined.outcomes.iter().filter(|outcome| matches!(outcome, Outcome::Matched(_, How::Manual))).count();
        match file.role() {
            Role::Features | Role::Samples => self.add_samples(assembly, file, &joined.outcomes),
            _ if joined.outcomes.is_empty() => Vec::new(),
            _ => self.add_drugs(&assembly.screen.drugs, file, &joined.outcomes),
        }
    }

    fn add_samples(&mut self, assembly: &Assembly, file: &File, outcomes: &[Outcome]) -> Vec<String> {
        let (axis, samples, name) = (file.samples(), &assembly.screen.samples, self.file_name(file.name));
        let is_features = file.role() == Role::Features;
        let mut is_listed = vec![false; samples.len()];
        for (entry, position) in outcomes
            .iter()
            .enumerate()
            .filter_map(|(entry, outcome)| Some((entry, assembly.positions[outcome.position()?]?)))
        {
            is_listed[position] = true;
            let has_values = is_features
                && (axis.spreads[entry].known > 0
                    || file.items().is_empty()
                    || file.options.blanks == Some(Blanks::WildType));
            self.cohort.listed[position] += usize::from(is_features);
            self.cohort.valued[position] += usize::from(has_values);
        }
        self.cohort.feature_files += usize::from(is_features);
        let missing: Vec<&String> =
            samples.iter().zip(is_listed).filter(|(_, listed)| !listed).map(|(name, _)| name).collect();
        let with = |test: &dyn Fn(Outcome) -> bool| -> Vec<&String> {
            axis.names.iter().zip(outcomes).filter(|(_, outcome)| test(**outcome)).map(|(name, _)| name).collect()
        };
        let unplaced = with(&|outcome| outcome.position().is_none());
        let mut suggestions = suggest(&unplaced, &missing).into_iter();
        for (entry, &outcome) in outcomes.iter().enumerate() {
            let alike = if outcome.position().is_none() { suggestions.next().flatten() } else { None };
            let suggestion =
                if let Outcome::Ambiguous(sample) = outcome { Some(&assembly.all_samples[sample]) } else { alike };
            let Some(status) = Status::of(outcome) else { continue };
            let is_repeated = outcome == Outcome::Repeated;
            let own = &axis.names[entry];
            let numbered = (is_repeated && suggestion.is_some())
                .then(|| format!("{own} #{}", axis.names[..=entry].iter().filter(|name| *name == own).count()));
            let partner = outcome.position().map(|sample| &assembly.all_samples[sample]);
            // A sample table lists many samples that were never screened, which is no loss.
            if is_features || suggestion.is_some() || !matches!(status, Status::Unmatched | Status::Repeated) {
                self.add_name(&name, numbered.as_ref().unwrap_or(own), status, partner, suggestion);
            }
        }
        missing.iter().for_each(|sample| self.add_name(&name, sample, Status::Missing, None, None));
        let matched = samples.len() - missing.len();
        self.overlap.push(row![&name, "samples", axis.len(), matched, axis.len() - matched, missing.len()]);

        let mut notes =
            vec![format!("It has {} of the cohort's {}.", count(matched), counted(samples.len(), "sample"))];
        if !missing.is_empty() && matched > 0 {
            notes[0] += &format!(" It lacks {}.", text::list(&missing, 4));
        }
        let mut doubtful =
            with(&|outcome| matches!(outcome, Outcome::Ambiguous(_)) || outcome == Outcome::Repeated && is_features);
        doubtful.dedup();
        if !doubtful.is_empty() {
            let names = text::list(&doubtful, 8);
            self.findings.warning(format!(
                "{name}: left out, as each is there twice or could be more than one sample: {names}."
            ));
        }
        notes
    }

    fn add_drugs(&mut self, drugs: &[String], file: &File, outcomes: &[Outcome]) -> Vec<String> {
        let (entries, name) = (&file.content.rows.names, self.file_name(file.name));
        let missing: Vec<&String> = drugs
            .iter()
            .zip(outcomes)
            .filter(|(_, outcome)| outcome.position().is_none())
            .map(|(drug, _)| drug)
            .collect();
        let mut is_used = vec![false; entries.len()];
        for (drug, outcome) in drugs.iter().zip(outcomes) {
            let Some(row) = outcome.position() else { continue };
            is_used[row] = true;
            if let Some(status) = Status::of(*outcome).filter(|_| entries[row] != *drug) {
                self.add_name(&name, &entries[row], status, Some(drug), None);
            }
        }
        let unused: Vec<&String> =
            entries.iter().zip(is_used).filter(|(_, used)| !used).map(|(entry, _)| entry).collect();
        for (drug, suggestion) in missing.iter().zip(suggest(&missing, &unused)) {
            self.add_name(&name, drug, Status::Missing, None, None);
            suggestion.into_iter().for_each(|entry| self.add_name(&name, entry, Status::Unmatched, None, Some(drug)));
        }
        let matched = drugs.len() - missing.len();
        self.overlap.push(row![&name, "drugs", entries.len(), matched, unused.len(), missing.len()]);
        let lacking =
            if missing.is_empty() { String::new() } else { format!(" It lacks {}.", text::list(&missing, 4)) };
        if matched == 0 && !self.cohort.second {
            self.findings.warning(format!("{name} names none of the screen's drugs, so it has no effect."));
        }
        vec![format!("It has {} of the screen's {}.{lacking}", count(matched), counted(drugs.len(), "drug"))]
    }

    fn add_name(
        &mut self,
        file: &str,
        name: &str,
        status: Status,
        partner: Option<&String>,
        suggestion: Option<&String>,
    ) {
        let mut row = row![file, name, status.badge(), partner, suggestion];
        if let Some(suggestion) = suggestion {
            let lines = [&self.choices.matches[..], &[format!("{name} = {suggestion}")]].concat();
            row = row.link(Link::to(MATCH_COMMAND).with(Choices::MATCH, lines.join("\n")));
        }
        let is_offer = suggestion.is_some() && matches!(status, Status::Unmatched);
        self.names.push((if is_offer { Status::Suggested } else { status } as usize, row));
    }

    pub fn end(&mut self, assembly: &Assembly) {
        let (screen, Tally { second, feature_files, listed, valued }) = (&assembly.screen, &self.cohort);
        let in_all = |counts: &[usize]| counts.iter().filter(|&count| count == feature_files).count();
        let (listed, valued) = (in_all(listed), in_all(valued));
        let drugs = if screen.drugs.is_empty() { "no responses".into() } else { counted(screen.drugs.len(), "drug") };
        let cohort = if *second { " The second cohort" } else { "The cohort" };
        let mut sentence = format!("{cohort} has {} and {drugs}", counted(screen.samples.len(), "sample"));
        if *feature_files > 0 {
            let files = if *feature_files == 1 { "the feature file" } else { "every feature file" };
            sentence +=
                &format!("; {} of the samples {} in {files}", count(listed), if listed == 1 { "is" } else { "are" });
        }
        if valued < listed {
            sentence += &format!(", {} with values of every kind", count(valued));
        }
        self.findings.headline += &(sentence + ".");
        if let Some((column, tissue)) =
            assembly.tissue_column.as_ref().zip(assembly.annotations.tissue.as_ref()).filter(|_| !second)
        {
            let (tissues, known) =
                (counted(tissue.levels.len(), "tissue"), counted(tissue.codes.iter().flatten().count(), "sample"));
            self.findings.text(format!("Tissue comes from \"{column}\": {tissues}, known for {known}."));
        } else if !second && !assembly.annotations.columns.is_empty() && self.choices.restrict.is_empty() {
            self.findings.text("No annotation gives two or more tissues. If one does, choose it (--tissue-column).");
        }
    }

    pub fn finish(mut self, workspace: &Workspace) -> Option<Findings> {
        if self.findings.headline.is_empty() {
            return None;
        }
        if self.used_matches < self.choices.matches.iter().filter(|line| !line.ends_with('=')).count() {
            self.findings.warning(
                "A manual match was not used. Write it as \"name in a file = name in the response\", spelt exactly.",
            );
        }
        let columns = [
            ("file", "File"),
            ("of", "Of"),
            ("in_file", "In the file"),
            ("matched", "In the cohort"),
            ("left_out", "Left out"),
            ("lacking", "Lacking"),
        ];
        let overlap = Table::new(columns.map(|(name, label)| Column::new(name, label)), self.overlap);
        self.findings.table(workspace, "overlap", "Overlap of the files", overlap);
        if !self.names.is_empty() {
            let columns = [("file", "File"), ("name", "Name"), ("status", "Status"), ("matched_to", "Matched to")];
            let suggestion =
                Column::new("suggestion", "Click to match with").help("A likely partner that is still free.");
            self.names.order_by_key(|(urgency, _)| *urgency);
            let columns = columns.map(|(name, label)| Column::new(name, label)).into_iter().chain([suggestion]);
            let table = Table::new(columns, self.names.into_iter().map(|(_, row)| row));
            self.findings.table(workspace, "matching", "Names without an exact match", table);
        }
        Some(self.findings)
    }

    fn file_name(&self, name: &str) -> String {
        if self.cohort.second { format!("{name} (second cohort)") } else { name.into() }
    }
}
