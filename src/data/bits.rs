//! A set of samples or drugs, one bit each.

use serde::{Deserialize, Serialize};

/// The bits past `len` are always zero.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct BitSet {
    len: usize,
    #[serde(with = "super::raw")]
    words: Vec<u64>,
}

impl BitSet {
    pub fn empty(len: usize) -> Self {
        Self { len, words: vec![0; len.div_ceil(64)] }
    }

    pub fn full(len: usize) -> Self {
        let word = |position: usize| u64::MAX >> (64 * (position + 1)).saturating_sub(len);
        Self { len, words: (0..len.div_ceil(64)).map(word).collect() }
    }

    pub fn from_fn(len: usize, mut member: impl FnMut(usize) -> bool) -> Self {
        let word = |first: usize| {
            (first..len.min(first + 64)).fold(0, |word, index| word | u64::from(member(index)) << (index % 64))
        };
        Self { len, words: (0..len).step_by(64).map(word).collect() }
    }

    /// From words laid out as [`Self::words`] gives them.
    pub fn from_words(len: usize, words: &[u64]) -> Self {
        assert_eq!(words.len(), len.div_ceil(64));
        Self { len, words: words.to_vec() }
    }

    pub fn from_members(len: usize, members: impl IntoIterator<Item = usize>) -> Self {
        let mut set = Self::empty(len);
        members.into_iter().for_each(|index| set.insert(index));
        set
    }

    /// The places of the values that pass a test. Unlike [`Self::from_fn`], it tests them with SIMD.
    #[inline]
    pub fn of<T: Copy>(values: &[T], member: impl Fn(T) -> bool) -> Self {
        let word = |chunk: &[T]| {
            let mut bytes = [0u8; 64];
            bytes.iter_mut().zip(chunk).for_each(|(byte, &value)| *byte = member(value).into());
            // The product gathers the low bits of eight bytes in its top byte.
            let packed = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
            bytes.as_chunks().0.iter().rev().fold(0, |word, eight| word << 8 | packed(eight))
        };
        Self { len: values.len(), words: values.chunks(64).map(word).collect() }
    }

    /// How many things could be members; [`Self::count`] says how many are.
    pub fn universe(&self) -> usize {
        self.len
    }

    pub fn words(&self) -> &[u64] {
        &self.words
    }

    pub fn contains(&self, index: usize) -> bool {
        self.words[index / 64] >> (index % 64) & 1 == 1
    }

    pub fn insert(&mut self, index: usize) {
        assert!(index < self.len);
        self.words[index / 64] |= 1 << (index % 64);
    }

    pub fn count(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn count_shared(&self, other: &Self) -> usize {
        self.words.iter().zip(&other.words).map(|(a, b)| (a & b).count_ones() as usize).sum()
    }

    pub fn members(&self) -> impl Iterator<Item = usize> + '_ {
        self.words.iter().enumerate().flat_map(|(position, &word)| {
            let remaining = std::iter::successors(Some(word), |bits| Some(bits & bits.wrapping_sub(1)));
            remaining.take_while(|&bits| bits != 0).map(move |bits| position * 64 + bits.trailing_zeros() as usize)
        })
    }

    pub fn union(&self, other: &Self) -> Self {
        self.combine(other, |a, b| a | b)
    }

    pub fn intersection(&self, other: &Self) -> Self {
        self.combine(other, |a, b| a & b)
    }

    pub fn difference(&self, other: &Self) -> Self {
        self.combine(other, |a, b| a & !b)
    }

    fn combine(&self, other: &Self, operation: impl Fn(u64, u64) -> u64) -> Self {
        assert_eq!(self.len, other.len);
        Self { len: self.len, words: self.words.iter().zip(&other.words).map(|(&a, &b)| operation(a, b)).collect() }
    }
}
