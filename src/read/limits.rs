//! The largest input that is read. Anything larger is refused as soon as that is plain.

use crate::{Result, fail, text};

pub const SAMPLES: usize = 50_000;
pub const DRUGS: usize = 20_000;
pub const FEATURES: usize = 1_000_000;
/// Of one matrix, counting its gaps.
pub const CELLS: usize = 300_000_000;
/// Of a long table or a mutation list.
pub const LONG_ROWS: usize = 30_000_000;
/// Cells that are kept as text: those of a sample table, a drug table or a GMT file.
pub const TEXT_CELLS: usize = 20_000_000;
pub const TEXT_MEGABYTES: usize = 8_000;
pub const LINE_MEGABYTES: usize = 64;
/// Unpacked. A workbook cannot be streamed.
pub const WORKBOOK_MEGABYTES: usize = 500;
/// Of one packed file in a zip archive.
pub const MEMBER_MEGABYTES: usize = 1_000;
pub const MEMBERS: usize = 200;

/// Of the largest value of a drug, a feature file or a covariate, up or down from 1. Its square then fits a 32-bit number.
const MAGNITUDE: f64 = 1e15;

pub(super) const TOO_LARGE: &str = "Values that are infinite or past 3e38, read as gaps";

pub const MEGABYTE: u64 = 1_000_000;

pub fn check(found: u64, limit: usize, what: &str) -> Result<()> {
    if found > limit as u64 {
        fail!("It has more than {} {what}, which is the limit. Cut it down to what you need.", text::count(limit));
    }
    Ok(())
}

pub fn check_magnitude(largest: f64) -> Result<()> {
    if largest > MAGNITUDE || (largest > 0.0 && largest < 1.0 / MAGNITUDE) {
        fail!(
            "Its largest value is about {} in size, and must be between {:e} and {MAGNITUDE:e} to be computed with. \
             Change the units, or blank any value that stands for a gap.",
            text::number(largest),
            1.0 / MAGNITUDE
        );
    }
    Ok(())
}

/// For a file that is left without a number, given the notes of its reading.
pub fn check_finite(notes: &[String]) -> Result<()> {
    if notes.iter().any(|note| note.starts_with(TOO_LARGE)) {
        fail!("All of its numbers are infinite or past 3e38 in size. Change the units.");
    }
    Ok(())
}

/// Also refuses a file of which `share` has been read, if at this rate it will pass the limit by half.
pub fn check_ahead(found: u64, share: f64, limit: usize, what: &str) -> Result<()> {
    let enough_to_judge = found > limit as u64 / 100 && share > 0.0;
    let expected = if enough_to_judge { (found as f64 / share / 1.5) as u64 } else { 0 };
    check(found.max(expected), limit, what)
}
