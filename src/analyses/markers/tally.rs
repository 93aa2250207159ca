//! Counting one assay's tests and hits.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::{Associations, Glance, Pair, Tile};
use crate::Result;
use crate::data::Assay;
use crate::glds::Verdict;
use crate::jobs::{Stored, Task, Workspace};
use crate::stats::fdr::Evidence;

#[derive(Default, Serialize, Deserialize)]
pub struct Tally {
    pub tests: usize,
    pub uncorrected_hits: usize,
    /// Of the corrected hits.
    pub holding_within_tissues: usize,
    /// In the order of [`Verdict::ALL`].
    pub verdicts: [usize; 5],
    /// The least and the greatest corrected effect, or 0.
    pub effects: (f32, f32),
    /// Before correction and after it.
    pub most_evidence: [Evidence; 2],
    strongest: Option<(Evidence, Reverse<u32>, Pair)>,
}

impl Tally {
    pub fn of_parts(workspace: &Workspace, parts: &[Stored<Self>]) -> Result<Self> {
        let mut whole = Self::default();
        for part in workspace.get_all(parts)? {
            whole.tests += part.tests;
            whole.uncorrected_hits += part.uncorrected_hits;
            whole.holding_within_tissues += part.holding_within_tissues;
            whole.verdicts.iter_mut().zip(part.verdicts).for_each(|(sum, count)| *sum += count);
            whole.reach(part.effects, part.most_evidence);
            whole.strongest = whole.strongest.max(part.strongest);
        }
        Ok(whole)
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        self.verdicts[verdict as usize]
    }

    pub fn corrected_hits(&self) -> usize {
        self.count(Verdict::Robust) + self.count(Verdict::Revealed)
    }

    /// Among the corrected hits.
    pub fn strongest(&self) -> Option<Pair> {
        self.strongest.map(|(_, _, pair)| pair)
    }

    fn add(&mut self, glance: Glance) {
        let Glance { uncorrected, corrected, .. } = glance;
        self.tests += 1;
        self.uncorrected_hits += usize::from(uncorrected.significant);
        glance.verdict.into_iter().for_each(|verdict| self.verdicts[verdict as usize] += 1);
        self.reach((corrected.effect, corrected.effect), [uncorrected.evidence, corrected.evidence]);
        if corrected.significant {
            self.holding_within_tissues += usize::from(glance.holds_within_tissues());
            self.strongest = self.strongest.max(Some((corrected.evidence, Reverse(glance.position), glance.pair)));
        }
    }

    fn reach(&mut self, (low, high): (f32, f32), evidence: [Evidence; 2]) {
        if low < self.effects.0 {
            self.effects.0 = low;
        }
        if high > self.effects.1 {
            self.effects.1 = high;
        }
        self.most_evidence = [0, 1].map(|side| self.most_evidence[side].max(evidence[side]));
    }
}

#[derive(Serialize, Deserialize)]
pub struct TallyPart {
    pub associations: Associations,
    pub assay: Assay,
    /// Below [`Self::PARTS`].
    pub part: usize,
}

impl TallyPart {
    pub const PARTS: usize = 4;
}

impl Task for TallyPart {
    type Output = Tally;

    fn run(self, workspace: &Workspace) -> Result<Tally> {
        let (Self { associations, assay, part }, mut tally) = (self, Tally::default());
        let wanted = |tile: &Tile| tile.index % Self::PARTS == part && associations.assay(tile.block) == assay;
        associations.glance(workspace, wanted, |glance| tally.add(glance))?;
        Ok(tally)
    }
}
