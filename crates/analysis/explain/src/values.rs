//! Why a variable has its value.

use precedent_document::{NodeKind, Thing, VariableId};
use precedent_engine::trace::{EvaluationId, How, Kept, MASK, Read, StepId, Target, What, WriteId};
use precedent_types::why::Root;

use crate::index::between;
use crate::words::{code, listed, truth};
use crate::{Explanation, Fact, Why, rules};

const VALUE_CHARS: usize = 60;

impl Why {
    pub(crate) fn shown_value(&self, value: Option<&Kept>, hidden: bool) -> String {
        match value {
            _ if hidden => MASK.into(),
            Some(kept) => match kept.whole().and_then(|value| value.as_bool()) {
                Some(value) => truth(value).into(),
                None => code(&self.trace().sensitive().value(kept, VALUE_CHARS)),
            },
            None => "no value".into(),
        }
    }

    /// The references that an evaluation read, and did not only write.
    fn reads(&self, evaluation: EvaluationId) -> Vec<(usize, &Read)> {
        let expression = self.trace()[evaluation].formula.expression.as_ref();
        let all = self.trace().reads(evaluation).iter().enumerate();
        all.filter(|&(index, _)| expression.is_some_and(|expression| expression.reads(index))).collect()
    }

    fn name_read(&self, evaluation: EvaluationId, reference: usize, read: &Read) -> String {
        let written = &self.trace()[evaluation].formula.references()[reference];
        read.variable
            .map_or_else(|| code(&format!("System::{}", written.name)), |variable| self.variable_name(variable))
    }

    /// " (User::N was 3)", or nothing if the expression read no variable.
    pub(crate) fn values_seen(&self, evaluation: EvaluationId) -> String {
        // The value of a bare Boolean is the result, which the sentence gives.
        let formula = &self.trace()[evaluation].formula;
        let is_bare =
            formula.references().first().is_some_and(|only| only.spans[0].range().len() == formula.text.trim().len());
        if is_bare && self.truth_of(Some(evaluation)).is_some() {
            return String::new();
        }
        let seen = self.reads(evaluation).into_iter().map(|(reference, read)| {
            let value = self.shown_value(read.value.as_ref(), self.trace().sensitive().is_read(read));
            format!(
                "{} {} {value}",
                self.name_read(evaluation, reference, read),
                if read.value.is_some() { "was" } else { "had" }
            )
        });
        if seen.len() == 0 { String::new() } else { format!(" ({})", listed(seen)) }
    }

    /// Adds the values that an evaluation read as causes. `step` is the step that used the evaluation.
    pub(crate) fn because_of_reads(&self, out: &mut Explanation, evaluation: EvaluationId, step: StepId) {
        for (reference, read) in self.reads(evaluation) {
            out.because(self.source_of(read, step).unwrap_or(Fact::System { evaluation, reference, step }));
        }
    }

    fn source_of(&self, read: &Read, step: StepId) -> Option<Fact> {
        let value = read.variable.map(|variable| Fact::Value { variable, write: read.write, at: step.index() });
        value.or(read.write.map(Fact::Step))
    }

    pub(crate) fn system_value(&self, evaluation: EvaluationId, reference: usize, step: StepId) -> Explanation {
        let read = &self.trace().reads(evaluation)[reference];
        let mut out = self.after(self.trace().subject(step), step);
        let name = self.name_read(evaluation, reference, read);
        let value = self.shown_value(read.value.as_ref(), false);
        out.say(format!("{name} was {value}. SSIS supplies it.")).cite(rules::SYSTEM_VARIABLES).ends_at(Root::Input);
        out
    }

    pub(crate) fn value(&self, variable: VariableId, write: Option<StepId>, at: usize) -> Explanation {
        let mut out = match write.map(|step| (step, self.trace()[step].what)) {
            Some((step, What::Wrote(write))) => self.wrote(write, step),
            _ => self.starting_value(variable, at),
        };
        let since = write.map_or(0, |step| step.index() + 1);
        let ran = |node| {
            between(self.history.turns(node), since, at).iter().any(|&turn| {
            matches!(self.trace()[turn].what, What::Finished(by) if write.is_none_or(|write| self.trace().subject(write) != by))
        })
        };
        let mut stand_ins = self.index.would_write.get(&variable).into_iter().flatten().copied();
        if let Some(node) = stand_ins.find(|&node| ran(node)) {
            out.say(format!("The real {} would have set it since, but its work is not simulated.", self.name(node)));
            out.stand_ins.push(node);
        }
        out
    }

    fn starting_value(&self, variable: VariableId, at: usize) -> Explanation {
        let project = self.project();
        let scenario = &self.trace().scenario;
        let declared = &project[variable];
        let name = self.variable_name(variable);
        let mut out = Explanation::of(Thing::Variable(variable), None);
        if let Some(expression) = &declared.expression {
            out.say(format!("{name} has no value here. Its expression {} has not given one.", code(expression)));
            out.cite(rules::EXPRESSION_VARIABLE).ends_at(Root::Written);
            return out;
        }
        let shown =
            |value: &precedent_expr::Value| self.shown_value(Some(&Kept::Whole(value.clone())), declared.sensitive);
        let value = shown(scenario.value(project, variable));
        let designed = shown(&declared.value);
        if !scenario.variables.contains_key(&variable) {
            out.say(format!("{name} has its starting value, {value}.")).ends_at(Root::Written);
        } else if value == designed {
            out.say(format!("The scenario sets {name} to {value}.")).ends_at(Root::Input);
        } else {
            out.say(format!("The scenario sets {name} to {value}, in place of {designed}.")).ends_at(Root::Input);
        }
        if declared.is_parameter() {
            out.cite(rules::PARAMETER);
        }
        if let Some((owner, writer)) = self.shadowing_write(variable, at) {
            out.say(format!(
                "{writer} set another variable of this name, which {owner} declares and which hides this one."
            ));
            out.cite(rules::SHADOWS);
        }
        out
    }

    /// The owner and the writer of an inner variable of the same name.
    fn shadowing_write(&self, variable: VariableId, at: usize) -> Option<(String, String)> {
        let project = self.project();
        let outer = &self.project()[variable];
        let inner = project.subtree(outer.owner?).skip(1);
        inner.flat_map(|owner| project[owner].variables.iter().map(move |&id| (owner, id))).find_map(|(owner, id)| {
            let is_namesake =
                project[id].qualified_name() == outer.qualified_name() && project[id].expression.is_none();
            if !is_namesake {
                return None;
            }
            let write = between(self.history.writes(id), 0, at).last()?;
            Some((self.name(owner), self.name_of(self.trace().subject(*write))))
        })
    }

    fn say_what_it_overrode(&self, out: &mut Explanation, target: Target, step: StepId) {
        let trace = self.trace();
        let loading = self.trace().subject(step);
        out.ends_at(Root::Input);
        let Target::Variable(variable) = target else { return };
        let earlier = between(self.history.writes(variable), 0, step.index())
            .last()
            .filter(|&&write| trace.subject(write) == loading);
        match earlier.map(|&earlier| trace[earlier].what) {
            Some(What::Wrote(write)) => {
                let value = self.shown_value(trace[write].value.as_ref(), trace.sensitive().holds(variable));
                let from = if let How::Configured(source) = &trace[write].how {
                    format!(", from {}", self.masked(source))
                } else {
                    String::new()
                };
                out.say(format!("That came last, so it overrode {value}{from}.")).cite(rules::CONFIGURATION_ORDER);
            }
            _ => {
                let value = Kept::Whole(trace.scenario.value(self.project(), variable).clone());
                let whose =
                    if trace.scenario.variables.contains_key(&variable) { "the scenario's" } else { "the design" };
                out.say(format!(
                    "That overrode {whose} value, {}.",
                    self.shown_value(Some(&value), self.project()[variable].sensitive)
                ));
            }
        }
    }

    /// ", on line 3", if a script made the write.
    pub(crate) fn on_line(&self, write: WriteId) -> String {
        if let How::Script { line } = self.trace()[write].how { format!(", on line {line}") } else { String::new() }
    }

    pub(crate) fn wrote(&self, id: WriteId, step: StepId) -> Explanation {
        let trace = self.trace();
        let write = &self.trace()[id];
        let mut out = self.after(write.by, step);
        let name = match write.target {
            Target::Variable(variable) => {
                out.thing = Thing::Variable(variable);
                self.variable_name(variable)
            }
            Target::Propagate(_) => "System::Propagate".into(),
            Target::Cancel(_) => "System::Cancel".into(),
        };
        let writer = self.name_of(write.by);
        let record = &trace[write.by];
        let hidden = matches!(write.target, Target::Variable(variable) if trace.sensitive().holds(variable));
        let value = self.shown_value(write.value.as_ref(), hidden);
        let set = format!("{writer} set {name} to {value}");
        match &write.how {
            &How::Assignment(evaluation) => {
                out.say(format!(
                    "{set}, with {}{}.",
                    code(&trace[evaluation].formula.text),
                    self.values_seen(evaluation)
                ));
                out.cite(if self.is_loop(record.node) { rules::FOR_LOOP } else { rules::EXPRESSION_TASK });
                self.because_of_reads(&mut out, evaluation, step);
                out.because_of(record.started);
            }
            &How::Expression(evaluation) => {
                let expression = code(&trace[evaluation].formula.text);
                let seen = self.values_seen(evaluation);
                match &trace[evaluation].result {
                    Ok(_) => out.say(format!("{name} is {value}, from its expression {expression}{seen}.")),
                    Err(fault) => {
                        out.say(format!("{name} has no value. Its expression {expression}{seen} gave an error:"));
                        out.say(self.closing_quote(&fault.description))
                    }
                };
                self.because_of_reads(out.cite(rules::EXPRESSION_VARIABLE), evaluation, step);
                out.root = out.causes.is_empty().then_some(Root::Written);
            }
            How::Script { .. } => {
                out.say(format!("{set}{}.", self.on_line(id))).cite(rules::SCRIPT_VARIABLES);
                let answer = trace[step].cause.filter(|&cause| matches!(trace[cause].what, What::Answered(_)));
                out.because_of(answer).because_of(record.started);
            }
            How::Sql => {
                _ = out.say(format!("{set}, from the result of its SQL.")).cite(rules::SQL).because_of(record.started)
            }
            How::ExecutionValue => _ = out.say(format!("{set}, as its execution value.")).because_of(record.started),
            How::Checkpoint => {
                out.say(format!("{name} is {value}, restored from the checkpoint.")).cite(rules::RESUMING);
                out.because_of(self.resumption(write.by));
            }
            How::Configured(source) => {
                out.say(format!("{name} is {value}, from {}.", self.masked(source))).cite(rules::CONFIGURATION);
                self.say_what_it_overrode(&mut out, write.target, step);
            }
            How::Outcome => {
                out.say(format!("{set}, as it is told to in place of its work."))
                    .because_of(trace[step].cause)
                    .because_of(record.started);
            }
            How::Mapping(index) => {
                let has_columns =
                    matches!(&self.project()[record.node].kind, NodeKind::ForeachLoop(each) if each.mappings.len() > 1);
                let part = if has_columns { format!("index {index} of ") } else { String::new() };
                out.say(format!("{set}, from {part}its current item.")).cite(rules::FOREACH).because_of(record.started);
                self.note_stand_in(&mut out, write.by);
            }
            How::Binding(read) => {
                let from = read.variable.map_or("a system variable".into(), |variable| self.variable_name(variable));
                let caller = record.parent.unwrap_or(write.by);
                out.say(format!("{name} is {value}. {} passed it in, from {from}.", self.name_of(caller)));
                out.cite(rules::BINDING).causes.extend(self.source_of(read, step));
                out.because_of(trace[caller].started);
            }
        }
        out
    }
}
