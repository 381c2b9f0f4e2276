//! The inputs that the formulas vary, and the way from the solver's model to changes of a scenario.

use std::collections::BTreeSet;

use precedent_document::{Button, NodeId, Outcome, Outcomes, Project, Scenario};
use precedent_expr::{Value, VariableType};

use super::scale::Sort;
use super::value::{Case, Sym};
use super::{Formulas, Walker};
use crate::Goal;
use crate::change::{Change, InputKey, pressing};
use crate::logic::{Lit, Model, Origin, Verdict};
use crate::samples::converted;

/// Past this many gates, numbers are not brought close to zero.
const MAX_GATES_TO_MINIMISE: usize = 40_000;

/// A starting value.
pub struct Input {
    pub value: Sym,
    pub(super) usual: Value,
    unchanged: Lit,
}

/// How a task ends.
#[derive(Default)]
pub struct Choice {
    /// Where the task keeps the outcome that it was given.
    pub keeps: Lit,
    pub fails: Lit,
    /// The buttons that are pressed, where each list applies.
    pub(super) answers: Vec<(Lit, Vec<Button>)>,
    pub unchanged: Lit,
    /// Where it does its work, and that fails.
    pub work_fails: Lit,
    /// The formulas let its work succeed with no effect, as it does with the outcome `success`.
    pub may_skip_work: bool,
}

/// Inputs that the solver proposes.
pub struct Proposal {
    pub changes: Vec<Change>,
    /// The tasks that it takes to succeed, and that may be made to.
    pub succeeding: BTreeSet<NodeId>,
}

/// A proposal, or the verdict that explains why there is none.
pub type Proposed = Result<Proposal, Verdict>;

impl Walker<'_> {
    /// The starting value: any value, unless it is pinned or is of a type that is not varied.
    pub(super) fn input(&mut self, key: InputKey) -> Sym {
        if let Some(known) = self.out.inputs.get(&key) {
            return known.value.clone();
        }
        let usual = key.value_in(self.project, self.base);
        if self.pins.holds(key) || matches!(usual.variable_type(), VariableType::Object | VariableType::DbNull) {
            return usual.into();
        }
        let value = self.unknown_variable(usual.variable_type(), Origin::INPUT, Some(&usual));
        let unchanged = self.may_be_same(&value, &usual.clone().into());
        self.out.inputs.insert(key, Input { value: value.clone(), usual, unchanged });
        value
    }
}

impl Formulas {
    /// The likeliest inputs with the fewest changes in which all of `needed` holds, and as many of `wishes` as can.
    /// It adds to `needed` that the next proposal must differ from this one.
    pub fn propose(&mut self, project: &Project, base: &Scenario, needed: &mut Vec<Lit>, wishes: &[Lit]) -> Proposed {
        let is_timed = needed.iter().any(|&lit| self.circuit.is_timed(lit));
        let twins: Vec<_> = self.hints.iter().filter(|_| is_timed).map(|&hint| self.circuit.twin(hint)).collect();
        match self.solve(needed) {
            Verdict::Possible => {}
            other => return Err(other),
        }
        // A variable is changed before a task is failed, and an early task is failed before a late one.
        let mut preferences = [&self.hints[..], &twins, wishes].concat();
        preferences.extend(self.choices.values().rev().map(|choice| choice.unchanged));
        preferences.extend(self.inputs.values().filter(|_| wishes.is_empty()).map(|input| input.unchanged));
        let mut model = self.solver.model(&self.circuit);
        let mut met = needed.clone();
        self.solver.prefer(&self.circuit, &mut met, &preferences, &mut model);
        let small = self.small_numbers(&model);
        self.solver.prefer(&self.circuit, &mut met, &small, &mut model);

        let support = self.circuit.support(needed, usize::MAX).unwrap_or_default();
        let lits = self.inputs.values().flat_map(|it| it.value.lits()).chain(self.choices.values().map(|it| it.fails));
        let same: Vec<_> = lits.filter(|lit| support.contains(lit)).map(|lit| lit.is(model.holds(lit))).collect();
        needed.push(!self.circuit.all(same));
        let succeeding = self.choices.iter().filter(|(_, choice)| choice.may_skip_work && !model.holds(choice.fails));
        Ok(Proposal {
            changes: [self.changed_values(&model), self.changed_endings(project, base, &model)].concat(),
            succeeding: succeeding.map(|(&task, _)| task).collect(),
        })
    }

    /// Preferences that bring the first few numbers that the model changes close to zero.
    fn small_numbers(&mut self, model: &Model) -> Vec<Lit> {
        let most = if self.circuit.size() > MAX_GATES_TO_MINIMISE { 0 } else { 4 };
        let mut preferences = Vec::new();
        for input in self.inputs.values().filter(|input| !model.holds(input.unchanged)).take(most) {
            if let [(Case::Integer(_, bits), _)] = &input.value.0[..] {
                preferences.push(!bits.sign());
                preferences.extend(bits.lits().iter().rev().map(|&bit| !self.circuit.differ(bit, bits.sign())));
            }
        }
        preferences
    }

    fn changed_values(&self, model: &Model) -> Vec<Change> {
        let ranks_of = |sort| {
            let rank = |input: &Input| match &input.value.0[..] {
                [(Case::Ranked(ty, bits), _)] if Sort::of(*ty) == Some(sort) => Some(bits.read(model)),
                _ => None,
            };
            self.inputs.values().filter_map(rank).collect::<Vec<_>>()
        };
        let value_of = |input: &Input| match &input.value.0.iter().find(|(_, when)| model.holds(*when))?.0 {
            Case::Integer(ty, bits) => Value::integer(*ty, bits.read(model)),
            Case::Ranked(ty, bits) => {
                let sort = Sort::of(*ty)?;
                converted(&self.scales.value(sort, bits.read(model), &ranks_of(sort))?, input.usual.variable_type())
            }
            other => other.known().cloned(),
        };
        let changed = self.inputs.iter().filter(|(_, input)| !model.holds(input.unchanged));
        changed.filter_map(|(&key, input)| Some(Change::Value(key, value_of(input)?))).collect()
    }

    fn changed_endings(&self, project: &Project, base: &Scenario, model: &Model) -> Vec<Change> {
        let mut changes = Vec::new();
        for (&task, choice) in self.choices.iter().filter(|&(&task, _)| model.holds(self.goal(Goal::Starts(task)))) {
            let outcome = if model.holds(choice.fails) { Outcome::failure() } else { Outcome::Run };
            let given = base.outcome(project, task).map_or(&[Outcome::Run][..], Outcomes::list);
            if !model.holds(choice.keeps) && given != [outcome.clone()] {
                changes.push(Change::Outcome(task, outcome.into()));
            }
            let pressed = choice.answers.iter().filter(|(when, _)| model.holds(*when));
            let buttons: Vec<_> = pressed.flat_map(|(_, buttons)| buttons.iter().copied()).collect();
            let given = |question| Some(base.answers.get(&task)?.for_question(question)?.button);
            if buttons.iter().enumerate().any(|(question, &button)| given(question) != Some(button)) {
                changes.push(Change::Answers(task, pressing(&buttons)));
            }
        }
        changes
    }
}
