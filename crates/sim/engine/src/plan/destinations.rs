//! What a property path of a configuration or of `/Set` leads to (rule 66).

use precedent_base::Problem;
use precedent_document::dtexec::{Change, Options, PropertyPath, Step, safe_name};
use precedent_document::keys::Shape;
use precedent_document::{
    ConfigurationKind, ConnectionId, EventKind, NodeId, NodeKind, Scenario, Suggester, Text, VariableId,
};

use super::{Binding, Plan, Property};

pub(crate) enum Destination {
    Variable(VariableId, VariableProperty),
    Property(NodeId, Property),
    /// With the key of the connection string that the property stands for; `None` for the whole string.
    Connection(ConnectionId, Option<&'static [&'static str]>),
    /// Where the package's configuration at this index is read from.
    Source(usize),
    /// A property that exists, and changes nothing here.
    Inert,
    /// That property of a connection.
    RetainSameConnection(ConnectionId),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum VariableProperty {
    Value,
    Expression,
    EvaluateAsExpression,
    ReadOnly,
    RaiseChangedEvent,
}

impl Plan {
    /// Follows a path from `package`, or says where it goes astray.
    pub(crate) fn destination(&self, package: NodeId, path: &str) -> Result<Destination, String> {
        let malformed = r"A path looks like \Package.Variables[User::Name].Value or \Package\Task.Properties[Disable].";
        let PropertyPath { steps, property } = PropertyPath::parse(path).ok_or(malformed)?;
        let project = &*self.project;
        let mut node = package;
        for (index, step) in steps.iter().enumerate() {
            let here = &project[node];
            let lacks = |what: &str, name: &str| format!("{} has no {what} `{name}`.", here.path);
            match step {
                Step::Executable(name) => {
                    let wanted = safe_name(name);
                    let names = here.children.iter().map(|&child| &*project[child].name);
                    let found = here.children.iter().find(|&&child| *project[child].name == wanted);
                    node = *found.ok_or_else(|| lacks("task or container", name) + &suggestion(name, names))?;
                }
                Step::Handler(event) => {
                    let handler = EventKind::parse(event).and_then(|event| here.handler(event));
                    node = handler.ok_or_else(|| lacks("handler for", event))?;
                }
                _ if index + 1 < steps.len() => return Err(malformed.to_owned()),
                Step::Variable(name) => return self.variable_destination(node, name, &property),
                Step::Parameter(name) if name.contains("::") => {
                    return self.variable_destination(node, name, &property);
                }
                Step::Parameter(name) => {
                    return self.variable_destination(node, &format!("$Package::{name}"), &property);
                }
                Step::Connection(name) => {
                    let connection = project.connection_named(node, name).ok_or_else(|| lacks("connection", name))?;
                    return Ok(connection_destination(connection, &property));
                }
                Step::Configuration(name) => {
                    let mut all = here.as_package().into_iter().flat_map(|package| &package.configurations);
                    let found = all.position(|configuration| *configuration.name == **name);
                    let found = found.ok_or_else(|| lacks("configuration named", name))?;
                    let is_source = property.eq_ignore_ascii_case("ConfigurationString");
                    return Ok(if is_source { Destination::Source(found) } else { Destination::Inert });
                }
                Step::Constraint(_) => return Err("Setting a constraint from outside is not simulated.".to_owned()),
                Step::Enumerator => {
                    let NodeKind::ForeachLoop(foreach) = &here.kind else {
                        return Err(lacks("part", "ForEachEnumerator"));
                    };
                    let enumerator = foreach.enumerator.as_ref().ok_or_else(|| lacks("part", "ForEachEnumerator"))?;
                    return self.property_destination(node, crate::plan::enumerator_shape(&enumerator.kind), &property);
                }
            }
        }
        self.property_destination(node, Shape::of(&project[node]), &property)
    }

    fn property_destination(&self, node: NodeId, shape: Shape, name: &str) -> Result<Destination, String> {
        match self.known_property(shape, name) {
            Property::Unknown(why) => Err(why.to_string()),
            property => Ok(Destination::Property(node, property)),
        }
    }

    fn variable_destination(&self, scope: NodeId, name: &str, property: &str) -> Result<Destination, String> {
        let project = &*self.project;
        let variable = match self.resolve_name(scope, name) {
            Binding::Variable(variable) => variable,
            Binding::System(handler, system)
                if system.name == "Propagate" && property.eq_ignore_ascii_case("Value") =>
            {
                return self.property_destination(handler, Shape::Handler, "Propagate");
            }
            Binding::System(..) => return Err(format!("`{name}` is a system variable, which cannot be set.")),
            Binding::Ambiguous => return Err(format!("`{name}` is in more than one namespace. Add the namespace.")),
            Binding::Outside => {
                let names =
                    project.ancestry(scope).flat_map(|node| &project[node].variables).map(|&id| &*project[id].name);
                let near = suggestion(super::split_name(name).1, names);
                return Err(format!("{} has no variable `{name}`.{near}", project[scope].path));
            }
        };
        Ok(Destination::Variable(
            variable,
            match &*property.to_ascii_lowercase() {
                "value" => VariableProperty::Value,
                "expression" => VariableProperty::Expression,
                "evaluateasexpression" => VariableProperty::EvaluateAsExpression,
                "readonly" => VariableProperty::ReadOnly,
                "raisechangedevent" => VariableProperty::RaiseChangedEvent,
                "description" | "includeindebugdump" | "name" | "namespace" => return Ok(Destination::Inert),
                _ => return Err(format!("A variable has no property `{property}`.")),
            },
        ))
    }

    /// What is wrong with the paths of the configurations, and with the scenario's command line.
    pub(super) fn review_configurations(&self, scenario: &Scenario) -> Vec<Problem> {
        let project = &*self.project;
        let mut problems = Vec::new();
        for &id in &project.packages {
            for configuration in project[id].as_package().iter().flat_map(|package| &package.configurations) {
                if let Some(target) = target_of(&configuration.kind)
                    && let Err(why) = self.destination(id, target)
                {
                    problems.push(
                        Problem::warning(target.span, "this path leads to nothing, so it is not set").with_hint(why),
                    );
                }
            }
        }
        let Some(line) = &scenario.command_line else { return problems };
        let options = Options::parse(line).unwrap_or_else(|refusal| {
            problems.push(Problem::error(line.span, refusal.0));
            Options::default()
        });
        for change in &options.changes {
            if let Change::Set { option, path, .. } = change
                && let Err(why) = self.destination(scenario.package, path)
            {
                problems.push(Problem::error(line.span, format!("/{option} cannot set {path}")).with_hint(why));
            }
        }
        let named = options.package.or(options.file).and_then(|file| project.package_named(&file));
        if let Some(other) = named.filter(|&named| named != scenario.package) {
            let said = format!("the command line names {}, but the scenario runs another package", project[other].name);
            problems.push(Problem::warning(line.span, said).with_hint("set the scenario's `package`".to_owned()));
        }
        problems
    }
}

/// The path that a configuration of one value sets.
pub(crate) fn target_of(kind: &ConfigurationKind) -> Option<&Text> {
    match kind {
        ConfigurationKind::Environment { target, .. }
        | ConfigurationKind::Registry { target, .. }
        | ConfigurationKind::ParentVariable { target, .. } => Some(target),
        ConfigurationKind::XmlFile { .. } | ConfigurationKind::SqlServer { .. } => None,
    }
}

fn connection_destination(connection: ConnectionId, property: &str) -> Destination {
    match connection_keys(property) {
        None if property.eq_ignore_ascii_case("RetainSameConnection") => Destination::RetainSameConnection(connection),
        None if !property.eq_ignore_ascii_case("ConnectionString") => Destination::Inert,
        keys => Destination::Connection(connection, keys),
    }
}

/// For a property that is one setting of the connection string, the keys under which that may stand there.
pub(crate) fn connection_keys(property: &str) -> Option<&'static [&'static str]> {
    const SETTINGS: [(&str, &[&str]); 3] = [
        ("ServerName", &["Data Source", "Server"]),
        ("InitialCatalog", &["Initial Catalog", "Database"]),
        ("UserName", &["User ID", "UID"]),
    ];
    SETTINGS.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(property)).map(|(_, keys)| keys)
}

fn suggestion<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> String {
    Suggester::default().near(name, known).map(|near| format!(" Did you mean `{near}`?")).unwrap_or_default()
}
