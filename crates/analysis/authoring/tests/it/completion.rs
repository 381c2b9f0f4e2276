use expect_test::expect;
use precedent_authoring::completion::{complete, highlights};
use precedent_testkit::seeded;
use proptest::prelude::*;

const CURSOR: char = '¦';

/// The labels offered at the cursor.
fn labels(marked: &str) -> Vec<String> {
    let completions = complete(&marked.replace(CURSOR, ""), marked.find(CURSOR).unwrap());
    completions.into_iter().flat_map(|completions| completions.choices).map(|choice| choice.label).collect()
}

/// The text after taking the first choice.
fn accept(marked: &str) -> String {
    let mut text = marked.replace(CURSOR, "");
    let completions = complete(&text, marked.find(CURSOR).unwrap()).expect("something to complete");
    let choice = &completions.choices[0];
    text.replace_range(completions.span.range(), &format!("{}{CURSOR}{}", choice.before, choice.after));
    text
}

fn in_task(keys: &str) -> String {
    format!(
        r#"{{ "parameters": [{{ "name": "Env", "value": "test" }}], "connections": [{{ "name": "Shared", "type": "file" }}],
        "packages": [{{ "name": "P", "connections": [{{ "name": "Db", "type": "sqlite" }}],
          "variables": [{{ "name": "MyBool", "value": true }}, {{ "name": "Row count", "value": 0 }}, {{ "name": "Rows", "type": "Object" }}],
          "tasks": [{{ "name": "Other", "variables": [{{ "name": "Hidden" }}] }},
            {{ {keys} }}
          ] }}, {{ "name": "Child", "parameters": [{{ "name": "Batch", "value": 0 }}] }}] }}"#
    )
}

#[track_caller]
fn assert_accepts(typed: &str, result: &str) {
    assert_eq!(accept(&in_task(typed)), in_task(result));
}

fn in_scenario(keys: &str) -> String {
    format!(
        r#"{{ "scenarios": [{{ "name": "first" }}, {{ {keys} }}], "packages": [{{ "name": "P",
          "variables": [{{ "name": "N", "value": 1 }}], "handlers": {{ "OnError": {{ "tasks": [{{ "name": "Log" }}] }} }},
          "tasks": [{{ "name": "Each", "type": "foreachLoop", "variables": [{{ "name": "N" }}, {{ "name": "File" }}], "tasks": [{{ "name": "Log" }}] }},
            {{ "name": "Query", "type": "executeSql" }}],
          "constraints": [{{ "from": "Each", "to": "Query" }}] }}] }}"#
    )
}

#[test]
fn keys_follow_the_type_and_leave_out_what_is_there() {
    assert_eq!(
        labels(&in_task(r#""type": "executeSql", "sq¦""#)),
        ["sql", "sqlVariable", "sqlFile", "sqlConnection", "isQueryStoredProcedure"]
    );
    assert!(labels(&in_task(r#""sq¦""#)).is_empty());
    assert_eq!(labels(&in_task(r#""sq¦", "type": "executeSql", "sqlFile": "a""#)), ["isQueryStoredProcedure"]);
    assert_eq!(labels(&in_task("¦"))[..2], ["name", "type"]);
    assert_eq!(labels(&in_task(r#""name": "A", ¦"#))[0], "type");
    assert_eq!(labels(&in_task(r#""Logical¦""#)), ["join"]);
}

#[test]
fn a_key_comes_with_the_start_of_its_value() {
    assert_accepts(r#""na¦""#, r#""name": "¦""#);
    assert_accepts("na¦", r#""name": "¦""#);
    assert_accepts(r#""na¦"#, r#""name": "¦""#);
    assert_accepts(r#""hand¦" "name": "A""#, r#""handlers": { ¦ }, "name": "A""#);
    assert_accepts(r#""disa¦x": true"#, r#""disabled"¦: true"#);
    assert_accepts(r#""handlers": { "one¦" }"#, r#""handlers": { "OnError": { ¦ } }"#);
    assert_accepts(r#""expressions": { "Disab¦" }"#, r#""expressions": { "Disable": "¦" }"#);
}

#[test]
fn values() {
    assert_eq!(labels(&in_task(r#""join": "¦""#)), ["and", "or"]);
    assert_eq!(labels(&in_task(r#""disabled": ¦, "name": "A""#)), ["true", "false"]);
    assert_eq!(labels(&in_task(r#""outcome": ["failure", "r¦"]"#)), ["run", "failure"]);
    assert_accepts(r#""type": seq¦"#, r#""type": "sequence"¦"#);
    assert_accepts(r#""type": "seq¦, "name": "A""#, r#""type": "sequence"¦, "name": "A""#);
    assert_accepts(
        r#""type": "sequence", "constraints": [¦]"#,
        r#""type": "sequence", "constraints": [{ "from": "¦", "to": "" }]"#,
    );
}

#[test]
fn nothing_is_offered_where_nothing_fits() {
    for keys in [r#""name": "¦""#, r#""join": "and"¦"#, "/* ¦ */", r#""join": ¦ "and""#, r#""name": "A" ¦"#] {
        assert!(labels(&in_task(keys)).is_empty(), "{keys}");
    }
    assert!(labels("¦").is_empty());
}

#[test]
fn names() {
    let flow = r#""type": "sequence", "constraints": [{ "from": "A", "to": "¦" }], "tasks": [{ "name": "A" }, { "name": "B \"x\"" }]"#;
    assert_eq!(labels(&in_task(flow)), [r#"B "x""#]);
    assert_accepts(flow, &flow.replace(r#"¦""#, r#"B \"x\""¦"#));
    assert_eq!(labels(&in_task(r#""type": "executeSql", "connection": "¦""#)), ["Db", "Shared"]);
    assert_eq!(labels(&in_task(r#""type": "executePackage", "package": "¦""#)), ["P", "Child"]);
    assert_eq!(labels(&in_task(r#""type": "executePackage", "package": "Child.dtsx", "bindings": { ¦ }"#)), ["Batch"]);
    assert_eq!(
        labels(&in_task(r#""type": "foreachLoop", "mappings": [null, "row¦"]"#)),
        ["User::Row count", "User::Rows"]
    );
}

#[test]
fn names_are_found_past_an_unclosed_object() {
    let text =
        "{ \"packages\": [{ \"constraints\": [{ \"from\": \"¦\n], \"tasks\": [{ \"name\": \"A\",\n { \"name\": \"B\" }";
    assert_eq!(labels(text), ["A", "B"]);
}

#[test]
fn paths_in_scenarios() {
    assert_eq!(labels(&in_scenario(r#""outcomes": { ¦ }"#)), ["P:OnError/Log", "P/Each/Log", "Query"]);
    assert_eq!(labels(&in_scenario(r#""outcomes": { "Each/¦" }"#)), ["P/Each/Log"]);
    assert_eq!(labels(&in_scenario(r#""items": { ¦ }"#)), ["Each"]);
    assert_eq!(
        labels(&in_scenario(r#""variables": { ¦ }"#))[..4],
        ["P@User::N", "P/Each@User::N", "File", "System::PackageName"]
    );
    assert_eq!(labels(&in_scenario(r#""expect": { "handlers": [¦] }"#)), ["P:OnError"]);
    assert_eq!(labels(&in_scenario(r#""name": "second", "after": "¦""#)), ["first"]);
    assert_eq!(labels(&in_scenario(r#""properties": { "Each=>Query": { "ev¦" } }"#)), ["evaluation"]);
    assert_eq!(labels(&in_scenario(r#""properties": { "P:OnError": { "prop¦" } }"#)), ["propagate"]);
    assert_eq!(labels(&in_scenario(r#""outcomes": { "Each/Log": { "set": { "Fil¦" } } }"#)), ["User::File"]);
}

#[test]
fn expressions_see_the_variables_in_scope() {
    let offered = labels(&in_task(r#""type": "expression", "expression": "1 + @¦""#));
    assert_eq!(offered[..3], ["@MyBool", "@[User::Row count]", "@[$Project::Env]"]);
    let has = |offered: &[String], name| offered.iter().any(|label| label.contains(name));
    assert!(
        has(&offered, "TaskName") && !has(&offered, "Hidden") && !has(&offered, "Rows") && !has(&offered, "ErrorCode")
    );
    let in_handler = r#""handlers": { "OnError": { "constraints": [{ "expression": "@[Error¦" }] } }"#;
    assert_eq!(labels(&in_task(in_handler)), ["@[System::ErrorCode]", "@[System::ErrorDescription]"]);
}

#[test]
fn expressions_are_completed_in_place() {
    let check = |typed: &str, result: &str| {
        let keys = |expression| format!(r#""expressions": {{ "Disable": "{expression}" }}"#);
        assert_accepts(&keys(typed), &keys(result));
    };
    check(r#"\"é\\n\" == @my¦ && x"#, r#"\"é\\n\" == @MyBool¦ && x"#);
    check("!@[My¦]", "!@[User::MyBool]¦");
    check("@[User::M¦yOld] + 1", "@[User::MyBool]¦ + 1");
    check("upp¦", "UPPER(¦)");
    check("upp¦(x)", "UPPER¦(x)");
    check("getd¦", "GETDATE()¦");
    check("(dt_ws¦) 1", "(DT_WSTR, ¦) 1");
    check("dt_boo¦", "(DT_BOOL)¦");
    assert!(labels(&in_task(r#""expressions": { "Disable": "\"a ¦" }"#)).is_empty());
}

#[test]
fn highlights_reach_through_escapes_and_lines() {
    let text = r#"{ "title": "1 + 1", "packages": [{ "constraints": [{ "expression": "@A == \"\u00e9\" && TRUE" }],
        "tasks": [{ "type": "forLoop", "eval": ["LEN(", "(DT_I4) 2)"] }] }],
        "scenarios": [{ "properties": { "Loop": { "init": "@[User::I]"#;
    let shown: Vec<_> =
        highlights(text).iter().map(|token| format!("{:?}:{}", token.kind, &text[token.span.range()])).collect();
    expect![[r#"Variable:@A Operator:== String:\"\u00e9\" Operator:&& Boolean:TRUE Function:LEN Punctuation:( Punctuation:( Type:DT_I4 Punctuation:) Number:2 Punctuation:) Variable:@[User::I]"#]].assert_eq(&shown.join(" "));
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn any_edit_gives_spans_inside_the_text(
        cut in 0..700_usize,
        length in 0..12_usize,
        typed in r#"[\[\]{}:,"\\/*@ \né𝄞au]{0,4}"#,
        scenario: bool,
    ) {
        let mut text = match scenario {
            true => in_scenario(r#""properties": { "Each=>Query": { "expression": "@N == \"a\"" } }"#),
            false => in_task(r#""type": "forLoop", "eval": ["@[User::MyBool] &&", "LEN(\"\\n\") > 1"]"#),
        };
        let cut = cut % text.len();
        text.replace_range(cut..(cut + length).min(text.len()), &typed);
        let spans = (cut..=cut + typed.len()).filter_map(|offset| complete(&text, offset)).map(|completions| completions.span);
        for span in spans.chain(highlights(&text).into_iter().map(|token| token.span)) {
            prop_assert!(text.get(span.range()).is_some());
        }
    }
}

#[test]
fn what_a_scenario_adds_is_completed() {
    let added = r#""add": { "P": { "tasks": [{ "name": "Alert" }], "constraints": [{ "from": "Each", "to": "¦" }] } }"#;
    assert_eq!(labels(&in_scenario(added)), ["Alert", "Query"]);
    let named = r#""add": { "Each": { "tasks": [{ "name": "Alert" }] } }, "view": { "selected": ["Ale¦"] }"#;
    assert_eq!(labels(&in_scenario(named)), ["Alert"]);
    assert_eq!(labels(&in_scenario(r#""basedOn": "¦""#)), ["first"]);
    let in_scope =
        r#""add": { "Each": { "tasks": [{ "name": "E", "type": "expression", "expression": "@[User::Fi¦" }] } }"#;
    assert_eq!(labels(&in_scenario(in_scope)).len(), 1);
}

#[test]
fn a_list_that_is_cut_says_so_and_counts_only_what_it_could_offer() {
    let each = |count, write: fn(usize) -> String| (0..count).map(write).collect::<String>();
    let offered = |tasks, present, typed: &str| {
        let tasks = each(tasks, |n| format!(r#"{{ "name": "T{n}" }},"#));
        let outcomes = each(present, |n| format!(r#""T{n}": "failure","#));
        let before = format!(
            r#"{{ "packages": [{{ "name": "P", "tasks": [{tasks}] }}], "scenarios": [{{ "outcomes": {{ {outcomes} "{typed}"#
        );
        let found = complete(&format!(r#"{before}" }} }}] }}"#), before.len()).unwrap();
        (found.choices.len(), found.is_cut)
    };
    assert_eq!(offered(200, 0, ""), (200, false));
    assert_eq!(offered(201, 0, ""), (200, true));
    assert_eq!(offered(300, 0, "T29"), (11, false));
    assert_eq!(offered(300, 250, ""), (50, false));
}
