//! Seeded randomness that is the same on every platform and for any number of workers.

use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use xxhash_rust::xxh3::xxh3_64;

/// The generator of one unit of work: the `index`th fold or permutation made for `purpose`.
pub fn generator(seed: u64, purpose: &str, index: usize) -> StdRng {
    let words = [seed, xxh3_64(purpose.as_bytes()), index as u64, 0];
    StdRng::from_seed(bytemuck::cast(words.map(u64::to_le_bytes)))
}

pub fn permutation(len: usize, generator: &mut StdRng) -> Vec<usize> {
    let mut order: Vec<usize> = (0..len).collect();
    order.shuffle(generator);
    order
}

/// A permutation that moves each position only to another of the same group.
pub fn permutation_within(groups: &[usize], generator: &mut StdRng) -> Vec<usize> {
    let mut places: Vec<usize> = (0..groups.len()).collect();
    let mut shuffled = permutation(groups.len(), generator);
    places.sort_by_key(|&index| groups[index]);
    shuffled.sort_by_key(|&index| groups[index]);
    let mut order = vec![0; groups.len()];
    for (place, source) in places.into_iter().zip(shuffled) {
        order[place] = source;
    }
    order
}

/// A fold from `0..count` for each of `len` things, with the folds as equal as they can be.
pub fn folds(len: usize, count: usize, generator: &mut StdRng) -> Vec<usize> {
    permutation(len, generator).into_iter().map(|position| position % count).collect()
}
