//! What completion offers, ordered by how well it matches what is typed.

use std::collections::HashSet;

use precedent_base::Span;
pub use precedent_types::completion::Choice;

/// What could be typed at the cursor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completions {
    /// What a choice replaces. It may run past the cursor.
    pub span: Span,
    /// The choices that match what is typed, the likeliest first. Never empty.
    pub choices: Vec<Choice>,
    /// Whether more choices match than are listed.
    pub is_cut: bool,
}

/// The most choices that are offered. Typing more of the word brings the others within the limit.
const MAX_CHOICES: usize = 200;

pub(crate) struct Choices {
    typed: String,
    /// The labels that are never offered, such as the keys that an object has already.
    pub excluded: HashSet<String>,
    starting: Vec<Choice>,
    containing: Vec<Choice>,
}

impl Choices {
    pub fn new(typed: &str) -> Self {
        Self { typed: typed.to_lowercase(), excluded: HashSet::new(), starting: Vec::new(), containing: Vec::new() }
    }

    pub fn typed(&self) -> &str {
        &self.typed
    }

    /// Adds the choice if what is typed is in one of `spellings`.
    pub fn offer(&mut self, spellings: &[&str], choice: &dyn Fn() -> Choice) {
        let list = match spellings.iter().filter_map(|spelling| spelling.to_lowercase().find(&self.typed)).min() {
            None => return,
            Some(0) => &mut self.starting,
            Some(_) => &mut self.containing,
        };
        // One past the limit shows that the list is cut.
        if list.len() <= MAX_CHOICES {
            list.extend(Some(choice()).filter(|choice| !self.excluded.contains(&choice.label)));
        }
    }

    pub fn finish(self, span: Span) -> Option<Completions> {
        let is_cut = self.starting.len() + self.containing.len() > MAX_CHOICES;
        let choices: Vec<_> = self.starting.into_iter().chain(self.containing).take(MAX_CHOICES).collect();
        (!choices.is_empty()).then_some(Completions { span, choices, is_cut })
    }
}
