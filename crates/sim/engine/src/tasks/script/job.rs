//! A script while it runs: what the engine does at each of its pauses.

use std::collections::BTreeMap;
use std::rc::Rc;

use precedent_base::code;
use precedent_document::tasks::Context as _;
use precedent_document::tasks::script::WAITS_FOR_OK;
use precedent_document::{Button, EventKind, Text};
use precedent_script::{self as script, Event, Exception, MessageBox, Outcome, Pause, Reply, ScriptId, Variable};

use super::host::{ScriptHost, script_variable};
use super::stand_in_reason;
use crate::access::Access;
use crate::error::{Fallible, caught};
use crate::plan::Compiled;
use crate::runtime::{Progress, Prompt, WorkEnd};
use crate::state::ids::Place;
use crate::tasks::context::{TaskContext, TaskJob};
use crate::trace::{Detail, DetailId, Icon, NoteKind};
use crate::{Limit, Message};

/// The locks that a script holds: those of its lists, and those from the variable dispenser.
#[derive(Default)]
pub(super) struct Held(pub Vec<(Place, Access)>);

pub(super) struct ScriptJob {
    pub id: ScriptId,
    pub compiled: Rc<Compiled>,
    pub held: Held,
    pub awaits: Awaits,
}

/// What the script is told when it goes on.
pub(super) enum Awaits {
    Reply(Reply),
    Answer,
    Cancel,
    Locks(Vec<(Text, Access)>),
}

const BUTTONS: [(script::Button, Button); 7] = [
    (script::Button::Ok, Button::Ok),
    (script::Button::Cancel, Button::Cancel),
    (script::Button::Abort, Button::Abort),
    (script::Button::Retry, Button::Retry),
    (script::Button::Ignore, Button::Ignore),
    (script::Button::Yes, Button::Yes),
    (script::Button::No, Button::No),
];

impl Held {
    /// Locks them all, or gives none if the task must wait.
    pub(super) fn lock(
        &mut self,
        context: &mut TaskContext,
        names: &[(Text, Access)],
    ) -> Fallible<Option<Vec<Variable>>> {
        let mut wanted = Vec::new();
        let mut seen = BTreeMap::new();
        context.budget().charge((names.len() * (10 + self.0.len())) as u64)?;
        for (name, access) in names {
            let place = caught(context.find(name))?.map_err(|cause| Message::cannot_lock(name, *access, &cause))?;
            if let Some(earlier) = seen.insert(place, *access) {
                return Err(Message::listed_twice(name, earlier).into());
            }
            if self.0.iter().any(|&(held, how)| held == place && (how == Access::Write || *access == Access::Write)) {
                let why = "The script has already locked it, through its lists or the variable dispenser.";
                return Err(Message::deadlock(&context.name_of(place), *access == Access::Write)
                    .explained(why)
                    .at(name.span)
                    .into());
            }
            wanted.push((place, *access));
        }
        if !context.lock(&wanted)? {
            return Ok(None);
        }
        self.0.extend(&wanted);
        Ok(Some(wanted.into_iter().map(|(place, access)| script_variable(context, place, access)).collect()))
    }
}

impl TaskJob for ScriptJob {
    fn resume(&mut self, context: &mut TaskContext) -> Result<Progress, Limit> {
        let reply = match std::mem::replace(&mut self.awaits, Awaits::Reply(Reply::Continue)) {
            Awaits::Reply(reply) => reply,
            Awaits::Cancel => Reply::Cancel(context.is_canceled()),
            Awaits::Answer => {
                let pressed = context.take_answer()?;
                BUTTONS
                    .iter()
                    .find(|pair| Some(pair.1) == pressed)
                    .map_or(Reply::Continue, |pair| Reply::Pressed(pair.0))
            }
            Awaits::Locks(names) => match caught(self.held.lock(context, &names))? {
                Ok(Some(variables)) => Reply::Locked(variables),
                Ok(None) => {
                    self.awaits = Awaits::Locks(names);
                    return Ok(Progress::Wait);
                }
                Err(error) if context.suppresses(&error)? => return Ok(Progress::Done(WorkEnd::SUCCESS)),
                // The runtime reports it, and then the script gets it as an exception.
                Err(error) => {
                    self.awaits = Awaits::Reply(Reply::Refused(error.description.to_string()));
                    return context.raise_error(error).map(|()| Progress::Continue);
                }
            },
        };
        let mut running = std::mem::take(&mut context.scripts().running);
        let mut host = ScriptHost {
            context,
            held: &mut self.held,
            limit: None,
            read: None,
            given: None,
            branched_on: Default::default(),
        };
        let (pause, line) = (self.compiled.service.resume)(&mut running, self.id, reply, &mut host);
        let limit = host.limit;
        let guesses = running.take_guesses();
        context.scripts().running = running;
        for construct in guesses {
            let reason = format!("Its script uses {construct}, which is not simulated. It goes on with a guess.");
            context.note_stand_in(&reason.into())?;
        }
        limit.map_or_else(|| self.follow(context, pause, line), Err)
    }
}

impl ScriptJob {
    fn follow(&mut self, context: &mut TaskContext, pause: Pause, line: u32) -> Result<Progress, Limit> {
        match pause {
            Pause::Event(event) => self.fire(context, event, line)?,
            Pause::Log(text) => {
                context.charge_trace(text.len())?;
                context.note(NoteKind::Printed(text.into()))?;
            }
            Pause::Message(message) => {
                self.awaits = Awaits::Answer;
                return context.show(prompt(message, context.written().flag(&WAITS_FOR_OK)));
            }
            Pause::Sleep(ms) => return Ok(Progress::Sleep(ms)),
            Pause::Lock(locks) => {
                let span = self.locate(context, line)?;
                let named = |lock: script::Lock| {
                    (Text::placed(lock.name.into(), span), if lock.write { Access::Write } else { Access::Read })
                };
                self.awaits = Awaits::Locks(locks.into_iter().map(named).collect());
            }
            Pause::Finished(outcome) => {
                let end = self.finish(context, outcome, line)?;
                let error = end.error.map(|error| Box::new(error.depending_on(context.dependence().current())));
                return Ok(Progress::Done(WorkEnd { error, ..end }));
            }
        }
        Ok(Progress::Continue)
    }

    fn locate(&self, context: &mut TaskContext, line: u32) -> Result<precedent_base::Span, Limit> {
        context.budget().charge_bytes(self.compiled.text.len() / 8)?;
        Ok(self.compiled.locate_line(line))
    }

    fn fire(&mut self, context: &mut TaskContext, event: Event, line: u32) -> Result<(), Limit> {
        let (kind, code, component, description) = match event {
            Event::Error { code, component, description } => (EventKind::OnError, code, component, description),
            Event::Warning { code, component, description } => (EventKind::OnWarning, code, component, description),
            Event::Information { code, component, description } => {
                (EventKind::OnInformation, code, component, description)
            }
            Event::Progress { description, percent, low, high } => {
                let progress =
                    Detail::Progress { description: description.into(), percent, count_low: low, count_high: high };
                let detail = context.new_detail(progress)?;
                return context.raise(EventKind::OnProgress, detail);
            }
            Event::QueryCancel => {
                self.awaits = Awaits::Cancel;
                return context.raise(EventKind::OnQueryCancel, DetailId::NONE);
            }
        };
        let message = Message::new(code.cast_unsigned(), description).at(self.locate(context, line)?);
        let message = if kind == EventKind::OnError { with_caught_exception(context, message)? } else { message };
        context.charge_trace(component.len())?;
        let component = (!component.is_empty()).then(|| component.into());
        let unknown = context.dependence().current();
        context.raise_message(kind, Message { component, ..message }.depending_on(unknown))
    }

    fn finish(&self, context: &mut TaskContext, outcome: Outcome, line: u32) -> Result<WorkEnd, Limit> {
        Ok(match outcome {
            Outcome::Returned { result, execution_value } => {
                context.set_execution_value(execution_value);
                if result == 0 {
                    WorkEnd::SUCCESS
                } else {
                    WorkEnd::failing_with(with_caught_exception(context, Message::script_failure())?)
                }
            }
            Outcome::Threw(exception) => {
                let error =
                    Message::new(code::SCRIPT_THREW, "Exception has been thrown by the target of an invocation.");
                WorkEnd::failing_with(error.explained(describe(&exception)).at(self.locate(context, exception.line)?))
            }
            Outcome::Stopped(limit) => return Err(limit.into()),
            Outcome::NotSimulated(construct) => {
                context.note_stand_in(&stand_in_reason(&construct, line))?;
                WorkEnd::SUCCESS
            }
        })
    }
}

fn describe(Exception { class, message, line, hint }: &Exception) -> String {
    let message: String = message.chars().take(2000).collect();
    hint.iter().fold(format!("Line {line}: {class}: {message}"), |why, hint| format!("{why} {hint}"))
}

/// Adds the exception that the script last caught, which is the usual reason for the error that it reports.
fn with_caught_exception(context: &mut TaskContext, error: Message) -> Result<Message, Limit> {
    let Some(exception) = (context.plan.services.scripts()?.caught)(&context.scripts().running) else {
        return Ok(error);
    };
    context.budget().charge_bytes(exception.message.len())?;
    Ok(error.explained(format!("Before that, the script caught an exception. {}", describe(&exception))))
}

fn prompt(message: MessageBox, waits_for_ok: bool) -> Prompt {
    use Button::*;
    const SETS: [&[Button]; 5] =
        [&[Ok, Cancel], &[Abort, Retry, Ignore], &[Yes, No, Cancel], &[Yes, No], &[Retry, Cancel]];
    let shown = || {
        message.buttons.iter().filter_map(|&button| BUTTONS.iter().find(|pair| pair.0 == button)).map(|pair| &pair.1)
    };
    let buttons = SETS.into_iter().find(|set| set.iter().eq(shown())).unwrap_or(&[Ok]);
    let icon = message.icon.map_or(Icon::None, |icon| match icon {
        script::Icon::Error => Icon::Error,
        script::Icon::Question => Icon::Question,
        script::Icon::Warning => Icon::Warning,
        script::Icon::Information => Icon::Information,
    });
    Prompt {
        title: message.title.into(),
        text: message.text.into(),
        buttons,
        icon,
        waits: waits_for_ok || buttons.len() > 1,
    }
}
