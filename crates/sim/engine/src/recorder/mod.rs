//! Writing the trace, and counting it against the limits.

mod assumptions;
pub(crate) mod bytes;
mod events;
mod unknowns;

use std::rc::Rc;

use precedent_base::Budget;
use precedent_document::{Project, Scenario};
use precedent_expr::{DateTime, Value};

use crate::layer::index_through;
use crate::state::executables::{Executable, Instance, Tree};
use crate::state::ids::{ExecutableId, InstanceId};
use crate::state::unknowns::Unknowns;
use crate::state::usage::{SMALL_VALUE, Usage};
use crate::trace::{Detail, DetailId, Execution, ExecutionId, Kept, Note, NoteId, NoteKind, Step, StepId, Trace, What};
use crate::{Limit, Plan};

/// The trace is paid for by size, so the budget of work bounds its memory too.
const BYTES_PER_UNIT: usize = 4;

/// The lowest layer of a run: its executables, and the record of what they do.
pub(crate) struct Recorder<'p> {
    pub plan: &'p Plan,
    pub project: &'p Project,
    pub scenario: &'p Scenario,
    pub tree: Tree<'p>,
    pub trace: Trace,
    pub budget: Budget,
    pub usage: Usage,
    pub unknowns: Unknowns,
    now: DateTime,
}

index_through!(Recorder { ExecutableId => tree: Executable, InstanceId => tree: Instance });

impl<'p> Recorder<'p> {
    pub(crate) fn new(plan: &'p Rc<Plan>, scenario: &'p Scenario) -> Self {
        Self {
            plan,
            project: &plan.project,
            scenario,
            tree: Tree::new(plan),
            trace: Trace::new(plan.clone(), scenario.clone()),
            budget: Budget::default(),
            usage: Usage::default(),
            unknowns: Unknowns::default(),
            now: scenario.now,
        }
    }

    /// What the virtual clock reads.
    pub(crate) fn now(&self) -> DateTime {
        self.now
    }

    /// Records that the clock has moved to that many milliseconds from the start, where it reads `now`.
    pub(crate) fn begin_instant(&mut self, ms: u64, now: DateTime) {
        self.trace.instants.push((self.next_step(), ms));
        self.now = now;
    }

    #[inline]
    pub(crate) fn charge_trace(&mut self, bytes: usize) -> Result<(), Limit> {
        Ok(self.budget.charge((bytes / BYTES_PER_UNIT) as u64)?)
    }

    pub(crate) fn next_step(&self) -> StepId {
        StepId::at(self.trace.steps.len())
    }

    #[inline]
    pub(crate) fn step(&mut self, cause: StepId, what: What) -> Result<StepId, Limit> {
        self.charge_trace(bytes::STEP)?;
        let id = self.next_step();
        self.trace.steps.push(Step { cause: Some(cause).filter(|&cause| cause < id), what });
        Ok(id)
    }

    /// Records a step that follows from the executable's current cause.
    #[inline]
    pub(crate) fn step_of(&mut self, executable: ExecutableId, what: What) -> Result<StepId, Limit> {
        self.step(self[executable].cause, what)
    }

    pub(crate) fn new_execution(
        &mut self,
        executable: ExecutableId,
        parent: Option<ExecutionId>,
        readied: Option<StepId>,
    ) -> Result<ExecutionId, Limit> {
        self.charge_trace(bytes::EXECUTION)?;
        let in_pass = if readied.is_some() && !self.tree.node(executable).is_handler() { parent } else { None };
        self.trace.executions.push(Execution {
            node: self[executable].node,
            parent,
            pass: in_pass.map_or(0, |parent| self.trace[parent].passes),
            readied,
            started: None,
            ended: None,
            verdict: None,
            halted: None,
            errors: 0,
            maximum: self[executable].properties.maximum_error_count,
            passes: 0,
            transaction: None,
            faulty: None,
        });
        Ok(self.tree.add_execution(executable))
    }

    pub(crate) fn new_detail(&mut self, detail: Detail) -> Result<DetailId, Limit> {
        let held = match &detail {
            Detail::Message(message) => message.description.len() + message.explanation.as_deref().map_or(0, str::len),
            Detail::Progress { description, .. } => description.len(),
            Detail::Variable { value, .. } | Detail::ExecutionValue(value) => value.size(),
            Detail::None | Detail::Status(_) => 0,
        };
        self.charge_trace(bytes::DETAIL + held)?;
        self.trace.details.push(detail);
        Ok(DetailId::at(self.trace.details.len() - 1))
    }

    /// What the trace keeps of a value that the run has just made, which has that size.
    pub(crate) fn keep(&mut self, value: &Value, bytes: usize) -> Result<Kept, Limit> {
        self.charge_trace(bytes.min(SMALL_VALUE))?;
        Ok(self.usage.keep(value, bytes))
    }

    pub(crate) fn note(&mut self, executable: ExecutableId, kind: NoteKind) -> Result<StepId, Limit> {
        self.charge_trace(bytes::NOTE)?;
        self.trace.notes.push(Note { by: self[executable].execution, kind });
        self.step_of(executable, What::Noted(NoteId::at(self.trace.notes.len() - 1)))
    }

    /// Marks a task or a loop as one that is not simulated.
    pub(crate) fn note_stand_in(&mut self, executable: ExecutableId, reason: &Rc<str>) -> Result<(), Limit> {
        self[executable].attempt.stood_in = true;
        // In a loop a task gives the same reason each time, which need not be looked up again.
        if self[executable].noted_stand_in.as_ref().is_some_and(|noted| Rc::ptr_eq(noted, reason)) {
            return Ok(());
        }
        if self.unknowns.is_new_stand_in(self[executable].node, reason) {
            self[executable].noted_stand_in = Some(reason.clone());
            self.usage.count_reported(self.tree.node(executable).path.len() + reason.len())?;
            self.note(executable, NoteKind::StandIn(reason.clone()))?;
        }
        Ok(())
    }
}
