//! Tests what the formulas rule out against real runs, before any of it is claimed.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use precedent_base::Budget;
use precedent_document::keys::task::DURATION_MS;
use precedent_document::{Document, NodeId, Scenario};
use precedent_engine::run_briefly;

use crate::logic::Lit;
use crate::{Explorer, Goal, Never, Obstacle, Pins};

/// How many of a package's executables that are ruled out are run up to, and how many variations of each such run are
/// tried.
const MAX_TESTED: usize = 3;
const VARIATIONS: usize = 2;
/// What the runs of the saved scenarios may cost together, and the starts of one.
const SAVED_WORK: u64 = Budget::RUN;
const SAVED_STARTS: u32 = 20_000;

/// Whether a saved scenario is worth running.
type Wanted<'a> = &'a dyn Fn(&Scenario) -> bool;

/// The keys that a scenario replaces in the packages, apart from durations.
pub(crate) fn replaced_keys(scenario: &Scenario) -> Vec<(&str, &String, &serde_json::Value)> {
    let keys = scenario.properties.iter().flat_map(|(path, keys)| keys.iter().map(|(key, it)| (&**path, key, it)));
    keys.filter(|(_, key, _)| *key != DURATION_MS.name).collect()
}

impl Explorer {
    /// Makes the explorer also check each proof against the document's saved scenarios, which may set more than it
    /// varies.
    pub fn test_against(&mut self, document: &Document) {
        self.document = Some(document.clone());
    }

    /// Tries to start what is ruled out in a package. Returns all of it with the reasons, or none if a run has started
    /// any. The package then has an obstacle.
    pub(crate) fn confirm(&mut self, package: NodeId, ruled_out: &BTreeSet<NodeId>) -> Vec<Never> {
        let project = self.project.clone();
        let is_first = |&&node: &&NodeId| self.before(node).iter().all(|before| !ruled_out.contains(before));
        let tested = ruled_out.iter().filter(is_first).filter_map(|&node| self.before(node).first().copied());
        let all: Vec<_> = project.subtree(package).collect();
        for before in tested.take(MAX_TESTED).collect::<Vec<_>>() {
            let near = self.witness(Goal::Starts(before)).map_or_else(|| self.alone(package), Rc::unwrap_or_clone);
            let failing = if project[before].is_task() { self.failing(before, &near) } else { None };
            let varied: Vec<_> = (0..VARIATIONS).map(|_| self.varied(&all, &near)).collect();
            failing.into_iter().chain(varied).for_each(|scenario| _ = self.observe(scenario));
        }
        let saved = self.saved_run_of(ruled_out, &|_| true);
        let started: Vec<_> = all.into_iter().filter(|&node| self.has_started(node)).collect();
        let formulas = self.formulas(package);
        let is_ruled_out = |node: &NodeId| ruled_out.contains(node) || formulas.goal(Goal::Starts(*node)) == Lit::FALSE;
        let unforeseen = started.into_iter().find(is_ruled_out);
        formulas.obstacle = formulas.obstacle.take().or(unforeseen.map(Obstacle::unforeseen)).or(saved);
        if formulas.obstacle.is_some() { Vec::new() } else { self.explain(package, ruled_out) }
    }

    /// An obstacle if one of the nodes starts in a saved scenario that leaves the packages unchanged and is wanted.
    pub(crate) fn saved_run_of(&mut self, nodes: &BTreeSet<NodeId>, is_wanted: Wanted) -> Option<Obstacle> {
        if nodes.is_empty() || self.pins != Pins::default() {
            return None;
        }
        if self.saved_starts.is_none() {
            self.saved_starts = Some(self.run_saved(self.document.as_ref()?, is_wanted));
        }
        let starts = self.saved_starts.as_ref()?;
        let (&node, name) = nodes.iter().find_map(|node| starts.get_key_value(node))?;
        Some(Obstacle::new(node, format!("the scenario `{name}` runs it by setting something that is not varied")))
    }

    fn run_saved(&self, document: &Document, is_wanted: Wanted) -> BTreeMap<NodeId, Rc<str>> {
        let mut starts = BTreeMap::new();
        let mut work = 0;
        for saved in &document.scenarios {
            if work > SAVED_WORK {
                break;
            }
            let Ok(setup) = document.setup(Some(&saved.name)) else { continue };
            work += 100 * setup.project.nodes.len() as u64;
            let is_same_project = setup.scenario.reshaped_by == self.base.reshaped_by
                && replaced_keys(&setup.scenario) == replaced_keys(&self.base);
            if is_same_project && is_wanted(&setup.scenario) {
                let trace = run_briefly(&self.plan.for_project(&setup.project), &setup.scenario, SAVED_STARTS);
                work += trace.work;
                for execution in trace.executions.iter().filter(|execution| execution.started.is_some()) {
                    starts.entry(execution.node).or_insert_with(|| Rc::from(&*saved.name));
                }
            }
        }
        starts
    }
}
