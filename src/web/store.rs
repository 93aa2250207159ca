//! The page's own copy of every result and file. Workers only cache it, so losing one loses nothing.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::rc::{Rc, Weak};

use super::protocol::Payload;
use crate::jobs::Key;
use crate::{Error, Result};

/// Stays in the store while anything holds it.
pub struct Item {
    key: Key,
    pub payload: Payload,
    store: Rc<Store>,
}

pub struct Store {
    items: RefCell<HashMap<Key, Weak<Item>>>,
    /// For each worker, the keys that have come or gone since it was last told.
    untold: RefCell<Vec<HashSet<Key>>>,
}

impl Store {
    pub fn new(workers: usize) -> Rc<Self> {
        Rc::new(Self { items: RefCell::default(), untold: RefCell::new(vec![HashSet::new(); workers]) })
    }

    pub fn insert(self: &Rc<Self>, key: Key, payload: Payload) -> Rc<Item> {
        self.get(key).unwrap_or_else(|_| {
            let item = Rc::new(Item { key, payload, store: self.clone() });
            self.items.borrow_mut().insert(key, Rc::downgrade(&item));
            self.note(key);
            item
        })
    }

    pub fn get(&self, key: Key) -> Result<Rc<Item>> {
        let found = self.items.borrow().get(&key).and_then(Weak::upgrade);
        found.ok_or_else(|| Error::new("A result was used after its job had ended."))
    }

    pub fn news_for(&self, worker: usize) -> Vec<(Key, Option<Payload>)> {
        let keys = std::mem::take(&mut self.untold.borrow_mut()[worker]);
        keys.into_iter().map(|key| (key, self.get(key).ok().map(|item| item.payload.clone()))).collect()
    }

    /// For a worker that has been replaced by one that knows nothing.
    pub fn start_over(&self, worker: usize) {
        self.untold.borrow_mut()[worker] = self.items.borrow().keys().copied().collect();
    }

    fn note(&self, key: Key) {
        for untold in self.untold.borrow_mut().iter_mut() {
            untold.insert(key);
        }
    }
}

impl Drop for Item {
    fn drop(&mut self) {
        self.store.items.borrow_mut().remove(&self.key);
        self.store.note(self.key);
    }
}
