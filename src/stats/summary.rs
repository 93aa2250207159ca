//! Summaries of a list of numbers. Each skips NaN, and gives NaN when too little is left.

fn known(values: &[f64]) -> impl Iterator<Item = f64> + Clone {
    values.iter().copied().filter(|value| !value.is_nan())
}

pub fn mean(values: &[f64]) -> f64 {
    known(values).sum::<f64>() / known(values).count() as f64
}

/// With `n - 1` in the denominator.
pub fn standard_deviation(values: &[f64]) -> f64 {
    let centre = mean(values);
    let squares: f64 = known(values).map(|value| (value - centre).powi(2)).sum();
    (squares / known(values).count().saturating_sub(1) as f64).sqrt()
}

/// Interpolated, as R's default.
pub fn quantiles<const N: usize>(values: &[f64], shares: [f64; N]) -> [f64; N] {
    let mut sorted: Vec<f64> = known(values).collect();
    sorted.sort_unstable_by(f64::total_cmp);
    shares.map(|share| {
        let Some(last) = sorted.len().checked_sub(1) else { return f64::NAN };
        let position = share * last as f64;
        let (below, above) = (sorted[position.floor() as usize], sorted[position.ceil() as usize]);
        below + (above - below) * position.fract()
    })
}

pub fn median(values: &[f64]) -> f64 {
    quantiles(values, [0.5])[0]
}

/// The least and the greatest.
pub fn extent(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    values.into_iter().fold((f64::NAN, f64::NAN), |(low, high), value| (low.min(value), high.max(value)))
}

/// The entries at which both lists are known.
pub fn complete_pairs(a: &[f64], b: &[f64]) -> (Vec<f64>, Vec<f64>) {
    a.iter().zip(b).filter(|(a, b)| !a.is_nan() && !b.is_nan()).unzip()
}

/// Pearson's correlation over the complete pairs. A constant has none.
pub fn correlation(a: &[f64], b: &[f64]) -> f64 {
    let (a, b) = complete_pairs(a, b);
    if [&a, &b].iter().any(|values| values.iter().all(|&value| value == values[0])) {
        return f64::NAN;
    }
    let (mean_a, mean_b) = (mean(&a), mean(&b));
    let (mut both, mut only_a, mut only_b) = (0.0, 0.0, 0.0);
    for (a, b) in a.iter().map(|a| a - mean_a).zip(b.iter().map(|b| b - mean_b)) {
        both += a * b;
        only_a += a * a;
        only_b += b * b;
    }
    (both / (only_a * only_b).sqrt()).clamp(-1.0, 1.0)
}

/// The greatest absolute value, or 0 if there is none.
pub fn largest(values: &[f64]) -> f64 {
    values.iter().fold(0.0, |most, value| value.abs().max(most))
}
