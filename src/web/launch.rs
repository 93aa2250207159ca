//! Starting workers so that the page's content security policy binds them.
//!
//! A policy in a `<meta>` tag reaches only workers made from a `blob:` address, so the worker's script is fetched and
//! wrapped in one. Its WebAssembly is compiled once, and kept: a worker started later is of the same build as the page.

use js_sys::{Array, WebAssembly};
use leptos::prelude::document;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Url, Worker};

use super::files::{fetch, typed_blob};
use crate::{Error, Result};

/// Rethrowing turns a failed start into the error event that the page listens for.
const START: &str = ";onmessage = (event) => wasm_bindgen({ module_or_path: event.data }).catch(reportError);";

pub struct Launcher {
    script: String,
    module: JsValue,
}

impl Launcher {
    pub async fn fetch() -> Result<Self> {
        let address = |name: &str| {
            let tag = document().query_selector(&format!("meta[name={name}]")).ok().flatten();
            tag.and_then(|tag| tag.get_attribute("content")).ok_or_else(|| Error::new("The page names no worker."))
        };
        let (script, code) = (address("worker-script")?, address("worker-code")?);
        let (script, code) = futures::future::try_join(fetch(&script), fetch(&code)).await?;
        // Unlike `compileStreaming`, this works whatever content type the server gives.
        let module = JsFuture::from(WebAssembly::compile(&JsFuture::from(code.array_buffer()).await?)).await?;
        let script = typed_blob(&Array::of2(&script, &START.into()), "text/javascript");
        Ok(Self { script: Url::create_object_url_with_blob(&script)?, module })
    }

    pub fn launch(&self) -> Result<Worker> {
        let worker = Worker::new(&self.script)?;
        worker.post_message(&self.module)?;
        Ok(worker)
    }
}
