//! What configurations, the command line, checkpoints and property expressions can change in a package.

use std::collections::BTreeSet;

use precedent_document::keys::{Key, KeyKind, Refers, Role, executable, package};
use precedent_document::tasks::{execute_package, file_system, script};
use precedent_document::{CheckpointUsage, ConfigurationKind, EventKind, NodeId, Project, Scenario};
use precedent_document::{Task, TaskType, VariableId};
use precedent_engine::{Binding, Plan, Settable};

use super::reads::cell_of;
use super::uses::{Callee, Uses, has_database};
use super::{Cell, Obstacle, Outline};

/// What may be set from outside a package.
#[derive(Default)]
pub struct Settings {
    /// The variables whose starting values may not be the scenario's.
    pub variables: BTreeSet<VariableId>,
    /// The properties, by their keys, that may not be as they are written.
    pub properties: BTreeSet<(NodeId, &'static str)>,
    /// What loading the package reads and writes.
    pub uses: Uses,
    /// Why nothing can be proved of the package.
    pub obstacle: Option<Obstacle>,
}

/// Property paths. `None` if they may be any.
type Paths = Option<Vec<String>>;

/// Whether the walk allows for the key's getting another value. One that names a variable, or holds code, may not.
fn is_followed(key: &Key) -> bool {
    match key.role {
        Role::Name | Role::Input => {
            matches!(key.kind, KeyKind::String | KeyKind::Name(Refers::Connection | Refers::Package))
        }
        Role::Setting => key.name != executable::LOCALE_ID.name,
        Role::Path | Role::Sql | Role::Program | Role::Mail | Role::Text | Role::Description => true,
        _ => false,
    }
}

impl Outline {
    pub(super) fn read_settings(&mut self, plan: &Plan, scenario: &Scenario) {
        let project = &*plan.project;
        let in_files = if scenario.after.is_some() { None } else { plan.paths_in_files(scenario) };
        let may_be_made = self.may_write_configuration(project);
        for &id in &project.packages {
            let is_called = self.packages[&id].is_called;
            let in_files = if is_called && may_be_made { None } else { in_files.clone() };
            let mut settings = Settings::default();
            let paths = settings.paths(plan, scenario, id, is_called, in_files);
            settings.obstacle = paths.is_none().then(|| Obstacle::new(id, "a configuration can set any property"));
            let mut sets_connection = false;
            for settable in paths.iter().flatten().filter_map(|path| plan.settable(id, path)) {
                sets_connection |= matches!(settable, Settable::Other);
                self.allow(project, id, settable, &mut settings);
            }
            for node in project.subtree(id) {
                for key in plan.property_expressions(node).filter_map(|(key, _)| key).filter(|key| !is_followed(key)) {
                    self.allow_unfollowed(project, node, "an expression", key, &mut settings);
                }
                sets_connection |= self.uses(node).writes.contains(&Cell::Connections);
            }
            settings.note_checkpoint(project, scenario, id, is_called);
            if settings.obstacle.is_some() {
                settings.uses.reads.extend([Cell::AnyOutside, Cell::Files, Cell::Databases]);
                settings.uses.events.extend(EventKind::ALL);
                settings.uses.fails_silently = true;
            }
            if sets_connection || settings.obstacle.is_some() {
                let is_by_connection = |call: &Task| call.text(&execute_package::PACKAGE).is_none();
                let calls = project
                    .subtree(id)
                    .filter(|&it| project[it].task_of(TaskType::ExecutePackage).is_some_and(is_by_connection));
                calls.for_each(|task| self.uses[task.index()].callee = Callee::Any);
            }
            self.packages.entry(id).or_default().settings = settings;
        }
    }

    /// Whether a task that writes files may make a configuration file, as far as any text in the project suggests.
    fn may_write_configuration(&self, project: &Project) -> bool {
        let tasks = project.nodes.iter().filter_map(|node| node.task());
        let of_tasks = tasks.filter_map(|task| task.text(&script::SCRIPT).or(task.text(&file_system::DESTINATION)));
        let values = project.variables.iter().filter_map(|it| it.expression.as_deref().or(it.value.as_str()));
        self.uses.iter().any(|uses| uses.writes.contains(&Cell::Files))
            && of_tasks.map(|text| text.as_str()).chain(values).any(|it| it.to_ascii_lowercase().contains("dtsconfig"))
    }

    fn allow(&mut self, project: &Project, package: NodeId, settable: Settable, settings: &mut Settings) {
        match settable {
            Settable::Value(id) => _ = settings.variables.insert(id),
            Settable::Declaration(id) => {
                let why = format!("a configuration changes how `{}` is declared", project[id].name);
                settings.obstacle.get_or_insert(Obstacle::new(package, why));
            }
            Settable::Property(node, key) => {
                settings.properties.insert((node, key.name));
                self.uses[node.index()].fails_silently = true;
                // A task's connection, its operation or its child may now be another.
                let own_keys = project[node].task().map_or(&[][..], |task| task.definition().keys);
                if !is_followed(key) || own_keys.iter().any(|own| own.name == key.name) {
                    self.allow_unfollowed(project, node, "a configuration", key, settings);
                }
            }
            Settable::Other => {}
        }
    }

    /// Lets a task do anything. If the key is a container's, nothing is proved of its package.
    fn allow_unfollowed(&mut self, project: &Project, node: NodeId, by: &str, key: &Key, settings: &mut Settings) {
        self.uses[node.index()].allow_anything(project, node);
        if !project[node].is_task() {
            let why = format!("{by} sets its {}", key.ssis.unwrap_or(key.name));
            settings.obstacle.get_or_insert(Obstacle::new(node, why));
        }
    }
}

impl Settings {
    /// The property paths that may be set, given those in the files.
    fn paths(&mut self, plan: &Plan, scenario: &Scenario, id: NodeId, is_called: bool, in_files: Paths) -> Paths {
        let project = &*plan.project;
        let mut reads_files = id == scenario.package && scenario.command_line.is_some();
        let mut paths = if reads_files { plan.paths_in_command_line(scenario) } else { Vec::new() };
        for configuration in &project[id].as_package()?.configurations {
            match &configuration.kind {
                ConfigurationKind::XmlFile { .. } => reads_files = true,
                ConfigurationKind::Environment { target, .. } => {
                    paths.extend((!scenario.environment.is_empty()).then(|| target.to_string()));
                }
                ConfigurationKind::Registry { target, .. } => {
                    paths.extend((!scenario.registry.is_empty()).then(|| target.to_string()));
                }
                ConfigurationKind::ParentVariable { source, target } if is_called => {
                    paths.push(target.to_string());
                    let cell = if configuration.indirect {
                        Some(Cell::AnyOutside)
                    } else {
                        cell_of(plan, id, Binding::Outside, source)
                    };
                    // The child can change a list of its caller in place.
                    let is_plain = matches!(cell, Some(Cell::Outside(id)) if project[id].value.as_object().is_none());
                    self.uses.reads.extend(cell);
                    self.uses.writes.extend(if is_plain { None } else { cell });
                }
                ConfigurationKind::SqlServer { .. } if has_database(project) => return None,
                ConfigurationKind::ParentVariable { .. } | ConfigurationKind::SqlServer { .. } => {}
            }
        }
        if reads_files {
            let in_files = in_files?;
            self.uses.reads.extend((!in_files.is_empty()).then_some(Cell::Files));
            paths.extend(in_files);
        }
        Some(paths)
    }

    fn note_checkpoint(&mut self, project: &Project, scenario: &Scenario, id: NodeId, is_called: bool) {
        let Some(written) = project[id].as_package() else { return };
        let is_set = |key: &str| {
            self.properties.contains(&(id, key)) || project[id].expressions.iter().any(|it| it.key == Some(key))
        };
        let saves = written.save_checkpoints || is_set(package::SAVE_CHECKPOINTS.name);
        let resumes = written.checkpoint_usage != CheckpointUsage::Never || is_set(package::CHECKPOINT_USAGE.name);
        let may_have_file = !scenario.files.is_empty() || scenario.after.is_some() || is_called && saves;
        if resumes && may_have_file {
            self.obstacle.get_or_insert(Obstacle::new(id, "it can resume from a checkpoint"));
        }
        if saves {
            self.uses.events.insert(EventKind::OnWarning);
            self.uses.writes.insert(Cell::Files);
        }
    }
}
