//! Tree to text, and the edits between the source and that text.

use std::ops::Range;

use precedent_document::keys::{connection, executable};
use precedent_document::tasks::{execute_sql, script};
use precedent_types::gesture::TextEdit;

use super::Json;
use super::tree::{Entry, Extras, Group, Layout, Node, Token};
use super::trivia;

/// Something new is kept on one line up to this column.
const NEW_WIDTH: usize = 110;
/// A line that someone wrote is broken only when an addition takes it past this column.
const OLD_WIDTH: usize = 120;
/// The keys whose lists hold lines of text, which are written one to a line.
const TEXT_KEYS: [&str; 4] =
    [script::SCRIPT.name, execute_sql::SQL.name, connection::SETUP.name, executable::DESCRIPTION.name];

pub struct Written {
    pub text: String,
    /// The tokens that stayed: where each was in the source, and where it starts now.
    kept_tokens: Vec<(Range<usize>, usize)>,
    /// Where each object or list from the source started there, and where it starts now.
    pub origins: Vec<(usize, usize)>,
}

pub fn write(json: &Json) -> Written {
    let first_lead = json.root.entries().first().and_then(|entry| entry.lead.as_deref());
    let mut writer = Writer {
        written: Written {
            text: String::with_capacity(json.source.len()),
            kept_tokens: Vec::new(),
            origins: Vec::new(),
        },
        line_break: json.line_break(),
        step: first_lead.and_then(trivia::last_indent).filter(|step| !step.is_empty()).unwrap_or("  "),
        line_start: 0,
        in_line_comment: false,
        fits: false,
    };
    writer.space(&json.before);
    writer.node(&json.root, "");
    writer.space(&json.after);
    writer.written
}

struct Writer<'a> {
    written: Written,
    line_break: &'a str,
    /// One level of indentation.
    step: &'a str,
    line_start: usize,
    in_line_comment: bool,
    /// Whether a group around this point was found to fit on its line.
    fits: bool,
}

impl Writer<'_> {
    fn indent(&self) -> &str {
        trivia::indent_of(&self.written.text[self.line_start..])
    }

    fn column(&self) -> usize {
        self.written.text.len() - self.line_start
    }

    fn new_line(&mut self, indent: &str) {
        self.written.text.push_str(self.line_break);
        self.line_start = self.written.text.len();
        self.written.text.push_str(indent);
        self.in_line_comment = false;
    }

    /// Writes what must not end up inside a comment.
    fn code(&mut self, text: &str) {
        if self.in_line_comment {
            let indent = self.indent().to_owned();
            self.new_line(&indent);
        }
        self.written.text.push_str(text);
    }

    fn space(&mut self, text: &str) {
        if text.is_empty() {
            return;
        }
        if trivia::starts_line(text) {
            self.written.text.push_str(text);
        } else {
            self.code(text);
        }
        if let Some(last) = text.rfind('\n') {
            self.line_start = self.written.text.len() - (text.len() - last - 1);
        }
        self.in_line_comment = trivia::ends_in_line_comment(text);
    }

    /// Writes space from a group that was indented by `from` and is now indented by `to`.
    fn shifted(&mut self, text: &str, from: &str, to: &str) {
        if from == to || !text.contains('\n') {
            return self.space(text);
        }
        let mut lines = text.split('\n').map(|line| line.trim_end_matches('\r')).peekable();
        let mut shifted = lines.next().unwrap_or_default().to_owned();
        while let Some(line) = lines.next() {
            shifted.push_str(self.line_break);
            if !line.is_empty() || lines.peek().is_none() {
                shifted.push_str(to);
                shifted.push_str(line.strip_prefix(from).unwrap_or(line));
            }
        }
        self.space(&shifted);
    }

    fn token(&mut self, token: &Token) {
        self.code(&token.raw);
        // A list that was not parsed may have many lines.
        if let Some(last) = token.raw.rfind('\n') {
            self.line_start = self.written.text.len() - (token.raw.len() - last - 1);
        }
        if let Some(at) = token.at {
            self.written.kept_tokens.push((at..at + token.raw.len(), self.written.text.len() - token.raw.len()));
        }
    }

    fn node(&mut self, node: &Node, key: &str) {
        let group = match node {
            Node::Scalar(token) => return self.token(token),
            Node::Group(group) => group,
        };
        self.code("");
        self.written.origins.extend(group.origin.map(|origin| (origin, self.written.text.len())));
        let is_all_new = !group.entries.is_empty() && group.entries.iter().all(|entry| entry.lead.is_none());
        let layout = if is_all_new { None } else { group.layout.as_deref() };
        let outer_fits = self.fits;
        let is_open = !outer_fits && (layout.is_none() || was_one_line(group) && has_new_entry(group));
        if is_open {
            let (key, width) = if layout.is_some() { ("", OLD_WIDTH) } else { (key, NEW_WIDTH) };
            self.fits = flat_room(group, key, width.saturating_sub(self.column())).is_some();
        }
        self.code(if group.is_object { "{" } else { "[" });
        match layout {
            Some(layout) if self.fits || !is_open => self.as_it_was(group, layout),
            None if self.fits || group.entries.is_empty() && !node.has_comments() => self.flat(group),
            _ => self.one_to_a_line(group),
        }
        self.code(if group.is_object { "}" } else { "]" });
        self.fits = outer_fits;
    }

    fn flat(&mut self, group: &Group) {
        let padding = if group.is_object && !group.entries.is_empty() { " " } else { "" };
        for (index, entry) in group.entries.iter().enumerate() {
            self.code(if index == 0 { padding } else { ", " });
            self.member(entry);
        }
        self.code(padding);
    }

    fn one_to_a_line(&mut self, group: &Group) {
        let outer = self.indent().to_owned();
        let inner = outer.clone() + self.step;
        let (head, tail) = group.layout.as_ref().map_or(("", ""), |layout| (&layout.head, &layout.tail));
        self.space(head);
        for (index, entry) in group.entries.iter().enumerate() {
            self.new_line(&inner);
            let lead = entry.lead.as_deref().unwrap_or_default();
            for comment in trivia::comments(lead) {
                self.space(&lead[comment]);
                self.new_line(&inner);
            }
            self.entry(entry, index + 1 < group.entries.len());
        }
        let in_tail = trivia::comments(tail).map(|comment| &tail[comment]);
        for comment in group.last_comments.iter().map(String::as_str).chain(in_tail) {
            self.new_line(&inner);
            self.space(comment);
        }
        self.new_line(&outer);
    }

    fn as_it_was(&mut self, group: &Group, layout: &Layout) {
        let outer = self.indent().to_owned();
        let mut leads = group.entries.iter().filter_map(|entry| entry.lead.as_deref());
        let first_lead = leads.clone().next().unwrap_or_default();
        let shift =
            |indent: &str| indent.strip_prefix(&layout.indent).map_or(indent.to_owned(), |own| outer.clone() + own);
        let inner = leads.find_map(trivia::last_indent).map(shift);
        self.space(&layout.head);
        let mut follows_new_first = false;
        for (index, entry) in group.entries.iter().enumerate() {
            match (&entry.lead, &inner) {
                (Some(lead), _) if follows_new_first && lead.is_empty() => self.code(" "),
                (Some(lead), _) => self.shifted(lead, &layout.indent, &outer),
                (None, Some(inner)) if index > 0 || trivia::starts_line(first_lead) => self.new_line(inner),
                (None, _) if index == 0 && first_lead.is_empty() => {}
                (None, _) => self.space(" "),
            }
            follows_new_first = entry.lead.is_none();
            self.entry(entry, index + 1 < group.entries.len() || layout.trailing_comma);
        }
        for comment in &group.last_comments {
            if trivia::starts_line(&layout.tail) {
                self.new_line(&inner.clone().unwrap_or(outer.clone() + self.step));
            } else {
                self.code(" ");
            }
            self.space(comment);
        }
        self.shifted(&layout.tail, &layout.indent, &outer);
    }

    fn entry(&mut self, entry: &Entry, comma: bool) {
        let starts_line = self.column() == self.indent().len();
        let Extras { comments, gap, trail } = entry.extras();
        for comment in comments {
            let indent = self.indent().to_owned();
            self.space(comment);
            if starts_line { self.new_line(&indent) } else { self.code(" ") }
        }
        self.member(entry);
        self.space(gap);
        if comma {
            self.code(",");
        }
        self.space(trail);
    }

    fn member(&mut self, entry: &Entry) {
        if let Some(key) = &entry.key {
            self.token(key);
            self.space(&entry.colon);
        }
        self.node(&entry.value, entry.key());
    }
}

fn inner_group(entry: &Entry) -> Option<&Group> {
    match &entry.value {
        Node::Group(group) => Some(group),
        Node::Scalar(_) => None,
    }
}

fn has_new_entry(group: &Group) -> bool {
    group.layout.is_none()
        || group.entries.iter().any(|entry| entry.lead.is_none() || inner_group(entry).is_some_and(has_new_entry))
}

/// Whether what the source had of this group stood on one line.
fn was_one_line(group: &Group) -> bool {
    group.layout.as_ref().is_none_or(|layout| {
        !layout.tail.contains('\n')
            && group.entries.iter().all(|entry| {
                let value_was = || match &entry.value {
                    Node::Group(inner) => was_one_line(inner),
                    Node::Scalar(token) => !token.raw.contains('\n'),
                };
                entry.lead.as_ref().is_none_or(|lead| !lead.contains('\n') && value_was())
            })
    })
}

/// The room that is left after writing the group on one line, if it can be.
fn flat_room(group: &Group, key: &str, room: usize) -> Option<usize> {
    let is_text = !group.is_object && group.entries.len() > 1 && TEXT_KEYS.contains(&key);
    let needs_lines = |space: &str| space.contains(['/', '\n']);
    let in_layout = group.layout.as_ref().is_some_and(|layout| needs_lines(&layout.head) || needs_lines(&layout.tail));
    if is_text || in_layout || !group.last_comments.is_empty() {
        return None;
    }
    let mut room = room.checked_sub(if group.is_object { 3 } else { 1 })?;
    for entry in &group.entries {
        let Extras { comments, gap, trail } = entry.extras();
        let spaces = [entry.lead.as_deref().unwrap_or_default(), gap, trail];
        if !comments.is_empty() || spaces.into_iter().any(needs_lines) {
            return None;
        }
        room = room.checked_sub(entry.key.as_ref().map_or(2, |key| key.raw.len() + entry.colon.len() + 2))?;
        room = match &entry.value {
            Node::Scalar(token) => room.checked_sub(token.raw.len())?,
            Node::Group(inner) => flat_room(inner, entry.key(), room)? + 1,
        };
    }
    Some(room)
}

impl Written {
    /// This change followed by one that was made to its text.
    pub fn then(self, later: Self) -> Self {
        let follow = |(was, now): (Range<usize>, usize)| {
            let index = self.kept_tokens.binary_search_by_key(&was.start, |(_, start)| *start).ok()?;
            Some((self.kept_tokens[index].0.clone(), now))
        };
        Self {
            text: later.text,
            kept_tokens: later.kept_tokens.into_iter().filter_map(follow).collect(),
            origins: Vec::new(),
        }
    }

    /// One edit for each stretch between two tokens that stayed, where that stretch differs.
    pub fn edits(&self, source: &str) -> Vec<TextEdit> {
        let end = (source.len()..source.len(), self.text.len());
        let mut edits = Vec::new();
        let mut old = 0;
        let mut new = 0;
        for (was, now) in self.kept_tokens.iter().chain([&end]) {
            if was.start < old {
                continue;
            }
            edits.extend(difference(old, &source[old..was.start], &self.text[new..*now]));
            old = was.end;
            new = now + was.len();
        }
        edits
    }
}

fn difference(at: usize, old: &str, new: &str) -> Option<TextEdit> {
    if old == new {
        return None;
    }
    // An editor counts CRLF as one character, so an edit never splits it.
    let can_cut = |text: &str, at: usize| text.is_char_boundary(at) && !text[..at].ends_with('\r');
    let same_start = old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count();
    let start = (0..=same_start).rfind(|&at| can_cut(old, at)).unwrap_or(0);
    let old = &old[start..];
    let new = &new[start..];
    let same_end = old.bytes().rev().zip(new.bytes().rev()).take_while(|(a, b)| a == b).count();
    let end = (0..=same_end).rfind(|&n| can_cut(old, old.len() - n) && can_cut(new, new.len() - n)).unwrap_or(0);
    Some(TextEdit { from: at + start, to: at + start + old.len() - end, insert: new[..new.len() - end].to_owned() })
}
