//! Scenario files, which keep a project's scenarios and the setups of its connections apart from its packages.
//!
//! [`join`] puts a file's content into a document, and [`extract`] takes it out again.
//!
//! ```
//! use precedent_authoring::scenario_file::join;
//! use precedent_document::Document;
//!
//! let document = r#"{ "packages": [{ "name": "Load", "tasks": [{ "name": "Copy" }] }] }"#;
//! let file = r#"{ "scenarios": [{ "name": "bad night", "outcomes": { "Copy": "failure" } }] }"#;
//! let joined = join(document, file, &[]).unwrap();
//! assert!(Document::parse(&joined.text).unwrap().scenario("bad night").is_ok());
//! ```

mod extract;
mod gone;
mod join;
mod setups;

use precedent_document::keys::{KeyKind, Refers, Shape, document, scenario};

pub use extract::{WhatIfs, extract};
pub(crate) use gone::expect_marked;
pub use gone::{is_misfit, join_what_fits, mark_gone};
pub use join::{Joined, Origin, join};

use crate::json::{Entry, Json, Node};

/// The name of the importer's scenario in which the packages find their own configuration files.
pub const CONFIGURED: &str = "With configuration files";
/// The description of each scenario that the importer makes. A scenario file leaves those out, to get the current ones.
pub const FROM_THE_PROJECT: &str = "Made from the project's files.";

/// Whether the text has scenarios or setups, and no packages of its own.
pub fn is_scenario_file(text: &str) -> bool {
    Json::parse(text).is_some_and(|json| {
        json.root.get(document::PACKAGES.name).is_none() && json.root.get(document::SCENARIOS.name).is_some()
    })
}

/// The name by which a document knows the scenario at that index of its list.
fn name_of(scenario: &Node, index: usize) -> String {
    scenario.text(scenario::NAME.name).map_or_else(|| format!("Scenario {}", index + 1), str::to_owned)
}

/// The members by which a scenario takes over something of another.
fn references(scenario: &Node) -> impl Iterator<Item = &Entry> {
    let is_reference =
        |key: &str| Shape::Scenario.key(key).is_some_and(|key| key.kind == KeyKind::Name(Refers::Scenario));
    scenario.entries().iter().filter(move |entry| is_reference(entry.key()))
}

/// The configuration files that came with the packages of an imported document.
fn configuration_files(root: &Node) -> &[Entry] {
    let mut scenarios = root.under(document::SCENARIOS.name).iter().map(|entry| &entry.value);
    let configured = scenarios.find(|each| each.text(scenario::NAME.name) == Some(CONFIGURED));
    configured.map_or(&[], |configured| configured.under(scenario::FILES.name))
}
