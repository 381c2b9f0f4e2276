//! A run as people read it: a tree of results, and then what was raised, shown and left in variables.

use std::fmt::Write;

use precedent_document::{EventKind, RunResult, VariableId};
use precedent_engine::{History, Report};

use crate::executions;
use crate::output::{BAD, FAINT, GOOD, NOTABLE, plain};

/// A list longer than this is cut; `--json` has all of it.
const MAX_LINES: usize = 50;
const VALUE_CHARS: usize = 100;

pub fn describe(history: &History, report: &Report) -> String {
    let trace = &history.trace;
    let frame = history.frame(history.end());
    let project = trace.project();
    let shown = |text: &str| plain(&trace.sensitive().text(text));
    let mut out = executions::draw(history, &frame);

    let events = report.events.iter().filter(|event| event.event != EventKind::OnTaskFailed).map(|event| {
        let style = if event.event == EventKind::OnError { BAD } else { NOTABLE };
        let text = shown(event.description.as_deref().unwrap_or_default());
        let more = event.explanation.as_deref().map(|more| format!("\n    {FAINT}{}{FAINT:#}", shown(more)));
        let kind = event.event;
        let source = plain(&event.source);
        let code = event.code.unwrap_or_default();
        format!("{style}{kind}{style:#} 0x{code:08X} from {source}: {text}{}", more.unwrap_or_default())
    });
    section(&mut out, "Events", events);
    let said = |source: &str, text: &str| format!("{}: {}", plain(source), shown(text));
    section(&mut out, "Messages", report.messages.iter().map(|message| said(&message.source, &message.text)));
    let mails = report
        .mails
        .iter()
        .map(|sent| said(&sent.source, &format!("to {}: {}", sent.mail.recipients(), sent.mail.subject)));
    section(&mut out, "Mails, not sent", mails);
    let questions = report.questions.iter().map(|q| format!("{} [{}]", said(&q.source, &q.text), q.buttons.join("/")));
    section(&mut out, "Waiting for a scenario's `answers`", questions);
    let is_loaded = |id: VariableId| {
        let package = project[id].owner.map_or(trace.scenario.package, |owner| project[owner].package);
        package == trace.scenario.package || frame.node(package).runs > 0
    };
    let values =
        project.variable_ids().zip(trace.final_values.iter()).filter(|&(id, _)| is_loaded(id)).map(|(id, value)| {
            let value = value.as_ref().map(|value| trace.sensitive().variable(id, value, VALUE_CHARS));
            plain(&format!("{} = {}", project[id].path, value.as_deref().unwrap_or("(no value)")))
        });
    section(&mut out, "Variables", values);
    section(&mut out, "Command line", trace.command_line_notes().iter().map(|note| plain(note)));

    let style = match report.result {
        RunResult::Success | RunResult::Completion => GOOD,
        RunResult::Failure => BAD,
        RunResult::Canceled | RunResult::Waiting | RunResult::Stopped => NOTABLE,
    };
    let stopped = report.stopped.as_deref().map(|why| format!(" {}", plain(why))).unwrap_or_default();
    _ = write!(
        out,
        "\nResult: {style}{}{style:#} after {} s.{stopped}",
        report.result,
        report.elapsed_ms as f64 / 1000.0
    );
    out
}

fn section(out: &mut String, heading: &str, lines: impl Iterator<Item = String>) {
    let mut lines = lines.peekable();
    if lines.peek().is_some() {
        _ = writeln!(out, "\n{heading}");
    }
    for line in lines.by_ref().take(MAX_LINES) {
        _ = writeln!(out, "  {line}");
    }
    if let more @ 1.. = lines.count() {
        _ = writeln!(out, "  … and {more} more; --json lists them all");
    }
}
