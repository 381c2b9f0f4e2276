//! Reaches many executables of a large package at once, where a run for each would cost the square of its size.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use precedent_document::{EventKind, NodeId, On, Outcome, TaskType};

use crate::change::{Change, changed};
use crate::logic::{Lit, Solver, Verdict};
use crate::{Explorer, Goal};

/// A package is large if its first run leaves more executables than this unstarted.
const MANY: usize = 60;
/// The most gates of a formula whose inputs are sought.
const FEW_GATES: usize = 500;
/// How many gates are looked at in a first attempt at a proof.
const NEAR_GATES: usize = 80;
const FAILURES: [EventKind; 2] = [EventKind::OnError, EventKind::OnTaskFailed];
/// The most tasks that an inferred scenario makes succeed.
const FEW_TASKS: usize = 4;

/// How a task's failure leads to an executable.
#[derive(Clone)]
struct Way {
    task: NodeId,
    /// Where the task is set to fail, and all on the way ends as it needs.
    holds: Lit,
    /// The tasks on the way whose own work might fail.
    succeeding: Vec<NodeId>,
}

impl Explorer {
    /// `open` has the package's executables, each after its container and its predecessors.
    pub(crate) fn reach_many(&mut self, package: NodeId, mut open: Vec<NodeId>) {
        open.retain(|&node| !self.has_started(node));
        let may_infer = open.len() > MANY && !self.project.node_ids().any(|node| self.may_hold_up(node));
        while open.len() > MANY {
            let before = open.len();
            self.follow_failures(package, &open, may_infer);
            open.retain(|&node| !self.has_started(node));
            let formulas = self.formulas(package);
            let wishes: Vec<_> = open.iter().map(|&node| formulas.goal(Goal::Starts(node))).collect();
            if let Some(Ok(proposal)) = (open.len() > MANY).then(|| self.propose(package, &mut Vec::new(), &wishes)) {
                self.observe(changed(&self.alone(package), &proposal.changes));
                self.narrow_witnesses(package, if may_infer { &open } else { &[] }, &proposal.changes);
            }
            open.retain(|&node| !self.has_started(node));
            if open.len() + 4 >= before {
                return;
            }
        }
    }

    /// Whether the node may keep a run from going on, which only a run can show: it waits for an answer, or it is a
    /// loop or a call in a handler.
    fn may_hold_up(&self, node: NodeId) -> bool {
        let uses = self.outline.uses(node);
        let asks = self.base.outcome(&self.project, node).is_some_and(|it| it.list().contains(&Outcome::Ask));
        let may_not_end = self.project[node].is(TaskType::ForLoop) || !uses.callees(&self.project).is_empty();
        uses.asks || asks || may_not_end && self.project.handler_around(node).is_some()
    }

    /// Where a few inputs alone decide whether an executable starts, its witness needs only the changes to those.
    fn narrow_witnesses(&mut self, package: NodeId, nodes: &[NodeId], changes: &[Change]) {
        let alone = self.alone(package);
        let formulas = self.formulas(package);
        // The unknowns that are inputs, each with the index of its change if it has one.
        let values = formulas.inputs.values().flat_map(|input| input.value.lits());
        let lits = values.chain(formulas.choices.values().map(|choice| choice.fails));
        let mut inputs: HashMap<_, _> = lits.map(|lit| (lit, None)).collect();
        for (index, change) in changes.iter().enumerate() {
            match change {
                Change::Value(key, _) => inputs.extend(formulas.inputs[key].value.lits().map(|lit| (lit, Some(index)))),
                Change::Outcome(task, _) => _ = inputs.insert(formulas.choices[task].fails, Some(index)),
                _ => {}
            }
        }
        let narrowed = |&node: &NodeId| {
            let support = formulas.circuit.support(&[formulas.goal(Goal::Starts(node))], FEW_GATES)?;
            let needed = support.iter().map(|&lit| inputs.get(&lit).or(inputs.get(&!lit)).copied());
            let needed: BTreeSet<_> = needed.collect::<Option<_>>()?;
            Some((node, changed(&alone, needed.into_iter().flatten().map(|index| &changes[index]))))
        };
        for (node, scenario) in nodes.iter().filter_map(narrowed).collect::<Vec<_>>() {
            self.remember(&Rc::new(scenario), self.has_started(node).then_some(Goal::Starts(node)));
        }
    }

    /// The way to each executable that a task's failure leads to.
    fn ways_from_failures(&mut self, package: NodeId, open: &[NodeId]) -> BTreeMap<NodeId, Way> {
        let project = self.project.clone();
        let mut ways = BTreeMap::<NodeId, Way>::new();
        for &node in open {
            let Some(&before) = self.before(node).first() else { continue };
            let is_handler = FAILURES.iter().any(|&event| project[before].handler(event) == Some(node));
            let waits = is_handler || project[node].incoming.first().is_some_and(|&id| project[id].on == On::Failure);
            let task = project.subtree(before).find(|&it| waits && project[it].is_task() && self.has_started(it));
            let does_its_work = self.base.outcome(&project, before).is_none();
            let formulas = self.formulas(package);
            if let Some((&task, choice)) = task.and_then(|it| formulas.choices.get_key_value(&it)) {
                let holds = formulas.circuit.all([formulas.goal(Goal::Starts(task)), choice.fails, !choice.keeps]);
                ways.insert(node, Way { task, holds, succeeding: Vec::new() });
            } else if let Some(mut way) = ways.get(&before).cloned() {
                if let Some(choice) = formulas.choices.get(&before) {
                    way.holds = formulas.circuit.and(way.holds, choice.unchanged);
                    let may_be_made_to = does_its_work && choice.may_skip_work && way.succeeding.len() < FEW_TASKS;
                    if may_be_made_to && choice.work_fails != Lit::FALSE {
                        way.holds = formulas.circuit.and(way.holds, !choice.work_fails);
                        way.succeeding.push(before);
                    }
                }
                ways.insert(node, way);
            }
        }
        ways
    }

    /// A run that starts a task also starts it once the task is set to fail. If the formulas prove that an executable
    /// then starts too, that scenario is its witness without being run. Otherwise it is run.
    fn follow_failures(&mut self, package: NodeId, open: &[NodeId], may_infer: bool) {
        let ways = self.ways_from_failures(package, open);
        let formulas = self.formulas(package);
        let exception = |(&node, way): (_, &Way)| {
            let exception = formulas.circuit.and(way.holds, !formulas.goal(Goal::Starts(node)));
            // With the whole formula, each of these proofs would go through all that comes before its task.
            let (excerpt, lit) = formulas.circuit.excerpt(exception, NEAR_GATES);
            if Solver::new(u32::MAX.into()).solve(&excerpt, &[lit]) == Verdict::Impossible {
                Lit::FALSE
            } else {
                exception
            }
        };
        let exceptions: Vec<_> = ways.iter().map(exception).collect();
        let verdicts = formulas.solve_each(&exceptions);
        let first_run = self.runs();
        for ((node, way), verdict) in ways.into_iter().zip(verdicts) {
            let Some(from) = self.witness(Goal::Starts(way.task)).filter(|_| !self.has_started(node)) else { continue };
            let Some(mut scenario) = self.failing(way.task, &from) else { continue };
            // The tasks on the way must end as they do in the scenario that is explored.
            let follows = may_infer && verdict == Verdict::Impossible && from.outcomes == self.base.outcomes;
            // A run may show that no task needs to be made to succeed, so the first few are run.
            if follows && (way.succeeding.is_empty() || self.runs() >= first_run + MANY) {
                scenario.outcomes.extend(way.succeeding.into_iter().map(|task| (task, Outcome::success().into())));
                self.remember(&Rc::new(scenario), [Goal::Starts(node)]);
            } else {
                self.observe(scenario);
            }
        }
    }
}
