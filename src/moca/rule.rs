//! The rules that searches find: `((A ∪ B …) ∩ C …) − D …`.

use serde::{Deserialize, Serialize};

use super::{Formula, Library, Marker};
use crate::data::BitSet;
use crate::order::Order;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Role {
    Union,
    Intersection,
    Difference,
}

impl Role {
    pub const ALL: [Self; 3] = [Self::Union, Self::Intersection, Self::Difference];

    pub fn label(self) -> &'static str {
        match self {
            Self::Union => "union",
            Self::Intersection => "intersection",
            Self::Difference => "difference",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Term {
    pub role: Role,
    pub marker: Marker,
}

/// With no union term, a rule starts from all samples.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rule {
    terms: Vec<Term>,
}

impl Rule {
    /// There must be a term. Those of one role keep their order.
    pub fn new(mut terms: Vec<Term>) -> Self {
        terms.order_by_key(|term| term.role);
        if terms[0].role == Role::Intersection {
            terms[0].role = Role::Union;
        }
        Self { terms }
    }

    pub fn terms(&self) -> &[Term] {
        &self.terms
    }

    pub fn size(&self) -> usize {
        self.terms.len()
    }

    /// The same rule with its union terms in descending order of `worth`.
    pub fn strongest_first(mut self, worth: impl Fn(&Marker) -> f64) -> Self {
        let unions = self.terms.partition_point(|term| term.role == Role::Union);
        self.terms[..unions].order_by(|a, b| worth(&b.marker).total_cmp(&worth(&a.marker)));
        self
    }

    /// The samples of which the rule is known to be true.
    pub fn calls(&self, library: &Library) -> BitSet {
        let everyone = BitSet::full(library.samples.len());
        self.terms.iter().enumerate().fold(everyone, |called, (place, term)| {
            let truth = library.truth(&term.marker);
            match term.role {
                Role::Union if place > 0 => called.union(&truth.yes),
                Role::Union | Role::Intersection => called.intersection(&truth.yes),
                Role::Difference => called.intersection(&truth.no),
            }
        })
    }

    pub fn formula(&self, library: &Library) -> Formula {
        let operands = self.terms.iter().map(|term| {
            let feature = Formula::Feature(library.label(&term.marker));
            (term.role, if term.role == Role::Difference { !feature } else { feature })
        });
        let joined = operands.reduce(|(_, rule), (role, operand)| {
            (role, if role == Role::Union { rule | operand } else { rule & operand })
        });
        joined.expect("a rule has a term").1
    }

    pub fn text(&self, library: &Library) -> String {
        self.formula(library).to_string()
    }
}
