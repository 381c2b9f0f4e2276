//! What ends differently from one run to the next.

use std::rc::Rc;

use precedent_document::{NodeId, NodeResult, Project, Thing};
use precedent_engine::trace::FinalValues;

use crate::run::Run;

/// All that is kept of a run for comparing the next with it.
pub struct Endings {
    project: Rc<Project>,
    /// By node: its result, and how often it started.
    nodes: Vec<(NodeResult, u32)>,
    values: FinalValues,
}

impl Endings {
    pub fn of(run: &Run) -> Self {
        Self {
            project: run.trace().plan.project.clone(),
            nodes: run.frame(None).nodes.iter().map(|state| (state.result, state.runs)).collect(),
            values: run.trace().final_values.clone(),
        }
    }

    /// The sorted paths of the boxes and variables that end otherwise in `run`. New ones are left out, and a collapsed
    /// container counts as changed if anything inside it has.
    pub fn changed_in(&self, run: &Run) -> Vec<String> {
        let now = Self::of(run);
        let project = run.project();
        let earlier = |thing| {
            let is_same_project = Rc::ptr_eq(&self.project, &now.project);
            if is_same_project { Some(thing) } else { self.project.at_path(project.path(thing)) }
        };
        let differs = |id: NodeId| matches!(earlier(Thing::Node(id)), Some(Thing::Node(was)) if self.nodes[was.index()] != now.nodes[id.index()]);
        let boxes = run.drawn.picture.nodes.iter().filter(|drawn| match project.at_path(&drawn.path) {
            Some(Thing::Node(id)) if drawn.collapsed => project.subtree(id).any(differs),
            Some(Thing::Node(id)) => differs(id),
            _ => false,
        });
        let variables = project.variable_ids().zip(now.values.iter()).filter(|&(id, value)| {
            matches!(earlier(Thing::Variable(id)), Some(Thing::Variable(was)) if self.values[was.index()] != *value)
        });
        let paths = boxes.map(|drawn| drawn.path.clone()).chain(variables.map(|(id, _)| project[id].path.to_string()));
        let mut paths: Vec<_> = paths.collect();
        paths.sort_unstable();
        paths
    }
}
