//! The native pool: threads that share one store.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fs::File;
use std::io::{Cursor, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::{Arc, Mutex, Weak, mpsc};

use futures::FutureExt;
use futures::channel::oneshot;
use futures::future::{LocalBoxFuture, ready};

use super::{Codec, Execute, FileRef, Held, Key, Pool, ReadSeek, Shared, Shelf, Workspace};
use crate::{Error, Result};

pub struct Threads {
    workers: usize,
    queue: mpsc::Sender<Order>,
    store: Arc<Store>,
    files: RefCell<Vec<Arc<Item>>>,
}

enum Item {
    Value(Shared),
    Bytes(Arc<[u8]>),
    Path(PathBuf),
}

#[derive(Default)]
struct Store(Mutex<HashMap<Key, Weak<Item>>>);

struct Order {
    key: Key,
    task: Vec<u8>,
    reply: oneshot::Sender<Result<Vec<Arc<Item>>>>,
}

impl Threads {
    pub fn new(workers: usize, execute: Execute) -> Rc<Self> {
        let (queue, orders) = mpsc::channel();
        let (orders, store) = (Arc::new(Mutex::new(orders)), Arc::new(Store::default()));
        for _ in 0..workers {
            let (orders, store) = (orders.clone(), store.clone());
            std::thread::spawn(move || work(&orders, &store, execute));
        }
        Rc::new(Self { workers, queue, store, files: RefCell::default() })
    }

    /// Makes a file on disk known to the workers.
    pub fn add_path(&self, path: &Path) -> Result<FileRef> {
        let about = path.metadata().map_err(|error| Error::from(error).within(path.display()))?;
        let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned();
        // A pipe can be read only once, and a file is opened several times.
        if !about.is_file() {
            let bytes = std::fs::read(path).map_err(|error| Error::from(error).within(path.display()))?;
            return Ok(self.add_bytes(&name, &bytes));
        }
        let key = Key::of(format!("{path:?} {:?}", about.modified().ok()).as_bytes());
        self.files.borrow_mut().push(self.store.insert(key, Item::Path(path.into())));
        Ok(FileRef { key, name, size: about.len() })
    }

    pub fn add_bytes(&self, name: &str, bytes: &[u8]) -> FileRef {
        let key = Key::of(bytes);
        self.files.borrow_mut().push(self.store.insert(key, Item::Bytes(bytes.into())));
        FileRef { key, name: name.into(), size: bytes.len() as u64 }
    }

    pub fn open(&self, file: &FileRef) -> Result<impl Read + use<>> {
        self.store.open(file.key)
    }
}

impl Pool for Threads {
    fn workers(&self) -> usize {
        self.workers
    }

    fn run(&self, key: Key, task: Vec<u8>, _: Box<dyn Fn(f64)>) -> LocalBoxFuture<'static, Result<Held>> {
        let (reply, answer) = oneshot::channel();
        // With no thread left the order is dropped, and `answer` says so.
        let _ = self.queue.send(Order { key, task, reply });
        async move { Ok(Rc::new(answer.await.map_err(|_| Error::new("A worker stopped."))??) as Held) }.boxed_local()
    }

    fn fetch(&self, key: Key, _: Codec) -> LocalBoxFuture<'static, Result<Shared>> {
        ready(self.store.value(key)).boxed_local()
    }
}

fn work(orders: &Mutex<mpsc::Receiver<Order>>, store: &Store, execute: Execute) {
    let next = || orders.lock().ok()?.recv().ok();
    while let Some(order) = next() {
        if order.reply.is_canceled() {
            continue;
        }
        let shelf = ThreadShelf { store, outputs: RefCell::default() };
        let outcome = catch_unwind(AssertUnwindSafe(|| execute(&order.task, &Workspace::new(&shelf, order.key))))
            .unwrap_or_else(|_| Err(Error::new("The analysis stopped on an internal error.")));
        let _ = order.reply.send(outcome.map(|()| shelf.outputs.take()));
    }
}

impl Store {
    fn insert(&self, key: Key, item: Item) -> Arc<Item> {
        let mut items = self.0.lock().expect("the store's lock is never held through a panic");
        items.get(&key).and_then(Weak::upgrade).unwrap_or_else(|| {
            let item = Arc::new(item);
            items.insert(key, Arc::downgrade(&item));
            item
        })
    }

    fn item(&self, key: Key) -> Result<Arc<Item>> {
        let found = self.0.lock().ok().and_then(|items| items.get(&key)?.upgrade());
        found.ok_or_else(|| Error::new("A result was used after its job had ended."))
    }

    fn value(&self, key: Key) -> Result<Shared> {
        match &*self.item(key)? {
            Item::Value(value) => Ok(value.clone()),
            _ => Err(Error::new("A file was used as a result.")),
        }
    }

    fn open(&self, key: Key) -> Result<Box<dyn ReadSeek>> {
        match &*self.item(key)? {
            Item::Bytes(bytes) => Ok(Box::new(Cursor::new(bytes.clone()))),
            Item::Path(path) => Ok(Box::new(File::open(path)?)),
            Item::Value(_) => Err(Error::new("A result was used as a file.")),
        }
    }
}

struct ThreadShelf<'a> {
    store: &'a Store,
    outputs: RefCell<Vec<Arc<Item>>>,
}

impl Shelf for ThreadShelf<'_> {
    fn get(&self, key: Key, _: Codec) -> Result<Shared> {
        self.store.value(key)
    }

    fn put(&self, key: Key, mut value: Shared, codec: Codec) {
        // Native tests then also prove that every result would survive the trip between Web Workers.
        if cfg!(debug_assertions) {
            value = (codec.decode)(&(codec.encode)(&value)).expect("a stored type reads its own bytes");
        }
        self.outputs.borrow_mut().push(self.store.insert(key, Item::Value(value)));
    }

    fn open(&self, key: Key) -> Result<Box<dyn ReadSeek>> {
        self.store.open(key)
    }

    fn put_file(&self, key: Key, bytes: Vec<u8>) {
        self.outputs.borrow_mut().push(self.store.insert(key, Item::Bytes(bytes.into())));
    }

    fn report(&self, _: f64) {}
}
