//! What each column holds, judged on a file's first rows.

use rustc_hash::{FxHashMap, FxHashSet};

use super::cell::{self, Cell};
use super::head::Row;
use super::{Decimal, headers};
use crate::data::names;
use crate::{Error, Result, text};

pub(super) struct Columns<'a> {
    pub header: Vec<String>,
    pub body: Vec<&'a Row>,
    counts: Vec<Counts>,
}

#[derive(Clone, Copy, Default)]
struct Counts {
    known: usize,
    words: usize,
    fractions: usize,
    /// The header is one that never stands above measurements.
    descriptive: bool,
}

impl<'a> Columns<'a> {
    pub fn new(header: Vec<String>, body: &'a [Row], decimal: Decimal) -> Self {
        let body: Vec<&Row> = body.iter().filter(|row| row.width() > 1 || header.len() == 1).collect();
        let described = |name: &String| Counts { descriptive: headers::describes_row(name), ..Counts::default() };
        let mut counts: Vec<Counts> = header.iter().map(described).collect();
        for row in &body {
            for (counts, text) in counts.iter_mut().zip(&row.cells) {
                let cell = Cell::of_bytes(text.as_bytes(), decimal);
                counts.known += usize::from(cell != Cell::Missing);
                counts.words += usize::from(cell == Cell::Text && !cell::is_spoilt_number(text));
                counts.fractions += usize::from(matches!(cell, Cell::Number(number) if number.fract() != 0.0));
            }
        }
        Self { header, body, counts }
    }

    pub fn all(&self) -> std::ops::Range<usize> {
        0..self.header.len()
    }

    pub fn cells(&self, column: usize) -> impl Iterator<Item = &'a str> {
        self.body.iter().map(move |row| row.cell(column))
    }

    pub fn is_empty(&self, column: usize) -> bool {
        self.counts[column].known == 0
    }

    pub fn has_words(&self, column: usize) -> bool {
        2 * self.counts[column].words > self.counts[column].known
    }

    pub fn has_fractions(&self, column: usize) -> bool {
        2 * self.counts[column].fractions > self.counts[column].known
    }

    /// It holds more than yes, no and a few calls.
    pub fn is_graded(&self, column: usize) -> bool {
        self.counts[column].fractions > 0 || self.distinct(column) > 5
    }

    /// It names or describes the rows.
    pub fn is_label(&self, column: usize) -> bool {
        self.has_words(column) || self.counts[column].descriptive
    }

    pub fn is_measured(&self, column: usize) -> bool {
        !self.is_label(column) && !self.is_empty(column)
    }

    pub fn distinct(&self, column: usize) -> usize {
        self.cells(column).filter(|text| !cell::is_missing(text)).collect::<FxHashSet<_>>().len()
    }

    pub fn repeats(&self, column: usize) -> bool {
        3 * self.distinct(column) <= 2 * self.counts[column].known
    }

    /// Also true of the samples in a long table so large that its first rows hold little more than one drug.
    pub fn recurs(&self, column: usize) -> bool {
        self.repeats(column) || self.distinct(column) + 50 <= self.counts[column].known
    }

    /// Whether the same `key` always stands beside the same `other`, as a sample does beside its tissue.
    pub fn determines(&self, key: usize, other: usize) -> bool {
        let mut seen = FxHashMap::default();
        self.cells(key).zip(self.cells(other)).all(|(key, other)| *seen.entry(key).or_insert(other) == other)
    }

    /// The row numbers that R and pandas write.
    pub fn is_counter(&self, column: usize) -> bool {
        let counts_from = |first: usize| self.cells(column).zip(first..).all(|(text, row)| text.parse() == Ok(row));
        counts_from(0) || counts_from(1)
    }

    /// The first column whose cells could be the names of the rows.
    pub fn row_names(&self) -> Option<usize> {
        let first = self.all().find(|&column| !self.is_empty(column))?;
        let names = |&column: &usize| self.is_label(column) && !self.is_empty(column) && !self.repeats(column);
        let known = headers::SAMPLE.find(self.header.iter().take(200));
        if headers::DEFAULT_ENTRY.find(self.header.iter().take(200)).is_some() && known.is_some() {
            return known;
        }
        let other =
            || known.filter(|known| *known > first && names(known)).or_else(|| self.all().skip(first + 1).find(names));
        let is_call = |text: &str| !matches!(Cell::of(text, Decimal::Point), Cell::Text | Cell::Number(3.0..));
        if self.has_fractions(first) && known != Some(first) {
            other()
        } else if self.is_counter(first) || !self.is_label(first) && self.cells(first).all(is_call) {
            other().or(Some(first))
        } else if self.repeats(first) && !headers::SAMPLE.has(&self.header[first]) {
            other().filter(|_| !headers::GENE.has(&self.header[first])).or(Some(first))
        } else {
            Some(first)
        }
    }

    /// The column that the user has named, by its header or its number.
    pub fn named(&self, wanted: &str) -> Result<usize> {
        let by_number = || wanted.parse::<usize>().ok()?.checked_sub(1).filter(|column| self.all().contains(column));
        names::find(&self.header, wanted).or_else(by_number).ok_or_else(|| {
            Error::new(format!("It has no column called \"{wanted}\". It has {}.", text::list(&self.header, 12)))
        })
    }

    pub fn chosen(&self, wanted: &Option<String>) -> Result<Option<usize>> {
        wanted.as_deref().map(|wanted| self.named(wanted)).transpose()
    }
}
