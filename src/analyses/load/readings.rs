//! What each file was read as, in words.

use super::assemble::Reading;
use crate::cohort::{Features, File, Responses};
use crate::read::{Axis, Role, Shape, headers};
use crate::settings::Choice;
use crate::text::{self, counted};
use crate::{Error, Result};

pub(super) enum Meaning {
    Responses(Box<Responses>),
    Features(Features),
    Other,
}

impl Meaning {
    pub fn responses(&self) -> Option<&Responses> {
        if let Self::Responses(responses) = self { Some(responses) } else { None }
    }

    pub fn features(&self) -> Option<&Features> {
        if let Self::Features(features) = self { Some(features) } else { None }
    }
}

pub(super) fn ask_direction() -> Error {
    Error::new("Choose which values mean sensitive (--sensitive): low, as for IC50, or high, as for activity area.")
}

/// `assumed` says that nothing but its shape gave the file's orientation.
pub(super) fn interpret(file: &File, assumed: bool) -> (Meaning, Reading) {
    let notes = [&file.recognised.notes[..], &file.content.notes].concat();
    let mut reading = Reading { notes, in_force: file.options.clone(), ..Reading::default() };
    reading.in_force.orientation = Some(file.orientation);
    if assumed {
        let (side, examples) = (file.orientation.name(), text::list(&file.samples().names, 3));
        reading
            .notes
            .push(format!("Nothing shows which side holds the samples. They are taken to be its {side} ({examples})."));
    }
    if [&file.content.rows, &file.content.columns]
        .iter()
        .flat_map(|axis| &axis.names)
        .any(|name| name.contains('\u{fffd}'))
    {
        reading.notes.push(
            "Some names have letters that are not UTF-8 and show as \u{fffd}. Save it as UTF-8 to mend them.".into(),
        );
    }
    let meaning = describe(file, &mut reading).unwrap_or_else(|error| {
        reading.problem = Some(error);
        Meaning::Other
    });
    (meaning, reading)
}

fn describe(file: &File, reading: &mut Reading) -> Result<Meaning> {
    let (content, layout, mut meaning) = (file.content, &file.recognised.layout, Meaning::Other);
    if layout.shape == Shape::Wide && file.role() != Role::Related {
        let (of_samples, of_items) = (headers_of(file.samples()), headers_of(file.items()));
        let notes = [
            ("Read as descriptions of the samples", of_samples),
            ("Read as descriptions and not as samples", of_items),
        ];
        reading
            .notes
            .extend(notes.iter().filter(|note| !note.1.is_empty()).map(|(what, list)| format!("{what}: {list}.")));
    }
    let size = match file.role() {
        Role::Response => {
            let mut responses = Responses::read(file)?;
            reading.notes.append(&mut responses.notes);
            (reading.in_force.sensitive, reading.in_force.scale) = (responses.sensitive, Some(responses.scale));
            reading.problem = responses.sensitive.is_none().then(ask_direction);
            let screen = &responses.screen;
            let unit = if screen.unit == "response" { String::new() } else { format!(", {}", screen.unit) };
            let size =
                format!("{} × {}{unit}", counted(screen.samples.len(), "sample"), counted(screen.drugs.len(), "drug"));
            meaning = Meaning::Responses(Box::new(responses));
            size
        }
        Role::Features => {
            let mut features = Features::read(file)?;
            reading.notes.append(&mut features.notes);
            let in_force = &mut reading.in_force;
            (in_force.assay, in_force.kind, in_force.blanks) =
                (Some(features.assay), Some(features.kind), features.blanks);
            let ask = "It marks only carriers. Choose whether a blank cell is wild type or not assayed (blanks).";
            reading.problem = features.blanks.is_none().then(|| Error::new(ask));
            let size =
                format!("{} × {}", counted(file.samples().len(), "sample"), counted(features.count(), "feature"));
            meaning = Meaning::Features(features);
            size
        }
        Role::Samples => {
            format!("{} × {}", counted(content.rows.len(), "sample"), counted(content.rows.labels.len(), "column"))
        }
        Role::Drugs
            if [headers::TARGET, headers::MECHANISM, headers::GROUP, headers::SYNONYMS, headers::DRUG_ID]
                .iter()
                .all(|&known| content.rows.find(known).is_none()) =>
        {
            let found = headers_of(&content.rows);
            crate::fail!(
                "It needs a column called target, mechanism or pathway. It has {}.",
                if found.is_empty() { "no other" } else { &found }
            )
        }
        Role::Drugs => counted(content.rows.len(), "drug"),
        Role::Related => format!("{} × {}", text::count(content.rows.len()), counted(content.columns.len(), "drug")),
        Role::GeneSets => counted(content.gene_sets.len(), "set"),
        Role::GeneList => counted(content.gene_sets[0].genes.len(), "gene"),
    };
    let plain = match &meaning {
        _ if layout.shape == Shape::Mutations => "Mutation list",
        Meaning::Features(features) if features.assay != crate::data::Assay::Other => Choice::label(features.assay),
        _ => file.role().label(),
    };
    let format = file.recognised.format.label().filter(|_| matches!(file.role(), Role::Response | Role::Features));
    reading.description = format!("{}: {size}", format.unwrap_or(plain));
    Ok(meaning)
}

fn headers_of(axis: &Axis) -> String {
    text::list(&axis.labels.iter().map(|labels| &labels.header).collect::<Vec<_>>(), 6)
}
