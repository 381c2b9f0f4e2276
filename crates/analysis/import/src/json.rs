//! Building and walking the document as JSON.

use std::collections::BTreeMap;

pub(crate) use precedent_authoring::json::plain::{list, text};
use precedent_document::dtexec::safe_name;
use precedent_document::limits::NAME_CHARS;
pub(crate) use serde_json::Value as Json;

/// An object that leaves out what is absent, empty or at its default.
#[derive(Default)]
pub(crate) struct Fields(serde_json::Map<String, Json>);

impl Fields {
    pub fn named(name: &str) -> Self {
        let mut fields = Self::default();
        fields.set("name", name);
        fields
    }

    /// Writes the value even if it is empty.
    pub fn keep(&mut self, key: &str, value: impl Into<Json>) {
        self.0.insert(key.to_owned(), value.into());
    }

    pub fn set(&mut self, key: &str, value: impl Into<Json>) {
        match value.into() {
            Json::Null | Json::Bool(false) => {}
            Json::String(text) if text.is_empty() => {}
            Json::Array(items) if items.is_empty() => {}
            Json::Object(fields) if fields.is_empty() => {}
            value => self.keep(key, value),
        }
    }

    pub fn unless<T: Into<Json> + PartialEq>(&mut self, key: &str, value: Option<T>, default: T) {
        if let Some(value) = value.filter(|value| *value != default) {
            self.keep(key, value);
        }
    }

    pub fn get(&self, key: &str) -> Option<&Json> {
        self.0.get(key)
    }
}

impl From<Fields> for Json {
    fn from(fields: Fields) -> Self {
        Self::Object(fields.0)
    }
}

/// Hands out names that a document accepts, each once whatever its letter case.
#[derive(Default)]
pub(crate) struct Names(BTreeMap<String, usize>);

impl Names {
    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(&safe_name(name).to_lowercase())
    }

    pub fn take(&mut self, wanted: &str) -> String {
        let base: String = safe_name(wanted).replace(char::is_control, " ").chars().take(NAME_CHARS - 10).collect();
        let base = if base.trim().is_empty() { "Unnamed" } else { base.trim() };
        let mut name = base.to_owned();
        while self.0.contains_key(&name.to_lowercase()) {
            let uses = self.0.entry(base.to_lowercase()).or_insert(1);
            *uses += 1;
            name = format!("{base} ({uses})");
        }
        self.0.insert(name.to_lowercase(), 1);
        name
    }
}

pub(crate) fn entries<'a>(object: &'a Json, key: &str) -> impl Iterator<Item = (&'a String, &'a Json)> + use<'a> {
    object[key].as_object().into_iter().flatten()
}

/// Calls `visit` for each package, container, task and handler, with its path and its scopes, itself last.
pub(crate) fn each_node<'a>(document: &'a Json, visit: &mut dyn FnMut(&str, &[&'a Json])) {
    for package in list(document, "packages") {
        each_node_in(package, visit);
    }
}

pub(crate) fn each_node_in<'a>(package: &'a Json, visit: &mut dyn FnMut(&str, &[&'a Json])) {
    fn descend<'a>(node: &'a Json, path: &str, scopes: &mut Vec<&'a Json>, visit: &mut dyn FnMut(&str, &[&'a Json])) {
        scopes.push(node);
        visit(path, scopes);
        for task in list(node, "tasks") {
            descend(task, &format!("{path}/{}", text(task, "name")), scopes, visit);
        }
        for (event, handler) in entries(node, "handlers") {
            descend(handler, &format!("{path}:{event}"), scopes, visit);
        }
        scopes.pop();
    }
    descend(package, text(package, "name"), &mut Vec::new(), visit);
}

/// Calls `visit` for each string in `json`, with the key that it stands under.
pub(crate) fn each_string<'a>(json: &'a Json, key: &str, visit: &mut dyn FnMut(&str, &'a str)) {
    match json {
        Json::String(text) => visit(key, text),
        Json::Array(items) => items.iter().for_each(|item| each_string(item, key, visit)),
        Json::Object(fields) => fields.iter().for_each(|(key, value)| each_string(value, key, visit)),
        _ => {}
    }
}

/// An expression of the document.
pub(crate) struct Site<'a> {
    /// The property, variable or key that it gives a value to.
    pub gives: &'a str,
    pub text: &'a str,
    /// The variable, when it is one's.
    pub variable: Option<&'a Json>,
}

/// The expressions whose names resolve from `node`, which may also be the document.
pub(crate) fn expressions(node: &Json) -> Vec<Site<'_>> {
    let site = |gives, text| Site { gives, text, variable: None };
    let mut sites: Vec<Site> = ["init", "eval", "assign", "expression"].map(|key| site(key, text(node, key))).into();
    for owner in [node, &node["enumerator"]].into_iter().chain(list(node, "connections")) {
        sites.extend(entries(owner, "expressions").map(|(key, value)| site(key, value.as_str().unwrap_or_default())));
    }
    sites.extend(list(node, "constraints").iter().map(|constraint| site("eval", text(constraint, "expression"))));
    sites.extend(list(node, "variables").iter().map(|variable| Site {
        gives: text(variable, "name"),
        text: text(variable, "expression"),
        variable: Some(variable),
    }));
    sites.retain(|site| !site.text.is_empty());
    sites
}
