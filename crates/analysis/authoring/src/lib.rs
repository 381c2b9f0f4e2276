//! Edits a document's text for the designer, and completes it for the editor.
//!
//! [`apply`] turns a gesture into small text edits that keep comments and layout. The gesture changes a [`json`] tree
//! of the text, references to whatever it renamed, moved or deleted are updated, and the result is read again: a
//! gesture that would leave the document malformed is refused. [`completion`] offers what could be typed at a place.
//!
//! ```
//! use precedent_authoring::{apply, patch};
//! use precedent_document::Document;
//! use precedent_types::gesture::Gesture;
//!
//! let text = r#"{ "packages": [{ "name": "Load", "tasks": [{ "name": "Copy" /* nightly */ }] }] }"#;
//! let rename = Gesture::Rename { path: "Load/Copy".into(), to: "Stage".into() };
//! let (applied, edited) = apply(&Document::parse(text).unwrap(), None, &rename).unwrap();
//! assert_eq!(patch(text, &applied.edits), text.replace("Copy", "Stage"));
//! assert!(edited.project.at_path("Load/Stage").is_some());
//! ```

mod add;
mod arrange;
mod clipboard;
pub mod completion;
mod constraints;
mod controls;
mod editor;
mod files;
mod flips;
mod follow;
mod hidden;
mod inputs;
pub mod json;
mod keys;
mod names;
mod properties;
pub mod reimport;
mod replace;
pub mod scenario_file;
mod scenarios;
mod tour;
mod variables;
mod what_if;
mod wrap_effects;

use std::collections::BTreeSet;
use std::ops::Range;

use precedent_document::Document;
use precedent_document::keys::{Shape, executable};
use precedent_types::Json;
use precedent_types::gesture::{Applied, Gesture, Key, Override, Refusal};

pub use constraints::can_connect;
use editor::{Editor, Result};
pub use hidden::HiddenEdits;
pub use json::{patch, print};
pub use replace::replace;
pub use what_if::{can_reset, is_what_if};

/// Carries out a gesture on the document's text while the named scenario is chosen. Also gives the document that the
/// edits make.
pub fn apply(document: &Document, scenario: Option<&str>, gesture: &Gesture) -> Result<(Applied, Document), Refusal> {
    apply_with(perform, document, scenario, gesture)
}

/// [`apply`], for a gesture that [`is_flip`]. A program that calls only this links none of the designer's edits.
pub fn apply_flip(
    document: &Document,
    scenario: Option<&str>,
    gesture: &Gesture,
) -> Result<(Applied, Document), Refusal> {
    apply_with(perform_flip, document, scenario, gesture)
}

/// Whether the gesture only changes the inputs of a run, in a what-if scenario.
pub fn is_flip(gesture: &Gesture) -> bool {
    if let Gesture::Many(gestures) = gesture {
        return gestures.iter().all(is_flip);
    }
    matches!(
        gesture,
        Gesture::Flip { .. } | Gesture::Reset(_) | Gesture::ResetAll | Gesture::FailOn { .. } | Gesture::Answer { .. }
    )
}

fn apply_with(
    perform: fn(&mut Editor, &Gesture) -> Result,
    document: &Document,
    scenario: Option<&str>,
    gesture: &Gesture,
) -> Result<(Applied, Document), Refusal> {
    let mut applied = Applied { scenario: scenario.map(str::to_owned), ..Applied::default() };
    let mut latest: Option<(json::Written, Document)> = None;
    let mut pending = vec![gesture];
    while let Some(gesture) = pending.pop() {
        if let Gesture::Many(gestures) = gesture
            && flips::independent(gestures).is_none()
        {
            pending.extend(gestures.iter().rev());
            continue;
        }
        let current = latest.as_ref().map_or(document, |(_, read)| read);
        // A flip names what the scenario has, and any other gesture what the document has.
        let project = current.packages_of(if is_flip(gesture) { applied.scenario.as_deref() } else { None });
        let mut editor = Editor::new(current, &spared(current, gesture), applied)?;
        editor.project = &project;
        perform(&mut editor, gesture)?;
        let (written, read, so_far) = editor.finish()?;
        applied = so_far;
        latest = Some((if let Some((earlier, _)) = latest { earlier.then(written) } else { written }, read));
    }
    let Some((written, edited)) = latest else { return Ok((applied, document.clone())) };
    applied.edits = written.edits(&document.text);
    Ok((applied, edited))
}

/// Where the packages are written that a gesture neither reads nor changes. Most gestures look for references in all.
fn spared(document: &Document, gesture: &Gesture) -> Vec<Range<usize>> {
    let paths: Vec<&String> = match gesture {
        _ if is_flip(gesture) => return vec![document.packages_span().range()],
        Gesture::Place(positions) => positions.iter().map(|(path, _)| path).collect(),
        Gesture::SetDisabled { paths, .. } => paths.iter().collect(),
        Gesture::EditConstraint { path, .. } => vec![path],
        _ => return Vec::new(),
    };
    let project = &*document.project;
    let start_of = |path: &String| Some(project.span(editor::find(project, path).ok()?).start);
    let starts: BTreeSet<_> = paths.into_iter().filter_map(start_of).collect();
    let packages = project.packages.iter().map(|&id| project[id].span.range());
    packages.filter(|package| starts.range(package.clone()).next().is_none()).collect()
}

/// What the named scenario overrides, with full paths.
pub fn overrides(document: &Document, scenario: &str) -> Vec<Override> {
    let Some(index) = scenarios::index_of(document, scenario) else { return Vec::new() };
    let project = document.packages_of(Some(scenario));
    let inputs = inputs::read(&project, &document.written(document.scenarios[index].span).unwrap_or_default());
    inputs.into_iter().map(|(input, value)| Override { input, value: value.into() }).collect()
}

fn perform_flip(editor: &mut Editor, gesture: &Gesture) -> Result {
    match gesture {
        Gesture::Flip { input, value } => editor.flip(input, Some(value.value()?)),
        Gesture::Many(gestures) => {
            let flips = flips::independent(gestures).expect("any other list is taken apart by apply");
            let flips = flips.into_iter().map(|(input, value)| Ok((input, Some(value.value()?))));
            editor.flip_all(flips.collect::<Result<_>>()?)
        }
        Gesture::Reset(input) => editor.flip(input, None),
        Gesture::ResetAll => editor.reset_all(),
        Gesture::FailOn { task, runs, code, description } => editor.fail_on(task, runs, *code, description.as_deref()),
        Gesture::Answer { task, answer, at_ms, nth } => editor.answer(task, answer, *at_ms, *nth),
        _ => editor::refuse("Only the inputs of the run can be changed here."),
    }
}

/// Whether the gesture leaves the document's packages, parameters and connections alone.
fn spares_packages(gesture: &Gesture) -> bool {
    match gesture {
        Gesture::Set { path, keys, .. } | Gesture::Unset { path, keys } => {
            path.is_empty() && matches!(keys.first(), Some(Key::Name(key)) if Shape::Project.key(key).is_none())
        }
        Gesture::AddFile { .. }
        | Gesture::AddScenario(_)
        | Gesture::AddStep { .. }
        | Gesture::MoveStep { .. }
        | Gesture::SetCaption { .. }
        | Gesture::SetView { .. }
        | Gesture::SetControl { .. }
        | Gesture::SaveScenario { .. }
        | Gesture::RunAfter
        | Gesture::RenameScenario { .. }
        | Gesture::DeleteScenario(_) => true,
        _ => is_flip(gesture),
    }
}

fn perform(editor: &mut Editor, gesture: &Gesture) -> Result {
    if !spares_packages(gesture) {
        editor.check_packages_on_show()?;
    }
    match gesture {
        Gesture::Replace(_) => editor::refuse("Text cannot be replaced as part of another change."),
        Gesture::AddFile { path, text } => editor.add_file(path, text),
        Gesture::Many(_)
        | Gesture::Flip { .. }
        | Gesture::Reset(_)
        | Gesture::ResetAll
        | Gesture::FailOn { .. }
        | Gesture::Answer { .. } => perform_flip(editor, gesture),
        Gesture::AddScenario(scenario) => editor.add_scenario(scenario.value()?.into()),
        Gesture::SaveScenario { name, expect } => {
            editor.save_scenario(name, expect.as_ref().map(Json::value).transpose()?)
        }
        Gesture::AddStep { view } => editor.add_step(view.value()?),
        Gesture::MoveStep { name, to } => editor.move_step(name, *to),
        Gesture::SetCaption { scenario, text } => editor.set_caption(scenario, text),
        Gesture::SetView { scenario, view } => editor.set_view(scenario, view.value()?),
        Gesture::SetControl { scenario, path, property, label } => {
            editor.set_control(scenario.as_deref(), path, property.as_deref(), label.as_deref())
        }
        Gesture::RunAfter => editor.run_after(),
        Gesture::RenameScenario { name, to } => editor.rename_scenario(name, to),
        Gesture::DeleteScenario(name) => editor.delete_scenario(name),
        Gesture::Add { parent, kind, position } => editor.add(parent, kind, *position),
        Gesture::Connect { from, to } => editor.connect(from, to),
        Gesture::EditConstraint { path, on, evaluation, expression } => {
            editor.edit_constraint(path, on, evaluation, expression.as_deref())
        }
        Gesture::SetJoin { task, or } => {
            editor.set(task, &[executable::JOIN.name.into()], Some(if *or { "or" } else { "and" }.into()))
        }
        Gesture::SetDisabled { paths, disabled } => editor.set_disabled(paths, *disabled),
        Gesture::Set { path, keys, value } => editor.set(path, keys, Some(value.value()?)),
        Gesture::Unset { path, keys } => editor.set(path, keys, None),
        Gesture::Place(positions) => editor.place(positions),
        Gesture::AutoLayout(path) => editor.auto_layout(path),
        Gesture::Move { paths, parent, position } => editor.move_into(paths, parent, *position),
        Gesture::Wrap(paths) => editor.wrap(paths),
        Gesture::Copy(paths) => editor.copy(paths),
        Gesture::Cut(paths) => editor.cut(paths),
        Gesture::Paste { parent, text, position } => editor.paste(parent, text, *position),
        Gesture::Rename { path, to } => editor.rename(path, to),
        Gesture::Delete(paths) => editor.delete(paths),
        Gesture::AddHandler { owner, event } => editor.add_handler(owner, event),
        Gesture::AddPackage { name, calls } => editor.add_package(name.as_deref(), calls.as_deref()),
        Gesture::AddVariable { scope, name, value } => {
            editor.add_variable(scope, name.as_deref(), value.as_ref().map(Json::value).transpose()?)
        }
        Gesture::Retype { path, to } => editor.retype(path, to),
        Gesture::MoveVariable { path, scope } => editor.move_variable(path, scope),
    }
}
