//! The inputs that the decision table tries, each with its values.

use std::collections::BTreeSet;
use std::rc::Rc;

use precedent_document::{Answer, Answers, Button, NodeId, Outcome, Scenario, TaskResult};
use precedent_engine::trace::Dialog;
use precedent_expr::Value;

use crate::change::{Change, InputKey, between, changed, changes, shown_date};
use crate::outline::Cell;
use crate::samples::inputs_of;
use crate::{Column, Explorer, Goal};

/// The most values of one input.
pub const MAX_VALUES: usize = 8;
/// The most scenarios in which starting times are compared.
const MAX_PROBES: usize = 4;

/// An input, and the values that are tried for it.
pub struct Dimension {
    pub column: Column,
    pub applies: Applies,
    /// Each value in words, and the changes that give it. There may be more than the table has room for.
    pub options: Vec<(String, Vec<Change>)>,
}

/// The runs in which an input can make a difference.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Applies {
    Always,
    /// The runs that start this task.
    WhenStarted(NodeId),
    /// The runs in which this task asks its question of that number, counted from 0, with those buttons.
    WhenAsked(NodeId, usize, &'static [Button]),
}

impl Dimension {
    fn always(name: &str, path: Option<String>, options: Vec<(String, Vec<Change>)>) -> Self {
        Self { column: Column { name: name.to_owned(), path }, applies: Applies::Always, options }
    }

    /// The scenario with that option. A task's earlier questions have been answered by then.
    pub fn apply(&self, option: usize, scenario: &Scenario) -> Scenario {
        let Applies::WhenAsked(task, number, buttons) = self.applies else {
            return changed(scenario, &self.options[option].1);
        };
        let earlier = (0..number).filter_map(|earlier| scenario.answers.get(&task)?.for_question(earlier));
        let answers = earlier.chain([Answer { button: buttons[option], at_ms: 0 }]).collect();
        changed(scenario, &[Change::Answers(task, Answers::InTurn(answers))])
    }
}

/// The inputs on which it may depend whether some tasks start.
#[derive(Default)]
pub struct Causes {
    /// The variables, each with a package that reads it.
    inputs: Vec<(InputKey, NodeId)>,
    /// The tasks whose outcomes or answers may matter.
    pub tasks: Vec<NodeId>,
    /// The outermost package that reads the date.
    dated: Option<NodeId>,
    /// Whether the causes include the tasks' durations.
    pub is_timed: bool,
}

impl Explorer {
    /// What may decide whether the tasks start, among the packages in reach.
    pub(crate) fn causes(&mut self, packages: &[NodeId], tasks: &[NodeId]) -> Causes {
        let plan = self.plan.clone();
        let outline = self.outline.clone();
        let mut causes = Causes::default();
        let mut wanted: BTreeSet<_> = tasks.iter().copied().collect();
        for &package in packages.iter().rev() {
            let nodes = plan.project.subtree(package);
            let formulas = self.formulas(package);
            let own = wanted.range(package..plan.project[package].end);
            let starts: Vec<_> = own.map(|&task| formulas.goal(Goal::Starts(task))).collect();
            wanted.extend(outline.callers_of(package).filter(|_| !starts.is_empty()));
            let support = formulas.circuit.support(&starts, usize::MAX).unwrap_or_default();
            let is_timed = starts.iter().any(|&lit| formulas.circuit.is_timed(lit));
            // What a script, a child or a handler does with its inputs is not all in the formulas.
            let works_unseen = |node| outline.uses(node).is_simulated && plan.statement(node).is_none();
            let is_hidden = nodes.clone().any(|node| works_unseen(node) || plan.project[node].is_handler());
            let matters = |lit| is_hidden || is_timed || formulas.obstacle.is_some() || support.contains(&lit);
            let keys = formulas.inputs.iter().filter(|(_, input)| input.value.lits().any(matters)).map(|(&key, _)| key);
            let scripts = nodes.clone().filter(|&task| plan.script(task).is_some());
            let of_scripts = scripts.flat_map(|it| &outline.uses(it).reads).flat_map(|&cell| inputs_of(&plan, cell));
            causes.inputs.splice(..0, keys.chain(of_scripts).map(|key| (key, package)));
            let decides = |task: &NodeId| formulas.choices.get(task).is_some_and(|choice| matters(choice.fails));
            causes.tasks.splice(..0, formulas.order.iter().copied().filter(decides));
            causes.is_timed |= is_timed;
            let reads_clock = nodes.flat_map(|node| outline.uses(node).all_reads()).any(|cell| cell == Cell::Clock);
            causes.dated = reads_clock.then_some(package).or(causes.dated);
        }
        let mut seen = BTreeSet::new();
        causes.inputs.retain(|&(key, _)| !self.pins.holds(key) && seen.insert(key));
        causes.is_timed &= !self.pins.durations;
        causes
    }

    /// The inputs that are known before any run: variables, the date, durations and outcomes.
    pub(crate) fn dimensions(&mut self, tasks: &[NodeId], causes: &Causes) -> Vec<Dimension> {
        let mut witnesses: Vec<_> = tasks.iter().filter_map(|&task| self.witness(Goal::Starts(task))).collect();
        witnesses.retain(|witness| witness.package == self.base.package);
        witnesses.dedup_by(|a, b| Rc::ptr_eq(a, b));
        let values = causes.inputs.iter().map(|&(key, package)| self.value_dimension(key, package, &witnesses));
        let mut dimensions: Vec<_> = values.collect();
        dimensions.extend(causes.dated.map(|package| self.date_dimension(package, tasks, &witnesses)));
        dimensions.extend(causes.is_timed.then(|| self.duration_dimension(&witnesses)));
        let tasks = causes.tasks.iter().copied().filter(|task| !self.pins.tasks.contains(task));
        dimensions.extend(tasks.map(|task| self.outcome_dimension(task)));
        dimensions.retain(|dimension| dimension.options.len() > 1);
        dimensions
    }

    fn value_dimension(&mut self, key: InputKey, package: NodeId, witnesses: &[Rc<Scenario>]) -> Dimension {
        let samples = self.samples(package).values.get(&key).cloned().unwrap_or_default();
        let project = &self.project;
        let usual = key.value_in(project, &self.base);
        let mut values = vec![usual.clone()];
        for value in witnesses.iter().map(|witness| key.value_in(project, witness)).chain(samples) {
            let is_case_variant =
                |other: &Value| other.as_str().zip(value.as_str()).is_some_and(|(a, b)| a.eq_ignore_ascii_case(b));
            let is_known = values.iter().any(|other| *other == value || (values.len() > 1 && is_case_variant(other)));
            values.extend((!is_known && values.len() <= MAX_VALUES).then_some(value));
        }
        let shown = values.len().min(MAX_VALUES);
        values[..shown].sort_by(|a, b| a.as_f64().partial_cmp(&b.as_f64()).unwrap_or(std::cmp::Ordering::Equal));
        let option =
            |it: Value| (key.shown(project, &it), Vec::from_iter((it != usual).then_some(Change::Value(key, it))));
        let path = match key {
            InputKey::Variable(id) => project[id].path.to_string(),
            InputKey::System(name) => format!("System::{name}"),
        };
        Dimension::always(key.name(project), Some(path), values.into_iter().map(option).collect())
    }

    /// One starting time for each way in which the date was seen to change what runs.
    fn date_dimension(&mut self, package: NodeId, tasks: &[NodeId], witnesses: &[Rc<Scenario>]) -> Dimension {
        let mut probes = vec![self.base.clone()];
        for probe in witnesses.iter().rev().map(|witness| changed(witness, &[Change::Now(self.base.now)])) {
            let is_new = probes.iter().all(|other| !between(other, &probe).is_empty());
            probes.extend((is_new && probes.len() < MAX_PROBES).then_some(probe));
        }
        let mut seen = BTreeSet::new();
        let mut times = self.samples(package).start_times.clone();
        times.retain(|&now| {
            let runs = probes.iter().filter_map(|probe| self.observe(Scenario { now, ..probe.clone() }));
            seen.insert(runs.flat_map(|run| tasks.iter().map(move |&task| run.starts(task))).collect::<Vec<_>>())
        });
        let options = times.into_iter().map(|now| (shown_date(now), vec![Change::Now(now)]));
        Dimension::always("Date and time", None, options.collect())
    }

    /// The scenario's durations, and those with which a task was started or a race was shown.
    fn duration_dimension(&self, witnesses: &[Rc<Scenario>]) -> Dimension {
        let mut options = vec![("as they are".to_owned(), Vec::new())];
        let mut seen = BTreeSet::from([&self.base.durations]);
        let found = self.races.values().flat_map(|race| &race.scenarios).chain(witnesses);
        for found in found.filter(|it| seen.insert(&it.durations)).take(MAX_VALUES) {
            let timed = Scenario { durations: found.durations.clone(), ..self.base.clone() };
            options.push((changes(&self.project, &self.base, &timed).join(" and "), between(&self.base, &timed)));
        }
        Dimension::always("Durations", None, options)
    }

    fn outcome_dimension(&self, task: NodeId) -> Dimension {
        let node = &self.project[task];
        let works = match self.base.outcome(&self.project, task).map_or(&[Outcome::Run][..], |given| given.list()) {
            [Outcome::Run] => Vec::new(),
            [Outcome::End(it)] if it.result.map_or(it.errors.is_empty(), |it| it == TaskResult::Success) => Vec::new(),
            _ => vec![Change::Outcome(task, Outcome::Run.into())],
        };
        let fails = vec![Change::Outcome(task, Outcome::failure().into())];
        let options = vec![("works".into(), works), ("fails".into(), fails)];
        let column = Column { name: node.name.to_string(), path: Some(node.path.to_string()) };
        Dimension { column, applies: Applies::WhenStarted(task), options }
    }

    /// The buttons of a question, unless its answer is pinned.
    pub(crate) fn answer_dimension(&self, task: NodeId, dialog: &Dialog) -> Option<Dimension> {
        let number = dialog.question? as usize;
        let node = &self.project[task];
        let which = if number == 0 { String::new() } else { format!(" {}", number + 1) };
        let column = Column { name: format!("Answer{which} to {}", node.name), path: Some(node.path.to_string()) };
        let options = dialog.buttons.iter().map(|button| (button.as_str().to_owned(), Vec::new())).collect();
        let applies = Applies::WhenAsked(task, number, dialog.buttons);
        self.pins.answer(&self.base, task).is_none().then_some(Dimension { column, applies, options })
    }
}
