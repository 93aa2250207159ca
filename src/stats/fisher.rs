//! Fisher's exact test.
