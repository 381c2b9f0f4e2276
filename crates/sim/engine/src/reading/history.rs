//! An index of a trace, so that any moment of it can be read without going through it from the start.

use std::rc::Rc;

use precedent_document::keys::executable;
use precedent_document::{ConstraintId, NodeId, NodeResult, VariableId};

use crate::Trace;
use crate::trace::{ExecutionId, How, NoteKind, StepId, Target, What, is_logged};

/// An index of a trace.
///
/// A *position* is a number of steps that have happened: 0 is before the run, and `end()` after it.
pub struct History {
    /// The trace that is indexed.
    pub trace: Rc<Trace>,
    pub(super) nodes: Vec<NodeSteps>,
    /// What each `Started` step started.
    pub(super) started: Vec<NodeId>,
    /// The `Raised` steps of the events that are logged.
    pub(super) logged: Vec<StepId>,
    tests: Vec<Vec<StepId>>,
    writes: Vec<Vec<StepId>>,
    /// An event, and a step on its way up. Sorted.
    hops: Vec<(StepId, StepId)>,
}

#[derive(Clone, Default)]
pub(super) struct NodeSteps {
    /// `Queued`, `Started`, `Skipped`, `Abandoned` and `Finished`.
    pub turns: Vec<StepId>,
    pub starts: Vec<StepId>,
    /// The `Finished` steps of the runs that failed.
    pub failures: Vec<StepId>,
    pub passes: Vec<StepId>,
    pub counts: Vec<StepId>,
    pub loads: Vec<StepId>,
    /// The settings of Disable.
    pub switches: Vec<StepId>,
    /// The other settings, and the writes to a handler's Propagate and Cancel.
    pub changes: Vec<StepId>,
    /// The note that first marked it as a stand-in.
    pub stand_in: Option<StepId>,
}

/// The steps of a list that have happened at a position.
pub fn before(steps: &[StepId], position: usize) -> &[StepId] {
    &steps[..steps.partition_point(|step| step.index() < position)]
}

impl History {
    /// Indexes a trace, in one pass through its steps.
    pub fn new(trace: Rc<Trace>) -> Self {
        let project = trace.project();
        let mut nodes = vec![NodeSteps::default(); project.nodes.len()];
        let mut tests = vec![Vec::new(); project.constraints.len()];
        let mut writes = vec![Vec::new(); project.variables.len()];
        let mut started = Vec::new();
        let mut logged = Vec::new();
        let mut hops = Vec::new();
        for (id, step) in trace.step_ids().zip(&trace.steps) {
            let of = |execution| trace.node_of(execution).index();
            let mut hop = || hops.extend(step.cause.map(|event| (event, id)));
            match step.what {
                What::Started(execution) | What::Queued(execution) | What::Abandoned(execution) => {
                    nodes[of(execution)].turns.push(id);
                    if matches!(step.what, What::Started(_)) {
                        nodes[of(execution)].starts.push(id);
                        started.push(trace.node_of(execution));
                    }
                    if project[trace[execution].node].is_handler() {
                        hops.extend(trace[execution].readied.map(|event| (event, id)));
                    }
                }
                What::Skipped(execution) | What::Finished(execution) => {
                    let record = &trace[execution];
                    let failed = record.verdict.is_some_and(|verdict| verdict.result == NodeResult::Failure);
                    nodes[of(execution)].turns.push(id);
                    if failed && record.started.is_some() {
                        nodes[of(execution)].failures.push(id);
                    }
                }
                What::Raised { kind, .. } if is_logged(kind) => logged.push(id),
                What::Loaded(execution) => nodes[of(execution)].loads.push(id),
                What::Pass { container, .. } => nodes[of(container)].passes.push(id),
                What::Tested { constraint, .. } => tests[constraint.index()].push(id),
                What::Counted { level, .. } => {
                    nodes[of(level)].counts.push(id);
                    hop();
                }
                What::Unheard { .. } | What::Contained { .. } => hop(),
                What::Wrote(write) => match trace[write].target {
                    Target::Variable(variable) => writes[variable.index()].push(id),
                    Target::Propagate(handler) | Target::Cancel(handler) => nodes[handler.index()].changes.push(id),
                },
                What::Set(setting) if &*trace[setting].property == executable::DISABLED.name => {
                    nodes[trace[setting].node.index()].switches.push(id);
                }
                What::Set(setting) => nodes[trace[setting].node.index()].changes.push(id),
                What::Noted(note) if matches!(trace[note].kind, NoteKind::StandIn(_)) => {
                    nodes[of(trace[note].by)].stand_in.get_or_insert(id);
                }
                _ => {}
            }
        }
        hops.sort_unstable();
        Self { trace, nodes, started, logged, tests, writes, hops }
    }

    /// The position after the last step.
    pub fn end(&self) -> usize {
        self.trace.steps.len()
    }

    /// The node's `Queued`, `Started`, `Skipped`, `Abandoned` and `Finished` steps.
    pub fn turns(&self, node: NodeId) -> &[StepId] {
        &self.nodes[node.index()].turns
    }

    /// The node's `Started` steps.
    pub fn starts(&self, node: NodeId) -> &[StepId] {
        &self.nodes[node.index()].starts
    }

    /// The `Pass` steps of all of a container's runs.
    pub fn passes(&self, node: NodeId) -> &[StepId] {
        &self.nodes[node.index()].passes
    }

    /// The steps that added to the node's error count.
    pub fn counts(&self, node: NodeId) -> &[StepId] {
        &self.nodes[node.index()].counts
    }

    /// The steps that set the node's Disable.
    pub fn switches(&self, node: NodeId) -> &[StepId] {
        &self.nodes[node.index()].switches
    }

    /// The constraint's `Tested` steps.
    pub fn tests(&self, constraint: ConstraintId) -> &[StepId] {
        &self.tests[constraint.index()]
    }

    /// The variable's `Wrote` steps.
    pub fn writes(&self, variable: VariableId) -> &[StepId] {
        &self.writes[variable.index()]
    }

    /// The steps that an event left on its way up, in order.
    pub fn hops(&self, event: StepId) -> impl Iterator<Item = StepId> {
        let from = &self.hops[self.hops.partition_point(|&(other, _)| other < event)..];
        from.iter().take_while(move |&&(other, _)| other == event).map(|&(_, step)| step)
    }

    /// Whether a step is an event that is logged, or that came upon a handler outside early validation.
    pub fn is_notable_event(&self, step: StepId) -> bool {
        let What::Raised { kind, early, .. } = self.trace[step].what else { return false };
        let met_handler = |hop: StepId| !early || !matches!(self.trace[hop].what, What::Unheard { .. });
        is_logged(kind) || self.hops(step).any(met_handler)
    }

    /// The positions worth pausing at in playback: after each step that changes the picture or a variable, and the two
    /// ends.
    pub fn beats(&self) -> Vec<usize> {
        let shows = |&step: &StepId| match self.trace[step].what {
            What::Raised { .. } => self.is_notable_event(step),
            What::Counted { level, .. } => !self.raised_at(step, level),
            What::Pass { number, .. } => number > 1,
            What::Started(_) | What::Skipped(_) | What::Finished(_) => true,
            What::Tested { .. } | What::Contained { .. } | What::Shown(_) => true,
            // Expression variables follow at once, and must not be seen lagging.
            What::Wrote(_) => self.is_running_write(step) && !self.is_derived_write(StepId::at(step.index() + 1)),
            _ => false,
        };
        let mut beats: Vec<_> =
            [0].into_iter().chain(self.trace.step_ids().filter(shows).map(|step| step.index() + 1)).collect();
        beats.extend((beats.last() != Some(&self.end())).then_some(self.end()));
        beats
    }

    /// Whether a step writes a variable during the run, as opposed to giving it its starting value.
    pub fn is_running_write(&self, step: StepId) -> bool {
        let What::Wrote(write) = self.trace[step].what else { return false };
        self.trace[self.trace[write].by].started.is_some_and(|started| started < step)
    }

    /// Whether a step is an expression variable taking its value. The step may lie past the end.
    pub fn is_derived_write(&self, step: StepId) -> bool {
        let what = self.trace.steps.get(step.index()).map(|step| step.what);
        matches!(what, Some(What::Wrote(write)) if matches!(self.trace[write].how, How::Expression(_)))
    }

    fn raised_at(&self, hop: StepId, level: ExecutionId) -> bool {
        self.trace[hop].cause.is_some_and(|event| self.trace.subject(event) == level)
    }
}
