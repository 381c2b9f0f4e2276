//! The plain data that the analyses take and give, and that the page shows. It depends on no other crate of the
//! project, so the page can use it without linking the engine.
//!
//! ```
//! use precedent_types::Json;
//! use precedent_types::gesture::{Gesture, Input};
//!
//! // What the page sends when someone types `true` as a variable's value.
//! let flip = Gesture::Flip { input: Input::Variable("Load@User::Full".into()), value: Json::literal("true") };
//! let sent = serde_json::to_string(&flip).unwrap();
//! assert_eq!(serde_json::from_str::<Gesture>(&sent).unwrap(), flip);
//! ```

pub mod completion;
pub mod gesture;
pub mod import;
mod json;
pub mod link;
pub mod picture;
pub mod references;
pub mod why;

pub use json::Json;

/// The name of the package that a path lies in; none for a parameter of the project.
///
/// ```
/// use precedent_types::package_of;
///
/// let paths = ["P", "P/Load", "P:OnError", "P@User::N", "@$Project::Inbox"];
/// assert_eq!(paths.map(package_of), [Some("P"), Some("P"), Some("P"), Some("P"), None]);
/// ```
pub fn package_of(path: &str) -> Option<&str> {
    path.split(['/', ':', '@']).next().filter(|name| !name.is_empty())
}
