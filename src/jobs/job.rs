//! One run of an analysis: its tasks, its progress and its hold on their results.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use futures::{StreamExt, TryStreamExt, stream};

use super::engine::Run;
use super::memory::MEMORY;
use super::workspace::downcast;
use super::{Codec, Dispatch, Engine, Key, Storable, Stored};
use crate::Result;
use crate::order::Order;

#[derive(Debug, Clone, PartialEq)]
pub struct Progress {
    /// What is being done: "Filling gaps".
    pub stage: String,
    /// Of this stage, from 0 to 1.
    pub fraction: f64,
}

/// To cancel a job, drop the future that uses it: its waiting shards never start.
pub struct Job {
    engine: Rc<Engine>,
    listener: Rc<dyn Fn(Progress)>,
    previewer: Option<Previewer>,
    finished: RefCell<Vec<Rc<Run>>>,
    /// The bytes that one task may hold.
    pub(super) memory: u64,
}

type Previewer = Box<dyn Fn(&dyn Any)>;

impl Job {
    pub fn new(engine: &Rc<Engine>, listener: impl Fn(Progress) + 'static) -> Self {
        Self {
            engine: engine.clone(),
            listener: Rc::new(listener),
            previewer: None,
            finished: RefCell::default(),
            memory: MEMORY,
        }
    }

    /// The same job under another limit for [`Self::afford`].
    pub fn with_memory(self, memory: u64) -> Self {
        Self { memory, ..self }
    }

    /// Listens for early results of one type.
    pub fn on_preview<T: 'static>(self, show: impl Fn(&T) + 'static) -> Self {
        Self { previewer: Some(Box::new(move |early| early.downcast_ref().into_iter().for_each(&show))), ..self }
    }

    /// Offers an early result to whoever is watching, while the job carries on.
    pub fn preview<T: 'static>(&self, early: &T) {
        self.previewer.iter().for_each(|show| show(early));
    }

    /// A job whose results go when it does, for work that is too large to keep. It reports no progress.
    pub fn scratch(&self) -> Self {
        Self::new(&self.engine, |_| ()).with_memory(self.memory)
    }

    /// A job that reports as this one does, and holds its results by itself.
    pub fn branch(&self) -> Self {
        Self { listener: self.listener.clone(), ..self.scratch() }
    }

    /// Runs one task, as a stage of its own.
    pub async fn stage<T: Dispatch>(&self, stage: &str, task: T) -> Result<Stored<T::Output>> {
        Ok(self.shards(stage, [task]).await?[0])
    }

    /// Runs a task too quick to be worth a word.
    pub async fn run<T: Dispatch>(&self, task: T) -> Result<Stored<T::Output>> {
        self.run_bytes(task.into_bytes(), Box::new(|_| ())).await.map(Stored::new)
    }

    /// Runs a quick task and brings its result, which should be small, to the caller.
    pub async fn value<T: Dispatch<Output: Clone>>(&self, task: T) -> Result<T::Output> {
        self.fetch(self.run(task).await?).await.map(Arc::unwrap_or_clone)
    }

    pub async fn fetch<T: Storable>(&self, stored: Stored<T>) -> Result<Arc<T>> {
        downcast(self.engine.pool.fetch(stored.key, Codec::of::<T>()).await?)
    }

    /// Runs tasks side by side, and returns their results in the order given.
    pub async fn shards<T: Dispatch>(
        &self,
        stage: &str,
        tasks: impl IntoIterator<Item = T>,
    ) -> Result<Vec<Stored<T::Output>>> {
        let keys = self.run_all(stage, tasks.into_iter().map(T::into_bytes).collect()).await?;
        Ok(keys.into_iter().map(Stored::new).collect())
    }

    /// Runs tasks side by side and hands over their results in order. What a task has stored goes once `take` returns.
    pub async fn stream<T: Dispatch<Output: Clone>>(
        &self,
        stage: &str,
        tasks: Vec<T>,
        mut take: impl FnMut(T::Output) -> Result<()>,
    ) -> Result<()> {
        let total = tasks.len();
        let runs = tasks.into_iter().map(|task| async move {
            let scratch = self.scratch();
            (scratch.value(task).await, scratch)
        });
        let mut results = stream::iter(runs).buffered(self.width()).enumerate();
        while let Some((index, (result, _held))) = results.next().await {
            take(result?)?;
            self.report(stage, (index + 1) as f64 / total as f64);
        }
        Ok(())
    }

    /// For an analysis that drives a long loop itself.
    pub fn report(&self, stage: &str, fraction: f64) {
        (self.listener)(Progress { stage: stage.into(), fraction });
    }

    /// How many tasks to keep under way. It must never decide how work is split, or results would depend on it.
    pub fn width(&self) -> usize {
        self.engine.pool.workers() + 1
    }

    async fn run_all(&self, stage: &str, tasks: Vec<Vec<u8>>) -> Result<Vec<Key>> {
        self.report(stage, 0.0);
        let (done, count) = (Rc::new(Cell::new(0.0)), tasks.len() as f64);
        let runs = tasks.into_iter().enumerate().map(|(index, task)| {
            let (done, own, listener, stage) =
                (done.clone(), Rc::new(Cell::new(0.0)), self.listener.clone(), stage.to_string());
            let report = move |share: f64| {
                done.update(|done| done + share - own.replace(share));
                listener(Progress { stage: stage.clone(), fraction: done.get() / count });
            };
            async move {
                let key = self.run_bytes(task, Box::new(report.clone())).await?;
                report(1.0);
                Ok::<_, crate::Error>((index, key))
            }
        });
        // A short queue lets another job's task, such as a page of a table, in between.
        let mut keys: Vec<_> = stream::iter(runs).buffer_unordered(self.width()).try_collect().await?;
        keys.order();
        Ok(keys.into_iter().map(|(_, key)| key).collect())
    }

    async fn run_bytes(&self, task: Vec<u8>, report: Box<dyn Fn(f64)>) -> Result<Key> {
        let key = Key::of(&task);
        let run = self.engine.start(key, task, report);
        Run::clone(&run).await?;
        self.finished.borrow_mut().push(run);
        Ok(key)
    }
}

/// `0..count` in nearly equal runs of at most `size`.
pub fn batches(count: usize, size: usize) -> impl Iterator<Item = Range<usize>> + Clone {
    let parts = count.div_ceil(size.max(1)) as u64;
    let edge = move |part: u64| (part * count as u64 / parts) as usize;
    (0..parts).map(move |part| edge(part)..edge(part + 1))
}
