//! A whole exploration, as a list of small jobs, package by package.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use precedent_document::{NodeId, VariableId};

use crate::failures::{Audit, UNNOTICED};
use crate::outline::{Cell, in_order, is_enabled};
use crate::quick::follows_plainly;
use crate::{Answer, Exploration, Explorer, Found, Goal, Never, Obstacle, Subject};

/// For each round of searches, how many runs it makes by chance for each executable. The first round is quick.
const RANDOM_RUNS: [usize; 3] = [0, 30, 200];
/// The runs that a package's search for unnoticed failures may spend in vain.
const AUDIT_RUNS: usize = 24;

/// A job in a package.
#[derive(Clone, Copy)]
enum Job {
    /// Walks it. It is walked again if timing turns out to reach it from another.
    Walk,
    /// Runs it as it stands.
    Begin,
    /// Lets the jobs that follow spend that many runs in vain.
    Spare(usize),
    /// Searches for a run that starts the node, with that many runs by chance.
    Reach(NodeId, usize),
    /// Tests what is ruled out on real runs, and finds the reasons.
    Prove,
    Audit(NodeId),
    SuspectRaces,
    /// Searches for one race, quickly or thoroughly.
    Race(Subject, bool),
}

/// An exploration under way.
#[derive(Default)]
pub struct Survey {
    /// By package, its enabled executables, each after its container and its predecessors.
    nodes: BTreeMap<NodeId, Vec<NodeId>>,
    jobs: VecDeque<(NodeId, Job)>,
    done: usize,
    /// The packages whose walks are up to date.
    walked: BTreeSet<NodeId>,
    ruled_out: BTreeSet<NodeId>,
    never: BTreeMap<NodeId, Never>,
    audit: Audit,
    /// For each package searched for races, the subjects that the formulas do not show to be free of them.
    suspected: BTreeMap<NodeId, Vec<Subject>>,
}

impl Survey {
    /// The number of jobs done, and the number of jobs in all as far as that is known.
    pub fn progress(&self) -> (usize, usize) {
        (self.done, self.done + self.jobs.len())
    }
}

impl Explorer {
    /// Runs a whole exploration at once. [`Self::survey`] does the same in steps.
    pub fn explore(&mut self) -> Exploration {
        let mut survey = self.survey();
        while self.advance(&mut survey) {}
        self.findings(&survey)
    }

    /// Plans an exploration, which [`Self::advance`] carries out a job at a time and [`Self::findings`] sums up.
    pub fn survey(&self) -> Survey {
        let project = &*self.project;
        let mut survey = Survey::default();
        for package in self.outline.in_reach(project, self.base.package).into_iter().chain(project.packages.clone()) {
            if survey.nodes.contains_key(&package) {
                continue;
            }
            let mut nodes = Vec::new();
            let mut pending = vec![package];
            while let Some(node) = pending.pop() {
                if is_enabled(project, node) {
                    nodes.push(node);
                    pending.extend(project[node].handlers.iter().map(|&(_, handler)| handler));
                    pending.extend(in_order(project, node).into_iter().rev());
                }
            }
            let mut jobs = vec![Job::Begin];
            // What one round of searches reaches may open the way for the next.
            for random_runs in RANDOM_RUNS {
                jobs.push(Job::Spare(self.spare_runs_for(package)));
                jobs.extend(nodes.iter().map(|&node| Job::Reach(node, random_runs)));
            }
            jobs.extend([
                Job::Prove,
                Job::Spare(if self.is_large() && !self.is_job(package) { 1 } else { AUDIT_RUNS }),
            ]);
            jobs.extend(nodes.iter().filter(|&&node| project[node].is_task()).map(|&task| Job::Audit(task)));
            jobs.extend((!self.pins.durations).then_some(Job::SuspectRaces));
            survey.jobs.push_front((package, Job::Walk));
            survey.jobs.extend(jobs.into_iter().map(|job| (package, job)));
            survey.nodes.insert(package, nodes);
        }
        survey
    }

    /// How many runs one round of searches in a package may spend in vain. Those of a small package cost little.
    fn spare_runs_for(&self, package: NodeId) -> usize {
        let project = &self.project;
        let runs_alone = self.is_large() && !self.is_job(package);
        (5_000 / if runs_alone { project.subtree(package).len() } else { project.nodes.len() }).clamp(60, 300)
    }

    /// Does the next job. False if there is none.
    pub fn advance(&mut self, survey: &mut Survey) -> bool {
        let Some((package, job)) = survey.jobs.pop_front() else { return false };
        survey.done += 1;
        match job {
            Job::Walk => {
                survey.walked.insert(package);
                let walks = survey.nodes.len() - survey.walked.len();
                for stale in self.spread_timing(package).into_iter().filter(|it| survey.walked.remove(it)) {
                    survey.jobs.insert(walks, (stale, Job::Walk));
                }
            }
            Job::Begin => {
                if survey.nodes[&package].iter().any(|&node| !self.has_started(node)) || package == self.base.package {
                    self.observe(self.alone(package));
                }
                self.reach_many(package, survey.nodes[&package].clone());
            }
            Job::Spare(runs) => self.spare_runs = runs,
            Job::Reach(node, random_runs) if !survey.ruled_out.contains(&node) && !self.has_started(node) => {
                let is_inside = self.project[node].parent.is_some_and(|parent| survey.ruled_out.contains(&parent));
                survey.ruled_out.extend((is_inside || self.settle_start(node, random_runs, survey)).then_some(node));
            }
            Job::Prove => {
                let ruled_out = survey.ruled_out.range(package..self.project[package].end).copied().collect();
                survey.never.extend(self.confirm(package, &ruled_out).into_iter().map(|never| (never.node, never)));
                self.rule_out_failures(package, false, &mut survey.audit);
                self.rule_out_failures(package, true, &mut survey.audit);
            }
            Job::Audit(task) if !survey.never.contains_key(&task) => self.audit(task, &mut survey.audit),
            Job::SuspectRaces => {
                let mut nodes = survey.nodes[&package].clone();
                nodes.retain(|node| !survey.never.contains_key(node));
                let suspected = self.suspected_races(package, &nodes);
                for is_thorough in [true, false] {
                    let races = suspected.iter().rev().map(|&subject| Job::Race(subject, is_thorough));
                    let jobs = races.chain([Job::Spare(self.spare_runs_for(package))]);
                    jobs.for_each(|job| survey.jobs.push_front((package, job)));
                }
                survey.suspected.insert(package, suspected);
                self.try_long_durations(package);
            }
            Job::Race(subject, is_thorough) if self.is_open_race(subject) => {
                self.sparingly(|explorer| explorer.seek_race(package, subject, is_thorough));
            }
            Job::Reach(..) | Job::Audit(_) | Job::Race(..) => {}
        }
        true
    }

    /// A variable that no two tasks write at once can only follow another race, so once one is shown it is not sought.
    fn is_open_race(&self, subject: Subject) -> bool {
        let is_contested = |id: VariableId| {
            let formulas = self.project[id].owner.and_then(|it| self.formulas.get(&self.project[it].package));
            formulas.is_some_and(|it| it.contested.iter().any(|it| it.writes && it.cell == Cell::Variable(id)))
        };
        let follows = matches!(subject, Subject::Variable(id) if !self.races.is_empty() && !is_contested(id));
        !follows && !self.races.contains_key(&subject)
    }

    /// Looks for a run that starts the node. Returns whether that is ruled out.
    fn settle_start(&mut self, node: NodeId, random_runs: usize, survey: &Survey) -> bool {
        let goal = Goal::Starts(node);
        let package = self.project[node].package;
        let before = self.before(node);
        let (predecessors, parent) = before.split_at(self.project[node].incoming.len());
        // While nothing before it has started, a search would only repeat the one for what is before it.
        let is_behind = |nodes: &[NodeId]| !nodes.is_empty() && nodes.iter().all(|&it| !self.has_started(it));
        if is_behind(predecessors) || is_behind(parent) {
            // In a long chain, to ask the solver of each would cost the square of its length.
            let may_start =
                follows_plainly(&self.project, node) && !before.iter().any(|it| survey.ruled_out.contains(it));
            return random_runs == 0 && !(may_start && self.is_large()) && self.formulas(package).rules_out(&[goal]);
        }
        if random_runs == 0 {
            return matches!(self.reach(package, goal, false), Answer::Impossible);
        }
        self.sparingly(|explorer| {
            explorer.search_randomly(package, node, random_runs.min(explorer.spare_runs), &|run| run.starts(node));
            matches!(explorer.reach(package, goal, true), Answer::Found(_))
        });
        false
    }

    /// What the survey has found so far. What it has not come to is open.
    pub fn findings(&self, survey: &Survey) -> Exploration {
        let project = &*self.project;
        let nodes: BTreeSet<_> = survey.nodes.values().flatten().copied().collect();
        // A later run, perhaps of a caller, may have started what a package's formulas rule out.
        let refuted = survey.never.keys().copied().filter(|&node| self.has_started(node));
        let refuted: BTreeMap<_, _> = refuted.map(|it| (project[it].package, Obstacle::unforeseen(it))).collect();
        let is_refuted = |node: NodeId| refuted.contains_key(&project[node].package);
        let is_never = |node: NodeId| survey.never.contains_key(&node) && !is_refuted(node);
        let possible = || nodes.iter().copied().filter(|&node| !is_never(node));
        let found = |goal: fn(NodeId) -> Goal| {
            nodes.iter().filter_map(move |&task| Some(Found { task, scenario: self.witness(goal(task))? }))
        };
        let is_open = |goal: &Goal| self.witness(*goal).is_none() && !survey.audit.ruled_out.contains(goal);
        let open_goals = |task: NodeId| UNNOTICED.map(|goal| goal(task)).into_iter().filter(is_open);
        let unaudited: Vec<_> = possible().filter(|&it| project[it].is_task() && open_goals(it).count() > 0).collect();
        let is_unlike = |&task: &NodeId| {
            project.handler_around(task).is_none() && open_goals(task).any(|goal| !survey.audit.has_like(project, goal))
        };
        let is_searched = |node: NodeId| survey.suspected.contains_key(&project[node].package) && !is_refuted(node);
        let unsearched = possible().filter(|&it| !self.pins.durations && !project[it].is_handler() && !is_searched(it));
        let suspected = survey.suspected.values().flatten().copied().chain(unsearched.map(Subject::Node));
        let open_races: BTreeSet<_> = suspected.filter(|&subject| self.is_open_race(subject)).collect();
        let open = possible().filter(|&it| !self.has_started(it) || open_races.contains(&Subject::Node(it)));
        let obstacles = open.filter_map(|node| self.formulas.get(&project[node].package)?.obstacle.as_ref());
        Exploration {
            runs: self.replays.runs,
            obstacle: refuted.values().chain(obstacles).next().map(|obstacle| obstacle.describe(project)),
            never: survey.never.values().filter(|never| is_never(never.node)).cloned().collect(),
            reaches: found(Goal::Starts).map(|found| (found.task, found.scenario)).collect(),
            not_found: possible().filter(|&node| !self.has_started(node)).collect(),
            races: self.races.values().cloned().collect(),
            open_races: open_races.into_iter().collect(),
            unreported: found(Goal::FailsUnreported).collect(),
            unheard: found(Goal::ErrorUnheard).collect(),
            unlike_any_found: unaudited.iter().copied().filter(is_unlike).collect(),
            unaudited,
        }
    }
}
