//! What a step of a tour changes from the step before.

use std::collections::{BTreeMap, BTreeSet};

use precedent_authoring::json::plain::{list, text};
use precedent_document::keys::{Shape, constraint, document, executable, scenario};
use precedent_document::{Document, EventKind, NodeId, Setup, Thing, Variable};
use precedent_protocol::picture::{Mark, Picture};
use serde_json::{Map, Value};

use crate::caption::{shorten, title_of};

/// The differences between two steps. The reader's flips are no part of them.
#[derive(Default)]
pub struct Marks {
    /// By path. What lies inside something new has no mark of its own.
    marks: BTreeMap<String, Mark>,
    /// A sentence on what is gone, and on the inputs that differ and have no box.
    pub unmarked: String,
}

struct Step {
    setup: Setup,
    /// The scenario's inputs.
    inputs: Value,
    /// The keys of each executable, handler and constraint that bear on the run, by path.
    keys: BTreeMap<String, Map<String, Value>>,
}

impl Marks {
    /// Those of the step at that index. The first has none.
    pub fn of(document: &Document, index: usize) -> Self {
        let Some(earlier) = index.checked_sub(1) else { return Self::default() };
        let (Some(before), Some(now)) = (Step::at(document, earlier), Step::at(document, index)) else {
            return Self {
                unmarked: "The step before cannot be run, so nothing is marked.".to_owned(),
                ..Self::default()
            };
        };
        let new = now.outermost_not_in(&before).map(|thing| (now.setup.project.path(thing).to_string(), Mark::New));
        let changed = now.keys.iter().filter(|(path, keys)| before.keys.get(*path).is_some_and(|old| old != *keys));
        let marks = new.chain(changed.map(|(path, _)| (path.clone(), Mark::Changed))).collect();
        Self { marks, unmarked: unmarked(&before, &now) }
    }

    /// The marks of a picture's boxes and constraints, sorted by path. A closed box stands for all that it holds.
    pub fn on(&self, picture: &Picture) -> Vec<(String, Mark)> {
        let mut marks = self.marks.clone();
        for closed in picture.nodes.iter().filter(|node| node.collapsed) {
            let inside = format!("{}/", closed.path);
            if self.marks.range(inside.clone()..).next().is_some_and(|(path, _)| path.starts_with(&inside)) {
                marks.entry(closed.path.clone()).or_insert(Mark::Changed);
            }
        }
        marks.into_iter().collect()
    }
}

impl Step {
    fn at(document: &Document, index: usize) -> Option<Self> {
        let name = Some(&*document.tour[index]);
        let setup = document.setup(name).ok()?;
        let inputs = setup.scenario.to_json(&setup.project);
        let mut step = Self { setup, inputs, keys: BTreeMap::new() };
        for package in list(&document.project_json(name).ok()?, document::PACKAGES.name) {
            step.executable(text(package, executable::NAME.name), package);
        }
        Some(step)
    }

    fn executable(&mut self, path: &str, json: &Value) {
        self.note_keys(path.to_owned(), json);
        for task in list(json, executable::TASKS.name) {
            self.executable(&format!("{path}/{}", text(task, executable::NAME.name)), task);
        }
        for line in list(json, executable::CONSTRAINTS.name) {
            let ends = [constraint::FROM.name, constraint::TO.name].map(|end| text(line, end));
            self.note_keys(format!("{path}/{}", ends.join("=>")), line);
        }
        for (event, handler) in json[executable::HANDLERS.name].as_object().into_iter().flatten() {
            self.executable(&format!("{path}:{}", EventKind::parse(event).unwrap_or_default()), handler);
        }
    }

    fn note_keys(&mut self, path: String, json: &Value) {
        let project = &self.setup.project;
        let Some(shape) = project.at_path(&path).map(|thing| Shape::of_thing(project, thing)) else { return };
        let counts = |name: &str| {
            Shape::Addition.key(name).is_none()
                && ![executable::POSITION.name, executable::DESCRIPTION.name].contains(&name)
        };
        let given = shape
            .keys()
            .filter(|key| counts(key.name))
            .filter_map(|key| Some((key.name.to_owned(), json.get(key.name).cloned().or_else(|| key.default_json())?)));
        let inputs = [scenario::OUTCOMES.name, scenario::ANSWERS.name, scenario::ITEMS.name];
        let inputs = inputs.into_iter().filter_map(|key| Some((key.to_owned(), self.inputs[key].get(&path)?.clone())));
        let keys = given.chain(inputs).collect();
        self.keys.insert(path, keys);
    }

    /// The executables, handlers and constraints that the other step lacks, though it has what holds them.
    fn outermost_not_in(&self, other: &Self) -> impl Iterator<Item = Thing> {
        let project = &*self.setup.project;
        let is_in_other = move |thing| other.keys.contains_key(&**project.path(thing));
        project.things().filter(move |&thing| {
            let holder = match thing {
                Thing::Node(id) => project[id].parent,
                Thing::Constraint(id) => Some(project[id].parent),
                Thing::Variable(_) => return false,
            };
            !is_in_other(thing) && holder.is_none_or(|holder| is_in_other(Thing::Node(holder)))
        })
    }
}

fn unmarked(before: &Step, now: &Step) -> String {
    let old = &*before.setup.project;
    let new = &*now.setup.project;
    let stays = |id: NodeId| now.keys.contains_key(&*old[id].path);
    let gone = before.outermost_not_in(now).filter_map(|thing| match thing {
        Thing::Node(id) => Some(title_of(old, id)),
        Thing::Constraint(id) if stays(old[id].from) && stays(old[id].to) => {
            Some(format!("{} → {}", old[old[id].from].name, old[old[id].to].name))
        }
        Thing::Constraint(_) | Thing::Variable(_) => None,
    });
    let variables = new.variable_ids().filter(|&id| {
        let Some(Thing::Variable(was)) = old.at_path(&new[id].path) else { return false };
        let expression = |variable: &Variable| variable.expression.as_ref().map(|text| text.text.clone());
        before.setup.scenario.value(old, was) != now.setup.scenario.value(new, id)
            || expression(&old[was]) != expression(&new[id])
    });
    let lists: [(_, BTreeSet<_>); 2] =
        [("Removed", gone.collect()), ("Changed", variables.map(|id| new[id].name.to_string()).collect())];
    let sentences = lists.into_iter().filter(|(_, names)| !names.is_empty());
    let sentences = sentences.map(|(what, names)| format!("{what}: {}.", Vec::from_iter(names).join(", ")));
    shorten(&sentences.collect::<Vec<_>>().join(" "))
}
