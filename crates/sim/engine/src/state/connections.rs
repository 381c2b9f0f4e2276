//! The connection strings that a configuration, a checkpoint or a script has set.

use std::rc::Rc;

use precedent_document::{ConnectionId, Project};

#[derive(Default)]
pub(crate) struct ConnectionStrings(Vec<(ConnectionId, Rc<str>)>);

impl ConnectionStrings {
    /// The string that was set, or else the one that is written.
    pub fn get(&self, project: &Project, connection: ConnectionId) -> Rc<str> {
        let set = self.0.iter().find(|(id, _)| *id == connection);
        set.map_or(&project[connection].connection_string.text, |(_, string)| string).clone()
    }

    pub fn set(&mut self, connection: ConnectionId, string: Rc<str>) {
        self.0.retain(|(id, _)| *id != connection);
        self.0.push((connection, string));
    }

    /// Those that were set, with the names of their connections.
    pub fn by_name(&self, project: &Project) -> Vec<(String, String)> {
        self.0.iter().map(|(id, string)| (project[*id].name.to_string(), string.to_string())).collect()
    }
}

/// A connection string in which the setting known by one of `keys` has this value.
pub(crate) fn with_setting(string: &str, keys: &[&str], value: &str) -> String {
    let mut changed = String::with_capacity(string.len() + value.len());
    let mut found = false;
    for pair in string.split_terminator(';') {
        match pair.split_once('=') {
            Some((key, _)) if keys.iter().any(|known| known.eq_ignore_ascii_case(key.trim())) => {
                found = true;
                changed.extend([key, "=", value, ";"]);
            }
            _ => changed.extend([pair, ";"]),
        }
    }
    if !found {
        changed.extend([keys[0], "=", value, ";"]);
    }
    changed
}
