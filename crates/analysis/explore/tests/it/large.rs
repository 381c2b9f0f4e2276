//! Large packages, in which some scenarios are inferred and not run. `explored` replays every one.

use precedent_document::Scenario;
use precedent_explore::changes;
use precedent_testkit::seeded;
use proptest::prelude::*;
use serde_json::{Value as Json, json};

use crate::documents::each;
use crate::{explored, explored_within, explorer, generate};

fn chain_with_handlers(count: usize) -> String {
    let handler =
        json!({ "tasks": [{ "name": "Log" }, { "name": "Mail" }], "constraints": [{ "from": "Log", "to": "Mail" }] });
    let tasks = each(count, |n| json!({ "name": format!("T{n}"), "handlers": { "OnError": handler } }));
    let links = each(count - 1, |n| json!({ "from": format!("T{n}"), "to": format!("T{}", n + 1) }));
    json!({ "packages": [{ "name": "P", "tasks": tasks, "constraints": links }] }).to_string()
}

#[test]
fn ten_times_the_handlers_is_about_ten_times_the_work() {
    let work = |count| {
        let (document, mut explorer) = explorer(&chain_with_handlers(count));
        assert!(explorer.explore().is_complete(&document.project));
        explorer.work()
    };
    let [few, many] = [work(100), work(1_000)];
    assert!(many < 15 * few, "{few} and {many}");
}

#[test]
fn a_handler_late_in_a_chain_needs_only_its_task_to_fail() {
    let (document, found) = explored(&chain_with_handlers(30));
    let project = &document.project;
    let mail = project.find_node("P/T25:OnError/Mail").unwrap();
    assert_eq!(changes(project, &Scenario::default(), &found.reaches[&mail]), ["T25 fails"]);
    assert!(found.runs < 30, "{} runs", found.runs);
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
