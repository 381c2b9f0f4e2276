//! One executable from its turn to its result (rules 10, 14 to 16, and 19 to 25).

use precedent_document::{Button, EventKind, ForcedResult, NodeResult, Outcome, keys};

use super::Runner;
use crate::runtime::{Progress, WorkEnd};
use crate::state::executables::{Attempt, Phase};
use crate::state::ids::ExecutableId;
use crate::trace::{Detail, DetailId, Halt, Reason, StepId, Verdict, What};
use crate::{Limit, Message, checkpoints, rules, tasks};

/// What follows a phase.
pub(super) enum Next {
    /// This phase, as soon as the events raised so far have bubbled up.
    Now(Phase),
    /// This phase, when something wakes the executable.
    Later(Phase),
}

impl Runner<'_> {
    /// Takes the executable as far as it can go at this instant.
    pub(super) fn advance(&mut self, executable: ExecutableId) -> Result<(), Limit> {
        while self[executable].outbox.is_done() || self.deliver_events(executable)? {
            // A file that was found missing in an earlier phase must not be blamed on this one.
            self.world.files.forget_miss();
            let next = match self[executable].phase {
                Phase::Idle => Next::Later(Phase::Idle),
                Phase::Load => self.start_package(executable)?,
                Phase::Validated => self.after_early_validation(executable)?,
                Phase::Begin => self.begin(executable)?,
                Phase::Validate => self.validate_at_start(executable)?,
                Phase::Wait => self.wait_out_duration(executable),
                Phase::Work => self.work(executable)?,
                Phase::Answered => self.answered(executable)?,
                Phase::Resume => self.resume(executable)?,
                Phase::Prepare => self.prepare_container(executable)?,
                Phase::NextPass => self.next_pass(executable)?,
                Phase::Pass => self.open_pass(executable)?,
                Phase::AfterPass => self.after_pass(executable)?,
                Phase::Judge => self.judge(executable)?,
                Phase::Force => self.force(executable)?,
                Phase::FailOthers => self.after_result(executable)?,
                Phase::Finish => self.finish(executable)?,
                Phase::Depart => return self.depart(executable),
            };
            let (Next::Now(phase) | Next::Later(phase)) = next;
            self[executable].phase = phase;
            if matches!(next, Next::Later(_)) {
                break;
            }
        }
        Ok(())
    }

    fn begin(&mut self, executable: ExecutableId) -> Result<Next, Limit> {
        if let Some(halt) = self.halt_before(executable) {
            let execution = self[executable].execution;
            self.trace[execution].ended = Some(self.step(halt, What::Abandoned(execution))?);
            self.release_permit(executable);
            return Ok(Next::Now(Phase::Depart));
        }
        if self[executable].properties.disabled {
            return self.skip(executable);
        }
        if let Some(verdict) = checkpoints::recorded_verdict(self, executable) {
            return self.skip_as(executable, verdict);
        }
        self.start(executable)?;
        self.announce(executable)
    }

    pub(super) fn skip(&mut self, executable: ExecutableId) -> Result<Next, Limit> {
        self.skip_as(executable, Verdict { result: NodeResult::Disabled, reason: Reason::Disabled, forced: false })
    }

    fn skip_as(&mut self, executable: ExecutableId, verdict: Verdict) -> Result<Next, Limit> {
        let execution = self[executable].execution;
        let skipped = self.step_of(executable, What::Skipped(execution))?;
        if verdict.reason == Reason::Checkpoint {
            self[executable].cause = skipped;
            checkpoints::skip_recorded_children(self, executable)?;
        }
        self.end(executable, skipped, verdict)
    }

    pub(super) fn start(&mut self, executable: ExecutableId) -> Result<(), Limit> {
        self.usage.count_start()?;
        let path = &self.tree.node(executable).path;
        self.usage.count_reported(path.len())?;
        let execution = self[executable].execution;
        let started = self.step_of(executable, What::Started(execution))?;
        self.trace[execution].started = Some(started);
        let node = self[executable].node;
        if self.scenario.outcome(self.project, node).is_some() {
            *self.runs.entry(node).or_default() += 1;
        }
        self.variables.invalidate_expressions();
        self[executable].cause = started;
        self[executable].attempt = Attempt::new(self.agenda.now_ms());
        self[executable].dependence.replace(None);
        Ok(())
    }

    /// Raises the events that open a run.
    pub(super) fn announce(&mut self, executable: ExecutableId) -> Result<Next, Limit> {
        let node = self.tree.node(executable);
        for &(_, handler) in &node.handlers {
            let handler = self.tree.beside(executable, handler);
            self.read_disable(executable, handler)?;
        }
        self.enlist(executable)?;
        self.raise(executable, EventKind::OnExecStatusChanged, DetailId::EXECUTING)?;
        self.raise(executable, EventKind::OnPreExecute, DetailId::NONE)?;
        if !node.is_task() {
            return Ok(Next::Now(Phase::Prepare));
        }
        self.raise(executable, EventKind::OnPreValidate, DetailId::NONE)?;
        Ok(Next::Now(Phase::Validate))
    }

    fn duration_ms(&self, task: ExecutableId) -> u64 {
        let written = self.scenario.duration_ms(self.project, self[task].node);
        self.tree.integer_property(task, &keys::task::DURATION_MS, written as i64) as u64
    }

    fn wait_out_duration(&mut self, task: ExecutableId) -> Next {
        let duration = self.duration_ms(task);
        let wait = tasks::time_out_ms(&self.context(task), duration).unwrap_or(duration);
        self.agenda.wake_after(task, wait);
        Next::Later(Phase::Work)
    }

    fn work(&mut self, task: ExecutableId) -> Result<Next, Limit> {
        tasks::mark_if_stand_in(self, task)?;
        self[task].dependence.reset_to_operands();
        let duration = self.duration_ms(task);
        if tasks::time_out_ms(&self.context(task), duration).is_some() {
            let error = tasks::timed_out(&self.context(task));
            return self.end_work(task, WorkEnd::failing_with(error));
        }
        let node = self[task].node;
        let Some(outcomes) = self.scenario.outcome(self.project, node) else { return self.resume(task) };
        let run = self.runs[&node] - 1;
        let outcome = outcomes.for_run(run as usize);
        if matches!(outcome, Outcome::Run) {
            return self.resume(task);
        }
        let execution = self[task].execution;
        self[task].cause = self.step_of(task, What::Outcome { task: execution, run })?;
        if let Outcome::End(ending) = outcome {
            let end = tasks::end_as(&mut self.context(task), ending)?;
            return self.end_work(task, end);
        }
        let progress = tasks::ask_whether_to_succeed(&mut self.context(task))?;
        self.follow(task, progress, Phase::Answered)
    }

    fn answered(&mut self, task: ExecutableId) -> Result<Next, Limit> {
        if self.take_answer(task)? == Some(Button::Yes) {
            return self.resume(task);
        }
        let end = tasks::end_as_failure(&mut self.context(task))?;
        self.end_work(task, end)
    }

    fn resume(&mut self, task: ExecutableId) -> Result<Next, Limit> {
        let progress = match self.jobs.remove(&task) {
            Some(mut job) => {
                let progress = job.resume(self, task)?;
                self.jobs.insert(task, job);
                progress
            }
            None => tasks::begin_work(self, task)?,
        };
        self.note_file_changes(task)?;
        self.follow(task, progress, Phase::Resume)
    }

    fn follow(&mut self, task: ExecutableId, progress: Progress, then: Phase) -> Result<Next, Limit> {
        Ok(match progress {
            Progress::Done(end) => return self.end_work(task, end),
            Progress::Become(job) => {
                self.jobs.insert(task, job);
                Next::Now(then)
            }
            Progress::Continue => Next::Now(then),
            Progress::Sleep(_) if self.gives_up_waiting(task)? => return self.end_work(task, WorkEnd::SUCCESS),
            Progress::Sleep(ms) => {
                self.agenda.wake_after(task, ms);
                Next::Later(then)
            }
            Progress::Wait => Next::Later(then),
        })
    }

    fn end_work(&mut self, task: ExecutableId, mut end: WorkEnd) -> Result<Next, Limit> {
        self.release_connection(task)?;
        tasks::end_with_unknowns(&mut self.context(task), &mut end)?;
        tasks::hand_over_execution_value(&mut self.context(task), &mut end)?;
        self.jobs.remove(&task);
        self[task].attempt.reason = end.reason;
        // Events that the work raised still bubble up under its locks, so those are dropped in their turn.
        self.after_events_unlock(task);
        self.announce_changes(task)?;
        if let Some(error) = end.error {
            self.raise_error(task, *error)?;
        }
        Ok(Next::Now(Phase::Judge))
    }

    /// The halt that keeps an executable from starting.
    pub(super) fn halt_before(&self, executable: ExecutableId) -> Option<StepId> {
        let container = if self.tree.node(executable).is_handler() { None } else { self[executable].parent };
        let of_container = container.and_then(|container| self.trace[self[container].execution].halted);
        self[self[executable].instance].halt.map(|(step, _)| step).or(of_container)
    }

    /// The halt that makes an executable fail. A stopped package fails its open containers, but lets its tasks finish.
    pub(super) fn halt_of(&self, executable: ExecutableId) -> Option<(StepId, Reason)> {
        match self[self[executable].instance].halt {
            Some((step, why)) if !self.tree.node(executable).is_task() => {
                Some((step, if why == Halt::Cancel { Reason::Canceled } else { Reason::FailPackageOnFailure }))
            }
            _ => self.trace[self[executable].execution].halted.map(|step| (step, Reason::FailParentOnFailure)),
        }
    }

    pub(super) fn halt(&mut self, executable: ExecutableId, by: ExecutableId, why: Halt) -> Result<(), Limit> {
        let container = self[executable].execution;
        let instance = self[executable].instance;
        let whole_package = why != Halt::FailParentOnFailure;
        if self[instance].halt.is_some() || (!whole_package && self.trace[container].halted.is_some()) {
            return Ok(());
        }
        let execution = self[by].execution;
        let halted = self.step_of(by, What::Halted { container, by: execution, why })?;
        self.trace[container].halted = Some(halted);
        if whole_package {
            self[instance].halt = Some((halted, why));
        }
        self.wake_halted(instance)
    }

    fn judge(&mut self, executable: ExecutableId) -> Result<Next, Limit> {
        let state = &self[executable];
        let execution = &self.trace[self[executable].execution];
        let errors = execution.errors;
        let maximum = execution.maximum;
        let (cause, reason) = match (state.attempt.reason, self.halt_of(executable)) {
            (Reason::ChildFailed, _) => (state.cause, state.attempt.reason),
            (reason, _) if reason.is_failure() => (state.attempt.first_error.unwrap_or(state.cause), reason),
            (_, Some(halt)) => halt,
            _ if execution.reached_maximum() => (state.attempt.reached.unwrap_or(state.cause), Reason::ErrorCount),
            (reason, None) => (state.cause, reason),
        };
        self[executable].cause = cause;
        self[executable].attempt.reason = reason;
        if reason == Reason::ErrorCount {
            self.raise_warning(executable, Message::maximum_reached(errors, maximum))?;
        }
        Ok(Next::Now(Phase::Force))
    }

    fn verdict(&self, executable: ExecutableId) -> Verdict {
        let reason = self[executable].attempt.reason;
        let forcing = self[executable].properties.force_execution_result;
        let result = rules::result_of(forcing, reason.is_failure());
        Verdict { result, reason, forced: forcing != ForcedResult::None }
    }

    fn force(&mut self, executable: ExecutableId) -> Result<Next, Limit> {
        self.fail_if_member_failed(executable);
        if self.tree.node(executable).is_task() && self.verdict(executable).result == NodeResult::Failure {
            let detail = match self[executable].attempt.execution_value.take() {
                Some(value) => self.new_detail(Detail::ExecutionValue(value))?,
                None => DetailId::NONE,
            };
            self.raise(executable, EventKind::OnTaskFailed, detail)?;
        }
        Ok(Next::Now(Phase::FailOthers))
    }

    fn after_result(&mut self, executable: ExecutableId) -> Result<Next, Limit> {
        let result = self.verdict(executable).result;
        self.leave_transaction(executable, result)?;
        let result = self.verdict(executable).result;
        checkpoints::warn_if_not_restartable(self, executable, result)?;
        self.fail_others(executable)?;
        self.raise(executable, EventKind::OnPostExecute, DetailId::NONE)?;
        self.raise(executable, EventKind::OnExecStatusChanged, DetailId::COMPLETED)?;
        Ok(Next::Now(Phase::Finish))
    }

    fn fail_others(&mut self, executable: ExecutableId) -> Result<(), Limit> {
        if self.verdict(executable).result != NodeResult::Failure {
            return Ok(());
        }
        let Some(parent) = self[executable].parent else { return Ok(()) };
        if self[executable].properties.fail_package_on_failure {
            self.halt(self.tree.package_of(executable), executable, Halt::FailPackageOnFailure)?;
        }
        if self[executable].properties.fail_parent_on_failure {
            self.halt(parent, executable, Halt::FailParentOnFailure)?;
        }
        Ok(())
    }

    fn finish(&mut self, executable: ExecutableId) -> Result<Next, Limit> {
        // A handler of its closing events can still fail it.
        if !self[executable].attempt.reason.is_failure()
            && let Some((halted, reason)) = self.halt_of(executable)
        {
            self[executable].cause = halted;
            self[executable].attempt.reason = reason;
            self.fail_others(executable)?;
        }
        if self[executable].parent.is_none() {
            checkpoints::close_checkpoint(self, executable)?;
        }
        self.finish_with(executable, self.verdict(executable))
    }

    pub(super) fn finish_with(&mut self, executable: ExecutableId, verdict: Verdict) -> Result<Next, Limit> {
        if self[executable].parent.is_none() {
            self.close_retained(executable)?;
            let instance = self[executable].instance;
            self.refresh_final_values(instance)?;
        }
        let execution = self[executable].execution;
        let finished = self.step_of(executable, What::Finished(execution))?;
        self.end(executable, finished, verdict)
    }

    fn end(&mut self, executable: ExecutableId, ended: StepId, verdict: Verdict) -> Result<Next, Limit> {
        let execution = self[executable].execution;
        let execution = &mut self.trace[execution];
        execution.ended = Some(ended);
        execution.verdict = Some(verdict);
        self[executable].cause = ended;
        self.release_permit(executable);
        let is_recorded = checkpoints::can_be_recorded(self, executable);
        if is_recorded {
            checkpoints::record_result(self, executable, verdict)?;
        }
        self.test_constraints(executable, verdict.result, is_recorded)?;
        Ok(Next::Now(Phase::Depart))
    }

    /// Tells whatever waits for the executable.
    fn depart(&mut self, executable: ExecutableId) -> Result<(), Limit> {
        self[executable].phase = Phase::Idle;
        let instance = self[executable].instance;
        match self[executable].parent {
            None => self.unload(instance),
            Some(_) if self.tree.node(executable).is_handler() => self.end_firing(executable),
            Some(container) => self.leave_pass(container, executable),
        }
    }
}
