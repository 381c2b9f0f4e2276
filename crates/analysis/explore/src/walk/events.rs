//! Events on their way up, the errors that they count, and the handlers that they fire.

use precedent_document::{EventKind, NodeId, NodeKind, keys};
use precedent_engine::Binding;
use precedent_engine::rules::{above, counts_at_source, errors_to_fail};
use precedent_expr::Value;

use super::Walker;
use crate::Goal;
use crate::logic::Lit;
use crate::outline::Cell;

/// How many errors are counted one by one.
const MAX_COUNTED: u32 = 32;
/// A handler with more sources than this may take its event to have any.
const MAX_SOURCES: usize = 200;

/// An executable's error count.
#[derive(Default)]
pub(super) struct Count {
    /// `exceeds[n]` holds where it has counted more than `n`.
    exceeds: Vec<Lit>,
    /// Where errors that were not counted one by one have brought it to its maximum.
    reached_otherwise: Lit,
    /// How many places raise errors that it may count.
    pub sources: usize,
}

impl Count {
    pub fn any(&self) -> Lit {
        self.exceeds.first().copied().unwrap_or_default()
    }
}

/// What an event adds to the error counts on its way.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Amount {
    Uncounted,
    One,
    Many,
}

impl Walker<'_> {
    /// Raises an event that is not counted, where the condition holds.
    pub(super) fn raise(&mut self, source: NodeId, kind: EventKind, condition: Lit) {
        if self.own.handled.contains(&kind) {
            self.climb(source, kind, condition, Amount::Uncounted);
        }
    }

    /// Raises an error where the condition holds, or with `may_be_many` any number from one up.
    pub(super) fn raise_errors(&mut self, source: NodeId, condition: Lit, may_be_many: bool) {
        self.climb(source, EventKind::OnError, condition, if may_be_many { Amount::Many } else { Amount::One });
    }

    /// The levels on an event's way up through the package, each with whether an error counts there.
    pub(super) fn levels(&self, source: NodeId, kind: EventKind) -> Vec<(NodeId, bool)> {
        let project = self.project;
        let next = |&(level, counts): &(NodeId, bool)| {
            above(level, |node| &project[node], |node| project[node].parent).map(|up| (up.level, up.counts(counts)))
        };
        std::iter::successors(Some((source, counts_at_source(kind))), next).collect()
    }

    fn climb(&mut self, source: NodeId, kind: EventKind, condition: Lit, amount: Amount) {
        let raised = self.and(self.guard, condition);
        if raised == Lit::FALSE {
            return;
        }
        let mut arrives = raised;
        let mut heard = Lit::FALSE;
        for (level, counts) in self.levels(source, kind) {
            self.effort += 1;
            if counts && amount != Amount::Uncounted && arrives != Lit::FALSE {
                self.count_error(level, arrives, amount == Amount::Many);
            }
            let Some(handler) = self.project[level].handler(kind) else { continue };
            let is_off = self.is_switched_off(level, handler);
            let fires = self.and(arrives, !is_off);
            if fires != Lit::FALSE {
                self[handler].firings.push((fires, source));
                heard = self.or(heard, fires);
                let propagates = self.propagates(handler);
                let stops = self.and(fires, !propagates);
                arrives = self.and(arrives, !stops);
            }
        }
        if amount != Amount::Uncounted && self.project[source].is_task() {
            let unheard = self.and(raised, !heard);
            self.meet(Goal::ErrorUnheard(source), unheard);
        }
    }

    fn is_switched_off(&mut self, owner: NodeId, handler: NodeId) -> Lit {
        let mut is_off = self[handler].disable.0;
        for node in self.project.ancestry(owner) {
            let written = self.project[node].properties.disable_event_handlers;
            let switch = self.flag_at_any_time(node, keys::executable::DISABLE_EVENT_HANDLERS.name, written);
            is_off = self.or(is_off, switch);
        }
        is_off
    }

    /// Where a firing of the handler ends with Propagate true.
    fn propagates(&mut self, handler: NodeId) -> Lit {
        let written = matches!(self.project[handler].kind, NodeKind::Handler(it) if it.propagate);
        let name = keys::handler::PROPAGATE.name;
        if self.memory.is_written(Cell::Event(handler)) || self.is_set(handler, name) {
            return self.guess(self.hidden_origin, written);
        }
        written.into()
    }

    fn count_error(&mut self, level: NodeId, condition: Lit, may_be_many: bool) {
        let enough = self[level].properties.maximum.map(errors_to_fail);
        let most = enough.flatten().unwrap_or(1).min(MAX_COUNTED);
        let count = &mut self.states[level.index() - self.package.index()].errors;
        count.sources += 1;
        self.out.circuit.count(&mut count.exceeds, condition, most as usize);
        if may_be_many && most > 1 {
            self.may_reach_maximum(level, condition);
        }
    }

    /// Lets errors that are not walked bring a count to its maximum, where the condition holds.
    pub(super) fn may_reach_maximum(&mut self, level: NodeId, condition: Lit) {
        let reaches = self.maybe(condition, self.hidden_origin, false);
        self[level].errors.reached_otherwise = self.or(self[level].errors.reached_otherwise, reaches);
    }

    /// Where an executable's errors have reached its maximum.
    pub(super) fn reached_maximum(&mut self, node: NodeId) -> Lit {
        let Count { exceeds, reached_otherwise, .. } = &self[node].errors;
        let reached_otherwise = *reached_otherwise;
        let at_least = |count: u32| exceeds.get(count as usize - 1).copied().unwrap_or_default();
        let reached = match self[node].properties.maximum.map(errors_to_fail) {
            Some(None) => return Lit::FALSE,
            Some(Some(enough)) if enough <= MAX_COUNTED => at_least(enough),
            Some(Some(_)) => self.maybe(at_least(MAX_COUNTED), self.hidden_origin, false),
            None => self.maybe(at_least(1), self.hidden_origin, true),
        };
        self.or(reached, reached_otherwise)
    }

    pub(super) fn prepare_handlers(&mut self, owner: NodeId) {
        for &(_, handler) in &self.project[owner].handlers {
            self.read_disable(handler);
            self[handler].is_in_fork = self[owner].is_in_fork;
        }
    }

    /// Walks each handler of an executable once, for any one of the events that have reached it.
    pub(super) fn walk_handlers(&mut self, owner: NodeId) {
        let mut handlers = self.project[owner].handlers.clone();
        // The others can change a variable, and so fire this one.
        handlers.sort_by_key(|&(kind, _)| kind == EventKind::OnVariableValueChanged);
        for (_, handler) in handlers {
            let fires = self.where_fired(handler);
            let abandoned = self.sees_stop(handler, false);
            let starts = self.and(fires, !abandoned);
            self.when(starts, |walker| walker.as_any_firing(owner, handler, |walker| _ = walker.run(handler)));
        }
    }

    /// Where the handler fires. If it reads `SourceName`, that is then the name of the source.
    fn where_fired(&mut self, handler: NodeId) -> Lit {
        let firings = self[handler].firings.clone();
        let is_name = |it: &Binding| matches!(it, Binding::System(of, it) if *of == handler && it.name == "SourceName");
        let constraints = self.project.subtree(handler).flat_map(|node| &self.project[node].constraints);
        let branches_on_source =
            constraints.flat_map(|&id| self.plan.condition(id)).flat_map(|it| &it.bindings).any(is_name);
        let mut fires = Lit::FALSE;
        for &(mut when, source) in &firings {
            let is_named = !self.is_set(source, keys::executable::NAME.name) && !self.may_call(source);
            if branches_on_source && is_named && firings.len() <= MAX_SOURCES && self.base.system.is_empty() {
                let name = self.system_value(handler, "SourceName");
                let is_source = self.may_be_same(&name, &Value::from(self.project[source].name.clone()).into());
                when = self.and(when, is_source);
            }
            fires = self.or(fires, when);
        }
        fires
    }
}
