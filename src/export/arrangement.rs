//! Searching and sorting a table that is kept in chunks.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Cell, Chunk, Coded};

/// How a table answers to a search or a sort. The default is how [`super::Table::order`] does.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Arrangement {
    /// The column by which the table opens, and which breaks the ties of the others.
    pub opening: Option<usize>,
    /// The columns that a search passes over.
    pub unsearched: Vec<usize>,
    /// Columns whose words sort in a given order, and not by the alphabet.
    pub levels: Vec<(usize, Vec<String>)>,
}

/// Whether a cell is text, and bits that sort as it does among its kind. A blank has none.
type Key = Option<(bool, u64)>;

impl Arrangement {
    /// The rows that match `search`, sorted by a column (descending if so flagged) with blanks last.
    pub fn order(&self, chunks: &[&Chunk], search: &str, sort: Option<(usize, bool)>) -> Vec<u32> {
        let search = search.to_lowercase();
        let sort = sort.or(self.opening.map(|column| (column, false)));
        let ranks = sort.map(|(column, _)| self.ranks(chunks, column)).unwrap_or_default();
        let (mut rows, mut start) = (Vec::new(), 0);
        for chunk in chunks {
            let keys = sort.map(|(column, descending)| (keys(&chunk.columns[column], &ranks), descending));
            let tie = |row| {
                let opening = || number_key(&chunk.columns[self.opening?].cell(row));
                number_key(&chunk.ties.cell(row)).or_else(opening).map_or(u64::MAX, |key| key.1)
            };
            let matches = self.matches(chunk, &search);
            rows.extend((0..chunk.rows).filter(|&row| matches[row]).map(|row| {
                let place = keys.as_ref().and_then(|(key, descending)| {
                    let (is_text, bits) = key(row)?;
                    Some((u8::from(is_text != *descending), if *descending { !bits } else { bits }))
                });
                let (kind, bits) = place.unwrap_or((2, 0));
                (kind, bits, tie(row), (start + row) as u32)
            }));
            start += chunk.rows;
        }
        rows.sort_unstable();
        rows.into_iter().map(|row| row.3).collect()
    }

    /// Whether each row has every word of a lower-case search.
    fn matches(&self, chunk: &Chunk, search: &str) -> Vec<bool> {
        let mut matches = vec![true; chunk.rows];
        for word in search.split_whitespace() {
            let has_word = |cell: &Cell| cell.text().is_some_and(|text| text.to_lowercase().contains(word));
            let searched = chunk.columns.iter().enumerate().filter(|(index, _)| !self.unsearched.contains(index));
            let mut found: Vec<(&Coded, Vec<bool>)> =
                searched.map(|(_, column)| (column, column.values.iter().map(has_word).collect())).collect();
            found.retain(|(_, found)| found.contains(&true));
            for (row, matches) in matches.iter_mut().enumerate() {
                *matches &= found.iter().any(|(column, found)| found[column.code(row)]);
            }
        }
        matches
    }

    /// The place of each of a column's texts. Those that differ only in case share one.
    fn ranks<'a>(&'a self, chunks: &[&'a Chunk], column: usize) -> FxHashMap<&'a str, u64> {
        let levels = self.levels.iter().find(|levels| levels.0 == column).map_or(&[][..], |levels| &levels.1);
        let values = chunks.iter().flat_map(|chunk| &chunk.columns[column].values);
        let distinct: FxHashMap<&str, &Cell> = values.filter_map(|cell| Some((cell.text()?, cell))).collect();
        let mut texts: Vec<(&str, &Cell)> = distinct.into_iter().collect();
        texts.sort_unstable_by(|a, b| a.1.compare(b.1));
        let tied = texts.chunk_by(|a, b| a.1.compare(b.1).is_eq()).zip(levels.len() as u64..);
        let alphabetical = tied.flat_map(|(tied, rank)| tied.iter().map(move |one| (one.0, rank)));
        alphabetical.chain(levels.iter().map(String::as_str).zip(0..)).collect()
    }
}

fn keys<'a>(column: &'a Coded, ranks: &FxHashMap<&str, u64>) -> impl Fn(usize) -> Key + use<'a> {
    let of_text: Vec<Key> = column.values.iter().map(|cell| Some((true, ranks[cell.text()?]))).collect();
    move |row| of_text[column.code(row)].or_else(|| number_key(&column.cell(row)))
}

fn number_key(cell: &Cell) -> Key {
    let bits = cell.number()?.to_bits();
    Some((false, if bits >> 63 == 0 { bits | 1 << 63 } else { !bits }))
}
