//! The names that the rewrite gives to things, so that nothing an author names can collide.

use super::host::Dispatch;

const RULE: &str = "rule__";
const OWN: &str = "own__";
const GETTER: &str = "get$";
const ENTRY: &str = "entry__";
const INHERITED: &str = "inherited$";
const ACTION: &str = "action$";

/// The word by which a function calls the one that it overrides.
pub const INHERITED_WORD: &str = "inherited";

/// The primitive that gives an event's details back.
pub const EMIT: &str = "event.emit";
/// The same as a statement in a handler, where it gives nothing. Rhai takes a function's last statement
/// for its result even with a `;`, and the details of one event would then be merged into another's.
pub const EMIT_STATEMENT: &str = "event.emit;";

/// A ledger function or action. Under its own name it would replace a built-in, such as `max`.
pub fn rule(name: &str) -> String {
    format!("{RULE}{name}")
}

/// A helper as its own file calls it. Rhai caches functions by name alone, so a helper of the
/// same name in an importing file would otherwise take its place.
pub fn own_helper(name: &str, file: usize) -> String {
    format!("{OWN}{file}_{name}")
}

/// A helper as the engine calls it. Under its own name a private one would be out of reach.
pub fn entry(name: &str) -> String {
    format!("{ENTRY}{name}")
}

/// A call whose target depends on the element's framework, so that the host must find it.
pub fn dispatched(dispatch: Dispatch, name: &str, file: usize) -> String {
    match dispatch {
        Dispatch::Inherited(definition) => format!("{INHERITED}{definition}${file}${name}"),
        Dispatch::Action(definition) => format!("{ACTION}{definition}${file}${name}"),
    }
}

pub fn dispatch_of(name: &str) -> Option<Dispatch> {
    let definition = |prefix| name.strip_prefix(prefix)?.split_once('$')?.0.parse().ok();
    definition(INHERITED)
        .map(Dispatch::Inherited)
        .or(definition(ACTION).map(Dispatch::Action))
}

/// A top-level constant, as functions read it. Rhai's `global::` takes a lock that makes other
/// threads sleep.
pub fn constant(name: &str, file: usize) -> String {
    format!("{name}@{file}")
}

pub fn is_constant(name: &str) -> bool {
    name.contains('@')
}

pub fn getter(key: &str) -> String {
    format!("{GETTER}{key}")
}

pub fn getter_key(name: &str) -> Option<&str> {
    name.strip_prefix(GETTER)
}

pub fn is_own_helper(name: &str) -> bool {
    name.starts_with(OWN)
}

pub fn is_rule(name: &str) -> bool {
    name.starts_with(RULE)
}

pub fn is_entry(name: &str) -> bool {
    name.starts_with(ENTRY)
}

pub fn is_closure(name: &str) -> bool {
    name.starts_with("anon$")
}

/// Whether this is one of the names above, and not one that an author wrote.
pub fn is_rewritten(name: &str) -> bool {
    written(name) != name
}

/// The name as the author wrote it.
pub fn written(name: &str) -> &str {
    let own_helper = || Some(name.strip_prefix(OWN)?.split_once('_')?.1);
    let constant = || Some(name.split_once('@')?.0);
    let dispatched = || dispatch_of(name).and(name.rsplit('$').next());
    name.strip_prefix(RULE)
        .or(name.strip_prefix(ENTRY))
        .or((name == EMIT_STATEMENT).then_some(EMIT))
        .or_else(own_helper)
        .or_else(dispatched)
        .or_else(constant)
        .or_else(|| getter_key(name))
        .unwrap_or(name)
}
