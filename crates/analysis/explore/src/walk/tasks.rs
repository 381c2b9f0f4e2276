//! A task's outcome and work.

use precedent_document::tasks::Work;
use precedent_document::{Answers, Button, Ending, EventKind, NodeId, Outcome, Outcomes, TaskResult, TaskType, Text};
use precedent_expr::Value;

use super::memory::Use;
use super::{Choice, Walker};
use crate::logic::{Lit, Origin};
use crate::outline::{Callee, Cell, given_cells};

impl Walker<'_> {
    pub(super) fn may_call(&self, node: NodeId) -> bool {
        self.outline.uses(node).callee != Callee::None
    }

    pub(super) fn choice(&mut self, task: NodeId) -> &mut Choice {
        self.out.choices.entry(task).or_default()
    }

    /// The task does its work, is failed, or keeps the outcome that it was given. Returns where it fails.
    pub(super) fn end_somehow(&mut self, task: NodeId) -> Lit {
        let given = self.base.outcome(self.project, task).map_or(&[Outcome::Run][..], Outcomes::list);
        let (keeps, fails) = self.choose_ending(task, given);
        let mut refused = self.and(!keeps, fails);
        let mut works = self.and(!keeps, !fails);
        let mut failed = Lit::FALSE;
        let mut rest = keeps;
        for (index, outcome) in given.iter().enumerate() {
            // This run may be the one for any entry of a list.
            let due = if index + 1 == given.len() { rest } else { self.maybe(rest, self.hidden_origin, true) };
            rest = self.and(rest, !due);
            match outcome {
                Outcome::Run => works = self.or(works, due),
                Outcome::Ask => {
                    let yes = self.and(due, !fails);
                    let no = self.and(due, fails);
                    works = self.or(works, yes);
                    refused = self.or(refused, no);
                    self.choice(task).answers.extend([(yes, vec![Button::Yes]), (no, vec![Button::No])]);
                }
                Outcome::End(ending) => {
                    let here = self.holds_when(due, |walker| walker.end_as(task, ending));
                    failed = self.or(failed, here);
                }
            }
        }
        self.raise_errors(task, refused, false);
        let work_failed = self.holds_when(works, |walker| walker.work(task));
        self.choice(task).work_fails = work_failed;
        let refuses_value = self.hand_over_execution_value(task);
        self.circuit().any([failed, refused, work_failed, refuses_value])
    }

    fn choose_ending(&mut self, task: NodeId, given: &[Outcome]) -> (Lit, Lit) {
        let is_failed = given == [Outcome::failure()];
        let is_plain = is_failed || given == [Outcome::Run];
        let refuses = matches!(self.base.answers.get(&task), Some(Answers::Always(Button::No)));
        let usually_fails = is_failed || given == [Outcome::Ask] && refuses;
        let is_answered = self.pins.answer(self.base, task).is_some();
        let fails = if is_answered { refuses.into() } else { self.circuit().free(Origin::INPUT).is(!usually_fails) };
        let is_pinned = self.pins.tasks.contains(&task);
        let keeps = if is_pinned || is_plain { is_pinned.into() } else { !self.circuit().free(Origin::INPUT) };
        let as_usual = fails.is(usually_fails);
        let unchanged = if is_plain { as_usual } else { self.and(keeps, as_usual) };
        *self.choice(task) = Choice { keeps, fails, unchanged, ..Choice::default() };
        (keeps, fails)
    }

    fn end_as(&mut self, task: NodeId, ending: &Ending) -> Lit {
        let value_of = |(name, json): &(Text, _)| {
            let id = self.plain_variable(self.plan.resolve_name(task, name))?;
            let ty = self.project[id].value.variable_type();
            Some((id, Value::from_json(json, Some(ty)).ok().filter(|value| value.variable_type() == ty)?))
        };
        let values: Option<Vec<_>> = ending.set.iter().map(value_of).collect();
        let is_program = matches!(self.project[task].task().map(|it| it.definition().work), Some(Work::Program { .. }));
        let is_plain = !is_program || *ending == Ending { result: ending.result, ..Ending::default() };
        let (Some(mut values), true) = (values, is_plain) else {
            let origin = self.settings_origin(task);
            self.write_unseen(self.outline.uses(task).other_writes.iter().copied(), origin);
            let warns = self.maybe((!ending.warnings.is_empty()).into(), origin, true);
            self.raise(task, EventKind::OnWarning, warns);
            return self.may_fail(task, origin, true);
        };
        self.origin = Origin::INPUT;
        while let Some((id, value)) = values.pop() {
            values.retain(|&(other, _)| other != id);
            self.memory.moment += 1;
            self.write(id, value.clone().into(), Use::Set(value), true);
        }
        self.raise(task, EventKind::OnWarning, (!ending.warnings.is_empty()).into());
        let fails = ending.result.map_or(!ending.errors.is_empty(), |result| result == TaskResult::Failure);
        for _ in 0..ending.errors.len().max(fails.into()) {
            self.raise_errors(task, Lit::TRUE, false);
        }
        fails.into()
    }

    fn hand_over_execution_value(&mut self, task: NodeId) -> Lit {
        if self.project[task].exec_value_variable.is_none() {
            return Lit::FALSE;
        }
        let uses = self.outline.uses(task);
        let origin = self.read_unseen(uses.all_reads());
        self.write_unseen(uses.other_writes.iter().copied(), origin);
        self.may_fail(task, origin, false)
    }

    /// Lets the task fail with errors, and with `may_only_err` raise them without failing. Returns where it fails.
    fn may_fail(&mut self, task: NodeId, origin: Origin, may_only_err: bool) -> Lit {
        let errs = self.guess(origin, false);
        self.raise_errors(task, errs, true);
        if may_only_err { self.maybe(errs, origin, true) } else { errs }
    }

    fn work(&mut self, task: NodeId) -> Lit {
        let project = self.project;
        let uses = self.outline.uses(task);
        let mut blocked = Lit::FALSE;
        let is_under_handler =
            project.handler_around(task).is_some() || self.own.is_called && self.outline.calls_from_handlers;
        if uses.is_simulated && is_under_handler {
            // Under a handler, a task fails if it cannot have its locks at once.
            let is_shared = |cell: Cell| self.known.contested.iter().any(|contested| contested.cell == cell);
            let origin = Origin::timed_if(uses.all_reads().chain(uses.all_writes()).any(is_shared));
            let origin = self.either(origin, self.given_origin());
            blocked = self.may_fail(task, origin, false);
        }
        let failed = self.holds_when(!blocked, |walker| match walker.plan.statement(task) {
            Some(statement) if !uses.is_unknown => {
                let fault = walker.execute(task, statement, uses.writes.first().copied());
                walker.raise_errors(task, fault, false);
                fault
            }
            _ if project[task].is(TaskType::Script) => walker.run_script(task),
            _ => walker.work_or_skip(task),
        });
        self.or(blocked, failed)
    }

    /// Walks work that the outcome `success` may stand in for. Returns where it fails.
    pub(super) fn work_or_skip(&mut self, task: NodeId) -> Lit {
        self.choice(task).may_skip_work = !self.pins.tasks.contains(&task);
        self.work_unseen(task)
    }

    /// Walks work that may do all that its uses allow. Returns where it fails.
    pub(super) fn work_unseen(&mut self, task: NodeId) -> Lit {
        let uses = self.outline.uses(task);
        if !uses.is_simulated {
            // The real task would write these, so nothing is proved from their staying as they are.
            self.write_unseen(uses.writes.iter().copied(), Origin::INPUT);
            let may_be_missing = self.project[task].is(TaskType::Script) && self.project.imported;
            return if may_be_missing { self.may_fail(task, Origin::INPUT, false) } else { Lit::FALSE };
        }
        let settings = self.settings_origin(task);
        let reads = self.read_unseen(uses.reads.iter().copied());
        let all = self.either(settings, reads);
        // What a child does with what it is given shows in its own timing.
        let mut origin = if self.project[task].is(TaskType::ExecutePackage) { settings } else { all };
        let mut ending_origin = origin;
        for &child in uses.callees(self.project) {
            let given = (reads != Origin::INPUT).then(|| given_cells(self.plan, self.outline, task, child));
            for (cell, sources) in given.unwrap_or_default() {
                let is_timed = self.read_unseen(sources) != Origin::INPUT;
                self.out.gives.extend(is_timed.then_some((child, cell)));
            }
            let timing = self.timing.get(&child);
            origin = self.either(origin, Origin::timed_if(timing.is_some_and(|it| it.inside)));
            ending_origin = self.either(ending_origin, Origin::timed_if(timing.is_some_and(|it| it.ending)));
        }
        let written = self.either(origin, all);
        self.write_unseen(uses.writes.iter().copied(), written);
        for &kind in uses.events.intersection(&self.own.handled).filter(|&&kind| kind != EventKind::OnError) {
            let raises = self.guess(origin, true);
            self.raise(task, kind, raises);
        }
        if !self.may_call(task) {
            return self.may_fail(task, origin, uses.events.contains(&EventKind::OnError));
        }
        // A child can fail without an error, and raise errors without failing. Those of its handlers are not counted.
        let errs = self.guess(ending_origin, false);
        self.raise_errors(task, errs, true);
        let has_uncounted = self.maybe(self.own.handled.contains(&EventKind::OnError).into(), origin, false);
        self.raise(task, EventKind::OnError, has_uncounted);
        let fails = self.maybe(errs, ending_origin, true);
        let fails_silently = self.maybe(uses.fails_silently.into(), ending_origin, false);
        self.or(fails, fails_silently)
    }
}
