//! Which side of each matrix holds the samples.

use rustc_hash::FxHashSet;

use super::File;
use super::directory::names_in;
use super::pairing::stem;
use crate::read::{Axis, Format, Orientation, Role, Shape, headers, hints};

/// Sets each file's orientation. True is returned for those where it rests on nothing but the shape of the matrix.
pub fn orient(files: &mut [File]) -> Vec<bool> {
    let mut settled: Vec<Option<Orientation>> = files.iter().map(stated).collect();
    let sides: Vec<[FxHashSet<String>; 2]> =
        files.iter().map(|file| [&file.content.rows, &file.content.columns].map(keys)).collect();
    let has_samples = |file: &File| matches!(file.role(), Role::Response | Role::Features | Role::Samples);
    // How many names each side of a file shares with a side of another that may hold samples. Two feature files also
    // share genes, and two screens share drugs, so a file of the same role counts only once it is settled.
    let overlap = |own: usize, settled: &[Option<Orientation>]| {
        let others = (0..files.len()).filter(|&other| other != own && has_samples(&files[other]));
        let candidates = others.flat_map(|other| match settled[other] {
            Some(side) => &sides[other][side as usize..=side as usize],
            None if files[other].role() == files[own].role() => &[],
            None => &sides[other][..],
        });
        let shared = |side: &FxHashSet<String>| {
            let counts =
                candidates.clone().map(|theirs| (side.intersection(theirs).count(), side.len().min(theirs.len())));
            counts.filter(|(shared, smaller)| 10 * shared >= *smaller).map(|(shared, _)| shared).max().unwrap_or(0)
        };
        clearly_more(shared(&sides[own][0]), shared(&sides[own][1]))
    };
    // Names that speak for one side in several ways come before any overlap, and a single hint after it.
    for margin in [Some(4), None, Some(1), None] {
        for own in 0..files.len() {
            let found = || margin.map_or_else(|| overlap(own, &settled), |margin| by_names(&files[own], files, margin));
            settled[own] = settled[own].or_else(found);
        }
    }
    for (file, settled) in files.iter_mut().zip(&settled) {
        file.orientation = settled.unwrap_or_else(|| by_shape(file));
    }
    settled.iter().map(Option::is_none).collect()
}

fn keys(axis: &Axis) -> FxHashSet<String> {
    if axis.len() > crate::read::limits::SAMPLES {
        return FxHashSet::default();
    }
    names_in(axis)
        .iter()
        .flat_map(|names| [&names.own].into_iter().chain(&names.aliases))
        .map(|name| stem(name))
        .collect()
}

fn clearly_more(rows: usize, columns: usize) -> Option<Orientation> {
    let sides = [(rows > 2 * columns, Orientation::Rows), (columns > 2 * rows, Orientation::Columns)];
    sides.into_iter().find(|side| side.0).map(|side| side.1)
}

fn stated(file: &File) -> Option<Orientation> {
    match (file.recognised.layout.shape, file.recognised.format) {
        (Shape::Long | Shape::Mutations, _) => Some(Orientation::Columns),
        (Shape::Table | Shape::Lines, _) => Some(Orientation::Rows),
        _ if file.role() == Role::Related => Some(Orientation::Rows),
        (_, Format::Gct | Format::Treatments) => file.options.orientation.or(Some(Orientation::Columns)),
        _ => file.options.orientation,
    }
}

fn by_names(file: &File, files: &[File], margin: usize) -> Option<Orientation> {
    let tables = files.iter().filter(|other| matches!(other.role(), Role::Drugs | Role::Related));
    let drugs: FxHashSet<String> = tables.flat_map(|table| &table.content.rows.names).map(|name| stem(name)).collect();
    let of_samples = |axis: &Axis| {
        2 * usize::from(hints::look_like_samples(&axis.names)) + usize::from(headers::SAMPLE.has(&axis.header))
    };
    let of_items = |axis: &Axis| {
        let by_header = [headers::GENE, headers::GENE_ID, headers::DRUG, headers::DRUG_ID]
            .iter()
            .any(|list| list.has(&axis.header));
        let in_table =
            !drugs.is_empty() && 2 * axis.names.iter().filter(|name| drugs.contains(&stem(name))).count() > axis.len();
        let by_name = in_table || hints::look_like_drugs(&axis.names) || hints::look_like_genes(&axis.names);
        2 * usize::from(by_name) + usize::from(by_header)
    };
    let (rows, columns) = (&file.content.rows, &file.content.columns);
    let lone_line = |axis: &Axis, other: &Axis| usize::from(axis.len() <= 1 && other.len() > 1);
    let for_rows = of_samples(rows) + of_items(columns) + lone_line(columns, rows);
    let for_columns = of_samples(columns) + of_items(rows) + lone_line(rows, columns);
    clearly_more(for_rows.saturating_sub(for_columns), for_columns.saturating_sub(for_rows))
        .filter(|_| for_rows.abs_diff(for_columns) >= margin)
}

/// A screen usually has more samples than drugs, and a profile more features than samples.
fn by_shape(file: &File) -> Orientation {
    let is_tall = file.content.rows.len() >= file.content.columns.len();
    if is_tall == (file.role() == Role::Response) { Orientation::Rows } else { Orientation::Columns }
}
