//! The tree, and the ways to read it.

use std::borrow::Cow;

use serde_json::Value;

use super::trivia;

/// A JSON value that remembers how it was written.
#[derive(Clone, Debug)]
pub enum Node {
    /// A string, number, Boolean or null.
    Scalar(Token),
    /// An object or a list.
    Group(Group),
}

/// A key, string, number, Boolean or null.
#[derive(Clone, Debug)]
pub struct Token {
    pub(super) value: Value,
    pub(super) raw: Box<str>,
    /// Its offset in the source, while it is unchanged and has not moved.
    pub(super) at: Option<usize>,
}

/// An object or a list.
#[derive(Clone, Debug)]
pub struct Group {
    pub(super) is_object: bool,
    /// Its offset in the source. That stays its identity when it moves.
    pub(super) origin: Option<usize>,
    pub(super) entries: Vec<Entry>,
    /// Comments left behind by the last entries, to be written after those that remain.
    pub(super) last_comments: Vec<String>,
    /// How the group was laid out in the source. A new group has none, and is laid out when it is written.
    pub(super) layout: Option<Box<Layout>>,
}

#[derive(Clone, Debug)]
pub(super) struct Layout {
    /// The rest of the line after the opening bracket.
    pub head: String,
    /// What stands before the closing bracket.
    pub tail: String,
    /// The indentation of the line on which the group opened.
    pub indent: String,
    pub trailing_comma: bool,
}

/// A member of an object or an item of a list, written `lead key colon value gap , trail`.
#[derive(Clone, Debug)]
pub struct Entry {
    /// The white space and comments before the entry. A new entry has none, and is laid out like its neighbours.
    pub(super) lead: Option<String>,
    /// The key of an object's member. It is boxed, to keep the items of a long list small.
    pub(super) key: Option<Box<Token>>,
    pub(super) colon: String,
    /// The member's value, or the list's item.
    pub value: Node,
    /// It is boxed, and absent where it would be empty, to keep the items of a long list small.
    pub(super) extras: Option<Box<Extras>>,
}

/// The white space and comments that few entries have.
#[derive(Clone, Debug, Default)]
pub(super) struct Extras {
    /// Comments that came along from elsewhere, to be written above the entry.
    pub comments: Vec<String>,
    pub gap: String,
    pub trail: String,
}

impl Token {
    fn new(value: Value) -> Self {
        Self { raw: value.to_string().into(), value, at: None }
    }
}

impl From<Value> for Node {
    fn from(value: Value) -> Self {
        let (is_object, entries) = match value {
            Value::Object(members) => {
                (true, members.into_iter().map(|(key, value)| Entry::new(Some(&key), value.into())).collect())
            }
            Value::Array(items) => (false, items.into_iter().map(|item| Entry::new(None, item.into())).collect()),
            scalar => return Self::Scalar(Token::new(scalar)),
        };
        Self::Group(Group { is_object, origin: None, entries, last_comments: Vec::new(), layout: None })
    }
}

impl Entry {
    /// A member of an object if it has a key, and otherwise an item of a list.
    pub fn new(key: Option<&str>, value: Node) -> Self {
        Self {
            lead: None,
            key: key.map(|key| Token::new(key.into()).into()),
            colon: if key.is_some() { ": " } else { "" }.to_owned(),
            value,
            extras: None,
        }
    }

    pub(super) fn extras(&self) -> &Extras {
        static NONE: Extras = Extras { comments: Vec::new(), gap: String::new(), trail: String::new() };
        self.extras.as_deref().unwrap_or(&NONE)
    }

    /// The member's key, or the empty string for an item of a list.
    pub fn key(&self) -> &str {
        self.key.as_ref().and_then(|key| key.value.as_str()).unwrap_or_default()
    }

    /// Renames the member. Setting the key that it already has leaves its spelling alone.
    pub fn set_key(&mut self, key: &str) {
        if self.key() != key {
            self.key = Some(Token::new(key.into()).into());
        }
    }

    /// The comments around the value.
    pub(super) fn outer_comments(&self) -> Vec<String> {
        let lead = comments_of(self.lead.as_deref().unwrap_or_default());
        let Extras { comments, gap, trail } = self.extras();
        let rest = [&self.colon, gap, trail].into_iter().flat_map(|text| comments_of(text));
        lead.chain(comments.iter().cloned()).chain(rest).collect()
    }
}

pub(super) fn comments_of(text: &str) -> impl Iterator<Item = String> {
    trivia::comments(text).map(|comment| text[comment].to_owned())
}

/// A node of another kind than is asked for reads as empty.
impl Node {
    /// Whether it is written in braces.
    pub fn is_object(&self) -> bool {
        matches!(self, Self::Group(group) if group.is_object)
    }

    /// Whether it is written in square brackets.
    pub fn is_list(&self) -> bool {
        matches!(self, Self::Group(group) if !group.is_object)
    }

    /// Where this object or list started in the source; none if it is new.
    pub fn origin(&self) -> Option<usize> {
        match self {
            Self::Group(group) => group.origin,
            Self::Scalar(_) => None,
        }
    }

    /// Where this string, number, Boolean or null is written in the source, if it is unchanged.
    pub(crate) fn written_at(&self) -> Option<std::ops::Range<usize>> {
        let Self::Scalar(token) = self else { return None };
        token.at.map(|at| at..at + token.raw.len())
    }

    /// The members of an object or the items of a list, in the order of the text.
    pub fn entries(&self) -> &[Entry] {
        match self {
            Self::Group(group) => &group.entries,
            Self::Scalar(_) => &[],
        }
    }

    /// Like [`Self::entries`], for changing them in place.
    pub fn entries_mut(&mut self) -> &mut [Entry] {
        match self {
            Self::Group(group) => &mut group.entries,
            Self::Scalar(_) => &mut [],
        }
    }

    /// The values of the entries, without their keys.
    pub fn values(&self) -> impl Iterator<Item = &Node> {
        self.entries().iter().map(|entry| &entry.value)
    }

    pub(crate) fn values_mut(&mut self) -> impl Iterator<Item = &mut Node> {
        self.entries_mut().iter_mut().map(|entry| &mut entry.value)
    }

    /// The index among the entries of the member with this key.
    pub fn position(&self, key: &str) -> Option<usize> {
        self.entries().iter().position(|entry| entry.key.is_some() && entry.key() == key)
    }

    /// The value of the member with this key.
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.position(key).map(|index| &self.entries()[index].value)
    }

    pub(crate) fn get_mut(&mut self, key: &str) -> Option<&mut Node> {
        self.position(key).map(|index| &mut self.entries_mut()[index].value)
    }

    /// The entries of the list or object under this key.
    pub fn under(&self, key: &str) -> &[Entry] {
        self.get(key).map_or(&[], Self::entries)
    }

    pub(crate) fn under_mut(&mut self, key: &str) -> &mut [Entry] {
        self.get_mut(key).map_or(&mut [], Self::entries_mut)
    }

    /// The value, unless it is an object or a list.
    pub fn scalar(&self) -> Option<&Value> {
        match self {
            Self::Scalar(token) => Some(&token.value),
            Self::Group(_) => None,
        }
    }

    /// The number in its usual spelling, if it is one.
    pub fn number_text(&self) -> Option<Cow<'_, str>> {
        let Self::Scalar(Token { value: Value::Number(number), raw, .. }) = self else { return None };
        let usual = number.to_string();
        Some(if **raw == usual { Cow::Borrowed(raw) } else { Cow::Owned(usual) })
    }

    /// The text, if it is a string.
    pub fn as_str(&self) -> Option<&str> {
        self.scalar()?.as_str()
    }

    /// The string under this key.
    pub fn text(&self, key: &str) -> Option<&str> {
        self.get(key)?.as_str()
    }

    /// The plain JSON value, without comments or layout.
    pub fn to_value(&self) -> Value {
        match self {
            Self::Scalar(token) => token.value.clone(),
            Self::Group(group) if group.is_object => {
                group.entries.iter().map(|entry| (entry.key(), entry.value.to_value())).collect()
            }
            Self::Group(_) => self.values().map(Self::to_value).collect(),
        }
    }

    pub(crate) fn has_comments(&self) -> bool {
        let Self::Group(group) = self else { return false };
        !group.last_comments.is_empty()
            || group
                .layout
                .as_ref()
                .is_some_and(|layout| trivia::has_comment(&layout.head) || trivia::has_comment(&layout.tail))
            || group.entries.iter().any(|entry| !entry.outer_comments().is_empty() || entry.value.has_comments())
    }
}
