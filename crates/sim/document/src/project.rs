//! The document's packages as flat tables, with structural names resolved to ids.

use std::cell::OnceCell;
use std::ops::Index;
use std::rc::Rc;

use precedent_base::Span;
use precedent_expr::{Value, VariableType};

use crate::keys::Key;
use crate::paths::PathIndex;
use crate::tasks::stand_in;
use crate::{
    CheckpointUsage, Connection, Evaluation, EventKind, ForcedResult, Join, NodeKind, On, Outcomes, Task, TaskType,
    Text, TransactionOption,
};

macro_rules! ids {
    ($($(#[$meta:meta])* $id:ident in $table:ident: $item:ident, all $all:ident;)+) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $id(pub u32);

        impl $id {
            /// Its position in the project's table.
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl Index<$id> for Project {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$table[id.index()]
            }
        }

        impl Project {
            /// The ids of all of them, in order.
            pub fn $all(&self) -> impl DoubleEndedIterator<Item = $id> + ExactSizeIterator + use<> {
                (0..self.$table.len() as u32).map($id)
            }
        }
    )+};
}

ids! {
    /// A package, container, task or handler.
    NodeId in nodes: Node, all node_ids;
    /// A precedence constraint.
    ConstraintId in constraints: Constraint, all constraint_ids;
    /// A variable or a parameter.
    VariableId in variables: Variable, all variable_ids;
    /// A connection manager.
    ConnectionId in connections: Connection, all connection_ids;
}

/// Anything that has a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Thing {
    /// A package, container, task or handler.
    Node(NodeId),
    /// A precedence constraint.
    Constraint(ConstraintId),
    /// A variable or parameter.
    Variable(VariableId),
}

/// Index it by id: `project[node].name`.
#[derive(Clone, Debug, Default)]
pub struct Project {
    /// Depth first: a node, its children in document order, then its handlers in document order.
    pub nodes: Vec<Node>,
    /// The precedence constraints of all packages.
    pub constraints: Vec<Constraint>,
    /// All variables and parameters, the project's own included.
    pub variables: Vec<Variable>,
    /// All connections, the project's own included.
    pub connections: Vec<Connection>,
    /// Never empty. The first is the default entry.
    pub packages: Vec<NodeId>,
    /// The project's own parameters.
    pub parameters: Vec<VariableId>,
    /// Made from SSIS files, so what the simulated machine or the project lacks stands in instead of failing.
    pub imported: bool,
    /// It was imported with every package of its project, so what it lacks is really missing.
    pub whole_project: bool,
    pub(crate) index: OnceCell<PathIndex>,
}

/// A package, container, task or handler.
#[derive(Clone, Debug, Default)]
pub struct Node {
    /// For a handler, the name of its event.
    pub name: Rc<str>,
    /// Its full path, by which scenarios and reports name it.
    pub path: Rc<str>,
    /// What it is, with the keys that go with that.
    pub kind: NodeKind,
    /// For a handler, its owner.
    pub parent: Option<NodeId>,
    /// The package that it is in, or is.
    pub package: NodeId,
    /// One past the last node inside it: it and all that it holds, handlers too, are the ids `id..end`.
    pub end: NodeId,
    /// The tasks and containers directly inside it, in document order.
    pub children: Vec<NodeId>,
    /// Its event handlers, in document order.
    pub handlers: Vec<(EventKind, NodeId)>,
    /// Those that it declares. A package's parameters come first.
    pub variables: Vec<VariableId>,
    /// Those between its children.
    pub constraints: Vec<ConstraintId>,
    /// The constraints that lead to it.
    pub incoming: Vec<ConstraintId>,
    /// The constraints that lead from it.
    pub outgoing: Vec<ConstraintId>,
    /// Its note for readers, which may be empty.
    pub description: Rc<str>,
    /// The GUID that an imported executable had, as written.
    pub id: Option<Rc<str>>,
    /// Its own LocaleID. `None` when it takes its container's.
    pub locale_id: Option<i32>,
    /// The variable that gets a task's execution value.
    pub exec_value_variable: Option<Text>,
    /// The properties that every executable has.
    pub properties: Properties,
    /// Its property expressions.
    pub expressions: Vec<PropertyExpression>,
    /// How its incoming constraints combine.
    pub join: Join,
    /// Where it is drawn in its container, unless the layout is automatic.
    pub position: Option<[f64; 2]>,
    /// Zero for a container, and for an Execute Package Task that does not give one.
    pub duration_ms: u64,
    /// Only a task has one.
    pub outcome: Option<Outcomes>,
    /// Its JSON object.
    pub span: Span,
    /// Its name, or a handler's key.
    pub name_span: Span,
}

impl Node {
    /// Its handler for that event.
    pub fn handler(&self, event: EventKind) -> Option<NodeId> {
        self.handlers.iter().find(|(kind, _)| *kind == event).map(|&(_, id)| id)
    }

    /// Whether it is a task, and so holds no others.
    pub fn is_task(&self) -> bool {
        !self.kind.is_container()
    }

    /// Whether it is an event handler.
    pub fn is_handler(&self) -> bool {
        matches!(self.kind, NodeKind::Handler(_))
    }

    /// Its type and its own keys, if it is a task.
    pub fn task(&self) -> Option<&Task> {
        if let NodeKind::Task(task) = &self.kind { Some(task) } else { None }
    }

    /// Its own keys, if it is a task of that type.
    pub fn task_of(&self, ty: TaskType) -> Option<&Task> {
        self.task().filter(|task| task.ty == ty)
    }

    /// Whether it is a task or a container of that type.
    pub fn is(&self, ty: TaskType) -> bool {
        self.kind.task_type() == Some(ty)
    }

    /// Whether it has a property expression on that key, even a blank one.
    pub fn has_expression_on<T>(&self, key: &Key<T>) -> bool {
        self.expressions.iter().any(|expression| expression.key == Some(key.name))
    }

    /// What a stand-in says that it stands in for, such as `Data Flow`.
    pub fn stand_in_kind(&self) -> Option<&str> {
        self.task_of(TaskType::Task)?.text(&stand_in::KIND).map(Text::as_str)
    }

    /// What SSIS's designer calls such a node, such as `Script Task`.
    pub fn label(&self) -> &str {
        match self.kind.task_type() {
            Some(ty) => self.stand_in_kind().unwrap_or(ty.definition().label),
            None if self.is_handler() => "Event handler",
            None => "Package",
        }
    }

    /// What it has as a package, if it is one.
    pub fn as_package(&self) -> Option<&Package> {
        match &self.kind {
            NodeKind::Package(package) => Some(package),
            _ => None,
        }
    }
}

/// What every executable has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Properties {
    /// Whether it does no work and counts as a success.
    pub disabled: bool,
    /// Zero means no limit.
    pub maximum_error_count: u32,
    /// The result that constraints see in place of the real one.
    pub force_execution_result: ForcedResult,
    /// Whether its failure fails its parent.
    pub fail_parent_on_failure: bool,
    /// Whether its failure stops and fails the package.
    pub fail_package_on_failure: bool,
    /// Whether its handlers, and those inside it, are switched off.
    pub disable_event_handlers: bool,
    /// Whether it is left out of the validation before the run.
    pub delay_validation: bool,
    /// How it takes part in transactions.
    pub transaction_option: TransactionOption,
}

impl Default for Properties {
    fn default() -> Self {
        Self {
            disabled: false,
            maximum_error_count: 1,
            force_execution_result: ForcedResult::None,
            fail_parent_on_failure: false,
            fail_package_on_failure: false,
            disable_event_handlers: false,
            delay_validation: false,
            transaction_option: TransactionOption::Supported,
        }
    }
}

/// An expression that gives a property its value.
#[derive(Clone, Debug)]
pub struct PropertyExpression {
    /// As written: SSIS's name or this format's.
    pub property: Text,
    /// This format's key for the property (`"disabled"` for `Disable`), if the owner has one.
    pub key: Option<&'static str>,
    /// The expression's text.
    pub expression: Text,
}

/// What a package has besides the keys of a container.
#[derive(Clone, Debug)]
pub struct Package {
    /// Its `.dtsx` file, when that is not its name.
    pub file: Option<Rc<str>>,
    /// Its parameters.
    pub parameters: Vec<VariableId>,
    /// Its own connections.
    pub connections: Vec<ConnectionId>,
    /// Its configurations, in the order in which they apply.
    pub configurations: Vec<Configuration>,
    /// Whether its configurations are applied.
    pub enable_configurations: bool,
    /// Positive, or -1 for processors + 2.
    pub max_concurrent_executables: i32,
    /// The Windows locale of its expressions and scripts.
    pub locale_id: i32,
    /// Whether it records finished tasks in its checkpoint file.
    pub save_checkpoints: bool,
    /// Whether it resumes from its checkpoint file.
    pub checkpoint_usage: CheckpointUsage,
    /// The path of its checkpoint file, which may be empty.
    pub checkpoint_file_name: Text,
    /// What its system variables say of its version.
    pub version: Version,
}

/// Which version of a package it is.
#[derive(Clone, Debug)]
pub struct Version {
    /// `System::VersionMajor`.
    pub major: i32,
    /// `System::VersionMinor`.
    pub minor: i32,
    /// `System::VersionBuild`.
    pub build: i32,
    /// `System::VersionGUID`, if it is written.
    pub guid: Option<Rc<str>>,
    /// `System::VersionComments`.
    pub comments: Rc<str>,
    /// `System::CreationDate`, if it is written.
    pub created: Option<precedent_expr::DateTime>,
}

/// A precedence constraint.
#[derive(Clone, Debug)]
pub struct Constraint {
    /// Its full path, by which scenarios and reports name it.
    pub path: Rc<str>,
    /// The container of both ends.
    pub parent: NodeId,
    /// The executable that must finish first.
    pub from: NodeId,
    /// The executable that waits.
    pub to: NodeId,
    /// The result that it waits for.
    pub on: On,
    /// As written, or as follows from what else is written.
    pub evaluation: Evaluation,
    /// Present whenever `evaluation` uses it, and sometimes when it does not.
    pub expression: Option<Text>,
    /// Its note for readers, which may be empty.
    pub description: Rc<str>,
    /// Where its JSON is written.
    pub span: Span,
}

/// A variable, or a parameter (namespace `$Package` or `$Project`).
#[derive(Clone, Debug)]
pub struct Variable {
    /// `None` for a project parameter.
    pub owner: Option<NodeId>,
    /// The part of its full name before `::`.
    pub namespace: Rc<str>,
    /// Its name without the namespace.
    pub name: Rc<str>,
    /// Its full path, by which scenarios and reports name it.
    pub path: Rc<str>,
    /// `None` only when it is the type of `expression`, which takes a scope to work out.
    pub ty: Option<VariableType>,
    /// Of type `ty`; an empty string when that is `None`.
    pub value: Value,
    /// Evaluated in place of its value each time it is read.
    pub expression: Option<Text>,
    /// Always true of a parameter.
    pub read_only: bool,
    /// Whether a new value raises OnVariableValueChanged.
    pub raise_changed_event: bool,
    /// Whether a parameter must be given a value.
    pub required: bool,
    /// Whether a parameter holds a secret.
    pub sensitive: bool,
    /// Its note for readers, which may be empty.
    pub description: Rc<str>,
    /// Where its JSON is written.
    pub span: Span,
    /// Where its name is written.
    pub name_span: Span,
}

impl Variable {
    /// Whether it is a parameter of a package or the project.
    pub fn is_parameter(&self) -> bool {
        matches!(&*self.namespace, "$Package" | "$Project")
    }

    /// `User::Count`.
    pub fn qualified_name(&self) -> &str {
        &self.path[self.path.len() - self.name.len() - "::".len() - self.namespace.len()..]
    }
}

/// A package configuration.
#[derive(Clone, Debug)]
pub struct Configuration {
    /// Empty when it has none.
    pub name: Rc<str>,
    /// Its type and settings.
    pub kind: ConfigurationKind,
    /// `source` names the environment variable that holds the real source.
    pub indirect: bool,
    /// Where its JSON is written.
    pub span: Span,
}

/// Where a configuration reads its values.
#[derive(Clone, Debug)]
pub enum ConfigurationKind {
    /// Paths and values from a `.dtsConfig` file.
    XmlFile {
        /// The name or path of what it reads.
        source: Text,
    },
    /// One value from an environment variable.
    Environment {
        /// The name or path of what it reads.
        source: Text,
        /// The property path that it sets.
        target: Text,
    },
    /// One value from a registry key.
    Registry {
        /// The name or path of what it reads.
        source: Text,
        /// The property path that it sets.
        target: Text,
    },
    /// One value from a variable of the calling package.
    ParentVariable {
        /// The name or path of what it reads.
        source: Text,
        /// The property path that it sets.
        target: Text,
    },
    /// When indirect, only `source` is given, and the variable holds `"connection";"table";"filter";`.
    SqlServer {
        /// The name or path of what it reads.
        source: Text,
        /// The name of the database's connection.
        connection: Text,
        /// The table of paths and values.
        table: Text,
        /// The ConfigurationFilter of the rows to apply.
        filter: Text,
    },
}

impl Project {
    /// `node`, its parent and so on up to its package: the scopes in which a name is looked up.
    pub fn ancestry(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(node), |&id| self[id].parent)
    }

    /// `node` and all that it contains, its handlers included, in document order.
    pub fn subtree(&self, node: NodeId) -> impl DoubleEndedIterator<Item = NodeId> + ExactSizeIterator + Clone + use<> {
        (node.0..self[node].end.0).map(NodeId)
    }

    /// The innermost handler that `node` is, or is inside.
    pub fn handler_around(&self, node: NodeId) -> Option<NodeId> {
        self.ancestry(node).find(|&outer| self[outer].is_handler())
    }

    /// Whether `inner` is `outer` or inside it, or inside one of its handlers.
    pub fn contains(&self, outer: NodeId, inner: NodeId) -> bool {
        (outer..self[outer].end).contains(&inner)
    }

    /// The thing's full path.
    pub fn path(&self, thing: Thing) -> &Rc<str> {
        match thing {
            Thing::Node(id) => &self[id].path,
            Thing::Constraint(id) => &self[id].path,
            Thing::Variable(id) => &self[id].path,
        }
    }

    /// The thing's JSON object.
    pub fn span(&self, thing: Thing) -> Span {
        match thing {
            Thing::Node(id) => self[id].span,
            Thing::Constraint(id) => self[id].span,
            Thing::Variable(id) => self[id].span,
        }
    }

    /// Every node, constraint and variable.
    pub fn things(&self) -> impl Iterator<Item = Thing> + use<> {
        let nodes = self.node_ids().map(Thing::Node);
        nodes.chain(self.constraint_ids().map(Thing::Constraint)).chain(self.variable_ids().map(Thing::Variable))
    }

    /// The innermost thing written at a byte offset. A handler's key counts as part of it.
    pub fn thing_at(&self, offset: usize) -> Option<Thing> {
        self.things_at(&[offset])[0]
    }

    /// [`Self::thing_at`] for each of the offsets, in one pass through the project.
    pub fn things_at(&self, offsets: &[usize]) -> Vec<Option<Thing>> {
        if offsets.is_empty() {
            return Vec::new();
        }
        let extent = |thing| match thing {
            Thing::Node(id) => Span::new(self[id].span.start.min(self[id].name_span.start), self[id].span.end),
            _ => self.span(thing),
        };
        let mut innermost: std::collections::BTreeMap<_, _> = offsets.iter().map(|&offset| (offset, None)).collect();
        for thing in self.things() {
            let span = extent(thing);
            for (&offset, found) in innermost.range_mut(span.start..=span.end) {
                if span.contains(offset) && found.is_none_or(|outer| span.size() < extent(outer).size()) {
                    *found = Some(thing);
                }
            }
        }
        offsets.iter().map(|offset| innermost[offset]).collect()
    }
}
