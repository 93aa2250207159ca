//! Gene set enrichment analysis (GSEA): weighted running sums over a ranking, judged against permutations.

use serde::{Deserialize, Serialize};

/// Correlations become whole numbers of these parts. The running sums are then exact, and their peaks are found
/// without the branches that comparing floats costs in wasm.
const PARTS: f64 = (1 << 30) as f64;
/// Null scores are counted in bins of this many to a unit of NES, up to [`MOST_NES`].
const BINS: f64 = 4096.0;
const MOST_NES: f64 = 8.0;

/// Sets of genes, indexed by gene, so that one walk down a ranking scores them all.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SetIndex {
    sizes: Vec<u32>,
    /// The sets of each gene, end to end, and where each gene's begin.
    #[serde(with = "crate::data::raw")]
    sets: Vec<u32>,
    #[serde(with = "crate::data::raw")]
    starts: Vec<u32>,
}

/// A running sum, times the set's total weight and the number of genes outside it.
#[derive(Clone, Copy, Default)]
struct Walk {
    total: i64,
    outside: i64,
    gained: i64,
    highest: i64,
    lowest: i64,
}

impl SetIndex {
    /// Each set lists distinct genes below `genes`.
    pub fn new(genes: usize, members: &[Vec<u32>]) -> Self {
        let mut by_gene = vec![Vec::new(); genes];
        for (set, genes) in (0..).zip(members) {
            genes.iter().for_each(|&gene| by_gene[gene as usize].push(set));
        }
        let mut starts = vec![0];
        by_gene.iter().for_each(|sets| starts.push(starts[starts.len() - 1] + sets.len() as u32));
        Self { sizes: members.iter().map(|set| set.len() as u32).collect(), sets: by_gene.concat(), starts }
    }

    /// Each set's enrichment score, given each gene's correlation with the phenotype.
    pub fn scores(&self, correlations: &[f64]) -> Vec<f64> {
        let ranking = ranked(correlations);
        let start = |&size: &u32| Walk { outside: correlations.len() as i64 - i64::from(size), ..Walk::default() };
        let mut walks: Vec<Walk> = self.sizes.iter().map(start).collect();
        for &(gene, weight) in &ranking {
            self.sets_of(gene).iter().for_each(|&set| walks[set as usize].total += weight);
        }
        for (position, &(gene, weight)) in (0..).zip(&ranking) {
            for &set in self.sets_of(gene) {
                let walk = &mut walks[set as usize];
                let (before, rise) = (walk.gained - position * walk.total, weight * walk.outside);
                walk.lowest = walk.lowest.min(before);
                walk.highest = walk.highest.max(before + rise);
                walk.gained += rise + walk.total;
            }
        }
        let score = |walk: &Walk| {
            let peak = if walk.highest > -walk.lowest { walk.highest } else { walk.lowest };
            peak as f64 / (walk.total * walk.outside).max(1) as f64
        };
        walks.iter().map(score).collect()
    }

    fn sets_of(&self, gene: u32) -> &[u32] {
        &self.sets[self.starts[gene as usize] as usize..self.starts[gene as usize + 1] as usize]
    }
}

/// The genes from the greatest correlation down, each with its weight.
fn ranked(correlations: &[f64]) -> Vec<(u32, i64)> {
    let key = |(gene, correlation): (i64, &f64)| ((-correlation * PARTS) as i64) << 32 | gene;
    let mut keys: Vec<i64> = (0..).zip(correlations).map(key).collect();
    keys.sort_unstable();
    keys.into_iter().map(|key| (key as u32, (key >> 32).abs())).collect()
}

/// One ranking, for drawing a set's running sum and finding its leading edge.
pub struct Ranking<'a> {
    correlations: &'a [f64],
    positions: Vec<usize>,
}

/// The running sum on either side of one gene of a set.
#[derive(Debug, Clone, Copy)]
pub struct Hit {
    pub gene: usize,
    /// In the ranking, from 0.
    pub position: usize,
    pub before: f64,
    pub after: f64,
}

impl<'a> Ranking<'a> {
    pub fn new(correlations: &'a [f64]) -> Self {
        let mut positions = vec![0; correlations.len()];
        ranked(correlations).iter().enumerate().for_each(|(position, &(gene, _))| positions[gene as usize] = position);
        Self { correlations, positions }
    }

    pub fn running_sum(&self, set: &[u32]) -> Vec<Hit> {
        let mut genes: Vec<usize> = set.iter().map(|&gene| gene as usize).collect();
        genes.sort_unstable_by_key(|&gene| self.positions[gene]);
        let total: f64 = genes.iter().map(|&gene| self.correlations[gene].abs()).sum();
        let (outside, mut gained) = ((self.positions.len() - set.len()) as f64, 0.0);
        let hit = |(earlier, gene): (usize, usize)| {
            let (position, rise) = (self.positions[gene], self.correlations[gene].abs() / total);
            let before = gained - (position - earlier) as f64 / outside;
            gained += rise;
            Hit { gene, position, before, after: before + rise }
        };
        genes.into_iter().enumerate().map(hit).collect()
    }

    /// The genes from the end of the ranking that the score's sign names up to the running sum's peak.
    pub fn leading_edge(&self, set: &[u32], score: f64) -> Vec<Hit> {
        let mut hits = self.running_sum(set);
        if score < 0.0 {
            hits.reverse();
        }
        let height = |&index: &usize| if score < 0.0 { -hits[index].before } else { hits[index].after };
        let peak = (0..hits.len()).max_by(|a, b| height(a).total_cmp(&height(b)));
        hits.truncate(peak.map_or(0, |peak| peak + 1));
        hits
    }
}

/// The sets' scores for one phenotype, set against those of its permutations.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Significance {
    /// Each score over the mean of the set's permuted scores of the same sign.
    pub nes: Vec<f64>,
    /// Among the permuted scores of the same sign, with the score itself counted as one.
    pub p: Vec<f64>,
    /// For each sign, how many sets a permutation puts at or past each bin of NES, on average.
    by_chance: [Vec<f32>; 2],
    permutations: f64,
}

fn side(score: f64) -> usize {
    usize::from(score < 0.0)
}

fn bin(nes: f64) -> usize {
    (nes.abs().min(MOST_NES) * BINS) as usize
}

impl Significance {
    /// `permuted` has the scores of every set for one permutation after another.
    pub fn new<'a>(scores: &[f64], permuted: impl Iterator<Item = &'a [f32]> + Clone) -> Self {
        let (mut sums, mut extreme) = (vec![[(0.0, 0.0); 2]; scores.len()], vec![0u32; scores.len()]);
        let mut permutations = 0.0;
        for nulls in permuted.clone() {
            permutations += 1.0;
            for (set, null) in nulls.iter().map(|&null| f64::from(null)).enumerate() {
                let (sum, count) = &mut sums[set][side(null)];
                (*sum, *count) = (*sum + null.abs(), *count + 1.0);
                extreme[set] += u32::from(null * scores[set] >= scores[set] * scores[set]);
            }
        }
        let scales: Vec<[f64; 2]> = sums.iter().map(|sides| sides.map(|(sum, count)| count / sum)).collect();
        let mut counts = [0; 2].map(|_| vec![0u32; bin(MOST_NES) + 1]);
        for nulls in permuted {
            for (null, scales) in nulls.iter().map(|&null| f64::from(null)).zip(&scales) {
                counts[side(null)][bin(null * scales[side(null)])] += 1;
            }
        }
        let tails = |mut counts: Vec<u32>| {
            (1..counts.len()).rev().for_each(|bin| counts[bin - 1] += counts[bin]);
            counts.into_iter().map(|count| (f64::from(count) / permutations) as f32).collect()
        };
        let p = |set: usize| ((f64::from(extreme[set]) + 1.0) / (sums[set][side(scores[set])].1 + 1.0)).min(1.0);
        Self {
            nes: scores.iter().zip(&scales).map(|(&score, scales)| score * scales[side(score)]).collect(),
            p: (0..scores.len()).map(p).collect(),
            by_chance: counts.map(tails),
            permutations,
        }
    }

    /// The FDR as GSEA defines it, for each sign alone: the share of permuted scores that reach a set's NES, over the
    /// share of real scores that do.
    pub fn fdr_by_sign(&self) -> Vec<f64> {
        let real = [0, 1].map(|wanted| sorted_sizes(self.nes.iter().filter(|&&nes| side(nes) == wanted)));
        let fdr = |&nes: &f64| {
            let (real, by_chance) = (&real[side(nes)], &self.by_chance[side(nes)]);
            let reached = real.len() - real.partition_point(|&other| other < nes.abs());
            (f64::from(by_chance[bin(nes)] / by_chance[0]) * real.len() as f64 / reached as f64).min(1.0)
        };
        self.nes.iter().map(|nes| if nes.is_nan() { f64::NAN } else { fdr(nes) }).collect()
    }
}

/// The q-values of one family of tests: both signs of every phenotype. With an FDR for each sign and phenotype, each
/// is another chance for noise to pass. As in a p-value, the real score counts as one permuted score, so no q is 0.
pub fn pooled_q(phenotypes: &[&Significance]) -> Vec<Vec<f64>> {
    let sizes = sorted_sizes(phenotypes.iter().flat_map(|phenotype| &phenotype.nes));
    let own = phenotypes.first().map_or(0.0, |phenotype| 1.0 / phenotype.permutations);
    let mut least = 1.0f64;
    let step = |(weaker, &size): (usize, &f64)| {
        let tails = phenotypes.iter().flat_map(|phenotype| &phenotype.by_chance);
        let expected = own + tails.map(|tail| f64::from(tail[bin(size)])).sum::<f64>();
        least = least.min(expected / (sizes.len() - weaker) as f64);
        least
    };
    let q: Vec<f64> = sizes.iter().enumerate().map(step).collect();
    let look_up = |nes: &f64| if nes.is_nan() { f64::NAN } else { q[sizes.partition_point(|&size| size < nes.abs())] };
    phenotypes.iter().map(|phenotype| phenotype.nes.iter().map(look_up).collect()).collect()
}

fn sorted_sizes<'a>(scores: impl Iterator<Item = &'a f64>) -> Vec<f64> {
    let mut sizes: Vec<f64> = scores.filter(|score| !score.is_nan()).map(|score| score.abs()).collect();
    sizes.sort_unstable_by(f64::total_cmp);
    sizes
}
