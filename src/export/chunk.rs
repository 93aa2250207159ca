//! Rows kept by column, so that millions of them fit in memory and sort quickly.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Cell, Row, Tone};
use crate::settings::Link;

/// Consecutive rows of a table.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Chunk {
    pub rows: usize,
    pub columns: Vec<Coded>,
    /// The rows' links as more columns of text: the command, then a flag and its value in turn.
    pub links: Vec<Coded>,
    /// Where a row has a number here, that breaks its ties in place of [`super::Arrangement::opening`].
    pub ties: Coded,
}

/// One column of a [`Chunk`].
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Coded {
    /// Each distinct cell once, except that one [`Cell::Number`] stands for all the numbers.
    pub values: Vec<Cell>,
    /// Each row's place in `values`. Empty if there is one value.
    #[serde(with = "crate::data::raw")]
    pub codes: Vec<u32>,
    /// One for each row, if any row holds a number.
    #[serde(with = "crate::data::raw")]
    pub numbers: Vec<f64>,
}

/// A borrowed [`Cell`], with a number as its bits.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Seen<'a> {
    Empty,
    Text(&'a str),
    Badge(&'a str, Tone),
    Count(usize),
    Number(u64),
}

impl<'a> Seen<'a> {
    fn of(cell: &'a Cell) -> Self {
        match cell {
            Cell::Empty => Self::Empty,
            Cell::Text(text) => Self::Text(text),
            Cell::Badge(text, tone) => Self::Badge(text, *tone),
            Cell::Count(count) => Self::Count(*count),
            Cell::Number(number) => Self::Number(number.to_bits()),
        }
    }

    fn of_link(link: Option<&'a Link>, place: usize) -> Self {
        let text = link.and_then(|link| match place.checked_sub(1) {
            None => Some(&link.command),
            Some(place) => link.settings.get(place / 2).map(|(flag, text)| [flag, text][place % 2]),
        });
        text.map_or(Self::Empty, |text| Self::Text(text))
    }

    fn cell(self) -> Cell {
        match self {
            Self::Empty => Cell::Empty,
            Self::Text(text) => Cell::Text(text.into()),
            Self::Badge(text, tone) => Cell::Badge(text.into(), tone),
            Self::Count(count) => Cell::Count(count),
            Self::Number(bits) => Cell::Number(f64::from_bits(bits)),
        }
    }
}

impl Coded {
    fn new<'a>(rows: &'a [Row], pick: impl Fn(&'a Row) -> Seen<'a>) -> Self {
        let (mut coded, mut known, mut last) = (Self::default(), FxHashMap::default(), None);
        for (index, mut seen) in rows.iter().map(pick).enumerate() {
            if let Seen::Number(bits) = &mut seen {
                coded.numbers.resize(rows.len(), 0.0);
                coded.numbers[index] = f64::from_bits(std::mem::take(bits));
            }
            let code = match last {
                Some((same, code)) if same == seen => code,
                _ => *known.entry(seen).or_insert_with(|| {
                    coded.values.push(seen.cell());
                    coded.values.len() as u32 - 1
                }),
            };
            coded.codes.push(code);
            last = Some((seen, code));
        }
        if coded.values.len() == 1 {
            coded.codes = Vec::new();
        }
        coded
    }

    pub fn is_number(&self, row: usize) -> bool {
        matches!(self.values[self.code(row)], Cell::Number(_))
    }

    pub fn code(&self, row: usize) -> usize {
        self.codes.get(row).map_or(0, |&code| code as usize)
    }

    pub fn cell(&self, row: usize) -> Cell {
        match &self.values[self.code(row)] {
            Cell::Number(_) => Cell::Number(self.numbers[row]),
            other => other.clone(),
        }
    }
}

impl Chunk {
    pub const ROWS: usize = 1 << 15;

    /// `tie` gives a row's cell for [`Self::ties`].
    pub fn new(columns: usize, rows: &[Row], tie: impl Fn(&Row) -> Option<&Cell>) -> Self {
        let widths = rows.iter().filter_map(|row| Some(1 + 2 * row.link.as_ref()?.settings.len()));
        let link = |place| Coded::new(rows, |row| Seen::of_link(row.link.as_ref(), place));
        Self {
            rows: rows.len(),
            columns: (0..columns).map(|column| Coded::new(rows, |row| Seen::of(&row.cells[column]))).collect(),
            links: (0..widths.max().unwrap_or(0)).map(link).collect(),
            ties: Coded::new(rows, |row| tie(row).map_or(Seen::Empty, Seen::of)),
        }
    }

    pub fn cells(&self, row: usize) -> Vec<Cell> {
        self.columns.iter().map(|column| column.cell(row)).collect()
    }

    /// The first row with this link.
    pub fn position(&self, link: &Link) -> Option<usize> {
        let has_link = |&row: &usize| {
            let held = |place| {
                self.links.get(place).map_or(Seen::Empty, |part: &Coded| Seen::of(&part.values[part.code(row)]))
            };
            (0..2 + 2 * link.settings.len()).all(|place| held(place) == Seen::of_link(Some(link), place))
        };
        (0..self.rows).find(has_link)
    }

    pub fn row(&self, row: usize) -> Row {
        let mut texts = self.links.iter().map_while(|part| part.values[part.code(row)].text().map(String::from));
        let link = texts.next().map(|command| {
            let settings = std::iter::from_fn(|| texts.next().zip(texts.next())).collect();
            Link { command, settings }
        });
        Row { cells: self.cells(row), link }
    }
}
