//! Filling the gaps in a screen, and scoring that by cross-validation.
