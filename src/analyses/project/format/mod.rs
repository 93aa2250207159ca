//! Format 1 of the project file, as `docs/project-format.md` describes it.
//!
//! The types here are the format. They share nothing with the types of the program, so that those are free to change.
//! Never rename, retype or remove a field: every later version must open these files. Add a field with
//! `#[serde(default)]` if an older version may ignore it; anything else takes a new [`FORMAT`].

pub mod manifest;
pub mod picture;
mod plot;
pub mod rows;

use serde::de::DeserializeOwned;

use crate::export::archive::Entry;
use crate::text::count;
use crate::{Error, Result, fail};

pub const FORMAT: u64 = 1;
pub const MANIFEST: &str = "project.json";

/// The most that one compressed entry, and all of them together, may inflate to.
const MOST_INFLATED: (u64, u64) = (256 << 20, 2 << 30);
/// A browser holds a file in one run of bytes as it opens a project.
const MOST_STORED: u64 = isize::MAX as u64;
/// The most rows that a table may have.
pub const MOST_ROWS: usize = 5_000_000;

/// Saving checks this too, so that whatever is saved will open.
pub fn check_sizes<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> Result<()> {
    let megabytes = |bytes: u64| count((bytes >> 20).min(u32::MAX.into()) as usize);
    let mut inflated = 0;
    for Entry { name, size, deflated, .. } in entries {
        let most = if *deflated { MOST_INFLATED.0 } else { MOST_STORED };
        if *size > most {
            fail!("{name} takes {} MB, and the limit is {} MB", megabytes(*size), megabytes(most));
        }
        inflated += if *deflated { *size } else { 0 };
    }
    if inflated > MOST_INFLATED.1 {
        fail!("its results take {} MB, and the limit is {} MB", megabytes(inflated), megabytes(MOST_INFLATED.1));
    }
    Ok(())
}

pub fn to_json(value: &impl serde::Serialize) -> Vec<u8> {
    serde_json::to_vec(value).expect("the format's maps have text for keys")
}

pub fn from_json<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    serde_json::from_slice(bytes).map_err(|error| Error::new(format!("it is not as the format has it ({error})")))
}

/// Converts each item of a list.
fn each<A, B: From<A>>(items: Vec<A>) -> Vec<B> {
    items.into_iter().map(B::from).collect()
}
