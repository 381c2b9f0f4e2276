//! Gives a task's execution value to its `execValueVariable`.

use precedent_document::{TaskType, Text};

use super::context::TaskContext;
use crate::Limit;
use crate::error::{Fallible, caught};
use crate::runtime::WorkEnd;
use crate::state::ids::Place;
use crate::trace::How;

/// Gives the variable its value. A task that succeeded fails if the variable cannot take it.
pub(crate) fn hand_over_execution_value(context: &mut TaskContext, end: &mut WorkEnd) -> Result<(), Limit> {
    if let Some(name) = &context.node().exec_value_variable
        && let Err(error) = caught(write_execution_value(context, name))?
        && !end.reason.is_failure()
        && !context.suppresses(&error)?
    {
        *end = WorkEnd::failing_with(error);
    }
    Ok(())
}

fn write_execution_value(context: &mut TaskContext, name: &Text) -> Fallible<()> {
    let place = context.find(name)?;
    if let Some(value) = context.attempt().execution_value.clone() {
        return context.write_converted(place, &value, How::ExecutionValue);
    }
    let has_none = context.node().is(TaskType::Script) && !context.attempt().stood_in;
    if has_none || matches!(place, Place::Cell(cell) if context.is_set_by_outcome(cell)?) {
        return Ok(());
    }
    if context.project.imported {
        context.mark_named_unknown([name])?;
    }
    let reason =
        format!("Its execution value is not simulated, so `{name}` keeps its value unless an outcome sets it.");
    Ok(context.note_stand_in(&reason.into())?)
}
