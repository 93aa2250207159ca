//! The first rows of a file: their separator, their header and their decimal mark.

use std::io::Read;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::cell::{self, Cell};
use super::rows::{Dialect, Rows};
use super::{Decimal, Input, Separator, first_bytes, headers};
use crate::order::Order;
use crate::settings::Choice;
use crate::{Result, fail};

const MOST_ROWS: usize = 2000;
const FEWEST_ROWS: usize = 12;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Head {
    pub(super) dialect: Dialect,
    /// Never empty.
    pub(super) rows: Vec<Row>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Row {
    pub line: u64,
    pub cells: Vec<String>,
}

impl Row {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    /// Without blank cells at its end.
    pub fn width(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }

    fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    fn numbers(&self) -> impl Iterator<Item = f64> {
        self.cells.iter().filter_map(|text| cell::number(text, Decimal::Point).or(cell::number(text, Decimal::Comma)))
    }

    /// Whether this is a better header than the row above it, which may be "Date,2024" or a row of group titles.
    fn outranks(&self, above: &Self, below: &Self) -> bool {
        let is_word = |text: &String| Cell::of(text, Decimal::Point) == Cell::Text && !cell::is_spoilt_number(text);
        let known = |row: &Self| row.cells.iter().take(50).filter(|text| headers::is_known(text)).count();
        let is_fuller = above.filled() + usize::from(above.cell(0).is_empty()) < self.filled();
        let heads_numbers = || below.numbers().next().is_some() && known(self) >= known(above);
        self.cells.iter().filter(|text| !text.is_empty()).all(is_word)
            && (is_fuller && (known(self) > known(above) || heads_numbers()) || known(above) == 0 && known(self) >= 2)
    }

    /// Whether this can hardly be a header. Whole numbers may be the ids of samples, but those do not repeat.
    pub fn holds_values(&self) -> bool {
        let mut numbers: Vec<f64> = self.numbers().collect();
        let (count, fractions) = (numbers.len(), numbers.iter().filter(|number| number.fract() != 0.0).count());
        let follows_a_name = count + 1 == self.filled() && !self.cell(0).is_empty() && !headers::is_known(self.cell(0));
        numbers.order_by(f64::total_cmp);
        numbers.dedup();
        2 * fractions >= self.filled().max(2)
            || follows_a_name && (matches!(numbers[..], [..100.0]) || 2 * numbers.len() < count)
    }
}

impl Head {
    pub fn read(input: Input, separator: Option<Separator>) -> Result<Self> {
        let (mut text, gauge) = input.text()?;
        let (bytes, line_end) = first_lines(&mut text, || gauge.bytes_in_line.set(0))?;
        if bytes.iter().take(4096).filter(|&&byte| byte < 9).count() > 2 {
            fail!("It is not a text file or an Excel workbook. Save it as CSV in UTF-8.");
        }
        let rows = |separator| Rows::new(Box::new(&bytes[..]), Dialect { separator, line_end }, Rc::default());
        let separator = separator.unwrap_or_else(|| {
            let fits = Separator::OPTIONS.iter().rev().map(|option| (fit(rows(option.0), option.0), option.0));
            fits.max_by_key(|(fit, _)| *fit).map_or(Separator::Tab, |(_, separator)| separator)
        });
        let (mut source, mut rows) = (rows(separator), Vec::new());
        while rows.len() < MOST_ROWS && source.advance()? {
            super::limits::check(source.cells.len() as u64, super::limits::FEATURES + 100, "columns")?;
            let cells = source.cells.iter().map(|bytes| cell::text(bytes).into_owned()).collect();
            rows.push(Row { line: source.line, cells });
        }
        match rows.first().map(|row| row.cell(0).to_lowercase()) {
            None => fail!("It is empty."),
            Some(start) if start.starts_with("<!doctype") || start.starts_with("<html") => {
                fail!("It is a web page and not a table. Download the file itself.")
            }
            _ => Ok(Self { dialect: Dialect { separator, line_end }, rows }),
        }
    }

    pub fn preview(&self) -> Vec<Vec<String>> {
        let start = self.header_row();
        let shorten = |cell: &String| cell.chars().take(40).collect();
        let rows = self.rows[start..].iter().take(5).map(|row| row.cells.iter().take(7).map(shorten).collect());
        let mut rows: Vec<Vec<String>> = rows.collect();
        if self.lacks_corner(start) {
            rows[0].insert(0, String::new());
            rows[0].truncate(7);
        }
        rows
    }

    /// The row that names the columns, below any titles and comments.
    pub(super) fn header_row(&self) -> usize {
        if self.is_gct() {
            return 2;
        }
        let mut widths: Vec<usize> = self.rows[self.rows.len() / 2..].iter().map(Row::width).collect();
        widths.order();
        let width = widths[widths.len() * 3 / 4];
        let spans = |row: &Row| row.width() + 1 >= width && 2 * row.filled() >= width && row.filled() >= width.min(2);
        let is_comment = |row: &Row| row.cell(0).starts_with('#') && row.cell(0).len() > 1;
        let heads_one_column =
            |row: &Row| width == 2 && row.filled() == 1 && (row.width() == 2 || row.cells.len() == 1);
        let first = self.rows.iter().position(|row| !is_comment(row) && (spans(row) || heads_one_column(row)));
        let mut index = first.unwrap_or(0);
        while matches!(&self.rows[index..], [row, next, below, ..] if next.outranks(row, below)) {
            index += 1;
        }
        let above = index.checked_sub(1).filter(|&above| is_comment(&self.rows[above]) && spans(&self.rows[above]));
        above.filter(|_| self.rows[index].numbers().next().is_some() && width > 1).unwrap_or(index)
    }

    pub(super) fn is_gct(&self) -> bool {
        self.rows.len() > 2 && matches!(self.rows[0].cell(0), "#1.2" | "#1.3")
    }

    /// In MOCA's own files every listed change is a call, and the silent-looking ones are mostly at splice sites.
    pub(super) fn is_mocas(&self, header_row: usize) -> bool {
        let header = &self.rows[header_row];
        header.cells.len() == header.width() + 1 && self.lacks_corner(header_row)
    }

    /// R and MOCA write no header cell above the row names.
    pub(super) fn lacks_corner(&self, header_row: usize) -> bool {
        let (header, body) = (&self.rows[header_row], &self.rows[header_row + 1..]);
        let longer = body.iter().filter(|row| row.cells.len() == header.cells.len() + 1).count();
        let overhanging = body.iter().filter(|row| row.width() == header.width() + 1).count();
        // MOCA also ends its header with a separator, so there only a first cell that names a sample gives it away.
        let first = header.cell(0);
        let is_sample =
            first.len() > 2 && first.contains(|letter: char| letter.is_ascii_digit()) && !first.contains([' ', ':']);
        overhanging > 0 && 2 * longer > body.len() || is_sample && 2 * overhanging > body.len()
    }
}

/// About a megabyte of whole lines, or more if the lines are long, and the byte that ends them.
fn first_lines(text: &mut dyn Read, on_line: impl Fn()) -> Result<(Vec<u8>, u8)> {
    const STEP: usize = 1 << 20;
    let (mut bytes, mut feeds, mut returns) = (Vec::new(), 0, 0);
    loop {
        let more = first_bytes(&mut *text, STEP)?;
        let [new_feeds, new_returns] = [b'\n', b'\r'].map(|end| memchr::memchr_iter(end, &more).count());
        if new_feeds + new_returns > 0 {
            on_line();
        }
        (feeds, returns) = (feeds + new_feeds, returns + new_returns);
        bytes.extend(&more);
        let line_end = if returns > 2 * feeds { b'\r' } else { b'\n' };
        if more.len() < STEP {
            return Ok((bytes, line_end));
        }
        if feeds.max(returns) >= FEWEST_ROWS || bytes.len() > 32 * STEP && feeds.max(returns) >= 2 {
            bytes.truncate(memchr::memrchr(line_end, &bytes).unwrap_or(0));
            return Ok((bytes, line_end));
        }
    }
}

/// How well a separator splits the first rows: into several cells, and about as many in each.
fn fit(mut rows: Rows, separator: Separator) -> usize {
    let mut widths = Vec::new();
    while widths.len() < 60 && rows.advance().unwrap_or(false) {
        widths.extend(Some(rows.cells.len()).filter(|_| !rows.text(0).starts_with('#')));
    }
    widths.order();
    let usual = widths.get(widths.len() / 2).copied().unwrap_or(0);
    let score = |&width: &usize| if width < 2 { 0 } else { 1 + usize::from(width.abs_diff(usual) <= 1) };
    match usual {
        0 | 1 => 0,
        // Names hold spaces too often for a space to win against any other separator.
        _ if separator == Separator::Space => usize::from(widths.iter().all(|width| width.abs_diff(usual) <= 1)),
        _ => 1 + widths.iter().map(score).sum::<usize>(),
    }
}

/// The mark that the numbers in these cells show.
pub(super) fn decimal_mark<'a>(cells: impl Iterator<Item = (u64, &'a str)>) -> Result<Decimal> {
    let (mut points, mut commas, mut doubtful) = (0, 0, None);
    for (line, text) in cells.filter(|(_, text)| text.contains(['.', ','])).take(20_000) {
        let text = text.trim_start_matches(['<', '>', '=', ' ']);
        match [Decimal::Point, Decimal::Comma].map(|mark| cell::number(text, mark).is_some()) {
            [true, true] => doubtful = doubtful.or(Some((line, text))),
            [point, comma] => (points, commas) = (points + usize::from(point), commas + usize::from(comma)),
        }
    }
    if let Some((line, text)) = doubtful.filter(|_| points + commas == 0) {
        fail!(
            "Line {line}: the comma in \"{text}\" may mark decimals or thousands. Choose the decimal mark (decimal)."
        );
    }
    Ok(if commas > points { Decimal::Comma } else { Decimal::Point })
}
