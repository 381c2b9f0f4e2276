//! Any sequence of gestures leaves a well-formed document with its comments, and can be undone byte for byte.

use precedent_authoring::{apply, patch};
use precedent_document::{Document, EventKind, TaskType, Thing};
use precedent_testkit::seeded;
use precedent_types::gesture::{Gesture, Input, TextEdit};
use proptest::prelude::*;
use serde_json::json;

use crate::{PROJECT, add, connect, rename, set, unset};

const NAMES: [&str; 8] = ["Copy", "Load", "N", "Task 1", "Größe \"x\"", "a.b", "OnError", "Work"];
pub const KINDS: usize = 30;

pub fn gesture(document: &Document, clipboard: &str, [kind, a, b, c]: [usize; 4]) -> Gesture {
    let project = &*document.project;
    let pick = |wanted: &dyn Fn(Thing) -> bool, n: usize| {
        let all: Vec<_> = project.things().filter(|&thing| wanted(thing)).collect();
        all.get(n % all.len().max(1)).map_or("nothing".to_owned(), |&thing| project.path(thing).to_string())
    };
    let node_where = |wanted: &dyn Fn(&precedent_document::Node) -> bool, n| {
        pick(&|thing| matches!(thing, Thing::Node(id) if wanted(&project[id])), n)
    };
    let node = |n| node_where(&|_| true, n);
    let child = |n| node_where(&|node| node.parent.is_some() && !node.is_handler(), n);
    let task = |n| node_where(&|node| node.is_task(), n);
    let container = |n| node_where(&|node| !node.is_task(), n);
    let variable = |n| pick(&|thing| matches!(thing, Thing::Variable(_)), n);
    let constraint = |n| pick(&|thing| matches!(thing, Thing::Constraint(_)), n);
    let parent = project.find_node(&child(a)).ok().and_then(|id| project[id].parent);
    let sibling = |n| node_where(&|node| node.parent == parent && !node.is_handler(), n);
    let group = vec![child(a), sibling(c)];
    let name = NAMES[c % NAMES.len()];
    let scenario = document.scenarios.get(a % 3).map_or(String::new(), |scenario| scenario.name.to_string());
    let position = (b % 2 == 0).then_some([b as i32, c as i32]);
    match kind {
        0 | 1 => add(&container(a), TaskType::ALL[b % TaskType::ALL.len()].as_str()),
        2 | 3 => connect(&child(a), &sibling(b)),
        4 => rename(&node(a), name),
        5 => rename(&variable(a), &format!("{}{name}", ["", "Audit::"][b % 2])),
        6 => Gesture::Delete(vec![pick(&|_| true, a)]),
        7 => Gesture::Move { paths: group, parent: container(b), position },
        8 => Gesture::Wrap(group),
        9 => Gesture::Copy(group),
        10 => Gesture::Cut(group),
        11 | 12 => Gesture::Paste { parent: container(a), text: clipboard.to_owned(), position },
        13 => Gesture::AddHandler { owner: node(a), event: EventKind::ALL[b % 3].to_string() },
        14 => Gesture::AddPackage { name: Some(name.into()), calls: position.map(|_| node(a)) },
        15 => Gesture::AddVariable { scope: node(a), name: Some(name.into()), value: Some(json!(b).into()) },
        16 => Gesture::Retype { path: variable(a), to: ["String", "Boolean", "DateTime", "Object"][b % 4].into() },
        17 => Gesture::MoveVariable { path: variable(a), scope: node(b) },
        18 => Gesture::SetDisabled { paths: group, disabled: position.is_some() },
        19 => Gesture::Many(vec![Gesture::Place(vec![(child(a), [1, 2])]), Gesture::AutoLayout(container(b))]),
        20 => set(&constraint(a), "expression", json!("@N > 1")),
        21 => unset(&pick(&|_| true, a), ["position", "description", "expressions.Disable", "disabled"][b % 4]),
        22 => set(&node(a), ["description", "expressions.Description"][b % 2], json!("\"one\"\n+ \"two\"")),
        23 => set(&child(a), "type", json!(TaskType::ALL[b % TaskType::ALL.len()].as_str())),
        24 => Gesture::Flip { input: Input::Outcome(task(a)), value: json!(["failure", "run"][b % 2]).into() },
        25 => Gesture::Flip { input: Input::Variable(variable(a)), value: json!(b % 2).into() },
        26 => Gesture::Flip {
            input: Input::Property { path: node(a), key: "disabled".into() },
            value: json!(b % 2 == 0).into(),
        },
        27 => Gesture::Answer { task: task(a), answer: "yes".into(), at_ms: Some(b as u64), nth: None },
        28 => Gesture::RenameScenario { name: scenario, to: name.into() },
        _ => [Gesture::ResetAll, Gesture::RunAfter, Gesture::DeleteScenario(scenario)][b % 3].clone(),
    }
}

/// The comments of the text, other than those inside what the gesture deletes.
fn surviving_comments(document: &Document, gesture: &Gesture) -> Vec<String> {
    let project = &document.project;
    let deleted: Vec<_> = match gesture {
        Gesture::Delete(paths) | Gesture::Cut(paths) => {
            paths.iter().map(|path| project.span(project.find(path).unwrap())).collect()
        }
        Gesture::DeleteScenario(name) => vec![document.scenario(name).unwrap().span],
        // A new type drops the keys that it does not have.
        Gesture::Set { path, keys, .. } if keys[..] == ["type".into()] => {
            vec![project.span(project.find(path).unwrap())]
        }
        _ => Vec::new(),
    };
    let starts = document.text.match_indices("// c").chain(document.text.match_indices("/* c"));
    let outside = starts.filter(|(at, _)| !deleted.iter().any(|span| span.contains(*at)));
    let comment = |at: usize| {
        document.text[at..]
            .split_inclusive(['\r', '\n', '*'])
            .take(1 + usize::from(document.text[at..].starts_with("/*")))
            .collect()
    };
    outside.map(|(at, _)| comment(at)).collect()
}

fn inverse(text: &str, edits: &[TextEdit]) -> Vec<TextEdit> {
    let mut added = 0;
    let mut removed = 0;
    let undo = |edit: &TextEdit| {
        let from = edit.from + added - removed;
        added += edit.insert.len();
        removed = removed + edit.to - edit.from;
        TextEdit { from, to: from + edit.insert.len(), insert: text[edit.from..edit.to].to_owned() }
    };
    edits.iter().map(undo).collect()
}

fn layouts() -> [String; 4] {
    let bare: Vec<_> = PROJECT.lines().map(|line| line.split("// c").next().unwrap().trim()).collect();
    let trailing_commas = PROJECT.replace("}\n      ]", "},\n      ]").replace("}]", "},]");
    let windows = format!("\u{feff}{}", PROJECT.replace('\n', "\r\n").replace("  ", "\t"));
    [PROJECT.to_owned(), windows, trailing_commas, bare.concat()]
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn any_sequence_is_safe_and_can_be_undone(
        layout in 0..4usize,
        steps in prop::collection::vec([0..KINDS, 0..64usize, 0..64usize, 0..64usize], 1..20),
    ) {
        let original = layouts()[layout].clone();
        let mut document = Document::parse(&original).unwrap();
        let mut scenario = Some("on".to_owned());
        let mut clipboard = r#"{"name":"Log"}"#.to_owned();
        let mut history = Vec::new();
        for step in steps {
            let gesture = gesture(&document, &clipboard, step);
            let (applied, edited) = match apply(&document, scenario.as_deref(), &gesture) {
                Ok(applied) => applied,
                Err(refusal) => {
                    // The last check, which reads the result, must not be what keeps the document whole.
                    let is_malformed = refusal.0.starts_with("That cannot be done") && !refusal.0.contains("nothing");
                    prop_assert!(!is_malformed, "{gesture:?}: {refusal:?}\n{}", document.text);
                    continue;
                }
            };
            let text = patch(&document.text, &applied.edits);
            prop_assert_eq!(&*edited.text, &text);
            for comment in surviving_comments(&document, &gesture) {
                prop_assert!(text.contains(&comment), "{gesture:?} lost {comment}\n{text}");
            }
            prop_assert!(layout != 1 || !text.replace("\r\n", "").contains(['\r', '\n']), "{gesture:?}\n{text:?}");
            history.push(inverse(&document.text, &applied.edits));
            document = Document::parse(&text).unwrap();
            prop_assert!(document.setup(applied.scenario.as_deref()).is_ok(), "{gesture:?}\n{text}");
            for path in applied.select.iter().flatten() {
                prop_assert!(document.project.at_path(path).is_some(), "{gesture:?} selects {path}");
            }
            scenario = applied.scenario;
            clipboard = applied.clipboard.unwrap_or(clipboard);
        }
        let undone = history.iter().rev().fold(document.text.to_string(), |text, edits| patch(&text, edits));
        prop_assert_eq!(undone, original);
    }
}
