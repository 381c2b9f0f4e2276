//! The quick proof of what never runs, which follows each edit. It keeps what it has found for each package.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use precedent_base::Problem;
use precedent_document::keys::executable::DISABLE_EVENT_HANDLERS;
use precedent_document::{
    Document, EventKind, ForcedResult, Node, NodeId, On, Outcome, Project, Scenario, TaskType, Thing,
};
use precedent_engine::Plan;
use precedent_expr::VariableType;

use crate::change::InputKey;
use crate::cross_check::replaced_keys;
use crate::findings::first_and_more;
use crate::logic::{Lit, Verdict};
use crate::never::INVALID;
use crate::outline::{Cell, is_enabled};
use crate::walk::Formulas;
use crate::{Explorer, Goal, Never, Obstacle, Pins};

/// The solver's budget for a package, in steps of propagation, and what each executable adds to it.
const QUICK_WORK: (u64, u64) = (1_000_000, 3_000);

/// What a quick search has proved.
#[derive(Clone, Default)]
pub struct Proofs {
    /// What can never run.
    pub never: Vec<Never>,
    /// What no run has started, and whose proof was given up.
    pub given_up: Vec<NodeId>,
    /// Why nothing could be proved in the package of the first of those, if that is so.
    pub obstacle: Option<Obstacle>,
}

/// Proves what never runs in each package, and tests that on a few runs, the document's saved scenarios among them.
pub fn never_runs(plan: &Rc<Plan>, scenario: &Scenario, document: Option<&Document>) -> Proofs {
    let mut explorer = quick_explorer(plan, scenario, document);
    Proofs::of_all(plan.project.packages.iter().map(|&package| explorer.prove_quickly(package)))
}

fn quick_explorer(plan: &Rc<Plan>, scenario: &Scenario, document: Option<&Document>) -> Explorer {
    let mut explorer = Explorer::new(plan.clone(), scenario, Pins::default());
    explorer.solver_work = QUICK_WORK;
    explorer.document = document.cloned();
    explorer
}

/// Does the work of [`never_runs`] for one version of a document after another. It examines a package again only when
/// something has changed on which its proofs rest.
#[derive(Default)]
pub struct Prover {
    /// The last version's proofs, each with where its package was, by the fingerprint of all that they rest on.
    known: HashMap<u64, (NodeId, Proofs)>,
    /// How many packages the last call of [`Self::prove`] examined.
    pub examined: usize,
}

impl Prover {
    /// What never runs in the document, from that scenario.
    pub fn prove(&mut self, plan: &Rc<Plan>, scenario: &Scenario, document: &Document) -> Proofs {
        let project = &*plan.project;
        let mut explorer = quick_explorer(plan, scenario, None);
        let fixed = fixed_part(project, scenario);
        let earlier = std::mem::take(&mut self.known);
        self.examined = 0;
        let mut all = Vec::new();
        for (package, fingerprint) in explorer.fingerprints(document, &fixed) {
            let known = earlier.get(&fingerprint).map(|(was, proofs)| proofs.moved(*was, package));
            self.examined += usize::from(known.is_none());
            let proofs = known.unwrap_or_else(|| explorer.prove_quickly(package));
            self.known.insert(fingerprint, (package, proofs.clone()));
            all.push(proofs);
        }
        // A saved scenario that sets only what is varied cannot start what is ruled out.
        explorer.test_against(document);
        for proofs in &mut all {
            let never: BTreeSet<_> = proofs.never.iter().map(|never| never.node).collect();
            if let Some(obstacle) = explorer.saved_run_of(&never, &|saved| fixed_part(project, saved) != fixed) {
                *proofs = Proofs { never: Vec::new(), given_up: never.into_iter().collect(), obstacle: Some(obstacle) };
            }
        }
        Proofs::of_all(all.into_iter())
    }
}

/// What a scenario sets that the search does not vary, apart from properties.
fn fixed_part(project: &Project, scenario: &Scenario) -> String {
    let is_plain = |outcome: &Outcome| [Outcome::Run, Outcome::Ask, Outcome::failure()].contains(outcome);
    let mut fixed = Scenario { name: None, description: Rc::default(), expect: None, ..scenario.clone() };
    fixed.controls = None;
    fixed.view = None;
    fixed.variables.retain(|_, value| matches!(value.variable_type(), VariableType::Object | VariableType::DbNull));
    fixed.outcomes.retain(|&task, outcomes| {
        let written = project[task].outcome.iter().flat_map(|outcomes| outcomes.list());
        !outcomes.list().iter().chain(written).all(is_plain)
    });
    fixed.system.retain(|given| InputKey::of_machine(given.name).is_none());
    fixed.answers.clear();
    fixed.durations.clear();
    fixed.properties.clear();
    fixed.now = Scenario::DEFAULT_NOW;
    if fixed.command_line.is_none() {
        fixed.package = project.packages[0];
    }
    fixed.to_json(project).to_string()
}

impl Explorer {
    fn prove_quickly(&mut self, package: NodeId) -> Proofs {
        let project = self.project.clone();
        let verdicts = verdicts(self.formulas(package), &project, package);
        let those = |wanted| verdicts.iter().filter(move |&(_, &verdict)| verdict == wanted).map(|(&node, _)| node);
        if !verdicts.is_empty() {
            self.observe(self.alone(package));
        }
        let ruled_out: BTreeSet<_> = those(Verdict::Impossible).collect();
        let never = self.confirm(package, &ruled_out);
        let unproved = ruled_out.iter().copied().filter(|_| never.is_empty());
        let mut given_up: Vec<_> = those(Verdict::Undecided).chain(unproved).collect();
        given_up.retain(|&node| !self.has_started(node));
        given_up.sort_unstable();
        Proofs { never, given_up, obstacle: self.formulas.remove(&package).and_then(|formulas| formulas.obstacle) }
    }

    /// For each package, a hash of its text and of all that its walk takes from elsewhere.
    fn fingerprints(&self, document: &Document, fixed: &str) -> Vec<(NodeId, u64)> {
        let project = &*self.project;
        let outline = &self.outline;
        let head = document.head();
        let packages = document.packages_span();
        let mut shared = DefaultHasher::new();
        (head.get(..packages.start), head.get(packages.end..), fixed).hash(&mut shared);
        (outline.calls_from_handlers, &outline.handled, project.imported, project.whole_project).hash(&mut shared);
        let connections = project.connections.iter().filter(|it| it.owner.is_none()).map(|it| it.span);
        let spans = project.parameters.iter().map(|&id| project[id].span).chain(connections);
        spans.for_each(|span| document.text.get(span.range()).hash(&mut shared));
        self.base.reshaped_by.as_ref().map(|_| &document.text).hash(&mut shared);
        let mut replaced = BTreeMap::<_, Vec<_>>::new();
        for (path, key, value) in replaced_keys(&self.base) {
            let node = project.find(path).ok().and_then(|thing| match thing {
                Thing::Node(id) => Some(id),
                Thing::Constraint(id) => Some(project[id].parent),
                Thing::Variable(id) => project[id].owner,
            });
            replaced.entry(node.map(|node| project[node].package)).or_default().push((path, key, value.to_string()));
        }
        replaced.get(&None).hash(&mut shared);
        let fingerprint = |&package: &NodeId| {
            let mut hasher = shared.clone();
            let own = &outline.packages[&package];
            let text = document.text.get(project[package].span.range());
            (text, &project[package].name, replaced.get(&Some(package)), own.is_called).hash(&mut hasher);
            (own.summary.forks, &own.summary.events, own.settings.obstacle.as_ref().map(|it| &it.why))
                .hash(&mut hasher);
            own.settings.variables.iter().for_each(|&id| project[id].path.hash(&mut hasher));
            own.settings.properties.iter().for_each(|&(node, key)| (&project[node].path, key).hash(&mut hasher));
            for uses in project.subtree(package).map(|node| outline.uses(node)) {
                (&uses.events, uses.forks, uses.is_simulated, uses.is_unknown, uses.fails_silently, uses.reads.len())
                    .hash(&mut hasher);
                for cell in uses.all_reads().chain(uses.all_writes()) {
                    std::mem::discriminant(&cell).hash(&mut hasher);
                    if let Cell::Variable(id) | Cell::Outside(id) = cell {
                        let is_outside = matches!(cell, Cell::Outside(_));
                        let declared = is_outside.then(|| self.plan.variables_named(&project[id].name).count());
                        (&project[id].path, declared).hash(&mut hasher);
                    }
                }
            }
            (package, hasher.finish())
        };
        project.packages.iter().map(fingerprint).collect()
    }
}

/// The enabled executables of a package that are ruled out or undecided. The solver is asked only of those that might
/// not start although what is before them does.
fn verdicts(formulas: &mut Formulas, project: &Project, package: NodeId) -> BTreeMap<NodeId, Verdict> {
    let starts = |formulas: &Formulas, node| formulas.goal(Goal::Starts(node));
    let asked: Vec<_> = formulas.order.iter().copied().filter(|&node| !follows_plainly(project, node)).collect();
    let lits: Vec<_> = asked.iter().map(|&node| starts(formulas, node)).collect();
    let answers = formulas.solver.solve_each(&mut formulas.circuit, &lits);
    let mut verdicts: BTreeMap<_, _> = asked.into_iter().zip(answers).collect();
    let unwalked = project.subtree(package).filter(|&node| starts(formulas, node) == Lit::FALSE);
    verdicts.extend(unwalked.map(|node| (node, Verdict::Impossible)));
    for &node in formulas.order.iter().filter(|&&node| follows_plainly(project, node)) {
        let before = project[node].incoming.first().map(|&id| project[id].from).or(project[node].parent);
        verdicts.extend(before.and_then(|before| verdicts.get(&before).copied()).map(|verdict| (node, verdict)));
    }
    verdicts.retain(|&node, verdict| *verdict != Verdict::Possible && is_enabled(project, node));
    verdicts
}

/// Whether the node can start whenever the one thing before it can.
pub(crate) fn follows_plainly(project: &Project, id: NodeId) -> bool {
    let node = &project[id];
    let is_plain_task = |task: &Node| {
        let is_forced = task.properties.force_execution_result != ForcedResult::None;
        task.is_task() && task.expressions.is_empty() && !is_forced && !task.properties.disabled
    };
    let Some(parent) = node.parent.filter(|_| node.expressions.is_empty()) else { return false };
    match node.incoming[..] {
        [] if node.is_handler() => {
            let is_unswitched =
                project.ancestry(parent).all(|it| !project[it].has_expression_on(&DISABLE_EVENT_HANDLERS));
            is_plain_task(&project[parent]) && project[parent].handler(EventKind::OnError) == Some(id) && is_unswitched
        }
        [] => project[parent].is_handler() || project[parent].is(TaskType::Sequence),
        [only] => {
            let from = &project[project[only].from];
            let halts = from.properties.fail_package_on_failure || from.properties.fail_parent_on_failure;
            project[only].expression.is_none() && is_plain_task(from) && !(project[only].on == On::Failure && halts)
        }
        _ => false,
    }
}

impl Proofs {
    fn of_all(all: impl Iterator<Item = Self>) -> Self {
        let mut joined = Self::default();
        for proofs in all {
            if joined.given_up.is_empty() && (joined.obstacle.is_none() || !proofs.given_up.is_empty()) {
                joined.obstacle = proofs.obstacle;
            }
            joined.never.extend(proofs.never);
            joined.given_up.extend(proofs.given_up);
        }
        joined
    }

    /// The same proofs, once their package has moved in the project.
    fn moved(&self, from: NodeId, to: NodeId) -> Self {
        let mut moved = self.clone();
        let nodes = moved.never.iter_mut().map(|never| &mut never.node).chain(&mut moved.given_up);
        nodes.chain(moved.obstacle.iter_mut().map(|it| &mut it.at)).for_each(|node| node.0 = node.0 - from.0 + to.0);
        moved
    }

    /// A warning for each executable that never runs although its parent does. A package that fails validation gets
    /// none, since it has errors.
    pub fn warnings(&self, project: &Project) -> Vec<Problem> {
        let all: BTreeSet<_> = self.never.iter().map(|never| never.node).collect();
        let warning = |never: &Never| {
            let node = &project[never.node];
            let message = format!("`{}` can never run: {}", node.name, never.reason);
            let problem = Problem::warning(node.name_span, message);
            let hint = "add `\"join\": \"or\"`, so that one constraint is enough";
            if never.needs_or { problem.with_hint(hint) } else { problem }
        };
        let is_outermost = |never: &&Never| project[never.node].parent.is_some_and(|parent| !all.contains(&parent));
        let is_fault = |never: &&Never| !never.reason.ends_with(INVALID) && !never.rests_on_stand_ins;
        self.never.iter().filter(is_outermost).filter(is_fault).map(warning).collect()
    }

    /// A warning that proofs were given up, if any were.
    pub fn given_up_warning(&self, project: &Project) -> Option<Problem> {
        let first = &project[*self.given_up.first()?];
        let subject = first_and_more(project, &self.given_up)?;
        let hint = match &self.obstacle {
            Some(obstacle) => format!("nothing could be proved because of {}", obstacle.describe(project)),
            None => "the quick search reached its limit; `precedent explore` goes further".to_owned(),
        };
        Some(Problem::warning(first.name_span, format!("it was not settled whether {subject} can run")).with_hint(hint))
    }
}
