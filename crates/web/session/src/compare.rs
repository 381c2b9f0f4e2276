//! How the open document differs from another version.

use std::collections::{BTreeMap, BTreeSet};

use precedent_authoring::scenario_file::{WhatIfs, extract, join_what_fits};
use precedent_compare::{
    Change, ChangeKind, ChangedScenario, Comparison, DifferingInput, LineKind, Options, PropertyChange, Version,
    compare,
};
use precedent_document::{Document, Project, Thing};
use precedent_protocol::compare::{ChangeRow, Compare, Compared, PropertyRow, RunRow, Showing, Sign};
use precedent_protocol::picture::{Mark, Picture};

use crate::{Answer, Session};

/// Further changes are only counted.
const MAX_CHANGES: usize = 300;
/// Further lines of one text are only counted.
const MAX_LINES: usize = 200;
const UNFIT: &str = "The open scenarios do not fit the older version, so it ran only its own.";

impl Answer for Compare {
    fn answer(self, session: &mut Session) -> Result<Result<Compared, String>, String> {
        let run = session.run()?;
        let mut old = match Document::parse(&self.old) {
            Ok(old) => Version::of_document(old, None).without_title(),
            Err(problems) => {
                return Ok(Err(problems.into_iter().next().map(|first| first.message).unwrap_or_default()));
            }
        };
        // Both run the newer scenarios and setups, so that only the packages make their runs differ.
        let fitted = extract(&run.document.text, WhatIfs::LeftOut).and_then(|file| join_what_fits(&self.old, &file));
        let note = fitted.is_none().then(|| UNFIT.to_owned());
        if let Some((tested, misfits)) = fitted {
            old.run_as(tested, misfits);
        }
        let new = Version::of_document(run.document.clone(), None).without_title();
        let mut comparison = compare(&old, &new, &Options::default(), &session.services);
        comparison.notes.extend(note);
        // Flips and opened inputs add scenarios, which are no change to the packages.
        comparison.changes.retain(|change| change.what != "scenario");
        comparison.same = comparison.changes.is_empty() && comparison.scenarios.is_empty();
        if self.as_steps {
            comparison.changes = comparison.changes.into_iter().filter_map(Change::into_step).collect();
        }
        Ok(Ok(view(&comparison, &run.document, &run.drawn.picture, self.as_steps)))
    }
}

/// The saved scenarios that run differently, and the inputs that were found. One that has been added is listed once.
fn runs(comparison: &Comparison, document: &Document) -> Vec<RunRow> {
    let found = |input: &DifferingInput| {
        let added = document.scenarios.iter().find(|heading| *heading.description == *input.sentence);
        let scenario = match added {
            Some(heading) => Showing::Saved(heading.name.to_string()),
            None => Showing::New(input.scenario.clone().into()),
        };
        RunRow { sentence: input.sentence.clone(), scenario }
    };
    let found: Vec<RunRow> = comparison.inputs.iter().map(found).collect();
    let saved =
        |saved: &ChangedScenario| RunRow { sentence: saved.sentence(), scenario: Showing::Saved(saved.name.clone()) };
    let mut rows: Vec<RunRow> = comparison.scenarios.iter().map(saved).collect();
    rows.retain(|row| found.iter().all(|other| other.scenario != row.scenario));
    [rows, found].concat()
}

fn view(comparison: &Comparison, document: &Document, picture: &Picture, as_steps: bool) -> Compared {
    let project = &*document.project;
    let mut notes = Vec::new();
    let entries = comparison.entries();
    if entries.len() > MAX_CHANGES {
        notes.push(format!("Changes that are not listed: {}.", entries.len() - MAX_CHANGES));
    }
    if project.imported && !as_steps {
        let limit = "Only what an import keeps is compared here, so no passwords, data types or log providers.";
        notes.push(format!("{limit} The command precedent diff compares all of the XML."));
    }
    if !as_steps {
        notes.extend(comparison.search_note());
    }
    notes.extend(comparison.notes.iter().cloned());
    let headline = match comparison.changes.len() {
        0 if as_steps => "There is nothing to repeat.".to_owned(),
        0 if project.imported => "Nothing that an import keeps has changed.".to_owned(),
        0 if !comparison.same => "The packages mean the same.".to_owned(),
        _ => comparison.headline(),
    };
    Compared {
        headline,
        changes: entries.iter().take(MAX_CHANGES).map(|change| row(change, as_steps)).collect(),
        runs: if as_steps { Vec::new() } else { runs(comparison, document) },
        marks: marks(comparison, project, picture),
        notes,
    }
}

/// What is new, what has changed, and what held something that was removed. A closed box stands for all that it holds.
fn marks(comparison: &Comparison, project: &Project, picture: &Picture) -> Vec<(String, Mark)> {
    let closed: BTreeSet<&str> = picture.nodes.iter().filter(|node| node.collapsed).map(|node| &*node.path).collect();
    let mut marks = BTreeMap::new();
    for change in &comparison.changes {
        let Some(path) = &change.nearest else { continue };
        let is_new = change.kind == ChangeKind::Added && change.place == *path;
        marks.entry(path.clone()).or_insert(if is_new { Mark::New } else { Mark::Changed });
        let holder = project.at_path(path).and_then(|thing| match thing {
            Thing::Node(id) => project[id].parent,
            Thing::Constraint(id) => Some(project[id].parent),
            Thing::Variable(_) => None,
        });
        for above in std::iter::successors(holder, |&id| project[id].parent).map(|id| &*project[id].path) {
            if closed.contains(above) {
                marks.entry(above.to_owned()).or_insert(Mark::Changed);
            }
        }
    }
    marks.into_iter().collect()
}

fn row(change: &Change, as_step: bool) -> ChangeRow {
    ChangeRow {
        sign: match change.kind {
            ChangeKind::Added => Sign::Added,
            ChangeKind::Removed => Sign::Removed,
            ChangeKind::Renamed | ChangeKind::Moved | ChangeKind::Changed => Sign::Both,
        },
        verb: if as_step { change.kind.command() } else { change.kind.word() }.to_owned(),
        subject: change.subject(str::to_owned),
        path: change.nearest.clone(),
        properties: change.properties.iter().map(|property| property_row(property, change.kind)).collect(),
    }
}

fn property_row(property: &PropertyChange, kind: ChangeKind) -> PropertyRow {
    let mut lines = Vec::new();
    for line in property.lines.iter().take(MAX_LINES) {
        let sign = match line.kind {
            LineKind::Added => Sign::Added,
            LineKind::Removed => Sign::Removed,
            LineKind::Same | LineKind::Gap => Sign::Both,
        };
        lines.push((sign, format!("{} {}", line.kind.sign(), line.text)));
    }
    if property.lines.len() > MAX_LINES {
        lines.push((Sign::Both, format!("⋯ and {} more", property.lines.len() - MAX_LINES)));
    }
    PropertyRow { name: property.name.clone(), values: property.values(kind, str::to_owned), lines }
}
