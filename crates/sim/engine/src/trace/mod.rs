//! What happened in a run and why. Everything that is shown about a run is read from here.

mod records;
mod sensitive;
mod step;
mod world;

use std::cell::OnceCell;
use std::rc::Rc;

use chrono::TimeDelta;
use precedent_base::{id, tables};
use precedent_document::{NodeId, Project, RunResult, Scenario};
use precedent_expr::DateTime;

pub use records::*;
pub use sensitive::{MASK, Sensitive};
pub use step::*;
pub(crate) use world::origin;
pub use world::{Effect, WorldRecord};

pub use crate::kept::{FinalValues, Kept};
use crate::rules::{self, Above};
use crate::{Limit, Message, Plan};

id! {
    /// An index into [`Trace::steps`].
    pub StepId;
    /// An index into [`Trace::executions`].
    pub ExecutionId;
    /// An index into [`Trace::details`].
    pub DetailId;
    /// An index into [`Trace::evaluations`].
    pub EvaluationId;
    /// An index into [`Trace::writes`].
    pub WriteId;
    /// An index into [`Trace::settings`].
    pub SettingId;
    /// An index into [`Trace::dialogs`].
    pub DialogId;
    /// An index into [`Trace::notes`].
    pub NoteId;
}

impl DetailId {
    /// The detail of an event that carries nothing.
    pub const NONE: Self = Self::at(0);
    pub(crate) const EXECUTING: Self = Self::at(1);
    pub(crate) const COMPLETED: Self = Self::at(2);
}

/// The record of one run. Index it by id: `trace[step].what`, `trace[execution].node`.
#[derive(Debug)]
pub struct Trace {
    /// What was run.
    pub plan: Rc<Plan>,
    /// The inputs of the run.
    pub scenario: Scenario,
    /// How the run ended.
    pub result: RunResult,
    /// Why, if the result is `stopped`.
    pub stop: Option<Stop>,
    /// The virtual time that the run took.
    pub elapsed_ms: u64,
    /// The units of the budget that the run used.
    pub work: u64,
    /// Everything that happened, in order.
    pub steps: Vec<Step>,
    /// Each run of an executable. The first is the entry package's.
    pub executions: Vec<Execution>,
    /// What events carried.
    pub details: Vec<Detail>,
    /// Each evaluation of an expression.
    pub evaluations: Vec<Evaluated>,
    /// Each value given to a variable.
    pub writes: Vec<Write>,
    /// Each value given to a property.
    pub settings: Vec<Setting>,
    /// Each message box.
    pub dialogs: Vec<Dialog>,
    /// What `Noted` steps say.
    pub notes: Vec<Note>,
    /// The files and databases.
    pub world: WorldRecord,
    /// The inputs that would make the run more like the real one, each once.
    pub wants: Vec<Want>,
    /// What the run had to take for granted, each once and in order.
    pub assumptions: Vec<Assumption>,
    /// `System::FailedConfigurations`, for each execution of a package in which it is not empty.
    pub(crate) failed_configurations: std::collections::BTreeMap<ExecutionId, Rc<str>>,
    /// Why dtexec did not run the package.
    pub refusal: Option<Message>,
    /// The values with which the variables end.
    pub final_values: FinalValues,
    pub(crate) reads: Vec<Read>,
    /// The first step at each time after zero.
    pub(crate) instants: Vec<(StepId, u64)>,
    /// Worked out when something is first shown.
    sensitive: OnceCell<Sensitive>,
}

tables!(Trace {
    StepId => steps: Step,
    ExecutionId => executions: Execution,
    DetailId => details: Detail,
    EvaluationId => evaluations: Evaluated,
    WriteId => writes: Write,
    SettingId => settings: Setting,
    DialogId => dialogs: Dialog,
    NoteId => notes: Note,
});

/// Why a run is `stopped`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stop {
    /// The limit that was reached.
    pub limit: Limit,
    /// What was working at that moment.
    pub at: NodeId,
    /// The loop that would not end, and its passes so far.
    pub endless_loop: Option<(NodeId, u32)>,
}

impl Trace {
    pub(crate) fn new(plan: Rc<Plan>, scenario: Scenario) -> Self {
        Self {
            final_values: plan.design_values.clone(),
            plan,
            scenario,
            result: RunResult::Waiting,
            stop: None,
            elapsed_ms: 0,
            work: 0,
            steps: Vec::new(),
            executions: Vec::new(),
            details: vec![Detail::None, Detail::Status(3), Detail::Status(4)],
            evaluations: Vec::new(),
            writes: Vec::new(),
            settings: Vec::new(),
            dialogs: Vec::new(),
            notes: Vec::new(),
            world: WorldRecord::default(),
            wants: Vec::new(),
            assumptions: Vec::new(),
            failed_configurations: Default::default(),
            refusal: None,
            reads: Vec::new(),
            instants: Vec::new(),
            sensitive: OnceCell::new(),
        }
    }

    /// What the virtual clock reads at a time that the run has reached.
    pub fn date_at(&self, ms: u64) -> DateTime {
        let passed = ms.try_into().ok().and_then(TimeDelta::try_milliseconds);
        passed.and_then(|passed| self.scenario.now.checked_add_signed(passed)).unwrap_or(self.scenario.now)
    }

    /// The project that was run, with the scenario's properties applied.
    pub fn project(&self) -> &Project {
        &self.plan.project
    }

    /// Every step, in order.
    pub fn step_ids(&self) -> impl DoubleEndedIterator<Item = StepId> + ExactSizeIterator + use<> {
        (0..self.steps.len()).map(StepId::at)
    }

    /// Every execution, in the order in which they became ready.
    pub fn execution_ids(&self) -> impl DoubleEndedIterator<Item = ExecutionId> + ExactSizeIterator + use<> {
        (0..self.executions.len()).map(ExecutionId::at)
    }

    /// What an execution ran.
    pub fn node_of(&self, execution: ExecutionId) -> NodeId {
        self[execution].node
    }

    /// The full path of what an execution ran.
    pub fn path(&self, execution: ExecutionId) -> &Rc<str> {
        &self.project()[self[execution].node].path
    }

    /// The virtual time of a step, in milliseconds from the start.
    pub fn time_of(&self, step: StepId) -> u64 {
        let later = self.instants.partition_point(|&(first, _)| first <= step);
        self.instants[..later].last().map_or(0, |&(_, ms)| ms)
    }

    /// How many steps had happened by the end of that millisecond.
    pub fn steps_by(&self, ms: u64) -> usize {
        let later = self.instants.partition_point(|&(_, at)| at <= ms);
        self.instants.get(later).map_or(self.steps.len(), |(first, _)| first.index())
    }

    /// The time to store with an answer to an open question, so that all that has happened still happens first.
    /// `None` if nothing has moved since it was asked.
    pub fn time_to_answer(&self, question: DialogId) -> Option<u64> {
        const PAUSE_MS: u64 = 1_000;
        let asked_last = self[question].shown.index() + 1 == self.steps.len();
        (!asked_last).then_some(self.elapsed_ms + PAUSE_MS)
    }

    /// The variables that an evaluation saw, one for each of its expression's references.
    pub fn reads(&self, evaluation: EvaluationId) -> &[Read] {
        let reads = &self[evaluation].reads;
        &self.reads[reads.start as usize..reads.end as usize]
    }

    /// The execution that a step is about. For a constraint's test, its predecessor.
    pub fn subject(&self, step: StepId) -> ExecutionId {
        match self[step].what {
            What::Loaded(execution)
            | What::Queued(execution)
            | What::Started(execution)
            | What::Skipped(execution)
            | What::Abandoned(execution)
            | What::Finished(execution)
            | What::Outcome { task: execution, .. }
            | What::Pass { container: execution, .. }
            | What::LoopTested { container: execution, .. }
            | What::LoopEnded { container: execution, .. }
            | What::Tested { from: execution, .. }
            | What::Raised { source: execution, .. }
            | What::Counted { level: execution, .. }
            | What::Unheard { level: execution, .. }
            | What::Contained { handler: execution, .. }
            | What::Halted { container: execution, .. } => execution,
            What::Wrote(write) => self[write].by,
            What::Set(setting) => self[setting].by,
            What::Shown(dialog) | What::Answered(dialog) => self[dialog].task,
            What::Noted(note) => self[note].by,
        }
    }

    /// The next level on an event's way up (rules 26, 29 and 36). A handler's events pass over its owner.
    pub fn above(&self, level: ExecutionId) -> Option<Above<ExecutionId>> {
        rules::above(level, |level| &self.project()[self[level].node], |level| self[level].parent)
    }

    /// An execution and those that it ran inside, through handlers' owners and calling packages.
    pub fn lineage(&self, execution: ExecutionId) -> impl Iterator<Item = ExecutionId> {
        std::iter::successors(Some(execution), |&inner| self[inner].parent)
    }
}
