//! Projects of several packages: each is explored once, and examined again only when an edit touches it.

use std::rc::Rc;

use precedent_document::Document;
use precedent_engine::Plan;
use precedent_explore::{Prover, changes, never_runs};
use serde_json::{Value as Json, json};

use crate::{base_of, explored};

fn call(name: &str, package: &str) -> Json {
    json!({ "name": name, "type": "executePackage", "package": package })
}

/// `Mail` waits for both calls to fail, but the second follows the first's success.
fn master(first: &Json) -> Json {
    json!({ "name": "Master", "variables": [{ "name": "Next", "value": "A" }],
        "tasks": [first, call("Second", "B"), { "name": "Mail" }],
        "constraints": [
            { "from": "First", "to": "Second" },
            { "from": "First", "to": "Mail", "on": "failure" }, { "from": "Second", "to": "Mail", "on": "failure" }] })
}

fn child(name: &str, condition: &str) -> Json {
    json!({ "name": name, "variables": [{ "name": "N", "value": 0 }], "tasks": [{ "name": "Load" }, { "name": "Tidy" }],
        "constraints": [{ "from": "Load", "to": "Tidy", "expression": condition }] })
}

fn exploration(document: &Json) -> Json {
    let (document, found) = explored(&document.to_string());
    found.to_json(&document.project)
}

#[test]
fn a_child_of_which_nothing_can_be_proved_costs_its_master_no_proof() {
    let mut hard = child("A", "@N > 1");
    hard["expressions"] = json!({ "LocaleID": "1031" });
    let mut by_expression = call("First", "A");
    by_expression["expressions"] = json!({ "PackageName": "@Next" });
    for first in [call("First", "A"), by_expression] {
        let found = exploration(&json!({ "packages": [master(&first), hard, child("B", "@N > 1 && @N < 1")] }));
        assert_eq!(found["neverRuns"], json!(["Master/Mail", "B/Tidy"]));
        assert_eq!(found["complete"], true);
    }
}

#[test]
fn a_package_that_nothing_calls_is_an_entry_of_its_own() {
    let found = exploration(&json!({ "packages": [child("A", "TRUE"), child("B", "@N == 3")] }));
    assert_eq!(found["neverRuns"], json!([]));
    assert_eq!(found["reaches"]["B/Tidy"], json!({ "package": "B", "variables": { "B@User::N": 3 } }));
}

#[test]
fn a_package_whose_only_call_is_disabled_is_an_entry_of_its_own() {
    let mut first = call("First", "A");
    first["disabled"] = true.into();
    let found = exploration(&json!({ "packages": [{ "name": "Master", "tasks": [first] }, child("A", "TRUE")] }));
    assert_eq!(found["unheardErrors"]["A/Load"], json!({ "package": "A", "outcomes": { "A/Load": "failure" } }));
    assert_eq!(found["failuresUnsettled"], json!([]));
}

#[test]
fn a_parameter_that_a_handler_sets_anew_for_each_task_races() {
    let calls = ["A", "B"]
        .map(|child| json!({ "name": child, "type": "executePackage", "package": child, "bindings": { "Id": "Id" } }));
    let master = json!({ "name": "Master", "variables": [{ "name": "Id", "value": 0 }],
        "tasks": [{ "name": "Stage" }, calls[0], calls[1], { "name": "End" }],
        "constraints": [{ "from": "Stage", "to": "B" }, { "from": "A", "to": "End" }, { "from": "B", "to": "End" }],
        "handlers": { "OnPreExecute": { "tasks": [{ "name": "Open", "writes": ["Id"] }] } } });
    let child =
        |name| json!({ "name": name, "parameters": [{ "name": "Id", "value": 0 }], "tasks": [{ "name": "Load" }] });
    let found = exploration(&json!({ "packages": [master, child("A"), child("B")] }));
    assert!(found["races"].get("B@$Package::Id").is_some(), "{found}");
    assert_eq!([&found["orderDependent"], &found["complete"]], [&json!([]), &json!(true)]);
}

#[test]
fn findings_with_one_cause_are_one_line_with_the_smallest_scenario() {
    let names: Vec<_> = (0..41).map(|n| format!("K{n}")).collect();
    let calls: Vec<_> = names.iter().map(|name| call(name, name)).collect();
    let packages =
        [json!({ "name": "Master", "tasks": calls })].into_iter().chain(names.iter().map(|it| child(it, "@N == 1")));
    let (document, found) = explored(&json!({ "packages": packages.collect::<Vec<_>>() }).to_string());
    let project = &document.project;
    let [untold] = &found.untold_groups(project)[..] else { panic!("there is one cause") };
    assert_eq!(untold.text, "No package has an OnError handler of its own.");
    assert_eq!(changes(project, &base_of(&document), &untold.example.scenario), ["K0 fails"]);
    assert!(found.unreported_groups(project).is_empty() && found.unaudited_note(project).is_none());
    assert!(found.is_complete(project));
}

#[test]
fn a_failure_that_a_child_swallows_still_fails_its_master() {
    let mut quiet = child("A", "TRUE");
    quiet["tasks"][0]["handlers"] = json!({ "OnError": { "propagate": false } });
    let alone = exploration(&json!({ "packages": [quiet] }));
    assert!(alone["unreportedFailures"].get("A/Load").is_some());
    let called = exploration(&json!({ "packages": [{ "name": "Master", "tasks": [call("First", "A")] }, quiet] }));
    assert_eq!([&called["unreportedFailures"], &called["failuresUnsettled"]], [&json!({}), &json!([])]);
}

#[test]
fn a_task_behind_work_that_fails_here_is_reached_by_making_that_succeed() {
    let copy = json!({ "name": "Copy", "type": "fileSystem", "operation": "copyFile", "source": r"C:\a", "destination": r"C:\b" });
    let package =
        json!({ "name": "P", "tasks": [copy, { "name": "Load" }], "constraints": [{ "from": "Copy", "to": "Load" }] });
    assert_eq!(
        exploration(&json!({ "packages": [package] }))["reaches"]["P/Load"],
        json!({ "outcomes": { "P/Copy": "success" } })
    );
}

#[test]
fn two_stand_ins_that_write_one_variable_race_unless_they_are_in_order() {
    let count = |name| json!({ "name": name, "kind": "Data Flow", "writes": ["Rows"] });
    let mut package =
        json!({ "name": "P", "variables": [{ "name": "Rows", "value": 0 }], "tasks": [count("A"), count("B")] });
    assert!(exploration(&json!({ "packages": [package] }))["races"].get("P@User::Rows").is_some());
    package["constraints"] = json!([{ "from": "A", "to": "B" }]);
    let found = exploration(&json!({ "packages": [package] }));
    assert_eq!([&found["races"], &found["complete"]], [&json!({}), &json!(true)]);
}

#[test]
fn a_handler_at_each_level_adds_work_in_proportion() {
    let work = |depth: usize| {
        let handlers = json!({ "OnError": { "tasks": [{ "name": "Log" }] } });
        let nest = |inner: Json, _| json!({ "name": "S", "type": "sequence", "tasks": [inner], "handlers": handlers });
        let nested = (0..depth).fold(json!({ "name": "T" }), nest);
        let (document, mut explorer) =
            crate::explorer(&json!({ "packages": [{ "name": "P", "tasks": [nested] }] }).to_string());
        assert!(explorer.explore().is_complete(&document.project));
        explorer.work()
    };
    assert!(work(20) < 4 * work(10), "{} and {}", work(20), work(10));
}

#[test]
fn only_what_an_edit_touches_is_examined_again() {
    let mut prover = Prover::default();
    let mut examined = |json: &Json| {
        let document = Document::parse(&json.to_string()).unwrap();
        let setup = document.setup(Some("s")).unwrap();
        let plan = Rc::new(Plan::new(setup.project.clone(), &precedent_services::native()));
        let said = |proofs: precedent_explore::Proofs| {
            proofs.never.into_iter().map(|it| (it.node, it.reason)).collect::<Vec<_>>()
        };
        assert_eq!(
            said(prover.prove(&plan, &setup.scenario, &document)),
            said(never_runs(&plan, &setup.scenario, Some(&document)))
        );
        prover.examined
    };
    let packages = [master(&call("First", "A")), child("A", "@N > 1"), child("B", "FALSE")];
    let mut json = json!({ "packages": packages, "scenarios": [{ "name": "s" }] });
    assert_eq!(examined(&json), 3);

    json["scenarios"][0] = json!({ "name": "s", "variables": { "A@User::N": 5 }, "outcomes": { "B/Load": "failure" } });
    assert_eq!(examined(&json), 0);

    json["packages"][1]["tasks"].as_array_mut().unwrap().push(json!({ "name": "Late", "type": "sequence" }));
    json["packages"][1]["constraints"]
        .as_array_mut()
        .unwrap()
        .push(json!({ "from": "Load", "to": "Late", "on": "failure", "expression": "FALSE" }));
    // The child now forks, which is part of its summary.
    assert_eq!(examined(&json), 2);

    json["packages"][1]["constraints"][0]["expression"] = "@N > 1 && @N < 2".into();
    assert_eq!(examined(&json), 1);

    json["scenarios"][0]["properties"] = json!({ "B/Load": { "disabled": true } });
    assert_eq!(examined(&json), 1);
}
