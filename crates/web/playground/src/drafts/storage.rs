//! Drafts in local storage, each as JSON under `precedent.draft.<random>`.

use std::rc::Rc;

use js_sys::{Math, Object, Reflect};
use serde::{Deserialize, Serialize};
use web_sys::Storage;

use crate::json;

const PREFIX: &str = "precedent.draft.";
pub const VERSION: u32 = 1;

/// Later releases may add keys, and must go on opening this format.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    pub version: u32,
    pub title: String,
    /// Milliseconds since 1970.
    pub saved: u64,
    pub scenario: Option<String>,
    /// With the line endings that it was opened with.
    pub text: Rc<str>,
    /// The key of the draft that this one has just taken over from.
    pub replaces: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StorageError {
    Blocked,
    Full,
}

impl Draft {
    pub fn parse(json: &str) -> Option<Self> {
        json::read(json).filter(|draft: &Self| draft.version == VERSION)
    }
}

fn local_storage() -> Result<Storage, StorageError> {
    gloo::utils::window().local_storage().ok().flatten().ok_or(StorageError::Blocked)
}

pub fn new_key() -> String {
    format!("{PREFIX}{:x}", (Math::random() * (1u64 << 53) as f64) as u64)
}

pub fn read(key: &str) -> Option<Draft> {
    Draft::parse(&local_storage().ok()?.get_item(key).ok()??)
}

/// Whether there is a draft under the key. It is not read, since it may be long.
pub fn has(key: &str) -> bool {
    local_storage().is_ok_and(|local_storage| Reflect::has(&local_storage, &key.into()) == Ok(true))
}

/// Stores a draft. The one that it replaces is removed first to make room, and put back if the write still fails.
pub fn write(key: &str, draft: &Draft) -> Result<(), StorageError> {
    let local_storage = local_storage()?;
    let replaced = draft.replaces.as_ref().and_then(|old| Some((old, local_storage.get_item(old).ok()??)));
    replaced.iter().for_each(|(old, _)| remove(old));
    // Unlike `set_item`, this does not copy the JSON into WebAssembly and out again.
    Reflect::set(&local_storage, &key.into(), &json::write(draft)).map(drop).map_err(|_| {
        replaced.and_then(|(old, json)| local_storage.set_item(old, &json).ok());
        StorageError::Full
    })
}

pub fn remove(key: &str) {
    local_storage().ok().and_then(|local_storage| local_storage.remove_item(key).ok());
}

/// Every draft with its key, the latest first. One in a format that this release cannot read has only its key.
pub fn list() -> Result<Vec<(String, Option<Draft>)>, StorageError> {
    let keys = Object::keys(&Object::from(local_storage()?));
    let mut drafts: Vec<(String, Option<Draft>)> = Vec::new();
    let saved = |draft: &Option<Draft>| draft.as_ref().map(|draft| draft.saved);
    for key in keys.iter().filter_map(|key| key.as_string()).filter(|key| key.starts_with(PREFIX)) {
        let draft = read(&key);
        let place = drafts.partition_point(|(_, other)| saved(other) > saved(&draft));
        drafts.insert(place, (key, draft));
    }
    Ok(drafts)
}
