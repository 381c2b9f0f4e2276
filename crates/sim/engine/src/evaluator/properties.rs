//! Properties that get their values during the run (rules 11 and 49).

use std::rc::Rc;

use precedent_document::keys::{Key, executable};
use precedent_document::{ConnectionId, ForcedResult, Text, TransactionOption, keys};
use precedent_expr::Value;

use super::Evaluator;
use crate::error::{Fallible, caught};
use crate::plan::{Property, PropertyFormula, Role, connection_keys};
use crate::recorder::bytes;
use crate::state::connections::with_setting;
use crate::state::ids::ExecutableId;
use crate::trace::{EvaluationId, Setting, SettingId, What};
use crate::{Formula, Limit, Message};

impl Evaluator<'_> {
    /// Applies all of them and gives their faults, among them any that Disable had when it was read.
    pub(crate) fn apply_property_expressions(&mut self, executable: ExecutableId) -> Result<Vec<Message>, Limit> {
        let mut faults = self.apply_all(executable, &self.plan[self[executable].node].properties)?;
        if let Some(fault) = self[executable].disable_fault.as_deref() {
            faults.insert(0, fault.clone());
        }
        Ok(faults)
    }

    #[inline]
    pub(crate) fn apply_all(
        &mut self,
        executable: ExecutableId,
        properties: &[PropertyFormula],
    ) -> Result<Vec<Message>, Limit> {
        let mut faults = Vec::new();
        for planned in properties {
            faults.extend(caught(self.apply(executable, executable, planned))?.err());
        }
        Ok(faults)
    }

    /// Applies the expressions on these keys earlier than the rest. A fault comes up again when the executable is validated.
    pub(crate) fn apply_ahead(
        &mut self,
        by: ExecutableId,
        executable: ExecutableId,
        keys: &[&str],
    ) -> Result<(), Limit> {
        let properties = &self.plan[self[executable].node].properties;
        for planned in properties.iter().filter(|planned| keys.iter().any(|key| planned.property.is(key))) {
            _ = caught(self.apply(by, executable, planned))?;
        }
        Ok(())
    }

    pub(crate) fn read_disable(&mut self, by: ExecutableId, executable: ExecutableId) -> Result<(), Limit> {
        if let Some(planned) = &self.plan[self[executable].node].disable {
            let fault = caught(self.apply(by, executable, planned))?.err();
            self[executable].properties.disabled &= fault.is_none();
            self[executable].disable_fault = fault.map(Box::new);
        }
        Ok(())
    }

    fn apply(&mut self, by: ExecutableId, executable: ExecutableId, planned: &PropertyFormula) -> Fallible<()> {
        let evaluated = self.evaluate_if_known(by, executable, planned)?;
        self.note_property_input(executable, &planned.property, &planned.formula)?;
        let Some((evaluation, value)) = evaluated else { return Ok(()) };
        Ok(self.set_property(by, executable, &planned.property, value, Some(evaluation))?)
    }

    /// Gives `None`, so that the property keeps its value, for a fault that depends on an unknown value.
    fn evaluate_if_known(
        &mut self,
        by: ExecutableId,
        scope: ExecutableId,
        planned: &PropertyFormula,
    ) -> Fallible<Option<(EvaluationId, Value)>> {
        match caught(self.evaluate_property(by, scope, planned))? {
            Err(fault) if self.suppresses(by, &fault)? => Ok(None),
            evaluated => Ok(Some(evaluated?)),
        }
    }

    fn evaluate_property(
        &mut self,
        by: ExecutableId,
        scope: ExecutableId,
        planned: &PropertyFormula,
    ) -> Fallible<(EvaluationId, Value)> {
        let text = &planned.formula.text;
        let (evaluation, result) = self.evaluate(by, scope, &planned.formula)?;
        let value = result.map_err(|fault| Message::property_expression(text, &planned.name).because(&fault))?;
        let why = match self.fit(scope, &planned.property, &value) {
            Ok(fitted) => return Ok((evaluation, fitted)),
            Err(why) => why,
        };
        let unknown = self.unknown_input(scope, &planned.formula)?;
        Err(Message::property_value(text, &planned.name).explained(why).depending_on(unknown).into())
    }

    /// The value as the property holds it, or why it does not fit.
    pub(crate) fn fit(
        &mut self,
        executable: ExecutableId,
        property: &Property,
        value: &Value,
    ) -> Result<Value, String> {
        let locale = self.tree.locale(executable);
        property.fit(value, &self.context(locale))
    }

    /// Sets and records a property. `value` must have come from `fit`.
    pub(crate) fn set_property(
        &mut self,
        by: ExecutableId,
        executable: ExecutableId,
        property: &Property,
        value: Value,
        evaluation: Option<EvaluationId>,
    ) -> Result<(), Limit> {
        self.charge_trace(bytes::SETTING)?;
        let node = self[executable].node;
        let kept = self.keep(&value, value.size())?;
        let execution = self[by].execution;
        self.trace.settings.push(Setting { node, property: property.name(), value: kept, by: execution, evaluation });
        let setting = SettingId::at(self.trace.settings.len() - 1);
        self.step_of(by, What::Set(setting))?;
        let Property::Key(key) = property else { return Ok(()) };

        let flag = value == Value::Boolean(true);
        let word = value.as_str().unwrap_or_default();
        let state = &mut self.recorder.tree[executable];
        let properties = &mut state.properties;
        match key.name {
            name if name == executable::DISABLED.name => properties.disabled = flag,
            name if name == executable::FAIL_PARENT_ON_FAILURE.name => properties.fail_parent_on_failure = flag,
            name if name == executable::FAIL_PACKAGE_ON_FAILURE.name => properties.fail_package_on_failure = flag,
            name if name == executable::DISABLE_EVENT_HANDLERS.name => properties.disable_event_handlers = flag,
            name if name == executable::DELAY_VALIDATION.name => properties.delay_validation = flag,
            name if name == executable::FORCE_EXECUTION_RESULT.name => {
                properties.force_execution_result = ForcedResult::parse(word).unwrap_or_default()
            }
            name if name == executable::TRANSACTION_OPTION.name => {
                properties.transaction_option = TransactionOption::parse(word).unwrap_or_default()
            }
            name if name == executable::MAXIMUM_ERROR_COUNT.name => {
                properties.maximum_error_count = value.as_integer().unwrap_or_default() as u32;
                if by == executable {
                    self.recorder.trace[state.execution].maximum = properties.maximum_error_count;
                }
            }
            name => {
                let bytes = value.size();
                let replaced = state.set_override(name, value);
                self.usage.count_memory(replaced.map_or(0, |old| old.size()), bytes)?;
                if name == keys::handler::PROPAGATE.name {
                    self.tree.reset_flags(executable);
                }
            }
        }
        self.variables.invalidate_expressions();
        Ok(())
    }

    /// A property whose value is itself an expression.
    pub(crate) fn formula_property(
        &mut self,
        executable: ExecutableId,
        key: &Key<Text>,
        written: &Option<Rc<Formula>>,
        role: Role,
    ) -> Result<Option<Rc<Formula>>, Limit> {
        let Some(text) = self.tree.overridden_text(executable, key) else { return Ok(written.clone()) };
        self.charge_trace(bytes::FORMULA + text.len() * COMPILED_BYTES_PER_CHAR)?;
        Ok(self.plan.compile_unless_blank(&text, self[executable].node, role))
    }

    /// Acquires a connection, which applies its property expressions, and gives its connection string.
    pub(crate) fn connection_string(
        &mut self,
        executable: ExecutableId,
        connection: ConnectionId,
    ) -> Fallible<Rc<str>> {
        let mut string = self[self[executable].instance].connection_strings.get(self.project, connection);
        for planned in &self.plan.connections[connection.index()] {
            let evaluated = self.evaluate_if_known(executable, self.tree.package_of(executable), planned)?;
            let is_whole = planned.property.is(keys::connection::CONNECTION_STRING.name);
            let setting = connection_keys(&planned.name);
            if is_whole || setting.is_some() {
                let unknown = self.unknown_input(self.tree.package_of(executable), &planned.formula)?;
                self.depend_on(executable, unknown);
            }
            let Some((_, value)) = evaluated else { continue };
            match (value, setting) {
                (Value::String(text), _) if is_whole => string = text,
                (value, Some(keys)) => {
                    self.budget.charge_bytes(string.len() + value.size())?;
                    string = with_setting(&string, keys, &value.to_string()).into();
                }
                _ => {}
            }
        }
        Ok(string)
    }

    /// A database's RetainSameConnection: by its property expression, or else by a configuration, or else as written.
    pub(crate) fn retains_same_connection(&mut self, task: ExecutableId, connection: ConnectionId) -> Fallible<bool> {
        let written = self.project[connection].database().is_some_and(|database| database.retain_same_connection);
        let mut retains = *self[self[task].instance].retain_same_connection.get(&connection).unwrap_or(&written);
        let package = self.tree.package_of(task);
        for planned in &self.plan.connections[connection.index()] {
            if planned.property.is(keys::connection::RETAIN_SAME_CONNECTION.name)
                && let Some((_, value)) = self.evaluate_if_known(task, package, planned)?
            {
                retains = value == Value::Boolean(true);
            }
        }
        Ok(retains)
    }
}

/// About how much a parsed expression takes, for the trace keeps it.
const COMPILED_BYTES_PER_CHAR: usize = 64;
