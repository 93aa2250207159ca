//! Guided lessons on the example. Each stands above the analysis that it is about.

mod lessons;

use leptos::prelude::*;

pub use self::lessons::LESSONS;
use super::data::load_example;
use super::panel::PanelView;
use super::route::Page;
use super::state::use_app;
use super::widgets::StatusView;

/// `number` counts from 1.
#[component]
pub fn Tutorial(number: usize) -> impl IntoView {
    let (app, lesson) = (use_app(), &LESSONS[number - 1]);
    let tab = |(index, other): (usize, &lessons::Lesson)| {
        let current = (index + 1 == number).then_some("page");
        view! { <a href=Page::Lesson(index + 1).address() aria-current=current data-progress="">{format!("{}. {}", index + 1, other.tab)}</a> }
    };
    let data = Memo::new(move |_| (app.has_example(), app.has_files()));
    let settled = move || !app.adding.activity.is_running() && !app.loading.activity.is_running();
    let practice = move || match data.get() {
        (true, _) => app.panel(lesson.command).map(|panel| view! { <PanelView panel /> }).into_any(),
        (false, true) => view! {
            <p class="message" hidden=move || !settled()>
                "The lessons use the example, and your own files are loaded. To keep them, "
                <a href=Page::Lesson(number).address() target="_blank">"open this lesson in a new tab"</a> "."
            </p>
        }
        .into_any(),
        (false, false) => {
            view! { <button class="primary" on:click=move |_| load_example(app)>"Load the example to begin"</button> }
                .into_any()
        }
    };
    let next =
        LESSONS.get(number).map(|next| view! { <a href=Page::Lesson(number + 1).address()>"Next: " {next.title}</a> });
    view! {
        <nav class="tabs" aria-label="Lessons">{LESSONS.iter().enumerate().map(tab).collect_view()}</nav>
        <div class="tutorial">
            <article class="lesson">
                <h1>{lesson.title}</h1>
                {lesson.text.iter().map(|paragraph| view! { <p>{*paragraph}</p> }).collect_view()}
                <h2>"Your task"</h2>
                <ol>{lesson.steps.iter().map(|step| view! { <li>{*step}</li> }).collect_view()}</ol>
                <p><strong>{lesson.question}</strong></p>
                <details class="fold">
                    <summary>"Show the answer"</summary>
                    <p>{lesson.answer}</p>
                    {next}
                </details>
            </article>
            <StatusView activity=app.adding.activity />
            <StatusView activity=app.loading.activity />
            {practice}
        </div>
    }
}
