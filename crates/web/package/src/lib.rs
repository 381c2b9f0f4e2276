//! The functions of the npm package, which `main.rs` exports to JavaScript. Options and results are JSON.
//!
//! ```
//! let sum = precedent_package::evaluate("@N + 1", r#"{ "variables": { "N": 2 } }"#)?;
//! assert_eq!(sum, r#"{"value":3,"type":"DT_I4"}"#);
//! # Ok::<(), String>(())
//! ```

use precedent_base::{Problem, TextIndex};
use precedent_document::{Document, Scenario};
use precedent_engine::{Report, Services};
use precedent_expr::{Locale, Value, VariableType};
use precedent_layout::Outline;
use precedent_types::picture::LayoutOptions;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, json};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RunOptions {
    scenario: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct EvaluateOptions {
    /// By `N`, `User::N` or, to give the type, `User::N(Int64)`.
    #[serde(default)]
    variables: Map<String, serde_json::Value>,
    now: Option<String>,
}

/// Runs a document and gives its report, or the problems that keep it from running.
pub fn run(text: &str, options: &str, services: &Services) -> Result<String, String> {
    let RunOptions { scenario } = read_options(options)?;
    let trace =
        Document::parse(text).and_then(|document| precedent_engine::simulate(&document, scenario.as_deref(), services));
    Ok(Report::of(trace.map_err(|problems| refusal(text, &problems))?).to_json())
}

/// Lists a document's problems, without running it.
pub fn check(text: &str, services: &Services) -> String {
    let problems = match Document::parse(text) {
        Ok(document) => precedent_engine::review(&document, services),
        Err(problems) => problems,
    };
    let index = TextIndex::new(text);
    to_json(&problems.iter().map(|problem| problem.to_json(&index)).collect::<serde_json::Value>())
}

/// Gives the places of a document's boxes and the routes of its constraints.
pub fn layout(text: &str) -> Result<String, String> {
    let document = Document::parse(text).map_err(|problems| refusal(text, &problems))?;
    Ok(to_json(&Outline::of(&document.project, &LayoutOptions::default()).layout()))
}

/// `{"value", "type"}`, or `{"error"}` for a faulty expression.
pub fn evaluate(expression: &str, options: &str) -> Result<String, String> {
    let EvaluateOptions { variables, now } = read_options(options)?;
    let variables: Vec<_> = variables.iter().map(|(key, json)| variable(key, json)).collect::<Result<_, _>>()?;
    let now = now.map_or(Ok(Scenario::DEFAULT_NOW), |now| precedent_expr::parse_date_time(&now));
    let now = now.map_err(|error| format!("now: {error}"))?;
    Ok(to_json(&match precedent_expr::evaluate(expression, &variables, now, Locale::EN_US) {
        Ok(result) => result.to_json(),
        Err(error) => json!({ "error": error.to_string() }),
    }))
}

fn variable(key: &str, json: &serde_json::Value) -> Result<(String, Value), String> {
    let (name, ty) = precedent_document::dtexec::split_type(key);
    let ty = ty.map(|ty| VariableType::parse(ty).ok_or_else(|| format!("{key}: no such type"))).transpose()?;
    Ok((name.to_owned(), Value::from_json(json, ty).map_err(|error| format!("{key}: {error}"))?))
}

fn read_options<T: DeserializeOwned>(options: &str) -> Result<T, String> {
    serde_json::from_str(options).map_err(|error| format!("options: {error}"))
}

fn to_json(result: &impl Serialize) -> String {
    serde_json::to_string(result).expect("a result is plain data")
}

/// One line for each problem.
fn refusal(text: &str, problems: &[Problem]) -> String {
    let index = TextIndex::new(text);
    let line = |problem: &Problem| {
        let at = index.position(problem.span.start);
        format!("{}:{}: {problem}", at.line, at.column)
    };
    problems.iter().map(line).collect::<Vec<_>>().join("\n")
}
