//! A rule with its cut-offs fixed, as a file that can be applied to other samples.

use serde::{Deserialize, Serialize};

use super::{Cutoffs, FeatureSettings, Formula, Level, Library, Origin, Outcome, ResponderSettings, Truth};
use crate::data::names::{self, fold};
use crate::data::{BitSet, Factor, FeatureSet, Kind};
use crate::{Error, Result, fail};

const FORMAT: &str = "markerlens rule 1";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FrozenRule {
    format: String,
    pub rule: String,
    /// The rule in words, after "a sample".
    pub words: String,
    pub drug: String,
    pub responders: ResponderSettings,
    /// The responders' threshold in the units of the first screen.
    pub threshold: Option<f64>,
    pub features: Vec<FrozenFeature>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FrozenFeature {
    pub label: String,
    pub name: String,
    pub origin: Origin,
    pub level: Level,
    /// How a threshold in `level` was set.
    pub cutoffs: Option<Cutoffs>,
    /// The share of the assayed samples that carried it.
    pub prevalence: f64,
}

impl FrozenRule {
    pub fn new(formula: &Formula, library: &Library, settings: &FeatureSettings, outcome: &Outcome) -> Result<Self> {
        let freeze = |label: &str| {
            let marker = library.find(label)?;
            let (measurement, level) = library.definition(&marker);
            let cutoffs = match (measurement.origin, &level) {
                (Origin::Assay(assay), Level::AtLeast(_) | Level::AtMost(_)) => Some(settings.cutoffs(assay)),
                _ => None,
            };
            let (name, origin) = (measurement.name.clone(), measurement.origin);
            let prevalence = prevalence(&library.truth(&marker));
            Ok(FrozenFeature { label: label.into(), name, origin, level, cutoffs, prevalence })
        };
        Ok(Self {
            format: FORMAT.into(),
            rule: formula.to_string(),
            words: library.words(formula),
            drug: outcome.drug.clone(),
            responders: outcome.settings,
            threshold: outcome.threshold.filter(|threshold| threshold.is_finite()),
            features: formula.features().into_iter().map(freeze).collect::<Result<_>>()?,
        })
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a frozen rule has a JSON form") + "\n"
    }

    pub fn from_json(text: &str) -> Result<Self> {
        let not_a_rule = |error| Error::new(format!("This is not a frozen rule from Markerlens: {error}."));
        let frozen: Self = serde_json::from_str(text).map_err(not_a_rule)?;
        if frozen.format != FORMAT {
            fail!("This rule's format is \"{}\", and this version reads \"{FORMAT}\".", frozen.format);
        }
        Ok(frozen)
    }

    /// `truths` follow `features`.
    pub fn evaluate(&self, truths: &[Truth]) -> Result<Truth> {
        Formula::parse(&self.rule)?.evaluate(&|label| {
            let place = self.features.iter().position(|feature| feature.label == label);
            let undefined = || Error::new(format!("The frozen rule uses \"{label}\" without defining it."));
            place.map(|place| truths[place].clone()).ok_or_else(undefined)
        })
    }
}

impl FrozenFeature {
    /// Its value in each sample, if the set has its measurement. `refit` sets a threshold anew from these samples.
    pub fn in_set(&self, set: &FeatureSet, refit: bool) -> Option<Truth> {
        let kind = match self.level {
            Level::Present | Level::Sites(_) => Kind::Binary,
            Level::AtLeast(_) | Level::AtMost(_) => Kind::Continuous,
            Level::Call(_) => Kind::Calls,
        };
        if self.origin != Origin::Assay(set.assay) || set.kind != kind {
            return None;
        }
        let same_gene = || (0..set.names.len()).find(|&index| set.gene(index) == names::gene(&self.name));
        let index = names::find(&set.names, &self.name).or_else(same_gene)?;
        let values = set.feature(index);
        let carriers = if let Level::Sites(wanted) = &self.level {
            let is_wanted =
                |site: &str| wanted.iter().any(|own| own.trim_start_matches("p.") == site.trim_start_matches("p."));
            let sites = set.sites.get(index)?.iter().filter(|site| is_wanted(&site.0));
            BitSet::from_members(set.samples, sites.flat_map(|site| &site.1).map(|&sample| sample as usize))
        } else {
            let wide: Vec<f64> = values.iter().copied().map(f64::from).collect();
            let level = match (self.cutoffs.filter(|_| refit).map(|cutoffs| cutoffs.thresholds(&wide)), &self.level) {
                (Some([_, high]), Level::AtLeast(_)) => Level::AtLeast(high),
                (Some([low, _]), Level::AtMost(_)) => Level::AtMost(low),
                (_, level) => level.clone(),
            };
            BitSet::from_fn(set.samples, |sample| level.holds(values[sample]))
        };
        Some(Truth::new(carriers, Some(&BitSet::from_fn(set.samples, |sample| values[sample].is_nan()))))
    }

    /// Its value in each sample, if it is a tissue that these samples have.
    pub fn in_tissues(&self, tissue: &Factor) -> Option<Truth> {
        let code = tissue.levels.iter().position(|level| fold(level) == fold(&self.name))? as u32;
        let coded = |code| BitSet::from_fn(tissue.codes.len(), |sample| tissue.codes[sample] == code);
        (self.origin == Origin::Tissue).then(|| Truth::new(coded(Some(code)), Some(&coded(None))))
    }
}

/// The share of the decided samples of which it is true.
pub fn prevalence(truth: &Truth) -> f64 {
    truth.yes.count() as f64 / truth.decided().count() as f64
}
