//! The default search: the best rules of one size are each extended by every shortlisted feature.

use rustc_hash::FxHashSet;

use super::{Best, Candidate, FAVOUR, Node, Pick, Search};
use crate::moca::Role;

/// How many single features are shortlisted to be included, and how many to be excluded.
pub(super) const SINGLES: usize = 128;
/// How many partners a scout shortlists in each role.
const PARTNERS: usize = 16;
/// Up to this many rows, every pair is scored.
const EXHAUSTIVE_PAIRS: usize = 300;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// For a smooth goal, whose good partners are good features by themselves too.
    Light,
    /// Also finds partners that show nothing alone.
    Thorough,
}

impl Search<'_> {
    /// Up to `listed` rules of each size from 1, the best first. Sizes too small for the plan's needs have none.
    pub fn beam(&mut self, effort: Effort, listed: usize) -> Vec<Vec<Candidate>> {
        let rows = self.library.rows.len();
        // The work for each size is about the same for any library, until one scan of it costs more.
        let (width, scouts) = match effort {
            Effort::Light => (listed, 0),
            Effort::Thorough if self.is_small() => ((24_000 / rows).min(400), 0),
            Effort::Thorough => (listed, (24_000 / rows).clamp(1, 6)),
        };
        let mut beam = vec![self.node([])];
        self.scout(&beam[0], SINGLES);
        let mut lists = Vec::new();
        for size in 1..=self.scanner.plan.settings.max_size {
            let free = size > self.needs.len();
            if free && size > 1 {
                beam.iter().take(scouts).for_each(|node| self.scout(node, PARTNERS));
            }
            let every_pair = size == 1 && effort == Effort::Thorough && rows <= EXHAUSTIVE_PAIRS;
            let width = if every_pair { 3 * self.shortlist.len() } else { width }.max(listed);
            beam = self.grow(&beam, width);
            if free && size > 2 && effort == Effort::Thorough {
                self.swap_terms(&mut beam);
            }
            let complete = size >= self.needs.len();
            lists.push(self.list(&mut beam.iter().filter(|_| complete).cloned(), listed));
        }
        lists
    }

    /// The best `width` distinct rules with one more term than `parents`, which are all of one size.
    pub(super) fn grow(&self, parents: &[Node], width: usize) -> Vec<Node> {
        let Some(size) = parents.first().map(|parent| parent.picks.len()) else { return Vec::new() };
        let (plan, need) = (self.scanner.plan, self.needs.get(size));
        let most_favour = if plan.favoured.is_empty() { 0.0 } else { FAVOUR };
        // One rule can be reached from several parents.
        let mut best = Best::<(u32, Pick)>::new(width * (size + 1).min(3));
        for (parent, index) in parents.iter().zip(0..) {
            let mut roles = parent.open_roles(plan.limits);
            if need.is_some() && parent.union.is_none() && size < plan.limits[Role::Intersection as usize] {
                // A needed feature may end up as the filter of a union that is yet to be found.
                roles.push(Role::Intersection);
            }
            let to_beat = if need.is_some() || size == 0 { f64::NEG_INFINITY } else { self.score(parent) };
            let bonus = self.bonus(&parent.picks);
            let bar = |best: &Best<_>| to_beat.max(best.bar - bonus - most_favour);
            let rows = (&self.shortlist, need.cloned().unwrap_or(0..self.shortlist.len()));
            self.scanner.scan((parent, &roles), rows, bar(&best), &mut |extension| {
                best.offer(extension.score + bonus + self.bonus(&[extension.pick]), (index, extension.pick));
                bar(&best)
            });
        }
        let mut seen = FxHashSet::default();
        let distinct = best.into_sorted().into_iter().filter_map(|(_, (parent, pick))| {
            let picks = [&parents[parent as usize].picks[..], &[pick]].concat();
            let mut sorted = picks.clone();
            sorted.sort_unstable();
            seen.insert(sorted).then(|| self.node(picks))
        });
        distinct.take(width).collect()
    }

    /// Replaces one term of the best rule at a time for as long as that helps. An early term may have been a proxy.
    fn swap_terms(&self, beam: &mut Vec<Node>) {
        let rank = |node: &Node| self.score(node) + self.bonus(&node.picks);
        while let Some(best) = beam.first() {
            match self.grow(&self.reductions(best), 1).pop() {
                Some(swapped) if rank(&swapped) > rank(best) => beam.insert(0, swapped),
                _ => break,
            }
        }
    }
}
