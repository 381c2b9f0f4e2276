//! Unknown values. What is not followed exactly is worked out on some samples, and elsewhere is a guess that gives
//! equal results for equal operands.

use precedent_document::NodeId;
use precedent_expr::{DataType, Value, VariableType};

use super::Walker;
use super::operators::extended;
use super::scale::Sort;
use super::value::{Case, Sym, shape};
use crate::logic::{Lit, Origin};
use crate::samples::{converted, fitted};

const MAX_SAMPLES: usize = 24;
/// What sampling one case adds to the size of the walk, in gates.
const SAMPLING_COST: usize = 200;

/// Something to compute, as far as it is not followed exactly.
pub(super) struct Operation<'a> {
    /// Identifies the operation, so that equal operations on equal operands share one guess.
    pub name: String,
    pub result: Option<DataType>,
    pub never_fails: bool,
    pub samples: &'a dyn Fn() -> Vec<Value>,
    /// Computes the result for known operands, or gives `None` if that is too much work.
    pub on_known: &'a dyn Fn(&Walker, &[Value]) -> Option<Case>,
}

impl Walker<'_> {
    pub(super) fn unknown_variable(&mut self, ty: VariableType, origin: Origin, usual: Option<&Value>) -> Sym {
        match ty.data_type() {
            Some(data_type) if ty != VariableType::Char => self.unknown(data_type, origin, usual),
            _ => Case::Opaque.into(),
        }
    }

    /// Any value of the type. The solver tries the usual one first.
    pub(super) fn unknown(&mut self, ty: DataType, origin: Origin, usual: Option<&Value>) -> Sym {
        if ty == DataType::Bool {
            return self.circuit().free(origin).is(usual != Some(&true.into())).into();
        }
        if ty.is_integer() {
            let (width, signed) = shape(ty);
            let usual = usual.and_then(Value::as_integer).unwrap_or(0);
            return Case::Integer(ty, self.circuit().free_number(width, signed, usual, origin)).into();
        }
        let Some(sort) = Sort::of(ty) else { return Case::Opaque.into() };
        let usual = usual.and_then(|usual| self.rank(sort, usual)).unwrap_or(0);
        Case::Ranked(ty, self.out.circuit.free_number(self.known.scales.width(sort), false, usual, origin)).into()
    }

    /// The value's rank on its scale. Returns `None` if the value is not of that sort, or is new to the scale, in which
    /// case the next walk has it.
    pub(super) fn rank(&mut self, sort: Sort, value: &Value) -> Option<i128> {
        let constant = match (sort, value) {
            (Sort::Text, Value::String(_)) => value.clone(),
            (Sort::Real, _) => value.as_f64()?.into(),
            (Sort::Date, _) if Sort::of(value.data_type()?) == Some(sort) => converted(value, VariableType::DateTime)?,
            _ => return None,
        };
        let rank = self.known.scales.rank(sort, &constant);
        self.learned.scales.add(sort, constant);
        rank
    }

    /// The time at which the run starts, or any other.
    pub(super) fn read_clock(&mut self, scope: NodeId, ty: DataType) -> Sym {
        let start = precedent_expr::evaluate("GETDATE()", &[], self.base.now, self.in_context(scope, |it| it.locale));
        let is_start = self.guess(self.origin, true);
        let other = self.unsampled(ty, self.origin);
        Sym::choose(self.circuit(), is_start, start.map_or(Case::Opaque, |it| Case::Known(it.value)).into(), other)
    }

    /// An unknown that arises only where the samples have been left behind, so that none are tried for it.
    fn unsampled(&mut self, ty: DataType, origin: Origin) -> Sym {
        let value = self.unknown(ty, origin, None);
        self.beyond_samples.extend(value.0[0].0.lits().first());
        value
    }

    /// Up to `most` known values that a case may be, each with where it is. It may be none of them.
    pub(super) fn spread(&mut self, case: &Case, own: &[Value], most: usize) -> Vec<(Case, Lit)> {
        let (Case::Integer(ty, _) | Case::Ranked(ty, _)) = *case else {
            return Vec::from_iter(case.known().map(|_| (case.clone(), Lit::TRUE)));
        };
        self.effort += SAMPLING_COST + self.out.inputs.len() / 8;
        let input = self.out.inputs.values().find(|input| input.value.0[0].0 == *case);
        let usual = input.map(|input| input.usual.clone());
        let mut found: Vec<(Case, Lit)> = Vec::new();
        let samples = usual.iter().chain(own).chain(self.samples);
        for sample in samples.filter_map(|sample| fitted(sample, ty.variable_type())).map(Case::Known) {
            if found.len() == most {
                break;
            }
            if found.iter().all(|(other, _)| *other != sample) {
                let equal = self.equal(case, &sample).unwrap_or_default();
                found.push((sample, equal));
            }
        }
        found
    }

    pub(super) fn sample(&mut self, operation: &Operation, cases: &[Case]) -> Sym {
        if cases.contains(&Case::Error) {
            return Case::Error.into();
        }
        let known = |cases: &[Case]| cases.iter().map(|case| case.known().cloned()).collect::<Option<Vec<_>>>();
        if let Some(result) = known(cases).and_then(|values| (operation.on_known)(self, &values)) {
            return result.into();
        }
        let unknowns = cases.iter().filter(|case| case.known().is_none()).count();
        let is_beyond = |case: &Case| case.lits().first().is_some_and(|lit| self.beyond_samples.contains(lit));
        if cases.iter().any(is_beyond) || self.is_full() {
            return self.guess_result(operation, cases);
        }
        let own = (operation.samples)();
        let mut combinations = vec![(Vec::new(), Lit::TRUE)];
        for case in cases {
            let samples = self.spread(case, &own, (MAX_SAMPLES / unknowns.pow(2).max(1)).max(1));
            combinations = extended(self.circuit(), &combinations, &samples);
        }
        let mut results = Vec::new();
        let mut elsewhere = Lit::TRUE;
        for (samples, when) in combinations {
            if let Some(result) = known(&samples).and_then(|values| (operation.on_known)(self, &values)) {
                results.push((result, self.and(when, elsewhere)));
                elsewhere = self.and(elsewhere, !when);
            }
        }
        let unsampled = self.and(self.guard, elsewhere);
        self.out.hints.push(!unsampled);
        let guessed = self.guess_result(operation, cases);
        for (result, when) in &results {
            let agrees =
                if *result == Case::Error { Lit::TRUE } else { self.may_be_same(&guessed, &result.clone().into()) };
            self.circuit().require(*when, agrees);
        }
        results.extend(guessed.under(self.circuit(), elsewhere));
        Sym::of(self.circuit(), results)
    }

    fn guess_result(&mut self, operation: &Operation, cases: &[Case]) -> Sym {
        let is_vague = |case: &Case| {
            *case == Case::Opaque || case.known().is_some_and(|known| known.is_null() || known.size() > 1_000)
        };
        let key = (!cases.iter().any(is_vague)).then(|| format!("{} {cases:?}", operation.name));
        if let Some(known) = key.as_ref().and_then(|key| self.applied.get(key)) {
            return known.clone();
        }
        let origin = self.origin;
        let mut value = operation.result.map_or(Case::Opaque.into(), |ty| self.unsampled(ty, origin));
        if !operation.never_fails || key.is_none() {
            for failure in operation.result.map(|ty| Case::Known(Value::Null(ty))).into_iter().chain([Case::Error]) {
                let happens = self.circuit().free(origin);
                value = Sym::choose(self.circuit(), happens, failure.into(), value);
            }
        }
        self.applied.extend(key.map(|key| (key, value.clone())));
        value
    }
}
