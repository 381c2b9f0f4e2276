//! FailParentOnFailure, FailPackageOnFailure and a cancel, after which nothing more starts.
//!
//! A halt is sure for what follows the executable that caused it. What runs beside that executable may see it or not.

use std::collections::BTreeSet;

use precedent_document::keys::{executable, package};
use precedent_document::{EventKind, NodeId};
use precedent_engine::rules::constraints_needed;

use super::Walker;
use crate::Goal;
use crate::logic::{Lit, Origin};
use crate::outline::may_fork;

/// The events that a task raises as it starts. A container raises the first two.
pub(super) const OPENING: [EventKind; 4] =
    [EventKind::OnExecStatusChanged, EventKind::OnPreExecute, EventKind::OnPreValidate, EventKind::OnPostValidate];

/// The halts that an executable causes and meets.
#[derive(Default)]
pub(super) struct Halts {
    /// Where it, or something inside it, stops the package.
    stops_package: Lit,
    /// Where it fails its container.
    fails_parent: Lit,
    /// Where one of its children fails it.
    failed_by_child: Lit,
    /// Whether one of its children may do so.
    has_failing_child: bool,
    /// Whether it gets its turn at the instant at which its container's pass begins.
    opens_pass: bool,
    /// Whether that is also the instant at which the outermost container that forks begins its pass.
    opens_fork: bool,
    /// Guesses that something beside it has stopped the package, and that a sibling has failed their container.
    sees_stop: Vec<Lit>,
    sees_parent_failed: Option<Lit>,
}

/// What can halt anything in the package.
#[derive(Default)]
pub(super) struct Halting {
    /// Something outside the handlers may stop the package.
    may_stop: bool,
    /// A handler may stop or cancel it.
    handler_may_stop: bool,
    /// May hold only where the package is stopped at some time.
    is_ever_stopped: Lit,
    /// The most tasks that run at once, if that is known.
    permits: Option<usize>,
    never_queues: bool,
}

impl Walker<'_> {
    fn may_stop_package(&self, node: NodeId) -> bool {
        let written = self.project[node].properties.fail_package_on_failure;
        node != self.package && (written || self.is_set(node, executable::FAIL_PACKAGE_ON_FAILURE.name))
    }

    fn may_fail_parent(&self, node: NodeId) -> bool {
        self.project[node].properties.fail_parent_on_failure
            || self.is_set(node, executable::FAIL_PARENT_ON_FAILURE.name)
    }

    /// Whether anything can halt the executable or something inside it.
    pub(super) fn may_be_halted(&self, node: NodeId) -> bool {
        let mut inner = self.project.subtree(node).skip(1);
        self.halting.may_stop || self.halting.handler_may_stop || inner.any(|inner| self.may_fail_parent(inner))
    }

    /// Whether a handler can fail the executable, or stop the package while it runs.
    pub(super) fn handler_may_halt(&self, node: NodeId) -> bool {
        self.project[node].handlers.iter().any(|&(_, handler)| self.may_fail_parent(handler))
            || !self.project[node].is_task() && self.halting.handler_may_stop
    }

    /// The kinds of event for which the package, or a caller of it, may have a handler.
    fn heard(&self) -> &BTreeSet<EventKind> {
        if self.own.is_called { &self.outline.handled } else { &self.own.handled }
    }

    /// Works out what can halt, and how timing can bear on what the walk does not keep apart.
    pub(super) fn prepare_timing(&mut self) {
        let project = self.project;
        let nodes = project.subtree(self.package);
        let in_handler = |node| project.handler_around(node).is_some();
        let may_cancel = self.outline.handled.contains(&EventKind::OnQueryCancel)
            && self.own.summary.events.contains(&EventKind::OnQueryCancel);
        let written = project[self.package].as_package().map_or(-1, |it| it.max_concurrent_executables);
        let permits = usize::try_from(written).unwrap_or(self.base.processors as usize + 2);
        let permits = (!self.is_set(self.package, package::MAX_CONCURRENT_EXECUTABLES.name)).then_some(permits);
        let mut stoppers = nodes.clone().filter(|&node| self.may_stop_package(node));
        self.halting = Halting {
            may_stop: stoppers.clone().any(|node| !in_handler(node)),
            handler_may_stop: may_cancel || stoppers.any(in_handler),
            is_ever_stopped: Lit::FALSE,
            permits,
            never_queues: permits.is_some_and(|permits| self.width(self.package) <= permits),
        };
        let calls = nodes.clone().flat_map(|node| self.outline.uses(node).callees(project));
        let has_timed_child = calls.filter_map(|child| self.timing.get(child)).any(|timing| timing.inside);
        let is_given_timing = self.given_origin() != Origin::INPUT;
        if permits == Some(1) && self.heard().is_empty() && !has_timed_child && !is_given_timing {
            self.order_origin = Origin::INPUT;
        }
        let may_race = self.own.summary.forks && !self.known.is_serial && self.order_origin == Origin::TIMING;
        let halts_unseen = self.halting.handler_may_stop || nodes.clone().any(|node| self.may_fail_parent(node));
        let has_conflict = !self.known.contested.is_empty();
        self.hidden_origin =
            Origin::timed_if(is_given_timing || has_timed_child || may_race && (has_conflict || halts_unseen));
        if self.halting.may_stop {
            let stopped = self.out.circuit.free(Origin::timed_if(may_race || self.hidden_origin == Origin::TIMING));
            self.halting.is_ever_stopped = stopped;
            if may_race {
                let in_twin = self.circuit().twin(stopped);
                let in_either = Origin(self.or(stopped, in_twin));
                self.hidden_origin = self.either(self.hidden_origin, in_either);
            }
        }
    }

    /// At least as many as the tasks inside the node that can want a permit at once.
    fn width(&self, node: NodeId) -> usize {
        let project = self.project;
        let children = &project[node].children;
        let widest = children.iter().map(|&child| self.width(child)).max().unwrap_or(project[node].is_task().into());
        if !may_fork(project, node) {
            return widest;
        }
        let roots = children.iter().filter(|&&child| project[child].incoming.is_empty()).count();
        let branches: usize = children.iter().map(|&child| project[child].outgoing.len().saturating_sub(1)).sum();
        (roots + branches).saturating_mul(widest)
    }

    /// Notes which children of a container get their turns before any task can have failed beside them.
    pub(super) fn prepare_halts(&mut self, container: NodeId) {
        let project = self.project;
        let children = &project[container].children;
        self[container].halts.has_failing_child = children.iter().any(|&child| self.may_fail_parent(child));
        // What happens at one instant is fixed only if timing has changed nothing that it reads.
        let mut reads = project.subtree(container).flat_map(|node| self.outline.uses(node).all_reads());
        let is_fixed = self.known.contested.is_empty() && self.given_origin() == Origin::INPUT;
        if !self.may_be_halted(container) || !is_fixed || reads.any(|cell| self.origin_of(cell) != Origin::INPUT) {
            return;
        }
        let is_prompt = self[container].halts.opens_fork && !OPENING.iter().any(|kind| self.heard().contains(kind));
        let opens_fork = (is_prompt || !self[container].is_in_fork) && self.repeats == 0;
        let in_handler = project.handler_around(container).is_some();
        let free_permits = if self[container].is_in_fork { 0 } else { self.halting.permits.unwrap_or(0) };
        let mut tasks = 0;
        for &root in children.iter().filter(|&&child| project[child].incoming.is_empty()) {
            tasks += usize::from(project[root].is_task());
            let opens_pass =
                !project[root].is_task() || in_handler || self.halting.never_queues || tasks <= free_permits;
            self[root].halts.opens_pass = opens_pass;
            self[root].halts.opens_fork = opens_pass && opens_fork;
        }
    }

    /// A guess that a halt has come by now. At the first instant of a pass, that does not depend on durations.
    fn guess_halt(&mut self, is_first_instant: bool) -> Lit {
        self.guess(if is_first_instant { Origin::INPUT } else { self.order_origin }, false)
    }

    /// Where something that is not ordered with the node has stopped the package.
    pub(super) fn sees_stop(&mut self, node: NodeId, is_first_instant: bool) -> Lit {
        if self.halting.handler_may_stop {
            return self.guess(self.hidden_origin, false);
        }
        if !self.halting.may_stop {
            return Lit::FALSE;
        }
        let handler = self.project.ancestry(node).filter(|&outer| self.project[outer].is_handler()).last();
        if let Some(owner) = handler.and_then(|handler| self.project[handler].parent) {
            // Where nothing inside the owner forks, durations do not decide whether its stop comes before the event.
            let has_fork = self[owner].forks_inside != Lit::FALSE || !self.known.contested.is_empty();
            let origin = if has_fork { self.hidden_origin } else { self.given_origin() };
            let inside_owner = self.maybe(self[owner].halts.stops_package, origin, false);
            let beside_owner = self.sees_stop(owner, false);
            return self.or(inside_owner, beside_owner);
        }
        if !self[node].is_in_fork {
            return Lit::FALSE;
        }
        let sees = self.guess_halt(is_first_instant);
        self[node].halts.sees_stop.push(sees);
        sees
    }

    /// Where a halt keeps a child that is ready from starting.
    pub(super) fn is_abandoned(&mut self, container: NodeId, child: NodeId) -> Lit {
        let project = self.project;
        let mut unhalted = Vec::new();
        for &id in &project[child].incoming {
            let Halts { stops_package, fails_parent, .. } = self[project[id].from].halts;
            let halts = self.or(stops_package, fails_parent);
            let is_needed = constraints_needed(&project[child]) == project[child].incoming.len();
            let holds = if is_needed { Lit::TRUE } else { self.out.goal(Goal::Holds(id)) };
            unhalted.push(self.and(holds, !halts));
        }
        let mut abandoned = !self.circuit().at_least(constraints_needed(&project[child]), &unhalted);
        let stopped = self.sees_stop(child, self[child].halts.opens_fork);
        abandoned = self.or(abandoned, stopped);
        if self[container].halts.has_failing_child && self[container].pass.has_fork {
            let sees = self.guess_halt(self[child].halts.opens_pass);
            self[child].halts.sees_parent_failed = Some(sees);
            abandoned = self.or(abandoned, sees);
        }
        let by_handler = self.is_failed_by_handler(container);
        self.or(abandoned, by_handler)
    }

    fn is_failed_by_handler(&mut self, node: NodeId) -> Lit {
        let may_be = self.project[node].handlers.iter().any(|&(_, handler)| self.may_fail_parent(handler));
        self.maybe(may_be.into(), self.hidden_origin, false)
    }

    /// Where a halt fails the executable. A stopped package fails its open containers, but lets its tasks finish.
    pub(super) fn is_halted(&mut self, node: NodeId) -> Lit {
        let from_outside = self.sees_halt_from_outside(node);
        let Halts { stops_package, failed_by_child, .. } = self[node].halts;
        self.circuit().any([from_outside, stops_package, failed_by_child])
    }

    /// Where a handler, or something beside the executable, has halted it.
    pub(super) fn sees_halt_from_outside(&mut self, node: NodeId) -> Lit {
        let by_handler = self.is_failed_by_handler(node);
        let stopped = if self.project[node].is_task() { Lit::FALSE } else { self.sees_stop(node, false) };
        self.or(by_handler, stopped)
    }

    pub(super) fn fail_others(&mut self, node: NodeId, fails: Lit) {
        let Some(parent) = self.project[node].parent.filter(|_| !self.project[node].is_handler()) else { return };
        let fails = self.and(self.guard, fails);
        let stops = self.and(fails, self[node].properties.fails_package);
        let stops = self.or(self[node].halts.stops_package, stops);
        self[node].halts.stops_package = stops;
        self[parent].halts.stops_package = self.or(self[parent].halts.stops_package, stops);
        let fails_parent = self.and(fails, self[node].properties.fails_parent);
        self[node].halts.fails_parent = fails_parent;
        self[parent].halts.failed_by_child = self.or(self[parent].halts.failed_by_child, fails_parent);
    }

    /// Lets each guess of a halt hold only where something beside the executable causes one.
    pub(super) fn resolve_halts(&mut self) {
        let package = self.package;
        let mut stopped_beside = vec![Lit::FALSE; self.states.len()];
        for node in self.project.subtree(package).skip(1) {
            let Some(parent) = self.project[node].parent.filter(|_| self[node].is_in_fork) else { continue };
            if self.halting.may_stop && !self.project[node].is_handler() {
                let here = self.beside(node, |state| state.halts.stops_package);
                let beside = self.or(stopped_beside[parent.index() - package.index()], here);
                stopped_beside[node.index() - package.index()] = beside;
                for sees in std::mem::take(&mut self[node].halts.sees_stop) {
                    self.circuit().require(sees, beside);
                }
            }
            if let Some(sees) = self[node].halts.sees_parent_failed {
                let beside = self.beside(node, |state| state.halts.fails_parent);
                self.circuit().require(sees, beside);
            }
        }
        if !self.halting.handler_may_stop {
            let is_stopped = self[package].halts.stops_package;
            self.out.circuit.require(self.halting.is_ever_stopped, is_stopped);
        }
    }
}
