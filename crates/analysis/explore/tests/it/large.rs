//! Large packages, in which some scenarios are inferred and not run. `explored` replays every one.

use precedent_document::Scenario;
use precedent_explore::changes;
use precedent_testkit::seeded;
use proptest::prelude::*;
use serde_json::{Value as Json, json};

use crate::documents::each;
use crate::{explored, explored_within, explorer, generate};

fn chain_with_handlers(count: usize, log: Json) -> String {
    let handler = json!({ "tasks": [log, { "name": "Mail" }], "constraints": [{ "from": "Log", "to": "Mail" }] });
    let tasks = each(count, |n| json!({ "name": format!("T{n}"), "handlers": { "OnError": handler } }));
    let links = each(count - 1, |n| json!({ "from": format!("T{n}"), "to": format!("T{}", n + 1) }));
    json!({ "packages": [{ "name": "P", "tasks": tasks, "constraints": links }] }).to_string()
}

fn script(code: &str) -> Json {
    json!({ "name": "Log", "type": "script", "language": "csharp", "script": code })
}

#[test]
fn ten_times_the_handlers_is_about_ten_times_the_work() {
    for log in [json!({ "name": "Log" }), script("int rows = 1;")] {
        let work = |count| {
            let (document, mut explorer) = explorer(&chain_with_handlers(count, log.clone()));
            assert!(explorer.explore().is_complete(&document.project));
            explorer.work()
        };
        let [few, many] = [work(100), work(1_000)];
        assert!(many < 15 * few, "{few} and {many}");
    }
}

#[test]
fn a_script_on_the_way_is_made_to_succeed_only_once_many_have_been_run() {
    let (document, found) = explored(&chain_with_handlers(70, script("int rows = 1;")));
    let project = &document.project;
    let needed = |path| changes(project, &Scenario::default(), &found.reaches[&project.find_node(path).unwrap()]);
    assert_eq!(needed("P/T25:OnError/Mail"), ["T25 fails"]);
    assert_eq!(needed("P/T69:OnError/Mail"), ["T69 fails", "Log is made to succeed"]);
}

#[test]
fn what_follows_a_script_that_always_throws_is_not_said_to_need_only_a_failure() {
    let (document, found) = explored(&chain_with_handlers(70, script("throw new Exception();")));
    let project = &document.project;
    let mail = project.find_node("P/T69:OnError/Mail").unwrap();
    assert_eq!(changes(project, &Scenario::default(), &found.reaches[&mail]), ["T69 fails", "Log is made to succeed"]);
}

#[test]
fn a_handler_late_in_a_chain_needs_only_its_task_to_fail() {
    let (document, found) = explored(&chain_with_handlers(30, json!({ "name": "Log" })));
    let project = &document.project;
    let mail = project.find_node("P/T25:OnError/Mail").unwrap();
    assert_eq!(changes(project, &Scenario::default(), &found.reaches[&mail]), ["T25 fails"]);
    assert!(found.runs < 30, "{} runs", found.runs);
}

#[test]
fn a_long_chain_behind_a_false_condition_never_runs() {
    let tasks = each(400, |n| json!({ "name": format!("T{n}") }));
    let mut links = each(399, |n| json!({ "from": format!("T{n}"), "to": format!("T{}", n + 1) }));
    links[0]["expression"] = "@N > 10 && @N < 5".into();
    let package =
        json!({ "name": "P", "variables": [{ "name": "N", "value": 0 }], "tasks": tasks, "constraints": links });
    let (document, found) = explored(&json!({ "packages": [package] }).to_string());
    assert!(found.is_complete(&document.project));
    assert_eq!(found.never.len(), 399);
}

#[test]
fn one_of_many_switches_needs_only_its_own_variable() {
    let variables = each(70, |n| json!({ "name": format!("On{n}"), "value": false }));
    let tasks = [vec![json!({ "name": "Start" })], each(70, |n| json!({ "name": format!("T{n}") }))].concat();
    let switches = each(70, |n| json!({ "from": "Start", "to": format!("T{n}"), "expression": format!("@On{n}") }));
    let package = json!({ "name": "P", "variables": variables, "tasks": tasks, "constraints": switches });
    let (document, found) = explored(&json!({ "packages": [package] }).to_string());
    let project = &document.project;
    let last = project.find_node("T69").unwrap();
    assert_eq!(changes(project, &Scenario::default(), &found.reaches[&last]), ["On69 is True"]);
}

proptest! {
    #![proptest_config(seeded(40))]

    /// The padding makes the package large. The exploration asserts that each scenario does what it is offered for.
    #[test]
    fn what_is_inferred_happens(text in prop_oneof![precedent_testkit::documents(7), generate::documents(7)]) {
        let mut json: Json = serde_json::from_str(&text).unwrap();
        let padding = each(70, |n| json!({ "name": format!("Pad{n}"), "type": "sequence" }));
        let package = &mut json["packages"][0];
        let padded = json!({ "name": "Padded", "type": "sequence", "tasks": padding, "expressions": { "Disable": "!@Pad" } });
        package["tasks"].as_array_mut().unwrap().push(padded);
        package["variables"].as_array_mut().unwrap().push(json!({ "name": "Pad", "value": false }));
        explored_within(&json.to_string(), 3_000_000);
    }
}

proptest! {
    #![proptest_config(seeded(10))]

    /// The scripts of the padding come first and use up the runs, so the package's own tasks are made to succeed.
    #[test]
    fn what_is_inferred_with_tasks_made_to_succeed_happens(text in generate::documents(7)) {
        let mut json: Json = serde_json::from_str(&text).unwrap();
        let mut chain: Json = serde_json::from_str(&chain_with_handlers(61, script("int rows = 1;"))).unwrap();
        let mut padding = chain["packages"][0].take();
        padding["name"] = "Padding".into();
        padding["type"] = "sequence".into();
        json["packages"][0]["tasks"].as_array_mut().unwrap().insert(0, padding);
        explored_within(&json.to_string(), 3_000_000);
    }
}
