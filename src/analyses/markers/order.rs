//! Searching and sorting the association table without computing its rows.

use serde::{Deserialize, Serialize};

use super::{Associations, Glance, Responses};
use crate::Result;
use crate::analyses::tables::{Query, Selection};
use crate::data::{BitSet, Kind, Screen};
use crate::glds::Verdict;
use crate::jobs::{Stored, Task, Workspace};
use crate::stats::fdr::{FdrCurve, UNTESTED};
use crate::stats::ranks::alphabetical_ranks;

/// Nobody scrolls further, and a search reaches the rest.
const MOST_LISTED: usize = 2_000_000;
/// The key of a blank cell, which comes last in either direction.
const BLANK: u32 = u32::MAX;

#[derive(Serialize, Deserialize)]
pub struct OrderAssociations {
    pub associations: Stored<Associations>,
    pub query: Query,
}

impl Task for OrderAssociations {
    type Output = Selection;

    fn run(self, workspace: &Workspace) -> Result<Selection> {
        let associations = workspace.get(self.associations)?;
        let (screen, names) = (workspace.get(associations.screen)?, workspace.get(associations.names)?);
        let search = self.query.search.to_lowercase();
        let words = Words(search.split_whitespace().take(Words::MOST).collect());
        let in_drugs: Vec<u32> = screen.drugs.iter().map(|name| words.found_in(name)).collect();
        let in_verdicts = Verdict::ALL.map(|verdict| words.found_in(verdict.name()));
        let (column, descending) = match self.query.sort {
            Some((column, descending)) => (associations.columns().swap_remove(column).name, descending),
            None => ("p".into(), false),
        };
        let sorter = Sorter::new(&column, &screen, &names);
        let associations = if column == "tissue" { associations } else { associations.without_tissue_check().into() };

        // The sort key, then the strongest first, then the position.
        let room = (associations.pairs().drugs * associations.pairs().features()).min(MOST_LISTED * 3 / 2);
        let (mut rows, mut matching, mut last_listed) =
            (Vec::<(u64, u32)>::with_capacity(room), 0, (u64::MAX, u32::MAX));
        for (block, names) in names.iter().enumerate() {
            let in_assay = words.found_in(associations.assay(block).label());
            let in_features: Vec<u32> = names.iter().map(|name| words.found_in(name) | in_assay).collect();
            let key = sorter.of_block(workspace, &associations, block)?;
            associations.glance(
                workspace,
                |tile| tile.block == block,
                |glance| {
                    let in_verdict = glance.verdict.map_or(0, |verdict| in_verdicts[verdict as usize]);
                    if in_drugs[glance.pair.drug] | in_features[glance.pair.feature] | in_verdict != words.all() {
                        return;
                    }
                    let key = key(&glance)
                        .map(|key| key.min(BLANK - 1))
                        .map_or(BLANK, |key| if descending { BLANK - 1 - key } else { key });
                    let row = (u64::from(key) << 32 | u64::from(!glance.leading().evidence), glance.position);
                    matching += 1;
                    if row < last_listed {
                        if rows.len() == room {
                            last_listed = *rows.select_nth_unstable(MOST_LISTED - 1).1;
                            rows.truncate(MOST_LISTED);
                        }
                        rows.push(row);
                    }
                },
            )?;
        }
        rows.sort_unstable();
        let order: Vec<u32> = rows.into_iter().take(MOST_LISTED).map(|row| row.1).collect();
        Ok(Selection { listed: order.len(), matching, order: workspace.put(order) })
    }
}

/// The words of a search, one bit each.
struct Words<'a>(Vec<&'a str>);

impl Words<'_> {
    const MOST: usize = 31;

    fn all(&self) -> u32 {
        (1 << self.0.len()) - 1
    }

    fn found_in(&self, text: &str) -> u32 {
        let text = if self.0.is_empty() { String::new() } else { text.to_lowercase() };
        self.0.iter().enumerate().map(|(bit, word)| u32::from(text.contains(word)) << bit).sum()
    }
}

/// A row's place in ascending order, or `None` where its cell is blank.
type Key<'a> = Box<dyn Fn(&Glance) -> Option<u32> + 'a>;

struct Sorter<'a> {
    column: &'a str,
    screen: &'a Screen,
    /// The alphabetical rank of each drug or of each feature, if one of them is the column.
    ranks: Vec<u32>,
}

impl<'a> Sorter<'a> {
    fn new(column: &'a str, screen: &'a Screen, features: &[Vec<String>]) -> Self {
        let ranks = match column {
            "drug" => alphabetical_ranks(screen.drugs.iter()),
            "feature" => alphabetical_ranks(features.iter().flatten()),
            _ => Vec::new(),
        };
        Self { column, screen, ranks }
    }

    fn of_block(&self, workspace: &Workspace, associations: &Associations, block: usize) -> Result<Key<'_>> {
        let tested = |evidence| (evidence != UNTESTED).then_some(evidence);
        let by_q = |curve: &FdrCurve, evidence| ordered(libm::log(curve.q(evidence)) as f32);
        let (blocks, sign) = (&associations.pairs().blocks, self.screen.sensitive.sign() as f32);
        Ok(match self.column {
            "drug" => Box::new(|glance| Some(self.ranks[glance.pair.drug])),
            "feature" => {
                let before: usize = blocks[..block].iter().map(|block| block.features).sum();
                Box::new(move |glance| Some(self.ranks[before + glance.pair.feature]))
            }
            "carriers" if blocks[block].kind == Kind::Continuous => Box::new(|_| None),
            "n" | "carriers" => self.by_count(workspace, associations, block)?,
            "effect_uncorrected" => Box::new(|glance| ordered(glance.uncorrected.effect)),
            "effect" => Box::new(|glance| ordered(glance.corrected.effect)),
            "q_uncorrected" => {
                let curve = associations.uncorrected.curve(workspace, block)?;
                Box::new(move |glance| by_q(&curve, glance.uncorrected.evidence))
            }
            "q" => {
                let curve = associations.corrected.curve(workspace, block)?;
                Box::new(move |glance| by_q(&curve, glance.corrected.evidence))
            }
            "verdict" => Box::new(|glance| glance.verdict.map(|verdict| verdict as u32)),
            "assay" => {
                let assay = blocks[block].assay;
                Box::new(move |_| Some(assay as u32))
            }
            "direction" => {
                Box::new(move |glance| glance.is_hit().then(|| (glance.leading().effect * sign > 0.0).into()))
            }
            "tissue" => Box::new(|glance| glance.within_tissue.map(|_| (!glance.holds_within_tissues()).into())),
            _ => Box::new(move |glance| tested(glance.corrected.evidence).map(|evidence| !evidence)),
        })
    }

    fn by_count(&self, workspace: &Workspace, associations: &Associations, block: usize) -> Result<Key<'_>> {
        let set = workspace.get(associations.pairs().blocks[block].set)?;
        let counted = |feature| if self.column == "n" { set.assayed(feature) } else { set.carriers(feature) };
        let tested = |drug| match associations.pairs().responses {
            Responses::Measured(_) => self.screen.measured(drug),
            Responses::Completed(_) => BitSet::full(set.samples),
        };
        let features: Vec<BitSet> = (0..set.names.len()).map(counted).collect();
        let drugs: Vec<BitSet> = (0..self.screen.drugs.len()).map(tested).collect();
        Ok(Box::new(move |glance| Some(drugs[glance.pair.drug].count_shared(&features[glance.pair.feature]) as u32)))
    }
}

/// Bits that sort as the number does.
fn ordered(value: f32) -> Option<u32> {
    let bits = value.to_bits();
    (!value.is_nan()).then_some(if value.is_sign_negative() { !bits } else { bits | 1 << 31 })
}
