//! The frame around every screen: the rail of steps, the tabs and the side pane.

use leptos::html::Main;
use leptos::prelude::*;

use super::data::{DataScreen, accept_drops_and_pastes};
use super::detail::Detail;
use super::keeping::{Consent, ReportScreen};
use super::panel::{Panel, PanelView};
use super::route::Page;
use super::search::Search;
use super::state::{App, use_app};
use super::tutorial::Tutorial;
use crate::analyses::{Place, Step};
use crate::text::counted;

const STEPS: [(Step, &str, &str); 3] = [
    (Step::Screen, "Screen", "Gaps and structure"),
    (Step::Markers, "Markers", "Single features"),
    (Step::Combinations, "Combinations", "Boolean rules"),
];

#[component]
pub fn Shell() -> impl IntoView {
    let app = App::new();
    provide_context(app);
    accept_drops_and_pastes(app);
    app.device.watch(app);
    let main = NodeRef::<Main>::new();
    Effect::new(move || {
        app.router.page.get();
        main.get().inspect(|main| main.set_scroll_top(0));
    });
    let screen = move |page| match page {
        Page::Data => view! { <DataScreen /> }.into_any(),
        Page::Report => view! { <ReportScreen /> }.into_any(),
        Page::Lesson(number) => view! { <Tutorial number /> }.into_any(),
        Page::Analysis(command) => {
            app.panel(command).map(|panel| view! { <Tabs panel /> <PanelView panel /> }).into_any()
        }
    };
    let notice = move |text: String| {
        view! { <p class="notice">{text} <button on:click=move |_| app.notice.set(None)>"Dismiss"</button></p> }
    };
    view! {
        <div class="shell">
            <Rail />
            <main node_ref=main>
                <div class="page">
                    <Consent />
                    // The key makes each page anew. Otherwise it would inherit the open folds of the last.
                    <For each=move || [app.router.page.get()] key=|page| page.address() children=screen />
                </div>
            </main>
            <Detail />
            <div role="alert">{move || app.notice.get().map(notice)}</div>
        </div>
    }
}

fn panels_at(app: App, place: Place) -> Vec<Panel> {
    app.panels.read_value().iter().copied().filter(|panel| panel.entry.place == place).collect()
}

/// The word by which the rail and the tabs mark how far these analyses have come.
fn progress_of(app: App, panels: &[Panel]) -> &'static str {
    let any = |holds: &dyn Fn(&Panel) -> bool| panels.iter().any(holds);
    if any(&|panel| panel.runner.activity.is_running()) {
        "running"
    } else if any(&|panel| {
        panel.runner.result.get().is_some_and(|shown| shown.complete) && !panel.is_stale(app, &app.settings.read())
    }) {
        "done"
    } else if any(&|panel| panel.runner.result.read().is_some()) {
        "out of date"
    } else {
        ""
    }
}

#[component]
fn Rail() -> impl IntoView {
    let app = use_app();
    let data_note = Signal::derive(move || match &*app.study.read() {
        Ok(study) => format!("{}, {}", counted(study.main.samples, "sample"), counted(study.main.drugs.len(), "drug")),
        Err(_) => "Your files".into(),
    });
    let data_progress = Memo::new(move |_| match (app.loading.activity.is_running(), app.study.read().is_ok()) {
        (true, _) => "running",
        (_, true) => "done",
        _ => "",
    });
    let saved = Memo::new(move |_| if app.has_files() && !app.device.differs_from_export() { "done" } else { "" });
    let step = move |(step, title, note): (Step, &'static str, &'static str)| {
        let panels = panels_at(app, Place::Tab(step));
        let pages: Vec<Page> = panels.iter().map(|panel| Page::Analysis(panel.entry.command)).collect();
        let progress = Memo::new(move |_| progress_of(app, &panels));
        (!pages.is_empty()).then(|| view! { <RailStep title note=note.to_string() pages progress /> })
    };
    view! {
        <nav class="rail" aria-label="Steps">
            <a class="brand" href=Page::Data.address()>"Markerlens"</a>
            <ol>
                <RailStep title="Data" note=data_note pages=vec![Page::Data] progress=data_progress />
                {STEPS.map(step)}
                <RailStep title="Report" note="Save and share".to_string() pages=vec![Page::Report] progress=saved />
            </ol>
            <Search />
            <p class="badge caution" hidden=move || !app.has_example()>"Simulated data"</p>
            <footer>
                <a href=Page::Lesson(1).address()>"Tutorial"</a>
                <button class="quiet" on:click=move |_| app.theme.toggle()>
                    {move || if app.theme.is_dark() { "Light theme" } else { "Dark theme" }}
                </button>
                <p>"Your data stays on this device."</p>
            </footer>
        </nav>
    }
}

/// Leads to whichever of its `pages` was seen last.
#[component]
fn RailStep(
    title: &'static str,
    #[prop(into)] note: Signal<String>,
    pages: Vec<Page>,
    progress: Memo<&'static str>,
) -> impl IntoView {
    let here = use_app().router.page;
    let target = Memo::new(
        move |last: Option<&Page>| if pages.contains(&here.get()) { here.get() } else { *last.unwrap_or(&pages[0]) },
    );
    view! {
        <li>
            <a href=move || target.get().address() aria-current=move || (target.get() == here.get()).then_some("step") data-progress=progress>
                <strong>{title}</strong>
                <small>{note}</small>
                <span class="unseen">{progress}</span>
            </a>
        </li>
    }
}

#[component]
fn Tabs(panel: Panel) -> impl IntoView {
    let app = use_app();
    let tab = move |other: Panel| {
        let (current, progress) =
            (other.entry.command == panel.entry.command, Memo::new(move |_| progress_of(app, &[other])));
        view! {
            <a href=Page::Analysis(other.entry.command).address() aria-current=current.then_some("page") data-progress=progress>
                {other.entry.title}
            </a>
        }
    };
    view! { <nav class="tabs" aria-label="Analyses">{panels_at(app, panel.entry.place).into_iter().map(tab).collect_view()}</nav> }
}
