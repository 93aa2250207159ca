//! Stable sorting through one shared routine, and the runs of what is sorted.
//!
//! Each use of the standard library's sorts compiles to some 8 kB of WebAssembly. This is about three times slower, so
//! the few sorts that show in a profile still use those.

use std::cmp::Ordering;
use std::ops::Range;

pub trait Order<T> {
    fn order_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);

    fn order_by_key<K: Ord>(&mut self, mut key: impl FnMut(&T) -> K) {
        self.order_by(|a, b| key(a).cmp(&key(b)));
    }

    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }
}

impl<T> Order<T> for [T] {
    fn order_by(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        for (place, from) in swaps(self.len(), &mut |a, b| compare(&self[a], &self[b])).into_iter().enumerate() {
            self.swap(place, from);
        }
    }
}

/// For each place in turn, the place to swap it with.
#[inline(never)]
fn swaps(len: usize, compare: &mut dyn FnMut(usize, usize) -> Ordering) -> Vec<usize> {
    let mut wanted: Vec<usize> = (0..len).collect();
    wanted.sort_by(|&a, &b| compare(a, b));
    let (mut place_of, mut item_at): (Vec<usize>, Vec<usize>) = ((0..len).collect(), (0..len).collect());
    for (place, item) in wanted.iter_mut().enumerate() {
        let (from, displaced) = (place_of[*item], item_at[place]);
        (item_at[from], place_of[displaced]) = (displaced, from);
        *item = from;
    }
    wanted
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use rand::RngExt;

    use super::Order;
    use crate::stats::random::generator;

    #[test]
    fn it_sorts_as_the_standard_stable_sort_does() {
        for len in [0, 1, 2, 7, 500] {
            let mut random = generator(1, "order", len);
            let mut ours: Vec<(u8, usize)> = (0..len).map(|index| (random.random_range(0..20), index)).collect();
            let mut expected = ours.clone();
            ours.order_by_key(|item| item.0);
            expected.sort_by_key(|item| item.0);
            assert_eq!(ours, expected);
        }
    }
}

/// `0..count`, cut wherever two neighbours are not `alike`.
pub fn runs(count: usize, alike: impl Fn(usize, usize) -> bool) -> Vec<Range<usize>> {
    let mut start = 0;
    let ends = (1..=count).filter(|&end| end == count || !alike(end - 1, end));
    ends.map(|end| std::mem::replace(&mut start, end)..end).collect()
}
