//! A scenario's paths to things that are gone. They stay, marked, where dropping them would weaken a test or lose what
//! a paste should bring back.

use std::collections::BTreeSet;

use precedent_document::keys::{Refers, Shape, scenario};
use precedent_document::{DELETED, NodeId, Project, Thing};

use super::{Change, ReferenceUpdater};
use crate::clipboard::Transfer;
use crate::inputs::resolve;
use crate::json::Node;
use crate::keys::put;
use crate::scenario_file::expect_marked;

/// The part of the document that the walk is in.
#[derive(Clone, Default)]
pub(super) enum Part {
    /// The packages and the controls.
    #[default]
    Outside,
    /// The inputs of the scenario of this name.
    Inputs(String),
    /// The `expect` of the scenario of this name.
    Expect(String),
}

/// What a paste has added.
#[derive(Default)]
pub(super) struct Pasted {
    things: BTreeSet<Thing>,
    /// The path of the container that took them.
    parent: String,
}

impl Pasted {
    /// All that `project` has besides the things that were `kept`.
    pub fn of(project: &Project, kept: BTreeSet<Thing>) -> Self {
        let things: BTreeSet<_> = project.things().filter(|thing| !kept.contains(thing)).collect();
        let outermost = project.node_ids().find(|&id| things.contains(&Thing::Node(id)));
        let parent = outermost.and_then(|id| project[id].parent).map(|id| project[id].path.to_string());
        Self { things, parent: parent.unwrap_or_default() }
    }
}

impl ReferenceUpdater<'_> {
    /// Follows a path that may be marked as deleted, or may have to be.
    pub(super) fn scenario_path(&mut self, refers: Refers, path: &str) -> Change {
        let old = resolve(self.old, refers, path);
        if let (None, Some(deleted)) = (old, path.strip_prefix(DELETED)) {
            return self.pasted_path(refers, deleted).map_or(Change::Keep, Change::Replace);
        }
        let change = self.path(refers, path);
        let is_gone = matches!(change, Change::Remove) && old.is_none_or(|old| !self.things.contains_key(&old));
        if !is_gone {
            return change;
        }
        let full = self.full_path(refers, path);
        match &self.part {
            Part::Expect(scenario) => {
                self.broken.insert(format!("the test {scenario} is missed, because {full} is gone"));
            }
            Part::Inputs(_) if self.transfer == Some(Transfer::Cut) => {}
            Part::Inputs(scenario) => {
                self.broken.insert(format!("the scenario {scenario} no longer sets {full}"));
                return Change::Remove;
            }
            Part::Outside => return Change::Remove,
        }
        Change::Replace(format!("{DELETED}{full}"))
    }

    /// Changes a scenario whose package is gone. A test must not go on to pass by running another.
    pub(super) fn lose_entry(&mut self, object: &mut Node, gone: NodeId) {
        let is_inherited =
            object.get(scenario::PACKAGE.name).is_none() && object.get(scenario::BASED_ON.name).is_some();
        object.remove(scenario::COMMAND_LINE.name);
        if object.get(scenario::EXPECT.name).is_none() || is_inherited {
            return object.remove(scenario::PACKAGE.name);
        }
        let marked = format!("{DELETED}{}", self.old[gone].name);
        put(object, Shape::Scenario, scenario::PACKAGE.name, marked.as_str().into());
        expect_marked(object, &marked);
        if let Part::Inputs(test) = &self.part {
            self.broken.insert(format!("the test {test} is missed, because {} is gone", self.old[gone].name));
        }
    }

    /// The full path that a path had before the gesture. Of a system variable, only the owner is in the project.
    fn full_path(&self, refers: Refers, path: &str) -> String {
        let of_system_variable = || {
            let (owner, name) = path.split_once('@')?;
            let owner = self.old.path(resolve(self.old, Refers::ExecutablePath, owner)?);
            Some(format!("{owner}@System::{}", name.trim_matches(['[', ']']).trim_start_matches("System::")))
        };
        let own = resolve(self.old, refers, path).map(|thing| self.old.path(thing).to_string());
        own.or_else(of_system_variable).unwrap_or_else(|| path.to_owned())
    }

    /// The new path of what was at `path`, if it has just been pasted, into the same container or another.
    fn pasted_path(&self, refers: Refers, path: &str) -> Option<String> {
        let is_pasted = |path: &str| {
            let (refers, path) = match path.split_once("@System::") {
                Some((owner, _)) => (Refers::ExecutablePath, owner),
                None => (refers, path),
            };
            self.new.at_path(path).is_some()
                && resolve(self.new, refers, path).is_some_and(|thing| self.pasted.things.contains(&thing))
        };
        let mut candidates = path.match_indices('/').map(|(at, _)| format!("{}{}", self.pasted.parent, &path[at..]));
        candidates.find(|candidate| is_pasted(candidate))
    }
}
