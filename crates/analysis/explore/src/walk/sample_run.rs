//! Runs a script on the real machine with nothing around it but the values that it is given.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use precedent_base::{Budget, Exhausted};
use precedent_document::{Button, EventKind, Scenario};
use precedent_expr::{DateTime, Locale, Value, VariableType};
use precedent_script::{self as machine, Event, Host, Pause, Program, Refusal, Reply, Scripts};
use precedent_world::files::FileSystem;

const MAX_EFFECTS: usize = 40;
/// The budget for running a script on one sample.
pub(super) const SAMPLE_WORK: u64 = 100_000;

pub(super) enum Effect {
    Write(usize, Value),
    Raise(EventKind),
}

/// Why the run of a script on a sample stopped.
pub(super) enum End {
    Finished { fails: bool },
    Reads(usize),
    Asks(&'static [machine::Button]),
    Opaque,
}

/// A script host that has only the given values, and stops the script when it asks for anything else.
pub(super) struct SampleHost<'a> {
    /// Each listed variable's type, if it can be written and read back.
    writable: &'a [Option<VariableType>],
    values: BTreeMap<usize, Value>,
    pub effects: Vec<Effect>,
    stopped: OnceCell<End>,
    pub budget: Budget,
    files: FileSystem,
    /// The locale of the script's package.
    locale: &'static Locale,
}

impl<'a> SampleHost<'a> {
    pub fn new(writable: &'a [Option<VariableType>], values: BTreeMap<usize, Value>, locale: &'static Locale) -> Self {
        let files = FileSystem::new(Scenario::DEFAULT_NOW);
        Self {
            writable,
            values,
            effects: Vec::new(),
            stopped: OnceCell::new(),
            budget: Budget::new(SAMPLE_WORK),
            files,
            locale,
        }
    }

    pub fn run(&mut self, program: &Program, listed: &[machine::Variable], answers: &[machine::Button]) -> End {
        let mut scripts = Scripts::default();
        let mut answers = answers.iter();
        let mut reply = Reply::Continue;
        let script = scripts.start(program, listed);
        while self.effects.len() <= MAX_EFFECTS {
            let (pause, _) = scripts.resume(script, std::mem::replace(&mut reply, Reply::Continue), self);
            if let Some(end) = self.stopped.take() {
                return end;
            }
            match pause {
                Pause::Event(Event::Error { .. }) => self.effects.push(Effect::Raise(EventKind::OnError)),
                Pause::Event(Event::Warning { .. }) => self.effects.push(Effect::Raise(EventKind::OnWarning)),
                Pause::Event(Event::Information { .. }) => self.effects.push(Effect::Raise(EventKind::OnInformation)),
                Pause::Event(Event::Progress { .. }) => self.effects.push(Effect::Raise(EventKind::OnProgress)),
                Pause::Log(_) => {}
                Pause::Message(shown) => match if let [only] = shown.buttons { Some(only) } else { answers.next() } {
                    Some(&pressed) => reply = Reply::Pressed(pressed),
                    None => return End::Asks(shown.buttons),
                },
                Pause::Finished(machine::Outcome::Returned { result, .. }) => {
                    return End::Finished { fails: result != 0 };
                }
                Pause::Finished(machine::Outcome::Threw(_)) => return End::Finished { fails: true },
                _ => break,
            }
        }
        End::Opaque
    }

    fn stop<T>(&self, end: End, giving: T) -> T {
        self.stopped.get_or_init(|| end);
        giving
    }
}

const STOP: Refusal = Refusal::Stop(Exhausted::Work);

impl Host for SampleHost<'_> {
    fn budget(&mut self) -> &mut Budget {
        &mut self.budget
    }

    fn now(&self) -> DateTime {
        self.stop(End::Opaque, Scenario::DEFAULT_NOW)
    }

    fn locale(&self) -> &'static Locale {
        if std::ptr::eq(self.locale, Locale::from_id(1033)) { self.locale } else { self.stop(End::Opaque, self.locale) }
    }

    fn files(&mut self) -> (&mut FileSystem, &mut Budget) {
        self.stop(End::Opaque, ());
        (&mut self.files, &mut self.budget)
    }

    fn read(&mut self, variable: usize) -> Result<Value, Refusal> {
        match self.values.get(&variable) {
            Some(Value::Object(_)) => self.stop(End::Opaque, Err(STOP)),
            Some(value) => Ok(value.clone()),
            None => self.stop(End::Reads(variable), Err(STOP)),
        }
    }

    fn write(&mut self, variable: usize, value: Value, _: u32) -> Result<(), Refusal> {
        if self.writable[variable] != Some(value.variable_type()) || matches!(value, Value::Object(_)) {
            return self.stop(End::Opaque, Err(STOP));
        }
        self.effects.push(Effect::Write(variable, value.clone()));
        self.values.insert(variable, value);
        Ok(())
    }

    fn refresh(&mut self, _: &Value, _: Value, _: u32) -> Result<(), Exhausted> {
        self.stop(End::Opaque, Err(Exhausted::Work))
    }

    fn unlock(&mut self, _: &[usize]) -> Result<(), Exhausted> {
        self.stop(End::Opaque, Err(Exhausted::Work))
    }

    fn has_variable(&mut self, _: &str) -> bool {
        self.stop(End::Opaque, false)
    }

    fn connection(&mut self, _: &str) -> Result<Option<String>, Refusal> {
        self.stop(End::Opaque, Err(STOP))
    }

    fn is_file_connection(&self, _: &str) -> bool {
        self.stop(End::Opaque, false)
    }

    fn set_connection(&mut self, _: &str, _: &str) {
        self.stop(End::Opaque, ());
    }

    fn environment(&self, _: &str) -> Option<String> {
        self.stop(End::Opaque, None)
    }

    fn system_text(&mut self, _: &str) -> String {
        self.stop(End::Opaque, String::new())
    }
}

pub(super) fn button(pressed: machine::Button) -> Button {
    [Button::Ok, Button::Cancel, Button::Abort, Button::Retry, Button::Ignore, Button::Yes, Button::No]
        [pressed as usize - 1]
}
