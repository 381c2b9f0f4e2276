//! Who joins which transaction, and how it ends (rules 68 and 69).

use precedent_document::{ConnectionId, NodeResult, TransactionOption};
use precedent_sql::Transaction;

use super::Runtime;
use crate::Limit;
use crate::state::ids::ExecutableId;
use crate::state::transactions::Membership;
use crate::trace::{NoteKind, Reason};

impl Runtime<'_> {
    /// Runs as the executable starts, and again after its property expressions, which may change its option.
    pub(crate) fn enlist(&mut self, executable: ExecutableId) -> Result<(), Limit> {
        let outer = self[executable].parent.or(self[self[executable].instance].caller);
        let offered = outer.and_then(|outer| self[outer].membership.transaction());
        let membership = match (self[executable].properties.transaction_option, offered, self[executable].membership) {
            (TransactionOption::Required, None, Membership::Started(_)) => return Ok(()),
            (TransactionOption::Required, None, _) => {
                self.note(executable, NoteKind::TransactionBegan)?;
                Membership::Started(self.transactions.begin(self[executable].execution))
            }
            (TransactionOption::NotSupported, ..) | (_, None, _) => Membership::Outside,
            (_, Some(transaction), _) => Membership::Joined(transaction),
        };
        self.end_transaction(executable)?;
        self[executable].membership = membership;
        Ok(())
    }

    /// The transaction in which a task's work on that database takes place.
    pub(crate) fn transaction_for(&mut self, task: ExecutableId, database: ConnectionId) -> Option<Transaction> {
        let transaction = self[task].membership.transaction()?;
        let execution = self[task].execution;
        self.trace[execution].transaction = Some(self.transactions.enlist(transaction, database));
        Some(transaction)
    }

    /// Fails the starter of a transaction in which a task has failed, whatever its maximum.
    pub(crate) fn fail_if_member_failed(&mut self, executable: ExecutableId) {
        if let Membership::Started(transaction) = self[executable].membership
            && let Some((_, step)) = self.transactions.first_failure(transaction)
            && !self[executable].attempt.reason.is_failure()
        {
            self[executable].cause = step;
            self[executable].attempt.reason = Reason::RolledBack;
        }
    }

    /// Runs just before OnPostExecute, whose handlers are therefore outside a transaction that the executable started.
    pub(crate) fn leave_transaction(&mut self, executable: ExecutableId, result: NodeResult) -> Result<(), Limit> {
        if let Membership::Joined(transaction) = self[executable].membership
            && result == NodeResult::Failure
            && self.tree.node(executable).is_task()
        {
            self.transactions.member_failed(transaction, self[executable].execution, self[executable].cause);
        }
        self.fail_if_member_failed(executable);
        self.end_transaction(executable)
    }

    fn end_transaction(&mut self, executable: ExecutableId) -> Result<(), Limit> {
        let Membership::Started(transaction) = self[executable].membership else { return Ok(()) };
        self.commit_or_roll_back(executable, transaction)
    }

    #[cold]
    fn commit_or_roll_back(&mut self, executable: ExecutableId, transaction: Transaction) -> Result<(), Limit> {
        self[executable].membership = Membership::Outside;
        let commits = !self[executable].attempt.reason.is_failure();
        let mut statements = 0;
        for connection in self.transactions.end(transaction) {
            let undone = self.with_database(executable, connection, |database, budget| {
                if commits {
                    database.commit(transaction);
                    return Ok(0);
                }
                database.roll_back(transaction, budget)
            })?;
            statements += undone.unwrap_or(0);
            self.wake_blocked(executable)?;
        }
        let member = self.transactions.first_failure(transaction).map(|(task, _)| task);
        self.note(executable, if commits { NoteKind::Committed } else { NoteKind::RolledBack { member, statements } })
            .map(drop)
    }
}
