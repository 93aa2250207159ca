//! Where the user is, kept in step with the browser's history.

use leptos::ev;
use leptos::prelude::*;

use super::tutorial::LESSONS;
use crate::analyses::{Place, find};
use crate::settings::Link;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Page {
    Data,
    /// The tab of the analysis with this command.
    Analysis(&'static str),
    Report,
    /// Counted from 1.
    Lesson(usize),
}

impl Page {
    pub fn address(self) -> String {
        match self {
            Self::Data => "#/data".into(),
            Self::Report => "#/report".into(),
            Self::Lesson(number) => format!("#/lesson/{number}"),
            Self::Analysis(command) => format!("#/{command}"),
        }
    }

    fn in_address_bar() -> Self {
        let hash = location().hash().unwrap_or_default();
        if hash == Self::Report.address() {
            return Self::Report;
        }
        let lesson = hash.strip_prefix("#/lesson/").and_then(|number| number.parse().ok());
        if let Some(number) = lesson.filter(|number| (1..=LESSONS.len()).contains(number)) {
            return Self::Lesson(number);
        }
        let tab = find(hash.trim_start_matches("#/")).filter(|entry| entry.place != Place::Detail);
        tab.map_or(Self::Data, |entry| Self::Analysis(entry.command))
    }
}

#[derive(Clone, Copy)]
pub struct Router {
    pub page: Memo<Page>,
    /// What the side pane shows.
    pub detail: Memo<Option<Link>>,
    place: RwSignal<(Page, Option<Link>)>,
    /// The history holds only positions in this list, so that no name from the user's data is written to it.
    details: StoredValue<Vec<Link>>,
}

impl Router {
    pub fn new() -> Self {
        let (place, details) = (RwSignal::new((Page::in_address_bar(), None)), StoredValue::new(Vec::<Link>::new()));
        window_event_listener(ev::popstate, move |event| {
            let detail =
                event.state().as_f64().and_then(|position| details.read_value().get(position as usize).cloned());
            place.set((Page::in_address_bar(), detail));
        });
        Self {
            page: Memo::new(move |_| place.read().0),
            detail: Memo::new(move |_| place.read().1.clone()),
            place,
            details,
        }
    }

    pub fn go(self, page: Page) {
        self.visit(page, None);
    }

    pub fn show_detail(self, link: Option<Link>) {
        self.visit(self.page.get_untracked(), link);
    }

    pub fn forget_details(self) {
        self.details.write_value().clear();
        self.place.write().1 = None;
    }

    fn visit(self, page: Page, detail: Option<Link>) {
        if *self.place.read_untracked() == (page, detail.clone()) {
            return;
        }
        let position = detail.as_ref().map(|_| self.details.read_value().len() as f64);
        self.details.write_value().extend(detail.clone());
        // Where the history is out of reach, only Back is lost.
        let _ = window()
            .history()
            .and_then(|history| history.push_state_with_url(&position.into(), "", Some(&page.address())));
        self.place.set((page, detail));
    }
}
