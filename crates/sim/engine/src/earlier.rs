//! What the scenarios named by `after` leave behind.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use precedent_base::Budget;
use precedent_document::{ConnectionId, Scenario, Setup};
use precedent_world::files::FileSystem;

use crate::limit::Limit;
use crate::sql::Origin;

/// The work that the earlier runs may do between them.
const EARLIER_WORK: u64 = 2 * Budget::RUN;

/// The files and databases that a run starts from.
#[derive(Debug, Default)]
pub(crate) struct StartingWorld {
    pub files: FileSystem,
    /// The databases that some earlier run has used.
    pub databases: BTreeMap<ConnectionId, Rc<dyn Origin>>,
}

type Outcome = Result<Rc<StartingWorld>, Limit>;

/// Remembers the last chain of earlier runs, since an exploration starts many runs from it, and a test extends it.
#[derive(Debug, Default)]
pub(crate) struct EarlierRuns(RefCell<Option<Chain>>);

/// Scenarios that have run in turn, and what the last one left.
#[derive(Debug)]
struct Chain {
    names: Vec<Option<Rc<str>>>,
    left: Outcome,
    budget: Budget,
}

impl EarlierRuns {
    /// Whether no run is remembered.
    pub fn is_empty(&self) -> bool {
        self.0.borrow().is_none()
    }

    /// What the scenario's earlier runs leave. `run` is called for each that is not remembered.
    pub fn after(
        &self,
        scenario: &Scenario,
        run: impl Fn(&Setup, Rc<StartingWorld>, &mut Budget) -> Outcome,
    ) -> Outcome {
        if scenario.earlier.is_empty() {
            return Ok(Rc::default());
        }
        let mut kept = self.0.borrow_mut();
        let names: Vec<_> = scenario.earlier.iter().map(|setup| setup.scenario.name.clone()).collect();
        kept.take_if(|chain| !names.starts_with(&chain.names));
        let chain = kept.get_or_insert_with(|| Chain {
            names: Vec::new(),
            left: Ok(Rc::default()),
            budget: Budget::new(EARLIER_WORK),
        });
        for setup in &scenario.earlier[chain.names.len()..] {
            chain.left = chain.left.clone().and_then(|left| run(setup, left, &mut chain.budget));
        }
        chain.names = names;
        chain.left.clone()
    }
}
