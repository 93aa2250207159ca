//! The result cache in front of a pool of workers.

use std::any::Any;
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::{Rc, Weak};

use futures::FutureExt;
use futures::future::{self, LocalBoxFuture};

use super::{Codec, Key, Shared};
use crate::Result;

/// Keeps a task's outputs in the pool until it is dropped.
pub type Held = Rc<dyn Any>;

/// Threads natively, Web Workers in the browser.
pub trait Pool {
    fn workers(&self) -> usize;
    /// Queues a task. Dropping the future withdraws it.
    fn run(&self, key: Key, task: Vec<u8>, report: Box<dyn Fn(f64)>) -> LocalBoxFuture<'static, Result<Held>>;
    fn fetch(&self, key: Key, codec: Codec) -> LocalBoxFuture<'static, Result<Shared>>;
}

/// A task that is running or done.
pub(super) type Run = future::Shared<LocalBoxFuture<'static, Result<Held>>>;

pub struct Engine {
    pub(super) pool: Rc<dyn Pool>,
    runs: RefCell<HashMap<Key, Weak<Run>>>,
}

impl Engine {
    pub fn new(pool: Rc<dyn Pool>) -> Rc<Self> {
        Rc::new(Self { pool, runs: RefCell::default() })
    }

    /// The run of this task that some job still holds, or a new one. A failure is never reused.
    pub(super) fn start(&self, key: Key, task: Vec<u8>, report: Box<dyn Fn(f64)>) -> Rc<Run> {
        let mut runs = self.runs.borrow_mut();
        let known = runs.get(&key).and_then(Weak::upgrade);
        known.filter(|run| !matches!(run.peek(), Some(Err(_)))).unwrap_or_else(|| {
            if runs.len() == runs.capacity() {
                runs.retain(|_, run| run.strong_count() > 0);
            }
            let run = Rc::new(self.pool.run(key, task, report).shared());
            runs.insert(key, Rc::downgrade(&run));
            run
        })
    }
}
