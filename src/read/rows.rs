//! Delimited text, row by row.

use std::borrow::Cow;
use std::io::{Cursor, Read};
use std::rc::Rc;

use csv::{ByteRecord, ReaderBuilder, Terminator};
use serde::{Deserialize, Serialize};

use super::cell::Cell;
use super::stream::Gauge;
use super::{Input, Layout, Separator, Shape, cell, headers};
use crate::{Error, Result, fail};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Dialect {
    pub separator: Separator,
    /// A line feed, or the carriage return of old Macs.
    pub line_end: u8,
}

/// The rows that are not blank.
pub struct Rows<'a> {
    reader: csv::Reader<Box<dyn Read + 'a>>,
    dialect: Dialect,
    gauge: Rc<Gauge>,
    /// The present row.
    pub cells: ByteRecord,
    pub line: u64,
}

impl<'a> Rows<'a> {
    pub fn new(text: Box<dyn Read + 'a>, dialect: Dialect, gauge: Rc<Gauge>) -> Self {
        // With every line ended alike, the reader's position gives line numbers that an editor would show.
        let text: Box<dyn Read> = Box::new(text.chain(Cursor::new([dialect.line_end])));
        let reader = ReaderBuilder::new()
            .delimiter(dialect.separator.byte())
            .terminator(Terminator::Any(dialect.line_end))
            .has_headers(false)
            .flexible(true)
            .buffer_capacity(1 << 18)
            .from_reader(text);
        Self { reader, dialect, gauge, cells: ByteRecord::new(), line: 0 }
    }

    /// The rows below the header.
    pub fn open(input: Input<'a>, layout: &Layout) -> Result<Self> {
        let (text, gauge) = input.text()?;
        let mut rows = Self::new(text, layout.dialect, gauge);
        while rows.line < layout.header_line && rows.advance()? {}
        Ok(rows)
    }

    pub fn advance(&mut self) -> Result<bool> {
        loop {
            if !self.reader.read_byte_record(&mut self.cells).map_err(|error| Error::new(error.to_string()))? {
                return Ok(false);
            }
            self.gauge.bytes_in_line.set(0);
            let (before, position) = (self.line, self.reader.position());
            self.line = if self.dialect.line_end == b'\n' { position.line() - 1 } else { position.record() };
            if self.line > before + 1 {
                self.check_quotes()?;
            }
            if self.cells.iter().any(|bytes| !cell::text(bytes).is_empty()) {
                return Ok(true);
            }
        }
    }

    /// Moves to the next row of data, past comments, rules, repeats of the header and totals, which go to `skipped`.
    pub fn next_data(&mut self, layout: &Layout, skipped: &mut Skipped) -> Result<bool> {
        while self.advance()? {
            let name = self.text(layout.names);
            let first = self.text(0);
            let alone = || (1..self.cells.len()).all(|column| self.text(column).is_empty());
            let is_remark = first.starts_with('#') && !cell::is_missing(&first) || self.cells.len() == 1;
            let is_rule = || self.cells.iter().flatten().all(|byte| b"-=_ \r".contains(byte));
            let is_header = || (0..layout.header.len()).all(|column| self.text(column) == layout.header[column]);
            let is_total = |text: &str| headers::SUMMARY.spells(text.trim_end_matches(':'));
            if is_remark && layout.header.len() > 1 && alone() || is_rule() || is_header() {
                skipped.remarks.add(self.line);
            } else if is_total(&name) || is_total(&first) {
                skipped.totals.add(self.line);
            } else if layout
                .default_entry
                .is_some_and(|column| Cell::of(&self.text(column), layout.decimal) == Cell::Call(false))
            {
                skipped.spare.add(self.line);
            } else if cell::is_nameless(&name) && layout.shape != Shape::Table {
                skipped.nameless.add(self.line);
            } else if (layout.header.len()..self.cells.len()).any(|column| !self.text(column).is_empty()) {
                return Err(self.wrong_width(layout));
            } else {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Blank past the end of a short row.
    pub fn text(&self, column: usize) -> Cow<'_, str> {
        cell::text(self.cells.get(column).unwrap_or_default())
    }

    pub fn share_read(&self) -> f64 {
        self.gauge.share.get()
    }

    pub fn wrong_width(&self, layout: &Layout) -> Error {
        let (found, expected) = (self.cells.len(), layout.header.len());
        let cause = if found > expected { "A cell may hold a separator without quotes" } else { "It may be cut short" };
        Error::new(format!("Line {} has {found} cells, but the header names {expected} columns. {cause}.", self.line))
    }

    pub fn fault(&self, layout: &Layout, column: usize, cause: &str) -> Error {
        let text: String = self.text(column).chars().take(40).collect();
        Error::new(format!("Line {}, column {} ({}): \"{text}\" {cause}", self.line, column + 1, layout.header[column]))
    }

    /// A quote that is never closed would swallow the rows below it without a trace.
    fn check_quotes(&self) -> Result<()> {
        for (column, bytes) in self.cells.iter().enumerate() {
            let count = |wanted: u8| memchr::memchr_iter(wanted, bytes).count();
            let breaks = count(b'\n');
            let swallowed = count(self.dialect.separator.byte()) >= breaks * self.cells.len().max(2) - breaks;
            if breaks > 0 && swallowed && (breaks > 1 || self.cells.len() > 3) {
                let line = self.line.saturating_sub(breaks as u64) + u64::from(bytes.ends_with(b"\n"));
                fail!("Line {line}, column {}: a quote (\") is opened and not closed in its cell.", column + 1);
            }
        }
        Ok(())
    }
}

/// How often something was met, and on which line first.
#[derive(Debug, Clone, Copy, Default)]
pub struct Tally {
    count: usize,
    first_line: u64,
}

impl Tally {
    pub fn add(&mut self, line: u64) {
        self.first_line = if self.count == 0 { line } else { self.first_line };
        self.count += 1;
    }

    /// "{what}: 3 (first on line 17)."
    pub fn note(self, what: &str) -> Option<String> {
        let first = if self.count > 1 { "first on " } else { "" };
        (self.count > 0)
            .then(|| format!("{what}: {} ({first}line {}).", crate::text::count(self.count), self.first_line))
    }
}

#[derive(Default)]
pub struct Skipped {
    remarks: Tally,
    totals: Tally,
    spare: Tally,
    pub nameless: Tally,
}

impl Skipped {
    pub fn notes(&self) -> impl Iterator<Item = String> {
        let notes = [
            self.remarks.note("Lines that hold no data, skipped"),
            self.totals.note("Rows of totals or averages, left out"),
            self.spare.note("Rows that are not their model's default entry, left out"),
            self.nameless.note("Rows that lack a name, left out"),
        ];
        notes.into_iter().flatten()
    }
}
