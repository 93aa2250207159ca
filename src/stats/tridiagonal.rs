//! The leading eigenvectors of a symmetric tridiagonal matrix. nalgebra's solver finds all of them, at far greater cost.

use nalgebra::DMatrix;

use crate::order::Order;

/// Directions with less than this share of the leading variance are rounding error.
pub const NEGLIGIBLE: f64 = 1e-12;

pub struct Eigen {
    /// From the greatest down. There are fewer than were asked for when the matrix has a lower rank.
    pub values: Vec<f64>,
    pub vectors: DMatrix<f64>,
}

/// Of the plane of `index` and the next.
struct Rotation {
    index: usize,
    cos: f64,
    sin: f64,
}

pub fn leading(diagonal: &[f64], beside: &[f64], wanted: usize) -> Eigen {
    let mut values = diagonal.to_vec();
    let rotations = diagonalise(&mut values, &mut beside.to_vec());
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.order_by(|&a, &b| values[b].total_cmp(&values[a]));
    order.truncate(wanted);
    let noise = order.first().map_or(0.0, |&first| NEGLIGIBLE * values[first]);
    order.retain(|&index| values[index] > noise);

    // Undoing the rotations takes a unit vector to its eigenvector.
    let (count, mut by_rows) = (order.len(), DMatrix::zeros(order.len(), values.len()));
    order.iter().enumerate().for_each(|(rank, &index)| by_rows[(rank, index)] = 1.0);
    for &Rotation { index, cos, sin } in rotations.iter().rev() {
        let (upper, lower) = by_rows.as_mut_slice()[index * count..][..2 * count].split_at_mut(count);
        for (upper, lower) in upper.iter_mut().zip(lower) {
            (*upper, *lower) = (cos * *upper - sin * *lower, cos * *lower + sin * *upper);
        }
    }
    Eigen { values: order.iter().map(|&index| values[index]).collect(), vectors: by_rows.transpose() }
}

/// The implicit QR method. `diagonal` becomes the eigenvalues.
fn diagonalise(diagonal: &mut [f64], beside: &mut [f64]) -> Vec<Rotation> {
    let mut rotations = Vec::with_capacity(diagonal.len().pow(2));
    let floor = f64::EPSILON * diagonal.iter().fold(0.0, |most: f64, value| most.max(value.abs()));
    let mut end = diagonal.len().saturating_sub(1);
    while end > 0 {
        let coupled = (0..end).rev().take_while(|&index| beside[index].abs() > floor).count();
        if coupled == 0 {
            end -= 1;
            continue;
        }
        let start = end - coupled;
        let (half_gap, last) = ((diagonal[end - 1] - diagonal[end]) / 2.0, beside[end - 1]);
        let shift = diagonal[end] - last * last / (half_gap + libm::hypot(half_gap, last).copysign(half_gap));
        let (mut lead, mut bulge) = (diagonal[start] - shift, beside[start]);
        for index in start..end {
            let length = (lead * lead + bulge * bulge).sqrt();
            let (cos, sin) = if length > 0.0 { (lead / length, bulge / length) } else { (1.0, 0.0) };
            if index > start {
                beside[index - 1] = length;
            }
            let (upper, lower, between) = (diagonal[index], diagonal[index + 1], beside[index]);
            let moved = sin * (sin * (lower - upper) + 2.0 * cos * between);
            diagonal[index] = upper + moved;
            diagonal[index + 1] = lower - moved;
            beside[index] = cos * sin * (lower - upper) + (cos * cos - sin * sin) * between;
            if index + 1 < end {
                (lead, bulge) = (beside[index], sin * beside[index + 1]);
                beside[index + 1] *= cos;
            }
            rotations.push(Rotation { index, cos, sin });
        }
    }
    rotations
}
