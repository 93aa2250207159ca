//! One analysis on screen: its form, its progress and its findings.

use std::sync::Arc;

use leptos::prelude::*;

use super::route::Page;
use super::runner::{Runner, SharedEngine, Status};
use super::state::{App, use_app};
use super::widgets::{FindingsView, Form, StatusView};
use crate::Result;
use crate::analyses::load::Inputs;
use crate::analyses::{Entry, Findings, project};
use crate::settings::Settings;
use crate::text::without_flags;

#[derive(Clone, Copy)]
pub struct Panel {
    pub entry: Entry,
    pub runner: Runner<Shown>,
}

/// A result, with the data that it was made from.
pub struct Shown {
    pub outcome: Arc<project::Outcome>,
    pub inputs: Inputs,
    /// False for the early findings of a run that has not ended.
    pub complete: bool,
}

impl Panel {
    pub fn new(entry: Entry, engine: SharedEngine) -> Self {
        Self { entry, runner: Runner::new(engine) }
    }

    pub fn own_settings(self, all: &Settings) -> Settings {
        let fields = (self.entry.fields)();
        let changed = fields
            .iter()
            .filter_map(|field| Some((field.flag, all.get(field.flag).filter(|text| *text != field.text)?)));
        changed.fold(Settings::default(), |own, (flag, text)| own.with(flag, text))
    }

    /// Says what is lacking, if the analysis cannot run.
    pub fn readiness(self, app: App) -> Result<()> {
        app.study.with(|study| (self.entry.needs)(study.as_ref().map_err(Clone::clone)?))
    }

    pub fn run(self, app: App, settings: Settings) {
        let Ok(study) = app.study.get_untracked() else { return };
        let settings = self.own_settings(&settings);
        let (inputs, used) = (app.inputs().get_untracked(), settings.clone());
        let shown = move |findings, complete| {
            let outcome = Arc::new(project::Outcome::new(self.entry.command, used.clone(), findings));
            Shown { outcome, inputs: inputs.clone(), complete }
        };
        let early = shown.clone();
        self.runner.start_with(
            app.loading.activity.holds(),
            |job, show| job.on_preview(move |findings: &Findings| show(early(findings.clone(), false))),
            async move |job| Ok(shown((self.entry.run)(job, &study, &settings).await?, true)),
        );
    }

    /// Whether the findings on show were made from other data or other settings than these.
    pub fn is_stale(self, app: App, settings: &Settings) -> bool {
        self.runner.result.read().as_ref().is_some_and(|shown| {
            *app.inputs().read() != shown.inputs
                || self.own_settings(&shown.outcome.settings) != self.own_settings(settings)
        })
    }
}

#[component]
pub fn PanelView(panel: Panel) -> impl IntoView {
    let app = use_app();
    let Panel { entry, runner } = panel;
    let lacking = Memo::new(move |_| panel.readiness(app).err());
    let settings = Memo::new(move |_| panel.own_settings(&app.settings.read()));
    let stale = Memo::new(move |_| panel.is_stale(app, &settings.read()));
    let run = move || panel.run(app, app.settings.get_untracked());
    if entry.live {
        Effect::new(move || {
            settings.with(|_| app.study.with(|_| ()));
            let settled = untrack(|| {
                !stale.get() && runner.result.read().is_some() && *runner.activity.status.read() == Status::Idle
            });
            if lacking.read().is_none() && !settled {
                run();
            }
        });
    }
    let on_submit = move |event: leptos::ev::SubmitEvent| {
        event.prevent_default();
        run();
    };
    let refusal = move || {
        lacking.get().map(|error| {
            view! { <p class="message">{without_flags(error)} " " <a href=Page::Data.address()>"Go to Data"</a></p> }
        })
    };
    let set = Callback::new(move |(flag, text): (&'static str, String)| {
        app.settings.update(|settings| settings.set(flag, &text))
    });
    view! {
        <section class="panel" data-command=entry.command>
            <h1 class="unseen">{entry.title}</h1>
            <p class="summary">{entry.summary}</p>
            {refusal}
            <form class="run" on:submit=on_submit hidden=move || lacking.read().is_some() novalidate>
                <Form specs=(entry.fields)() settings=app.settings set entry>
                    <button type="submit" class="primary" hidden=entry.live>
                        {move || if runner.result.read().is_some() { "Run again" } else { "Run" }}
                    </button>
                </Form>
            </form>
            <Outcome panel stale />
        </section>
    }
}

/// A panel's progress or error, and its findings.
#[component]
pub fn Outcome(panel: Panel, stale: Memo<bool>) -> impl IntoView {
    let Runner { activity, result } = panel.runner;
    let running = Memo::new(move |_| activity.is_running());
    let complete = move || result.read().as_ref().is_some_and(|shown| shown.complete);
    let caveat = move || match (running.get() || result.read().is_none(), stale.get(), complete()) {
        (false, true, _) => Some("These results are out of date: the data or the settings have changed since."),
        (false, false, false) => Some("These are early results. The run was stopped before it had checked them."),
        _ => None,
    };
    let state = move || match (&*activity.status.read(), stale.get(), complete()) {
        (Status::Running { .. }, ..) => "running",
        (Status::Failed(_), ..) => "failed",
        (_, true, _) => "stale",
        (Status::Idle, _, true) => "done",
        _ => "idle",
    };
    view! {
        <div class="outcome" data-state=state data-seconds=move || activity.seconds.get()>
            <StatusView activity />
            {move || caveat().map(|text| view! { <p class="message warning" role="status">{text}</p> })}
            <div class:stale=stale>
                {move || result.get().map(|shown| view! { <FindingsView findings=shown.outcome.findings.clone() /> })}
            </div>
            <p class="took" hidden=move || state() != "done">
                {move || match activity.seconds.get() {
                    0.0 => "Reopened as it was saved.".into(),
                    seconds => format!("Computed on this device in {:.2} s.", seconds.max(0.01)),
                }}
            </p>
        </div>
    }
}
