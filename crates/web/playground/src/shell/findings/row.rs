//! One group of findings: what it says, and where.

use std::collections::BTreeSet;
use std::rc::Rc;

use precedent_protocol::findings::{Target, Targets};
use precedent_protocol::import::is_ssis_file;
use precedent_protocol::project::package_of;
use precedent_ui::widgets::{Icon, sentence};
use precedent_ui::{Store, use_query, use_store};
use yew::prelude::*;

use super::fix_button;
use super::groups::{Group, Level, Message, Place};
use super::what_if::GroupWhatIf;
use crate::editor::{EditorHandle, use_editor};

const MAX_PLACES: usize = 200;

/// The tone and icon of a level.
pub fn look(level: Level) -> (&'static str, Icon) {
    match level {
        Level::Error => ("failure", Icon::ERROR),
        Level::Warning => ("warning", Icon::WARNING),
        Level::Note => ("neutral", Icon::INFO),
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub group: Rc<Group>,
}

#[component]
pub fn GroupRow(Props { group }: &Props) -> Html {
    let store = use_store();
    let editor = use_editor();
    // A row is reused for whichever group comes at its place in the list.
    let opened_for = use_state(|| None::<Message>);
    let is_open = opened_for.as_ref() == group.messages.first();
    let toggled = if is_open { None } else { group.messages.first().cloned() };
    let (tone, icon) = look(group.level);
    let places = &group.places;
    let listed = if is_open || places.len() == 1 { &places[..places.len().min(MAX_PLACES)] } else { &[] };
    // A problem has a line, and is at a path. A note of the import may be about anything.
    let noted: Vec<_> =
        listed.iter().filter(|place| place.line.is_none()).filter_map(|place| place.path.clone()).collect();
    let targets = use_query((!noted.is_empty()).then_some(Targets(noted))).unwrap_or_default();
    let listed: Html = listed.iter().map(|each| place(&store, &editor, each, &targets)).collect();
    html! {
        <li class={classes!("finding", tone)}>
            { icon.view() }
            <div>
                { for group.messages.iter().map(message) }
                if places.len() == 1 {
                    { listed }
                } else {
                    <button type="button" class="finding-open" aria-expanded={is_open.to_string()} onclick={move |_| opened_for.set(toggled.clone())}>
                        { Icon::CHEVRON_RIGHT.view() }{ extent(places) }
                    </button>
                    if is_open {
                        <GroupWhatIf paths={places.iter().filter_map(|place| place.path.clone()).collect::<Vec<_>>()} />
                        { listed }
                        if places.len() > MAX_PLACES {
                            <small>{ format!("and {} more", places.len() - MAX_PLACES) }</small>
                        }
                    }
                }
                { fix_button(&store, group.fixes.iter()) }
            </div>
        </li>
    }
}

fn message(Message { label, text, hint }: &Message) -> Html {
    html! {
        <p>
            if let Some(label) = label {
                <strong>{ label }{ (!text.is_empty()).then_some(": ") }</strong>
            }
            { sentence(text) }
            if let Some(hint) = hint {
                <small>{ sentence(hint) }</small>
            }
        </p>
    }
}

/// A button that goes to the thing, and one that goes to its line. What the document does not have is only named.
fn place(
    store: &Store,
    editor: &EditorHandle,
    Place { path, line, detail }: &Place,
    targets: &[(String, Target)],
) -> Html {
    let named = |path: &String| {
        let found = targets.iter().find(|(place, _)| place == path).map(|&(_, target)| target);
        let (verb, onclick) = match line.map(|_| Target::Path).or(found) {
            Some(Target::Path) => ("Select", store.on_select(path)),
            Some(Target::Connection(offset)) => ("Go to", editor.go_to(store, offset)),
            None => return html! { <span>{ path }</span> },
        };
        html! { <button type="button" title={format!("{verb} {path}")} {onclick}>{ name(path) }</button> }
    };
    html! {
        <div class="finding-place">
            { path.as_ref().map(named) }
            if let Some((line, offset)) = *line {
                <button type="button" class="finding-line" onclick={editor.go_to(store, offset)}>{ format!("line {line}") }</button>
            }
            if let Some(detail) = detail {
                <small>{ sentence(detail) }</small>
            }
        </div>
    }
}

/// Empty for a parameter of the project.
fn package(path: &str) -> &str {
    package_of(path).unwrap_or_default()
}

/// The package and the thing in it, without the containers between: "Sales › Copy rows".
fn name(path: &str) -> String {
    let package = package(path);
    let last = path[package.len()..].rsplit(['/', '@']).next().unwrap_or_default().trim_start_matches(':');
    let parts: Vec<_> = [package, last].into_iter().filter(|part| !part.is_empty()).collect();
    parts.join(" › ").replace("=>", " → ")
}

/// "45 places in 12 packages", or "3 places in Sales".
fn extent(places: &[Place]) -> String {
    let packages: Option<BTreeSet<_>> = places.iter().map(|place| place.path.as_deref().map(package)).collect();
    let packages: Vec<_> = packages.into_iter().flatten().collect();
    let is_inside =
        |place: &Place| place.path.as_deref().is_some_and(|path| package(path) != path && !is_ssis_file(path));
    let count = places.len();
    match packages[..] {
        _ if !places.iter().all(is_inside) || packages.contains(&"") => format!("{count} places"),
        [only] => format!("{count} places in {only}"),
        _ => format!("{count} places in {} packages", packages.len()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_is_named_by_its_package_and_its_own_name() {
        let paths = ["P", "P/Box/Load", "P:OnError", "P/Box/A=>B", "P/Box@User::N", "@$Project::Inbox", "Locked.dtsx"];
        let names = ["P", "P › Load", "P › OnError", "P › A → B", "P › User::N", "$Project::Inbox", "Locked.dtsx"];
        assert_eq!(paths.map(name), names);
    }
}
