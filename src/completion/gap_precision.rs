//! The precision among one observation's gaps, which is all that moving them to their conditional means needs.

use nalgebra::DMatrix;

use crate::stats::matrix::{add_scaled, column, dot};

#[derive(Default)]
pub struct GapPrecision {
    diagonal: Vec<f64>,
    /// The entries before the diagonal, row after row.
    before: Vec<f64>,
}

impl GapPrecision {
    /// A browser optimises a function only between its calls, so this loop must not become part of a long one.
    #[inline(never)]
    pub fn gather(&mut self, precision: &DMatrix<f64>, gaps: &[usize]) {
        self.diagonal.clear();
        self.before.clear();
        for (row, &gap) in gaps.iter().enumerate() {
            let source = column(precision, gap);
            self.before.extend(gaps[..row].iter().map(|&other| source[other]));
            self.diagonal.push(source[gap]);
        }
    }

    /// Steps of preconditioned conjugate gradients. Returns each gap's move, and the fall in the squared distance.
    #[inline(never)]
    pub fn descend(&self, mut gradient: Vec<f64>, steps: usize) -> (Vec<f64>, f64) {
        let [mut moves, mut direction, mut image] = [(); 3].map(|()| vec![0.0; gradient.len()]);
        let (mut gain, mut last_size) = (0.0, f64::INFINITY);
        for _ in 0..steps {
            let scaled: Vec<f64> = gradient.iter().zip(&self.diagonal).map(|(slope, scale)| slope / scale).collect();
            let size = dot(&gradient, &scaled);
            let momentum = size / std::mem::replace(&mut last_size, size);
            direction
                .iter_mut()
                .zip(scaled)
                .for_each(|(direction, scaled)| *direction = momentum * *direction - scaled);
            self.multiply(&direction, &mut image);
            let curvature = dot(&direction, &image);
            if size == 0.0 || curvature <= 0.0 {
                break;
            }
            add_scaled(&mut moves, size / curvature, &direction);
            add_scaled(&mut gradient, size / curvature, &image);
            gain += size * size / curvature;
        }
        (moves, gain)
    }

    fn multiply(&self, vector: &[f64], image: &mut [f64]) {
        let mut start = 0;
        for (row, (&value, diagonal)) in vector.iter().zip(&self.diagonal).enumerate() {
            let before = &self.before[start..start + row];
            image[row] = diagonal * value + dot(before, &vector[..row]);
            add_scaled(&mut image[..row], value, before);
            start += row;
        }
    }
}
