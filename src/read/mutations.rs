//! A list with one variant on each row. The samples that it names were sequenced; no others were.

use super::cell::{self, Cell};
use super::grid::Grid;
use super::long::Pairs;
use super::rows::{Rows, Tally};
use super::{Content, Layout, Tile, headers, variants};
use crate::Result;

pub(super) fn read(mut rows: Rows, layout: &Layout, store: &mut dyn FnMut(Tile)) -> Result<Content> {
    let [change_column, class_column] = [headers::CHANGE, headers::CLASS].map(|known| known.find(&layout.header));
    let (mut pairs, mut silent) = (Pairs::new(layout), Tally::default());
    let mut carriers: Vec<Vec<(usize, String)>> = Vec::new();
    while let Some((gene, sample)) = pairs.next(&mut rows, layout)? {
        carriers.resize_with(pairs.items.axis.len(), Vec::new);
        let [change, class] =
            [change_column, class_column].map(|column| column.map(|column| rows.text(column)).unwrap_or_default());
        let [said_change, said_class] = [&change, &class].map(|text| Cell::of(text, layout.decimal));
        if [said_change, said_class].iter().any(|said| matches!(said, Cell::Call(false) | Cell::Number(0.0))) {
            continue;
        }
        let is_silent = if cell::is_missing(&class) {
            variants::is_silent_change(&change)
        } else {
            variants::is_silent_class(&class)
        };
        if (is_silent || variants::is_silent_class(&change)) && !layout.keep_silent {
            silent.add(rows.line);
            continue;
        }
        let is_site = matches!(said_change, Cell::Change | Cell::Text) && change != "p.?";
        carriers[gene as usize].push((sample as usize, if is_site { change.into() } else { String::new() }));
    }

    let width = pairs.samples.axis.len();
    let mut grid = Grid::new(layout, width, store);
    for variants in carriers {
        let mut row = vec![0.0; width];
        variants.iter().for_each(|(sample, _)| row[*sample] = 1.0);
        grid.push(&row, variants.into_iter().filter(|(_, site)| !site.is_empty()))?;
    }
    let mut notes: Vec<String> = pairs.notes().chain(silent.note("Silent and non-coding variants, left out")).collect();
    notes.push("A sample that is not in this list counts as not sequenced, and never as wild type.".into());
    Ok(Content { notes, has_changes: true, ..grid.finish(pairs.items.axis, pairs.samples.axis) })
}
