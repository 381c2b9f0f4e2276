//! An embed's controls, message boxes and report.

use precedent_document::keys::{Key, KeyKind};
use precedent_document::{self as document, Setup, Thing, VariableId};
use precedent_engine::Frame;
use precedent_engine::trace::Target;
use precedent_protocol::Window;
use precedent_protocol::embed::{Control, Controls, FullPath, MessageBox, MessageBoxes, ReportOfRun, Setting};
use precedent_protocol::gesture::Input;
use precedent_protocol::inspect::Outcome;
use serde_json::Value;

use crate::caption::{beginning, capitalised};
use crate::run::Run;
use crate::{Answer, Session, inspect, variables};

const MAX_CONTROLS: usize = 50;
/// How many message boxes are listed at first, and how many each request for earlier ones adds.
const MESSAGES_AT_A_TIME: usize = 200;
const MESSAGE_CHARS: usize = 2000;
const OUTCOMES: [(Outcome, &str, &str); 3] =
    [(Outcome::Run, "Run", "run"), (Outcome::Fail, "Fail", "failure"), (Outcome::Ask, "Ask", "ask")];

impl Answer for Controls {
    fn answer(self, session: &mut Session) -> Result<Window<Control>, String> {
        let run = session.run()?;
        let setup = Setup { project: run.trace().plan.project.clone(), scenario: run.trace().scenario.clone() };
        let controls = run.document.controls(&setup);
        let frame = run.frame(self.step);
        Ok(Window::of(controls.len(), 0..MAX_CONTROLS, |row| control(run, &frame, &controls[row])))
    }
}

fn control(run: &Run, frame: &Frame, control: &document::Control) -> Control {
    let path = control.path.to_string();
    let (input, setting) = match (control.thing, control.property) {
        (Thing::Variable(id), _) => (Input::Variable(path), Setting::Variable(variables::variable(run, frame, id))),
        (Thing::Node(task), Some(Key { name: "outcome", .. })) => {
            let outcome = inspect::outcome(run.trace().scenario.outcome(run.project(), task));
            let options = OUTCOMES.iter().map(|&(_, label, word)| (label.to_owned(), word.to_owned())).collect();
            (Input::Outcome(path), Setting::Choice(options, OUTCOMES.iter().position(|each| each.0 == outcome)))
        }
        (_, key) => {
            let key = key.expect("only a control on a variable has no property");
            let value = value_of(run, control, key).unwrap_or_default();
            (Input::Property { path, key: key.name.to_owned() }, setting(key, &value))
        }
    };
    let constraint = matches!(control.thing, Thing::Constraint(_)).then(|| control.path.to_string());
    let changes = matches!(control.thing, Thing::Variable(id) if changes(run, id));
    Control { label: control.label.to_string(), input, setting, constraint, changes }
}

/// Whether a variable has, at any step, a value to show beside its starting one.
fn changes(run: &Run, id: VariableId) -> bool {
    let is_written =
        run.trace().writes.iter().any(|write| matches!(write.target, Target::Variable(each) if each == id));
    is_written || variables::variable(run, &run.frame(None), id).now.is_some()
}

/// The value of a control's property: as the scenario has it, or else as written, or else by default.
fn value_of(run: &Run, control: &document::Control, key: &Key) -> Option<Value> {
    if key.name == "evaluation"
        && let Thing::Constraint(id) = control.thing
    {
        return Some(run.project()[id].evaluation.as_str().into());
    }
    let patches = run.trace().scenario.properties.iter().filter(|(path, _)| *path == control.path);
    let value = patches.filter_map(|(_, keys)| keys.get(key.name)).next_back().cloned().or_else(|| {
        let written = &run.written;
        run.document.written(written.span(written.at_path(&control.path)?))?.get(key.name).cloned()
    });
    value.filter(|value| !value.is_null()).or_else(|| key.default_json())
}

fn setting(key: &Key, value: &Value) -> Setting {
    let text = match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(lines) => lines.iter().filter_map(Value::as_str).collect::<Vec<_>>().join("\n"),
        other => other.to_string(),
    };
    match key.kind {
        KeyKind::Boolean => Setting::Switch(*value == true),
        KeyKind::Word(words) => Setting::Choice(
            words.iter().map(|each| (label(each.word), each.word.to_owned())).collect(),
            words.iter().position(|each| each.word.eq_ignore_ascii_case(&text)),
        ),
        KeyKind::Integer { .. } => Setting::Number(text),
        _ => Setting::Text(text),
    }
}

/// `expressionAndConstraint` as "Expression and constraint".
fn label(word: &str) -> String {
    if matches!(word, "and" | "or") {
        return word.to_ascii_uppercase();
    }
    let spaced =
        word.chars().flat_map(|c| c.is_ascii_uppercase().then_some(' ').into_iter().chain([c.to_ascii_lowercase()]));
    capitalised(&spaced.collect::<String>())
}

impl Answer for MessageBoxes {
    fn answer(self, session: &mut Session) -> Result<Window<MessageBox>, String> {
        let run = session.run()?;
        let trace = run.trace();
        let position = run.position(self.step);
        let closed: Vec<_> = (trace.dialogs.iter())
            .filter(|dialog| !dialog.is_open() && dialog.answer.map_or(dialog.shown, |(_, at)| at).index() < position)
            .collect();
        let wanted = self.earlier.saturating_add(1).saturating_mul(MESSAGES_AT_A_TIME);
        Ok(Window::of(closed.len(), closed.len().saturating_sub(wanted)..closed.len(), |row| {
            let dialog = closed[row];
            MessageBox {
                path: trace.path(dialog.task).to_string(),
                task: run.name(dialog.task).to_owned(),
                title: beginning(&trace.sensitive().text(&dialog.title), MESSAGE_CHARS),
                text: beginning(&trace.sensitive().text(&dialog.text), MESSAGE_CHARS),
                answer: dialog.question.and(dialog.answer).map(|(button, _)| button.as_str().to_owned()),
            }
        }))
    }
}

impl Answer for ReportOfRun {
    fn answer(self, session: &mut Session) -> Result<String, String> {
        Ok(session.run()?.history.report().to_json())
    }
}

impl Answer for FullPath {
    fn answer(self, session: &mut Session) -> Result<String, String> {
        let project = session.run()?.project();
        project.find(&self.0).map(|thing| project.path(thing).to_string()).map_err(|error| error.to_string())
    }
}
