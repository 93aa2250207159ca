//! A text box that suggests names from the data.

use leptos::ev::KeyboardEvent;
use leptos::prelude::*;
use web_sys::HtmlInputElement;

use crate::analyses::{Entry, suggest};
use crate::settings::Source;
use crate::ui::runner::Runner;
use crate::ui::state::use_app;

#[component]
pub fn NameBox(
    #[prop(into)] id: String,
    flag: &'static str,
    /// The analysis that is asked when the source is `Own`.
    entry: Option<Entry>,
    source: Source,
    /// With none, the box empties after each name that it hands to `take`.
    #[prop(optional_no_strip)]
    value: Option<Memo<String>>,
    prompt: &'static str,
    take: Callback<String>,
) -> impl IntoView {
    let app = use_app();
    let (list, names) = (format!("{id}-names"), Runner::<Vec<String>>::new(app.engine));
    let look_up = move |typed: String| {
        let (Ok(study), settings) = (app.study.get_untracked(), app.settings.get_untracked()) else { return };
        let work = async move |job: &_| suggest(job, &study, (entry, &settings), source, &typed).await;
        names.start_with(app.loading.activity.holds(), |job, _| job, work);
    };
    Effect::new(move || app.study.with(|_| names.clear()));
    let commit = move |input: HtmlInputElement| {
        let name = input.value();
        if value.is_none() {
            input.set_value("");
        }
        if value.is_some() || !name.trim().is_empty() {
            take.run(name);
        }
    };
    let on_key = move |event: KeyboardEvent| {
        if event.key() == "Enter" && value.is_none() {
            event.prevent_default();
            commit(event_target(&event));
        }
    };
    let options = move || {
        names.result.get().map(|names| names.iter().map(|name| view! { <option value=name.clone() /> }).collect_view())
    };
    view! {
        <input
            type="text"
            id=id
            name=flag
            autocomplete="off"
            spellcheck="false"
            placeholder=prompt
            list=list.clone()
            prop:value=move || value.map(|value| value.get()).unwrap_or_default()
            on:focus=move |event| look_up(event_target_value(&event))
            on:input=move |event| look_up(event_target_value(&event))
            on:keydown=on_key
            on:change=move |event| commit(event_target(&event))
        />
        <datalist id=list>{options}</datalist>
    }
}
