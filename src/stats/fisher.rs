//! Fisher's exact test of a 2 × 2 table.

use rustc_hash::FxHashMap;

/// Tables whose probabilities differ by less than this factor count as equally likely, as in R and SciPy.
const TIE: f64 = 1e-7;

/// The two-sided p-value of the table with rows `[a, b]` and `[c, d]`: the chance of one no more likely than it.
///
/// Only the first term of each tail is taken in logarithms, so the result keeps its precision down to 1e-300.
pub fn fisher([a, b, c, d]: [usize; 4]) -> f64 {
    let [a, b, c, d] = [a, b, c, d].map(|count| count as f64);
    // Swapping the columns puts the table in the upper tail.
    let (a, b, c, d) = if a * d >= b * c { (a, b, c, d) } else { (b, a, d, c) };
    let moved = |by: f64| [a - by, b + by, c + by, d - by];
    let observed = log_weight([a, b, c, d]);
    let total = a + b + c + d;
    let mode = ((a + b + 1.0) * (a + c + 1.0) / (total + 2.0)).floor();
    if a <= mode || log_weight(moved(a - mode)) <= observed + TIE {
        return 1.0;
    }
    // The lower tail starts at the first table past the mode that is no more likely than the one observed.
    let (mut likelier, mut rarer) = (a - mode, a.min(d) + 1.0);
    while rarer - likelier > 1.0 {
        let middle = ((likelier + rarer) / 2.0).floor();
        if log_weight(moved(middle)) <= observed + TIE { rarer = middle } else { likelier = middle }
    }
    let mut sum = upper_tail([a, b, c, d]);
    if rarer <= a.min(d) {
        let [a, b, c, d] = moved(rarer);
        sum += libm::exp(log_weight([a, b, c, d]) - observed) * upper_tail([b, a, d, c]);
    }
    let margins = -log_weight([a + b, c + d, a + c, b + d]) - libm::lgamma(total + 1.0);
    libm::exp(observed + margins + libm::log(sum)).min(1.0)
}

/// The logarithm of a table's probability, but for a term that its margins fix.
fn log_weight(cells: [f64; 4]) -> f64 {
    -cells.iter().map(|&cell| libm::lgamma(cell + 1.0)).sum::<f64>()
}

/// The probability of this table or one with a larger first cell, as a multiple of this table's.
fn upper_tail([mut a, mut b, mut c, mut d]: [f64; 4]) -> f64 {
    let (mut term, mut sum) = (1.0, 1.0);
    while term > 1e-17 * sum {
        term *= b * c / ((a + 1.0) * (d + 1.0));
        sum += term;
        (a, b, c, d) = (a + 1.0, b - 1.0, c - 1.0, d + 1.0);
    }
    sum
}

/// Remembers its answers: a million features have only a few thousand distinct tables.
#[derive(Default)]
pub struct FisherCache(FxHashMap<[u32; 4], f64>);

impl FisherCache {
    pub fn p(&mut self, cells: [usize; 4]) -> f64 {
        *self.0.entry(cells.map(|count| count as u32)).or_insert_with(|| fisher(cells))
    }
}
