//! What putting tasks into a new Sequence Container does to the run.
//!
//! The container takes over the constraints between the tasks and the outside. That keeps the logic only in the cases
//! that are listed here. Every other case gets a sentence, which the person must agree to.

use std::collections::{BTreeMap, BTreeSet};

use precedent_document::TaskType;
use precedent_document::keys::executable;
use precedent_document::tasks::execute_package::child as callee;
use precedent_document::{
    ConstraintId, Document, Evaluation, EventKind, ForcedResult, Join, NodeId, On, Project, Thing,
};
use precedent_types::gesture::Input;

use crate::arrange::Group;
use crate::inputs;

const MAX_SENTENCES: usize = 8;

/// A group of siblings, and how the container around them will be connected.
pub struct Wrapping<'a> {
    project: &'a Project,
    group: &'a Group,
    /// The constraints into the group, by their source. The container takes over the first of each.
    entering: BTreeMap<NodeId, Vec<ConstraintId>>,
    /// The constraints out of the group, by their target. The container takes over the first of each.
    leaving: BTreeMap<NodeId, Vec<ConstraintId>>,
    /// The things whose logic a scenario changes, so that what is written does not tell how they run.
    overridden: BTreeSet<Thing>,
    /// The container's join.
    pub join: Join,
    /// The constraints that go, since two executables can have only one between them.
    pub repeated: Vec<ConstraintId>,
}

impl<'a> Wrapping<'a> {
    /// Works out how the container will be connected.
    pub fn new(document: &'a Document, group: &'a Group) -> Self {
        let project = &*document.project;
        let mut entering = BTreeMap::<_, Vec<_>>::new();
        let mut leaving = BTreeMap::<_, Vec<_>>::new();
        for id in group.constraints(project).1 {
            if group.members.contains(&project[id].to) {
                entering.entry(project[id].from).or_default().push(id);
            } else {
                leaving.entry(project[id].to).or_default().push(id);
            }
        }
        let all_are_or = entering.values().flatten().all(|&id| project[project[id].to].join == Join::Or);
        let join = if entering.len() > 1 && all_are_or { Join::Or } else { Join::And };
        let repeated = entering.values().chain(leaving.values()).flat_map(|ids| &ids[1..]).copied().collect();
        Self { project, group, entering, leaving, overridden: overridden(document), join, repeated }
    }

    /// What may run differently afterwards, as sentences. There are none only if the logic stays as it is.
    pub fn side_effects(&self) -> Vec<String> {
        let ends = self.ends();
        let starts = self.group.members.iter().filter_map(|&member| self.start_of(member));
        let successors = self.leaving.iter().filter_map(|(&successor, ids)| self.successor(successor, ids, &ends));
        let failures = self.group.members.iter().filter_map(|&member| self.failure_of(member));
        let mut sentences: Vec<_> = starts.chain(successors).chain(failures).chain(self.handlers()).collect();
        if sentences.len() > MAX_SENTENCES {
            let more = sentences.split_off(MAX_SENTENCES - 1).len();
            sentences.push(format!("There are {more} more changes like these."));
        }
        sentences
    }

    fn is_member(&self, id: NodeId) -> bool {
        self.group.members.contains(&id)
    }

    fn is_overridden(&self, id: ConstraintId) -> bool {
        self.overridden.contains(&Thing::Constraint(id))
    }

    /// Whether two constraints are met in the same cases, in every scenario.
    fn are_alike(&self, a: ConstraintId, b: ConstraintId) -> bool {
        let test = |id: ConstraintId| (self.project[id].on, self.project[id].evaluation, &self.project[id].expression);
        a == b || (test(a) == test(b) && !self.is_overridden(a) && !self.is_overridden(b))
    }

    /// Such as "Decide (success and @Full)".
    fn describe(&self, id: ConstraintId) -> String {
        let constraint = &self.project[id];
        let on = constraint.on.as_str();
        let expression: String = constraint.expression.iter().flat_map(|text| text.chars()).take(80).collect();
        let test = match constraint.evaluation {
            Evaluation::Constraint => on.to_owned(),
            Evaluation::Expression => expression,
            Evaluation::ExpressionAndConstraint => format!("{on} and {expression}"),
            Evaluation::ExpressionOrConstraint => format!("{on} or {expression}"),
        };
        format!("{} ({test})", self.project[constraint.from].name)
    }

    fn describe_all(&self, ids: impl ExactSizeIterator<Item = ConstraintId>, join: Join) -> String {
        const MAX_NAMED: usize = 3;
        let count = ids.len();
        let mut parts: Vec<_> = ids.take(MAX_NAMED).map(|id| self.describe(id)).collect();
        if count > MAX_NAMED {
            parts.push(format!("{} more", count - MAX_NAMED));
        }
        if parts.is_empty() { "nothing".to_owned() } else { parts.join(&format!(" {} ", join.as_str())) }
    }

    /// A sentence on how a member's start changes. There is none if it waits only for other members, or for just what
    /// the container will wait for.
    fn start_of(&self, member: NodeId) -> Option<String> {
        let node = &self.project[member];
        let from_outside = |id: &&ConstraintId| !self.is_member(self.project[**id].from);
        let outer: Vec<_> = node.incoming.iter().filter(from_outside).copied().collect();
        let has_inner = outer.len() < node.incoming.len();
        if outer.is_empty() && (has_inner || self.entering.is_empty()) {
            return None;
        }
        let is_taken_over = |&id: &ConstraintId| self.are_alike(id, self.entering[&self.project[id].from][0]);
        let join_is_known = !self.overridden.contains(&Thing::Node(member));
        let keeps_join = node.incoming.len() == 1
            || (join_is_known && node.join == self.join && !(has_inner && node.join == Join::Or))
            || (join_is_known && self.entering.len() == 1 && node.join == Join::And);
        if outer.len() == self.entering.len() && outer.iter().all(is_taken_over) && keeps_join {
            return None;
        }
        let before = self.describe_all(node.incoming.iter().copied(), node.join);
        let after = self.describe_all(self.entering.values().map(|ids| ids[0]), self.join);
        let then = if has_inner { ", and then for its constraints inside the Sequence" } else { "" };
        Some(format!("{} now waits for {before}. It will wait for {after}{then}.", node.name))
    }

    /// The members that no other member waits for, and what is known of the group's result.
    fn ends(&self) -> Ends {
        let project = self.project;
        let is_last = |&member: &NodeId| !project[member].outgoing.iter().any(|&id| self.is_member(project[id].to));
        let is_plain_success = |id: ConstraintId| {
            let constraint = &project[id];
            let has_one_way_in = project[constraint.to].incoming.len() == 1;
            constraint.on == On::Success
                && constraint.evaluation == Evaluation::Constraint
                && !self.is_overridden(id)
                && (has_one_way_in || project[constraint.to].join == Join::And)
        };
        let mut inside = self.group.members.iter().flat_map(|&member| project.subtree(member));
        Ends {
            last: self.group.members.iter().copied().filter(is_last).collect(),
            all_run_unless_one_fails: self.group.constraints(project).0.into_iter().all(is_plain_success),
            fails_with_its_members: inside.all(|id| self.fails_only_by_errors(id)),
        }
    }

    /// Whether it fails exactly when an error passes through it on the way up, as a plain container does.
    fn fails_only_by_errors(&self, id: NodeId) -> bool {
        let node = &self.project[id];
        node.properties.maximum_error_count == 1
            && node.properties.force_execution_result == ForcedResult::None
            && !node.properties.fail_parent_on_failure
            && node.handlers.is_empty()
            && node.expressions.is_empty()
            && !node.is(TaskType::ExecutePackage)
            && !self.overridden.contains(&Thing::Node(id))
    }

    /// A sentence on how the start of a task after the group changes. There is none if the container ends at the same
    /// time, and with the same result, as the members that the task waited for.
    fn successor(&self, successor: NodeId, ids: &[ConstraintId], ends: &Ends) -> Option<String> {
        let project = self.project;
        let kept = &project[ids[0]];
        let is_alone = self.group.members.len() == 1;
        let ignores_result = kept.on == On::Completion || kept.evaluation == Evaluation::Expression;
        let needs_success = |&id: &ConstraintId| {
            let evaluation = project[id].evaluation;
            project[id].on == On::Success
                && !self.is_overridden(id)
                && (evaluation == Evaluation::Constraint
                    || (ids.len() == 1 && evaluation == Evaluation::ExpressionAndConstraint))
        };
        let waits_for_all = ids.iter().filter(|&&id| ends.last.contains(&project[id].from)).count() == ends.last.len()
            && (ids.len() == 1
                || (project[successor].join == Join::And && !self.overridden.contains(&Thing::Node(successor))));
        let is_kept = if is_alone {
            ends.fails_with_its_members || (ignores_result && !self.is_overridden(ids[0]))
        } else {
            ends.fails_with_its_members
                && ends.all_run_unless_one_fails
                && waits_for_all
                && ids.iter().all(needs_success)
        };
        let before = self.describe_all(ids.iter().copied(), project[successor].join);
        let name = &project[successor].name;
        (!is_kept).then(|| {
            format!(
                "{name} now waits for {before}. It will wait for the whole Sequence, which ends even if some of its \
                 tasks do not run, and fails if any error reaches it."
            )
        })
    }

    fn failure_of(&self, member: NodeId) -> Option<String> {
        let node = &self.project[member];
        let is_set_by_expression =
            node.expressions.iter().any(|each| each.key == Some(executable::FAIL_PARENT_ON_FAILURE.name));
        (node.properties.fail_parent_on_failure || is_set_by_expression).then(|| {
            let parent = &self.project[self.group.parent].name;
            format!("FailParentOnFailure on {} will stop the Sequence, and no longer {parent}.", node.name)
        })
    }

    /// A sentence for each handler above the group, in its package or a calling one, that will also run for the
    /// container's own events.
    fn handlers(&self) -> Vec<String> {
        let project = self.project;
        let mut callers = BTreeMap::<_, Vec<_>>::new();
        for task in project.node_ids() {
            if let Some(package) = callee(project, task) {
                callers.entry(package).or_default().push(task);
            }
        }
        let mut above = BTreeSet::new();
        let mut pending = vec![self.group.parent];
        while let Some(id) = pending.pop() {
            if above.insert(id) {
                pending.extend(project[id].parent);
                pending.extend(callers.get(&id).into_iter().flatten());
            }
        }
        let handlers = above.into_iter().flat_map(|owner| &project[owner].handlers);
        let sentence = |&(event, handler): &(EventKind, NodeId)| {
            let when = match event {
                EventKind::OnPreExecute | EventKind::OnPostExecute | EventKind::OnExecStatusChanged => "",
                EventKind::OnWarning => ", when it fails",
                EventKind::OnError
                | EventKind::OnInformation
                | EventKind::OnTaskFailed
                | EventKind::OnPreValidate
                | EventKind::OnPostValidate
                | EventKind::OnProgress
                | EventKind::OnQueryCancel
                | EventKind::OnVariableValueChanged => return None,
            };
            Some(format!("The handler {} will also run for the Sequence{when}.", project[handler].path))
        };
        handlers.filter_map(sentence).collect()
    }
}

/// How a group ends.
struct Ends {
    /// The members that no other member waits for.
    last: BTreeSet<NodeId>,
    /// The constraints among the members need only success, and all of them must be met.
    all_run_unless_one_fails: bool,
    /// The container will fail exactly when a member does.
    fails_with_its_members: bool,
}

/// The things of which any scenario sets a key other than `disabled`.
fn overridden(document: &Document) -> BTreeSet<Thing> {
    let project = &*document.project;
    let scenarios = document.scenarios.iter().filter_map(|scenario| document.written(scenario.span));
    let inputs = scenarios.flat_map(|scenario| inputs::read(project, &scenario).into_keys());
    let properties =
        inputs.filter(|input| matches!(input, Input::Property { key, .. } if key != executable::DISABLED.name));
    properties.filter_map(|input| inputs::thing_of(project, &input)).collect()
}
