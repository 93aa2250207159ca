//! Serialises a vector of plain numbers as one run of bytes: `#[serde(with = "crate::data::raw")]`.

use bytemuck::Pod;
use serde::{Deserialize, Deserializer, Serializer};

pub fn serialize<T: Pod, S: Serializer>(values: &[T], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(bytemuck::cast_slice(values))
}

pub fn deserialize<'de, T: Pod, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<T>, D::Error> {
    <&[u8]>::deserialize(deserializer).map(bytemuck::pod_collect_to_vec)
}

/// The same for a matrix: `#[serde(with = "crate::data::raw::matrix")]`.
pub mod matrix {
    use bytemuck::Pod;
    use nalgebra::{DMatrix, Scalar};
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<T: Pod + Scalar, S: Serializer>(matrix: &DMatrix<T>, serializer: S) -> Result<S::Ok, S::Error> {
        (matrix.shape(), serde_bytes::Bytes::new(bytemuck::cast_slice(matrix.as_slice()))).serialize(serializer)
    }

    pub fn deserialize<'de, T: Pod + Scalar, D: Deserializer<'de>>(deserializer: D) -> Result<DMatrix<T>, D::Error> {
        let ((rows, columns), bytes) = <((usize, usize), &[u8])>::deserialize(deserializer)?;
        Ok(DMatrix::from_vec(rows, columns, bytemuck::pod_collect_to_vec(bytes)))
    }
}
