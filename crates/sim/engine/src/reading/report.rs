//! The report: a run as the command and the JavaScript API give it.

use std::rc::Rc;

use precedent_document::{EventKind, NodeId, NodeResult, RunResult};
use serde::{Serialize, Serializer};

use super::History;
use crate::trace::{Assumption, Kept, NoteKind, What};
use crate::{Limit, Trace};

/// A path of more bytes would push the rest of its sentence out of sight, so only its last name is given.
const MAX_PATH_IN_SENTENCE: usize = 300;

/// A run, with everything named by its path.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// How the run ended.
    #[serde(serialize_with = "as_word")]
    pub result: RunResult,
    /// Why, if the result is `stopped`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stopped: Option<String>,
    /// Why dtexec did not run the package.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refused: Option<String>,
    /// The virtual time that it took.
    pub elapsed_ms: u64,
    /// The executables that started, in order, once for each start.
    pub started: Vec<Rc<str>>,
    /// The last result of every executable.
    #[serde(serialize_with = "as_words_by_path")]
    pub results: Vec<(Rc<str>, NodeResult)>,
    /// The event handlers that started, in order.
    pub handlers: Vec<Rc<str>>,
    /// The errors, warnings, information and task failures, in order.
    pub events: Vec<ReportedEvent>,
    /// Every message box that was shown.
    pub messages: Vec<ReportedMessage>,
    /// The message boxes that still wait for an answer.
    pub questions: Vec<ReportedQuestion>,
    /// The mails that SSIS would have sent, in order.
    pub mails: Vec<ReportedMail>,
    /// The final value of every variable.
    #[serde(serialize_with = "by_path")]
    pub variables: Vec<(Rc<str>, serde_json::Value)>,
    /// The text of every file at the end.
    #[serde(serialize_with = "by_path")]
    pub files: Vec<(Rc<str>, Rc<str>)>,
    /// What was not simulated.
    pub stand_ins: Vec<ReportedStandIn>,
    /// What the branches and the result rest on that the run could not know.
    pub assumptions: Vec<ReportedAssumption>,
}

/// Something that the run could not know.
#[derive(Clone, Debug, Serialize)]
pub struct ReportedAssumption {
    /// The executable at which it was assumed.
    pub path: Rc<str>,
    /// One sentence, with names in backticks.
    pub text: Rc<str>,
}

/// An event that SSIS would log.
#[derive(Clone, Debug, Serialize)]
pub struct ReportedEvent {
    /// Which event it is.
    #[serde(serialize_with = "as_word")]
    pub event: EventKind,
    /// The executable that raised it.
    pub source: Rc<str>,
    /// The code of its message.
    pub code: Option<i32>,
    /// Its message, as SSIS words it.
    pub description: Option<Rc<str>>,
    /// The cause that SSIS leaves out, or how to mend it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explanation: Option<Rc<str>>,
}

/// A message box.
#[derive(Clone, Debug, Serialize)]
pub struct ReportedMessage {
    /// The task that showed it.
    pub source: Rc<str>,
    /// Its caption.
    pub title: Rc<str>,
    /// Its message.
    pub text: Rc<str>,
}

/// A message box that waits for an answer.
#[derive(Clone, Debug, Serialize)]
pub struct ReportedQuestion {
    /// The task that asks.
    pub source: Rc<str>,
    /// Its caption.
    pub title: Rc<str>,
    /// The question.
    pub text: Rc<str>,
    /// The possible answers.
    pub buttons: Vec<&'static str>,
}

/// An executable whose work was not simulated.
#[derive(Clone, Debug, Serialize)]
pub struct ReportedStandIn {
    /// The executable.
    pub path: Rc<str>,
    /// Why, as a sentence.
    pub reason: Rc<str>,
}

/// A mail, and the task that made it.
#[derive(Clone, Debug, Serialize)]
pub struct ReportedMail {
    /// The task's path.
    pub source: Rc<str>,
    /// Its lines and text, as evaluated.
    #[serde(flatten)]
    pub mail: Rc<precedent_document::tasks::Mail>,
}

impl Report {
    /// The report of a trace.
    pub fn of(trace: Trace) -> Self {
        History::new(Rc::new(trace)).report()
    }

    /// The report as JSON, on one line.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a report is plain data")
    }
}

impl History {
    /// The report of the whole run.
    pub fn report(&self) -> Report {
        let trace = &*self.trace;
        let project = self.trace.project();
        let mut started = Vec::new();
        let mut handlers = Vec::new();
        for &node in &self.started {
            let node = &project[node];
            if node.is_handler() { &mut handlers } else { &mut started }.push(node.path.clone());
        }
        let events = self.logged.iter().filter_map(|&step| {
            let What::Raised { source, kind, detail, .. } = trace[step].what else { return None };
            let message = trace[detail].message();
            Some(ReportedEvent {
                event: kind,
                source: trace.path(source).clone(),
                code: message.map(|message| message.code),
                description: message.map(|message| message.description.clone()),
                explanation: message.and_then(|message| message.explanation.clone()),
            })
        });
        let frame = self.frame(self.end());
        let results = project.nodes.iter().zip(&frame.nodes).map(|(node, state)| (node.path.clone(), state.result));
        let variables = project.variables.iter().zip(trace.final_values.iter()).map(|(variable, kept)| {
            let json = match kept {
                Some(Kept::Whole(value)) => value.to_json(),
                Some(Kept::Preview(text)) => (**text).into(),
                None => serde_json::Value::Null,
            };
            (variable.path.clone(), json)
        });
        let messages = trace.dialogs.iter().map(|dialog| ReportedMessage {
            source: trace.path(dialog.task).clone(),
            title: dialog.title.clone(),
            text: dialog.text.clone(),
        });
        let questions = trace.dialogs.iter().filter(|dialog| dialog.is_open()).map(|dialog| ReportedQuestion {
            source: trace.path(dialog.task).clone(),
            title: dialog.title.clone(),
            text: dialog.text.clone(),
            buttons: dialog.buttons.iter().map(|button| button.as_str()).collect(),
        });
        let mails = trace.notes.iter().filter_map(|note| match &note.kind {
            NoteKind::Mailed(mail) => Some(ReportedMail { source: trace.path(note.by).clone(), mail: mail.clone() }),
            _ => None,
        });
        let stand_ins = trace.notes.iter().filter_map(|note| match &note.kind {
            NoteKind::StandIn(reason) => {
                Some(ReportedStandIn { path: trace.path(note.by).clone(), reason: reason.clone() })
            }
            _ => None,
        });
        // Copies share their text in a run but not here, so a run that was stopped for their size lists only some.
        let mut room = Limit::REPORT_BYTES;
        let fits =
            |(path, text): &(String, &str)| room.checked_sub(path.len() + text.len()).map(|left| room = left).is_some();
        let files = trace.world.files.to_pairs().take_while(fits);
        Report {
            result: trace.result,
            stopped: trace.why_stopped(),
            refused: trace.why_refused(),
            elapsed_ms: trace.elapsed_ms,
            started,
            results: results.collect(),
            handlers,
            events: events.collect(),
            messages: messages.collect(),
            questions: questions.collect(),
            mails: mails.collect(),
            variables: variables.collect(),
            files: files.map(|(path, text)| (path.into(), text.into())).collect(),
            stand_ins: stand_ins.collect(),
            assumptions: trace.reported_assumptions(),
        }
    }
}

impl Trace {
    /// The assumptions, each with the path of its executable.
    pub fn reported_assumptions(&self) -> Vec<ReportedAssumption> {
        let report = |each: &Assumption| ReportedAssumption {
            path: self.project()[each.node].path.clone(),
            text: each.text.clone(),
        };
        self.assumptions.iter().map(report).collect()
    }

    /// What dtexec said of the command line, and the cause.
    pub fn why_refused(&self) -> Option<String> {
        let refusal = self.refusal.as_ref()?;
        Some(
            format!("{} {}", refusal.description, refusal.explanation.as_deref().unwrap_or_default())
                .trim_end()
                .to_owned(),
        )
    }

    /// A sentence that names the limit, and the loop that would not end.
    pub fn why_stopped(&self) -> Option<String> {
        let stop = self.stop?;
        let project = self.project();
        let place = |node: NodeId| match &project[node] {
            node if node.path.len() > MAX_PATH_IN_SENTENCE => format!("…/{}", node.name),
            node => node.path.to_string(),
        };
        Some(match stop.endless_loop {
            Some((node, passes)) => {
                let passes = crate::grouped(passes.into());
                format!("The loop {} had not ended after {passes} passes when {}.", place(node), stop.limit)
            }
            None => format!("In {}, {}.", place(stop.at), stop.limit),
        })
    }
}

fn as_word<S: Serializer>(word: &impl std::fmt::Display, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(word)
}

fn by_path<S: Serializer>(entries: &[(Rc<str>, impl Serialize)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(entries.iter().map(|(path, value)| (path, value)))
}

fn as_words_by_path<S: Serializer>(entries: &[(Rc<str>, NodeResult)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(entries.iter().map(|(path, result)| (path, result.as_str())))
}
