//! One gesture in progress.

use std::collections::BTreeMap;
use std::ops::Range;

use precedent_base::Problem;
use precedent_document::{Document, LEFT_OUT, NodeId, Project, Thing, VariableId};
use precedent_types::gesture::{Applied, Refusal};

use crate::clipboard::Transfer;
use crate::json::{Json, Node, Written};
use crate::what_if::left_out;

pub type Result<T = (), E = Refusal> = std::result::Result<T, E>;

pub fn refuse<T>(reason: impl Into<String>) -> Result<T> {
    Err(Refusal(reason.into()))
}

/// The first problem, as a sentence.
pub fn malformed(problems: Vec<Problem>) -> Refusal {
    let Some(Problem { message, hint, .. }) = problems.into_iter().next() else {
        return Refusal("That cannot be done.".to_owned());
    };
    let hint = hint.map(|hint| format!(" ({})", hint.trim_end_matches('.'))).unwrap_or_default();
    Refusal(format!("That cannot be done: {}{hint}.", message.trim_end_matches('.')))
}

pub struct Editor<'a> {
    pub json: Json<'a>,
    /// The document as it was before the gesture. A thing's object in the tree is found by the start of its span here,
    /// wherever it has moved.
    pub document: &'a Document,
    pub project: &'a Project,
    pub applied: Applied,
    /// What the gesture does with the clipboard, if anything.
    pub transfer: Option<Transfer>,
}

impl<'a> Editor<'a> {
    /// An editor whose tree lacks the values at `spared`, which the gesture must neither read nor change.
    pub fn new(document: &'a Document, spared: &[Range<usize>], mut applied: Applied) -> Result<Self> {
        let Some(json) = Json::parse_around(&document.text, spared) else {
            return refuse("The text is not plain JSON. Mend it first.");
        };
        applied.scenario.take_if(|name| crate::scenarios::index_of(document, name).is_none());
        Ok(Self { json, document, project: &document.project, applied, transfer: None })
    }

    /// Writes the tree out and reads it as a document. Refuses if the gesture has made it malformed.
    pub fn finish(self) -> Result<(Written, Document, Applied)> {
        let written = self.json.write();
        let document = self.document.parse_edited(&written.text).map_err(malformed)?;
        // An entry that no longer fits the packages is only a warning in a what-if, but a gesture must not make one.
        if left_out(&document).count() > left_out(self.document).count() {
            let is_new = |new: &&Problem| left_out(self.document).all(|old| old.message != new.message);
            let as_error =
                |new: &Problem| Problem { message: new.message.trim_end_matches(LEFT_OUT).to_owned(), ..new.clone() };
            return Err(malformed(left_out(&document).filter(is_new).map(as_error).collect()));
        }
        Ok((written, document, self.applied))
    }

    pub fn thing(&self, path: &str) -> Result<Thing> {
        find(self.project, path).map_err(|refusal| self.if_added(path).unwrap_or(refusal))
    }

    /// The refusal for a path that only the chosen scenario has.
    fn if_added(&self, path: &str) -> Option<Refusal> {
        let name = self.applied.scenario.as_deref()?;
        self.document.packages_of(Some(name)).at_path(path)?;
        Some(Refusal(format!("{path} is added by a scenario. Change it in the JSON, under `add`.")))
    }

    pub fn node(&self, path: &str) -> Result<NodeId> {
        find_node(self.project, path).map_err(|refusal| self.if_added(path).unwrap_or(refusal))
    }

    pub fn variable(&self, path: &str) -> Result<VariableId> {
        self.project.find_variable(path).map_err(|error| Refusal(format!("That cannot be done: {error}.")))
    }

    /// Finds the package, container or handler at a path. Refuses a task.
    pub fn container(&self, path: &str) -> Result<NodeId> {
        let id = self.node(path)?;
        if self.project[id].is_task() {
            return refuse(format!("{} is a task, so it cannot hold other tasks.", self.project[id].name));
        }
        Ok(id)
    }

    pub fn object(&mut self, thing: Thing) -> &mut Node {
        self.json.root.find_origin(self.project.span(thing).start).expect("the document was read from this text")
    }

    pub fn node_object(&mut self, id: NodeId) -> &mut Node {
        self.object(Thing::Node(id))
    }

    /// Changes many things in one walk of the tree.
    pub fn each_object(&mut self, things: impl Iterator<Item = Thing>, change: &mut dyn FnMut(Thing, &mut Node)) {
        let things: BTreeMap<_, _> = things.map(|thing| (self.project.span(thing).start, thing)).collect();
        self.json.root.each_mut(&mut |node| {
            if let Some(&thing) = node.origin().and_then(|origin| things.get(&origin)) {
                change(thing, node);
            }
        });
    }

    pub fn select(&mut self, path: String) {
        self.applied.select = Some(vec![path]);
    }

    /// Selects these children of `parent`.
    pub fn select_in(&mut self, parent: NodeId, names: &[String]) {
        self.applied.select = Some(names.iter().map(|name| format!("{}/{name}", self.project[parent].path)).collect());
    }
}

pub fn find(project: &Project, path: &str) -> Result<Thing> {
    match project.at_path(path) {
        Some(thing) => Ok(thing),
        None => project.find(path).map_err(|error| Refusal(format!("That cannot be done: {error}."))),
    }
}

pub fn find_node(project: &Project, path: &str) -> Result<NodeId> {
    project.find_node(path).map_err(|error| Refusal(format!("That cannot be done: {error}.")))
}
