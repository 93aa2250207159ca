//! What each file was read as, in words and as settings.

use super::assemble::Reading;
use super::files::Work;
use super::{Card, CardSummary};
use crate::cohort::{Features, File, Responses};
use crate::data::Kind;
use crate::read::{Axis, Options, Orientation, Role, Shape, headers};
use crate::settings::{Choice, Control, Fields};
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
            if [headers::TARGET, headers::MECHANISM, headers::DRUG_ID]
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

pub(super) fn card(mut work: Work) -> Card {
    let role = work.role();
    let reading =
        work.reading.take().unwrap_or_else(|| Reading { in_force: work.options.clone(), ..Reading::default() });
    let (preview, sheets) = work.peeked.map(|peeked| (peeked.preview, peeked.sheets)).unwrap_or_default();
    let layout = work.recognised.map(|found| found.1.layout);
    let mut options = Options {
        role,
        sheet: sheets.as_ref().map(|sheets| sheets.0.clone()).or(work.options.sheet),
        ..reading.in_force
    };
    if let Some(layout) = layout.as_ref().filter(|layout| layout.shape != Shape::Lines) {
        let name = |column: usize| Some(column_name(&layout.header, column));
        (options.shape, options.decimal, options.separator) =
            (Some(layout.shape), Some(layout.decimal), Some(layout.separator()));
        (options.name_column, options.sample_column) = (name(layout.names), name(layout.names));
        (options.item_column, options.value_column) = (name(layout.items), name(layout.values));
        options.header_line = Some(layout.header_line as usize);
        if layout.shape == Shape::Table {
            options.orientation = Some(if layout.transposed { Orientation::Columns } else { Orientation::Rows });
        }
    }

    let shape = layout.as_ref().map(|layout| layout.shape);
    let is = |wanted: &[Shape]| shape.is_none_or(|shape| wanted.contains(&shape));
    let (is_response, is_features) = (role == Some(Role::Response), role == Some(Role::Features));
    let applies = |flag: &str| match flag {
        "role" => true,
        "sensitive" | "scale" => is_response,
        "assay" => is_features,
        "kind" => is_features && shape != Some(Shape::Mutations),
        "blanks" => is_features && options.kind == Some(Kind::Binary) && shape != Some(Shape::Mutations),
        "keep-silent" => is_features && options.assay == Some(crate::data::Assay::Mutation),
        "sheet" => {
            sheets.as_ref().is_some_and(|sheets| sheets.1.len() > 1) || sheets.is_none() && options.sheet.is_some()
        }
        "separator" => sheets.is_none() && shape != Some(Shape::Lines),
        "shape" => is_response || is_features || shape.is_none(),
        "orientation" => shape == Some(Shape::Wide) && role != Some(Role::Related) || role == Some(Role::Samples),
        "value-column" => is(&[Shape::Long]),
        "sample-column" | "item-column" => is(&[Shape::Long, Shape::Mutations]),
        "name-column" => is(&[Shape::Wide, Shape::Table]),
        "text-columns" => is(&[Shape::Wide]),
        _ => shape != Some(Shape::Lines),
    };
    let mut fields = options.clone().specs();
    fields.retain(|field| applies(field.flag));
    let header = layout.map(|layout| layout.header).unwrap_or_default();
    for field in &mut fields {
        let names: Vec<String> = match field.flag {
            "sheet" => sheets.iter().flat_map(|sheets| sheets.1.clone()).collect(),
            flag if flag.ends_with("-column") => {
                (0..header.len().min(200)).map(|column| column_name(&header, column)).collect()
            }
            _ => Vec::new(),
        };
        if !names.is_empty() {
            field.control = Control::OneOf(names);
        }
        field.primary |= field.flag == "blanks" && field.text.is_empty();
    }
    let problem = work.problem.or(reading.problem).map(|problem| problem.within(&work.input.file.name));
    Card { summary: CardSummary { description: reading.description, preview, notes: reading.notes, problem }, fields }
}

/// A column without a header goes by its number.
fn column_name(header: &[String], column: usize) -> String {
    if header[column].is_empty() { (column + 1).to_string() } else { header[column].clone() }
}
