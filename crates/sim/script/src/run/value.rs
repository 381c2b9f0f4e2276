//! The values that a script works with, and what interrupts it.

use std::cmp::Ordering;
use std::rc::Rc;

use precedent_base::Exhausted;
use precedent_expr::Decimal;
use precedent_world::files::FileError;

use super::number::Num;
use crate::host::Refusal;
use crate::types::{EnumType, Ty};

/// UTF-16, so that lengths and positions are .NET's.
pub type Text = Rc<[u16]>;

#[derive(Clone, Default)]
pub enum Val {
    #[default]
    Null,
    DbNull,
    Bool(bool),
    Char(u16),
    /// An integer of any width. A `UInt64` is stored as the `i64` with the same bits.
    Int(Num, i64),
    Single(f32),
    Double(f64),
    Decimal(Decimal),
    Str(Text),
    /// A `DateTime`, in ticks of 100 ns since the year 1.
    Date(i64),
    /// A `TimeSpan`, in ticks.
    Span(i64),
    Guid(Rc<u128>),
    Enum(Rc<EnumType>, i32),
    Type(Rc<Ty>),
    /// An object, by its index in the heap.
    Object(usize),
}

/// Why an instruction did not complete.
pub enum Cause {
    /// The library throws a new exception: the class's short name, the message, and a hint for the user.
    Throw(&'static str, String, Option<String>),
    /// The script throws this exception object.
    Thrown(Val),
    /// The run reached a limit, which no `catch` can handle.
    Limit(Exhausted),
    /// The script reached this construct, which is not simulated.
    NotSimulated(String),
}

/// An exception, a limit or a construct that is not simulated. It is boxed to keep results small.
pub struct Interruption(pub Box<Cause>);

pub type RunResult<T = Val> = Result<T, Interruption>;

pub fn exception(class: &'static str, message: &str) -> Interruption {
    Interruption(Box::new(Cause::Throw(class, message.into(), None)))
}

/// An exception with its class's own message.
pub fn default_exception(class: &'static str) -> Interruption {
    exception(class, crate::library::exceptions::default_message(class))
}

/// An `ArgumentException` or one of its kind, which names the parameter.
pub fn bad_argument(class: &'static str, message: &str, parameter: &str) -> Interruption {
    exception(class, &format!("{message}\r\nParameter name: {parameter}"))
}

pub fn out_of_range(message: &str, parameter: &str) -> Interruption {
    bad_argument("ArgumentOutOfRangeException", message, parameter)
}

pub fn not_simulated(construct: &str) -> Interruption {
    Interruption(Box::new(Cause::NotSimulated(construct.into())))
}

/// Turns an exception from the library into `None`. A limit, or a construct that is not simulated, still ends the
/// script.
pub fn unless_thrown<T>(result: RunResult<T>) -> RunResult<Option<T>> {
    match result {
        Err(Interruption(cause)) if matches!(*cause, Cause::Throw(..)) => Ok(None),
        other => other.map(Some),
    }
}

impl Interruption {
    pub fn with_hint(mut self, text: String) -> Self {
        if let Cause::Throw(_, _, hint) = &mut *self.0 {
            *hint = Some(text);
        }
        self
    }
}

impl From<Exhausted> for Interruption {
    fn from(limit: Exhausted) -> Self {
        Self(Box::new(Cause::Limit(limit)))
    }
}

impl From<FileError> for Interruption {
    fn from(error: FileError) -> Self {
        match error {
            FileError::Failed { kind, message } => exception(crate::library::last_part(kind.exception()), &message),
            FileError::Exhausted(limit) => limit.into(),
        }
    }
}

impl From<Refusal> for Interruption {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Error { message, hint } => Self(Box::new(Cause::Throw("DtsRuntimeException", message, hint))),
            Refusal::Stop(limit) => limit.into(),
        }
    }
}

impl Val {
    pub const fn int(n: i32) -> Self {
        Self::Int(Num::Int32, n as i64)
    }

    pub fn units(units: &[u16]) -> Self {
        Self::Str(units.into())
    }

    pub fn default_of(ty: &Ty) -> Self {
        match ty {
            Ty::Bool => Self::Bool(false),
            Ty::Char => Self::Char(0),
            Ty::Num(num) => num.wrap(0),
            Ty::Date => Self::Date(0),
            Ty::Span => Self::Span(0),
            Ty::Guid => Self::Guid(Rc::new(0)),
            Ty::Enum(definition) => Self::Enum(definition.clone(), 0),
            _ => Self::Null,
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    /// The number in an integer, character, enumeration or Boolean, or the ticks of a time.
    pub fn whole(&self) -> i128 {
        match *self {
            Self::Int(Num::UInt64, bits) => (bits as u64).into(),
            Self::Int(_, n) | Self::Date(n) | Self::Span(n) => n.into(),
            Self::Char(unit) => unit.into(),
            Self::Enum(_, n) => n.into(),
            Self::Bool(truth) => truth.into(),
            _ => 0,
        }
    }

    pub fn real(&self) -> f64 {
        match self {
            Self::Single(x) => (*x).into(),
            Self::Double(x) => *x,
            Self::Decimal(x) => x.to_f64(),
            _ => self.whole() as f64,
        }
    }

    /// The type of any value that is not in the heap.
    pub fn simple_type(&self) -> Ty {
        match self {
            Self::Null => Ty::Null,
            Self::DbNull => crate::library::class_type("DBNull"),
            Self::Bool(_) => Ty::Bool,
            Self::Char(_) => Ty::Char,
            Self::Int(num, _) => Ty::Num(*num),
            Self::Single(_) => Ty::Num(Num::Single),
            Self::Double(_) => Ty::DOUBLE,
            Self::Decimal(_) => Ty::Num(Num::Decimal),
            Self::Str(_) => Ty::String,
            Self::Date(_) => Ty::Date,
            Self::Span(_) => Ty::Span,
            Self::Guid(_) => Ty::Guid,
            Self::Enum(definition, _) => Ty::Enum(definition.clone()),
            Self::Type(_) => crate::library::class_type("Type"),
            Self::Object(_) => Ty::Object,
        }
    }

    /// The characters that comparing or copying it touches.
    pub fn length(&self) -> usize {
        if let Self::Str(text) = self { text.len() } else { 0 }
    }

    /// The memory of a string that was just made, and so is not yet counted.
    pub fn fresh_bytes(&self) -> usize {
        if matches!(self, Self::Str(text) if Rc::strong_count(text) == 1) { 32 + 2 * self.length() } else { 0 }
    }

    fn rank(&self) -> u8 {
        match self {
            Self::Null => 0,
            Self::DbNull => 1,
            Self::Bool(_) => 2,
            Self::Char(_) => 3,
            Self::Single(_) => 4,
            Self::Double(_) => 5,
            Self::Decimal(_) => 6,
            Self::Str(_) => 7,
            Self::Date(_) => 8,
            Self::Span(_) => 9,
            Self::Guid(_) => 10,
            Self::Enum(..) => 11,
            Self::Type(_) => 12,
            Self::Object(_) => 13,
            Self::Int(num, _) => 14 + *num as u8,
        }
    }
}

/// Equal as `Object.Equals` has it, so never across types. Strings are in ordinal order, and NaN comes first.
impl Ord for Val {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            _ if self.rank() != other.rank() => self.rank().cmp(&other.rank()),
            (Self::Str(a), Self::Str(b)) => a.cmp(b),
            (Self::Decimal(a), Self::Decimal(b)) => a.cmp(b),
            (Self::Guid(a), Self::Guid(b)) => a.cmp(b),
            (Self::Object(a), Self::Object(b)) => a.cmp(b),
            (Self::Type(a), Self::Type(b)) => a.full_name().cmp(&b.full_name()),
            (Self::Enum(a, _), Self::Enum(b, _)) if a.name != b.name => a.name.cmp(&b.name),
            (Self::Single(_) | Self::Double(_), _) => {
                let a = self.real();
                let b = other.real();
                a.partial_cmp(&b).unwrap_or(b.is_nan().cmp(&a.is_nan()))
            }
            _ => self.whole().cmp(&other.whole()),
        }
    }
}

impl PartialOrd for Val {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Val {
    fn eq(&self, other: &Self) -> bool {
        self.length() == other.length() && self.cmp(other).is_eq()
    }
}

impl Eq for Val {}

macro_rules! from {
    ($($source:ty, $x:ident => $value:expr;)*) => {
        $(impl From<$source> for Val {
            fn from($x: $source) -> Self {
                $value
            }
        })*
    };
}

from! {
    (), _nothing => Self::Null;
    bool, truth => Self::Bool(truth);
    i32, n => Self::int(n);
    u32, n => Self::int(n as i32);
    usize, n => Self::int(n as i32);
    i64, n => Self::Int(Num::Int64, n);
    f64, x => Self::Double(x);
    &[u16], units => Self::units(units);
    Vec<u16>, units => Self::units(&units);
    &str, text => utf16(text).into();
    String, text => text.as_str().into();
    Option<usize>, position => position.map_or(Self::int(-1), Self::from);
    Option<String>, text => text.map_or(Self::Null, Self::from);
}

pub fn utf16(text: &str) -> Vec<u16> {
    let mut units = Vec::with_capacity(text.len());
    units.extend(text.encode_utf16());
    units
}

pub fn utf8(units: &[u16]) -> String {
    String::from_utf16_lossy(units)
}
