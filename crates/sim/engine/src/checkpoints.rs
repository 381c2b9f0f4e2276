//! Recording what has finished, and resuming from that record (rules 70 and 71).

use precedent_document::keys::Shape;
use precedent_document::{CheckpointUsage, ConstraintId, NodeId, NodeKind, NodeResult, Text, Variable, keys};
use precedent_expr::{Value, VariableType};
use precedent_world::files::{FileError, FullPath};

use crate::checkpoint_file::CheckpointRecord;
use crate::error::{Fallible, caught};
use crate::evaluator::Evaluator;
use crate::plan::Property;
use crate::recorder::Recorder;
use crate::runtime::Runtime;
use crate::state::ids::ExecutableId;
use crate::trace::{Halt, How, NoteKind, Reason, Verdict, What};
use crate::{Limit, Message, Plan};

pub(crate) const CHECKPOINT_KEYS: [&str; 3] = [
    keys::package::SAVE_CHECKPOINTS.name,
    keys::package::CHECKPOINT_USAGE.name,
    keys::package::CHECKPOINT_FILE_NAME.name,
];

#[cold]
fn checkpoint_file(run: &Recorder, package: ExecutableId) -> Option<Text> {
    let written = &run.tree.node(package).as_package()?.checkpoint_file_name;
    Some(run.tree.text_property(package, &keys::package::CHECKPOINT_FILE_NAME, written))
        .filter(|name| !name.trim().is_empty())
}

fn saves_checkpoints(run: &Recorder, executable: ExecutableId) -> bool {
    let package = run.tree.package_of(executable);
    let written = run.tree.node(package).as_package().is_some_and(|package| package.save_checkpoints);
    run.tree.flag_property(package, &keys::package::SAVE_CHECKPOINTS, written)
        && checkpoint_file(run, package).is_some()
}

/// Resumes, if the package is set to and its file is there. A fault is kept until the package starts.
pub(crate) fn read_checkpoint(run: &mut Runtime, package: ExecutableId) -> Result<(), Limit> {
    if !run.tree.has_resumed(package) {
        let fault = caught(try_to_resume(run, package))?.err();
        run.tree.checkpoint_mut(package).replace_fault(fault);
    }
    Ok(())
}

fn try_to_resume(run: &mut Runtime, package: ExecutableId) -> Fallible<()> {
    let node = run[package].node;
    run.apply_ahead(package, package, &CHECKPOINT_KEYS)?;
    let written = run.tree.node(package).as_package().map(|package| package.checkpoint_usage).unwrap_or_default();
    let usage = run.tree.word_property(package, &keys::package::CHECKPOINT_USAGE, CheckpointUsage::parse, written);
    let name = checkpoint_file(run, package).unwrap_or_default();
    let place = run.project[node].name_span;
    let cannot_load = |why: String| Message::checkpoint_unreadable().explained(why).at(place);
    if saves_checkpoints(run, package)
        && let Err(error) = FullPath::parse(&name)
    {
        return Err(cannot_load(format!("\"{name}\" cannot be a file: {error}")).into());
    }
    if usage == CheckpointUsage::Never {
        return Ok(());
    }
    let (files, budget) = run.files();
    let text = match files.read(&name, budget) {
        Ok(text) => text.to_owned(),
        Err(FileError::Exhausted(limit)) => return Err(limit.into()),
        Err(_) if usage == CheckpointUsage::IfExists => return Ok(()),
        Err(_) => {
            return Err(cannot_load(format!("CheckpointUsage is Always, and there is no file \"{name}\".")).into());
        }
    };
    run.budget.charge(text.len() as u64)?;
    let record = (run.plan.services.checkpoints()?.read)(&text, run.project, node)
        .ok_or_else(|| Message::checkpoint_mismatch(&name))?;
    run.note(package, NoteKind::CheckpointRead(name.text))?;
    restore(run, package, &record)?;
    run.tree.checkpoint_mut(package).resume_from(record);
    Ok(())
}

fn restore(run: &mut Evaluator, package: ExecutableId, record: &CheckpointRecord) -> Result<(), Limit> {
    let instance = run[package].instance;
    for (variable, text) in &record.variables {
        if let Some(value) = saved_type(&run.project[*variable]).and_then(|ty| Value::from_text(text, ty).ok()) {
            run.store(package, run.tree.cell_in(instance, *variable), value, How::Checkpoint)?;
        }
    }
    for (node, key, text) in &record.properties {
        let executable = run.tree.executable_in(instance, *node);
        let property = property_of(run.plan, *node, key);
        if let Ok(value) = run.fit(executable, &property, &text.as_str().into()) {
            run.set_property(package, executable, &property, value, None)?;
        }
    }
    for (name, string) in &record.connections {
        if let Some(connection) = run.project.connection_named(run[package].node, name) {
            run[instance].connection_strings.set(connection, string.as_str().into());
        }
    }
    Ok(())
}

/// The node's own property, or else its enumerator's.
fn property_of(plan: &Plan, node: NodeId, key: &str) -> Property {
    let node = &plan.project[node];
    let enumerator = if let NodeKind::ForeachLoop(foreach) = &node.kind { foreach.enumerator.as_ref() } else { None };
    let inner = enumerator.map(|enumerator| crate::plan::enumerator_shape(&enumerator.kind));
    plan.property(inner.filter(|shape| shape.property(key).is_some()).unwrap_or(Shape::of(node)), key)
}

/// The variable's type, if a checkpoint keeps its value.
fn saved_type(variable: &Variable) -> Option<VariableType> {
    variable.ty.filter(|&ty| ty != VariableType::Object && variable.expression.is_none() && !variable.is_parameter())
}

/// The verdict with which the checkpoint lets an executable or a handler be skipped.
pub(crate) fn recorded_verdict(run: &Recorder, executable: ExecutableId) -> Option<Verdict> {
    run.tree.checkpoint(executable).restored_verdict(run[executable].node)
}

/// Gives what is inside a skipped container its recorded results too. It recurses only as deep as the document nests.
pub(crate) fn skip_recorded_children(run: &mut Recorder, container: ExecutableId) -> Result<(), Limit> {
    for &child in &run.tree.node(container).children {
        let child = run.tree.beside(container, child);
        let Some(verdict) = recorded_verdict(run, child) else { continue };
        let cause = run[container].cause;
        let execution = run.new_execution(child, Some(run[container].execution), Some(cause))?;
        let skipped = run.step(cause, What::Skipped(execution))?;
        run.trace[execution].ended = Some(skipped);
        run.trace[execution].verdict = Some(verdict);
        run[child].execution = execution;
        run[child].cause = skipped;
        skip_recorded_children(run, child)?;
    }
    Ok(())
}

/// The answer that stands for a constraint whose predecessor did not run this time.
pub(crate) fn recorded_answer(run: &Recorder, from: ExecutableId, constraint: ConstraintId) -> Option<bool> {
    let answer = run.tree.checkpoint(from).restored_answer(constraint)?;
    run.trace[run[from].execution].started.is_none().then_some(answer)
}

/// Loops, transactions and handlers are all or nothing, so what is inside them is never recorded.
pub(crate) fn can_be_recorded(run: &Recorder, executable: ExecutableId) -> bool {
    let is_whole = |outer: ExecutableId| {
        matches!(run.tree.node(outer).kind, NodeKind::ForLoop(_) | NodeKind::ForeachLoop(_) | NodeKind::Handler(_))
            || run[outer].membership.transaction().is_some()
    };
    saves_checkpoints(run, executable) && !run.tree.ancestry(executable).skip(1).any(is_whole)
}

/// Runs as an executable or a handler that can be recorded ends.
pub(crate) fn record_result(run: &mut Recorder, executable: ExecutableId, verdict: Verdict) -> Result<(), Limit> {
    let id = run[executable].node;
    let node = run.tree.node(executable);
    if matches!(verdict.reason, Reason::Disabled | Reason::Checkpoint) || node.parent.is_none() {
        return Ok(());
    }
    run.budget.charge(8)?;
    let fails_package = run[executable].properties.fail_package_on_failure;
    run.tree.checkpoint_mut(executable).record_result(id, node, verdict, fails_package);
    Ok(())
}

pub(crate) fn warn_if_not_restartable(
    run: &mut Recorder,
    executable: ExecutableId,
    result: NodeResult,
) -> Result<(), Limit> {
    let goes_on = !run[executable].properties.fail_package_on_failure && run[run[executable].instance].halt.is_none();
    let in_flow = run.tree.node(executable).parent.is_some() && !run.plan[run[executable].node].in_handler;
    if result == NodeResult::Failure && goes_on && in_flow && saves_checkpoints(run, executable) {
        run.raise_warning(executable, Message::not_restartable())?;
    }
    Ok(())
}

/// Runs as a package ends. Only a package that was stopped or canceled leaves a file.
pub(crate) fn close_checkpoint(run: &mut Runtime, package: ExecutableId) -> Result<(), Limit> {
    let saves = saves_checkpoints(run, package);
    if !saves && !run.tree.has_resumed(package) {
        return Ok(());
    }
    let Some(name) = checkpoint_file(run, package) else { return Ok(()) };
    let done = match run[run[package].instance].halt {
        Some(_) if !saves => return Ok(()),
        Some(_) => {
            let record = final_record(run, package)?;
            let text = (run.plan.services.checkpoints()?.write)(&record, run.project, run[package].node);
            run.world
                .files
                .add(&name, &text, &mut run.evaluator.budget)
                .map(|()| Some(NoteKind::CheckpointSaved(name.text)))
        }
        None => run.world.files.delete_file(&name, &mut run.evaluator.budget).map(|()| None),
    };
    match done {
        Ok(Some(note)) => run.note(package, note).map(drop)?,
        Err(FileError::Exhausted(limit)) => return Err(limit.into()),
        Ok(None) | Err(_) => {}
    }
    run.note_file_changes(package)
}

fn final_record(run: &mut Evaluator, package: ExecutableId) -> Result<CheckpointRecord, Limit> {
    let instance = run[package].instance;
    let execution = run[package].execution;
    let mut record = run.tree.checkpoint_mut(package).take_progress();
    if let Some(What::Halted { by, why, .. }) = run[instance].halt.map(|(step, _)| run.trace[step].what) {
        // A cancel comes from a handler, on behalf of the task that asked.
        let asker =
            if why == Halt::Cancel { run.trace[by].readied.map(|event| run.trace.subject(event)) } else { None };
        for stopped in run.trace.lineage(by).chain(asker.into_iter().flat_map(|asker| run.trace.lineage(asker))) {
            record.results.remove(&run.trace[stopped].node);
        }
    }
    for &id in &run.plan[run[package].node].variables {
        if saved_type(&run.project[id]).is_some() {
            let text = run[run.tree.cell_in(instance, id)].value().to_string();
            run.budget.charge(text.len() as u64)?;
            record.variables.push((id, text));
        }
    }
    let settings = &run.trace.settings[run[instance].first_setting..];
    let configured = settings.iter().filter(|setting| {
        setting.by == execution && setting.evaluation.is_none() && !CHECKPOINT_KEYS.contains(&&*setting.property)
    });
    record.properties = configured
        .filter_map(|setting| Some((setting.node, setting.property.to_string(), setting.value.whole()?.to_string())))
        .collect();
    record.connections = run[instance].connection_strings.by_name(run.project);
    Ok(record)
}
