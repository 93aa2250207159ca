//! One job at a time, with its progress and its last result as signals.

use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use futures::future::{AbortHandle, LocalBoxFuture, abortable};
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::jobs::{Engine, Held, Job, Progress};
use crate::{Error, Result};

/// A superseded job runs on for this long, so that its successor can take over the tasks that both need.
const HANDOVER: Duration = Duration::from_millis(200);

pub type SharedEngine = StoredValue<Rc<Engine>, LocalStorage>;

#[derive(Debug, Clone, PartialEq)]
pub enum Status {
    Idle,
    Running { progress: Progress, seconds_left: Option<f64> },
    Failed(Error),
    Cancelled,
}

/// The part of a [`Runner`] that does not depend on the type of its result.
#[derive(Clone, Copy)]
pub struct Activity {
    pub status: RwSignal<Status>,
    /// How long the last finished run took; 0 for a result that was reopened.
    pub seconds: RwSignal<f64>,
    engine: SharedEngine,
    state: StoredValue<State, LocalStorage>,
}

#[derive(Default)]
struct State {
    /// Counts runs, so that one that has been superseded can tell.
    turn: u64,
    running: Option<(AbortHandle, Rc<Job>)>,
    /// What the result on show needs.
    held: Vec<Held>,
    stage_began: f64,
}

pub struct Runner<T: 'static> {
    pub activity: Activity,
    /// It stays while the next run is under way, and after one that fails.
    pub result: RwSignal<Option<Arc<T>>>,
}

impl<T> Clone for Runner<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Runner<T> {}

/// Shows a result before its job has finished.
pub type Preview<T> = Rc<dyn Fn(T)>;

impl<T: Send + Sync + 'static> Runner<T> {
    pub fn new(engine: SharedEngine) -> Self {
        Self { activity: Activity::new(engine), result: RwSignal::new(None) }
    }

    pub fn start(self, work: impl AsyncFnOnce(&Job) -> Result<T> + 'static) {
        self.start_with(Vec::new(), |job, _| job, work);
    }

    /// `inputs` are kept for as long as the result is. `prepare` may have the job preview its results.
    pub fn start_with(
        self,
        inputs: Vec<Held>,
        prepare: impl FnOnce(Job, Preview<T>) -> Job,
        work: impl AsyncFnOnce(&Job) -> Result<T> + 'static,
    ) {
        let (activity, (turn, job)) = (self.activity, self.activity.next_job());
        let kept = inputs.clone();
        let show: Preview<T> = Rc::new(move |result| {
            if activity.keep(turn, &kept) {
                self.result.set(Some(Arc::new(result)));
            }
        });
        let job = Rc::new(prepare(job, show.clone()));
        let running = job.clone();
        activity.launch(turn, job, async move { work(&running).await.map(|result| show(result)) }.boxed_local());
    }

    /// Shows a result that was made elsewhere.
    pub fn adopt(self, result: T, held: Held) {
        self.clear();
        self.activity.state.update_value(|state| state.held.push(held));
        self.activity.seconds.set(0.0);
        self.result.set(Some(Arc::new(result)));
    }

    pub fn clear(self) {
        self.activity.stop(Status::Idle);
        self.activity.state.update_value(|state| state.held.clear());
        self.result.set(None);
    }
}

fn now() -> f64 {
    window().performance().map_or(0.0, |clock| clock.now() / 1000.0)
}

impl Activity {
    fn new(engine: SharedEngine) -> Self {
        let (status, seconds) = (RwSignal::new(Status::Idle), RwSignal::new(0.0));
        let activity = Self { status, seconds, engine, state: StoredValue::new_local(State::default()) };
        on_cleanup(move || activity.stop(Status::Idle));
        activity
    }

    pub fn is_running(self) -> bool {
        self.status.with(|status| matches!(status, Status::Running { .. }))
    }

    pub fn error(self) -> Option<Error> {
        self.status.with(|status| if let Status::Failed(error) = status { Some(error.clone()) } else { None })
    }

    pub fn cancel(self) {
        self.stop(Status::Cancelled);
    }

    /// Keeps what the present result refers to, even after the next one has replaced it.
    pub fn holds(self) -> Vec<Held> {
        self.state.with_value(|state| state.held.clone())
    }

    fn stop(self, status: Status) {
        self.state.try_update_value(|state| {
            state.turn += 1;
            state.running.take().into_iter().for_each(|(handle, _)| handle.abort());
        });
        self.status.try_set(status);
    }

    fn is_turn(self, turn: u64) -> bool {
        self.state.try_with_value(|state| state.turn == turn) == Some(true)
    }

    fn next_job(self) -> (u64, Job) {
        self.state.update_value(|state| state.turn += 1);
        let turn = self.state.with_value(|state| state.turn);
        (turn, Job::new(&self.engine.get_value(), move |progress| self.advance(turn, progress)))
    }

    /// Swaps the last result's hold for that of the running job, if it is still this job's turn.
    fn keep(self, turn: u64, inputs: &[Held]) -> bool {
        let current = self.is_turn(turn);
        if current {
            self.state.update_value(|state| {
                let job = state.running.iter().map(|(_, job)| job.clone() as Held);
                state.held = job.chain(inputs.iter().cloned()).collect();
            });
        }
        current
    }

    fn launch(self, turn: u64, job: Rc<Job>, work: LocalBoxFuture<'static, Result<()>>) {
        let ((work, handle), began) = (abortable(work), now());
        let superseded = self.state.try_update_value(|state| state.running.replace((handle, job))).flatten();
        let earlier = superseded.map(|(handle, job)| {
            set_timeout(move || handle.abort(), HANDOVER);
            job
        });
        self.advance(turn, Progress { stage: "Starting".into(), fraction: 0.0 });
        spawn_local(async move {
            let outcome = work.await;
            drop(earlier);
            if let (Ok(outcome), true) = (outcome, self.is_turn(turn)) {
                self.seconds.set((now() - began).max(0.001));
                self.stop(outcome.map_or_else(Status::Failed, |()| Status::Idle));
            }
        });
    }

    fn advance(self, turn: u64, progress: Progress) {
        if !self.is_turn(turn) {
            return;
        }
        let same_stage =
            |status: &Status| matches!(status, Status::Running { progress: last, .. } if last.stage == progress.stage);
        if !self.status.with_untracked(same_stage) {
            self.state.update_value(|state| state.stage_began = now());
        }
        let spent = now() - self.state.with_value(|state| state.stage_began);
        let seconds_left = (spent > 0.5 && progress.fraction > 0.01).then(|| spent * (1.0 / progress.fraction - 1.0));
        self.status.set(Status::Running { progress, seconds_left });
    }
}
