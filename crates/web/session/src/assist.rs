//! Help while typing.

use precedent_base::TextIndex;
use precedent_protocol::assist::{Complete, Completions};

use crate::{Answer, Session, text};

impl Answer for Complete {
    fn answer(self, _: &mut Session) -> Result<Option<Completions>, String> {
        let index = TextIndex::new(&self.text);
        Ok(precedent_authoring::completion::complete(&self.text, index.to_byte(self.offset))
            .map(|found| completions(found, &index)))
    }
}

pub fn completions(found: precedent_authoring::completion::Completions, index: &TextIndex) -> Completions {
    Completions { span: text::span(found.span, index), choices: found.choices, is_cut: found.is_cut }
}
