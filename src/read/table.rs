//! A table that describes samples or drugs, one on each row.

use rustc_hash::FxHashSet;

use super::rows::{Rows, Skipped};
use super::{Axis, Content, Labels, Layout, cell, headers, limits};
use crate::Result;

pub(super) fn read(mut rows: Rows, layout: &Layout) -> Result<Content> {
    let header = &layout.header;
    let others: Vec<usize> =
        (0..header.len()).filter(|&column| column != layout.names && !header[column].is_empty()).collect();
    let (mut axis, mut skipped) = (Axis::described_by(header, layout.names, &others), Skipped::default());
    let name_lists = [headers::SAMPLE, headers::DRUG_ID];
    let stand_ins = others.iter().filter(|&&column| name_lists.iter().any(|list| list.has(&header[column])));
    let name_columns: Vec<usize> = [&layout.names].into_iter().chain(stand_ins).copied().collect();
    let mut seen = FxHashSet::default();
    while rows.next_data(layout, &mut skipped)? {
        limits::check(axis.len() as u64, limits::FEATURES, "rows")?;
        limits::check_ahead(
            axis.len() as u64 * header.len() as u64,
            rows.share_read(),
            limits::TEXT_CELLS,
            "cells of text",
        )?;
        let Some(name) = name_columns.iter().find(|&&column| !cell::is_nameless(&rows.text(column))) else {
            skipped.nameless.add(rows.line);
            continue;
        };
        let texts: Vec<_> = [name].into_iter().chain(&others).map(|&column| rows.text(column)).collect();
        // A row that is there twice says nothing new, and must not make its name ambiguous.
        if seen.insert(xxhash_rust::xxh3::xxh3_128(texts.join("\n").as_bytes())) {
            axis.names.push(texts[0].to_string());
            axis.labels.iter_mut().zip(&texts[1..]).for_each(|(labels, text)| labels.push(text, layout.decimal));
        }
    }
    let rows = if layout.transposed { transposed(axis) } else { axis };
    Ok(Content { rows, notes: skipped.notes().collect(), ..Content::default() })
}

fn transposed(axis: Axis) -> Axis {
    let along = |row: usize| axis.labels.iter().map(|labels| labels.texts[row].clone()).collect();
    let labels = axis.names.iter().enumerate().map(|(row, name)| Labels { header: name.clone(), texts: along(row) });
    let names = axis.labels.iter().map(|labels| labels.header.clone()).collect();
    Axis { names, labels: labels.collect(), ..Axis::default() }
}
