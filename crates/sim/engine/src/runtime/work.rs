//! What a task's work tells the scheduler.

use super::Runtime;
use crate::state::ids::ExecutableId;
use crate::trace::Reason;
use crate::{Limit, Message};

/// Work that goes on over several turns.
pub(crate) trait Job {
    fn resume(&mut self, runtime: &mut Runtime, task: ExecutableId) -> Result<Progress, Limit>;
}

/// How far a task's work has come. It is asked again until it is `Done`.
pub(crate) enum Progress {
    /// Events that it raised and that have yet to bubble up do so first, under its locks.
    Done(WorkEnd),
    /// From now on, ask this job.
    Become(Box<dyn Job>),
    /// Ask again once the events that it raised have bubbled up.
    Continue,
    Sleep(u64),
    /// Ask again when it is woken: by a lock coming free, or a child package ending.
    Wait,
}

pub(crate) struct WorkEnd {
    pub reason: Reason,
    /// Raised once the task's locks are dropped (rule 46).
    pub error: Option<Box<Message>>,
}

impl WorkEnd {
    pub(crate) const SUCCESS: Self = Self { reason: Reason::Succeeded, error: None };
    /// The work has already raised its errors.
    pub(crate) const FAILURE: Self = Self { reason: Reason::WorkFailed, error: None };

    pub(crate) fn failing_with(error: Message) -> Self {
        Self { error: Some(Box::new(error)), ..Self::FAILURE }
    }
}
