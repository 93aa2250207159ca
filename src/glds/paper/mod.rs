//! The analyses of the GLDS paper beyond its scan.
