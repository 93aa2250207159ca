//! CSV that R, pandas and spreadsheets all read as it was meant.

use super::{Cell, Column, Table};

const IN_MEMORY: &str = "writing to memory cannot fail";

pub struct CsvWriter(csv::Writer<Vec<u8>>);

impl Default for CsvWriter {
    fn default() -> Self {
        Self(csv::Writer::from_writer(Vec::new()))
    }
}

impl CsvWriter {
    pub fn table(table: &Table) -> Vec<u8> {
        let mut writer = Self::default();
        writer.header(&table.columns);
        table.rows.iter().for_each(|row| writer.row(&table.columns, &row.cells));
        writer.finish()
    }

    pub fn header(&mut self, columns: &[Column]) {
        columns.iter().filter(|column| !column.name.is_empty()).for_each(|column| self.text(&column.name));
        self.end_row();
    }

    pub fn row(&mut self, columns: &[Column], cells: &[Cell]) {
        for (_, cell) in columns.iter().zip(cells).filter(|(column, _)| !column.name.is_empty()) {
            match cell {
                Cell::Empty => self.field(""),
                Cell::Text(text) | Cell::Badge(text, _) => self.text(text),
                Cell::Count(count) => self.number(*count as f64),
                Cell::Number(number) => self.number(*number),
            }
        }
        self.end_row();
    }

    /// Text that a spreadsheet would run as a formula gets a leading apostrophe.
    pub fn text(&mut self, text: &str) {
        let formula = text.starts_with(['=', '+', '-', '@', '\t', '\r']) && text.parse::<f64>().is_err();
        if formula { self.field(&format!("'{text}")) } else { self.field(text) }
    }

    /// The shortest digits that read back as the same number. NaN is blank.
    pub fn number(&mut self, number: f64) {
        let mut buffer = zmij::Buffer::new();
        let digits = if number.is_nan() { "" } else { buffer.format(number) };
        self.field(digits.strip_suffix(".0").unwrap_or(digits));
    }

    pub fn end_row(&mut self) {
        self.0.write_record(None::<&[u8]>).expect("every row has the header's length");
    }

    pub fn finish(self) -> Vec<u8> {
        self.0.into_inner().expect(IN_MEMORY)
    }

    fn field(&mut self, text: &str) {
        self.0.write_field(text).expect(IN_MEMORY);
    }
}
