//! Tests of gestures and completion.

mod any_sequence;
mod completion;
mod designer;
mod job_steps;
mod losses;
mod rearranging;
mod references;
mod runs;
mod scenario_files;
mod scenarios;
mod tours;
mod variables;
mod wrapping;

use precedent_authoring::{apply, patch};
use precedent_document::Document;
use precedent_types::gesture::{Applied, Gesture, Key};
use serde_json::Value;

/// A document under the mouse.
struct Page {
    text: String,
    scenario: Option<String>,
}

impl Page {
    fn new(text: &str) -> Self {
        Self { text: text.to_owned(), scenario: None }
    }

    fn document(&self) -> Document {
        Document::parse(&self.text).unwrap_or_else(|problems| panic!("{problems:?}\n{}", self.text))
    }

    #[track_caller]
    fn does(&mut self, gesture: Gesture) -> Applied {
        let (applied, _) = apply(&self.document(), self.scenario.as_deref(), &gesture).unwrap();
        self.text = patch(&self.text, &applied.edits);
        self.scenario = applied.scenario.clone();
        applied
    }

    #[track_caller]
    fn refuses(&self, gesture: Gesture) -> String {
        apply(&self.document(), self.scenario.as_deref(), &gesture).unwrap_err().0
    }

    /// The lines that the gesture takes out and puts in, its notes and its side effects.
    #[track_caller]
    fn changes(&mut self, gesture: Gesture) -> String {
        let before = self.text.clone();
        let Applied { notes, side_effects, .. } = self.does(gesture);
        let only_in = |text: &str, other: &str, sign: &str| -> String {
            let lines = text.lines().filter(|line| !other.lines().any(|same| same == *line));
            lines.map(|line| format!("{sign} {}\n", line.trim())).collect()
        };
        let notes: String = notes.iter().map(|note| format!("! {note}\n")).collect();
        let side_effects: String = side_effects.iter().map(|effect| format!("? {effect}\n")).collect();
        only_in(&before, &self.text, "-") + &only_in(&self.text, &before, "+") + &notes + &side_effects
    }
}

fn paths(paths: &[&str]) -> Vec<String> {
    paths.iter().map(|&path| path.to_owned()).collect()
}

fn rename(path: &str, to: &str) -> Gesture {
    Gesture::Rename { path: path.into(), to: to.into() }
}

fn connect(from: &str, to: &str) -> Gesture {
    Gesture::Connect { from: from.into(), to: to.into() }
}

fn add(parent: &str, kind: &str) -> Gesture {
    Gesture::Add { parent: parent.into(), kind: kind.into(), position: None }
}

/// `keys` are separated by dots.
fn keys(keys: &str) -> Vec<Key> {
    keys.split('.').map(|key| key.parse().map_or(key.into(), Key::Index)).collect()
}

fn set(path: &str, at: &str, value: Value) -> Gesture {
    Gesture::Set { path: path.into(), keys: keys(at), value: value.into() }
}

fn unset(path: &str, at: &str) -> Gesture {
    Gesture::Unset { path: path.into(), keys: keys(at) }
}

const PROJECT: &str = include_str!("project.json");

fn paste(parent: &str, text: &str) -> Gesture {
    Gesture::Paste { parent: parent.into(), text: text.into(), position: None }
}
