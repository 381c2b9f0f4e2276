//! Failures that the job reports as Success, and errors that no handler hears, grouped by their causes.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use precedent_document::{EventKind, ForcedResult, NodeId, NodeKind, On, Outcome, Outcomes, Project, Scenario, keys};

use crate::change::{Change, between, changed};
use crate::logic::{Lit, Verdict};
use crate::outline::is_enabled;
use crate::{Exploration, Explorer, Found, Goal};

/// In a small project, this many tasks of each package get a run although one like them has shown the finding.
const MAX_ALIKE: usize = 12;
/// The two ways in which a task's failure can go unnoticed.
pub(crate) const UNNOTICED: [fn(NodeId) -> Goal; 2] = [Goal::FailsUnreported, Goal::ErrorUnheard];

/// Why a task's failure can go unnoticed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Why {
    /// The package has no OnError handler of its own.
    NoHandler,
    /// The package's OnError handler is disabled or switched off.
    SwitchedOff,
    /// The task is in a handler, so its errors pass over the owner.
    UnheardInHandler,
    /// The task is in a handler, so its errors are not counted.
    UncountedInHandler,
    NotPropagated,
    Forced,
    ErrorsAllowed,
    /// Nothing in the package accounts for it.
    Caller,
}

/// A reason, and the package, handler or task in which it lies. Tasks with the same cause are one finding.
type Cause = (Why, NodeId);

fn cause_of(project: &Project, goal: Goal) -> Option<Cause> {
    let (Goal::ErrorUnheard(task) | Goal::FailsUnreported(task)) = goal else { return None };
    let package = project[task].package;
    let in_handler = project.handler_around(task).is_some();
    if matches!(goal, Goal::ErrorUnheard(_)) {
        return Some(match project[package].handler(EventKind::OnError) {
            None => (Why::NoHandler, package),
            Some(_) if in_handler => (Why::UnheardInHandler, package),
            Some(_) => (Why::SwitchedOff, package),
        });
    }
    let may_stop = |&handler: &NodeId| {
        let written = matches!(project[handler].kind, NodeKind::Handler(it) if !it.propagate);
        let mut inner = project.subtree(handler).filter_map(|node| project[node].task());
        written
            || project[handler].has_expression_on(&keys::handler::PROPAGATE)
            || inner.any(|it| it.variables().written.iter().any(|name| name.contains("Propagate")))
    };
    let is_forced = |&node: &NodeId| {
        project[node].properties.force_execution_result != ForcedResult::None
            || project[node].has_expression_on(&keys::executable::FORCE_EXECUTION_RESULT)
    };
    let mut handlers = project.ancestry(task).filter_map(|outer| project[outer].handler(EventKind::OnError));
    Some(match (handlers.find(may_stop), [package, task].into_iter().find(is_forced)) {
        _ if in_handler => (Why::UncountedInHandler, package),
        (_, Some(forced)) => (Why::Forced, forced),
        _ if project[package].properties.maximum_error_count != 1 => (Why::ErrorsAllowed, package),
        (Some(handler), None) => (Why::NotPropagated, handler),
        (None, None) => (Why::Caller, package),
    })
}

/// How far the search for unnoticed failures has come.
#[derive(Default)]
pub(crate) struct Audit {
    pub ruled_out: BTreeSet<Goal>,
    /// The causes that some run has shown, here or in a caller.
    shown: BTreeSet<Cause>,
    /// How many tasks of the package in hand have got a run although their like had been shown.
    alike: usize,
}

impl Audit {
    /// Whether a finding has been shown for a task like this one.
    pub fn has_like(&self, project: &Project, goal: Goal) -> bool {
        cause_of(project, goal).is_some_and(|cause| self.shown.contains(&cause))
    }
}

impl Explorer {
    /// The tasks that may call a package, unless it is the entry. One that is disabled for good calls nothing.
    pub(crate) fn callers(&self, package: NodeId) -> Vec<NodeId> {
        let is_configured =
            |call: NodeId| !self.outline.packages[&self.project[call].package].settings.properties.is_empty();
        let calls = self.outline.callers_of(package).filter(|_| package != self.base.package);
        calls.filter(|&call| is_enabled(&self.project, call) || is_configured(call)).collect()
    }

    /// For each task, where its package allows the goal to be met. A child's error goes on to the task that called it,
    /// and counts there, so what is ruled out for the callers may be ruled out for the child.
    fn conditions(&mut self, package: NodeId, tasks: &[NodeId], goal: fn(NodeId) -> Goal, audit: &Audit) -> Vec<Lit> {
        let project = self.project.clone();
        let outline = self.outline.clone();
        let callers = self.callers(package);
        let is_job = self.is_job(package);
        let is_ruled_out_above = callers.iter().all(|&call| audit.ruled_out.contains(&goal(call)));
        let passes_failure_on = |&call: &NodeId| {
            let node = &project[call];
            node.properties.maximum_error_count == 1
                && node.properties.force_execution_result == ForcedResult::None
                && node.expressions.iter().all(|it| it.key.is_none_or(|key| ["package", "disabled"].contains(&key)))
        };
        let is_reported_above = is_ruled_out_above && callers.iter().all(passes_failure_on);
        let formulas = self.formulas(package);
        let condition = |&task: &NodeId| {
            let counts = project.handler_around(task).is_none() && !outline.uses(task).fails_silently;
            let is_told = callers.is_empty() || is_reported_above && counts;
            match goal(task) {
                Goal::FailsUnreported(_) if !is_told => formulas.goal(Goal::Fails(task)),
                _ if !is_job && is_ruled_out_above => Lit::FALSE,
                own => formulas.goal(own),
            }
        };
        tasks.iter().map(condition).collect()
    }

    /// Rules out what it can for many of a package's tasks at once: those in its handlers, or the others.
    pub(crate) fn rule_out_failures(&mut self, package: NodeId, in_handlers: bool, audit: &mut Audit) {
        let project = self.project.clone();
        let is_asked = |&it: &NodeId| project[it].is_task() && project.handler_around(it).is_some() == in_handlers;
        let tasks: Vec<_> = project.subtree(package).filter(is_asked).collect();
        let callers = self.callers(package);
        audit.alike = 0;
        for goal in UNNOTICED {
            let conditions = self.conditions(package, &tasks, goal, audit);
            let is_of_job = !in_handlers && callers.is_empty() && matches!(goal(package), Goal::FailsUnreported(_));
            let formulas = self.formulas(package);
            // The package's own goal says the same of all these tasks, in a form that is quicker to refute.
            let any = if is_of_job { formulas.goal(goal(package)) } else { formulas.circuit.any(conditions.clone()) };
            let none_can = formulas.solve(&[any]) == Verdict::Impossible;
            let is_impossible = |lit| none_can || lit == Lit::FALSE && formulas.obstacle.is_none();
            let impossible = tasks.iter().zip(conditions).filter(|&(_, lit)| is_impossible(lit));
            audit.ruled_out.extend(impossible.map(|(&task, _)| goal(task)));
            // What a caller lets pass, it lets pass for all that is in the child.
            if callers.iter().any(|&call| audit.has_like(&project, goal(call))) {
                audit.shown.extend(tasks.iter().filter_map(|&task| cause_of(&project, goal(task))));
            }
        }
    }

    /// Shows that a task can fail unreported or err unheard, or rules that out.
    pub(crate) fn audit(&mut self, task: NodeId, audit: &mut Audit) {
        let project = self.project.clone();
        let package = project[task].package;
        // Each run of a child's job runs the whole project.
        let is_too_costly = self.is_large() && !self.is_job(package) && project.handler_around(task).is_some();
        for kind in UNNOTICED {
            let goal = kind(task);
            let has_like = audit.has_like(&project, goal);
            let is_said = has_like && (self.is_large() || audit.alike >= MAX_ALIKE);
            if audit.ruled_out.contains(&goal) || is_too_costly || is_said {
                continue;
            }
            let is_shown = self.witness(goal).is_some();
            audit.alike += usize::from(has_like && !is_shown);
            let condition = self.conditions(package, &[task], kind, audit);
            if !is_shown && self.formulas(package).solve(&condition) == Verdict::Impossible {
                audit.ruled_out.insert(goal);
            } else if is_shown && has_like || self.sparingly(|explorer| explorer.show_failure(task, goal, has_like)) {
                audit.shown.extend(cause_of(&project, goal));
            }
        }
    }

    fn show_failure(&mut self, task: NodeId, goal: Goal, has_like: bool) -> bool {
        let package = self.project[task].package;
        // A run that was aimed at many executables at once changes more than matters.
        let is_small = |found: &Rc<Scenario>| found.outcomes.len() <= self.base.outcomes.len() + 2;
        if let (None, Some(starts)) = (self.witness(goal).filter(is_small), self.witness(Goal::Starts(task))) {
            let called = self.witness(Goal::Called(package)).filter(|_| !self.is_job(starts.package));
            let from = changed(called.as_ref().unwrap_or(&starts), &between(&self.base, &starts));
            let run = self.failing(task, &from).and_then(|failing| self.observe(failing));
            // A loop may go on for as long as the task fails.
            if run.is_some_and(|run| !run.has_ended()) {
                let once = Outcomes::from_list(vec![Outcome::failure(), Outcome::Run]);
                self.observe(changed(&from, &once.map(|once| Change::Outcome(task, once))));
            }
        }
        if self.callers(package).is_empty() {
            self.reach(package, goal, false);
        }
        let Some(found) = self.witness(goal) else { return false };
        if !has_like {
            self.trimmed(found, &|run| run.met.contains(&goal));
        }
        true
    }
}

/// Findings that have one cause.
pub struct Group<'a> {
    /// What the finding is about: the executable that causes it, or its first task.
    pub subject: NodeId,
    /// The cause as a sentence, with names in backticks.
    pub text: String,
    /// One of its tasks, and a run that shows it.
    pub example: &'a Found,
}

impl Exploration {
    /// The failures that the job can report as Success, one for each cause.
    pub fn unreported_groups(&self, project: &Project) -> Vec<Group<'_>> {
        groups(project, &mut self.unreported.iter(), Goal::FailsUnreported)
    }

    /// The failures of which nobody is told, one for each cause. A Failure constraint or an OnTaskFailed handler tells.
    pub fn untold_groups(&self, project: &Project) -> Vec<Group<'_>> {
        let tells = |node: NodeId| {
            project[node].handler(EventKind::OnTaskFailed).is_some()
                || project[node].outgoing.iter().any(|&constraint| project[constraint].on == On::Failure)
        };
        let mut untold = self.unheard.iter().filter(|found| !project.ancestry(found.task).any(tells));
        groups(project, &mut untold, Goal::ErrorUnheard)
    }
}

fn groups<'a>(project: &Project, all: &mut dyn Iterator<Item = &'a Found>, goal: fn(NodeId) -> Goal) -> Vec<Group<'a>> {
    let mut by_cause = BTreeMap::<_, Vec<_>>::new();
    for found in all {
        let Some((why, at)) = cause_of(project, goal(found.task)) else { continue };
        let is_said_once = matches!(why, Why::NoHandler | Why::UnheardInHandler | Why::UncountedInHandler);
        by_cause.entry((why, (!is_said_once).then_some(at))).or_default().push((at, found));
    }
    let group = |((why, _), members): ((Why, _), Vec<(NodeId, &'a Found)>)| {
        let size = |found: &Found| found.scenario.outcomes.len() + found.scenario.variables.len();
        let (at, example) = members.iter().copied().min_by_key(|&(_, found)| size(found))?;
        let others = members.iter().map(|&(at, _)| at).collect::<BTreeSet<_>>().len() - 1;
        let has_place = matches!(why, Why::NoHandler | Why::NotPropagated | Why::Forced | Why::ErrorsAllowed);
        Some(Group {
            subject: if has_place { at } else { example.task },
            text: describe(project, (why, at), others),
            example,
        })
    };
    by_cause.into_iter().filter_map(group).collect()
}

/// A sentence for a cause. `others` counts the further packages that have it.
fn describe(project: &Project, (why, at): Cause, others: usize) -> String {
    let has_handler = |&package: &NodeId| project[package].handler(EventKind::OnError).is_some();
    let has_none = project.packages.len() > 1 && !project.packages.iter().any(has_handler);
    match why {
        Why::NoHandler if has_none => "No package has an OnError handler of its own.".to_owned(),
        Why::NoHandler if others == 0 => "The package has no OnError handler of its own.".to_owned(),
        Why::NoHandler if others == 1 => "It and one other package have no OnError handler of their own.".to_owned(),
        Why::NoHandler => format!("It and {others} other packages have no OnError handler of their own."),
        Why::SwitchedOff => "The package's OnError handler can be disabled or switched off for it.".to_owned(),
        Why::UnheardInHandler => "An error in an event handler passes over the handlers of its owner.".to_owned(),
        Why::UncountedInHandler => "An error in an event handler does not count outside it.".to_owned(),
        Why::NotPropagated => "Propagate is False, so the errors that it handles go no further.".to_owned(),
        Why::Forced => "ForceExecutionResult sets its result, whatever has happened.".to_owned(),
        Why::ErrorsAllowed => match project[at].properties.maximum_error_count {
            0 => "MaximumErrorCount is 0, so no number of errors fails it.".to_owned(),
            maximum => format!("MaximumErrorCount is {maximum}, so fewer errors do not fail it."),
        },
        Why::Caller => "Its failure does not fail the package that is run.".to_owned(),
    }
}
