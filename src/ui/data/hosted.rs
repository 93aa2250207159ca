//! The datasets that the site's host offers in `examples/manifest.json`.

use std::collections::BTreeMap;

use leptos::prelude::*;
use serde::Deserialize;
use wasm_bindgen_futures::JsFuture;

use crate::analyses::load::unpack;
use crate::settings::Settings;
use crate::ui::state::{App, use_app};
use crate::web::files::fetch;
use crate::{Error, Result};

const MANIFEST: &str = "examples/manifest.json";

#[derive(Clone, Deserialize)]
struct Dataset {
    title: String,
    #[serde(default)]
    description: String,
    /// Each file's name, then the settings of its card.
    files: BTreeMap<String, BTreeMap<String, String>>,
}

async fn datasets() -> Result<Vec<Dataset>> {
    // A site with no manifest, or a browser that is offline, simply has none to offer.
    let Ok(manifest) = fetch(MANIFEST).await else { return Ok(Vec::new()) };
    let parsed = js_sys::JSON::parse(&JsFuture::from(manifest.text()).await?.as_string().unwrap_or_default())?;
    serde_wasm_bindgen::from_value(parsed).map_err(|error| Error::new(error.to_string()))
}

fn load(app: App, dataset: Dataset) {
    app.adding.start(async move |job| {
        let (mut files, mut held) = (Vec::new(), Vec::new());
        for (done, (name, settings)) in dataset.files.iter().enumerate() {
            job.report("Fetching the files", done as f64 / dataset.files.len() as f64);
            let path: Vec<String> = name.split('/').map(|part| js_sys::encode_uri_component(part).into()).collect();
            let (file, hold) =
                app.workers.get_value().add_file(name, fetch(&format!("examples/{}", path.join("/"))).await?);
            held.push(hold);
            for mut input in unpack(job, file, false).await? {
                input.settings = settings.iter().fold(Settings::default(), |all, (flag, text)| all.with(flag, text));
                files.push(input);
            }
        }
        app.edit_inputs(|inputs| inputs.files.extend(files));
        Ok(())
    });
}

#[component]
pub fn HostedExamples() -> impl IntoView {
    let (app, datasets) = (use_app(), LocalResource::new(datasets));
    let offer = move |dataset: Dataset| {
        let (title, description) = (dataset.title.clone(), dataset.description.clone());
        view! { <button on:click=move |_| load(app, dataset.clone())>{title}</button> <span>{description}</span> }
    };
    move || {
        datasets.get().map(|datasets| match datasets {
            Ok(datasets) => datasets.into_iter().map(offer).collect_view().into_any(),
            Err(error) => view! { <p class="message error">{error.within(MANIFEST).to_string()}</p> }.into_any(),
        })
    }
}
