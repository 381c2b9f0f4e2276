//! Events that wait to bubble up, and handlers that wait to run (rules 26 to 36).

use std::collections::VecDeque;

use precedent_document::EventKind;

use super::ids::{ExecutableId, InstanceId};
use crate::rules::{Above, counts_at_source};
use crate::trace::{DetailId, ExecutionId, StepId};

/// Something that an executable must do before its next phase.
#[derive(Clone, Copy)]
pub(crate) enum Pending {
    Event(Event),
    Unlock,
}

#[derive(Clone, Copy)]
pub(crate) struct Event {
    pub source: ExecutionId,
    pub kind: EventKind,
    pub detail: DetailId,
    pub cause: StepId,
    /// It comes from early validation.
    pub early: bool,
}

/// An event that is bubbling up, at one level.
#[derive(Clone, Copy)]
pub(crate) struct Bubble {
    pub raised: StepId,
    pub kind: EventKind,
    /// The package whose early validation raised it.
    pub validating: Option<InstanceId>,
    pub level: ExecutionId,
    /// It is an error, and adds to the error count of this level.
    pub counting: bool,
    /// Propagate has stopped it for the rest of this package.
    pub contained: bool,
}

impl Bubble {
    /// The event at its source. `instance` is that of the executable that raised it.
    pub fn new(event: Event, raised: StepId, instance: InstanceId) -> Self {
        let Event { source, kind, early, .. } = event;
        let counting = counts_at_source(kind);
        Self { raised, kind, validating: early.then_some(instance), level: source, counting, contained: false }
    }

    /// The event one level up.
    pub fn at(self, above: Above<ExecutionId>) -> Self {
        Self {
            level: above.level,
            counting: above.counts(self.counting),
            contained: above.is_contained(self.contained),
            ..self
        }
    }
}

/// What an executable has yet to deliver, in order.
#[derive(Default)]
pub(crate) struct Outbox {
    pending: VecDeque<Pending>,
    /// The event that waits for a handler to end.
    paused: Option<Bubble>,
}

impl Outbox {
    pub fn is_empty(&self) -> bool {
        self.pending.is_empty()
    }

    /// Whether nothing is pending, and no event is on its way up.
    pub fn is_done(&self) -> bool {
        self.is_empty() && self.paused.is_none()
    }

    pub fn push(&mut self, pending: Pending) {
        self.pending.push_back(pending);
    }

    pub fn pop(&mut self) -> Option<Pending> {
        self.pending.pop_front()
    }

    pub fn pause(&mut self, bubble: Bubble) {
        self.paused = Some(bubble);
    }

    pub fn paused(&self) -> Option<Bubble> {
        self.paused
    }

    pub fn resume(&mut self) -> Option<Bubble> {
        self.paused.take()
    }
}

/// One run of a handler, for one event.
#[derive(Clone, Copy)]
pub(crate) struct Firing {
    /// The executable that waits for the handler.
    pub raiser: ExecutableId,
    pub raised: StepId,
    pub execution: ExecutionId,
}

/// A Boolean system variable that can be written, and the step that last wrote it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Flag {
    pub value: bool,
    pub write: Option<StepId>,
}

/// An event handler, which runs for one event at a time.
#[derive(Default)]
pub(crate) struct Handler {
    running: Option<Firing>,
    waiting: VecDeque<Firing>,
    propagate: Flag,
    cancel: Flag,
}

impl Handler {
    /// The `Raised` step of the event for which it is running.
    pub fn event(&self) -> Option<StepId> {
        self.running.map(|firing| firing.raised)
    }

    pub fn enqueue(&mut self, firing: Firing) {
        self.waiting.push_back(firing);
    }

    /// Starts on the event that has waited longest, unless it is already running.
    pub fn start_next(&mut self) -> Option<Firing> {
        if self.running.is_some() {
            return None;
        }
        self.running = self.waiting.pop_front();
        self.running
    }

    pub fn finish(&mut self) -> Option<Firing> {
        self.running.take()
    }

    pub fn propagate(&self) -> Flag {
        self.propagate
    }

    pub fn cancel(&self) -> Flag {
        self.cancel
    }

    /// Writes `System::Propagate` or `System::Cancel`.
    pub fn write_flag(&mut self, name: &str, value: bool, write: StepId) {
        let flag = if name == "Propagate" { &mut self.propagate } else { &mut self.cancel };
        *flag = Flag { value, write: Some(write) };
    }

    /// Gives Propagate and Cancel their design-time values (rule 33).
    pub fn reset_flags(&mut self, propagate: bool) {
        self.propagate = Flag { value: propagate, write: None };
        self.cancel = Flag::default();
    }
}
