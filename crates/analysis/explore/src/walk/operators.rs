//! Operators on values in every run at once.
//!
//! Known values go through the real evaluator. Logic, comparisons and integer arithmetic are followed exactly. Anything
//! else is sampled.

use precedent_document::NodeId;
use precedent_engine::Formula;
use precedent_expr::{BinaryOp, DataType, Error, Function, NodeKind, Program, UnaryOp, Value, VariableType};

use super::Walker;
use super::sampling::Operation;
use super::scale::Sort;
use super::value::{Case, Sym, shape};
use crate::logic::{Bits, Circuit, Lit};
use crate::samples::around_formula;

/// Past this many known values, they are folded into one number or rank.
const MAX_CASES: usize = 40;
const MAX_COMBINATIONS: usize = 400;
/// What one combination of cases adds to the size of the walk, in gates.
const COMBINATION_COST: usize = 8;

impl Walker<'_> {
    pub(super) fn compute(&mut self, scope: NodeId, formula: &Formula, program: &Program, inputs: &[Sym]) -> Sym {
        let mut values: Vec<Sym> = Vec::new();
        for (index, node) in program.expression().nodes().iter().enumerate() {
            self.effort += 1;
            let operands: Vec<_> = node.kind.children().into_iter().map(|child| &values[child]).collect();
            let logic = operands.iter().map(|operand| operand.as_lit()).collect::<Option<Vec<_>>>();
            let value = match (&node.kind, logic.as_deref()) {
                (NodeKind::Literal(value), _) => value.clone().into(),
                (NodeKind::Variable(reference), _) => match inputs[*reference].only() {
                    Some(Value::Char(unit)) => Value::UInt16(*unit).into(),
                    _ => inputs[*reference].clone(),
                },
                (NodeKind::Binary(BinaryOp::And, ..), Some(&[a, b])) => self.and(a, b).into(),
                (NodeKind::Binary(BinaryOp::Or, ..), Some(&[a, b])) => self.or(a, b).into(),
                (NodeKind::Unary(UnaryOp::Not, _), Some(&[a])) => (!a).into(),
                (NodeKind::Call(Function::GetDate | Function::GetUtcDate, _), _) => {
                    self.read_clock(scope, program.node_type(index))
                }
                _ => self.apply(scope, formula, program, index, &operands),
            };
            values.push(value);
        }
        values.pop().unwrap_or(Case::Error.into())
    }

    fn apply(&mut self, scope: NodeId, formula: &Formula, program: &Program, node: usize, operands: &[&Sym]) -> Sym {
        let kind = &program.expression().nodes()[node].kind;
        let ty = program.node_type(node);
        let base = self.base;
        let (name, never_fails) = match kind {
            NodeKind::Binary(op, ..) => (op.name(), op.is_comparison() || ty.is_string()),
            NodeKind::Unary(op, _) => (op.name(), false),
            NodeKind::Call(function, _) => (function.name(), never_fails(*function)),
            NodeKind::Conditional { .. } => ("?:", false),
            _ => ("cast", false),
        };
        let operation = Operation {
            name: format!("{name} {ty} {}", self.plan.written_locale_id(scope)),
            result: Some(ty),
            never_fails,
            samples: &|| around_formula(formula, base),
            on_known: &|walker, values| match walker.in_context(scope, |context| program.apply(node, values, context)) {
                Ok(value) => Some(Case::Known(value)),
                Err(Error::Failed(_)) => Some(Case::Error),
                Err(Error::Limit(_)) => None,
            },
        };
        self.combine(operands, |walker, cases| {
            let first = cases.first().and_then(|case| case.known()?.as_bool());
            let cases = match (kind, first) {
                (NodeKind::Binary(op, ..), Some(left)) if op.is_logical() && left == (*op == BinaryOp::Or) => {
                    return Value::from(left).into();
                }
                (NodeKind::Conditional { .. }, Some(condition)) => &cases[2 - usize::from(condition)..][..1],
                (NodeKind::Conditional { .. }, None) if cases[0] != Case::Error => return Value::Null(ty).into(),
                _ => cases,
            };
            let is_symbolic = !cases.contains(&Case::Error) && cases.iter().any(|case| case.known().is_none());
            let exact = if is_symbolic { walker.follow(kind, ty, cases) } else { None };
            exact.unwrap_or_else(|| walker.sample(&operation, cases))
        })
    }

    /// Converts as an assignment does.
    pub(super) fn cast(&mut self, scope: NodeId, value: &Sym, to: VariableType) -> Sym {
        let operation = Operation {
            name: format!("assign {to} {}", self.plan.written_locale_id(scope)),
            result: if to == VariableType::Char { None } else { to.data_type() },
            never_fails: to == VariableType::Object,
            samples: &Vec::new,
            on_known: &|walker, values| {
                let assigned = walker.in_context(scope, |context| values[0].assign_to(to, context));
                Some(assigned.map_or(Case::Error, Case::Known))
            },
        };
        self.combine(&[value], |walker, cases| {
            let exact = operation.result.and_then(|ty| walker.retype(&cases[0], ty));
            exact.unwrap_or_else(|| walker.sample(&operation, cases))
        })
    }

    /// Works something out for each way in which the operands' cases can come together.
    fn combine(&mut self, operands: &[&Sym], mut each: impl FnMut(&mut Self, &[Case]) -> Sym) -> Sym {
        let count = operands.iter().fold(1_usize, |count, operand| count.saturating_mul(operand.0.len()));
        let mut combinations = vec![(Vec::new(), Lit::TRUE)];
        for &operand in operands {
            let operand = if count > MAX_COMBINATIONS { self.fold(operand.clone()) } else { operand.clone() };
            combinations = extended(self.circuit(), &combinations, &operand.0);
        }
        let guard = self.guard;
        let mut results = Vec::new();
        for (cases, when) in combinations {
            self.guard = self.and(guard, when);
            self.effort += COMBINATION_COST;
            let result = each(self, &cases);
            results.extend(result.under(self.circuit(), when));
        }
        self.guard = guard;
        let result = Sym::of(self.circuit(), results);
        if result.0.len() > MAX_CASES { self.fold(result) } else { result }
    }

    /// The new value where the condition holds, and the old one elsewhere.
    pub(super) fn merge(&mut self, condition: Lit, new: Sym, old: Sym) -> Sym {
        let merged = Sym::choose(self.circuit(), condition, new, old);
        if merged.0.len() > MAX_CASES { self.fold(merged) } else { merged }
    }

    fn fold(&mut self, value: Sym) -> Sym {
        let origin = self.out.circuit.differs(value.lits());
        let mut cases = Vec::new();
        for (case, when) in value.0 {
            let known = case.known().filter(|known| !known.is_null() && known.as_bool().is_none());
            let folded = match known.map(|known| (known, known.as_integer(), known.data_type())) {
                None => case.into(),
                Some((_, _, None)) => Case::Opaque.into(),
                Some((_, Some(number), Some(ty))) => Case::Integer(ty, Bits::of(number)).into(),
                Some((known, None, Some(ty))) => match Sort::of(ty).and_then(|sort| self.rank(sort, known)) {
                    Some(rank) => Case::Ranked(ty, Bits::of(rank)).into(),
                    None => self.unknown(ty, origin, None),
                },
            };
            cases.extend(Sym::under(folded, self.circuit(), when));
        }
        Sym::of(self.circuit(), cases)
    }

    /// The result, if the operator is followed exactly.
    fn follow(&mut self, kind: &NodeKind, ty: DataType, cases: &[Case]) -> Option<Sym> {
        let circuit = &mut self.out.circuit;
        let result = match (kind, cases) {
            (NodeKind::Binary(op, ..), [a, b]) if op.is_comparison() => {
                let (a, b) = self.comparable(a, b)?;
                let truth = match op {
                    BinaryOp::Equal | BinaryOp::NotEqual => self.circuit().equal(&a, &b).is(*op == BinaryOp::Equal),
                    BinaryOp::Less | BinaryOp::GreaterOrEqual => self.circuit().less(&a, &b).is(*op == BinaryOp::Less),
                    _ => self.circuit().less(&b, &a).is(*op == BinaryOp::Greater),
                };
                return Some(truth.into());
            }
            (NodeKind::Call(Function::IsNull, _), [case]) if *case != Case::Opaque => return Some(Lit::FALSE.into()),
            (NodeKind::Conditional { .. } | NodeKind::Cast { .. }, [case]) => return self.retype(case, ty),
            _ if !ty.is_integer() => return None,
            (NodeKind::Unary(UnaryOp::Negate, _), [a]) => circuit.negate_if(Lit::TRUE, &a.integer()?),
            (NodeKind::Call(Function::Abs, _), [a]) => circuit.negate_if(a.integer()?.sign(), &a.integer()?),
            (NodeKind::Binary(op, ..), [a, b]) => match (op, a.integer()?, b.integer()?) {
                (BinaryOp::Add, a, b) => circuit.add(&a, &b),
                (BinaryOp::Subtract, a, b) => circuit.subtract(&a, &b),
                (BinaryOp::Multiply, a, b) => circuit.multiply(&a, &b),
                (BinaryOp::BitAnd, a, b) => circuit.bitwise(&a, &b, Circuit::and),
                (BinaryOp::BitOr, a, b) => circuit.bitwise(&a, &b, Circuit::or),
                (BinaryOp::BitXor, a, b) => circuit.bitwise(&a, &b, Circuit::differ),
                (BinaryOp::Divide | BinaryOp::Remainder, a, b) => {
                    let (quotient, rest) = circuit.divide(&a, &b);
                    let by_zero = circuit.equal(&b, &Bits::of(0));
                    let result = self.narrowed(if *op == BinaryOp::Divide { &quotient } else { &rest }, ty, !by_zero);
                    return Some(Sym::choose(self.circuit(), by_zero, Case::Error.into(), result));
                }
                _ => return None,
            },
            _ => return None,
        };
        Some(self.narrowed(&result, ty, Lit::TRUE))
    }

    fn retype(&mut self, case: &Case, to: DataType) -> Option<Sym> {
        let keeps_dates = matches!(to, DataType::Date | DataType::DbTimestamp);
        match case {
            Case::Integer(_, bits) if to.is_integer() => Some(self.narrowed(bits, to, Lit::TRUE)),
            Case::Ranked(from, bits) if *from == to || (keeps_dates && Sort::of(*from) == Some(Sort::Date)) => {
                Some(Case::Ranked(to, bits.clone()).into())
            }
            _ => None,
        }
    }

    /// The number in that type, and a fault where it does not fit.
    fn narrowed(&mut self, number: &Bits, ty: DataType, counts: Lit) -> Sym {
        let circuit = &mut self.out.circuit;
        let (width, signed) = shape(ty);
        let fits = circuit.fits(number, width, signed);
        let applies = circuit.all([self.out.ordinary, self.guard, counts]);
        circuit.require(applies, fits);
        Sym::choose(circuit, fits, Case::Integer(ty, number.cut(width, signed)).into(), Case::Error.into())
    }

    /// Two numbers that compare as the values do.
    fn comparable(&mut self, a: &Case, b: &Case) -> Option<(Bits, Bits)> {
        let ((Case::Ranked(ty, _), _) | (_, Case::Ranked(ty, _))) = (a, b) else {
            return a.integer().zip(b.integer()).or_else(|| in_halves(a).zip(in_halves(b)));
        };
        let mut rank = |case: &Case| match case {
            Case::Known(value) => self.rank(Sort::of(*ty)?, value).map(Bits::of),
            Case::Ranked(other, bits) if Sort::of(*other) == Sort::of(*ty) => Some(bits.clone()),
            _ => None,
        };
        rank(a).zip(rank(b))
    }

    /// Where the values are equal, if that is known.
    pub(super) fn equal(&mut self, a: &Case, b: &Case) -> Option<Lit> {
        match (a, b) {
            (Case::Known(a), Case::Known(b)) => Some((a == b).into()),
            _ => self.comparable(a, b).map(|(a, b)| self.circuit().equal(&a, &b)),
        }
    }

    fn sameness(&mut self, a: &Sym, b: &Sym, mut if_unknown: impl FnMut(&mut Self) -> Lit) -> Lit {
        let mut same = Lit::FALSE;
        for ((a, when_a), (b, when_b)) in a.0.iter().flat_map(|a| b.0.iter().map(move |b| (a, b))) {
            let equal = self.equal(a, b).unwrap_or_else(|| if_unknown(self));
            let here = self.circuit().all([*when_a, *when_b, equal]);
            same = self.or(same, here);
        }
        same
    }

    /// True at least wherever they are the same.
    pub(super) fn may_be_same(&mut self, a: &Sym, b: &Sym) -> Lit {
        self.sameness(a, b, |_| Lit::TRUE)
    }

    pub(super) fn is_same(&mut self, a: &Sym, b: &Sym) -> Lit {
        self.sameness(a, b, |walker| walker.guess(walker.hidden_origin, false))
    }
}

/// A case for each of some operands, and where they all apply.
type Combination = (Vec<Case>, Lit);

/// Each combination with each case of one more operand.
pub(super) fn extended(circuit: &mut Circuit, so_far: &[Combination], next: &[(Case, Lit)]) -> Vec<Combination> {
    let pairs = so_far.iter().flat_map(|start| next.iter().map(move |case| (start, case.clone())));
    let joined = pairs.map(|((cases, a), (case, b))| ([&cases[..], &[case]].concat(), circuit.and(*a, b)));
    joined.filter(|(_, when)| *when != Lit::FALSE).collect()
}

/// Twice an integer, or for a known number that is not whole, the odd number between its neighbours' doubles.
fn in_halves(case: &Case) -> Option<Bits> {
    match case {
        Case::Integer(_, bits) => Some(Bits::new([&[Lit::FALSE], bits.lits()].concat())),
        _ => {
            let number = case.known()?.as_f64().filter(|number| number.abs() < 1e15)?;
            Some(Bits::of(number.floor() as i128 + number.ceil() as i128))
        }
    }
}

fn never_fails(function: Function) -> bool {
    use Function::*;
    [Len, Lower, Upper, Trim, LTrim, RTrim, Reverse, Day, Month, Year, Sign, Floor, Ceiling].contains(&function)
}
