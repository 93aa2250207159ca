//! Numerics that know no biology.

pub mod distributions;
pub mod fdr;
pub mod fisher;
pub mod lanczos;
pub mod matrix;
pub mod pca;
pub mod random;
pub mod ranks;
pub mod regression;
pub mod summary;
