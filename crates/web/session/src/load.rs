//! Reads the text, runs it, and lays it out if its picture has changed.

use std::rc::Rc;

use precedent_base::{Problem, TextIndex};
use precedent_document::{Document, Project, RunResult};
use precedent_engine::trace::DialogId;
use precedent_engine::{Plan, Services, Trace};
use precedent_protocol::load::{Assumptions, Ending, Load, Loaded, Ran, ScenarioName, Summary};
use precedent_protocol::tour::Position;

use crate::caption::{abridge, shorten};
use crate::changes::Endings;
use crate::offsets::DocumentIndex;
use crate::run::Run;
use crate::{Answer, Session, answers, playback, shown, text, tour, variables};

impl Answer for Load {
    fn answer(mut self, session: &mut Session) -> Result<Loaded, String> {
        let before = session.run.as_ref().map(Endings::of);
        if let Err(problems) = run_text(session, &self.text, self.scenario.as_deref(), self.is_tour) {
            return Ok(Loaded { problems: text::problems(problems, &TextIndex::new(&self.text)), ran: None });
        }
        let run = session.run.as_mut().expect("the text has run");
        let viewpoint = tour::present(run, &mut self);
        run.choice = shown::choose(run, &self.show, self.step.is_none());
        run.draw(&self.layout);
        let ran = Ran {
            summary: summary(run),
            picture: (self.picture != Some(run.drawn.key)).then(|| run.drawn.picture.clone()),
            frame: playback::frame(run, self.step, None),
            changed: before.map(|before| before.changed_in(run)).unwrap_or_default(),
            viewpoint,
        };
        Ok(Loaded { problems: run.problems.clone(), ran: Some(ran) })
    }
}

/// Makes the session's run one of this text and scenario. What the last run has in common with it is kept.
fn run_text(session: &mut Session, text: &str, scenario: Option<&str>, is_tour: bool) -> Result<(), Vec<Problem>> {
    let edited = session.edited.take().filter(|edited| *edited.text == *text);
    let last = session.run.as_ref().filter(|run| !run.may_lack_service);
    let is_of_scenario =
        |run: &Run| run.trace().scenario.name.as_deref() == tour::scenario_to_run(&run.document, scenario, is_tour);
    if last.is_some_and(|run| is_of_scenario(run) && *run.document.text == *text) {
        return Ok(());
    }
    let document = match (edited, last) {
        (Some(edited), _) => edited,
        (None, Some(run)) => run.document.parse_edited(text)?,
        (None, None) => Document::parse(text)?,
    };
    let setup = document.setup(tour::scenario_to_run(&document, scenario, is_tour))?;
    let plan = plan_after(last.map(|run| &run.trace().plan), &setup.project, &session.services);
    let same_plan = last.filter(|run| Rc::ptr_eq(&run.trace().plan, &plan));
    let steering = same_plan.map(|run| run.steering.clone()).unwrap_or_default();
    let trace = precedent_engine::run(&plan, &setup.scenario);

    let same_head = last.filter(|run| Rc::ptr_eq(&run.document.project, &document.project));
    let index = DocumentIndex::new(&document, same_head.map(|run| &run.index));
    let mut problems = plan.review(&document, &trace.scenario);
    if let Some(last) = &session.run {
        problems.extend(session.hidden_edits.follow(&last.document, &document, trace.scenario.name.as_deref()));
    }
    let problems = text::problems_in(&plan.project, problems, &index);

    let mut run = Run::new(document, index, trace, problems);
    run.steering = steering;
    run.drawn = session.run.take().map(|last| last.drawn).unwrap_or_default();
    session.run = Some(run);
    Ok(())
}

/// The project's plan, with all that it can take from that of an earlier version of the document.
pub fn plan_after(earlier: Option<&Rc<Plan>>, project: &Rc<Project>, services: &Services) -> Rc<Plan> {
    earlier.map_or_else(|| Rc::new(Plan::new(project.clone(), services)), |it| it.for_edited(project, services))
}

fn summary(run: &Run) -> Summary {
    let document = &run.document;
    let trace = run.trace();
    let title = if document.title.is_empty() { &run.project()[trace.scenario.package].name } else { &document.title };
    let scenarios = document
        .scenarios
        .iter()
        .map(|each| ScenarioName { name: each.name.to_string(), description: shorten(&each.description) });
    let open = (0..).map(DialogId::at).zip(&trace.dialogs).filter(|(_, dialog)| dialog.is_open());
    let most = if trace.result == RunResult::Waiting { answers::MAX_OPEN } else { 0 };
    let questions = open.take(most).map(|(id, _)| answers::question(trace, id));
    Summary {
        title: shorten(title),
        description: abridge(&document.description),
        notice: abridge(&document.notice),
        scenarios: scenarios.collect(),
        scenario: trace.scenario.name.as_deref().map(str::to_owned),
        caption: tour::presented(document, trace.scenario.name.as_deref())
            .map(|shown| abridge(&shown.caption))
            .unwrap_or_default(),
        tour: document.tour.iter().map(ToString::to_string).collect(),
        position: run
            .step_of_tour
            .as_ref()
            .map(|step| Position { index: step.index, unmarked: step.marks.unmarked.clone() }),
        has_own_project: trace.scenario.name.as_deref().is_some_and(|name| document.has_own_project(name)),
        what_if: trace.scenario.name.as_deref().is_some_and(|name| precedent_authoring::is_what_if(document, name)),
        can_reset: trace
            .scenario
            .name
            .as_deref()
            .is_some_and(|name| precedent_authoring::can_reset(document, name, &crate::setup::typed_inputs(run))),
        overrides: run.overrides.iter().map(|each| variables::masked(run.trace(), each)).collect(),
        picture: run.drawn.key,
        shown: shown::describe(run),
        ending: ending(trace),
        assumptions: assumptions(trace),
        elapsed_ms: trace.elapsed_ms,
        last_step: run.last_step(),
        questions: questions.collect(),
    }
}

fn assumptions(trace: &Trace) -> Assumptions {
    const MAX_LISTED: usize = 50;
    let listed = trace.assumptions.iter().take(MAX_LISTED);
    let listed =
        listed.map(|each| (trace.project()[each.node].path.to_string(), abridge(&trace.sensitive().text(&each.text))));
    Assumptions { count: trace.assumptions.len(), listed: listed.collect() }
}

pub fn ending(trace: &Trace) -> Ending {
    match trace.result {
        RunResult::Success => Ending::Success,
        RunResult::Failure => Ending::Failure,
        RunResult::Completion => Ending::Completion,
        RunResult::Canceled => Ending::Canceled,
        RunResult::Waiting => Ending::Waiting,
        RunResult::Stopped => Ending::Stopped(trace.why_stopped().unwrap_or_default()),
    }
}

#[cfg(test)]
mod tests {
    use precedent_protocol::gesture::Gesture;
    use precedent_protocol::text::Act;

    use super::*;

    #[test]
    fn what_a_gesture_has_read_is_run_only_for_its_own_text() {
        let text = r#"{"packages": [
            {"name": "P", "tasks": [{"name": "A"}]},
            {"name": "Q", "tasks": [{"name": "B"}]}
        ]}"#;
        for is_made in [true, false] {
            let mut session = Session::default();
            let gesture = Gesture::Place(vec![("B".into(), [1, 2])]).into();
            let acted = Act { text: text.into(), scenario: None, gesture }.answer(&mut session).unwrap().unwrap();
            assert_eq!(*acted.text, text.replace(r#""B""#, r#""B", "position": [1, 2]"#));
            let read = session.edited.clone().unwrap();
            let next = if is_made { &acted.text } else { text };
            run_text(&mut session, next, None, false).unwrap();
            let ran = session.run.unwrap().document;
            assert_eq!(&*ran.text, next);
            assert_eq!(Rc::ptr_eq(&ran.project, &read.project), is_made);
        }
    }

    #[test]
    fn a_flip_keeps_the_layout() {
        let mut session = Session::default();
        let mut mark_after = |scenario: &str| {
            let package = r#"{"name": "P", "variables": [{"name": "On", "value": true}], "tasks": [{"name": "A"}, {"name": "B"}],
                "constraints": [{"from": "A", "to": "B", "expression": "@On"}]}"#;
            let text = format!(r#"{{"packages": [{package}], "scenarios": [{{"name": "S"{scenario}}}]}}"#);
            let loaded = Load { text: text.into(), scenario: Some("S".into()), ..Load::default() }.answer(&mut session);
            assert_eq!(loaded.unwrap().problems, []);
            let nodes = &mut session.run.as_mut().unwrap().drawn.picture.nodes;
            // A mark that no layout would make.
            std::mem::replace(&mut nodes[0].name, "kept".into())
        };
        assert_eq!(mark_after(""), "P");
        assert_eq!(mark_after(r#", "variables": {"P@User::On": false}"#), "kept");
        assert_eq!(mark_after(r#", "outcomes": {"P/A": "failure"}"#), "kept");
        assert_eq!(mark_after(r#", "properties": {"P/A": {"disabled": true}}"#), "kept");
    }
}
