//! The searches for rules, on bit sets.
//!
//! Both work on a shortlist of features, which scans of the whole library keep adding to.

mod beam;
mod goal;
mod published;
mod rows;
mod scan;
mod tiles;

use std::cell::Cell;
use std::ops::Range;

use rustc_hash::FxHashSet;

pub use beam::Effort;
pub use goal::Goal;
pub use published::Partner;
pub use rows::{Literal, Rows, Usage};
use scan::{Best, Node, Pick, Scanner};

use super::{Level, Library, Marker, Plan, Role, Rule, Term};
use crate::data::BitSet;

/// A library of up to this many rows is its own shortlist.
const SMALL_LIBRARY: usize = 512;
/// What a favoured feature adds to a rule's rank.
const FAVOUR: f64 = 0.01;

/// A rule that a search lists.
#[derive(Debug, Clone)]
pub struct Candidate {
    pub rule: Rule,
    /// Among all samples, not only those searched on.
    pub called: BitSet,
    /// The goal's score, and the bonus for favoured features.
    pub rank: f64,
}

pub struct Search<'a> {
    library: &'a Library,
    /// Optimised mutations. Their feature numbers follow the library's.
    extras: &'a [Marker],
    scanner: Scanner<'a>,
    shortlist: Rows,
    listed: FxHashSet<Literal>,
    /// The rows of the shortlist that meet each of the plan's needs.
    needs: Vec<Range<usize>>,
}

impl<'a> Search<'a> {
    pub fn new(library: &'a Library, extras: &'a [Marker], plan: &'a Plan, goal: &'a Goal) -> Self {
        let scanner = Scanner { goal, plan, scored: Cell::new(0) };
        let shortlist = Rows::new(library.samples.len());
        let mut search = Self { library, extras, scanner, shortlist, listed: FxHashSet::default(), needs: Vec::new() };
        let extra_numbers = (library.features.len() as u32..).zip(extras);
        for need in &plan.needs {
            // A gene's optimised mutations can stand in for the gene.
            let stands_in = |extra: &Marker| {
                let mut features = need.iter().map(|&feature| &library.features[feature as usize]);
                features.any(|own| own.level == Level::Present && own.measurement == library.measurement_of(extra))
            };
            let first = search.shortlist.len();
            let optimised = extra_numbers.clone().filter(|(_, extra)| stands_in(extra)).map(|(number, _)| number);
            need.iter().copied().chain(optimised).for_each(|feature| search.add_feature(feature));
            search.needs.push(first..search.shortlist.len());
        }
        plan.favoured.iter().for_each(|&feature| search.add_feature(feature));
        if search.is_small() {
            (0..library.rows.len()).for_each(|row| search.add_row(row));
        }
        extra_numbers.for_each(|(number, _)| search.add_feature(number));
        search
    }

    pub fn rules_scored(&self) -> u64 {
        self.scanner.scored.get()
    }

    fn is_small(&self) -> bool {
        self.library.rows.len() <= SMALL_LIBRARY
    }

    fn marker(&self, feature: u32) -> Marker {
        let extra = (feature as usize).checked_sub(self.library.features.len());
        extra.map_or(Marker::Feature(feature), |extra| self.extras[extra].clone())
    }

    fn add_feature(&mut self, feature: u32) {
        let marker = self.marker(feature);
        let measurement = self.library.measurement_of(&marker);
        let unknown = self.library.measurements[measurement as usize].unknown.as_ref();
        let literal = Literal { feature, measurement, usage: Usage::Any };
        let rows = self.shortlist.add_feature(literal, self.library.carriers(&marker).words(), unknown);
        self.listed.extend(&self.shortlist.literals[rows]);
    }

    fn add_row(&mut self, row: usize) {
        let rows = &self.library.rows;
        if self.listed.insert(rows.literals[row]) {
            self.shortlist.push(rows.literals[row], rows.row(row));
        }
    }

    /// Scans the whole library for a rule's best few partners in each role, and shortlists them.
    fn scout(&mut self, node: &Node, each: usize) {
        if self.is_small() {
            return;
        }
        let (rows, roles) = (&self.library.rows, node.open_roles(self.scanner.plan.limits));
        let mut best = Role::ALL.map(|_| Best::new(each));
        self.scanner.scan((node, &roles), (rows, 0..rows.len()), f64::NEG_INFINITY, &mut |extension| {
            let best = &mut best[extension.pick.role as usize];
            best.offer(extension.score, (0, extension.pick));
            best.bar
        });
        best.into_iter().flat_map(Best::into_sorted).for_each(|(_, (_, pick))| self.add_row(pick.row as usize));
    }

    fn node(&self, picks: impl IntoIterator<Item = Pick>) -> Node {
        Node::of(picks, &self.shortlist, self.library.samples.len())
    }

    fn score(&self, node: &Node) -> f64 {
        self.scanner.goal.score(self.scanner.goal.tally(node.called().words()))
    }

    fn bonus(&self, picks: &[Pick]) -> f64 {
        let favoured = &self.scanner.plan.favoured;
        let is_favoured = |pick: &&Pick| favoured.contains(&self.shortlist.literals[pick.row as usize].feature);
        FAVOUR * picks.iter().filter(is_favoured).count() as f64
    }

    /// The rules left when one term that the plan does not need is dropped.
    fn reductions(&self, node: &Node) -> Vec<Node> {
        let without = |dropped: usize| {
            self.node(node.picks.iter().enumerate().filter(|(place, _)| *place != dropped).map(|(_, &pick)| pick))
        };
        (self.needs.len()..node.picks.len()).map(without).collect()
    }

    /// The first `most` rules that call different samples and have no idle term.
    fn list(&self, nodes: &mut dyn Iterator<Item = Node>, most: usize) -> Vec<Candidate> {
        let mut seen = FxHashSet::default();
        let listed = nodes.filter_map(|node| {
            let (called, score) = (node.called(), self.score(&node));
            let idle = || node.picks.len() > 1 && self.reductions(&node).iter().any(|less| self.score(less) >= score);
            if seen.contains(&called) || idle() {
                return None;
            }
            seen.insert(called.clone());
            let terms = node.picks.iter().map(|pick| self.term(*pick)).collect();
            Some(Candidate { rule: Rule::new(terms), called, rank: score + self.bonus(&node.picks) })
        });
        listed.take(most).collect()
    }

    fn term(&self, pick: Pick) -> Term {
        Term { role: pick.role, marker: self.marker(self.shortlist.literals[pick.row as usize].feature) }
    }
}
