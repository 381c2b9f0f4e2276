//! The enumerators over files, XML nodes and database objects (rules 54 and 55).

use std::collections::BTreeSet;

use precedent_base::code::UNSPECIFIED;
use precedent_document::{Retrieve, SmoObjects, Source, Text, keys};
use precedent_expr::Value;
use precedent_world::files::{FileError, Find, FullPath};

use super::{Items, unknown_items};
use crate::error::Fallible;
use crate::runtime::Runtime;
use crate::sql::{Failure, ObjectKind};
use crate::state::ids::ExecutableId;
use crate::{Limit, Message};

/// What a File enumerator looked for as its loop started.
pub(crate) struct FileSearch {
    folder: Text,
    mask: Text,
    recurse: bool,
    /// The keys of the paths that it found.
    found: BTreeSet<String>,
}

fn one_column<'a>(texts: impl Iterator<Item = &'a str>) -> Items {
    Items::Rows(texts.map(|text| vec![Value::from(text)]).collect())
}

pub(crate) fn enumerate_files(
    run: &mut Runtime,
    executable: ExecutableId,
    (folder, mask): (&Text, &Text),
    recurse: bool,
    retrieve: Retrieve,
) -> Fallible<Items> {
    let folder = run.tree.text_property(executable, &keys::enumerator::FOLDER, folder);
    let mask = run.tree.text_property(executable, &keys::enumerator::MASK, mask);
    let recurse = run.tree.flag_property(executable, &keys::enumerator::RECURSE, recurse);
    let found = match run.world.files.find(&folder, &mask, Find::Files, recurse, &mut run.evaluator.budget) {
        Ok(found) => found,
        Err(FileError::Exhausted(limit)) => return Err(limit.into()),
        Err(_) => Vec::new(),
    };
    if found.is_empty() && !run.depends_on_unknown(executable)? {
        run.raise_warning(executable, Message::no_files(&folder, &mask))?;
    }
    let name = match run.tree.word_property(executable, &keys::enumerator::RETRIEVE, Retrieve::parse, retrieve) {
        Retrieve::FullPath => FullPath::as_str,
        Retrieve::NameAndExtension => FullPath::name,
        Retrieve::NameOnly => FullPath::stem,
    };
    let rows = found.iter().map(|path| vec![Value::from(name(path))]).collect();
    let search = FileSearch { folder, mask, recurse, found: found.iter().map(FullPath::key).collect() };
    Ok(Items::Files(rows, Box::new(search)))
}

/// Marks a loop that has been through its items, if files that match have appeared since it started.
pub(crate) fn mark_new_files(run: &mut Runtime, executable: ExecutableId, items: &Items) -> Result<(), Limit> {
    let Items::Files(_, search) = items else { return Ok(()) };
    let FileSearch { folder, mask, recurse, found } = &**search;
    if found.is_empty() {
        return Ok(());
    }
    let present = match run.world.files.find(folder, mask, Find::Files, *recurse, &mut run.evaluator.budget) {
        Ok(present) => present,
        Err(FileError::Exhausted(limit)) => return Err(limit.into()),
        Err(FileError::Failed { .. }) => Vec::new(),
    };
    // The package did not make this search, so it lacks nothing if it finds nothing.
    run.world.files.forget_miss();
    if present.iter().any(|path| !found.contains(&path.key())) {
        let reason =
            "Files that match its mask appeared while it ran. SSIS may go through those too, and this loop does not.";
        run.note_stand_in(executable, &reason.into())?;
    }
    Ok(())
}

pub(crate) fn enumerate_nodes(
    run: &mut Runtime,
    executable: ExecutableId,
    xml: &Option<Source>,
    outer: &Text,
    inner: &Option<Text>,
) -> Fallible<Items> {
    let source =
        run.xml_source(executable, xml).ok_or_else(|| Message::new(UNSPECIFIED, "The enumerator has no XML."))?;
    let xml = run.source_content(executable, &source)?;
    let outer = run.tree.text_property(executable, &keys::enumerator::XPATH, outer);
    let inner = run.tree.overridden_text(executable, &keys::enumerator::INNER_XPATH).or_else(|| inner.clone());
    let inner = inner.as_deref().filter(|inner| !inner.trim().is_empty());
    let rows = (run.plan.services.xml()?.select)(
        xml.trim_start_matches('\u{feff}'),
        &outer,
        inner,
        &mut run.evaluator.budget,
    )?;
    let rows = rows.map_err(|why| Message::new(UNSPECIFIED, why).at(outer.span))?;
    Ok(Items::Rows(rows.into_iter().map(|row| row.into_iter().map(Value::from).collect()).collect()))
}

pub(crate) fn enumerate_objects(
    run: &mut Runtime,
    executable: ExecutableId,
    connection: &Text,
    objects: SmoObjects,
) -> Fallible<Items> {
    let name = run.tree.text_property(executable, &keys::enumerator::CONNECTION, connection);
    let Some(connection) = run.acquire_database(executable, &name)? else {
        return unknown_items(run, executable, "Its connection has no simulated database, so the loop runs once.");
    };
    let kind = match run.tree.word_property(executable, &keys::enumerator::OBJECTS, SmoObjects::parse, objects) {
        SmoObjects::Tables => ObjectKind::Table,
        SmoObjects::Views => ObjectKind::View,
    };
    let names = match run.with_database(executable, connection, |database, budget| database.objects(kind, budget))? {
        Ok(names) => names,
        Err(Failure::NotSimulated(construct)) => {
            return unknown_items(
                run,
                executable,
                &format!("The loop runs once, since this is not simulated: {construct}."),
            );
        }
        Err(failure) => return Err(Message::new(UNSPECIFIED, failure.to_string()).at(name.span).into()),
    };
    Ok(one_column(names.iter().map(String::as_str)))
}
