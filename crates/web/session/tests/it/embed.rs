use expect_test::expect;
use precedent_protocol::embed::{Controls, FullPath, MessageBoxes, ReportOfRun, Setting, TruthsOfRun};
use precedent_protocol::gesture::{Gesture, Input};

use crate::page::{BRANCH, Page};

const CONTROLLED: &str = r#"{
  "packages": [{
    "name": "P",
    "variables": [{ "name": "N", "value": 3 }],
    "tasks": [{ "name": "A", "maximumErrorCount": 5 }, { "name": "B", "join": "OR" }],
    "constraints": [{ "from": "A", "to": "B", "expression": "@N > 1" }],
    "handlers": { "OnError": {} }
  }],
  "controls": [
    { "path": "N", "label": "Count" },
    { "path": "A", "property": "outcome" },
    { "path": "A", "property": "MaximumErrorCount" },
    { "path": "B", "property": "join" },
    { "path": "A=>B", "property": "evaluation" },
    { "path": "A=>B", "property": "expression" },
    { "path": "P:OnError", "property": "propagate" }
  ],
  "scenarios": [{ "name": "quiet", "variables": { "P:OnError@System::Propagate": false } }]
}"#;

fn controls(page: &mut Page) -> Vec<String> {
    let value = |setting| match setting {
        Setting::Variable(variable) => format!("{:?}", variable.start),
        Setting::Choice(options, chosen) => options[chosen.unwrap()].0.clone(),
        other => format!("{other:?}"),
    };
    let rows = page.ask(&Controls { step: None }).rows;
    rows.into_iter().map(|control| format!("{}: {}", control.label, value(control.setting))).collect()
}

#[test]
fn controls_show_what_is_written_inferred_or_the_default() {
    let (mut page, _) = Page::open(CONTROLLED, None);
    expect![[r#"
        [
            "Count: Field(\"3\")",
            "A: outcome: Run",
            "A: maximumErrorCount: Number(\"5\")",
            "B: join: OR",
            "A=>B: evaluation: Expression",
            "A=>B: expression: Text(\"@N > 1\")",
            "P:OnError: propagate: Switch(true)",
        ]
    "#]]
    .assert_debug_eq(&controls(&mut page));
    assert_eq!(controls(&mut Page::open(BRANCH, None).0), ["MyBool: Switch(true)"]);
}

#[test]
fn controls_follow_the_scenario() {
    let (mut page, _) = Page::open(CONTROLLED, Some("quiet"));
    page.act(Gesture::Flip { input: Input::Property { path: "P/B".into(), key: "join".into() }, value: "and".into() });
    page.act(Gesture::Flip { input: Input::Outcome("P/A".into()), value: "failure".into() });
    let shown = controls(&mut page);
    assert!(
        shown[1].ends_with("Fail") && shown[3].ends_with("AND") && shown[6].ends_with("Switch(false)"),
        "{shown:?}"
    );
}

#[test]
fn a_question_is_listed_once_it_is_answered() {
    let text = r#"{ "packages": [{ "name": "P", "tasks": [{ "name": "A", "outcome": "ask" }] }] }"#;
    let (mut page, _) = Page::open(text, None);
    assert_eq!(page.ask(&MessageBoxes { step: None, earlier: 0 }).count, 0);
    page.act(Gesture::Answer { task: "P/A".into(), answer: "no".into(), at_ms: None, nth: None });
    assert_eq!(page.ask(&MessageBoxes { step: None, earlier: 0 }).rows[0].answer.as_deref(), Some("no"));
    assert_eq!(page.ask(&MessageBoxes { step: Some(0), earlier: 0 }).count, 0);
}

#[test]
fn the_report_is_the_packages() {
    let (mut page, _) = Page::open(BRANCH, None);
    assert_eq!(Ok(page.ask(&ReportOfRun)), precedent_package::run(BRANCH, "{}", &precedent_services::native()));
}

#[test]
fn a_short_path_is_completed_or_refused() {
    let (mut page, _) = Page::open(BRANCH, None);
    assert_eq!(page.ask(&FullPath("Decide".into())), "Load/Decide");
    assert!(page.try_ask(&FullPath("Decid".into())).unwrap_err().contains("Decide"));
}

#[test]
fn a_truth_table_follows_the_readers_flips() {
    let (mut page, _) = Page::open(CONTROLLED, None);
    let path = page.ask(&Controls { step: None }).rows[4].constraint.clone().unwrap();
    let rows = |page: &mut Page| -> Vec<(bool, bool)> {
        let (_, truths) = page.ask(&TruthsOfRun { path: path.clone(), step: None }).unwrap();
        truths.rows.iter().map(|row| (row.met, row.current)).collect()
    };
    assert_eq!(rows(&mut page), [(true, true), (false, false), (true, false), (false, false)]);
    let input = Input::Property { path: path.clone(), key: "evaluation".into() };
    page.act(Gesture::Flip { input: input.clone(), value: "expressionOrConstraint".into() });
    page.act(Gesture::Flip { input: Input::Variable("P@User::N".into()), value: 0.into() });
    assert_eq!(rows(&mut page), [(true, false), (true, true), (true, false), (false, false)]);
    page.act(Gesture::Flip { input, value: "constraint".into() });
    assert_eq!(rows(&mut page), [(true, true), (false, false)]);
}
