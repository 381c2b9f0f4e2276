//! What can never run, and why.

use std::collections::BTreeSet;

use precedent_document::{Constraint, ConstraintId, Evaluation, EventKind, Join, NodeId, NodeKind, On, Project, keys};
use precedent_engine::Plan;

use crate::outline::{Outline, is_enabled};
use crate::walk::Formulas;
use crate::{Explorer, Goal, Pins};

/// A join with more constraints is not searched for two that clash.
const MAX_PAIRED: usize = 40;

/// Something that is proved never to start, and the reason.
#[derive(Clone, Debug)]
pub struct Never {
    /// A task, container, package or handler.
    pub node: NodeId,
    /// The reason as a clause, with names and expressions in backticks.
    pub reason: String,
    /// Whether changing its join from AND to OR would let it run.
    pub needs_or: bool,
    /// Whether it belongs to a handler of an event that a stand-in does not raise, although the real task may.
    pub rests_on_stand_ins: bool,
}

impl Explorer {
    /// Finds the reasons, and names the pins in each that is not proved to hold without them.
    pub(crate) fn explain(&mut self, package: NodeId, never: &BTreeSet<NodeId>) -> Vec<Never> {
        let plan = self.plan.clone();
        let outline = self.outline.clone();
        let mut finder = ReasonFinder {
            formulas: self.formulas(package),
            outline: &outline,
            plan: &plan,
            project: &plan.project,
            never,
        };
        let mut explained: Vec<_> = never.iter().map(|&node| finder.explain(node)).collect();
        let pins = self.pins.describe(&plan.project, &self.base).join(" and ");
        if !never.is_empty() && !pins.is_empty() {
            let mut unpinned = Formulas::new(self, package, &Pins::default());
            for never in explained.iter_mut().filter(|it| !unpinned.rules_out(&[Goal::Starts(it.node)])) {
                never.reason += &format!(", while {pins}");
            }
        }
        explained
    }
}

pub(crate) const INVALID: &str = "fails validation before anything starts";

/// The events that SSIS's own tasks raise as they work.
const OF_WORK: [EventKind; 4] =
    [EventKind::OnInformation, EventKind::OnProgress, EventKind::OnWarning, EventKind::OnQueryCancel];

struct ReasonFinder<'a> {
    formulas: &'a mut Formulas,
    outline: &'a Outline,
    plan: &'a Plan,
    project: &'a Project,
    never: &'a BTreeSet<NodeId>,
}

impl ReasonFinder<'_> {
    fn explain(&mut self, id: NodeId) -> Never {
        let project = self.project;
        let node = &project[id];
        let never = |reason: String| Never { node: id, reason, needs_or: false, rests_on_stand_ins: false };
        let Some(parent) = node.parent else { return never("its Disable expression is always true".into()) };
        if self.never.contains(&parent) {
            let relation = if node.is_handler() { "belongs to" } else { "is inside" };
            return never(format!("it {relation} `{}`, which never runs", project[parent].name));
        }
        if self.formulas.rules_out(&[Goal::Validates(node.package)]) {
            return never(format!("`{}` {INVALID}", project[node.package].name));
        }
        if let NodeKind::Handler(handler) = node.kind {
            let reason = self.explain_handler(id, parent, handler.event);
            let may_stand_in = |task: NodeId| {
                let uses = self.outline.uses(task);
                project[task].is_task() && !uses.is_simulated || !uses.callees(project).is_empty()
            };
            if project.imported && OF_WORK.contains(&handler.event) && project.subtree(parent).any(may_stand_in) {
                let reason = format!("{reason}, though a task that stands in here may raise one in SSIS");
                return Never { rests_on_stand_ins: true, ..never(reason) };
            }
            return never(reason);
        }
        let mut unmet = node.incoming.clone();
        unmet.retain(|&it| self.never.contains(&project[it].from) || self.formulas.rules_out(&[Goal::Holds(it)]));
        let none_holds = unmet.len() == node.incoming.len();
        if let Some(&first) = unmet.first().filter(|_| none_holds || node.join == Join::And) {
            let needs_or = !none_holds && !self.never.contains(&project[first].from);
            return Never { needs_or, ..never(self.explain_constraint(first)) };
        }
        if node.join == Join::And && node.incoming.len() > 1 && self.formulas.rules_out(&[Goal::Ready(id)]) {
            return Never { needs_or: true, ..never(self.explain_join(&node.incoming)) };
        }
        never(if node.has_expression_on(&keys::executable::DISABLED) {
            "its Disable expression is true whenever its turn comes".into()
        } else if node.incoming.is_empty()
            && matches!(project[parent].kind, NodeKind::ForLoop(_) | NodeKind::ForeachLoop(_))
        {
            format!("`{}` never makes a pass", project[parent].name)
        } else {
            "a failure always stops its container or package before its turn".into()
        })
    }

    fn explain_handler(&self, handler: NodeId, owner: NodeId, event: EventKind) -> String {
        let project = self.project;
        let switch = project.ancestry(owner).find(|&id| project[id].properties.disable_event_handlers);
        let stops =
            |id: &NodeId| matches!(project[*id].kind, NodeKind::Handler(it) if it.event == event && !it.propagate);
        let stopper = project.subtree(owner).filter(|&id| id != handler).find(stops).and_then(|id| project[id].parent);
        let unreached = format!("no {} event reaches `{}`", event.as_str(), project[owner].name);
        match (switch, stopper) {
            (Some(switch), _) => format!("DisableEventHandlers is set on `{}`", project[switch].name),
            (_, Some(below)) => format!("{unreached}: Propagate is False in the handler of `{}`", project[below].name),
            _ => format!("{unreached} while it can be handled"),
        }
    }

    /// Says why a constraint never holds.
    fn explain_constraint(&mut self, id: ConstraintId) -> String {
        let project = self.project;
        let constraint = &self.project[id];
        let from = &project[constraint.from].name;
        let uses_result = matches!(constraint.evaluation, Evaluation::Constraint | Evaluation::ExpressionAndConstraint);
        match (&constraint.expression, constraint.on) {
            _ if self.never.contains(&constraint.from) => format!("it waits for `{from}`, which never runs"),
            (_, On::Failure) if uses_result && !is_enabled(project, constraint.from) => {
                format!("it waits for `{from}` to fail, but `{from}` is disabled, which counts as Success")
            }
            (expression, on)
                if (uses_result && self.formulas.rules_out(&[Goal::Matches(id)])) || expression.is_none() =>
            {
                format!("it waits for `{from}` to {}, which it never does when its constraints are tested", verb(on))
            }
            (Some(expression), _) if self.plan.condition(id).is_some_and(|it| it.target().is_some()) => {
                format!("the constraint from `{from}` has `=` for `==` in `{}`, so it never holds", expression.trim())
            }
            _ => format!("the constraint from `{from}` needs {}, which never holds there", need(project, constraint)),
        }
    }

    fn explain_join(&mut self, constraints: &[ConstraintId]) -> String {
        let project = self.project;
        let paired = &constraints[..constraints.len().min(MAX_PAIRED)];
        let mut pairs = (0..paired.len()).flat_map(|at| paired[at + 1..].iter().map(move |&b| [paired[at], b]));
        let clash = pairs.find(|pair| constraints.len() == 2 || self.formulas.rules_out(&pair.map(Goal::Holds)));
        let Some([a, b]) = clash.map(|pair| pair.map(|id| &project[id])) else {
            return format!("all {} constraints must hold, and they never do together", constraints.len());
        };
        let start = if constraints.len() == 2 { "both constraints must hold" } else { "all its constraints must hold" };
        let both_run = is_enabled(project, a.from) && is_enabled(project, b.from);
        if both_run && self.formulas.rules_out(&[Goal::Starts(a.from), Goal::Starts(b.from)]) {
            format!("{start}, but `{}` and `{}` never both run", project[a.from].name, project[b.from].name)
        } else {
            let other = if constraints.len() == 2 { "the other" } else { "another" };
            format!("{start}, but one needs {} and {other} {}", need(project, a), need(project, b))
        }
    }
}

fn verb(on: On) -> &'static str {
    match on {
        On::Success => "succeed",
        On::Failure => "fail",
        On::Completion => "end",
    }
}

fn need(project: &Project, constraint: &Constraint) -> String {
    match &constraint.expression {
        Some(expression) if constraint.evaluation != Evaluation::Constraint => format!("`{}`", expression.trim()),
        _ => format!("`{}` to {}", project[constraint.from].name, verb(constraint.on)),
    }
}
