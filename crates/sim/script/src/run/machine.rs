//! The machine that runs one script. It has its own stack, so it can pause anywhere and never recurses.

use std::rc::Rc;

use precedent_base::{Budget, Exhausted};

use super::convert::{convert_on, is_instance};
use super::number::Num;
use super::op::{NativeCall, Op, Routines, Slot};
use super::unknowns::Dependence;
use super::value::{Cause, Interruption, RunResult, Val, default_exception, exception};
use super::{SharedState, exchange, late, operators};
use crate::host::{Host, Outcome, Pause, Reply};
use crate::library::{self, Call, ScriptState, collections, dates, exceptions};
use crate::types::Ty;

const THROW_COST: u64 = 200;

#[derive(Clone, Copy, Default)]
pub(super) struct Frame {
    pub routine: usize,
    pub next: usize,
    pub base: usize,
    line: u32,
}

struct Handler {
    frame: Frame,
    callers: usize,
    height: usize,
}

pub struct Machine {
    pub(super) routines: Rc<Routines>,
    pub(super) stack: Vec<Val>,
    pub(super) frame: Frame,
    pub(super) callers: Vec<Frame>,
    pub(super) dependence: Dependence,
    handlers: Vec<Handler>,
    script: ScriptState,
    /// Empty between calls of the library, which all keep their arguments in its memory.
    arguments: Vec<Val>,
    /// Where on the stack the reply to the last pause belongs.
    reply_at: usize,
    pub line: u32,
    /// The latest exception that reached a handler; null if none has.
    pub caught: Val,
}

impl Machine {
    pub fn new(routines: Rc<Routines>, variables: Val) -> Self {
        let stack = routines.all[0].locals.clone();
        let script = ScriptState::new(variables);
        Self {
            routines,
            stack,
            frame: Frame::default(),
            callers: Vec::new(),
            dependence: Dependence::default(),
            handlers: Vec::new(),
            script,
            arguments: Vec::new(),
            reply_at: 0,
            line: 1,
            caught: Val::Null,
        }
    }

    pub fn roots(&self) -> [&[Val]; 3] {
        [&self.stack, &self.script.kept, std::slice::from_ref(&self.caught)]
    }

    /// Runs to the next pause, or until the heap needs collecting.
    pub fn run(&mut self, shared: &mut SharedState, host: &mut dyn Host, reply: Option<Reply>) -> Option<Pause> {
        let routines = self.routines.clone();
        let mut state = reply.map_or(Ok(None), |reply| self.take_reply(shared, reply).map(|()| None));
        let follows_unknowns = self.resume_following(host);
        loop {
            match state {
                Ok(None) if shared.heap.needs_collecting() => return None,
                Ok(None) => {}
                Ok(pause) => return pause,
                Err(interruption) => {
                    if let Some(outcome) = self.unwind(shared, host, interruption) {
                        return Some(Pause::Finished(outcome));
                    }
                }
            }
            let op = &routines.all[self.frame.routine].ops[self.frame.next];
            self.frame.next += 1;
            state = if follows_unknowns {
                self.execute_following(op, shared, host)
            } else {
                self.execute(op, shared, host)
            };
        }
    }

    fn take_reply(&mut self, shared: &mut SharedState, reply: Reply) -> RunResult<()> {
        let (offset, value) = match reply {
            Reply::Continue => return Ok(()),
            Reply::Refused(message) => return Err(exception("DtsRuntimeException", &message)),
            Reply::Cancel(cancel) => (0, Val::Bool(cancel)),
            Reply::Locked(variables) => (1, library::variables::collection(shared, &variables)),
            Reply::Pressed(button) => match self.stack.get(self.reply_at) {
                Some(Val::Enum(results, _)) => (0, Val::Enum(results.clone(), button as i32)),
                _ => return Ok(()),
            },
        };
        if let Some(place) = self.stack.get_mut(self.reply_at + offset) {
            *place = value;
        }
        Ok(())
    }

    /// Moves to the nearest handler, or says how the script ends.
    fn unwind(&mut self, shared: &mut SharedState, host: &mut dyn Host, interruption: Interruption) -> Option<Outcome> {
        let exception = match *interruption.0 {
            Cause::Limit(limit) => return Some(Outcome::Stopped(limit)),
            Cause::NotSimulated(construct) => {
                let refreshed = exchange::refresh(shared, host, &self.script.touched, self.line);
                return Some(refreshed.map_or_else(Outcome::Stopped, |()| Outcome::NotSimulated(construct)));
            }
            Cause::Throw(class, message, hint) => {
                exceptions::create(&mut shared.heap, class, &message, hint, self.line)
            }
            Cause::Thrown(exception) => exception,
        };
        if let Err(limit) = host.budget().charge(THROW_COST) {
            return Some(Outcome::Stopped(limit));
        }
        let Some(handler) = self.handlers.pop() else {
            return Some(match exchange::refresh(shared, host, &self.script.touched, self.line) {
                Ok(()) => Outcome::Threw(exceptions::describe(&shared.heap, &exception)),
                Err(limit) => Outcome::Stopped(limit),
            });
        };
        let interrupted = self.callers.get(handler.callers).unwrap_or(&self.frame).next;
        self.callers.truncate(handler.callers);
        self.stack.truncate(handler.height);
        self.frame = handler.frame;
        self.caught = exception.clone();
        self.stack.push(exception);
        self.follow_catch(interrupted, shared, host).err().map(Outcome::Stopped)
    }

    fn pop(&mut self) -> Val {
        self.stack.pop().unwrap_or_default()
    }

    fn take(&mut self, count: usize) -> Vec<Val> {
        self.stack.split_off(self.stack.len() - count)
    }

    fn take_arguments(&mut self, count: usize) -> Vec<Val> {
        let mut arguments = std::mem::take(&mut self.arguments);
        arguments.extend(self.stack.drain(self.stack.len() - count..));
        arguments
    }

    fn slot(&mut self, slot: Slot) -> &mut Val {
        match slot {
            Slot::Local(index) => &mut self.stack[self.frame.base + index],
            Slot::Field(index) => &mut self.stack[index],
        }
    }

    fn jump(&mut self, offset: isize) {
        self.frame.next = self.frame.next.wrapping_add_signed(offset);
    }

    pub(super) fn execute(
        &mut self,
        op: &Op,
        shared: &mut SharedState,
        host: &mut dyn Host,
    ) -> RunResult<Option<Pause>> {
        host.budget().charge(1)?;
        match op {
            Op::Line(line) => {
                self.line = *line;
                self.frame.line = *line;
            }
            Op::Store(slot) => *self.slot(*slot) = self.pop(),
            Op::Pop => drop(self.pop()),
            Op::Jump(offset) => self.jump(*offset),
            Op::JumpIf(truth, offset) => {
                if matches!(self.pop(), Val::Bool(found) if found == *truth) {
                    self.jump(*offset);
                }
            }
            Op::JumpIfNull(offset) => {
                if self.stack.last().is_some_and(Val::is_null) {
                    self.jump(*offset);
                }
            }
            Op::Native(call) => {
                let arguments = self.take_arguments(call.arguments);
                return self.native(call, arguments, shared, host);
            }
            Op::Late(call) => {
                let mut arguments = self.take_arguments(call.arguments);
                let bound = late::bind(call, &mut arguments, &mut shared.heap, host.budget())?;
                return self.native(&bound, arguments, shared, host);
            }
            Op::Call(routine) => self.call(*routine, host.budget())?,
            Op::Return => return self.leave(shared, host),
            Op::Try(offset) => {
                let frame = Frame { next: self.frame.next.wrapping_add_signed(*offset), ..self.frame };
                self.handlers.push(Handler { frame, callers: self.callers.len(), height: self.stack.len() });
            }
            Op::EndTry => drop(self.handlers.pop()),
            Op::Throw(again) => {
                let exception = self.pop();
                if exception.is_null() {
                    return Err(default_exception("NullReferenceException"));
                }
                if !again {
                    shared.heap.set_field(&exception, exceptions::LINE, self.line.into());
                }
                return Err(Interruption(Box::new(Cause::Thrown(exception))));
            }
            Op::Finally(slot, offset) => {
                *self.slot(*slot) = self.frame.next.into();
                self.jump(*offset);
            }
            Op::EndFinally(slot) => self.frame.next = self.slot(*slot).whole() as usize,
            Op::StartEach(first) => {
                let collection = self.pop();
                let items = collections::enumerate(&mut shared.heap, host.budget(), &collection)?;
                let state = [Val::Object(items), shared.heap.version(items).into(), Val::int(0)];
                self.stack[self.frame.base + first..][..3].clone_from_slice(&state);
            }
            Op::NextItem(first, offset) => self.next_item(*first, *offset, shared)?,
            _ => {
                let value = self.compute(op, shared, host)?;
                self.stack.push(value);
            }
        }
        Ok(None)
    }

    /// Executes one of the instructions that push a single value, and returns that value.
    fn compute(&mut self, op: &Op, shared: &mut SharedState, host: &mut dyn Host) -> RunResult {
        let today = matches!(op, Op::Convert(Ty::Date, _)).then(|| dates::day_of(host.now()));
        let budget = host.budget();
        let heap = &mut shared.heap;
        let language = self.routines.language;
        let value = match op {
            Op::Push(value) => return Ok(value.clone()),
            Op::Load(slot) => return Ok(self.slot(*slot).clone()),
            Op::Array(ty, count) => return Ok(heap.make(ty.clone(), self.take(*count))),
            Op::Binary(operator) | Op::LateBinary(operator) => {
                let b = self.pop();
                let a = self.pop();
                match op {
                    Op::Binary(_) => operators::binary(heap, budget, *operator, &a, &b, language)?,
                    _ => operators::late_binary(heap, budget, *operator, a, b)?,
                }
            }
            Op::Convert(ty, _) | Op::Is(ty) | Op::As(ty) => {
                let value = self.pop();
                let reads =
                    if heap.type_of(&value).is_within(ty) { 0 } else { value.length() + 16 * heap.items(&value).len() };
                budget.charge_bytes(
                    reads
                        + if matches!(value, Val::Int(..)) && matches!(ty, Ty::Num(_)) {
                            0
                        } else if (*ty == Ty::String) != matches!(value, Val::Str(_)) {
                            400
                        } else {
                            64
                        },
                )?;
                match op {
                    Op::Convert(_, mode) => convert_on(today, heap, value, ty, *mode)?,
                    Op::Is(_) => Val::Bool(is_instance(heap, &value, ty)),
                    _ => Some(value).filter(|value| is_instance(heap, value, ty)).unwrap_or_default(),
                }
            }
            Op::Unary(operator) => operators::unary(*operator, self.pop(), language)?,
            Op::LateUnary(operator) => {
                let value = self.pop();
                budget.charge_bytes(value.length())?;
                operators::late_unary(heap, *operator, value)?
            }
            _ => return Ok(self.stack.last().cloned().unwrap_or_default()),
        };
        heap.allocated += value.fresh_bytes();
        Ok(value)
    }

    fn native(
        &mut self,
        native: &NativeCall,
        arguments: Vec<Val>,
        shared: &mut SharedState,
        host: &mut dyn Host,
    ) -> RunResult<Option<Pause>> {
        if native.has_receiver && arguments[0].is_null() {
            return Err(default_exception("NullReferenceException"));
        }
        let allocated = shared.heap.allocated;
        let mut call = Call::new(native, arguments, shared, host, &mut self.script, self.line);
        let culture = call.shared.heap.culture;
        if culture.is_some() && call.names_a_culture() {
            call.shared.heap.culture = None;
        }
        let result = (native.run)(&mut call);
        call.shared.heap.culture = culture;
        let (mut arguments, pause, work) = call.finish();
        host.budget().charge_bytes(work + (shared.heap.allocated - allocated) + 3 * Budget::BYTES_PER_UNIT)?;
        let result = match (result?, &native.returns) {
            (Val::Int(_, n), Ty::Enum(definition)) => Val::Enum(definition.clone(), n as i32),
            (whole @ Val::Int(..), Ty::Num(num)) => num.wrap(whole.whole()),
            (Val::Double(x), Ty::Num(Num::Single)) => Val::Single(x as f32),
            (result, _) => result,
        };
        host.budget().charge_string(if result.fresh_bytes() > 0 { result.length() } else { 0 })?;
        shared.heap.allocated += result.fresh_bytes();
        self.reply_at = self.stack.len();
        self.stack.push(result);
        self.stack.extend(native.by_ref.iter().map(|&index| std::mem::take(&mut arguments[index])));
        arguments.clear();
        self.arguments = arguments;
        Ok(pause)
    }

    fn call(&mut self, index: usize, budget: &mut Budget) -> Result<(), Exhausted> {
        // The call of `Main` is among the callers, and does not count towards the limit.
        if self.callers.len() > Budget::MAX_DEPTH {
            return Err(Exhausted::Depth);
        }
        let routine = &self.routines.all[index];
        budget.charge(routine.locals.len() as u64)?;
        if (self.stack.len() + routine.locals.len()) * super::heap::VALUE_BYTES > Budget::MAX_MEMORY {
            return Err(Exhausted::Memory);
        }
        self.callers.push(self.frame);
        self.frame = Frame { routine: index, next: 0, base: self.stack.len() - routine.parameters, line: self.line };
        self.stack.extend_from_slice(&routine.locals);
        Ok(())
    }

    fn leave(&mut self, shared: &mut SharedState, host: &mut dyn Host) -> RunResult<Option<Pause>> {
        let Some(caller) = self.callers.pop() else {
            exchange::refresh(shared, host, &self.script.touched, self.line)?;
            let value = &self.script.kept[ScriptState::EXECUTION_VALUE];
            let execution_value =
                (!value.is_null()).then(|| exchange::export(shared, host.budget(), value)).transpose()?;
            return Ok(Some(Pause::Finished(Outcome::Returned { result: self.script.result, execution_value })));
        };
        let routine = &self.routines.all[self.frame.routine];
        let mut locals = self.stack.split_off(self.frame.base);
        let results = [&routine.parameters].into_iter().chain(&routine.by_ref);
        self.stack.extend(results.map(|&index| std::mem::take(&mut locals[index])));
        self.frame = caller;
        if caller.line > 0 {
            self.line = caller.line;
        }
        Ok(None)
    }

    fn next_item(&mut self, first: usize, exit: isize, shared: &SharedState) -> RunResult<()> {
        let [Val::Object(items), version, position] = &mut self.stack[self.frame.base + first..][..3] else {
            return Err(default_exception("NullReferenceException"));
        };
        if *version != shared.heap.version(*items).into() {
            return Err(exception(
                "InvalidOperationException",
                "Collection was modified; enumeration operation may not execute.",
            ));
        }
        let index = position.whole() as usize;
        *position = (index + 1).into();
        match shared.heap[*items].items.get(index) {
            Some(item) => self.stack.push(item.clone()),
            None => self.jump(exit),
        }
        Ok(())
    }
}
