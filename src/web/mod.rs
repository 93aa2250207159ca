//! What only a browser has: Web Workers, Blobs and downloads.

pub mod files;
mod launch;
mod pool;
mod protocol;
pub mod storage;
mod store;
pub mod worker;

pub use pool::Workers;
use wasm_bindgen::{JsCast, JsValue};

use crate::Error;

impl From<JsValue> for Error {
    fn from(thrown: JsValue) -> Self {
        let message = thrown.dyn_ref::<js_sys::Error>().map(|error| String::from(error.message()));
        Self::new(message.or_else(|| thrown.as_string()).unwrap_or_else(|| "The browser refused.".into()))
    }
}
