//! Which package calls which.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use precedent_types::package_of;

use crate::NoteKind;
use crate::json::{Json, each_node_in, entries, list, text};
use crate::notes::Notes;
use crate::sources::{is_package_file, stem};

/// What a caller names a package by: its file, in small letters.
pub(crate) fn file_key(package: &Json) -> String {
    file_stem(package).to_lowercase()
}

/// The name of a package's file, without `.dtsx`.
pub(crate) fn file_stem(package: &Json) -> &str {
    stem(package["file"].as_str().unwrap_or(text(package, "name")))
}

struct Call {
    path: String,
    child: String,
    /// An expression chooses the child, so `child` is only the one last chosen.
    computed: bool,
    enabled: bool,
    /// It names a package of the project, and not a file.
    is_in_project: bool,
}

fn calls(package: &Json, project_connections: &[Json]) -> Vec<Call> {
    let mut calls = Vec::new();
    each_node_in(package, &mut |path, scopes| {
        let task = scopes[scopes.len() - 1];
        if task["type"] == "executePackage" {
            let mut connections = list(package, "connections").iter().chain(project_connections);
            let connection = connections.find(|known| known["name"] == task["connection"]).unwrap_or(&Json::Null);
            let child = stem(task["package"].as_str().unwrap_or(text(connection, "connectionString"))).to_owned();
            let computed = ["PackageName", "Connection"].iter().any(|key| task["expressions"].get(key).is_some())
                || entries(connection, "expressions").next().is_some();
            calls.push(Call {
                path: path.to_owned(),
                child,
                computed,
                is_in_project: task["package"].is_string(),
                enabled: scopes.iter().all(|scope| scope["disabled"] != true),
            });
        }
    });
    calls
}

/// Puts first the package asked for, or else the one that nobody calls and that calls, and then holds, the most.
pub(crate) fn entry_first(packages: &mut [Json], wanted: Option<&str>) {
    let children: Vec<Vec<Call>> = packages.iter().map(|package| calls(package, &[])).collect();
    let called: BTreeSet<String> = children.iter().flatten().map(|call| call.child.to_lowercase()).collect();
    let wanted = wanted.map(|file| stem(file).to_lowercase());
    let entry = (0..packages.len()).min_by_key(|&index| {
        let file = file_key(&packages[index]);
        let calls = children[index].iter().filter(|call| call.enabled).count();
        let mut size = 0;
        each_node_in(&packages[index], &mut |_, _| size += 1);
        let name = text(&packages[index], "name").to_lowercase();
        let is_other = [&file, &name].map(|known| wanted.as_ref() != Some(known));
        (is_other, called.contains(&file), Reverse(calls), Reverse(size))
    });
    packages[..=entry.unwrap_or(0)].rotate_right(1);
}

/// Leaves out the packages that the first cannot reach, and the notes on them. All stay if a run could choose others.
///
/// The note on the file `wanted` stays, for if that was refused the first package is another.
pub(crate) fn keep_called(
    packages: &mut Vec<Json>,
    wanted: Option<&str>,
    project_connections: &[Json],
    notes: &mut Notes,
) {
    let mut reached = BTreeSet::from([file_key(&packages[0])]);
    let mut waiting = vec![&packages[0]];
    while let Some(package) = waiting.pop() {
        let configurations = list(package, "configurations");
        let calls = calls(package, project_connections);
        let may_call_others = calls.iter().any(|call| call.computed || !configurations.is_empty());
        // What such a package may take from a parent depends on what the other packages declare.
        if may_call_others || configurations.iter().any(|configuration| configuration["type"] == "parentVariable") {
            return;
        }
        for child in calls.into_iter().map(|call| call.child.to_lowercase()) {
            if reached.insert(child.clone()) {
                waiting.extend(packages.iter().filter(|package| is_called(package, &child)));
            }
        }
    }
    let is_reached = |package: &Json| reached.iter().any(|child| is_called(package, child));
    let others: BTreeSet<String> = packages
        .iter()
        .filter(|package| !is_reached(package))
        .map(|package| text(package, "name").to_owned())
        .collect();
    notes.retain(|note| match note.kind == NoteKind::Refused && is_package_file(&note.place) {
        true => wanted == Some(&*note.place) || reached.contains(&stem(&note.place).to_lowercase()),
        false => package_of(&note.place).is_none_or(|package| !others.contains(package)),
    });
    packages.retain(is_reached);
}

/// Whether a caller that names `child`, in small letters, may get this package.
fn is_called(package: &Json, child: &str) -> bool {
    file_key(package) == child || text(package, "name").to_lowercase() == child
}

pub(crate) fn note_missing_children(document: &Json, notes: &mut Notes) {
    let mut files = BTreeMap::new();
    for package in list(document, "packages") {
        if let Some(first) = files.get(&file_key(package)) {
            notes.add(
                NoteKind::Changed,
                text(package, "name"),
                format!("Its file has the same name as that of {first}, which callers get."),
            );
        } else {
            files.insert(file_key(package), text(package, "name"));
        }
    }
    let all = list(document, "packages").iter().flat_map(|package| calls(package, list(document, "connections")));
    for Call { path, child, computed, is_in_project, .. } in all {
        if !computed && !child.is_empty() && !files.contains_key(&child.to_lowercase()) {
            let effect = match is_in_project && document["wholeProject"] == true {
                true => "The project has no such package, so the task fails.",
                false => "The task stands in for it.",
            };
            notes.add(NoteKind::Missing, &path, format!("{}{child}.dtsx. {effect}", crate::Note::MISSING_CHILD));
        }
    }
}
