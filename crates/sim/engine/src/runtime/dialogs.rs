//! Message boxes, and the scenario's answers to those that ask.

use std::rc::Rc;

use precedent_document::{Answer, Button};

use super::{Progress, Runtime};
use crate::Limit;
use crate::recorder::bytes;
use crate::state::ids::ExecutableId;
use crate::trace::{Dialog, DialogId, Icon, What};

pub(crate) struct Prompt {
    pub title: Rc<str>,
    pub text: Rc<str>,
    pub buttons: &'static [Button],
    pub icon: Icon,
    /// Whether it holds its task until it is answered. Otherwise it closes itself.
    pub waits: bool,
}

impl Runtime<'_> {
    /// Shows a message box. When the task is next resumed, `take_answer` has the button.
    pub(crate) fn show(
        &mut self,
        task: ExecutableId,
        Prompt { title, text, buttons, icon, waits }: Prompt,
    ) -> Result<Progress, Limit> {
        self.charge_trace(bytes::DIALOG + title.len() + text.len())?;
        let path = &self.tree.node(task).path;
        self.usage.count_reported(path.len() + title.len() + text.len())?;
        let asked = self.questions.entry(self.evaluator.tree[task].node).or_default();
        let question = waits.then_some(*asked);
        *asked += u32::from(question.is_some());

        let id = DialogId::at(self.trace.dialogs.len());
        let shown = self.step_of(task, What::Shown(id))?;
        let execution = self[task].execution;
        self.trace.dialogs.push(Dialog { task: execution, title, text, buttons, icon, question, shown, answer: None });
        self[task].dialog = Some(id);
        Ok(match self.answer_to(id) {
            _ if question.is_none() => Progress::Continue,
            Some(answer) if answer.at_ms > self.agenda.now_ms() => Progress::Sleep(answer.at_ms - self.agenda.now_ms()),
            Some(_) => Progress::Continue,
            None => Progress::Wait,
        })
    }

    /// The button that closed the task's latest message box.
    pub(crate) fn take_answer(&mut self, task: ExecutableId) -> Result<Option<Button>, Limit> {
        let Some(id) = self[task].dialog.take() else { return Ok(None) };
        let Some(Answer { button, .. }) = self.answer_to(id) else {
            return Ok(self.trace[id].buttons.first().copied());
        };
        let shown = self.trace[id].shown;
        let answered = self.step(shown, What::Answered(id))?;
        self.trace[id].answer = Some((button, answered));
        self[task].cause = answered;
        Ok(Some(button))
    }

    /// An answer that is none of the box's buttons leaves the question open.
    fn answer_to(&self, id: DialogId) -> Option<Answer> {
        let dialog = &self.trace[id];
        let answers = self.scenario.answers.get(&self.trace[dialog.task].node)?;
        answers.for_question(dialog.question? as usize).filter(|answer| dialog.buttons.contains(&answer.button))
    }
}
