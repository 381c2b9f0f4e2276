//! Help while typing. Offsets count UTF-16 units.

pub use precedent_types::completion::Choice;
use serde::{Deserialize, Serialize};

use crate::query;
use crate::text::Span;

/// What could be typed at an offset. The text need not be well formed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Complete {
    /// The whole document, as the editor has it.
    pub text: String,
    /// Where the cursor is.
    pub offset: usize,
}
query!(Complete => Option<Completions>);

/// What can be typed at the cursor.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Completions {
    /// What a choice replaces.
    pub span: Span,
    /// The completions, the likeliest first.
    pub choices: Vec<Choice>,
    /// Whether more choices match than are listed.
    pub is_cut: bool,
}
