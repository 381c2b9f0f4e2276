//! Which crates may know of which, as `docs/architecture.md` gives it. A crate is named by its folder under `crates`.

use std::collections::BTreeSet;
use std::fs;

use precedent_testkit::in_repository;
use walkdir::WalkDir;

const PAGE: [&str; 3] = ["web/ui", "web/playground", "web/embed"];
/// It draws with the page's code, so that the two cannot differ.
const COMMAND: &str = "cli";
const SHARED_WITH_THE_PAGE: [&str; 2] = ["web/protocol", "analysis/types"];
const BROWSER_LIBRARIES: [&str; 5] = ["wasm-bindgen", "js-sys", "web-sys", "gloo", "yew"];
const XML_LIBRARIES: [&str; 2] = ["roxmltree", "xpath-eval"];

/// The crates of the architecture page's table, from the top.
fn table() -> Vec<String> {
    let page = fs::read_to_string(in_repository("docs/architecture.md")).unwrap();
    let rows = page.lines().skip_while(|&line| line != "| Crate | Its job |").skip(2);
    let crates: Vec<_> = rows.map_while(|row| Some(row.strip_prefix("| `")?.split_once('`')?.0.to_owned())).collect();
    assert!(!crates.is_empty(), "the page has no table of crates");
    crates
}

/// What a crate's manifest names, its tests' needs aside: our own crates by folder, and libraries by name.
fn dependencies(folder: &str) -> BTreeSet<String> {
    let manifest = fs::read_to_string(in_repository(&format!("crates/{folder}/Cargo.toml"))).unwrap();
    let sections = manifest.split("\n[").filter(|section| {
        section.lines().next().is_some_and(|head| head.contains("dependencies") && !head.contains("dev-"))
    });
    let names = sections.flat_map(|section| section.lines().skip(1)).filter_map(|line| line.split([' ', '.']).next());
    let table = table();
    let folder_or_name = |name: &str| match name.strip_prefix("precedent-") {
        Some(ours) => {
            let folder = table.iter().find(|folder| folder.rsplit('/').next() == Some(ours));
            folder.unwrap_or_else(|| panic!("the table lacks {name}")).clone()
        }
        None => name.to_owned(),
    };
    names.map(folder_or_name).collect()
}

/// A crate's dependencies, with those that it has through our other crates.
fn all_dependencies(folder: &str) -> BTreeSet<String> {
    let table = table();
    let mut found = BTreeSet::new();
    let mut unread = vec![folder.to_owned()];
    while let Some(folder) = unread.pop() {
        for dependency in dependencies(&folder) {
            if found.insert(dependency.clone()) && table.contains(&dependency) {
                unread.push(dependency);
            }
        }
    }
    found
}

/// Fails if any crate that `is_user` chooses has a dependency, however indirect, that `is_forbidden` chooses.
#[track_caller]
fn assert_never_used(is_user: impl Fn(&str) -> bool, is_forbidden: impl Fn(&str) -> bool) {
    let users: Vec<_> = table().into_iter().filter(|folder| is_user(folder)).collect();
    assert!(!users.is_empty(), "the rule is about no crate");
    for user in users {
        for dependency in all_dependencies(&user) {
            assert!(!is_forbidden(&dependency), "{user} uses {dependency}");
        }
    }
}

#[test]
fn the_table_lists_every_crate() {
    let root = in_repository("crates");
    let entries = WalkDir::new(&root).max_depth(2).into_iter().map(|entry| entry.unwrap().into_path());
    let crates = entries.filter(|path| path.join("Cargo.toml").exists());
    let folders = crates.map(|path| path.strip_prefix(&root).unwrap().to_string_lossy().replace('\\', "/"));
    assert_eq!(BTreeSet::from_iter(table()), folders.collect());
}

#[test]
fn a_crate_with_tests_in_its_source_runs_them() {
    for folder in table() {
        let root = in_repository(&format!("crates/{folder}"));
        let mut sources = WalkDir::new(root.join("src")).into_iter().map(|entry| entry.unwrap().into_path());
        let has_tests = sources.any(|path| fs::read_to_string(path).is_ok_and(|text| text.contains("#[test]")));
        let is_turned_off = fs::read_to_string(root.join("Cargo.toml")).unwrap().contains("\ntest = false");
        assert!(!(has_tests && is_turned_off), "{folder} has `test = false`");
    }
}

#[test]
fn dependencies_point_up_the_table() {
    let table = table();
    for (row, folder) in table.iter().enumerate() {
        assert_never_used(|user| user == folder, |used| table[row..].iter().any(|below| below == used));
    }
}

#[test]
fn the_simulation_knows_no_analysis() {
    assert_never_used(|user| user.starts_with("sim/"), |used| used.starts_with("analysis/"));
}

#[test]
fn only_the_web_crates_and_the_command_know_the_protocol_and_the_browser() {
    let is_web = |name: &str| name.starts_with("web/");
    assert_never_used(
        |user| !is_web(user) && user != COMMAND,
        |used| is_web(used) || BROWSER_LIBRARIES.contains(&used),
    );
}

#[test]
fn the_engine_links_no_sqlite_and_no_xml() {
    assert_never_used(|user| user == "sim/engine", |used| used.contains("sqlite") || XML_LIBRARIES.contains(&used));
}

#[test]
fn the_page_shares_only_the_protocol_and_its_types() {
    let table = table();
    let is_out_of_reach = |used: &str| {
        table.iter().any(|ours| ours == used) && !PAGE.contains(&used) && !SHARED_WITH_THE_PAGE.contains(&used)
    };
    assert_never_used(|user| PAGE.contains(&user), is_out_of_reach);
}

#[test]
fn only_the_page_uses_yew() {
    assert_never_used(|user| !PAGE.contains(&user) && user != COMMAND, |used| used == "yew");
}

#[test]
fn the_command_itself_uses_no_browser_library() {
    assert_eq!(BROWSER_LIBRARIES.iter().find(|&&library| dependencies(COMMAND).contains(library)), None);
}
