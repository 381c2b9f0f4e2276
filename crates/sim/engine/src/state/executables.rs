//! The loaded packages: the state of each executable, and how to get from one to another.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::rc::Rc;

use precedent_base::tables;
use precedent_document::keys::Key;
use precedent_document::{
    ConnectionId, Node, NodeId, NodeKind, Project, Properties, Source, Task, Text, VariableId, keys,
};
use precedent_expr::{Locale, Value};

use super::agenda::Permits;
use super::checkpoint::Checkpoint;
use super::connections::ConnectionStrings;
use super::events::{Handler, Outbox};
use super::flow::Flow;
use super::ids::{CellId, ExecutableId, InstanceId, Place};
use super::transactions::Membership;
use super::unknowns::Dependence;
use super::variables::put;
use crate::locale::locale_among;
use crate::plan::Events;
use crate::trace::{DialogId, ExecutionId, Halt, Read, Reason, StepId};
use crate::{Binding, Message, Plan};

/// One loading of a package. Its executables and its cells are consecutive.
pub(crate) struct Instance {
    pub package: NodeId,
    first_executable: usize,
    pub first_cell: usize,
    /// The Execute Package Task.
    pub caller: Option<ExecutableId>,
    /// How many packages called each other to get here.
    pub depth: u32,
    /// The events for which a calling package has a handler.
    heard_outside: Events,
    /// It was called, however indirectly, from a handler.
    pub under_handler: bool,
    /// It was called, however indirectly, from a handler of OnVariableValueChanged.
    pub under_change_handler: bool,
    /// Values from the caller, until the package takes them (rule 38).
    pub bindings: Vec<(VariableId, Value, Read)>,
    pub connection_strings: ConnectionStrings,
    /// The values that configurations have given RetainSameConnection.
    pub retain_same_connection: BTreeMap<ConnectionId, bool>,
    /// Variables to which a configuration gave an expression.
    pub newly_derived: Vec<VariableId>,
    pub permits: Permits,
    /// The package was stopped or canceled at that step.
    pub halt: Option<(StepId, Halt)>,
    /// False once the package has ended.
    pub open: bool,
    pub checkpoint: Checkpoint,
    /// How many settings the trace held when the package was loaded.
    pub first_setting: usize,
}

impl Instance {
    fn executable(&self, node: NodeId) -> ExecutableId {
        ExecutableId::at(self.first_executable + node.index() - self.package.index())
    }
}

/// What an executable does when it is next woken, once its events have bubbled up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Phase {
    #[default]
    Idle,
    /// A package takes its configurations and validates early.
    Load,
    /// A package starts, or ends if early validation failed.
    Validated,
    /// It is ready: it starts, or is skipped.
    Begin,
    Validate,
    /// A task waits out its duration.
    Wait,
    Work,
    /// The question of an `ask` outcome has its answer.
    Answered,
    /// A task goes on with its work.
    Resume,
    /// A container applies its property expressions, and a loop starts.
    Prepare,
    NextPass,
    Pass,
    AfterPass,
    /// It works out whether it has failed.
    Judge,
    /// ForceExecutionResult applies, and OnTaskFailed is raised.
    Force,
    /// Its transaction ends, FailParentOnFailure and FailPackageOnFailure apply, and OnPostExecute is raised.
    FailOthers,
    /// Its result is recorded, and its constraints are tested.
    Finish,
    /// It wakes whatever waits for it.
    Depart,
}

/// What begins afresh each time that an executable starts.
pub(crate) struct Attempt {
    pub started_ms: u64,
    /// How it will end, as far as is known.
    pub reason: Reason,
    pub first_error: Option<StepId>,
    /// The step at which its error count reached its maximum.
    pub reached: Option<StepId>,
    pub execution_value: Option<Value>,
    pub stood_in: bool,
    /// How often it has looked for a missing file and then gone to sleep.
    pub waits: u32,
}

impl Attempt {
    pub fn new(started_ms: u64) -> Self {
        Self {
            started_ms,
            reason: Reason::Succeeded,
            first_error: None,
            reached: None,
            execution_value: None,
            stood_in: false,
            waits: 0,
        }
    }
}

/// An executable of one instance. It never runs twice at once, so this holds all that a run of it needs.
pub(crate) struct Executable {
    pub node: NodeId,
    pub instance: InstanceId,
    /// Its container, or a handler's owner.
    pub parent: Option<ExecutableId>,
    /// The events for which there is a handler on the way up from here, through the calling packages too.
    pub heard: Events,
    pub phase: Phase,
    /// The most recent execution of this executable.
    pub execution: ExecutionId,
    /// The step that the trace will give as the cause of its next step.
    pub cause: StepId,
    pub attempt: Attempt,
    /// The properties that every executable has, as they are now.
    pub properties: Properties,
    /// Its other properties that were set during the run, by the format's key.
    overrides: Vec<(&'static str, Value)>,
    /// The fault of the expression on Disable, which is raised when it next starts.
    pub disable_fault: Option<Box<Message>>,
    /// The variables that it has written and not yet announced, with the values they had before (rule 44).
    pub changed: Vec<(CellId, Value)>,
    pub outbox: Outbox,
    pub flow: Flow,
    pub holds_permit: bool,
    pub membership: Membership,
    pub dependence: Dependence,
    /// The reason in its latest note as a stand-in.
    pub noted_stand_in: Option<Rc<str>>,
    /// The message box that a task is showing.
    pub dialog: Option<DialogId>,
    pub handler: Handler,
}

impl Executable {
    fn new(plan: &Plan, id: NodeId, instance_id: InstanceId, instance: &Instance, now_ms: u64) -> Self {
        let node = &plan.project[id];
        Self {
            node: id,
            instance: instance_id,
            parent: node.parent.map(|parent| instance.executable(parent)),
            heard: plan[id].listens.union(instance.heard_outside),
            phase: Phase::Idle,
            execution: ExecutionId::at(0),
            cause: StepId::at(0),
            attempt: Attempt::new(now_ms),
            properties: node.properties,
            overrides: Vec::new(),
            disable_fault: None,
            changed: Vec::new(),
            outbox: Outbox::default(),
            flow: Flow::default(),
            holds_permit: false,
            membership: Membership::Outside,
            dependence: Dependence::default(),
            noted_stand_in: None,
            dialog: None,
            handler: Handler::default(),
        }
    }

    /// Gives it a new execution, which begins when it is next woken.
    pub fn make_ready(&mut self, execution: ExecutionId, cause: StepId) {
        self.execution = execution;
        self.cause = cause;
        self.phase = Phase::Begin;
    }

    /// Sets a property that is not among `properties`, and gives the value that the run had set before.
    pub fn set_override(&mut self, key: &'static str, value: Value) -> Option<Value> {
        let replaced = self.overrides.extract_if(.., |(other, _)| *other == key).last();
        self.overrides.push((key, value));
        replaced.map(|(_, old)| old)
    }
}

/// Every instance, with its executables.
pub(crate) struct Tree<'p> {
    plan: &'p Plan,
    project: &'p Project,
    executables: Vec<Executable>,
    instances: Vec<Instance>,
    /// Instances that have ended, whose executables and cells the same package can use again.
    reusable: Vec<InstanceId>,
    /// The executable of each execution.
    by_execution: Vec<ExecutableId>,
}

tables!(Tree<'_> {
    ExecutableId => executables: Executable,
    InstanceId => instances: Instance,
});

impl<'p> Tree<'p> {
    pub fn new(plan: &'p Plan) -> Self {
        Self {
            plan,
            project: &plan.project,
            executables: Vec::new(),
            instances: Vec::new(),
            reusable: Vec::new(),
            by_execution: Vec::new(),
        }
    }

    pub fn instances(&self) -> &[Instance] {
        &self.instances
    }

    /// How many ended instances `reuse` may have to look through.
    pub fn reusable_count(&self) -> usize {
        self.reusable.len()
    }

    /// Takes an ended instance of the package, for `load` to overwrite.
    pub fn reuse(&mut self, package: NodeId) -> Option<InstanceId> {
        let index = self.reusable.iter().rposition(|&ended| self[ended].package == package)?;
        Some(self.reusable.swap_remove(index))
    }

    /// Makes an instance with fresh executables. Unless it takes the place of `reused`, its cells start at `next_cell`.
    pub fn load(
        &mut self,
        package: NodeId,
        caller: Option<ExecutableId>,
        reused: Option<InstanceId>,
        next_cell: usize,
        now_ms: u64,
    ) -> InstanceId {
        let id = reused.unwrap_or(InstanceId::at(self.instances.len()));
        let calling = caller.map(|caller| (&self.plan[self[caller].node], &self[self[caller].instance]));
        let instance = Instance {
            package,
            first_executable: reused.map_or(self.executables.len(), |reused| self[reused].first_executable),
            first_cell: reused.map_or(next_cell, |reused| self[reused].first_cell),
            caller,
            depth: calling.map_or(0, |(_, outer)| outer.depth + 1),
            heard_outside: caller.map(|caller| self[caller].heard).unwrap_or_default(),
            under_handler: calling.is_some_and(|(task, outer)| task.in_handler || outer.under_handler),
            under_change_handler: calling
                .is_some_and(|(task, outer)| task.in_change_handler || outer.under_change_handler),
            bindings: Vec::new(),
            connection_strings: ConnectionStrings::default(),
            retain_same_connection: BTreeMap::new(),
            newly_derived: Vec::new(),
            permits: Permits::default(),
            halt: None,
            open: true,
            checkpoint: Checkpoint::default(),
            first_setting: 0,
        };
        let nodes = self.project.subtree(package);
        put(
            &mut self.executables,
            instance.first_executable,
            nodes.map(|node| Executable::new(self.plan, node, id, &instance, now_ms)),
        );
        put(&mut self.instances, id.index(), std::iter::once(instance));
        id
    }

    /// Ends an instance, and gives the task that called it.
    pub fn unload(&mut self, instance: InstanceId) -> Option<ExecutableId> {
        self[instance].open = false;
        let caller = self[instance].caller?;
        self.reusable.push(instance);
        Some(caller)
    }

    /// Gives the next execution id to this executable.
    pub fn add_execution(&mut self, executable: ExecutableId) -> ExecutionId {
        self.by_execution.push(executable);
        ExecutionId::at(self.by_execution.len() - 1)
    }

    pub fn executable_of(&self, execution: ExecutionId) -> ExecutableId {
        self.by_execution[execution.index()]
    }

    pub fn node(&self, executable: ExecutableId) -> &'p Node {
        &self.project[self[executable].node]
    }

    pub fn executable_in(&self, instance: InstanceId, node: NodeId) -> ExecutableId {
        self[instance].executable(node)
    }

    /// The executable of `node` in the same instance as `executable`.
    pub fn beside(&self, executable: ExecutableId, node: NodeId) -> ExecutableId {
        ExecutableId::at(executable.index() + node.index() - self[executable].node.index())
    }

    pub fn package_of(&self, executable: ExecutableId) -> ExecutableId {
        self.beside(executable, self.node(executable).package)
    }

    /// Itself and those around it, up to its package.
    pub fn ancestry(&self, executable: ExecutableId) -> impl Iterator<Item = ExecutableId> {
        std::iter::successors(Some(executable), |&inner| self[inner].parent)
    }

    pub fn cell_in(&self, instance: InstanceId, variable: VariableId) -> CellId {
        let first = if self.project[variable].owner.is_some() { self[instance].first_cell } else { 0 };
        CellId::at(first + self.plan[variable].position)
    }

    pub fn locale_id(&self, executable: ExecutableId) -> i32 {
        let set_on =
            |executable| self.overridden(executable, keys::executable::LOCALE_ID.name).and_then(Value::as_integer);
        locale_among(self.ancestry(executable).map(|executable| (self.node(executable), set_on(executable))))
    }

    pub fn locale(&self, executable: ExecutableId) -> &'static Locale {
        Locale::from_id(self.locale_id(executable))
    }

    /// The value that the run has given one of the executable's own keys, or one of its enumerator's.
    pub fn overridden(&self, executable: ExecutableId, key: &str) -> Option<&Value> {
        self[executable].overrides.iter().find(|(name, _)| *name == key).map(|(_, value)| value)
    }

    pub fn overridden_text(&self, executable: ExecutableId, key: &Key<Text>) -> Option<Text> {
        let Value::String(text) = self.overridden(executable, key.name)? else { return None };
        Some(Text::placed(text.clone(), self.node(executable).name_span))
    }

    pub fn text_property(&self, executable: ExecutableId, key: &Key<Text>, written: &Text) -> Text {
        self.overridden_text(executable, key).unwrap_or_else(|| written.clone())
    }

    pub fn flag_property(&self, executable: ExecutableId, key: &Key<bool>, written: bool) -> bool {
        self.overridden(executable, key.name).and_then(Value::as_bool).unwrap_or(written)
    }

    pub fn integer_property(&self, executable: ExecutableId, key: &Key<i64>, written: i64) -> i64 {
        self.overridden(executable, key.name).and_then(Value::as_integer).map_or(written, |number| number as i64)
    }

    pub fn word_property<W>(
        &self,
        executable: ExecutableId,
        key: &Key<W>,
        parse: fn(&str) -> Option<W>,
        written: W,
    ) -> W {
        self.overridden(executable, key.name).and_then(Value::as_str).and_then(parse).unwrap_or(written)
    }

    /// Gives Propagate and Cancel their design-time values (rule 33).
    pub fn reset_flags(&mut self, executable: ExecutableId) {
        if let NodeKind::Handler(handler) = self.node(executable).kind {
            let value = self.flag_property(executable, &keys::handler::PROPAGATE, handler.propagate);
            self[executable].handler.reset_flags(value);
        }
    }

    /// Whether the executable is in the package that the run began with.
    pub fn is_entry(&self, executable: ExecutableId) -> bool {
        self[self[executable].instance].caller.is_none()
    }

    /// Whether the executable's package resumed, and so reads no configurations.
    pub fn has_resumed(&self, executable: ExecutableId) -> bool {
        self[self[executable].instance].checkpoint.has_resumed()
    }

    /// Follows a binding out through the calling packages, where `resolve` looks the name up again.
    pub fn locate(
        &self,
        mut instance: InstanceId,
        mut binding: Binding,
        resolve: &dyn Fn(NodeId) -> Binding,
    ) -> Result<Place, Binding> {
        while let (Binding::Outside, Some(caller)) = (binding, self[instance].caller) {
            instance = self[caller].instance;
            binding = resolve(self[caller].node);
        }
        match binding {
            Binding::Variable(variable) => Ok(Place::Cell(self.cell_in(instance, variable))),
            Binding::System(node, system) => Ok(Place::System(self.executable_in(instance, node), system.name)),
            Binding::Outside | Binding::Ambiguous => Err(binding),
        }
    }

    /// A task's keys as property expressions and configurations have left them. A run reads them in no other way.
    pub fn settings(&self, task: ExecutableId) -> Cow<'p, Task> {
        let node = self[task].node;
        let exists = |source: &Source| match source {
            Source::Variable(name) => matches!(self.plan.resolve_name(node, name), Binding::Variable(_)),
            Source::Connection(name) => self.project.connection_named(node, name).is_some(),
            Source::Direct(_) | Source::File(_) => false,
        };
        self.task(task).in_run(|key: &Key| self.overridden(task, key.name), exists)
    }

    /// A task's type and keys, as they are written.
    pub fn task(&self, task: ExecutableId) -> &'p Task {
        self.node(task).task().expect("only a task has work")
    }

    pub fn checkpoint(&self, executable: ExecutableId) -> &Checkpoint {
        &self[self[executable].instance].checkpoint
    }

    pub fn checkpoint_mut(&mut self, executable: ExecutableId) -> &mut Checkpoint {
        let instance = self[executable].instance;
        &mut self[instance].checkpoint
    }
}
