//! Finding things by full or shortened paths, and connections and packages by name.

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::rc::Rc;

use precedent_base::{Problem, Span};

use crate::suggest::{did_you_mean, one_of, quoted};
use crate::{ConnectionId, EventKind, NodeId, Project, Suggester, Thing, VariableId};

/// Why a path names nothing, or more than one thing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PathError {
    /// What is wrong with the path.
    pub message: String,
    /// What may have been meant.
    pub hint: Option<String>,
}

impl PathError {
    /// The error as a problem at that place.
    pub fn at(self, span: Span) -> Problem {
        Problem { hint: self.hint, ..Problem::error(span, self.message) }
    }
}

impl fmt::Display for PathError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        self.hint.iter().try_for_each(|hint| write!(f, "; {hint}"))
    }
}

/// Which tables a path is looked up in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Among {
    Nodes,
    NodesAndConstraints,
    Variables,
    All,
}

/// Stands for the `@` before a variable's name, which may hold others. It is never a byte of UTF-8.
const AT: u8 = 0xFF;
const LISTED_CANDIDATES: usize = 8;

type Entry = (Box<[u8]>, Thing);

/// Paths written backwards and sorted, so that all those with one ending lie together.
#[derive(Clone, Debug)]
struct Endings(Vec<Entry>);

impl Endings {
    fn new(entries: &mut dyn Iterator<Item = (Vec<u8>, Thing)>) -> Self {
        let mut entries: Vec<Entry> = entries.map(|(path, thing)| (backwards(path).into(), thing)).collect();
        entries.sort_unstable();
        Self(entries)
    }

    /// Adds the entries that end with whole parts equal to `ending`.
    fn collect<'a>(&'a self, ending: Vec<u8>, found: &mut Vec<&'a [Entry]>) {
        let ending = backwards(ending);
        let starting_with = |prefix: &[u8]| {
            let rest = &self.0[self.0.partition_point(|(path, _)| **path < *prefix)..];
            &rest[..rest.partition_point(|(path, _)| path.starts_with(prefix))]
        };
        let all = starting_with(&ending);
        if ending.last() == Some(&AT) {
            return found.push(all);
        }
        found.push(&all[..all.partition_point(|(path, _)| path.len() == ending.len())]);
        found.extend([b'/', b':'].map(|separator| starting_with(&[&ending[..], &[separator]].concat())));
    }
}

fn backwards(mut path: Vec<u8>) -> Vec<u8> {
    path.reverse();
    path
}

fn variable_key(owner: &str, name: &str) -> Vec<u8> {
    [owner.as_bytes(), &[AT], name.as_bytes()].concat()
}

#[derive(Clone, Debug)]
pub(crate) struct PathIndex {
    nodes: Endings,
    constraints: Endings,
    qualified_variables: Endings,
    bare_variables: Endings,
    full: HashMap<Rc<str>, Thing>,
    packages: HashMap<String, NodeId>,
    package_files: HashMap<String, NodeId>,
    /// By name, and then by owner.
    connections: HashMap<Rc<str>, BTreeMap<Option<NodeId>, ConnectionId>>,
}

impl PathIndex {
    fn new(project: &Project) -> Self {
        let whole = |thing| (project.path(thing).as_bytes().to_vec(), thing);
        let variables = |name: fn(&crate::Variable) -> &str| {
            Endings::new(&mut project.variable_ids().map(|id| {
                let owner = project[id].owner.map_or("", |owner| &project[owner].path);
                (variable_key(owner, name(&project[id])), Thing::Variable(id))
            }))
        };
        let mut connections = HashMap::<_, BTreeMap<_, _>>::new();
        for id in project.connection_ids() {
            connections.entry(project[id].name.clone()).or_default().insert(project[id].owner, id);
        }
        Self {
            nodes: Endings::new(&mut project.node_ids().map(Thing::Node).map(whole)),
            constraints: Endings::new(&mut project.constraint_ids().map(Thing::Constraint).map(whole)),
            qualified_variables: variables(|variable| variable.qualified_name()),
            bare_variables: variables(|variable| &variable.name),
            full: project.things().map(|thing| (project.path(thing).clone(), thing)).collect(),
            packages: project.packages.iter().rev().map(|&id| (file_stem(&project[id].name), id)).collect(),
            package_files: (project.packages.iter().rev())
                .filter_map(|&id| Some((file_stem(project[id].as_package()?.file.as_ref()?), id)))
                .collect(),
            connections,
        }
    }

    fn matches(&self, path: &str, among: Among) -> Vec<&[Entry]> {
        let mut found = Vec::new();
        if among != Among::Variables {
            self.nodes.collect(spell_events(path).into_bytes(), &mut found);
        }
        if matches!(among, Among::NodesAndConstraints | Among::All) {
            self.constraints.collect(spell_events(path).into_bytes(), &mut found);
        }
        if matches!(among, Among::Variables | Among::All) {
            for (owner, name) in path.split_once('@').into_iter().chain([("", path)]) {
                let name = unbracketed(name);
                let table = if name.contains("::") { &self.qualified_variables } else { &self.bare_variables };
                table.collect(variable_key(&spell_events(owner), name), &mut found);
            }
        }
        found
    }
}

pub(crate) fn unbracketed(name: &str) -> &str {
    name.strip_prefix('[').and_then(|name| name.strip_suffix(']')).unwrap_or(name)
}

/// Event names ignore letter case in paths, as they do as keys.
fn spell_events(path: &str) -> String {
    let spell = |part: &str| {
        let handler = part.split_once(':').and_then(|(owner, event)| Some((owner, EventKind::parse(event)?)));
        handler.map_or_else(|| part.to_owned(), |(owner, event)| format!("{owner}:{event}"))
    };
    path.split('/').map(spell).collect::<Vec<_>>().join("/")
}

/// A package's file name as Windows would compare it, without folders or `.dtsx`.
fn file_stem(name: &str) -> String {
    let name = name.rsplit(['\\', '/']).next().unwrap_or(name).to_lowercase();
    name.strip_suffix(".dtsx").unwrap_or(&name).to_owned()
}

impl Project {
    fn path_index(&self) -> &PathIndex {
        self.index.get_or_init(|| PathIndex::new(self))
    }

    /// The thing with exactly this full path.
    pub fn at_path(&self, path: &str) -> Option<Thing> {
        self.path_index().full.get(path).copied()
    }

    /// The one thing that a full or shortened path names.
    pub fn find(&self, path: &str) -> Result<Thing, PathError> {
        self.look_up(path, Among::All, &mut Suggester::default())
    }

    /// The package, container, task or handler that a path names.
    pub fn find_node(&self, path: &str) -> Result<NodeId, PathError> {
        match self.look_up(path, Among::Nodes, &mut Suggester::default())? {
            Thing::Node(id) => Ok(id),
            _ => unreachable!("only nodes were searched"),
        }
    }

    /// The variable or parameter that a path names.
    pub fn find_variable(&self, path: &str) -> Result<VariableId, PathError> {
        match self.look_up(path, Among::Variables, &mut Suggester::default())? {
            Thing::Variable(id) => Ok(id),
            _ => unreachable!("only variables were searched"),
        }
    }

    /// The shortest path that `find` takes to this thing.
    pub fn shortest_path(&self, thing: Thing) -> String {
        let endings = |path: &str| {
            let starts = path.rmatch_indices(['/', ':']).map(|(at, _)| at + 1).chain([0]);
            starts.map(|start| path[start..].to_owned()).collect::<Vec<_>>()
        };
        let candidates = match thing {
            Thing::Variable(id) => {
                let names = [&*self[id].name, self[id].qualified_name()];
                let owners = self[id].owner.map_or_else(Vec::new, |owner| endings(&self[owner].path));
                let owned = owners.iter().flat_map(|owner| names.map(|name| format!("{owner}@{name}")));
                names.map(str::to_owned).into_iter().chain(owned).collect()
            }
            _ => endings(self.path(thing)),
        };
        let unique = candidates.into_iter().find(|path| self.unique(path, Among::All) == Some(thing));
        unique.unwrap_or_else(|| self.path(thing).to_string())
    }

    /// The package that an Execute Package Task means by `name`. Folders, `.dtsx` and letter case are ignored.
    pub fn package_named(&self, name: &str) -> Option<NodeId> {
        if let Some(&id) = self.path_index().package_files.get(&file_stem(name)) {
            return Some(id);
        }
        match self.at_path(name) {
            Some(Thing::Node(id)) if self[id].parent.is_none() => Some(id),
            _ => self.path_index().packages.get(&file_stem(name)).copied(),
        }
    }

    /// The connection that `name` means in `node`: its package's, or else the project's.
    pub fn connection_named(&self, node: NodeId, name: &str) -> Option<ConnectionId> {
        let by_owner = self.path_index().connections.get(name)?;
        by_owner.get(&Some(self[node].package)).or_else(|| by_owner.get(&None)).copied()
    }

    /// Everything that the path could mean.
    pub(crate) fn candidates(&self, path: &str, among: Among) -> impl Iterator<Item = Thing> {
        self.path_index().matches(path, among).into_iter().flatten().map(|&(_, thing)| thing)
    }

    pub(crate) fn unique(&self, path: &str, among: Among) -> Option<Thing> {
        let mut candidates = self.candidates(path, among);
        let first = candidates.next()?;
        if candidates.next().is_none() {
            return Some(first);
        }
        let in_table =
            |thing: &Thing| among == Among::All || matches!(thing, Thing::Variable(_)) == (among == Among::Variables);
        self.at_path(path).filter(in_table)
    }

    pub(crate) fn look_up(&self, path: &str, among: Among, suggester: &mut Suggester) -> Result<Thing, PathError> {
        if let Some(thing) = self.unique(path, among) {
            return Ok(thing);
        }
        let mut candidates: Vec<_> = self.candidates(path, among).collect();
        if candidates.is_empty() {
            return Err(self.missing(path, among, suggester));
        }
        let total = candidates.len();
        candidates.sort_unstable();
        let listed = one_of(candidates.iter().take(LISTED_CANDIDATES).map(|&thing| &**self.path(thing)));
        let more = if total > LISTED_CANDIDATES { ", among others" } else { "" };
        Err(PathError {
            message: format!("{} could mean {total} things: {listed}{more}", quoted(path)),
            hint: Some("write more of the path".into()),
        })
    }

    fn missing(&self, path: &str, among: Among, suggester: &mut Suggester) -> PathError {
        let is_variable =
            among == Among::Variables || (among == Among::All && (path.contains('@') || path.contains("::")));
        let is_constraint = !is_variable && among != Among::Nodes && path.contains("=>");
        let noun = match among {
            _ if is_variable => "variable",
            _ if is_constraint => "constraint",
            Among::All => "executable or variable",
            _ => "executable",
        };
        let searched = |thing: &Thing| match thing {
            Thing::Node(_) => !is_variable && !is_constraint,
            Thing::Constraint(_) => is_constraint,
            Thing::Variable(_) => is_variable || (among == Among::All && !is_constraint),
        };
        fn last_part(path: &str) -> &str {
            unbracketed(path.rsplit(['/', ':', '@']).next().unwrap_or(path)).trim_end_matches(']')
        }
        let name = |thing| last_part(self.path(thing));
        let near = suggester.near(last_part(path), self.things().filter(searched).map(name));
        let corrected = |near| self.unique(&format!("{}{near}", path.strip_suffix(last_part(path))?), among);
        let thing = near.and_then(|near| {
            corrected(near).or_else(|| self.things().filter(searched).find(|&thing| name(thing) == near))
        });
        let spelled =
            |thing| if path.contains(['/', '@']) { self.path(thing).to_string() } else { self.shortest_path(thing) };
        PathError {
            message: format!("no {noun} {}", quoted(path)),
            hint: thing.map(|thing| did_you_mean(&spelled(thing))),
        }
    }
}
