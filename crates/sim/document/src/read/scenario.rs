//! A scenario, resolved against the project that its `properties` give.

use std::collections::{BTreeMap, HashSet};
use std::rc::Rc;

use precedent_base::{Problem, Severity, Span};

use super::patches::{Patches, propagate_owner};
use super::values::clause;
use super::{Fields, Reader};
use crate::json::{Json, Kind, Member};
use crate::keys::{self, Shape};
use crate::paths::{Among, unbracketed};
use crate::suggest::quoted;
use crate::system::{Holder, SYSTEM_VARIABLES, SystemVariable, system_variable};
use crate::{DELETED, LEFT_OUT, NodeId, NodeKind, Project, Scenario, SystemValue, Text, Thing};

/// What a path must name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Wanted {
    Package,
    Task,
    ForeachLoop,
    Handler,
    /// A package, container or task.
    Executable,
    /// A package, container, task or handler.
    Node,
    /// A package, container or handler.
    Container,
    PropertyOwner,
    Variable,
    Anything,
}

impl Wanted {
    fn among(self) -> Among {
        match self {
            Self::Variable => Among::Variables,
            Self::PropertyOwner => Among::NodesAndConstraints,
            Self::Anything => Among::All,
            _ => Among::Nodes,
        }
    }

    /// What is wanted, if `thing` is not that.
    fn misfit(self, project: &Project, thing: Thing) -> Option<&'static str> {
        let Thing::Node(id) = thing else { return None };
        let node = &project[id];
        match self {
            Self::Package if node.parent.is_some() => Some("a package"),
            Self::Task if !node.is_task() => Some("a task"),
            Self::ForeachLoop if !matches!(node.kind, NodeKind::ForeachLoop(_)) => Some("a Foreach Loop"),
            Self::Container if node.is_task() => Some("a package, container or handler"),
            Self::Handler if !node.is_handler() => Some("a handler"),
            Self::Executable if node.is_handler() => Some("a package, container or task"),
            _ => None,
        }
    }
}

/// Whether the scenario is a what-if, whose entries the page wrote.
fn is_what_if(fields: &Fields) -> bool {
    fields
        .get(keys::scenario::WHAT_IF.name)
        .is_some_and(|json| matches!(json.kind, Kind::Boolean(true) | Kind::String(_)))
}

impl Reader<'_> {
    /// Reports an entry of `fields` that does not fit the packages. What the page wrote, a what-if or a saved run, must
    /// not stop the document when the user goes on typing, so there it is only a warning.
    fn report_misfit(&mut self, fields: &Fields, problem: Problem) {
        let is_saved_run =
            fields.get(keys::expect::COMPLETE.name).is_some_and(|json| matches!(json.kind, Kind::Boolean(true)));
        let outcome = if is_what_if(fields) {
            LEFT_OUT
        } else if is_saved_run {
            ", so this expectation is missed"
        } else {
            return self.report(problem);
        };
        self.report(Problem { severity: Severity::Warning, message: problem.message + outcome, ..problem });
    }

    /// The thing that a path in the object `fields` names. One that is marked as deleted names none, and is no problem.
    pub(super) fn thing_in(
        &mut self,
        fields: &Fields,
        project: &Project,
        path: &str,
        span: Span,
        wanted: Wanted,
    ) -> Option<Thing> {
        if self.is_full() || (path.starts_with(DELETED) && project.unique(path, wanted.among()).is_none()) {
            return None;
        }
        self.find(project, path, span, wanted).map_err(|problem| self.report_misfit(fields, problem)).ok()
    }

    fn find(&mut self, project: &Project, path: &str, span: Span, wanted: Wanted) -> Result<Thing, Problem> {
        let thing = project.look_up(path, wanted.among(), &mut self.suggester).map_err(|error| error.at(span))?;
        let Some(noun) = wanted.misfit(project, thing) else { return Ok(thing) };
        // A package often shares its name with its main task.
        let mut others = project.candidates(path, wanted.among()).filter(|&other| other != thing);
        if let (Some(only), None) = (others.next(), others.next())
            && wanted.misfit(project, only).is_none()
        {
            return Ok(only);
        }
        let hint = match wanted {
            Wanted::Task => {
                Some("name a task inside it; to force a container's result, set `forceExecutionResult` in `properties`")
            }
            Wanted::Handler => Some("a handler's path is its owner's, a colon and the event: `Load:OnError`"),
            Wanted::Executable => Some("list the handlers that run in `handlers`"),
            _ => None,
        };
        let message = format!("{} is not {noun}", quoted(project.path(thing)));
        Err(Problem { hint: hint.map(Into::into), ..Problem::error(span, message) })
    }

    /// The object `key`, each of whose keys is the path of a different thing.
    fn by_path<'j>(
        &mut self,
        project: &Project,
        fields: &'j Fields,
        key: &str,
        wanted: Wanted,
    ) -> Vec<(Thing, &'j Json)> {
        let mut seen = HashSet::new();
        let entries = self.entries(fields, key).iter();
        entries
            .filter_map(|entry| Some((self.distinct(fields, project, entry, wanted, &mut seen)?, &entry.value)))
            .collect()
    }

    pub(super) fn distinct(
        &mut self,
        fields: &Fields,
        project: &Project,
        entry: &Member,
        wanted: Wanted,
        seen: &mut HashSet<Thing>,
    ) -> Option<Thing> {
        let thing = self.thing_in(fields, project, &entry.key, entry.key_span, wanted)?;
        if !seen.insert(thing) {
            self.given_twice(entry.key_span, project.path(thing));
        }
        Some(thing)
    }

    fn given_twice(&mut self, span: Span, what: &str) {
        self.error(span, format!("{} is given twice", quoted(what)), "keep one of the two".to_owned());
    }

    fn by_node<T>(
        &mut self,
        project: &Project,
        fields: &Fields,
        (key, wanted): (&str, Wanted),
        read: fn(&mut Self, &Json, &NodeKind) -> Option<T>,
    ) -> BTreeMap<NodeId, T> {
        let mut map = BTreeMap::new();
        for (thing, json) in self.by_path(project, fields, key, wanted) {
            if let Thing::Node(id) = thing
                && let Some(value) = read(self, json, &project[id].kind)
            {
                map.insert(id, value);
            }
        }
        map
    }

    /// All but its name, on top of what it has `inherited`. `project` is `base` with `patches` applied.
    pub(crate) fn scenario(
        &mut self,
        fields: &Fields,
        patches: &Patches,
        base: &Project,
        project: &Project,
        inherited: Scenario,
    ) -> Scenario {
        use keys::scenario::*;
        let mut scenario = inherited;
        scenario.span = fields.span;
        scenario.description = self.string_or_default(fields, DESCRIPTION.name).text;
        scenario.properties.extend(patches.list.iter().map(|(thing, members)| {
            let keys = members.iter().map(|member| (member.key.to_string(), member.value.to_serde(self.source)));
            (base.path(*thing).clone(), keys.collect())
        }));
        scenario.package = self.entry_package(fields, project).unwrap_or(scenario.package);
        scenario.outcomes.extend(self.by_node(project, fields, (OUTCOMES.name, Wanted::Task), Self::outcomes));
        let answers = |reader: &mut Self, json: &Json, _: &NodeKind| reader.answers(json);
        scenario.answers.extend(self.by_node(project, fields, (ANSWERS.name, Wanted::Task), answers));
        let rows = |reader: &mut Self, json: &Json, _: &NodeKind| Some(reader.rows(json));
        scenario.items.extend(self.by_node(project, fields, (ITEMS.name, Wanted::ForeachLoop), rows));
        scenario.command_line = self.optional_string(fields, COMMAND_LINE.name).or(scenario.command_line);
        self.machine(fields, FILES.name, &mut scenario.files);
        self.machine(fields, ENVIRONMENT.name, &mut scenario.environment);
        self.machine(fields, REGISTRY.name, &mut scenario.registry);
        if let Some(processors) = self.optional_integer(fields, PROCESSORS.name) {
            scenario.processors = processors as u32;
        }
        scenario.after = self.optional_string(fields, AFTER.name).map(|name| name.text).or(scenario.after);
        scenario.controls = self.controls(fields, project).or(scenario.controls);
        scenario.view = fields.get(VIEW.name).and_then(|json| self.view(json, fields, project)).map(Rc::new);
        let expect = fields.get(EXPECT.name).and_then(|json| self.fields(json, Shape::Expect));
        let expect = expect.map(|fields| self.expect(&fields, project, scenario.package));
        scenario.expect = expect.filter(|expect| !expect.is_empty()).map(Rc::new);
        if let Some(now) = self.optional_string(fields, keys::scenario::NOW.name) {
            match precedent_expr::parse_date_time(&now) {
                Ok(now) => scenario.now = now,
                Err(error) => self.bad_input(now.span, &error),
            }
        }
        self.starting_values(fields, project, &mut scenario);
        scenario
    }

    fn entry_package(&mut self, fields: &Fields, project: &Project) -> Option<NodeId> {
        let name = self.optional_string(fields, keys::scenario::PACKAGE.name)?;
        let package = match project.at_path(&name) {
            Some(Thing::Node(id)) if project[id].parent.is_none() => Some(id),
            _ => project.package_named(&name),
        };
        if package.is_none() && !name.starts_with(DELETED) {
            let hint = self.near(&name, project.packages.iter().map(|&id| &*project[id].name));
            let message = format!("no package {}", quoted(&name));
            self.report_misfit(fields, Problem { hint, ..Problem::error(name.span, message) });
        }
        package
    }

    /// Files, environment variables or registry keys, whose names Windows compares without letter case. They join
    /// the `known` ones, and replace those of the same name.
    fn machine(&mut self, fields: &Fields, key: &str, known: &mut Vec<(Text, Text)>) {
        let pairs = self.pairs(fields, key);
        let mut seen = HashSet::new();
        for (name, text) in &pairs {
            if name.trim().is_empty() {
                self.error(name.span, "the name is empty", None);
            } else if key == keys::scenario::FILES.name && name.contains(char::is_control) {
                self.error(
                    name.span,
                    "a path may not contain a control character",
                    r"write a backslash as \\".to_owned(),
                );
            } else if !seen.insert(name.to_lowercase()) {
                self.given_twice(name.span, name);
            } else if key == keys::scenario::FILES.name && name.ends_with('\\') && !text.is_empty() {
                let hint = r#"give it "", or name a file inside it"#;
                self.error(text.span, r"a path that ends in \ is a folder, which has no text", hint.to_owned());
            }
        }
        known.retain(|(name, _)| !seen.contains(&name.to_lowercase()));
        known.extend(pairs);
    }

    fn starting_values(&mut self, fields: &Fields, project: &Project, scenario: &mut Scenario) {
        let mut seen = HashSet::new();
        let mut seen_system = HashSet::new();
        for entry in self
            .entries(fields, keys::scenario::VARIABLES.name)
            .iter()
            .filter(|entry| propagate_owner(&entry.key).is_none())
        {
            let is_declared = project.candidates(&entry.key, Among::Variables).next().is_some();
            let (owner, name) = entry.key.split_once('@').unwrap_or(("", &entry.key));
            let (name, qualified) =
                unbracketed(name).strip_prefix("System::").map_or((unbracketed(name), false), |name| (name, true));
            if !is_declared && let Some(system) = system_variable(name) {
                let Some(given) = self.system_value(fields, project, entry, owner, system) else { continue };
                if seen_system.insert((given.package, given.name)) {
                    // A value for every package also replaces those that were inherited for one.
                    let is_replaced = |known: &SystemValue| {
                        let is_own =
                            known.package != given.package && seen_system.contains(&(known.package, known.name));
                        known.name == given.name
                            && !is_own
                            && (given.package.is_none() || known.package == given.package)
                    };
                    scenario.system.retain(|known| !is_replaced(known));
                    scenario.system.push(given);
                } else {
                    self.given_twice(entry.key_span, system.name);
                }
            } else if qualified {
                let hint = self.near(name, SYSTEM_VARIABLES.iter().map(|system| system.name));
                self.error(entry.key_span, format!("no system variable {}", quoted(name)), hint);
            } else if let Some(Thing::Variable(id)) = self.distinct(fields, project, entry, Wanted::Variable, &mut seen)
            {
                let variable = &project[id];
                if variable.expression.is_some() {
                    let message =
                        format!("{} has an expression, so a starting value has no effect", quoted(&variable.name));
                    self.report(Problem::warning(entry.key_span, message));
                }
                match variable.ty.map(|ty| self.typed(&entry.value, Some(ty))) {
                    Some(Ok(value)) => drop(scenario.variables.insert(id, value)),
                    Some(Err(error)) if is_what_if(fields) => {
                        self.report_misfit(fields, Problem::error(entry.key_span, clause(&error.message)));
                    }
                    Some(Err(error)) => self.bad_input(entry.value.mark(), &error),
                    None => {}
                }
            }
        }
    }

    fn system_value(
        &mut self,
        fields: &Fields,
        project: &Project,
        entry: &Member,
        owner: &str,
        system: &SystemVariable,
    ) -> Option<SystemValue> {
        if !matches!(system.holder, Holder::Package | Holder::Every) {
            let hint = match system.name {
                "Propagate" => "name the handler too: `Load:OnError@System::Propagate`",
                _ => "a scenario can set those of a package, such as `MachineName`",
            };
            self.error(entry.key_span, format!("the run gives `System::{}` its value", system.name), hint.to_owned());
            return None;
        }
        let package = match owner {
            "" => None,
            _ => match self.thing_in(fields, project, owner, entry.key_span, Wanted::Package)? {
                Thing::Node(id) => Some(id),
                _ => return None,
            },
        };
        Some(SystemValue { package, name: system.name, value: self.value(&entry.value, Some(system.ty))? })
    }
}
