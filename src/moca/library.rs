//! Every yes-or-no feature of one fixed cohort.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::search::{Literal, Rows, Usage};
use super::{Binarised, Feature, Formula, Level, Measurement, Truth};
use crate::data::BitSet;
use crate::data::names::{fold, gene};
use crate::order::Order;
use crate::{Result, fail};

/// Measurements are sorted by kind and name, so that no result depends on the order of a file.
#[derive(Debug, Serialize, Deserialize)]
pub struct Library {
    /// The place in the screen of each sample of the cohort.
    pub samples: Vec<usize>,
    pub measurements: Vec<Measurement>,
    /// In the order of their measurements.
    pub features: Vec<Feature>,
    /// One for each distinct set of carriers, under the first feature that has it.
    pub rows: Rows,
}

/// A feature of the library, or a union of one gene's sites.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Marker {
    Feature(u32),
    Sites { measurement: u32, sites: Vec<u32> },
}

impl Library {
    /// Leaves out the features and genes that are `barred`.
    pub fn new(samples: Vec<usize>, blocks: &[&Binarised], barred: &[String]) -> Result<Self> {
        let mut order: Vec<(&Binarised, usize)> =
            blocks.iter().flat_map(|&block| (0..block.measurements.len()).map(move |index| (block, index))).collect();
        order.order_by_key(|&(block, index)| (block.measurements[index].origin, &block.measurements[index].name));
        let barred: FxHashSet<String> = barred.iter().map(|name| fold(name)).collect();
        let is_barred = |name: &dyn Fn() -> String| !barred.is_empty() && barred.contains(&fold(&name()));

        let (width, mut rows) = (samples.len().div_ceil(64), Rows::new(samples.len()));
        let (mut measurements, mut features) = (Vec::new(), Vec::new());
        let (mut distinct, mut bare_names) = (FxHashMap::default(), FxHashSet::default());
        for (block, index) in order {
            let source = &block.measurements[index];
            if is_barred(&|| source.name.clone()) || is_barred(&|| gene(&source.name).into()) {
                continue;
            }
            let own = &block.features[features_of(&block.features, index as u32)];
            let bare = own.first().is_some_and(|feature| feature.level == Level::Present);
            let mut kept = Measurement { qualified: bare && !bare_names.insert(&source.name), ..source.clone() };
            kept.sites.retain(|(site, _)| !is_barred(&|| format!("{} {site}", source.name)));
            let measurement = measurements.len() as u32;
            for feature in own.iter().filter(|feature| !is_barred(&|| kept.label(&feature.level))) {
                let words = &block.words[feature.row as usize * width..][..width];
                let row = *distinct.entry((words, source.unknown.as_ref())).or_insert_with(|| {
                    let literal = Literal { feature: features.len() as u32, measurement, usage: Usage::Any };
                    rows.add_feature(literal, words, source.unknown.as_ref()).start as u32
                });
                features.push(Feature { measurement, level: feature.level.clone(), row });
            }
            measurements.push(kept);
        }
        if features.is_empty() {
            fail!("No feature has enough carriers and non-carriers among the {} samples.", samples.len());
        }
        Ok(Self { samples, measurements, features, rows: rows.finish() })
    }

    pub fn measurement_of(&self, marker: &Marker) -> u32 {
        match *marker {
            Marker::Feature(feature) => self.features[feature as usize].measurement,
            Marker::Sites { measurement, .. } => measurement,
        }
    }

    pub fn definition(&self, marker: &Marker) -> (&Measurement, Level) {
        let measurement = &self.measurements[self.measurement_of(marker) as usize];
        let level = match marker {
            Marker::Feature(feature) => self.features[*feature as usize].level.clone(),
            Marker::Sites { sites, .. } => {
                Level::Sites(sites.iter().map(|&site| measurement.sites[site as usize].0.clone()).collect())
            }
        };
        (measurement, level)
    }

    pub fn label(&self, marker: &Marker) -> String {
        let (measurement, level) = self.definition(marker);
        measurement.label(&level)
    }

    pub fn carriers(&self, marker: &Marker) -> BitSet {
        match marker {
            Marker::Feature(feature) => self.rows.set(self.features[*feature as usize].row as usize),
            Marker::Sites { measurement, sites } => {
                let all = &self.measurements[*measurement as usize].sites;
                let carriers = sites.iter().flat_map(|&site| &all[site as usize].1);
                BitSet::from_members(self.samples.len(), carriers.map(|&sample| sample as usize))
            }
        }
    }

    pub fn truth(&self, marker: &Marker) -> Truth {
        Truth::new(self.carriers(marker), self.measurements[self.measurement_of(marker) as usize].unknown.as_ref())
    }

    pub fn evaluate(&self, formula: &Formula) -> Result<Truth> {
        formula.evaluate(&|label| Ok(self.truth(&self.find(label)?)))
    }

    /// A rule as the words after "a sample".
    pub fn words(&self, formula: &Formula) -> String {
        formula.words(&|label| {
            let definition = self.find(label).map(|marker| self.definition(&marker));
            definition.map_or_else(|_| label.into(), |(measurement, level)| measurement.phrase(&level))
        })
    }

    /// The other features with exactly the carriers of this one.
    pub fn twins(&self, marker: &Marker) -> Vec<Marker> {
        let Marker::Feature(own) = *marker else { return Vec::new() };
        let row = self.features[own as usize].row;
        let same = self.features.iter().zip(0..).filter(|&(feature, index)| feature.row == row && index != own);
        same.map(|(_, index)| Marker::Feature(index)).collect()
    }

    /// Every feature of a gene, in any assay. Case and punctuation do not matter.
    pub fn features_of_gene(&self, name: &str) -> Vec<u32> {
        let wanted = fold(name);
        let fits = |name: &str| {
            name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).eq(wanted.chars())
        };
        // MOCA's own feature names put the assay after a colon.
        let symbol_fits = |name: &str| fits(gene(name.split(':').next().unwrap_or(name)));
        let own = self.measurements.iter().zip(0..).filter(|(own, _)| fits(&own.name) || symbol_fits(&own.name));
        own.flat_map(|(_, index)| features_of(&self.features, index)).map(|feature| feature as u32).collect()
    }

    /// The marker with this label, or failing that with a label that differs only in case.
    pub fn find(&self, label: &str) -> Result<Marker> {
        let mut near: Vec<Marker> = Vec::new();
        for (measurement, index) in self.measurements.iter().zip(0..) {
            let Some((name, rest)) = label.split_at_checked(measurement.name.len()) else { continue };
            if name.eq_ignore_ascii_case(&measurement.name) && (rest.is_empty() || rest.starts_with(' ')) {
                near.extend(features_of(&self.features, index).map(|feature| Marker::Feature(feature as u32)));
                if let Some(sites) = listed_sites(measurement, rest.trim()) {
                    near.push(Marker::Sites { measurement: index, sites });
                }
            }
        }
        let exact = near.iter().find(|marker| self.label(marker) == label);
        let alike = near.iter().find(|marker| self.label(marker).eq_ignore_ascii_case(label));
        if let Some(marker) = exact.or(alike).or(near.iter().find(|marker| matches!(marker, Marker::Sites { .. }))) {
            return Ok(marker.clone());
        }
        let own = self.features_of_gene(label.split(' ').next().unwrap_or(label));
        let labels: Vec<String> = own.into_iter().map(|feature| self.label(&Marker::Feature(feature))).collect();
        if labels.is_empty() {
            fail!("There is no feature called \"{label}\". It may be barred, or have too few carriers.");
        }
        fail!("There is no feature called \"{label}\". That gene has {}.", crate::text::list(&labels, 8))
    }
}

fn features_of(features: &[Feature], measurement: u32) -> Range<usize> {
    let edge = |measurement| features.partition_point(|feature| feature.measurement < measurement);
    edge(measurement)..edge(measurement + 1)
}

/// The sites that `p.V600E` or `{V600E; V600K}` names, if the gene has them all.
fn listed_sites(measurement: &Measurement, list: &str) -> Option<Vec<u32>> {
    let list = list.strip_prefix('{').and_then(|list| list.strip_suffix('}')).unwrap_or(list);
    let place = |name: &str| {
        let mut sites = measurement.sites.iter();
        sites.position(|site| site.0.trim_start_matches("p.") == name.trim().trim_start_matches("p."))
    };
    list.split(';').map(|name| place(name).map(|site| site as u32)).collect()
}
