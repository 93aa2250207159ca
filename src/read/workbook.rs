//! One sheet of an Excel workbook, as comma-separated text with a line for each row.

use std::fmt::Write;
use std::io::{Cursor, Read};

use calamine::{Data, Reader, SheetVisible, Xls, Xlsx};
use zip::ZipArchive;

use super::archive::{ZIP, damaged};
use super::stream::unpacked;
use super::{Input, first_bytes, limits};
use crate::data::names;
use crate::order::Order;
use crate::{Error, Result, fail, text};

const OLE: &[u8] = b"\xd0\xcf\x11\xe0";

pub struct Sheet {
    pub name: String,
    /// The names of all the workbook's sheets.
    pub all: Vec<String>,
    pub text: Vec<u8>,
}

/// The filled cells, with their texts in one string: a portal's workbook has millions.
#[derive(Default)]
struct Cells {
    /// Row, column, and the start and end of the text.
    places: Vec<[u32; 4]>,
    text: String,
}

impl Cells {
    fn add(&mut self, (row, column): (u32, u32), data: &Data) -> Result<()> {
        let start = self.text.len();
        // Writing to a string cannot fail.
        let _ = match data {
            Data::DateTime(date) if date.is_datetime() => {
                let (year, month, day, ..) = date.to_ymd_hms_milli();
                write!(self.text, "{year}-{month:02}-{day:02}")
            }
            Data::String(text) => self.text.write_str(&text.replace(['\r', '\n'], " ")),
            _ => write!(self.text, "{data}"),
        };
        self.places
            .extend(Some([row, column, start as u32, self.text.len() as u32]).filter(|_| self.text.len() > start));
        limits::check(self.text.len() as u64 / limits::MEGABYTE, limits::WORKBOOK_MEGABYTES, "MB in one sheet")?;
        limits::check(self.places.len() as u64, limits::TEXT_CELLS, "cells in one sheet")
    }
}

enum Book {
    New(Box<Xlsx<Cursor<Vec<u8>>>>),
    Old(Box<Xls<Cursor<Vec<u8>>>>),
}

/// The sheet of this name, or else the first visible one that holds a table. `None` if this is no workbook.
pub fn sheet(input: Input, wanted: Option<&str>) -> Result<Option<Sheet>> {
    let Some(mut book) = Book::open(input.source)? else { return Ok(None) };
    let sheets = match &book {
        Book::New(book) => book.sheets_metadata().to_vec(),
        Book::Old(book) => book.sheets_metadata().to_vec(),
    };
    let all: Vec<String> = sheets.iter().map(|sheet| sheet.name.clone()).collect();
    let candidates: Vec<usize> = match wanted.map(|wanted| (wanted, names::find(&all, wanted))) {
        Some((_, Some(index))) => vec![index],
        Some((wanted, None)) => fail!("It has no sheet called \"{wanted}\". It has {}.", text::list(&all, 10)),
        None => (0..all.len()).filter(|&index| sheets[index].visible == SheetVisible::Visible).collect(),
    };
    let mut chosen: Option<(usize, Cells)> = None;
    for index in candidates {
        let cells = book.cells(&all[index], input.progress)?;
        let rows = cells.places.chunk_by(|a, b| a[0] == b[0]);
        let is_table = rows.filter(|row| row.len() > 1).count() > 1 && !is_about(&all[index]);
        if is_table || chosen.as_ref().is_none_or(|(_, most)| cells.places.len() > most.places.len()) {
            chosen = Some((index, cells));
        }
        if is_table {
            break;
        }
    }
    let Some((index, cells)) = chosen else { fail!("The workbook has no visible sheet.") };
    Ok(Some(Sheet { name: all[index].clone(), text: as_text(cells)?, all }))
}

fn is_about(sheet: &str) -> bool {
    ["readme", "notes", "legend", "about", "info", "cover", "contents"].contains(&names::fold(sheet).as_str())
}

fn unreadable(error: impl std::fmt::Display) -> Error {
    Error::new(format!("The workbook cannot be read ({error}). Save it again as .xlsx or CSV, without a password."))
}

impl Book {
    fn open(source: Box<dyn Read + '_>) -> Result<Option<Self>> {
        let mut source = unpacked(source)?;
        let mut bytes = first_bytes(&mut source, ZIP.len())?;
        if bytes != ZIP && bytes != OLE {
            return Ok(None);
        }
        let check = |size: u64| limits::check(size / limits::MEGABYTE, limits::WORKBOOK_MEGABYTES, "MB as a workbook");
        source.take((limits::WORKBOOK_MEGABYTES as u64 + 1) * limits::MEGABYTE).read_to_end(&mut bytes)?;
        check(bytes.len() as u64)?;
        if bytes.starts_with(OLE) {
            return Ok(Some(Self::Old(Box::new(Xls::new(Cursor::new(bytes)).map_err(unreadable)?))));
        }
        let archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        check(archive.decompressed_size().unwrap_or(0).try_into().unwrap_or(u64::MAX))?;
        Ok(Some(Self::New(Box::new(Xlsx::new(archive.into_inner()).map_err(unreadable)?))))
    }

    fn cells(&mut self, sheet: &str, progress: &dyn Fn(f64)) -> Result<Cells> {
        let mut cells = Cells::default();
        match self {
            // Cell by cell, because one stray cell far from the table would make a dense range enormous.
            Self::New(book) => {
                let mut reader = match book.worksheet_cells_reader(sheet) {
                    Err(calamine::XlsxError::NotAWorksheet(_)) => return Ok(cells),
                    reader => reader.map_err(unreadable)?,
                };
                let last_row = f64::from(reader.dimensions().end.0.max(1));
                while let Some(cell) = reader.next_cell().map_err(unreadable)? {
                    cells.add(cell.get_position(), &cell.get_value().clone().into())?;
                    if cells.places.len() % 10_000 == 1 {
                        progress((f64::from(cell.get_position().0) / last_row).min(1.0));
                    }
                }
            }
            Self::Old(book) => {
                let range = book.worksheet_range(sheet).map_err(unreadable)?;
                let (top, left) = range.start().unwrap_or_default();
                for (row, column, data) in range.used_cells() {
                    cells.add((top + row as u32, left + column as u32), data)?;
                }
            }
        }
        Ok(cells)
    }
}

fn as_text(Cells { mut places, text }: Cells) -> Result<Vec<u8>> {
    places.order();
    let width = places.iter().map(|place| u64::from(place[1]) + 1).max().unwrap_or(0);
    let height = places.last().map_or(0, |place| u64::from(place[0]) + 1);
    let filled_rows = places.chunk_by(|a, b| a[0] == b[0]);
    limits::check(width.max(height / 2), limits::FEATURES, "rows or columns")?;
    limits::check(width * filled_rows.clone().count() as u64, limits::CELLS, "cells")?;
    let (mut writer, mut line) = (csv::WriterBuilder::new().flexible(true).from_writer(Vec::new()), 0);
    for row in filled_rows {
        let mut record = vec![""; width as usize];
        row.iter().for_each(|&[_, column, start, end]| record[column as usize] = &text[start as usize..end as usize]);
        (line..row[0][0]).try_for_each(|_| writer.write_record([""])).map_err(unreadable)?;
        writer.write_record(record).map_err(unreadable)?;
        line = row[0][0] + 1;
    }
    writer.into_inner().map_err(unreadable)
}
