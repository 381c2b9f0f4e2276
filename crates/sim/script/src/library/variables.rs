//! `Dts.Variables` and the variable dispenser (rules 40 to 46).

use std::collections::BTreeMap;

use super::dts::NOT_IN_COLLECTION;
use super::{Call, Class, class, class_type, ok};
use crate::host::{Lock, Pause, Variable};
use crate::run::value::{RunResult, Val, exception};
use crate::run::{SharedState, exchange};

const ID: usize = 0;
const NAME: usize = 1;
const QUALIFIED: usize = 2;
const NAMESPACE: usize = 3;
const WRITABLE: usize = 4;
const SENSITIVE: usize = 5;
const LOCKED: usize = 6;

/// The name, qualified name and namespace of each variable that a script has locked, by the host's number for it.
pub type Names = BTreeMap<usize, [Val; 3]>;

pub fn collection(shared: &mut SharedState, variables: &[Variable]) -> Val {
    let SharedState { heap, variable_names, .. } = shared;
    let ty = class_type("Variable");
    let object = |one: &Variable| {
        let spell = || [one.name.as_str(), &format!("{}::{}", one.namespace, one.name), &one.namespace].map(Val::from);
        let names = variable_names.entry(one.id).or_insert_with(spell).clone();
        let flags = [one.writable, one.sensitive, true].map(Val::from);
        heap.make(ty.clone(), [Val::from(one.id as i64)].into_iter().chain(names).chain(flags).collect())
    };
    let all = variables.iter().map(object).collect();
    heap.make(class_type("Variables"), all)
}

/// Returns the variables that the argument selects, by position, by name, or by namespace and name.
fn matching(c: &Call) -> Vec<Val> {
    let heap = c.heap();
    let wanted = c.arg(0);
    let all = heap.items(&c.this());
    c.work(32 * all.len());
    let named = |one: &&Val| heap.items(one).get(NAME..=QUALIFIED).is_some_and(|names| names.contains(&wanted));
    match wanted {
        Val::Int(_, index) => all.get(index as usize).into_iter().cloned().collect(),
        _ => all.iter().filter(named).cloned().collect(),
    }
}

fn find(c: &mut Call) -> RunResult {
    match &matching(c)[..] {
        [one] => Ok(one.clone()),
        [] => {
            let name: String = c.string(0).chars().take(255).collect();
            let listed = c.this() == c.script.kept[super::ScriptState::VARIABLES];
            let reason = if listed {
                "is in neither readOnlyVariables nor readWriteVariables"
            } else {
                "is not among those locked"
            };
            Err(exception("DtsRuntimeException", NOT_IN_COLLECTION).with_hint(format!("`{name}` {reason}.")))
        }
        _ => Err(exception(
            "DtsRuntimeException",
            "The variable name is ambiguous because multiple variables with this name exist in different namespaces. \
             Specify namespace-qualified name to prevent ambiguity.",
        )),
    }
}

/// Notes a variable whose object may be changed in place.
fn touch(c: &mut Call, id: usize, value: &Val) {
    c.work(c.script.touched.len());
    if matches!(value, Val::Object(_)) && !c.script.touched.contains(&id) {
        c.script.touched.push(id);
    }
}

fn read(c: &mut Call) -> RunResult {
    let id = c.field(ID).whole() as usize;
    let value = exchange::read(c.shared, c.host, id)?;
    touch(c, id, &value);
    Ok(value)
}

fn value(c: &mut Call) -> RunResult {
    if c.field(SENSITIVE) == Val::Bool(true) {
        let name = c.string_of(&c.field(QUALIFIED));
        let message = format!(
            "Accessing value of the parameter variable for the sensitive parameter \"{name}\" is not allowed. Verify \
             that the variable is used properly and that it protects the sensitive information."
        );
        return Err(exception("DtsRuntimeException", &message).with_hint("Use `GetSensitiveValue()`.".into()));
    }
    read(c)
}

fn write(c: &mut Call) -> RunResult {
    let id = c.field(ID).whole() as usize;
    let value = c.arg(0);
    if c.field(WRITABLE) != Val::Bool(true) {
        let name = c.string_of(&c.field(QUALIFIED));
        let refusal =
            exception("DtsRuntimeException", &format!("Error trying to write to a read-only variable, \"{name}\"."));
        return Err(refusal.with_hint(format!("`{name}` is locked only for reading. List it in readWriteVariables.")));
    }
    exchange::write(c.shared, c.host, id, &value, c.line)?;
    touch(c, id, &value);
    ok(())
}

fn unlock(c: &mut Call) -> RunResult {
    let mut ids = Vec::new();
    for one in c.items_of(&c.this())? {
        if c.heap().field(&one, LOCKED) == Val::Bool(true) {
            ids.push(c.heap().field(&one, ID).whole() as usize);
            c.shared.heap.set_field(&one, LOCKED, false.into());
        }
    }
    ok(c.host.unlock(&ids)?)
}

fn want(c: &mut Call, write: bool) -> RunResult {
    let name = c.string(0);
    c.work(16 * c.script.wanted.len());
    if let Some(earlier) = c.script.wanted.iter().find(|lock| lock.name == name) {
        let list = if earlier.write { "write" } else { "read" };
        return Err(exception(
            "DtsRuntimeException",
            &format!(
                "The variable \"{name}\" is already on the {list} list. \
            A variable may only be added once to either the read lock list or the write lock list."
            ),
        ));
    }
    c.script.wanted.push(Lock { name, write });
    ok(())
}

fn type_code(c: &mut Call) -> RunResult {
    let crate::types::Ty::Enum(codes) = c.returns() else { return ok(0) };
    let name = read(c)?.simple_type().short_name();
    ok(codes.members.iter().find(|member| member.0 == name).map_or(1, |member| member.1))
}

#[rustfmt::skip]
pub const CLASSES: &[Class] = &[
    class("Microsoft.SqlServer.Dts.Runtime.Variables", "IEnumerable", &[
        ("Variable Item(object)", find),
        ("bool Contains(object)", |c| ok(!matching(c).is_empty())),
        ("int Count", |c| ok(c.heap().items(&c.this()).len())),
        ("bool Locked", |c| ok(c.heap().field(&c.field(0), LOCKED) == Val::Bool(true))),
        ("void Unlock()", unlock),
    ]),
    class("Microsoft.SqlServer.Dts.Runtime.Variable", "", &[
        ("object Value", value),
        ("void set_Value(object)", write),
        ("object GetSensitiveValue()", read),
        ("string Name", |c| Ok(c.field(NAME))),
        ("string Namespace", |c| Ok(c.field(NAMESPACE))),
        ("string QualifiedName", |c| Ok(c.field(QUALIFIED))),
        ("bool Sensitive", |c| Ok(c.field(SENSITIVE))),
        ("bool SystemVariable", |c| ok(c.field(NAMESPACE) == "System".into())),
        ("TypeCode DataType", type_code),
    ]),
    class("Microsoft.SqlServer.Dts.Runtime.VariableDispenser", "", &[
        ("void LockForRead(string)", |c| want(c, false)),
        ("void LockForWrite(string)", |c| want(c, true)),
        ("void GetVariables(ref Variables)", |c| {
            let wanted = std::mem::take(&mut c.script.wanted);
            c.pause(Pause::Lock(wanted))
        }),
        (
            "void LockOneForRead(string, ref Variables)",
            |c| c.pause(Pause::Lock(vec![Lock { name: c.string(0), write: false }])),
        ),
        (
            "void LockOneForWrite(string, ref Variables)",
            |c| c.pause(Pause::Lock(vec![Lock { name: c.string(0), write: true }])),
        ),
        ("bool Contains(string)", |c| ok(c.host.has_variable(&c.string(0)))),
        ("void Reset()", |c| {
            c.script.wanted.clear();
            ok(())
        }),
    ]),
];
