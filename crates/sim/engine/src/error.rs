//! SSIS's errors and the simulator's limits, as one type.

use precedent_base::Exhausted;
use precedent_world::files::FileError;

use crate::{Limit, Message};

/// Why something that a task tried gave no result.
#[derive(Debug)]
pub(crate) enum RunError {
    /// SSIS raises this error, and the run goes on. It is boxed to keep results small.
    Raised(Box<Message>),
    Limit(Limit),
}

pub(crate) type Fallible<T> = Result<T, RunError>;

/// Separates SSIS's errors from limits, so that `?` passes on only a limit.
pub(crate) fn caught<T>(attempt: Fallible<T>) -> Result<Result<T, Message>, Limit> {
    match attempt {
        Ok(value) => Ok(Ok(value)),
        Err(RunError::Raised(message)) => Ok(Err(*message)),
        Err(RunError::Limit(limit)) => Err(limit),
    }
}

impl From<Message> for RunError {
    fn from(message: Message) -> Self {
        Self::Raised(Box::new(message))
    }
}

impl From<Limit> for RunError {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

impl From<crate::Service> for RunError {
    fn from(missing: crate::Service) -> Self {
        Self::Limit(missing.into())
    }
}

impl From<Exhausted> for RunError {
    fn from(exhausted: Exhausted) -> Self {
        Self::Limit(exhausted.into())
    }
}

impl From<FileError> for RunError {
    fn from(error: FileError) -> Self {
        match error {
            FileError::Failed { message, .. } => Message::task_error(&message).into(),
            FileError::Exhausted(limit) => limit.into(),
        }
    }
}
