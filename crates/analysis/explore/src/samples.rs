//! The values that are worth trying: those at and around the constants of a package.

use std::collections::{BTreeMap, BTreeSet};

use chrono::{Datelike, Months, TimeDelta, Timelike};
use precedent_base::Budget;
use precedent_document::{Node, NodeId, Scenario, VariableId, tasks::script::SCRIPT};
use precedent_engine::{Binding, Formula, Plan};
use precedent_expr::{Context, DataType, DateTime, Function, Locale, NodeKind, Value, VariableType, parse_date_time};

use crate::change::InputKey;
use crate::outline::{Cell, Outline, Reads, formulas_of};

const MAX_SAMPLE_CHARS: i128 = 300;
const MAX_SHARED: usize = 150;
/// The most values that are worth trying for one input.
const MAX_PER_INPUT: usize = 40;

/// Values at and around a formula's constants.
pub fn around_formula(formula: &Formula, base: &Scenario) -> Vec<Value> {
    let nodes = formula.expression.as_ref().map_or(&[][..], |expression| expression.nodes());
    let calls = |wanted| nodes.iter().any(|node| matches!(node.kind, NodeKind::Call(called, _) if called == wanted));
    let mut found = Vec::new();
    for node in nodes {
        match &node.kind {
            NodeKind::Literal(Value::String(text)) => {
                found.extend([text.to_string(), text.to_lowercase(), text.to_uppercase()].map(Value::from));
                let day = text.starts_with(|c: char| c.is_ascii_digit()).then(|| parse_date_time(text).ok()).flatten();
                let days = [0, 1, -1].map(|days| day?.checked_add_signed(TimeDelta::days(days)));
                found.extend(days.into_iter().flatten().map(Value::from));
            }
            NodeKind::Literal(number) => {
                let Some(near) = number.as_f64() else { continue };
                found.extend([near, near + 1.0, near - 1.0].map(Value::from));
                for whole in [0, 1, -1].map(|step| near as i128 + step) {
                    let is_length = calls(Function::Len) && (0..MAX_SAMPLE_CHARS).contains(&whole);
                    found.extend(is_length.then(|| Value::from("x".repeat(whole as usize))));
                    let now = base.now;
                    let part = whole as u32;
                    let any = calls(Function::DatePart);
                    let days = |days: i128| now.checked_add_signed(TimeDelta::try_days(days as i64)?);
                    let dates = [
                        ((1000..=9999).contains(&whole), now.with_year(whole as i32)),
                        (any || calls(Function::Month), now.with_month(part)),
                        (any || calls(Function::Day), now.with_day(part)),
                        (any, now.with_hour(part)),
                        (any && part < 8, days(whole - i128::from(now.weekday().number_from_sunday()))),
                        (calls(Function::DateDiff) && whole < 10_000, days(-whole)),
                    ];
                    let relevant = dates.into_iter().filter(|&(is_relevant, _)| is_relevant);
                    found.extend(relevant.filter_map(|(_, date)| date).map(Value::from));
                }
            }
            _ => {}
        }
    }
    found
}

/// The numbers and strings that a Script Task's code holds, and their neighbours.
pub fn around_script(task: &Node) -> Vec<Value> {
    let code = task.task().and_then(|it| it.text(&SCRIPT)).map_or("", |code| code);
    let numbers = code.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse::<i64>().ok());
    let strings = code.split('"').skip(1).step_by(2).filter(|text| !text.contains("::"));
    numbers.flat_map(|n| [n, n.saturating_add(1), n - 1]).map(Value::from).chain(strings.map(Value::from)).collect()
}

/// The values on which functions are worked out for real: those suggested by any formula that calls one on a variable
/// that steers the flow, or on the clock.
pub fn for_functions(plan: &Plan, base: &Scenario, package: NodeId, steering: &BTreeSet<VariableId>) -> Vec<Value> {
    let is_call = |node: &precedent_expr::Node| matches!(node.kind, NodeKind::Call(..) | NodeKind::Cast { .. });
    let steers = |binding: &Binding| !matches!(binding, Binding::Variable(id) if !steering.contains(id));
    let calling = formulas_of(plan, package).filter(|formula| {
        formula.bindings.iter().all(steers) && formula.expression.iter().flat_map(|it| it.nodes()).any(is_call)
    });
    let mut found = vec![base.now.into()];
    add_new(&mut found, calling.flat_map(|formula| around_formula(formula, base)), MAX_SHARED);
    found
}

fn add_new(found: &mut Vec<Value>, mut samples: impl Iterator<Item = Value>, most: usize) {
    while let Some(sample) = samples.next().filter(|_| found.len() < most) {
        found.extend((!found.contains(&sample)).then_some(sample));
    }
}

/// The values that are worth trying for the inputs of a package.
pub struct Samples {
    /// For each input that an expression or a script reads: its own value, and then the others.
    pub values: BTreeMap<InputKey, Vec<Value>>,
    /// Times to start a run at: the scenario's, each weekday, hour and month, and the dates that expressions suggest.
    pub start_times: Vec<DateTime>,
}

impl Samples {
    pub fn new(plan: &Plan, outline: &Outline, base: &Scenario, package: NodeId) -> Self {
        let project = &*plan.project;
        let mut values = BTreeMap::new();
        let mut suggest = |cells: &BTreeSet<Cell>, suggested: &[Value]| {
            for key in cells.iter().flat_map(|&cell| inputs_of(plan, cell)) {
                let usual = key.value_in(project, base);
                let opposite = usual.as_bool().map(|usual| Value::from(!usual));
                let fitting = suggested.iter().filter_map(|sample| fitted(sample, usual.variable_type()));
                let found = values.entry(key).or_insert_with(|| vec![usual.clone()]);
                add_new(found, opposite.into_iter().chain(fitting), MAX_PER_INPUT);
            }
        };
        let mut dates = Vec::new();
        for formula in formulas_of(plan, package) {
            let suggested = around_formula(formula, base);
            dates.extend(
                suggested.iter().filter_map(|it| if let Value::DateTime(date) = it { Some(*date) } else { None }),
            );
            let mut reads = Reads::new(plan, package);
            reads.formulas([formula]);
            suggest(&reads.cells, &suggested);
        }
        for task in project.subtree(package).filter(|&task| plan.script(task).is_some()) {
            suggest(&outline.uses(task).reads, &around_script(&project[task]));
        }
        let now = base.now;
        let weekdays = (0..7).map(|days| now.checked_add_signed(TimeDelta::days(days)));
        let days = [1, 28, 29, 30, 31].map(|day| now.with_day(day));
        let hours = (0..24).map(|hour| now.with_hour(hour));
        let months = (1..=12).chain([600]).map(|months| now.checked_add_months(Months::new(months)));
        let earlier = [12, 600].map(|months| now.checked_sub_months(Months::new(months)));
        let usual = weekdays.chain(days).chain(hours).chain(months).chain(earlier).flatten();
        let mut seen = BTreeSet::new();
        let times = [now].into_iter().chain(dates.into_iter().take(MAX_SHARED)).chain(usual);
        Self { values, start_times: times.filter(|&time| seen.insert(time)).collect() }
    }
}

/// The inputs from which a cell may get its value.
pub fn inputs_of(plan: &Plan, cell: Cell) -> Vec<InputKey> {
    match cell {
        Cell::Variable(id) => vec![InputKey::Variable(id)],
        Cell::Outside(id) => plan.variables_named(&plan.project[id].name).take(8).map(InputKey::Variable).collect(),
        Cell::Machine(name) => Vec::from_iter(InputKey::of_machine(name)),
        _ => Vec::new(),
    }
}

pub fn converted(value: &Value, to: VariableType) -> Option<Value> {
    let context = Context { now: Scenario::DEFAULT_NOW, locale: Locale::EN_US, budget: &mut Budget::default() };
    value.assign_to(to, &context).ok()
}

/// The sample in that type, if it is of the same kind.
pub fn fitted(sample: &Value, ty: VariableType) -> Option<Value> {
    let kind = |ty: DataType| (ty.is_number(), ty.is_string(), ty.is_temporal());
    (sample.data_type().map(kind) == ty.data_type().map(kind)).then(|| converted(sample, ty))?
}
