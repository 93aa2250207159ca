//! Sets of samples end to end, and the loop that counts them.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::tiles::Tiles;
use crate::data::BitSet;
use crate::moca::Role;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Rows {
    samples: usize,
    #[serde(with = "crate::data::raw")]
    words: Vec<u64>,
    pub literals: Vec<Literal>,
    /// The same bits laid out for faster counting, once no more rows will be added.
    pub(super) tiles: Option<Tiles>,
}

/// What a row stands for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Literal {
    pub feature: u32,
    pub measurement: u32,
    pub usage: Usage,
}

/// A feature with gaps has two rows, so that a sample that was not assayed is neither added nor left in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Usage {
    Any,
    /// The known carriers.
    Include,
    /// All but the known non-carriers.
    Exclude,
}

impl Usage {
    pub fn allows(self, role: Role) -> bool {
        self == Self::Any || (self == Self::Exclude) == (role == Role::Difference)
    }
}

impl Rows {
    pub fn new(samples: usize) -> Self {
        Self { samples, words: Vec::new(), literals: Vec::new(), tiles: None }
    }

    pub fn finish(self) -> Self {
        Self { tiles: Some(Tiles::new(self.samples, (0..self.len()).map(|row| self.set(row)))), ..self }
    }

    pub fn len(&self) -> usize {
        self.literals.len()
    }

    pub fn is_empty(&self) -> bool {
        self.literals.is_empty()
    }

    pub fn row(&self, row: usize) -> &[u64] {
        &self.words[row * self.width()..][..self.width()]
    }

    pub fn set(&self, row: usize) -> BitSet {
        BitSet::from_words(self.samples, self.row(row))
    }

    pub fn push(&mut self, literal: Literal, words: &[u64]) {
        self.words.extend(words);
        self.literals.push(literal);
    }

    /// Adds the one or two rows of a feature, and says where they are.
    pub fn add_feature(&mut self, literal: Literal, carriers: &[u64], unknown: Option<&BitSet>) -> Range<usize> {
        let first = self.len();
        self.push(Literal { usage: if unknown.is_some() { Usage::Include } else { Usage::Any }, ..literal }, carriers);
        if let Some(unknown) = unknown {
            let possible = BitSet::from_words(self.samples, carriers).union(unknown);
            self.push(Literal { usage: Usage::Exclude, ..literal }, possible.words());
        }
        first..self.len()
    }

    /// For each row from `first` on, adds to its sum `weight` for every sample that it shares with `mask`.
    pub fn add_counts(&self, first: usize, mask: &BitSet, weight: i32, sums: &mut [i32]) {
        for (strip, mask) in mask.words().chunks(8).enumerate() {
            let count = match mask.len() {
                1 => count_strip::<1>,
                2 => count_strip::<2>,
                3 => count_strip::<3>,
                4 => count_strip::<4>,
                5 => count_strip::<5>,
                6 => count_strip::<6>,
                7 => count_strip::<7>,
                _ => count_strip::<8>,
            };
            count(&self.words[first * self.width() + 8 * strip..], self.width(), mask, weight, sums);
        }
    }

    fn width(&self) -> usize {
        self.samples.div_ceil(64)
    }
}

/// The width of the strip is a constant so that the inner loop unrolls and the mask stays in registers.
fn count_strip<const WORDS: usize>(words: &[u64], stride: usize, mask: &[u64], weight: i32, sums: &mut [i32]) {
    let mask: [u64; WORDS] = std::array::from_fn(|word| mask[word]);
    let mut start = 0usize;
    for sum in sums {
        let row = &words[start..start.wrapping_add(WORDS)];
        let shared =
            row.iter().zip(mask).fold(0u32, |shared, (row, mask)| shared.wrapping_add((row & mask).count_ones()));
        *sum = sum.wrapping_add(weight.wrapping_mul(shared as i32));
        start = start.wrapping_add(stride);
    }
}
