//! Reading plain JSON values. What is absent, or of another kind than is asked for, reads as empty.

use serde_json::Value;

/// The string under this key.
pub fn text<'a>(object: &'a Value, key: &str) -> &'a str {
    object[key].as_str().unwrap_or_default()
}

/// The items of the list under this key.
pub fn list<'a>(object: &'a Value, key: &str) -> &'a [Value] {
    object[key].as_array().map_or(&[], Vec::as_slice)
}
