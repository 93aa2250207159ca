//! The model behind the example: general sensitivity, mechanisms, tissues, markers, heavy tails and gaps.

use rand::RngExt;
use rand::rngs::StdRng;

use super::{CONFOUNDED, REVEALED, RULE_DRUG, RULE_GENES, TISSUE_PROXY, TRUE_MARKER, names};
use crate::stats::random::generator;

#[derive(Debug, Clone, Copy)]
pub struct Size {
    pub samples: usize,
    /// At least 5.
    pub drugs: usize,
    /// At least 7.
    pub mutated_genes: usize,
    pub expressed_genes: usize,
    pub copy_number_genes: usize,
    pub seed: u64,
}

impl Size {
    pub const EXAMPLE: Self =
        Self { samples: 600, drugs: 100, mutated_genes: 150, expressed_genes: 2_000, copy_number_genes: 400, seed: 1 };
}

pub const TISSUES: [&str; 8] = ["skin", "lung", "breast", "bowel", "blood", "brain", "ovary", "pancreas"];

/// The planted genes come first, each with its share of carriers.
const PLANTED_GENES: [(&str, f64); 7] = [
    (TRUE_MARKER.gene, 0.08),
    (CONFOUNDED.gene, 0.18),
    (REVEALED.gene, 0.12),
    (TISSUE_PROXY.gene, 0.03),
    (RULE_GENES[0], 0.12),
    (RULE_GENES[1], 0.12),
    (RULE_GENES[2], 0.3),
];
const PLANTED_DRUGS: [&str; 5] = [RULE_DRUG, TRUE_MARKER.drug, CONFOUNDED.drug, REVEALED.drug, TISSUE_PROXY.drug];

/// The expressed genes that fall, and those that rise, with general sensitivity.
pub const EFFLUX_GENES: std::ops::Range<usize> = 10..50;
pub const GROWTH_GENES: std::ops::Range<usize> = 50..90;

const DRUGS_PER_MECHANISM: usize = 5;

pub struct Simulation {
    pub size: Size,
    pub tissue: Vec<usize>,
    /// For each gene, whether each sample has it mutated.
    pub mutated: Vec<Vec<bool>>,
    /// Higher is more sensitive.
    pub general: Vec<f64>,
    /// For each mechanism, each sample's own sensitivity to it.
    pathways: Vec<Vec<f64>>,
}

pub fn gene(index: usize) -> String {
    PLANTED_GENES.get(index).map_or_else(|| names::gene(index), |planted| planted.0.into())
}

pub fn drug(index: usize) -> String {
    PLANTED_DRUGS.get(index).map_or_else(|| names::drug(index), |&planted| planted.into())
}

pub fn normal(random: &mut StdRng) -> f64 {
    let (radius, turn) = (1.0 - random.random::<f64>(), random.random::<f64>());
    libm::sqrt(-2.0 * libm::log(radius)) * libm::cos(std::f64::consts::TAU * turn)
}

/// Student's t with 5 degrees of freedom.
fn heavy_tailed(random: &mut StdRng) -> f64 {
    let squares: f64 = (0..5).map(|_| normal(random)).map(|value| value * value).sum();
    normal(random) / libm::sqrt(squares / 5.0)
}

impl Simulation {
    pub fn new(size: Size) -> Self {
        let random = &mut generator(size.seed, "samples", 0);
        let tissue: Vec<usize> = (0..size.samples).map(|_| random.random_range(0..TISSUES.len())).collect();
        let mutate = |gene: usize| {
            let rare = 0.008 * libm::exp(2.8 * random.random::<f64>());
            let (name, share) = PLANTED_GENES.get(gene).copied().unwrap_or(("", rare));
            let share_in = |tissue: usize| if name == TISSUE_PROXY.gene && tissue == 0 { 0.6 } else { share };
            tissue.iter().map(|&tissue| random.random_bool(share_in(tissue))).collect()
        };
        let mutated: Vec<Vec<bool>> = (0..size.mutated_genes).map(mutate).collect();
        let general_of = |sample: usize| {
            let blood = f64::from(TISSUES[tissue[sample]] == "blood");
            normal(random) + 0.8 * blood + 0.9 * f64::from(mutated[1][sample]) - 0.8 * f64::from(mutated[2][sample])
        };
        let general = (0..size.samples).map(general_of).collect();
        let mechanisms = size.drugs.div_ceil(DRUGS_PER_MECHANISM);
        let pathways = (0..mechanisms).map(|_| (0..size.samples).map(|_| normal(random)).collect()).collect();
        Self { size, tissue, mutated, general, pathways }
    }

    pub fn random(&self, purpose: &str, index: usize) -> StdRng {
        generator(self.size.seed, purpose, index)
    }

    pub fn mechanism(&self, drug: usize) -> usize {
        drug % self.pathways.len()
    }

    /// A drug's ln IC50 in each sample, with NaN for gaps.
    pub fn response(&self, drug: usize) -> Vec<f64> {
        let random = &mut self.random("response", drug);
        let (potency, drawn) = (1.5 * normal(random), 0.5 + 0.6 * random.random::<f64>());
        let name = PLANTED_DRUGS.get(drug).copied().unwrap_or_default();
        let (loading, noise) = match name {
            "" => (drawn, 0.55),
            RULE_DRUG => (0.3, 0.3),
            _ => (1.0, 0.45),
        };
        // Drugs were screened in five rounds, and each later round missed some of the ten batches of lines.
        let missed = |sample: usize| (sample * 10 / self.size.samples + 3 * (drug / 7 % 5)) % 10 < drug / 7 % 5;
        let value = |sample: usize| {
            let has = |gene: usize| self.mutated[gene][sample];
            let specific = match name {
                RULE_DRUG => 4.5 * f64::from((has(4) || has(5)) && !has(6)),
                _ if name == TRUE_MARKER.drug => 2.4 * f64::from(has(0)),
                _ if name == REVEALED.drug => 0.85 * f64::from(has(2)),
                _ if name == TISSUE_PROXY.drug => 2.6 * f64::from(self.tissue[sample] == 0),
                _ => 0.0,
            };
            let shared = loading * self.general[sample] + 0.7 * noise * self.pathways[self.mechanism(drug)][sample];
            let value = potency - shared - specific + noise * heavy_tailed(random);
            if missed(sample) || random.random_bool(0.02) { f64::NAN } else { value }
        };
        (0..self.size.samples).map(value).collect()
    }

    pub fn expression(&self, gene: usize) -> Vec<f64> {
        let random = &mut self.random("expression", gene);
        let (level, by_tissue) = (7.0 + 1.5 * normal(random), TISSUES.map(|_| 0.35 * normal(random)));
        let slope = (0.25 + 0.35 * random.random::<f64>())
            * (f64::from(GROWTH_GENES.contains(&gene)) - f64::from(EFFLUX_GENES.contains(&gene)));
        let value =
            |sample: usize| level + by_tissue[self.tissue[sample]] + slope * self.general[sample] + normal(random);
        (0..self.size.samples).map(value).collect()
    }

    /// A log2 ratio. Neighbouring genes are gained and lost together.
    pub fn copy_number(&self, gene: usize) -> Vec<f64> {
        let (mut segment, mut own) = (self.random("segment", gene / 8), self.random("copy number", gene));
        (0..self.size.samples).map(|_| 0.3 * heavy_tailed(&mut segment) + 0.1 * normal(&mut own)).collect()
    }
}
