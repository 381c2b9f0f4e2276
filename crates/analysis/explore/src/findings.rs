//! What an exploration has found.

use std::collections::BTreeMap;
use std::rc::Rc;

use precedent_document::{NodeId, Project, Scenario};
use serde_json::{Map, Value as Json, json};

use crate::{Never, Race, Subject};

/// A task, and a scenario in which the finding shows.
pub struct Found {
    /// The task that the finding is about.
    pub task: NodeId,
    /// A scenario whose run shows the finding.
    pub scenario: Rc<Scenario>,
}

/// Everything that an exploration has shown, proved or left open.
pub struct Exploration {
    /// How many times the engine ran the package.
    pub runs: usize,
    /// The executables and handlers that are proved never to start.
    pub never: Vec<Never>,
    /// For each executable that some run started, the smallest scenario found that starts it.
    pub reaches: BTreeMap<NodeId, Rc<Scenario>>,
    /// The executables that no run started, but that are not proved never to start.
    pub not_found: Vec<NodeId>,
    /// The executables and variables that were shown to depend on timing alone.
    pub races: Vec<Race>,
    /// The executables and variables that were neither shown to depend on timing nor proved not to.
    pub open_races: Vec<Subject>,
    /// Tasks that can fail while the package reports Success.
    pub unreported: Vec<Found>,
    /// Tasks that can raise an error for which no handler runs.
    pub unheard: Vec<Found>,
    /// The tasks for which an unreported failure or an unheard error was neither shown nor ruled out.
    pub unaudited: Vec<NodeId>,
    /// Those of them, outside handlers, for which no task like them has shown it either.
    pub unlike_any_found: Vec<NodeId>,
    /// Why nothing could be proved in a package in which something is open, if that is so.
    pub obstacle: Option<String>,
}

/// The name of the first node, and how many follow it.
pub(crate) fn first_and_more(project: &Project, nodes: &[NodeId]) -> Option<String> {
    let first = &project[*nodes.first()?].name;
    Some(if nodes.len() == 1 { format!("`{first}`") } else { format!("`{first}` and {} more", nodes.len() - 1) })
}

impl Exploration {
    /// Whether it is settled if each task and container can start, and if that or a variable's value depends on timing.
    pub fn is_complete(&self, project: &Project) -> bool {
        self.not_found.iter().all(|&node| project[node].is_handler()) && self.open_races.is_empty()
    }

    /// What never runs although its container does, and is a fault of the package.
    pub fn never_running(&self, project: &Project) -> impl Iterator<Item = &Never> {
        let is_outermost = |never: &&Never| project[never.node].parent.is_none_or(|it| self.reaches.contains_key(&it));
        self.never.iter().filter(is_outermost).filter(|never| !never.rests_on_stand_ins).collect::<Vec<_>>().into_iter()
    }

    /// The races, one for each pair of runs that shows some, with the other subjects on which that pair disagrees.
    pub fn race_groups(&self) -> Vec<(&Race, Vec<Subject>)> {
        let mut groups: Vec<(&Race, Vec<Subject>)> = Vec::new();
        for race in &self.races {
            let has = |other: &Race, scenario| other.scenarios.iter().any(|it| Rc::ptr_eq(it, scenario));
            match groups.iter_mut().find(|(first, _)| race.scenarios.iter().all(|scenario| has(first, scenario))) {
                Some((_, others)) => others.push(race.subject),
                None => groups.push((race, Vec::new())),
            }
        }
        groups
    }

    /// A sentence for the tasks whose failures were not searched to the end, if there are any.
    pub fn unaudited_note(&self, project: &Project) -> Option<String> {
        let tasks = first_and_more(project, &self.unlike_any_found)?;
        Some(format!("For {tasks}, the search for unreported failures and unheard errors was not finished."))
    }

    /// The findings in the form that `precedent explore --json` prints.
    pub fn to_json(&self, project: &Project) -> Json {
        let path = |node: NodeId| project[node].path.to_string();
        let paths = |nodes: &mut dyn Iterator<Item = NodeId>, handlers: bool| -> Vec<String> {
            nodes.filter(|&node| project[node].is_handler() == handlers).map(path).collect()
        };
        let node_of = |subject: &Subject| if let Subject::Node(node) = subject { Some(*node) } else { None };
        let subject_path = |subject: Subject| project.path(subject.into()).to_string();
        let scenarios = |found: &[Found]| -> Map<_, _> {
            found.iter().map(|found| (path(found.task), found.scenario.to_json(project))).collect()
        };
        let reaches = self.reaches.iter().filter(|(node, _)| !project[**node].is_handler());
        let pair = |race: &Race| race.scenarios.iter().map(|it| it.to_json(project)).collect();
        json!({
            "complete": self.is_complete(project),
            "runs": self.runs,
            "obstacle": self.obstacle,
            "neverRuns": paths(&mut self.never.iter().map(|never| never.node), false),
            "silentHandlers": paths(&mut self.never.iter().map(|never| never.node), true),
            "reasons": self.never.iter().map(|it| (path(it.node), it.reason.as_str().into())).collect::<Map<_, _>>(),
            "notFound": self.not_found.iter().copied().map(path).collect::<Vec<_>>(),
            "orderDependent": paths(&mut self.races.iter().filter_map(|race| node_of(&race.subject)), false),
            "orderUnsettled": self.open_races.iter().copied().map(subject_path).collect::<Vec<_>>(),
            "races": self.races.iter().map(|race| (subject_path(race.subject), pair(race))).collect::<Map<_, _>>(),
            "unreportedFailures": scenarios(&self.unreported),
            "unheardErrors": scenarios(&self.unheard),
            "failuresUnsettled": self.unaudited.iter().copied().map(path).collect::<Vec<_>>(),
            "reaches": reaches.map(|(&node, it)| (path(node), it.to_json(project))).collect::<Map<_, _>>(),
        })
    }
}
