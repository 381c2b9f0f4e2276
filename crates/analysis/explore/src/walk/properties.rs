//! Validation, and the properties that expressions and configurations set.

use std::rc::Rc;

use precedent_document::keys::executable;
use precedent_document::tasks::{Variables, Work};
use precedent_document::{
    EventKind, ForcedResult, NodeId, NodeKind, Outcome, Scenario, TaskType, Text, TransactionOption,
};
use precedent_engine::{Binding, Formula, Plan, run_briefly, trace::What};
use precedent_expr::{DataType, VariableType};

use super::Walker;
use super::memory::Use;
use crate::logic::{Lit, Origin};
use crate::outline::Cell;

/// An executable's properties as they are once it has started.
#[derive(Default)]
pub(super) struct Properties {
    /// Each value that ForceExecutionResult may have, and where it has it.
    pub forcing: Vec<(ForcedResult, Lit)>,
    /// MaximumErrorCount, unless a run sets it.
    pub maximum: Option<u32>,
    pub fails_parent: Lit,
    pub fails_package: Lit,
    pub may_start_transaction: bool,
}

impl<'a> Walker<'a> {
    fn expression_on(&self, node: NodeId, key: &str) -> Option<&'a Formula> {
        let expressions = self.plan.property_expressions(node);
        expressions.filter(|(set, _)| set.is_some_and(|set| set.name == key)).last().map(|(_, formula)| &**formula)
    }

    fn is_configured(&self, node: NodeId, key: &'static str) -> bool {
        self.own.settings.properties.contains(&(node, key))
    }

    /// Whether an expression or a configuration may give the property another value than the one that is written.
    pub(super) fn is_set(&self, node: NodeId, key: &'static str) -> bool {
        self.is_configured(node, key) || self.expression_on(node, key).is_some()
    }

    /// Evaluates a Boolean property. Returns its value, and where its expression has a fault.
    fn flag(&mut self, node: NodeId, key: &'static str, written: bool) -> (Lit, Lit) {
        let Some(formula) = self.expression_on(node, key) else {
            let is_unknown = self.is_configured(node, key);
            return (if is_unknown { self.guess(self.given_origin(), written) } else { written.into() }, Lit::FALSE);
        };
        let value = self.evaluate(node, formula, Some(DataType::Bool), &Use::Read);
        let value = self.cast(node, &value, VariableType::Boolean);
        let fault = value.is_not_boolean(self.circuit());
        // After a fault it may keep a value that it had before.
        let kept = self.maybe(fault, self.hidden_origin, false);
        (self.or(value.is_true(), kept), fault)
    }

    /// A Boolean property that was last evaluated at some time that the walk does not follow.
    pub(super) fn flag_at_any_time(&mut self, node: NodeId, key: &'static str, written: bool) -> Lit {
        let is_fixed = |&cell: &Cell| cell.variable().is_some() && !self.memory.is_written(cell);
        let is_constant = self.outline.uses(node).settings.iter().all(is_fixed) && !self.is_configured(node, key);
        if is_constant || !self.is_set(node, key) {
            self.flag(node, key, written).0
        } else {
            self.guess(self.hidden_origin, written)
        }
    }

    pub(super) fn read_disable(&mut self, node: NodeId) {
        self[node].disable = self.flag(node, executable::DISABLED.name, self.project[node].properties.disabled);
    }

    /// Whether the package fails its early validation in every run: a run shows that it does so for a fault that no
    /// input can mend.
    pub(super) fn is_always_invalid(&self, plan: &Rc<Plan>) -> bool {
        let command_line = self.base.command_line.clone().filter(|_| self.package == self.base.package);
        let mut scenario = Scenario { package: self.package, command_line, ..self.base.clone() };
        // A task that has an outcome may lack a setting.
        let tasks = self.project.subtree(self.package).filter(|&node| self.project[node].is_task());
        scenario.outcomes.extend(tasks.map(|task| (task, Outcome::Run.into())));
        let trace = run_briefly(plan, &scenario, 1);
        trace.steps.iter().any(|step| {
            matches!(step.what, What::Raised { source, kind: EventKind::OnError, early: true, .. }
                if self.has_lasting_fault(trace[source].node))
        })
    }

    /// Whether a node that early validation has rejected is always validated, and always rejected.
    fn has_lasting_fault(&self, id: NodeId) -> bool {
        let uses = self.outline.uses(id);
        let conditions = self.project[id].constraints.iter().filter_map(|&constraint| self.plan.condition(constraint));
        let formulas: Vec<_> = conditions.chain(self.plan.formulas(id)).collect();
        let reads_no_input = self.project[id].task().is_some_and(|task| {
            let Variables { read, written } = task.variables();
            let is_settled = |name: &&Text| match self.plan.resolve_name(id, name) {
                Binding::Outside => self.outline.is_missing(self.plan, id, Binding::Outside, name),
                _ => true,
            };
            uses.settings.iter().all(|&cell| cell == Cell::Connections && task.ty == TaskType::ExecuteSql)
                && read.iter().chain(&written).all(is_settled)
                && formulas.iter().all(|formula| formula.checked.is_some())
                && self.own.settings.properties.iter().all(|&(set, _)| set != id)
        });
        let may_be_skipped =
            |it| self.is_set(it, executable::DISABLED.name) || self.is_set(it, executable::DELAY_VALIDATION.name);
        let is_lasting = reads_no_input || formulas.iter().any(|formula| self.is_faulty(formula));
        is_lasting && !uses.is_unknown && !self.project.ancestry(id).any(may_be_skipped)
    }

    /// Whether validation may reject the executable, early or as it starts.
    pub(super) fn may_fail_validation(&self, id: NodeId) -> bool {
        let project = self.project;
        let node = &project[id];
        let is_sound = |formula: &Formula| matches!(&formula.checked, Some(Ok(_)));
        let is_condition = |it: &Formula| matches!(&it.checked, Some(Ok(it)) if it.result_type() == DataType::Bool);
        let is_valid = match &node.kind {
            NodeKind::Task(task) => match task.definition().work {
                Work::StandIn | Work::ChildPackage | Work::Container => true,
                Work::Expression => self.plan.statement(id).is_some_and(|formula| is_sound(formula)),
                Work::Script => self.plan.script(id).is_some(),
                Work::Own(work) => (work.is_always_valid)(project, id, task),
                // These can also fail by their time-outs, before they do their work.
                Work::Program { .. } | Work::Sql => false,
            },
            NodeKind::ForLoop(_) => {
                let [init, eval, assign] = self.plan.clauses(id);
                eval.is_some_and(|it| is_condition(it)) && [init, assign].into_iter().flatten().all(|it| is_sound(it))
            }
            NodeKind::Package(_) | NodeKind::Handler(_) | NodeKind::Sequence | NodeKind::ForeachLoop(_) => true,
        };
        let mut conditions = node.constraints.iter().filter_map(|&constraint| self.plan.condition(constraint));
        !is_valid
            || self.outline.uses(id).is_unknown
            || self.plan.property_expressions(id).next().is_some()
            || !conditions.all(|formula| is_condition(formula))
            || node.variables.iter().any(|&variable| project[variable].required && !project.imported)
    }

    /// Applies the executable's property expressions and validates it. Returns where that fails it.
    pub(super) fn apply_properties(&mut self, node: NodeId) -> Lit {
        let written = self.project[node].properties;
        let fails_parent = self.flag(node, executable::FAIL_PARENT_ON_FAILURE.name, written.fail_parent_on_failure).0;
        let fails_package =
            self.flag(node, executable::FAIL_PACKAGE_ON_FAILURE.name, written.fail_package_on_failure).0;
        let mut origin = self.read_unseen(self.outline.uses(node).settings.iter().copied());
        let (_, disable_fault) = self[node].disable;
        let disable_origin = self.circuit().differs([disable_fault]);
        origin = self.either(origin, disable_origin);
        let mut forcing = vec![(written.force_execution_result, Lit::TRUE)];
        if self.is_set(node, executable::FORCE_EXECUTION_RESULT.name) {
            let origin = self.either(origin, self.hidden_origin);
            let others = ForcedResult::ALL.iter().filter(|&&other| other != written.force_execution_result);
            for &other in others {
                let is_other = self.guess(origin, false);
                let rest = forcing[0].1;
                forcing[0].1 = self.and(rest, !is_other);
                forcing.push((other, self.and(rest, is_other)));
            }
        }
        self[node].properties = Properties {
            forcing,
            maximum: (!self.is_set(node, executable::MAXIMUM_ERROR_COUNT.name)).then_some(written.maximum_error_count),
            fails_parent,
            fails_package,
            may_start_transaction: written.transaction_option == TransactionOption::Required
                || self.is_set(node, executable::TRANSACTION_OPTION.name),
        };
        if self.plan.property_expressions(node).any(|(_, formula)| self.is_faulty(formula)) {
            return Lit::TRUE;
        }
        let has_expressions = self.plan.property_expressions(node).next().is_some();
        let may_fail = has_expressions || self.project[node].is_task() && self.may_fail_validation(node);
        self.maybe(may_fail.into(), origin, false)
    }

    /// The origin of what a task does with its properties.
    pub(super) fn settings_origin(&mut self, node: NodeId) -> Origin {
        let origin = self.read_unseen(self.outline.uses(node).settings.iter().copied());
        if self.outline.uses(node).is_unknown { self.either(origin, self.hidden_origin) } else { origin }
    }
}
