//! Drug-optimised mutations: for each gene, the union of its sites that best tracks the response.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Confusion, Library, Marker};
use crate::data::{BitSet, Sites};
use crate::stats::fdr::benjamini_hochberg;
use crate::stats::fisher::FisherCache;
use crate::stats::random::{generator, permutation};

/// A gene's optimised union must beat that of each of this many permuted responses.
pub const PERMUTATIONS: usize = 100;
/// Consensus sites are counted in this many of the best unions.
pub const TOP_UNIONS: usize = 100;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Optimised {
    pub marker: Marker,
    pub table: Confusion,
    pub p: f64,
    /// Over the genes optimised. It takes no account of the optimisation.
    pub q: f64,
    /// The share of permuted responses, counting the real one, on which the optimisation did as well.
    pub p_permutation: f64,
    /// It passes the false discovery rate, and no permuted response did as well.
    pub kept: bool,
}

/// What is known before the response is seen, given only how many of the training samples respond.
pub struct SiteOptimiser<'a> {
    library: &'a Library,
    training: &'a BitSet,
    classes: (usize, usize),
    /// Each gene with several sites, and the gains of its best unions on permuted responses.
    genes: Vec<(u32, Vec<i64>)>,
}

impl<'a> SiteOptimiser<'a> {
    pub fn new(library: &'a Library, training: &'a BitSet, responders: usize, seed: u64) -> Self {
        let several = library.measurements.iter().zip(0..).filter(|(measurement, _)| measurement.sites.len() > 1);
        let genes = several.map(|(_, index)| (index, Vec::new())).collect();
        let mut optimiser = Self { library, training, classes: (responders, training.count() - responders), genes };
        let members: Vec<usize> = training.members().collect();
        for index in 0..PERMUTATIONS {
            let order = permutation(members.len(), &mut generator(seed, "sites", index));
            let chosen = order[..responders].iter().map(|&place| members[place]);
            let mut worth = optimiser.worth(&BitSet::from_members(training.universe(), chosen));
            for (gene, gains) in &mut optimiser.genes {
                gains.push(best_union(&library.measurements[*gene as usize].sites, &mut worth).0);
            }
        }
        optimiser
    }

    /// Every gene whose best union has `fewest_carriers`.
    pub fn optimise(
        &self,
        responders: &BitSet,
        (fewest_carriers, fdr): (usize, f64),
        fisher: &mut FisherCache,
    ) -> Vec<Optimised> {
        let mut worth = self.worth(responders);
        let unions = self.genes.iter().map(|(gene, permuted)| {
            let (gain, sites) = best_union(&self.library.measurements[*gene as usize].sites, &mut worth);
            let marker = Marker::Sites { measurement: *gene, sites };
            let table = Confusion::of(&self.library.carriers(&marker), responders, self.training);
            let as_good = permuted.iter().filter(|&&other| other >= gain).count();
            let p_permutation = (1 + as_good) as f64 / (1 + PERMUTATIONS) as f64;
            Optimised { marker, table, p: fisher.p(table.cells()), q: 1.0, p_permutation, kept: as_good == 0 }
        });
        let mut unions: Vec<Optimised> = unions.collect();
        let q = benjamini_hochberg(&unions.iter().map(|union| union.p).collect::<Vec<_>>());
        for (union, q) in unions.iter_mut().zip(q) {
            (union.q, union.kept) = (q, union.kept && q < fdr);
        }
        unions.retain(|union| union.table.tp + union.table.fp >= fewest_carriers);
        unions
    }

    /// For each site of a gene, the share of the gene's [`TOP_UNIONS`] best unions that hold it.
    pub fn consensus(&self, measurement: u32, responders: &BitSet) -> Vec<f64> {
        let (sites, mut worth) = (&self.library.measurements[measurement as usize].sites, self.worth(responders));
        let (gain, best) = best_union(sites, &mut worth);
        let gain_of = |union: &[u32]| {
            let carriers = self.library.carriers(&Marker::Sites { measurement, sites: union.to_vec() });
            carriers.members().map(|sample| worth[sample]).sum::<i64>()
        };
        let measured = |&site: &u32| sites[site as usize].1.iter().any(|&sample| worth[sample as usize] != 0);
        let choices: Vec<u32> = (0..sites.len() as u32).filter(measured).collect();
        // Best first: the next best union differs by one site from one already taken.
        let (mut waiting, mut taken) = (BTreeSet::from([(-gain, best)]), Vec::new());
        while taken.len() < TOP_UNIONS
            && let Some((_, union)) = waiting.pop_first()
        {
            for &site in &choices {
                let mut next = union.clone();
                match next.binary_search(&site) {
                    Ok(place) => drop(next.remove(place)),
                    Err(place) => next.insert(place, site),
                }
                if !next.is_empty() && !taken.contains(&next) {
                    waiting.insert((-gain_of(&next), next));
                }
                if waiting.len() > TOP_UNIONS {
                    waiting.pop_last();
                }
            }
            taken.push(union);
        }
        let share = |site| taken.iter().filter(|union| union.contains(&site)).count() as f64 / taken.len() as f64;
        (0..sites.len() as u32).map(share).collect()
    }

    /// What calling each sample adds to balanced accuracy, in whole numbers.
    fn worth(&self, responders: &BitSet) -> Vec<i64> {
        let mut worth = vec![0; self.training.universe()];
        for sample in self.training.members() {
            worth[sample] = if responders.contains(sample) { self.classes.1 as i64 } else { -(self.classes.0 as i64) };
        }
        worth
    }
}

/// Takes each site that adds to those taken. That is the optimum unless samples carry several sites of the gene.
fn best_union(sites: &Sites, worth: &mut [i64]) -> (i64, Vec<u32>) {
    let (mut gain, mut chosen, mut covered) = (0, Vec::new(), Vec::new());
    for ((_, carriers), site) in sites.iter().zip(0..) {
        let added: i64 = carriers.iter().map(|&sample| worth[sample as usize]).sum();
        if added > 0 {
            gain += added;
            chosen.push(site);
            covered.extend(carriers.iter().map(|&sample| (sample, std::mem::take(&mut worth[sample as usize]))));
        }
    }
    covered.into_iter().for_each(|(sample, own)| worth[sample as usize] += own);
    (gain, chosen)
}
