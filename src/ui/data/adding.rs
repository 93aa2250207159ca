//! The ways in for a file: chosen, dropped or pasted.

use leptos::ev::{self, ClipboardEvent, DragEvent, Event};
use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::{Blob, File, HtmlElement, HtmlInputElement};

use crate::Error;
use crate::analyses::load::{InputFile, unpack};
use crate::analyses::project::is_project;
use crate::ui::keeping::open_project;
use crate::ui::route::Page;
use crate::ui::state::{App, use_app};
use crate::web::files::{dropped, listed, text_blob};

fn named(files: Vec<File>) -> Vec<(String, Blob)> {
    files.into_iter().map(|file| (file.name(), file.into())).collect()
}

/// A file of the same name and size as one that is loaded takes its place.
pub fn add_files(app: App, files: Vec<(String, Blob)>, second: bool) {
    if let Some((name, project)) = files.iter().find(|(name, _)| is_project(name)).cloned() {
        app.router.go(Page::Data);
        if files.len() > 1 {
            return app.notice.set(Some(format!("{name} is a project. Open it by itself, and then add other files.")));
        }
        return open_project(app, name, project);
    }
    if files.is_empty() {
        return;
    }
    // Files that an earlier drop is still bringing in join these, as the new job takes its place.
    let mut arriving = if untrack(|| app.adding.activity.is_running()) { app.arriving.get_value() } else { Vec::new() };
    arriving.extend(files.into_iter().map(|(name, blob)| (app.workers.get_value().add_file(&name, blob), second)));
    app.arriving.set_value(arriving.clone());
    app.router.go(Page::Data);
    app.adding.start(async move |job| {
        let (mut added, mut refusals) = (Vec::new(), Vec::new());
        for ((file, _held), second) in &arriving {
            match unpack(job, file.clone(), *second).await {
                Ok(inputs) => added.extend(inputs),
                Err(error) => refusals.push(error.to_string()),
            }
        }
        let identity = |input: &InputFile| (input.file.name.clone(), input.file.size, input.second);
        app.edit_inputs(|inputs| {
            inputs.files.retain(|old| added.iter().all(|new| identity(new) != identity(old)));
            inputs.files.extend(added);
        });
        app.arriving.write_value().retain(|((file, _), _)| arriving.iter().all(|((done, _), _)| done != file));
        if refusals.is_empty() { Ok(()) } else { Err(Error::new(refusals.join("\n"))) }
    });
}

fn add_dropped(app: App, event: &DragEvent, second: bool) {
    event.prevent_default();
    event.stop_propagation();
    let Some(files) = event.data_transfer().as_ref().map(dropped) else { return };
    spawn_local(async move {
        match files.await {
            Ok(files) => add_files(app, named(files), second),
            Err(error) => app.notice.set(Some(error.to_string())),
        }
    });
}

/// A file dropped anywhere is taken, or the browser would leave the page to show it.
pub fn accept_drops_and_pastes(app: App) {
    window_event_listener(ev::dragover, |event| event.prevent_default());
    window_event_listener(ev::drop, move |event| add_dropped(app, &event, false));
    let pastes = StoredValue::new(0);
    window_event_listener(ev::paste, move |event: ClipboardEvent| {
        let typing = event_target::<HtmlElement>(&event).matches("textarea, input:not([type=file])").unwrap_or(false);
        let Some(clipboard) =
            event.clipboard_data().filter(|_| !typing && app.router.page.get_untracked() == Page::Data)
        else {
            return;
        };
        // A spreadsheet puts a picture of the cells on the clipboard too, so text comes first.
        let text = clipboard.get_data("text/plain").unwrap_or_default();
        if text.trim().contains('\n') {
            pastes.update_value(|pastes| *pastes += 1);
            add_files(
                app,
                vec![(format!("Pasted table {}", pastes.get_value()), text_blob(&text, "text/plain"))],
                false,
            );
        } else {
            add_files(app, named(listed(clipboard.files())), false);
        }
    });
}

#[component]
pub fn DropZone(second: bool) -> impl IntoView {
    let (app, over) = (use_app(), RwSignal::new(false));
    let on_choice = move |event: Event| {
        let input = event_target::<HtmlInputElement>(&event);
        add_files(app, named(listed(input.files())), second);
        // Or choosing the same file again would do nothing.
        input.set_value("");
    };
    let on_drop = move |event: DragEvent| {
        over.set(false);
        add_dropped(app, &event, second);
    };
    view! {
        <label class="drop" class:over=over on:dragover=move |_| over.set(true) on:dragleave=move |_| over.set(false) on:drop=on_drop>
            <input type="file" multiple class="unseen" name=if second { "second-files" } else { "files" } on:change=on_choice />
            <strong>"Drop files here, or " <span class="link">"choose them"</span></strong>
            <small>
                {if second { "They form the second cohort." } else { "CSV, TSV, Excel, GCT, MAF or GMT, zipped or not, or a saved project. You can also paste from a spreadsheet." }}
            </small>
        </label>
    }
}
