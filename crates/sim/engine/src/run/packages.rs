//! Starting a package that has loaded (rules 38 and 48).

use precedent_document::{NodeResult, keys};

use super::Runner;
use super::lifecycle::Next;
use crate::state::executables::Phase;
use crate::state::ids::ExecutableId;
use crate::trace::{How, Reason, Verdict};
use crate::{Limit, Message, checkpoints, configurations};

impl Runner<'_> {
    pub(super) fn start_package(&mut self, package: ExecutableId) -> Result<Next, Limit> {
        let id = self[package].node;
        let instance = self[package].instance;
        for (parameter, value, from) in std::mem::take(&mut self[instance].bindings) {
            let cell = self.tree.cell_in(instance, parameter);
            let unknown = from.variable.and_then(|from| self.unknown_in_callers(package, from));
            self.store(package, cell, value, How::Binding(from))?;
            self[cell].unknown = unknown;
        }
        let configuring = configurations::configure(&mut self.runtime, package, &self.launch)?;
        checkpoints::read_checkpoint(self, package)?;
        self.mark_parameters_unknown(package)?;
        for node in self.project.subtree(id) {
            let executable = self.tree.executable_in(instance, node);
            self.tree.reset_flags(executable);
            self.read_disable(package, executable)?;
            // OnPreExecute needs these before a delayed validation would apply them (rule 49).
            self.apply_ahead(
                package,
                executable,
                &[keys::executable::DISABLE_EVENT_HANDLERS.name, keys::executable::TRANSACTION_OPTION.name],
            )?;
        }
        self.refresh_for_display(package, instance);
        if self[package].properties.disabled && self.trace.refusal.is_none() {
            self.refresh_final_values(instance)?;
            return self.skip(package);
        }
        self.start(package)?;
        configuring.stand_ins.iter().try_for_each(|reason| self.note_stand_in(package, reason))?;
        self.post_early(package, package, Vec::new(), configuring.warnings)?;
        self.launch.warned = false;
        if self.trace.refusal.is_some() {
            return Ok(Next::Now(Phase::Validated));
        }
        let unreadable = self[instance].checkpoint.replace_fault(None);
        let unreadable = self.checkpoint_fault_unless_absent(package, unreadable)?;
        if let Some(refusal) = self.missing_parameter(package).or(unreadable) {
            self.post_early(package, package, vec![refusal], Vec::new())?;
        } else {
            self.validate_early(package)?;
        }
        Ok(Next::Now(Phase::Validated))
    }

    /// The error for a required parameter of the entry package that has no value. A child's task checks the child's.
    fn missing_parameter(&self, package: ExecutableId) -> Option<Message> {
        let instance = self[package].instance;
        if !self.tree.is_entry(package) {
            return None;
        }
        let mut parameters = self.project.parameters.iter().chain(&self.tree.node(package).variables);
        let missing =
            parameters.find(|&&id| self.lacks_value(id) && self[self.tree.cell_in(instance, id)].write.is_none());
        let parameter = &self.project[*missing?];
        Some(Message::required_parameter(parameter.qualified_name()).at(parameter.span))
    }

    pub(super) fn after_early_validation(&mut self, package: ExecutableId) -> Result<Next, Limit> {
        let options = if self.tree.is_entry(package) { self.launch.options() } else { None };
        let only_validates = options.is_some_and(|options| options.validate);
        let is_strict = options.is_some_and(|options| options.warn_as_error);
        let (result, reason) = match self[package].attempt.first_error {
            Some(error) => {
                self[package].cause = error;
                (NodeResult::Failure, Reason::Invalid)
            }
            None if self.trace.refusal.is_some() || is_strict && self.launch.warned => {
                (NodeResult::Failure, Reason::CommandLine)
            }
            None if only_validates => (NodeResult::Success, Reason::Succeeded),
            None => return self.announce(package),
        };
        self.finish_with(package, Verdict { result, reason, forced: false })
    }

    /// Unless dtexec was told to resume, a checkpoint file that cannot be read is the real machine's.
    fn checkpoint_fault_unless_absent(
        &mut self,
        package: ExecutableId,
        fault: Option<Message>,
    ) -> Result<Option<Message>, Limit> {
        if fault.is_none()
            || !self.project.imported
            || self.launch.options().is_some_and(|options| !options.changes.is_empty())
        {
            return Ok(fault);
        }
        let reason = "Its checkpoint file is not on the simulated machine, so it starts from the top.";
        self.assume_and_stand_in(package, reason)?;
        Ok(None)
    }
}
