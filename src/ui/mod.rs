//! The page. It draws any analysis from its fields and its findings, and knows none by name.

mod data;
mod detail;
mod keeping;
mod panel;
mod route;
mod runner;
mod search;
mod shell;
mod state;
mod theme;
mod tutorial;
mod widgets;

use leptos::prelude::*;

pub fn mount() {
    let Some(notice) = document().get_element_by_id("starting") else { return };
    notice.remove();
    std::panic::set_hook(Box::new(|panic| {
        let (page, message) =
            (document(), format!("Markerlens stopped on an internal error. Reload the page. ({panic})"));
        if let (Ok(notice), Some(body)) = (page.create_element("p"), page.body()) {
            notice.set_id("stopped");
            notice.set_text_content(Some(&message));
            let _ = notice.set_attribute("role", "alert").and(body.append_child(&notice));
        }
    }));
    leptos::mount::mount_to_body(shell::Shell);
}
