//! A table of results, the same on screen and in its download.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use crate::order::Order;
use crate::settings::Link;
use crate::text;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Column {
    /// The header in the CSV file, in snake case. Empty for a column that is only on screen.
    pub name: String,
    /// The header on screen. Empty for a column that is only in the file.
    pub label: String,
    /// Shown when the header is pointed at.
    pub help: String,
}

impl Column {
    pub fn new(name: &str, label: &str) -> Self {
        Self { name: name.into(), label: label.into(), help: String::new() }
    }

    /// From pairs of name and label.
    pub fn all(headers: &[(&str, &str)]) -> Vec<Self> {
        headers.iter().map(|(name, label)| Self::new(name, label)).collect()
    }

    pub fn help(self, help: &str) -> Self {
        Self { help: help.into(), ..self }
    }
}

/// From a name and a label.
impl From<(&str, &str)> for Column {
    fn from((name, label): (&str, &str)) -> Self {
        Self::new(name, label)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Cell {
    Empty,
    Text(String),
    /// A word that is coloured on screen.
    Badge(String, Tone),
    Count(usize),
    /// Whole in the file and rounded on screen. NaN is blank.
    Number(f64),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Tone {
    Good,
    New,
    Bad,
    Caution,
    Plain,
}

impl Cell {
    pub fn display(&self) -> String {
        match self {
            Self::Empty => String::new(),
            Self::Text(text) | Self::Badge(text, _) => text.clone(),
            Self::Count(count) => text::count(*count),
            Self::Number(number) => text::number(*number),
        }
    }

    pub(super) fn number(&self) -> Option<f64> {
        match *self {
            Self::Count(count) => Some(count as f64),
            Self::Number(number) if !number.is_nan() => Some(number),
            _ => None,
        }
    }

    pub(super) fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) | Self::Badge(text, _) => Some(text),
            _ => None,
        }
    }

    fn is_blank(&self) -> bool {
        self.number().is_none() && self.text().is_none()
    }

    /// Numbers come before text, and text ignores case.
    pub(super) fn compare(&self, other: &Self) -> Ordering {
        fn letters(cell: &Cell) -> impl Iterator<Item = char> {
            cell.text().unwrap_or_default().chars().flat_map(char::to_lowercase)
        }
        match (self.number(), other.number()) {
            (Some(a), Some(b)) => a.total_cmp(&b),
            (a, b) => a.is_none().cmp(&b.is_none()).then_with(|| letters(self).cmp(letters(other))),
        }
    }
}

macro_rules! cell_from {
    ($($type:ty => $cell:expr),*) => {
        $(impl From<$type> for Cell {
            fn from(value: $type) -> Self {
                $cell(value)
            }
        })*
    };
}

cell_from!(f64 => Cell::Number, usize => Cell::Count, String => Cell::Text);
cell_from!(&str => |text: &str| Cell::Text(text.into()), &String => |text: &String| Cell::Text(text.clone()));

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, T::into)
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub cells: Vec<Cell>,
    pub link: Option<Link>,
}

impl Row {
    pub fn link(self, link: Link) -> Self {
        Self { link: Some(link), ..self }
    }
}

/// A [`Row`] of anything that converts to a [`Cell`].
#[macro_export]
macro_rules! row {
    ($($cell:expr),* $(,)?) => {
        $crate::export::Row { cells: vec![$($crate::export::Cell::from($cell)),*], link: None }
    };
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Table {
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
}

/// Whether every word of a lower-case search stands in one of the lower-case texts.
pub fn matches_search(search: &str, texts: &[&str]) -> bool {
    search.split_whitespace().all(|word| texts.iter().any(|text| text.contains(word)))
}

impl Table {
    pub fn new(columns: impl IntoIterator<Item = Column>, rows: impl IntoIterator<Item = Row>) -> Self {
        let table = Self { columns: columns.into_iter().collect(), rows: rows.into_iter().collect() };
        debug_assert!(table.rows.iter().all(|row| row.cells.len() == table.columns.len()));
        table
    }

    /// The rows that match `search`, sorted by a column (descending if so flagged) with blanks last.
    pub fn order(&self, search: &str, sort: Option<(usize, bool)>) -> Vec<u32> {
        let search = search.to_lowercase();
        let matches = |&row: &u32| {
            let texts: Vec<&str> = self.rows[row as usize].cells.iter().filter_map(Cell::text).collect();
            matches_search(&search, &[&texts.join("\n").to_lowercase()])
        };
        let mut order: Vec<u32> = (0..self.rows.len() as u32).filter(|row| search.is_empty() || matches(row)).collect();
        if let Some((column, descending)) = sort {
            order.order_by(|&a, &b| {
                let [a, b] = [a, b].map(|row| &self.rows[row as usize].cells[column]);
                a.is_blank().cmp(&b.is_blank()).then_with(|| if descending { b.compare(a) } else { a.compare(b) })
            });
        }
        order
    }
}
