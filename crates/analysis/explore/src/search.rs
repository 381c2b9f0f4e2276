//! Looks for one run that does something: the solver proposes, and the engine checks.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use precedent_document::{Document, NodeId, Outcome, Project, Scenario, VariableId};
use precedent_engine::Plan;

use crate::change::{Change, InputKey, between, changed};
use crate::logic::{Lit, Verdict};
use crate::outline::{Callee, Outline};
use crate::replay::{Observation, Replays};
use crate::samples::Samples;
use crate::walk::{Formulas, Proposed, Timing};
use crate::{Goal, Pins, Race, Subject};

/// The solver's budget for a package, in steps of propagation, and what each executable adds to it.
const SOLVER_WORK: (u64, u64) = (40_000_000, 100_000);
/// What one series of questions may cost, so that none takes all of the budget.
const SERIES_WORK: u64 = 2_000_000;
/// How many proposals a thorough search makes. A quick one makes one.
pub(crate) const PROPOSALS: usize = 4;
/// A scenario with more changes than this is trimmed several changes at a time.
const MAX_TRIALS: usize = 12;
/// How many times a proposal is run, with more of its tasks made to succeed each time.
const MAX_RERUNS: usize = 12;
/// In a project with more executables than this, a child is run on its own before it is run through its callers.
const LARGE_PROJECT: usize = 300;

/// A scenario whose run does what was sought.
pub(crate) type Witness = Rc<Scenario>;

/// Whether a run is the one that is sought.
pub(crate) type Check<'a> = &'a dyn Fn(&Observation) -> bool;

/// The result of searching for a run that does something.
pub enum Answer {
    /// The run of this scenario does it.
    Found(Rc<Scenario>),
    /// It is proved that no run does it.
    Impossible,
    /// No such run was found, and none was ruled out.
    NotFound,
}

/// Answers questions about all runs of a project, and keeps what it learns from one question for the next.
pub struct Explorer {
    pub(crate) plan: Rc<Plan>,
    pub(crate) project: Rc<Project>,
    pub(crate) base: Scenario,
    pub(crate) pins: Pins,
    pub(crate) outline: Rc<Outline>,
    /// By package, for those that have been walked.
    pub(crate) formulas: BTreeMap<NodeId, Formulas>,
    /// By package. One that is absent has no timing.
    pub(crate) timing: BTreeMap<NodeId, Timing>,
    pub(crate) replays: Replays,
    /// The document whose saved scenarios are run to check the proofs.
    pub(crate) document: Option<Document>,
    /// What each of those scenarios starts, once they have been run.
    pub(crate) saved_starts: Option<BTreeMap<NodeId, Rc<str>>>,
    /// The races that have been shown.
    pub(crate) races: BTreeMap<Subject, Race>,
    pub(crate) solver_work: (u64, u64),
    /// How many more runs the present stage may spend on searches that come to nothing.
    pub(crate) spare_runs: usize,
    samples: BTreeMap<NodeId, Rc<Samples>>,
    /// What the walks and the solvers have cost.
    symbolic_work: u64,
    pub(crate) random: u64,
}

impl Explorer {
    /// Explores from `scenario`: what it finds differs from that as little as it can.
    pub fn new(plan: Rc<Plan>, scenario: &Scenario, pins: Pins) -> Self {
        let mut base = Scenario { name: None, description: Rc::default(), expect: None, ..scenario.clone() };
        // A required parameter that has no value gets its design value.
        for id in plan.project.variable_ids().filter(|&id| plan.project[id].required && !plan.project.imported) {
            base.variables.entry(id).or_insert_with(|| plan.project[id].value.clone());
        }
        Self {
            outline: Rc::new(Outline::new(&plan, &base)),
            project: plan.project.clone(),
            plan,
            base,
            pins,
            formulas: BTreeMap::new(),
            timing: BTreeMap::new(),
            replays: Replays::default(),
            document: None,
            saved_starts: None,
            races: BTreeMap::new(),
            solver_work: SOLVER_WORK,
            spare_runs: 0,
            samples: BTreeMap::new(),
            symbolic_work: 0,
            random: 1,
        }
    }

    /// What has been spent so far, in about the units of a run's budget.
    pub fn work(&self) -> u64 {
        self.replays.work + self.symbolic_work
    }

    /// The inputs that are not varied.
    pub fn pins(&self) -> &Pins {
        &self.pins
    }

    /// The real runs so far.
    pub fn runs(&self) -> usize {
        self.replays.runs
    }

    /// The inputs that bear on the packages explored so far: variables that steer the flow, and tasks that can run.
    pub fn inputs(&self) -> (BTreeSet<VariableId>, BTreeSet<NodeId>) {
        let keys = self.formulas.values().flat_map(|formulas| formulas.inputs.keys());
        let variables = keys.filter_map(|key| if let InputKey::Variable(id) = key { Some(id) } else { None });
        let tasks = self.formulas.values().flat_map(|formulas| formulas.choices.keys());
        (variables.chain(&self.pins.variables).copied().collect(), tasks.chain(&self.pins.tasks).copied().collect())
    }

    /// The formulas of a package, which is walked if it has not been, ready for a series of questions.
    pub(crate) fn formulas(&mut self, package: NodeId) -> &mut Formulas {
        if !self.formulas.contains_key(&package) {
            let formulas = Formulas::new(self, package, &self.pins);
            self.symbolic_work += 100 * (formulas.order.len() + formulas.circuit.size()) as u64;
            self.formulas.insert(package, formulas);
        }
        let formulas = self.formulas.entry(package).or_default();
        self.symbolic_work += 4 * formulas.solver.begin_series(SERIES_WORK);
        formulas
    }

    pub(crate) fn propose(&mut self, package: NodeId, needed: &mut Vec<Lit>, wishes: &[Lit]) -> Proposed {
        self.formulas(package);
        self.formulas.entry(package).or_default().propose(&self.project, &self.base, needed, wishes)
    }

    pub(crate) fn samples(&mut self, package: NodeId) -> Rc<Samples> {
        let new = || Rc::new(Samples::new(&self.plan, &self.outline, &self.base, package));
        self.samples.entry(package).or_insert_with(new).clone()
    }

    pub(crate) fn is_large(&self) -> bool {
        self.project.nodes.len() > LARGE_PROJECT
    }

    /// Whether a real job may start from the package: it is the entry, or no enabled task names it.
    pub(crate) fn is_job(&self, package: NodeId) -> bool {
        self.callers(package).into_iter().all(|call| self.outline.uses(call).callee == Callee::Any)
    }

    /// The scenario that runs the package on its own.
    pub(crate) fn alone(&self, package: NodeId) -> Scenario {
        let command_line = if package == self.base.package { self.base.command_line.clone() } else { None };
        Scenario { package, command_line, ..self.base.clone() }
    }

    /// The scenarios from which a package is explored: one in which it is called, and one that runs it on its own.
    pub(crate) fn launches(&self, package: NodeId) -> Vec<Scenario> {
        let mut launches = vec![self.alone(package)];
        if let Some(called) = self.witness(Goal::Called(package)).filter(|_| package != self.base.package) {
            launches
                .insert(usize::from(self.is_large() && !self.is_given_timing(package)), Rc::unwrap_or_clone(called));
        }
        launches
    }

    /// Whether the node starts in the scenario that the exploration begins from.
    pub fn starts_now(&mut self, node: NodeId) -> bool {
        self.observe(self.base.clone()).is_some_and(|run| run.starts(node))
    }

    /// The smallest change after which the node starts, or does not.
    pub fn make(&mut self, node: NodeId, starts: bool) -> Answer {
        let project = self.project.clone();
        let package = project[node].package;
        let entry = self.base.package;
        let check = |run: &Observation| {
            run.starts(node) == starts && (starts || run.has_ended() && run.scenario.package == entry)
        };
        if let Some(run) = self.observe(self.base.clone()).filter(check) {
            return Answer::Found(run.scenario);
        }
        // A child may not be called, and a handler or a pass before the one that was walked may never end.
        let is_hidden = |id: NodeId| !project[id].handlers.is_empty() || self.plan.clauses(id)[1].is_some();
        let is_provable = starts || package == entry && !project.subtree(package).any(is_hidden);
        let wanted = self.formulas(package).goal(Goal::Starts(node)).is(starts);
        match self.seek(package, wanted, true, &check) {
            Answer::Impossible if is_provable => Answer::Impossible,
            Answer::Impossible | Answer::NotFound => {
                let known =
                    self.witness(Goal::Starts(node)).filter(|_| starts).map(|known| self.trimmed(known, &check));
                let from = if starts { package } else { entry };
                known.or_else(|| self.search_randomly(from, node, 100, &check)).map_or(Answer::NotFound, Answer::Found)
            }
            found => found,
        }
    }

    /// Looks for a run that meets a goal of that package.
    pub(crate) fn reach(&mut self, package: NodeId, goal: Goal, is_thorough: bool) -> Answer {
        self.witness(goal).map(Answer::Found).unwrap_or_else(|| {
            let wanted = self.formulas(package).goal(goal);
            self.seek(package, wanted, is_thorough, &|run| run.met.contains(&goal))
        })
    }

    /// Makes a search if there are runs to spare. One that comes to nothing spends them. Returns whether it succeeded.
    pub(crate) fn sparingly(&mut self, search: impl FnOnce(&mut Self) -> bool) -> bool {
        let before = self.replays.runs;
        let succeeded = self.spare_runs > 0 && search(self);
        let spent = if succeeded { 0 } else { (self.replays.runs - before).max(1) };
        self.spare_runs = self.spare_runs.saturating_sub(spent);
        succeeded
    }

    /// The scenario with the task failed, unless that is pinned.
    pub(crate) fn failing(&self, task: NodeId, from: &Scenario) -> Option<Scenario> {
        (!self.pins.tasks.contains(&task)).then(|| changed(from, &[Change::Outcome(task, Outcome::failure().into())]))
    }

    /// A thorough search also tries other durations, and makes tasks succeed whose own work has failed against the
    /// proposal, as for want of a file.
    fn seek(&mut self, package: NodeId, wanted: Lit, is_thorough: bool, check: Check) -> Answer {
        let is_timed = is_thorough && !self.pins.durations && self.formulas(package).circuit.is_timed(wanted);
        let mut needed = vec![wanted];
        for attempt in 0..if is_thorough { PROPOSALS } else { 1 } {
            let mut proposal = match self.propose(package, &mut needed, &[]) {
                Ok(proposal) => proposal,
                Err(Verdict::Impossible) if attempt == 0 => return Answer::Impossible,
                Err(_) => break,
            };
            proposal.succeeding.retain(|_| is_thorough);
            for launch in self.launches(package) {
                let scenario = changed(&launch, &proposal.changes);
                for order in if is_timed { self.orders(package, &scenario, None) } else { vec![Vec::new()] } {
                    if let Some(found) = self.past_failures(changed(&scenario, &order), &proposal.succeeding, check) {
                        return Answer::Found(self.trimmed(found, check));
                    }
                }
            }
        }
        Answer::NotFound
    }

    /// Runs the scenario until it passes the check, each time making those of the tasks succeed that have failed.
    fn past_failures(&mut self, mut scenario: Scenario, tasks: &BTreeSet<NodeId>, check: Check) -> Option<Witness> {
        for _ in 0..MAX_RERUNS {
            let run = self.observe(scenario)?;
            if check(&run) {
                return Some(run.scenario);
            }
            let failed = run.trace.executions.iter().filter(|it| it.verdict.is_some_and(|it| it.reason.is_failure()));
            scenario = Scenario::clone(&run.scenario);
            scenario
                .outcomes
                .extend(failed.filter(|it| tasks.contains(&it.node)).map(|it| (it.node, Outcome::success().into())));
            if scenario.outcomes == run.scenario.outcomes {
                break;
            }
        }
        None
    }

    /// Drops the changes that the engine shows to be needless.
    pub(crate) fn trimmed(&mut self, scenario: Witness, check: Check) -> Witness {
        let from = self.alone(scenario.package);
        let smallest =
            drop_needless(between(&from, &scenario), |kept| self.observe(changed(&from, kept)).filter(check));
        smallest.map_or(scenario, |run| run.scenario)
    }
}

/// Drops changes for as long as `attempt` succeeds without them, and returns what its last success gave.
pub(crate) fn drop_needless<T>(mut kept: Vec<Change>, mut attempt: impl FnMut(&[Change]) -> Option<T>) -> Option<T> {
    let mut last = None;
    let mut goes_on = kept.len() > 1;
    while goes_on {
        let before = kept.len();
        let size = before.div_ceil(MAX_TRIALS);
        for start in (0..before).step_by(size).rev() {
            let others = [&kept[..start], kept.get(start + size..).unwrap_or_default()].concat();
            if let Some(found) = attempt(&others) {
                last = Some(found);
                kept = others;
            }
        }
        goes_on = size > 1 && (1..before).contains(&kept.len());
    }
    last
}
