//! Tries changes by chance, to find what the formulas only guess at. The same exploration always draws the same.

use std::collections::BTreeSet;
use std::rc::Rc;

use precedent_document::{Answers, Button, NodeId, Outcome, Outcomes, Scenario, TaskType};

use crate::change::{Change, changed};
use crate::outline::Cell;
use crate::samples::inputs_of;
use crate::search::{Check, Witness};
use crate::{Explorer, Goal};

const BUTTONS: [Button; 6] = [Button::Yes, Button::No, Button::Ok, Button::Cancel, Button::Retry, Button::Ignore];
/// The durations that are drawn, in milliseconds.
pub(crate) const LENGTHS: [u64; 5] = [100, 500, 1_000, 2_000, 9_000];

impl Explorer {
    /// One of the options, of which there must be some.
    pub(crate) fn pick<'a, T>(&mut self, options: &'a [T]) -> &'a T {
        self.random = self.random.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        &options[(self.random >> 33) as usize % options.len()]
    }

    /// What comes just before a node: its predecessors, and its container or its owner.
    pub(crate) fn before(&self, node: NodeId) -> Vec<NodeId> {
        let project = &self.project;
        project[node].incoming.iter().map(|&constraint| project[constraint].from).chain(project[node].parent).collect()
    }

    /// Makes runs from a package that get near the node, each with a few changes, until one passes the check.
    pub(crate) fn search_randomly(&mut self, from: NodeId, node: NodeId, runs: usize, check: Check) -> Option<Witness> {
        let near = self.before(node).into_iter().filter_map(|before| self.witness(Goal::Starts(before)));
        let mut starts: Vec<_> = near.map(Rc::unwrap_or_clone).collect();
        if starts.is_empty() || !self.is_large() {
            starts.extend(self.launches(from));
        }
        let likely = self.leading_up_to(node);
        let all: Vec<_> = self.project.subtree(from).collect();
        let mut runs = (0..runs).map_while(|attempt| {
            let start = self.pick(&starts);
            let scenario = self.varied(if attempt % 4 == 3 { &all } else { &likely }, start);
            self.observe(scenario)
        });
        let found = runs.find(check)?;
        Some(self.trimmed(found.scenario, check))
    }

    /// The node, what is in or just before it, and the tasks that write what those read.
    fn leading_up_to(&self, node: NodeId) -> Vec<NodeId> {
        let project = &*self.project;
        let mut found: BTreeSet<_> = project.ancestry(node).take(2).collect();
        for _ in 0..2 {
            let read: BTreeSet<_> = found.iter().flat_map(|&it| self.outline.uses(it).all_reads()).collect();
            let writes = |&task: &NodeId| self.outline.uses(task).all_writes().any(|cell| read.contains(&cell));
            found.extend(project.subtree(project[node].package).filter(writes));
        }
        found.extend(self.before(node).into_iter().flat_map(|before| project.subtree(before)));
        found.into_iter().collect()
    }

    /// The scenario with a few changes to the inputs of those nodes.
    pub(crate) fn varied(&mut self, nodes: &[NodeId], scenario: &Scenario) -> Scenario {
        let outline = self.outline.clone();
        let cells: Vec<_> =
            nodes.iter().flat_map(|&it| outline.uses(it).all_reads().map(move |cell| (it, cell))).collect();
        let mut changes = Vec::new();
        for _ in 0..*self.pick(&[1, 2, 3]) {
            let options = if !cells.is_empty() && *self.pick(&[true, false]) {
                let &(node, cell) = self.pick(&cells);
                self.values_for(self.project[node].package, cell)
            } else {
                let &node = self.pick(nodes);
                self.endings_for(node)
            };
            changes.extend((!options.is_empty()).then(|| self.pick(&options).clone()));
        }
        changed(scenario, &changes)
    }

    fn values_for(&mut self, package: NodeId, cell: Cell) -> Vec<Change> {
        let samples = self.samples(package);
        if cell == Cell::Clock {
            return samples.start_times.iter().map(|&now| Change::Now(now)).collect();
        }
        let keys = inputs_of(&self.plan, cell).into_iter().filter(|&key| !self.pins.holds(key));
        let values = keys.filter_map(|key| samples.values.get_key_value(&key));
        values.flat_map(|(&key, values)| values[1..].iter().map(move |it| Change::Value(key, it.clone()))).collect()
    }

    fn endings_for(&mut self, task: NodeId) -> Vec<Change> {
        let project = self.project.clone();
        let kind = *self.pick(&[0, 1, 2, 3, 4, 5]);
        if kind == 0 && !self.pins.durations && project[task].is_task() && project[task].duration_ms > 0 {
            return LENGTHS.map(|ms| Change::Duration(task, ms)).into();
        }
        if !project[task].is_task() || self.pins.tasks.contains(&task) {
            return Vec::new();
        }
        if kind < 3 && self.outline.uses(task).asks {
            return BUTTONS.map(|button| Change::Answers(task, Answers::Always(button))).into();
        }
        let is_repeating = |outer: NodeId| project[outer].parent.is_some() && !project[outer].is(TaskType::Sequence);
        let mut lists = vec![vec![Outcome::failure()]];
        lists.extend(self.base.outcome(&project, task).map(|_| vec![Outcome::Run]));
        if kind % 2 == 1 && project.ancestry(task).skip(1).any(is_repeating) {
            let turns = [[Outcome::failure(), Outcome::Run], [Outcome::Run, Outcome::failure()]];
            let list = |times, [first, then]: [Outcome; 2]| std::iter::repeat_n(first, times).chain([then]).collect();
            lists = (1..=3).flat_map(|times| turns.clone().map(|turn| list(times, turn))).collect();
        }
        lists.into_iter().filter_map(Outcomes::from_list).map(|outcomes| Change::Outcome(task, outcomes)).collect()
    }
}
