//! The one walk of a document: every text and number in it, with the role that the key table gives it.

use std::borrow::Cow;
use std::collections::HashSet;

use precedent_authoring::json::Node;
use precedent_document::keys::{Key, KeyKind, Refers, Role, Shape, executable};
use serde_json::Value;

use super::patches::{ANY_TASK, Patched, Patches, key_among, patched_key, setting};

/// An entry of an object or a list, as an index into [`Walk::entries`]. It is narrow, since there can be millions.
pub type EntryId = u32;

/// Where an entry stands.
struct Position<'a> {
    parent: Option<EntryId>,
    /// Its index among the parent's entries.
    index: u32,
    /// Its name in [`Walk::place`]. Empty if a place does not mention it.
    word: &'a str,
}

/// How a site is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Written {
    String,
    Lines,
    Number,
    /// As the key of its entry.
    Key,
    /// As all the document's comments, joined by line feeds.
    Comments,
}

/// A value's position in a list, a row or an object whose keys are the author's.
#[derive(Clone, Copy)]
pub struct Cell<'a> {
    pub row: &'a Node,
    pub index: usize,
    /// The index by which a Foreach Loop would map it.
    pub column: usize,
    /// Its column's name, or its key.
    pub heading: &'a str,
}

/// The objects and keys that a site stands in.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    /// `None` where the key table knows no such key, or no such value for it.
    pub role: Option<Role>,
    /// The nearest object whose keys are the format's. For a scenario's changes to a task, it is that task.
    pub owner: &'a Node,
    pub shape: Shape,
    /// The key of `owner` under which the site stands, and that key's entry.
    pub key: &'a str,
    pub key_entry: EntryId,
    /// The nearest task or container, with the scenario's changes.
    pub task: &'a Node,
    /// The name under which the site is kept: its key in a map, or else the name of the nearest thing that has one.
    pub name: &'a str,
    pub cell: Option<Cell<'a>>,
    /// The entry of the key around it that is only shown, such as a Data Flow's `components`.
    pub shown_in: Option<EntryId>,
}

/// One text or number.
pub struct Site<'a> {
    pub entry: EntryId,
    pub written: Written,
    pub text: Cow<'a, str>,
    pub at: Context<'a>,
}

/// The sites of a document, in the order of its text.
pub struct Walk<'a> {
    pub sites: Vec<Site<'a>>,
    entries: Vec<Position<'a>>,
    patches: &'a Patches,
}

impl<'a> Walk<'a> {
    /// `comments` is the text of the document's comments, which becomes the last site.
    pub fn of(root: &'a Node, patches: &'a Patches, comments: &'a str) -> Self {
        let top = Position { parent: None, index: 0, word: "" };
        let mut walk = Self { sites: Vec::new(), entries: vec![top], patches };
        let shape = Shape::Document;
        let at = Context {
            role: None,
            owner: root,
            shape,
            key: "",
            key_entry: 0,
            task: root,
            name: "",
            cell: None,
            shown_in: None,
        };
        walk.value(root, 0, KeyKind::Object(shape), at);
        walk.add(0, Written::Comments, comments.into(), Context { role: Some(Role::Description), ..at });
        walk
    }

    /// The indices that lead from the root to the entry.
    pub fn address(&self, entry: EntryId) -> Vec<usize> {
        let mut address: Vec<_> = self.ancestry(entry).map(|position| position.index as usize).collect();
        address.pop();
        address.reverse();
        address
    }

    /// Such as `Load › connections › Db › connectionString`.
    pub fn place(&self, site: &Site) -> String {
        if site.written == Written::Comments {
            return "a comment".to_owned();
        }
        let words = self.ancestry(site.entry).map(|position| position.word);
        let mut words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
        words.reverse();
        words.join(" › ")
    }

    fn ancestry(&self, entry: EntryId) -> impl Iterator<Item = &Position<'a>> {
        let position = |entry: EntryId| &self.entries[entry as usize];
        std::iter::successors(Some(position(entry)), move |inner| inner.parent.map(position))
    }

    fn enter(&mut self, parent: EntryId, index: usize, word: &'a str) -> EntryId {
        self.entries.push(Position { parent: Some(parent), index: index as u32, word });
        self.entries.len() as EntryId - 1
    }

    fn add(&mut self, entry: EntryId, written: Written, text: Cow<'a, str>, at: Context<'a>) {
        self.sites.push(Site { entry, written, text, at });
    }

    fn value(&mut self, node: &'a Node, entry: EntryId, kind: KeyKind, at: Context<'a>) {
        if !fits(node, kind) {
            return self.data(node, entry, None, Context { role: None, ..at });
        }
        match kind {
            KeyKind::Boolean | KeyKind::Integer { .. } | KeyKind::Position | KeyKind::Null => {}
            KeyKind::Word(words) if words.iter().any(|word| is_word(node, word.word)) => {}
            KeyKind::Word(_) | KeyKind::Code => self.text(node, entry, Context { role: Some(Role::Label), ..at }),
            KeyKind::String | KeyKind::Text | KeyKind::Expression | KeyKind::OpenWord(_) | KeyKind::Name(_) => {
                self.text(node, entry, at)
            }
            KeyKind::Value => self.data(node, entry, None, at),
            KeyKind::Object(shape) => {
                let shape = typed(shape, node);
                let keys = |name: &str| shape.key(name).or_else(|| key_among(shape, name));
                self.object(node, entry, &keys, Context { owner: node, shape, ..at });
            }
            KeyKind::Patch => {
                let at = Context { owner: node, shape: ANY_TASK, ..at };
                match node.origin().and_then(|origin| self.patches.get(&origin)) {
                    Some(Patched::Task(task)) => {
                        let shape = typed(ANY_TASK, task);
                        let keys = |name: &str| shape.key(name).or_else(|| patched_key(name));
                        self.object(node, entry, &keys, Context { owner: task, shape, ..at });
                    }
                    Some(Patched::Unknown) => self.object(node, entry, &setting, at),
                    None => self.object(node, entry, &patched_key, at),
                }
            }
            KeyKind::List(KeyKind::Value) => self.data(node, entry, None, at),
            KeyKind::List(item) => {
                for (index, inner) in node.values().enumerate() {
                    let entry = self.enter(entry, index, inner.text(executable::NAME.name).unwrap_or_default());
                    self.value(inner, entry, *item, at);
                }
            }
            KeyKind::Map(_, item) => {
                let is_looked_up = matches!(at.role, Some(Role::File | Role::Environment));
                let role = Some(if is_looked_up { Role::Path } else { Role::Name });
                for (index, inner) in node.entries().iter().enumerate() {
                    let entry = self.enter(entry, index, inner.key());
                    let at = Context { name: inner.key(), ..at };
                    self.add(entry, Written::Key, inner.key().into(), Context { role, ..at });
                    self.value(&inner.value, entry, *item, at);
                }
            }
            KeyKind::Either(kinds) => {
                let kind = kinds.iter().find(|kind| fits(node, **kind));
                self.value(node, entry, kind.copied().unwrap_or(KeyKind::Null), at);
            }
        }
    }

    /// `at` has the object's own `owner` and `shape`.
    fn object(&mut self, node: &'a Node, entry: EntryId, keys: &KeyLookup, at: Context<'a>) {
        let task = if matches!(at.shape, Shape::Executable(_)) { at.owner } else { at.task };
        let name = node.text(executable::NAME.name).unwrap_or(at.name);
        for (index, inner) in node.entries().iter().enumerate() {
            let known = keys(inner.key());
            let holds_executables = known.is_some_and(|key| {
                use {KeyKind::Object, Shape::*};
                matches!(key.kind, KeyKind::List(Object(Package | Executable(_))) | KeyKind::Map(Refers::Event, _))
            });
            let key_entry = self.enter(entry, index, if holds_executables { "" } else { inner.key() });
            let role = known.map(|key| key.role);
            let shown_in = at.shown_in.or((role == Some(Role::Shown)).then_some(key_entry));
            let at = Context { role, key: inner.key(), key_entry, task, name, cell: None, shown_in, ..at };
            if known.is_none() {
                self.add(key_entry, Written::Key, inner.key().into(), Context { role: Some(Role::Name), ..at });
            }
            self.value(&inner.value, key_entry, known.map_or(KeyKind::Value, |key| key.kind), at);
        }
    }

    fn text(&mut self, node: &'a Node, entry: EntryId, at: Context<'a>) {
        if let Some(text) = node.as_str() {
            self.add(entry, Written::String, text.into(), at);
        } else if node.is_list() {
            let lines: Vec<_> = node.values().filter_map(Node::as_str).collect();
            self.add(entry, Written::Lines, lines.join("\n").into(), at);
        }
    }

    /// JSON of any form. `columns` is the list of names of the table that it is part of.
    fn data(&mut self, node: &'a Node, entry: EntryId, columns: Option<&'a Node>, at: Context<'a>) {
        if let Some(text) = node.as_str() {
            return self.add(entry, Written::String, text.into(), at);
        }
        if let Some(number) = node.number_text() {
            return self.add(entry, Written::Number, number, at);
        }
        let columns = node.get("columns").or(columns);
        let is_row = at.cell.is_some_and(|cell| cell.row.is_list());
        let as_name = Context { role: at.role.and(Some(Role::Name)), ..at };
        for (index, inner) in node.entries().iter().enumerate() {
            let entry = self.enter(entry, index, "");
            if node.is_object() {
                self.add(entry, Written::Key, inner.key().into(), Context { role: Some(Role::Name), ..at });
            }
            let column = if is_row { index } else { 0 };
            let heading = columns.and_then(|names| names.entries().get(column)?.value.as_str());
            let inherited = at.cell.map_or("", |cell| cell.heading);
            let heading = if node.is_object() { inner.key() } else { heading.unwrap_or(inherited) };
            let cell = Some(Cell { row: node, index, column, heading });
            let at = if inner.key() == "columns" { as_name } else { Context { cell, ..at } };
            self.data(&inner.value, entry, columns, at);
        }
    }
}

type KeyLookup<'a> = dyn Fn(&str) -> Option<&'static Key> + 'a;

/// The shape that the object's `type` gives it.
fn typed(shape: Shape, node: &Node) -> Shape {
    node.text(executable::TYPE.name).and_then(|word| shape.with_type(word)).unwrap_or(shape)
}

fn is_word(node: &Node, word: &str) -> bool {
    node.as_str().is_some_and(|text| text.eq_ignore_ascii_case(word))
}

/// Whether the node has the form that the kind takes.
fn fits(node: &Node, kind: KeyKind) -> bool {
    let is_number = |node: &Node| node.scalar().is_some_and(Value::is_number);
    let is_string = node.as_str().is_some();
    match kind {
        KeyKind::Boolean => node.scalar().is_some_and(Value::is_boolean),
        KeyKind::Integer { .. } => is_number(node),
        KeyKind::Code => is_string || is_number(node),
        KeyKind::String | KeyKind::Word(_) | KeyKind::OpenWord(_) | KeyKind::Name(_) => is_string,
        KeyKind::Text | KeyKind::Expression => {
            is_string || node.is_list() && node.values().all(|line| line.as_str().is_some())
        }
        KeyKind::Value => true,
        KeyKind::Position => node.is_list() && node.values().all(is_number),
        KeyKind::Null => node.scalar().is_some_and(Value::is_null),
        KeyKind::Object(_) | KeyKind::Patch | KeyKind::Map(..) => node.is_object(),
        KeyKind::List(_) => node.is_list(),
        KeyKind::Either(kinds) => kinds.iter().any(|kind| fits(node, *kind)),
    }
}

/// Each task or container that has a site, once for each place that writes or changes it.
pub fn tasks<'a>(sites: &[Site<'a>]) -> impl Iterator<Item = &'a Node> {
    let mut seen = HashSet::new();
    sites.iter().map(|site| site.at.task).filter(move |task| seen.insert(std::ptr::from_ref(*task)))
}
