//! Moving the clock, and holding tasks to MaxConcurrentExecutables (rules 8 and 9).

use chrono::{Datelike, TimeDelta};
use precedent_document::keys::package;
use precedent_expr::DateTime;

use super::Runner;
use crate::Limit;
use crate::state::ids::{ExecutableId, InstanceId};
use crate::trace::{StepId, What};

const LAST_YEAR: i32 = 9999;

impl Runner<'_> {
    pub(super) fn next_due(&mut self) -> Result<Option<ExecutableId>, Limit> {
        if let Some(next_ms) = self.agenda.next_instant() {
            let now = self.date_at(next_ms).filter(|date| date.year() <= LAST_YEAR).ok_or(Limit::Calendar)?;
            self.agenda.advance_to(next_ms);
            self.variables.invalidate_expressions();
            self.begin_instant(next_ms, now);
            self.world.files.set_now(now);
        }
        Ok(self.agenda.take_due())
    }

    fn date_at(&self, ms: u64) -> Option<DateTime> {
        self.scenario.now.checked_add_signed(TimeDelta::try_milliseconds(ms.try_into().ok()?)?)
    }

    /// Wakes a child that has become ready, as soon as it has a permit if it needs one.
    pub(super) fn admit(&mut self, executable: ExecutableId, cause: StepId) -> Result<(), Limit> {
        let needs_permit = self.tree.node(executable).is_task() && !self.plan[self[executable].node].in_handler;
        if !needs_permit || self[executable].properties.disabled || self.halt_before(executable).is_some() {
            self.agenda.wake(executable);
            return Ok(());
        }
        let instance = self[executable].instance;
        self[instance].permits.request(executable);
        self.grant_permits(instance);
        if !self[executable].holds_permit {
            let execution = self[executable].execution;
            self.step(cause, What::Queued(execution))?;
        }
        Ok(())
    }

    pub(super) fn release_permit(&mut self, executable: ExecutableId) {
        if std::mem::take(&mut self[executable].holds_permit) {
            let instance = self[executable].instance;
            self[instance].permits.give_back();
            self.grant_permits(instance);
        }
    }

    /// After a halt, those that will never start must not keep their container open while they wait.
    pub(super) fn wake_halted(&mut self, instance: InstanceId) -> Result<(), Limit> {
        let requests = self[instance].permits.take_requests();
        self.budget.charge(requests.len() as u64)?;
        for executable in requests {
            match self.halt_before(executable) {
                Some(_) => self.agenda.wake(executable),
                None => self[instance].permits.request(executable),
            }
        }
        Ok(())
    }

    fn grant_permits(&mut self, instance: InstanceId) {
        while self[instance].permits.is_requested() {
            let capacity = self.capacity(instance);
            let Some(task) = self[instance].permits.grant(capacity) else { break };
            self[task].holds_permit = true;
            self.agenda.wake(task);
        }
    }

    fn capacity(&self, instance: InstanceId) -> u32 {
        let package = self[instance].package;
        let written = self.project[package].as_package().map_or(-1, |package| package.max_concurrent_executables);
        let maximum = self.tree.integer_property(
            self.tree.executable_in(instance, package),
            &package::MAX_CONCURRENT_EXECUTABLES,
            written.into(),
        );
        u32::try_from(maximum).unwrap_or(self.scenario.processors.saturating_add(2))
    }
}
