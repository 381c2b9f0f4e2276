use precedent_types::gesture::TextEdit;
use serde_json::json;

use super::{Entry, Json, Node, patch, print};

fn changes(json: &Json) -> (String, Vec<TextEdit>) {
    let written = json.write();
    let edits = written.edits(json.source);
    (written.text, edits)
}

fn changed(text: &str, change: impl FnOnce(&mut Node)) -> String {
    let mut json = Json::parse(text).unwrap();
    change(&mut json.root);
    let (new, edits) = changes(&json);
    assert_eq!(patch(text, &edits), new);
    assert_eq!(Json::parse(&new).unwrap().root.to_value(), json.root.to_value());
    new
}

fn item(value: serde_json::Value) -> Entry {
    Entry::new(None, value.into())
}

#[test]
fn an_unchanged_tree_gives_no_edits() {
    let text = "\u{feff}// a\r\n{ // b\r\n\t\"é\" /* c, */ : [ 1.50 /* d\n */ , {} ,], // e\r\n \"f\":[\n] } /* g */";
    assert_eq!(changes(&Json::parse(text).unwrap()), (text.to_owned(), Vec::new()));
}

#[test]
fn an_addition_follows_its_neighbours() {
    let push = |root: &mut Node| root.push(item(json!({"a": 1})));
    assert_eq!(changed("[]", push), r#"[{ "a": 1 }]"#);
    assert_eq!(changed("[1, 2]", push), r#"[1, 2, { "a": 1 }]"#);
    assert_eq!(changed("[\r\n\t1 // one\r\n]", push), "[\r\n\t1, // one\r\n\t{ \"a\": 1 }\r\n]");
    assert_eq!(changed("[\n    1,\n]", push), "[\n    1,\n    { \"a\": 1 },\n]");
    assert_eq!(changed("[\n  // none\n]", push), "[\n  { \"a\": 1 }\n  // none\n]");
    assert_eq!(changed("[1]", |root| root.insert(0, item(json!(0)))), "[0, 1]");
}

#[test]
fn a_line_that_grows_too_long_is_broken() {
    let long = "x".repeat(70);
    let new = changed(&format!("[\"{long}\"]"), |root| root.push(item(json!(long))));
    assert_eq!(new, format!("[\n  \"{long}\",\n  \"{long}\"\n]"));
}

#[test]
fn a_deletion_leaves_the_comments_around_it() {
    let text = "{\n  // a\n  \"a\": 1, // beside\n  \"b\": 2 // last\n}";
    assert_eq!(changed(text, |root| root.remove("a")), "{\n  // a\n  // beside\n  \"b\": 2 // last\n}");
    assert_eq!(changed(text, |root| root.remove("b")), "{\n  // a\n  \"a\": 1 // beside\n  // last\n}");
    assert_eq!(changed("[1, 2]", |root| root.assign(json!([2]))), "[2]");
    assert_eq!(changed("{\n  \"a\": 1\n}", |root| root.remove("a")), "{}");
}

#[test]
fn what_moves_is_indented_anew_and_keeps_its_comments() {
    let text = "[\n  // mine\n  {\n    \"a\": 1 // in\n  },\n  []\n]";
    let new = changed(text, |root| {
        let taken = root.extract(&mut |entry| entry.value.is_list());
        taken.into_iter().for_each(|entry| root.entries_mut()[0].value.push(entry));
    });
    assert_eq!(new, "[\n  [\n    // mine\n    {\n      \"a\": 1 // in\n    }\n  ]\n]");
}

#[test]
fn edits_are_small() {
    let mut json = Json::parse(r#"{ "a": "één", "b": 1, "c": [1, 2] }"#).unwrap();
    json.root.assign(json!({"a": "èén", "b": 1, "c": [1, 3]}));
    let inserts: Vec<_> = changes(&json).1.into_iter().map(|edit| edit.insert).collect();
    assert_eq!(inserts, ["è", "3"]);
}

#[test]
fn printing_keeps_short_things_on_one_line() {
    let value = json!({"packages": [{"name": "P", "tasks": [{"name": "A"}, {"name": "S", "script": ["a;", "b;"]}]}]});
    let expected = r#"{
  "packages": [
    {
      "name": "P",
      "tasks": [
        { "name": "A" },
        {
          "name": "S",
          "script": [
            "a;",
            "b;"
          ]
        }
      ]
    }
  ]
}
"#;
    assert_eq!(print(&value), expected);
}

#[test]
fn a_list_that_is_not_parsed_changes_no_edit() {
    let texts = [
        "{\"p\": [1], \"s\": [2]}",
        "{ \"p\": [\n    1,\n    { \"é\": 2 }\n  ], \"s\": [] }",
        "{\r\n\t\"s\": [2], // two\r\n\t\"p\": [\r\n\t\t1\r\n\t] /* end */\r\n}\r\n",
    ];
    for text in texts {
        let start = text.find("\"p\": ").unwrap() + 5;
        let list = start..start + text[start..].find(']').unwrap() + 1;
        let changed = |mut json: Json| {
            json.root.get_mut("s").unwrap().push(item(json!({ "long": ["x".repeat(60), "y".repeat(60)] })));
            json.root.push(Entry::new(Some("new"), json!([3]).into()));
            changes(&json)
        };
        assert_eq!(changed(Json::parse_around(text, &[list]).unwrap()), changed(Json::parse(text).unwrap()));
    }
}

#[test]
fn items_that_are_not_parsed_change_no_edit_between_them() {
    let text = "[\n  {\n    \"é\": 1\n  }, // one\n  {\n    \"a\": [2]\n  },{\"b\": 3},\n  { \"c\": 4 }\n]";
    let items = text.match_indices('{').zip(text.match_indices('}')).map(|((start, _), (end, _))| start..end + 1);
    for edited in 0..4 {
        let mut skipped: Vec<_> = items.clone().collect();
        skipped.remove(edited);
        let changed = |mut json: Json| {
            json.root.entries_mut()[edited].value.push(Entry::new(Some("new"), json!([5, 6]).into()));
            changes(&json)
        };
        assert_eq!(changed(Json::parse_around(text, &skipped).unwrap()), changed(Json::parse(text).unwrap()));
    }
}
