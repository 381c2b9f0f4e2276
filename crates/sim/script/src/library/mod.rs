//! The part of .NET that scripts can use, as tables of signatures and the functions behind them.
//!
//! A row's signatures are separated by `; `, and read as in C#:
//!
//! | Signature | Is |
//! |---|---|
//! | `int Length` | a property |
//! | `void set_Length(int)` | its setter |
//! | `T Item(int)` | the indexer |
//! | `new(string)` | a constructor |
//! | `static void Close\|Dispose(ref int, int?, params object[])` | two names; `?` may be left out |
//!
//! `T` and `V` are the first and second type argument, and `Self` is the type that the member was found on. What is in
//! no table makes a script a stand-in.

mod basics;
mod call;
pub(crate) mod collections;
pub(crate) mod culture;
pub(crate) mod data;
pub(crate) mod date_reading;
pub(crate) mod date_text;
pub(crate) mod dates;
pub(crate) mod dictionary;
pub(crate) mod dts;
mod enums;
pub(crate) mod exceptions;
mod files;
pub(crate) mod format;
mod math;
pub(crate) mod overloads;
mod paths;
pub(crate) mod regex;
pub(crate) mod streams;
mod strings;
mod text;
pub(crate) mod variables;
mod vb_dates;
pub(crate) mod vb_strings;
pub(crate) mod visual_basic;

use std::rc::Rc;

pub use call::{Call, ScriptState};
use overloads::{Parameter, Signature};

use crate::Language;
use crate::run::value::{RunResult, Val, utf8};
use crate::types::{SIMPLE, Ty};

pub type Native = fn(&mut Call) -> RunResult;
pub type Row = (&'static str, Native);

pub struct Class {
    pub name: &'static str,
    /// The short names of all its ancestors and interfaces, nearest first.
    bases: &'static str,
    rows: &'static [Row],
}

const fn class(name: &'static str, bases: &'static str, rows: &'static [Row]) -> Class {
    Class { name, bases, rows }
}

fn ok(value: impl Into<Val>) -> RunResult {
    Ok(value.into())
}

static GROUPS: [&[Class]; 18] = [
    dts::CLASSES,
    variables::CLASSES,
    basics::CLASSES,
    strings::CLASSES,
    math::CLASSES,
    dates::CLASSES,
    std::slice::from_ref(&collections::ARRAY),
    collections::CLASSES,
    std::slice::from_ref(&dictionary::PAIR),
    dictionary::CLASSES,
    paths::CLASSES,
    files::CLASSES,
    streams::CLASSES,
    regex::CLASSES,
    data::CLASSES,
    exceptions::CLASSES,
    visual_basic::CLASSES,
    &[vb_strings::STRINGS, vb_dates::DATE_AND_TIME],
];

fn classes() -> impl Iterator<Item = &'static Class> {
    GROUPS.iter().copied().flatten()
}

pub fn last_part(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}

/// Whether `written` is the full name, or its last parts.
fn names(full: &str, written: &str, language: Language) -> bool {
    let Some((before, end)) = full.len().checked_sub(written.len()).and_then(|at| full.split_at_checked(at)) else {
        return false;
    };
    language.same_name(end, written) && (before.is_empty() || before.ends_with('.'))
}

impl PartialEq for Class {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Class {
    pub fn is_a(&self, name: &str) -> bool {
        names(self.name, name, Language::CSharp) || self.bases.split(' ').any(|base| base == name)
    }

    pub fn member_names(&'static self) -> Vec<&'static str> {
        let mut names = Vec::new();
        for name in declarations(self).flat_map(|(declared, _)| declared.names.trim_start_matches("set_").split('|')) {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names
    }

    pub fn takes(&self, type_arguments: usize) -> bool {
        match last_part(self.name) {
            "Dictionary" | "KeyValuePair" => type_arguments == 2,
            "List" | "HashSet" => type_arguments == 1,
            "Array" | "IEnumerable" | "ICollection" | "IList" | "Queue" | "Stack" => type_arguments <= 1,
            _ => type_arguments == 0,
        }
    }
}

fn find_class(name: &str, language: Language) -> Option<&'static Class> {
    classes().find(|class| names(class.name, name, language))
}

/// Returns the type of one of the library's classes, or `Object` if there is none of that name.
pub fn class_type(name: &str) -> Ty {
    find_class(name, Language::CSharp).map_or(Ty::Object, |class| Ty::Class(class, Rc::new([])))
}

pub fn find_type(name: &str, language: Language) -> Option<Ty> {
    let bare = name.get(..7).filter(|start| language.same_name(start, "System.")).map_or(name, |_| &name[7..]);
    let keyword = |row: &(Ty, &'static str, &str, &'static str)| {
        if language == Language::Vb { row.3.eq_ignore_ascii_case(name) } else { row.2 == name }
    };
    if let Some(row) = SIMPLE.iter().find(|row| language.same_name(row.1, bare) || keyword(row)) {
        return Some(row.0.clone());
    }
    find_class(name, language).map(|class| Ty::Class(class, Rc::new([]))).or_else(|| enums::find(name, language))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Usage {
    /// Reading a property, or calling a method.
    Get,
    Set,
    New,
}

pub struct Member {
    pub name: &'static str,
    pub is_static: bool,
    pub is_property: bool,
    pub signature: Signature,
    pub run: Native,
}

/// One signature, split into its parts.
struct Declared {
    is_static: bool,
    returns: &'static str,
    names: &'static str,
    parameters: Option<&'static str>,
}

impl Declared {
    fn parse(text: &'static str) -> Self {
        let (head, parameters) =
            text.split_once('(').map_or((text, None), |(head, rest)| (head, rest.strip_suffix(')')));
        let (returns, names) = head.trim_start_matches("static ").split_once(' ').unwrap_or(("Self", head));
        Self { is_static: head.starts_with("static ") || head == "new", returns, names, parameters }
    }

    fn name(&self, wanted: &str, usage: Usage, language: Language) -> Option<&'static str> {
        let names = match (usage, self.names.strip_prefix("set_")) {
            (Usage::Set, Some(names)) => names,
            (Usage::Set, None) | (_, Some(_)) => return None,
            _ if (usage == Usage::New) != (self.names == "new") => return None,
            _ => self.names,
        };
        names.split('|').find(|name| language.same_name(name, wanted))
    }

    fn signature(&self, owner: &Ty) -> Option<Signature> {
        let parameter = |text: &str| {
            let ty = declared_type(last_word(text).trim_end_matches('?'), owner)?;
            let by_ref = text.starts_with("ref ") || text.starts_with("out ");
            let spreads = text.starts_with("params ");
            Some(Parameter { ty, by_ref, spreads, optional: text.ends_with('?') })
        };
        let parameters =
            self.parameters.unwrap_or_default().split_terminator(", ").map(parameter).collect::<Option<_>>()?;
        Some(Signature { parameters, returns: declared_type(self.returns, owner)? })
    }
}

fn last_word(text: &str) -> &str {
    text.rsplit(' ').next().unwrap_or(text)
}

fn declared_type(text: &str, owner: &Ty) -> Option<Ty> {
    if let Some(element) = text.strip_suffix("[]") {
        return Some(declared_type(element, owner)?.array());
    }
    if let Some((name, argument)) = text.strip_suffix('>').and_then(|text| text.split_once('<')) {
        return Some(Ty::Class(find_class(name, Language::CSharp)?, Rc::new([declared_type(argument, owner)?])));
    }
    match text {
        "Self" => Some(owner.clone()),
        "T" => Some(owner.argument(0)),
        "V" => Some(owner.argument(1)),
        _ => find_type(text, Language::CSharp),
    }
}

fn declarations(class: &'static Class) -> impl Iterator<Item = (Declared, Native)> {
    class.rows.iter().flat_map(declarations_in)
}

fn declarations_in(row: &'static Row) -> impl Iterator<Item = (Declared, Native)> {
    row.0.split("; ").map(|text| (Declared::parse(text), row.1))
}

/// Whether the name stands anywhere in the row, in any letter case. A row in which it does not need not be parsed.
fn mentions(row: &Row, name: &str) -> bool {
    row.0.as_bytes().windows(name.len().max(1)).any(|part| part.eq_ignore_ascii_case(name.as_bytes()))
}

/// The overloads of a member, the type's own first.
pub fn members(owner: &Ty, name: &str, usage: Usage, language: Language) -> Vec<Member> {
    let own = match owner {
        Ty::Void | Ty::Null => return Vec::new(),
        Ty::Class(class, _) => Some(*class),
        Ty::Num(_) => find_class("Number", language),
        Ty::Enum(_) => find_class("Enum", language),
        _ => find_class(&owner.full_name(), language),
    };
    let bases = own.map_or("", |class| class.bases).split_terminator(' ');
    let bases = bases.chain((usage != Usage::New && *owner != Ty::Object).then_some("Object"));
    let mut found = Vec::new();
    for class in own.into_iter().chain(bases.filter_map(|base| find_class(base, Language::CSharp))) {
        for (declared, run) in class.rows.iter().filter(|row| mentions(row, name)).flat_map(declarations_in) {
            if let Some(name) = declared.name(name, usage, language)
                && let Some(signature) = declared.signature(owner)
            {
                found.push(Member {
                    name,
                    is_static: declared.is_static,
                    is_property: declared.parameters.is_none(),
                    signature,
                    run,
                });
            }
        }
    }
    found
}

/// If a constant argument asks for something that is not simulated, returns its name, so that this is known before the
/// script runs.
pub fn unsimulated_argument(owner: &Ty, member: &Member, index: usize, argument: &Val) -> Option<&'static str> {
    let text = match argument {
        Val::Str(text) => text,
        Val::Enum(_, options) if owner.is_a("Regex") => return regex::check_options(*options).err(),
        Val::Int(_, -1) if member.name == "Sleep" => return Some(basics::SLEEPS_FOR_EVER),
        _ => return None,
    };
    let text = || utf8(text);
    if owner.is_a("Regex") && member.is_static && member.name != "Escape" && index == usize::from(member.name != "new")
    {
        regex::translate(&text()).err()
    } else if owner.is_a("CultureInfo") && member.is_static {
        (!["", "en-us"].contains(&text().to_ascii_lowercase().as_str())).then_some(basics::OTHER_CULTURE)
    } else {
        (*owner == Ty::Date && member.name == "ToString" && date_text::shows_kind(&text()))
            .then_some(date_text::SHOWS_KIND)
    }
}

/// Whether a late-bound member could be found on some value.
pub fn any_class_has(name: &str) -> bool {
    let declares = |(declared, _): (Declared, Native)| {
        !declared.is_static && declared.name(name, Usage::Get, Language::Vb).is_some()
    };
    classes().flat_map(declarations).any(declares)
}

/// Each class and enumeration of the library, by its full name, with the names of its own members.
pub fn reference() -> Vec<(&'static str, Vec<&'static str>)> {
    classes().map(|class| (class.name, class.member_names())).chain(enums::reference()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_signature_and_base_names_types_that_exist() {
        for class in classes() {
            for base in class.bases.split_terminator(' ') {
                assert!(find_class(base, Language::CSharp).is_some(), "{base}, a base of {}", class.name);
            }
            for (declared, _) in declarations(class) {
                assert!(declared.signature(&Ty::Object).is_some(), "{}.{}", class.name, declared.names);
            }
        }
    }
}
