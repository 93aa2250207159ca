//! Numerics that know no biology.

pub mod clustering;
pub mod distributions;
pub mod elastic_net;
pub mod enrichment;
pub mod fdr;
pub mod fisher;
pub mod lanczos;
pub mod matrix;
pub mod pca;
pub mod random;
pub mod ranks;
pub mod regression;
pub mod spectrum;
pub mod summary;
mod tridiagonal;
pub mod wilcoxon;
