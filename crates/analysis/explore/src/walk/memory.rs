//! The cells that executables share: the values of those that steer the flow, and how timing bears on each.

use std::collections::{BTreeMap, BTreeSet};

use precedent_document::{EventKind, NodeId, NodeKind, Project, VariableId};
use precedent_expr::Value;

use super::Walker;
use super::conflicts::Contested;
use super::value::{Case, Sym};
use crate::change::InputKey;
use crate::logic::{Lit, Origin};
use crate::outline::{Cell, Outline, only_grows};

/// What scripts and stand-ins leave in a variable with more writers than this is not followed.
const FEW_WRITERS: usize = 6;
const CHANGED: EventKind = EventKind::OnVariableValueChanged;

/// How a cell is used. Two equal uses give the same result in either order, except for two of `Write`.
#[derive(Clone, PartialEq)]
pub(super) enum Use {
    Read,
    /// Adds a positive constant.
    Grow,
    Set(Value),
    Write,
}

/// One use of a cell. An addition makes two: it reads, and then it writes.
pub(super) struct Access {
    pub by: NodeId,
    pub guard: Lit,
    pub how: Use,
    pub reads: bool,
    /// Its place in the walk. The uses of one statement share it.
    pub moment: usize,
    /// The value that it reads or writes, if it is known to do so once and at that moment.
    pub value: Option<Sym>,
}

impl Access {
    pub fn with_value(&self) -> Option<(&Self, &Sym)> {
        Some(self).zip(self.value.as_ref())
    }
}

#[derive(Clone)]
struct Content {
    /// What the writes leave in the order of the walk. Only a steering variable has a value.
    value: Option<Sym>,
    origin: Origin,
    /// Its writes may have come in another order.
    is_mixed: bool,
}

#[derive(Default)]
pub(super) struct Memory {
    contents: BTreeMap<Cell, Content>,
    pub accesses: BTreeMap<Cell, Vec<Access>>,
    /// The executables that may write each cell, in document order.
    writers: BTreeMap<Cell, Vec<NodeId>>,
    /// The cells that a handler may write, and so may change at any time.
    by_handlers: BTreeSet<Cell>,
    /// Counts the statements and conditions that have been walked.
    pub moment: usize,
}

impl Memory {
    pub fn new(project: &Project, outline: &Outline, package: NodeId) -> Self {
        let mut memory = Self::default();
        for node in project.subtree(package) {
            for cell in outline.uses(node).all_writes() {
                memory.writers.entry(cell).or_default().push(node);
                memory.by_handlers.extend(project.handler_around(node).map(|_| cell));
            }
        }
        memory
    }

    pub fn has_many_writers(&self, cell: Cell) -> bool {
        self.writers.get(&cell).is_some_and(|writers| writers.len() > FEW_WRITERS)
    }

    pub fn is_written(&self, cell: Cell) -> bool {
        self.writers.contains_key(&cell)
    }
}

impl Walker<'_> {
    fn content(&mut self, cell: Cell) -> Content {
        if let Some(content) = self.memory.contents.get(&cell) {
            return content.clone();
        }
        let given = self.timing.get(&self.package).map(|timing| &timing.given);
        let is_given = |cell| given.is_some_and(|given| given.contains(&cell));
        let origin = match cell {
            Cell::Variable(id) if self.own.settings.variables.contains(&id) => self.given_origin(),
            Cell::Connections if self.own.settings.uses.reads.is_empty() => Origin::INPUT,
            Cell::Objects | Cell::Connections | Cell::AnyOutside => self.given_origin(),
            Cell::Outside(_) => Origin::timed_if(is_given(cell) || is_given(Cell::AnyOutside)),
            Cell::Event(handler) if handler != self.package => self.hidden_origin,
            _ => Origin::timed_if(is_given(cell)),
        };
        let value = self.steering_variable(cell).map(|id| self.starting_value(id, origin));
        let content = Content { value, origin, is_mixed: false };
        self.memory.contents.insert(cell, content.clone());
        content
    }

    fn steering_variable(&self, cell: Cell) -> Option<VariableId> {
        cell.variable().filter(|id| self.steering.contains(id))
    }

    pub(super) fn starting_value(&mut self, id: VariableId, origin: Origin) -> Sym {
        let key = InputKey::Variable(id);
        let may_be_bound = self.own.is_called && self.project[id].is_parameter() && self.project[id].owner.is_some();
        let is_set_outside = may_be_bound || self.own.settings.variables.contains(&id);
        let input = self.input(key);
        if origin == Origin::INPUT && (self.out.inputs.contains_key(&key) || !is_set_outside) {
            return input;
        }
        self.any_value(id, origin, &input)
    }

    /// Any value that the variable can hold, and most likely the one that is given.
    fn any_value(&mut self, id: VariableId, origin: Origin, likely: &Sym) -> Sym {
        let value = self.unknown_variable(self.project[id].value.variable_type(), origin, None);
        let is_likely = self.may_be_same(&value, likely);
        self.out.hints.push(is_likely);
        value
    }

    fn is_contested(&self, cell: Cell, writes: bool) -> bool {
        self.known.contested.contains(&Contested { cell, by: self.at, writes })
    }

    fn record(&mut self, cell: Cell, how: Use, reads: bool, value: Option<Sym>) {
        if self.memory.is_written(cell) {
            let access = Access { by: self.at, guard: self.guard, how, reads, moment: self.memory.moment, value };
            self.memory.accesses.entry(cell).or_default().push(access);
        }
    }

    /// Where timing may change what is read from the cell here.
    pub(super) fn origin_of(&mut self, cell: Cell) -> Origin {
        let Content { mut origin, is_mixed, .. } = self.content(cell);
        if is_mixed || self.is_contested(cell, false) {
            origin = self.either(origin, self.order_origin);
        }
        if self.memory.by_handlers.contains(&cell) { self.either(origin, self.hidden_origin) } else { origin }
    }

    /// Reads cells whose values are not needed. Returns where timing may have changed any of them.
    pub(super) fn read_unseen(&mut self, cells: impl IntoIterator<Item = Cell>) -> Origin {
        let mut any = Origin::INPUT;
        for cell in cells {
            self.record(cell, Use::Read, true, None);
            let origin = self.origin_of(cell);
            any = self.either(any, origin);
        }
        any
    }

    /// Reads a variable, and adds how timing bears on it to the origin in hand.
    pub(super) fn read(&mut self, id: VariableId, how: Use) -> Sym {
        let cell = Cell::Variable(id);
        let content = self.content(cell);
        let origin = self.origin_of(cell);
        self.origin = self.either(self.origin, origin);
        let is_unordered = content.is_mixed || self.is_contested(cell, false);
        let value = match content.value {
            None => self.unknown_variable(self.project[id].value.variable_type(), origin, None),
            Some(value) if is_unordered || self.memory.by_handlers.contains(&cell) => {
                self.any_value(id, origin, &value)
            }
            Some(value) => value,
        };
        let is_resolved = is_unordered && self.project.handler_around(self.at).is_none();
        self.record(cell, how, true, is_resolved.then(|| value.clone()));
        value
    }

    /// Writes a variable. `is_exact` says that the write happens once, at this moment.
    pub(super) fn write(&mut self, id: VariableId, value: Sym, how: Use, is_exact: bool) {
        let cell = Cell::Variable(id);
        let old = self.content(cell).value;
        let is_changed = old.as_ref().map(|old| !self.is_same(old, &value));
        let is_summed = how == Use::Grow && !self.is_contested(cell, false);
        let is_exact = is_exact && self.repeats == 0 && !is_summed && old.is_some();
        self.record(cell, how, false, is_exact.then(|| value.clone()));
        let merged = old.map(|old| self.merge(self.guard, value, old));
        self.store(cell, merged, self.origin, is_changed);
    }

    /// Lets work that the walk cannot see through write each cell, or leave it.
    pub(super) fn write_unseen(&mut self, cells: impl IntoIterator<Item = Cell>, origin: Origin) {
        for cell in cells {
            self.record(cell, Use::Write, false, None);
            let Content { value: old, origin: old_origin, .. } = self.content(cell);
            let value = self.steering_variable(cell).zip(old).map(|(id, old)| {
                if self.memory.has_many_writers(cell) {
                    // Any value will do for the old one too, and spares the solver a long chain of choices.
                    let whether = self.out.circuit.differs([self.guard]);
                    let origin = Origin(self.circuit().any([origin.0, old_origin.0, whether.0]));
                    return self.unknown_variable(self.project[id].value.variable_type(), origin, None);
                }
                let new = self.any_value(id, origin, &old);
                self.merge(self.guard, new, old)
            });
            self.store(cell, value, origin, None);
        }
    }

    /// Adds a constant to a variable whose value steers nothing.
    pub(super) fn grow_unseen(&mut self, id: VariableId) {
        let cell = Cell::Variable(id);
        self.record(cell, Use::Grow, false, None);
        let origin = self.origin_of(cell);
        self.store(cell, None, origin, None);
    }

    fn store(&mut self, cell: Cell, value: Option<Sym>, origin: Origin, is_changed: Option<Lit>) {
        let before = self.content(cell);
        let guard = self.guard;
        let whether = self.circuit().differs([guard]);
        // Timing may change how often a handler fires. That of a loop's passes is noted as the loop begins.
        let is_repeated = self.project.handler_around(self.at).is_some() && !self.is_bare_stand_in(self.at);
        let what = if is_repeated { self.either(origin, self.hidden_origin) } else { origin };
        let what = Origin(self.and(guard, what.0));
        let here = self.either(whether, what);
        let is_mixed = before.is_mixed || self.is_contested(cell, true);
        let origin = self.either(before.origin, here);
        self.memory.contents.insert(cell, Content { value, origin, is_mixed });
        let Cell::Variable(id) = cell else { return };
        self.may_differ(id, here.0);
        if let Some(owner) = self.project[id].owner
            && self.project[id].raise_changed_event
            && self.own.handled.contains(&CHANGED)
        {
            let is_listening =
                |it: NodeId| matches!(self.project[it].kind, NodeKind::Handler(it) if it.event == CHANGED);
            let is_quiet = self.project.ancestry(self.at).any(is_listening);
            // Under a caller's handler of this event, none is raised.
            let is_sure = !is_mixed && !self.own.is_called && !self.memory.by_handlers.contains(&cell);
            let origin = self.origin_of(cell);
            let changed = match is_changed {
                _ if is_quiet => Lit::FALSE,
                Some(changed) if is_sure && !self.is_contested(cell, false) => changed,
                _ => self.guess(origin, true),
            };
            self.raise(owner, CHANGED, changed);
        }
    }

    /// Whether the node is a task that does no work here, and has no outcome.
    pub(super) fn is_bare_stand_in(&self, node: NodeId) -> bool {
        self.project[node].is_task()
            && !self.outline.uses(node).is_simulated
            && self.base.outcome(self.project, node).is_none()
    }

    pub(super) fn may_differ(&mut self, id: VariableId, condition: Lit) {
        if condition != Lit::FALSE {
            let before = self.out.differing.get(&id).copied().unwrap_or_default();
            let differs = self.or(before, condition);
            self.out.differing.insert(id, differs);
        }
    }

    /// Notes the variables that take their values from a caller, where timing may have changed those.
    pub(super) fn note_given_variables(&mut self) {
        if self.given_origin() == Origin::INPUT {
            return;
        }
        for id in self.project.subtree(self.package).flat_map(|node| &self.project[node].variables) {
            let is_outside = |binding: &_| matches!(binding, precedent_engine::Binding::Outside);
            let reads_outside = self.plan[*id].formula.as_ref().is_some_and(|it| it.bindings.iter().any(is_outside));
            let is_given = self.timing[&self.package].given.contains(&Cell::Variable(*id));
            self.may_differ(*id, (reads_outside || is_given || self.own.settings.variables.contains(id)).into());
        }
    }

    /// Where timing may have changed what early validation reads, before the package is called.
    pub(super) fn origin_of_validation(&mut self) -> Origin {
        if self.given_origin() == Origin::INPUT || !self.own.settings.properties.is_empty() {
            return self.given_origin();
        }
        let settings = self.project.subtree(self.package).flat_map(|node| &self.outline.uses(node).settings);
        let cells: BTreeSet<_> = settings.copied().chain([Cell::Files]).collect();
        Origin::timed_if(cells.into_iter().any(|cell| self.content(cell).origin != Origin::INPUT))
    }

    /// Whether something inside the node may write the cell.
    pub(super) fn is_written_inside(&self, cell: Cell, node: NodeId) -> bool {
        let writers = self.memory.writers.get(&cell).map_or(&[][..], Vec::as_slice);
        writers.get(writers.partition_point(|&writer| writer < node)).is_some_and(|&it| self.project.contains(node, it))
    }

    /// Walks a handler for a moment that may be any in its owner's run. What it writes is then forgotten.
    pub(super) fn as_any_firing(&mut self, owner: NodeId, handler: NodeId, body: impl FnOnce(&mut Self)) {
        let uses = self.project.subtree(handler).map(|node| self.outline.uses(node));
        let cells: BTreeSet<_> = uses.flat_map(|uses| uses.all_reads().chain(uses.all_writes())).collect();
        let mut saved = Vec::new();
        for cell in cells.into_iter().filter(|&cell| self.is_written_inside(cell, owner)).collect::<Vec<_>>() {
            let before = self.content(cell);
            let origin = self.either(before.origin, self.hidden_origin);
            let value = self.steering_variable(cell).zip(before.value.as_ref());
            let value = value.map(|(id, latest)| self.any_value(id, origin, latest));
            self.memory.contents.insert(cell, Content { value, origin, is_mixed: before.is_mixed });
            saved.push((cell, before));
        }
        self.repeats += 1;
        body(self);
        self.repeats -= 1;
        self.memory.contents.extend(saved);
    }

    /// Lets earlier passes of a loop have left anything in what its passes write, where the condition holds.
    pub(super) fn forget_passes(&mut self, node: NodeId, condition: Lit) {
        let origin = self[node].passes_origin;
        let mut grows = BTreeMap::new();
        for inner in self.project.subtree(node) {
            let uses = self.outline.uses(inner);
            let [_, _, assign] = self.plan.clauses(inner);
            let only_adds = assign.or(self.plan.statement(inner)).is_some_and(|it| only_grows(it)) && !uses.is_unknown;
            let others = uses.other_writes.iter().filter(|_| inner != node).map(|cell| (cell, false));
            for (&cell, adds) in uses.writes.iter().map(|cell| (cell, only_adds)).chain(others) {
                *grows.entry(cell).or_insert(true) &= adds;
            }
        }
        let applies = self.and(self.guard, condition);
        for (cell, only_adds) in grows {
            let mut content = self.content(cell);
            let whether = self.out.circuit.differs([self.guard]);
            let here = self.either(origin, whether);
            content.origin = self.either(content.origin, here);
            let is_inside = |it: &Contested| it.cell == cell && it.writes && self.project.contains(node, it.by);
            content.is_mixed |= self.known.contested.iter().any(is_inside);
            if let Cell::Variable(id) = cell {
                let differs = self.and(self.guard, origin.0);
                self.may_differ(id, differs);
            }
            if let Some((id, old)) = self.steering_variable(cell).zip(content.value.take()) {
                let new = self.any_value(id, origin, &old);
                if only_adds && !content.is_mixed {
                    self.require_no_smaller(&new, &old, applies);
                }
                content.value = Some(self.merge(applies, new, old));
            }
            self.memory.contents.insert(cell, content);
        }
    }

    fn require_no_smaller(&mut self, new: &Sym, old: &Sym, condition: Lit) {
        let [(Case::Integer(_, new), _)] = &new.0[..] else { return };
        for (case, when) in &old.0 {
            let shrinks = case.integer().map_or(Lit::FALSE, |old| self.circuit().less(new, &old));
            let applies = self.and(condition, *when);
            self.circuit().require(applies, !shrinks);
        }
    }
}
