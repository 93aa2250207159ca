//! One file: what it was read as, and the controls to change that.

use leptos::prelude::*;

use crate::analyses::load::{Card, CardSummary};
use crate::jobs::FileRef;
use crate::settings::Settings;
use crate::text::{number, without_flags};
use crate::ui::state::use_app;
use crate::ui::widgets::{Form, download_file};

#[component]
pub fn FileCard(file: FileRef) -> impl IntoView {
    let (app, key) = (use_app(), file.key);
    let card = Memo::new(move |_| -> Option<Card> {
        let read = app.loading.result.get()?;
        read.1.cards.get(read.0.files.iter().position(|input| input.file.key == key)?).cloned()
    });
    let settings = Signal::derive(move || {
        app.inputs()
            .read()
            .files
            .iter()
            .find(|input| input.file.key == key)
            .map_or_else(Settings::default, |input| input.settings.clone())
    });
    let set = Callback::new(move |(flag, text): (&'static str, String)| {
        app.edit_inputs(|inputs| {
            inputs
                .files
                .iter_mut()
                .filter(|input| input.file.key == key)
                .for_each(|input| input.settings.set(flag, &text))
        });
    });
    let (specs, unfolded) = (Memo::new(move |_| card.get().map(|card| card.fields)), RwSignal::new(false));
    let remove = move |_| app.edit_inputs(|inputs| inputs.files.retain(|input| input.file.key != key));
    let (name, size) = (file.name.clone(), size(file.size));
    view! {
        <article class="card" class:problem=move || card.read().as_ref().is_some_and(|card| card.summary.problem.is_some())>
            <header>
                <h3>{name.clone()}</h3>
                <small>{size}</small>
                <button class="quiet" aria-label=format!("Download {name}") on:click=move |_| download_file(app, &file)>"Download"</button>
                <button class="quiet" aria-label=format!("Remove {name}") on:click=remove>"Remove"</button>
            </header>
            {move || card.get().map(|card| summary(card.summary))}
            {move || specs.get().map(|specs| view! { <Form specs settings set fold="How it is read" unfolded in_force=true /> })}
        </article>
    }
}

fn summary(summary: CardSummary) -> impl IntoView {
    let CardSummary { description, preview, notes, problem } = summary;
    let (no_preview, no_notes) = (preview.is_empty(), notes.is_empty());
    let row = |cells: Vec<String>| view! { <tr>{cells.into_iter().map(|cell| view! { <td>{cell}</td> }).collect_view()}</tr> };
    view! {
        <p class="description">{description}</p>
        {problem.map(|problem| view! { <p class="message warning" role="status">{without_flags(problem)}</p> })}
        <div class="preview" hidden=no_preview>
            <table aria-label="The start of the file">
                <tbody>{preview.into_iter().map(row).collect_view()}</tbody>
            </table>
        </div>
        <ul class="notes" hidden=no_notes>{notes.into_iter().map(|note| view! { <li>{note}</li> }).collect_view()}</ul>
    }
}

fn size(bytes: u64) -> String {
    match bytes as f64 {
        bytes if bytes < 1e6 => format!("{:.0} kB", (bytes / 1e3).ceil()),
        bytes => format!("{} MB", number(bytes / 1e6)),
    }
}
