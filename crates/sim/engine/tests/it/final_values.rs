use std::rc::Rc;

use precedent_engine::{Plan, Report, Services, run};
use serde_json::{Value, json};

use crate::parse;

const PROJECT: &str = r#"{
    "parameters": [{"name": "Server", "value": "dev"}],
    "packages": [
        {"name": "Runs", "variables": [{"name": "N", "value": 1}],
         "tasks": [{"name": "Add", "type": "expression", "expression": "@N = @N + 1"}]},
        {"name": "Idle", "variables": [{"name": "M", "value": 5}, {"name": "Twice", "expression": "@M * 2"}]}],
    "scenarios": [{"name": "set", "variables": {"$Project::Server": "live", "N": 10, "M": 6}}]}"#;

#[test]
fn a_package_that_is_not_loaded_keeps_its_starting_values_and_no_run_changes_the_next() {
    let document = parse(PROJECT);
    let plan = Rc::new(Plan::new(document.project.clone(), &Services::default()));
    let values = |scenario| {
        let report = Report::of(run(&plan, &document.setup(scenario).unwrap().scenario));
        report.variables.into_iter().map(|(_, value)| value).collect::<Value>()
    };
    assert_eq!(values(Some("set")), json!(["live", 11, 6, null]));
    assert_eq!(values(None), json!(["dev", 2, 5, null]));
}
