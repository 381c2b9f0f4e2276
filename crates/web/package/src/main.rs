//! The npm package's WebAssembly module.

use std::cell::RefCell;
use std::rc::Rc;

use js_sys::{JSON, Object};
use precedent_engine::{Service, Services};
use precedent_package as api;
use precedent_sqlite_web::{Driver, Web};
use wasm_bindgen::prelude::*;

thread_local! {
    static SERVICES: RefCell<Services> = RefCell::new(precedent_services::without_sql());
}

fn main() {
    console_error_panic_hook::set_once();
}

fn services() -> Services {
    SERVICES.with_borrow(Services::clone)
}

/// Runs a document, as written or in `options.scenario`, and gives the report. Throws if it is malformed.
#[wasm_bindgen]
pub fn run(text: &str, options: Option<Object>) -> Result<JsValue, JsValue> {
    to_js(api::run(text, &to_json(options)?, &services()))
}

/// Lists a document's problems without running it.
#[wasm_bindgen]
pub fn check(text: &str) -> Result<JsValue, JsValue> {
    JSON::parse(&api::check(text, &services()))
}

/// Lays a document out as boxes and constraints. Throws if it is malformed.
#[wasm_bindgen]
pub fn layout(text: &str) -> Result<JsValue, JsValue> {
    to_js(api::layout(text))
}

/// Evaluates an SSIS expression with `options.variables`.
#[wasm_bindgen]
pub fn evaluate(expression: &str, options: Option<Object>) -> Result<JsValue, JsValue> {
    to_js(api::evaluate(expression, &to_json(options)?))
}

/// Whether a document has needed SQLite, and not found it, since this was last asked.
#[wasm_bindgen(js_name = takeSqliteRequest)]
pub fn take_sqlite_request() -> bool {
    services().take_missed().contains(&Service::Sql)
}

/// Gives later calls SQLite.
#[wasm_bindgen(js_name = useSqlite)]
pub fn use_sqlite(driver: Driver) {
    SERVICES.set(precedent_services::with_sqlite(Rc::new(Web::new(driver))));
}

fn to_json(options: Option<Object>) -> Result<String, JsValue> {
    JSON::stringify(&options.unwrap_or_else(Object::new)).map(String::from)
}

/// Going through JSON makes each result the very object that the command prints.
fn to_js(result: Result<String, String>) -> Result<JsValue, JsValue> {
    JSON::parse(&result.map_err(|message| JsError::new(&message))?)
}
