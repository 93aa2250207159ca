//! The pool of Web Workers, as the page runs it.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::VecDeque;
use std::rc::{Rc, Weak};
use std::time::Duration;

use futures::FutureExt;
use futures::channel::oneshot;
use futures::future::LocalBoxFuture;
use js_sys::Uint8Array;
use leptos::prelude::set_timeout;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{Blob, Worker};

use super::launch::Launcher;
use super::protocol::{Order, Payload, Report, pack, unpack};
use super::store::{Item, Store};
use crate::jobs::{Codec, FileRef, Held, Key, Pool, Shared};
use crate::{Error, Result};

/// A warm worker is worth keeping, so one whose task is no longer wanted has this long to finish it.
const GRACE: Duration = Duration::from_millis(500);

const DIED: &str = "A worker stopped, most likely for lack of memory. Your data is still loaded. Try again with fewer \
                    features, or use the command line.";

pub struct Workers {
    itself: Weak<Self>,
    store: Rc<Store>,
    launcher: OnceCell<Launcher>,
    /// Why no worker can start, once that is known.
    broken: OnceCell<Error>,
    slots: Vec<RefCell<Slot>>,
    waiting: RefCell<VecDeque<Assignment>>,
    files_added: Cell<u64>,
}

#[derive(Default)]
struct Slot {
    worker: Option<Running>,
    ready: bool,
    assignment: Option<Assignment>,
}

struct Running {
    worker: Worker,
    _listeners: [Closure<dyn Fn(JsValue)>; 2],
}

struct Assignment {
    key: Key,
    task: Vec<u8>,
    report: Rc<dyn Fn(f64)>,
    outputs: Vec<Rc<Item>>,
    reply: oneshot::Sender<Result<Vec<Rc<Item>>>>,
}

impl Workers {
    /// Tasks wait until the workers' code has arrived.
    pub fn start(count: usize) -> Rc<Self> {
        let pool = Rc::new_cyclic(|itself| Self {
            itself: itself.clone(),
            store: Store::new(count),
            launcher: OnceCell::new(),
            broken: OnceCell::new(),
            slots: (0..count).map(|_| RefCell::default()).collect(),
            waiting: RefCell::default(),
            files_added: Cell::new(0),
        });
        let starting = pool.clone();
        spawn_local(async move {
            match Launcher::fetch().await {
                Ok(launcher) => {
                    starting.launcher.get_or_init(|| launcher);
                    (0..count).for_each(|slot| starting.replace(slot));
                }
                Err(error) => starting.give_up(error),
            }
        });
        pool
    }

    /// Makes a file known to the workers, for as long as the second value is kept.
    pub fn add_file(&self, name: &str, blob: Blob) -> (FileRef, Held) {
        let number = self.files_added.replace(self.files_added.get() + 1);
        let file =
            FileRef { key: Key::of(format!("file {number}").as_bytes()), name: name.into(), size: blob.size() as u64 };
        let held = self.store.insert(file.key, Payload::Large(blob));
        (file, held)
    }

    /// Keeps a file after the job that made it has gone.
    pub fn hold(&self, file: &FileRef) -> Result<Held> {
        Ok(self.store.get(file.key)?)
    }

    pub fn blob(&self, file: &FileRef) -> Result<Blob> {
        Ok(self.store.get(file.key)?.payload.blob())
    }

    /// Stops the slot's worker, if it has one, and starts another.
    fn replace(&self, slot: usize) {
        drop(self.slots[slot].take());
        self.store.start_over(slot);
        match self.launcher.get().map(Launcher::launch) {
            Some(Ok(worker)) => {
                let listen = |handle: fn(&Self, usize, JsValue)| {
                    let pool = self.itself.clone();
                    Closure::<dyn Fn(JsValue)>::new(move |event| {
                        pool.upgrade().into_iter().for_each(|pool| handle(&pool, slot, JsValue::clone(&event)))
                    })
                };
                let listeners =
                    [listen(Self::on_message), listen(|pool, slot, _| pool.on_death(slot, Error::new(DIED)))];
                worker.set_onmessage(Some(listeners[0].as_ref().unchecked_ref()));
                worker.set_onerror(Some(listeners[1].as_ref().unchecked_ref()));
                self.slots[slot].borrow_mut().worker = Some(Running { worker, _listeners: listeners });
            }
            Some(Err(error)) => self.give_up(error),
            None => {}
        }
    }

    fn on_message(&self, slot: usize, event: JsValue) {
        let state = &self.slots[slot];
        match unpack(event) {
            Report::Ready => state.borrow_mut().ready = true,
            Report::Output(key, payload) => {
                let item = self.store.insert(key, payload);
                state.borrow_mut().assignment.iter_mut().for_each(|assignment| assignment.outputs.push(item.clone()));
            }
            Report::Progress(share) => {
                let report = state.borrow().assignment.as_ref().map(|assignment| assignment.report.clone());
                report.into_iter().for_each(|report| report(share));
            }
            Report::Finished(outcome) => self.conclude(slot, outcome),
            Report::Panicked(message) => {
                let message =
                    format!("The analysis stopped on an internal error. Your data is still loaded. ({message})");
                self.on_death(slot, Error::new(message));
            }
        }
        self.assign();
    }

    fn on_death(&self, slot: usize, error: Error) {
        // A worker that never started would only fail again.
        if !self.slots[slot].borrow().ready {
            return self.give_up(Error::new("the browser would not start them"));
        }
        self.conclude(slot, Err(error));
        self.replace(slot);
    }

    fn conclude(&self, slot: usize, outcome: Result<()>) {
        let assignment = self.slots[slot].borrow_mut().assignment.take();
        if let Some(Assignment { outputs, reply, .. }) = assignment {
            // Nobody may be waiting any more.
            let _ = reply.send(outcome.map(|()| outputs));
        }
    }

    fn give_up(&self, cause: Error) {
        self.broken.get_or_init(|| Error::new(format!("The workers could not start ({cause}). Reload the page.")));
        self.assign();
    }

    /// The first idle worker is preferred, since it most likely has the inputs decoded.
    fn assign(&self) {
        let mut waiting = self.waiting.borrow_mut();
        waiting.retain(|assignment| !assignment.reply.is_canceled());
        if let Some(error) = self.broken.get() {
            waiting.drain(..).for_each(|assignment| drop(assignment.reply.send(Err(error.clone()))));
        }
        for (slot, state) in self.slots.iter().enumerate() {
            let Slot { worker: Some(running), ready: true, assignment: idle @ None } = &mut *state.borrow_mut() else {
                continue;
            };
            let Some(mut next) = waiting.pop_front() else { return };
            let order = Order { key: next.key, task: std::mem::take(&mut next.task), news: self.store.news_for(slot) };
            match running.worker.post_message(&pack(&order)) {
                Ok(()) => *idle = Some(next),
                Err(thrown) => {
                    self.store.start_over(slot);
                    let _ = next.reply.send(Err(thrown.into()));
                }
            }
        }
    }

    fn stop_if_abandoned(&self, key: Key) {
        for (slot, state) in self.slots.iter().enumerate() {
            if state.borrow().assignment.as_ref().is_some_and(|task| task.key == key && task.reply.is_canceled()) {
                self.replace(slot);
            }
        }
    }
}

impl Pool for Workers {
    fn workers(&self) -> usize {
        self.slots.len()
    }

    fn run(&self, key: Key, task: Vec<u8>, report: Box<dyn Fn(f64)>) -> LocalBoxFuture<'static, Result<Held>> {
        let (reply, answer) = oneshot::channel();
        self.waiting.borrow_mut().push_back(Assignment {
            key,
            task,
            report: report.into(),
            outputs: Vec::new(),
            reply,
        });
        self.assign();
        let withdrawal = Withdrawal { pool: self.itself.clone(), key };
        async move {
            let outputs = answer.await.map_err(|_| Error::new(DIED));
            withdrawal.dismiss();
            Ok(Rc::new(outputs??) as Held)
        }
        .boxed_local()
    }

    fn fetch(&self, key: Key, codec: Codec) -> LocalBoxFuture<'static, Result<Shared>> {
        let item = self.store.get(key);
        async move {
            let bytes = match &item?.payload {
                Payload::Small(array) => array.to_vec(),
                Payload::Large(blob) => Uint8Array::new(&JsFuture::from(blob.array_buffer()).await?).to_vec(),
            };
            (codec.decode)(&bytes)
        }
        .boxed_local()
    }
}

/// Frees the worker of a task whose future is dropped.
struct Withdrawal {
    pool: Weak<Workers>,
    key: Key,
}

impl Withdrawal {
    fn dismiss(mut self) {
        self.pool = Weak::new();
    }
}

impl Drop for Withdrawal {
    fn drop(&mut self) {
        if let (Some(pool), key) = (self.pool.upgrade(), self.key) {
            set_timeout(move || pool.stop_if_abandoned(key), GRACE);
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.worker.set_onmessage(None);
        self.worker.set_onerror(None);
        self.worker.terminate();
    }
}
