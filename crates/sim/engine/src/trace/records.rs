//! What steps refer to.

use std::ops::Range;
use std::rc::Rc;

use precedent_document::{Button, ConnectionId, NodeId, NodeResult, VariableId};
use precedent_expr::Value;

use super::{Effect, EvaluationId, ExecutionId, Kept, StepId};
use crate::rules::errors_to_fail;
use crate::{Formula, Message};

/// One run of a package, container, task or handler, or its turn in early validation.
#[derive(Clone, Debug, PartialEq)]
pub struct Execution {
    /// What ran.
    pub node: NodeId,
    /// For a handler its owner's, and for a child package the Execute Package Task's.
    pub parent: Option<ExecutionId>,
    /// The parent's pass, counted from 1; 0 outside a pass.
    pub pass: u32,
    /// The step that gave it its turn. The entry package has none, and neither has a turn in early validation.
    pub readied: Option<StepId>,
    /// Its `Started` step.
    pub started: Option<StepId>,
    /// Its `Finished`, `Skipped` or `Abandoned`.
    pub ended: Option<StepId>,
    /// `None` while it runs, and if it never started.
    pub verdict: Option<Verdict>,
    /// The `Halted` step that named it.
    pub halted: Option<StepId>,
    /// Its error count.
    pub errors: u32,
    /// MaximumErrorCount as it applied; 0 means none.
    pub maximum: u32,
    /// The passes that it began.
    pub passes: u32,
    /// The execution that started the transaction in which it used a database.
    pub transaction: Option<ExecutionId>,
    /// The most recent evaluation of one of its own expressions that gave an error.
    pub faulty: Option<EvaluationId>,
}

impl Execution {
    /// Whether its error count has reached MaximumErrorCount.
    pub fn reached_maximum(&self) -> bool {
        errors_to_fail(self.maximum).is_some_and(|enough| self.errors >= enough)
    }
}

/// How an execution ended, and why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verdict {
    /// `Success`, `Failure`, `Completion` or `Disabled`.
    pub result: NodeResult,
    /// How it ended before any forcing.
    pub reason: Reason,
    /// ForceExecutionResult gave the result.
    pub forced: bool,
}

/// Why an execution has its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// Nothing failed it.
    Succeeded,
    /// It was skipped, because Disable is true.
    Disabled,
    /// The task's work, or its outcome, reported failure.
    WorkFailed,
    /// An Execute Package Task's child failed.
    ChildFailed,
    /// Only its error count failed it (rule 16).
    ErrorCount,
    /// Its validation, or one of its property expressions, found a fault.
    Invalid,
    /// dtexec refused its command line (see `Trace::refusal`), or /WarnAsError met a warning.
    CommandLine,
    /// A loop's expression, enumerator or mapping was faulty.
    LoopFault,
    /// A child with that property failed.
    FailParentOnFailure,
    /// An executable of its package with that property failed.
    FailPackageOnFailure,
    /// Its package was canceled.
    Canceled,
    /// A task failed in the transaction that it started (rule 69).
    RolledBack,
    /// It was skipped, and has the result that the checkpoint recorded (rule 71).
    Checkpoint,
}

impl Reason {
    /// Whether the result is Failure, unless it is forced.
    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Succeeded | Self::Disabled | Self::Checkpoint)
    }
}

/// What an event carries.
#[derive(Clone, Debug, PartialEq)]
pub enum Detail {
    /// Nothing.
    None,
    /// OnExecStatusChanged: 3 is executing and 4 completed.
    Status(i32),
    /// OnError, OnWarning and OnInformation.
    Message(Message),
    /// OnProgress.
    Progress {
        /// `System::ProgressDescription`.
        description: Rc<str>,
        /// `System::PercentComplete`.
        percent: i32,
        /// `System::ProgressCountLow`.
        count_low: i32,
        /// `System::ProgressCountHigh`.
        count_high: i32,
    },
    /// OnVariableValueChanged.
    Variable {
        /// The variable that changed.
        variable: VariableId,
        /// Its new value.
        value: Value,
    },
    /// OnTaskFailed.
    ExecutionValue(Value),
}

impl Detail {
    /// The message of an error, a warning or information.
    pub fn message(&self) -> Option<&Message> {
        if let Self::Message(message) = self { Some(message) } else { None }
    }
}

/// An expression, with what it saw and gave.
#[derive(Clone, Debug)]
pub struct Evaluated {
    /// The expression.
    pub formula: Rc<Formula>,
    /// Its value, or its error.
    pub result: Result<Kept, Rc<Message>>,
    pub(crate) reads: Range<u32>,
}

/// A variable as an expression or a binding saw it.
#[derive(Clone, Debug, PartialEq)]
pub struct Read {
    /// `None` for a system variable, or a name that was not found.
    pub variable: Option<VariableId>,
    /// `None` if there was none to see, or the expression only writes it.
    pub value: Option<Kept>,
    /// The `Wrote` step that gave it that value. `None` means its starting value.
    pub write: Option<StepId>,
}

/// A value given to a variable.
#[derive(Clone, Debug, PartialEq)]
pub struct Write {
    /// The variable.
    pub target: Target,
    /// `None` when the variable's own expression gave no value.
    pub value: Option<Kept>,
    /// The execution that wrote it.
    pub by: ExecutionId,
    /// The means by which it was written.
    pub how: How,
}

/// A variable that can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// A variable or a parameter of the document.
    Variable(VariableId),
    /// `System::Propagate` of that handler.
    Propagate(NodeId),
    /// `System::Cancel` of that handler.
    Cancel(NodeId),
}

/// The means by which a variable got a value.
#[derive(Clone, Debug, PartialEq)]
pub enum How {
    /// As the `execValueVariable` of the task that has just ended.
    ExecutionValue,
    /// By an Expression Task, or a For Loop's init or assign.
    Assignment(EvaluationId),
    /// The variable's own expression was worked out again.
    Expression(EvaluationId),
    /// By the `set` of an outcome.
    Outcome,
    /// By a Foreach Loop, from that index of its item.
    Mapping(u32),
    /// A child's parameter took a value from its caller.
    Binding(Read),
    /// By the result set or an output parameter of an Execute SQL Task.
    Sql,
    /// Restored from the checkpoint file.
    Checkpoint,
    /// By a Script Task.
    Script {
        /// The line of the script, counted from 1.
        line: u32,
    },
    /// By a configuration or a dtexec option, named in words: `the environment variable ETL_SERVER`.
    Configured(Rc<str>),
}

/// A property that got its value during the run.
#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    /// The executable whose property it is.
    pub node: NodeId,
    /// The format's key, or else the name as written.
    pub property: Rc<str>,
    /// The property's new value.
    pub value: Kept,
    /// What was starting or validating.
    pub by: ExecutionId,
    /// The property expression. `None` for a value from a configuration or a checkpoint.
    pub evaluation: Option<EvaluationId>,
}

/// A message box, or the question of an `ask` outcome.
#[derive(Clone, Debug, PartialEq)]
pub struct Dialog {
    /// The task that showed it.
    pub task: ExecutionId,
    /// Its caption.
    pub title: Rc<str>,
    /// Its message.
    pub text: Rc<str>,
    /// Its buttons, in order.
    pub buttons: &'static [Button],
    /// Its icon.
    pub icon: Icon,
    /// Which of the task's questions it is, counted from 0. A box that closes itself is no question.
    pub question: Option<u32>,
    /// Its `Shown` step.
    pub shown: StepId,
    /// The button that answered the question, and the `Answered` step.
    pub answer: Option<(Button, StepId)>,
}

impl Dialog {
    /// Whether it is a question that has no answer.
    pub fn is_open(&self) -> bool {
        self.question.is_some() && self.answer.is_none()
    }
}

/// The icon of a message box.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Icon {
    /// No icon.
    #[default]
    None,
    /// The letter i.
    Information,
    /// A question mark.
    Question,
    /// An exclamation mark.
    Warning,
    /// A cross.
    Error,
}

/// Something that an execution did which has no kind of step of its own.
#[derive(Clone, Debug, PartialEq)]
pub struct Note {
    /// The execution.
    pub by: ExecutionId,
    /// What it did.
    pub kind: NoteKind,
}

/// What a note says.
#[derive(Clone, Debug, PartialEq)]
pub enum NoteKind {
    /// It ran as a stand-in, for that reason. Noted once for each task or loop and reason.
    StandIn(Rc<str>),

    /// It changed files or a database: by its work, by a rollback, or by its checkpoint file.
    Changed(Effect),
    /// By `PRINT` or `RAISERROR` with a low severity, or by a script's `Dts.Log` or `Console`.
    Printed(Rc<str>),
    /// A task made this mail, which SSIS would have sent.
    Mailed(Rc<precedent_document::tasks::Mail>),
    /// SQLite did not understand the task's SQL, which may be sound T-SQL.
    ForeignSql,
    /// Its SQL waits for another connection's transaction, or for its turn on a retained connection (rule 72).
    WaitsForDatabase(ConnectionId),
    /// Its connection closed while a `BEGIN TRANSACTION` was open, and that work was undone (rule 72).
    LeftTransactionOpen(ConnectionId),
    /// It started a transaction (rule 68), which it later commits or rolls back.
    TransactionBegan,
    /// It committed the transaction that it started.
    Committed,
    /// It rolled back the transaction that it started. Without a `member`, its own failure is the cause.
    RolledBack {
        /// The first task that failed in the transaction.
        member: Option<ExecutionId>,
        /// How many statements were undone.
        statements: usize,
    },
    /// The package resumed from that file.
    CheckpointRead(Rc<str>),
    /// The package wrote that checkpoint file.
    CheckpointSaved(Rc<str>),
    /// The task waits for a variable that another has locked (rule 46).
    WaitsForLock {
        /// The task that has the lock.
        holder: ExecutionId,
    },
}

/// Something that the run looked for outside the package, or would have had from a stand-in.
#[derive(Clone, Debug, PartialEq)]
pub struct Want {
    /// The executable that wanted it.
    pub by: NodeId,
    /// The input.
    pub what: Wanted,
    /// `by` would have failed without it. Otherwise `by` would have set it, or only looked for it.
    pub needed: bool,
}

/// An input that a scenario can give.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Wanted {
    /// The value of that variable.
    Variable(VariableId),
    /// The rows of that Foreach Loop.
    Items(NodeId),
    /// How the missing child of that Execute Package Task ends.
    Child(NodeId),
    /// The file at that path.
    File(Rc<str>),
    /// The environment variable of that name.
    Environment(Rc<str>),
    /// That registry key.
    Registry(Rc<str>),
}

/// Something that the run could not know, and on which a branch or a result rests.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assumption {
    /// The executable at which it was made.
    pub node: NodeId,
    /// One sentence, with names in backticks.
    pub text: Rc<str>,
}
