//! Everything that the screens share.

use std::rc::Rc;

use leptos::prelude::*;

use super::keeping::{Device, Leftovers};
use super::panel::Panel;
use super::route::{Page, Router};
use super::runner::{Runner, SharedEngine, Status};
use super::theme::Theme;
use crate::analyses::load::{Inputs, Loaded, MATCH_COMMAND, load};
use crate::analyses::{Place, Study, catalogue};
use crate::jobs::{Engine, FileRef, Held};
use crate::settings::{Link, Settings};
use crate::web::Workers;
use crate::{Error, Result, example};

#[derive(Clone, Copy)]
pub struct App {
    pub workers: StoredValue<Rc<Workers>, LocalStorage>,
    pub engine: SharedEngine,
    pub router: Router,
    pub theme: Theme,
    /// Changed only through [`Self::edit_inputs`].
    inputs: RwSignal<Inputs>,
    pub files_held: StoredValue<Vec<Held>, LocalStorage>,
    /// Brings files in: unpacks archives, or makes the example.
    pub adding: Runner<()>,
    pub arriving: StoredValue<Vec<Arrival>, LocalStorage>,
    /// What the inputs were read as, beside those inputs.
    pub loading: Runner<(Inputs, Loaded)>,
    /// An error while the files are being read, too, so that nothing runs on data that is no longer there.
    pub study: Memo<Result<Study>>,
    pub settings: RwSignal<Settings>,
    /// One for each analysis.
    pub panels: StoredValue<Vec<Panel>>,
    pub leftovers: Runner<Leftovers>,
    /// Writes a project or a report, whichever screen is on show.
    pub writing: Runner<()>,
    pub device: Device,
    /// The row or point under the pointer.
    pub pointed: RwSignal<Option<Link>>,
    /// A message that belongs to no screen.
    pub notice: RwSignal<Option<String>>,
}

/// A file on its way in, and whether it is for the second cohort.
type Arrival = ((FileRef, Held), bool);

pub fn use_app() -> App {
    expect_context()
}

/// One to a core, and no more than one to each GB of memory. `?workers=N` in the address overrides it.
fn worker_count() -> usize {
    let search = location().search().unwrap_or_default();
    let asked = search.split(['?', '&']).find_map(|part| part.strip_prefix("workers=")?.parse::<usize>().ok());
    let navigator = window().navigator();
    let memory = js_sys::Reflect::get(&navigator, &"deviceMemory".into()).ok().and_then(|memory| memory.as_f64());
    asked.unwrap_or(navigator.hardware_concurrency().min(memory.unwrap_or(8.0)) as usize).clamp(1, 16)
}

impl App {
    pub fn new() -> Self {
        let workers = Workers::start(worker_count());
        let engine = StoredValue::new_local(Engine::new(workers.clone()));
        let (inputs, loading) = (RwSignal::new(Inputs::default()), Runner::<(Inputs, Loaded)>::new(engine));
        let study = Memo::new(move |_| match (&*loading.result.read(), &*loading.activity.status.read()) {
            (_, Status::Running { .. }) => Err(Error::new("Your files are being read.")),
            (Some(read), _) if read.0 == *inputs.read() => read.1.study.clone(),
            _ if inputs.read().files.is_empty() => Err(Error::new("There is no data yet.")),
            _ => Err(Error::new("Your files have not been read.")),
        });
        Self {
            workers: StoredValue::new_local(workers),
            engine,
            router: Router::new(),
            theme: Theme::new(),
            inputs,
            files_held: StoredValue::new_local(Vec::new()),
            adding: Runner::new(engine),
            arriving: StoredValue::new_local(Vec::new()),
            loading,
            study,
            settings: RwSignal::default(),
            panels: StoredValue::new(catalogue().into_iter().map(|entry| Panel::new(entry, engine)).collect()),
            leftovers: Runner::new(engine),
            writing: Runner::new(engine),
            device: Device::new(engine),
            pointed: RwSignal::new(None),
            notice: RwSignal::new(None),
        }
    }

    pub fn inputs(self) -> ReadSignal<Inputs> {
        self.inputs.read_only()
    }

    pub fn has_files(self) -> bool {
        !self.inputs.read().files.is_empty()
    }

    pub fn has_example(self) -> bool {
        self.inputs.read().files.iter().any(|input| input.file.name == example::RESPONSE_FILE)
    }

    /// Changes the inputs and reads them again. New files must still be held by the caller.
    pub fn edit_inputs(self, edit: impl FnOnce(&mut Inputs)) {
        self.inputs.update(edit);
        let (inputs, workers) = (self.inputs.get_untracked(), self.workers.get_value());
        let held: Vec<Held> = inputs.files.iter().filter_map(|input| workers.hold(&input.file).ok()).collect();
        self.files_held.set_value(held.clone());
        if inputs.files.is_empty() {
            return self.loading.clear();
        }
        self.loading.start_with(
            held,
            |job, _| job,
            async move |job| load(job, &inputs).await.map(|loaded| (inputs.clone(), loaded)),
        );
    }

    /// Drops all data, settings and results.
    pub fn clear(self) {
        self.edit_inputs(|inputs| *inputs = Inputs::default());
        self.settings.set(Settings::default());
        self.panels.read_value().iter().for_each(|panel| panel.runner.clear());
        self.arriving.write_value().clear();
        self.leftovers.clear();
        self.writing.clear();
        self.router.forget_details();
        self.pointed.set(None);
    }

    pub fn panel(self, command: &str) -> Option<Panel> {
        self.panels.read_value().iter().copied().find(|panel| panel.entry.command == command)
    }

    pub fn follow(self, link: &Link) {
        if link.command == MATCH_COMMAND {
            return self.edit_inputs(|inputs| inputs.settings.apply(link));
        }
        let Some(panel) = self.panel(&link.command) else { return };
        if panel.entry.place == Place::Detail {
            return self.router.show_detail(Some(link.clone()));
        }
        self.settings.update(|settings| settings.apply(link));
        self.router.go(Page::Analysis(panel.entry.command));
        panel.run(self, self.settings.get_untracked());
    }
}
