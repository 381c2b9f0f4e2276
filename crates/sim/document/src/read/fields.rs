//! One JSON object, read against the table of keys.

use std::rc::Rc;

use precedent_base::Span;

use super::{Reader, hints};
use crate::Text;
use crate::json::{Json, Kind, Member};
use crate::keys::{Key, KeyKind, Role, Shape, executable};
use crate::suggest::quoted;
use crate::words::Enumerated;

#[derive(Clone, Debug)]
pub(crate) struct Fields {
    pub shape: Shape,
    pub span: Span,
    pub members: Rc<[Member]>,
}

impl Fields {
    pub fn member(&self, key: &str) -> Option<&Member> {
        self.members.iter().find(|member| &*member.key == key)
    }

    pub fn get(&self, key: &str) -> Option<&Json> {
        self.member(key).map(|member| &member.value)
    }

    /// The opening brace.
    pub fn mark(&self) -> Span {
        Span::new(self.span.start, self.span.start + 1)
    }

    fn key(&self, name: &str) -> &'static Key {
        self.shape.key(name).expect("only keys of the shape are read")
    }
}

impl Reader<'_> {
    /// Checks the object's keys. Its `type`, if it has one, picks among the variants of `shape`.
    pub fn fields(&mut self, json: &Json, shape: Shape) -> Option<Fields> {
        let Kind::Object(members) = &json.kind else {
            self.expected(json, "an object", hints::for_object(shape));
            return None;
        };
        Some(self.check_keys(json.span, members.clone(), shape))
    }

    pub(super) fn check_keys(&mut self, span: Span, members: Rc<[Member]>, shape: Shape) -> Fields {
        let mut fields = Fields { shape, span, members };
        let typed = self.settle_type(&mut fields);
        for member in fields.members.iter().filter(|member| fields.shape.key(&member.key).is_none()) {
            // With no usable type, a key of any type is accepted.
            if typed || !shape.variants().iter().any(|variant| variant.key(&member.key).is_some()) {
                self.unknown_key(member, fields.shape);
            }
        }
        for key in fields.shape.keys().filter(|key| key.required && (typed || key.name == executable::TYPE.name)) {
            if fields.get(key.name).is_none() {
                let hint = hints::for_missing(shape, key.name);
                self.error(fields.mark(), format!("this {} needs `{}`", shape.noun(), key.name), hint);
            }
        }
        for alternative in fields.shape.keys().filter(|key| key.instead_of.is_some() && fields.get(key.name).is_some())
        {
            let is_in_group =
                |member: &&Member| fields.shape.key(&member.key).is_some_and(|key| key.group() == alternative.group());
            let mut given = fields.members.iter().filter(is_in_group);
            if let (Some(first), Some(second)) = (given.next(), given.next()) {
                let message = format!("`{}` and `{}` are alternatives", first.key, second.key);
                self.error(second.key_span, message, "keep one of the two".to_owned());
            }
        }
        fields
    }

    /// False if the shape depends on a `type` that is missing or wrong.
    fn settle_type(&mut self, fields: &mut Fields) -> bool {
        if !matches!(
            fields.shape,
            Shape::Executable(_) | Shape::Configuration(_) | Shape::Connection(_) | Shape::Enumerator(_)
        ) {
            return true;
        }
        let key = fields.key(executable::TYPE.name);
        let Some(json) = fields.get(executable::TYPE.name) else { return !key.required };
        let shape = match key.kind {
            KeyKind::Word(words) => {
                self.word_index(json, words).and_then(|index| fields.shape.with_type(words[index].word))
            }
            _ => self.string(json).and_then(|word| fields.shape.with_type(&word)),
        };
        fields.shape = shape.unwrap_or(fields.shape);
        shape.is_some()
    }

    pub(super) fn unknown_key(&mut self, member: &Member, shape: Shape) {
        if self.is_full() {
            self.count_error(member.key_span);
            return;
        }
        let owner = match shape.type_word() {
            Some(word) => format!("{} of type `{word}`", shape.noun()),
            None => shape.noun().to_owned(),
        };
        let hint = hints::for_key(shape, &member.key).or_else(|| {
            let names = || shape.keys().map(|key| key.name);
            self.near(&member.key, names()).or_else(|| {
                let (_, nearest) = self.suggester.nearest(&member.key, &mut names())?;
                Some(format!("the nearest key is `{nearest}`"))
            })
        });
        self.error(member.key_span, format!("{} is not a key of this {owner}", quoted(&member.key)), hint);
    }

    pub(super) fn flag(&mut self, fields: &Fields, key: &str) -> bool {
        let given = fields.get(key).and_then(|json| self.boolean(json));
        given.unwrap_or_else(|| fields.key(key).default == Some("true"))
    }

    pub(super) fn optional_integer(&mut self, fields: &Fields, key: &str) -> Option<i64> {
        self.integer_of(fields.get(key)?, fields.key(key).kind)
    }

    pub(crate) fn integer_or_default(&mut self, fields: &Fields, key: &str) -> i64 {
        self.optional_integer(fields, key).or_else(|| fields.key(key).default?.parse().ok()).unwrap_or(0)
    }

    pub(super) fn optional_word<T: Enumerated>(&mut self, fields: &Fields, key: &str) -> Option<T> {
        self.word(fields.get(key)?)
    }

    pub(super) fn word_or_default<T: Enumerated>(&mut self, fields: &Fields, key: &str) -> T {
        self.optional_word(fields, key).unwrap_or_default()
    }

    /// A string, or a list of lines where the key takes one.
    pub(crate) fn optional_string(&mut self, fields: &Fields, key: &str) -> Option<Text> {
        let json = fields.get(key)?;
        match fields.key(key).kind {
            KeyKind::Expression => self.text(json).inspect(|expression| self.count_expression(expression)),
            KeyKind::Text if fields.key(key).role == Role::Script => {
                self.text(json).inspect(|script| self.count_script(script))
            }
            KeyKind::Text => self.text(json),
            _ => self.string(json),
        }
    }

    /// When it is absent, its place is the object's opening brace.
    pub(crate) fn string_or_default(&mut self, fields: &Fields, key: &str) -> Text {
        let default = || Text::standing_at(fields.mark(), fields.key(key).default.unwrap_or_default());
        self.optional_string(fields, key).unwrap_or_else(default)
    }

    pub(crate) fn items<'j>(&mut self, fields: &'j Fields, key: &str) -> &'j [Json] {
        let Some(json) = fields.get(key) else { return &[] };
        if let Kind::Object(_) = json.kind
            && let Some(hint) = hints::for_list(key)
        {
            self.expected(json, "a list", Some(hint));
            return &[];
        }
        self.list(json)
    }

    pub(super) fn entries<'j>(&mut self, fields: &'j Fields, key: &str) -> &'j [Member] {
        let Some(json) = fields.get(key) else { return &[] };
        if !matches!(json.kind, Kind::Object(_)) {
            self.expected(json, "an object", hints::for_map(key));
        }
        json.members()
    }

    /// An object whose values are strings, or lists of lines where the key takes them.
    pub(super) fn pairs(&mut self, fields: &Fields, key: &str) -> Vec<(Text, Text)> {
        let entries = self.entries(fields, key);
        let lines =
            !entries.is_empty() && matches!(fields.key(key).kind, KeyKind::Map(_, KeyKind::Text | KeyKind::Expression));
        let mut pairs = Vec::new();
        for entry in entries {
            let value = if lines { self.text(&entry.value) } else { self.string(&entry.value) };
            pairs.extend(value.map(|value| (self.key_text(entry), value)));
        }
        pairs
    }
}
