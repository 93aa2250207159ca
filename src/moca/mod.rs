//! Boolean combinations of alterations (MOCA).
