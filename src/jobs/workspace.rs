//! What a task can reach while it runs.

use std::any::Any;
use std::cell::Cell;
use std::io::{Read, Seek};
use std::sync::Arc;

use super::{FileRef, Key, Storable, Stored, Task, decode, encode};
use crate::{Error, Result};

pub type Shared = Arc<dyn Any + Send + Sync>;

/// Runs the task that the bytes encode.
pub type Execute = fn(&[u8], &Workspace) -> Result<()>;

pub trait ReadSeek: Read + Seek {}

impl<T: Read + Seek> ReadSeek for T {}

/// Where a worker finds its inputs and leaves its outputs.
pub trait Shelf {
    fn get(&self, key: Key, codec: Codec) -> Result<Shared>;
    fn put(&self, key: Key, value: Shared, codec: Codec);
    fn open(&self, key: Key) -> Result<Box<dyn ReadSeek>>;
    fn put_file(&self, key: Key, bytes: Vec<u8>);
    fn report(&self, fraction: f64);
}

/// How one type crosses between workers. Threads share memory and need none of it.
#[derive(Clone, Copy)]
pub struct Codec {
    pub encode: fn(&Shared) -> Vec<u8>,
    pub decode: fn(&[u8]) -> Result<Shared>,
}

impl Codec {
    pub(super) fn of<T: Storable>() -> Self {
        Self {
            encode: |value| encode(value.downcast_ref::<T>().expect("a value is put with its own codec")),
            decode: |bytes| Ok(Arc::new(decode::<T>(bytes)?)),
        }
    }
}

pub(super) fn downcast<T: Storable>(value: Shared) -> Result<Arc<T>> {
    value.downcast().map_err(|_| Error::new("A stored result has the wrong type."))
}

pub struct Workspace<'a> {
    shelf: &'a dyn Shelf,
    task: Key,
    parts: Cell<u32>,
}

impl<'a> Workspace<'a> {
    pub fn new(shelf: &'a dyn Shelf, task: Key) -> Self {
        Self { shelf, task, parts: Cell::new(0) }
    }

    pub fn get<T: Storable>(&self, stored: Stored<T>) -> Result<Arc<T>> {
        downcast(self.shelf.get(stored.key, Codec::of::<T>())?)
    }

    pub fn get_all<T: Storable>(&self, stored: &[Stored<T>]) -> Result<Vec<Arc<T>>> {
        stored.iter().map(|&one| self.get(one)).collect()
    }

    pub fn get_optional<T: Storable>(&self, stored: Option<Stored<T>>) -> Result<Option<Arc<T>>> {
        stored.map(|one| self.get(one)).transpose()
    }

    /// Stores a part of the task's result by itself, so that later tasks can load it alone.
    pub fn put<T: Storable>(&self, value: T) -> Stored<T> {
        self.put_as(self.next_key(), value)
    }

    /// Like [`Self::put`], but equal values get equal handles whichever task made them, and so share later results.
    pub fn put_by_content<T: Storable>(&self, value: T) -> Stored<T> {
        self.put_as(Key::of(&encode(&(std::any::type_name::<T>(), &value))), value)
    }

    pub fn open(&self, file: &FileRef) -> Result<Box<dyn ReadSeek>> {
        self.shelf.open(file.key)
    }

    pub fn put_file(&self, name: &str, bytes: impl Into<Vec<u8>>) -> FileRef {
        let bytes = bytes.into();
        let file = FileRef { key: self.next_key(), name: name.into(), size: bytes.len() as u64 };
        self.shelf.put_file(file.key, bytes);
        file
    }

    /// Tells how far a long task has come, from 0 to 1. It is cheap enough to call every few milliseconds.
    pub fn report(&self, fraction: f64) {
        self.shelf.report(fraction);
    }

    pub fn run(&self, task: impl Task) -> Result<()> {
        self.put_as(self.task, task.run(self)?);
        Ok(())
    }

    fn next_key(&self) -> Key {
        Key::of(&encode(&(self.task, self.parts.replace(self.parts.get() + 1))))
    }

    fn put_as<T: Storable>(&self, key: Key, value: T) -> Stored<T> {
        self.shelf.put(key, Arc::new(value), Codec::of::<T>());
        Stored::new(key)
    }
}
