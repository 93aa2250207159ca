//! The product of two matrices in a browser.
//!
//! It is nearly twice as fast there as `gemm`, whose inner loop has more in hand than fits the registers.
#![expect(unsafe_code, reason = "a view is a pointer with strides")]

use std::ops::Range;

use nalgebra::{DMatrix, RealField};

use super::layout::{Layout, blank};

const WIDTH: usize = 4;
/// A block of the first factor stays in the second cache, and a strip of the other in the first.
const BLOCK: (usize, usize) = (96, 256);
const MOST_COLUMNS: usize = 1024;

pub fn multiply<T: RealField + Copy>(a: Layout<T>, b: Layout<T>) -> DMatrix<T> {
    let (mut result, b) = (blank(&a, &b), b.transposed());
    // Two SIMD vectors by four columns make eight running sums.
    if size_of::<T>() == 4 {
        add_product::<T, 8>(&mut result, &a, &b);
    } else {
        add_product::<T, 4>(&mut result, &a, &b);
    }
    result
}

fn runs(length: usize, most: usize) -> impl Iterator<Item = Range<usize>> {
    (0..length).step_by(most).map(move |first| first..length.min(first + most))
}

/// `result += a × bᵀ`
fn add_product<T: RealField + Copy, const HEIGHT: usize>(result: &mut DMatrix<T>, a: &Layout<T>, b: &Layout<T>) {
    let (mut left, mut right, (height, depth)) = (Vec::new(), Vec::new(), a.shape);
    for columns in runs(b.shape.0, MOST_COLUMNS) {
        for inner in runs(depth, depth.div_ceil(depth.div_ceil(BLOCK.1).max(1)).max(1)) {
            pack::<T, WIDTH>(&mut right, b, &columns, &inner);
            for rows in runs(height, BLOCK.0) {
                pack::<T, HEIGHT>(&mut left, a, &rows, &inner);
                let targets = result.as_mut_slice()[columns.start * height..].chunks_mut(WIDTH * height);
                for (right, targets) in right.chunks_exact(inner.len()).zip(targets) {
                    for (left, first) in left.chunks_exact(inner.len()).zip(rows.clone().step_by(HEIGHT)) {
                        for (target, sums) in targets.chunks_exact_mut(height).zip(&corner(left, right)) {
                            let add = |(target, &sum): (&mut T, &T)| *target += sum;
                            match target[first..].first_chunk_mut::<HEIGHT>() {
                                Some(whole) => whole.iter_mut().zip(sums).for_each(add),
                                None => target[first..].iter_mut().zip(sums).for_each(add),
                            }
                        }
                    }
                }
            }
        }
    }
}

/// Copies a block in strips of `N` rows. The last row is repeated to fill the last strip.
fn pack<T: Copy, const N: usize>(
    strips: &mut Vec<[T; N]>,
    from: &Layout<T>,
    rows: &Range<usize>,
    columns: &Range<usize>,
) {
    assert!(rows.end <= from.shape.0 && columns.end <= from.shape.1);
    strips.clear();
    for first in rows.clone().step_by(N) {
        let starts: [usize; N] = std::array::from_fn(|row| (first + row).min(rows.end - 1) * from.strides.0);
        // SAFETY: the row and the column are within the shape of a borrowed matrix.
        let entry = |row: usize, column: usize| unsafe { *from.first.add(starts[row] + column * from.strides.1) };
        strips.extend(columns.clone().map(|column| std::array::from_fn(|row| entry(row, column))));
    }
}

/// Inlined, it would lose its registers to the loops around it.
#[inline(never)]
fn corner<T: RealField + Copy, const HEIGHT: usize>(
    left: &[[T; HEIGHT]],
    right: &[[T; WIDTH]],
) -> [[T; HEIGHT]; WIDTH] {
    let mut sums = [[T::zero(); HEIGHT]; WIDTH];
    for (left, right) in left.iter().zip(right) {
        for (sums, &factor) in sums.iter_mut().zip(right) {
            sums.iter_mut().zip(left).for_each(|(sum, &value)| *sum += value * factor);
        }
    }
    sums
}
