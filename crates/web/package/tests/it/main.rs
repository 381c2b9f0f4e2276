//! Tests of the package's functions, without JavaScript.

use precedent_package as api;
use serde_json::{Value, json};

const BRANCH: &str = include_str!("../../../../../www/examples/01-branch-and-bubble.json");
const PROPAGATE: &str = include_str!("../../../../../www/examples/04-propagate.json");

fn parse(json: &str) -> Value {
    serde_json::from_str(json).unwrap()
}

#[test]
fn run_gives_the_report_of_a_scenario() {
    assert_eq!(parse(&api::run(PROPAGATE, "{}", &precedent_services::native()).unwrap())["result"], "failure");
    assert_eq!(
        parse(&api::run(PROPAGATE, r#"{"scenario":"Propagate off"}"#, &precedent_services::native()).unwrap())["result"],
        "success"
    );
    assert!(
        api::run(PROPAGATE, r#"{"scenario":"Propagate of"}"#, &precedent_services::native())
            .unwrap_err()
            .contains("Propagate off")
    );
    assert!(api::run(PROPAGATE, r#"{"senario":"x"}"#, &precedent_services::native()).unwrap_err().contains("senario"));
}

#[test]
fn check_gives_places() {
    assert_eq!(api::check(BRANCH, &precedent_services::native()), "[]");
    let problems = parse(&api::check("{\n \"pakages\": [] }", &precedent_services::native()));
    assert!(problems.as_array().unwrap().iter().any(|problem| problem["line"] == 2 && problem["column"] == 2));
}

#[test]
fn layout_gives_boxes_and_edges() {
    let picture = parse(&api::layout(BRANCH).unwrap());
    assert_eq!((&picture["boxes"][1]["path"], picture["edges"].as_array().unwrap().len()), (&json!("Load/Decide"), 2));
}

#[test]
fn evaluate_gives_a_value_or_an_error() {
    let evaluate = |expression, options| parse(&api::evaluate(expression, options).unwrap());
    assert_eq!(evaluate("@N + 1", r#"{"variables":{"N":2}}"#), json!({ "value": 3, "type": "DT_I4" }));
    assert_eq!(evaluate("@N", r#"{"variables":{"User::N(Int16)":2}}"#)["type"], "DT_I2");
    assert!(evaluate("1 / 0", "{}")["error"].is_string());
}
