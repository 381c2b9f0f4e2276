//! Tests of the explorer.

mod brute_force;
mod cases;
mod documents;
mod features;
mod generate;
mod keys;
mod large;
mod projects;
mod proofs;
mod table;

use std::collections::BTreeSet;
use std::rc::Rc;

use precedent_document::{Document, EventKind, NodeId, NodeResult, Outcome, RunResult, Scenario};
use precedent_engine::{Plan, Trace, simulate};
use precedent_explore::{Exploration, Explorer, Pins, Proofs, Subject};

/// The scenario named `base`, or else the document as written.
fn base_of(document: &Document) -> Scenario {
    document.setup(Some("base")).map(|setup| setup.scenario).unwrap_or_default()
}

fn explorer(text: &str) -> (Document, Explorer) {
    let document = Document::parse(text).unwrap_or_else(|problems| panic!("{problems:?} in {text}"));
    let plan = Rc::new(Plan::new(document.project.clone(), &precedent_services::native()));
    let explorer = Explorer::new(plan, &base_of(&document), Pins::default());
    (document, explorer)
}

/// Explores, and checks every scenario on offer.
fn explored(text: &str) -> (Document, Exploration) {
    explored_within(text, u64::MAX)
}

/// As `explored`, but stops after that much work, as Cancel does.
fn explored_within(text: &str, work: u64) -> (Document, Exploration) {
    let (document, mut explorer) = explorer(text);
    let mut survey = explorer.survey();
    while explorer.work() < work && explorer.advance(&mut survey) {}
    let found = explorer.findings(&survey);
    check_scenarios(&document, &found);
    assert!(!found.obstacle.as_ref().is_some_and(|why| why.contains(REFUTED)), "{:?}", found.obstacle);
    (document, found)
}

/// What an obstacle says when a real run has contradicted the formulas. That saves the user, but is a fault here.
const REFUTED: &str = "not foreseen";

fn is_refuted(proofs: &Proofs) -> bool {
    proofs.obstacle.as_ref().is_some_and(|obstacle| obstacle.why.contains(REFUTED))
}

fn started(trace: &Trace) -> BTreeSet<NodeId> {
    trace.executions.iter().filter(|execution| execution.started.is_some()).map(|execution| execution.node).collect()
}

/// Runs the scenario as someone would: written into the document.
fn replay(document: &Document, scenario: &Scenario) -> Trace {
    let mut json: serde_json::Value = serde_json::from_str(&document.text).expect("the document is plain JSON");
    json["scenarios"] = vec![scenario.to_json(&document.project)].into();
    json["scenarios"][0]["name"] = "witness".into();
    simulate(
        &Document::parse(&json.to_string()).expect("it still loads"),
        Some("witness"),
        &precedent_services::native(),
    )
    .expect("it runs")
}

fn check_scenarios(document: &Document, found: &Exploration) {
    let mut checked: Vec<(&Rc<Scenario>, BTreeSet<NodeId>)> = Vec::new();
    for (node, scenario) in &found.reaches {
        let is_input = |outcome: &Outcome| [Outcome::Run, Outcome::failure(), Outcome::success()].contains(outcome);
        assert!(scenario.outcomes.values().flat_map(|outcomes| outcomes.list()).all(is_input));
        if !checked.iter().any(|(other, _)| Rc::ptr_eq(other, scenario)) {
            checked.push((scenario, started(&replay(document, scenario))));
        }
        let starts = checked.iter().any(|(other, started)| Rc::ptr_eq(other, scenario) && started.contains(node));
        assert!(starts, "{} does not start", document.project[*node].path);
    }
    for race in &found.races {
        let [a, b] = &race.scenarios;
        assert!(a.variables == b.variables && a.outcomes == b.outcomes && a.answers == b.answers);
        let a = replay(document, a);
        let b = replay(document, b);
        match race.subject {
            Subject::Node(node) => assert!(started(&a).contains(&node) && !started(&b).contains(&node)),
            Subject::Variable(id) => assert_ne!(a.final_values[id.index()], b.final_values[id.index()]),
        }
    }
    for finding in &found.unreported {
        let trace = replay(document, &finding.scenario);
        assert!(trace.result == RunResult::Success && failed(&trace).contains(&finding.task));
    }
    for finding in found.unheard.iter().take(20) {
        assert!(unheard(&replay(document, &finding.scenario)).contains(&finding.task));
    }
}

fn failed(trace: &Trace) -> BTreeSet<NodeId> {
    let failures = trace.executions.iter().filter(|it| it.verdict.is_some_and(|it| it.result == NodeResult::Failure));
    failures.map(|it| it.node).filter(|&node| trace.project()[node].is_task()).collect()
}

/// The tasks that raised an error for which no handler got a turn.
fn unheard(trace: &Trace) -> BTreeSet<NodeId> {
    let source = |step: precedent_engine::trace::StepId| match trace[step].what {
        precedent_engine::trace::What::Raised { source, kind: EventKind::OnError, early: false, .. } => {
            trace.executions.iter().all(|it| it.readied != Some(step)).then_some(trace[source].node)
        }
        _ => None,
    };
    trace.step_ids().filter_map(source).filter(|&node| trace.project()[node].is_task()).collect()
}
