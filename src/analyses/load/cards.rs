//! A file's card, with the controls that apply to it.

use super::assemble::Reading;
use super::files::Work;
use super::{Card, CardSummary};
use crate::data::Kind;
use crate::read::{Options, Orientation, Role, Shape};
use crate::settings::{Control, Fields};

pub(super) fn card(mut work: Work) -> Card {
    let role = work.role();
    let mut reading =
        work.reading.take().unwrap_or_else(|| Reading { in_force: work.options.clone(), ..Reading::default() });
    if work.role_is_assumed {
        reading
            .notes
            .insert(0, "Nothing in it says what it holds. It is taken for the response, as no other file is.".into());
    }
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
        options.keep_silent = Some(layout.keep_silent);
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
