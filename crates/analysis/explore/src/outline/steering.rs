//! The variables whose values can steer the flow. No others are worked out.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use precedent_document::keys::InRun;
use precedent_document::{EventKind, NodeId, TaskType, VariableId};
use precedent_engine::{Binding, Formula, Plan};

use super::Outline;

/// Every expression of a package: those of its executables, constraints and variables.
pub fn formulas_of(plan: &Plan, package: NodeId) -> impl Iterator<Item = &Rc<Formula>> {
    plan.project.subtree(package).flat_map(move |id| {
        let node = &plan.project[id];
        let conditions = node.constraints.iter().filter_map(|&constraint| plan.condition(constraint));
        let derived = node.variables.iter().filter_map(|&id| plan[id].formula.as_ref());
        conditions.chain(derived).chain(plan.formulas(id))
    })
}

fn variable(binding: &Binding) -> Option<VariableId> {
    if let Binding::Variable(id) = binding { Some(*id) } else { None }
}

/// The variables that a condition or a deciding property reads, and those from which they get their values.
pub fn steering_variables(plan: &Plan, outline: &Outline, package: NodeId) -> BTreeSet<VariableId> {
    let project = &*plan.project;
    let mut pending = Vec::new();
    let mut sources = BTreeMap::<VariableId, Vec<VariableId>>::new();
    let hears_changes = outline.packages[&package].handled.contains(&EventKind::OnVariableValueChanged);
    for id in project.subtree(package) {
        let node = &project[id];
        let [init, eval, assign] = plan.clauses(id);
        let conditions = node.constraints.iter().filter_map(|&constraint| plan.condition(constraint));
        let properties = plan.property_expressions(id);
        let deciding = properties.filter(|(key, _)| key.is_some_and(|key| key.in_run == InRun::Decides));
        pending.extend(
            conditions
                .chain(eval)
                .chain(deciding.map(|(_, formula)| formula))
                .flat_map(|it| it.bindings.iter().filter_map(variable)),
        );
        pending.extend(node.variables.iter().filter(|&&it| hears_changes && project[it].raise_changed_event));
        for statement in [init, assign, plan.statement(id)].into_iter().flatten() {
            if let Some(Binding::Variable(target)) = statement.target().map(|target| statement.bindings[target]) {
                sources.entry(target).or_default().extend(statement.bindings.iter().filter_map(variable));
            }
        }
        if let Some(script) = node.task_of(TaskType::Script).filter(|_| outline.uses(id).is_simulated) {
            let variables = script.variables();
            let names = variables.read.iter().chain(&variables.written);
            let listed: Vec<_> = names.filter_map(|name| variable(&plan.resolve_name(id, name))).collect();
            for target in outline.uses(id).writes.iter().filter_map(|cell| cell.variable()) {
                sources.entry(target).or_default().extend(&listed);
            }
        }
    }
    let mut steering = BTreeSet::new();
    while let Some(id) = pending.pop() {
        if steering.insert(id) {
            pending.extend(sources.remove(&id).into_iter().flatten());
            pending.extend(plan[id].formula.iter().flat_map(|formula| formula.bindings.iter().filter_map(variable)));
        }
    }
    steering
}
