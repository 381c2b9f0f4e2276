//! Which variable a name means (rules 39, 40, 47 and 48).

use std::collections::HashMap;
use std::rc::Rc;

use precedent_document::system::{SystemVariable, system_variable};
use precedent_document::{NodeId, Project, VariableId};

use super::Plan;

/// What a variable's name refers to.
#[derive(Clone, Copy, Debug)]
pub enum Binding {
    /// A variable or a parameter.
    Variable(VariableId),
    /// A system variable of that executable.
    System(NodeId, &'static SystemVariable),
    /// Nothing in the package has the name, but a caller may (rule 37).
    Outside,
    /// Variables in several namespaces have the name.
    Ambiguous,
}

/// The variables of each bare name, ordered by owner.
#[derive(Debug)]
pub(super) struct Scopes(HashMap<Rc<str>, Vec<(Option<NodeId>, VariableId)>>);

impl Scopes {
    pub(super) fn new(project: &Project) -> Self {
        let mut by_name = HashMap::<_, Vec<_>>::new();
        for id in project.variable_ids() {
            by_name.entry(project[id].name.clone()).or_default().push((project[id].owner, id));
        }
        by_name.values_mut().for_each(|variables| variables.sort_unstable());
        Self(by_name)
    }

    pub(super) fn named(&self, name: &str) -> &[(Option<NodeId>, VariableId)] {
        self.0.get(name).map_or(&[], Vec::as_slice)
    }
}

/// The namespace and name of `User::Count`, `Count` or `@[User::Count]`.
pub fn split_name(written: &str) -> (Option<&str>, &str) {
    let written = written.trim();
    let bracketed = written.strip_prefix("@[").and_then(|rest| rest.strip_suffix(']'));
    let name = bracketed.or(written.strip_prefix('@')).unwrap_or(written);
    // For a text this short, `split_once` takes longer to prepare its search than to search.
    let colons = name.as_bytes().windows(2).position(|pair| pair == b"::");
    colons.map_or((None, name), |at| (Some(&name[..at]), &name[at + 2..]))
}

impl Plan {
    /// The executables that declare a variable of that bare name.
    pub(crate) fn owners_of(&self, name: &str) -> impl Iterator<Item = NodeId> {
        self.scopes.named(name).iter().filter_map(|&(owner, _)| owner)
    }

    /// Looks a name up from `scope`, or with `None` from the project. A parameter needs its namespace.
    pub fn resolve(&self, scope: Option<NodeId>, namespace: Option<&str>, name: &str) -> Binding {
        let project = &*self.project;
        let named = self.scopes.named(name);
        let system = if namespace.is_none_or(|wanted| wanted == "System") { system_variable(name) } else { None };
        let mut nearest: Option<(&str, Binding)> = None;
        for owner in std::iter::successors(Some(scope), |owner| owner.map(|node| project[node].parent)) {
            let declared = named[named.partition_point(|&(other, _)| other < owner)..]
                .iter()
                .take_while(|&&(other, _)| other == owner)
                .filter(|&&(_, id)| {
                    namespace.map_or(!project[id].is_parameter(), |wanted| *wanted == *project[id].namespace)
                })
                .map(|&(_, id)| (&*project[id].namespace, Binding::Variable(id)));
            let built_in = owner.zip(system).filter(|(node, system)| system.holder.includes(&project[*node].kind));
            for found in declared.chain(built_in.map(|(node, system)| ("System", Binding::System(node, system)))) {
                if nearest.get_or_insert(found).0 != found.0 {
                    return Binding::Ambiguous;
                }
            }
        }
        nearest.map_or(Binding::Outside, |(_, binding)| binding)
    }

    /// Looks up a name as a task's settings give it, where a parameter may go without its namespace.
    pub fn resolve_name(&self, scope: NodeId, written: &str) -> Binding {
        let (namespace, name) = split_name(written);
        let fallbacks = if namespace.is_none() { &[Some("$Package"), Some("$Project")][..] } else { &[] };
        (std::iter::once(&namespace).chain(fallbacks))
            .map(|&namespace| self.resolve(Some(scope), namespace, name))
            .find(|binding| !matches!(binding, Binding::Outside))
            .unwrap_or(Binding::Outside)
    }
}
