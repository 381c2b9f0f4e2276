//! Precedence constraints and joins (rules 1 to 6).

use std::rc::Rc;

use precedent_document::{Constraint, NodeResult};

use super::Runner;
use crate::rules::{constraint_holds, result_matches};
use crate::state::ids::ExecutableId;
use crate::trace::{EvaluationId, What};
use crate::{Formula, Limit, Message, checkpoints};

impl Runner<'_> {
    /// Tests the constraints that leave an executable which has just ended, and notes the siblings that may now start.
    /// If the executable `is_recorded` in its package's checkpoint, so are the answers.
    pub(super) fn test_constraints(
        &mut self,
        executable: ExecutableId,
        result: NodeResult,
        is_recorded: bool,
    ) -> Result<(), Limit> {
        let plan = self.plan;
        for &id in &plan[self[executable].node].outgoing {
            let constraint = &self.project[id];
            let container = self.tree.beside(executable, constraint.parent);
            let matches = result_matches(constraint.on, result);
            let recorded = checkpoints::recorded_answer(self, executable, id);
            let (evaluation, truth) = match plan.condition(id) {
                Some(formula) if recorded.is_none() => self.test_condition(executable, container, formula)?,
                _ => (None, Ok(false)),
            };
            let holds_if = |truth| constraint_holds(constraint.evaluation, matches, truth);
            if let (Some(formula), Some(_)) = (plan.condition(id), evaluation)
                && holds_if(true) != holds_if(false)
            {
                let target = &self.project[constraint.to].name;
                self.assume_condition(executable, container, formula, || format!("Its constraint to {target}"))?;
            }
            let holds = truth.as_ref().is_ok_and(|&truth| holds_if(truth));
            let holds = recorded.unwrap_or(holds);
            if is_recorded {
                self.tree.checkpoint_mut(executable).record_answer(id, holds);
            }
            let from = self[executable].execution;
            let test = self.step_of(executable, What::Tested { constraint: id, from, matches, evaluation, holds })?;
            if let Err(fault) = truth {
                for error in self.constraint_errors(constraint, fault) {
                    self.raise_error_for(executable, container, test, error)?;
                }
            }
            let target = self.tree.beside(executable, constraint.to);
            let pass = self[container].cause;
            if holds && self[target].flow.meet_constraint(&plan.project[constraint.to], pass) {
                self[executable].flow.release(target, test);
            }
        }
        Ok(())
    }

    fn test_condition(
        &mut self,
        executable: ExecutableId,
        container: ExecutableId,
        formula: &Rc<Formula>,
    ) -> Result<(Option<EvaluationId>, Result<bool, Message>), Limit> {
        // Rule 3: `=` typed for `==` assigns nothing, raises nothing and is never true.
        if formula.target().is_some() {
            return Ok((None, Ok(false)));
        }
        let (evaluation, truth) = self.evaluate_condition(executable, container, formula)?;
        Ok((Some(evaluation), truth))
    }

    pub(super) fn constraint_errors(&self, constraint: &Constraint, fault: Message) -> [Message; 2] {
        let from = &self.project[constraint.from].name;
        let to = &self.project[constraint.to].name;
        [fault, Message::faulty_constraint(from, to).at(constraint.span)]
    }
}
