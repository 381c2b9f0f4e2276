use std::rc::Rc;

use precedent_document::Scenario;
use precedent_engine::Plan;
use precedent_explore::{Answer, Covered, Explorer, Pins, Subject, changes, never_runs};

use crate::{explored, explorer, is_refuted};

const BRANCH: &str = r#"{
  "packages": [{
    "name": "P",
    "variables": [{ "name": "On", "value": false }, { "name": "N", "value": 0 }, { "name": "Idle", "value": true }],
    "tasks": [{ "name": "Start" }, { "name": "Yes" }, { "name": "No" }, { "name": "Big" }, { "name": "Merge" }],
    "constraints": [
      { "from": "Start", "to": "Yes", "expression": "@On" },
      { "from": "Start", "to": "No", "expression": "!@On" },
      { "from": "Yes", "to": "Big", "on": "success", "expression": "@N > 10" },
      { "from": "Yes", "to": "Merge" },
      { "from": "No", "to": "Merge" }
    ]
  }],
  "scenarios": [{ "name": "As written" }]
}"#;

#[test]
fn a_task_is_made_to_run_or_not_by_the_smallest_change() {
    let (document, mut explorer) = explorer(BRANCH);
    let project = &document.project;
    let mut make = |path, starts| match explorer.make(project.find_node(path).unwrap(), starts) {
        Answer::Found(scenario) => changes(project, &Scenario::default(), &scenario).join(", "),
        Answer::Impossible => "impossible".into(),
        Answer::NotFound => "not found".into(),
    };
    assert_eq!(make("Big", true), "On is True, N is 11");
    assert_eq!(make("No", false), "On is True");
    assert_eq!(make("No", true), "");
    assert_eq!(make("Merge", true), "impossible");
    assert_eq!(make("Start", false), "impossible");
}

#[test]
fn a_pinned_variable_keeps_its_value() {
    let (document, _) = explorer(BRANCH);
    let pins = Pins { variables: [document.project.find_variable("On").unwrap()].into(), ..Pins::default() };
    let found = Explorer::new(
        Rc::new(Plan::new(document.project.clone(), &precedent_services::native())),
        &Scenario::default(),
        pins,
    )
    .explore();
    assert_eq!(found.to_json(&document.project)["neverRuns"], serde_json::json!(["P/Yes", "P/Big", "P/Merge"]));
}

#[test]
fn the_reason_names_what_clashes() {
    let reasons = |text: &str| {
        let plan = Rc::new(Plan::new(explorer(text).0.project, &precedent_services::native()));
        never_runs(&plan, &Scenario::default(), None)
            .never
            .into_iter()
            .map(|it| (it.reason, it.needs_or))
            .collect::<Vec<_>>()
    };
    assert_eq!(reasons(BRANCH), [("both constraints must hold, but `Yes` and `No` never both run".into(), true)]);
    assert_eq!(
        reasons(include_str!("../../../../../tests/explore/exclusive.json")),
        [
            ("both constraints must hold, but one needs `@MyBool` and the other `!@MyBool`".into(), true),
            ("it waits for `Join`, which never runs".into(), false)
        ]
    );
}

#[test]
fn the_table_merges_what_makes_no_difference() {
    let (document, mut explorer) = explorer(BRANCH);
    let table = explorer.table(None);
    let row = |row: &precedent_explore::Row| {
        let runs =
            table.tasks.iter().zip(&row.runs).filter(|(_, runs)| **runs).map(|(&id, _)| &*document.project[id].name);
        let values = row.values.iter().map(|value| value.as_deref().unwrap_or("-"));
        values.chain(["=>"]).chain(runs).collect::<Vec<_>>().join(" | ")
    };
    assert_eq!(table.inputs.iter().map(|input| &input.name).collect::<Vec<_>>(), ["On", "N", "Yes"]);
    assert_eq!(
        table.rows.iter().map(row).collect::<Vec<_>>(),
        [
            "False | - | - | => | No",
            "True | 0, 9, 10 | - | => | Yes",
            "True | 11 | works | => | Yes | Big",
            "True | 11 | fails | => | Yes"
        ]
    );
}

#[test]
fn coverage_offers_scenarios_for_what_is_missed() {
    let (document, mut explorer) = explorer(BRANCH);
    let coverage = explorer.coverage(&document, &|_| true);
    let covered = coverage.items.iter().filter(|(_, state)| *state == Covered::Yes);
    assert_eq!(
        covered.map(|&(it, _)| &**document.project.path(it)).collect::<Vec<_>>(),
        ["P/Start=>No", "P/No=>Merge"]
    );
    let added =
        coverage.additions.iter().map(|(_, it)| changes(&document.project, &Scenario::default(), it).join(", "));
    assert_eq!(added.collect::<Vec<_>>(), ["On is True", "On is True, N is 11"]);
}

#[test]
fn a_swallowed_failure_and_an_unheard_error_are_found() {
    let (document, found) = explored(
        r#"{"packages": [{"name": "P", "tasks": [
            {"name": "Quiet", "handlers": {"OnError": {"propagate": false}}}, {"name": "Loud"}
        ]}]}"#,
    );
    let names = |all: &[precedent_explore::Found]| {
        all.iter().map(|it| document.project[it.task].name.to_string()).collect::<Vec<_>>()
    };
    assert_eq!((names(&found.unreported), names(&found.unheard)), (vec!["Quiet".into()], vec!["Loud".into()]));
}

/// A run of the scenario starts `Last`, but only because a configuration sets what the explorer holds fixed.
#[test]
fn what_a_configuration_lets_run_is_not_ruled_out() {
    let each = r#""tasks": [{ "name": "Each", "type": "foreachLoop", "enumerator": { "type": "variable", "variable": "List" },
        "tasks": [{ "name": "Last" }] }]"#;
    let contained = r#""constraints": [{ "from": "S", "to": "Last" }], "tasks": [{ "name": "Last" },
        { "name": "S", "type": "sequence", "tasks": [{ "name": "T", "outcome": "failure", "handlers": { "OnError": {} } }] }]"#;
    let pinned = r#""tasks": [{ "name": "T" }, { "name": "Last" }], "constraints": [{ "from": "T", "to": "Last", "expression": "@On" }]"#;
    for (flow, target, value) in [
        (each, "Package.Variables[User::List].Value", "[1]"),
        (contained, r"Package\\S\\T.EventHandlers[OnError].Variables[System::Propagate].Value", "False"),
        (pinned, "Package.Variables[User::On].Value", "True"),
    ] {
        let (document, _) = explorer(&format!(
            r#"{{ "packages": [{{ "name": "P", {flow},
                "variables": [{{ "name": "List", "type": "Object" }}, {{ "name": "On", "value": false }}],
                "configurations": [{{ "type": "environment", "source": "E", "target": "{target}" }}] }}],
                "scenarios": [{{ "name": "set", "environment": {{ "E": "{value}" }} }}] }}"#
        ));
        let project = &document.project;
        let scenario = document.setup(Some("set")).unwrap().scenario;
        let pins = Pins {
            variables: [project.find_variable("On").unwrap()].into(),
            tasks: project.find_node("T").into_iter().collect(),
            durations: false,
        };
        let plan = Rc::new(Plan::new(project.clone(), &precedent_services::native()));
        let last = project.find_node("Last").unwrap();
        let proofs = never_runs(&plan, &scenario, None);
        assert!(proofs.never.is_empty() && !is_refuted(&proofs), "{target}");
        let found = Explorer::new(plan, &scenario, pins).explore();
        assert!(found.reaches.contains_key(&last) && found.never.is_empty(), "{target}");
        assert!(!found.obstacle.is_some_and(|why| why.contains("not foreseen")), "{target}");
    }
}

fn before_last(first: &str, condition: &str) -> String {
    format!(
        r#"{{ "packages": [{{ "name": "P", "tasks": [{{ "name": "Slow" }}, {{ "name": "Look", {first} }}, {{ "name": "Last" }}],
            "constraints": [{{ "from": "Slow", "to": "Look" }}, {{ "from": "Look", "to": "Last", {condition} }}] }}] }}"#
    )
}

#[test]
fn what_the_clock_decides_depends_on_timing() {
    let late = r#""expression": "DATEDIFF(\"s\", @[System::StartTime], GETDATE()) > 30""#;
    let script =
        r#""type": "script", "language": "csharp", "script": "if (DateTime.Now.Minute > 0) Dts.TaskResult = 1;""#;
    for text in [before_last(r#""type": "task""#, late), before_last(script, r#""on": "success""#)] {
        let (document, found) = explored(&text);
        let subjects: Vec<_> = found.races.iter().map(|race| race.subject).collect();
        assert_eq!(subjects, [Subject::Node(document.project.find_node("Last").unwrap())], "{text}");
    }
}

#[test]
fn a_list_that_a_script_can_reach_is_not_taken_to_stay_empty() {
    let never = |listed: &str| {
        let (document, _) = explorer(&format!(
            r#"{{ "packages": [{{ "name": "P",
                "variables": [{{ "name": "List", "type": "Object", "value": [] }}, {{ "name": "Other", "type": "Object", "value": [] }}],
                "tasks": [
                    {{ "name": "Add", "type": "script", "language": "csharp", "readOnlyVariables": ["{listed}"],
                       "script": "((ArrayList)Dts.Variables[0].Value).Add(1);" }},
                    {{ "name": "Each", "type": "foreachLoop", "enumerator": {{ "type": "variable", "variable": "List" }},
                       "tasks": [{{ "name": "Use" }}] }}],
                "constraints": [{{ "from": "Add", "to": "Each" }}] }}] }}"#
        ));
        never_runs(&Rc::new(Plan::new(document.project, &precedent_services::native())), &Scenario::default(), None)
            .never
            .len()
    };
    assert_eq!([never("User::List"), never("Other")], [0, 1]);
}

#[test]
fn a_task_may_fail_with_any_error_code() {
    let (document, found) = explored(
        r#"{ "packages": [{ "name": "P", "tasks": [{ "name": "Load", "kind": "Data Flow" }], "handlers": { "OnError": {
            "tasks": [{ "name": "Look" }, { "name": "Retry" }, { "name": "Usual" }],
            "constraints": [
                { "from": "Look", "to": "Retry", "expression": "@[System::ErrorCode] == -1071636471" },
                { "from": "Look", "to": "Usual", "expression": "@[System::ErrorCode] == -1073548540" }] } } }] }"#,
    );
    let node = |name| document.project.find_node(name).unwrap();
    assert!(found.never.is_empty() && found.reaches.contains_key(&node("Usual")));
    assert_eq!(found.not_found, [node("Retry")]);
}

#[test]
fn the_two_runs_of_a_race_change_only_the_inputs_that_matter() {
    let text = r#"{ "packages": [{
        "name": "P",
        "variables": [{ "name": "N", "value": 1 }, { "name": "B", "value": false }],
        "tasks": [
            { "name": "Gate", "outcome": "failure" },
            { "name": "Loop", "type": "forLoop", "init": "@I = 0", "eval": "@I < 2", "assign": "@I = @I + 1",
              "variables": [{ "name": "I", "value": 0 }],
              "tasks": [
                { "name": "Add", "type": "expression", "expression": "@N = @N + 1", "durationMs": 2000 },
                { "name": "Test", "type": "expression", "expression": "@B = @N > 1", "durationMs": 500 }
              ] }
        ],
        "constraints": [{ "from": "Gate", "to": "Loop" }]
    }] }"#;
    let (document, found) = explored(text);
    let base = Scenario::default();
    assert_eq!(changes(&document.project, &base, &found.races[0].inputs(&base)), ["N is 0", "Gate succeeds"]);
}
