//! What the file system holds, and the one place where that changes.

use crate::files::{FileError, FullPath};
use chrono::NaiveDateTime;
use precedent_base::{Budget, Exhausted};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;

/// The units that looking a path up costs, besides its bytes.
const LOOKUP_COST: u64 = 8;
/// About how many bytes a line of the journal takes, besides its key.
const JOURNAL_LINE: usize = 100;

/// The Windows attributes of a file or folder.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Attributes {
    /// It cannot be written or deleted.
    pub read_only: bool,
    /// It is marked as hidden. Searches still find it.
    pub hidden: bool,
    /// It is marked as belonging to the operating system.
    pub system: bool,
    /// It is marked for backup, which every write to a file does.
    pub archive: bool,
}

/// What is known of a file or folder, apart from its contents.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Metadata {
    /// Its path, in the letter case that it was created with.
    pub path: FullPath,
    /// Whether it is a folder and not a file.
    pub is_folder: bool,
    /// The length of a file in bytes of UTF-8, or zero for a folder.
    pub length: usize,
    /// Its Windows attributes.
    pub attributes: Attributes,
    /// When it was created, on the virtual clock.
    pub created: NaiveDateTime,
    /// When it was last written, on the virtual clock.
    pub modified: NaiveDateTime,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Entry {
    pub metadata: Metadata,
    /// A file's text is the first `length` bytes of this buffer.
    pub buffer: usize,
}

/// One line of the journal: what was under a key before it changed.
#[derive(Debug, Clone)]
pub(crate) struct Undo {
    pub key: String,
    pub before: Option<Entry>,
}

/// The files and folders of the simulated machine, with a journal of every change to them.
#[derive(Debug, Clone, Default)]
pub struct FileSystem {
    pub(crate) entries: BTreeMap<String, Entry>,
    /// Buffers only grow, so copies and a file's earlier states share them and appending copies nothing.
    buffers: Vec<String>,
    pub(crate) journal: Vec<Undo>,
    bytes: usize,
    pub(crate) now: NaiveDateTime,
    last_missing: RefCell<Option<String>>,
}

impl FileSystem {
    /// An empty machine, on which only the roots of drives exist.
    pub fn new(now: NaiveDateTime) -> Self {
        Self { now, ..Self::default() }
    }

    /// Sets the time that changes are stamped with.
    pub fn set_now(&mut self, now: NaiveDateTime) {
        self.now = now;
    }

    /// Adds one of a scenario's `files`, with the folders above it. A path that ends in a slash is a folder.
    pub fn add(&mut self, path: &str, text: &str, budget: &mut Budget) -> Result<(), FileError> {
        if path.ends_with(['\\', '/']) {
            return self.create_folder(path, budget);
        }
        if let Some(folder) = resolve(path, budget)?.parent() {
            self.make_folders(&folder, budget)?;
        }
        self.write(path, text, budget)
    }

    /// The machine as a later run finds it: the same files and no history.
    #[must_use]
    pub fn restarted(&self, now: NaiveDateTime) -> Self {
        let mut next = Self::new(now);
        let mut moved = BTreeMap::new();
        for (key, entry) in &self.entries {
            let buffer = *moved.entry((entry.buffer, entry.metadata.length)).or_insert_with(|| {
                next.bytes += entry.metadata.length;
                next.buffers.push(self.text(entry).to_owned());
                next.buffers.len() - 1
            });
            next.entries.insert(key.clone(), Entry { buffer, ..entry.clone() });
        }
        next
    }

    /// Returns the last path that was looked for and not found, and forgets it. A folder's path ends in a backslash.
    pub fn take_miss(&self) -> Option<String> {
        self.last_missing.take()
    }

    /// Forgets the path that [`Self::take_miss`] would give.
    #[inline]
    pub fn forget_miss(&mut self) {
        *self.last_missing.get_mut() = None;
    }

    pub(crate) fn note_missing(&self, path: String) {
        self.last_missing.replace(Some(path));
    }

    pub(crate) fn entry(&self, path: &FullPath) -> Option<&Entry> {
        self.entries.get(&path.key())
    }

    pub(crate) fn has_folder(&self, path: &FullPath) -> bool {
        path.is_drive() || self.entry(path).is_some_and(|entry| entry.metadata.is_folder)
    }

    pub(crate) fn has_parent(&self, path: &FullPath) -> bool {
        path.parent().is_none_or(|parent| self.has_folder(&parent))
    }

    /// Everything inside a folder, each folder before what it holds.
    pub(crate) fn inside(&self, folder: &FullPath) -> impl Iterator<Item = &Entry> {
        self.entries.range(keys_inside(&folder.key())).map(|(_, entry)| entry)
    }

    pub(crate) fn text(&self, entry: &Entry) -> &str {
        self.buffers.get(entry.buffer).map_or("", |buffer| &buffer[..entry.metadata.length])
    }

    /// An empty file or folder, whose parents are spelled as they already are.
    pub(crate) fn new_entry(&self, path: &FullPath, is_folder: bool) -> Entry {
        let attributes = Attributes { archive: !is_folder, ..Attributes::default() };
        let path = self.in_existing_case(path);
        let metadata = Metadata { path, is_folder, length: 0, attributes, created: self.now, modified: self.now };
        Entry { metadata, buffer: 0 }
    }

    pub(crate) fn in_existing_case(&self, path: &FullPath) -> FullPath {
        let parent = path.parent().and_then(|parent| self.entry(&parent));
        parent.map_or_else(|| path.clone(), |parent| parent.metadata.path.join(path.name()))
    }

    /// Adds text to the end of a file that is about to be `put`.
    pub(crate) fn extend(&mut self, file: &mut Entry, text: &str, budget: &mut Budget) -> Result<(), Exhausted> {
        let length = file.metadata.length;
        if length + text.len() > Budget::MAX_STRING {
            return Err(Exhausted::StringLength);
        }
        if length == 0 || self.buffers[file.buffer].len() != length {
            self.reserve(length, budget)?;
            self.buffers.push(self.text(file).to_owned());
            file.buffer = self.buffers.len() - 1;
        }
        self.reserve(text.len(), budget)?;
        self.buffers[file.buffer].push_str(text);
        file.metadata.length += text.len();
        file.metadata.modified = self.now;
        file.metadata.attributes.archive = true;
        Ok(())
    }

    pub(crate) fn put(&mut self, entry: Entry, budget: &mut Budget) -> Result<(), Exhausted> {
        let key = entry.metadata.path.key();
        self.reserve(JOURNAL_LINE + 3 * key.len(), budget)?;
        let before = self.entries.insert(key.clone(), entry);
        self.journal.push(Undo { key, before });
        Ok(())
    }

    pub(crate) fn remove(&mut self, path: &FullPath, budget: &mut Budget) -> Result<(), Exhausted> {
        let key = path.key();
        self.reserve(JOURNAL_LINE + key.len(), budget)?;
        let before = self.entries.remove(&key);
        self.journal.push(Undo { key, before });
        Ok(())
    }

    fn reserve(&mut self, bytes: usize, budget: &mut Budget) -> Result<(), Exhausted> {
        budget.charge_bytes(bytes)?;
        self.bytes += bytes;
        if self.bytes > Budget::MAX_MEMORY { Err(Exhausted::Memory) } else { Ok(()) }
    }
}

pub(crate) fn keys_inside(folder_key: &str) -> Range<String> {
    format!("{folder_key}\0")..format!("{folder_key}\x01")
}

pub(crate) fn resolve(path: &str, budget: &mut Budget) -> Result<FullPath, FileError> {
    let path = FullPath::parse(path)?;
    budget.charge(LOOKUP_COST + path.as_str().len() as u64 / 2)?;
    Ok(path)
}
