//! The box that finds any drug, gene or sample.

use leptos::prelude::*;

use super::state::use_app;
use super::widgets::NameBox;
use crate::analyses::about::about_link;
use crate::analyses::find;
use crate::settings::Source;

#[component]
pub fn Search() -> impl IntoView {
    let app = use_app();
    let take = Callback::new(move |name: String| app.follow(&about_link(&name)));
    view! {
        <div class="search" role="search" hidden=move || app.study.read().is_err()>
            <label class="unseen" for="search">"Find a drug, gene or sample"</label>
            <NameBox id="search" flag="search" entry=find(&about_link("").command) source=Source::Own prompt="Drug, gene or sample" take />
        </div>
    }
}
