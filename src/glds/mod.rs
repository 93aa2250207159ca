//! General levels of drug sensitivity (GLDS), and associations corrected for them.
