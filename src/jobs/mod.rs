//! Work as tasks on a pool of workers.
//!
//! An analysis is an `async fn` that plans [`Task`]s, runs them as shards on a [`Job`] and merges their results with
//! one more task. It only passes [`Stored`] handles about, so it can run on the page. A task's key is the hash of the
//! task, input handles included, so equal work is done once and a change reruns only what depends on it.

mod engine;
mod job;
mod memory;
mod task;
#[cfg(not(target_arch = "wasm32"))]
mod threads;
mod workspace;

pub use engine::{Engine, Held, Pool};
pub use job::{Job, Progress, batches};
pub use memory::BROWSER_MEMORY;
pub use task::{Dispatch, FileRef, Key, Storable, Stored, Task, decode, encode};
#[cfg(not(target_arch = "wasm32"))]
pub use threads::Threads;
pub use workspace::{Codec, Execute, ReadSeek, Shared, Shelf, Workspace};
