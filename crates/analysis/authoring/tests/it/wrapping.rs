//! Wrapping tasks in a Sequence keeps the run, or says first what will change.

use std::collections::BTreeMap;
use std::rc::Rc;

use expect_test::expect;
use precedent_authoring::{apply, patch};
use precedent_document::Document;
use precedent_engine::{History, simulate};
use precedent_testkit::seeded;
use precedent_types::gesture::Gesture;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use crate::{Page, paths};

/// The side effects of wrapping some of the tasks A to D, which have these constraints.
fn side_effects(constraints: Value, members: &[&str]) -> String {
    let tasks = ["A", "B", "C", "D"].map(|name| json!({ "name": name }));
    let variables = json!([{ "name": "On", "value": true }]);
    let text =
        json!({ "packages": [{ "name": "P", "variables": variables, "tasks": tasks, "constraints": constraints }] });
    Page::new(&text.to_string()).does(Gesture::Wrap(paths(members))).side_effects.join("\n")
}

fn plain(pairs: &[&str]) -> Value {
    pairs.iter().map(|pair| json!({ "from": &pair[..1], "to": &pair[1..] })).collect()
}

#[test]
fn wrapping_the_targets_of_a_branch_says_what_will_change() {
    let branch = json!([{ "from": "A", "to": "B" }, { "from": "A", "to": "C", "on": "failure" }]);
    expect!["C now waits for A (failure). It will wait for A (success)."].assert_eq(&side_effects(branch, &["B", "C"]));
    expect![[r#"
        C now waits for A (success). It will wait for A (success) and B (success).
        D now waits for B (success). It will wait for A (success) and B (success)."#]]
    .assert_eq(&side_effects(plain(&["AC", "BD"]), &["C", "D"]));
}

#[test]
fn the_usual_shapes_need_no_question() {
    assert_eq!(side_effects(plain(&["AB", "BC", "CD"]), &["B", "C"]), "");
    assert_eq!(side_effects(plain(&["AB", "AC", "BD", "CD"]), &["B", "C"]), "");
    let branch = json!([{ "from": "A", "to": "B", "expression": "@On" }, { "from": "B", "to": "C", "on": "failure" }]);
    assert_eq!(side_effects(branch, &["B"]), "");
}

/// Mostly the plain choice, and now and then one of the others.
fn sometimes(others: Vec<Value>) -> impl Strategy<Value = Value> {
    prop_oneof![3 => Just(json!({})), 1 => select(others)]
}

fn merged(mut object: Value, more: Value) -> Value {
    object.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    object
}

const TASKS: usize = 4;

/// A package whose tasks write nothing, so that the order of parallel ones does not matter.
fn packages() -> impl Strategy<Value = Value> {
    let handler = |event: &str, propagate| json!({ "handlers": { event: { "propagate": propagate, "tasks": [{ "name": "H" }] } } });
    let task = sometimes(vec![
        json!({ "join": "or" }),
        json!({ "join": "or", "durationMs": 5000 }),
        json!({ "disabled": true }),
        json!({ "maximumErrorCount": 2 }),
        json!({ "forceExecutionResult": "success" }),
        json!({ "forceExecutionResult": "failure" }),
        json!({ "failParentOnFailure": true }),
        json!({ "expressions": { "Disable": "@On" } }),
        handler("OnError", false),
    ]);
    let constraint = sometimes(vec![
        json!({ "on": "failure" }),
        json!({ "on": "completion" }),
        json!({ "expression": "@On", "evaluation": "expression" }),
        json!({ "expression": "!@On", "evaluation": "expressionAndConstraint" }),
        json!({ "expression": "@On", "evaluation": "expressionOrConstraint" }),
    ]);
    let events = ["OnError", "OnTaskFailed", "OnWarning", "OnPreExecute", "OnPreValidate", "OnPostValidate"];
    let package = sometimes(events.map(|event| handler(event, true)).to_vec());
    let tasks = prop::collection::vec(task, TASKS);
    let constraints = prop::collection::vec(prop::option::of(constraint), TASKS * (TASKS - 1) / 2);
    (package, tasks, constraints).prop_map(|(package, tasks, constraints)| {
        let tasks = tasks.into_iter().enumerate().map(|(n, task)| merged(json!({ "name": format!("T{n}") }), task));
        let pairs = (0..TASKS)
            .flat_map(|to| (0..to).map(move |from| json!({ "from": format!("T{from}"), "to": format!("T{to}") })));
        let constraints = pairs.zip(constraints).filter_map(|(pair, more)| Some(merged(pair, more?)));
        let own = json!({
            "name": "P",
            "variables": [{ "name": "On", "value": true }],
            "tasks": tasks.collect::<Value>(),
            "constraints": constraints.collect::<Value>(),
        });
        merged(own, package)
    })
}

/// One for each value of the switch and each set of tasks that fail.
fn scenarios() -> Value {
    let scenario = |bits: usize| {
        let failing = (0..TASKS).filter(|n| bits >> n & 1 == 1).map(|n| (format!("T{n}"), json!("failure")));
        json!({ "variables": { "On": bits >> TASKS == 1 }, "outcomes": Value::Object(failing.collect()) })
    };
    (0..2 << TASKS).map(scenario).collect()
}

/// How each executable ended and how often it ran, by its path without the new container.
fn endings(document: &Document, scenario: &str) -> BTreeMap<String, String> {
    let history = History::new(Rc::new(simulate(document, Some(scenario), &precedent_services::native()).unwrap()));
    let states = document.project.nodes.iter().zip(history.frame(history.end()).nodes);
    let old = states.filter(|(node, _)| &*node.name != "Sequence Container");
    old.map(|(node, state)| {
        (node.path.replace("/Sequence Container", ""), format!("{:?} {}", state.result, state.runs))
    })
    .collect()
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_wrap_without_side_effects_keeps_every_run(package in packages(), chosen in 1..1_usize << TASKS) {
        let text = json!({ "packages": [package], "scenarios": scenarios() }).to_string();
        let before = Document::parse(&text).unwrap();
        let members = (0..TASKS).filter(|n| chosen >> n & 1 == 1).map(|n| format!("P/T{n}"));
        if let Ok((applied, _)) = apply(&before, None, &Gesture::Wrap(members.collect()))
            && applied.side_effects.is_empty()
        {
            let after = Document::parse(&patch(&text, &applied.edits)).unwrap();
            for scenario in &before.scenarios {
                prop_assert_eq!(endings(&after, &scenario.name), endings(&before, &scenario.name), "{}", scenario.name);
            }
        }
    }
}
