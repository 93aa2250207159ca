//! How well calls match responders.

use serde::{Deserialize, Serialize};

use crate::data::BitSet;
use crate::settings::Choice;
use crate::stats::fisher::fisher;

/// The 2 × 2 table of calls against responders.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Confusion {
    pub tp: usize,
    pub fp: usize,
    pub fn_: usize,
    pub tn: usize,
}

impl Confusion {
    /// Counts only the samples `among`.
    pub fn of(called: &BitSet, responders: &BitSet, among: &BitSet) -> Self {
        let responders = responders.intersection(among);
        let (tp, positives) = (called.count_shared(&responders), responders.count());
        Self::from_calls(tp, called.count_shared(among) - tp, (positives, among.count() - positives))
    }

    /// `classes` are the numbers of responders and of others.
    pub fn from_calls(tp: usize, fp: usize, classes: (usize, usize)) -> Self {
        Self { tp, fp, fn_: classes.0 - tp, tn: classes.1 - fp }
    }

    pub fn cells(self) -> [usize; 4] {
        [self.tp, self.fp, self.fn_, self.tn]
    }

    pub fn p(self) -> f64 {
        fisher(self.cells())
    }

    pub fn sensitivity(self) -> f64 {
        share(self.tp, self.fn_)
    }

    pub fn specificity(self) -> f64 {
        share(self.tn, self.fp)
    }

    /// NaN when nothing is called.
    pub fn ppv(self) -> f64 {
        share(self.tp, self.fp)
    }

    /// NaN when everything is called.
    pub fn npv(self) -> f64 {
        share(self.tn, self.fn_)
    }

    /// One division of whole numbers, so that tables that tie do so exactly.
    pub fn balanced_accuracy(self) -> f64 {
        let [tp, fp, fn_, tn] = self.cells().map(|count| count as f64);
        (tp * (fp + tn) + tn * (tp + fn_)) / (2.0 * (tp + fn_) * (fp + tn))
    }

    /// Matthews' correlation; 0 when a margin is empty.
    pub fn mcc(self) -> f64 {
        let [tp, fp, fn_, tn] = self.cells().map(|count| count as f64);
        (tp * tn - fp * fn_) / ((tp + fp) * (tp + fn_) * (tn + fp) * (tn + fn_)).sqrt().max(1.0)
    }

    /// Each measure with its 95% interval: Wilson's for the shares, and the two combined for balanced accuracy.
    pub fn intervals(self) -> [(&'static str, f64, (f64, f64)); 5] {
        let (sensitivity, specificity) = (wilson(self.tp, self.fn_), wilson(self.tn, self.fp));
        let reach = |a: f64, b: f64| libm::hypot(a - self.sensitivity(), b - self.specificity()) / 2.0;
        let balanced = self.balanced_accuracy();
        let around = (balanced - reach(sensitivity.0, specificity.0), balanced + reach(sensitivity.1, specificity.1));
        [
            ("Balanced accuracy", balanced, around),
            ("Sensitivity", self.sensitivity(), sensitivity),
            ("Specificity", self.specificity(), specificity),
            ("Positive predictive value", self.ppv(), wilson(self.tp, self.fp)),
            ("Negative predictive value", self.npv(), wilson(self.tn, self.fn_)),
        ]
    }
}

/// The normal quantile of a 95% interval.
pub const Z_95: f64 = 1.959_963_984_540_054;

fn share(right: usize, wrong: usize) -> f64 {
    right as f64 / (right + wrong) as f64
}

fn wilson(right: usize, wrong: usize) -> (f64, f64) {
    let (total, squared) = ((right + wrong) as f64, Z_95 * Z_95);
    let centre = right as f64 + squared / 2.0;
    let reach = Z_95 * (share(right, wrong) * wrong as f64 + squared / 4.0).sqrt();
    (((centre - reach) / (total + squared)).clamp(0.0, 1.0), ((centre + reach) / (total + squared)).clamp(0.0, 1.0))
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Measure {
    #[default]
    Balanced,
    Sensitivity,
    Specificity,
    Ppv,
    Npv,
    Mcc,
}

impl Choice for Measure {
    const OPTIONS: &'static [(Self, &'static str, &'static str)] = &[
        (Self::Balanced, "balanced", "Sensitivity plus specificity"),
        (Self::Sensitivity, "sensitivity", "Sensitivity, with a floor on specificity"),
        (Self::Specificity, "specificity", "Specificity, with a floor on sensitivity"),
        (Self::Ppv, "ppv", "Positive predictive value, with a floor on sensitivity"),
        (Self::Npv, "npv", "Negative predictive value, with a floor on specificity"),
        (Self::Mcc, "mcc", "Matthews correlation"),
    ];
}

/// What a search maximises.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Objective {
    pub measure: Measure,
    pub floor: f64,
}

impl Objective {
    /// Whether the table keeps the floor, if the measure has one.
    pub fn allows(self, table: Confusion) -> bool {
        match self.measure {
            Measure::Balanced | Measure::Mcc => true,
            Measure::Sensitivity | Measure::Npv => table.specificity() >= self.floor,
            Measure::Specificity | Measure::Ppv => table.sensitivity() >= self.floor,
        }
    }

    /// Tables under the floor rank below all others, by balanced accuracy, which also settles ties above it.
    pub fn score(self, table: Confusion) -> f64 {
        let balanced = table.balanced_accuracy();
        let value = match self.measure {
            _ if !self.allows(table) => return balanced - 2.0,
            Measure::Balanced => return balanced,
            Measure::Sensitivity => table.sensitivity(),
            Measure::Specificity => table.specificity(),
            Measure::Ppv => table.ppv(),
            Measure::Npv => table.npv(),
            Measure::Mcc => table.mcc(),
        };
        if value.is_nan() { 0.0 } else { value + 1e-9 * balanced }
    }
}
