//! Asks a SAT solver whether formulas can hold, within a counted budget.

use batsat::{Callbacks, ClauseKind, SolverInterface, Var, lbool};

use super::circuit::Gate;
use super::{Circuit, Lit, Model};

/// A question that meets more conflicts than this is left undecided.
const MAX_CONFLICTS: u64 = 50_000;
/// A question that needs more variables than this is left undecided. Each takes the solver about 400 bytes.
const MAX_VARIABLES: u32 = 1_500_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Possible,
    Impossible,
    Undecided,
}

/// Stops the solver once the present question has met too many conflicts.
#[derive(Default)]
struct Conflicts {
    count: u64,
    limit: u64,
}

impl Callbacks for Conflicts {
    fn on_start(&mut self) {
        self.count = 0;
    }

    fn on_new_clause(&mut self, _: &[batsat::Lit], kind: ClauseKind) {
        self.count += u64::from(matches!(kind, ClauseKind::Learnt));
    }

    fn stop(&self) -> bool {
        self.count > self.limit
    }
}

/// A SAT solver that takes in each gate of the circuit only when a question first involves it.
#[derive(Default)]
pub struct Solver {
    sat: batsat::Solver<Conflicts>,
    variables: Vec<Option<Var>>,
    max_variables: u32,
    facts_known: usize,
    other_work: u64,
    allowance: u64,
    /// The total work at which the present series of questions is left undecided.
    work_limit: u64,
    series_start: u64,
}

impl Solver {
    pub fn new(allowance: u64) -> Self {
        Self { max_variables: MAX_VARIABLES, allowance, work_limit: allowance, ..Self::default() }
    }

    fn work(&self) -> u64 {
        self.sat.num_propagations() + self.other_work
    }

    /// Limits the work from now until the next call, and returns the work since the last. The cost of taking in a large
    /// circuit is allowed on top.
    pub fn begin_series(&mut self, work: u64) -> u64 {
        self.work_limit = self.allowance.min(self.work() + work + 200 * self.variables.len() as u64);
        let start = self.work();
        start - std::mem::replace(&mut self.series_start, start)
    }

    fn known(&self, lit: Lit) -> Option<batsat::Lit> {
        Some(batsat::Lit::new((*self.variables.get(lit.gate())?)?, !lit.is_negated()))
    }

    fn learn(&mut self, circuit: &Circuit, lit: Lit) -> Option<batsat::Lit> {
        self.variables.resize(circuit.size(), None);
        let mut pending = vec![lit.gate()];
        while let Some(&gate) = pending.last() {
            if self.variables[gate].is_some() {
                pending.pop();
                continue;
            }
            let parts = match circuit.gates[gate] {
                Gate::And(a, b) => match self.known(a).zip(self.known(b)) {
                    None => {
                        pending.extend([a.gate(), b.gate()]);
                        continue;
                    }
                    parts => parts,
                },
                _ => None,
            };
            if self.sat.num_vars() >= self.max_variables {
                return None;
            }
            let variable = self.sat.new_var(if parts.is_some() { lbool::UNDEF } else { lbool::FALSE }, true);
            self.variables[gate] = Some(variable);
            let this = batsat::Lit::new(variable, true);
            match (parts, circuit.gates[gate]) {
                (Some((a, b)), _) => [&[!this, a][..], &[!this, b], &[this, !a, !b]].map(|clause| self.add(clause))[0],
                (_, Gate::False) => self.add(&[!this]),
                _ => {}
            }
        }
        self.known(lit)
    }

    fn add(&mut self, clause: &[batsat::Lit]) {
        self.other_work += 1;
        self.sat.add_clause_reuse(&mut clause.to_vec());
    }

    /// Whether all of these can hold at once.
    pub fn solve(&mut self, circuit: &Circuit, lits: &[Lit]) -> Verdict {
        if lits.contains(&Lit::FALSE) {
            return Verdict::Impossible;
        }
        if self.work() >= self.work_limit {
            return Verdict::Undecided;
        }
        for &fact in &circuit.facts[self.facts_known..] {
            let Some(fact) = self.learn(circuit, fact) else { return Verdict::Undecided };
            self.add(&[fact]);
            self.facts_known += 1;
        }
        let assumed: Option<Vec<_>> = lits.iter().map(|&lit| self.learn(circuit, lit)).collect();
        let Some(assumed) = assumed else { return Verdict::Undecided };
        self.other_work += lits.len() as u64;
        // The solver can be stopped only by conflicts, and each takes it through a part of its variables.
        let per_conflict = 1 + u64::from(self.sat.num_vars()) / 30;
        self.sat.cb_mut().limit = MAX_CONFLICTS.min(100 + self.work_limit.saturating_sub(self.work()) / per_conflict);
        match self.sat.solve_limited(&assumed) {
            answer if answer == lbool::TRUE => Verdict::Possible,
            // The facts hold of every run, so they cannot contradict each other; if they seem to, nothing is proved.
            answer if answer == lbool::FALSE && self.sat.is_ok() => {
                if let [only] = assumed[..] {
                    self.add(&[!only]);
                }
                Verdict::Impossible
            }
            _ => Verdict::Undecided,
        }
    }

    /// Whether each of the formulas can hold. It asks of many at once while that succeeds, from the last to the first.
    pub fn solve_each(&mut self, circuit: &mut Circuit, lits: &[Lit]) -> Vec<Verdict> {
        let mut verdicts = vec![Verdict::Impossible; lits.len()];
        let mut pending: Vec<_> = (0..lits.len()).filter(|&index| lits[index] != Lit::FALSE).collect();
        let mut batch = 1;
        let mut ruled_out = 0_usize;
        while let Some(&last) = pending.last() {
            let asked: Vec<_> = pending.iter().rev().take(batch).map(|&index| lits[index]).collect();
            match self.solve(circuit, &asked) {
                Verdict::Possible => {
                    let model = self.model(circuit);
                    let possible = pending.extract_if(.., |index| model.holds(lits[*index]));
                    possible.for_each(|index| verdicts[index] = Verdict::Possible);
                    batch *= 2;
                }
                _ if asked.len() > 1 => batch = 1,
                verdict => {
                    verdicts[last] = verdict;
                    pending.pop();
                    ruled_out += 1;
                    // Where a few are impossible, all the rest often are.
                    let rest = pending.iter().map(|&index| lits[index]);
                    let any = ruled_out.is_power_of_two().then(|| circuit.any(rest));
                    if any.is_some_and(|any| self.solve(circuit, &[any]) == Verdict::Impossible) {
                        break;
                    }
                }
            }
        }
        verdicts
    }

    /// The values that made the last question `Possible`.
    pub fn model(&mut self, circuit: &Circuit) -> Model {
        self.other_work += circuit.size() as u64 / 4;
        let values = self.sat.get_model();
        let value = |variable: Var| values.get(variable.idx() as usize) == Some(&lbool::TRUE);
        circuit.model(|gate| self.variables.get(gate).copied().flatten().is_some_and(value))
    }

    /// Adds to `needed` each of the preferences that can hold too, the earlier before the later, and keeps `model` a
    /// model of it.
    pub fn prefer(&mut self, circuit: &Circuit, needed: &mut Vec<Lit>, preferences: &[Lit], model: &mut Model) {
        let before = needed.len();
        needed.extend(preferences);
        if preferences.iter().all(|&preference| model.holds(preference)) {
            return;
        }
        if self.solve(circuit, needed) == Verdict::Possible {
            *model = self.model(circuit);
            return;
        }
        needed.truncate(before);
        if preferences.len() > 1 && self.work() < self.work_limit {
            let (earlier, later) = preferences.split_at(preferences.len() / 2);
            self.prefer(circuit, needed, earlier, model);
            self.prefer(circuit, needed, later, model);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::logic::Origin;

    #[test]
    fn a_question_too_large_to_hold_is_left_open() {
        let mut circuit = Circuit::default();
        let mut solver = Solver { max_variables: 10, ..Solver::new(1_000) };
        let unknowns: Vec<_> = (0..10).map(|_| circuit.free(Origin::INPUT)).collect();
        let few = circuit.all(unknowns[..3].to_vec());
        let all = circuit.all(unknowns.clone());
        assert_eq!(solver.solve(&circuit, &[few]), Verdict::Possible);
        assert_eq!(solver.solve(&circuit, &[all]), Verdict::Undecided);
        assert_eq!(solver.solve(&circuit, &[few, !unknowns[0]]), Verdict::Impossible);
    }
}
