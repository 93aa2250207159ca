//! Scoring every way to add one feature to a rule.

use std::cell::Cell;
use std::ops::Range;

use super::Rows;
use super::goal::{Goal, RUN, Tally};
use super::tiles::TILE;
use crate::data::BitSet;
use crate::moca::{Plan, Role};

/// A feature in a role. Its row is one of the shortlist's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pick {
    pub row: u32,
    pub role: Role,
    pub measurement: u32,
}

/// A rule while it grows.
#[derive(Debug, Clone)]
pub struct Node {
    pub picks: Vec<Pick>,
    /// The union of the union terms, once there is one.
    pub union: Option<BitSet>,
    /// The samples that the other terms let through.
    pub filter: BitSet,
}

impl Node {
    pub fn of(picks: impl IntoIterator<Item = Pick>, rows: &Rows, samples: usize) -> Self {
        let mut node = Self { picks: picks.into_iter().collect(), union: None, filter: BitSet::full(samples) };
        for pick in &node.picks {
            let set = rows.set(pick.row as usize);
            match pick.role {
                Role::Union => node.union = Some(node.union.map(|union| union.union(&set)).unwrap_or(set)),
                Role::Intersection => node.filter = node.filter.intersection(&set),
                Role::Difference => node.filter = node.filter.difference(&set),
            }
        }
        node
    }

    pub fn called(&self) -> BitSet {
        self.union.as_ref().map_or_else(|| self.filter.clone(), |union| union.intersection(&self.filter))
    }

    /// The roles that a further term may take. The first union term costs no operation.
    pub fn open_roles(&self, limits: [usize; 3]) -> Vec<Role> {
        let used = |role| self.picks.iter().filter(|pick| pick.role == role).count();
        let open = |&role: &Role| used(role) < limits[role as usize] + usize::from(role == Role::Union);
        // With no union yet, an intersection calls the same samples as the first union term would.
        Role::ALL.into_iter().filter(open).filter(|&role| role != Role::Intersection || self.union.is_some()).collect()
    }
}

/// A rule with one more term.
#[derive(Debug, Clone, Copy)]
pub struct Extension {
    pub pick: Pick,
    pub tally: Tally,
    pub score: f64,
}

pub struct Scanner<'a> {
    pub goal: &'a Goal,
    pub plan: &'a Plan,
    /// How many rules have been scored.
    pub scored: Cell<u64>,
}

impl Scanner<'_> {
    /// Visits the extensions that score above `bar`. `visit` answers with the bar for the rest of that role.
    pub fn scan(
        &self,
        (node, roles): (&Node, &[Role]),
        (rows, range): (&Rows, Range<usize>),
        bar: f64,
        visit: &mut dyn FnMut(Extension) -> f64,
    ) {
        let called = node.called();
        let whole = self.goal.tally(called.words());
        // One count of the called samples serves intersection and difference. A union adds from those not yet called.
        let widens = node.union.is_some() && roles.contains(&Role::Union);
        let mut inside = Probe::new(self.goal, rows, Some(&called).filter(|_| roles.len() > usize::from(widens)));
        let mut outside = Probe::new(self.goal, rows, widens.then(|| node.filter.difference(&called)).as_ref());
        let mut bars = [bar; 3];
        self.scored.set(self.scored.get() + range.len() as u64 * roles.len() as u64);
        for first in range.clone().step_by(TILE) {
            let count = TILE.min(range.end - first);
            inside.count(first, count);
            outside.count(first, count);
            for &role in roles {
                let (probe, base, sign) = match role {
                    Role::Union if widens => (&outside, whole, 1),
                    Role::Union | Role::Intersection => (&inside, [0, 0], 1),
                    Role::Difference => (&inside, whole, -1),
                };
                let bar = &mut bars[role as usize];
                let sieve = self.goal.sieve(*bar, base, sign);
                let runs = probe.sums[0].as_chunks().0.iter().zip(probe.sums[1].as_chunks().0);
                for (start, (earned, cost)) in (first..first + count).step_by(RUN).zip(runs) {
                    let mut passing = sieve.passing(earned, cost);
                    while passing != 0 {
                        let offset = passing.trailing_zeros() as usize;
                        passing &= passing - 1;
                        if start + offset >= range.end {
                            break;
                        }
                        let tally = [base[0] + sign * earned[offset], base[1] + sign * cost[offset]];
                        let score = self.goal.score(tally);
                        if score > *bar
                            && let Some(pick) = self.admit(node, rows, start + offset, role)
                        {
                            *bar = visit(Extension { pick, tally, score });
                        }
                    }
                }
            }
        }
    }

    pub fn admit(&self, node: &Node, rows: &Rows, row: usize, role: Role) -> Option<Pick> {
        let (literal, training) = (rows.literals[row], self.goal.training.words());
        let carriers: u32 =
            rows.row(row).iter().zip(training).map(|(row, training)| (row & training).count_ones()).sum();
        let admitted = literal.usage.allows(role)
            && carriers as usize >= self.plan.fewest_carriers
            && node.picks.iter().all(|pick| pick.measurement != literal.measurement);
        admitted.then_some(Pick { row: row as u32, role, measurement: literal.measurement })
    }
}

/// The tallies of a tile of rows within one set of samples.
struct Probe<'a> {
    rows: &'a Rows,
    /// The goal's planes within the set, each also as a list if the rows have tiles.
    planes: Vec<(BitSet, Vec<u32>, usize, i32)>,
    sums: [[i32; TILE]; 2],
}

impl<'a> Probe<'a> {
    fn new(goal: &Goal, rows: &'a Rows, within: Option<&BitSet>) -> Self {
        let planes = goal.planes.iter().filter_map(|(plane, side, weight)| {
            let mask = plane.intersection(within?);
            let members = rows.tiles.iter().flat_map(|_| mask.members()).map(|sample| sample as u32).collect();
            Some((mask, members, *side, *weight))
        });
        Self { rows, planes: planes.collect(), sums: [[0; TILE]; 2] }
    }

    fn count(&mut self, first: usize, count: usize) {
        self.sums = [[0; TILE]; 2];
        for (mask, members, side, weight) in &self.planes {
            let sums = &mut self.sums[*side];
            match &self.rows.tiles {
                Some(tiles) if first.is_multiple_of(TILE) => tiles.add_counts(first / TILE, members, *weight, sums),
                _ => self.rows.add_counts(first, mask, *weight, &mut sums[..count]),
            }
        }
    }
}

/// Keeps the best of what it is offered. Ties go to the smaller key.
pub struct Best<K> {
    kept: Vec<(f64, K)>,
    room: usize,
    /// What an offer must beat.
    pub bar: f64,
}

impl<K: Ord> Best<K> {
    pub fn new(room: usize) -> Self {
        Self { kept: Vec::new(), room, bar: f64::NEG_INFINITY }
    }

    pub fn offer(&mut self, score: f64, key: K) {
        if score > self.bar {
            self.kept.push((score, key));
        }
        if self.kept.len() >= 2 * self.room {
            self.bar = self.kept.select_nth_unstable_by(self.room - 1, Self::order).1.0;
            self.kept.truncate(self.room);
        }
    }

    /// The best first.
    pub fn into_sorted(mut self) -> Vec<(f64, K)> {
        self.kept.sort_unstable_by(Self::order);
        self.kept.truncate(self.room);
        self.kept
    }

    fn order(a: &(f64, K), b: &(f64, K)) -> std::cmp::Ordering {
        b.0.total_cmp(&a.0).then_with(|| a.1.cmp(&b.1))
    }
}
