//! The Benjamini–Hochberg false discovery rate.

use serde::{Deserialize, Serialize};

/// The q-value of each p-value. NaN is not a test, and stays NaN.
pub fn benjamini_hochberg(p: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..p.len()).filter(|&index| !p[index].is_nan()).collect();
    order.sort_unstable_by(|&a, &b| p[a].total_cmp(&p[b]));
    let mut q = vec![f64::NAN; p.len()];
    let ranked = order.iter().enumerate().rev().map(|(before, &index)| (index, p[index], before + 1));
    step_up(ranked, order.len(), |index, value| q[index] = value);
    q
}

/// Visits tests from the weakest to the strongest, given each one's p-value and rank, with its q-value.
fn step_up<T>(ranked: impl Iterator<Item = (T, f64, usize)>, tests: usize, mut visit: impl FnMut(T, f64)) {
    let mut q = 1.0f64;
    for (test, p, rank) in ranked {
        q = q.min(p * tests as f64 / rank as f64);
        visit(test, q);
    }
}

/// A p-value in four bytes: `−ln p` in fixed point, right to one part in eight million at any size. More is stronger.
pub type Evidence = u32;

/// The evidence of a test that was not made.
pub const UNTESTED: Evidence = 0;

const SCALE: f64 = (1 << 22) as f64;

#[inline]
pub fn evidence(p: f64) -> Evidence {
    (-libm::log(p.max(f64::MIN_POSITIVE)) * SCALE + 1.5) as u32
}

pub fn p_value(evidence: Evidence) -> f64 {
    if evidence == UNTESTED { f64::NAN } else { libm::exp(-f64::from(evidence - 1) / SCALE) }
}

/// The q-value as a function of the p-value, for families too large to keep a q-value for each test.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct FdrCurve {
    pub tests: usize,
    /// Where q steps down, from weak to strong.
    #[serde(with = "crate::data::raw")]
    steps: Vec<Evidence>,
    #[serde(with = "crate::data::raw")]
    q: Vec<f64>,
}

impl FdrCurve {
    pub fn new(mut family: Vec<Evidence>) -> Self {
        family.retain(|&evidence| evidence != UNTESTED);
        family.sort_unstable();
        Self::from_sorted(family.iter().map(|&test| (test, 1)), family.len())
    }

    /// For a family with few distinct p-values, each given with the number of tests that have it.
    pub fn from_counts(mut family: Vec<(Evidence, usize)>) -> Self {
        family.sort_unstable();
        Self::from_sorted(family.iter().copied(), family.iter().map(|tied| tied.1).sum())
    }

    fn from_sorted(family: impl Iterator<Item = (Evidence, usize)>, tests: usize) -> Self {
        let mut curve = Self { tests, ..Self::default() };
        let ranked = family
            .scan(tests, |left, (test, count)| Some((test, p_value(test), std::mem::replace(left, *left - count))));
        step_up(ranked, tests, |test, q| {
            if curve.q.last().is_none_or(|&last| q < last) {
                curve.steps.push(test);
                curve.q.push(q);
            }
        });
        curve
    }

    /// The q-value of a member of the family.
    pub fn q(&self, evidence: Evidence) -> f64 {
        if evidence == UNTESTED {
            return f64::NAN;
        }
        let passed = self.steps.partition_point(|&step| step <= evidence);
        passed.checked_sub(1).map_or(1.0, |step| self.q[step])
    }

    /// The least evidence whose q-value is below `fdr`.
    pub fn threshold(&self, fdr: f64) -> Evidence {
        self.steps.get(self.q.partition_point(|&q| q >= fdr)).copied().unwrap_or(Evidence::MAX)
    }
}
