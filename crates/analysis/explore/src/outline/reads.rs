//! From the names that an executable reads to the cells behind them.

use std::collections::BTreeSet;
use std::rc::Rc;

use precedent_document::system::system_variable;
use precedent_document::{NodeId, VariableId};
use precedent_engine::{Binding, Formula, Plan, split_name};
use precedent_expr::{Function, NodeKind, VariableType};

use super::Cell;

/// The cell of a name that has this binding at the node. An expression variable has none.
pub(super) fn cell_of(plan: &Plan, node: NodeId, binding: Binding, name: &str) -> Option<Cell> {
    let name = split_name(name).1;
    match binding {
        Binding::Variable(id) => plan[id].formula.is_none().then_some(Cell::Variable(id)),
        Binding::System(holder, _) if plan.project[holder].is_handler() => Some(Cell::Event(holder)),
        Binding::System(_, system) if system.ty == VariableType::DateTime => Some(Cell::Clock),
        Binding::System(_, system) => Some(Cell::Machine(system.name)),
        Binding::Outside if system_variable(name).is_some() => Some(Cell::Event(plan.project[node].package)),
        Binding::Outside => plan.variables_named(name).next().map(Cell::Outside),
        Binding::Ambiguous => None,
    }
}

/// Gathers the cells that a node reads, through expression variables and connections too.
pub struct Reads<'a> {
    plan: &'a Plan,
    node: NodeId,
    pub cells: BTreeSet<Cell>,
    /// The expression variables that have been followed.
    followed: BTreeSet<VariableId>,
}

impl<'a> Reads<'a> {
    pub fn new(plan: &'a Plan, node: NodeId) -> Self {
        Self { plan, node, cells: BTreeSet::new(), followed: BTreeSet::new() }
    }

    pub fn formulas(&mut self, formulas: impl IntoIterator<Item = &'a Rc<Formula>>) {
        let mut pending: Vec<_> = formulas.into_iter().collect();
        while let Some(formula) = pending.pop() {
            let Some(expression) = &formula.expression else { continue };
            let is_clock = |kind: &_| matches!(kind, NodeKind::Call(Function::GetDate | Function::GetUtcDate, _));
            self.cells.extend(expression.nodes().iter().any(|it| is_clock(&it.kind)).then_some(Cell::Clock));
            for (index, name) in formula.references().iter().enumerate().filter(|(index, _)| expression.reads(*index)) {
                pending.extend(self.add(formula.bindings[index], &name.name));
            }
        }
    }

    /// Returns the expression of a variable that has one, if it is yet to be followed.
    fn add(&mut self, binding: Binding, name: &str) -> Option<&'a Rc<Formula>> {
        self.cells.extend(cell_of(self.plan, self.node, binding, name));
        let Binding::Variable(id) = binding else { return None };
        self.plan[id].formula.as_ref().filter(|_| self.followed.insert(id))
    }

    pub(super) fn variable(&mut self, id: VariableId) {
        let formula = self.add(Binding::Variable(id), "");
        self.formulas(formula);
    }

    pub(super) fn name(&mut self, name: &str) {
        let formula = self.add(self.plan.resolve_name(self.node, name), name);
        self.formulas(formula);
    }

    pub(super) fn connection(&mut self, name: &str) {
        let plan = self.plan;
        self.cells.insert(Cell::Connections);
        let connection = plan.project.connection_named(self.node, name);
        self.formulas(connection.into_iter().flat_map(|id| plan.connection_expressions(id)));
    }

    pub(super) fn any_connection(&mut self) {
        let project = &*self.plan.project;
        let package = project[self.node].package;
        let visible = project.connections.iter().filter(|it| it.owner.is_none_or(|owner| owner == package));
        visible.for_each(|connection| self.connection(&connection.name));
    }
}
