//! Any analysis's findings.

use leptos::prelude::*;

use super::figure::FigureView;
use super::table::TableWidget;
use crate::analyses::{Findings, Part};
use crate::jobs::FileRef;
use crate::settings::Link;
use crate::text::without_flags;
use crate::ui::state::{App, use_app};
use crate::web::files::download;

pub fn download_file(app: App, file: &FileRef) {
    match app.workers.get_value().blob(file) {
        Ok(blob) => download(&file.name, [blob]),
        Err(error) => app.notice.set(Some(error.to_string())),
    }
}

#[component]
pub fn FindingsView(findings: Findings) -> impl IntoView {
    let app = use_app();
    let headline =
        (!findings.headline.is_empty()).then(|| view! { <p class="headline">{findings.headline.clone()}</p> });
    view! { <div class="findings">{headline} {findings.parts.into_iter().map(|one| part(app, one)).collect_view()}</div> }
}

fn part(app: App, part: Part) -> AnyView {
    match part {
        Part::Heading(text) => view! { <h2>{text}</h2> }.into_any(),
        Part::Text(text) => view! { <p class="text">{without_flags(text)}</p> }.into_any(),
        Part::Warning(text) => view! { <p class="message warning">{without_flags(text)}</p> }.into_any(),
        Part::Facts(facts) => {
            let fact = |(label, value): (String, String)| view! { <div class:long={value.len() > 16}><dt>{label}</dt><dd>{value.clone()}</dd></div> };
            view! { <dl class="facts">{facts.into_iter().map(fact).collect_view()}</dl> }.into_any()
        }
        Part::Figure(figure) => view! { <FigureView figure /> }.into_any(),
        Part::Table(table) => view! { <TableWidget table /> }.into_any(),
        Part::File(label, file) => {
            let name = file.name.clone();
            view! { <div class="buttons"><button data-file=name on:click=move |_| download_file(app, &file)>"Download: " {label}</button></div> }.into_any()
        }
        Part::Links(links) => {
            let button = move |(label, link): (String, Link)| view! { <button on:click=move |_| app.follow(&link)>{label}</button> };
            view! { <div class="buttons">{links.into_iter().map(button).collect_view()}</div> }.into_any()
        }
    }
}
