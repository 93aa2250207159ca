//! Yes-or-no features, and how they are made from measurements.

use serde::{Deserialize, Serialize};

use super::FeatureSettings;
use crate::data::{Assay, BitSet, Factor, FeatureSet, Kind, Sites};
use crate::order::Order;
use crate::text;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Origin {
    Assay(Assay),
    Tissue,
}

impl Origin {
    pub const ALL: [Self; 6] = [
        Self::Assay(Assay::Mutation),
        Self::Assay(Assay::Expression),
        Self::Assay(Assay::CopyNumber),
        Self::Assay(Assay::Methylation),
        Self::Assay(Assay::Other),
        Self::Tissue,
    ];

    pub fn label(self) -> &'static str {
        match self {
            Self::Assay(assay) => assay.label(),
            Self::Tissue => "tissue",
        }
    }
}

/// One gene in one assay, or one tissue. A rule uses each at most once.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Measurement {
    pub name: String,
    pub origin: Origin,
    /// Whether its bare name belongs to a feature of another assay.
    pub qualified: bool,
    /// The samples that were not assayed, if any.
    pub unknown: Option<BitSet>,
    /// Every site that a sample of the cohort carries, the commonest first.
    pub sites: Sites,
}

/// What a measurement must be for a sample to carry a feature.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Level {
    Present,
    /// Any of these protein changes.
    Sites(Vec<String>),
    AtLeast(f32),
    AtMost(f32),
    Call(i8),
}

impl Level {
    /// Whether a value is at this level. Sites cannot be told from the value.
    pub fn holds(&self, value: f32) -> bool {
        match *self {
            Self::Present => value.abs() > 0.0,
            Self::Sites(_) => false,
            Self::AtLeast(threshold) => value >= threshold,
            Self::AtMost(threshold) => value <= threshold,
            Self::Call(call) => value == f32::from(call),
        }
    }
}

impl Measurement {
    /// How rules name a feature: the name as the file spells it, and a word for the level.
    pub fn label(&self, level: &Level) -> String {
        let (name, copies) = (&self.name, self.origin == Origin::Assay(Assay::CopyNumber));
        let kind = self.origin.label();
        let side = if matches!(level, Level::AtLeast(_)) { "high" } else { "low" };
        match level {
            Level::Present if self.origin == Origin::Tissue && name.to_lowercase().ends_with(kind) => name.clone(),
            Level::Present if self.qualified || self.origin == Origin::Tissue => format!("{name} {kind}"),
            Level::Present => name.clone(),
            Level::Sites(sites) if sites.len() == 1 => format!("{name} {}", sites[0]),
            Level::Sites(sites) => format!("{name} {{{}}}", sites.join("; ")),
            Level::AtLeast(_) if copies => format!("{name} gain"),
            Level::AtMost(_) if copies => format!("{name} loss"),
            Level::Call(-2) if copies => format!("{name} deep deletion"),
            Level::Call(-1) if copies => format!("{name} shallow deletion"),
            Level::Call(1) if copies => format!("{name} gain"),
            Level::Call(2) if copies => format!("{name} amplification"),
            Level::Call(call) => format!("{name} {kind} ={call}"),
            _ if self.origin == Origin::Assay(Assay::Expression) => format!("{name} {side}"),
            _ if self.origin == Origin::Assay(Assay::Other) => format!("{name} value {side}"),
            _ => format!("{name} {kind} {side}"),
        }
    }

    /// The words for a feature after "a sample has".
    pub fn phrase(&self, level: &Level) -> String {
        let name = &self.name;
        match (self.origin, level) {
            (Origin::Tissue, _) => format!("{name} as its tissue"),
            // MOCA's own feature names say what they are, after a colon.
            (Origin::Assay(Assay::Mutation), Level::Present) if !name.contains(':') => format!("a mutation in {name}"),
            (_, Level::Sites(sites)) if sites.len() == 1 => format!("the {} mutation of {name}", sites[0]),
            (_, Level::Sites(sites)) => format!("one of {} chosen mutations of {name}", text::count(sites.len())),
            (Origin::Assay(Assay::CopyNumber), Level::AtLeast(_)) => format!("a copy-number gain of {name}"),
            (Origin::Assay(Assay::CopyNumber), Level::AtMost(_)) => format!("a copy-number loss of {name}"),
            (Origin::Assay(Assay::Other), Level::AtLeast(_)) => format!("high {name}"),
            (Origin::Assay(Assay::Other), Level::AtMost(_)) => format!("low {name}"),
            (origin, Level::AtLeast(_)) => format!("high {name} {}", origin.label()),
            (origin, Level::AtMost(_)) => format!("low {name} {}", origin.label()),
            _ => self.label(level),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Feature {
    pub measurement: u32,
    pub level: Level,
    /// Where its carriers are kept. In a library, features with the same carriers share a row.
    pub row: u32,
}

/// The features of one block of measurements.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Binarised {
    pub(super) measurements: Vec<Measurement>,
    /// In the order of their measurements.
    pub(super) features: Vec<Feature>,
    #[serde(with = "crate::data::raw")]
    pub(super) words: Vec<u64>,
}

impl Binarised {
    /// `cohort` lists the samples to keep, in their new order.
    pub fn new(set: &FeatureSet, cohort: &[usize], settings: &FeatureSettings) -> Self {
        let mut places = vec![None; set.samples];
        cohort.iter().zip(0..).for_each(|(&sample, place)| places[sample] = Some(place));
        let mut block = Self::default();
        for (index, name) in set.names.iter().enumerate() {
            let all = set.feature(index);
            let values: Vec<f32> = cohort.iter().map(|&sample| all[sample]).collect();
            let sites = set.sites.get(index).map_or_else(Vec::new, |sites| sites_within(sites, &places));
            let levels = levels(set, &values, settings).into_iter();
            let by_value = levels.map(|level| (BitSet::from_fn(values.len(), |at| level.holds(values[at])), level));
            let common = sites.iter().filter(|site| site.1.len() >= settings.fewest_carriers());
            let by_site = common.map(|(site, carriers)| {
                let carriers = BitSet::from_members(values.len(), carriers.iter().map(|&sample| sample as usize));
                (carriers, Level::Sites(vec![site.clone()]))
            });
            let features = by_value.chain(by_site).collect();
            let gaps = values.iter().any(|value| value.is_nan());
            let unknown = gaps.then(|| BitSet::from_fn(values.len(), |at| values[at].is_nan()));
            let origin = Origin::Assay(set.assay);
            block.add(Measurement { name: name.clone(), origin, qualified: false, unknown, sites }, features, settings);
        }
        block
    }

    /// `tissue` already lists the cohort's samples alone.
    pub fn of_tissues(tissue: &Factor, settings: &FeatureSettings) -> Self {
        let coded = |code| BitSet::from_fn(tissue.codes.len(), |sample| tissue.codes[sample] == code);
        let mut block = Self::default();
        for (name, code) in tissue.levels.iter().zip(0..) {
            let unknown = Some(coded(None)).filter(|unknown| unknown.count() > 0);
            let measurement = Measurement {
                name: name.clone(),
                origin: Origin::Tissue,
                qualified: false,
                unknown,
                sites: Vec::new(),
            };
            block.add(measurement, vec![(coded(Some(code)), Level::Present)], settings);
        }
        block
    }

    fn add(&mut self, measurement: Measurement, features: Vec<(BitSet, Level)>, settings: &FeatureSettings) {
        let (before, unknown) = (self.features.len(), measurement.unknown.as_ref().map_or(0, BitSet::count));
        for (carriers, level) in features {
            let count = carriers.count();
            if count.min((carriers.universe() - unknown).saturating_sub(count)) >= settings.fewest_carriers() {
                let (measurement, row) = (self.measurements.len() as u32, self.features.len() as u32);
                self.features.push(Feature { measurement, level, row });
                self.words.extend(carriers.words());
            }
        }
        if self.features.len() > before || measurement.sites.len() > 1 {
            self.measurements.push(measurement);
        }
    }
}

fn levels(set: &FeatureSet, values: &[f32], settings: &FeatureSettings) -> Vec<Level> {
    match set.kind {
        Kind::Binary => vec![Level::Present],
        Kind::Calls => {
            let mut seen = [false; 256];
            values.iter().for_each(|&value| seen[value as i8 as u8 as usize] = true);
            (i8::MIN..=i8::MAX).filter(|&call| call != 0 && seen[call as u8 as usize]).map(Level::Call).collect()
        }
        Kind::Continuous => {
            let values: Vec<f64> = values.iter().copied().map(f64::from).collect();
            let [low, high] = settings.cutoffs(set.assay).thresholds(&values);
            vec![Level::AtLeast(high), Level::AtMost(low)]
        }
    }
}

fn sites_within(sites: &Sites, places: &[Option<u32>]) -> Sites {
    let within = sites.iter().filter_map(|(site, carriers)| {
        let carriers: Vec<u32> = carriers.iter().filter_map(|&sample| places[sample as usize]).collect();
        (!carriers.is_empty()).then(|| (site.clone(), carriers))
    });
    let mut within: Sites = within.collect();
    within.order_by(|a, b| b.1.len().cmp(&a.1.len()).then_with(|| a.0.cmp(&b.0)));
    within
}
