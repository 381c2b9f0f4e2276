use chrono::NaiveDateTime;
use precedent_testkit::seeded;
use proptest::prelude::*;

use crate::dtexec::log::{self, Ending, Entry, Kind, Log};
use crate::dtexec::words::{Backslashes, split};
use crate::dtexec::{Change, Options, PropertyPath, join_arguments, quote};

fn sets(line: &str) -> Vec<String> {
    let describe = |change| match change {
        Change::Set { path, value, .. } => format!("{path}={value}"),
        Change::ConfigFile(path) => path,
    };
    Options::parse(line).unwrap().changes.into_iter().map(describe).collect()
}

fn at(text: &str) -> NaiveDateTime {
    text.parse().unwrap()
}

#[test]
fn options_become_changes_in_order() {
    assert_eq!(
        sets(
            r#"DTExec.exe -conf "C:\a b\" /CONN db;"a=1;b=2" /Par "$Project::P(Int32)";5 /par CM.a.b.UserName; /m 2 /res /W"#
        ),
        [
            r"C:\a b\",
            r"\Package.Connections[db].Properties[ConnectionString]=a=1;b=2",
            r"\Package.Variables[$Project::P]=5",
            r"\Package.Connections[a.b].Properties[UserName]=",
            r"\Package.Properties[MaxConcurrentExecutables]=2",
            r"\Package.Properties[CheckpointUsage]=Always",
        ]
    );
}

#[test]
fn the_last_repeat_wins() {
    let options = Options::parse("/F /tmp/a.dtsx /Rep V /rep e /f b.dtsx /Va").unwrap();
    assert_eq!(options.file.as_deref(), Some("b.dtsx"));
    assert!(options.validate && options.reporting.errors && !options.reporting.information);
}

#[test]
fn refusals_name_the_option() {
    for (line, said) in [
        ("/ENVREFERENCE 7", "/EnvReference cannot be simulated. Its values"),
        ("/VerifyB 1;2;3", "/VerifyBuild cannot be simulated"),
        ("/Par $ServerOption::RETRY_COUNT(Int32);2", "RETRY_COUNT cannot be simulated"),
        ("/Server", "the name of a server"),
        ("/Con x", "\"/Con\" is not valid"),
        ("/Set nothing", "path;value"),
        ("/Rep NE", "N or V alone"),
        ("/M 0", "above 0"),
        ("/F", "the path of a package"),
        ("/F \"a", "never closed"),
        ("/Set a;b c", "needs double quotes"),
    ] {
        let refusal = Options::parse(line).unwrap_err().0;
        assert!(refusal.contains(said), "{line}: {refusal}");
    }
}

#[test]
fn a_job_step_pastes_as_it_is() {
    let step = r#"/ISSERVER "\"\SSISDB\Sales\Etl\Load all.dtsx\"" /SERVER "\"db\etl\"" /X86 /DECRYPT x
        /Par "\"$Project::In(String)\"";"\"D:\In box\\\"" /Par "\"$ServerOption::SYNCHRONIZED(Boolean)\"";True
        /CONNECTION "\"Book\"";"\"Source=a.xls;Properties=\"\"Excel 8.0;HDR=YES\"\";\"" /MAXCONCURRENT " -1 "
        /SET "\"$Sensitive::\Package.Variables[Pin].Value\"";"\"\"" /CONSOLELOG NCOSGXMT /LOGGER "\"{1}\"";"\"Log\""
        /REM runs at night /CALLERINFO SQLAGENT /REPORTING E"#;
    assert_eq!(
        sets(step),
        [
            r"\Package.Variables[$Project::In]=D:\In box\",
            r#"\Package.Connections[Book].Properties[ConnectionString]=Source=a.xls;Properties="Excel 8.0;HDR=YES";"#,
            r"\Package.Properties[MaxConcurrentExecutables]=-1",
            r"\Package.Variables[Pin].Value=",
        ]
    );
    let options = Options::parse(step).unwrap();
    assert_eq!(options.package.as_deref(), Some("Load all.dtsx"));
    assert_eq!(options.notes.len(), 9);
    assert_eq!(options.notes[2], "Option /X86 is ignored: it only picks the 32-bit program.");
    assert_eq!(sets(&options.line()), sets(step));
}

#[test]
fn a_quoted_value_keeps_an_option_that_follows_a_quote_in_it() {
    for value in [r#"a="b"" /Set c;d"#, r#""C:\In box" /Conf "x""#, r#"zip "a b" -Validate"#] {
        let options = Options::parse(&format!("/File {0} /Set P;{0}", quote(value))).unwrap();
        assert_eq!(options.file.as_deref(), Some(value));
        assert_eq!(options.changes, [Change::Set { option: "Set", path: "P".into(), value: value.into() }]);
        assert_eq!(options.notes, [""; 0]);
    }
}

#[test]
fn a_backslash_before_a_closing_quote_is_kept_with_a_note() {
    for (line, expected) in [
        (r#"/Set a;"C:\x y\""#, &[r"a=C:\x y\"][..]),
        (r#"/Set a;"C:\x\" /Set b;"C:\y\" /W"#, &[r"a=C:\x\", r"b=C:\y\"]),
        (r#"/Set a;"C:\x\" /Set b;"D:\y z\""#, &[r"a=C:\x\", r"b=D:\y z\"]),
    ] {
        let options = Options::parse(line).unwrap();
        assert_eq!(sets(line), expected);
        assert!(options.notes[0].contains("double that backslash"), "{line}");
        assert_eq!(Options::parse(&options.line()).unwrap().notes, [""; 0]);
    }
}

#[test]
fn values_are_written_as_windows_and_dtexec_need_them() {
    assert_eq!(quote(r"C:\In box\"), r#""C:\In box\\""#);
    assert_eq!(quote("a=1;b=2"), r#""\"a=1;b=2\"""#);
    let options = Options::parse("/De x /Set a;1 /Set b;2").unwrap();
    assert_eq!(options.masked_line("*", |path| path == "b"), "/De * /Set a;1 /Set b;*");
}

#[test]
fn quotes_that_a_shell_passed_on_still_group() {
    let arguments = ["/Set", r#"\Package\A B.Disable;"x;y""#, "/Set", "p;say \"hi\" twice"].map(String::from);
    assert_eq!(sets(&join_arguments(&arguments)), [r"\Package\A B.Disable=x;y", "p=say \"hi\" twice"]);
}

#[test]
fn paths_have_many_spellings() {
    for (written, full) in [
        (r"package.variables[N].value", r"\Package.Variables[N].Properties[value]"),
        (r"\Package.Variables[$Project::P]", r"\Package.Variables[$Project::P].Properties[Value]"),
        (r"\Package\A\B c.Disable", r"\Package\A\B c.Properties[Disable]"),
        (r"\Package.Connections[.\sql.db].ServerName", r"\Package.Connections[.\sql.db].Properties[ServerName]"),
        (r"\Package\A.ForEachEnumerator.Directory", r"\Package\A.ForEachEnumerator.Properties[Directory]"),
        (r"\Package\A.Properties[[x].[y]]", r"\Package\A.Properties[[x].[y]]"),
        (r"\Package.EventHandlers[OnError]\Log.Disable", r"\Package.EventHandlers[OnError]\Log.Properties[Disable]"),
    ] {
        assert_eq!(PropertyPath::parse(written).unwrap().to_string(), full);
    }
    for wrong in ["", r"\Load.Disable", r"\Package", r"\Package\A", r"\Package.Variables[N", r"\Package.Things[a].b"] {
        assert_eq!(PropertyPath::parse(wrong), None, "{wrong}");
    }
}

#[test]
fn a_log_reads_back_in_lines_or_run_together() {
    let start = at("2025-03-01T23:59:58");
    let time = at("2025-03-02T00:00:01.250");
    let entry = |kind, code, description: &str| Entry {
        kind,
        time,
        code,
        source: "Copy rows".to_owned(),
        description: description.to_owned(),
    };
    let entries = [entry(Kind::Progress, 100, "Executing"), entry(Kind::Error, -1073548784, "Error: Source: \"x\"")];
    let text = format!(
        "{}\n{}\n{}\n{}\n{}",
        log::started(start),
        entries[0],
        entries[1],
        log::returned(1),
        log::times(start, time)
    );
    assert!(text.contains("Error: 2025-03-02 00:00:01.25\n   Code: 0xC002F210\n   Source: Copy rows\n"));
    assert!(text.ends_with("Started:  11:59:58 PM\nFinished: 12:00:01 AM\nElapsed:  3.25 seconds"));
    for pasted in [
        text.clone(),
        text.replace('\n', "\r\n").replace("01.25", "01,25"),
        text.replace('\n', "  ").replace("PM", "p. m."),
    ] {
        let log = Log::read(&pasted);
        assert_eq!((log.start(), &log.entries[..], log.ending), (Some(start), &entries[..], Some(Ending::Failure)));
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn any_value_survives_quoting(pairs in prop::collection::vec((r#"[a "\\;]{1,4}"#, r#"[aW/ "\\;^é\n]{0,8}"#), 1..4)) {
        let line: String = pairs.iter().map(|(name, value)| format!("/SET {};{} ", quote(name), quote(value))).collect();
        let expected: Vec<String> = pairs.iter().map(|(name, value)| format!("{name}={value}")).collect();
        prop_assert_eq!(&sets(&line), &expected);
        prop_assert_eq!(sets(&Options::parse(&line).unwrap().line()), expected);
    }

    #[test]
    fn joined_arguments_split_into_the_same(arguments in prop::collection::vec(r#"[a "\\;^\n]{0,8}"#, 0..4)) {
        prop_assert_eq!(split(&join_arguments(&arguments), Backslashes::Escape), Some(arguments));
    }
}
