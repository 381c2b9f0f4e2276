//! What can be read off a project without running it: what each executable uses, who calls whom, and a summary of each
//! package for its callers.

mod calls;
mod code;
mod reads;
mod settings;
mod steering;
mod uses;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use precedent_document::keys::executable;
use precedent_document::system::system_variable;
use precedent_document::{ConfigurationKind, EventKind, NodeId, Project, Scenario, VariableId};
use precedent_engine::{Binding, Formula, Plan, split_name};

pub use calls::given_cells;
pub use reads::Reads;
pub use settings::Settings;
pub use steering::{formulas_of, steering_variables};
pub use uses::{Callee, Uses, only_grows};

/// Something that executables can share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cell {
    /// A variable or parameter that has no expression.
    Variable(VariableId),
    /// Whichever variable of a caller has the name of this one.
    Outside(VariableId),
    /// Any variable of a caller.
    AnyOutside,
    /// The system variables of that handler: what its event carries, and Propagate. For a package, those of a caller's.
    Event(NodeId),
    /// The lists and tables that several Object variables may hold at once.
    Objects,
    /// The simulated files, and the run's random numbers.
    Files,
    /// The simulated databases.
    Databases,
    /// The package's connection strings.
    Connections,
    /// The date and the time.
    Clock,
    /// A system variable of a package or a container, which nothing writes.
    Machine(&'static str),
}

impl Cell {
    /// The variable, if the cell is one.
    pub fn variable(self) -> Option<VariableId> {
        if let Self::Variable(id) = self { Some(id) } else { None }
    }
}

/// What a package is to the rest of the project.
#[derive(Default)]
pub struct PackageOutline {
    /// What a run of it, and of the packages that it calls, can do to its caller.
    pub summary: Uses,
    /// The tasks that name it.
    pub callers: Vec<NodeId>,
    /// Whether some task names it, or may.
    pub is_called: bool,
    /// The kinds of event for which it has a handler.
    pub handled: BTreeSet<EventKind>,
    pub settings: Settings,
}

/// Why nothing can be proved of a package.
#[derive(Clone, Debug)]
pub struct Obstacle {
    /// The task, container or package at which it was met.
    pub at: NodeId,
    /// The reason as a clause, with names in backticks.
    pub why: String,
}

impl Obstacle {
    pub(crate) fn new(at: NodeId, why: impl Into<String>) -> Self {
        Self { at, why: why.into() }
    }

    /// A real run has contradicted the formulas at that node.
    pub(crate) fn unforeseen(at: NodeId) -> Self {
        Self::new(at, "it ran in a way that was not foreseen")
    }

    /// The obstacle in words: the name of its executable, and then the reason.
    pub fn describe(&self, project: &Project) -> String {
        format!("`{}`: {}", project[self.at].name, self.why)
    }
}

/// All that the analysis of one package needs to know of the others.
#[derive(Default)]
pub struct Outline {
    /// By node.
    uses: Vec<Uses>,
    pub packages: BTreeMap<NodeId, PackageOutline>,
    /// The tasks that may call any package.
    unnamed_calls: Vec<NodeId>,
    /// Some handler calls a package, whose tasks then fail where others would wait for a lock.
    pub calls_from_handlers: bool,
    /// The kinds of event for which some package has a handler.
    pub handled: BTreeSet<EventKind>,
}

impl Outline {
    pub fn new(plan: &Plan, scenario: &Scenario) -> Self {
        let project = &*plan.project;
        let mut outline = Self { uses: uses::of_every_node(plan, scenario), ..Self::default() };
        for &package in &project.packages {
            let handlers = project.subtree(package).flat_map(|node| &project[node].handlers);
            let handled: BTreeSet<_> = handlers.map(|&(kind, _)| kind).collect();
            outline.handled.extend(&handled);
            outline.packages.insert(package, PackageOutline { handled, ..PackageOutline::default() });
        }
        outline.find_callers(project);
        outline.read_settings(plan, scenario);
        // A setting can point a call at any package, and one that is called has more settings.
        while outline.find_callers(project) {
            outline.read_settings(plan, scenario);
        }
        outline.summarise(plan);
        outline
    }

    pub fn uses(&self, node: NodeId) -> &Uses {
        &self.uses[node.index()]
    }

    /// The tasks that call a package, or may.
    pub fn callers_of(&self, package: NodeId) -> impl Iterator<Item = NodeId> {
        self.packages[&package].callers.iter().chain(&self.unnamed_calls).copied()
    }

    /// Whether a name that has this binding at the node means nothing in any run, and is always an error.
    pub fn is_missing(&self, plan: &Plan, node: NodeId, binding: Binding, name: &str) -> bool {
        let project = &*plan.project;
        let package = project[node].package;
        let (namespace, bare) = split_name(name);
        let is_elsewhere = |id: VariableId| project[id].owner.is_some_and(|owner| project[owner].package != package);
        let may_be_a_caller_s = || plan.variables_named(bare).any(is_elsewhere) || system_variable(bare).is_some();
        // The engine lets a name pass that the real machine, or a parent which was not imported, may have.
        let mut configurations = project[package].as_package().into_iter().flat_map(|it| &it.configurations);
        let has_parent = configurations.any(|it| matches!(it.kind, ConfigurationKind::ParentVariable { .. }));
        let may_be_excused = project.imported && (has_parent || namespace == Some("System"));
        matches!(binding, Binding::Outside)
            && !may_be_excused
            && !(self.packages[&package].is_called && may_be_a_caller_s())
    }

    /// Whether an expression of the node has a fault in every run.
    pub fn is_faulty(&self, plan: &Plan, node: NodeId, formula: &Formula) -> bool {
        let mut unbound =
            formula.bindings.iter().zip(formula.references()).filter(|(it, _)| matches!(it, Binding::Outside));
        matches!(formula.checked, Some(Err(_)))
            || unbound.any(|(&binding, name)| self.is_missing(plan, node, binding, &name.to_string()))
    }

    /// The entry package, and then those that it names or may name, directly or not.
    pub fn in_reach(&self, project: &Project, entry: NodeId) -> Vec<NodeId> {
        let mut found = vec![entry];
        let mut seen = BTreeSet::from([entry]);
        let mut next = 0;
        while let Some(&package) = found.get(next) {
            next += 1;
            let children = project.subtree(package).flat_map(|task| self.uses(task).callees(project));
            found.extend(children.filter(|&&child| seen.insert(child)));
        }
        found
    }
}

/// A container's children, each after its predecessors and otherwise in document order.
pub fn in_order(project: &Project, container: NodeId) -> Vec<NodeId> {
    let children = &project[container].children;
    let mut waiting: BTreeMap<_, _> = children.iter().map(|&child| (child, project[child].incoming.len())).collect();
    let mut ready: BinaryHeap<_> = children.iter().copied().filter(|child| waiting[child] == 0).map(Reverse).collect();
    let mut ordered = Vec::new();
    while let Some(Reverse(child)) = ready.pop() {
        ordered.push(child);
        for to in project[child].outgoing.iter().map(|&constraint| project[constraint].to) {
            if *waiting.entry(to).and_modify(|left| *left -= 1).or_default() == 0 {
                ready.push(Reverse(to));
            }
        }
    }
    ordered
}

/// Whether the node and all that contain it are enabled, or could be by an expression.
pub fn is_enabled(project: &Project, node: NodeId) -> bool {
    let may_run = |id: NodeId| !project[id].properties.disabled || project[id].has_expression_on(&executable::DISABLED);
    project.ancestry(node).all(may_run)
}

/// Whether the container's constraints are such that two of its children could be under way at once.
pub fn may_fork(project: &Project, container: NodeId) -> bool {
    use precedent_document::NodeResult::{Completion, Disabled, Failure, Success};
    use precedent_engine::rules::{constraint_holds, result_matches};
    let children = &project[container].children;
    let releases_two = |&child: &NodeId| {
        [Success, Failure, Completion, Disabled].into_iter().any(|result| {
            let outgoing = project[child].outgoing.iter().map(|&id| &project[id]);
            outgoing.filter(|it| constraint_holds(it.evaluation, result_matches(it.on, result), true)).count() > 1
        })
    };
    children.iter().filter(|&&child| project[child].incoming.is_empty()).count() > 1
        || children.iter().any(releases_two)
}
