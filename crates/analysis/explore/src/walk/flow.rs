//! An executable from its start to its result, and a pass through a container's children.

use precedent_document::{ConstraintId, EventKind, NodeId, NodeKind, NodeResult, TaskType};
use precedent_engine::rules::{constraint_holds, constraints_needed, result_matches, result_of};

use super::Walker;
use super::halts::OPENING;
use super::order::Pass;
use crate::Goal;
use crate::logic::{Lit, Origin};
use crate::outline::{Cell, in_order, may_fork};

/// The results that an executable can have, each with where it has it.
type Results = Vec<(NodeResult, Lit)>;

/// How the part of an executable before its result comes out.
#[derive(Clone, Copy, Default)]
pub(super) struct Body {
    /// Where an error of its own fails it.
    pub failed: Lit,
    /// Where it does not come to an end. A loop may not, and the pass that is walked may not be its last.
    pub goes_on: Lit,
}

impl Walker<'_> {
    pub(super) fn walk_package(&mut self, is_invalid: bool) {
        let package = self.package;
        self.out.ordinary = self.guess(Origin::INPUT, true);
        self.prepare_timing();
        self.read_disable(package);
        let (disabled, _) = self[package].disable;
        self.meet(Goal::Starts(package), !disabled);
        if is_invalid {
            return self.out.order.push(package);
        }
        // Each executable's own guess says whether it is valid as it starts.
        let may_be_invalid = self.base.command_line.is_some()
            || self.project.subtree(package).any(|node| self.may_fail_validation(node))
            || self.project[package].as_package().is_some_and(|it| !it.checkpoint_file_name.is_empty());
        let origin = self.origin_of_validation();
        let invalid = self.maybe(may_be_invalid.into(), origin, false);
        self.meet(Goal::Validates(package), !invalid);
        let starts = self.and(!disabled, !invalid);
        let (results, _) = self.when(starts, |walker| walker.run(package));
        let succeeds = self.where_result(&results, |result| result == NodeResult::Success);
        let project = self.project;
        let outside = project.subtree(package).filter(|&node| project.handler_around(node).is_none());
        outside.for_each(|node| self.meet(Goal::Fails(package), self.out.goal(Goal::Fails(node))));
        for node in self.project.subtree(package) {
            let unreported = self.and(self.out.goal(Goal::Fails(node)), succeeds);
            self.meet(Goal::FailsUnreported(node), unreported);
        }
        let fails = self.where_result(&results, |result| result == NodeResult::Failure);
        let has_error = self[self.package].errors.any();
        let endings = [starts, invalid, self.and(starts, fails), has_error];
        self.out.ending_differs = self.circuit().differs(endings).0;
        self.note_given_variables();
    }

    fn where_result(&mut self, results: &Results, is_wanted: impl Fn(NodeResult) -> bool) -> Lit {
        if !results.is_empty() && results.iter().all(|&(result, _)| is_wanted(result)) {
            return Lit::TRUE;
        }
        self.circuit().any(results.iter().filter(|&&(result, _)| is_wanted(result)).map(|&(_, when)| when))
    }

    /// Walks an executable that starts, and then its handlers. Returns its results, and where it does not end.
    pub(super) fn run(&mut self, node: NodeId) -> (Results, Lit) {
        if self.is_full() {
            self.give_up_proving(node, "it is too large to follow");
            return (vec![(NodeResult::Success, Lit::TRUE)], Lit::FALSE);
        }
        self.at = node;
        self[node].started = self.guard;
        self[node].forks_inside = self.outline.uses(node).forks.into();
        self.out.order.push(node);
        self.meet(Goal::Starts(node), Lit::TRUE);
        self.prepare_handlers(node);
        // The events that close a run have the same source, and the handlers do not tell them apart.
        let opening = if self.project[node].is_task() { &OPENING[..] } else { &OPENING[..2] };
        opening.iter().for_each(|&kind| self.raise(node, kind, Lit::TRUE));
        let invalid = self.apply_properties(node);
        self.raise_errors(node, invalid, true);
        let body = self.when(!invalid, |walker| match walker.project[node].kind {
            NodeKind::Task(_) => Body { failed: walker.end_somehow(node), goes_on: Lit::FALSE },
            NodeKind::ForLoop(_) | NodeKind::ForeachLoop(_) => walker.run_loop(node),
            NodeKind::Package(_) | NodeKind::Handler(_) | NodeKind::Sequence => {
                Body { failed: Lit::FALSE, goes_on: walker.pass(node) }
            }
        });
        self.at = node;
        let body = Body { failed: self.or(invalid, body.failed), goes_on: self.and(!invalid, body.goes_on) };
        let results = self.conclude(node, body);
        self.walk_handlers(node);
        self.at = node;
        if let Some(parent) = self.project[node].parent {
            let forks = self.and(self.guard, self[node].forks_inside);
            self[parent].forks_inside = self.or(self[parent].forks_inside, forks);
            self[parent].has_failed_task = self.or(self[parent].has_failed_task, self[node].has_failed_task);
        }
        (results, body.goes_on)
    }

    /// Where the body does not end, the results say whether what has happened so far is enough to fail it.
    fn conclude(&mut self, node: NodeId, body: Body) -> Results {
        let halted = self.is_halted(node);
        let reached = self.reached_maximum(node);
        let rolled_back = self.rolls_back(node);
        let failed = self.circuit().any([body.failed, halted, reached, rolled_back]);
        let mut results = Results::new();
        for (forcing, is_forcing) in self[node].properties.forcing.clone() {
            for is_failed in [false, true] {
                results.push((result_of(forcing, is_failed), self.and(is_forcing, failed.is(is_failed))));
            }
        }
        let fails = self.where_result(&results, |result| result == NodeResult::Failure);
        self.when(!body.goes_on, |walker| {
            // A halt may come only with the events that close the run, and so after these.
            let is_halted_early =
                if walker.handler_may_halt(node) { walker.maybe(halted, walker.hidden_origin, true) } else { halted };
            let by_count = walker.circuit().all([!body.failed, !is_halted_early, reached]);
            walker.raise(node, EventKind::OnWarning, by_count);
            if walker.project[node].is_task() {
                let is_late = walker.circuit().all([halted, !is_halted_early, !body.failed, !reached]);
                let fails_late = walker.maybe(is_late, walker.hidden_origin, false);
                let fails_early = walker.and(fails, !fails_late);
                walker.raise(node, EventKind::OnTaskFailed, fails_early);
                walker.meet(Goal::Fails(node), fails);
                let here = walker.and(walker.guard, fails);
                walker[node].has_failed_task = walker.or(walker[node].has_failed_task, here);
            }
            if walker.own.settings.uses.events.contains(&EventKind::OnWarning) {
                let is_not_restartable = walker.maybe(fails, walker.hidden_origin, true);
                walker.raise(node, EventKind::OnWarning, is_not_restartable);
            }
            walker.fail_others(node, fails);
            walker.raise(node, EventKind::OnPostExecute, Lit::TRUE);
        });
        results
    }

    /// Where a task's failure fails the executable that started its transaction (rule 69).
    fn rolls_back(&mut self, node: NodeId) -> Lit {
        if !self[node].properties.may_start_transaction {
            return Lit::FALSE;
        }
        let origin = self.hidden_origin;
        self.write_unseen(self.outline.uses(node).other_writes.get(&Cell::Databases).copied(), origin);
        let hides_failures = |inner: NodeId| {
            let inner = &self.project[inner];
            !inner.handlers.is_empty()
                || [TaskType::ForLoop, TaskType::ForeachLoop, TaskType::ExecutePackage].iter().any(|&ty| inner.is(ty))
        };
        let is_hidden = self.project.subtree(node).any(hides_failures);
        let seen = self.maybe(self[node].has_failed_task, origin, true);
        let unseen = self.maybe(is_hidden.into(), origin, false);
        self.or(seen, unseen)
    }

    /// Walks one pass through a container's children. Returns where it does not end.
    pub(super) fn pass(&mut self, container: NodeId) -> Lit {
        let project = self.project;
        let children = in_order(project, container);
        let has_fork = may_fork(project, container);
        for (position, &child) in children.iter().enumerate() {
            self.at = container;
            self.read_disable(child);
            self[child].position = position;
            self[child].is_in_fork = has_fork || self[container].is_in_fork;
        }
        self[container].pass = Pass::new(children.clone(), has_fork);
        self.prepare_halts(container);
        let mut goes_on = Lit::FALSE;
        for child in children {
            let holding: Vec<_> = project[child].incoming.iter().map(|&id| self.out.goal(Goal::Holds(id))).collect();
            let ready = self.circuit().at_least(constraints_needed(&project[child]), &holding);
            let is_stuck = self.holds_when(ready, |walker| walker.take_turn(container, child));
            goes_on = self.or(goes_on, is_stuck);
        }
        self.note_forks(container);
        self.at = container;
        goes_on
    }

    /// Walks a child that has become ready, and the constraints that leave it. Returns where it does not end.
    fn take_turn(&mut self, container: NodeId, child: NodeId) -> Lit {
        self.meet(Goal::Ready(child), Lit::TRUE);
        let abandoned = self.is_abandoned(container, child);
        let (disabled, _) = self[child].disable;
        let starts = self.and(!abandoned, !disabled);
        let (results, goes_on) = self.when(starts, |walker| walker.run(child));
        let goes_on = self.and(starts, goes_on);
        let mut results: Results = results.into_iter().map(|(it, when)| (it, self.and(!disabled, when))).collect();
        results.push((NodeResult::Disabled, disabled));
        results.retain(|&(_, when)| when != Lit::FALSE);
        self.at = child;
        let is_tested = self.and(!abandoned, !goes_on);
        self.when(is_tested, |walker| {
            walker.project[child].outgoing.iter().for_each(|&id| walker.test_constraint(id, &results));
        });
        goes_on
    }

    fn test_constraint(&mut self, id: ConstraintId, results: &Results) {
        let project = self.project;
        let constraint = &project[id];
        let matches = self.where_result(results, |result| result_matches(constraint.on, result));
        // Rule 3: `=` typed for `==` is never true, and no fault.
        let condition = self.plan.condition(id).filter(|formula| formula.target().is_none());
        let (truth, fault) = condition.map_or((Lit::FALSE, Lit::FALSE), |it| self.test(constraint.parent, it));
        let holds = self.circuit().apply(matches, truth, |a, b| constraint_holds(constraint.evaluation, a, b));
        let holds = self.and(holds, !fault);
        self.meet(Goal::Holds(id), holds);
        self.meet(Goal::Matches(id), matches);
        self.raise_errors(constraint.parent, fault, true);
        if project[constraint.from].outgoing.iter().any(|&other| project[project[other].to].incoming.len() > 1) {
            let here = self.and(self.guard, fault);
            self[constraint.parent].pass.faults_before_join =
                self.or(self[constraint.parent].pass.faults_before_join, here);
        }
    }

    /// The origin of what the package is given by its caller.
    pub(super) fn given_origin(&self) -> Origin {
        Origin::timed_if(self.timing.get(&self.package).is_some_and(|timing| !timing.given.is_empty()))
    }
}
