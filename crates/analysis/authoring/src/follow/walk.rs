//! Visits every reference in the tree, guided by the format's table of keys.

use std::collections::BTreeSet;
use std::rc::Rc;

use precedent_document::keys::{
    KeyKind, Refers, Shape, component, configuration, connection, control, executable, expect, moment, scenario,
    value_configuration,
};
use precedent_document::tasks::{script, stand_in};
use precedent_document::{ConnectionType, DELETED, TaskType, Thing, VariableId};

use super::deleted::Part;
use super::references::Usage;
use super::{Change, Place, ReferenceUpdater, Site};
use crate::inputs::resolve;
use crate::json::{Entry, Node};
use crate::keys::{kind_of, shape_of};
use crate::variables::converted;

/// Words in the names of those properties of a stand-in that can hold a connection.
const CONNECTION_PROPERTIES: [&str; 6] = ["Connection", "Source", "Destination", "Path", "File", "Server"];

impl ReferenceUpdater<'_> {
    pub(super) fn document(&mut self, root: &mut Node) {
        self.object(root, Shape::Document, Site { thing: None, entry: None });
    }

    /// Updates the references in a value. Returns false if the value is to be removed.
    fn value(&mut self, node: &mut Node, kind: KeyKind, site: Site) -> bool {
        let had_entries = !node.entries().is_empty();
        match kind_of(node, kind) {
            KeyKind::Object(shape) => return self.object(node, shape, site),
            KeyKind::Patch => {
                if let Some(&thing) = site.thing.and_then(|thing| self.things.get(&thing)) {
                    let shape = Shape::of_thing(self.new, thing);
                    node.retain(&mut |entry| shape.key(entry.key()).is_some());
                    self.is_inside_added = node.get(executable::TASKS.name).is_some();
                    self.members(node, shape, site);
                    self.is_inside_added = false;
                }
            }
            KeyKind::List(inner) => node.retain(&mut |entry| self.value(&mut entry.value, *inner, site)),
            KeyKind::Map(refers, inner) => self.map(node, refers, *inner, site),
            KeyKind::Name(refers) => return self.lines(node, &mut |this, name| this.name(refers, name, site)),
            KeyKind::Expression => return self.code(node, &mut |this, text| this.expression(text, site)),
            KeyKind::Value => return self.lines(node, &mut |this, text| this.package_file(text)),
            _ => return true,
        }
        !had_entries || !node.entries().is_empty() || node.has_comments()
    }

    fn map(&mut self, map: &mut Node, refers: Refers, inner: KeyKind, site: Site) {
        let mut names: BTreeSet<_> = map.entries().iter().map(|entry| entry.key().to_owned()).collect();
        map.retain(&mut |entry| {
            self.enter_entry(entry);
            let thing = is_path(refers).then(|| resolve(self.old, refers, entry.key())).flatten();
            let variable = self.variable_named(refers, entry.key(), site);
            let was_deleted = thing.is_none() && entry.key().starts_with(DELETED);
            match self.name(refers, entry.key(), site) {
                Change::Keep => {}
                // Two things of one name have been deleted, or would both come back as one.
                Change::Replace(name) if name.starts_with(DELETED) && names.contains(&name) => return false,
                Change::Replace(name) if was_deleted && names.contains(&name) => {}
                Change::Replace(name) => {
                    entry.set_key(&name);
                    names.insert(name);
                }
                Change::Remove => return false,
            }
            self.retyped(&mut entry.value, variable)
                && self.value(&mut entry.value, inner, Site { thing: thing.or(site.thing), ..site })
        });
    }

    fn object(&mut self, object: &mut Node, shape: Shape, mut site: Site) -> bool {
        let outer = self.part.clone();
        let was_inside_added = self.is_inside_added;
        match shape {
            Shape::Package | Shape::Executable(_) | Shape::Handler | Shape::Constraint | Shape::Variable => {
                let written = object.origin().and_then(|origin| self.origins.get(&origin)).copied();
                // What a scenario adds sees the names that its owner sees.
                let is_added = written.is_none() && matches!(outer, Part::Inputs(_));
                if is_added && shape == Shape::Constraint && !self.is_inside_added && !self.added_ends(object, site) {
                    return false;
                }
                self.is_inside_added = is_added;
                site.thing = if is_added { site.thing } else { written };
                if let Some(Thing::Node(id)) = site.thing {
                    site.entry = Some(self.old[id].package);
                }
            }
            Shape::Expect => {
                if let Part::Inputs(scenario) = &outer {
                    self.part = Part::Expect(scenario.clone());
                }
            }
            Shape::Scenario if object.origin().is_some_and(|origin| self.apart.contains(&origin)) => return true,
            Shape::Scenario => {
                self.part = Part::Inputs(object.text(scenario::NAME.name).unwrap_or("with no name").to_owned());
                site.entry = object
                    .text(scenario::PACKAGE.name)
                    .map_or(Some(self.old.packages[0]), |name| self.old.package_named(name));
                if let Some(gone) = site.entry.filter(|&entry| self.new_node(entry).is_none()) {
                    self.lose_entry(object, gone);
                }
            }
            Shape::Control => {
                let outer = self.move_to(self.place_of(object, shape, site));
                let is_kept = self.control(object);
                self.move_to(outer);
                return is_kept;
            }
            _ => {}
        }
        let has_path = shape == Shape::Moment && object.get(moment::PATH.name).is_some();
        self.members(object, shape_of(object, shape), site);
        self.part = outer;
        self.is_inside_added = was_inside_added;
        // A moment goes with what it happens to.
        !has_path || object.get(moment::PATH.name).is_some()
    }

    fn control(&mut self, control: &mut Node) -> bool {
        let property = control.text(control::PROPERTY.name);
        let refers = if property.is_some() { Refers::PropertyOwnerPath } else { Refers::VariablePath };
        let thing =
            control.text(control::PATH.name).and_then(|path| self.things.get(&resolve(self.old, refers, path)?));
        let is_lost = |(&thing, property)| Shape::of_thing(self.new, thing).property(property).is_none();
        !thing.zip(property).is_some_and(is_lost)
            && control
                .get_mut(control::PATH.name)
                .is_none_or(|path| self.lines(path, &mut |this, path| this.path(refers, path)))
    }

    fn members(&mut self, object: &mut Node, shape: Shape, site: Site) {
        let reads_parent =
            object.get(configuration::INDIRECT.name).is_none() && shape.type_word() == Some("parentVariable");
        let own = self.place_of(object, shape, site);
        let outer = self.move_to(None);
        object.retain(&mut |entry| {
            let Some(key) = shape.key(entry.key()) else { return true };
            self.move_to(own.clone().map(|place| Place { key, ..place }));
            let node = &mut entry.value;
            match (shape, key.name) {
                (Shape::Executable(TaskType::Script), name) if name == script::SCRIPT.name => {
                    self.code(node, &mut |this, line| this.script(line, site))
                }
                (Shape::Component, name) if name == component::SCRIPT.name => {
                    self.code(node, &mut |this, line| this.script(line, site))
                        && self.code(node, &mut |this, line| this.variable_properties(line, site))
                }
                (Shape::Executable(TaskType::Task), name) if name == stand_in::PROPERTIES.name => {
                    self.free_properties(node, site)
                }
                (Shape::Configuration(_), name) if name == value_configuration::SOURCE.name && reads_parent => {
                    self.lines(node, &mut |this, name| this.parent_variable(name, site))
                }
                (Shape::Connection(Some(ConnectionType::File)), name) if name == connection::CONNECTION_STRING.name => {
                    self.lines(node, &mut |this, name| this.package_file(name))
                }
                (Shape::Expect, name) if name == expect::TABLES.name => {
                    self.value(node, key.kind, Site { thing: site.entry.map(Thing::Node), ..site })
                }
                (Shape::Scenario, name) if name == scenario::COMMAND_LINE.name => {
                    self.lines(node, &mut |this, text| this.command_line(text, site))
                }
                (Shape::Scenario, name) if name == scenario::FILES.name => {
                    node.retain(&mut |file| {
                        self.enter_entry(file);
                        self.lines(&mut file.value, &mut |this, text| this.configuration_text(text, site))
                    });
                    true
                }
                (Shape::Configuration(_) | Shape::Connection(_), name)
                    if [value_configuration::TARGET.name, connection::SETUP.name].contains(&name) =>
                {
                    self.lines(node, &mut |this, text| this.configuration_text(text, site))
                }
                _ => self.value(node, key.kind, site),
            }
        });
        self.move_to(outer);
    }

    /// A stand-in's property may list variables, and one that says what it works on may name a connection.
    fn free_properties(&mut self, properties: &mut Node, site: Site) -> bool {
        properties.retain(&mut |entry| {
            self.enter_entry(entry);
            let is_connection = CONNECTION_PROPERTIES.iter().any(|word| entry.key().contains(word));
            self.lines(&mut entry.value, &mut |this, text| match text.contains("::") {
                true => this.variable_list(text, site),
                false if is_connection => this.connection_in(text, 0..0, Some(Usage::Reads), site),
                false => Change::Keep,
            })
        });
        true
    }

    /// Tells a search which entry of a map it is in.
    fn enter_entry(&mut self, entry: &Entry) {
        if let Some(place) = self.place() {
            place.entry = entry.key().to_owned();
            place.span = entry.value.written_at().unwrap_or(place.span.clone());
        }
    }

    /// Follows an expression or a script. A search takes all its lines as one text, to tell what is done with a name.
    fn code(&mut self, node: &mut Node, follow: &mut dyn FnMut(&mut Self, &str) -> Change) -> bool {
        let Some(place) = self.place() else { return self.lines(node, follow) };
        let lines: Vec<&Node> = if node.is_list() { node.values().collect() } else { vec![node] };
        let text: Rc<str> = lines.iter().filter_map(|line| line.as_str()).collect::<Vec<_>>().join("\n").into();
        place.span = lines.first().and_then(|first| first.written_at()).unwrap_or(place.span.clone());
        place.line_offsets = lines.iter().filter_map(|line| Some(line.written_at()?.start)).collect();
        place.code = Some(text.clone());
        follow(self, &text);
        true
    }

    /// Follows the string, or each string inside the node.
    fn lines(&mut self, node: &mut Node, follow: &mut dyn FnMut(&mut Self, &str) -> Change) -> bool {
        if let (Some(place), Some(span)) = (self.place(), node.written_at()) {
            place.span = span;
        }
        match node.as_str().map(|text| follow(self, text)) {
            Some(Change::Keep) => {}
            Some(Change::Replace(text)) => node.assign(text.into()),
            Some(Change::Remove) => return false,
            None => node.retain(&mut |entry| self.lines(&mut entry.value, follow)),
        }
        true
    }

    fn name(&mut self, refers: Refers, name: &str, site: Site) -> Change {
        match refers {
            _ if is_path(refers) => self.scenario_path(refers, name),
            Refers::Variable => self.variable_list(name, site),
            Refers::ChildParameter => self.child_parameter(name, site),
            Refers::Package => self.package(name, site),
            Refers::Connection => self.connection(name, site),
            _ => Change::Keep,
        }
    }

    /// Converts a value that is given to a variable whose type has changed. Returns false if it cannot be converted.
    fn retyped(&mut self, value: &mut Node, variable: Option<VariableId>) -> bool {
        let types = variable.and_then(|id| Some((self.old[id].ty, self.new[self.new_variable(id)?].ty?)));
        match types {
            Some((old, new)) if old != Some(new) => {
                let kept = converted(&value.to_value(), new).map(|new| value.assign(new)).is_some();
                self.broken.extend((!kept).then(|| format!("the values given to it that are no {new} are left out")));
                kept
            }
            _ => true,
        }
    }
}

fn is_path(refers: Refers) -> bool {
    use Refers::*;
    matches!(
        refers,
        TaskPath | ForeachPath | HandlerPath | ExecutablePath | NodePath | PropertyOwnerPath | VariablePath | AnyPath
    )
}
