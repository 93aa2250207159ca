//! Spearman correlations between drugs, each over the samples that both were measured in.

use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};

use crate::order::Order;
use crate::stats::matrix::{column, dot};

/// Each drug is sorted once. Its ranks among the samples that another drug leaves then take one pass of counting.
#[derive(Serialize, Deserialize)]
pub struct SortedDrugs {
    samples: usize,
    drugs: Vec<Sorted>,
}

#[derive(Serialize, Deserialize)]
struct Sorted {
    /// 1 for each sample that was measured.
    #[serde(with = "crate::data::raw")]
    measured: Vec<u8>,
    /// From the least response up: the sample, and the places where its run of equal values starts and ends.
    #[serde(with = "crate::data::raw")]
    order: Vec<[u32; 3]>,
}

impl SortedDrugs {
    pub fn new(responses: &DMatrix<f64>) -> Self {
        let drugs = (0..responses.ncols()).map(|drug| Sorted::new(column(responses, drug))).collect();
        Self { samples: responses.nrows(), drugs }
    }

    /// The drug's correlation with each drug before it, and the number of samples behind that.
    pub fn with_earlier(&self, drug: usize) -> impl Iterator<Item = (f64, usize)> {
        let own = &self.drugs[drug];
        let (mut counts, mut ranks) = (vec![0; self.samples + 1], [0; 2].map(|_| vec![0.0; self.samples]));
        self.drugs[..drug].iter().map(move |other| {
            let shared = own.centred_ranks(other, &mut counts, &mut ranks[0]);
            other.centred_ranks(own, &mut counts, &mut ranks[1]);
            let [a, b] = &ranks;
            (dot(a, b) / (dot(a, a) * dot(b, b)).sqrt(), shared)
        })
    }
}

impl Sorted {
    fn new(response: &[f64]) -> Self {
        let value = |sample: &u32| response[*sample as usize];
        let mut samples: Vec<u32> = (0..response.len() as u32).filter(|sample| !value(sample).is_nan()).collect();
        samples.order_by(|a, b| value(a).total_cmp(&value(b)));
        let mut order = Vec::with_capacity(samples.len());
        for tied in samples.chunk_by(|a, b| value(a) == value(b)) {
            let start = order.len() as u32;
            order.extend(tied.iter().map(|&sample| [sample, start, start + tied.len() as u32]));
        }
        Self { measured: response.iter().map(|value| u8::from(!value.is_nan())).collect(), order }
    }

    /// Writes twice each shared sample's distance from the middle rank, and 0 for the rest. Returns how many are shared.
    fn centred_ranks(&self, other: &Self, counts: &mut [i32], ranks: &mut [f64]) -> usize {
        let mut shared = 0;
        for (count, &[sample, ..]) in counts[1..].iter_mut().zip(&self.order) {
            shared += i32::from(other.measured[sample as usize]);
            *count = shared;
        }
        ranks.fill(0.0);
        for &[sample, start, end] in &self.order {
            let distance = counts[start as usize] + counts[end as usize] - shared;
            ranks[sample as usize] = f64::from(distance * i32::from(other.measured[sample as usize]));
        }
        shared as usize
    }
}
