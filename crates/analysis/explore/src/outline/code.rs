//! What a script can reach, by the names in its code. Its comments and strings reach nothing.

use std::collections::BTreeSet;

use precedent_document::tasks::script::{LANGUAGE, SCRIPT};
use precedent_document::{EventKind, Language, Task};
use precedent_script::{TokenKind, VariableUse, tokens, variable_uses};

use super::{Cell, Uses};

/// Parts of every name through which a script reaches a file.
const FILES: &str = "file dir stream xml xdoc xelem kill rename";
/// Parts of every name through which it changes one.
const CHANGES: &str = "write append create delete move copy kill rename save mkdir rmdir open replace set print \
    filestream attributes readonly";
/// Parts of every name that draws on the run's random numbers.
const RANDOM: &str = "random rnd newguid gettemp";
const CLOCKS: &str = "now today time stopwatch tickcount datestring";
const FIRES: [(&str, EventKind); 5] = [
    ("fireerror", EventKind::OnError),
    ("firewarning", EventKind::OnWarning),
    ("fireinformation", EventKind::OnInformation),
    ("fireprogress", EventKind::OnProgress),
    ("firequerycancel", EventKind::OnQueryCancel),
];

pub struct Code {
    /// The variables that it asks the dispenser for. `None` if only a run can tell.
    pub dispensed: Option<Vec<VariableUse>>,
    /// What it uses besides variables.
    pub uses: Uses,
}

impl Code {
    pub fn of(script: &Task) -> Self {
        let source = script.text_or_default(&SCRIPT);
        let language = match script.word(&LANGUAGE) {
            Language::CSharp => precedent_script::Language::CSharp,
            Language::Vb => precedent_script::Language::Vb,
        };
        let lowered = source.to_ascii_lowercase();
        let mut tokens = tokens(language, &source);
        tokens.retain(|token| token.kind != TokenKind::Comment);
        let words: Vec<_> = tokens.iter().map(|token| &lowered[token.span.range()]).collect();
        let is_name = |kind| matches!(kind, TokenKind::Name | TokenKind::Keyword);
        let names: BTreeSet<_> =
            tokens.iter().zip(&words).filter(|(token, _)| is_name(token.kind)).map(|(_, &word)| word).collect();
        let has = |parts: &str| parts.split_whitespace().any(|part| names.iter().any(|name| name.contains(part)));

        let locks = words.iter().filter(|word| word.contains("lockfor") || word.contains("lockonefor")).count();
        let mut dispensed = if locks > 0 { variable_uses(language, &source) } else { Vec::new() };
        dispensed.retain(|used| !used.needs_listing);
        let mut uses = Uses { asks: has("messagebox msgbox"), ..Uses::default() };
        uses.events.extend(FIRES.iter().filter(|(method, _)| has(method)).map(|&(_, kind)| kind));
        // The dispenser raises an error for a lock that it refuses.
        uses.events.extend((locks > 0).then_some(EventKind::OnError));
        uses.reads.extend((has(FILES) || has(RANDOM)).then_some(Cell::Files));
        uses.reads.extend(has("connection").then_some(Cell::Connections));
        uses.reads.extend(has(CLOCKS).then_some(Cell::Clock));
        uses.writes.extend((has(FILES) && has(CHANGES) || has(RANDOM)).then_some(Cell::Files));
        let assigns = |pair: &[&str]| pair[0].contains("connectionstring") && pair[1].ends_with('=') && pair[1] != "==";
        let sets_connection = has("connections") && (words.windows(2).any(assigns) || has("setvalue"));
        uses.writes.extend(sets_connection.then_some(Cell::Connections));
        Self { dispensed: (dispensed.len() == locks).then_some(dispensed), uses }
    }
}
