//! What depends on timing alone: two runs with the same inputs and different durations must disagree about it.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use precedent_document::tasks::execute_sql::TIME_OUT;
use precedent_document::{Ending, NodeId, Outcome, Outcomes, Project, Scenario, Text, Thing, VariableId};
use precedent_expr::{Value, VariableType};

use crate::change::{Change, InputKey, between, changed};
use crate::logic::{Lit, Verdict};
use crate::outline::Cell;
use crate::random::LENGTHS;
use crate::replay::Observation;
use crate::search::{PROPOSALS, drop_needless};
use crate::walk::{Contested, Formulas};
use crate::{Explorer, Goal};

/// How many executables are slowed down in turn, to change the order in which they use a cell.
const MAX_SLOWED: usize = 8;
/// For how many runs a stand-in in a handler is given values of its own.
const HANDLER_RUNS: usize = 60;
/// A duration after which a branch on the time of day may go the other way.
const LONG_MS: u64 = 90_000;

/// Something that may depend on timing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    /// Whether this executable starts.
    Node(NodeId),
    /// This variable's final value.
    Variable(VariableId),
}

impl From<Subject> for Thing {
    fn from(subject: Subject) -> Self {
        match subject {
            Subject::Node(id) => Self::Node(id),
            Subject::Variable(id) => Self::Variable(id),
        }
    }
}

/// Two runs with the same inputs that disagree only because of their durations.
#[derive(Clone)]
pub struct Race {
    /// What the two runs disagree about.
    pub subject: Subject,
    /// The two scenarios, which differ only in durations. If the subject is an executable, it starts in the first.
    pub scenarios: [Rc<Scenario>; 2],
    /// If the subject is a variable, its final value in each run, as text that may be shown.
    pub values: Option<[String; 2]>,
}

impl Race {
    /// What both runs have in common: their inputs, with the durations of `base`.
    pub fn inputs(&self, base: &Scenario) -> Scenario {
        Scenario { durations: base.durations.clone(), ..Scenario::clone(&self.scenarios[0]) }
    }
}

fn differs(subject: Subject, a: &Observation, b: &Observation) -> bool {
    match subject {
        Subject::Node(node) => a.starts(node) != b.starts(node),
        Subject::Variable(id) => a.trace.final_values[id.index()] != b.trace.final_values[id.index()],
    }
}

/// Where two runs with the same inputs may disagree about the subject.
fn where_it_differs(formulas: &mut Formulas, subject: Subject) -> Lit {
    let differs = match subject {
        Subject::Node(node) => {
            let starts = formulas.goal(Goal::Starts(node));
            let starts_in_twin = formulas.circuit.twin(starts);
            formulas.circuit.and(starts, !starts_in_twin)
        }
        Subject::Variable(id) => formulas.differing.get(&id).copied().unwrap_or_default(),
    };
    formulas.circuit.pair_facts();
    formulas.circuit.and(differs, formulas.ordinary)
}

impl Explorer {
    /// Whether timing may have changed what the package gets from a caller.
    pub(crate) fn is_given_timing(&self, package: NodeId) -> bool {
        self.timing.get(&package).is_some_and(|timing| !timing.given.is_empty())
    }

    /// Walks a package, and passes on how timing reaches its callers and its children. Returns the packages that must
    /// be walked again.
    pub(crate) fn spread_timing(&mut self, package: NodeId) -> Vec<NodeId> {
        let outline = self.outline.clone();
        let own = &outline.packages[&package];
        self.formulas.remove(&package);
        let formulas = self.formulas(package);
        formulas.circuit.pair_facts();
        let differs = [formulas.ending_differs, formulas.ordinary];
        let is_hidden = formulas.obstacle.is_some() && own.summary.forks;
        let inside = is_hidden || formulas.circuit.has_timing() || !formulas.contested.is_empty();
        let ending =
            is_hidden || own.is_called && formulas.solver.solve(&formulas.circuit, &differs) != Verdict::Impossible;
        let gives = formulas.gives.clone();
        let mut stale = Vec::new();
        let timing = self.timing.entry(package).or_default();
        if inside && !timing.inside || ending && !timing.ending {
            timing.inside |= inside;
            timing.ending |= ending;
            stale.extend(outline.callers_of(package).map(|task| self.project[task].package));
        }
        for (child, cell) in gives {
            stale.extend(self.timing.entry(child).or_default().given.insert(cell).then_some(child));
        }
        stale
    }

    /// What the formulas of a package do not show to be free of races.
    pub(crate) fn suspected_races(&mut self, package: NodeId, nodes: &[NodeId]) -> Vec<Subject> {
        let may_race = self.outline.packages[&package].summary.forks || self.is_given_timing(package);
        let racers = nodes.iter().filter(|&&node| node != package && !self.project[node].is_handler());
        let mut subjects: Vec<_> = racers.map(|&node| Subject::Node(node)).collect();
        let formulas = self.formulas(package);
        subjects.extend(formulas.obstacle.is_none().then_some(Subject::Node(package)));
        subjects.extend(formulas.differing.keys().map(|&id| Subject::Variable(id)));
        if !may_race && formulas.obstacle.is_some() {
            return Vec::new();
        }
        let lits: Vec<_> = subjects.iter().map(|&subject| where_it_differs(formulas, subject)).collect();
        let verdicts = subjects.into_iter().zip(formulas.solve_each(&lits));
        verdicts.filter(|(_, verdict)| *verdict != Verdict::Impossible).map(|(subject, _)| subject).collect()
    }

    /// Searches for a race over the subject, and adds every race that it meets. Returns whether it found that one.
    pub(crate) fn seek_race(&mut self, package: NodeId, subject: Subject, is_thorough: bool) -> bool {
        let all: Vec<_> = self.project.subtree(package).collect();
        let mut needed = vec![where_it_differs(self.formulas(package), subject)];
        // The first attempt takes the inputs as they are.
        (0..=if is_thorough { PROPOSALS } else { 1 }).any(|attempt| {
            let proposal = (attempt > 0).then(|| self.propose(package, &mut needed, &[]));
            let mut inputs = changed(&self.launches(package)[0], proposal.iter().flatten().flat_map(|it| &it.changes));
            if attempt > 2 || matches!(proposal, Some(Err(_))) {
                inputs = Scenario { durations: inputs.durations.clone(), ..self.varied(&all, &inputs) };
                inputs.outcomes.retain(|_, outcomes| outcomes.list().len() == 1);
            }
            if is_thorough {
                self.let_stand_ins_write(package, attempt, &mut inputs);
            }
            let orders = self.orders(package, &inputs, Some(subject));
            self.compare_orders(inputs, &orders, Some(subject))
        })
    }

    /// The uses of cells that are not in order: in the package, in its children, and in the packages that may call it.
    fn contested(&self, package: NodeId) -> Vec<Contested> {
        let project = &self.project;
        let others = if self.is_given_timing(package) { &project.packages[..] } else { &[] };
        let children = project.subtree(package).flat_map(|task| self.outline.uses(task).callees(project));
        let formulas = [&package].into_iter().chain(others).chain(children).filter_map(|it| self.formulas.get(it));
        formulas.flat_map(|formulas| &formulas.contested).copied().collect()
    }

    /// Gives each stand-in whose writes are not in order an outcome that sets what the real task would write.
    fn let_stand_ins_write(&mut self, package: NodeId, attempt: usize, inputs: &mut Scenario) {
        let project = self.project.clone();
        let samples = self.samples(package);
        let contested: BTreeSet<_> = self.contested(package).into_iter().map(|it| it.cell).collect();
        let mut writes = BTreeMap::<VariableId, usize>::new();
        for task in project.node_ids().filter(|task| project[*task].is_task() && !self.pins.tasks.contains(task)) {
            let cells = self.outline.uses(task).writes.intersection(&contested);
            let variables: Vec<_> = cells.filter_map(|cell| cell.variable()).collect();
            let stands_in = !self.outline.uses(task).is_simulated || self.witness(Goal::StandsIn(task)).is_some();
            if variables.is_empty() || !stands_in || inputs.outcome(&project, task).is_some() {
                continue;
            }
            let mut value_of = |id: VariableId| {
                let number = *writes.entry(id).and_modify(|count| *count += 1).or_insert(attempt);
                let known = samples.values.get(&InputKey::Variable(id)).filter(|values| values.len() > 2);
                let sample = known.map(|values| values[1 + number % (values.len() - 1)].clone());
                let value = sample.or_else(|| made_up(inputs.value(&project, id), number))?;
                Some((Text::unplaced(project[id].qualified_name()), value.to_json()))
            };
            // In a handler, it would write another value for each event.
            let runs = if project.handler_around(task).is_some() { HANDLER_RUNS } else { 1 };
            let sets = (0..runs).map(|_| variables.iter().filter_map(|&id| value_of(id)).collect());
            let outcomes = sets.map(|set| Outcome::End(Rc::new(Ending { set, ..Ending::default() })));
            let outcomes = Outcomes::from_list(outcomes.collect());
            inputs.outcomes.extend(outcomes.map(|outcomes| (task, outcomes)));
        }
    }

    /// The tasks that take time while the node runs, those of its children too. The others are written to take none.
    fn timed_in(&self, node: NodeId) -> Vec<NodeId> {
        let project = &*self.project;
        let children = project.subtree(node).filter_map(|call| self.outline.uses(call).callees(project).first());
        let all = [&node].into_iter().chain(children).flat_map(|&outer| project.subtree(outer));
        all.filter(|&id| project[id].is_task() && project[id].duration_ms > 0).collect()
    }

    /// Durations worth trying, the scenario's own first.
    pub(crate) fn orders(&mut self, package: NodeId, from: &Scenario, subject: Option<Subject>) -> Vec<Vec<Change>> {
        let project = self.project.clone();
        let timed = self.timed_in(package);
        let fails = |task| from.outcome(&project, task).is_some_and(|it| it.list().contains(&Outcome::failure()));
        let failing: Vec<_> = timed.iter().copied().filter(|&task| fails(task)).collect();
        let mut contested = self.contested(package);
        contested.sort_by_key(|it| it.cell.variable().map(Subject::Variable) != subject);
        let incoming = if let Some(Subject::Node(node)) = subject { &project[node].incoming[..] } else { &[] };
        let mut slowed: Vec<_> = incoming.iter().map(|&constraint| project[constraint].from).collect();
        slowed.extend(failing.iter().copied().chain(contested.iter().map(|it| it.by)));
        for reader in contested.iter().filter(|it| !it.writes).take(MAX_SLOWED) {
            let writes = |&node: &NodeId| self.outline.uses(node).all_writes().any(|cell| cell == reader.cell);
            slowed.extend(project.subtree(project[reader.by].package).filter(writes).take(2));
        }
        let mut seen = BTreeSet::new();
        slowed.retain(|&node| seen.insert(node));

        let all = self.timed_in(from.package).into_iter().chain(timed.clone());
        let slow_ms = 1_000 + all.map(|it| from.duration_ms(&project, it)).fold(0, u64::saturating_add).min(1 << 36);
        let earlier = |nodes: &[NodeId]| leading_to(&project, nodes).into_iter().flat_map(|it| self.timed_in(it));
        let mut orders = vec![Vec::new(), failing.iter().map(|&task| (task, slow_ms)).collect()];
        orders.push(earlier(&failing).map(|task| (task, 1)).collect());
        for &node in slowed.iter().take(MAX_SLOWED) {
            // It may use the cell as it starts, and is then delayed by what comes before it.
            let own = self.timed_in(node);
            let before = earlier(&[node]).rfind(|task| !own.contains(task));
            orders.extend(own.first().copied().into_iter().chain(before).map(|task| vec![(task, slow_ms)]));
        }
        for _ in 0..if timed.len() <= 12 { 6 } else { 1 } {
            orders.push(timed.iter().map(|&task| (task, *self.pick(&LENGTHS))).collect());
        }
        let mut seen = BTreeSet::new();
        orders.retain(|order| seen.insert(order.clone()));
        let change = |(task, ms)| (ms != from.duration_ms(&project, task)).then_some(Change::Duration(task, ms));
        orders.into_iter().map(|order| order.into_iter().filter_map(change).collect()).collect()
    }

    /// The clock is an input and no race, but a branch that goes another way once tasks take long is worth knowing.
    pub(crate) fn try_long_durations(&mut self, package: NodeId) {
        let project = self.project.clone();
        let mut uses = project.subtree(package).map(|node| self.outline.uses(node));
        if uses.any(|uses| uses.reads.contains(&Cell::Clock) && uses.callees(&project).is_empty()) {
            // An Execute Process Task's time-out has the same key.
            let may_time_out = |id: NodeId| {
                project[id].has_expression_on(&TIME_OUT)
                    || project[id].task().is_some_and(|it| it.integer(&TIME_OUT) > 0)
            };
            let tasks =
                self.timed_in(package).into_iter().filter(|&id| project[id].package == package && !may_time_out(id));
            let long = tasks.map(|task| Change::Duration(task, LONG_MS)).collect();
            self.compare_orders(self.launches(package).swap_remove(0), &[Vec::new(), long], None);
        }
    }

    /// Runs the same inputs with each set of durations. Returns as soon as the subject is found to vary. With none,
    /// only what starts is compared.
    fn compare_orders(&mut self, mut inputs: Scenario, orders: &[Vec<Change>], until: Option<Subject>) -> bool {
        let mut first: Option<Observation> = None;
        orders.iter().any(|order| {
            let Some(run) = self.observe(changed(&inputs, order)).filter(Observation::has_ended) else { return false };
            // Both runs must have the answers that either needed.
            if run.scenario.answers != inputs.answers {
                inputs.answers = run.scenario.answers.clone();
                first =
                    self.observe(inputs.clone()).filter(|it| it.has_ended() && it.scenario.answers == inputs.answers);
            }
            match &first {
                Some(first) => self.note_differences(first, &run, until.is_some()),
                None => first = Some(run),
            }
            until.is_some_and(|subject| self.races.contains_key(&subject))
        })
    }

    fn note_differences(&mut self, a: &Observation, b: &Observation, with_variables: bool) {
        let project = self.project.clone();
        let nodes = a.met.symmetric_difference(&b.met).filter_map(|goal| match *goal {
            Goal::Starts(node) if !project[node].is_handler() => Some(Subject::Node(node)),
            _ => None,
        });
        let variables = self.formulas.values().filter(|_| with_variables).flat_map(|it| it.differing.keys());
        let subjects = nodes.chain(variables.map(|&id| Subject::Variable(id)));
        let new: Vec<_> = subjects.filter(|it| !self.races.contains_key(it) && differs(*it, a, b)).collect();
        if new.is_empty() {
            return;
        }
        // Drop the inputs and the durations that play no part.
        let from = Scenario { durations: a.scenario.durations.clone(), ..self.alone(a.scenario.package) };
        let smallest = drop_needless(between(&from, &b.scenario), |kept| {
            let b = self.observe(changed(&from, kept)).filter(Observation::has_ended)?;
            let a = self.observe(Scenario { durations: from.durations.clone(), ..Scenario::clone(&b.scenario) })?;
            let is_fair = a.has_ended() && a.scenario.answers == b.scenario.answers;
            (is_fair && new.iter().all(|&it| differs(it, &a, &b))).then_some([a, b])
        });
        let [a, b] = smallest.as_ref().map_or([a, b], |runs| runs.each_ref());
        for &subject in &new {
            let runs = if matches!(subject, Subject::Node(node) if b.starts(node)) { [b, a] } else { [a, b] };
            let preview = |run: &Observation, id: VariableId| match &run.trace.final_values[id.index()] {
                Some(_) if run.trace.sensitive().holds(id) => "a sensitive value".to_owned(),
                value => value.as_ref().map(|it| it.preview(40)).unwrap_or_default(),
            };
            let values = if let Subject::Variable(id) = subject { Some(runs.map(|it| preview(it, id))) } else { None };
            self.races.insert(subject, Race { subject, scenarios: runs.map(|run| run.scenario.clone()), values });
        }
    }
}

/// The tasks, and all that must end before they start.
fn leading_to(project: &Project, tasks: &[NodeId]) -> BTreeSet<NodeId> {
    let mut found: BTreeSet<_> = tasks.iter().copied().collect();
    let mut pending: Vec<_> = tasks.iter().flat_map(|&task| project.ancestry(task)).collect();
    while let Some(node) = pending.pop() {
        pending.extend(project[node].incoming.iter().map(|&id| project[id].from).filter(|&from| found.insert(from)));
    }
    found
}

/// A value of the same type that differs with the number, and from the usual one where it can.
fn made_up(usual: &Value, number: usize) -> Option<Value> {
    Some(match usual.variable_type() {
        VariableType::Boolean => (usual.as_bool()? == (number % 2 == 1)).into(),
        VariableType::String => format!("value {}", number + 1).into(),
        VariableType::DateTime => (Scenario::DEFAULT_NOW + chrono::TimeDelta::days(number as i64)).into(),
        VariableType::Object => precedent_expr::Object::List(vec![Value::Int32(number as i32 + 1)]).into(),
        VariableType::Char | VariableType::DbNull => return None,
        _ => Value::Int32(number as i32 % 100 + 1),
    })
}
