//! How the hits of several scans of the same pairs overlap.

use std::cmp::Reverse;

use crate::Result;
use crate::analyses::glds::share;
use crate::analyses::markers::{Pair, Scan};
use crate::jobs::Workspace;
use crate::order::Order;
use crate::stats::fdr::{Evidence, UNTESTED};

const MOST_SCANS: usize = 6;
/// This many of the strongest pairs are kept, hits first.
pub const MOST_LISTED: usize = 10_000;

pub struct Agreement {
    /// How many pairs are in each state: a bit for each scan that has it as a hit, then one for each that tested it.
    counts: Vec<usize>,
    /// Whether a pair is a hit in any scan, and its best evidence.
    pub strongest: Vec<(Reverse<(bool, Evidence)>, Pair)>,
}

impl Agreement {
    pub fn new(workspace: &Workspace, scans: &[Scan], fdr: f64) -> Result<Self> {
        assert!(scans.len() <= MOST_SCANS);
        let mut all = Self { counts: vec![0; 1 << (2 * MOST_SCANS)], strongest: Vec::new() };
        let mut weakest = (false, UNTESTED);
        for tile in scans[0].pairs.tiles() {
            let mut states = vec![(0usize, UNTESTED); tile.drugs.len() * tile.features];
            for (bit, scan) in scans.iter().enumerate() {
                let threshold = scan.curve(workspace, tile.block)?.threshold(fdr);
                for ((state, best), &evidence) in
                    states.iter_mut().zip(&workspace.get(scan.shards[tile.index])?.evidence)
                {
                    *state |=
                        (usize::from(evidence >= threshold) | usize::from(evidence != UNTESTED) << MOST_SCANS) << bit;
                    *best = evidence.max(*best);
                }
            }
            for (entry, (state, best)) in states.into_iter().enumerate() {
                all.counts[state] += 1;
                let strength = (state % (1 << MOST_SCANS) != 0, best);
                if strength > weakest {
                    all.strongest.push((Reverse(strength), tile.pair(entry)));
                }
            }
            if all.strongest.len() > 2 * MOST_LISTED {
                weakest = all.strongest.select_nth_unstable(MOST_LISTED).1.0.0;
                all.strongest.truncate(MOST_LISTED);
            }
        }
        all.strongest.order();
        all.strongest.truncate(MOST_LISTED);
        Ok(all)
    }

    pub fn tests(&self, scan: usize) -> usize {
        self.count(&[], &[scan])
    }

    pub fn hits(&self, scan: usize) -> usize {
        self.count(&[scan], &[])
    }

    pub fn hits_in_any(&self) -> usize {
        (0..self.counts.len()).filter(|state| state % (1 << MOST_SCANS) != 0).map(|state| self.counts[state]).sum()
    }

    pub fn shared(&self, scan: usize, other: usize) -> usize {
        self.count(&[scan, other], &[])
    }

    /// The hits of `scan` that `other` tested and did not find.
    pub fn lost(&self, scan: usize, other: usize) -> usize {
        self.count(&[scan], &[other]) - self.shared(scan, other)
    }

    /// Of the hits of `scan` that `standard` could test, the share that it also finds.
    pub fn predictive_value(&self, scan: usize, standard: usize) -> f64 {
        share(self.shared(scan, standard), self.count(&[scan], &[standard]))
    }

    fn count(&self, hit_in: &[usize], tested_in: &[usize]) -> usize {
        let bits = |scans: &[usize]| scans.iter().fold(0, |bits, scan| bits | 1 << scan);
        let wanted: usize = bits(hit_in) | bits(tested_in) << MOST_SCANS;
        (0..self.counts.len()).filter(|state| state & wanted == wanted).map(|state| self.counts[state]).sum()
    }
}
