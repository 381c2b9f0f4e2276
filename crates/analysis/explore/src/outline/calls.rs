//! Who calls whom, and each package as a summary for its callers.

use std::collections::BTreeSet;

use precedent_document::tasks::execute_package::BINDINGS;
use precedent_document::{EventKind, NodeId, Project};
use precedent_engine::{Binding, Plan, split_name};

use super::uses::{Callee, Uses, can_be_written, visible_cells};
use super::{Cell, Outline, Reads, may_fork};

/// The events that any package may raise.
const USUAL: [EventKind; 8] = [
    EventKind::OnError,
    EventKind::OnWarning,
    EventKind::OnTaskFailed,
    EventKind::OnPreValidate,
    EventKind::OnPostValidate,
    EventKind::OnPreExecute,
    EventKind::OnPostExecute,
    EventKind::OnExecStatusChanged,
];

impl Outline {
    /// Returns whether it found a call that may be of any package, where there was none before.
    pub(super) fn find_callers(&mut self, project: &Project) -> bool {
        let had_unnamed = !std::mem::take(&mut self.unnamed_calls).is_empty();
        self.packages.values_mut().for_each(|package| package.callers.clear());
        for task in project.node_ids() {
            let callee = self.uses(task).callee;
            self.calls_from_handlers |= callee != Callee::None && project.handler_around(task).is_some();
            self.unnamed_calls.extend((callee == Callee::Any).then_some(task));
            if let Callee::Named(child) = callee {
                self.packages.entry(child).or_default().callers.push(task);
            }
        }
        let any_is_called = !self.unnamed_calls.is_empty();
        self.packages.values_mut().for_each(|package| package.is_called = any_is_called || !package.callers.is_empty());
        any_is_called && !had_unnamed
    }

    /// Gives each call the uses of what it calls, until no summary grows.
    pub(super) fn summarise(&mut self, plan: &Plan) {
        let project = &*plan.project;
        let mut of_any = Uses::default();
        let mut pending: BTreeSet<_> = project.packages.iter().copied().collect();
        while let Some(package) = pending.pop_last() {
            let summary = self.summary_of(plan, package);
            let outline = self.packages.entry(package).or_default();
            if summary == outline.summary {
                continue;
            }
            outline.summary = summary;
            let unnamed = if of_any.absorb(&outline.summary) { &self.unnamed_calls[..] } else { &[] };
            let named = outline.callers.iter().map(|&task| (task, &outline.summary));
            for (task, summary) in named.chain(unnamed.iter().map(|&task| (task, &of_any))) {
                if self.uses[task.index()].absorb(&seen_from(plan, task, summary)) {
                    pending.insert(project[task].package);
                }
            }
        }
    }

    fn summary_of(&self, plan: &Plan, package: NodeId) -> Uses {
        let project = &*plan.project;
        let mut summary = self.packages[&package].settings.uses.clone();
        let mut reads = Reads::new(plan, package);
        for node in project.subtree(package) {
            summary.add(self.uses(node));
            summary.forks |= may_fork(project, node);
            for &id in &project[node].variables {
                reads.variable(id);
                summary.events.extend(project[id].raise_changed_event.then_some(EventKind::OnVariableValueChanged));
            }
        }
        summary.reads.extend(reads.cells);
        summary.events.extend(USUAL);
        let is_shared = |cell: &Cell| match *cell {
            Cell::Outside(_) | Cell::AnyOutside | Cell::Files | Cell::Databases | Cell::Clock => true,
            Cell::Event(holder) => holder == package,
            Cell::Variable(_) | Cell::Objects | Cell::Connections | Cell::Machine(_) => false,
        };
        summary.reads.retain(is_shared);
        summary.writes.retain(is_shared);
        summary
    }
}

/// A child's summary, with the caller's cells in place of the names that the child does not declare.
fn seen_from(plan: &Plan, task: NodeId, summary: &Uses) -> Uses {
    let project = &*plan.project;
    let written = summary.writes.iter().flat_map(|&cell| meanings(project, task, cell));
    Uses {
        reads: summary.reads.iter().flat_map(|&cell| read_for(plan, task, cell)).collect(),
        writes: written.filter(|&cell| can_be_written(project, cell)).collect(),
        ..summary.clone()
    }
}

/// The cells that a cell of a child may be at the task that calls it.
fn meanings(project: &Project, task: NodeId, cell: Cell) -> Vec<Cell> {
    match cell {
        Cell::Outside(named) => {
            let visible = project.ancestry(task).flat_map(|outer| &project[outer].variables);
            let same = visible.filter(|&&id| project[id].name == project[named].name);
            same.map(|&id| Cell::Variable(id)).chain([cell]).collect()
        }
        Cell::AnyOutside => visible_cells(project, task),
        Cell::Event(_) => vec![Cell::Event(project.handler_around(task).unwrap_or(project[task].package))],
        _ => vec![cell],
    }
}

/// What a task reads when its child reads that cell.
fn read_for(plan: &Plan, task: NodeId, cell: Cell) -> BTreeSet<Cell> {
    let mut reads = Reads::new(plan, task);
    for meant in meanings(&plan.project, task, cell) {
        match meant {
            Cell::Variable(id) => reads.variable(id),
            other => _ = reads.cells.insert(other),
        }
    }
    reads.cells
}

/// The cells that a child gets from the task that calls it, each with the task's cells from which it gets its value.
pub fn given_cells(plan: &Plan, outline: &Outline, task: NodeId, child: NodeId) -> Vec<(Cell, BTreeSet<Cell>)> {
    let shared = outline.packages[&child].summary.reads.iter();
    let mut given: Vec<_> = shared.map(|&cell| (cell, read_for(plan, task, cell))).collect();
    for (name, source) in plan.project[task].task().map_or(&[][..], |call| call.pairs(&BINDINGS)) {
        let Binding::Variable(id) = plan.resolve(Some(child), Some("$Package"), split_name(name).1) else { continue };
        let mut reads = Reads::new(plan, task);
        reads.name(source);
        given.push((Cell::Variable(id), reads.cells));
    }
    given
}

impl Uses {
    /// Adds all that the other may do to what this one's work may do.
    fn add(&mut self, other: &Self) {
        self.reads.extend(other.all_reads());
        self.writes.extend(other.all_writes());
        self.events.extend(&other.events);
        self.forks |= other.forks;
        self.fails_silently |= other.fails_silently;
    }

    /// As [`Self::add`]. Returns whether that was anything new.
    fn absorb(&mut self, other: &Self) -> bool {
        let before = self.clone();
        self.add(other);
        *self != before
    }
}
