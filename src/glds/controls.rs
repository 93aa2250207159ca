//! The drugs from which one drug's general sensitivity is estimated.

use serde::{Deserialize, Serialize};

use crate::data::{BitSet, DrugTable, names};
use crate::{Error, Result};

/// Why a drug is or is not among another's negative controls.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Control,
    Allowed,
    Itself,
    SameCompound,
    Barred,
    SameMechanism,
    Related,
    Nearest,
}

impl Standing {
    pub fn is_control(self) -> bool {
        matches!(self, Self::Control | Self::Allowed)
    }

    pub fn reason(self) -> &'static str {
        match self {
            Self::Control => "unrelated",
            Self::Allowed => "allowed by you",
            Self::Itself => "the drug itself",
            Self::SameCompound => "the same compound",
            Self::Barred => "barred by you",
            Self::SameMechanism => "shares a mechanism",
            Self::Related => "marked as related",
            Self::Nearest => "among the most correlated",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ControlRules {
    pub nearest: usize,
    pub barred: Edits,
    pub allowed: Edits,
}

/// Controls that the user has named, each for one drug or for all.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Edits(Vec<(usize, Option<usize>)>);

impl Edits {
    const ARROW: &str = "=>";

    pub fn parse(lines: &[String], drugs: &[String]) -> Result<Self> {
        let find = |name: &str| {
            let unknown = || {
                Error::new(format!(
                    "The barred or allowed controls name \"{}\", which is not a drug of this screen.",
                    name.trim()
                ))
            };
            names::find(drugs, name.trim()).ok_or_else(unknown)
        };
        let edit = |line: &String| match line.split_once(Self::ARROW) {
            Some((control, drug)) => Ok((find(control)?, Some(find(drug)?))),
            None => Ok((find(line)?, None)),
        };
        lines.iter().map(edit).collect::<Result<_>>().map(Self)
    }

    /// The text that [`Self::parse`] reads.
    pub fn text(&self, drugs: &[String]) -> String {
        let line = |&(control, drug): &(usize, Option<usize>)| match drug {
            Some(drug) => format!("{} {} {}", drugs[control], Self::ARROW, drugs[drug]),
            None => drugs[control].clone(),
        };
        self.0.iter().map(line).collect::<Vec<_>>().join("\n")
    }

    fn has(&self, control: usize, drug: Option<usize>) -> bool {
        self.0.contains(&(control, drug))
    }

    fn remove(&mut self, control: usize, drug: usize) {
        self.0.retain(|&edit| edit != (control, Some(drug)));
    }
}

impl ControlRules {
    /// These rules with one drug moved into or out of another's controls.
    pub fn toggled(&self, control: usize, drug: usize, standing: Standing) -> Self {
        let mut rules = self.clone();
        let (undone, added) = if standing.is_control() {
            (&mut rules.allowed, &mut rules.barred)
        } else {
            (&mut rules.barred, &mut rules.allowed)
        };
        if undone.has(control, Some(drug)) {
            undone.remove(control, drug)
        } else {
            added.0.push((control, Some(drug)))
        }
        rules
    }

    /// An edit for one drug outranks an edit for all, and barring outranks allowing.
    fn edited(&self, control: usize, drug: usize) -> Option<Standing> {
        [Some(drug), None].into_iter().find_map(|scope| {
            let barred = self.barred.has(control, scope).then_some(Standing::Barred);
            barred.or(self.allowed.has(control, scope).then_some(Standing::Allowed))
        })
    }
}

/// The standing of every drug in the screen.
pub struct NegativeControls(pub Vec<Standing>);

impl NegativeControls {
    /// `correlations` are the drug's Spearman correlations with every drug.
    pub fn choose(drug: usize, correlations: &[f64], table: &DrugTable, rules: &ControlRules) -> Self {
        let mut standings = vec![Standing::Control; correlations.len()];
        let (own, nearest) = (&table.drugs[drug], nearest_drugs(drug, correlations, rules.nearest));
        for other in (0..correlations.len()).filter(|&other| other != drug) {
            let theirs = &table.drugs[other];
            let alike =
                |mechanism: &String| theirs.mechanisms.iter().any(|their| their.eq_ignore_ascii_case(mechanism));
            standings[other] = if !own.compound.is_empty() && own.compound == theirs.compound {
                Standing::SameCompound
            } else if let Some(edited) = rules.edited(other, drug) {
                edited
            } else if own.mechanisms.iter().any(alike) {
                Standing::SameMechanism
            } else if table.related.as_ref().is_some_and(|related| related[drug].contains(other)) {
                Standing::Related
            } else if nearest.contains(other) {
                Standing::Nearest
            } else {
                Standing::Control
            };
        }
        standings[drug] = Standing::Itself;
        Self(standings)
    }

    pub fn members(&self) -> BitSet {
        BitSet::from_fn(self.0.len(), |drug| self.0[drug].is_control())
    }
}

/// The `count` other drugs that correlate most with `drug`, either way.
pub(super) fn nearest_drugs(drug: usize, correlations: &[f64], count: usize) -> BitSet {
    let others = (0..correlations.len()).filter(|&other| other != drug);
    // The bits of a number that is not negative sort as it does.
    let mut others: Vec<(u64, u32)> =
        others.map(|other| (!correlations[other].abs().to_bits(), other as u32)).collect();
    if count < others.len() {
        others.select_nth_unstable(count);
    }
    BitSet::from_members(correlations.len(), others.iter().take(count).map(|other| other.1 as usize))
}
