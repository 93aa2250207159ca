//! The messages between the page and a worker.

use js_sys::{Array, Uint8Array};
use serde::{Deserialize, Serialize};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::Blob;

use crate::Result;
use crate::jobs::Key;

#[derive(Serialize, Deserialize)]
pub struct Order {
    pub key: Key,
    #[serde(with = "serde_bytes")]
    pub task: Vec<u8>,
    /// What the page's store has gained, or with `None` lost, since this worker's last order.
    pub news: Vec<(Key, Option<Payload>)>,
}

#[derive(Serialize, Deserialize)]
pub enum Report {
    Ready,
    Output(Key, Payload),
    Progress(f64),
    Finished(Result<()>),
    Panicked(String),
}

/// The bytes of a stored value or a file.
#[derive(Clone, Serialize, Deserialize)]
pub enum Payload {
    /// Copied to every worker, which for a few bytes is quicker than reading a Blob.
    Small(#[serde(with = "serde_wasm_bindgen::preserve")] Uint8Array),
    /// Only a handle travels. A worker reads the bytes if it needs them.
    Large(#[serde(with = "serde_wasm_bindgen::preserve")] Blob),
}

impl Payload {
    const MOST_SMALL: usize = 16 << 10;

    #[expect(unsafe_code, reason = "a copy of a large value would stay in memory until the next garbage collection")]
    pub fn new(bytes: &[u8]) -> Self {
        if bytes.len() <= Self::MOST_SMALL {
            return Self::Small(Uint8Array::from(bytes));
        }
        // SAFETY: the Blob copies the view at once, and nothing is allocated in wasm memory before it does.
        Self::Large(blob_of(&unsafe { Uint8Array::view(bytes) }))
    }

    pub fn blob(&self) -> Blob {
        match self {
            Self::Small(array) => blob_of(array),
            Self::Large(blob) => blob.clone(),
        }
    }
}

fn blob_of(array: &Uint8Array) -> Blob {
    Blob::new_with_u8_array_sequence(&Array::of1(array)).expect("any bytes make a Blob")
}

pub fn pack(message: &impl Serialize) -> JsValue {
    serde_wasm_bindgen::to_value(message).expect("every message has a JavaScript form")
}

pub fn unpack<T: serde::de::DeserializeOwned>(event: JsValue) -> T {
    let data = event.unchecked_into::<web_sys::MessageEvent>().data();
    serde_wasm_bindgen::from_value(data).expect("the page and its workers are of one build")
}
