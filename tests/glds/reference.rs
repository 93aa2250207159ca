//! The answers that the scripts in `tests/reference` recorded.

use nalgebra::DMatrix;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub fn numerics(name: &str) -> Value {
    serde_json::from_str::<Value>(include_str!("../reference/glds_numerics.json")).unwrap()[name].take()
}

pub fn study() -> Value {
    serde_json::from_str(include_str!("../reference/glds_study.json")).unwrap()
}

pub fn field<T: DeserializeOwned>(case: &Value, name: &str) -> T {
    T::deserialize(&case[name]).unwrap()
}

/// Stored as a list of columns, with null for a gap.
pub fn matrix(case: &Value, name: &str) -> DMatrix<f64> {
    let columns: Vec<Vec<Option<f64>>> = field(case, name);
    DMatrix::from_fn(columns[0].len(), columns.len(), |row, column| columns[column][row].unwrap_or(f64::NAN))
}

#[track_caller]
pub fn assert_within(actual: &[f64], expected: &[f64], tolerance: f64) {
    assert_eq!(actual.len(), expected.len());
    for (index, (actual, expected)) in actual.iter().zip(expected).enumerate() {
        assert!((actual - expected).abs() <= tolerance, "entry {index}: {actual} is not {expected}");
    }
}
