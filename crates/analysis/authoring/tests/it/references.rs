//! Find references.

use expect_test::expect;
use precedent_authoring::completion::references::{Subject, Usage, find};
use precedent_authoring::{apply, patch};
use precedent_document::Document;
use precedent_testkit::documents_in;
use precedent_types::gesture::Gesture;

use crate::Page;

const PROJECT: &str = r#"{
  "parameters": [{ "name": "Region", "value": "north" }],
  "connections": [{ "name": "Db", "type": "OLEDB", "expressions": { "ServerName": "@[$Project::Region]" } }],
  "packages": [{
    "name": "P",
    "variables": [{ "name": "N", "value": 0 }, { "name": "Twice", "expression": "@N * 2" }, { "name": "Idle" }],
    "connections": [{ "name": "Child file", "type": "file", "connectionString": "C:\\Child.dtsx" }],
    "configurations": [{ "name": "Env", "type": "environment", "source": "N", "target": "\\Package.Variables[User::N].Value" }],
    "tasks": [
      { "name": "Add", "type": "expression", "expression": ["@[User::N]", "= @N + 1"] },
      { "name": "Query", "type": "executeSql", "connection": "Db", "sql": "EXEC p ?, ? OUTPUT, ?",
        "parameters": ["N", { "variable": "User::N", "direction": "output" }, "Region"], "results": { "n": "N" } },
      { "name": "Code", "type": "script", "readWriteVariables": "Idle, N", "script": [
        "/* Dts.Variables[\"N\"].Value = 1;",
        "   Dts.Variables[\"N\"].Value = 2; */",
        "if ((int)Dts.Variables[\"N\"].Value == 3)",
        "  Dts.Variables[\"User::N\"].Value = 4;",
        "Dts.Connections[\"Db\"].ConnectionString = \"\";"
      ] },
      { "name": "Each", "type": "foreachLoop", "mappings": ["N"] },
      { "name": "Own", "type": "sequence", "variables": [{ "name": "N", "value": 1 }],
        "tasks": [{ "name": "Hidden", "type": "expression", "expression": "@N = 2" }] },
      { "name": "Flow", "writes": ["N"], "components": [
        { "name": "In", "connections": ["Db"], "parameters": ["$Project::Region"] },
        { "name": "Stamp", "expressions": { "Batch": "[Row Id] + @[User::N]" } },
        { "name": "Check", "language": "vb", "script": ["' Variables.N = 1", "If Variables.N = 2 Then Return"] },
        { "name": "Count", "writes": ["User::N"] }
      ] },
      { "name": "Call", "type": "executePackage", "package": "Child", "bindings": { "Given": "N" } },
      { "name": "By file", "type": "executePackage", "connection": "Child file" }
    ],
    "constraints": [{ "from": "Add", "to": "Query", "expression": "@N == 1" }]
  }, {
    "name": "Child",
    "parameters": [{ "name": "Given", "value": 0 }],
    "tasks": [{ "name": "Inherit", "expressions": { "Disable": "@[User::N] > @[$Package::Given]" } }]
  }],
  "scenarios": [{
    "name": "S", "variables": { "P@N": 5 }, "outcomes": { "Flow": { "set": { "N": 6 } } },
    "commandLine": "/Conn Db;Password=secret /Par $Project::Region;south", "expect": { "variables": { "P@N": 7 } }
  }]
}"#;

fn listed(text: &str, path: &str) -> String {
    let document = Document::parse(text).unwrap();
    let [subject] = Subject::named(&document.project, path)[..] else { panic!("{path} is not one thing") };
    let mut lines = String::new();
    for (heading, group) in find(&document, subject).groups() {
        lines += &format!("{heading}\n");
        for each in group {
            lines += format!("  {} | {} | {}", each.holder, each.place, each.excerpt).trim_end_matches([' ', '|']);
            lines += "\n";
        }
    }
    lines
}

#[test]
fn a_variable_is_followed_through_every_kind_of_place_and_not_where_another_hides_it() {
    expect![[r#"
        Set by
          P | Configuration Env: Target
          P/Add | Expression | @[User::N]
          P/Query | Parameter mapping 1
          P/Query | Result set n
          P/Code | Script, line 4 | Dts.Variables["User::N"].Value = 4;
          P/Each | Variable mapping 0
          P/Flow | Data Flow component Count: It would set it, but is not simulated
          Scenario S | Starting value
          Scenario S | Outcome
        Read by
          P@User::Twice | Expression | @N * 2
          P/Add | Expression | = @N + 1
          P/Query | Parameter mapping 0
          P/Code | Script, line 3 | if ((int)Dts.Variables["N"].Value == 3)
          P/Flow | Data Flow component Stamp: Expression for Batch | [Row Id] + @[User::N]
          P/Flow | Data Flow component Check: Script, line 2 | If Variables.N = 2 Then Return
          P/Call | Parameter binding Given
          P/Add=>Query | Expression | @N == 1
          Child/Inherit | Expression for Disable | @[User::N] > @[$Package::Given]
        Also named in
          Scenario S | Expectation
    "#]]
    .assert_eq(&listed(PROJECT, "P@User::N"));
}

#[test]
fn parameters_connections_and_packages_have_references() {
    let all =
        ["Region", "Given", "Twice", "Idle", "Db", "Child"].map(|name| format!("{name}:\n{}", listed(PROJECT, name)));
    expect![[r#"
        Region:
        Set by
          Scenario S | Command line
        Read by
          The project | Connection Db: Expression for ServerName | @[$Project::Region]
          P/Query | Parameter mapping 2
          P/Flow | Data Flow component In: Parameter mapping
        Given:
        Set by
          P/Call | Parameter binding Given
        Read by
          Child/Inherit | Expression for Disable | @[User::N] > @[$Package::Given]
        Twice:
        Set by
          P@User::Twice | Its expression | @N * 2
        Idle:
        Set by
          P/Code | ReadWriteVariables, so its script may set it
        Db:
        Set by
          $Project.Connections[Db] | Expression for ServerName | @[$Project::Region]
          P/Code | Script, line 5 | Dts.Connections["Db"].ConnectionString = "";
          Scenario S | Command line
        Used by
          P/Query | Connection
          P/Flow | Data Flow component In: Connection
        Child:
        Called by
          P/By file | Through the connection Child file
          P/Call | PackageName
        Also named in
          P | Connection Child file: ConnectionString
    "#]]
    .assert_eq(&all.concat());
}

#[test]
fn a_child_that_two_packages_call_reads_the_variable_of_each() {
    let caller = |name: &str| {
        format!(
            r#"{{"name": "{name}", "variables": [{{"name": "V"}}],
            "tasks": [{{"name": "Call", "type": "executePackage", "package": "Child"}}]}}"#
        )
    };
    let child = r#"{"name": "Child", "tasks": [{"name": "Set", "type": "expression", "expression": "@V = 1"}]}"#;
    let text = format!(r#"{{"packages": [{}, {}, {child}]}}"#, caller("A"), caller("B"));
    for path in ["A@User::V", "B@User::V"] {
        assert_eq!(listed(&text, path), "Set by\n  Child/Set | Expression | @V = 1\n");
    }
}

#[test]
fn a_name_that_is_made_in_a_run_is_said_to_be_unknown() {
    let text = r#"{"packages": [{
        "name": "P", "variables": [{"name": "Listed", "value": ""}, {"name": "Other", "value": ""}],
        "connections": [{"name": "Db", "type": "OLEDB"}],
        "configurations": [{"name": "Site", "type": "xmlFile", "source": "site.dtsConfig"}],
        "tasks": [
          {"name": "Code", "type": "script", "readOnlyVariables": ["Listed"],
           "script": ["// Dts.Connections[n]", "var v = Dts.Variables[\"List\" + \"ed\"];", "var c = Dts.Connections[0];"]},
          {"name": "Query", "type": "executeSql", "expressions": {"Connection": "\"D\" + \"b\""}},
          {"name": "Call", "type": "executePackage", "expressions": {"PackageName": "\"Q\""}}
        ]}, {"name": "Q", "variables": [{"name": "Apart"}]}]}"#;
    let all = ["Listed", "Other", "Apart", "Db", "Q"].map(|name| format!("{name}:\n{}", listed(text, name)));
    expect![[r#"
        Listed:
        Read by
          P/Code | ReadOnlyVariables
        Cannot be known before a run
          P | Configuration Site sets whatever its file names
          P/Code | Its script works out a name as it runs, first on line 2
          P/Call | An expression chooses the package that it calls, which can use this variable
        Other:
        Cannot be known before a run
          P | Configuration Site sets whatever its file names
          P/Call | An expression chooses the package that it calls, which can use this variable
        Apart:
        Db:
        Cannot be known before a run
          P | Configuration Site sets whatever its file names
          P/Code | Its script works out a name as it runs, first on line 3
          P/Query | An expression gives the name in Connection
        Q:
        Cannot be known before a run
          P/Call | An expression chooses the package that it calls
    "#]]
    .assert_eq(&all.concat());
}

#[test]
fn a_rename_follows_a_variable_into_a_data_flow() {
    let mut page = Page::new(PROJECT);
    page.does(Gesture::Rename { path: "P@User::N".into(), to: "Rows".into() });
    for renamed in ["[Row Id] + @[User::Rows]", "If Variables.Rows = 2", r#""writes": ["User::Rows"]"#] {
        assert!(page.text.contains(renamed), "{renamed}\n{}", page.text);
    }
}

#[test]
fn an_ambiguous_name_reads_nothing() {
    let text = r#"{"packages": [{"name": "P", "variables": [{"name": "V"}, {"name": "V", "namespace": "Own"}],
        "tasks": [{"name": "T", "expressions": {"Disable": "@V == 1"}}]}]}"#;
    assert_eq!(listed(text, "P@Own::V"), "Also named in\n  P/T | Expression for Disable | @V == 1\n");
}

#[test]
fn a_rename_follows_the_names_in_par_and_conn() {
    let mut page = Page::new(
        r#"{"packages": [{"name": "P", "parameters": [{"name": "Size", "value": 1}],
          "connections": [{"name": "a\\b", "type": "OLEDB"}]}],
          "scenarios": [{"name": "S", "commandLine": "/Parameter Size(Int32);5 -CONN \"a\\b\";x /Par $Package::Size;6"}]}"#,
    );
    page.does(crate::rename("P@$Package::Size", "Rows"));
    page.does(crate::set("P", "connections.0.name", "New db".into()));
    let expected = r#""/Parameter Rows(Int32);5 -CONN \"New db\";x /Par $Package::Rows;6""#;
    assert!(page.text.contains(expected), "{}", page.text);
}

#[test]
fn a_locked_variable_and_a_stand_ins_connection_are_told_apart_from_mere_names() {
    let text = r#"{"packages": [{"name": "P", "variables": [{"name": "V"}], "connections": [{"name": "Send", "type": "file"}],
        "tasks": [
          {"name": "Code", "type": "script", "script": ["x = vars[\"V\"].Value;", "vars[\"V\"].Value = 1;", "Log(\"User::V\");"]},
          {"name": "Queue", "properties": {"Operation": "Send", "QueuePath": "Send"}}
        ]}]}"#;
    expect![[r#"
        Set by
          P/Code | Script, line 2 | vars["V"].Value = 1;
        Read by
          P/Code | Script, line 1 | x = vars["V"].Value;
        Also named in
          P/Code | Script, line 3 | Log("User::V");
        Used by
          P/Queue | QueuePath
    "#]]
    .assert_eq(&(listed(text, "V") + &listed(text, "Send")));
}

/// A reference that a rename misses would be lost, and one that the search misses would be edited unlisted.
#[test]
fn in_every_case_a_rename_edits_more_than_the_declaration_only_if_references_are_listed_and_keeps_them() {
    let mut renamed = 0;
    for (name, text) in ["config", "scripts", "variables"].map(|it| documents_in(&format!("tests/cases/{it}"))).concat()
    {
        let Ok(document) = Document::parse(&text) else { continue };
        for id in document.project.variable_ids().take(3) {
            // A rename rightly leaves an ambiguous name alone.
            let own = &document.project[id];
            if document.project.variables.iter().any(|other| other.name == own.name && other.namespace != own.namespace)
            {
                continue;
            }
            let rename = Gesture::Rename { path: document.project[id].path.to_string(), to: "Renamed".into() };
            let Ok((applied, _)) = apply(&document, None, &rename) else { continue };
            let places = |document: &Document| -> Vec<_> {
                let all = find(document, Subject::Variable(id)).references.into_iter();
                all.filter(|each| each.usage != Usage::Unknown).map(|each| each.usage).collect()
            };
            let before = places(&document);
            assert!(applied.edits.len() == 1 || !before.is_empty(), "{name}: {rename:?}");
            assert_eq!(places(&Document::parse(&patch(&text, &applied.edits)).unwrap()), before, "{name}: {rename:?}");
            renamed += 1;
        }
    }
    assert!(renamed > 50, "{renamed}");
}
