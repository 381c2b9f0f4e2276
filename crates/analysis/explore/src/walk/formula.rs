//! Names and expressions.

use std::collections::BTreeMap;

use precedent_base::Budget;
use precedent_document::system::system_variable;
use precedent_document::{NodeId, VariableId, keys};
use precedent_engine::{Binding, Formula, id_of};
use precedent_expr::{Context, DataType, Locale, Value, VariableType};

use super::Walker;
use super::memory::Use;
use super::value::{Case, Sym};
use crate::change::InputKey;
use crate::logic::{Lit, Origin};
use crate::outline::{Cell, only_grows};

/// The longest chain of expression variables that is followed.
const MAX_CHAIN: usize = 60;
/// What one operator may cost on known values.
const OPERATOR_WORK: u64 = 100_000;

/// The expression variables that one evaluation has read.
type Read = BTreeMap<VariableId, Sym>;

impl Walker<'_> {
    /// Whether the expression has a fault in every run.
    pub(super) fn is_faulty(&self, formula: &Formula) -> bool {
        self.outline.is_faulty(self.plan, self.package, formula)
    }

    /// Evaluates a condition. Returns where it is true, and where it has a fault.
    pub(super) fn test(&mut self, scope: NodeId, formula: &Formula) -> (Lit, Lit) {
        let value = self.evaluate(scope, formula, Some(DataType::Bool), &Use::Read);
        let fault = value.is_not_boolean(self.circuit());
        (value.is_true(), self.unless_due_to_stand_in(fault))
    }

    /// Evaluates an expression whose result, if its type is not known, is taken to be of type `ty`.
    pub(super) fn evaluate(&mut self, scope: NodeId, formula: &Formula, ty: Option<DataType>, how: &Use) -> Sym {
        self.memory.moment += 1;
        self.origin = Origin::INPUT;
        self.value_of(scope, formula, ty, how, &mut Read::new())
    }

    fn value_of(&mut self, scope: NodeId, formula: &Formula, ty: Option<DataType>, how: &Use, read: &mut Read) -> Sym {
        let Some(expression) = formula.expression.as_ref().filter(|_| !self.is_faulty(formula)) else {
            return Case::Error.into();
        };
        let mut inputs = Vec::new();
        for (index, &binding) in formula.bindings.iter().enumerate() {
            let is_read = expression.reads(index);
            inputs.push(if is_read { self.read_binding(binding, how, read) } else { Case::Opaque.into() });
        }
        if let (Some(Ok(program)), false) = (&formula.checked, self.is_full()) {
            return self.compute(scope, formula, program, &inputs);
        }
        let value = ty.map_or(Case::Opaque.into(), |ty| self.unknown(ty, self.origin, None));
        let fails = self.guess(self.origin, false);
        Sym::choose(self.circuit(), fails, Case::Error.into(), value)
    }

    pub(super) fn read_variable(&mut self, binding: Binding) -> Sym {
        self.read_binding(binding, &Use::Read, &mut Read::new())
    }

    fn read_binding(&mut self, binding: Binding, how: &Use, derived: &mut Read) -> Sym {
        let id = match binding {
            Binding::Variable(id) => id,
            Binding::System(holder, system) => {
                let origin = self.read_unseen(self.project[holder].is_handler().then_some(Cell::Event(holder)));
                self.origin = self.either(self.origin, origin);
                return self.system_value(holder, system.name);
            }
            Binding::Outside | Binding::Ambiguous => {
                self.read_outside();
                return Case::Opaque.into();
            }
        };
        let Some(formula) = &self.plan[id].formula else { return self.read(id, how.clone()) };
        if let Some(known) = derived.get(&id) {
            return known.clone();
        }
        if self.depth >= MAX_CHAIN {
            self.give_up_proving(self.at, "its variables are defined by each other too deeply");
            return Case::Error.into();
        }
        // A variable that depends on itself has no value.
        derived.insert(id, Case::Error.into());
        let scope = self.project[id].owner.unwrap_or(self.package);
        let ty = self.plan.type_of(id);
        self.depth += 1;
        let mut value = self.value_of(scope, formula, ty.and_then(VariableType::data_type), &Use::Read, derived);
        self.depth -= 1;
        if let Some(ty) = ty {
            let default_for_null = |(case, when): (Case, Lit)| match case.known() {
                Some(known) if known.is_null() => (Case::Known(ty.default_value()), when),
                _ => (case, when),
            };
            value = Sym::of(self.circuit(), value.0.into_iter().map(default_for_null));
            value = self.cast(scope, &value, ty);
        }
        derived.insert(id, value.clone());
        value
    }

    /// Reads all of a caller's variables that the executable in hand, or the container of its constraints, may name.
    fn read_outside(&mut self) {
        let outline = self.outline;
        let near = [Some(self.at), self.project[self.at].parent].into_iter().flatten();
        let is_outside = |cell: &Cell| matches!(cell, Cell::Outside(_)) || *cell == Cell::Event(self.package);
        let cells: Vec<_> = near.flat_map(|node| outline.uses(node).all_reads()).filter(is_outside).collect();
        let origin = self.read_unseen(cells);
        let origin = self.either(origin, self.given_origin());
        self.origin = self.either(self.origin, origin);
    }

    /// Runs `work` as the engine would in that scope.
    pub(super) fn in_context<T>(&self, scope: NodeId, work: impl FnOnce(&mut Context) -> T) -> T {
        let locale = Locale::from_id(self.plan.written_locale_id(scope));
        work(&mut Context { now: self.base.now, locale, budget: &mut Budget::new(OPERATOR_WORK) })
    }

    /// Where an error takes effect. In an imported package, the engine may ignore one that is due to a stand-in.
    pub(super) fn unless_due_to_stand_in(&mut self, fault: Lit) -> Lit {
        if self.project.imported { self.maybe(fault, self.origin, true) } else { fault }
    }

    /// The variable, if what is written to it is what is then read from it.
    pub(super) fn plain_variable(&self, binding: Binding) -> Option<VariableId> {
        let Binding::Variable(id) = binding else { return None };
        let variable = &self.project[id];
        (self.plan[id].formula.is_none() && !variable.read_only && !variable.is_parameter()).then_some(id)
    }

    /// Carries out `@Name = value`, which uses those cells. Returns where that is an error.
    pub(super) fn execute(&mut self, node: NodeId, formula: &Formula, written: Option<Cell>) -> Lit {
        if self.is_faulty(formula) {
            return Lit::TRUE;
        }
        let Some(id) = formula.target().and_then(|target| self.plain_variable(formula.bindings[target])) else {
            return self.execute_unseen(node, written);
        };
        let ty = self.project[id].value.variable_type();
        let is_integer = ty.data_type().is_some_and(DataType::is_integer);
        let grows = only_grows(formula) && is_integer && !self.project[id].raise_changed_event;
        let is_constant = formula.expression.iter().any(|it| it.nodes().len() == 1 && it.references().len() == 1);
        if !self.steering.contains(&id) && grows {
            self.grow_unseen(id);
            return self.guess(Origin::INPUT, false);
        }
        if !self.steering.contains(&id) && !is_constant {
            return self.execute_unseen(node, written);
        }
        let value = self.evaluate(node, formula, ty.data_type(), if grows { &Use::Grow } else { &Use::Read });
        let value = self.cast(node, &value, ty);
        let fault = value.is(&Case::Error);
        let value = value.unless_error(self.circuit());
        let how = if grows { Use::Grow } else { value.only().cloned().map_or(Use::Write, Use::Set) };
        self.when(!fault, |walker| walker.write(id, value, how, true));
        self.unless_due_to_stand_in(fault)
    }

    /// A statement whose value steers nothing may write anything, or fail.
    fn execute_unseen(&mut self, node: NodeId, written: Option<Cell>) -> Lit {
        let uses = self.outline.uses(node);
        let origin = self.read_unseen(uses.reads.iter().copied());
        self.write_unseen(written.into_iter().chain(uses.writes.get(&Cell::Objects).copied()), origin);
        self.guess(origin, false)
    }

    pub(super) fn system_value(&mut self, holder: NodeId, name: &'static str) -> Sym {
        if let Some(key) = InputKey::of_machine(name) {
            return self.input(key);
        }
        let node = &self.project[holder];
        let written: Option<Value> = match name {
            "PackageName" | "TaskName" if !self.is_set(holder, keys::executable::NAME.name) => {
                Some(node.name.clone().into())
            }
            "PackageID" | "TaskID" if node.id.is_some() => Some(id_of(node).into()),
            _ => None,
        };
        let key = format!("{holder:?} {name}");
        let known = self.base.system_value(self.package, name).cloned().or(written);
        if let Some(known) = known.map(Sym::from).or_else(|| self.applied.get(&key).cloned()) {
            return known;
        }
        let Some(system) = system_variable(name) else { return Case::Opaque.into() };
        let is_of_event = node.is_handler() && name != "SourceName";
        let origin = if is_of_event { self.hidden_origin } else { Origin::INPUT };
        let value = self.unknown_variable(system.ty, origin, None);
        // These can change while their executable runs.
        if !system.writable
            && !matches!(name, "SourceDescription" | "TaskName" | "PackageName" | "TaskTransactionOption")
            && !name.starts_with("Version")
        {
            self.applied.insert(key, value.clone());
        }
        value
    }
}
