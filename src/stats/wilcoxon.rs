//! The Wilcoxon rank-sum (Mann–Whitney) test, with the defaults of R's `wilcox.test`.

use super::distributions::normal_two_sided;
use super::ranks::ranks;

/// Groups smaller than this get an exact p-value, unless values are tied.
const EXACT_BELOW: usize = 50;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct RankSum {
    /// The chance that a value of the first group exceeds one of the second, with a tie as a half.
    pub auc: f64,
    /// Two-sided. NaN if a group is empty or all values are equal.
    pub p: f64,
}

/// The values must not be NaN.
pub fn rank_sum(first: &[f64], second: &[f64]) -> RankSum {
    let ranks = ranks(&[first, second].concat());
    let (m, n, all) = (first.len() as f64, second.len() as f64, ranks.len() as f64);
    let u = ranks[..first.len()].iter().sum::<f64>() - m * (m + 1.0) / 2.0;
    let squares: f64 = ranks.iter().map(|rank| (rank - (all + 1.0) / 2.0).powi(2)).sum();
    let tied = squares < (all * all * all - all) / 12.0 - 0.25;
    let p = if m * n * squares == 0.0 {
        f64::NAN
    } else if !tied && first.len().max(second.len()) < EXACT_BELOW {
        (2.0 * lower_tail(u.min(m * n - u) as usize, first.len(), second.len())).min(1.0)
    } else {
        let spread = (m * n * squares / (all * (all - 1.0))).sqrt();
        normal_two_sided(((u - m * n / 2.0).abs() - 0.5).max(0.0) / spread)
    };
    RankSum { auc: u / (m * n), p }
}

/// The chance that U is `u` or less. The counts are the coefficients of a Gaussian binomial, which fit in 128 bits.
fn lower_tail(u: usize, m: usize, n: usize) -> f64 {
    let mut counts = vec![0i128; u + 1];
    counts[0] = 1;
    let mut arrangements = 1.0;
    for step in 1..=m {
        (n + step..=u).rev().for_each(|at| counts[at] -= counts[at - n - step]);
        (step..=u).for_each(|at| counts[at] += counts[at - step]);
        arrangements *= (n + step) as f64 / step as f64;
    }
    counts.iter().sum::<i128>() as f64 / arrangements
}
