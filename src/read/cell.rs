//! What one cell says.

use std::borrow::Cow;

use super::{Decimal, variants};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Cell {
    Number(f64),
    /// `>10` or `<0.001`
    Bound(f64),
    Infinite,
    Missing,
    /// A word such as `wt` or `TRUE`.
    Call(bool),
    /// One or more protein changes, such as `V600E`.
    Change,
    Text,
}

const MISSING: [&str; 22] = [
    "",
    "na",
    "nan",
    "n/a",
    "n.a.",
    "null",
    "none",
    "nd",
    "n.d.",
    "<na>",
    "-",
    "--",
    "–",
    "—",
    ".",
    "?",
    "missing",
    "not tested",
    "[not available]",
    "[not applicable]",
    "[unknown]",
    "\\n",
];
const SPREADSHEET_ERRORS: [&str; 7] = ["#n/a", "#div/0!", "#value!", "#num!", "#ref!", "#name?", "#null!"];
const NO: [&str; 14] = [
    "wt",
    "wild type",
    "wild-type",
    "wildtype",
    "wild_type",
    "false",
    "no",
    "n",
    "neg",
    "negative",
    "absent",
    "no mutation",
    "unmutated",
    "not detected",
];
const YES: [&str; 11] = ["mut", "mt", "mutant", "mutated", "altered", "true", "yes", "y", "pos", "positive", "present"];

fn among(words: &[&str], text: &str) -> bool {
    words.iter().any(|word| word.eq_ignore_ascii_case(text))
}

/// Without the spaces around it, or quotes that a space kept the splitter from seeing.
pub fn text(bytes: &[u8]) -> Cow<'_, str> {
    fn bare(text: &str) -> &str {
        let text = text.trim_matches(|letter: char| {
            letter.is_whitespace() || letter.is_control() || matches!(letter, '\u{feff}' | '\u{200b}')
        });
        text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).map_or(text, str::trim)
    }
    match String::from_utf8_lossy(bytes) {
        Cow::Borrowed(text) => bare(text).into(),
        Cow::Owned(text) => bare(&text).to_string().into(),
    }
}

pub fn is_missing(text: &str) -> bool {
    among(&MISSING, text) || among(&SPREADSHEET_ERRORS, text)
}

/// Stricter than [`is_missing`], because a gene or a sample may be called `ND` or `NAN`.
pub fn is_nameless(text: &str) -> bool {
    matches!(text, "" | "NA" | "NaN" | "nan" | "-" | "---") || among(&SPREADSHEET_ERRORS, text)
}

impl Cell {
    #[inline]
    pub fn of_bytes(bytes: &[u8], decimal: Decimal) -> Self {
        match bytes {
            [digit @ b'0'..=b'9'] => Self::Number(f64::from(digit - b'0')),
            [] | b"NA" => Self::Missing,
            _ => plain_number(bytes, decimal).map_or_else(|| Self::of(&text(bytes), decimal), Self::Number),
        }
    }

    pub fn of(text: &str, decimal: Decimal) -> Self {
        if is_missing(text) {
            Self::Missing
        } else if among(&NO, text) || among(&YES, text) {
            Self::Call(among(&YES, text))
        } else if let Some(number) = number(text, decimal) {
            Self::Number(number)
        } else if among(&["inf", "infinity", "∞"], text.trim_start_matches(['+', '-', '−'])) {
            Self::Infinite
        } else if let Some(bound) = text.strip_prefix(['<', '>', '≤', '≥']) {
            number(bound.trim_start_matches(['=', ' ']), decimal).map_or(Self::Text, Self::Bound)
        } else if variants::changes(text).next().is_some() && variants::changes(text).all(variants::is_change) {
            Self::Change
        } else {
            Self::Text
        }
    }
}

#[inline]
fn plain_number(bytes: &[u8], decimal: Decimal) -> Option<f64> {
    let mut buffer = [0; 32];
    let digits = match decimal {
        Decimal::Point => bytes,
        Decimal::Comma => {
            let swapped = buffer.get_mut(..bytes.len())?;
            for (to, &from) in swapped.iter_mut().zip(bytes) {
                *to = if from == b',' {
                    b'.'
                } else if from == b'.' {
                    b','
                } else {
                    from
                };
            }
            swapped
        }
    };
    fast_float2::parse::<f64, _>(digits).ok().filter(|number| number.is_finite())
}

/// Also reads a typeset minus sign and separators of thousands.
pub fn number(text: &str, decimal: Decimal) -> Option<f64> {
    plain_number(text.as_bytes(), decimal).or_else(|| {
        let (mark, other) = if decimal == Decimal::Point { ('.', ',') } else { (',', '.') };
        let unsigned = text.strip_prefix(['-', '−', '–']);
        let digits = unsigned.unwrap_or(text);
        let (whole, fraction) = digits.split_at(digits.find(mark).unwrap_or(digits.len()));
        // Among decimal commas, "1.234" may as well be a number that someone typed with a point.
        let doubtful = decimal == Decimal::Comma && fraction.is_empty() && whole.matches('.').count() == 1;
        let separators = [other, ' ', '\u{a0}', '\u{202f}', '\''];
        let grouped = is_grouped(whole, &separators) && !doubtful;
        let whole = if grouped { whole.replace(separators, "") } else { whole.into() };
        let size = plain_number((whole + fraction).as_bytes(), decimal).filter(|size| *size >= 0.0)?;
        Some(if unsigned.is_some() { -size } else { size })
    })
}

/// Whether this is a whole number in groups of three digits, such as `12,345`.
pub(super) fn is_grouped(text: &str, separators: &[char]) -> bool {
    let mut groups = text.split(separators).enumerate();
    let fits = |(index, group): (usize, &str)| {
        let length_fits = if index == 0 { (1..=3).contains(&group.len()) } else { group.len() == 3 };
        length_fits && group.bytes().all(|byte| byte.is_ascii_digit())
    };
    text.contains(separators) && !text.starts_with('0') && groups.all(fits)
}

/// A number that has been dressed up or mistyped: `10 µM`, `45%`, `(1.5)`, `1.2.3`.
pub(super) fn is_spoilt_number(text: &str) -> bool {
    let is_numeric = |letter: char| letter.is_ascii_digit() || ".,()<>~+-−$*".contains(letter);
    let (digits, unit) = text.split_at(text.find(|letter| !is_numeric(letter)).unwrap_or(text.len()));
    let known_unit = among(&["%", "um", "µm", "μm", "nm", "mm"], unit.trim());
    let fractional = digits.contains(['.', ',']) && (unit.is_empty() || unit.starts_with([' ', '\u{a0}']));
    let is_list = digits.matches(',').count() > 2;
    digits.contains(|letter: char| letter.is_ascii_digit()) && !is_list && (known_unit || fractional)
}
