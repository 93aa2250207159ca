//! Who responds to a drug.

use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};

use super::{Confusion, Scale};
use crate::data::{BitSet, Factor, Screen};
use crate::order::Order;
use crate::settings::{Choice, Field, Fields};
use crate::stats::regression::Adjustment;
use crate::stats::summary::{mean, standard_deviation};
use crate::{Result, fail, text};

/// With fewer, some training set of the nested cross-validation would have none.
const FEWEST_IN_A_CLASS: usize = 3;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Basis {
    #[default]
    Raw,
    Corrected,
}

impl Choice for Basis {
    const OPTIONS: &'static [(Self, &'static str, &'static str)] = &[
        (Self::Raw, "raw", "The response as measured"),
        (Self::Corrected, "corrected", "The response beyond general sensitivity (GLDS)"),
    ];
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Seek {
    #[default]
    Sensitivity,
    Resistance,
}

impl Choice for Seek {
    const OPTIONS: &'static [(Self, &'static str, &'static str)] =
        &[(Self::Sensitivity, "sensitivity", "Sensitivity"), (Self::Resistance, "resistance", "Resistance")];
}

impl Seek {
    pub fn adjective(self) -> &'static str {
        if self == Self::Sensitivity { "sensitive" } else { "resistant" }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct ResponderSettings {
    pub basis: Basis,
    pub seek: Seek,
    pub scale: Scale,
    pub cutoff: Option<f64>,
}

impl ResponderSettings {
    pub const CUTOFF_FLAG: &'static str = "response-cutoff";
}

impl Fields for ResponderSettings {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let basis = "Some lines die from almost any drug. Correcting for that finds rules for this drug's own effect.";
        let seek = "Whether rules pick out the sensitive samples or the resistant ones.";
        let scale =
            "The scale of the response's cut-off. Standard deviations and quantiles grow towards the side sought.";
        let cutoff = "Samples at or past this are the responders. Blank is about 1 standard deviation from the mean.";
        vec![
            Field::new("responders", "Responders defined on", basis, &mut self.basis).primary(),
            Field::new("seek", "Markers of", seek, &mut self.seek),
            Field::new("response-scale", "Response scale", scale, &mut self.scale),
            Field::new(Self::CUTOFF_FLAG, "Response cut-off", cutoff, &mut self.cutoff),
        ]
    }
}

/// One drug's response over a cohort. "Responders" are the samples sought, even when those are the resistant ones.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Outcome {
    pub drug: String,
    pub unit: String,
    pub settings: ResponderSettings,
    /// In the screen's units, corrected if so asked. NaN is not measured.
    pub values: Vec<f64>,
    /// The factor that makes larger values those sought.
    pub sign: f64,
    /// Standard deviations towards the side sought. NaN is not measured.
    pub scores: Vec<f64>,
    /// In the units of `values`. A ready phenotype of 0s and 1s has none.
    pub threshold: Option<f64>,
    pub measured: BitSet,
    pub responders: BitSet,
    pub tissue: Option<Factor>,
}

impl Outcome {
    /// `covariates` list all of the screen's samples, and `tissue` those of the `cohort`.
    pub fn new(
        (screen, drug): (&Screen, usize),
        cohort: &[usize],
        settings: ResponderSettings,
        covariates: Option<&DMatrix<f64>>,
        tissue: Option<Factor>,
    ) -> Result<Self> {
        settings.scale.check(ResponderSettings::CUTOFF_FLAG, settings.cutoff)?;
        let name = screen.drugs[drug].clone();
        let mut all = screen.response(drug).to_vec();
        if let Some(covariates) = covariates {
            correct(&mut all, covariates).map_err(|error| error.within(&name))?;
        }
        let sign = screen.sensitive.sign() * if settings.seek == Seek::Sensitivity { 1.0 } else { -1.0 };
        let oriented: Vec<f64> = cohort.iter().map(|&sample| sign * all[sample]).collect();
        let values: Vec<f64> = oriented.iter().map(|value| sign * value).collect();
        let measured = BitSet::from_fn(cohort.len(), |sample| !values[sample].is_nan());
        let phenotype = all.iter().all(|value| value.is_nan() || [0.0, 1.0].contains(value));
        let cutoff = settings.cutoff.map(|at| if settings.scale == Scale::Absolute { sign * at } else { at });
        let bar = if phenotype { sign * 0.5 } else { settings.scale.thresholds(&oriented, [None, cutoff])[1] };
        let (centre, spread) = (mean(&oriented), standard_deviation(&oriented).max(f64::MIN_POSITIVE));
        Ok(Self {
            drug: name,
            unit: format!("{}{}", if covariates.is_some() { "corrected " } else { "" }, screen.unit),
            settings,
            values,
            sign,
            scores: oriented.iter().map(|value| (value - centre) / spread).collect(),
            threshold: (!phenotype).then_some(sign * bar),
            measured,
            responders: BitSet::from_fn(cohort.len(), |sample| oriented[sample] >= bar),
            tissue,
        })
    }

    /// Refuses an outcome that no rule can be learnt from.
    pub fn check(&self) -> Result<()> {
        let (responders, measured) = (self.responders.count(), self.measured.count());
        if responders.min(measured - responders) < FEWEST_IN_A_CLASS {
            fail!(
                "Of the {} with features and a response to {}, {} count as {}. Rules need at least \
                 {FEWEST_IN_A_CLASS} on each side; a different cut-off (--response-cutoff) may give that.",
                text::counted(measured, "sample"),
                self.drug,
                text::count(responders),
                self.adjective(),
            );
        }
        Ok(())
    }

    pub fn adjective(&self) -> &'static str {
        self.settings.seek.adjective()
    }

    pub fn table(&self, called: &BitSet) -> Confusion {
        Confusion::of(called, &self.responders, &self.measured)
    }

    /// The measured samples, from the most to the least like a responder.
    pub fn ranked(&self) -> Vec<usize> {
        let mut order: Vec<usize> = self.measured.members().collect();
        order.order_by(|&a, &b| self.scores[b].total_cmp(&self.scores[a]));
        order
    }

    /// `52 of 333 samples count as sensitive: those with ActArea of 1.20 or more.`
    pub fn definition(&self) -> String {
        let side = if self.sign > 0.0 { "more" } else { "less" };
        let test = match self.threshold {
            Some(threshold) if !threshold.is_finite() => "that stand out, in a response that does not vary".into(),
            Some(threshold) => format!("with {} of {} or {side}", self.unit, text::number(threshold)),
            None => format!("marked {}", u8::from(self.sign > 0.0)),
        };
        let (responders, measured) = (text::count(self.responders.count()), self.measured.count());
        format!("{responders} of {} count as {}: those {test}.", text::counted(measured, "sample"), self.adjective())
    }
}

/// Takes out what the covariates explain, and keeps the mean so that the units still read as they did.
fn correct(response: &mut [f64], covariates: &DMatrix<f64>) -> Result<()> {
    let measured: Vec<usize> = (0..response.len()).filter(|&sample| !response[sample].is_nan()).collect();
    let values: Vec<f64> = measured.iter().map(|&sample| response[sample]).collect();
    let adjustment = Adjustment::new(vec![0; measured.len()], &covariates.select_rows(&measured));
    if covariates.ncols() == 0 {
        fail!("there are too few unrelated drugs to estimate general sensitivity. Use --responders raw.");
    }
    let Some((residuals, _)) = adjustment.remainder(&values) else {
        fail!("nothing is left of the response once general sensitivity is taken out. Use --responders raw.");
    };
    let centre = mean(&values);
    measured.iter().zip(residuals).for_each(|(&sample, residual)| response[sample] = centre + residual);
    Ok(())
}
