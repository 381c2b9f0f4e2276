//! Scenarios that name what the packages no longer have.

use std::collections::BTreeMap;

use precedent_base::{Problem, Severity};
use precedent_document::keys::{Shape, document, expect, scenario};
use precedent_document::{DELETED, Document};
use serde_json::{Value, json};

use super::join;
use crate::json::{Entry, Json, Node};
use crate::keys::{delete_under, slot};

/// How the reader's message starts for a path that names nothing.
const NO_SUCH_PATH: [&str; 3] = ["no executable ", "no variable ", "no constraint "];
/// How it starts for a scenario's `package` that names nothing.
const NO_SUCH_PACKAGE: &str = "no package ";

/// Each round leaves out the scenarios that build on those of the round before.
const MAX_ROUNDS: usize = 20;

/// Whether a scenario's problem is that it does not fit these packages, and not that it is badly written.
pub fn is_misfit(problem: &Problem) -> bool {
    let message = &problem.message;
    let phrases = [" could mean ", " is not a task", " is not a Foreach Loop"];
    NO_SUCH_PATH.iter().chain(&[NO_SUCH_PACKAGE, "no scenario "]).any(|start| message.starts_with(start))
        || phrases.iter().any(|phrase| message.contains(phrase))
}

/// The document with a mark before each path or package of a scenario that names nothing, so that it loads and those
/// tests fail.
pub fn mark_gone(mut text: String) -> String {
    // One reading lists only so many problems.
    while let Some(marked) = mark_listed(&text) {
        text = marked;
    }
    text
}

/// Another version's document with the scenarios of a file, and with [marks](mark_gone) on the paths that it lacks.
///
/// A scenario that it cannot run, such as one whose package it lacks, gives way to the document's own of that name.
/// Those that have none are returned, each with the reason. `None` if the two cannot be joined at all.
pub fn join_what_fits(text: &str, file: &str) -> Option<(Document, Vec<(String, String)>)> {
    let mut file = Json::parse(file)?;
    let mut misfits: Vec<(String, String)> = Vec::new();
    for _ in 0..MAX_ROUNDS {
        let joined = join(text, &file.text(), &[]).ok()?;
        let read = Document::parse(&joined.text);
        let errors = read.as_ref().err().into_iter().flatten().filter(|problem| problem.severity == Severity::Error);
        let unfit: BTreeMap<usize, &String> = errors
            .filter(|problem| !is_gone(problem) && problem.unlisted == 0)
            .filter_map(|problem| Some((joined.scenario_at(problem.span)?, &problem.message)))
            .collect();
        if unfit.is_empty() {
            let fitted = read.or_else(|_| Document::parse(&mark_gone(joined.text))).ok()?;
            misfits.retain(|(name, _)| fitted.scenario(name).is_err());
            return Some((fitted, misfits));
        }
        misfits.extend(unfit.iter().map(|(&index, &reason)| (joined.scenarios[index].clone(), reason.clone())));
        let mut indices = 0..;
        let mut is_unfit = |_: &Entry| indices.next().is_some_and(|index| unfit.contains_key(&index));
        delete_under(&mut file.root, document::SCENARIOS.name, &mut is_unfit);
    }
    None
}

fn is_gone(problem: &Problem) -> bool {
    problem.severity == Severity::Error && NO_SUCH_PATH.iter().any(|start| problem.message.starts_with(start))
}

/// None if no path is left to mark.
fn mark_listed(text: &str) -> Option<String> {
    let problems = Document::parse(text).err()?;
    let path_at =
        |problem: &Problem| Some((problem.span.start, serde_json::from_str(text.get(problem.span.range())?).ok()?));
    let can_be_marked = |problem: &&Problem| {
        is_gone(problem) || problem.severity == Severity::Error && problem.message.starts_with(NO_SUCH_PACKAGE)
    };
    let mut gone: BTreeMap<usize, String> = problems.iter().filter(can_be_marked).filter_map(path_at).collect();
    gone.retain(|_, path| !path.starts_with(DELETED));
    let mut json = Json::parse(text)?;
    let mut has_marked = false;
    for Entry { value: scenario, .. } in json.root.under_mut(document::SCENARIOS.name) {
        let mut inputs = Vec::new();
        for member in scenario.entries_mut() {
            let marked = mark(&mut member.value, &gone);
            has_marked |= !marked.is_empty();
            if member.key() != scenario::EXPECT.name {
                inputs.extend(marked);
            }
        }
        inputs.iter().for_each(|path| expect_marked(scenario, path));
    }
    has_marked.then(|| json.text())
}

/// Makes a test fail for a marked input, which is itself ignored. The null shows who added the expectation.
pub(crate) fn expect_marked(scenario: &mut Node, path: &str) {
    if let Some(expect) = scenario.get_mut(scenario::EXPECT.name).filter(|expect| expect.is_object()) {
        let runs = slot(expect, Shape::Expect, expect::RUNS.name, json!({}));
        if runs.get(path).is_none() {
            runs.push(Entry::new(Some(path), Value::Null.into()));
        }
    }
}

/// Marks the keys and strings that start at these offsets, and returns them as they then are.
fn mark(node: &mut Node, gone: &BTreeMap<usize, String>) -> Vec<String> {
    let marked_at = |offset: Option<usize>| gone.get(&offset?).map(|path| format!("{DELETED}{path}"));
    let mut marked = Vec::new();
    node.each_mut(&mut |node| {
        if let Some(path) = marked_at(node.offset()) {
            node.assign(path.as_str().into());
            marked.push(path);
        } else if node.is_object() {
            for entry in node.entries_mut() {
                if let Some(path) = marked_at(entry.offset()) {
                    entry.set_key(&path);
                    marked.push(path);
                }
            }
        }
    });
    marked
}

/// Takes the marks off a scenario, which then names the same things in any other copy of the packages.
pub(super) fn unmark(scenario: &mut Node) {
    if let Some(expect) = scenario.get_mut(scenario::EXPECT.name) {
        let is_added = |entry: &Entry| entry.key().starts_with(DELETED) && entry.value.scalar() == Some(&Value::Null);
        delete_under(expect, expect::RUNS.name, &mut |entry| is_added(entry));
    }
    scenario.each_mut(&mut |node| {
        if let Some(path) = node.as_str().and_then(|text| text.strip_prefix(DELETED)) {
            node.assign(path.to_owned().into());
        }
        for index in 0..node.entries().len() {
            let path = node.entries()[index].key().strip_prefix(DELETED).map(str::to_owned);
            if let Some(path) = path.filter(|path| node.get(path).is_none()) {
                node.entries_mut()[index].set_key(&path);
            }
        }
    });
}
