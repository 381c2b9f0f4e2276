//! The steps of a tour, and edits to documents whose scenarios build on others.

use expect_test::expect;
use precedent_authoring::{apply, patch};
use precedent_document::Document;
use precedent_testkit::seeded;
use precedent_types::gesture::{Gesture, Input};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::any_sequence::{KINDS, gesture};
use crate::{PROJECT, Page, add, connect, paths, rename, set};

const SMALL: &str = r#"{ "packages": [{ "name": "P", "variables": [{ "name": "Go", "value": true }],
  "tasks": [{ "name": "A" }, { "name": "B" }], "constraints": [{ "from": "A", "to": "B" }] }] }"#;

fn add_step() -> Gesture {
    Gesture::AddStep { view: json!({}).into() }
}

fn flip(input: Input, value: Value) -> Gesture {
    Gesture::Flip { input, value: value.into() }
}

fn written(page: &Page, name: &str) -> String {
    let document = page.document();
    document.written(document.scenario(name).unwrap().span).unwrap().to_string()
}

/// The packages that a scenario runs, and its inputs.
fn content(document: &Document, name: Option<&str>) -> Value {
    fn without_empty(json: &mut Value) {
        match json {
            Value::Object(members) => {
                members.values_mut().for_each(without_empty);
                members.retain(|_, value| *value != json!([]) && *value != json!({}));
            }
            Value::Array(items) => items.iter_mut().for_each(without_empty),
            _ => {}
        }
    }
    let setup = document.setup(name).unwrap();
    let mut inputs = setup.scenario.to_json(&setup.project);
    let of_the_run = |key: &str| !["name", "basedOn", "properties", "expect", "after"].contains(&key);
    inputs.as_object_mut().unwrap().retain(|key, _| of_the_run(key));
    let mut project = document.project_json(name).unwrap();
    without_empty(&mut project);
    let mut things: Vec<_> = setup.project.things().map(|thing| &**setup.project.path(thing)).collect();
    things.sort_unstable();
    json!([project, inputs, things])
}

fn three_steps() -> Page {
    let mut page = Page::new(SMALL);
    page.does(add_step());
    page.does(add("P", "task"));
    page.does(connect("P/A", "P/Task"));
    page.does(set("P/A=>B", "on", json!("completion")));
    page.does(flip(Input::Outcome("P/A".into()), json!("failure")));
    page.does(add_step());
    page.does(Gesture::Delete(paths(&["P/B"])));
    page.does(add_step());
    page
}

#[test]
fn a_step_says_how_it_differs_from_the_one_before() {
    let page = three_steps();
    assert_eq!(page.scenario.as_deref(), Some("What if"));
    expect![[r#"
        {"name":"Step 1","project":{"packages":[{"name":"P","variables":[{"name":"Go","value":true}],"tasks":[{"name":"A"},{"name":"B"}],"constraints":[{"from":"A","to":"B"}]}]},"controls":[{"path":"P@User::Go"}]}
        {"name":"Step 2","basedOn":"Step 1","add":{"P":{"tasks":[{"name":"Task"}],"constraints":[{"from":"A","to":"Task"}]}},"properties":{"P/A=>B":{"on":"completion"}},"outcomes":{"P/A":"failure"},"controls":[{"path":"P@User::Go"}]}
        {"name":"Step 3","basedOn":"Step 2","remove":["P/B"],"outcomes":{"P/A":"failure"},"controls":[{"path":"P@User::Go"}]}"#]].assert_eq(&["Step 1", "Step 2", "Step 3"].map(|name| written(&page, name)).join("\n"));
}

#[test]
fn a_step_is_flipped_but_not_edited() {
    let mut page = three_steps();
    page.scenario = Some("Step 3".into());
    assert!(page.refuses(rename("P/A", "Z")).starts_with("Step 3 keeps its own copy"));
    let before = page.text.clone();
    // Step 2 sets both, so the values that the packages have must be written.
    page.does(flip(Input::Outcome("P/A".into()), json!("run")));
    page.does(flip(Input::Property { path: "P/Task".into(), key: "disabled".into() }, json!(true)));
    let setup = page.document().setup(page.scenario.as_deref()).unwrap();
    assert_eq!(setup.scenario.to_json(&setup.project)["outcomes"], json!({ "P/A": "run" }));
    assert!(setup.project[setup.project.find_node("Task").unwrap()].properties.disabled);
    page.does(Gesture::ResetAll);
    assert_eq!((page.text, page.scenario.as_deref()), (before, Some("Step 3")));
}

#[test]
fn steps_are_renamed_and_deleted_with_their_place_in_the_tour() {
    let mut page = three_steps();
    let last = content(&page.document(), Some("Step 3"));
    page.does(Gesture::RenameScenario { name: "Step 2".into(), to: "Middle".into() });
    page.does(Gesture::DeleteScenario("Step 1".into()));
    assert_eq!(page.document().tour, ["Middle".into(), "Step 3".into()]);
    page.does(Gesture::DeleteScenario("Middle".into()));
    assert_eq!(content(&page.document(), Some("Step 3")), last);
    page.does(Gesture::DeleteScenario("Step 3".into()));
    assert!(!page.text.contains("tour"));
}

#[test]
fn a_new_step_takes_over_the_controls_of_the_one_before() {
    let control =
        |scenario: Option<&str>, path: &str, property: Option<&str>, label: Option<&str>| Gesture::SetControl {
            scenario: scenario.map(Into::into),
            path: path.into(),
            property: property.map(Into::into),
            label: label.map(Into::into),
        };
    let mut page = Page::new(SMALL);
    page.does(add_step());
    page.does(control(Some("Step 1"), "P/A", Some("outcome"), Some(" First ")));
    page.does(control(Some("Step 1"), "P@User::Go", None, None));
    page.does(Gesture::AddVariable { scope: "P".into(), name: Some("New".into()), value: Some(true.into()) });
    page.does(add_step());
    page.does(control(None, "P/B", Some("disabled"), Some("")));
    page.does(Gesture::MoveStep { name: "Step 2".into(), to: 0 });
    let document = page.document();
    let labels = |name| {
        let controls = document.controls(&document.setup(name).unwrap());
        controls.iter().map(|control| &*control.label).collect::<Vec<_>>().join(", ")
    };
    assert_eq!([None, Some("Step 1"), Some("Step 2")].map(labels), ["Go, New, B: disabled", "First", "First, New"]);
    assert_eq!(document.tour, ["Step 2".into(), "Step 1".into()]);
}

#[test]
fn what_a_scenario_adds_follows_edits_to_the_packages() {
    let scenarios = r#"}], "scenarios": [{ "name": "s", "remove": ["P/A=>B"],
      "add": { "P": { "tasks": [{ "name": "New" }], "constraints": [{ "from": "A", "to": "New", "expression": "@Go" }, { "from": "New", "to": "B" }] } },
      "properties": { "P/A=>New": { "on": "failure" } }, "outcomes": { "P/New": "ask" },
      "view": { "focus": "P", "selected": ["A", "Go"], "moment": { "what": "started", "path": "B" } } },
      { "name": "t", "basedOn": "s" }] }"#;
    let mut page = Page::new(&(SMALL.strip_suffix("}] }").unwrap().to_owned() + scenarios));
    for (path, to) in [("P/A", "First"), ("P@User::Go", "Ready"), ("P", "Q")] {
        page.does(rename(path, to));
    }
    page.does(Gesture::Delete(paths(&["Q/B"])));
    expect![[r#"{"name":"s","add":{"Q":{"tasks":[{"name":"New"}],"constraints":[{"from":"First","to":"New","expression":"@Ready"}]}},"properties":{"Q/First=>New":{"on":"failure"}},"outcomes":{"Q/New":"ask"},"view":{"focus":"Q","selected":["First","Ready"]}}"#]].assert_eq(&written(&page, "s"));
    assert_eq!(page.refuses(Gesture::DeleteScenario("s".into())), "The scenario t builds on s. Delete that one first.");
    page.scenario = Some("t".into());
    assert!(page.refuses(rename("Q/New", "Z")).starts_with("Q/New is added by a scenario."));
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn a_step_stays_as_it_was_added(
        moves in prop::collection::vec([0..KINDS + 10, 0..64usize, 0..64usize, 0..64usize], 10..30),
    ) {
        let mut document = Document::parse(PROJECT).unwrap();
        let mut scenario = None;
        let mut steps = Vec::new();
        for step in moves {
            let gesture = match step[0].checked_sub(KINDS) {
                Some(0 | 1) if !steps.is_empty() => Gesture::DeleteScenario(document.tour[step[1] % steps.len()].to_string()),
                Some(_) => add_step(),
                None => gesture(&document, r#"{"name":"Log"}"#, step),
            };
            let applied = apply(&document, scenario.as_deref(), &gesture).map(|(applied, _)| applied);
            prop_assert!(applied.is_ok() || step[0] < KINDS, "{gesture:?}: {applied:?}\n{}", document.text);
            let Ok(applied) = applied else { continue };
            match &gesture {
                Gesture::AddStep { .. } => steps.push(content(&document, scenario.as_deref())),
                Gesture::DeleteScenario(name) => {
                    document.tour.iter().position(|step| **step == **name).map(|index| steps.remove(index));
                }
                _ => {}
            }
            document = Document::parse(&patch(&document.text, &applied.edits)).unwrap();
            scenario = applied.scenario;
            let now: Vec<_> = document.tour.iter().map(|name| content(&document, Some(name))).collect();
            prop_assert_eq!(&now, &steps, "{:?}\n{}", gesture, document.text);
        }
    }
}
