//! Foreach Loops whose real items may be unknown.

use precedent_document::tasks::Work;
use precedent_document::{EnumeratorKind, ForeachLoop, TaskType, keys};
use precedent_expr::{Object, Value};

use super::{Items, unknown_items};
use crate::error::{Fallible, caught};
use crate::evaluator::Evaluator;
use crate::recorder::Recorder;
use crate::runtime::Runtime;
use crate::state::ids::{ExecutableId, Place};
use crate::trace::Wanted;
use crate::unknown::Unknown;
use crate::{Limit, Message};

/// What a Foreach Loop goes through, when the real items may be unknown.
pub(crate) fn items_or_one_pass(
    run: &mut Runtime,
    executable: ExecutableId,
    foreach: &ForeachLoop,
    opened: Result<Items, Message>,
) -> Fallible<Items> {
    if !run.project.imported || run.scenario.items.contains_key(&run[executable].node) {
        run[executable].dependence.replace(None);
        return Ok(opened?);
    }
    let is_unknown = run.depends_on_unknown(executable)?;
    let items = match opened {
        Ok(items) if items.len() > 0 || !is_unknown => items,
        Err(error) if error.unknown.is_none() && !could_open(run, executable, foreach, is_unknown)? => {
            return Err(error.into());
        }
        _ => unknown_items(run, executable, "Its items are unknown, so the loop runs once.")?,
    };
    if items.are_known() {
        let unknown = run[executable].dependence.current();
        run.assume_choice(executable, "Its items", unknown)?;
        return Ok(items);
    }
    if let Some(variable @ Unknown::Variable(_)) = run[executable].dependence.current() {
        run.ask_for(executable, &variable)?;
    }
    run.assume(executable, "Its items are unknown, so the loop runs once.")?;
    let items_of_loop = Wanted::Items(run[executable].node);
    run.want(executable, items_of_loop)?;
    for name in foreach.mappings.iter().flatten() {
        // A mapping to a variable that does not exist fails for any item.
        match caught(run.find(executable, name))? {
            Ok(Place::Cell(cell)) => run.mark_unknown(executable, cell)?,
            Err(error) if error.unknown.is_none() => return Err(error.into()),
            Ok(Place::System(..)) | Err(_) => {}
        }
    }
    Ok(items)
}

/// Whether an enumerator that has failed could open on the real machine.
fn could_open(
    run: &mut Evaluator,
    executable: ExecutableId,
    foreach: &ForeachLoop,
    is_unknown: bool,
) -> Fallible<bool> {
    let Some(EnumeratorKind::Ado { variable, .. } | EnumeratorKind::Variable { variable }) =
        foreach.enumerator.as_ref().map(|enumerator| &enumerator.kind)
    else {
        return Ok(is_unknown);
    };
    let variable = run.tree.text_property(executable, &keys::enumerator::VARIABLE, variable);
    let value = caught(run.find(executable, &variable).and_then(|place| run.read(executable, place)))?;
    let Ok(Value::Object(object)) = value else { return Ok(false) };
    Ok(is_unknown || matches!(*object, Object::Nothing) && has_stand_in_outside(run, executable)?)
}

/// Whether the package has a task, outside this loop, that may fill variables without saying which.
fn has_stand_in_outside(run: &mut Recorder, executable: ExecutableId) -> Result<bool, Limit> {
    let package = run.tree.node(executable).package;
    let all = run.project.subtree(package);
    let own = run[executable].node;
    run.budget.charge(all.len() as u64)?;
    let mut outside = all.filter(|&node| !run.project.contains(own, node)).map(|node| &run.project[node].kind);
    let may_fill_any = |ty: TaskType| match ty.definition().work {
        Work::StandIn | Work::ChildPackage => true,
        Work::Container | Work::Own(_) | Work::Program { .. } | Work::Expression | Work::Script | Work::Sql => false,
    };
    Ok(outside.any(|kind| kind.task_type().is_some_and(may_fill_any)))
}
