//! Text to tree, keeping everything between the tokens.

use std::ops::Range;

use jsonc_parser::ast::{ObjectPropName, Value as Ast};
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, parse_to_ast};
use precedent_document::{JSON_DIALECT, check_limits};
use serde_json::Value;

use super::Json;
use super::tree::{Entry, Extras, Group, Layout, Node, Token};
use super::trivia;

impl<'a> Json<'a> {
    /// Parses JSON with comments. Returns `None` if the text is not JSON, or is past a limit.
    pub fn parse(source: &'a str) -> Option<Self> {
        Self::parse_around(source, &[])
    }

    /// Parses all but the values at `skipped`, which are in order and apart. Each becomes one scalar, which is written
    /// back as it was.
    pub(crate) fn parse_around(source: &'a str, skipped: &[Range<usize>]) -> Option<Self> {
        let mut parsed = String::new();
        let mut stretches = vec![(0, 0)];
        let mut next = 0;
        for value in skipped {
            parsed.extend([&source[next..value.start], "0"]);
            next = value.end;
            stretches.push((parsed.len(), next));
        }
        parsed.push_str(&source[next..]);
        check_limits(&parsed).ok()?;
        let ast = parse_to_ast(&parsed, &CollectOptions::default(), &JSON_DIALECT).ok()?.value?;
        let before = &source[..ast.start()];
        let indent = trivia::last_indent(before).unwrap_or(trivia::indent_of(before));
        let mut parser = Parser { source, stretches, indent };
        let root = parser.node(&ast);
        Some(Self { source, before: before.to_owned(), root, after: source[parser.place(&ast).end..].to_owned() })
    }
}

impl Node {
    /// Parses only the value at `place`. Its offsets are those of all of `source`.
    pub fn parse_at(source: &str, place: Range<usize>) -> Option<Self> {
        let parsed = &source[place.clone()];
        check_limits(parsed).ok()?;
        let ast = parse_to_ast(parsed, &CollectOptions::default(), &JSON_DIALECT).ok()?.value?;
        Some(Parser { source, stretches: vec![(0, place.start)], indent: "" }.node(&ast))
    }
}

struct Parser<'a> {
    source: &'a str,
    /// For each stretch that the parsed text has from the source, where it starts in the one and in the other.
    stretches: Vec<(usize, usize)>,
    /// The indentation of the line being read.
    indent: &'a str,
}

impl<'a> Parser<'a> {
    /// Where a part of the parsed text is in the source.
    fn place(&self, ast: &dyn Ranged) -> Range<usize> {
        let in_source = |offset: usize| {
            let (parsed, source) = self.stretches[self.stretches.partition_point(|&(start, _)| start <= offset) - 1];
            source + offset - parsed
        };
        in_source(ast.start())..in_source(ast.end())
    }

    fn node(&mut self, ast: &Ast) -> Node {
        let value = match ast {
            Ast::Object(object) => {
                let entries = object.properties.iter().map(|property| (Some(&property.name), &property.value));
                return self.group(ast, &entries.collect::<Vec<_>>());
            }
            Ast::Array(array) => {
                return self.group(ast, &array.elements.iter().map(|item| (None, item)).collect::<Vec<_>>());
            }
            Ast::StringLit(text) => Value::from(&*text.value),
            Ast::NumberLit(number) => number.value.parse().map_or(Value::Null, Value::Number),
            Ast::BooleanLit(boolean) => boolean.value.into(),
            Ast::NullKeyword(_) => Value::Null,
        };
        Node::Scalar(self.token(ast, value))
    }

    fn token(&mut self, ast: &dyn Ranged, value: Value) -> Token {
        let Range { start, end } = self.place(ast);
        Token { value, raw: self.between(start, end).into(), at: Some(start) }
    }

    fn between(&mut self, from: usize, to: usize) -> &'a str {
        let text = &self.source[from..to];
        self.indent = trivia::last_indent(text).unwrap_or(self.indent);
        text
    }

    fn group(&mut self, ast: &Ast, items: &[(Option<&ObjectPropName>, &Ast)]) -> Node {
        let place = self.place(ast);
        let start_of = |parser: &Self, index: usize| match items.get(index) {
            Some((Some(name), _)) => parser.place(*name).start,
            Some((None, value)) => parser.place(*value).start,
            None => place.end - 1,
        };
        let indent = self.indent.to_owned();
        let (head, mut lead) = trivia::split_line(self.between(place.start + 1, start_of(self, 0)));
        let mut entries = Vec::with_capacity(items.len());
        let mut trailing_comma = false;
        for (index, (name, value)) in items.iter().enumerate() {
            let key = name.map(|name| self.token(name, name.as_str().into()).into());
            let colon = name.map_or("", |name| self.between(self.place(name).end, self.place(*value).start));
            let node = self.node(value);
            let after = self.between(self.place(*value).end, start_of(self, index + 1));
            let comma = trivia::find(after, ',');
            trailing_comma = comma.is_some();
            let (gap, rest) = comma.map_or(("", after), |comma| (&after[..comma], &after[comma + 1..]));
            let (trail, next) = trivia::split_line(rest);
            let extras = Extras { comments: Vec::new(), gap: gap.to_owned(), trail: trail.to_owned() };
            let extras = (!gap.is_empty() || !trail.is_empty()).then(|| Box::new(extras));
            entries.push(Entry { lead: Some(lead.to_owned()), key, colon: colon.to_owned(), value: node, extras });
            lead = next;
        }

        let layout = Layout { head: head.to_owned(), tail: lead.to_owned(), indent, trailing_comma };
        Node::Group(Group {
            is_object: matches!(ast, Ast::Object(_)),
            origin: Some(place.start),
            entries,
            last_comments: Vec::new(),
            layout: Some(Box::new(layout)),
        })
    }
}
