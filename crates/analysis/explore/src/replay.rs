//! Runs scenarios on the engine within one shared budget, and remembers which goals they met.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use precedent_base::Budget;
use precedent_document::{Answer, Answers, EventKind, NodeId, NodeResult, Outcome, RunResult, Scenario};
use precedent_engine::trace::{NoteKind, What};
use precedent_engine::{Trace, run_briefly};

use crate::change::{Change, between, pressing};
use crate::{Explorer, Goal};

const MAX_RUNS: usize = 20_000;
const MAX_WORK: u64 = 10 * Budget::RUN;
const FIRST_STARTS: u32 = 100_000;
const SPARE_STARTS: u32 = 3_000;
/// How many times a run is repeated to answer the questions that it left open.
const MAX_ANSWERS: usize = 12;

/// What one run on the engine showed.
pub struct Observation {
    pub scenario: Rc<Scenario>,
    pub met: BTreeSet<Goal>,
    pub trace: Trace,
}

impl Observation {
    pub fn starts(&self, node: NodeId) -> bool {
        self.met.contains(&Goal::Starts(node))
    }

    /// Whether the run reached its end. A run that did not is no evidence that something does not happen.
    pub fn has_ended(&self) -> bool {
        !matches!(self.trace.result, RunResult::Stopped | RunResult::Waiting)
    }
}

/// The runs that an exploration has made on the engine, and what they have cost.
#[derive(Default)]
pub struct Replays {
    pub runs: usize,
    pub work: u64,
    /// Some inputs make a loop endless, so the runs of a package are cut off at a few times the length of its first.
    max_starts: BTreeMap<NodeId, u32>,
    /// For each goal, the smallest scenario that has met it, with its size.
    witnesses: HashMap<Goal, (usize, Rc<Scenario>)>,
}

impl Explorer {
    pub(crate) fn witness(&self, goal: Goal) -> Option<Rc<Scenario>> {
        self.replays.witnesses.get(&goal).map(|(_, scenario)| scenario.clone())
    }

    pub(crate) fn has_started(&self, node: NodeId) -> bool {
        self.replays.witnesses.contains_key(&Goal::Starts(node))
    }

    /// Runs the scenario, and presses the first button of any question left open. `None` if the budget is spent.
    pub(crate) fn observe(&mut self, mut scenario: Scenario) -> Option<Observation> {
        let replays = &mut self.replays;
        let mut answered = 0;
        let trace = loop {
            if replays.runs >= MAX_RUNS || replays.work >= MAX_WORK {
                return None;
            }
            let max_starts = replays.max_starts.get(&scenario.package).copied().unwrap_or(FIRST_STARTS);
            let trace = run_briefly(&self.plan, &scenario, max_starts);
            let usual = if trace.stop.is_some() { self.project.nodes.len() } else { trace.executions.len() };
            replays.max_starts.entry(scenario.package).or_insert(SPARE_STARTS + 4 * usual as u32);
            replays.runs += 1;
            replays.work += cost_of(&trace);
            answered += 1;
            if trace.result != RunResult::Waiting || answered > MAX_ANSWERS || !answer_open(&trace, &mut scenario) {
                break trace;
            }
        };
        let mut met = goals_met(&trace);
        // Neither a child run on its own nor a run that was cut off shows how the job reports a failure.
        if !self.is_job(scenario.package) || trace.stop.is_some() {
            met.retain(|goal| !matches!(goal, Goal::FailsUnreported(_) | Goal::ErrorUnheard(_)));
        }
        let scenario = Rc::new(scenario);
        self.remember(&scenario, met.iter().copied());
        Some(Observation { scenario, met, trace })
    }

    /// Makes the scenario the witness of those goals for which it is the smallest.
    pub(crate) fn remember(&mut self, scenario: &Rc<Scenario>, met: impl IntoIterator<Item = Goal>) {
        let changes = between(&self.base, scenario);
        // Only the two runs of a race may have an outcome that sets a variable.
        let sets = |outcome: &Outcome| matches!(outcome, Outcome::End(ending) if !ending.set.is_empty());
        if changes.iter().any(|it| matches!(it, Change::Outcome(_, outcomes) if outcomes.list().iter().any(sets))) {
            return;
        }
        // To start from another package counts for more than any few changes.
        let size = changes.len() + if scenario.package == self.base.package { 0 } else { 3 };
        for goal in met {
            let known = self.replays.witnesses.entry(goal).or_insert_with(|| (size, scenario.clone()));
            if size < known.0 {
                *known = (size, scenario.clone());
            }
        }
    }
}

/// What a run has cost, with the steps of its trace.
pub fn cost_of(trace: &Trace) -> u64 {
    trace.work + 30 * trace.steps.len() as u64
}

fn answer_open(trace: &Trace, scenario: &mut Scenario) -> bool {
    let open: Vec<_> = trace.dialogs.iter().filter(|dialog| dialog.is_open()).collect();
    for task in open.iter().map(|dialog| trace[dialog.task].node) {
        let of_task = trace.dialogs.iter().filter(|other| trace[other.task].node == task && other.question.is_some());
        let buttons: Vec<_> =
            of_task.map(|other| other.answer.map_or(other.buttons[0], |(button, _)| button)).collect();
        let in_turn = Answers::InTurn(buttons.iter().map(|&button| Answer { button, at_ms: 0 }).collect());
        scenario.answers.entry(task).and_modify(|given| *given = in_turn).or_insert_with(|| pressing(&buttons));
    }
    !open.is_empty()
}

pub fn goals_met(trace: &Trace) -> BTreeSet<Goal> {
    let project = trace.project();
    let stand_ins = trace.notes.iter().filter(|note| matches!(note.kind, NoteKind::StandIn(_)));
    let stand_ins = stand_ins.map(|note| trace[note.by].node).chain(trace.assumptions.iter().map(|it| it.node));
    let mut met: Vec<_> = stand_ins.map(Goal::StandsIn).collect();
    let mut handled = BTreeSet::new();
    for execution in &trace.executions {
        let node = &project[execution.node];
        met.extend(execution.started.map(|_| Goal::Starts(execution.node)));
        met.extend((node.parent.is_none() && execution.parent.is_some()).then_some(Goal::Called(execution.node)));
        handled.extend(execution.readied.filter(|_| node.is_handler()));
        let fails = node.is_task() && execution.verdict.is_some_and(|verdict| verdict.result == NodeResult::Failure);
        met.extend((fails && trace.result == RunResult::Success).then_some(Goal::FailsUnreported(execution.node)));
    }
    met.extend(trace.step_ids().filter_map(|step| match trace[step].what {
        What::Tested { constraint, holds: true, .. } => Some(Goal::Holds(constraint)),
        What::Raised { source, kind: EventKind::OnError, early: false, .. } if !handled.contains(&step) => {
            let source = &trace[source];
            (project[source.node].is_task() && source.ended.is_some()).then_some(Goal::ErrorUnheard(source.node))
        }
        _ => None,
    }));
    met.into_iter().collect()
}
