//! The Report screen: what has been found, and the ways to keep it.

use leptos::prelude::*;
use web_sys::HtmlInputElement;

use super::offers::WHO_CAN_READ;
use super::work::{Piece, holds, open_project, project_blob};
use crate::analyses::Place;
use crate::analyses::project::EXTENSION;
use crate::analyses::report::report;
use crate::ui::panel::Panel;
use crate::ui::route::Page;
use crate::ui::runner::Runner;
use crate::ui::state::use_app;
use crate::ui::widgets::{FindingsView, StatusView, download_file};
use crate::web::files::{download, listed};

#[component]
pub fn ReportScreen() -> impl IntoView {
    let app = use_app();
    let writing = app.writing;
    let save = move |_| {
        let pieces = Piece::all(app);
        writing.start_with(
            holds(app),
            |job, _| job,
            async move |job| {
                download(&format!("study.{EXTENSION}"), [project_blob(app, job, &Piece::joined(&pieces)).await?]);
                app.device.exported.set(pieces);
                Ok(())
            },
        );
    };
    let loaded = move || app.loading.result.get().filter(|read| read.0 == *app.inputs().read());
    let write_report = move |_| {
        let (Some(read), work) = (loaded(), Piece::joined(&Piece::all(app))) else { return };
        let held = [holds(app), app.loading.activity.holds()].concat();
        writing.start_with(
            held,
            |job, _| job,
            async move |job| report(job, &work, &read.1).await.map(|file| download_file(app, &file)),
        );
    };
    let open = move |event| {
        let input = event_target::<HtmlInputElement>(&event);
        listed(input.files()).into_iter().for_each(|file| open_project(app, file.name(), file.into()));
        input.set_value("");
    };
    view! {
        <section class="data report">
            <h1>"Report"</h1>
            <StatusView activity=writing.activity />
            <StatusView activity=app.adding.activity />
            <div class="ways">
                <article class="card">
                    <h2>"Report"</h2>
                    <p>"One page to print or share: findings, figures, tables, methods, citations and the inputs' checksums."</p>
                    <button class="primary" disabled=move || loaded().is_none() on:click=write_report>"Download the report"</button>
                </article>
                <article class="card">
                    <h2>"Project"</h2>
                    <p>"One file with your data, settings and results, which reopens without computing. Share it as you would the data."</p>
                    <div class="buttons">
                        <button disabled=move || !app.has_files() on:click=save>"Save the project"</button>
                        <label class="button">"Open one" <input type="file" class="unseen" name="project" on:change=open /></label>
                    </div>
                </article>
                <OnDevice saving=app.device.saving />
            </div>
            <Results />
        </section>
    }
}

#[component]
fn OnDevice(saving: Runner<()>) -> impl IntoView {
    let app = use_app();
    let keeping = move || app.device.consent.get() == Some(true);
    let state = move || match (keeping(), app.has_files(), app.device.is_kept(), saving.activity.error()) {
        (false, ..) => format!("Your work is not being kept here. {WHO_CAN_READ}"),
        (true, false, ..) => "Your work will be kept in this browser as you go.".into(),
        (true, true, true, _) => "Your work is kept in this browser, and comes back after a reload.".into(),
        (true, true, false, None) => "Keeping your latest changes…".into(),
        (true, true, false, Some(error)) => format!("Your latest changes could not be kept: {error}."),
    };
    let forget = move |_| {
        if window().confirm_with_message("Delete all work kept on this device, and clear this page?") == Ok(true) {
            app.device.decline();
            app.clear();
            app.device.forget(app, None);
        }
    };
    view! {
        <article class="card device">
            <h2>"This device"</h2>
            <p role="status">{state}</p>
            <div class="buttons">
                <button hidden=keeping on:click=move |_| app.device.agree()>"Keep my work here"</button>
                <button on:click=forget>"Forget my data"</button>
            </div>
        </article>
    }
}

#[component]
fn Results() -> impl IntoView {
    let app = use_app();
    let line = move |panel: Panel| {
        let shown = panel.runner.result.get().filter(|_| panel.entry.place != Place::Detail)?;
        let left_out = !shown.complete || shown.inputs != *app.inputs().read();
        Some(view! {
            <li>
                <a href=Page::Analysis(panel.entry.command).address()>{panel.entry.title}</a>
                {left_out.then(|| view! { " " <span class="badge caution">"left out until it is run again"</span> })}
                <p>{shown.outcome.findings.headline.clone()}</p>
            </li>
        })
    };
    let lines = move || {
        let lines: Vec<_> = app.panels.get_value().into_iter().filter_map(line).collect();
        if lines.is_empty() {
            view! { <p class="summary">"None yet. Each analysis that you run is listed here, and goes in the report and the project."</p> }.into_any()
        } else {
            view! { <ul class="results">{lines}</ul> }.into_any()
        }
    };
    let leftovers = move || {
        let show = |shown: &std::sync::Arc<crate::ui::panel::Shown>| {
            view! {
                <details class="second">
                    <summary>{format!("Also in the project: {}", shown.outcome.command)}</summary>
                    <FindingsView findings=shown.outcome.findings.clone() />
                </details>
            }
        };
        app.leftovers
            .result
            .get()
            .map(|all| all.iter().filter(|shown| shown.inputs == *app.inputs().read()).map(show).collect_view())
    };
    view! { <h2>"Results"</h2> {lines} {leftovers} }
}
