//! Completion of keys and values.

use std::collections::HashSet;

use precedent_base::Span;
use precedent_document::keys::{KeyKind, Shape, scenario};
use precedent_document::limits;

use crate::completion::choices::{Choice, Choices, Completions};
use crate::completion::lexer::{Token, escape, unescape};
use crate::completion::names::{offer_words, plain};
use crate::completion::outline::{Id, Outline, Slot, alternatives};

/// What could be typed at a byte offset.
pub fn complete(text: &str, offset: usize) -> Option<Completions> {
    if text.len() > limits::DOCUMENT_BYTES {
        return None;
    }
    let offset = text.floor_char_boundary(offset);
    let outline = Outline::new(text, Some(offset));
    match outline.slot? {
        Slot::Key { object, member } => outline.complete_key(object, member, offset),
        Slot::Value(id) => outline.complete_value(id, outline.items[id].kind?, outline.items[id].value, offset),
        Slot::NewElement { list } => outline.complete_value(list, outline.element_kind(list)?, None, offset),
    }
}

/// The token under the cursor, if there is one.
struct Typing {
    /// From after an opening quote to after a closing one.
    span: Span,
    in_quotes: bool,
    choices: Choices,
}

impl Typing {
    fn new(source: &str, token: Option<Token>, offset: usize) -> Self {
        let start = token.map_or(offset, |token| token.inside().start);
        let raw = &source[start..offset];
        Self {
            span: Span::new(start, token.map_or(offset, |token| token.span.end)),
            in_quotes: token.is_some_and(Token::is_string),
            choices: Choices::new(&unescape(raw).unwrap_or(raw.into())),
        }
    }

    /// Writes out each choice that has only a label as a string.
    fn finish(self) -> Option<Completions> {
        let mut completions = self.choices.finish(self.span)?;
        for choice in completions.choices.iter_mut().filter(|choice| choice.before.is_empty()) {
            choice.before = format!("{}{}\"", if self.in_quotes { "" } else { "\"" }, escape(&choice.label));
        }
        Some(completions)
    }
}

/// What to write before and after the cursor to begin a value.
fn opening(kind: KeyKind) -> (&'static str, &'static str) {
    match kind {
        KeyKind::String
        | KeyKind::Text
        | KeyKind::Expression
        | KeyKind::Word(_)
        | KeyKind::OpenWord(_)
        | KeyKind::Name(_) => ("\"", "\""),
        KeyKind::List(KeyKind::Object(_)) => ("[{ ", " }]"),
        KeyKind::List(_) | KeyKind::Position => ("[", "]"),
        KeyKind::Object(_) | KeyKind::Map(..) | KeyKind::Patch => ("{ ", " }"),
        KeyKind::Either([first, ..]) => opening(*first),
        _ => ("", ""),
    }
}

impl Outline<'_> {
    fn complete_key(&self, object: Id, member: Option<Id>, offset: usize) -> Option<Completions> {
        let item = &self.items[object];
        let mut typing = Typing::new(self.source, member.and_then(|id| self.items[id].key), offset);
        let others = item.children.iter().filter(|&&id| Some(id) != member);
        let present: HashSet<_> = others.map(|&id| self.key(id)).collect();
        typing.choices.excluded = present.iter().map(ToString::to_string).collect();
        let shape = if item.kind == Some(KeyKind::Patch) {
            self.items[self.find(&self.key(object))?].shape
        } else {
            item.shape
        };
        match (shape, item.kind?) {
            (Some(shape), _) => {
                let taken = |name| {
                    let mut alternatives = shape.alternatives(name).peekable();
                    alternatives.peek().is_some() && present.contains(name)
                        || alternatives.any(|key| present.contains(key.name))
                };
                let is_patch = item.shape.is_none();
                let mut keys: Vec<_> = shape.keys().filter(|key| !taken(key.name)).collect();
                keys.sort_by_key(|key| key.required == is_patch);
                for key in keys {
                    let ssis = key.ssis.unwrap_or_default();
                    let detail = if ssis.eq_ignore_ascii_case(key.name) { "" } else { ssis };
                    let help =
                        || key.default.map_or(key.help.into(), |default| format!("{} Default: {default}.", key.help));
                    typing
                        .choices
                        .offer(&[key.name, key.ssis.unwrap_or(key.name)], &|| plain(key.name, detail, &help()));
                }
            }
            (None, KeyKind::Map(refers, _)) => self.offer_names(refers, object, &mut typing.choices),
            _ => return None,
        }
        let mut completions = typing.finish()?;
        if !member.is_some_and(|id| self.items[id].has_colon) {
            let comma = if self.source[completions.span.end..].trim_start().starts_with('"') { "," } else { "" };
            for choice in &mut completions.choices {
                let (open, close) = opening(value_kind(shape, item.kind, &choice.label));
                choice.before = format!("{}: {open}", choice.before);
                choice.after = format!("{close}{comma}");
            }
        }
        Some(completions)
    }

    fn complete_value(&self, at: Id, kind: KeyKind, token: Option<Token>, offset: usize) -> Option<Completions> {
        // The value may lie ahead of the cursor, with white space between.
        if token.is_some_and(|token| {
            !token.inside().contains(offset) || self.items[at].is_list() || self.items[at].is_object()
        }) {
            return None;
        }
        if let (KeyKind::Expression, Some(token)) = (kind, token) {
            return token.is_string().then(|| self.complete_expression(at, token, offset))?;
        }
        let mut typing = Typing::new(self.source, token, offset);
        let choices = &mut typing.choices;
        let bare = !typing.in_quotes;
        let literal = |choices: &mut Choices, word: &str| {
            choices.offer(&[word], &|| Choice { before: word.into(), ..plain(word, "", "") })
        };
        for kind in alternatives(kind) {
            match kind {
                KeyKind::Word(words) | KeyKind::OpenWord(words) => offer_words(words, choices),
                KeyKind::Name(refers) => self.offer_names(refers, at, choices),
                KeyKind::Boolean | KeyKind::Value if bare => {
                    ["true", "false"].iter().for_each(|word| literal(choices, word))
                }
                KeyKind::Null if bare => literal(choices, "null"),
                KeyKind::Object(shape) if token.is_none() => choices.offer(&[""], &|| new_object(shape)),
                _ => {}
            }
        }
        typing.finish()
    }
}

fn value_kind(shape: Option<Shape>, holder: Option<KeyKind>, key: &str) -> KeyKind {
    match (shape.and_then(|shape| shape.key(key)), holder) {
        (Some(key), _) => key.kind,
        (None, Some(KeyKind::Map(_, value))) => *value,
        _ => KeyKind::Value,
    }
}

/// An object with the keys that it needs, and the cursor at the first value.
fn new_object(shape: Shape) -> Choice {
    let needed =
        shape.keys().filter(|key| key.required || (shape == Shape::Scenario && key.name == scenario::NAME.name));
    let members: Vec<_> = needed.map(|key| format!("\"{}\": \"\"", key.name)).collect();
    let text = format!("{{ {} }}", members.join(", "));
    let (before, after) = text.split_at(text.find("\"\"").map_or(2, |at| at + 1));
    Choice { before: before.into(), after: after.into(), ..plain("{ … }", &format!("a new {}", shape.noun()), "") }
}
