//! What the list of findings must know to link to its places, and to offer What if for a whole group.

use serde::{Deserialize, Serialize};

use crate::inspect::Outcome;
use crate::query;

/// Asks which of these paths are tasks, and what the scenario makes of each.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TasksAmong(pub Vec<String>);
query!(TasksAmong => Vec<TaskInputs>);

/// The inputs of one task that What if changes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TaskInputs {
    /// The task's path.
    pub path: String,
    /// How the scenario makes it end.
    pub outcome: Outcome,
    /// Its own `disabled`.
    pub is_disabled: bool,
}

/// Asks what the document has at these places of an import's notes. The reply leaves out those where it has nothing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Targets(pub Vec<String>);
query!(Targets => Vec<(String, Target)>);

/// What a link to a place leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Target {
    /// The place is a path, which can be selected.
    Path,
    /// A connection of the project. It has no path, but is written at this UTF-16 offset.
    Connection(usize),
}
