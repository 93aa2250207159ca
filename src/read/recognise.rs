//! What a file is, from its first rows. Its name is only a hint.

use serde::{Deserialize, Serialize};

use super::clues::Clues;
use super::columns::Columns;
use super::head::decimal_mark;
use super::headers::{DEFAULT_ENTRY, GENE, SAMPLE};
use super::roles::Likeness;
use super::{Decimal, Format, Head, Layout, Options, Role, Shape, hints};
use crate::{Result, fail};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Recognised {
    pub layout: Layout,
    pub format: Format,
    /// Set if it may be the response, should no other file be.
    pub likeness: Option<Likeness>,
    pub notes: Vec<String>,
}

pub fn recognise(head: &Head, file_name: &str, options: &Options) -> Result<Recognised> {
    let header_row = match options.header_line {
        Some(line) => match head.rows.iter().position(|row| row.line == line as u64) {
            Some(row) => row,
            None => fail!("Line {line} is blank or past the end, so it cannot be the header."),
        },
        None => head.header_row(),
    };
    let mut layout = Layout::blank(head.dialect, options.keep_silent.unwrap_or(head.is_mocas(header_row)));
    if let Some(role) = gene_role(head, file_name, options.role) {
        if let Some(column) = GENE.find(&head.rows[header_row].cells).filter(|_| role == Role::GeneList) {
            (layout.names, layout.header_line) = (column, head.rows[header_row].line);
        }
        let layout = Layout { role, ..layout };
        return Ok(Recognised { layout, format: Format::Unknown, likeness: None, notes: Vec::new() });
    }

    let (top, body) = (&head.rows[header_row], &head.rows[header_row + 1..]);
    if top.holds_values() && options.header_line.is_none() {
        fail!("Line {} holds numbers where the names of the columns should be. Add a header line.", top.line);
    }
    if body.is_empty() {
        fail!("It has a header (line {}) and no rows below it.", top.line);
    }
    let mut header = top.cells[..top.width()].to_vec();
    if head.lacks_corner(header_row) {
        header.insert(0, String::new());
    }
    let cells = body.iter().flat_map(|row| row.cells.iter().skip(1).map(|cell| (row.line, cell.as_str())));
    let decimal = options.decimal.map_or_else(|| decimal_mark(cells), Ok);
    layout.decimal = decimal.clone().unwrap_or(Decimal::Point);
    layout.default_entry = DEFAULT_ENTRY.find(header.iter().take(200));
    layout.header_line = top.line;
    let columns = Columns::new(header, body, layout.decimal);
    let clues = Clues::gather(&columns, file_name, options)?;
    let format = if head.is_gct() { Format::Gct } else { Format::of(&columns.header, &clues.row_names) };
    if format == Format::CtrpCurves && SAMPLE.find(&columns.header).is_none() && options.sample_column.is_none() {
        fail!(
            "It names experiments and not cell lines. Add a ccl_name column, or use the CTRP matrix that DepMap offers."
        );
    }
    let (role, likeness) = options.role.map_or_else(|| clues.role(format), |role| (role, None));
    let mut notes = Vec::new();
    if head.lacks_corner(header_row) {
        notes.push(format!(
            "The header has no cell above the row names, so {} is the first column after them.",
            top.cell(0)
        ));
    }
    if header_row > 0 && !head.is_gct() && !head.rows[header_row - 1].cell(0).starts_with('#') {
        notes.push(format!("The header is on line {}; what stands above it was skipped.", top.line));
    }
    layout.role = role;
    clues.lay_out(&mut layout, options, &mut notes)?;
    if layout.shape != Shape::Mutations && role != Role::Drugs {
        decimal?;
    }
    if head.is_gct() && layout.shape == Shape::Wide {
        let stated = |position: usize| head.rows[1].cell(position).parse::<usize>().ok();
        layout.labels = (1..=stated(2).unwrap_or(1).min(columns.header.len() - 1)).collect();
        (layout.names, layout.label_rows, layout.stated_rows) = (0, stated(3).unwrap_or(0), stated(0));
    }
    for name in &options.text_columns {
        layout.labels.push(columns.named(name)?);
    }
    layout.header = columns.header;
    Ok(Recognised { layout, format, likeness, notes })
}

fn gene_role(head: &Head, file_name: &str, given: Option<Role>) -> Option<Role> {
    if given.is_some() {
        return given.filter(|role| matches!(role, Role::GeneSets | Role::GeneList));
    }
    let rows = || head.rows.iter().filter(|row| !row.cell(0).starts_with('#'));
    let described = rows().all(|row| row.width() > 2 && (row.cell(1).starts_with("http") || row.cell(1) == "na"));
    if file_name.to_lowercase().trim_end_matches(".gz").ends_with(".gmt") || described {
        return Some(Role::GeneSets);
    }
    let is_one_line =
        head.rows.len() == 1 && SAMPLE.find(&head.rows[0].cells).is_none() && !head.rows[0].cell(0).is_empty();
    let is_one_column = rows().all(|row| row.width() == 1 && row.cell(0).matches([' ', ',', ';']).count() < 3);
    (is_one_line && hints::look_like_genes(&head.rows[0].cells) || is_one_column).then_some(Role::GeneList)
}
