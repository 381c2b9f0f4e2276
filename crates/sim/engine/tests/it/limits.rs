//! Runs that would never end, or never fit, stop at the limit that they name.

use std::rc::Rc;

use precedent_base::Exhausted;
use precedent_document::Document;
use precedent_engine::{Limit, Plan, Report, run};
use serde_json::{Value as Json, json};

use crate::history;

fn limit_of(packages: Json) -> Option<Limit> {
    history(&json!({ "packages": packages }).to_string(), None).trace.stop.map(|stop| stop.limit)
}

fn counting_to(passes: u32) -> Json {
    let counter =
        json!({ "name": "Count", "type": "forLoop", "eval": format!("@I < {passes}"), "assign": "@I = @I + 1" });
    json!([{ "name": "P", "variables": [{ "name": "I", "value": 0 }], "tasks": [counter] }])
}

#[test]
fn starts_and_passes_up_to_the_limit_are_allowed() {
    assert_eq!(limit_of(counting_to(Limit::STARTS - 2)), None);
}

#[test]
fn one_more_stops_the_run_and_names_the_loop() {
    let history = history(&json!({ "packages": counting_to(Limit::STARTS - 1) }).to_string(), None);
    assert_eq!(
        history.report().stopped.unwrap(),
        "The loop P/Count had not ended after 499,998 passes when the run reached the limit of 500,000 starts and loop passes."
    );
}

#[test]
fn a_very_long_path_is_cut_down_to_its_last_name() {
    let slow = json!({ "name": "Slow", "durationMs": 300_000_000_000_u64 });
    let endless = json!({ "name": "Again", "type": "forLoop", "eval": "TRUE", "tasks": [slow] });
    let nest = |inner: Json, _| json!({ "name": "s".repeat(200), "type": "sequence", "tasks": [inner] });
    let document = json!({ "packages": [{ "name": "P", "tasks": [(0..3).fold(endless, nest)] }] });
    let stopped = history(&document.to_string(), None).report().stopped.unwrap();
    assert!(stopped.starts_with("In …/Slow, "), "{stopped}");
}

fn calls(depth: u32) -> Json {
    let call = |level: u32| json!({ "name": "Call", "type": "executePackage", "package": format!("P{}", level + 1) });
    let package =
        |level| json!({ "name": format!("P{level}"), "tasks": Vec::from_iter((level < depth).then(|| call(level))) });
    (0..=depth).map(package).collect()
}

#[test]
fn packages_call_each_other_to_the_limit_and_no_further() {
    assert_eq!(limit_of(calls(32)), None);
    assert_eq!(limit_of(calls(33)), Some(Limit::CallDepth));
}

#[test]
fn a_package_that_calls_itself_twice_over_is_stopped() {
    let call = |name| json!({ "name": name, "type": "executePackage", "package": "P" });
    let limit = limit_of(json!([{ "name": "P", "tasks": [call("A"), call("B")] }]));
    assert!(matches!(limit, Some(Limit::Starts | Limit::Budget(_))), "{limit:?}");
}

#[test]
fn handlers_that_multiply_events_are_stopped() {
    let handlers = json!({ "OnPreExecute": { "tasks": [{ "name": "A" }, { "name": "B" }] } });
    let nest = |inner: Json, _| json!({ "name": "S", "type": "sequence", "handlers": handlers, "tasks": [inner] });
    let limit = limit_of(json!([{ "name": "P", "tasks": [(0..30).fold(json!({ "name": "T" }), nest)] }]));
    assert!(matches!(limit, Some(Limit::Starts | Limit::Budget(Exhausted::Work))), "{limit:?}");
}

/// Variables that each build on the one before, the last of which is read if `read`.
fn chain(length: usize, link: &str, read: bool) -> Json {
    let variable =
        |n: usize| json!({ "name": format!("V{n}"), "expression": link.replace('#', &format!("@V{}", n - 1)) });
    let variables: Vec<_> =
        [json!({ "name": "V0", "value": "ab" })].into_iter().chain((1..=length).map(variable)).collect();
    let reader =
        json!({ "name": "Read", "type": "expression", "expression": format!("LEN(@V{length})"), "disabled": !read });
    json!([{ "name": "P", "variables": variables, "tasks": [reader] }])
}

#[test]
fn a_chain_of_variables_is_read_to_the_limit_and_no_further() {
    assert_eq!(limit_of(chain(200, "#", true)), None);
    assert_eq!(limit_of(chain(201, "#", true)), Some(Limit::Budget(Exhausted::Depth)));
}

#[test]
fn variables_that_double_stop_the_run_only_when_read() {
    assert_eq!(limit_of(chain(60, "# + #", true)), Some(Limit::Budget(Exhausted::StringLength)));
    assert_eq!(limit_of(chain(60, "# + #", false)), None);
}

#[test]
fn the_clock_stops_at_the_end_of_the_calendar() {
    let slow = json!({ "name": "Slow", "durationMs": 300_000_000_000_u64 });
    let packages =
        json!([{ "name": "P", "tasks": [{ "name": "L", "type": "forLoop", "eval": "TRUE", "tasks": [slow] }] }]);
    assert_eq!(limit_of(packages), Some(Limit::Calendar));
}

#[test]
fn a_report_that_would_be_too_large_is_stopped() {
    let noisy = json!({ "name": "T", "outcome": { "warnings": [{ "description": "w".repeat(1 << 20) }] } });
    let packages =
        json!([{ "name": "P", "tasks": [{ "name": "L", "type": "forLoop", "eval": "TRUE", "tasks": [noisy] }] }]);
    assert_eq!(limit_of(packages), Some(Limit::ReportSize));
}

#[test]
fn a_plan_goes_on_from_the_earlier_runs_that_it_has_made_in_any_order() {
    let script = r#"File.AppendAllText(@"C:\log.txt", Dts.Variables["V"].Value.ToString());"#;
    let task = json!({ "name": "Log", "type": "script", "script": script, "readOnlyVariables": ["V"] });
    let scenario = |name: &str, after: &str| json!({ "name": name, "after": after, "variables": { "V": name } });
    let scenarios =
        [json!({ "name": "a" }), scenario("b", "a"), scenario("c", "b"), scenario("x", "a"), scenario("y", "x")];
    let package = json!({ "name": "P", "variables": [{ "name": "V", "value": "a" }], "tasks": [task] });
    let document = Document::parse(&json!({ "packages": [package], "scenarios": scenarios }).to_string()).unwrap();
    let plan = Rc::new(Plan::new(document.project.clone(), &precedent_services::native()));
    for (name, log) in [("b", "ab"), ("c", "abc"), ("y", "axy"), ("b", "ab"), ("y", "axy")] {
        assert_eq!(&*Report::of(run(&plan, &document.setup(Some(name)).unwrap().scenario)).files[0].1, log);
    }
}
