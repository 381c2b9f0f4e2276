//! From the JSON tree to the types. Reading goes on past a mistake, so that all problems are found in one pass.

mod code;
mod constraints;
mod controls;
mod data_flows;
mod declarations;
mod edits;
mod expect;
mod fields;
mod headings;
mod hints;
mod inheritance;
mod kinds;
mod nodes;
mod outcomes;
mod patches;
mod scenario;
mod values;
mod view;

use std::collections::BTreeMap;
use std::rc::Rc;

pub(crate) use fields::Fields;
pub(crate) use inheritance::Resolved;
pub(crate) use nodes::Loaded;

use precedent_base::{MAX_PROBLEMS, Problem, Severity, Span};

use crate::json::{Json, Kind, Member};
use crate::keys::KeyKind;
use crate::suggest::{did_you_mean, one_of, quoted};
use crate::words::Enumerated;
use crate::{EventKind, Suggester, Text, Word, limits};

pub(crate) struct Reader<'a> {
    pub source: &'a str,
    problems: Vec<Problem>,
    /// How many problems there was no room for, by their severity and place.
    unlisted: BTreeMap<(Severity, Span), usize>,
    suggester: Suggester,
    /// A limit was passed, so the rest is left unread.
    pub refused: bool,
    /// In the expressions and scripts so far.
    code_words: usize,
}

impl<'a> Reader<'a> {
    pub fn new(source: &'a str) -> Self {
        Self {
            source,
            problems: Vec::new(),
            unlisted: BTreeMap::new(),
            suggester: Suggester::default(),
            refused: false,
            code_words: 0,
        }
    }

    pub fn report(&mut self, problem: Problem) {
        if self.problems.iter().any(|known| known.span == problem.span && known.message == problem.message) {
            return;
        }
        if self.problems.len() < MAX_PROBLEMS {
            return self.problems.push(problem);
        }
        let left_out = match self.problems.iter_mut().rfind(|known| known.severity == Severity::Warning) {
            Some(warning) if problem.severity == Severity::Error => std::mem::replace(warning, problem),
            _ => problem,
        };
        self.count_unlisted(&left_out);
    }

    fn count_unlisted(&mut self, problem: &Problem) {
        self.unlisted.insert((problem.severity, problem.span), problem.unlisted.max(1));
    }

    /// Counts an error without working out its message, once the list is full.
    fn count_error(&mut self, span: Span) {
        if self.problems.iter().all(|known| known.span != span) {
            self.unlisted.insert((Severity::Error, span), 1);
        }
    }

    pub fn error(&mut self, span: Span, message: impl Into<String>, hint: impl Into<Option<String>>) {
        self.report(Problem { hint: hint.into(), ..Problem::error(span, message) });
    }

    /// Reports a limit that was passed, and ends the reading.
    pub fn refuse(&mut self, span: Span, message: String) {
        if !std::mem::replace(&mut self.refused, true) {
            if self.problems.len() == MAX_PROBLEMS
                && let Some(last) = self.problems.pop()
            {
                self.count_unlisted(&last);
            }
            self.error(span, format!("{message}, which is the limit"), None);
        }
    }

    /// The problems so far, unless their list is full.
    pub fn all_problems(&self) -> Option<&[Problem]> {
        (self.problems.len() < MAX_PROBLEMS).then_some(&self.problems)
    }

    /// Whether a further error would go unlisted.
    pub fn is_full(&self) -> bool {
        self.problems.len() >= MAX_PROBLEMS && self.problems.iter().all(|known| known.severity == Severity::Error)
    }

    /// `value` and the warnings if there was no error, and otherwise all problems; both in the order of the text.
    pub fn finish<T>(mut self, value: Option<T>) -> Result<(T, Vec<Problem>), Vec<Problem>> {
        for severity in [Severity::Error, Severity::Warning] {
            let unlisted = || self.unlisted.iter().filter(|((other, _), _)| *other == severity);
            let count = unlisted().map(|(_, count)| count).sum();
            self.problems
                .extend(unlisted().next().map(|(&(_, first), _)| Problem::for_unlisted(first, severity, count)));
        }
        let problems = Problem::shortlist(self.problems);
        match value {
            Some(value) if Problem::count(&problems, Severity::Error) == 0 => Ok((value, problems)),
            _ => Err(problems),
        }
    }

    fn near<'w>(&mut self, word: &str, candidates: impl IntoIterator<Item = &'w str>) -> Option<String> {
        self.suggester.near(word, candidates).map(did_you_mean)
    }

    fn expected(&mut self, json: &Json, wanted: &str, hint: Option<&str>) {
        self.error(json.mark(), format!("expected {wanted}, but this is {}", json.noun()), hint.map(Into::into));
    }

    fn boolean(&mut self, json: &Json) -> Option<bool> {
        if let Kind::Boolean(value) = json.kind {
            return Some(value);
        }
        let in_quotes =
            json.as_str().is_some_and(|text| ["true", "false"].iter().any(|w| text.eq_ignore_ascii_case(w)));
        self.expected(json, "true or false", in_quotes.then_some("write it in lower case, without quotes"));
        None
    }

    fn number(&mut self, json: &Json, wanted: &str) -> Option<f64> {
        if let Kind::Number = json.kind {
            return self.source[json.span.range()].parse().ok();
        }
        let in_quotes = json.as_str().is_some_and(|text| text.parse::<f64>().is_ok());
        self.expected(json, wanted, in_quotes.then_some("write it without quotes"));
        None
    }

    fn integer(&mut self, json: &Json, min: i64, max: i64) -> Option<i64> {
        let number = self.number(json, "a whole number")?;
        if number.fract() == 0.0 && (min as f64..=max as f64).contains(&number) {
            return Some(number as i64);
        }
        let wanted = if min == max { min.to_string() } else { format!("a whole number from {min} to {max}") };
        self.error(
            json.span,
            format!("expected {wanted}, but this is {}", quoted(&self.source[json.span.range()])),
            None,
        );
        None
    }

    /// An integer in the range that the table of keys gives.
    fn integer_of(&mut self, json: &Json, kind: KeyKind) -> Option<i64> {
        let KeyKind::Integer { min, max } = kind else { unreachable!("the key is not an integer") };
        self.integer(json, min, max)
    }

    fn string(&mut self, json: &Json) -> Option<Text> {
        if let Kind::String(text) = &json.kind {
            return Some(Text::from_literal(self.source, json.span, text.clone()));
        }
        let scalar = matches!(json.kind, Kind::Number | Kind::Boolean(_));
        self.expected(json, "a string", scalar.then_some("put it in quotes"));
        None
    }

    /// A string or a list of lines.
    fn text(&mut self, json: &Json) -> Option<Text> {
        let Kind::List(items) = &json.kind else { return self.string(json) };
        let mut lines = Vec::with_capacity(items.len());
        for item in items.iter() {
            match item.as_str() {
                Some(line) => lines.push((item.span, line)),
                None => self.expected(item, "a line of text", None),
            }
        }
        Some(Text::from_lines(self.source, json.span, &lines))
    }

    fn key_text(&self, member: &Member) -> Text {
        Text::from_literal(self.source, member.key_span, member.key.clone())
    }

    fn list<'j>(&mut self, json: &'j Json) -> &'j [Json] {
        if let Kind::List(items) = &json.kind {
            return items;
        }
        self.expected(json, "a list", Some("put it in [ ]"));
        &[]
    }

    fn object<'j>(&mut self, json: &'j Json) -> Option<&'j Rc<[Member]>> {
        if let Kind::Object(members) = &json.kind {
            return Some(members);
        }
        self.expected(json, "an object", None);
        None
    }

    fn word<T: Enumerated>(&mut self, json: &Json) -> Option<T> {
        self.word_index(json, T::SPELLINGS).map(|index| T::VALUES[index])
    }

    fn word_index(&mut self, json: &Json, words: &[Word]) -> Option<usize> {
        match json.as_str() {
            Some(word) => self.spelling(word, json.span, words),
            None => {
                self.expected(json, &one_of(words.iter().map(|known| known.word)), None);
                None
            }
        }
    }

    fn spelling(&mut self, word: &str, span: Span, words: &[Word]) -> Option<usize> {
        let index = words.iter().position(|known| known.word.eq_ignore_ascii_case(word));
        if index.is_none() {
            let known = || words.iter().map(|known| known.word);
            let hint = hints::for_word(word, words).or_else(|| self.near(word, known()));
            let hint = hint.unwrap_or_else(|| format!("write {}", one_of(known())));
            let wanted = if words == EventKind::WORDS { "an event" } else { "a value that this key takes" };
            self.error(span, format!("{} is not {wanted}", quoted(word)), hint);
        }
        index
    }

    /// A name that is neither empty nor too long.
    fn name(&mut self, fields: &Fields, key: &'static str) -> Option<Text> {
        let name = self.optional_string(fields, key)?;
        if name.trim().is_empty() {
            self.error(name.span, format!("the {key} is empty"), None);
        } else if name.chars().nth(limits::NAME_CHARS).is_some() {
            let message = format!("the {key} has more than {} characters, which is the limit", limits::NAME_CHARS);
            self.error(name.span, message, None);
            return None;
        }
        Some(name)
    }
}
