//! JSON with comments as a tree that can be changed and written back. What was not changed comes back byte for
//! byte, and what is new is laid out like its surroundings.

mod change;
mod offsets;
mod parse;
pub mod plain;
mod render;
#[cfg(test)]
mod tests;
mod tree;
mod trivia;

use precedent_types::gesture::TextEdit;
use serde_json::Value;

pub(crate) use render::Written;
pub use tree::{Entry, Node};

/// A parsed text.
pub struct Json<'a> {
    source: &'a str,
    before: String,
    /// The top value. Changing it changes what [`Self::text`] gives.
    pub root: Node,
    after: String,
}

impl Json<'_> {
    /// The text as the tree now stands.
    pub fn text(&self) -> String {
        render::write(self).text
    }

    pub(crate) fn write(&self) -> Written {
        render::write(self)
    }

    /// The text as it would be without these keys of the root.
    pub(crate) fn write_without(&self, keys: &[&str]) -> Written {
        let mut root = self.root.clone();
        keys.iter().for_each(|key| root.remove(key));
        render::write(&Json { source: self.source, before: String::new(), root, after: String::new() })
    }

    pub(crate) fn line_break(&self) -> &'static str {
        let first_line = self.source.split('\n').next().unwrap_or_default();
        if first_line.ends_with('\r') { "\r\n" } else { "\n" }
    }

    /// Offers every comment, with its delimiters, for replacement by another comment.
    pub fn rewrite_comments(&mut self, rewrite: &mut dyn FnMut(&str) -> Option<String>) {
        trivia::rewrite_comments(&mut self.before, rewrite);
        self.root.each_trivia(&mut |text| trivia::rewrite_comments(text, rewrite));
        trivia::rewrite_comments(&mut self.after, rewrite);
    }
}

/// Writes a whole document: indented by two spaces, with whatever fits on one line kept on one.
pub fn print(value: &Value) -> String {
    print_node(value.clone().into())
}

pub(crate) fn print_node(root: Node) -> String {
    Json { source: "", before: String::new(), root, after: "\n".to_owned() }.text()
}

/// The text after these edits, which are in order and apart.
pub fn patch(text: &str, edits: &[TextEdit]) -> String {
    let mut patched = String::with_capacity(text.len());
    let mut kept = 0;
    for edit in edits {
        patched.push_str(&text[kept..edit.from]);
        patched.push_str(&edit.insert);
        kept = edit.to;
    }
    patched + &text[kept..]
}
