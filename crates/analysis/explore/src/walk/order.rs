//! Which executables can be under way at once. Two that constraints put in order cannot, whatever their durations.

use std::collections::HashMap;

use precedent_document::NodeId;
use precedent_engine::rules::constraints_needed;

use super::{State, Walker};
use crate::Goal;
use crate::logic::Lit;

/// In a container with more children than this, any two are taken to be unordered.
const MAX_ORDERED: usize = 600;

/// A container's pass through its children.
#[derive(Default)]
pub(super) struct Pass {
    /// Each after its predecessors.
    children: Vec<NodeId>,
    /// Whether its constraints could let two children be under way at once, and where they do.
    pub has_fork: bool,
    forks: Lit,
    /// Where the errors of a constraint still climb when another predecessor completes a join.
    pub faults_before_join: Lit,
    /// By the position of a child, where each later one starts only after it has ended.
    followers: HashMap<usize, Vec<Lit>>,
}

impl Pass {
    pub fn new(children: Vec<NodeId>, has_fork: bool) -> Self {
        Self { children, has_fork, ..Self::default() }
    }
}

impl Walker<'_> {
    /// Works out where the pass that has just been walked has two children under way.
    pub(super) fn note_forks(&mut self, container: NodeId) {
        if !self[container].pass.has_fork {
            return;
        }
        let project = self.project;
        let children = &project[container].children;
        let roots = children.iter().filter(|&&child| project[child].incoming.is_empty()).count();
        let mut forks = Lit::from(roots > 1);
        for &child in children {
            let holding: Vec<_> = project[child].outgoing.iter().map(|&id| self.out.goal(Goal::Holds(id))).collect();
            let releases_two = self.circuit().at_least(2, &holding);
            forks = self.or(forks, releases_two);
        }
        self[container].pass.forks = forks;
        self[container].forks_inside = self.or(self[container].forks_inside, forks);
    }

    /// Where the later of two siblings starts only after the earlier has ended.
    fn follows(&mut self, container: NodeId, earlier: usize, later: usize) -> Lit {
        let project = self.project;
        let mut followers = self[container].pass.followers.remove(&earlier).unwrap_or_else(|| vec![Lit::TRUE]);
        while followers.len() <= later - earlier {
            let child = self[container].pass.children[earlier + followers.len()];
            let incoming = &project[child].incoming;
            let needs_all = constraints_needed(&project[child]) == incoming.len();
            let mut follows = Lit::from(!needs_all);
            for &id in incoming {
                let from = self[project[id].from].position.checked_sub(earlier).map_or(Lit::FALSE, |at| followers[at]);
                follows = if needs_all {
                    self.or(follows, from)
                } else {
                    let comes_later = self.or(!self.out.goal(Goal::Holds(id)), from);
                    self.and(follows, comes_later)
                };
            }
            followers.push(follows);
        }
        let follows = followers[later - earlier];
        self[container].pass.followers.insert(earlier, followers);
        follows
    }

    /// Where two siblings, if both start, may be under way at once.
    fn siblings_overlap(&mut self, container: NodeId, a: NodeId, b: NodeId) -> Lit {
        let pass = &self[container].pass;
        let forks = pass.forks;
        if forks == Lit::FALSE || pass.children.len() > MAX_ORDERED {
            return forks;
        }
        let positions = [self[a].position, self[b].position];
        let follows = self.follows(container, positions[0].min(positions[1]), positions[0].max(positions[1]));
        self.and(forks, !follows)
    }

    /// At least where the condition holds of a sibling that may be under way beside the child.
    pub(super) fn beside(&mut self, child: NodeId, condition: fn(&State) -> Lit) -> Lit {
        let Some(container) = self.project[child].parent else { return Lit::FALSE };
        let siblings = &self.project[container].children;
        let forks = self[container].pass.forks;
        if forks == Lit::FALSE || siblings.len() > MAX_ORDERED {
            return forks;
        }
        let mut any = Lit::FALSE;
        for &sibling in siblings.iter().filter(|&&sibling| sibling != child) {
            let holds = condition(&self[sibling]);
            if holds != Lit::FALSE {
                let overlaps = self.siblings_overlap(container, child, sibling);
                let here = self.and(holds, overlaps);
                any = self.or(any, here);
            }
        }
        any
    }

    /// Where two executables, if both start, may use a cell at the same time.
    pub(super) fn overlap(&mut self, a: NodeId, b: NodeId) -> Lit {
        let project = self.project;
        let Some(outer) = project.ancestry(a).find(|&outer| project.contains(outer, b)) else { return Lit::TRUE };
        let branch = |node| project.ancestry(node).find(|&inner| project[inner].parent == Some(outer));
        let (Some(x), Some(y)) = (branch(a), branch(b)) else {
            // An executable waits for all that is inside it, but the rest of its child package does not.
            return (a != b && self.outline.uses(outer).forks).into();
        };
        match (project[x].is_handler(), project[y].is_handler()) {
            (false, false) => self.siblings_overlap(outer, x, y),
            (true, true) => self[outer].forks_inside,
            (true, false) => self.has_company(b, outer),
            (false, true) => self.has_company(a, outer),
        }
    }

    /// Where something else inside `outer` may raise an event while the node is under way.
    fn has_company(&mut self, node: NodeId, outer: NodeId) -> Lit {
        let project = self.project;
        let mut company = Lit::from(self.outline.uses(node).forks);
        for inner in project.ancestry(node).take_while(|&inner| inner != outer) {
            let Some(parent) = project[inner].parent else { break };
            let here = if project[inner].is_handler() {
                self[parent].forks_inside
            } else {
                let beside = self.beside(inner, |state| state.started);
                self.or(beside, self[parent].pass.faults_before_join)
            };
            company = self.or(company, here);
        }
        company
    }
}
