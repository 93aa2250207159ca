//! Several files made into one set of samples.
