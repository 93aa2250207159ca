//! Tissues and covariates, from every file that describes the samples.

use rustc_hash::FxHashMap;

use super::directory::{Directory, is_alias};
use crate::data::names::{self, fold};
use crate::data::{Annotation, Annotations, Factor, Values};
use crate::read::{Axis, Labels, headers};
use crate::{Result, fail, text};

/// A column of texts for each header. Where two files have the same header, the earlier has the first word.
pub(super) struct Gathered {
    pub columns: Vec<Labels>,
    samples: usize,
}

impl Gathered {
    pub fn new(samples: usize) -> Self {
        Self { columns: Vec::new(), samples }
    }

    /// `positions` places each name of the axis in the cohort.
    pub fn add(&mut self, axis: &Axis, positions: &[Option<usize>]) {
        let mut known: FxHashMap<String, usize> =
            self.columns.iter().map(|column| fold(&column.header)).zip(0..).collect();
        for labels in axis.labels.iter().filter(|labels| !is_alias(labels)) {
            let index = *known.entry(fold(&labels.header)).or_insert_with(|| {
                let header = labels.header.split_whitespace().collect::<Vec<_>>().join(" ");
                self.columns.push(Labels { header, texts: vec![String::new(); self.samples] });
                self.columns.len() - 1
            });
            for (text, position) in labels.texts.iter().zip(positions) {
                if let Some(held) =
                    position.map(|position| &mut self.columns[index].texts[position]).filter(|held| held.is_empty())
                {
                    held.clone_from(text);
                }
            }
        }
    }

    /// The column that serves as tissue. CCLE's names give one if no file does.
    pub fn tissue(&mut self, wanted: &str, directory: &Directory) -> Result<Option<usize>> {
        let headers: Vec<String> = self.columns.iter().map(|column| column.header.clone()).collect();
        if wanted.eq_ignore_ascii_case("none") {
            return Ok(None);
        } else if !wanted.is_empty() {
            let Some(column) = names::find(&headers, wanted) else { fail!("{}", unknown(wanted, &headers)) };
            return Ok(Some(column));
        }
        let coverage = |column: &Labels| {
            let factor = factor(&column.texts.iter().collect::<Vec<_>>());
            if factor.levels.len() > 1 { factor.codes.iter().flatten().count() } else { 0 }
        };
        let candidates = self.columns.iter().enumerate();
        let candidates: Vec<_> = candidates
            .filter_map(|(index, column)| Some((headers::TISSUE.rank(&column.header)?, index, coverage(column))))
            .collect();
        let best = candidates.iter().map(|candidate| candidate.2).max().unwrap_or(0);
        if best > 0 {
            return Ok(candidates
                .iter()
                .filter(|candidate| 10 * candidate.2 >= 9 * best)
                .min()
                .map(|candidate| candidate.1));
        }
        let ending = |sample| {
            directory.names(sample).find_map(|name| names::ccle_tissue(name)).map(|(_, tissue)| tissue.to_lowercase())
        };
        let column = Labels {
            header: "CCLE tissue".into(),
            texts: (0..self.samples).map(|sample| ending(sample).unwrap_or_default()).collect(),
        };
        if 2 * coverage(&column) <= self.samples {
            return Ok(candidates.iter().min().map(|candidate| candidate.1));
        }
        self.columns.push(column);
        Ok(Some(self.columns.len() - 1))
    }

    pub fn annotations(&self, tissue: Option<usize>, chosen: &[usize]) -> Annotations {
        let texts = |column: usize| -> Vec<&String> {
            chosen.iter().map(|&sample| &self.columns[column].texts[sample]).collect()
        };
        let annotation = |column: usize| {
            let texts = texts(column);
            let number = |text: &&String| {
                if text.is_empty() {
                    Some(f64::NAN)
                } else {
                    text.parse().ok().filter(|number: &f64| number.is_finite())
                }
            };
            let numbers: Option<Vec<f64>> = texts.iter().map(number).collect();
            let values = numbers
                .filter(|_| Some(column) != tissue)
                .map_or_else(|| Values::Labels(factor(&texts)), Values::Numbers);
            texts
                .iter()
                .any(|text| !text.is_empty())
                .then(|| Annotation { name: self.columns[column].header.clone(), values })
        };
        Annotations {
            tissue: tissue.map(|column| factor(&texts(column))).filter(|tissue| tissue.levels.len() > 1),
            columns: (0..self.columns.len()).filter_map(annotation).collect(),
        }
    }
}

pub(super) fn unknown(wanted: &str, headers: &[String]) -> String {
    let known =
        if headers.is_empty() { "Add a sample table".into() } else { format!("They have {}", text::list(headers, 15)) };
    format!("The samples have no annotation called \"{wanted}\". {known}.")
}

/// Labels that differ only in case, or in a space for an underscore, are one, spelt as the first of them.
pub(super) fn same_label(text: &str) -> String {
    text.trim_end_matches('.').to_lowercase().replace('_', " ")
}

fn factor(texts: &[&String]) -> Factor {
    let mut spellings = FxHashMap::default();
    let is_known = |text: &str| !text.is_empty() && !text.eq_ignore_ascii_case("unknown");
    Factor::from_labels(
        texts.iter().map(|text| is_known(text).then(|| *spellings.entry(same_label(text)).or_insert(text.as_str()))),
    )
}
