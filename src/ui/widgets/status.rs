//! A job's progress with its time left and Cancel, or why it stopped.

use leptos::prelude::*;

use crate::text::without_flags;
use crate::ui::runner::{Activity, Status};

#[component]
pub fn StatusView(activity: Activity) -> impl IntoView {
    let running = Memo::new(move |_| activity.is_running());
    let current = move || match activity.status.get() {
        Status::Running { progress, seconds_left } => Some((progress, seconds_left)),
        _ => None,
    };
    let stage = Memo::new(move |_| current().map(|(progress, _)| progress.stage + "…"));
    let bar = move || {
        view! {
            <div class="progress">
                <span role="status">{stage}</span>
                <progress aria-label="Progress" max="1" value=move || current().map(|(progress, _)| progress.fraction) />
                <small>{move || current().and_then(|(_, seconds)| seconds).map(time_left)}</small>
                <button type="button" on:click=move |_| activity.cancel()>"Cancel"</button>
            </div>
        }
    };
    let cancelled = Memo::new(move |_| *activity.status.read() == Status::Cancelled);
    let error = Memo::new(move |_| activity.error());
    view! {
        {move || running.get().then(bar)}
        {move || cancelled.get().then(|| view! { <p class="message" role="status">"Cancelled."</p> })}
        {move || error.get().map(|error| view! { <p class="message error" role="alert">{without_flags(error)}</p> })}
    }
}

fn time_left(seconds: f64) -> String {
    if seconds < 90.0 { format!("{:.0} s left", seconds.ceil()) } else { format!("{:.0} min left", seconds / 60.0) }
}
