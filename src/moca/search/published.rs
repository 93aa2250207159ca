//! The paper's search: a screen for the target's partners, and a stochastic optimiser among them.

use rand::RngExt;
use rand::rngs::StdRng;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::beam::SINGLES;
use super::goal::{Tally, table};
use super::{Best, Candidate, Node, Pick, Rows, Search};
use crate::moca::{Confusion, Role, Rule};
use crate::order::Order;
use crate::stats::fisher::FisherCache;

const ROUNDS: usize = 10;
const TRIALS_IN_A_ROUND: usize = 100;
/// A partner must divide the target's p-value by this.
const PARTNER_GAIN: f64 = 100.0;
/// A favoured feature starts with this many places in the pool.
const FAVOURED_PLACES: usize = 10;

/// The target joined to one other feature.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Partner {
    pub rule: Rule,
    pub role: Role,
    pub table: Confusion,
    /// The target's p-value divided by this rule's.
    pub gain: f64,
}

impl Search<'_> {
    /// The partners of the best rule that just meets the plan's needs, the strongest first.
    pub fn partners(&mut self, fisher: &mut FisherCache) -> Vec<Partner> {
        let Some(anchor) = self.anchors(1).pop() else { return Vec::new() };
        let classes = self.scanner.goal.classes();
        let partners = self.screen(&anchor, fisher).into_iter().map(|(pick, tally, gain)| {
            let terms = anchor.picks.iter().chain([&pick]).map(|&pick| self.term(pick)).collect();
            Partner { rule: Rule::new(terms), role: pick.role, table: table(tally, classes), gain }
        });
        let mut partners: Vec<Partner> = partners.collect();
        partners.order_by(|a, b| b.gain.total_cmp(&a.gain));
        partners
    }

    /// Lists rules as [`Self::beam`] does. `tried` receives the table of each distinct rule that was scored.
    pub fn optimise(
        &mut self,
        listed: usize,
        (fisher, generator): (&mut FisherCache, &mut StdRng),
        tried: Option<&mut Vec<Confusion>>,
    ) -> Vec<Vec<Candidate>> {
        let max_size = self.scanner.plan.settings.max_size;
        let mut lists = vec![Vec::new(); max_size];
        let (needed, root) = (self.needs.len(), self.node([]));
        if needed == 0 {
            self.scout(&root, SINGLES);
        }
        let smallest = if needed == 0 { self.grow(std::slice::from_ref(&root), listed) } else { self.anchors(listed) };
        let Some(base) = (if needed == 0 { Some(root) } else { smallest.first().cloned() }) else { return lists };
        let mut pool = self.pool(&base, fisher);

        let mut distinct = tried.is_some().then(FxHashMap::default);
        let mut trials = Vec::new();
        let mut by_size: Vec<Vec<(f64, (u32, u32))>> = vec![Vec::new(); max_size + 1];
        for _ in 0..ROUNDS {
            let (first, mut kept) = (self.rules_scored(), Vec::new());
            for _ in 0..TRIALS_IN_A_ROUND {
                let drawn = draw(&pool, max_size + 1 - needed, generator);
                self.score_subsets(&base, &drawn, &mut |subset, tally, rank| {
                    kept.extend(rank.map(|rank| (rank, (trials.len() as u32, subset))));
                    if let Some(distinct) = &mut distinct {
                        distinct.insert(members(&drawn, subset).collect::<Vec<_>>(), tally);
                    }
                });
                trials.push(drawn);
            }
            let mut best = Best::new(((self.rules_scored() - first) as usize).div_ceil(100).max(1));
            for (rank, key) in kept {
                best.offer(rank, key);
                by_size[needed + key.1.count_ones() as usize].push((rank, key));
            }
            let top = best.into_sorted().into_iter();
            pool.extend(top.flat_map(|(_, (trial, subset))| members(&trials[trial as usize], subset)));
        }

        for (size, mut rules) in by_size.into_iter().enumerate().skip(needed.max(1) + 1) {
            rules.order_by(|a, b| b.0.total_cmp(&a.0));
            let picks = rules.iter().map(|&(_, (trial, subset))| members(&trials[trial as usize], subset));
            // The pool converges, so most of the best rules are repeats.
            let mut seen = FxHashSet::default();
            let fresh = picks.map(Vec::from_iter).filter(|picks| seen.insert(picks.clone()));
            lists[size - 1] = self.list(&mut fresh.map(|picks| self.node([&base.picks[..], &picks].concat())), listed);
        }
        if let (Some(tried), Some(distinct)) = (tried, distinct) {
            let starts = smallest.iter().map(|node| self.scanner.goal.tally(node.called().words()));
            tried.extend(distinct.into_values().chain(starts).map(|tally| table(tally, self.scanner.goal.classes())));
        }
        lists[needed.max(1) - 1] = self.list(&mut smallest.into_iter(), listed);
        lists
    }

    /// The best rules that hold what the plan needs and nothing else.
    fn anchors(&self, most: usize) -> Vec<Node> {
        self.needs.iter().fold(vec![self.node([])], |rules, _| self.grow(&rules, most))
    }

    /// Shortlists every feature that cuts the anchor's p-value enough, and gives its role, tally and gain.
    fn screen(&mut self, anchor: &Node, fisher: &mut FisherCache) -> Vec<(Pick, Tally, f64)> {
        let classes = self.scanner.goal.classes();
        let alone = fisher.p(table(self.scanner.goal.tally(anchor.called().words()), classes).cells());
        let roles = anchor.open_roles(self.scanner.plan.limits);
        let mut passing = |search: &Self, rows: &Rows| {
            let mut passed = Vec::new();
            search.scanner.scan((anchor, &roles), (rows, 0..rows.len()), f64::NEG_INFINITY, &mut |extension| {
                let joined = table(extension.tally, classes);
                if joined.balanced_accuracy() > 0.5 {
                    let gain = alone / fisher.p(joined.cells()).max(f64::MIN_POSITIVE);
                    passed.extend((gain >= PARTNER_GAIN).then_some((extension.pick, extension.tally, gain)));
                }
                f64::NEG_INFINITY
            });
            passed
        };
        passing(self, &self.library.rows).into_iter().for_each(|(pick, ..)| self.add_row(pick.row as usize));
        passing(self, &self.shortlist)
    }

    /// The target's partners or, with no target, the shortlist in the roles that suit each feature's direction.
    fn pool(&mut self, base: &Node, fisher: &mut FisherCache) -> Vec<Pick> {
        let partners = if base.picks.is_empty() { Vec::new() } else { self.screen(base, fisher) };
        let mut pool: Vec<Pick> = partners.into_iter().map(|(pick, ..)| pick).collect();
        let (goal, classes) = (self.scanner.goal, self.scanner.goal.classes());
        for row in 0..self.shortlist.len() {
            let against = table(goal.tally(self.shortlist.row(row)), classes).balanced_accuracy() < 0.5;
            for pick in Role::ALL.into_iter().filter_map(|role| self.scanner.admit(base, &self.shortlist, row, role)) {
                let suits = base.picks.is_empty() && against == (pick.role == Role::Difference);
                let places = if self.bonus(&[pick]) > 0.0 { FAVOURED_PLACES } else { usize::from(suits) };
                pool.extend(std::iter::repeat_n(pick, places));
            }
        }
        pool
    }

    /// Visits each allowed subset of `drawn`, as a bit mask, with its rank if it beats every rule that it contains.
    fn score_subsets(&self, base: &Node, drawn: &[Pick], visit: &mut dyn FnMut(u32, Tally, Option<f64>)) {
        let (goal, plan, width) = (self.scanner.goal, self.scanner.plan, base.filter.words().len());
        let subsets = 1usize << drawn.len();
        let mut unions = base.union.as_ref().map_or(vec![0; width], |union| union.words().to_vec());
        let mut filters = base.filter.words().to_vec();
        let mut used = vec![Role::ALL.map(|role| base.picks.iter().filter(|pick| pick.role == role).count())];
        let mut best_within = vec![if base.picks.is_empty() { f64::NEG_INFINITY } else { self.score(base) }];
        let mut bonuses = vec![self.bonus(&base.picks)];
        let mut called = vec![0; width];
        for subset in 1..subsets {
            let (pick, rest) = (drawn[subset.trailing_zeros() as usize], subset & (subset - 1));
            let mut counts = used[rest];
            counts[pick.role as usize] += 1;
            for (word, &bits) in self.shortlist.row(pick.row as usize).iter().enumerate() {
                let (union, filter) = (unions[rest * width + word], filters[rest * width + word]);
                let (union, filter) = match pick.role {
                    Role::Union => (union | bits, filter),
                    Role::Intersection => (union, filter & bits),
                    Role::Difference => (union, filter & !bits),
                };
                called[word] = if counts[0] == 0 { filter } else { union & filter };
                unions.push(union);
                filters.push(filter);
            }
            let inner = (0..drawn.len()).filter(|bit| subset >> bit & 1 == 1).map(|bit| best_within[subset ^ 1 << bit]);
            let mut best = inner.fold(f64::NEG_INFINITY, f64::max);
            bonuses.push(bonuses[rest] + self.bonus(&[pick]));
            let operations = [counts[0].saturating_sub(1), counts[1], counts[2]];
            let allowed = operations.iter().zip(plan.limits).all(|(&count, limit)| count <= limit);
            if allowed && counts.iter().sum::<usize>() <= plan.settings.max_size {
                let tally = goal.tally(&called);
                let score = goal.score(tally);
                self.scanner.scored.set(self.rules_scored() + 1);
                visit(subset as u32, tally, (score > best).then_some(score + bonuses[subset]));
                best = best.max(score);
            }
            used.push(counts);
            best_within.push(best);
        }
    }
}

/// Up to `count` picks of different measurements, sorted so that one rule always reads the same.
fn draw(pool: &[Pick], count: usize, generator: &mut StdRng) -> Vec<Pick> {
    let mut drawn: Vec<Pick> = Vec::new();
    for _ in 0..if pool.is_empty() { 0 } else { 4 * count } {
        let pick = pool[generator.random_range(0..pool.len() as u32) as usize];
        if drawn.len() < count && drawn.iter().all(|other| other.measurement != pick.measurement) {
            drawn.push(pick);
        }
    }
    drawn.order();
    drawn
}

fn members(drawn: &[Pick], subset: u32) -> impl Iterator<Item = Pick> + '_ {
    drawn.iter().enumerate().filter(move |(bit, _)| subset >> bit & 1 == 1).map(|(_, &pick)| pick)
}
