//! A project with its names resolved and its expressions parsed and checked, once for any number of runs.

mod destinations;
mod formula;
mod outline;
mod property;
mod review;
mod review_scenarios;
mod review_script;
mod review_sql;
mod review_world;
mod scopes;
mod script;
mod sql;

use std::rc::Rc;

use precedent_base::tables;
use precedent_document::keys;
use precedent_document::keys::Shape;
use precedent_document::tasks::Work;
use precedent_document::tasks::expression::EXPRESSION;
use precedent_document::{
    ConnectionType, ConstraintId, EnumeratorKind, EnumeratorType, Evaluation, EventKind, NodeId, NodeKind, Project,
    Script, Text, Variable, VariableId,
};
use precedent_expr::VariableType;

pub(crate) use destinations::{Destination, VariableProperty, connection_keys, target_of};
pub use formula::Formula;
pub(crate) use formula::Role;
pub use outline::Settable;
pub(crate) use property::{Property, PropertyFormula};
pub(crate) use review::Review;
pub use review_script::{ScriptFinding, ScriptReview};
pub use scopes::{Binding, split_name};
pub(crate) use script::{Compiled, with_access};
pub(crate) use sql::{lacking_for_sql, misfit};

use crate::earlier::EarlierRuns;
use crate::kept::{FinalValues, Kept};
use crate::{Service, Services, rules};
use scopes::Scopes;
use script::KnownPrograms;

/// A project that is ready to run.
#[derive(Debug)]
pub struct Plan {
    /// The project.
    pub project: Rc<Project>,
    /// What the host handed in.
    pub services: Services,
    scopes: Scopes,
    /// `None` where the type is that of an expression which cannot be checked before the run.
    types: Vec<Option<VariableType>>,
    nodes: Vec<NodePlan>,
    variables: Vec<VariablePlan>,
    conditions: Vec<Option<Rc<Formula>>>,
    /// The property expressions of each connection.
    pub(crate) connections: Vec<Vec<PropertyFormula>>,
    /// The final values of a run that changes none.
    pub(crate) design_values: FinalValues,
    pub(crate) earlier_runs: EarlierRuns,
    reviewed: review::Reviewed,
}

tables!(Plan {
    NodeId => nodes: NodePlan,
    VariableId => variables: VariablePlan,
});

#[derive(Debug, Default)]
pub struct NodePlan {
    /// The children with no incoming constraint.
    pub(crate) roots: Vec<NodeId>,
    /// In the document order of their targets.
    pub(crate) outgoing: Vec<ConstraintId>,
    /// The events for which there is a handler on the way up from here, within the package.
    pub(crate) listens: Events,
    /// It is a handler, or inside one.
    pub(crate) in_handler: bool,
    pub(crate) in_change_handler: bool,
    /// Its property expressions, but for `disable`, which is read at other moments (rule 11).
    pub(crate) properties: Vec<PropertyFormula>,
    pub(crate) disable: Option<PropertyFormula>,
    /// The children that have a `disable`.
    pub(crate) switchable: Vec<NodeId>,
    /// For a package, the variables declared anywhere in it.
    pub(crate) variables: Vec<VariableId>,
    /// Those of `variables` that have an expression.
    pub(crate) derived: Vec<VariableId>,
    pub(crate) own: Own,
}

/// What each type of executable has compiled.
#[derive(Debug, Default)]
pub(crate) enum Own {
    #[default]
    Nothing,
    ForLoop {
        init: Option<Rc<Formula>>,
        eval: Option<Rc<Formula>>,
        assign: Option<Rc<Formula>>,
    },
    /// The enumerator's property expressions.
    Foreach(Vec<PropertyFormula>),
    Expression(Option<Rc<Formula>>),
    Script(Rc<Compiled>),
}

#[derive(Debug, Default)]
pub struct VariablePlan {
    /// Its place among the variables of its package, or among the project's parameters.
    pub(crate) position: usize,
    pub formula: Option<Rc<Formula>>,
}

/// A set of event kinds.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Events(u16);

impl Events {
    pub(crate) fn has(self, kind: EventKind) -> bool {
        self.0 & (1 << kind as u16) != 0
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    fn with(self, kind: EventKind) -> Self {
        Self(self.0 | (1 << kind as u16))
    }
}

impl Plan {
    /// Plans a project, for runs that may use those services.
    pub fn new(project: Rc<Project>, services: &Services) -> Self {
        Self::with_programs(project, services, &KnownPrograms::default())
    }

    /// Gives what [`Self::new`] does, but does not compile again the scripts that `earlier` has too.
    pub fn after(earlier: &Self, project: Rc<Project>, services: &Services) -> Self {
        let scripts = earlier.nodes.iter().filter_map(|node| match &node.own {
            Own::Script(compiled) => Some(&**compiled),
            _ => None,
        });
        Self::with_programs(project, services, &scripts.collect())
    }

    fn with_programs(project: Rc<Project>, services: &Services, known: &KnownPrograms) -> Self {
        if !services.has(Service::Sql) && Service::Sql.is_used_by(&project, &Default::default()) {
            services.miss(Service::Sql);
        }
        let mut plan = Self {
            scopes: Scopes::new(&project),
            services: services.clone(),
            types: Vec::new(),
            nodes: Vec::with_capacity(project.nodes.len()),
            variables: Vec::new(),
            conditions: Vec::new(),
            connections: Vec::new(),
            design_values: design_values(&project),
            earlier_runs: EarlierRuns::default(),
            reviewed: review::Reviewed::default(),
            project: project.clone(),
        };
        plan.types = plan.infer_types();
        for node in project.node_ids() {
            let planned = plan.plan_node(node, known);
            if let (Some(_), Some(parent), false) = (&planned.disable, project[node].parent, project[node].is_handler())
            {
                plan[parent].switchable.push(node);
            }
            plan.nodes.push(planned);
        }
        plan.plan_variables();
        plan.conditions = project.constraint_ids().map(|id| plan.plan_condition(id)).collect();
        plan.connections = (project.connections.iter())
            .map(|connection| {
                let shape = Shape::Connection(ConnectionType::parse(&connection.type_name));
                plan.plan_properties(&connection.expressions, shape, connection.owner)
            })
            .collect();
        plan
    }

    /// The plan for another scenario of the same document: this one, unless that changes properties.
    pub fn for_project(self: &Rc<Self>, project: &Rc<Project>) -> Rc<Self> {
        if Rc::ptr_eq(project, &self.project) {
            self.clone()
        } else {
            Rc::new(Self::after(self, project.clone(), &self.services))
        }
    }

    /// The plan for a later version of the document: this one, unless the project or the services have changed, or it
    /// remembers what earlier scenarios left behind, since their text may have changed.
    pub fn for_edited(self: &Rc<Self>, project: &Rc<Project>, services: &Services) -> Rc<Self> {
        let has_same_services = Service::ALL.into_iter().all(|it| self.services.has(it) == services.has(it));
        if Rc::ptr_eq(project, &self.project) && has_same_services && self.earlier_runs.is_empty() {
            self.clone()
        } else {
            Rc::new(Self::after(self, project.clone(), services))
        }
    }

    /// The constraint's expression, if its evaluation operation uses one.
    pub fn condition(&self, constraint: ConstraintId) -> Option<&Rc<Formula>> {
        self.conditions[constraint.index()].as_ref()
    }

    /// The variable's type, declared or inferred. `None` if only a run can tell.
    pub fn type_of(&self, variable: VariableId) -> Option<VariableType> {
        self.types[variable.index()]
    }

    /// A Script Task's program, unless it is faulty or stands in.
    pub fn script(&self, task: NodeId) -> Option<&precedent_script::Program> {
        if let Own::Script(compiled) = &self[task].own { compiled.program.as_ref().ok() } else { None }
    }

    /// Every expression that a node has of its own: property expressions, a loop's three, an Expression Task's.
    pub fn formulas(&self, node: NodeId) -> impl Iterator<Item = &Rc<Formula>> {
        let own = match &self[node].own {
            Own::ForLoop { init, eval, assign } => [init.as_ref(), eval.as_ref(), assign.as_ref()],
            Own::Expression(formula) => [formula.as_ref(), None, None],
            Own::Nothing | Own::Foreach(_) | Own::Script(_) => [None; 3],
        };
        self.property_formulas(node).map(|property| &property.formula).chain(own.into_iter().flatten())
    }

    fn property_formulas(&self, node: NodeId) -> impl Iterator<Item = &PropertyFormula> {
        let plan = &self[node];
        let enumerator = if let Own::Foreach(properties) = &plan.own { &properties[..] } else { &[] };
        plan.disable.iter().chain(&plan.properties).chain(enumerator)
    }

    fn plan_node(&self, id: NodeId, known: &KnownPrograms) -> NodePlan {
        let project = &*self.project;
        let node = &project[id];
        let parent = node.parent.map(|parent| &self[parent]);
        let above = rules::above(id, |level| &project[level], |level| project[level].parent);
        let heard_above = above.map(|above| self[above.level].listens).unwrap_or_default();
        let handles = if let NodeKind::Handler(handler) = node.kind { Some(handler.event) } else { None };

        let mut outgoing = node.outgoing.clone();
        outgoing.sort_by_key(|&constraint| project[constraint].to);
        let mut properties = self.plan_properties(&node.expressions, Shape::of(node), Some(id));
        let disable = properties.extract_if(.., |planned| planned.property.is(keys::executable::DISABLED.name)).last();
        NodePlan {
            roots: node.children.iter().copied().filter(|&child| project[child].incoming.is_empty()).collect(),
            outgoing,
            listens: node.handlers.iter().fold(heard_above, |events, &(kind, _)| events.with(kind)),
            in_handler: handles.is_some() || parent.is_some_and(|parent| parent.in_handler),
            in_change_handler: handles == Some(EventKind::OnVariableValueChanged)
                || parent.is_some_and(|parent| parent.in_change_handler),
            properties,
            disable,
            own: self.plan_own(id, known),
            ..NodePlan::default()
        }
    }

    fn plan_own(&self, id: NodeId, known: &KnownPrograms) -> Own {
        let compile = |text: &Option<Text>, role| self.compile_unless_blank(text.as_ref()?, id, role);
        match &self.project[id].kind {
            NodeKind::ForLoop(for_loop) => Own::ForLoop {
                init: compile(&for_loop.init, Role::Statement),
                eval: compile(&for_loop.eval, Role::Value),
                assign: compile(&for_loop.assign, Role::Statement),
            },
            NodeKind::ForeachLoop(foreach) => {
                Own::Foreach(foreach.enumerator.as_ref().map_or(Vec::new(), |enumerator| {
                    self.plan_properties(&enumerator.expressions, enumerator_shape(&enumerator.kind), Some(id))
                }))
            }
            NodeKind::Task(task) => match task.definition().work {
                Work::Expression => Own::Expression(compile(&task.text(&EXPRESSION).cloned(), Role::Statement)),
                Work::Script => match (Script::of(&self.project[id]), self.services.scripts()) {
                    (Some(script), Ok(service)) => {
                        Own::Script(Rc::new(Compiled::of(service, &script, self.project.imported, known)))
                    }
                    (None, _) | (_, Err(_)) => Own::Nothing,
                },
                Work::Container
                | Work::StandIn
                | Work::Own(_)
                | Work::Program { .. }
                | Work::ChildPackage
                | Work::Sql => Own::Nothing,
            },
            NodeKind::Package(_) | NodeKind::Handler(_) | NodeKind::Sequence => Own::Nothing,
        }
    }

    fn plan_variables(&mut self) {
        let project = self.project.clone();
        let mut project_parameters = 0;
        for id in project.variable_ids() {
            let variable = &project[id];
            let formula = variable.expression.as_ref().map(|text| self.compile(text, variable.owner, Role::Value));
            let position = if let Some(owner) = variable.owner {
                let package = &mut self[project[owner].package];
                package.derived.extend(formula.is_some().then_some(id));
                package.variables.push(id);
                package.variables.len()
            } else {
                project_parameters += 1;
                project_parameters
            };
            self.variables.push(VariablePlan { position: position - 1, formula });
        }
    }

    fn plan_condition(&self, id: ConstraintId) -> Option<Rc<Formula>> {
        let constraint = &self.project[id];
        if constraint.evaluation == Evaluation::Constraint {
            return None;
        }
        let text = constraint.expression.as_ref()?;
        Some(self.compile(text, Some(constraint.parent), Role::Statement))
    }
}

fn design_values(project: &Project) -> FinalValues {
    let value = |variable: &Variable| variable.expression.is_none().then(|| Kept::Whole(variable.value.clone()));
    FinalValues::new(project.variables.iter().map(value).collect())
}

/// The keys that an enumerator of this kind has.
pub(crate) fn enumerator_shape(kind: &EnumeratorKind) -> Shape {
    Shape::Enumerator(match kind {
        EnumeratorKind::Item { .. } => Some(EnumeratorType::Item),
        EnumeratorKind::Variable { .. } => Some(EnumeratorType::Variable),
        EnumeratorKind::Ado { .. } => Some(EnumeratorType::Ado),
        EnumeratorKind::File { .. } => Some(EnumeratorType::File),
        EnumeratorKind::NodeList { .. } => Some(EnumeratorType::NodeList),
        EnumeratorKind::Smo { .. } => Some(EnumeratorType::Smo),
        EnumeratorKind::StandIn(_) => None,
    })
}
