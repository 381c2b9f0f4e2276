//! What Compare shows.

use precedent_authoring::scenario_file::mark_gone;
use precedent_protocol::compare::{Compare, Showing};
use precedent_protocol::gesture::Gesture;
use precedent_protocol::picture::Mark;

use crate::page::Page;

const OLD: &str = r#"{"packages": [{"name": "P", "tasks": [{"name": "A"}, {"name": "B"}, {"name": "C"}],
    "constraints": [{"from": "A", "to": "B", "on": "completion"}]}]}"#;

#[test]
fn changes_are_marked_and_an_input_that_shows_them_can_be_added() {
    let new = OLD.replace("completion", "success").replace(r#""C""#, r#""C", "durationMs": 5"#);
    let (mut page, _) = Page::open(&new, None);
    let compared = page.ask(&Compare { old: OLD.into(), as_steps: false }).unwrap();
    assert_eq!(compared.marks, [("P/A=>B".into(), Mark::Changed), ("P/C".into(), Mark::Changed)]);
    let Showing::New(scenario) = compared.runs[0].scenario.clone() else { panic!("{compared:?}") };
    page.act(Gesture::AddScenario(scenario));
    let runs = page.ask(&Compare { old: OLD.into(), as_steps: false }).unwrap().runs;
    assert_eq!(Vec::from_iter(runs.into_iter().map(|run| run.scenario)), [Showing::Saved("Difference 1".into())]);

    let steps = page.ask(&Compare { old: OLD.into(), as_steps: true }).unwrap().changes;
    let steps: Vec<_> = steps.iter().map(|step| format!("{} {}", step.verb, step.subject)).collect();
    assert_eq!(steps, ["Edit constraint P/A=>B"]);
}

#[test]
fn a_closed_container_is_marked_for_what_is_new_in_it() {
    let with = |tasks: &str| OLD.replace(r#""C""#, &format!(r#""C", "type": "sequence", "tasks": [{tasks}]"#));
    let (mut page, _) = Page::open(&with(r#"{"name": "D"}"#), None);
    let query = Compare { old: with("").into(), as_steps: false };
    assert_eq!(page.ask(&query).unwrap().marks, [("P/C/D".into(), Mark::New)]);
    page.load.layout.collapsed = vec!["P/C".into()];
    page.run();
    assert_eq!(page.ask(&query).unwrap().marks[0], ("P/C".into(), Mark::Changed));
}

#[test]
fn a_test_that_was_saved_since_is_run_on_the_older_version_too() {
    let test =
        r#""scenarios": [{"name": "t", "outcomes": {"A": "failure"}, "expect": {"runs": {"B": 1}}}], "packages""#;
    let (mut page, _) = Page::open(&OLD.replace("completion", "success").replace("\"packages\"", test), None);
    let compared = page.ask(&Compare { old: OLD.into(), as_steps: false }).unwrap();
    assert_eq!(compared.runs[0].sentence, "The scenario \"t\" now fails: B no longer runs.");
}

/// What is said of the saved scenarios.
fn said(page: &mut Page, old: &str) -> Vec<String> {
    let compared = page.ask(&Compare { old: old.into(), as_steps: false }).unwrap();
    compared.runs.into_iter().map(|run| run.sentence).filter(|said| said.starts_with("The scenario")).collect()
}

const TWO: &str = r#"{"packages": [
    {"name": "P", "tasks": [{"name": "A"}, {"name": "B"}, {"name": "C"}], "constraints": [{"from": "A", "to": "B"}]},
    {"name": "Q", "tasks": [{"name": "D"}]}],
  "scenarios": [
    {"name": "t", "outcomes": {"A": "failure"}, "expect": {"runs": {"B": 1}}},
    {"name": "q", "package": "Q", "expect": {"runs": {"D": 1}}},
    {"name": "on q", "basedOn": "q", "outcomes": {"D": "failure"}}]}"#;

#[test]
fn a_scenario_of_a_package_that_the_older_version_lacks_is_listed_and_costs_the_others_nothing() {
    let (mut page, _) = Page::open(TWO, None);
    let sentences = [
        "The scenario \"t\" now fails: B no longer runs.",
        "The scenario \"q\" now passes.",
        "The scenario \"on q\" can now run.",
    ];
    assert_eq!(said(&mut page, OLD), sentences);
}

#[test]
fn a_renamed_package_changes_no_scenario() {
    let (mut page, _) = Page::open(TWO, None);
    page.act(Gesture::Rename { path: "Q".into(), to: "R".into() });
    assert_eq!(said(&mut page, TWO), [""; 0]);
}

#[test]
fn a_test_of_a_package_that_has_gone_now_fails() {
    // The first package would meet this expectation too.
    let old = TWO
        .replace(r#"{"runs": {"D": 1}}"#, r#"{"result": "success"}"#)
        .replace(r#", "outcomes": {"D": "failure"}"#, "");
    let (mut deleted, _) = Page::open(&old, None);
    deleted.act(Gesture::Delete(vec!["Q".into()]));
    let (reimported, _) = Page::open(&mark_gone(old.replace(r#""name": "Q""#, r#""name": "Other""#)), None);
    for mut page in [deleted, reimported] {
        let said = said(&mut page, &old);
        assert!(said[0].starts_with("The scenario \"q\" now fails"), "{said:?}");
    }
}

#[test]
fn a_malformed_older_version_is_refused() {
    let (mut page, _) = Page::open(OLD, None);
    assert!(page.ask(&Compare { old: "{".into(), as_steps: false }).is_err());
}
