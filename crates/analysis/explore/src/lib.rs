//! Finds every way in which a package can run.
//!
//! Each package is walked once, with its children as summaries, into formulas that allow at least every real run. A SAT
//! solver then either proves that something cannot happen or proposes inputs, which count only once the engine has
//! replayed them. Independent choices are separate parts of one formula, so they add and do not multiply.
//!
//! ```
//! use std::rc::Rc;
//!
//! use precedent_document::{Document, Scenario};
//! use precedent_engine::Plan;
//! use precedent_explore::{Explorer, Pins};
//!
//! let text = r#"{ "packages": [{
//!     "name": "Load",
//!     "tasks": [{ "name": "Copy" }, { "name": "Tidy" }],
//!     "constraints": [{ "from": "Copy", "to": "Tidy", "expression": "1 > 2" }]
//! }] }"#;
//! let project = Document::parse(text).unwrap().project;
//! let plan = Rc::new(Plan::new(project.clone(), &precedent_services::native()));
//! let found = Explorer::new(plan, &Scenario::default(), Pins::default()).explore();
//! assert_eq!(&*project[found.never[0].node].path, "Load/Tidy");
//! ```

mod change;
mod columns;
mod coverage;
mod cross_check;
mod failures;
mod findings;
mod large;
mod logic;
mod never;
mod outline;
mod quick;
mod races;
mod random;
mod replay;
mod samples;
mod search;
mod survey;
mod table;
mod walk;

use std::collections::BTreeSet;

use precedent_document::{Answers, Button, ConstraintId, NodeId, Project, Scenario, VariableId};

use change::InputKey;
pub use change::changes;
pub use coverage::{Coverage, Covered};
pub use failures::Group;
pub use findings::{Exploration, Found};
pub use never::Never;
pub use outline::Obstacle;
pub use quick::{Proofs, Prover, never_runs};
pub use races::{Race, Subject};
pub use search::{Answer, Explorer};
pub use survey::Survey;
pub use table::{Column, Row, Table};

/// Inputs that keep the scenario's value.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pins {
    /// The variables and parameters that keep their starting values.
    pub variables: BTreeSet<VariableId>,
    /// The tasks that keep their outcome, and any answer that the scenario gives to all their questions.
    pub tasks: BTreeSet<NodeId>,
    /// Whether every task keeps its duration, so that races are not searched for.
    pub durations: bool,
}

impl Pins {
    fn holds(&self, key: InputKey) -> bool {
        matches!(key, InputKey::Variable(id) if self.variables.contains(&id))
    }

    /// The button with which a task's questions are answered, if that is pinned.
    fn answer(&self, scenario: &Scenario, task: NodeId) -> Option<Button> {
        let Some(&Answers::Always(button)) = scenario.answers.get(&task) else { return None };
        self.tasks.contains(&task).then_some(button)
    }

    /// A clause for each pinned variable and task: "`On` is pinned to False".
    pub fn describe(&self, project: &Project, scenario: &Scenario) -> Vec<String> {
        let variable = |&id: &VariableId| {
            let value = InputKey::Variable(id).shown(project, scenario.value(project, id));
            format!("`{}` is pinned to {value}", project[id].name)
        };
        let task = |&id: &NodeId| format!("`{}` is pinned to its outcome", project[id].name);
        self.variables.iter().map(variable).chain(self.tasks.iter().map(task)).collect()
    }
}

/// Something that a run may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Goal {
    Starts(NodeId),
    /// The package is loaded as a child.
    Called(NodeId),
    /// The task or loop runs as a stand-in, or on an assumption.
    StandsIn(NodeId),
    /// The package gets through its early validation.
    Validates(NodeId),
    /// The executable's incoming constraints allow it to start.
    Ready(NodeId),
    Holds(ConstraintId),
    /// The constraint's predecessor ends with the result that the constraint requires.
    Matches(ConstraintId),
    /// The task fails. For a package, some task outside its handlers does.
    Fails(NodeId),
    /// The task fails, and yet the package that is run succeeds.
    FailsUnreported(NodeId),
    /// The task raises an error for which no handler runs.
    ErrorUnheard(NodeId),
}
