//! The page's state as a project's `Work`, and back.

use std::sync::Arc;

use leptos::prelude::*;
use web_sys::Blob;

use crate::Result;
use crate::analyses::Place;
use crate::analyses::load::Inputs;
use crate::analyses::project::{self, Outcome, Work};
use crate::jobs::{Held, Job};
use crate::settings::Settings;
use crate::ui::panel::Shown;
use crate::ui::route::Page;
use crate::ui::state::App;
use crate::web::files::typed_blob;

/// A project's results that no tab shows, such as those of an analysis that this version lacks.
pub type Leftovers = Vec<Arc<Shown>>;

/// A part of the work that changes by itself.
#[derive(Clone)]
pub enum Piece {
    Data(Inputs),
    Settings(Settings),
    /// With its place among the results.
    Result(usize, Arc<Shown>),
}

impl PartialEq for Piece {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Data(a), Self::Data(b)) => a == b,
            (Self::Settings(a), Self::Settings(b)) => a == b,
            (Self::Result(a, ours), Self::Result(b, theirs)) => a == b && Arc::ptr_eq(ours, theirs),
            _ => false,
        }
    }
}

impl Piece {
    /// The work as it stands: the data, the settings, and the finished results of that data.
    pub fn all(app: App) -> Vec<Self> {
        let inputs = app.inputs().get();
        if inputs.files.is_empty() {
            return Vec::new();
        }
        let panels = app.panels.get_value();
        let tabs = panels.iter().map(|panel| panel.runner.result.get().filter(|_| panel.entry.place != Place::Detail));
        let leftovers = app.leftovers.result.get().map(Arc::unwrap_or_clone).unwrap_or_default();
        let results = tabs.chain(leftovers.into_iter().map(Some)).enumerate().filter_map(|(place, shown)| {
            shown.filter(|shown| shown.complete && shown.inputs == inputs).map(|shown| Self::Result(place, shown))
        });
        [Self::Data(inputs.clone()), Self::Settings(app.settings.get())].into_iter().chain(results).collect()
    }

    pub fn name(&self) -> String {
        match self {
            Self::Data(_) => "data".into(),
            Self::Settings(_) => "settings".into(),
            Self::Result(place, _) => format!("result {place:04}"),
        }
    }

    pub fn joined(pieces: &[Self]) -> Work {
        let mut work = Work::default();
        for piece in pieces {
            match piece {
                Self::Data(inputs) => work.inputs = inputs.clone(),
                Self::Settings(settings) => work.settings = settings.clone(),
                Self::Result(_, shown) => work.results.push(Outcome::clone(&shown.outcome)),
            }
        }
        work
    }
}

/// Keeps everything that [`Piece::all`] now refers to.
pub fn holds(app: App) -> Vec<Held> {
    let results = app.panels.get_value().into_iter().flat_map(|panel| panel.runner.activity.holds());
    results.chain(app.leftovers.activity.holds()).chain(app.files_held.get_value()).collect()
}

pub async fn project_blob(app: App, job: &Job, work: &Work) -> Result<Blob> {
    let (workers, parts) = (app.workers.get_value(), js_sys::Array::new());
    project::save(job, work, |piece| workers.blob(piece).map(|blob| _ = parts.push(&blob))).await?;
    Ok(typed_blob(&parts, "application/octet-stream"))
}

/// Reads project files as one work, and puts it in place of what is on the page. After an error, the page is as it was.
pub async fn open_as_work(app: App, job: &Job, files: Vec<(String, Blob)>) -> Result<()> {
    let (own, mut work) = (std::rc::Rc::new(job.branch()), Work::default());
    for (name, blob) in files {
        let (file, _held) = app.workers.get_value().add_file(&name, blob);
        let Work { inputs, settings, results } = project::open(&own, file).await?;
        if !inputs.files.is_empty() {
            work.inputs = inputs;
        }
        settings.iter().for_each(|(flag, text)| work.settings.set(flag, text));
        work.results.extend(results);
    }
    app.clear();
    app.edit_inputs(|inputs| *inputs = work.inputs.clone());
    app.settings.set(work.settings);
    let mut leftovers = Vec::new();
    // Of two results of one analysis, its tab shows the later.
    for outcome in work.results.into_iter().rev() {
        let free = app
            .panel(&outcome.command)
            .filter(|panel| panel.entry.place != Place::Detail && panel.runner.result.read_untracked().is_none());
        let shown = Shown { outcome: Arc::new(outcome), inputs: work.inputs.clone(), complete: true };
        match free {
            Some(panel) => panel.runner.adopt(shown, own.clone()),
            None => leftovers.insert(0, Arc::new(shown)),
        }
    }
    app.leftovers.adopt(leftovers, own);
    Ok(())
}

pub fn open_project(app: App, name: String, blob: Blob) {
    let question = "Opening a project replaces the work on this page, which has not been saved as a project. Open it?";
    if untrack(|| app.device.differs_from_export()) && window().confirm_with_message(question) != Ok(true) {
        return;
    }
    app.adding.start(async move |job| {
        open_as_work(app, job, vec![(name, blob)]).await?;
        app.device.exported.set(untrack(|| Piece::all(app)));
        app.router.go(Page::Report);
        Ok(())
    });
}
