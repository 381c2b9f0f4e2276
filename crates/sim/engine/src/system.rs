//! The values of system variables (rules 28 and 47).

use chrono::SubsecRound;
use precedent_document::keys::{executable, package};
use precedent_document::system::system_variable;
use precedent_document::tasks::stand_in;
use precedent_document::{NodeId, NodeKind, Scenario, TransactionOption};
use precedent_expr::{Value, VariableType};

use crate::Trace;
use crate::guid::{guid, id_of};
use crate::trace::{Detail, ExecutionId, StepId, What};

/// That of SQL Server 2022 as it was first released.
const PRODUCT_VERSION: &str = "16.0.1000.6";

/// The value of a system variable that describes the simulated machine or its user, unless the scenario sets another.
pub fn machine_value(scenario: &Scenario, name: &str) -> Value {
    match name {
        "InteractiveMode" => scenario.command_line.is_none().into(),
        "UserName" | "CreatorName" => "SIMULATED\\user".into(),
        _ => "SIMULATED".into(),
    }
}

/// An executable at one moment, as far as its system variables depend on it. A run and a frame both make one.
pub(crate) struct SystemScope<'a> {
    pub trace: &'a Trace,
    pub node: NodeId,
    pub execution: ExecutionId,
    pub started_ms: u64,
    pub locale_id: i32,
    pub transaction_option: TransactionOption,
    pub propagate: bool,
    pub cancel: bool,
    /// The event that a handler is running for.
    pub event: Option<StepId>,
    /// What a property was set to during the run: its own, or that of the event's source.
    pub set: &'a dyn Fn(Option<ExecutionId>, &str) -> Option<Value>,
}

impl SystemScope<'_> {
    pub(crate) fn value(&self, name: &str) -> Value {
        let given = self.trace.scenario.system_value(self.trace.project()[self.node].package, name).cloned();
        let otherwise = || system_variable(name).map_or(VariableType::Object, |system| system.ty).default_value();
        given.or_else(|| self.of_executable(name)).or_else(|| self.of_event(name)).unwrap_or_else(otherwise)
    }

    fn of_executable(&self, name: &str) -> Option<Value> {
        let project = self.trace.project();
        let scenario = &self.trace.scenario;
        let node = &project[self.node];
        let version = node.as_package().map(|package| &package.version);
        let number = |key, written: i32| {
            (self.set)(None, key).and_then(|set| set.as_integer()).map_or(written, |set| set as i32)
        };
        Some(match name {
            "ContainerStartTime" | "StartTime" | "EventHandlerStartTime" => {
                self.trace.date_at(self.started_ms).trunc_subsecs(0).into()
            }
            "CreationDate" => version?.created.unwrap_or(scenario.now.trunc_subsecs(0)).into(),
            "LocaleID" => self.locale_id.into(),
            "ParentContainerGUID" => id_of(&project[node.parent?]).into(),
            "PackageName" | "TaskName" => {
                (self.set)(None, executable::NAME.name).unwrap_or_else(|| node.name.clone().into())
            }
            "PackageID" | "TaskID" => id_of(node).into(),
            "ExecutionInstanceGUID" => guid(&format!("{} {:?}", scenario.now, self.execution)).into(),
            "VersionGUID" => version?.guid.clone().unwrap_or_else(|| guid(&format!("{} version", node.path))).into(),
            "MachineName" | "CreatorComputerName" | "UserName" | "CreatorName" | "InteractiveMode" => {
                machine_value(scenario, name)
            }
            "VersionMajor" => number(package::VERSION_MAJOR.name, version?.major).into(),
            "VersionMinor" => number(package::VERSION_MINOR.name, version?.minor).into(),
            "VersionBuild" => number(package::VERSION_BUILD.name, version?.build).into(),
            "VersionComments" => {
                (self.set)(None, package::VERSION_COMMENTS.name).unwrap_or(version?.comments.clone().into())
            }
            "ProductVersion" => PRODUCT_VERSION.into(),
            "FailedConfigurations" => self.trace.failed_configurations.get(&self.execution)?.clone().into(),
            "CreationName" => creation_name(&node.kind).into(),
            "TaskTransactionOption" => self.transaction_option.number()?.into(),
            "Propagate" => self.propagate.into(),
            "Cancel" => self.cancel.into(),
            _ => return None,
        })
    }

    /// Nothing while the handler is not running, as in early validation.
    fn of_event(&self, name: &str) -> Option<Value> {
        let What::Raised { source, detail, .. } = self.trace[self.event?].what else { return None };
        let project = self.trace.project();
        let node = &project[self.trace[source].node];
        let set = |key| (self.set)(Some(source), key);
        Some(match (name, &self.trace[detail]) {
            ("SourceName", _) => set(executable::NAME.name).unwrap_or_else(|| node.name.clone().into()),
            ("SourceID", _) => id_of(node).into(),
            ("SourceDescription", _) => {
                set(executable::DESCRIPTION.name).unwrap_or_else(|| node.description.clone().into())
            }
            ("SourceParentGUID", _) => id_of(&project[node.parent?]).into(),
            ("ErrorCode", Detail::Message(message)) => message.code.into(),
            ("ErrorDescription", Detail::Message(message)) => message.description.clone().into(),
            ("ExecutionStatus", Detail::Status(status)) => (*status).into(),
            ("ExecutionValue", Detail::ExecutionValue(value)) => value.clone().boxed(),
            ("PercentComplete", Detail::Progress { percent, .. }) => (*percent).into(),
            ("ProgressCountLow", Detail::Progress { count_low, .. }) => (*count_low).into(),
            ("ProgressCountHigh", Detail::Progress { count_high, .. }) => (*count_high).into(),
            ("ProgressDescription", Detail::Progress { description, .. }) => description.clone().into(),
            ("VariableName", Detail::Variable { variable, .. }) => project[*variable].name.clone().into(),
            ("VariableID", Detail::Variable { variable, .. }) => guid(&project[*variable].path).into(),
            ("VariableDescription", Detail::Variable { variable, .. }) => project[*variable].description.clone().into(),
            ("VariableValue", Detail::Variable { value, .. }) => value.clone().boxed(),
            _ => return None,
        })
    }
}

fn creation_name(kind: &NodeKind) -> &str {
    let NodeKind::Task(task) = kind else { return "" };
    task.text(&stand_in::KIND).map_or(task.definition().creation_name, |kind| kind.as_str())
}
