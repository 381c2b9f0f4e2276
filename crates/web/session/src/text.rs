//! Places in the text, and gestures on it. Bytes become UTF-16 units here.

use precedent_base::{Severity, TextIndex};
use precedent_document::{Document, Project};
use precedent_protocol::gesture::{Applied, Gesture, Refusal, Replacement};
use precedent_protocol::text::{Act, Acted, Edit, Fix, Locate, PathAt, Problem, Span};

use crate::offsets::Offsets;
use crate::{Answer, Session};

pub fn span(span: precedent_base::Span, index: &dyn Offsets) -> Span {
    Span { from: index.to_utf16(span.start), to: index.to_utf16(span.end) }
}

pub fn problems(problems: Vec<precedent_base::Problem>, index: &dyn Offsets) -> Vec<Problem> {
    let convert = |problem: precedent_base::Problem| Problem {
        span: span(problem.span, index),
        line: Some(index.position(problem.span.start).line),
        path: None,
        error: problem.severity == Severity::Error,
        message: problem.message,
        hint: problem.hint,
        fix: problem.fix.map(|fix| Fix {
            label: fix.label.to_owned(),
            replacement: Replacement { at: fix.at, old: fix.old, new: fix.new },
        }),
    };
    problems.into_iter().map(convert).collect()
}

/// [`problems`], each with the path of the thing in `project` that it lies in.
pub fn problems_in(project: &Project, found: Vec<precedent_base::Problem>, index: &dyn Offsets) -> Vec<Problem> {
    let offsets: Vec<_> = found.iter().map(|problem| problem.span.start).collect();
    let mut problems = problems(found, index);
    for (problem, thing) in problems.iter_mut().zip(project.things_at(&offsets)) {
        problem.path = thing.map(|thing| project.path(thing).to_string());
    }
    problems
}

impl Answer for PathAt {
    fn answer(self, session: &mut Session) -> Result<Option<String>, String> {
        let run = session.run()?;
        let written = &run.written;
        Ok(written.thing_at(run.index.to_byte(self.0)).map(|thing| written.path(thing).to_string()))
    }
}

impl Answer for Locate {
    fn answer(self, session: &mut Session) -> Result<Option<Span>, String> {
        let run = session.run()?;
        let written = &run.written;
        Ok(written.at_path(&self.0).map(|thing| span(written.span(thing), &run.index)))
    }
}

impl Answer for Act {
    fn answer(mut self, session: &mut Session) -> Result<Result<Acted, Refusal>, String> {
        if let (Gesture::ResetAll, Some(scenario), Some(run)) = (&*self.gesture, &self.scenario, &session.run) {
            self.gesture = crate::setup::reset_all(run, &self.text, scenario).into();
        }
        if let Gesture::Replace(replacements) = &*self.gesture {
            let applied = |edits| Applied { edits, scenario: self.scenario.clone(), ..Applied::default() };
            let edits = precedent_authoring::replace(&self.text, replacements);
            return Ok(edits.map(|edits| acted(&self.text, &TextIndex::new(&self.text), applied(edits))));
        }
        Ok(act(&self, session, precedent_authoring::apply))
    }
}

type Apply = fn(&Document, Option<&str>, &Gesture) -> Result<(Applied, Document), Refusal>;

/// Works out a gesture that needs a well-formed text, by `apply`.
pub fn act(act: &Act, session: &mut Session, apply: Apply) -> Result<Acted, Refusal> {
    let parsed;
    let indexed;
    let (document, index): (_, &dyn Offsets) = match &session.run {
        Some(run) if run.document.text == act.text => (&run.document, &run.index),
        last => {
            let broken = |_| Refusal("The JSON has a problem. Mend it, or undo, first.".to_owned());
            let read =
                last.as_ref().map_or_else(|| Document::parse(&act.text), |run| run.document.parse_edited(&act.text));
            parsed = read.map_err(broken)?;
            indexed = TextIndex::new(&act.text);
            (&parsed, &indexed)
        }
    };
    let scenario = act.scenario.as_deref().filter(|name| document.scenario(name).is_ok());
    let (applied, edited) = apply(document, scenario, &act.gesture)?;
    session.edited = Some(edited);
    Ok(acted(&act.text, index, applied))
}

fn acted(
    before: &str,
    index: &dyn Offsets,
    Applied { edits, select, scenario, clipboard, notes, side_effects }: Applied,
) -> Acted {
    let mut text = String::with_capacity(before.len() + edits.iter().map(|edit| edit.insert.len()).sum::<usize>());
    let mut copied = 0;
    let edits = edits.into_iter().map(|edit| {
        text.extend([&before[copied..edit.from], &edit.insert]);
        copied = edit.to;
        Edit { from: index.to_utf16(edit.from), to: index.to_utf16(edit.to), insert: edit.insert }
    });
    let edits = edits.collect();
    text.push_str(&before[copied..]);
    Acted { text: text.into(), edits, select, scenario, clipboard: clipboard.map(Into::into), notes, side_effects }
}
