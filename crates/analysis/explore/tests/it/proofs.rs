//! What the explorer was not taught proves nothing, and real runs test the rest.

use std::rc::Rc;

use precedent_document::{Document, Project, Scenario};
use precedent_engine::Plan;
use precedent_explore::{Explorer, Pins, Proofs, Subject, never_runs};
use serde_json::{Value as Json, json};

use crate::{explored, explorer};

/// `Reset` sets N to 0, then comes the task, and `After` needs N to be 1.
fn after(task: &Json) -> Json {
    let mut task = task.clone();
    task["name"] = "Set".into();
    json!({ "packages": [{
        "name": "P", "variables": [{ "name": "N", "value": 0 }],
        "tasks": [{ "name": "Reset", "type": "expression", "expression": "@N = 0" }, task, { "name": "After" }],
        "constraints": [{ "from": "Reset", "to": "Set" }, { "from": "Set", "to": "After", "expression": "@N == 1" }],
    }] })
}

fn parsed(json: &Json) -> Document {
    explorer(&json.to_string()).0
}

fn proofs_of(project: Rc<Project>) -> Proofs {
    never_runs(&Rc::new(Plan::new(project, &precedent_services::native())), &Scenario::default(), None)
}

#[test]
fn a_list_of_variables_from_an_expression_lets_a_task_run() {
    let (document, found) = explored(include_str!("../../../../../tests/explore/list-from-an-expression.json"));
    assert!(found.never.is_empty() && found.reaches.contains_key(&document.project.find_node("After").unwrap()));
}

/// The names of what is proved never to run, once a task `Dead` that no value can start is added.
fn never_beside(task: &Json) -> Vec<String> {
    let mut json = after(task);
    json["packages"][0]["tasks"].as_array_mut().unwrap().push(json!({ "name": "Dead" }));
    let never_holds = json!({ "from": "Reset", "to": "Dead", "expression": "FALSE" });
    json["packages"][0]["constraints"].as_array_mut().unwrap().push(never_holds);
    let project = parsed(&json).project;
    proofs_of(project.clone()).never.iter().map(|never| project[never.node].name.to_string()).collect()
}

#[test]
fn a_task_that_may_do_anything_costs_only_the_proofs_that_pass_through_it() {
    assert_eq!(never_beside(&json!({ "expressions": { "Description": "\"x\"" } })), ["After", "Dead"]);
    assert_eq!(never_beside(&json!({ "execValueVariable": "N" })), ["Dead"]);
    for (kind, property) in [
        ("script", "ReadOnlyVariables"),
        ("executeSql", "SourceVariable"),
        ("fileSystem", "DestinationVariable"),
        ("executeProcess", "StandardOutputVariable"),
    ] {
        assert_eq!(
            never_beside(&json!({ "type": kind, "expressions": { property: "\"1\"" } })),
            ["Dead"],
            "{property}"
        );
    }
}

#[test]
fn an_expression_on_a_container_that_is_not_followed_proves_nothing_in_its_package() {
    let proofs =
        proofs_of(parsed(&after(&json!({ "type": "sequence", "expressions": { "LocaleID": "1031" } }))).project);
    assert!(proofs.never.is_empty() && !proofs.given_up.is_empty());
    assert_eq!(proofs.obstacle.unwrap().why, "an expression sets its LocaleID");
}

#[test]
fn a_task_that_a_saved_scenario_runs_is_not_called_dead() {
    let never = |scenario: Json| {
        let mut json = after(&json!({}));
        json["scenarios"] = json!([scenario]);
        let document = parsed(&json);
        let plan = Rc::new(Plan::new(document.project.clone(), &precedent_services::native()));
        let mut explorer = Explorer::new(plan.clone(), &Scenario::default(), Pins::default());
        explorer.test_against(&document);
        [never_runs(&plan, &Scenario::default(), Some(&document)).never.len(), explorer.explore().never.len()]
    };
    assert_eq!(never(json!({ "outcomes": { "Set": { "set": { "N": 1 } } } })), [0, 0]);
    // Other properties make it another package.
    assert_eq!(never(json!({ "properties": { "Reset": { "expression": "@N = 1" } } })), [1, 1]);
}

#[test]
fn a_script_can_point_a_call_at_another_package() {
    let script = r#"Dts.Connections["Child"].ConnectionString = "Other.dtsx";"#;
    let (document, found) = explored(
        &json!({ "packages": [
            { "name": "P", "connections": [{ "name": "Child", "type": "file", "connectionString": "K.dtsx" }],
              "tasks": [{ "name": "Point", "type": "script", "language": "csharp", "script": script },
                        { "name": "Call", "type": "executePackage", "connection": "Child" }],
              "constraints": [{ "from": "Point", "to": "Call" }] },
            { "name": "K" }, { "name": "Other" },
        ] })
        .to_string(),
    );
    assert!(found.never.is_empty() && found.reaches.contains_key(&document.project.packages[2]));
}

fn racing_variables(text: &str) -> Vec<String> {
    let (document, found) = explored(text);
    let variables = found.races.iter().filter(|race| matches!(race.subject, Subject::Variable(_)));
    variables.map(|race| document.project.path(race.subject.into()).to_string()).collect()
}

#[test]
fn a_race_on_a_child_s_variable_is_found() {
    let text = include_str!("../../../../../tests/explore/child-variable-race.json");
    assert_eq!(racing_variables(text), ["K@User::V"]);

    let mut derived: Json = serde_json::from_str(text).unwrap();
    derived["packages"][1] =
        json!({ "name": "K", "variables": [{ "name": "V", "type": "Int32", "expression": "@N" }] });
    assert_eq!(racing_variables(&derived.to_string()), ["K@User::V"]);

    let mut bound = derived;
    bound["packages"][0]["tasks"][2]["bindings"] = json!({ "V": "N" });
    bound["packages"][1] = json!({ "name": "K", "parameters": [{ "name": "V", "value": 0 }] });
    assert_eq!(racing_variables(&bound.to_string()), ["K@$Package::V"]);
}

#[test]
fn two_parallel_calls_of_a_child_share_none_of_its_variables() {
    let call = |name: &str| json!({ "name": format!("Call {name}"), "type": "executePackage", "package": "K", "bindings": { "V": name } });
    let document = json!({ "packages": [
        { "name": "P", "variables": [{ "name": "One", "value": 1 }, { "name": "Two", "value": 2 }],
          "tasks": [{ "name": "A" }, { "name": "B" }, call("One"), call("Two")],
          "constraints": [{ "from": "A", "to": "Call One" }, { "from": "B", "to": "Call Two" }] },
        { "name": "K", "parameters": [{ "name": "V", "value": 0 }], "tasks": [{ "name": "Work" }] },
    ] });
    let (document, found) = explored(&document.to_string());
    assert!(found.races.is_empty() && found.is_complete(&document.project));
}

#[test]
fn a_race_on_a_variable_that_is_neither_shown_nor_ruled_out_is_not_complete() {
    let query = |name: &str| json!({ "name": name, "type": "executeSql", "connection": "Db", "sql": "SELECT 1", "resultSet": "singleRow", "results": { "0": "N" } });
    let (document, found) = explored(
        &json!({ "connections": [{ "name": "Db", "type": "sqlite" }],
            "packages": [{ "name": "P", "variables": [{ "name": "N", "value": 1 }], "tasks": [query("A"), query("B")] }] })
        .to_string(),
    );
    assert_eq!(found.open_races, [Subject::Variable(document.project.find_variable("N").unwrap())]);
    assert!(!found.is_complete(&document.project));
}

#[test]
fn a_reason_that_rests_on_a_pin_names_it() {
    let document = parsed(&json!({ "packages": [{ "name": "P", "variables": [{ "name": "On", "value": false }],
        "tasks": [{ "name": "A" }, { "name": "Pinned" }, { "name": "Dead" }],
        "constraints": [{ "from": "A", "to": "Pinned", "expression": "@On" }, { "from": "A", "to": "Dead", "expression": "FALSE" }] }] }));
    let pins = Pins { variables: [document.project.find_variable("On").unwrap()].into(), ..Pins::default() };
    let found =
        Explorer::new(Rc::new(Plan::new(document.project, &precedent_services::native())), &Scenario::default(), pins)
            .explore();
    assert_eq!(
        found.never.iter().map(|never| &never.reason).collect::<Vec<_>>(),
        [
            "the constraint from `A` needs `@On`, which never holds there, while `On` is pinned to False",
            "the constraint from `A` needs `FALSE`, which never holds there"
        ]
    );
}

#[test]
fn the_tasks_whose_failures_were_not_searched_are_counted() {
    let tasks: Vec<_> = (0..210).map(|n| json!({ "name": format!("T{n}") })).collect();
    let (document, mut explorer) = explorer(&json!({ "packages": [{ "name": "P", "tasks": tasks }] }).to_string());
    let found = explorer.explore();
    assert!(found.unaudited.contains(&document.project.find_node("T209").unwrap()));
    assert!(!found.unaudited.contains(&document.project.find_node("T0").unwrap()));
}
