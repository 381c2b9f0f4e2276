//! What each executable reads, writes and raises, by its declarations.

use std::collections::BTreeSet;
use std::rc::Rc;

use precedent_document::keys::{KeyKind, Refers, executable};
use precedent_document::tasks::execute_package::{self, BINDINGS, CONNECTION, PACKAGE};
use precedent_document::tasks::{Variables, Work, execute_sql, send_mail};
use precedent_document::{EnumeratorKind, EventKind, ForcedResult, ForeachLoop, NodeId, NodeKind, Outcome, Project};
use precedent_document::{Scenario, Source, Task, TaskType, TransactionOption, keys};
use precedent_engine::{Binding, Formula, Plan};
use precedent_expr::{BinaryOp, NodeKind as Syntax, VariableType};

use super::Cell;
use super::code::Code;
use super::reads::{Reads, cell_of};

/// The package that a task runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Callee {
    /// The task calls none, or one that the project lacks.
    #[default]
    None,
    Named(NodeId),
    /// Only a run can tell.
    Any,
}

/// What an executable may do, apart from what is inside it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Uses {
    /// What its property expressions and its validation read.
    pub settings: BTreeSet<Cell>,
    /// What its work reads. For a container, its enumerator, its loop's expressions and its constraints.
    pub reads: BTreeSet<Cell>,
    /// What its work writes, or what the real task would.
    pub writes: BTreeSet<Cell>,
    /// What its outcomes, its execution value and a For Loop's InitExpression write.
    pub other_writes: BTreeSet<Cell>,
    /// The events that its work may raise, besides the error that fails it.
    pub events: BTreeSet<EventKind>,
    /// Its work is done in a run, and so may fail.
    pub is_simulated: bool,
    /// A run may set a key of it that the explorer does not follow, so it may do anything.
    pub is_unknown: bool,
    /// Its work may go on in several places at once, as that of a child package can.
    pub forks: bool,
    /// It may fail with no error that counts, or make its package do so.
    pub fails_silently: bool,
    pub asks: bool,
    pub callee: Callee,
}

impl Uses {
    /// The packages that it may run.
    pub fn callees<'a>(&'a self, project: &'a Project) -> &'a [NodeId] {
        match &self.callee {
            Callee::None => &[],
            Callee::Named(package) => std::slice::from_ref(package),
            Callee::Any => &project.packages,
        }
    }

    pub fn all_reads(&self) -> impl Iterator<Item = Cell> {
        self.settings.iter().chain(&self.reads).copied()
    }

    pub fn all_writes(&self) -> impl Iterator<Item = Cell> {
        self.writes.iter().chain(&self.other_writes).copied()
    }

    /// Lets the task read and write every variable that it can see.
    fn allow_any_variable(&mut self, project: &Project, task: NodeId) {
        let cells = visible_cells(project, task);
        self.reads.extend(&cells);
        self.writes.extend(cells.into_iter().filter(|&cell| can_be_written(project, cell)));
    }

    /// Lets the task do all that any task can.
    pub(super) fn allow_anything(&mut self, project: &Project, task: NodeId) {
        self.allow_any_variable(project, task);
        self.reads.extend([Cell::Files, Cell::Databases, Cell::Connections]);
        self.writes.extend([Cell::Files, Cell::Databases]);
        self.events.extend(EventKind::ALL);
        self.is_simulated = true;
        self.is_unknown = true;
        self.fails_silently = true;
        if project[task].is(TaskType::ExecutePackage) {
            self.callee = Callee::Any;
        }
    }
}

/// Every cell that a name could mean at the node.
pub(super) fn visible_cells(project: &Project, node: NodeId) -> Vec<Cell> {
    let declared = project.ancestry(node).flat_map(|outer| &project[outer].variables);
    let handler = project.handler_around(node).unwrap_or(project[node].package);
    declared.map(|&id| Cell::Variable(id)).chain([Cell::AnyOutside, Cell::Objects, Cell::Event(handler)]).collect()
}

pub(super) fn can_be_written(project: &Project, cell: Cell) -> bool {
    let Cell::Variable(id) = cell else { return !matches!(cell, Cell::Clock | Cell::Machine(_)) };
    // A list can be changed in place through a variable that is read-only.
    project[id].value.variable_type() == VariableType::Object || !project[id].read_only && !project[id].is_parameter()
}

pub(super) fn of_every_node(plan: &Plan, scenario: &Scenario) -> Vec<Uses> {
    let project = &*plan.project;
    let mut all: Vec<_> = project.node_ids().map(|node| Declarations::read(plan, node, scenario)).collect();
    for &package in &project.packages {
        share_objects(project, &mut all[package.index()..project[package].end.index()]);
    }
    all
}

/// If one executable can copy an Object variable to another, then to change either may change any of them.
fn share_objects(project: &Project, package: &mut [Uses]) {
    let is_object =
        |cell: &Cell| cell.variable().is_some_and(|id| project[id].value.variable_type() == VariableType::Object);
    let copies = |uses: &Uses| {
        let objects = uses.reads.union(&uses.writes).filter(|cell| is_object(cell));
        uses.writes.iter().any(is_object) && uses.reads.iter().any(is_object) && objects.count() > 1
    };
    if !package.iter().any(copies) {
        return;
    }
    for cells in package.iter_mut().flat_map(|uses| [&mut uses.reads, &mut uses.writes]) {
        if cells.iter().any(is_object) {
            cells.insert(Cell::Objects);
        }
    }
}

/// Reads the declarations of one executable.
struct Declarations<'a> {
    plan: &'a Plan,
    id: NodeId,
    uses: Uses,
    settings: Reads<'a>,
    reads: Reads<'a>,
}

impl<'a> Declarations<'a> {
    fn read(plan: &'a Plan, id: NodeId, scenario: &Scenario) -> Uses {
        let node = &plan.project[id];
        let [settings, reads] = [Reads::new(plan, id), Reads::new(plan, id)];
        let mut own = Self { plan, id, uses: Uses::default(), settings, reads };
        own.settings.formulas(plan.property_expressions(id).map(|(_, formula)| formula));
        let [init, eval, assign] = plan.clauses(id);
        own.reads.formulas(node.constraints.iter().filter_map(|&constraint| plan.condition(constraint)));
        own.reads.formulas([init, eval, assign, plan.statement(id)].into_iter().flatten());
        let target = |formula: &Rc<Formula>| {
            let target = formula.target()?;
            let cell = cell_of(plan, id, formula.bindings[target], &formula.references()[target].name);
            cell.filter(|cell| !matches!(cell, Cell::Clock | Cell::Machine(_)))
        };
        own.uses.writes.extend(assign.or(plan.statement(id)).and_then(target));
        own.uses.other_writes.extend(init.and_then(target));
        match &node.kind {
            NodeKind::Task(task) => own.task(task),
            NodeKind::ForeachLoop(foreach) => own.foreach(foreach),
            NodeKind::Package(_) | NodeKind::Handler(_) | NodeKind::Sequence | NodeKind::ForLoop(_) => {}
        }
        own.endings(scenario);
        own.uses.settings.append(&mut own.settings.cells);
        own.uses.reads.append(&mut own.reads.cells);
        own.uses
    }

    /// The cells of those names that can be written.
    fn written<'n>(&self, names: impl IntoIterator<Item = &'n str>) -> Vec<Cell> {
        let cell = |name| cell_of(self.plan, self.id, self.plan.resolve_name(self.id, name), name);
        names.into_iter().filter_map(cell).filter(|&cell| can_be_written(&self.plan.project, cell)).collect()
    }

    /// Notes what it writes as it ends, and whether it can fail with no error.
    fn endings(&mut self, scenario: &Scenario) {
        let project = &*self.plan.project;
        let node = &project[self.id];
        for outcome in scenario.outcome(project, self.id).into_iter().flat_map(|outcomes| outcomes.list()) {
            let Outcome::End(ending) = outcome else { continue };
            self.uses.other_writes.extend(self.written(ending.set.iter().map(|(name, _)| name.as_str())));
        }
        self.uses.other_writes.extend(self.written(node.exec_value_variable.as_deref()));
        let may_start_transaction = node.properties.transaction_option == TransactionOption::Required
            || node.has_expression_on(&executable::TRANSACTION_OPTION);
        if may_start_transaction && has_database(project) {
            self.uses.other_writes.insert(Cell::Databases);
        }
        let may_halt = |id: NodeId| {
            let node = &project[id];
            node.properties.fail_parent_on_failure
                || node.properties.fail_package_on_failure
                || [executable::FAIL_PARENT_ON_FAILURE, executable::FAIL_PACKAGE_ON_FAILURE]
                    .iter()
                    .any(|key| node.has_expression_on(key))
        };
        self.uses.fails_silently = may_start_transaction
            || node.properties.force_execution_result == ForcedResult::Failure
            || node.has_expression_on(&executable::FORCE_EXECUTION_RESULT)
            || node.handlers.iter().any(|&(_, handler)| may_halt(handler))
            || self.uses.events.contains(&EventKind::OnQueryCancel)
            || may_halt(self.id) && project.handler_around(self.id).is_some();
    }

    fn foreach(&mut self, foreach: &ForeachLoop) {
        self.uses.writes.extend(self.written(foreach.mappings.iter().flatten().map(|name| name.as_str())));
        match foreach.enumerator.as_ref().map(|enumerator| &enumerator.kind) {
            None | Some(EnumeratorKind::Item { .. } | EnumeratorKind::StandIn(_)) => {}
            Some(EnumeratorKind::Variable { variable } | EnumeratorKind::Ado { variable, .. }) => {
                self.reads.name(variable)
            }
            Some(EnumeratorKind::File { .. }) => _ = self.uses.reads.insert(Cell::Files),
            Some(EnumeratorKind::NodeList { xml, .. }) => {
                self.uses.reads.insert(Cell::Files);
                match xml {
                    Some(Source::Variable(name)) => self.reads.name(name),
                    Some(Source::Connection(name)) => self.reads.connection(name),
                    Some(Source::Direct(_) | Source::File(_)) | None => {}
                }
            }
            Some(EnumeratorKind::Smo { .. }) => {
                self.uses.reads.insert(Cell::Databases);
                self.reads.any_connection();
            }
        }
    }

    fn task(&mut self, task: &Task) {
        let project = &*self.plan.project;
        let Variables { read, written } = task.variables();
        self.uses.writes.extend(self.written(written.iter().map(|name| name.as_str())));
        let work = task.definition().work;
        let mut set = self.plan.property_expressions(self.id).filter_map(|(key, _)| key);
        let names_another = set.any(|key| key.kind == KeyKind::Name(Refers::Connection));
        if matches!(work, Work::Own(_) | Work::Sql | Work::ChildPackage) {
            task.connections().for_each(|(_, name)| self.settings.connection(name));
            if names_another {
                self.settings.any_connection();
            }
        }
        match work {
            Work::StandIn | Work::Container => {}
            Work::Expression => self.uses.is_simulated = true,
            // Its outcome may say what the program wrote.
            Work::Program { .. } => self.uses.other_writes.extend(&self.uses.writes),
            Work::Own(_) => {
                let is_mail = task.ty == TaskType::SendMail;
                self.uses.is_simulated = true;
                self.uses.events.insert(EventKind::OnProgress);
                read.iter().for_each(|name| self.settings.name(name));
                self.uses.writes.extend((!is_mail).then_some(Cell::Files));
                self.uses
                    .settings
                    .extend((!is_mail || mail_may_read_files(self.plan, self.id, task)).then_some(Cell::Files));
            }
            Work::Sql => {
                let named =
                    task.text(&execute_sql::CONNECTION).and_then(|name| project.connection_named(self.id, name));
                if named.is_some_and(|id| project[id].database().is_some()) || names_another && has_database(project) {
                    self.uses.is_simulated = true;
                    self.uses.events.insert(EventKind::OnProgress);
                    read.iter().for_each(|name| self.reads.name(name));
                    self.uses.reads.extend([Cell::Databases, Cell::Files, Cell::Clock]);
                    self.uses.writes.insert(Cell::Databases);
                }
            }
            Work::Script => self.script(task),
            Work::ChildPackage => {
                self.uses.is_simulated = true;
                self.uses.callee = callee(project, self.id, task);
                for (_, source) in task.pairs(&BINDINGS) {
                    self.share(source);
                    // A fault in the expression of what is bound fails the call.
                    if cell_of(self.plan, self.id, self.plan.resolve_name(self.id, source), source).is_none() {
                        self.settings.name(source);
                    }
                }
            }
        }
    }

    /// Reads a variable for code that can change in place any list that it holds.
    fn share(&mut self, name: &str) {
        self.reads.name(name);
        let binding = self.plan.resolve_name(self.id, name);
        let is_object = matches!(binding, Binding::Variable(id) if self.plan.type_of(id) == Some(VariableType::Object));
        let may_change = |cell: &Cell| is_object || matches!(cell, Cell::Outside(_));
        self.uses.writes.extend(self.written([name]).into_iter().filter(may_change));
    }

    fn script(&mut self, task: &Task) {
        let code = Code::of(task);
        let dispensed = code.dispensed.iter().flatten();
        self.uses.writes.extend(self.written(dispensed.clone().filter(|it| it.writes).map(|it| it.name.as_str())));
        if code.dispensed.is_none() {
            self.uses.allow_any_variable(&self.plan.project, self.id);
        }
        self.uses.events = code.uses.events;
        self.uses.is_simulated = self.plan.script(self.id).is_some();
        if !self.uses.is_simulated {
            return self.uses.reads.clear();
        }
        let Variables { read, written } = task.variables();
        read.iter().chain(&written).for_each(|name| self.share(name));
        dispensed.for_each(|used| self.share(&used.name));
        if code.uses.reads.contains(&Cell::Connections) {
            self.reads.any_connection();
        }
        self.uses.reads.extend(code.uses.reads);
        self.uses.writes.extend(code.uses.writes);
        self.uses.asks = code.uses.asks;
    }
}

pub(super) fn has_database(project: &Project) -> bool {
    project.connections.iter().any(|connection| connection.database().is_some())
}

fn callee(project: &Project, task: NodeId, call: &Task) -> Callee {
    let by_connection = call.text(&CONNECTION).filter(|_| call.text(&PACKAGE).is_none());
    let connection = by_connection.and_then(|name| project.connection_named(task, name));
    let is_computed = connection.is_some_and(|id| !project[id].expressions.is_empty());
    if is_computed || project[task].has_expression_on(&PACKAGE) || project[task].has_expression_on(&CONNECTION) {
        return Callee::Any;
    }
    execute_package::child(project, task).map_or(Callee::None, Callee::Named)
}

fn mail_may_read_files(plan: &Plan, id: NodeId, mail: &Task) -> bool {
    let is_only_text = |key: &keys::Key| key.role == keys::Role::Mail;
    !mail.list(&send_mail::ATTACHMENTS).is_empty()
        || matches!(mail.source(&send_mail::BODY), Some(Source::File(_) | Source::Connection(_)))
        || !plan.property_expressions(id).filter_map(|(key, _)| key).all(is_only_text)
}

/// Whether it has the form `@N = @N + 1`, with any positive step.
pub fn only_grows(formula: &Formula) -> bool {
    let Some([a, b, sum]) = formula.expression.as_ref().map(|expression| expression.nodes()) else { return false };
    let (Syntax::Binary(BinaryOp::Add, ..), Some(target)) = (&sum.kind, formula.target()) else { return false };
    matches!([&a.kind, &b.kind], [Syntax::Variable(read), Syntax::Literal(step)] | [Syntax::Literal(step), Syntax::Variable(read)]
        if *read == target && step.as_integer().is_some_and(|step| step > 0))
}
