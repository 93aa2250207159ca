//! A chunk of a table: its words and counts as JSON, and its numbers as they lie in memory, which is exact and quick.

use serde::{Deserialize, Serialize};

use super::{from_json, to_json};
use crate::export::{self, Cell, Chunk, Coded};
use crate::{Result, fail};

#[derive(Serialize, Deserialize)]
struct Cells {
    columns: Vec<Column>,
    /// The command of each row's link, then a flag and its value in turn.
    links: Vec<Column>,
    ties: Column,
}

#[derive(Serialize, Deserialize)]
struct Column {
    values: Vec<Value>,
    /// Each row's place in `values`. Empty if there is one value.
    codes: Vec<u32>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Value {
    Empty,
    Text(String),
    Badge(String, Tone),
    Count(u64),
    /// The next of the chunk's numbers.
    Number,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Tone {
    Good,
    New,
    Bad,
    Caution,
    Plain,
}

const TONES: [(Tone, export::Tone); 4] = [
    (Tone::Good, export::Tone::Good),
    (Tone::New, export::Tone::New),
    (Tone::Bad, export::Tone::Bad),
    (Tone::Caution, export::Tone::Caution),
];

/// The JSON, and the numbers.
pub fn write(chunk: &Chunk) -> (Vec<u8>, Vec<u8>) {
    let mut numbers = Vec::new();
    let mut column = |coded: &Coded| {
        let held = coded.numbers.iter().enumerate().filter(|(row, _)| coded.is_number(*row));
        held.for_each(|(_, number)| numbers.extend(number.to_le_bytes()));
        Column { values: coded.values.iter().map(Value::of).collect(), codes: coded.codes.clone() }
    };
    let cells = Cells {
        columns: chunk.columns.iter().map(&mut column).collect(),
        links: chunk.links.iter().map(&mut column).collect(),
        ties: column(&chunk.ties),
    };
    (to_json(&cells), numbers)
}

pub fn read(json: &[u8], numbers: &[u8], rows: usize, columns: usize) -> Result<Chunk> {
    const MISFIT: &str = "its cells do not make the rows and columns that the table has";
    let cells: Cells = from_json(json)?;
    if cells.columns.len() != columns {
        fail!("{MISFIT}");
    }
    let mut numbers = numbers.as_chunks().0.iter().map(|&bytes| f64::from_le_bytes(bytes));
    let mut column = |Column { values, codes }| {
        let coded_in_full = codes.len() == rows && codes.iter().all(|&code| (code as usize) < values.len());
        if !(coded_in_full || codes.is_empty() && values.len() == 1) {
            fail!("{MISFIT}");
        }
        let mut coded = Coded { values: values.into_iter().map(Value::cell).collect(), codes, numbers: Vec::new() };
        if coded.values.iter().any(|value| matches!(value, Cell::Number(_))) {
            let all = (0..rows).map(|row| if coded.is_number(row) { numbers.next() } else { Some(0.0) });
            let Some(all) = all.collect() else { fail!("{MISFIT}") };
            coded.numbers = all;
        }
        Ok(coded)
    };
    Ok(Chunk {
        rows,
        columns: cells.columns.into_iter().map(&mut column).collect::<Result<_>>()?,
        links: cells.links.into_iter().map(&mut column).collect::<Result<_>>()?,
        ties: column(cells.ties)?,
    })
}

impl Value {
    fn of(cell: &Cell) -> Self {
        match cell {
            Cell::Empty => Self::Empty,
            Cell::Text(text) => Self::Text(text.clone()),
            Cell::Badge(text, tone) => {
                Self::Badge(text.clone(), TONES.iter().find(|pair| pair.1 == *tone).map_or(Tone::Plain, |pair| pair.0))
            }
            Cell::Count(count) => Self::Count(*count as u64),
            Cell::Number(_) => Self::Number,
        }
    }

    fn cell(self) -> Cell {
        match self {
            Self::Empty => Cell::Empty,
            Self::Text(text) => Cell::Text(text),
            Self::Badge(text, tone) => {
                Cell::Badge(text, TONES.iter().find(|pair| pair.0 == tone).map_or(export::Tone::Plain, |pair| pair.1))
            }
            // A count from the command line can be past what a browser counts to.
            Self::Count(count) => count.try_into().map_or_else(|_| Cell::Text(count.to_string()), Cell::Count),
            Self::Number => Cell::Number(0.0),
        }
    }
}
