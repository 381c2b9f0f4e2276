//! Which packages the changes can reach, and how near to a change each of their executables is.

use std::collections::{BTreeMap, BTreeSet};

use precedent_document::tasks::execute_package::PACKAGE;
use precedent_document::{NodeId, Project, TaskType, Thing, VariableId};

use super::inputs::{self, Candidate};
use super::{NEW, OLD, Pair};
use crate::Version;
use crate::changes::Difference;
use crate::renames::bare;
use crate::tree::Kind;

/// The tasks in a changed container are all as near as it is, if they are no more than this.
const FEW_TASKS: usize = 8;

/// How an executable, or an input that acts on it, is related to the changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Distance {
    /// It has changed, or comes just before what has.
    Near,
    /// Whether or how something that has changed runs can depend on it.
    Upstream,
    /// It is only in the same package.
    Far,
}

/// A package to run, as the old version and the new one have it, with the inputs worth trying on it.
pub(super) struct Entry {
    pub package: [NodeId; 2],
    /// It has not changed, and calls a package that has.
    pub only_calls: bool,
    /// Its tasks and containers that have changed, or whose constraints have, in the new version.
    pub changed: Vec<NodeId>,
    /// The nearest first.
    pub candidates: Vec<Candidate>,
}

/// What has changed in one version.
#[derive(Default)]
pub(super) struct Changed {
    nodes: BTreeSet<NodeId>,
    pub variables: BTreeSet<VariableId>,
}

/// The packages that have changed, and then those that call them.
pub(super) fn entries(pair: &Pair, versions: [&Version; 2], differences: &[Difference]) -> Vec<Entry> {
    let mut changed = [OLD, NEW].map(|side| changed_in(pair, versions[side], side, differences));
    let packages = |changed: &[Changed; 2]| -> BTreeSet<[NodeId; 2]> {
        let of_side = |side: usize| {
            changed[side].nodes.iter().filter_map(move |&node| pair.in_both(side, pair.project(side)[node].package))
        };
        of_side(OLD).chain(of_side(NEW)).collect()
    };
    let own = packages(&changed);
    let own_nodes = changed[NEW].nodes.clone();
    for side in [OLD, NEW] {
        add_callers(pair.project(side), &mut changed[side].nodes);
    }
    let entry = |package: [NodeId; 2]| {
        let distances = [OLD, NEW].map(|side| distances(pair.project(side), package[side], &changed[side].nodes));
        let only_calls = !own.contains(&package);
        let mut candidates = inputs::candidates(pair, &distances, &changed);
        candidates.retain(|candidate| !only_calls || candidate.distance != Distance::Far);
        let inside = own_nodes.range(package[NEW]..pair.project(NEW)[package[NEW]].end);
        let changed = inside.copied().filter(|&node| node != package[NEW]).collect();
        Entry { package, only_calls, changed, candidates }
    };
    packages(&changed).into_iter().map(entry).collect()
}

fn changed_in(pair: &Pair, version: &Version, side: usize, differences: &[Difference]) -> Changed {
    let project = pair.project(side);
    let tree = &version.tree;
    let mut changed = Changed::default();
    for id in differences.iter().filter_map(|difference| [difference.old, difference.new][side]) {
        let item = &tree[id];
        if item.kind.is_in_data_flow() || matches!(item.kind, Kind::Scenario | Kind::Other) {
            continue;
        }
        match tree.ancestry(id).find_map(|above| tree[above].thing) {
            Some(Thing::Node(node)) => _ = changed.nodes.insert(node),
            Some(Thing::Constraint(constraint)) => _ = changed.nodes.insert(project[constraint].to),
            Some(Thing::Variable(variable)) => {
                changed.variables.insert(variable);
                changed.nodes.extend(project[variable].owner);
            }
            None => {}
        }
        // What the project declares reaches the packages that mention it.
        if item.package.is_none() && matches!(item.kind, Kind::Project | Kind::Variable | Kind::Connection) {
            let text = &pair.documents[side].text;
            let written = serde_json::Value::from(bare(&item.name)).to_string();
            let mentions =
                |package: &&NodeId| text[project[**package].span.range()].contains(written.trim_matches('"'));
            changed.nodes.extend(project.packages.iter().filter(mentions));
        }
    }
    changed
}

/// Adds the tasks that may call a package with a change, and those that may call theirs.
fn add_callers(project: &Project, changed: &mut BTreeSet<NodeId>) {
    // `None` stands for any package, which a connection or an expression may name.
    let mut callers = BTreeMap::<Option<NodeId>, Vec<NodeId>>::new();
    for id in project.node_ids() {
        let Some(task) = project[id].task_of(TaskType::ExecutePackage) else { continue };
        match task.text(&PACKAGE) {
            Some(name) if !project[id].has_expression_on(&PACKAGE) => {
                if let Some(child) = project.package_named(name) {
                    callers.entry(Some(child)).or_default().push(id);
                }
            }
            _ => callers.entry(None).or_default().push(id),
        }
    }
    let mut waiting: Vec<NodeId> = changed.iter().copied().collect();
    while let Some(node) = waiting.pop() {
        for called in [Some(project[node].package), None] {
            let tasks = callers.remove(&called).unwrap_or_default();
            changed.extend(&tasks);
            waiting.extend(tasks);
        }
    }
}

/// The distance of each node of a package.
fn distances(project: &Project, package: NodeId, changed: &BTreeSet<NodeId>) -> BTreeMap<NodeId, Distance> {
    let predecessors = |node: NodeId| project[node].incoming.iter().map(|&constraint| project[constraint].from);
    let mut distances: BTreeMap<NodeId, Distance> =
        project.subtree(package).map(|node| (node, Distance::Far)).collect();
    let changed = || changed.range(package..project[package].end).copied();

    // Each waiting node comes with whether all that is inside it counts too.
    let mut waiting: Vec<(NodeId, bool)> = changed().map(|node| (node, true)).collect();
    let mut seen = BTreeSet::new();
    while let Some((node, with_contents)) = waiting.pop() {
        if !seen.insert((node, with_contents)) {
            continue;
        }
        distances.insert(node, Distance::Upstream);
        if with_contents {
            distances.extend(project.subtree(node).map(|node| (node, Distance::Upstream)));
        }
        waiting.extend(predecessors(node).map(|before| (before, true)));
        // A handler hears all that is inside its owner.
        waiting.extend(project[node].parent.map(|parent| (parent, project[node].is_handler())));
    }
    for node in changed().flat_map(|node| predecessors(node).chain([node])) {
        let contents = if project.subtree(node).len() <= FEW_TASKS { project.subtree(node).len() } else { 1 };
        distances.extend(project.subtree(node).take(contents).map(|node| (node, Distance::Near)));
    }
    distances
}
