//! Rows of bits turned on their side, so that a whole tile of rows is counted at once.
//!
//! Each sample has one vector for a tile of rows. Adding up the vectors of a set of samples, in counters that are
//! themselves sliced into bits, takes a fraction of the instructions of a population count for each row.

use serde::{Deserialize, Serialize};

use crate::data::BitSet;

/// The rows in a tile.
pub const TILE: usize = 64 * WORDS;
const WORDS: usize = 2;

/// The counters have eight bits, and samples are added eight at a time.
const MOST_IN_A_PASS: usize = 248;

/// One bit for each row of a tile, in a SIMD register.
type Vector = [u64; WORDS];

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Tiles {
    samples: usize,
    /// Tile by tile, a [`Vector`] for each sample.
    #[serde(with = "crate::data::raw")]
    words: Vec<u64>,
}

impl Tiles {
    pub fn new(samples: usize, rows: impl ExactSizeIterator<Item = BitSet>) -> Self {
        let mut words = vec![0; WORDS * samples * rows.len().div_ceil(TILE)];
        for (row, set) in rows.enumerate() {
            // This place is the one that `transpose` takes back to the order of the rows.
            let (first, place) = (row / TILE * samples, row % (TILE / 8) * 8 + row % TILE / (TILE / 8));
            set.members().for_each(|sample| words[WORDS * (first + sample) + place / 64] |= 1 << (place % 64));
        }
        Self { samples, words }
    }

    /// For each row of a tile, adds to its sum `weight` for each of `members` that it has.
    pub fn add_counts(&self, tile: usize, members: &[u32], weight: i32, sums: &mut [i32; TILE]) {
        let vectors = &self.words.as_chunks::<WORDS>().0[tile * self.samples..][..self.samples];
        for pass in members.chunks(MOST_IN_A_PASS) {
            let counts: [u8; TILE] =
                bytemuck::cast(transpose(count(vectors, pass)).map(|vector| vector.map(u64::to_le)));
            for (sum, count) in sums.iter_mut().zip(counts) {
                *sum = sum.wrapping_add(weight.wrapping_mul(count.into()));
            }
        }
    }
}

/// The `n`th vector of the result holds bit `n` of every count. This is Harley and Seal's tree of adders.
#[inline]
fn count(vectors: &[Vector], members: &[u32]) -> [Vector; 8] {
    let (mut bits, of) = ([[0; WORDS]; 8], |member: u32| vectors[member as usize]);
    let (eights, rest) = members.as_chunks::<8>();
    for eight in eights {
        let a = add_four(&mut bits, [of(eight[0]), of(eight[1]), of(eight[2]), of(eight[3])]);
        let b = add_four(&mut bits, [of(eight[4]), of(eight[5]), of(eight[6]), of(eight[7])]);
        let carry = add(&mut bits[2], a, b);
        bits[3..].iter_mut().fold(carry, |carry, bit| add(bit, carry, [0; WORDS]));
    }
    for &member in rest {
        bits.iter_mut().fold(of(member), |carry, bit| add(bit, carry, [0; WORDS]));
    }
    bits
}

/// Adds to the two lowest bits, and gives the carry into the third.
#[inline(always)]
fn add_four(bits: &mut [Vector; 8], [a, b, c, d]: [Vector; 4]) -> Vector {
    let twos = [add(&mut bits[0], a, b), add(&mut bits[0], c, d)];
    add(&mut bits[1], twos[0], twos[1])
}

/// A full adder in every lane: leaves the low bit of `sum + a + b` in `sum`, and gives the carry.
#[inline(always)]
fn add(sum: &mut Vector, a: Vector, b: Vector) -> Vector {
    let mut carry = [0; WORDS];
    for word in 0..WORDS {
        let odd = a[word] ^ b[word];
        carry[word] = (a[word] & b[word]) | (odd & sum[word]);
        sum[word] ^= odd;
    }
    carry
}

/// Transposes the 8 × 8 bits that each byte's place forms across the vectors, which makes every count a byte.
#[inline]
fn transpose(mut bits: [Vector; 8]) -> [Vector; 8] {
    swap(&mut bits, 1, 0x5555_5555_5555_5555, [0, 2, 4, 6]);
    swap(&mut bits, 2, 0x3333_3333_3333_3333, [0, 1, 4, 5]);
    swap(&mut bits, 4, 0x0f0f_0f0f_0f0f_0f0f, [0, 1, 2, 3]);
    bits
}

/// Exchanges blocks of `shift` bits between each of the vectors `lows` and the one `shift` places on.
#[inline(always)]
fn swap(bits: &mut [Vector; 8], shift: usize, mask: u64, lows: [usize; 4]) {
    for low in lows {
        let (before, after) = bits.split_at_mut(low + shift);
        for (a, b) in before[low].iter_mut().zip(&mut after[0]) {
            let swapped = ((*a >> shift) ^ *b) & mask;
            (*a, *b) = (*a ^ (swapped << shift), *b ^ swapped);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tiles_count_as_rows_do() {
        // Row 0 has every sample, which fills the counters; 700 samples take three passes.
        let rows: Vec<BitSet> = (0..300).map(|row| BitSet::from_fn(700, |sample| sample * row % 11 < 4)).collect();
        let tiles = Tiles::new(700, rows.iter().cloned());
        for size in [0, 5, 8, 248, 249, 700] {
            let (members, mask) = (Vec::from_iter(0..size), BitSet::from_fn(700, |sample| sample < size as usize));
            for (tile, own) in rows.chunks(TILE).enumerate() {
                let mut sums = [1; TILE];
                tiles.add_counts(tile, &members, 3, &mut sums);
                assert!(own.iter().zip(sums).all(|(row, sum)| sum as usize == 1 + 3 * row.count_shared(&mask)));
            }
        }
    }
}
