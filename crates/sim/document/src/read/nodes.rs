//! The tree of packages, containers, tasks and handlers.

use std::collections::HashMap;
use std::rc::Rc;

use precedent_base::Span;

use super::{Fields, Reader};
use crate::json::{Json, Kind, Member};
use crate::keys::{self, Shape};
use crate::suggest::quoted;
use crate::{EventKind, Node, NodeId, NodeKind, Project, Properties, TaskType, Text, limits};

/// A project, and the objects from which its nodes and constraints were read.
#[derive(Clone, Debug)]
pub(crate) struct Loaded {
    pub root: Fields,
    pub project: Rc<Project>,
    pub nodes: Vec<Fields>,
    pub constraints: Vec<Fields>,
}

pub(super) struct Builder<'r, 'a> {
    pub reader: &'r mut Reader<'a>,
    pub project: Project,
    nodes: Vec<Fields>,
    pub constraints: Vec<Fields>,
    path_bytes: usize,
}

/// The children of one container, by name.
pub(super) type Siblings = HashMap<Rc<str>, NodeId>;

impl Reader<'_> {
    pub fn project(&mut self, root: &Fields) -> Loaded {
        let project = Project {
            imported: self.flag(root, keys::document::IMPORTED.name),
            whole_project: self.flag(root, keys::document::WHOLE_PROJECT.name),
            ..Project::default()
        };
        let mut builder = Builder { reader: self, project, nodes: Vec::new(), constraints: Vec::new(), path_bytes: 0 };
        builder.project.parameters = builder.parameters(root, None);
        builder.connections(root, None);
        builder.project.packages = builder.children(root, keys::document::PACKAGES.name, None, 0).0;
        let Builder { project, nodes, constraints, .. } = builder;
        if let Some(packages) =
            root.get(keys::document::PACKAGES.name).filter(|list| matches!(&list.kind, Kind::List(l) if l.is_empty()))
        {
            self.error(
                packages.span,
                "a document needs at least one package",
                r#"add { "name": "Package" }"#.to_owned(),
            );
        }
        Loaded { root: root.clone(), project: Rc::new(project), nodes, constraints }
    }

    /// What a node's object says of the node itself, leaving out its name and all that it holds.
    pub(super) fn own_keys(&mut self, fields: &Fields, event: EventKind) -> Node {
        let has = |key| fields.get(key).is_some() && fields.shape.key(key).is_some();
        let mut node = Node {
            kind: self.kind(fields, event),
            description: self.string_or_default(fields, keys::executable::DESCRIPTION.name).text,
            id: self.optional_string(fields, keys::executable::ID.name).map(|id| id.text),
            properties: self.properties(fields),
            expressions: self.property_expressions(fields),
            span: fields.span,
            ..Node::default()
        };
        if has(keys::executable::LOCALE_ID.name) {
            // The package's own has been read with its other keys.
            let own = node.as_package().map(|package| package.locale_id);
            let id = own.unwrap_or_else(|| self.integer_or_default(fields, keys::executable::LOCALE_ID.name) as i32);
            node.locale_id = (id != -1).then_some(id);
        }
        if has(keys::executable::JOIN.name) {
            node.join = self.word_or_default(fields, keys::executable::JOIN.name);
        }
        if has(keys::executable::POSITION.name) {
            node.position = fields.get(keys::executable::POSITION.name).and_then(|json| self.position(json));
        }
        if node.is_task() {
            node.duration_ms = self.integer_or_default(fields, keys::task::DURATION_MS.name) as u64;
            node.exec_value_variable =
                self.optional_string(fields, keys::task::EXEC_VALUE_VARIABLE.name).filter(|name| !name.is_empty());
            node.outcome = fields.get(keys::task::OUTCOME.name).and_then(|json| self.outcomes(json, &node.kind));
        }
        node
    }

    fn properties(&mut self, fields: &Fields) -> Properties {
        let properties = Properties {
            disabled: self.flag(fields, keys::executable::DISABLED.name),
            maximum_error_count: self.integer_or_default(fields, keys::executable::MAXIMUM_ERROR_COUNT.name) as u32,
            force_execution_result: self.word_or_default(fields, keys::executable::FORCE_EXECUTION_RESULT.name),
            fail_parent_on_failure: self.flag(fields, keys::executable::FAIL_PARENT_ON_FAILURE.name),
            fail_package_on_failure: self.flag(fields, keys::executable::FAIL_PACKAGE_ON_FAILURE.name),
            disable_event_handlers: self.flag(fields, keys::executable::DISABLE_EVENT_HANDLERS.name),
            delay_validation: self.flag(fields, keys::executable::DELAY_VALIDATION.name),
            transaction_option: self.word_or_default(fields, keys::executable::TRANSACTION_OPTION.name),
        };
        if fields.shape == Shape::Package
            && properties.fail_package_on_failure
            && let Some(member) = fields.member(keys::executable::FAIL_PACKAGE_ON_FAILURE.name)
        {
            let hint = "set it on the tasks or containers whose failure should stop the package";
            self.error(member.key_span, "SSIS does not allow `failPackageOnFailure` on a package", hint.to_owned());
        }
        properties
    }

    fn position(&mut self, json: &Json) -> Option<[f64; 2]> {
        const FARTHEST: f64 = 1e7;
        if let Kind::List(items) = &json.kind
            && let [x, y] = &**items
        {
            let position = [self.number(x, "a number")?, self.number(y, "a number")?];
            if position.iter().all(|along| along.abs() <= FARTHEST) {
                return Some(position);
            }
        }
        self.error(json.span, "expected [x, y], two numbers from -10000000 to 10000000", None);
        None
    }
}

impl Builder<'_, '_> {
    /// Counts a new path against the limit.
    pub fn path(&mut self, path: String, span: Span) -> Rc<str> {
        self.path_bytes += path.len();
        if self.path_bytes > limits::PATH_BYTES {
            self.reader.refuse(span, format!("the full paths come to more than {} MB", limits::PATH_BYTES >> 20));
        }
        path.into()
    }

    /// `depth` counts the sequences and loops around them.
    fn children(
        &mut self,
        fields: &Fields,
        key: &str,
        parent: Option<NodeId>,
        depth: usize,
    ) -> (Vec<NodeId>, Siblings) {
        let shape = if parent.is_some() { Shape::Executable(TaskType::Task) } else { Shape::Package };
        let mut children = Vec::new();
        let mut siblings = Siblings::new();
        for json in self.reader.items(fields, key) {
            if self.reader.refused {
                break;
            }
            let Some(fields) = self.reader.fields(json, shape) else { continue };
            let name = self.node_name(&fields, &siblings);
            let id = self.node(fields, parent, &name, EventKind::default(), depth);
            siblings.entry(name.text).or_insert(id);
            children.push(id);
        }
        (children, siblings)
    }

    fn node_name(&mut self, fields: &Fields, siblings: &Siblings) -> Text {
        let Some(name) = self.reader.name(fields, keys::executable::NAME.name) else {
            return Text::standing_at(fields.mark(), "?");
        };
        if let Some(reserved) = name.chars().find(|c| "/:=@".contains(*c)) {
            let hint = "paths use / : = and @, so leave them out of names";
            self.reader.error(name.span, format!("a name may not contain `{reserved}`"), hint.to_owned());
        }
        if siblings.contains_key(&name.text) {
            let others = if fields.shape == Shape::Package { "packages" } else { "executables in one container" };
            self.reader.error(name.span, format!("two {others} are named {}", quoted(&name)), "rename one".to_owned());
        }
        name
    }

    fn node(&mut self, fields: Fields, parent: Option<NodeId>, name: &Text, event: EventKind, depth: usize) -> NodeId {
        let id = self.push_node(&fields, parent, name, event);
        let is_nested = matches!(fields.shape, Shape::Executable(_)) && !self.project[id].is_task();
        let depth = depth + usize::from(is_nested);
        if depth > limits::CONTAINER_NESTING {
            self.reader
                .refuse(name.span, format!("containers are nested more than {} deep", limits::CONTAINER_NESTING));
        }
        self.declarations(&fields, id);
        // A task that holds tasks has been reported. Reading them spares errors wherever else they are named.
        let (children, siblings) = self.children(&fields, keys::executable::TASKS.name, Some(id), depth);
        self.project.nodes[id.index()].children = children;
        self.constraints(&fields, id, &siblings);
        if fields.shape != Shape::Handler {
            for entry in self.reader.entries(&fields, keys::executable::HANDLERS.name) {
                self.handler(entry, id, depth);
            }
        }
        self.project.nodes[id.index()].end = NodeId(self.project.nodes.len() as u32);
        id
    }

    /// Apart from `node`, so that its large locals are not on the stack at every level.
    #[inline(never)]
    fn push_node(&mut self, fields: &Fields, parent: Option<NodeId>, name: &Text, event: EventKind) -> NodeId {
        let id = NodeId(self.project.nodes.len() as u32);
        if id.index() >= limits::EXECUTABLES {
            self.reader.refuse(name.span, "the document has more than 20,000 executables".to_owned());
        }
        let separator = if fields.shape == Shape::Handler { ':' } else { '/' };
        let path =
            parent.map_or_else(|| name.to_string(), |parent| format!("{}{separator}{name}", self.project[parent].path));
        let node = Node {
            name: name.text.clone(),
            name_span: name.span,
            path: self.path(path, name.span),
            parent,
            package: parent.map_or(id, |parent| self.project[parent].package),
            ..self.reader.own_keys(fields, event)
        };
        self.project.nodes.push(node);
        self.nodes.push(fields.clone());
        id
    }

    #[inline(never)]
    fn declarations(&mut self, fields: &Fields, id: NodeId) {
        let mut variables = Vec::new();
        if fields.shape == Shape::Package {
            variables = self.parameters(fields, Some(id));
            let connections = self.connections(fields, Some(id));
            if let NodeKind::Package(package) = &mut self.project.nodes[id.index()].kind {
                package.parameters.clone_from(&variables);
                package.connections = connections;
            }
        }
        variables.extend(self.variables(fields, id));
        self.project.nodes[id.index()].variables = variables;
    }

    fn handler(&mut self, entry: &Member, owner: NodeId, depth: usize) {
        if self.reader.refused {
            return;
        }
        let Some(index) = self.reader.spelling(&entry.key, entry.key_span, EventKind::WORDS) else { return };
        let event = EventKind::ALL[index];
        if self.project[owner].handler(event).is_some() {
            let hint = "an executable has at most one handler for an event";
            return self.reader.error(
                entry.key_span,
                format!("there are two `{event}` handlers here"),
                hint.to_owned(),
            );
        }
        let Some(fields) = self.reader.fields(&entry.value, Shape::Handler) else { return };
        let id = self.node(fields, Some(owner), &Text::standing_at(entry.key_span, event.as_str()), event, depth);
        self.project.nodes[owner.index()].handlers.push((event, id));
    }
}
