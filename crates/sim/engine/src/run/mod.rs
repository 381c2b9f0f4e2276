//! The scheduler: a queue of small steps over a virtual clock.
//!
//! [`Runner`] takes each executable through its phases, and leaves all else to the layers below it.
//! Nothing recurses with the run: an executable that must wait stays in its [`Phase`], and is woken later.

mod agenda;
mod constraints;
mod earlier;
mod endless;
mod events;
mod lifecycle;
mod loops;
mod packages;
mod passes;
mod validation;

use std::collections::BTreeMap;
use std::rc::Rc;

use precedent_base::Budget;
use precedent_document::{NodeId, NodeKind, NodeResult, RunResult, Scenario};

use crate::configurations::Launch;
use crate::earlier::StartingWorld;
use crate::evaluator::Evaluator;
use crate::layer::{index_through, stack};
use crate::recorder::Recorder;
use crate::runtime::{Job, Runtime};
use crate::state::executables::{Executable, Instance};
use crate::state::ids::{CellId, ExecutableId, InstanceId};
use crate::state::usage::Usage;
use crate::state::variables::VariableCell;
use crate::trace::{Halt, Stop, Trace};
use crate::{Limit, Plan};

/// Runs the scenario's entry package. The same plan and scenario always give the same trace.
pub fn run(plan: &Rc<Plan>, scenario: &Scenario) -> Trace {
    run_from(plan, scenario, plan.starting_world(scenario))
}

/// As [`run`], but stopped after that many starts and loop passes. What it shows is how the full run begins.
pub fn run_briefly(plan: &Rc<Plan>, scenario: &Scenario, starts: u32) -> Trace {
    let mut runner = Runner::new(plan, scenario);
    runner.usage = Usage::with_starts_left(starts);
    let outcome = runner.drive(plan.starting_world(scenario));
    runner.into_trace(outcome.err())
}

pub(crate) fn run_from(plan: &Rc<Plan>, scenario: &Scenario, inherited: Result<Rc<StartingWorld>, Limit>) -> Trace {
    let mut runner = Runner::new(plan, scenario);
    let outcome = runner.drive(inherited);
    runner.into_trace(outcome.err())
}

/// One run in progress.
struct Runner<'p> {
    runtime: Runtime<'p>,
    launch: Launch,
    /// The work that tasks have under way.
    jobs: BTreeMap<ExecutableId, Box<dyn Job>>,
    /// The Foreach Loops that are under way.
    loops: BTreeMap<ExecutableId, loops::Foreach>,
    /// How often each task that has an outcome has started, over the whole run.
    runs: BTreeMap<NodeId, u32>,
    /// The executable whose turn it is.
    working: Option<ExecutableId>,
}

stack!(Runner.runtime: Runtime);
index_through!(Runner { ExecutableId => tree: Executable, InstanceId => tree: Instance, CellId => variables: VariableCell });

/// A loop with this many passes is named as the reason for any limit.
const MANY_PASSES: u32 = 1_000;

impl<'p> Runner<'p> {
    fn new(plan: &'p Rc<Plan>, scenario: &'p Scenario) -> Self {
        Self {
            runtime: Runtime::new(Evaluator::new(Recorder::new(plan, scenario))),
            launch: Launch::of(scenario),
            jobs: BTreeMap::new(),
            loops: BTreeMap::new(),
            runs: BTreeMap::new(),
            working: None,
        }
    }

    fn drive(&mut self, inherited: Result<Rc<StartingWorld>, Limit>) -> Result<(), Limit> {
        self.open_final_values();
        let entry = self.scenario.package;
        self.load(entry, None, Vec::new())?;
        self.open_world(inherited?)?;
        while let Some(executable) = self.next_turn()? {
            self.working = Some(executable);
            self.advance(executable)?;
        }
        Ok(())
    }

    fn next_turn(&mut self) -> Result<Option<ExecutableId>, Limit> {
        if let Some(executable) = self.next_due()?.or_else(|| self.break_deadlock()) {
            return Ok(Some(executable));
        }
        if let Some(blocked) = self.find_deadlock() {
            self.working = Some(blocked);
            return Err(Limit::Deadlock);
        }
        self.next_due()
    }

    fn into_trace(mut self, limit: Option<Limit>) -> Trace {
        self.trace.work = Budget::RUN - self.budget.left();
        self.trace.elapsed_ms = self.agenda.now_ms();
        let file_bytes = self.close_world();
        self.close_final_values();
        let Recorder { usage, trace, .. } = &mut self.runtime.evaluator.recorder;
        let fits = usage.fit_report(file_bytes, &mut trace.final_values);
        let too_large = (!fits).then_some(Limit::ReportSize);
        self.trace.stop = limit.or(too_large).map(|limit| self.stop_at(limit));
        let verdict = self.trace.executions.first().and_then(|entry| entry.verdict);
        let canceled =
            self.tree.instances().first().and_then(|entry| entry.halt).is_some_and(|(_, why)| why == Halt::Cancel);
        self.trace.result = match verdict {
            _ if self.trace.stop.is_some() => RunResult::Stopped,
            None => RunResult::Waiting,
            Some(verdict) if canceled && !verdict.forced => RunResult::Canceled,
            Some(verdict) if verdict.result == NodeResult::Failure => RunResult::Failure,
            Some(verdict) if verdict.result == NodeResult::Completion => RunResult::Completion,
            Some(_) => RunResult::Success,
        };
        self.runtime.evaluator.recorder.trace
    }

    fn stop_at(&self, limit: Limit) -> Stop {
        let open_loops = self.trace.executions.iter().filter(|execution| {
            let is_loop = matches!(self.project[execution.node].kind, NodeKind::ForLoop(_) | NodeKind::ForeachLoop(_));
            is_loop && execution.started.is_some() && execution.ended.is_none()
        });
        let busiest = open_loops.map(|execution| (execution.node, execution.passes)).max_by_key(|&(_, passes)| passes);
        Stop {
            limit,
            at: self.working.map_or(self.scenario.package, |executable| self[executable].node),
            endless_loop: busiest.filter(|&(_, passes)| passes >= MANY_PASSES || limit == Limit::Starts),
        }
    }
}
