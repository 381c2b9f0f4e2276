//! Explore and the list of problems, as the page and the JavaScript package get them.

use precedent_package as api;
use precedent_protocol::explore::{Decide, Explore, Exploring, Findings, Reverse, Start};
use serde_json::{Value as Json, json};

use crate::page::Page;

fn branch(condition: &str) -> String {
    let package = json!({ "name": "P", "variables": [{ "name": "On", "value": false }],
        "tasks": [{ "name": "A" }, { "name": "B" }], "constraints": [{ "from": "A", "to": "B", "expression": condition }] });
    json!({ "packages": [package] }).to_string()
}

fn explore(page: &mut Page, pins: &[&str]) -> Findings {
    let pins = pins.iter().map(ToString::to_string).collect();
    let mut start = Some(Start { text: page.load.text.clone(), scenario: page.load.scenario.clone(), pins });
    loop {
        if let Exploring::Done(findings) = page.ask(&Explore(start.take())) {
            return findings;
        }
    }
}

#[test]
fn what_rests_on_a_pin_names_it() {
    let (mut page, _) = Page::open(&branch("@On"), None);
    let findings = explore(&mut page, &["P@User::On"]);
    assert_eq!(findings.pinned.unwrap(), "This holds only while `On` is pinned to False.");
    assert!(findings.groups[0].findings[0].text.ends_with(", while `On` is pinned to False."));
    let reversed = page.ask(&Reverse("P/B".into())).unwrap();
    assert_eq!(reversed.text, "No input makes it run, while `On` is pinned to False.");
}

#[test]
fn a_row_of_the_table_sets_its_date() {
    let (mut page, _) = Page::open(&branch(r#"DATEPART("dw", GETDATE()) == 1"#), None);
    explore(&mut page, &[]);
    let row = page.ask(&Decide(None)).rows.into_iter().find(|row| row.runs == [true]).unwrap();
    let (acted, _) = page.act(row.gesture);
    let report =
        api::run(&acted.text, &json!({ "scenario": acted.scenario }).to_string(), &precedent_services::native())
            .unwrap();
    assert_eq!(serde_json::from_str::<Json>(&report).unwrap()["results"]["P/B"], "success");
}

#[test]
fn an_exploration_starts_from_what_the_edited_earlier_scenario_leaves() {
    let text = |name: &str| {
        let list = json!({ "name": "Each", "type": "foreachLoop", "tasks": [{ "name": "Load" }],
            "enumerator": { "type": "file", "folder": "C:\\in", "mask": "*.csv" } });
        let scenarios = json!([{ "name": "first", "files": { format!("C:\\in\\{name}"): "" } },
            { "name": "second", "after": "first" }]);
        json!({ "packages": [{ "name": "P", "tasks": [list] }], "scenarios": scenarios }).to_string()
    };
    let (mut page, _) = Page::open(&text("a.csv"), Some("second"));
    let offer_of = |page: &mut Page| {
        explore(page, &[]);
        page.ask(&Reverse("P/Each/Load".into())).unwrap().text
    };
    let with_file = offer_of(&mut page);
    page.write(&text("a.txt"));
    let (mut fresh, _) = Page::open(&text("a.txt"), Some("second"));
    let without = offer_of(&mut fresh);
    assert_ne!(without, with_file);
    assert_eq!(offer_of(&mut page), without);
}

#[test]
fn warnings_hide_no_error_on_the_page_or_in_the_package() {
    let script =
        |n| json!({ "name": format!("T{n}"), "type": "script", "script": "var c = new System.Net.WebClient();" });
    let faulty = json!({ "name": "Z", "type": "expression", "expression": "@Nope = 1" });
    let tasks: Vec<_> = (0..205).map(script).chain([faulty]).collect();
    let text = json!({ "packages": [{ "name": "P", "tasks": tasks }] }).to_string();

    let problems = Page::default().write(&text).problems;
    assert_eq!(problems.iter().filter(|problem| problem.error).count(), 1);
    assert_eq!(problems.last().unwrap().message, "6 more warnings are not listed");

    let problems: Vec<Json> = serde_json::from_str(&api::check(&text, &precedent_services::native())).unwrap();
    assert_eq!(problems.iter().filter(|problem| problem["severity"] == "error").count(), 1);
}
