//! The Execute Package Task (rules 36 and 38).

use precedent_base::code;
use precedent_document::tasks::execute_package::{BINDINGS, CONNECTION, PACKAGE};
use precedent_document::{NodeId, NodeResult, Task, Text, VariableId};
use precedent_expr::Value;

use super::context::{TaskContext, TaskJob};
use crate::error::{Fallible, caught};
use crate::plan::split_name;
use crate::runtime::{Progress, WorkEnd};
use crate::trace::{Execution, ExecutionId, Read, Reason, Wanted};
use crate::{Binding, Limit, Message};

/// Waits for the child.
struct Call {
    child: ExecutionId,
}

impl TaskJob for Call {
    fn resume(&mut self, context: &mut TaskContext) -> Result<Progress, Limit> {
        let Some(&Execution { verdict: Some(verdict), passes, .. }) = context.ended_child(self.child) else {
            return Ok(Progress::Wait);
        };
        let never_ran = verdict.reason == Reason::Invalid && passes == 0;
        if verdict.result != NodeResult::Failure {
            return Ok(Progress::Done(WorkEnd::SUCCESS));
        }
        let invalid = "Package failed validation from the ExecutePackage task. The package cannot run.";
        let error = never_ran.then(|| Box::new(Message::new(code::CHILD_INVALID, invalid)));
        Ok(Progress::Done(WorkEnd { reason: Reason::ChildFailed, error }))
    }
}

pub(super) fn call_package(context: &mut TaskContext) -> Fallible<Progress> {
    let call = context.settings();
    let name = child_name(context, &call)?;
    let Some(child) = context.project.package_named(&name) else {
        if context.child_may_exist() {
            context.want(Wanted::Child(context.id))?;
            context.assume_and_stand_in(&format!("Its child package \"{name}\" was not imported."))?;
            return Ok(Progress::Done(WorkEnd::SUCCESS));
        }
        let text = format!(
            "Error 0xC0011002 while loading package file \"{name}\". Failed to open package file \"{name}\" \
             due to error 0x80070002 \"The system cannot find the file specified.\".  This happens when loading a \
             package and the file cannot be opened or loaded correctly into the XML document. This can be the \
             result of either providing an incorrect file name was specified when calling LoadPackage or the XML \
             file was specified and has an incorrect format."
        );
        let why = "The document has no package of that name.";
        return Err(Message::new(code::CHILD_NOT_FOUND, text).explained(why).at(name.span).into());
    };
    let unknown = context.dependence().current();
    context.assume_choice("The package that it runs", unknown)?;
    let bindings = caught(bind_parameters(context, child, call.pairs(&BINDINGS)))?;
    let bindings = bindings.map_err(|cause| {
        let text = format!("Error 0x{:08X} while preparing to load the package. {}", cause.code, cause.description);
        Message { code: code::BINDING_FAILED.cast_signed(), description: text.into(), ..cause }
    })?;
    Ok(Progress::Become(Box::new(Call { child: context.call(child, bindings)? })))
}

fn child_name(context: &mut TaskContext, call: &Task) -> Fallible<Text> {
    if let Some(package) = call.text(&PACKAGE).cloned() {
        return Ok(package);
    }
    let name = call.text(&CONNECTION).cloned().unwrap_or_default();
    let Some(connection) = context.project.connection_named(context.id, &name) else { return Ok(name) };
    let file = Text::placed(context.connection_string(connection)?, name.span);
    Ok(if file.is_empty() { name } else { file })
}

fn bind_parameters(
    context: &mut TaskContext,
    child: NodeId,
    written: &[(Text, Text)],
) -> Fallible<Vec<(VariableId, Value, Read)>> {
    let project = context.project;
    let refuse = |text: String, name: &Text| Message::new(code::INVALID_ARGUMENT, text).at(name.span);
    let mut bindings = Vec::new();
    for (name, source) in written {
        let Binding::Variable(id) = context.plan.resolve(Some(child), Some("$Package"), split_name(name).1) else {
            return Err(refuse(format!("The child package has no parameter \"{name}\"."), name).into());
        };
        let place = context.find(source)?;
        let mut value = context.read(place)?;
        let read = context.record_read(place, Some(&value))?;
        let given = value.variable_type();
        let wanted = project[id].value.variable_type();
        if given != wanted
            && let Some(fitted) = context.fit_imported_binding(place, &value, wanted)?
        {
            value = fitted;
        } else if given != wanted {
            return Err(
                refuse(format!("Parameter \"{name}\" is {wanted}, but \"{source}\" is {given}."), source).into()
            );
        }
        if read.variable.is_some_and(|from| project[from].sensitive) && !project[id].sensitive {
            return Err(refuse(format!("\"{source}\" is sensitive, and parameter \"{name}\" is not."), source).into());
        }
        bindings.push((id, value, read));
    }
    let is_bound = |id| bindings.iter().any(|&(bound, ..)| bound == id);
    match project[child].variables.iter().find(|&&id| context.lacks_value(id) && !is_bound(id)) {
        Some(&id) => {
            let text = format!("Required parameter \"{}\" has no binding.", project[id].name);
            Err(Message::new(code::INVALID_ARGUMENT, text).at(context.node().name_span).into())
        }
        None => Ok(bindings),
    }
}
