//! The decision table: the inputs that matter against the tasks that run. Every row comes from real runs.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use precedent_document::{NodeId, Scenario};

use crate::Explorer;
use crate::columns::{Applies, Causes, Dimension, MAX_VALUES};
use crate::outline::is_enabled;
use crate::replay::Observation;

/// The most combinations of values that are tried, the partial ones included.
const MAX_COMBINATIONS: usize = 600;
/// The most inputs that one row can depend on.
const MAX_DEPTH: usize = 64;

/// An input of the table.
pub struct Column {
    /// The column's heading, such as a variable's name.
    pub name: String,
    /// The variable or task that it belongs to. The date and the durations have none.
    pub path: Option<String>,
}

/// Some values of the inputs, and what runs with them.
pub struct Row {
    /// For each input, its values in this row; `None` where it makes no difference.
    pub values: Vec<Option<String>>,
    /// For each task, whether it runs.
    pub runs: Vec<bool>,
    /// One scenario with these values.
    pub scenario: Rc<Scenario>,
}

/// What runs, for each combination of the inputs that decide it.
#[derive(Default)]
pub struct Table {
    /// The inputs that make a difference to what runs.
    pub inputs: Vec<Column>,
    /// The tasks that run in some rows and not in others.
    pub tasks: Vec<NodeId>,
    /// The rows, of which there are none if the same tasks run whatever the inputs are.
    pub rows: Vec<Row>,
    /// Whether the table was left empty because there are too many combinations.
    pub is_too_large: bool,
    /// Sentences for what the rows leave out, with names in backticks.
    pub notes: Vec<String>,
}

/// A row in the making.
struct Leaf {
    /// By the index of each dimension that makes a difference, the options that the row stands for.
    options: BTreeMap<usize, Vec<usize>>,
    started: BTreeSet<NodeId>,
    scenario: Rc<Scenario>,
}

/// The state of the search for rows.
struct Splitter<'a> {
    explorer: &'a mut Explorer,
    tasks: &'a [NodeId],
    causes: Causes,
    /// Questions are added as runs ask them.
    dimensions: Vec<Dimension>,
    /// The indices of the dimensions that have a value in the present scenario.
    settled: BTreeSet<usize>,
    combinations_left: usize,
    has_unfinished_run: bool,
    /// A run had a message box with only OK that held its task.
    has_waited_for_ok: bool,
}

impl Explorer {
    /// The decision table for the `focus` task or container, or else for every task.
    pub fn table(&mut self, focus: Option<NodeId>) -> Table {
        let project = self.project.clone();
        let in_reach = self.outline.in_reach(&project, self.base.package);
        let nodes = in_reach.iter().flat_map(|&package| project.subtree(package));
        let all_tasks = || nodes.filter(|&id| project[id].is_task() && is_enabled(&project, id)).collect();
        let tasks: Vec<_> = focus.map_or_else(all_tasks, |node| vec![node]);
        let base = self.base.clone();
        let causes = self.causes(&in_reach, &tasks);
        let mut splitter = Splitter {
            dimensions: self.dimensions(&tasks, &causes),
            explorer: self,
            tasks: &tasks,
            causes,
            settled: BTreeSet::new(),
            combinations_left: MAX_COMBINATIONS,
            has_unfinished_run: false,
            has_waited_for_ok: false,
        };
        match splitter.split(&base) {
            Some(leaves) => splitter.into_table(&leaves),
            None => Table { is_too_large: true, ..Table::default() },
        }
    }
}

impl Splitter<'_> {
    /// The rows for every value of the inputs that are not settled. `None` if there are too many combinations.
    fn split(&mut self, scenario: &Scenario) -> Option<Vec<Leaf>> {
        if self.combinations_left == 0 || self.settled.len() >= MAX_DEPTH {
            return None;
        }
        self.combinations_left -= 1;
        if let Some(dimension) = self.first_open(|applies| applies == Applies::Always) {
            return self.split_on(dimension, scenario);
        }
        let run = self.explorer.observe(scenario.clone())?;
        let outcome = self.first_open(|applies| matches!(applies, Applies::WhenStarted(task) if run.starts(task)));
        if let Some(dimension) = outcome.or_else(|| self.first_open_question(&run)) {
            return self.split_on(dimension, scenario);
        }
        self.has_unfinished_run |= !run.has_ended();
        self.has_waited_for_ok |= run.trace.dialogs.iter().any(|it| it.question.is_some() && it.buttons.len() == 1);
        let started = self.tasks.iter().copied().filter(|&task| run.starts(task)).collect();
        Some(vec![Leaf { options: BTreeMap::new(), started, scenario: run.scenario }])
    }

    fn first_open(&self, is_wanted: impl Fn(Applies) -> bool) -> Option<usize> {
        (0..self.dimensions.len())
            .find(|index| !self.settled.contains(index) && is_wanted(self.dimensions[*index].applies))
    }

    fn first_open_question(&mut self, run: &Observation) -> Option<usize> {
        let asked = run.trace.dialogs.iter().filter_map(|dialog| {
            let task = Some(run.trace[dialog.task].node).filter(|task| self.causes.tasks.contains(task))?;
            self.explorer.answer_dimension(task, dialog)
        });
        let is_settled =
            |it: &Dimension| self.settled.iter().any(|&index| self.dimensions[index].applies == it.applies);
        let open = asked.into_iter().find(|it| !is_settled(it))?;
        self.dimensions.iter().position(|it| it.applies == open.applies).or_else(|| {
            self.dimensions.push(open);
            Some(self.dimensions.len() - 1)
        })
    }

    /// Tries each value of one input, and merges the rows that differ in nothing else.
    fn split_on(&mut self, dimension: usize, scenario: &Scenario) -> Option<Vec<Leaf>> {
        let count = self.dimensions[dimension].options.len().min(MAX_VALUES);
        let mut merged: Vec<(Leaf, Vec<usize>)> = Vec::new();
        self.settled.insert(dimension);
        for option in 0..count {
            for leaf in self.split(&self.dimensions[dimension].apply(option, scenario))? {
                let is_alike = |other: &Leaf| other.started == leaf.started && other.options == leaf.options;
                match merged.iter_mut().find(|(other, _)| is_alike(other)) {
                    Some((_, options)) => options.push(option),
                    None => merged.push((leaf, vec![option])),
                }
            }
        }
        self.settled.remove(&dimension);
        let finish = |(mut leaf, options): (Leaf, Vec<usize>)| {
            leaf.options.extend((options.len() < count).then_some((dimension, options)));
            leaf
        };
        Some(merged.into_iter().map(finish).collect())
    }

    fn into_table(self, leaves: &[Leaf]) -> Table {
        let varies =
            |task: &NodeId| leaves.iter().any(|it| it.started.contains(task) != leaves[0].started.contains(task));
        let tasks: Vec<_> = self.tasks.iter().copied().filter(varies).collect();
        let shown: BTreeSet<_> = leaves.iter().flat_map(|leaf| leaf.options.keys().copied()).collect();
        let values = |leaf: &Leaf, index: usize| {
            let options = &self.dimensions[index].options;
            Some(leaf.options.get(&index)?.iter().map(|&it| options[it].0.as_str()).collect::<Vec<_>>().join(", "))
        };
        let row = |leaf: &Leaf| Row {
            values: shown.iter().map(|&index| values(leaf, index)).collect(),
            runs: tasks.iter().map(|task| leaf.started.contains(task)).collect(),
            scenario: leaf.scenario.clone(),
        };
        let rows = if tasks.is_empty() { Vec::new() } else { leaves.iter().map(row).collect() };
        let notes = self.notes(leaves);
        let inputs = self.dimensions.into_iter().enumerate().filter(|(index, _)| shown.contains(index));
        Table { inputs: inputs.map(|(_, it)| it.column).collect(), tasks, rows, is_too_large: false, notes }
    }

    fn notes(&self, leaves: &[Leaf]) -> Vec<String> {
        let cut = self.dimensions.iter().filter(|it| it.options.len() > MAX_VALUES).map(|it| &it.column.name);
        let mut notes: Vec<_> = cut.map(|name| format!("Only {MAX_VALUES} values of `{name}` were tried.")).collect();
        let in_no_row = self.tasks.iter().filter(|task| leaves.iter().all(|leaf| !leaf.started.contains(task)));
        let unshown = in_no_row.filter(|&&task| self.explorer.has_started(task));
        let unshown = unshown.map(|&it| format!("`{}`", self.explorer.project[it].name)).collect::<Vec<_>>().join(", ");
        let others = [
            (!unshown.is_empty(), &*format!("No row runs {unshown}, though other inputs do.")),
            (self.has_waited_for_ok, "The order in which message boxes are closed is not varied, and may matter."),
            (self.causes.is_timed, "Other durations may change what runs."),
            (self.has_unfinished_run, "Some runs were cut off before their end, so more tasks may run."),
        ];
        notes.extend(others.into_iter().filter(|(applies, _)| *applies).map(|(_, note)| note.to_owned()));
        notes
    }
}
