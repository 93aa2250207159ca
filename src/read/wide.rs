//! A matrix, with names along both sides.

use super::grid::{Grid, Values, check_size, not_a_number, stray_word};
use super::rows::{Rows, Skipped};
use super::{Axis, Content, Labels, Layout, Tile, cell, limits};
use crate::{Result, fail, text};

pub(super) fn read(mut rows: Rows, layout: &Layout, store: &mut dyn FnMut(Tile)) -> Result<Content> {
    let header = &layout.header;
    let mut is_measured = vec![true; header.len()];
    layout.labels.iter().chain([&layout.names]).for_each(|&column| is_measured[column] = false);
    let (unnamed, measured): (Vec<usize>, Vec<usize>) =
        (0..header.len()).filter(|&column| is_measured[column]).partition(|&column| header[column].is_empty());
    let mut down = Axis::described_by(header, layout.names, &layout.labels);
    let mut across = Axis { names: measured.iter().map(|&column| header[column].clone()).collect(), ..Axis::default() };
    let mut grid = Grid::new(layout, measured.len(), store);
    let (mut skipped, mut values, mut row) = (Skipped::default(), Values::default(), vec![0.0; measured.len()]);

    let mut calls = Vec::new();

    while rows.next_data(layout, &mut skipped)? {
        if measured.last().is_some_and(|&last| last >= rows.cells.len()) {
            return Err(rows.wrong_width(layout));
        }
        if let Some(&column) = unnamed.iter().find(|&&column| !cell::is_missing(&rows.text(column))) {
            fail!("Line {}, column {}: there is a value, but the column has no name.", rows.line, column + 1);
        }
        let (mut words, mut first_word) = (0, None);
        for (position, (value, &column)) in row.iter_mut().zip(&measured).enumerate() {
            *value = values.read(&rows.cells[column], position, rows.line, layout).unwrap_or_else(|| {
                (words, first_word) = (words + 1, first_word.or(Some(column)));
                f64::NAN
            });
        }
        let own_calls = values.words.take();
        let numbers = || row.iter().filter(|value| !value.is_nan()).count();
        let is_prose = |column: usize| !cell::is_spoilt_number(&rows.text(column));
        let is_text_row = first_word.is_some_and(is_prose) && words >= 2 && words > numbers();
        // A GCT file that was cut down may promise more rows of descriptions than it has.
        let is_unlabelled = |&column: &usize| cell::is_missing(&rows.text(column)) || rows.text(column) == "-666";
        let is_promised = down.is_empty() && across.labels.len() < layout.label_rows;
        if is_text_row || is_promised && layout.labels.iter().all(is_unlabelled) {
            let mut labels = Labels { header: rows.text(layout.names).into(), texts: Vec::new() };
            measured.iter().for_each(|&column| labels.push(&rows.text(column), layout.decimal));
            across.labels.push(labels);
            values.sites.clear();
        } else if let Some(column) = first_word {
            return Err(not_a_number(&rows, layout, column));
        } else {
            calls.extend(own_calls.into_iter().flatten().map(|position| (down.len(), position, rows.line)));
            down.names.push(rows.text(layout.names).into());
            for (labels, &column) in down.labels.iter_mut().zip(&layout.labels) {
                labels.push(&rows.text(column), layout.decimal);
            }
            check_size(down.len(), measured.len(), rows.share_read())?;
            grid.push(&row, values.sites.drain(..))?;
        }
        let text_cells =
            down.len() as u64 * down.labels.len() as u64 + across.len() as u64 * across.labels.len() as u64;
        limits::check(text_cells, limits::TEXT_CELLS, "cells of text")?;
    }

    let mut notes: Vec<String> = skipped.notes().chain(values.notes()).collect();
    if let Some(stated) = layout.stated_rows.filter(|&stated| stated != down.len()) {
        notes.push(format!(
            "Line 2 promises {}, but it has {}.",
            text::counted(stated, "row"),
            text::count(down.len())
        ));
    }
    let content = Content { notes, has_changes: values.has_changes, ..grid.finish(down, across) };
    // Either side may hold the features, so a word is at home if either its row or its column has only calls.
    let is_stray = |&&(row, position, _): &&(usize, usize, u64)| {
        let lines = [content.rows.spreads[row], content.columns.spreads[position]];
        lines.iter().any(|line| line.is_graded()) && lines.iter().all(|line| line.is_graded() || line.known == 1)
    };
    match calls.iter().find(is_stray) {
        Some(&(_, position, line)) => Err(stray_word(line, measured[position], layout)),
        None => Ok(content),
    }
}
