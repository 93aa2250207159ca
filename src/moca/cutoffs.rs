//! The settings that turn measurements into yes-or-no features.

use serde::{Deserialize, Serialize};

use super::Origin;
use crate::data::Assay;
use crate::data::names::fold;
use crate::settings::{Choice, Control, Field, Fields, Source};
use crate::stats::summary::{mean, quantiles, standard_deviation};
use crate::{Result, fail};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Scale {
    #[default]
    ZScore,
    Quantile,
    Absolute,
}

impl Choice for Scale {
    const OPTIONS: &'static [(Self, &'static str, &'static str)] = &[
        (Self::ZScore, "z", "Standard deviations from the mean"),
        (Self::Quantile, "quantile", "Quantiles, from 0 to 1"),
        (Self::Absolute, "absolute", "The file's own units"),
    ];
}

impl Scale {
    /// What a blank cut-off stands for, on the side of this sign: about one standard deviation.
    pub fn usual(self, side: f64) -> Option<f64> {
        match self {
            Self::ZScore => Some(side),
            Self::Quantile => Some(if side > 0.0 { 0.84 } else { 0.16 }),
            Self::Absolute => None,
        }
    }

    /// The thresholds in the values' own units for a low and a high cut-off. A value at a threshold is past it.
    pub fn thresholds(self, values: &[f64], [low, high]: [Option<f64>; 2]) -> [f64; 2] {
        let cutoffs = [low.or(self.usual(-1.0)), high.or(self.usual(1.0))];
        if let (Self::Quantile, [Some(low), Some(high)]) = (self, cutoffs) {
            // Ties at the quantile stay out, or a gene that is mostly normal would be mostly altered.
            let [low, high] = quantiles(values, [low, high].map(|share| share.clamp(0.0, 1.0)));
            return [low - 1e-6 * low.abs().max(1e-20), high + 1e-6 * high.abs().max(1e-20)];
        }
        let (centre, spread) = (mean(values), standard_deviation(values));
        let threshold = |cutoff: Option<f64>, side: f64| match cutoff {
            Some(cutoff) if self == Self::Absolute => cutoff,
            _ if spread <= 1e-12 * centre.abs() => side * f64::INFINITY,
            _ => centre + cutoff.unwrap_or(side) * spread,
        };
        [threshold(cutoffs[0], -1.0), threshold(cutoffs[1], 1.0)]
    }

    pub(super) fn check(self, flag: &str, cutoff: Option<f64>) -> Result<()> {
        if self == Self::Quantile && cutoff.is_some_and(|share| !(0.0..=1.0).contains(&share)) {
            fail!("--{flag} is a quantile on this scale, so it must be between 0 and 1.");
        }
        Ok(())
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Cutoffs {
    pub scale: Scale,
    pub low: Option<f64>,
    pub high: Option<f64>,
}

impl Cutoffs {
    /// The flags of the low and the high cut-off of an assay.
    pub fn flags(assay: Assay) -> [&'static str; 2] {
        if assay == Assay::CopyNumber { ["loss-cutoff", "gain-cutoff"] } else { ["low-cutoff", "high-cutoff"] }
    }

    pub fn thresholds(&self, values: &[f64]) -> [f32; 2] {
        self.scale.thresholds(values, [self.low, self.high]).map(|threshold| threshold as f32)
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct FeatureSettings {
    kinds: Vec<String>,
    pub barred: Vec<String>,
    levels: Cutoffs,
    copies: Cutoffs,
    fewest_carriers: Option<usize>,
    pub partial_samples: bool,
}

impl Fields for FeatureSettings {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let kinds = "The kinds of feature to use: mutation, expression, copy number, methylation, other or tissue. \
                     Blank is all that are loaded.";
        let barred = "Features, or whole genes, that no rule may use.";
        let scale = "The scale of the cut-offs for expression and other continuous values.";
        let high = "A value at or above this is high. Blank is about 1 standard deviation above the gene's mean.";
        let low = "A value at or below this is low. Blank is about 1 standard deviation below the gene's mean.";
        let copies = "The scale of the cut-offs for continuous copy number. Discrete calls keep their levels.";
        let gain = "Copy number at or above this is a gain. Blank is about 1 standard deviation above the mean.";
        let loss = "Copy number at or below this is a loss. Blank is about 1 standard deviation below the mean.";
        let carriers = "A feature is used when this many samples have it and this many lack it. Blank is 3.";
        let partial = "Also scores rules on samples that lack a kind of data. A sample that a rule cannot decide \
                       counts as not called.";
        let ([low_flag, high_flag], [loss_flag, gain_flag]) =
            (Cutoffs::flags(Assay::Expression), Cutoffs::flags(Assay::CopyNumber));
        vec![
            Field::new("use-kind", "Kinds of feature", kinds, &mut self.kinds),
            Field::new("bar-feature", "Barred features", barred, &mut self.barred)
                .control(Control::List(Source::Feature)),
            Field::new("level-scale", "Expression scale", scale, &mut self.levels.scale),
            Field::new(high_flag, "High from", high, &mut self.levels.high),
            Field::new(low_flag, "Low from", low, &mut self.levels.low),
            Field::new("copy-scale", "Copy-number scale", copies, &mut self.copies.scale),
            Field::new(gain_flag, "Gain from", gain, &mut self.copies.high),
            Field::new(loss_flag, "Loss from", loss, &mut self.copies.low),
            Field::new("fewest-carriers", "Fewest carriers", carriers, &mut self.fewest_carriers).range(1.0, 100_000.0),
            Field::new("partial-samples", "Keep samples with partial data", partial, &mut self.partial_samples),
        ]
    }
}

impl FeatureSettings {
    pub fn check(&self) -> Result<()> {
        if let Some(kind) = self.kinds.iter().find(|kind| !Origin::ALL.iter().any(|origin| names(kind, *origin))) {
            let known = Origin::ALL.map(Origin::label).join(", ");
            fail!("\"{kind}\" is not a kind of feature (--use-kind). The kinds are {known}.");
        }
        for assay in [Assay::Expression, Assay::CopyNumber] {
            let (cutoffs, [low, high]) = (self.cutoffs(assay), Cutoffs::flags(assay));
            cutoffs.scale.check(low, cutoffs.low)?;
            cutoffs.scale.check(high, cutoffs.high)?;
        }
        Ok(())
    }

    pub fn uses(&self, origin: Origin) -> bool {
        self.kinds.is_empty() || self.kinds.iter().any(|kind| names(kind, origin))
    }

    pub fn cutoffs(&self, assay: Assay) -> Cutoffs {
        if assay == Assay::CopyNumber { self.copies } else { self.levels }
    }

    pub fn fewest_carriers(&self) -> usize {
        self.fewest_carriers.unwrap_or(3)
    }
}

fn names(kind: &str, origin: Origin) -> bool {
    fold(kind).trim_end_matches('s') == fold(origin.label())
}
