//! The autosave as the components of the page share it.

use gloo::timers::callback::Timeout;
use precedent_ui::Action;
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::autosave::{Autosave, NextDocument};
use super::persistence;
use super::storage::StorageError;

/// The longest that a change waits to be saved. Safari refuses more than 100 changes to the history in 30 seconds.
const SAVE_MS: u32 = 400;
/// A long text is saved once it has been left alone for this long, and when the tab is hidden or closed.
const LONG_PAUSE_MS: u32 = 3000;
/// Between the two halves of saving a long text, the page has this long to draw and to take keys.
const BETWEEN_HALVES_MS: u32 = 50;

#[derive(Clone)]
pub struct Drafts {
    pub autosave: Rc<RefCell<Autosave>>,
    pub error: UseStateHandle<Option<StorageError>>,
    pub act: Callback<Action>,
    /// The timer that has been set to save, if any.
    pub waiting: Rc<RefCell<Option<Timeout>>>,
    /// The browser has been asked to keep the drafts.
    pub has_asked: Rc<RefCell<bool>>,
}

impl PartialEq for Drafts {
    fn eq(&self, other: &Self) -> bool {
        self.error == other.error
    }
}

impl Drafts {
    pub fn change(&self, change: impl FnOnce(&mut Autosave)) {
        change(&mut self.autosave.borrow_mut());
        let error = self.autosave.borrow().error;
        self.error.set(error);
        if self.autosave.borrow().has_written() && !self.has_asked.replace(true) {
            let act = self.act.clone();
            spawn_local(async move {
                if persistence::request().await {
                    act.emit(Action::Alert(persistence::WARNING.into()));
                }
            });
        }
    }

    pub fn save_soon(&self) {
        let is_long = self.autosave.borrow().is_long();
        if is_long || self.waiting.borrow().is_none() {
            let drafts = self.clone();
            let save = move || {
                let _timer = drafts.waiting.take();
                drafts.change(Autosave::save_draft);
                let second_half = move || drafts.change(Autosave::save_entry);
                if is_long { drop(Timeout::new(BETWEEN_HALVES_MS, second_half).forget()) } else { second_half() }
            };
            self.waiting.replace(Some(Timeout::new(if is_long { LONG_PAUSE_MS } else { SAVE_MS }, save)));
        }
    }

    pub fn open(&self, next: NextDocument) {
        let (NextDocument::Opened(entry) | NextDocument::Navigated(entry)) = &next;
        let opening = entry.view.clone().into();
        self.autosave.borrow_mut().next = Some(next);
        self.act.emit(Action::Open(opening));
    }
}

#[hook]
pub fn use_drafts() -> Drafts {
    use_context().expect("the component is inside a DraftsProvider")
}
