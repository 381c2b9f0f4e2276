//! Which constraints and handlers the saved scenarios exercise, and scenarios for the rest.

use std::collections::BTreeSet;
use std::rc::Rc;

use precedent_base::Budget;
use precedent_document::{Document, Scenario, Thing};
use precedent_engine::simulate;

use crate::outline::is_enabled;
use crate::replay::{cost_of, goals_met};
use crate::{Answer, Explorer, Goal};

/// The most scenarios that are offered at once.
const MAX_ADDED: usize = 50;

/// Whether some saved scenario exercises a constraint or a handler.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Covered {
    /// A saved scenario does.
    Yes,
    /// No saved scenario does, and it is not proved that none could.
    No,
    /// It is proved that no scenario could.
    Impossible,
}

/// What the saved scenarios exercise, and scenarios that would exercise the rest.
pub struct Coverage {
    /// Each constraint and handler that the entry package can reach, and whether it is covered.
    pub items: Vec<(Thing, Covered)>,
    /// Scenarios that cover more, each with the first thing that it adds.
    pub additions: Vec<(Thing, Rc<Scenario>)>,
    /// Whether the additions cover all that is missed and not proved impossible.
    pub adds_all: bool,
    /// How many saved scenarios were left out, because they do not load or the work limit was reached.
    pub not_run: usize,
}

impl Coverage {
    /// A sentence for the saved scenarios that were left out, if any were.
    pub fn not_run_note(&self) -> Option<String> {
        let count = self.not_run;
        (count > 0)
            .then(|| format!("{count} of the saved scenarios could not be run within the limit, and may cover more."))
    }
}

impl Explorer {
    /// `counts` picks the saved scenarios by name. A constraint is covered once it holds, and a handler once it starts.
    pub fn coverage(&mut self, document: &Document, counts: &dyn Fn(&str) -> bool) -> Coverage {
        let project = self.project.clone();
        let mut covered = BTreeSet::new();
        let mut work = 0;
        let mut not_run = 0;
        for saved in document.scenarios.iter().filter(|saved| counts(&saved.name)) {
            let run = || simulate(document, Some(&saved.name), &self.plan.services).ok();
            let Some(trace) = (work < 3 * Budget::RUN).then(run).flatten() else {
                not_run += 1;
                continue;
            };
            work += cost_of(&trace);
            let things = goals_met(&trace).into_iter().filter_map(|goal| match goal {
                Goal::Starts(node) => Some(Thing::Node(node)),
                Goal::Holds(constraint) => Some(Thing::Constraint(constraint)),
                _ => None,
            });
            covered.extend(things.map(|thing| trace.project().path(thing).clone()));
        }
        let in_reach = self.outline.in_reach(&project, self.base.package);
        let is_live = |node| is_enabled(&project, node) && in_reach.contains(&project[node].package);
        let constraints =
            project.constraint_ids().map(|id| (Thing::Constraint(id), project[id].parent, Goal::Holds(id)));
        let handlers = project.node_ids().filter(|&id| project[id].is_handler());
        let all = constraints.chain(handlers.map(|id| (Thing::Node(id), id, Goal::Starts(id))));
        let mut coverage = Coverage { items: Vec::new(), additions: Vec::new(), adds_all: false, not_run };
        let mut offered = BTreeSet::new();
        let mut missed = BTreeSet::new();
        for (thing, node, goal) in all.filter(|&(_, node, _)| is_live(node)) {
            let mut state = if covered.contains(project.path(thing)) { Covered::Yes } else { Covered::No };
            if state == Covered::No && !offered.contains(&goal) && coverage.additions.len() < MAX_ADDED {
                match self.reach(project[node].package, goal, true) {
                    Answer::Impossible => state = Covered::Impossible,
                    Answer::Found(scenario) => {
                        offered.extend(self.observe(Scenario::clone(&scenario)).into_iter().flat_map(|run| run.met));
                        coverage.additions.push((thing, scenario));
                    }
                    Answer::NotFound => {}
                }
            }
            missed.extend((state == Covered::No).then_some(goal));
            coverage.items.push((thing, state));
        }
        Coverage { adds_all: missed.is_subset(&offered), ..coverage }
    }
}
