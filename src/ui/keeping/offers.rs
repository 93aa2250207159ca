//! Asking whether to keep work on this device, and offering what has been kept.

use leptos::prelude::*;

use crate::ui::state::use_app;
use crate::web::storage::{Kept, Note};

pub const WHO_CAN_READ: &str = "Anyone who uses this browser profile could then open it, and so could other sites at the same \
                                address, such as the same account's other GitHub Pages. Say no on a shared machine.";

/// Asked once, when there is first something to keep.
#[component]
pub fn Consent() -> impl IntoView {
    let app = use_app();
    let due = Memo::new(move |_| app.has_files() && app.device.consent.read().is_none());
    let question = move || {
        view! {
            <div class="consent" role="group" aria-label="Keeping your work">
                <p><strong>"Keep your work on this device, so that it survives a reload? "</strong> {WHO_CAN_READ}</p>
                <button on:click=move |_| app.device.agree()>"Keep it"</button>
                <button on:click=move |_| app.device.decline()>"No"</button>
            </div>
        }
    };
    move || due.get().then(question)
}

#[component]
pub fn KeptWorks() -> impl IntoView {
    let app = use_app();
    let notes = LocalResource::new(move || {
        app.device.listing.track();
        // Opening the database would create it, so that waits until the user has been asked.
        let asked = app.device.consent.read().is_some();
        async move { if asked { Kept::open().await.ok()?.notes().await.ok() } else { None } }
    });
    let offer = move |Note { id, title, time, .. }| {
        let when: String = js_sys::Date::new(&wasm_bindgen::JsValue::from_f64(time))
            .to_locale_string("default", &js_sys::Object::new())
            .into();
        let id = StoredValue::new(id);
        let delete = move |_| {
            if window().confirm_with_message("Delete this work from this device?") == Ok(true) {
                app.device.forget(app, Some(id.get_value()));
            }
        };
        view! {
            <button on:click=move |_| app.device.reopen(app, id.get_value())>"Reopen"</button>
            <span>{format!("{title}, kept {when}. ")} <button class="link" on:click=delete>"Delete"</button></span>
        }
    };
    move || {
        let notes = notes.get().flatten().filter(|notes| !notes.is_empty())?;
        Some(
            view! { <h2>"Kept on this device"</h2> <div class="examples kept">{notes.into_iter().map(offer).collect_view()}</div> },
        )
    }
}
