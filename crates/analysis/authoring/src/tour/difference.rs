//! The `remove`, `add` and `properties` that turn one version of the packages into another.
//!
//! `properties` never changes which things exist, since a reader's flips join it and are looked up before it applies.

use std::collections::HashSet;

use precedent_document::keys::{Shape, constraint, document, executable, package, scenario, variable};
use serde_json::{Map, Value};

use crate::json::plain::{list, text};

/// The keys of a scenario that make `new` out of `old`, which are each the JSON of a project. `None` if the two differ
/// in what those keys cannot change: the list of packages, any parameters, or the project's connections.
pub fn difference(old: &Value, new: &Value) -> Option<Map<String, Value>> {
    let old_packages = list(old, document::PACKAGES.name);
    let new_packages = list(new, document::PACKAGES.name);
    let is_alike = |key| list(old, key) == list(new, key);
    let heading = |json| (name(json), list(json, package::PARAMETERS.name));
    let has_same_packages = old_packages.iter().map(heading).eq(new_packages.iter().map(heading));
    if !has_same_packages || !is_alike(document::PARAMETERS.name) || !is_alike(document::CONNECTIONS.name) {
        return None;
    }
    let mut found = Difference::default();
    for (old, new) in old_packages.iter().zip(new_packages) {
        found.executable(name(new), old, new);
    }
    let keys: [(_, Value); 3] = [
        (scenario::REMOVE.name, found.remove.into()),
        (scenario::ADD.name, found.add.into()),
        (scenario::PROPERTIES.name, found.properties.into()),
    ];
    Some(keys.into_iter().filter(|(_, value)| !is_empty(value)).map(|(key, value)| (key.to_owned(), value)).collect())
}

#[derive(Default)]
struct Difference {
    remove: Vec<String>,
    add: Map<String, Value>,
    properties: Map<String, Value>,
}

/// Two versions of a list, where the new one is the old less some items, followed by new ones.
struct Matched<'a> {
    /// The old and the new version of each item that stays.
    kept: Vec<(&'a Value, &'a Value)>,
    removed: Vec<&'a Value>,
    added: &'a [Value],
}

impl Difference {
    fn executable(&mut self, path: &str, old: &Value, new: &Value) {
        self.replace_keys(path, old, new);
        self.variables(path, old, new);
        self.flow(path, old, new);
        self.handlers(path, old, new);
    }

    fn variables(&mut self, path: &str, old: &Value, new: &Value) {
        let key = executable::VARIABLES.name;
        let variables = matched(list(old, key), list(new, key), &|old, new| old == new);
        for json in variables.removed {
            let namespace = json[variable::NAMESPACE.name].as_str().unwrap_or("User");
            self.remove.push(format!("{path}@{namespace}::{}", name(json)));
        }
        self.add(path, key, variables.added.into());
    }

    fn flow(&mut self, path: &str, old: &Value, new: &Value) {
        let key = executable::TASKS.name;
        let is_same_task = |old: &Value, new: &Value| {
            name(old) == name(new) && old.get(executable::TYPE.name) == new.get(executable::TYPE.name)
        };
        let tasks = matched(list(old, key), list(new, key), &is_same_task);
        self.remove.extend(tasks.removed.iter().map(|task| format!("{path}/{}", name(task))));
        self.add(path, key, tasks.added.into());
        for (old, new) in &tasks.kept {
            self.executable(&format!("{path}/{}", name(new)), old, new);
        }

        // A task that is removed takes its constraints with it.
        let key = executable::CONSTRAINTS.name;
        let kept: HashSet<_> = tasks.kept.iter().map(|(task, _)| name(task)).collect();
        let left = list(old, key).iter().filter(|json| ends(json).iter().all(|end| kept.contains(end)));
        let constraints = matched(left, list(new, key), &|old, new| ends(old) == ends(new));
        let path_of = |json: &Value| format!("{path}/{}", ends(json).join("=>"));
        self.remove.extend(constraints.removed.into_iter().map(path_of));
        self.add(path, key, constraints.added.into());
        for (old, new) in constraints.kept {
            self.replace_keys(&path_of(new), old, new);
        }
    }

    fn handlers(&mut self, path: &str, old: &Value, new: &Value) {
        let old = &old[executable::HANDLERS.name];
        let new = &new[executable::HANDLERS.name];
        for (event, before) in members(old) {
            match new.get(event) {
                Some(now) => self.executable(&format!("{path}:{event}"), before, now),
                None => self.remove.push(format!("{path}:{event}")),
            }
        }
        let added = members(new).filter(|(event, _)| old.get(event).is_none());
        self.add(path, executable::HANDLERS.name, added.map(|(event, handler)| (event, handler.clone())).collect());
    }

    fn add(&mut self, path: &str, key: &str, parts: Value) {
        if !is_empty(&parts) {
            self.add.entry(path).or_insert(Value::Null)[key] = parts;
        }
    }

    /// Gives the thing the new value of each of its own keys that differs.
    fn replace_keys(&mut self, path: &str, old: &Value, new: &Value) {
        for (key, _) in members(old).chain(members(new)) {
            if Shape::Addition.key(key).is_none() && old.get(key) != new.get(key) {
                self.properties.entry(path).or_insert(Value::Null)[key] = new[key].clone();
            }
        }
    }
}

/// The order of tasks decides which starts first, so the items from the first that is out of order are added anew.
fn matched<'a>(
    old: impl IntoIterator<Item = &'a Value>,
    new: &'a [Value],
    is_same: &dyn Fn(&Value, &Value) -> bool,
) -> Matched<'a> {
    let mut found = Matched { kept: Vec::new(), removed: Vec::new(), added: new };
    for item in old {
        match found.added.split_first() {
            Some((next, rest)) if is_same(item, next) => {
                found.kept.push((item, next));
                found.added = rest;
            }
            _ => found.removed.push(item),
        }
    }
    found
}

fn ends(json: &Value) -> [&str; 2] {
    [constraint::FROM.name, constraint::TO.name].map(|key| text(json, key))
}

/// The members of an object. Any other value has none.
pub fn members(json: &Value) -> impl Iterator<Item = (&String, &Value)> {
    json.as_object().into_iter().flatten()
}

fn name(json: &Value) -> &str {
    text(json, executable::NAME.name)
}

fn is_empty(json: &Value) -> bool {
    json.as_array().is_some_and(Vec::is_empty) || json.as_object().is_some_and(Map::is_empty)
}
