//! The rows of a table that are in view, fetched from the workers as the user scrolls.

use std::sync::Arc;

use leptos::prelude::*;

use crate::Error;
use crate::analyses::tables::{Query, Selection, TableView};
use crate::export::Row;
use crate::settings::Link;
use crate::ui::runner::{Runner, SharedEngine, Status};

/// How many rows are in view at once.
pub const IN_VIEW: usize = 12;
/// How many more are fetched on each side.
const AHEAD: usize = 36;

#[derive(Clone, Copy)]
pub struct Rows {
    pub query: RwSignal<Query>,
    /// The first row in view.
    pub first: RwSignal<usize>,
    pub selection: Memo<Option<Selection>>,
    table: StoredValue<TableView>,
    selecting: Runner<Selection>,
    fetching: Runner<Window>,
}

struct Window {
    selection: Selection,
    start: usize,
    rows: Vec<Row>,
}

impl Rows {
    pub fn new(engine: SharedEngine, table: StoredValue<TableView>) -> Self {
        let (selecting, fetching) = (Runner::<Selection>::new(engine), Runner::<Window>::new(engine));
        let selection = Memo::new(move |_| selecting.result.get().map(|selection| *selection));
        let rows = Self { query: RwSignal::default(), first: RwSignal::new(0), selection, table, selecting, fetching };
        Effect::new(move || {
            let (table, query) = (table.get_value(), rows.query.get());
            selecting.start(async move |job| table.select(job, query).await);
        });
        // One request at a time, so that fast scrolling builds no queue.
        Effect::new(move || {
            let (Some(selection), first) = (selection.get(), rows.first.get()) else { return };
            let wanted = first.saturating_sub(AHEAD / 3)..(first + IN_VIEW + AHEAD / 3).min(selection.listed);
            let has = |window: &Arc<Window>| {
                window.selection == selection
                    && window.start <= wanted.start
                    && wanted.end <= window.start + window.rows.len()
            };
            if *fetching.activity.status.read() == Status::Idle && !fetching.result.read().as_ref().is_some_and(has) {
                let (table, start) = (table.get_value(), first.saturating_sub(AHEAD));
                let fetch = async move |job: &_| {
                    Ok(Window {
                        selection,
                        start,
                        rows: table.page(job, selection, start..first + IN_VIEW + AHEAD).await?,
                    })
                };
                fetching.start_with(selecting.activity.holds(), |job, _| job, fetch);
            }
        });
        // A failed request is tried again when the user next does something.
        Effect::new(move || {
            rows.first.track();
            selection.get();
            if untrack(|| fetching.activity.error().is_some()) {
                fetching.clear();
            }
        });
        rows
    }

    pub fn listed(self) -> usize {
        self.selection.get().map_or_else(|| self.table.read_value().rows, |selection| selection.listed)
    }

    /// The row at this place in the view, once it has arrived.
    pub fn row(self, place: usize) -> Option<Row> {
        let window = self.fetching.result.get()?;
        window.rows.get((self.first.get() + place).checked_sub(window.start)?).cloned()
    }

    /// The rows that have arrived, in view or near it.
    pub fn with_fetched<T>(self, read: impl FnOnce(&[Row]) -> T) -> Option<T> {
        self.fetching.result.get().map(|window| read(&window.rows))
    }

    /// Whether what is in view does not yet answer the query.
    pub fn is_busy(self) -> bool {
        let fetched = self.fetching.result.get().map(|window| window.selection);
        self.selecting.activity.is_running() || fetched.is_none() || fetched != self.selection.get()
    }

    pub fn error(self) -> Option<Error> {
        self.selecting.activity.error().or_else(|| self.fetching.activity.error())
    }

    /// Finds the row with this link, unless it is in view or not listed.
    pub fn seek(self, seeking: Runner<Option<usize>>, link: Link) {
        let in_view = (0..IN_VIEW).any(|place| self.row(place).is_some_and(|row| row.link.as_ref() == Some(&link)));
        if let Some(selection) = self.selection.get().filter(|_| !in_view) {
            let table = self.table.get_value();
            seeking.start_with(
                self.selecting.activity.holds(),
                |job, _| job,
                async move |job| table.locate(job, selection, link).await,
            );
        }
    }
}
