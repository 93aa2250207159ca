//! Light or dark: as the system has it, until the user chooses.

use leptos::prelude::*;

use crate::web::storage::Preference;

const CHOICE: Preference = Preference { key: "markerlens.theme", of_tab: false };

#[derive(Clone, Copy)]
pub struct Theme(RwSignal<bool>);

fn name(dark: bool) -> &'static str {
    if dark { "dark" } else { "light" }
}

impl Theme {
    pub fn new() -> Self {
        let system =
            window().match_media("(prefers-color-scheme: dark)").ok().flatten().is_some_and(|query| query.matches());
        let dark = RwSignal::new(CHOICE.get().map_or(system, |chosen| chosen == name(true)));
        Effect::new(move || {
            let _ = document().document_element().map(|root| root.set_attribute("data-theme", name(dark.get())));
        });
        Self(dark)
    }

    pub fn is_dark(self) -> bool {
        self.0.get()
    }

    pub fn toggle(self) {
        self.0.update(|dark| *dark = !*dark);
        CHOICE.set(name(self.0.get_untracked()));
    }
}
