//! Tasks, and the handles by which they name their inputs and outputs.

use std::marker::PhantomData;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Workspace;
use crate::{Error, Result};

/// A short piece of work: a pure function of its fields.
pub trait Task {
    type Output: Storable;

    fn run(self, workspace: &Workspace) -> Result<Self::Output>;
}

/// A task that a worker can recognise from its bytes. `task_list!` implements it.
pub trait Dispatch: Task {
    fn into_bytes(self) -> Vec<u8>;
}

pub trait Storable: Serialize + DeserializeOwned + Send + Sync + 'static {}

impl<T: Serialize + DeserializeOwned + Send + Sync + 'static> Storable for T {}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Key([u32; 4]);

impl Key {
    pub fn of(bytes: &[u8]) -> Self {
        Self(bytemuck::cast(xxhash_rust::xxh3::xxh3_128(bytes)))
    }
}

/// A value that the pool keeps for as long as a [`super::Job`] that made or reused it is alive.
#[derive(Debug, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Stored<T> {
    pub(super) key: Key,
    value: PhantomData<fn() -> T>,
}

impl<T> Stored<T> {
    pub(super) fn new(key: Key) -> Self {
        Self { key, value: PhantomData }
    }
}

impl<T> Clone for Stored<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Stored<T> {}

impl<T> PartialEq for Stored<T> {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

/// Bytes that are streamed and not decoded: a user's file, or a piece of a download.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileRef {
    pub key: Key,
    pub name: String,
    pub size: u64,
}

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("every stored type has a postcard form")
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    postcard::from_bytes(bytes).map_err(|error| Error::new(format!("A stored result could not be read: {error}")))
}
