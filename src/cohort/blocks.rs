//! A file's tiles, rearranged as feature sets in the cohort's order of samples.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::data::{Assay, FeatureSet, Kind};
use crate::order::Order;
use crate::read::Tile;

/// Where the values of one feature file go.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Placement {
    pub(super) samples_in_rows: bool,
    pub(super) cohort_size: usize,
    /// For each of the file's samples, its position in the cohort.
    pub(super) positions: Vec<Option<u32>>,
    pub(super) names: Vec<String>,
    pub(super) types: Vec<Option<(Assay, Kind)>>,
    pub(super) blanks_are_wild_type: bool,
    pub(super) has_sites: bool,
}

impl Placement {
    /// The tiles, by number, that hold all the samples of each run of features.
    pub fn runs(&self, tile_columns: usize, tiles: usize) -> Vec<Vec<usize>> {
        let width = if self.samples_in_rows { self.types.len() } else { self.positions.len() };
        let across = width.div_ceil(tile_columns).max(1);
        if self.samples_in_rows {
            (0..across.min(tiles)).map(|band| (band..tiles).step_by(across).collect()).collect()
        } else {
            (0..tiles).step_by(across).map(|first| (first..first + across).collect()).collect()
        }
    }

    /// Hands `take` the features of one run, in sets of at most `most_cells` values.
    pub fn arrange(&self, tiles: &[&Tile], most_cells: usize, take: &mut dyn FnMut(FeatureSet)) {
        let run = if self.samples_in_rows { &tiles[0].columns } else { &tiles[0].rows };
        let mut groups: Vec<((Assay, Kind), Vec<usize>)> = Vec::new();
        for (feature, own) in run.clone().filter_map(|feature| Some((feature, (*self.types.get(feature)?)?))) {
            match groups.iter_mut().find(|group| group.0 == own) {
                Some(group) => group.1.push(feature),
                None => groups.push((own, vec![feature])),
            }
        }
        for ((assay, kind), features) in groups {
            for features in features.chunks((most_cells / self.cohort_size.max(1)).max(1)) {
                let names = features.iter().map(|&feature| self.names[feature].clone()).collect();
                let sites =
                    if self.has_sites && kind == Kind::Binary { self.sites(tiles, features) } else { Vec::new() };
                let values = self.values(tiles, features, kind);
                take(FeatureSet { assay, kind, names, samples: self.cohort_size, values, sites });
            }
        }
    }

    fn values(&self, tiles: &[&Tile], features: &[usize], kind: Kind) -> Vec<f32> {
        let mut values = vec![f32::NAN; features.len() * self.cohort_size];
        for tile in tiles {
            let width = tile.columns.len();
            let (samples, run, sample_step, feature_step) = if self.samples_in_rows {
                (&tile.rows, &tile.columns, width, 1)
            } else {
                (&tile.columns, &tile.rows, 1, width)
            };
            let positions = self.positions[samples.clone()].iter().enumerate();
            let moves: Vec<(usize, usize)> =
                positions.filter_map(|(from, to)| Some((from * sample_step, (*to)? as usize))).collect();
            for (target, feature) in values.chunks_exact_mut(self.cohort_size).zip(features) {
                let source = &tile.values[(feature - run.start) * feature_step..];
                for &(from, to) in &moves {
                    target[to] = match (kind, source[from]) {
                        (Kind::Binary, value) if self.blanks_are_wild_type || !value.is_nan() => {
                            (value.abs() > 0.0).into()
                        }
                        (_, value) => value,
                    };
                }
            }
        }
        values
    }

    fn sites(&self, tiles: &[&Tile], features: &[usize]) -> Vec<crate::data::Sites> {
        let mut sites = vec![BTreeMap::<&String, Vec<u32>>::new(); features.len()];
        for (row, column, site) in tiles.iter().flat_map(|tile| &tile.sites) {
            let (sample, feature) = if self.samples_in_rows { (row, column) } else { (column, row) };
            if let (Ok(own), Some(position)) =
                (features.binary_search(&(*feature as usize)), self.positions[*sample as usize])
            {
                sites[own].entry(site).or_default().push(position);
            }
        }
        let tidy = |(site, mut carriers): (&String, Vec<u32>)| {
            carriers.order();
            carriers.dedup();
            (site.clone(), carriers)
        };
        sites.into_iter().map(|sites| sites.into_iter().map(tidy).collect()).collect()
    }
}
