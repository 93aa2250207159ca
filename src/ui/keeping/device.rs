//! Keeping the work on this device as it changes, once the user has agreed to that.

use std::time::Duration;

use js_sys::{Date, Math};
use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::work::{Piece, holds, open_as_work, project_blob};
use crate::jobs::Job;
use crate::text::list;
use crate::ui::runner::{Runner, SharedEngine};
use crate::ui::state::App;
use crate::web::storage::{Kept, Note, Preference};
use crate::{Error, Result};

const CONSENT: Preference = Preference { key: "markerlens.keep", of_tab: false };
/// The work that a reload of this tab goes back to.
const WORK_OF_TAB: Preference = Preference { key: "markerlens.work", of_tab: true };
/// Lets a new result be drawn before the workers turn to saving it.
const PAUSE: Duration = Duration::from_millis(700);

#[derive(Clone, Copy)]
pub struct Device {
    /// `None` until the user has been asked.
    pub consent: RwSignal<Option<bool>>,
    pub saving: Runner<()>,
    /// The work as it was last saved to, or opened from, a project file.
    pub exported: RwSignal<Vec<Piece>>,
    /// Notified when the list of kept works may have changed.
    pub listing: Trigger,
    current: RwSignal<Vec<Piece>>,
    kept: RwSignal<Vec<Piece>>,
    /// This tab's last write.
    note: StoredValue<Option<Note>>,
}

fn consent() -> Option<bool> {
    CONSENT.get().map(|answer| answer == "yes")
}

fn token() -> String {
    format!("{:x}{:x}", Date::now() as u64, (Math::random() * 1e15) as u64)
}

impl Device {
    pub fn new(engine: SharedEngine) -> Self {
        let [exported, current, kept] = [(); 3].map(|()| RwSignal::default());
        let (consent, note) = (RwSignal::new(consent()), StoredValue::new(None));
        Self { consent, saving: Runner::new(engine), exported, listing: Trigger::new(), current, kept, note }
    }

    pub fn watch(self, app: App) {
        Effect::new(move || {
            let pieces = Piece::all(app);
            // A copy of an earlier state would keep its findings in memory.
            if pieces.is_empty() {
                self.exported.write().clear();
            }
            self.current.set(pieces);
        });
        let tried = StoredValue::new(Vec::new());
        let mut save_soon = debounce(PAUSE, move |()| {
            if !untrack(|| self.saving.activity.is_running() || app.adding.activity.is_running() || self.is_kept()) {
                tried.set_value(self.current.get_untracked());
                self.saving.start_with(holds(app), |job, _| job, async move |job| self.save(app, job).await);
            }
        });
        Effect::new(move || {
            let idle = !self.saving.activity.is_running() && !app.adding.activity.is_running();
            // After a failure, only a further change is worth another try.
            let failed = self.saving.activity.error().is_some() && *self.current.read() == *tried.read_value();
            if self.consent.get() == Some(true) && !self.is_kept() && idle && !failed {
                save_soon(());
            }
        });
        Effect::new(move || {
            if let Some(error) = self.saving.activity.error() {
                app.notice.set(Some(format!("Your latest changes could not be kept on this device: {error}. They are still on this page; save a project under Report.")));
            }
        });
        window_event_listener(ev::beforeunload, move |event| {
            if untrack(|| self.differs_from_export() && !self.is_kept()) {
                event.prevent_default();
            }
        });
        if let Some(id) = WORK_OF_TAB.get().filter(|id| !id.is_empty()) {
            self.reopen(app, id);
        }
    }

    pub fn is_kept(self) -> bool {
        *self.current.read() == *self.kept.read()
    }

    pub fn differs_from_export(self) -> bool {
        !self.current.read().is_empty() && *self.current.read() != *self.exported.read()
    }

    pub fn agree(self) {
        CONSENT.set("yes");
        self.consent.set(Some(true));
    }

    pub fn decline(self) {
        CONSENT.set("no");
        self.consent.set(Some(false));
        self.saving.clear();
        self.detach();
    }

    /// Deletes one kept work, or all of them.
    pub fn forget(self, app: App, id: Option<String>) {
        spawn_local(async move {
            let forgotten = async { Kept::open().await?.forget(id.as_deref()).await }.await;
            app.notice.set(Some(match (forgotten, id) {
                (Err(error), _) => {
                    format!("It could not be deleted: {error}. Clear this site's data in the browser's settings.")
                }
                (Ok(()), Some(_)) => "That work has been deleted from this device.".into(),
                (Ok(()), None) => "All kept work has been deleted from this device.".into(),
            }));
            self.listing.notify();
        });
    }

    pub fn reopen(self, app: App, id: String) {
        app.adding.start(async move |job| {
            job.report("Reopening your work", 0.0);
            let Some((note, pieces)) = Kept::open().await?.read(&id).await? else { return Ok(()) };
            open_as_work(app, job, pieces.into_iter().map(|piece| ("The kept work".into(), piece)).collect()).await?;
            self.attach(note, untrack(|| Piece::all(app)));
            Ok(())
        });
    }

    fn attach(self, note: Note, pieces: Vec<Piece>) {
        WORK_OF_TAB.set(&note.id);
        self.note.set_value(Some(note));
        self.kept.set(pieces);
    }

    /// What is saved next goes in a record of its own.
    fn detach(self) {
        WORK_OF_TAB.set("");
        self.note.set_value(None);
        self.kept.set(Vec::new());
    }

    async fn save(self, app: App, job: &Job) -> Result<()> {
        let (current, kept, last) = (self.current.get_untracked(), self.kept.get_untracked(), self.note.get_value());
        let Some(Piece::Data(inputs)) = current.first() else {
            return self.save_emptiness(last).await;
        };
        let gone = kept.iter().filter(|old| current.iter().all(|new| new.name() != old.name()));
        let mut changes: Vec<_> = gone.map(|piece| (piece.name(), None)).collect();
        for piece in current.iter().filter(|piece| !kept.contains(piece)) {
            let work = Piece::joined(std::slice::from_ref(piece));
            changes.push((piece.name(), Some(project_blob(app, &job.scratch(), &work).await?)));
        }
        let store = Kept::open().await?;
        // Another tab may have withdrawn the consent.
        if consent() == Some(false) {
            self.decline();
            return Ok(());
        }
        let names: Vec<&str> = inputs.files.iter().map(|input| input.file.name.as_str()).collect();
        let id = last.as_ref().map_or_else(token, |last| last.id.clone());
        let note = Note { id, revision: token(), title: list(&names, 2), time: Date::now() };
        if store.write(&note, last.as_ref(), &changes).await? {
            self.attach(note, current);
        } else {
            self.detach();
            app.notice.set(Some(
                "Another tab has changed the kept copy of this work, so this tab now keeps a copy of its own.".into(),
            ));
        }
        Ok::<_, Error>(())
    }

    /// The user has started over. The kept copy goes too, unless another tab has carried it on.
    async fn save_emptiness(self, last: Option<Note>) -> Result<()> {
        let store = Kept::open().await?;
        let notes = store.notes().await?;
        if let Some(last) = last.filter(|last| notes.contains(last)) {
            store.forget(Some(&last.id)).await?;
        }
        self.detach();
        self.listing.notify();
        Ok(())
    }
}
