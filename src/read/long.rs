//! A table with one value on each row: a sample, a drug or gene, and a number.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::grid::{Grid, Values, check_size, not_a_number, stray_word};
use super::headers::{self, Headers};
use super::rows::{Rows, Skipped};
use super::{Axis, Content, Layout, Role, Tile, cell, limits};
use crate::data::names::fold;
use crate::{Result, text};

pub(super) fn read(mut rows: Rows, layout: &Layout, store: &mut dyn FnMut(Tile)) -> Result<Content> {
    let (mut pairs, mut values) = (Pairs::new(layout), Values::default());
    let mut entries: Vec<(u32, u32, f64)> = Vec::new();
    let mut calls = BTreeMap::new();
    while let Some((item, sample)) = pairs.next(&mut rows, layout)? {
        let Some(bytes) = rows.cells.get(layout.values) else { return Err(rows.wrong_width(layout)) };
        let value =
            values.read(bytes, 0, rows.line, layout).ok_or_else(|| not_a_number(&rows, layout, layout.values))?;
        entries.extend(Some((item, sample, value)).filter(|_| !value.is_nan()));
        values.sites.clear();
        if values.words.take().is_some() {
            calls.entry(item as usize).or_insert(rows.line);
        }
    }
    entries.sort_by_key(|entry| entry.0);

    let width = pairs.samples.axis.len();
    let (mut grid, mut repeats, mut rest) = (Grid::new(layout, width, store), Vec::new(), &entries[..]);
    for item in 0..pairs.items.axis.len() as u32 {
        let (mut row, mut counts) = (vec![f64::NAN; width], vec![0.0; width]);
        let own;
        (own, rest) = rest.split_at(rest.partition_point(|entry| entry.0 == item));
        for &(_, sample, value) in own {
            let (mean, count) = (&mut row[sample as usize], &mut counts[sample as usize]);
            *count += 1.0;
            if mean.is_nan() {
                *mean = value;
                continue;
            }
            // Responses are combined later, once it is known whether they need a log.
            repeats.push((item, sample, value));
            if layout.role == Role::Features {
                *mean += (value - *mean) / *count;
            }
        }
        grid.push(&row, [])?;
    }

    let mut notes: Vec<String> = pairs.notes().chain(values.notes()).collect();
    if let Some(dose) = headers::DOSE.find(&layout.header).filter(|_| !repeats.is_empty()) {
        let dose = &layout.header[dose];
        notes.push(format!(
            "Rows that differ in {dose} are averaged as repeats. Fitted values, such as AUC, are better."
        ));
    }
    if layout.role == Role::Features && !repeats.is_empty() {
        notes.push(format!(
            "Repeated sample–feature rows, averaged: {}.",
            text::count(std::mem::take(&mut repeats).len())
        ));
    }
    let content = grid.finish(pairs.items.axis, pairs.samples.axis);
    match calls.into_iter().find(|&(item, _)| content.rows.spreads[item].is_graded()) {
        Some((_, line)) => Err(stray_word(line, layout.values, layout)),
        None => Ok(Content { notes, repeats, has_changes: values.has_changes, ..content }),
    }
}

/// Numbers the samples and the drugs or genes of a list as they come.
pub(super) struct Pairs {
    pub items: Register,
    pub samples: Register,
    skipped: Skipped,
    count: u64,
}

impl Pairs {
    pub fn new(layout: &Layout) -> Self {
        let of_samples = [headers::SAMPLE, headers::SAMPLE_ID, headers::TISSUE];
        let of_drugs = [headers::DRUG_ID, headers::TARGET, headers::MECHANISM];
        let items = match layout.role {
            Role::Response => Register::new(layout, layout.items, Some(headers::DRUG_ID), &of_drugs),
            _ => Register::new(layout, layout.items, None, &[]),
        };
        let samples = Register::new(layout, layout.names, Some(headers::SAMPLE_ID), &of_samples);
        Self { items, samples, skipped: Skipped::default(), count: 0 }
    }

    pub fn notes(&self) -> impl Iterator<Item = String> {
        let respelt = [&self.samples.respelt[..], &self.items.respelt].concat();
        self.skipped.notes().chain(text::listed("Names spelt in two ways, read as one", &respelt))
    }

    /// Moves to the next row, and gives its item and its sample.
    pub fn next(&mut self, rows: &mut Rows, layout: &Layout) -> Result<Option<(u32, u32)>> {
        while rows.next_data(layout, &mut self.skipped)? {
            self.count += 1;
            limits::check_ahead(self.count, rows.share_read(), limits::LONG_ROWS, "rows")?;
            let sample = self.samples.enter(rows, layout);
            if cell::is_nameless(&rows.text(layout.items)) {
                self.skipped.nameless.add(rows.line);
                continue;
            }
            let item = self.items.enter(rows, layout);
            check_size(self.items.axis.len(), self.samples.axis.len(), 1.0)?;
            return Ok(Some((item, sample)));
        }
        Ok(None)
    }
}

/// The distinct names in one column. One name under two ids is two entries.
#[derive(Default)]
pub(super) struct Register {
    pub axis: Axis,
    column: usize,
    id: Option<usize>,
    labels: Vec<usize>,
    spelt: FxHashMap<String, u32>,
    loosely: FxHashMap<String, u32>,
    respelt: Vec<String>,
    key: String,
}

impl Register {
    fn new(layout: &Layout, column: usize, id: Option<Headers>, about: &[Headers]) -> Self {
        let header = &layout.header;
        let is_free = |other: &usize| *other != layout.names && *other != layout.items;
        let describes = |&other: &usize| about.iter().any(|headers| headers.has(&header[other]));
        let labels: Vec<usize> = (0..header.len()).filter(is_free).filter(describes).collect();
        let id = id.and_then(|headers| headers.find(header)).filter(is_free);
        let axis = Axis::described_by(header, column, &labels);
        Self { axis, column, id, labels, ..Self::default() }
    }

    fn enter(&mut self, rows: &Rows, layout: &Layout) -> u32 {
        let (name, id) = (rows.text(self.column), self.id.map(|id| rows.text(id)).unwrap_or_default());
        let id = if cell::is_missing(&id) { "" } else { id.trim_end_matches(".0") };
        self.key.clear();
        self.key.extend([&name, "\n", id]);
        if let Some(&number) = self.spelt.get(&self.key) {
            return number;
        }
        // An id vouches for any spelling. Without one, only case may differ: KM-H2 is not KMH-2.
        let (next, lower) = (self.axis.len() as u32, name.to_lowercase());
        let loose = if id.is_empty() { lower.clone() } else { format!("{}\n{id}", fold(&name)) };
        let number = *self.loosely.entry(loose).or_insert(next);
        self.loosely.entry(lower).or_insert(number);
        self.spelt.insert(self.key.clone(), number);
        if number == next {
            self.axis.names.push(name.into());
            for (labels, &column) in self.axis.labels.iter_mut().zip(&self.labels) {
                labels.push(&rows.text(column), layout.decimal);
            }
        } else if name != self.axis.names[number as usize] {
            self.respelt.push(format!("{name} as {}", self.axis.names[number as usize]));
        }
        number
    }
}
