//! The ways in which a scenario can differ from the one that is explored.

use std::collections::BTreeMap as Map;

use chrono::{Datelike, Timelike};
use precedent_document::{Answer, Answers, Button, NodeId, Outcome, Outcomes, Project, Scenario, SystemValue};
use precedent_document::{TaskType, VariableId};
use precedent_engine::{machine_value, split_name};
use precedent_expr::{DateTime, Value};

/// Something that has a starting value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum InputKey {
    Variable(VariableId),
    /// A system variable that describes the machine.
    System(&'static str),
}

impl InputKey {
    /// The input for a system variable, if that describes the machine.
    pub fn of_machine(name: &'static str) -> Option<Self> {
        matches!(name, "MachineName" | "UserName" | "InteractiveMode").then_some(Self::System(name))
    }

    pub fn value_in(self, project: &Project, scenario: &Scenario) -> Value {
        match self {
            Self::Variable(id) => scenario.value(project, id).clone(),
            Self::System(name) => {
                scenario.system_value(scenario.package, name).cloned().unwrap_or_else(|| machine_value(scenario, name))
            }
        }
    }

    pub fn name(self, project: &Project) -> &str {
        match self {
            Self::Variable(id) => &project[id].name,
            Self::System(name) => name,
        }
    }

    /// The value as text that may be shown.
    pub fn shown(self, project: &Project, value: &Value) -> String {
        let is_sensitive = matches!(self, Self::Variable(id) if project[id].sensitive);
        if is_sensitive { "a sensitive value".to_owned() } else { value.preview(40) }
    }
}

/// One input, and another value for it.
#[derive(Clone)]
pub enum Change {
    Value(InputKey, Value),
    Now(DateTime),
    Outcome(NodeId, Outcomes),
    Answers(NodeId, Answers),
    Duration(NodeId, u64),
}

pub fn changed<'a>(from: &Scenario, changes: impl IntoIterator<Item = &'a Change>) -> Scenario {
    let mut scenario = from.clone();
    for change in changes.into_iter().cloned() {
        match change {
            Change::Value(InputKey::Variable(id), value) => _ = scenario.variables.insert(id, value),
            Change::Value(InputKey::System(name), value) => {
                scenario.system.retain(|given| given.name != name);
                scenario.system.push(SystemValue { package: None, name, value });
            }
            Change::Now(now) => scenario.now = now,
            Change::Outcome(task, outcomes) => _ = scenario.outcomes.insert(task, outcomes),
            Change::Answers(task, answers) => _ = scenario.answers.insert(task, answers),
            Change::Duration(task, ms) => _ = scenario.durations.insert(task, ms),
        }
    }
    scenario
}

/// What a scenario sets that `base` does not.
pub fn between(base: &Scenario, scenario: &Scenario) -> Vec<Change> {
    let variables = set_anew(&base.variables, &scenario.variables).map(|(id, value)| (InputKey::Variable(id), value));
    let is_new = |it: &&SystemValue| base.system_value(it.package.unwrap_or(base.package), it.name) != Some(&it.value);
    let system = scenario.system.iter().filter(is_new).map(|it| (InputKey::System(it.name), it.value.clone()));
    (variables.chain(system).map(|(key, value)| Change::Value(key, value)))
        .chain((scenario.now != base.now).then_some(Change::Now(scenario.now)))
        .chain(set_anew(&base.outcomes, &scenario.outcomes).map(|(task, outcomes)| Change::Outcome(task, outcomes)))
        .chain(set_anew(&base.answers, &scenario.answers).map(|(task, answers)| Change::Answers(task, answers)))
        .chain(set_anew(&base.durations, &scenario.durations).map(|(task, ms)| Change::Duration(task, ms)))
        .collect()
}

fn set_anew<K: Ord + Copy, V: Clone + PartialEq>(old: &Map<K, V>, new: &Map<K, V>) -> impl Iterator<Item = (K, V)> {
    new.iter().filter(|&(key, value)| old.get(key) != Some(value)).map(|(&key, value)| (key, value.clone()))
}

/// The answers that press these buttons in turn.
pub fn pressing(buttons: &[Button]) -> Answers {
    match buttons {
        [first, rest @ ..] if rest.iter().all(|button| button == first) => Answers::Always(*first),
        _ => Answers::InTurn(buttons.iter().map(|&button| Answer { button, at_ms: 0 }).collect()),
    }
}

/// How a scenario differs from `base`, in words: "MyBool is True", "Load fails".
pub fn changes(project: &Project, base: &Scenario, scenario: &Scenario) -> Vec<String> {
    let alone = || format!("{} is run on its own", project[scenario.package].name);
    let package = (scenario.package != base.package).then(alone);
    package.into_iter().chain(between(base, scenario).iter().map(|change| change.describe(project))).collect()
}

impl Change {
    pub fn describe(&self, project: &Project) -> String {
        match self {
            Self::Value(key, value) => format!("{} is {}", key.name(project), key.shown(project, value)),
            Self::Now(now) => format!("the run starts on {}", shown_date(*now)),
            Self::Outcome(task, outcomes) => {
                let word = |outcome: &Outcome| match outcome {
                    Outcome::End(ending) if !ending.set.is_empty() => {
                        let set = ending.set.iter().map(|(name, value)| format!("{} to {value}", split_name(name).1));
                        format!("sets {}", set.collect::<Vec<_>>().join(" and "))
                    }
                    Outcome::End(_) if *outcome == Outcome::success() => "is made to succeed".to_owned(),
                    Outcome::End(_) => "fails".to_owned(),
                    _ if project[*task].is(TaskType::Task) => "succeeds".to_owned(),
                    Outcome::Run | Outcome::Ask => "does its work".to_owned(),
                };
                let mut words: Vec<_> = outcomes.list().iter().map(word).collect();
                if words.len() > 2 && words[0].starts_with("sets") {
                    words.splice(1.., ["other values".to_owned()]);
                }
                format!("{} {}", project[*task].name, in_turn(&words))
            }
            Self::Answers(task, Answers::Always(it)) => format!("{} is answered {}", project[*task].name, it.as_str()),
            Self::Answers(task, Answers::InTurn(answers)) => {
                let buttons: Vec<_> = answers.iter().map(|answer| answer.button.as_str().to_owned()).collect();
                format!("{} is answered {}", project[*task].name, in_turn(&buttons))
            }
            Self::Duration(task, ms) => format!("{} takes {} s", project[*task].name, *ms as f64 / 1000.0),
        }
    }
}

/// The day of the week, the date and the time to the minute.
pub fn shown_date(date: DateTime) -> String {
    format!("{} {} {:02}:{:02}", date.weekday(), date.date(), date.hour(), date.minute())
}

fn in_turn(words: &[String]) -> String {
    let said = |run: &[String]| if run.len() == 1 { run[0].clone() } else { format!("{} {} times", run[0], run.len()) };
    words.chunk_by(PartialEq::eq).map(said).collect::<Vec<_>>().join(", then ")
}
