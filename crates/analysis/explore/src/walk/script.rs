//! A Script Task that asks a question, or writes a variable that steers the flow.
//!
//! The real machine runs it once for each set of answers and of values that it reads. Where it reads a value that was
//! not tried, or reaches for the clock or a file, it may do all that its uses allow.

use std::collections::BTreeMap;

use precedent_document::tasks::Variables;
use precedent_document::{EventKind, NodeId, VariableId};
use precedent_engine::Binding;
use precedent_expr::Value;
use precedent_script::{self as machine, Button as Pressed};

use super::Walker;
use super::memory::Use;
use super::sample_run::{Effect, End, SAMPLE_WORK, SampleHost, button};
use super::value::Case;
use crate::logic::{Lit, Origin};
use crate::outline::Cell;
use crate::samples::around_script;

const MAX_SAMPLE_RUNS: usize = 60;
const MAX_QUESTIONS: usize = 6;
const SAMPLES: usize = 6;

/// The variable values and answers with which the script is run once, and the condition under which they apply.
#[derive(Clone, Default)]
struct Sample {
    when: Lit,
    values: BTreeMap<usize, Value>,
    answers: Vec<Pressed>,
}

impl Walker<'_> {
    /// Walks a Script Task. Returns where it fails.
    pub(super) fn run_script(&mut self, task: NodeId) -> Lit {
        let uses = self.outline.uses(task);
        let is_steering = |cell: Cell| cell.variable().is_some_and(|id| self.steering.contains(&id));
        let steers = uses.writes.iter().any(|&cell| is_steering(cell) && !self.memory.has_many_writers(cell));
        let is_worth_running = (steers || uses.asks) && !uses.is_unknown && !uses.writes.contains(&Cell::Files);
        let listed = if is_worth_running && !self.is_full() { self.listed(task) } else { None };
        let Some((program, (bindings, variables))) = self.plan.script(task).zip(listed) else {
            return self.work_or_skip(task);
        };
        self.memory.moment += 1;
        self.origin = Origin::INPUT;
        let type_of = |id: VariableId| self.project[id].value.variable_type();
        let writable: Vec<_> = bindings.iter().map(|&binding| self.plain_variable(binding).map(type_of)).collect();
        let has_derived =
            bindings.iter().any(|it| matches!(*it, Binding::Variable(id) if self.plan[id].formula.is_some()));
        let samples = around_script(&self.project[task]);
        let mut finished = Vec::new();
        let mut opaque = Lit::FALSE;
        let mut read = BTreeMap::new();
        let mut pending = vec![Sample { when: Lit::TRUE, ..Sample::default() }];
        let mut next = 0;
        while let Some(sample) = pending.get(next).cloned() {
            next += 1;
            let locale = self.in_context(task, |context| context.locale);
            let mut host = SampleHost::new(&writable, sample.values.clone(), locale);
            let end = if next > MAX_SAMPLE_RUNS { End::Opaque } else { host.run(program, &variables, &sample.answers) };
            self.effort += (SAMPLE_WORK - host.budget.left()) as usize / 20;
            let has_error = host.effects.iter().any(|effect| matches!(effect, Effect::Raise(EventKind::OnError)));
            let has_written = host.effects.iter().any(|effect| matches!(effect, Effect::Write(..)));
            let mut rest = sample.when;
            match end {
                // In an imported package, the engine may ignore a script's errors as due to a stand-in.
                End::Finished { fails }
                    if (fails || has_error) && self.project.imported && !sample.values.is_empty() => {}
                End::Finished { fails } => {
                    let when = self.and(self.guard, sample.when);
                    self.choice(task).answers.push((when, sample.answers.into_iter().map(button).collect()));
                    finished.push((sample.when, host.effects, fails));
                    continue;
                }
                // A second read could see what the script, or anything beside it, has written since the first.
                End::Reads(index) if !(has_written && has_derived) && self.is_steady(task, bindings[index]) => {
                    let cases = read.entry(index).or_insert_with(|| self.values_to_try(bindings[index], &samples));
                    for (value, is_it) in cases.clone() {
                        let mut sample = Sample { when: self.and(rest, is_it), ..sample.clone() };
                        sample.values.insert(index, value);
                        pending.extend((sample.when != Lit::FALSE).then_some(sample));
                        rest = self.and(rest, !is_it);
                    }
                }
                End::Asks(buttons) if sample.answers.len() < MAX_QUESTIONS => {
                    for (pressed, is_it) in self.choose_button(task, sample.answers.len(), buttons) {
                        let answers = [&sample.answers[..], &[pressed]].concat();
                        pending.push(Sample { when: self.and(rest, is_it), answers, values: sample.values.clone() });
                        rest = self.and(rest, !is_it);
                    }
                }
                End::Reads(_) | End::Asks(_) | End::Opaque => {}
            }
            opaque = self.or(opaque, rest);
        }
        let origin = self.origin;
        let mut failed = Lit::FALSE;
        for (when, effects, fails) in finished {
            self.origin = origin;
            self.when(when, |walker| walker.apply_effects(task, &bindings, effects, fails));
            failed = if fails { self.or(failed, when) } else { failed };
        }
        let failed_unseen = self.holds_when(opaque, |walker| {
            walker.out.hints.push(!walker.guard);
            walker.work_unseen(task)
        });
        self.or(failed, failed_unseen)
    }

    /// What the script's lists name. `None` if one is missing or listed twice.
    fn listed(&self, task: NodeId) -> Option<(Vec<Binding>, Vec<machine::Variable>)> {
        let Variables { read, written } = self.project[task].task()?.variables();
        let bindings: Vec<_> = read.iter().chain(&written).map(|name| self.plan.resolve_name(task, name)).collect();
        let mut listed: Vec<machine::Variable> = Vec::new();
        for (id, &binding) in bindings.iter().enumerate() {
            let (namespace, name, sensitive) = match binding {
                Binding::Variable(id) => {
                    (&*self.project[id].namespace, &*self.project[id].name, self.project[id].sensitive)
                }
                Binding::System(_, system) => ("System", system.name, false),
                Binding::Outside | Binding::Ambiguous => return None,
            };
            if listed.iter().any(|other| other.namespace == namespace && other.name == name) {
                return None;
            }
            let writable = id >= read.len();
            listed.push(machine::Variable { id, namespace: namespace.into(), name: name.into(), writable, sensitive });
        }
        Some((bindings, listed))
    }

    /// Whether the variable keeps its value while the script runs, although handlers may run meanwhile.
    fn is_steady(&self, task: NodeId, binding: Binding) -> bool {
        let uses = self.outline.uses(task);
        let Binding::Variable(id) = binding else { return matches!(binding, Binding::System(_, it) if !it.writable) };
        let is_fixed = !self.memory.is_written(Cell::Variable(id)) && self.plan[id].formula.is_none();
        self.steering.contains(&id) && (is_fixed || !uses.asks && uses.events.is_empty())
    }

    fn values_to_try(&mut self, binding: Binding, samples: &[Value]) -> Vec<(Value, Lit)> {
        let mut found = Vec::new();
        for (case, when) in self.read_variable(binding).0 {
            for (sample, is_it) in self.spread(&case, samples, SAMPLES) {
                if let Case::Known(value) = sample {
                    found.push((value, self.and(when, is_it)));
                }
            }
        }
        found
    }

    /// The buttons, each with where it is pressed unless an earlier one is.
    fn choose_button(&mut self, task: NodeId, question: usize, buttons: &[Pressed]) -> Vec<(Pressed, Lit)> {
        let answer = self.base.answers.get(&task).and_then(|answers| answers.for_question(question));
        let usual = buttons.iter().copied().find(|&it| answer.is_some_and(|answer| answer.button == button(it)));
        let is_pinned = usual.is_some() && self.pins.answer(self.base, task).is_some();
        let usual = usual.unwrap_or(buttons[0]);
        let mut chosen = Vec::new();
        for &other in buttons.iter().filter(|&&other| other != usual && !is_pinned) {
            let key = format!("answer {task:?} {question} {other:?}");
            let is_it = self.applied.get(&key).map_or_else(|| self.out.circuit.free(Origin::INPUT), |it| it.is_true());
            self.applied.insert(key, is_it.into());
            self.choice(task).unchanged = self.and(self.out.choices[&task].unchanged, !is_it);
            chosen.push((other, is_it));
        }
        chosen.push((usual, Lit::TRUE));
        chosen
    }

    fn apply_effects(&mut self, task: NodeId, bindings: &[Binding], effects: Vec<Effect>, fails: bool) {
        let mut last = BTreeMap::new();
        for effect in effects {
            match effect {
                Effect::Write(index, value) => _ = last.insert(index, (value, last.contains_key(&index))),
                Effect::Raise(EventKind::OnError) => self.raise_errors(task, Lit::TRUE, false),
                Effect::Raise(kind) => self.raise(task, kind, Lit::TRUE),
            }
        }
        for (index, (value, is_repeated)) in last {
            let Some(id) = self.plain_variable(bindings[index]) else { continue };
            let how = if is_repeated { Use::Write } else { Use::Set(value.clone()) };
            self.write(id, value.into(), how, false);
        }
        self.raise_errors(task, fails.into(), false);
    }
}
