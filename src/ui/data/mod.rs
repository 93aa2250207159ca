//! The Data screen: the files, what each was read as, and which samples matched.

mod adding;
mod card;
mod hosted;
mod welcome;

use leptos::prelude::*;

use self::adding::DropZone;
pub use self::adding::accept_drops_and_pastes;
use self::card::FileCard;
use self::welcome::Welcome;
pub use self::welcome::load_example;
use super::runner::Status;
use super::state::use_app;
use super::widgets::{FindingsView, Form, StatusView};
use crate::analyses::load::InputFile;
use crate::settings::Link;

#[component]
pub fn DataScreen() -> impl IntoView {
    let app = use_app();
    let has_files = Memo::new(move |_| app.has_files());
    move || if has_files.get() { view! { <Files /> }.into_any() } else { view! { <Welcome /> }.into_any() }
}

#[component]
fn Files() -> impl IntoView {
    let app = use_app();
    let activity = app.loading.activity;
    let files = move |second: bool| {
        app.inputs().read().files.iter().filter(|input| input.second == second).cloned().collect::<Vec<_>>()
    };
    let cards = move |second: bool| {
        view! {
            <div class="cards">
                <For each=move || files(second) key=|input: &InputFile| input.file.key let:input>
                    <FileCard file=input.file />
                </For>
                <DropZone second />
            </div>
        }
    };
    let state = move || match (activity.is_running() || app.adding.activity.is_running(), app.study.read().is_ok()) {
        (true, _) => "running",
        (_, true) => "done",
        _ => "failed",
    };
    let stopped = move || matches!(*activity.status.read(), Status::Cancelled | Status::Failed(_));
    let clear = move |_| {
        if window()
            .confirm_with_message(
                "Remove all files and results from this page, and from this device if they are kept here?",
            )
            .unwrap_or(false)
        {
            app.clear();
        }
    };
    view! {
        <section class="data" data-state=state data-seconds=move || activity.seconds.get()>
            <header>
                <h1>"Data"</h1>
                <button on:click=clear>"Start over"</button>
            </header>
            <StatusView activity=app.adding.activity />
            <StatusView activity />
            <button hidden=move || !stopped() on:click=move |_| app.edit_inputs(|_| ())>"Read the files again"</button>
            <NextSteps />
            <h2>"Files"</h2>
            {cards(false)}
            <Matching />
            <details class="second" open=untrack(|| !files(true).is_empty())>
                <summary>"Second cohort"</summary>
                <p class="summary">"Another screen or set of samples, on which to check what you find."</p>
                {cards(true)}
            </details>
        </section>
    }
}

/// What is still needed, or else the ways on.
#[component]
fn NextSteps() -> impl IntoView {
    let app = use_app();
    let button = move |(command, label): (&'static str, &'static str)| {
        let panel = app.panel(command).filter(|panel| panel.readiness(app).is_ok())?;
        let follow = move |_| app.follow(&Link::to(command));
        Some(
            view! { <button class:primary=command == "associate" title=panel.entry.summary on:click=follow>{label}</button> },
        )
    };
    let settled = Memo::new(move |_| *app.loading.activity.status.read() == Status::Idle);
    move || {
        let read = app.loading.result.get().filter(|_| settled.get())?;
        let unused = read.1.cards.iter().filter(|card| card.summary.problem.is_some()).count();
        Some(match app.study.get() {
            Err(error) => view! { <p class="message warning" role="status">{crate::text::without_flags(error)}</p> }.into_any(),
            Ok(_) => view! {
                <div class="next">
                    <p class="headline">{read.1.matching.as_ref().map(|matching| matching.headline.clone())}</p>
                    <p class="message warning" hidden=unused == 0>
                        {format!("{} could not be used, and will be left out. The cards below say why.", crate::text::counted(unused, "file"))}
                    </p>
                    <div class="buttons">
                        {[("associate", "Find markers"), ("combine", "Find rules"), ("complete", "Fill gaps")].map(button)}
                    </div>
                </div>
            }
            .into_any(),
        })
    }
}

#[component]
fn Matching() -> impl IntoView {
    let app = use_app();
    let specs =
        Memo::new(move |_| app.loading.result.read().as_ref().map(|read| read.1.fields.clone()).unwrap_or_default());
    let flags =
        Memo::new(move |_| specs.read().iter().map(|spec| (spec.flag, spec.control.clone())).collect::<Vec<_>>());
    let settings = Signal::derive(move || app.inputs().read().settings.clone());
    let set = Callback::new(move |(flag, text): (&'static str, String)| {
        app.edit_inputs(|inputs| inputs.settings.set(flag, &text))
    });
    let form = move || {
        flags.with(|_| ());
        let specs = specs.get_untracked();
        (!specs.is_empty())
            .then(|| view! { <h2>"Matching"</h2> <Form specs settings set fold="Choose and match samples" /> })
    };
    let report = move || {
        let mut findings = app.loading.result.read().as_ref()?.1.matching.clone()?;
        // It already stands at the top of the screen.
        findings.headline.clear();
        Some(view! { <FindingsView findings /> })
    };
    view! { {form} {report} }
}
