//! A table as an Excel workbook, with the columns of its CSV file.

use rust_xlsxwriter::{Format, Workbook, Worksheet, XlsxError};

use super::{Cell, Column, Row};
use crate::text::count;
use crate::{Error, Result};

/// Excel's limit, less the header.
const MOST_ROWS: usize = 1_048_575;
/// A workbook is built in one worker's memory.
const MOST_CELLS: usize = 2_000_000;
const MOST_LETTERS: usize = 32_767;

impl From<XlsxError> for Error {
    fn from(error: XlsxError) -> Self {
        Self::new(format!("This table cannot be saved for Excel. Download it as CSV instead. {error}"))
    }
}

pub fn most_rows(columns: &[Column]) -> usize {
    (MOST_CELLS / columns.iter().filter(|column| !column.name.is_empty()).count().max(1)).min(MOST_ROWS)
}

/// What to tell the user of a workbook that holds only so many of a table's rows.
pub fn cut_note(kept: usize, all: usize) -> Option<String> {
    (kept < all).then(|| {
        format!(
            "This workbook holds the first {} of the table's {} rows, in the order in which the table opens on screen. \
             The CSV file holds them all.",
            count(kept),
            count(all)
        )
    })
}

/// `all` is the number of rows in the whole table.
pub fn workbook(columns: &[Column], rows: &[&Row], all: usize) -> Result<Vec<u8>> {
    let mut workbook = Workbook::new();
    let (sheet, bold) = (workbook.add_worksheet(), Format::new().set_bold());
    let named = || columns.iter().enumerate().filter(|(_, column)| !column.name.is_empty()).zip(0..=u16::MAX);
    for ((index, column), place) in named() {
        sheet.write_string_with_format(0, place, &column.name, &bold)?;
        let widest = rows.iter().take(200).map(|row| row.cells[index].display().chars().count()).max().unwrap_or(0);
        sheet.set_column_width(place, (widest.max(column.name.len()) + 3).clamp(12, 60) as f64)?;
    }
    for (row, line) in rows.iter().zip(1..) {
        named().try_for_each(|((index, _), place)| write(sheet, line, place, &row.cells[index]))?;
    }
    sheet.set_freeze_panes(1, 0)?.set_name("Table")?;
    if let Some(note) = cut_note(rows.len(), all) {
        sheet.set_name(format!("First {} rows only", count(rows.len())))?;
        workbook.add_worksheet().set_name("Note")?.write_string(0, 0, note)?;
    }
    Ok(workbook.save_to_buffer()?)
}

/// Text is always written as a string, which Excel never runs as a formula.
fn write(sheet: &mut Worksheet, line: u32, place: u16, cell: &Cell) -> Result<()> {
    match (cell.number(), cell.text()) {
        (Some(number), _) if number.is_infinite() => sheet.write_string(line, place, number.to_string())?,
        (Some(number), _) => sheet.write_number(line, place, number)?,
        (_, Some(text)) if text.chars().count() > MOST_LETTERS => {
            sheet.write_string(line, place, text.chars().take(MOST_LETTERS - 1).chain(['…']).collect::<String>())?
        }
        (_, Some(text)) => sheet.write_string(line, place, text)?,
        (None, None) => sheet,
    };
    Ok(())
}
