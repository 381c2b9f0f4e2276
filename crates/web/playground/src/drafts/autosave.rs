//! Decides when the document on show is saved, and under which key.
//!
//! A key has one writer: the tab that made it, until it leaves the document. Editing a draft that was opened again
//! moves it to a new key. So no tab can write over another's text, whatever the timing. A text that is pasted over
//! or cleared stays in its draft, and what follows gets a new one.

use std::rc::Rc;

use js_sys::Date;
use precedent_protocol::link::View;
use precedent_protocol::text::Acted;
use precedent_ui::{Change, State};

use super::entry::{self, Entry};
use super::replacement::{is_pasted_over, is_replaced};
use super::storage::{self, Draft, StorageError};
use crate::share::view_of;

const LONG_BYTES: usize = 500_000;

/// The document that is about to open, by how it was reached.
pub enum NextDocument {
    /// Opened on the page, so it needs a new entry in the history.
    Opened(Entry),
    /// Reached by Back, Forward or a link, so the browser is at its entry already.
    Navigated(Entry),
}

#[derive(Default)]
pub struct Autosave {
    shown: State,
    /// The text as it was opened, while that needs no draft from this tab.
    untouched: Option<Rc<str>>,
    /// The scenario that the document was opened in.
    first_scenario: Option<String>,
    /// The draft that was opened, until the first edit takes over from it.
    opened: Option<String>,
    /// Whether `opened` was opened only because a new tab starts with the latest draft.
    is_unchosen: bool,
    /// The draft of the text that was last replaced, which Undo may go back to.
    replaced: Option<String>,
    own: Option<String>,
    written: Option<Draft>,
    /// When a draft was last written.
    saved: u64,
    /// What was last written to the history's entry. Writing a long text again would freeze the page.
    last_entry: Option<Entry>,
    /// What the entry is to hold next, and whether the address is then kept.
    next_entry: Option<(Entry, bool)>,
    /// The document as an open dialog would leave it, which is saved in place of the one on show.
    unfinished: Option<Acted>,
    /// Whether the dialog of `unfinished` has closed. If it closed because another document opened, its text is still
    /// saved.
    is_finished: bool,
    /// The dialog holds text that `unfinished` lacks.
    pub is_behind: bool,
    /// The browser has moved to an entry that is not this document's.
    pub has_navigated: bool,
    pub next: Option<NextDocument>,
    pub error: Option<StorageError>,
}

impl Autosave {
    /// The key of the draft on show.
    pub fn key(&self) -> Option<&String> {
        self.own.as_ref().or(self.opened.as_ref())
    }

    /// Whether this tab has saved the document on show.
    pub fn has_written(&self) -> bool {
        self.written.is_some()
    }

    /// Whether the draft that this tab writes has been taken out of storage by something else.
    pub fn is_deleted(&self) -> bool {
        self.own.as_ref().is_some_and(|key| !storage::has(key))
    }

    /// Whether the text is so long that saving it holds up the page.
    pub fn is_long(&self) -> bool {
        self.shown.text.len() > LONG_BYTES
    }

    /// Notes a new state. The first edit of a document that is not long is saved at once; the rest wait for
    /// [`Self::save`].
    /// Returns whether a document was closed with changes that storage did not take.
    pub fn show(&mut self, state: &State) -> bool {
        if state.document == self.shown.document {
            if self.is_replaced_by(state) {
                self.leave_draft(&state.text);
            }
            self.shown = state.clone();
            if self.own.is_none() && !self.is_long() && self.is_edited() {
                self.save();
            }
            return false;
        }
        // Documents are counted from 1.
        if self.shown.document > 0 {
            self.store();
        }
        let left_unsaved = self.error.is_some();
        let entry = match self.next.take().unwrap_or(NextDocument::Opened(Entry::default())) {
            NextDocument::Navigated(entry) => entry,
            NextDocument::Opened(entry) => {
                entry::push();
                entry
            }
        };
        let untouched = (!entry.unsaved).then(|| state.text.clone());
        let is_unchosen = entry.is_unchosen;
        *self = Self {
            shown: state.clone(),
            untouched,
            first_scenario: state.scenario.clone(),
            opened: entry.draft,
            is_unchosen,
            ..Self::default()
        };
        self.save();
        left_unsaved
    }

    /// Whether the new state has another document in the place of a draft's text.
    fn is_replaced_by(&self, state: &State) -> bool {
        let old = &self.shown.text;
        let is_typed = matches!(state.change, Change::Typed) && !Rc::ptr_eq(old, &state.text);
        let is_first_edit_of_unchosen = self.is_unchosen && self.opened.is_some();
        is_typed
            && self.key().is_some()
            && (is_replaced(old, &state.text) || (is_first_edit_of_unchosen && is_pasted_over(old, &state.text)))
    }

    /// Leaves the text on show in its draft, and goes on with `next` in another.
    fn leave_draft(&mut self, next: &Rc<str>) {
        self.store();
        let left = self.key().filter(|key| storage::has(key)).cloned();
        let has_next =
            |key: &String| storage::read(key).is_some_and(|draft| draft.text.replace("\r\n", "\n") == **next);
        self.opened = std::mem::replace(&mut self.replaced, left).filter(has_next);
        self.untouched = self.opened.is_some().then(|| next.clone());
        self.own = None;
        self.written = None;
        self.is_unchosen = false;
    }

    pub fn set_unfinished(&mut self, acted: Acted) {
        self.unfinished = Some(acted);
        self.is_finished = false;
        self.is_behind = false;
    }

    pub fn finish(&mut self) {
        self.is_finished = true;
        self.is_behind = false;
    }

    /// Whether closing the tab would lose something.
    pub fn would_lose(&self) -> bool {
        self.error.is_some() || self.is_behind
    }

    pub fn save(&mut self) {
        self.save_draft();
        self.save_entry();
    }

    /// The first half of [`Self::save`], which writes to storage.
    pub fn save_draft(&mut self) {
        self.unfinished.take_if(|_| self.is_finished);
        self.store_draft();
    }

    /// The second half of [`Self::save`], which writes to the history.
    pub fn save_entry(&mut self) {
        let Some((entry, keeps_address)) = self.next_entry.take() else { return };
        if self.last_entry.as_ref() != Some(&entry) {
            entry.replace_current(keeps_address);
            self.last_entry = Some(entry);
        }
    }

    fn store(&mut self) {
        self.store_draft();
        self.save_entry();
    }

    fn store_draft(&mut self) {
        let mut state = self.shown.clone();
        if let Some(Acted { text, scenario, .. }) = &self.unfinished {
            state.text = text.clone();
            state.scenario = scenario.clone();
            state.step = None;
            state.selection.event = None;
        }
        let view = view_of(&state);
        if self.is_edited() {
            self.error = self.write(&view).err();
        } else {
            self.own.take().iter().for_each(|key| storage::remove(key));
            self.written = None;
            self.error = None;
        }
        let draft = self.key().cloned();
        let own = self.own.is_some();
        let unsaved = self.error.is_some();
        let is_unchosen = self.is_unchosen && !own;
        let entry = Entry { view, draft, own, unsaved, saved: self.saved, is_unchosen };
        // A link stays in the address only while the text and the scenario are still the link's.
        let keeps_address = !self.is_edited() && state.scenario == self.first_scenario;
        self.next_entry = (!self.has_navigated).then_some((entry, keeps_address));
        if self.has_navigated {
            self.last_entry = None;
        }
    }

    /// Saves the text to a draft of its own, because another tab has edited the draft on show and replaced it.
    pub fn superseded(&mut self) {
        self.untouched = None;
        self.opened = None;
        self.written = None;
        self.save();
    }

    /// Deletes a draft. If it is the open one, its text stays on show and is saved again once it is edited.
    pub fn delete(&mut self, key: &str) {
        storage::remove(key);
        if self.key().is_some_and(|own| own == key) {
            self.opened = None;
            self.own = None;
            self.untouched = self.error.is_none().then(|| self.shown.text.clone());
        }
        self.save();
    }

    fn is_edited(&self) -> bool {
        self.untouched.as_ref() != Some(self.unfinished.as_ref().map_or(&self.shown.text, |acted| &acted.text))
    }

    fn write(&mut self, view: &View) -> Result<(), StorageError> {
        let run = if self.shown.shown_document == self.shown.document { self.shown.run.as_ref() } else { None };
        let title = run.map(|run| run.title.clone()).unwrap_or_default();
        let text = view.text.clone();
        let scenario = view.scenario.clone();
        let is_same = |last: &Draft| (&last.text, &last.scenario, &last.title) == (&text, &scenario, &title);
        if self.written.as_ref().is_some_and(is_same) && self.own.as_deref().is_some_and(storage::has) {
            return Ok(());
        }
        // If the draft has changed since it was opened here, both are kept.
        let is_as_opened = |key: &String| {
            storage::read(key).is_some_and(|draft| self.untouched.as_deref() == Some(&draft.text.replace("\r\n", "\n")))
        };
        let saved = Date::now() as u64;
        let replaces = self.opened.clone().filter(is_as_opened);
        let draft = Draft { version: storage::VERSION, title, saved, scenario, text, replaces };
        storage::write(self.own.get_or_insert_with(storage::new_key), &draft)?;
        if self.opened.take().is_some() {
            self.untouched = None;
        }
        self.written = Some(draft);
        self.saved = saved;
        Ok(())
    }
}
