//! Variables, expressions and the properties that expressions set.

mod expressions;
mod objects;
mod properties;
mod unknown_inputs;
mod unknown_values;
mod variables;

use precedent_base::Budget;
use precedent_expr::{Context, Locale};

use crate::layer::{index_through, stack};
use crate::recorder::Recorder;
use crate::state::executables::{Executable, Instance};
use crate::state::ids::{CellId, ExecutableId, InstanceId};
use crate::state::variables::{VariableCell, Variables};

const DISPLAY_BUDGET: u64 = Budget::RUN / 20;
const ENTRY: InstanceId = InstanceId::at(0);

/// The layer of a run that holds its variables. It knows no file, lock or turn.
pub(crate) struct Evaluator<'p> {
    pub recorder: Recorder<'p>,
    pub variables: Variables,
    /// Pays for keeping expression variables current for display, which must never stop a run.
    display_budget: Budget,
}

stack!(Evaluator.recorder: Recorder);
index_through!(Evaluator { ExecutableId => tree: Executable, InstanceId => tree: Instance, CellId => variables: VariableCell });

impl<'p> Evaluator<'p> {
    /// Starts with the project's parameters.
    pub(crate) fn new(recorder: Recorder<'p>) -> Self {
        let Recorder { project, scenario, .. } = recorder;
        let parameters = project.parameters.iter().copied();
        let mut variables = Variables::default();
        variables.load(0, parameters.map(|id| VariableCell::new(id, ENTRY, scenario.value(project, id).clone())));
        Self { recorder, variables, display_budget: Budget::new(DISPLAY_BUDGET) }
    }

    /// What the expression language needs to work out or convert a value in that locale.
    pub(crate) fn context(&mut self, locale: &'static Locale) -> Context<'_> {
        Context { now: self.now(), locale, budget: &mut self.budget }
    }
}
