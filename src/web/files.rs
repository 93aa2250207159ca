//! Files into and out of the page.

use std::time::Duration;

use js_sys::{Array, Promise};
use leptos::prelude::{document, set_timeout, window};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    Blob, BlobPropertyBag, CanvasRenderingContext2d, DataTransfer, File, FileList, FileSystemDirectoryEntry,
    FileSystemEntry, FileSystemFileEntry, HtmlAnchorElement, HtmlCanvasElement, HtmlImageElement, Response, Url,
};

use crate::order::Order;
use crate::{Error, Result, fail};

/// A dropped folder with more files than this was dropped by mistake.
const MOST_FILES: usize = 200;

/// `parts` are Blobs, byte arrays or strings.
pub fn typed_blob(parts: &Array, media_type: &str) -> Blob {
    let options = BlobPropertyBag::new();
    options.set_type(media_type);
    Blob::new_with_blob_sequence_and_options(parts, &options).expect("any parts make a Blob")
}

pub fn text_blob(text: &str, media_type: &str) -> Blob {
    typed_blob(&Array::of1(&text.into()), media_type)
}

/// One of the site's own files.
pub async fn fetch(address: &str) -> Result<Blob> {
    let response: Response = JsFuture::from(window().fetch_with_str(address)).await?.unchecked_into();
    if !response.ok() {
        fail!("{address} could not be fetched: status {}", response.status());
    }
    Ok(JsFuture::from(response.blob()?).await?.unchecked_into())
}

/// An address for a Blob, which is freed when this is dropped.
pub struct BlobAddress(String);

impl BlobAddress {
    pub fn new(blob: &Blob) -> Self {
        Self(Url::create_object_url_with_blob(blob).expect("any Blob has an address"))
    }

    pub fn of_svg(svg: &str) -> Self {
        Self::new(&text_blob(svg, "image/svg+xml"))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl Drop for BlobAddress {
    fn drop(&mut self) {
        let _ = Url::revoke_object_url(&self.0);
    }
}

pub fn download(name: &str, pieces: impl IntoIterator<Item = Blob>) {
    let address = BlobAddress::new(&typed_blob(&pieces.into_iter().collect(), "application/octet-stream"));
    let anchor: HtmlAnchorElement = element("a");
    anchor.set_href(address.as_str());
    anchor.set_download(name);
    anchor.click();
    // Some browsers open the address only after asking where to save.
    set_timeout(move || drop(address), Duration::from_secs(120));
}

fn element<T: JsCast>(tag: &str) -> T {
    document().create_element(tag).expect("the tag is valid").unchecked_into()
}

/// An SVG as a PNG of this size in pixels.
pub async fn rasterise(svg: &str, (width, height): (u32, u32)) -> Result<Blob> {
    let (address, image, canvas): (_, HtmlImageElement, HtmlCanvasElement) =
        (BlobAddress::of_svg(svg), element("img"), element("canvas"));
    image.set_src(address.as_str());
    JsFuture::from(image.decode()).await?;
    canvas.set_width(width);
    canvas.set_height(height);
    let too_large = || Error::new("The figure is too large for a PNG here. Download the SVG.");
    let context: CanvasRenderingContext2d = canvas.get_context("2d")?.ok_or_else(too_large)?.unchecked_into();
    context.draw_image_with_html_image_element_and_dw_and_dh(&image, 0.0, 0.0, width.into(), height.into())?;
    let png = called_back(|resolve, _| canvas.to_blob(resolve)).await?;
    png.dyn_into().map_err(|_| too_large())
}

pub fn listed(files: Option<FileList>) -> Vec<File> {
    files.map_or_else(Vec::new, |files| (0..files.length()).filter_map(|index| files.get(index)).collect())
}

/// The dropped files, with those inside dropped folders. It must be called while the drop is being handled.
pub fn dropped(transfer: &DataTransfer) -> impl Future<Output = Result<Vec<File>>> + use<> {
    let items = transfer.items();
    let entry = |index| items.get(index)?.webkit_get_as_entry().ok()?;
    let mut entries: Vec<FileSystemEntry> = (0..items.length()).filter_map(entry).collect();
    let mut files = if entries.is_empty() { listed(transfer.files()) } else { Vec::new() };
    async move {
        while let Some(entry) = entries.pop() {
            if entry.is_file() {
                let file: &FileSystemFileEntry = entry.unchecked_ref();
                let found = called_back(|resolve, reject| {
                    file.file_with_callback_and_callback(resolve, reject);
                    Ok(())
                });
                files.push(found.await?.unchecked_into());
            } else {
                entries.extend(
                    children(entry.unchecked_ref()).await?.into_iter().filter(|child| !child.name().starts_with('.')),
                );
            }
            if files.len() > MOST_FILES {
                fail!("That is more than {MOST_FILES} files. Choose the ones that you need.");
            }
        }
        files.order_by_key(File::name);
        Ok(files)
    }
}

async fn children(folder: &FileSystemDirectoryEntry) -> Result<Vec<FileSystemEntry>> {
    let (reader, mut children) = (folder.create_reader(), Vec::new());
    // A reader hands out a folder in batches, and ends with an empty one.
    loop {
        let batch = called_back(|resolve, reject| reader.read_entries_with_callback_and_callback(resolve, reject));
        let batch: Array = batch.await?.unchecked_into();
        if batch.length() == 0 {
            return Ok(children);
        }
        children.extend(batch.iter().map(JsCast::unchecked_into));
    }
}

/// Awaits a function that takes callbacks for success and failure.
fn called_back(call: impl Fn(&js_sys::Function, &js_sys::Function) -> Result<(), JsValue>) -> JsFuture {
    JsFuture::from(Promise::new(&mut |resolve, reject| {
        if let Err(thrown) = call(&resolve, &reject) {
            let _ = reject.call1(&JsValue::NULL, &thrown);
        }
    }))
}
