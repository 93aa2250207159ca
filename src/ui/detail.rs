//! The pane that a click on a row or a point opens.

use leptos::ev::KeyboardEvent;
use leptos::html::Aside;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use super::panel::{Outcome, Panel};
use super::state::use_app;
use crate::settings::Link;

#[component]
pub fn Detail() -> impl IntoView {
    let app = use_app();
    let command = Memo::new(move |_| app.router.detail.read().as_ref().map(|link| link.command.clone()));
    move || command.get().and_then(|command| app.panel(&command)).map(|panel| view! { <Pane panel /> })
}

#[component]
fn Pane(panel: Panel) -> impl IntoView {
    let app = use_app();
    let settings = Memo::new(move |_| {
        let mut settings = app.settings.get();
        app.router.detail.read().iter().for_each(|link: &Link| settings.apply(link));
        panel.own_settings(&settings)
    });
    Effect::new(move || if app.study.read().is_ok() { panel.run(app, settings.get()) } else { panel.runner.clear() });
    let (pane, opener) = (NodeRef::<Aside>::new(), StoredValue::new_local(document().active_element()));
    pane.on_load(|pane| request_animation_frame(move || drop(pane.focus())));
    on_cleanup(move || panel.runner.clear());
    let close = move || {
        let _ = opener.read_value().as_ref().and_then(JsCast::dyn_ref).map(HtmlElement::focus);
        app.router.show_detail(None);
    };
    let on_key = move |event: KeyboardEvent| {
        if event.key() == "Escape" {
            close();
        }
    };
    view! {
        <aside class="detail" aria-label=panel.entry.title tabindex="-1" node_ref=pane on:keydown=on_key>
            <header>
                <h2>{panel.entry.title}</h2>
                <button on:click=move |_| close()>"Close"</button>
            </header>
            {move || app.study.get().err().map(|error| view! { <p class="message">{error.to_string()}</p> })}
            <Outcome panel stale=Memo::new(move |_| panel.is_stale(app, &settings.read())) />
        </aside>
    }
}
