//! Any Boolean expression of named features: its value, its symbols and its words.

use std::fmt;
use std::ops::{BitAnd, BitOr, Not};

use serde::{Deserialize, Serialize};

use super::parser;
use crate::Result;
use crate::data::BitSet;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Formula {
    Feature(String),
    Not(Box<Formula>),
    And(Box<Formula>, Box<Formula>),
    Or(Box<Formula>, Box<Formula>),
}

/// Three-valued logic: a sample in neither set is undecided.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Truth {
    pub yes: BitSet,
    pub no: BitSet,
}

impl Truth {
    pub fn new(yes: BitSet, unknown: Option<&BitSet>) -> Self {
        let no = BitSet::full(yes.universe()).difference(&yes);
        Self { no: unknown.map(|unknown| no.difference(unknown)).unwrap_or(no), yes }
    }

    pub fn of(&self, sample: usize) -> Option<bool> {
        (self.yes.contains(sample) || self.no.contains(sample)).then(|| self.yes.contains(sample))
    }

    pub fn decided(&self) -> BitSet {
        self.yes.union(&self.no)
    }
}

impl Formula {
    pub fn parse(text: &str) -> Result<Self> {
        parser::parse(text)
    }

    pub fn evaluate(&self, feature: &dyn Fn(&str) -> Result<Truth>) -> Result<Truth> {
        Ok(match self {
            Self::Feature(label) => feature(label)?,
            Self::Not(inner) => inner.evaluate(feature).map(|truth| Truth { yes: truth.no, no: truth.yes })?,
            Self::And(left, right) => {
                let (left, right) = (left.evaluate(feature)?, right.evaluate(feature)?);
                Truth { yes: left.yes.intersection(&right.yes), no: left.no.union(&right.no) }
            }
            Self::Or(left, right) => {
                let (left, right) = (left.evaluate(feature)?, right.evaluate(feature)?);
                Truth { yes: left.yes.union(&right.yes), no: left.no.intersection(&right.no) }
            }
        })
    }

    /// Each feature once, from the left.
    pub fn features(&self) -> Vec<&str> {
        match self {
            Self::Feature(label) => vec![label],
            Self::Not(inner) => inner.features(),
            Self::And(left, right) | Self::Or(left, right) => {
                let (mut labels, mut more) = (left.features(), right.features());
                more.retain(|label| !labels.contains(label));
                labels.extend(more);
                labels
            }
        }
    }

    /// The formula as it grows from the left, one term at a time, ending with itself.
    pub fn steps(&self) -> Vec<&Self> {
        let mut steps = if let Self::And(left, _) | Self::Or(left, _) = self { left.steps() } else { Vec::new() };
        steps.push(self);
        steps
    }

    /// The words after "a sample": `has either A or B, but not C`.
    pub fn words(&self, phrase: &dyn Fn(&str) -> String) -> String {
        let (mut wanted, mut unwanted) = (Vec::new(), Vec::new());
        for operand in self.operands(true) {
            match operand {
                Self::Not(inner) => unwanted.extend(inner.operands(false).iter().map(|one| one.noun(phrase))),
                _ => wanted.push(operand.noun(phrase)),
            }
        }
        let none = match &unwanted[..] {
            [only] => format!("not {only}"),
            _ => format!("neither {}", unwanted.join(" nor ")),
        };
        let joint = if wanted.iter().any(|noun| noun.starts_with("either ")) { ", and also " } else { " and " };
        match (&wanted[..], &unwanted[..]) {
            ([], [only]) => format!("does not have {only}"),
            ([], _) => format!("has {none}"),
            (_, []) => format!("has {}", wanted.join(joint)),
            _ => format!("has {}, but {none}", wanted.join(joint)),
        }
    }

    fn noun(&self, phrase: &dyn Fn(&str) -> String) -> String {
        match self {
            Self::Feature(label) => phrase(label),
            Self::Not(inner) => format!("the absence of {}", inner.noun(phrase)),
            Self::Or(..) => {
                let nouns: Vec<String> = self.operands(false).iter().map(|one| one.noun(phrase)).collect();
                format!("either {}", nouns.join(" or "))
            }
            Self::And(..) => format!("({})", self.words(phrase).trim_start_matches("has ")),
        }
    }

    /// The operands of a run of ANDs, or else of ORs.
    fn operands(&self, of_and: bool) -> Vec<&Self> {
        match (self, of_and) {
            (Self::And(left, right), true) | (Self::Or(left, right), false) => {
                [left.operands(of_and), right.operands(of_and)].concat()
            }
            _ => vec![self],
        }
    }

    fn symbol(&self) -> Option<char> {
        match self {
            Self::Or(..) => Some('∪'),
            Self::And(_, right) => Some(if matches!(**right, Self::Not(_)) { '−' } else { '∩' }),
            _ => None,
        }
    }
}

/// In the paper's symbols, with brackets wherever the operation changes. [`Formula::parse`] reads it back.
impl fmt::Display for Formula {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let bracketed = |inner: &Self| if inner.symbol().is_some() { format!("({inner})") } else { inner.to_string() };
        match self {
            Self::Feature(label) => formatter.write_str(&parser::quote(label)),
            Self::Not(inner) => write!(formatter, "NOT {}", bracketed(inner)),
            Self::And(left, right) | Self::Or(left, right) => {
                let right = match (self, &**right) {
                    (Self::And(..), Self::Not(inner)) => inner,
                    _ => right,
                };
                let left = if left.symbol() == self.symbol() { left.to_string() } else { bracketed(left) };
                write!(formatter, "{left} {} {}", self.symbol().unwrap_or_default(), bracketed(right))
            }
        }
    }
}

impl Not for Formula {
    type Output = Self;

    fn not(self) -> Self {
        Self::Not(Box::new(self))
    }
}

impl BitAnd for Formula {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self::And(Box::new(self), Box::new(other))
    }
}

impl BitOr for Formula {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self::Or(Box::new(self), Box::new(other))
    }
}
