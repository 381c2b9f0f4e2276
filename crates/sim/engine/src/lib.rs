//! Runs an SSIS control flow on a virtual clock, and records why each thing happened.
//!
//! A [`Plan`] is a project with its names resolved and its expressions checked. [`run`] is a pure function from a plan
//! and a scenario to a [`Trace`]. [`History`] and [`Report`] only read the trace. Scripts, SQL, XML and checkpoint files
//! are [`Services`], which the host hands in.
//!
//! ```
//! use precedent_document::{Document, RunResult};
//! use precedent_engine::{Report, Services, simulate};
//!
//! let text = r#"{"packages": [{
//!     "name": "Load",
//!     "tasks": [{"name": "Extract"}, {"name": "Alert"}],
//!     "constraints": [{"from": "Extract", "to": "Alert", "expression": "1 > 2"}]
//! }]}"#;
//! let document = Document::parse(text).unwrap();
//! let report = Report::of(simulate(&document, None, &Services::default()).unwrap());
//! assert_eq!(report.result, RunResult::Success);
//! assert_eq!(report.started, ["Load".into(), "Load/Extract".into()]);
//! ```

mod access;
mod checkpoint_file;
mod checkpoints;
mod configurations;
mod earlier;
mod enumerators;
mod error;
mod evaluator;
mod guid;
mod kept;
mod layer;
mod limit;
mod locale;
mod message;
mod plan;
mod reading;
mod recorder;
pub mod rules;
mod run;
mod runtime;
mod services;
pub mod sql;
mod state;
mod system;
mod tasks;
pub mod trace;
mod unknown;

use std::rc::Rc;

use precedent_base::Problem;
use precedent_document::{Document, Scenario};

pub use guid::id_of;
pub use limit::{Limit, grouped};
pub use message::Message;
pub use plan::{Binding, Formula, Plan, ScriptFinding, ScriptReview, Settable, split_name};
pub use reading::*;
pub use rules::{constraint_holds, result_matches};
pub use run::{run, run_briefly};
pub use services::{CheckpointService, ScriptService, Selection, Service, Services, XmlService};
pub use system::machine_value;
pub use trace::{Trace, is_logged};

/// What SSIS would reject or may trip over in the document as written.
pub fn review(document: &Document, services: &Services) -> Vec<Problem> {
    Plan::new(document.project.clone(), services).review(document, &Scenario::default())
}

/// Plans and runs a document, as written or in the named scenario.
pub fn simulate(document: &Document, scenario: Option<&str>, services: &Services) -> Result<Trace, Vec<Problem>> {
    let setup = document.setup(scenario)?;
    Ok(run(&Rc::new(Plan::new(setup.project, services)), &setup.scenario))
}
