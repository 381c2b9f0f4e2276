//! What tasks work with besides variables: files, databases, locks, transactions, message boxes and child packages.

mod databases;
mod dialogs;
mod locks;
mod packages;
mod sources;
mod transactions;
mod work;
mod world;

use std::collections::BTreeMap;

use precedent_base::Budget;
use precedent_document::NodeId;
use precedent_world::files::FileSystem;

use crate::evaluator::Evaluator;
use crate::layer::{index_through, stack};
use crate::state::agenda::Agenda;
use crate::state::databases::Sessions;
use crate::state::executables::{Executable, Instance};
use crate::state::ids::{CellId, ExecutableId, InstanceId};
use crate::state::locks::Locks;
use crate::state::scripts::ScriptState;
use crate::state::transactions::Transactions;
use crate::state::variables::VariableCell;

pub(crate) use dialogs::Prompt;
pub(crate) use work::{Job, Progress, WorkEnd};
pub(crate) use world::look_up;

/// The layer of a run that serves tasks. It can wake an executable, and knows nothing of what that does next.
pub(crate) struct Runtime<'p> {
    pub evaluator: Evaluator<'p>,
    pub world: world::World,
    pub scripts: ScriptState,
    pub agenda: Agenda,
    locks: Locks,
    sessions: Sessions,
    transactions: Transactions,
    /// How many questions each node has asked, over the whole run.
    questions: BTreeMap<NodeId, u32>,
}

stack!(Runtime.evaluator: Evaluator);
index_through!(Runtime { ExecutableId => tree: Executable, InstanceId => tree: Instance, CellId => variables: VariableCell });

impl<'p> Runtime<'p> {
    pub(crate) fn new(evaluator: Evaluator<'p>) -> Self {
        Self {
            evaluator,
            world: world::World::default(),
            scripts: ScriptState::default(),
            agenda: Agenda::default(),
            locks: Locks::default(),
            sessions: Sessions::default(),
            transactions: Transactions::default(),
            questions: BTreeMap::new(),
        }
    }

    /// The simulated machine's files, and the budget that pays for work on them.
    pub(crate) fn files(&mut self) -> (&mut FileSystem, &mut Budget) {
        (&mut self.world.files, &mut self.evaluator.budget)
    }
}
