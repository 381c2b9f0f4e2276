//! Quoting on a command line, which is undone twice. Windows splits the line into arguments, and dtexec then splits an
//! argument at `;` and takes off the quotes that are left. So SQL Server Agent writes `"\"a=1;b=2\""`.

use std::iter::repeat_n;

/// What backslashes before a double quote mean.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Backslashes {
    /// As in Windows: each pair is one backslash, and one left over makes the quote a plain character.
    Escape,
    /// As whoever types `"C:\In box\"` means them.
    Literal,
}

/// The arguments of a line; `None` if a quote is left open. Two quotes inside quotes are one.
pub(crate) fn split(line: &str, backslashes: Backslashes) -> Option<Vec<String>> {
    let mut words = Vec::new();
    let mut word = None::<String>;
    let mut quoted = false;
    let mut letters = line.chars().peekable();
    while let Some(letter) = letters.next() {
        match letter {
            '\\' if backslashes == Backslashes::Escape => {
                let count = 1 + std::iter::from_fn(|| letters.next_if_eq(&'\\')).count();
                let word = word.get_or_insert_default();
                let is_before_quote = letters.peek() == Some(&'"');
                word.extend(repeat_n('\\', if is_before_quote { count / 2 } else { count }));
                if is_before_quote && count % 2 == 1 {
                    word.extend(letters.next());
                }
            }
            '"' if quoted && letters.next_if_eq(&'"').is_some() => word.get_or_insert_default().push('"'),
            '"' => {
                quoted = !quoted;
                word.get_or_insert_default();
            }
            // A batch file carries a command over to the next line with a caret.
            '^' if !quoted && letters.peek().is_some_and(|next| matches!(next, '\r' | '\n')) => {}
            _ if letter.is_whitespace() && !quoted => words.extend(word.take()),
            _ => word.get_or_insert_default().push(letter),
        }
    }
    words.extend(word);
    (!quoted).then_some(words)
}

/// The inside of the quotes that `text` starts with, and what follows them.
fn leading_quotes(text: &str) -> Option<(String, &str)> {
    let mut inside = String::new();
    let mut rest = text.strip_prefix('"')?;
    loop {
        let (part, after) = rest.split_once('"')?;
        inside.push_str(part);
        let Some(more) = after.strip_prefix('"') else { return Some((inside, after)) };
        inside.push('"');
        rest = more;
    }
}

/// An argument, or half of one, without the quotes that dtexec takes off.
pub(crate) fn unquote(text: &str) -> String {
    match leading_quotes(text) {
        Some((inside, "")) => inside,
        // A connection string may have quotes of its own, which nobody doubled.
        _ if text.contains(';') && text.len() > 1 && text.starts_with('"') && text.ends_with('"') => {
            text[1..text.len() - 1].to_owned()
        }
        _ => text.to_owned(),
    }
}

/// The two halves of `name;value`.
pub(crate) fn halves(argument: &str) -> Option<(String, String)> {
    match leading_quotes(argument) {
        Some((whole, "")) => whole.split_once(';').map(|(name, value)| (name.to_owned(), value.to_owned())),
        Some((name, rest)) => Some((name, unquote(rest.strip_prefix(';')?))),
        None => argument.split_once(';').map(|(name, value)| (name.to_owned(), unquote(value))),
    }
}

/// Whether the argument's value has a quote before what looks like an option, and that quote was not doubled.
pub(crate) fn runs_on(argument: &str, value: &str) -> bool {
    value.split('"').skip(1).any(|rest| rest.trim_start().starts_with(['/', '-']))
        && !argument.ends_with(&format!("{}\"", value.replace('"', "\"\"")))
}

/// The options of a line that may start with `dtexec`, or with the quoted path of `DTExec.exe`.
pub fn without_program(line: &str) -> &str {
    let line = line.trim();
    let first =
        line.strip_prefix('"').and_then(|rest| rest.split_once('"')).or_else(|| line.split_once(char::is_whitespace));
    let (first, rest) = first.unwrap_or((line, ""));
    if first.to_ascii_lowercase().trim_end_matches(".exe").ends_with("dtexec") { rest.trim_start() } else { line }
}

/// An option's argument, or half of `name;value`, quoted so that it comes through both Windows and dtexec.
pub fn quote(text: &str) -> String {
    if text.contains([';', '"']) {
        quote_for_windows(&format!("\"{}\"", text.replace('"', "\"\"")))
    } else {
        quote_for_windows(text)
    }
}

fn quote_for_windows(word: &str) -> String {
    let is_plain = |letter: char| letter.is_alphanumeric() || "\\/.:_-[]".contains(letter);
    if !word.is_empty() && word.chars().all(is_plain) {
        return word.to_owned();
    }
    // The backslashes before a quote are doubled, and so are those before the closing one.
    let with_backslashes_doubled = |part: &str| [part, &part[part.trim_end_matches('\\').len()..]].concat();
    format!("\"{}\"", word.split('"').map(with_backslashes_doubled).collect::<Vec<_>>().join("\\\""))
}

/// The line that Windows would split into these arguments.
pub fn join_arguments(arguments: &[String]) -> String {
    arguments.iter().map(|argument| quote_for_windows(argument)).collect::<Vec<_>>().join(" ")
}

/// The name and the type of `Name(Type)`, where the type may be left out.
pub fn split_type(typed: &str) -> (&str, Option<&str>) {
    let split = typed.strip_suffix(')').and_then(|typed| typed.rsplit_once('('));
    split.map_or((typed, None), |(name, ty)| (name, Some(ty)))
}
