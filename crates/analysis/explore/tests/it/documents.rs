//! The documents of `tests/explore`, and some that are too large to keep.

use precedent_testkit::in_repository;
use serde_json::{Value as Json, json};

use crate::explored;

fn sorted(paths: &Json) -> Vec<&str> {
    let mut paths: Vec<_> = paths.as_array().into_iter().flatten().filter_map(Json::as_str).collect();
    paths.sort_unstable();
    paths
}

/// What is wrong with the exploration of a document, if anything.
fn mismatch(text: &str, wanted: &Json) -> Option<String> {
    let (document, found) = explored(text);
    let mut got = found.to_json(&document.project);
    let is_right = got["complete"] == *wanted.get("complete").unwrap_or(&json!(true))
        && ["neverRuns", "orderDependent"].iter().all(|key| sorted(&got[key]) == sorted(&wanted[key]))
        && sorted(&wanted["reaches"]).iter().all(|path| got["reaches"].get(path).is_some());
    got.as_object_mut()?
        .retain(|key, _| ["complete", "neverRuns", "notFound"].contains(&&**key) || key.starts_with("order"));
    (!is_right).then(|| format!("{got} {:?}", found.obstacle))
}

#[test]
fn each_document_gives_what_is_expected() {
    let read =
        |name: &str| std::fs::read_to_string(in_repository(&format!("tests/explore/{name}"))).expect("it exists");
    let expected: serde_json::Map<_, _> = serde_json::from_str(&read("expected.json")).expect("it is JSON");
    let wrong =
        expected.iter().filter_map(|(name, wanted)| Some(format!("{name}: {}", mismatch(&read(name), wanted)?)));
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

fn check(package: Json, wanted: Json) {
    assert_eq!(mismatch(&json!({ "packages": [package] }).to_string(), &wanted), None);
}

pub fn each(count: usize, item: impl Fn(usize) -> Json) -> Vec<Json> {
    (0..count).map(item).collect()
}

fn named(name: &str) -> Json {
    json!({ "name": name })
}

#[test]
fn many_choices_feed_one_error_count() {
    // Each pair has two tasks of which only one runs, so there are at most twelve errors.
    for (maximum, never) in [(12, json!([])), (13, json!(["P/Alarm"]))] {
        let tasks = each(24, |n| named(&format!("T{n}")));
        let constraints = each(
            24,
            |n| json!({ "from": "Start", "to": format!("T{n}"), "on": "success", "expression": format!("{}@On{}", ["", "!"][n % 2], n / 2) }),
        );
        let stage = json!({
            "name": "Stage", "type": "sequence", "maximumErrorCount": maximum, "constraints": constraints,
            "tasks": ([vec![named("Start")], tasks].concat()),
        });
        let package = json!({
            "name": "P", "variables": each(12, |n| json!({ "name": format!("On{n}"), "value": false })),
            "tasks": [stage, named("Alarm")], "constraints": [{ "from": "Stage", "to": "Alarm", "on": "failure" }],
        });
        check(package, json!({ "neverRuns": never }));
    }
}

#[test]
fn a_long_chain_with_a_branch_at_each_link() {
    let link = |n: usize| json!({ "from": format!("T{n}"), "to": format!("T{}", n + 1) });
    let branch = |n: usize| json!({ "from": format!("T{n}"), "to": format!("Fix{n}"), "on": "failure" });
    let tasks = [each(81, |n| named(&format!("T{n}"))), each(80, |n| named(&format!("Fix{n}"))), vec![named("Never")]];
    let last = vec![json!({ "from": "T80", "to": "Never" }), json!({ "from": "Fix3", "to": "Never" })];
    let constraints = [each(80, link), each(80, branch), last].concat();
    check(
        json!({ "name": "P", "tasks": tasks.concat(), "constraints": constraints }),
        json!({ "neverRuns": ["P/Never"] }),
    );
}

#[test]
fn hundreds_of_independent_branches_share_their_runs() {
    let tasks = [each(300, |n| named(&format!("T{n}"))), each(300, |n| named(&format!("Fix{n}")))].concat();
    let constraints = each(300, |n| json!({ "from": format!("T{n}"), "to": format!("Fix{n}"), "on": "failure" }));
    let (document, found) =
        explored(&json!({ "packages": [{ "name": "P", "tasks": tasks, "constraints": constraints }] }).to_string());
    assert!(found.is_complete(&document.project) && found.runs < 10, "{} runs", found.runs);
}

#[test]
fn a_race_among_many_bystanders() {
    let racers = vec![
        json!({ "name": "Set", "type": "expression", "expression": "@Ready = TRUE" }),
        named("Wait"),
        named("Use"),
    ];
    let package = json!({
        "name": "P", "variables": [{ "name": "Ready", "value": false }],
        "tasks": ([each(40, |n| named(&format!("T{n}"))), racers].concat()),
        "constraints": [{ "from": "Wait", "to": "Use", "expression": "@Ready" }],
    });
    check(package, json!({ "orderDependent": ["P/Use"] }));
}

#[test]
fn only_tasks_that_wait_for_a_slot_can_lose_to_a_stop() {
    let tasks = each(20, |n| json!({ "name": format!("T{n}"), "failPackageOnFailure": true }));
    let late: Vec<_> = (6..20).map(|n| format!("P/T{n}")).collect();
    check(json!({ "name": "P", "tasks": tasks }), json!({ "orderDependent": late }));
}

#[test]
fn tasks_that_start_together_after_another_cannot_lose_to_each_other_s_stop() {
    let tasks = each(3, |n| json!({ "name": format!("T{n}"), "failPackageOnFailure": true }));
    let tasks = [named("First"), json!({ "name": "Work", "type": "sequence", "tasks": tasks })];
    check(json!({ "name": "P", "tasks": tasks, "constraints": [{ "from": "First", "to": "Work" }] }), json!({}));
}

#[test]
fn a_stop_in_a_loop_whose_branches_exclude_each_other_is_no_race() {
    let stops = |name| json!({ "name": name, "failPackageOnFailure": true });
    let branch = |to, expression| json!({ "from": "Look", "to": to, "on": "success", "expression": expression });
    let each = json!({
        "name": "Each", "type": "foreachLoop", "enumerator": { "type": "item", "rows": [[1], [2]] }, "mappings": ["N"],
        "tasks": [named("Look"), stops("One"), stops("Other")],
        "constraints": [branch("One", "@N == 1"), branch("Other", "@N != 1")],
    });
    check(json!({ "name": "P", "variables": [{ "name": "N", "value": 0 }], "tasks": [each] }), json!({}));
}

#[test]
fn a_stop_beside_a_script_is_shown_by_failing_a_task() {
    let stops = |name| json!({ "name": name, "failPackageOnFailure": true });
    let script = json!({ "name": "Set", "type": "script", "language": "csharp", "readWriteVariables": "N",
        "script": r#"Dts.Variables["N"].Value = 1;"#, "failPackageOnFailure": true });
    let mut last = stops("Send");
    last["expressions"] = json!({ "Description": "(DT_WSTR, 9)@N" });
    let package = json!({
        "name": "P", "variables": [{ "name": "N", "value": 0 }], "tasks": [stops("Clear"), stops("Load"), script, last],
        "constraints": [{ "from": "Clear", "to": "Load" }, { "from": "Set", "to": "Send" }],
    });
    check(package, json!({ "orderDependent": ["P/Load", "P/Send"] }));
}

#[test]
fn many_parallel_counts_add_up_in_any_order() {
    let count = |n| json!({ "name": format!("T{n}"), "type": "expression", "expression": "@N = @N + 1" });
    let all = json!({ "name": "All", "type": "sequence", "tasks": each(25, count) });
    let package = json!({
        "name": "P", "variables": [{ "name": "N", "value": 0 }],
        "tasks": [{ "name": "Reset", "type": "expression", "expression": "@N = 0" }, all, named("Right"), named("Wrong")],
        "constraints": [
            { "from": "Reset", "to": "All" },
            { "from": "All", "to": "Right", "expression": "@N == 25" },
            { "from": "All", "to": "Wrong", "expression": "@N > 25" },
        ],
    });
    check(package, json!({ "neverRuns": ["P/Wrong"] }));
}

#[test]
fn branches_that_merge_do_not_race() {
    let set = |name: &str, value| {
        each(
            12,
            |n| json!({ "name": format!("{name}{n}"), "type": "expression", "expression": format!("@K = {value}") }),
        )
    };
    let joins = each(13, |n| json!({ "name": format!("Join{n}"), "join": "or" }));
    let mut constraints = vec![
        json!({ "from": "Join12", "to": "One", "expression": "@K == 1" }),
        json!({ "from": "Join12", "to": "Three", "expression": "@K == 3" }),
    ];
    for (name, not) in [("Yes", ""), ("No", "!")] {
        constraints.extend(each(
            12,
            |n| json!({ "from": format!("Join{n}"), "to": format!("{name}{n}"), "expression": format!("{not}@On{n}") }),
        ));
        constraints.extend(each(12, |n| json!({ "from": format!("{name}{n}"), "to": format!("Join{}", n + 1) })));
    }
    let variables =
        [each(12, |n| json!({ "name": format!("On{n}"), "value": false })), vec![json!({ "name": "K", "value": 0 })]];
    let tasks = [joins, set("Yes", 1), set("No", 2), vec![named("One"), named("Three")]];
    let package =
        json!({ "name": "P", "variables": variables.concat(), "tasks": tasks.concat(), "constraints": constraints });
    check(package, json!({ "neverRuns": ["P/Three"] }));
}
