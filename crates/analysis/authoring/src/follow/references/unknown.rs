//! The places that may refer to the subject by a name that only a run knows.

use precedent_document::keys::{KeyKind, Refers, Shape};
use precedent_document::tasks::execute_package::{BINDINGS, CONNECTION, PACKAGE};
use precedent_document::{ConfigurationKind, NodeId, Project, Script, TaskType, VariableId};
use precedent_script::{TokenKind, tokens};

use super::code::script_language;
use super::{Reference, Subject, Usage, by_node};

/// The methods of the variable dispenser that take a name, in lower case.
const LOCKS: [&str; 4] = ["lockforread", "lockforwrite", "lockoneforread", "lockoneforwrite"];

pub(super) fn places(project: &Project, subject: Subject) -> Vec<Reference> {
    let in_reach = in_reach(project, subject);
    let mut found = Vec::new();
    for node in project.node_ids() {
        let mut reasons = Vec::from_iter(call_by_expression(project, node, subject, in_reach[node.index()]));
        if in_reach[node.index()] {
            reasons.extend(names_by_expression(project, node, subject));
            reasons.extend(names_in_script(project, node, subject));
            reasons.extend(unresolved_parameters(project, node, subject));
        }
        reasons.extend(configurations(project, node, subject));
        found.extend(reasons.into_iter().map(|reason| by_node(project, node, Usage::Unknown, reason)));
    }
    found
}

/// For each node, whether a name there could mean the subject. A child package sees its caller's variables.
fn in_reach(project: &Project, subject: Subject) -> Vec<bool> {
    let (owner, is_inherited) = match subject {
        Subject::Variable(id) => (project[id].owner, !project[id].is_parameter()),
        Subject::Connection(id) => (project[id].owner, false),
        Subject::Package(_) => (None, false),
    };
    let mut reached = vec![owner.is_none(); project.nodes.len()];
    let mut pending = Vec::from_iter(owner);
    while let Some(top) = pending.pop() {
        for node in project.subtree(top) {
            if !std::mem::replace(&mut reached[node.index()], true) && is_inherited {
                let child = precedent_document::tasks::execute_package::child(project, node);
                pending.extend(child.filter(|child| !reached[child.index()]));
            }
        }
    }
    reached
}

/// An Execute Package Task whose child is chosen in the run.
fn call_by_expression(project: &Project, node: NodeId, subject: Subject, is_in_reach: bool) -> Option<String> {
    let task = project[node].task_of(TaskType::ExecutePackage)?;
    let connection = task.text(&CONNECTION).and_then(|name| project.connection_named(node, name));
    let is_chosen_in_run = project[node].has_expression_on(&PACKAGE)
        || project[node].has_expression_on(&CONNECTION)
        || connection.is_some_and(|id| !project[id].expressions.is_empty());
    let is_bound = |id: VariableId| {
        let mut parameters = task.pairs(&BINDINGS).iter().map(|(name, _)| name.trim_start_matches("$Package::"));
        &*project[id].namespace == "$Package" && parameters.any(|name| *name == *project[id].name)
    };
    let consequence = match subject {
        _ if !is_chosen_in_run => return None,
        Subject::Package(package) if project[node].package != package => "",
        Subject::Variable(id) if is_bound(id) => ", and it binds a parameter of this name",
        Subject::Variable(id) if is_in_reach && !project[id].is_parameter() => ", which can use this variable",
        Subject::Package(_) | Subject::Variable(_) | Subject::Connection(_) => return None,
    };
    Some(format!("An expression chooses the package that it calls{consequence}"))
}

/// The property expressions whose values are names of the subject's kind.
fn names_by_expression(project: &Project, node: NodeId, subject: Subject) -> Vec<String> {
    let wanted = match subject {
        Subject::Variable(_) => KeyKind::Name(Refers::Variable),
        Subject::Connection(_) => KeyKind::Name(Refers::Connection),
        Subject::Package(_) => return Vec::new(),
    };
    let shape = Shape::of(&project[node]);
    let gives_name = |name: &str| {
        // SSIS has one property for a text itself and for the name of what holds it.
        let written = project[node].task().and_then(|task| task.key_in_use(name));
        match written.or_else(|| shape.key(name)).map(|key| key.kind) {
            Some(KeyKind::Either(kinds)) => kinds.contains(&wanted),
            kind => kind == Some(wanted),
        }
    };
    let expressions = project[node].expressions.iter().filter(|each| each.key.is_some_and(gives_name));
    expressions.map(|each| format!("An expression gives the name in {}", each.property)).collect()
}

/// The lines of a Script Task that look something up by more than a literal.
fn names_in_script(project: &Project, node: NodeId, subject: Subject) -> Vec<String> {
    let Some(script) = Script::of(&project[node]) else { return Vec::new() };
    let mut lookups = Vec::new();
    match subject {
        Subject::Variable(id) => {
            lookups.extend(LOCKS);
            let mut listed = script.read_only_variables.iter().chain(&script.read_write_variables);
            if listed.any(|name| name.rsplit("::").next() == Some(&*project[id].name)) {
                lookups.push("variables");
            }
        }
        Subject::Connection(_) => lookups.push("connections"),
        Subject::Package(_) => lookups.extend(["loadpackage", "loadfromsqlserver", "loadfromdtsserver"]),
    }
    let source = script.script.as_str();
    let lower = source.to_ascii_lowercase();
    if !lookups.iter().any(|lookup| lower.contains(lookup)) {
        return Vec::new();
    }
    let mut words = tokens(script_language(script.language), source);
    words.retain(|token| token.kind != TokenKind::Comment && &lower[token.span.range()] != "item");
    words.retain(|token| &lower[token.span.range()] != ".");
    let word = |index: usize| words.get(index).map_or("", |token| &lower[token.span.range()]);
    let is_literal = |index: usize| word(index).starts_with('"') && [")", "]", ","].contains(&word(index + 1));
    // No rename follows a package that a script loads, even by a literal.
    let is_followed = |index: usize| is_literal(index) && !matches!(subject, Subject::Package(_));
    let is_unknown = |&at: &usize| {
        lookups.contains(&word(at)) && ["(", "["].contains(&word(at + 1)) && word(at + 2) != ")" && !is_followed(at + 2)
    };
    let first = (0..words.len()).find(is_unknown).map(|at| words[at].span.line(source));
    first.map(|line| format!("Its script works out a name as it runs, first on line {line}")).into_iter().collect()
}

/// The components that map a parameter to a GUID for which the imported files had no name. In a whole project it is
/// no project parameter's, since they all came.
fn unresolved_parameters(project: &Project, node: NodeId, subject: Subject) -> Vec<String> {
    let flow = match subject {
        Subject::Variable(id) if project[id].owner.is_none() && !project.whole_project => {
            project[node].task().and_then(|task| task.data_flow())
        }
        Subject::Variable(_) | Subject::Connection(_) | Subject::Package(_) => None,
    };
    let components = flow.into_iter().flat_map(|flow| &flow.components);
    let unresolved = components.filter(|component| component.parameters.iter().any(|name| name.starts_with('{')));
    unresolved.map(|it| format!("Data Flow component {} names a parameter only by its GUID", it.name)).collect()
}

/// The configurations of the subject's own package that read their targets from outside.
fn configurations(project: &Project, node: NodeId, subject: Subject) -> Vec<String> {
    let owner = match subject {
        Subject::Variable(id) => project[id].owner,
        Subject::Connection(id) => project[id].owner,
        Subject::Package(_) => None,
    };
    let Some(package) = project[node].as_package().filter(|package| package.enable_configurations) else {
        return Vec::new();
    };
    if owner.map(|owner| project[owner].package) != Some(node) {
        return Vec::new();
    }
    let reason = |configuration: &precedent_document::Configuration| {
        let source = match configuration.kind {
            ConfigurationKind::XmlFile { .. } => "file",
            ConfigurationKind::SqlServer { .. } => "table",
            ConfigurationKind::Environment { .. }
            | ConfigurationKind::Registry { .. }
            | ConfigurationKind::ParentVariable { .. } => return None,
        };
        let name = format!("Configuration {}", configuration.name);
        Some(format!("{} sets whatever its {source} names", name.trim()))
    };
    package.configurations.iter().filter_map(reason).collect()
}
