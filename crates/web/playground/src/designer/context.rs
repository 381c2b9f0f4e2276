//! The context that every part of the designer is given, with the edits that they all make.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use precedent_protocol::gesture::{Gesture, Position};
use precedent_protocol::picture::{Node, Point};
use precedent_ui::canvas::Viewpoint;
use precedent_ui::{Action, Store};
use yew::functional::UseForceUpdateHandle;
use yew::prelude::*;

use super::state::{List, Local, Popup};
use super::surface::{DesignSurface, inside};
use crate::editor::EditorHandle;

#[derive(Clone)]
pub struct DesignerContext {
    pub store: Store,
    pub editor: EditorHandle,
    /// Whether each selected box is disabled.
    pub disabled: Rc<Vec<bool>>,
    /// Opens the editor of a box or constraint.
    pub activate: Callback<String>,
    pub local: Rc<RefCell<Local>>,
    pub redraw: UseForceUpdateHandle,
}

impl PartialEq for DesignerContext {
    fn eq(&self, other: &Self) -> bool {
        self.store == other.store && self.editor == other.editor && self.disabled == other.disabled
    }
}

impl DesignerContext {
    pub fn surface(&self) -> DesignSurface<'_> {
        DesignSurface(&self.store.picture)
    }

    pub fn viewpoint(&self) -> Viewpoint {
        self.local.borrow().viewpoint.clone()
    }

    pub fn callback<T, R>(&self, run: impl Fn(&Self, T) -> R + 'static) -> Callback<T, R> {
        let designer = self.clone();
        Callback::from(move |value| run(&designer, value))
    }

    pub fn change<R>(&self, change: impl FnOnce(&mut Local) -> R) -> R {
        self.redraw.force_update();
        change(&mut self.local.borrow_mut())
    }

    pub fn open(&self, popup: Popup) {
        self.change(|local| {
            local.popup = Some(popup);
            local.press = None;
            local.drag = None;
        });
    }

    pub fn show(&self, list: List) {
        self.open(Popup::List(list));
    }

    pub fn close(&self) {
        self.change(|local| local.popup = None);
    }

    /// The selected boxes, in the order of the document.
    pub fn boxes(&self) -> Vec<&Node> {
        self.surface().boxes(&self.store.selection.paths)
    }

    /// The selected box, if nothing else is selected.
    pub fn only(&self) -> Option<&Node> {
        let [path] = &self.store.selection.paths[..] else { return None };
        self.surface().node(path)
    }

    pub fn select(&self, paths: Vec<String>) {
        self.store.dispatch(Action::Select(paths));
    }

    /// Adds to the selection, or takes out of it.
    pub fn toggle(&self, path: &str) {
        let mut paths = (*self.store.selection.paths).clone();
        match paths.iter().position(|each| each == path) {
            Some(index) => drop(paths.remove(index)),
            None => paths = self.surface().joined(&paths, vec![path.to_owned()]),
        }
        self.select(paths);
    }

    pub fn act(&self, gesture: Gesture) {
        self.store.dispatch(Action::Act(gesture));
    }

    /// Makes a gesture that changes what is in these containers, and keeps the other boxes where they are.
    pub fn edit(&self, containers: &[&Node], gesture: Gesture) {
        // While the worker is busy the picture is out of date, and would put back what has just been moved.
        let mut positions = if self.store.busy() { Vec::new() } else { self.surface().positions(containers) };
        self.act(match gesture {
            _ if positions.is_empty() => gesture,
            // The worker reads the document again after each gesture, so two are made one.
            Gesture::Place(moved) => {
                let paths: BTreeSet<_> = moved.iter().map(|(path, _)| path).collect();
                positions.retain(|(path, _)| !paths.contains(path));
                Gesture::Place([positions, moved].concat())
            }
            _ => Gesture::Many(vec![Gesture::Place(positions), gesture]),
        });
    }

    /// Makes a gesture on the selection, and keeps the boxes around it where they are.
    pub fn edit_selection(&self, gesture: Gesture) {
        let surface = self.surface();
        let is_selected = |path| self.store.selection.paths.contains(path);
        let sources = surface
            .0
            .constraints
            .iter()
            .filter(|constraint| is_selected(&constraint.path))
            .map(|constraint| &surface.0.nodes[constraint.from]);
        let parents: Vec<_> = self.boxes().into_iter().chain(sources).filter_map(|node| surface.parent(node)).collect();
        self.edit(&parents, gesture);
    }

    /// Where something new goes: at a spot of the picture, or else in or after the selection.
    pub fn destination(&self, spot: Option<Point>) -> Option<(&Node, Position)> {
        let surface = self.surface();
        match spot {
            Some(spot) => surface.container_near(spot).map(|container| (container, inside(container, spot))),
            None => surface.free_position(self.store.selection.path().and_then(|path| surface.nearest(path))),
        }
    }

    /// Puts something into a container, which is opened if it is collapsed.
    pub fn put(&self, container: &Node, position: Position, make: impl FnOnce(String, Option<Position>) -> Gesture) {
        self.edit(&[container], make(container.path.clone(), (!container.collapsed).then_some(position)));
        if container.collapsed {
            self.store.dispatch(Action::ToggleCollapsed(container.path.clone()));
        }
    }

    pub fn add(&self, kind: &str, spot: Option<Point>) {
        if let Some((container, position)) = self.destination(spot) {
            self.put(container, position, |parent, position| Gesture::Add { parent, kind: kind.to_owned(), position });
        }
    }

    pub fn connect(&self, from: &str, to: &str) {
        let parent = self.surface().node(from).and_then(|node| self.surface().parent(node));
        self.edit(parent.as_slice(), Gesture::Connect { from: from.to_owned(), to: to.to_owned() });
    }

    /// Moves sibling tasks by an offset, inside their container.
    pub fn shift(&self, group: &[&Node], by: Point) {
        let Some(parent) = group.first().and_then(|node| self.surface().parent(node)) else { return };
        let [x, y] = parent.content_origin();
        let place = |node: &&Node| (node.path.clone(), [node.rect.x + by[0] - x, node.rect.y + by[1] - y]);
        self.edit(&[parent], Gesture::Place(group.iter().map(place).collect()));
    }

    /// Moves sibling tasks into another container.
    pub fn move_into(&self, group: &[&Node], target: &Node, position: Position) {
        let Some(source) = group.first().and_then(|node| self.surface().parent(node)) else { return };
        let position = (!target.collapsed).then_some(position);
        self.edit(&[source, target], Gesture::Move { paths: paths(group), parent: target.path.clone(), position });
    }
}

pub fn paths(nodes: &[&Node]) -> Vec<String> {
    nodes.iter().map(|node| node.path.clone()).collect()
}
