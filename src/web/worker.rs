//! A Web Worker: runs one task at a time, and caches what it has decoded.

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};
use std::io::{self, Cursor, Read, Seek, SeekFrom};

use js_sys::{Array, Date, Function, Reflect, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, DedicatedWorkerGlobalScope, FileReaderSync};

use super::protocol::{Order, Payload, Report, pack, unpack};
use crate::jobs::{Codec, Execute, Key, ReadSeek, Shared, Shelf, Workspace};
use crate::{Error, Result};

/// Past this many bytes of decoded values beside the largest, those unused for longest are dropped, to be read again if need be.
const CACHE_BYTES: usize = 64 << 20;
const SLICE_BYTES: u64 = 4 << 20;
const MILLISECONDS_BETWEEN_REPORTS: f64 = 60.0;

pub fn serve(execute: Execute) {
    std::panic::set_hook(Box::new(|panic| send(&Report::Panicked(panic.to_string()))));
    let shelf = WorkerShelf::default();
    let on_order = Closure::<dyn Fn(JsValue)>::new(move |event| {
        let Order { key, task, news } = unpack(event);
        shelf.learn(news);
        send(&Report::Finished(execute(&task, &Workspace::new(&shelf, key))));
    });
    scope().set_onmessage(Some(on_order.into_js_value().unchecked_ref()));
    send(&Report::Ready);
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

fn send(report: &Report) {
    scope().post_message(&pack(report)).expect("every report can be cloned");
}

#[derive(Default)]
struct WorkerShelf {
    payloads: RefCell<HashMap<Key, Payload>>,
    cache: RefCell<HashMap<Key, Cached>>,
    cached_bytes: Cell<usize>,
    read_before: RefCell<HashSet<Key>>,
    uses: Cell<u64>,
    last_report: Cell<f64>,
}

struct Cached {
    value: Shared,
    bytes: usize,
    last_use: u64,
}

impl WorkerShelf {
    fn learn(&self, news: Vec<(Key, Option<Payload>)>) {
        for (key, payload) in news {
            if let Some(payload) = payload {
                self.payloads.borrow_mut().insert(key, payload);
            } else {
                self.payloads.borrow_mut().remove(&key);
                self.read_before.borrow_mut().remove(&key);
                self.evict(key);
            }
        }
        self.last_report.set(Date::now());
    }

    fn payload(&self, key: Key) -> Result<Payload> {
        self.payloads
            .borrow()
            .get(&key)
            .cloned()
            .ok_or_else(|| Error::new("A result was used after its job had ended."))
    }

    fn publish(&self, key: Key, bytes: &[u8]) {
        let payload = Payload::new(bytes);
        self.payloads.borrow_mut().insert(key, payload.clone());
        send(&Report::Output(key, payload));
    }

    fn remember(&self, key: Key, value: Shared, bytes: usize) {
        self.evict(key);
        let largest = || self.cache.borrow().values().map(|cached| cached.bytes).fold(bytes, usize::max);
        let over = |allowance: usize| self.cached_bytes.get() + bytes > CACHE_BYTES + allowance;
        while over(0) && over(largest()) {
            let oldest = self.cache.borrow().iter().min_by_key(|(_, cached)| cached.last_use).map(|(&key, _)| key);
            let Some(oldest) = oldest else { break };
            self.evict(oldest);
        }
        self.cached_bytes.update(|total| total + bytes);
        self.cache.borrow_mut().insert(key, Cached { value, bytes, last_use: self.next_use() });
    }

    fn evict(&self, key: Key) {
        if let Some(cached) = self.cache.borrow_mut().remove(&key) {
            self.cached_bytes.update(|total| total - cached.bytes);
        }
    }

    fn next_use(&self) -> u64 {
        self.uses.replace(self.uses.get() + 1)
    }
}

impl Shelf for WorkerShelf {
    fn get(&self, key: Key, codec: Codec) -> Result<Shared> {
        if let Some(cached) = self.cache.borrow_mut().get_mut(&key) {
            cached.last_use = self.next_use();
            return Ok(cached.value.clone());
        }
        let (bytes, is_small) = match self.payload(key)? {
            Payload::Small(array) => (array.to_vec(), true),
            Payload::Large(blob) => (read(&blob)?.to_vec(), false),
        };
        let value = (codec.decode)(&bytes)?;
        // Most large values are never wanted again.
        if is_small || !self.read_before.borrow_mut().insert(key) {
            self.remember(key, value.clone(), bytes.len());
        }
        Ok(value)
    }

    fn put(&self, key: Key, value: Shared, codec: Codec) {
        let bytes = (codec.encode)(&value);
        drop(value);
        self.publish(key, &bytes);
    }

    fn open(&self, key: Key) -> Result<Box<dyn ReadSeek>> {
        Ok(match self.payload(key)? {
            Payload::Small(array) => Box::new(Cursor::new(array.to_vec())),
            Payload::Large(blob) => Box::new(BlobReader { blob, position: 0, slice: Vec::new(), slice_start: 0 }),
        })
    }

    fn put_file(&self, key: Key, bytes: Vec<u8>) {
        self.publish(key, &bytes);
    }

    fn report(&self, fraction: f64) {
        if Date::now() - self.last_report.get() > MILLISECONDS_BETWEEN_REPORTS {
            self.last_report.set(Date::now());
            send(&Report::Progress(fraction));
        }
    }
}

fn read(blob: &Blob) -> Result<Uint8Array> {
    let unreadable = "The browser could not read it. If the file has been changed or moved, add it again; if not, memory or disk space has run out.";
    hasten_collection(blob.size());
    let buffer = FileReaderSync::new()?.read_as_array_buffer(blob).map_err(|_| Error::new(unreadable))?;
    Ok(Uint8Array::new(&buffer))
}

/// Each read leaves its buffer as garbage, and a browser lets hundreds of megabytes of those gather. It goes by the bytes
/// allocated, and a buffer that is never touched counts towards that while it takes no memory.
fn hasten_collection(bytes_read: f64) {
    let length = Array::of1(&(8.0 * bytes_read).min(64e6).into());
    let constructor = Reflect::get(&js_sys::global(), &"ArrayBuffer".into()).unwrap_or_default();
    // Failing to get one does no harm.
    let _ = Reflect::construct(constructor.unchecked_ref::<Function>(), &length);
}

/// Unlike `BufReader`, it keeps its slice across seeks, which zip archives make many of.
struct BlobReader {
    blob: Blob,
    position: u64,
    slice: Vec<u8>,
    slice_start: u64,
}

impl Read for BlobReader {
    fn read(&mut self, target: &mut [u8]) -> io::Result<usize> {
        if !(self.slice_start..self.slice_start + self.slice.len() as u64).contains(&self.position) {
            let slice = self.blob.slice_with_f64_and_f64(self.position as f64, (self.position + SLICE_BYTES) as f64);
            let array = slice.map_err(Error::from).and_then(|slice| read(&slice)).map_err(io::Error::other)?;
            self.slice.resize(array.length() as usize, 0);
            array.copy_to(&mut self.slice);
            self.slice_start = self.position;
        }
        let taken = (&self.slice[(self.position - self.slice_start) as usize..]).read(target)?;
        self.position += taken as u64;
        Ok(taken)
    }
}

impl Seek for BlobReader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => (self.blob.size() as u64).checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
