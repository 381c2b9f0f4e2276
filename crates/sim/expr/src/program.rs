//! A checked expression and the stack machine that runs it: one instruction for each node, with no recursion.

use std::rc::Rc;

use precedent_base::{Budget, Exhausted, Span};

use crate::cast::Target;
use crate::check::unsupported_variable;
use crate::functions::{Call, DatePart};
use crate::typing::Digits;
use crate::{BinaryOp, Context, DataType, Error, Expression, Function, KnownOrder, UnaryOp, Value, errors, operators};

/// An expression whose types are right. It is cheap to clone.
#[derive(Debug, Clone)]
pub struct Program {
    expression: Expression,
    code: Rc<[Instruction]>,
    reads_clock: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct Instruction {
    pub action: Action,
    pub data_type: DataType,
    /// The precision and scale of the result, if they are known before the run.
    pub digits: Option<Digits>,
    pub jump: Jump,
}

/// What an instruction does. Each action takes its operands from the stack and leaves one value there.
#[derive(Debug, Clone)]
pub(crate) enum Action {
    Push(Value),
    Read(usize),
    Unary(UnaryOp),
    /// Applies the operator in this type, which both operands convert to.
    Binary(BinaryOp, DataType),
    /// Concatenates that many strings.
    Join(usize),
    /// Leaves the operands on the stack for the `Join` at the end of this chain of `+`.
    DeferJoin,
    /// Brings the chosen branch to the common type, with at least these digits.
    Widen(Option<Digits>),
    Cast(DataType),
    Null(DataType),
    Call(Function, Option<DatePart>),
}

/// Where to go once a node has its value.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Jump {
    Next,
    To(usize),
    /// Short-circuits `&&` or `||`. If the value equals `by`, it becomes the value of the node `past`.
    IfDecided {
        by: bool,
        past: usize,
    },
    /// Follows the condition of `?:`. True goes to the next node and false to `otherwise`. NULL becomes the value of
    /// the node `past`.
    Choose {
        otherwise: usize,
        past: usize,
    },
}

impl Instruction {
    pub fn new(action: Action, data_type: DataType, digits: Option<Digits>) -> Self {
        Self { action, data_type, digits: digits.or_else(|| Digits::of_type(data_type.into())), jump: Jump::Next }
    }
}

/// An evaluation, and what in it was not simulated.
#[derive(Debug, Clone, PartialEq)]
pub struct Computed {
    /// The value, or why there is none.
    pub result: Result<Value, Error>,
    /// Why the result is a guess, if it is one.
    pub stand_in: Option<&'static str>,
}

const GUESSED_ORDER: &str = "An expression orders text by characters outside ASCII. Windows' order of those is not \
                             simulated, so the result is a guess.";

/// An evaluation, with the value or the failure of each subexpression.
#[derive(Debug, Clone, PartialEq)]
pub struct Explanation {
    /// The value of the whole expression, or why there is none.
    pub result: Result<Value, Error>,
    /// The subexpressions, each before those that it holds. A chain of `+` on strings counts as one.
    pub steps: Vec<Step>,
    /// Why the result is a guess, if it is one.
    pub stand_in: Option<&'static str>,
}

/// One subexpression in an [`Explanation`].
#[derive(Debug, Clone, PartialEq)]
pub struct Step {
    /// An index into [`Expression::nodes`].
    pub node: usize,
    /// Where it stands in the expression's text.
    pub span: Span,
    /// How many subexpressions are around it, which is 0 for the whole expression.
    pub depth: usize,
    /// The type that the check gave it.
    pub data_type: DataType,
    /// What the evaluation made of it.
    pub outcome: Outcome,
}

/// What an evaluation made of one subexpression.
#[derive(Debug, Clone, PartialEq)]
pub enum Outcome {
    /// It was computed, and gave this value.
    Value(Value),
    /// It was not needed, or something before it failed.
    Skipped,
    /// It failed, or one of its parts did.
    Failed,
}

impl Program {
    pub(crate) fn new(expression: Expression, code: Vec<Instruction>, reads_clock: bool) -> Self {
        Self { expression, code: code.into(), reads_clock }
    }

    /// Returns the expression that was checked.
    pub fn expression(&self) -> &Expression {
        &self.expression
    }

    /// The type of the result; for an assignment, of its right side.
    pub fn result_type(&self) -> DataType {
        self.node_type(self.code.len() - 1)
    }

    /// The type of one of [`Expression::nodes`].
    pub fn node_type(&self, node: usize) -> DataType {
        self.code[node].data_type
    }

    /// Whether the same inputs may give another result later. That includes a time without a date, which takes today's
    /// date when it is stored.
    pub fn reads_clock(&self) -> bool {
        self.reads_clock || self.result_type().is_time()
    }

    /// Computes the value, given one input for each of [`Expression::references`]. An input that is an error matters
    /// only if it is read. An assignment gives the value of its right side, to pass to [`Value::assign_to`].
    pub fn evaluate(&self, inputs: &[Result<Value, Error>], context: &mut Context) -> Result<Value, Error> {
        self.compute(inputs, context).result
    }

    /// Like [`Self::evaluate`], and says whether the result is a guess.
    pub fn compute(&self, inputs: &[Result<Value, Error>], context: &mut Context) -> Computed {
        let mut machine = Machine::new(self, inputs, None);
        let result = machine.run(context);
        Computed { result, stand_in: machine.stand_in }
    }

    /// Computes one operator, cast or call from the values of its children. For `?:`, give only the chosen branch.
    pub fn apply(&self, node: usize, operands: &[Value], context: &mut Context) -> Result<Value, Error> {
        let Instruction { action, data_type, .. } = &self.code[node];
        match action {
            Action::Join(_) | Action::DeferJoin if operands.iter().any(|operand| matches!(operand, Value::Null(_))) => {
                Ok(Value::Null(*data_type))
            }
            Action::Join(_) | Action::DeferJoin => operators::join(operands, context.budget),
            _ => {
                let held = operands.iter().map(Value::size).sum();
                Machine { at: node, stack: operands.to_vec(), held, ..Machine::new(self, &[], None) }.compute(context)
            }
        }
    }

    /// Like [`Self::evaluate`], and records what each subexpression gave.
    pub fn explain(&self, inputs: &[Result<Value, Error>], context: &mut Context) -> Explanation {
        let mut machine = Machine::new(self, inputs, Some(vec![None; self.code.len()]));
        let result = machine.run(context);
        let nodes = self.expression.nodes();
        let failed_at = result.is_err().then(|| nodes[machine.at].span);
        let mut values = machine.recorded.unwrap_or_default();
        let mut steps = Vec::new();
        let mut pending = vec![(nodes.len() - 1, 0)];
        while let Some((node, mut depth)) = pending.pop() {
            if !matches!(self.code[node].action, Action::DeferJoin) {
                let span = nodes[node].span;
                let outcome = match values[node].take() {
                    Some(value) => Outcome::Value(value),
                    None if failed_at.is_some_and(|at| span.start <= at.start && at.end <= span.end) => Outcome::Failed,
                    None => Outcome::Skipped,
                };
                steps.push(Step { node, span, depth, data_type: self.node_type(node), outcome });
                depth += 1;
            }
            pending.extend(nodes[node].kind.children().into_iter().rev().map(|child| (child, depth)));
        }
        Explanation { result, steps, stand_in: machine.stand_in }
    }
}

struct Machine<'a> {
    program: &'a Program,
    inputs: &'a [Result<Value, Error>],
    at: usize,
    stack: Vec<Value>,
    /// The bytes of the values on the stack, or of all so far if they are recorded.
    held: usize,
    recorded: Option<Vec<Option<Value>>>,
    stand_in: Option<&'static str>,
}

impl<'a> Machine<'a> {
    fn new(program: &'a Program, inputs: &'a [Result<Value, Error>], recorded: Option<Vec<Option<Value>>>) -> Self {
        Self { program, inputs, at: 0, stack: Vec::new(), held: 0, recorded, stand_in: None }
    }

    fn run(&mut self, context: &mut Context) -> Result<Value, Error> {
        let code = &self.program.code;
        loop {
            context.budget.charge(1)?;
            if matches!(code[self.at].action, Action::DeferJoin) {
                self.at += 1;
                continue;
            }
            let mut value = self.compute(context)?;
            // A jump may give an enclosing node its value, and then that node's own jump is followed.
            let next = loop {
                if let Some(recorded) = &mut self.recorded {
                    recorded[self.at] = Some(value.clone());
                }
                match (code[self.at].jump, value.as_bool()) {
                    (Jump::Next, _) if self.at + 1 == code.len() => return Ok(value),
                    (Jump::IfDecided { by, past }, Some(b)) if b == by => self.at = past,
                    (Jump::Choose { past, .. }, None) => {
                        self.at = past;
                        value = Value::Null(code[past].data_type);
                    }
                    (Jump::Choose { otherwise, .. }, Some(b)) => break if b { self.at + 1 } else { otherwise },
                    (jump, _) => {
                        self.held += value.size();
                        if self.held > Budget::MAX_MEMORY {
                            return Err(Exhausted::Memory.into());
                        }
                        self.stack.push(value);
                        break if let Jump::To(node) = jump { node } else { self.at + 1 };
                    }
                }
                context.budget.charge(1)?;
            };
            self.at = next;
        }
    }

    /// Runs one instruction, and takes its operands off the stack.
    fn compute(&mut self, context: &mut Context) -> Result<Value, Error> {
        let Instruction { action, data_type, digits, .. } = &self.program.code[self.at];
        let site = Site { expression: &self.program.expression, node: self.at, data_type: *data_type };
        let count = match action {
            Action::Push(_) | Action::Read(_) | Action::DeferJoin => 0,
            Action::Unary(_) | Action::Widen(_) => 1,
            Action::Binary(..) => 2,
            Action::Join(parts) => *parts,
            Action::Cast(to) => to.parameters().len() + 1,
            Action::Null(of) => of.parameters().len(),
            Action::Call(function, _) => function.arity(),
        };
        let base = self.stack.len() - count;
        let operands = &self.stack[base..];
        let value = match *action {
            Action::Push(ref value) => return Ok(value.clone()),
            Action::Read(index) => return self.read(index, site),
            Action::Binary(op, _) if op.is_logical() => operators::logical(op, &operands[0], &operands[1]),
            Action::Call(function, part) => {
                Call { function, part, digits: *digits, site, arguments: operands }.run(context)?
            }
            Action::Cast(to) | Action::Null(to) => {
                let mut target = Target::from(to);
                let (parameters, operand) = operands.split_at(to.parameters().len());
                for (index, parameter) in parameters.iter().enumerate() {
                    target.set(index, parameter, site.span())?;
                }
                match operand {
                    [] | [Value::Null(_)] => site.null(),
                    [operand, ..] => site.cast(operand, target, context)?,
                }
            }
            _ if operands.iter().any(|operand| matches!(operand, Value::Null(_))) => site.null(),
            Action::Unary(op) => operators::unary(op, &operands[0], site)?,
            Action::Binary(op, common) => {
                if let [Value::String(a), Value::String(b)] = operands
                    && !matches!(op, BinaryOp::Equal | BinaryOp::NotEqual)
                    && KnownOrder::of(a, b) != KnownOrder::Ascii
                {
                    self.stand_in = Some(GUESSED_ORDER);
                }
                operators::binary(op, common, &operands[0], &operands[1], site, context.budget)?
            }
            Action::Widen(at_least) => operators::widen(&operands[0], at_least, site, context)?,
            Action::Join(_) | Action::DeferJoin => operators::join(operands, context.budget)?,
        };
        if self.recorded.is_none() {
            self.held -= operands.iter().map(Value::size).sum::<usize>();
        }
        self.stack.truncate(base);
        Ok(value)
    }

    fn read(&self, index: usize, site: Site) -> Result<Value, Error> {
        let name = || site.expression.references()[index].to_string();
        match self.inputs.get(index) {
            Some(Ok(Value::Char(unit))) if site.data_type == DataType::UI2 => Ok(Value::UInt16(*unit)),
            Some(Ok(value)) if value.data_type() == Some(site.data_type) => Ok(value.clone()),
            Some(Ok(_)) => Err(unsupported_variable(&name(), site.span()).into()),
            Some(Err(Error::Failed(problem))) => Err(problem.clone().at(site.span()).into()),
            Some(Err(limit)) => Err(limit.clone()),
            None => Err(errors::variable_not_found(&name(), site.span()).into()),
        }
    }
}

/// The node being computed.
#[derive(Clone, Copy)]
pub(crate) struct Site<'a> {
    expression: &'a Expression,
    node: usize,
    pub data_type: DataType,
}

impl Site<'_> {
    pub fn span(&self) -> Span {
        self.expression.nodes()[self.node].span
    }

    pub fn source(&self) -> &str {
        self.expression.source(self.node)
    }

    pub fn null(&self) -> Value {
        Value::Null(self.data_type)
    }

    pub fn error(&self, code: u32, message: String, hint: &str) -> Error {
        errors::ssis_error(code, message, self.span()).with_hint(hint).into()
    }

    pub fn cast(&self, value: &Value, target: Target, context: &mut Context) -> Result<Value, Error> {
        let is_simple = value.as_integer().is_some() && !target.data_type.is_exact();
        context.budget.charge(if is_simple { 0 } else { operators::SLOW_COST })?;
        context.budget.charge_bytes(4 * value.size())?;
        let from = value.data_type().unwrap_or(self.data_type);
        let cast = value.cast(target, context.now, context.locale);
        let cast = cast.map_err(|error| error.into_problem(value, from, target.data_type, self.span()))?;
        if let (DataType::Bytes, Value::String(hex)) = (from, &cast) {
            context.budget.charge_string(hex.len())?;
        }
        Ok(cast)
    }
}
