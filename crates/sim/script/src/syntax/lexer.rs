//! Tokens of both languages. Any text has tokens: what is wrong becomes a `Bad` one, which the parser reports.

use std::sync::LazyLock;

use precedent_base::Span;

use crate::Language;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Name,
    Keyword,
    Number,
    /// A string literal, with its quotes and prefix.
    String,
    Char,
    Date,
    Symbol,
    /// The end of a line, which is a token only in VB.
    LineEnd,
    Comment,
    Directive,
    /// The `$"` that opens an interpolated string. Text and holes, which are the parts in braces, follow up to the
    /// closing quote.
    TemplateStart,
    TemplateText,
    HoleStart,
    HoleFormat,
    HoleEnd,
    TemplateEnd,
    Bad(LexError),
    End,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LexError {
    OpenString,
    OpenComment,
    Character,
}

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub span: Span,
}

const CSHARP_KEYWORDS: &str = "abstract as base bool break byte case catch char checked class const continue decimal \
    default delegate do double else enum event explicit extern false finally fixed float for foreach goto if implicit \
    in int interface internal is lock long namespace new null object operator out override params private protected \
    public readonly ref return sbyte sealed short sizeof stackalloc static string struct switch this throw true try \
    typeof uint ulong unchecked unsafe ushort using virtual void volatile while";

const VB_KEYWORDS: &str = "AddHandler AddressOf And AndAlso As Boolean ByRef Byte ByVal Call Case Catch CBool CByte \
    CChar CDate CDbl CDec Char CInt Class CLng CObj Const Continue CSByte CShort CSng CStr CType CUInt CULng CUShort \
    Date Decimal Declare Delegate Dim DirectCast Do Double Each Else ElseIf End EndIf Enum Erase Error Event Exit False \
    Finally For Friend Function GetType GoTo Handles If Implements Imports In Inherits Integer Interface Is IsNot Like \
    Long Loop Me Mod Module MyBase MyClass Namespace New Next Not Nothing NotInheritable Object Of On Operator Option \
    Optional Or OrElse Overloads Overridable Overrides ParamArray Partial Private Property Protected Public RaiseEvent \
    ReadOnly ReDim RemoveHandler Resume Return SByte Select Shadows Shared Short Single Static Step Stop String \
    Structure Sub SyncLock Then Throw To True Try TryCast TypeOf UInteger ULong UShort Using When While With \
    WithEvents Xor";

const CSHARP_SYMBOLS: &str = "<<= ??= => == != <= >= && || ++ -- += -= *= /= %= &= |= ^= << ?? ::";
const VB_SYMBOLS: &str = "<<= >>= <> <= >= := += -= *= /= \\= ^= &= << >>";

/// Whether `word` is in a list separated by spaces.
pub fn listed(list: &str, word: &str, language: Language) -> bool {
    list.split_ascii_whitespace().any(|entry| language.same_name(entry, word))
}

fn is_keyword(word: &str, language: Language) -> bool {
    // Every name is looked up, so the lists are split only once.
    static CSHARP: LazyLock<Vec<&str>> = LazyLock::new(|| CSHARP_KEYWORDS.split(' ').collect());
    static VB: LazyLock<Vec<&str>> = LazyLock::new(|| VB_KEYWORDS.split(' ').collect());
    let keywords = if language == Language::Vb { &VB } else { &CSHARP };
    keywords.iter().any(|keyword| language.same_name(keyword, word))
}

/// VB takes the curly quotes that blogs put into listings.
pub fn is_quote(c: char, language: Language) -> bool {
    c == '"' || language == Language::Vb && matches!(c, '“' | '”')
}

struct Template {
    verbatim: bool,
    /// The brackets open inside the current hole, or none between holes.
    hole: Option<usize>,
}

struct Lexer<'a> {
    language: Language,
    rest: &'a str,
    templates: Vec<Template>,
    line_is_blank: bool,
}

pub fn tokens(language: Language, source: &str) -> Vec<Token<'_>> {
    let mut lexer = Lexer { language, rest: source, templates: Vec::new(), line_is_blank: true };
    let mut tokens = Vec::new();
    loop {
        let in_text = lexer.templates.last().is_some_and(|template| template.hole.is_none());
        if !in_text {
            lexer.skip_space();
        }
        let start = source.len() - lexer.rest.len();
        let kind = match lexer.rest.chars().next() {
            None => Kind::End,
            Some(first) if in_text => lexer.template_part(first),
            Some(first) => lexer.token(first),
        };
        let span = Span { start, end: source.len() - lexer.rest.len() };
        tokens.push(Token { kind, text: &source[span.range()], span });
        lexer.line_is_blank = kind == Kind::LineEnd;
        if kind == Kind::End {
            return tokens;
        }
    }
}

impl<'a> Lexer<'a> {
    fn vb(&self) -> bool {
        self.language == Language::Vb
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn next(&mut self) -> Option<char> {
        let mut chars = self.rest.chars();
        let first = chars.next();
        self.rest = chars.as_str();
        first
    }

    fn take_while(&mut self, keep: fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(|c| !keep(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn rest_of_line(&mut self, kind: Kind) -> Kind {
        self.take_while(|c| c != '\n' && c != '\r');
        kind
    }

    fn skip_space(&mut self) {
        loop {
            self.take_while(|c| (c.is_whitespace() || c == '\u{feff}') && c != '\n' && c != '\r');
            if self.vb() || !(self.eat("\n") || self.eat("\r")) {
                return;
            }
            self.line_is_blank = true;
        }
    }

    fn token(&mut self, first: char) -> Kind {
        let vb = self.vb();
        let second = self.rest[first.len_utf8()..].chars().next().unwrap_or(' ');
        if let Some(kind) = self.hole_edge(first) {
            return kind;
        }
        match first {
            '\r' | '\n' => {
                self.eat("\r");
                self.eat("\n");
                Kind::LineEnd
            }
            '\'' | '‘' | '’' if vb => self.rest_of_line(Kind::Comment),
            '/' if !vb && second == '/' => self.rest_of_line(Kind::Comment),
            '/' if !vb && second == '*' => {
                let end = self.rest[2..].split_once("*/");
                self.rest = end.map_or("", |(_, rest)| rest);
                end.map_or(Kind::Bad(LexError::OpenComment), |_| Kind::Comment)
            }
            '#' if vb && self.date() => Kind::Date,
            '#' if self.line_is_blank => self.rest_of_line(Kind::Directive),
            '\'' => self.quoted('\'', false, Kind::Char),
            _ if is_quote(first, self.language) => self.quoted('"', vb, Kind::String),
            '$' | '@' if self.template_start() => Kind::TemplateStart,
            '@' if !vb && second == '"' => {
                self.next();
                self.quoted('"', true, Kind::String)
            }
            '0'..='9' => self.number(),
            '.' if second.is_ascii_digit() => self.number(),
            '&' if vb && self.rest.get(1..3).is_some_and(is_radix_prefix) => self.number(),
            '[' if vb && is_name_part(second) => {
                self.next();
                self.take_while(is_name_part);
                if self.eat("]") { Kind::Name } else { Kind::Bad(LexError::Character) }
            }
            '@' if !vb && is_name_part(second) => {
                self.next();
                self.take_while(is_name_part);
                Kind::Name
            }
            _ if is_name_part(first) => self.word(),
            _ => {
                let mut symbols = if vb { VB_SYMBOLS } else { CSHARP_SYMBOLS }.split(' ');
                if !second.is_ascii_punctuation() || !symbols.any(|symbol| self.eat(symbol)) {
                    self.next();
                }
                if first.is_ascii_punctuation() { Kind::Symbol } else { Kind::Bad(LexError::Character) }
            }
        }
    }

    fn word(&mut self) -> Kind {
        let word = self.take_while(is_name_part);
        if self.vb() && word.eq_ignore_ascii_case("rem") {
            return self.rest_of_line(Kind::Comment);
        }
        // `Left$(…)` is `Left(…)`.
        if self.vb() && self.rest.starts_with("$(") {
            self.next();
            return Kind::Name;
        }
        if is_keyword(word, self.language) { Kind::Keyword } else { Kind::Name }
    }

    fn date(&mut self) -> bool {
        let inside = self.rest[1..].trim_start_matches(|c: char| c.is_ascii_digit() || " /-:AaPpMm".contains(c));
        inside.strip_prefix('#').map(|rest| self.rest = rest).is_some()
    }

    fn number(&mut self) -> Kind {
        let radix = self.eat("&") || self.eat("0x") || self.eat("0X");
        let mut part = self.take_while(is_name_part);
        let digit_after = |rest: &str, marks: &[char]| {
            rest.strip_prefix(marks).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
        };
        if !radix && digit_after(self.rest, &['.']) {
            self.next();
            part = self.take_while(is_name_part);
        }
        if !radix && part.ends_with(['e', 'E']) && digit_after(self.rest, &['+', '-']) {
            self.next();
            self.take_while(is_name_part);
        }
        if self.vb() && self.rest.starts_with(['#', '!', '@', '%']) {
            self.next();
        }
        Kind::Number
    }

    fn quoted(&mut self, quote: char, verbatim: bool, kind: Kind) -> Kind {
        let opening = self.rest;
        let language = self.language;
        let closes = |c: char| c == quote || quote == '"' && is_quote(c, language);
        self.next();
        while let Some(c) = self.next() {
            if closes(c) && verbatim && self.rest.starts_with(closes) || c == '\\' && !verbatim {
                self.next();
            } else if closes(c) {
                let is_char =
                    self.vb() && self.rest.strip_prefix(['c', 'C']).is_some_and(|r| !r.starts_with(is_name_part));
                if is_char {
                    self.next();
                }
                return if is_char { Kind::Char } else { kind };
            } else if c == '\n' && !verbatim {
                self.rest = opening;
                break;
            }
        }
        self.rest_of_line(Kind::Bad(LexError::OpenString))
    }

    fn template_start(&mut self) -> bool {
        let verbatim = !self.vb() && (self.eat("$@\"") || self.eat("@$\""));
        let started = verbatim || self.eat("$\"") || self.vb() && self.eat("$“");
        if started {
            self.templates.push(Template { verbatim: verbatim || self.vb(), hole: None });
        }
        started
    }

    /// Tracks the brackets inside the braces of an interpolated string, and returns the token for a `:` or `}` that
    /// ends the expression there.
    fn hole_edge(&mut self, first: char) -> Option<Kind> {
        let template = self.templates.last_mut()?;
        let depth = template.hole.as_mut()?;
        match first {
            '}' if *depth == 0 => {
                template.hole = None;
                self.next();
                return Some(Kind::HoleEnd);
            }
            ':' if *depth == 0 => {
                self.take_while(|c| !matches!(c, '}' | '"' | '\n'));
                return Some(Kind::HoleFormat);
            }
            '(' | '{' => *depth += 1,
            ')' | '}' => *depth = depth.saturating_sub(1),
            _ => {}
        }
        None
    }

    fn template_part(&mut self, first: char) -> Kind {
        let verbatim = self.templates.last().is_some_and(|template| template.verbatim);
        let length = self.rest.len();
        let language = self.language;
        while let Some(c) = self.rest.chars().next() {
            let quote = is_quote(c, language);
            let doubled = self.rest[c.len_utf8()..].starts_with(c);
            if c == '\\' && !verbatim || doubled && (c == '{' || quote && verbatim) {
                self.next();
            } else if quote || c == '{' || c == '\n' && !verbatim {
                break;
            }
            self.next();
        }
        if self.rest.len() < length {
            return Kind::TemplateText;
        }
        self.next();
        self.templates.pop();
        match first {
            '{' => {
                self.templates.push(Template { verbatim, hole: Some(0) });
                Kind::HoleStart
            }
            '\n' => Kind::Bad(LexError::OpenString),
            _ => Kind::TemplateEnd,
        }
    }
}

fn is_name_part(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn is_radix_prefix(text: &str) -> bool {
    match text.as_bytes() {
        [b'h' | b'H', digit] => digit.is_ascii_hexdigit(),
        [b'o' | b'O' | b'b' | b'B', digit] => digit.is_ascii_digit(),
        _ => false,
    }
}
