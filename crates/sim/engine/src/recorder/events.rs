//! Raising events. Those with something to do wait in an outbox, until the scheduler takes them up.

use precedent_document::EventKind;

use super::{Recorder, bytes};
use crate::state::events::{Event, Pending};
use crate::state::ids::ExecutableId;
use crate::trace::{Detail, DetailId, ExecutionId, StepId, What};
use crate::{Limit, Message};

impl Recorder<'_> {
    /// Raises an event, which bubbles up before the executable goes on.
    pub(crate) fn raise(&mut self, executable: ExecutableId, kind: EventKind, detail: DetailId) -> Result<(), Limit> {
        self.post(
            executable,
            Event { source: self[executable].execution, kind, detail, cause: self[executable].cause, early: false },
        )
    }

    pub(crate) fn raise_message(
        &mut self,
        executable: ExecutableId,
        kind: EventKind,
        message: Message,
    ) -> Result<(), Limit> {
        if kind == EventKind::OnError
            && self.tree.node(executable).is_task()
            && self.suppresses(executable, &message)?
        {
            return Ok(());
        }
        let detail = self.new_detail(Detail::Message(message))?;
        self.raise(executable, kind, detail)
    }

    pub(crate) fn raise_error(&mut self, executable: ExecutableId, error: Message) -> Result<(), Limit> {
        self.raise_message(executable, EventKind::OnError, error)
    }

    pub(crate) fn raise_warning(&mut self, executable: ExecutableId, warning: Message) -> Result<(), Limit> {
        self.raise_message(executable, EventKind::OnWarning, warning)
    }

    /// Raises an error whose source is another executable. `raiser` waits while it bubbles up.
    pub(crate) fn raise_error_for(
        &mut self,
        raiser: ExecutableId,
        source: ExecutableId,
        cause: StepId,
        error: Message,
    ) -> Result<(), Limit> {
        let source = self[source].execution;
        let detail = self.new_detail(Detail::Message(error))?;
        self.post(raiser, Event { source, kind: EventKind::OnError, detail, cause, early: false })
    }

    // Every task raises five events, and in WebAssembly a call costs as much as recording one.
    #[inline(always)]
    pub(crate) fn post(&mut self, raiser: ExecutableId, event: Event) -> Result<(), Limit> {
        if self[raiser].outbox.is_empty() && !self.matters_at(event.source, event.kind) {
            return self.record_event(event).map(drop);
        }
        self.hold(raiser, event)
    }

    #[inline(never)]
    fn hold(&mut self, raiser: ExecutableId, event: Event) -> Result<(), Limit> {
        self.charge_trace(bytes::PENDING)?;
        self[raiser].outbox.push(Pending::Event(event));
        Ok(())
    }

    /// Whether an event has anything left to do from this level up.
    #[inline]
    pub(crate) fn matters_at(&self, level: ExecutionId, kind: EventKind) -> bool {
        kind == EventKind::OnError || self[self.tree.executable_of(level)].heard.has(kind)
    }

    #[inline(always)]
    pub(crate) fn record_event(
        &mut self,
        Event { source, kind, detail, cause, early }: Event,
    ) -> Result<StepId, Limit> {
        if crate::trace::is_logged(kind) {
            self.count_logged(source, detail)?;
        }
        self.step(cause, What::Raised { source, kind, detail, early })
    }

    #[cold]
    fn count_logged(&mut self, source: ExecutionId, detail: DetailId) -> Result<(), Limit> {
        let described = self.trace[detail].message().map_or(0, |message| message.description.len());
        self.usage.count_reported(self.trace.path(source).len() + described)
    }
}
