//! What is kept on this device: small preferences, and work in IndexedDB.
//!
//! A kept work is a note and some pieces, each a project file. Its records have the keys `[id, name]`.

use idb::builder::ObjectStoreBuilder;
use idb::{Database, KeyRange, ObjectStore, Transaction, TransactionMode};
use js_sys::Array;
use leptos::prelude::window;
use serde::{Deserialize, Serialize};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::Blob;

use crate::order::Order;
use crate::{Error, Result, fail};

const NOTES: &str = "notes";
const PIECES: &str = "pieces";

/// A word in the browser's storage. Where storage is switched off, there is simply none.
pub struct Preference {
    pub key: &'static str,
    /// Whether it goes when the tab is closed.
    pub of_tab: bool,
}

impl Preference {
    fn storage(&self) -> Option<web_sys::Storage> {
        if self.of_tab { window().session_storage() } else { window().local_storage() }.ok()?
    }

    pub fn get(&self) -> Option<String> {
        self.storage()?.get_item(self.key).ok()?
    }

    pub fn set(&self, text: &str) {
        let _ = self.storage().map(|storage| storage.set_item(self.key, text));
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Note {
    pub id: String,
    /// New with every write, so that a tab can tell when another has written.
    pub revision: String,
    pub title: String,
    /// Milliseconds since 1970.
    pub time: f64,
}

impl From<idb::Error> for Error {
    fn from(error: idb::Error) -> Self {
        Self::new(error.to_string())
    }
}

pub struct Kept(Database);

impl Kept {
    pub async fn open() -> Result<Self> {
        let database = Database::builder("markerlens").version(1);
        Ok(Self(
            [NOTES, PIECES]
                .map(ObjectStoreBuilder::new)
                .into_iter()
                .fold(database, |all, store| all.add_object_store(store))
                .build()
                .await?,
        ))
    }

    /// The newest first.
    pub async fn notes(&self) -> Result<Vec<Note>> {
        let (_transaction, notes, _) = self.begin(TransactionMode::ReadOnly)?;
        let mut notes: Vec<Note> = notes.get_all(None, None)?.await?.into_iter().filter_map(read_note).collect();
        notes.order_by(|a, b| b.time.total_cmp(&a.time));
        Ok(notes)
    }

    /// A work's note and its pieces, as they stood at one moment.
    pub async fn read(&self, id: &str) -> Result<Option<(Note, Vec<Blob>)>> {
        let (_transaction, notes, pieces) = self.begin(TransactionMode::ReadOnly)?;
        let Some(note) = notes.get(JsValue::from(id))?.await?.and_then(read_note) else { return Ok(None) };
        let pieces = pieces.get_all(Some(pieces_of(id)?.into()), None)?.await?;
        Ok(Some((note, pieces.into_iter().map(JsCast::unchecked_into).collect())))
    }

    /// Makes all of these changes or none; a piece of `None` is deleted. False if the work is no longer at `last`.
    pub async fn write(&self, note: &Note, last: Option<&Note>, changes: &[(String, Option<Blob>)]) -> Result<bool> {
        let (transaction, notes, pieces) = self.begin(TransactionMode::ReadWrite)?;
        let id = JsValue::from(&note.id);
        if notes.get(id.clone())?.await?.and_then(read_note).as_ref() != last {
            return Ok(false);
        }
        for (name, piece) in changes {
            let key = JsValue::from(Array::of2(&id, &name.into()));
            match piece {
                Some(blob) => drop(pieces.put(blob, Some(&key))?.await?),
                None => pieces.delete(key)?.await?,
            }
        }
        notes.put(&serde_wasm_bindgen::to_value(note).expect("a note has a JavaScript form"), Some(&id))?.await?;
        finish(transaction).await.map(|()| true)
    }

    /// One work, or with `None` all of them.
    pub async fn forget(&self, id: Option<&str>) -> Result<()> {
        let (transaction, notes, pieces) = self.begin(TransactionMode::ReadWrite)?;
        if let Some(id) = id {
            notes.delete(JsValue::from(id))?.await?;
            pieces.delete(pieces_of(id)?)?.await?;
        } else {
            notes.clear()?.await?;
            pieces.clear()?.await?;
        }
        finish(transaction).await
    }

    fn begin(&self, mode: TransactionMode) -> Result<(Transaction, ObjectStore, ObjectStore)> {
        let transaction = self.0.transaction(&[NOTES, PIECES], mode)?;
        let (notes, pieces) = (transaction.object_store(NOTES)?, transaction.object_store(PIECES)?);
        Ok((transaction, notes, pieces))
    }
}

impl Drop for Kept {
    fn drop(&mut self) {
        self.0.close();
    }
}

fn read_note(value: JsValue) -> Option<Note> {
    serde_wasm_bindgen::from_value(value).ok()
}

/// An array sorts after any string.
fn pieces_of(id: &str) -> Result<KeyRange> {
    Ok(KeyRange::bound(&Array::of1(&id.into()), &Array::of2(&id.into(), &Array::new()), None, None)?)
}

async fn finish(transaction: Transaction) -> Result<()> {
    if !transaction.await?.is_committed() {
        fail!("the browser's storage is full, or refused it");
    }
    Ok(())
}
