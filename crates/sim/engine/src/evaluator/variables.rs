//! Finding, reading and writing variables (rules 37, and 41 to 44).

use std::rc::Rc;

use precedent_base::{Budget, Exhausted};
use precedent_document::system::system_variable;
use precedent_document::{EventKind, Text};
use precedent_expr::{Value, VariableType};

use super::{DISPLAY_BUDGET, Evaluator};
use crate::error::Fallible;
use crate::recorder::bytes;
use crate::state::events::Event;
use crate::state::ids::{CellId, ExecutableId, InstanceId, Place};
use crate::system::SystemScope;
use crate::trace::{Detail, How, Kept, Read, StepId, Target, What, Write, WriteId};
use crate::{Binding, Formula, Limit, Message};

impl Evaluator<'_> {
    /// The variable that a task's settings name.
    pub(crate) fn find(&mut self, executable: ExecutableId, name: &Text) -> Fallible<Place> {
        let plan = self.plan;
        let binding = plan.resolve_name(self[executable].node, name);
        self.budget.charge_bytes(name.len())?;
        match self.tree.locate(self[executable].instance, binding, &|caller| plan.resolve_name(caller, name)) {
            Ok(place) => Ok(place),
            Err(Binding::Ambiguous) => Err(Message::ambiguous_variable(name).into()),
            Err(_) => Err(Message::variable_not_found(name).depending_on(self.undeclared(executable, name)).into()),
        }
    }

    /// `User::Count`.
    pub(crate) fn name_of(&self, place: Place) -> String {
        match place {
            Place::Cell(cell) => self.project[self[cell].variable].qualified_name().to_owned(),
            Place::System(_, name) => format!("System::{name}"),
        }
    }

    pub(crate) fn type_at(&mut self, by: ExecutableId, place: Place) -> Fallible<VariableType> {
        let known = match place {
            Place::Cell(cell) => self.plan.type_of(self[cell].variable),
            Place::System(_, name) => system_variable(name).map(|system| system.ty),
        };
        known.map_or_else(|| Ok(self.read(by, place)?.variable_type()), Ok)
    }

    pub(crate) fn read(&mut self, by: ExecutableId, place: Place) -> Fallible<Value> {
        match place {
            Place::Cell(cell) => {
                let value = self.read_cell(by, cell, 0)?;
                let unknown = self.unknown_at(place);
                self.depend_on(by, unknown);
                value.map_err(|no_value| no_value.message.clone().into())
            }
            Place::System(executable, name) => {
                let unknown = self.unknown_at(place);
                self.depend_on(by, unknown);
                Ok(self.system_value(executable, name))
            }
        }
    }

    /// The trace's record that `value` has just been read from that place.
    pub(crate) fn record_read(&mut self, place: Place, value: Option<&Value>) -> Result<Read, Limit> {
        self.charge_trace(bytes::READ)?;
        let (variable, write) = match place {
            Place::Cell(cell) => (Some(self[cell].variable), self[cell].write),
            Place::System(executable, "Propagate") => (None, self[executable].handler.propagate().write),
            Place::System(executable, "Cancel") => (None, self[executable].handler.cancel().write),
            Place::System(..) => (None, None),
        };
        // Share what the write kept. If that is only a preview, holding the whole value here would defeat the limit.
        let kept = match write.map(|write| self.trace[write].what) {
            Some(What::Wrote(write)) => value.and(self.trace[write].value.clone()),
            _ => value.cloned().map(Kept::Whole),
        };
        Ok(Read { variable, value: kept, write })
    }

    pub(crate) fn is_read_only(&self, place: Place) -> bool {
        match place {
            Place::Cell(cell) => self[cell].is_read_only(self.project),
            Place::System(_, name) => !system_variable(name).is_some_and(|system| system.writable),
        }
    }

    pub(super) fn has_expression(&self, place: Place) -> bool {
        matches!(place, Place::Cell(cell) if self.formula_of(cell).is_some())
    }

    /// Writes a value of exactly the variable's type, or anything to an Object.
    pub(crate) fn write(&mut self, by: ExecutableId, place: Place, value: Value, how: How) -> Fallible<()> {
        if self.is_read_only(place) {
            return Err(Message::read_only(&self.name_of(place)).into());
        }
        let value = match self.type_at(by, place)? {
            VariableType::Object => value.boxed(),
            wanted if value.variable_type() == wanted => value,
            VariableType::DbNull if value.is_null() => Value::db_null(),
            wanted => return Err(self.mismatch(place, &value, wanted).into()),
        };
        match place {
            Place::Cell(_) if self.has_expression(place) => {}
            Place::Cell(cell) => {
                self.watch(by, cell);
                self.store(by, cell, value, how)?;
            }
            Place::System(handler, name) => {
                let node = self[handler].node;
                let set = value == Value::Boolean(true);
                let target = if name == "Propagate" { Target::Propagate(node) } else { Target::Cancel(node) };
                let write = self.record_write(by, target, Some(Kept::Whole(value)), how)?;
                self[handler].handler.write_flag(name, set, write);
                self.variables.invalidate_expressions();
            }
        }
        Ok(())
    }

    /// Writes a value that converts with nothing lost, as SQL results and Foreach mappings do.
    pub(crate) fn write_converted(&mut self, by: ExecutableId, place: Place, value: &Value, how: How) -> Fallible<()> {
        let wanted = self.type_at(by, place)?;
        match value.convert_lossless(wanted, self.tree.locale(by)) {
            None if !self.is_read_only(place) => Err(self.mismatch(place, value, wanted).into()),
            converted => self.write(by, place, converted.unwrap_or_else(|| value.clone()), how),
        }
    }

    fn mismatch(&self, place: Place, value: &Value, wanted: VariableType) -> Message {
        let why = format!("It holds {wanted}, and {} is {}.", value.preview(40), value.unboxed().variable_type());
        Message::wrong_type(&self.name_of(place)).explained(why)
    }

    /// Gives a cell its value with no checks and no event, as a binding or a configuration does.
    pub(crate) fn store(&mut self, by: ExecutableId, cell: CellId, value: Value, how: How) -> Result<(), Limit> {
        self[cell].unknown = self[by].dependence.current();
        self.assign(by, cell, Some(value), how)?;
        self.variables.invalidate_expressions();
        Ok(())
    }

    /// Records a write and gives the cell the value. `None` records that the variable's expression gave no value.
    pub(super) fn assign(
        &mut self,
        by: ExecutableId,
        cell: CellId,
        value: Option<Value>,
        how: How,
    ) -> Result<(), Limit> {
        let bytes = value.as_ref().map_or(0, Value::size);
        self.budget.charge_bytes(bytes)?;
        let kept = value.as_ref().map(|value| self.keep(value, bytes)).transpose()?;
        if let Some(value) = value {
            self.variables[cell].set_value(value, bytes, &mut self.recorder.usage)?;
        }
        self[cell].write = Some(self.record_write(by, Target::Variable(self[cell].variable), kept, how)?);
        Ok(())
    }

    fn record_write(
        &mut self,
        by: ExecutableId,
        target: Target,
        value: Option<Kept>,
        how: How,
    ) -> Result<StepId, Limit> {
        self.charge_trace(bytes::WRITE)?;
        let execution = self[by].execution;
        self.trace.writes.push(Write { target, value, by: execution, how });
        let write = WriteId::at(self.trace.writes.len() - 1);
        self.step_of(by, What::Wrote(write))
    }

    fn watch(&mut self, writer: ExecutableId, cell: CellId) {
        if !self[writer].changed.iter().any(|&(written, _)| written == cell) {
            let before = self[cell].value().clone();
            self[writer].changed.push((cell, before));
        }
    }

    /// Follows up the executable's writes: raises OnVariableValueChanged, and brings expression variables up to date.
    pub(crate) fn announce_changes(&mut self, writer: ExecutableId) -> Result<(), Limit> {
        if self[writer].changed.is_empty() {
            return Ok(());
        }
        let quiet = self.plan[self[writer].node].in_change_handler || self[self[writer].instance].under_change_handler;
        let mut refreshed = None;
        for (cell, before) in std::mem::take(&mut self[writer].changed) {
            let variable = self[cell].variable;
            let instance = self[cell].instance;
            if refreshed.replace(instance) != Some(instance) {
                self.refresh_for_display(writer, instance);
            }
            let declared = &self.project[variable];
            let raises = self[cell].raises_changed_event(self.project);
            if let Some(owner) = declared.owner
                && raises
                && !quiet
                && *self[cell].value() != before
            {
                let value = self[cell].value().clone();
                let detail = self.new_detail(Detail::Variable { variable, value })?;
                let source = self[self.tree.executable_in(instance, owner)].execution;
                let kind = EventKind::OnVariableValueChanged;
                let cause = self[cell].write.unwrap_or(self[writer].cause);
                self.post(writer, Event { source, kind, detail, cause, early: false })?;
            }
        }
        Ok(())
    }

    /// SSIS works an expression variable out only when it is read, but someone watching it expects it to follow.
    pub(crate) fn refresh_for_display(&mut self, by: ExecutableId, instance: InstanceId) {
        let has_none = self.plan[self[instance].package].derived.is_empty() && self[instance].newly_derived.is_empty();
        if self.display_budget.left() > 0 && !has_none {
            std::mem::swap(&mut self.recorder.budget, &mut self.display_budget);
            _ = self.refresh(by, instance);
            std::mem::swap(&mut self.recorder.budget, &mut self.display_budget);
        }
    }

    /// Works out the expression variables once more, for their final values.
    pub(crate) fn refresh_final_values(&mut self, instance: InstanceId) -> Result<(), Limit> {
        self.refresh(self.tree.executable_in(instance, self[instance].package), instance)
    }

    pub(crate) fn refresh(&mut self, by: ExecutableId, instance: InstanceId) -> Result<(), Limit> {
        for &variable in self.plan[self[instance].package].derived.iter().chain(&self[instance].newly_derived.clone()) {
            // Nothing in the package read it, so a limit of its own leaves it without a value and stops nothing.
            if let Err(limit @ Limit::Budget(Exhausted::Work)) =
                self.read_cell(by, self.tree.cell_in(instance, variable), 0)
            {
                return Err(limit);
            }
        }
        Ok(())
    }

    /// Puts the scenario's values over the design values, for the packages that the run never loads.
    pub(crate) fn open_final_values(&mut self) {
        for (&variable, value) in &self.scenario.variables {
            if self.plan[variable].formula.is_none() {
                self.trace.final_values.set(variable.index(), Some(Kept::Whole(value.clone())));
            }
        }
    }

    pub(crate) fn keep_final_values(&mut self, instance: InstanceId) {
        for &variable in self.plan[self[instance].package].variables.iter().chain(&self.project.parameters) {
            let value = self.variables.current_value(self.tree.cell_in(instance, variable), self.plan);
            self.recorder.trace.final_values.set(variable.index(), value.cloned().map(Kept::Whole));
        }
    }

    /// Takes the values of the packages that never ended.
    pub(crate) fn close_final_values(&mut self) {
        self.budget = Budget::new(DISPLAY_BUDGET);
        for instance in (0..self.tree.instances().len()).map(InstanceId::at) {
            if self[instance].open && !self.trace.steps.is_empty() {
                _ = self.refresh_final_values(instance);
                self.keep_final_values(instance);
            }
        }
    }

    pub(crate) fn system_value(&self, executable: ExecutableId, name: &str) -> Value {
        let state = &self[executable];
        let scope = SystemScope {
            trace: &self.trace,
            node: state.node,
            execution: state.execution,
            started_ms: state.attempt.started_ms,
            locale_id: self.tree.locale_id(executable),
            transaction_option: state.properties.transaction_option,
            propagate: state.handler.propagate().value,
            cancel: state.handler.cancel().value,
            event: state.handler.event(),
            set: &|source, key| {
                self.tree.overridden(source.map_or(executable, |source| self.tree.executable_of(source)), key).cloned()
            },
        };
        scope.value(name)
    }

    /// The expression that gives a variable its value.
    pub(super) fn formula_of(&self, cell: CellId) -> Option<&Rc<Formula>> {
        self[cell].formula(self.plan)
    }
}
