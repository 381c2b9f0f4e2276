//! The ways of ending that several types of task share.

use precedent_document::EventKind;

use super::context::TaskContext;
use crate::runtime::{Progress, WorkEnd};
use crate::trace::{Detail, Reason};
use crate::{Limit, Message};

/// Raises the error, or OnProgress at 100 percent (rule 25). Either climbs under the task's locks (rule 46).
pub(super) fn end_with_progress(
    context: &mut TaskContext,
    ending: Result<(), Message>,
    description: impl FnOnce() -> String,
) -> Result<Progress, Limit> {
    if let Err(error) = ending {
        if context.suppresses(&error)? {
            return Ok(Progress::Done(WorkEnd::SUCCESS));
        }
        return context.raise_error(error).map(|()| Progress::Done(WorkEnd::FAILURE));
    }
    let progress = Detail::Progress { description: description().into(), percent: 100, count_low: 0, count_high: 0 };
    let detail = context.new_detail(progress)?;
    context.raise(EventKind::OnProgress, detail).map(|()| Progress::Done(WorkEnd::SUCCESS))
}

/// Fails validation for a setting that the task lacks. A task with an outcome may never need it.
pub(super) fn require(context: &TaskContext, lacking: Option<Message>) -> Result<(), Message> {
    match (lacking, context.scenario.outcome(context.project, context.id)) {
        (Some(error), None) => Err(error.at(context.node().name_span)),
        (None, _) | (_, Some(_)) => Ok(()),
    }
}

/// Suppresses a failure of the task's work that depends on an unknown value, and marks what a stand-in would have set.
pub(crate) fn end_with_unknowns(context: &mut TaskContext, end: &mut WorkEnd) -> Result<(), Limit> {
    if let Some(error) = &end.error
        && end.reason == Reason::WorkFailed
        && context.suppresses(error)?
    {
        *end = WorkEnd::SUCCESS;
    }
    if context.project.imported && context.attempt().stood_in {
        context.mark_outputs_unknown()?;
    }
    Ok(())
}
