//! dtexec's options (rule 66).

use std::fmt;

use crate::dtexec::catalog::{Follows, Known, Treatment, recognise, server_option};
use crate::dtexec::words::{Backslashes, halves, quote, runs_on, split, split_type, unquote, without_program};

const BACKSLASH_NOTE: &str = "A backslash before a closing quote was taken as part of the value. Windows would take \
    the two for a quote, so double that backslash for the real dtexec.";

/// What a command line asks for.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Options {
    /// The package file that /File names.
    pub file: Option<String>,
    /// The project file that /Project names.
    pub project: Option<String>,
    /// The package that /Package names.
    pub package: Option<String>,
    /// In the order in which they apply.
    pub changes: Vec<Change>,
    /// Whether /Validate stops the run after validation.
    pub validate: bool,
    /// Whether /WarnAsError makes a warning in validation fail the package.
    pub warn_as_error: bool,
    /// Which events the log shows.
    pub reporting: Reporting,
    /// A sentence for each part of the line that was ignored or mended.
    pub notes: Vec<String>,
    written: Vec<Written>,
}

/// An option and its arguments, without their quotes.
#[derive(Debug, Clone, PartialEq, Eq)]
struct Written {
    word: String,
    /// The first half of `name;value`.
    name: Option<String>,
    values: Vec<String>,
    /// The property path that it sets.
    path: Option<String>,
    is_password: bool,
    /// A value seems to have swallowed the next option, as the first does in `"C:\a\" /Conf "C:\b\"`.
    runs_on: bool,
}

/// An option that changes the package before it runs.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Change {
    /// `/Set`, or an option that is short for one; `option` is its full name.
    Set {
        /// The option's name, for messages.
        option: &'static str,
        /// The property path that it sets.
        path: String,
        /// The value, as text.
        value: String,
    },
    /// The path of a configuration file to apply.
    ConfigFile(String),
}

/// Which events the log shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Reporting {
    /// Whether errors are shown.
    pub errors: bool,
    /// Whether warnings are shown.
    pub warnings: bool,
    /// Whether information messages are shown.
    pub information: bool,
    /// Whether progress is shown.
    pub progress: bool,
}

impl Default for Reporting {
    fn default() -> Self {
        Self { errors: true, warnings: true, information: false, progress: true }
    }
}

/// Why a command line was refused.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct BadOption(pub String);

impl fmt::Display for BadOption {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Options {
    /// Reads a line of options, with or without the name of the program in front.
    pub fn parse(line: &str) -> Result<Self, BadOption> {
        let line = without_program(line);
        let by_windows = Self::read(line, Backslashes::Escape);
        if by_windows.as_ref().is_ok_and(|options| !options.written.iter().any(|option| option.runs_on)) {
            return by_windows;
        }
        match Self::read(line, Backslashes::Literal) {
            Ok(mut options)
                if by_windows.as_ref().ok().is_none_or(|other| other.written.len() < options.written.len()) =>
            {
                options.notes.push(BACKSLASH_NOTE.to_owned());
                Ok(options)
            }
            _ => by_windows,
        }
    }

    /// The options, quoted by Windows' rules.
    pub fn line(&self) -> String {
        self.write(|_| None)
    }

    /// The same, with `mask` for passwords and for the values of the property paths that `is_secret` picks.
    pub fn masked_line(&self, mask: &str, is_secret: impl Fn(&str) -> bool) -> String {
        self.write(|option| (option.is_password || option.path.as_deref().is_some_and(&is_secret)).then_some(mask))
    }

    fn write<'m>(&self, mask: impl Fn(&Written) -> Option<&'m str>) -> String {
        let mut words = Vec::new();
        for option in &self.written {
            words.push(option.word.clone());
            let name = option.name.as_ref().map(|name| quote(name) + ";").unwrap_or_default();
            let shown = |value: &String| mask(option).map_or_else(|| quote(value), str::to_owned);
            words.extend(option.values.iter().map(|value| name.clone() + &shown(value)));
        }
        words.join(" ")
    }

    fn read(line: &str, backslashes: Backslashes) -> Result<Self, BadOption> {
        let words = split(line, backslashes).ok_or_else(|| BadOption("A double quote is never closed.".to_owned()))?;
        let mut words = words.into_iter().peekable();
        let mut options = Self::default();
        while let Some(word) = words.next() {
            let known = recognise(&word).map_err(BadOption)?;
            let wanted = match known.follows {
                Follows::One(wanted) | Follows::Pair(wanted) => wanted,
                Follows::Nothing | Follows::Optional | Follows::Many => "deny, force or ifPossible",
            };
            let refusal = BadOption(format!("Option \"{word}\" must be followed by {wanted}."));
            let is_password = matches!(known.name, "Password" | "Decrypt");
            let mut option = Written { word, name: None, values: Vec::new(), path: None, is_password, runs_on: false };
            let arguments = std::iter::from_fn(|| words.next_if(|word| !word.starts_with(['/', '-'])));
            let arguments: Vec<_> = match known.follows {
                Follows::Nothing => Vec::new(),
                Follows::Optional => arguments.take(1).collect(),
                Follows::Many => arguments.collect(),
                Follows::One(_) | Follows::Pair(_) => vec![words.next().ok_or_else(|| refusal.clone())?],
            };
            for argument in arguments {
                let value = if let Follows::Pair(_) = known.follows {
                    let pair = halves(&argument).filter(|(name, _)| !name.is_empty());
                    let (name, value) = pair.ok_or_else(|| refusal.clone())?;
                    option.name = Some(name);
                    value
                } else {
                    unquote(&argument)
                };
                option.runs_on |= runs_on(&argument, &value);
                option.values.push(value);
            }
            options.take(known, option, refusal)?;
        }
        Ok(options)
    }

    fn take(&mut self, known: &Known, mut option: Written, refusal: BadOption) -> Result<(), BadOption> {
        let name = option.name.as_deref().unwrap_or_default();
        let value = option.values.first().map_or("", String::as_str);
        let (label, treatment) = match split_type(name).0.split_once("::") {
            Some((scope, own)) if scope.eq_ignore_ascii_case("$ServerOption") => {
                (format!("Parameter $ServerOption::{own}"), server_option(own))
            }
            _ => (format!("Option /{}", known.name), known.treatment),
        };
        match treatment {
            Treatment::Refused(advice) => return Err(BadOption(format!("{label} cannot be simulated. {advice}"))),
            Treatment::Ignored(why) => self.note(format!("{label} is ignored: {why}.")),
            Treatment::Simulated => self.add(known.name, name, value).ok_or(refusal)?,
        }
        if matches!(known.name, "SQL" | "DTS" | "ISServer") {
            self.package = value.rsplit('\\').next().map(str::to_owned);
        }
        if let (Some(_), Treatment::Simulated, Some(Change::Set { path, .. })) =
            (&option.name, treatment, self.changes.last())
        {
            option.path = Some(path.clone());
        }
        self.written.push(option);
        Ok(())
    }

    fn note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    fn add(&mut self, option: &'static str, name: &str, argument: &str) -> Option<()> {
        let mut set = |path: String, value: &str| self.changes.push(Change::Set { option, path, value: value.into() });
        let property = |name: &str| format!("\\Package.Properties[{name}]");
        let connection = |name: &str, property: &str| format!("\\Package.Connections[{name}].Properties[{property}]");
        let word = argument.trim().to_ascii_lowercase();
        match option {
            "File" => self.file = Some(argument.to_owned()),
            "Project" => self.project = Some(argument.to_owned()),
            "Package" => self.package = Some(argument.to_owned()),
            "Validate" => self.validate = true,
            "WarnAsError" => self.warn_as_error = true,
            "Reporting" => {
                self.reporting = reporting(word.split(';').next()?)?;
                if word.contains(';') {
                    self.note("The sources that /Reporting leaves out are ignored: the log shows them.".to_owned());
                }
            }
            "ConfigFile" => self.changes.push(Change::ConfigFile(argument.to_owned())),
            "Set" => set(name.strip_prefix("$Sensitive::").unwrap_or(name).to_owned(), argument),
            "Connection" => set(connection(name, "ConnectionString"), argument),
            "Parameter" => {
                let (name, _) = split_type(name);
                let (scope, name) = name.split_once("::").unwrap_or(("$Package", name));
                match name.strip_prefix("CM.").and_then(|name| name.rsplit_once('.')) {
                    Some((name, property)) => set(connection(name, property), argument),
                    None => set(format!("\\Package.Variables[{scope}::{name}]"), argument),
                }
            }
            "MaxConcurrent" => {
                word.parse::<i32>().ok().filter(|most| *most > 0 || *most == -1)?;
                set(property("MaxConcurrentExecutables"), &word);
            }
            "CheckFile" => set(property("CheckpointFileName"), argument),
            "CheckPointing" => {
                let (save, usage) = choose(&word, &[("on", ("True", "Always")), ("off", ("False", "Never"))])?;
                set(property("SaveCheckpoints"), save);
                set(property("CheckpointUsage"), usage);
            }
            _ => {
                let usage = choose(
                    &word,
                    &[("deny", "Never"), ("force", "Always"), ("", "Always"), ("ifpossible", "IfExists")],
                )?;
                set(property("CheckpointUsage"), usage);
            }
        }
        Some(())
    }
}

fn choose<T: Copy>(word: &str, choices: &[(&str, T)]) -> Option<T> {
    choices.iter().find(|(name, _)| *name == word).map(|(_, choice)| *choice)
}

fn reporting(letters: &str) -> Option<Reporting> {
    let letters = match letters {
        "n" => "",
        "v" => "ewip",
        _ if !letters.is_empty() && letters.chars().all(|letter| "ewipcd".contains(letter)) => letters,
        _ => return None,
    };
    let has = |letter| letters.contains(letter);
    Some(Reporting { errors: has('e'), warnings: has('w'), information: has('i'), progress: has('p') })
}
