//! Reads the outline of a project.

use std::collections::HashSet;

use precedent_document::TaskType;
use precedent_document::tasks::execute_package;
use precedent_document::{self as document, Join, Node, NodeId, NodeKind, Project};
use precedent_types::picture::{BoxType, Evaluation, Kind, LayoutOptions, On};

use crate::outline::{Constraint, Item, Outline};

impl Outline {
    /// Reads a project's outline, leaving out what is inside collapsed containers.
    pub fn of(project: &Project, options: &LayoutOptions) -> Self {
        Self::of_packages(project, &project.packages, options)
    }

    /// Reads the outline of some of a project's packages. Calls of the others are left out.
    pub fn of_packages(project: &Project, packages: &[NodeId], options: &LayoutOptions) -> Self {
        let collapsed: HashSet<&str> = options.collapsed.iter().map(String::as_str).collect();
        let ids = || packages.iter().flat_map(|&package| project.subtree(package));
        let mut items: Vec<Item> = Vec::new();
        // Each node's own item or, if it is hidden, the collapsed one that holds it.
        let mut shown_as = vec![0; project.nodes.len()];
        let mut hidden = vec![true; project.nodes.len()];
        for id in ids() {
            let node = &project[id];
            let parent = node.parent.map(|parent| shown_as[parent.index()]);
            let collapsed_ancestor = parent.filter(|&parent| {
                node.parent.is_some_and(|id| hidden[id.index()]) || (items[parent].collapsed && !node.is_handler())
            });
            hidden[id.index()] = collapsed_ancestor.is_some();
            shown_as[id.index()] = collapsed_ancestor.unwrap_or(items.len());
            if collapsed_ancestor.is_none() {
                items.push(item(node, parent, !node.is_task() && collapsed.contains(&*node.path)));
            }
        }
        for id in ids() {
            if let Some(child) = execute_package::child(project, id).filter(|child| !hidden[child.index()]) {
                items[shown_as[id.index()]].calls.push(shown_as[child.index()]);
            }
        }
        for item in &mut items {
            item.calls.sort_unstable();
            item.calls.dedup();
        }

        let constraints = (project.constraints.iter().filter(|constraint| !hidden[constraint.from.index()]))
            .map(|constraint| Constraint {
                path: constraint.path.to_string(),
                from: shown_as[constraint.from.index()],
                to: shown_as[constraint.to.index()],
                on: match constraint.on {
                    document::On::Success => On::Success,
                    document::On::Failure => On::Failure,
                    document::On::Completion => On::Completion,
                },
                evaluation: match constraint.evaluation {
                    document::Evaluation::Constraint => Evaluation::Constraint,
                    document::Evaluation::Expression => Evaluation::Expression,
                    document::Evaluation::ExpressionAndConstraint => Evaluation::ExpressionAndConstraint,
                    document::Evaluation::ExpressionOrConstraint => Evaluation::ExpressionOrConstraint,
                },
                expression: constraint.expression.as_ref().map_or("", |text| text.as_str()).to_owned(),
                or: project[constraint.to].join == Join::Or,
            })
            .collect();
        Self {
            items,
            constraints,
            annotations: options.annotations,
            whole_labels: options.whole_labels,
            narrow: options.narrow,
        }
    }
}

/// The name of a node's [`BoxType`], and its subtitle.
pub fn type_of(node: &Node) -> (&'static str, &str) {
    match node.kind.task_type() {
        Some(ty) => (ty.as_str(), node.stand_in_kind().unwrap_or(ty.definition().subtitle)),
        None if node.is_handler() => ("handler", "Handler"),
        None => ("package", "Package"),
    }
}

/// Every type that a box can have.
pub(crate) fn box_types() -> Vec<BoxType> {
    let others = [
        ("package", "Package", "M8 1.5l6 3v7l-6 3-6-3v-7zM2 4.5l6 3 6-3M8 7.5v7"),
        ("handler", "Event handler", "M9 1.5L3 9h4.5l-.5 5.5L13 7H8.5z"),
    ];
    let executables = TaskType::ALL.iter().map(|ty| (ty.as_str(), ty.definition().label, ty.definition().icon));
    let all = others.into_iter().chain(executables);
    all.map(|(name, label, icon)| BoxType { name: name.into(), label: label.into(), icon: icon.into() }).collect()
}

fn item(node: &Node, parent: Option<usize>, collapsed: bool) -> Item {
    let (type_name, subtitle) = type_of(node);
    let kind = match node.kind {
        NodeKind::Package(_) => Kind::Package,
        NodeKind::Handler(_) => Kind::Handler,
        NodeKind::Sequence => Kind::Sequence,
        NodeKind::ForLoop(_) => Kind::ForLoop,
        NodeKind::ForeachLoop(_) => Kind::ForeachLoop,
        NodeKind::Task(_) => Kind::Task,
    };
    Item {
        path: node.path.to_string(),
        kind,
        type_name,
        name: node.name.to_string(),
        subtitle: subtitle.to_owned(),
        parent,
        position: node.position.map(|position| position.map(|value| value.round() as i32)),
        collapsed,
        calls: Vec::new(),
    }
}
