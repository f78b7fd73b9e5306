//! The functions through which scripts reach the host: primitives, fields and constants.

use std::any::TypeId;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::{Arc, OnceLock};

use rhai::{
    Dynamic, Engine, EvalAltResult, EvalContext, FuncRegistration, NativeCallContext, Position,
};

use super::compile::Unit;
use super::convert::{Converter, to_dynamic};
use super::engine::Environment;
use super::failure::Files;
use super::host::{Access, Host, halt, with_host};
use super::walk::INDEXED;
use super::{maths, names};
use crate::diagnostic::{Diagnostic, Result};
use crate::limits::Limits;
use crate::value::{Element, Value};

type Outcome<T> = Result<T, Box<EvalAltResult>>;

/// The files' top-level constants under their rewritten names, once all files have run.
pub type Constants = OnceLock<HashMap<String, Dynamic>>;

#[derive(Clone)]
pub struct Bindings {
    pub files: Arc<Files>,
    pub limits: Arc<Limits>,
}

/// By position: the files that have a certain property there, and what they do with it.
type Sites = HashMap<Position, Vec<(String, Access)>>;

impl Bindings {
    /// Runs a host's function on a script's arguments. An error stops the script for good.
    fn run(
        &self,
        context: &NativeCallContext<'_>,
        arguments: &[&mut Dynamic],
        function: impl FnOnce(&mut dyn Host, Vec<Value>) -> Result<Value>,
    ) -> Outcome<Dynamic> {
        let result = with_host(|host| {
            let mut converter = Converter::new(&self.limits);
            let values = arguments
                .iter()
                .map(|argument| converter.value(argument))
                .collect::<Result<_, _>>()?;
            host.meter().charge(converter.cost())?;
            let value = function(host, values)?;
            host.meter().charge(value.items().len())?;
            Ok(to_dynamic(&value))
        });
        result.map_err(|error: crate::diagnostic::Error| {
            match self.files.place(
                context.call_source().unwrap_or_default(),
                context.call_position(),
            ) {
                Some(site) => halt(error.via("reached from", &site)),
                None => halt(error),
            }
        })
    }

    pub fn register_functions(&self, engine: &mut Engine, environment: &Environment) {
        let any = |arity| vec![TypeId::of::<Dynamic>(); arity];
        for (index, (name, arity)) in environment.primitives.iter().enumerate() {
            let bindings = self.clone();
            engine.register_raw_fn(name, any(*arity), move |context, arguments| {
                bindings.run(&context, arguments, |host, values| {
                    host.primitive(index, &values)
                })
            });
        }
        for function in maths::functions()
            .into_iter()
            .chain(environment.functions.iter().cloned())
        {
            let bindings = self.clone();
            engine.register_raw_fn(
                function.name.clone(),
                any(function.arity),
                move |context, arguments| {
                    let failed = |cause| {
                        Diagnostic::error("script.error", format!("`{}`: {cause}", function.name))
                            .into()
                    };
                    bindings.run(&context, arguments, |_, values| {
                        (function.body)(&values).map_err(failed)
                    })
                },
            );
        }
    }

    /// Gives elements a getter and a setter for every property that some script names.
    pub fn register_fields(&self, engine: &mut Engine, units: &[Unit]) {
        let mut properties = BTreeMap::<&str, Sites>::from([(INDEXED, Sites::new())]);
        for unit in units {
            for (key, position, access) in &unit.facts.properties {
                properties
                    .entry(key)
                    .or_default()
                    .entry(*position)
                    .or_default()
                    .push((unit.file.path.clone(), *access));
            }
        }
        for (key, sites) in properties {
            let (reader, writer) = (self.clone(), self.clone());
            let get = move |context: NativeCallContext<'_>, element: &mut Element, key: &str| {
                let mut value = reader.run(&context, &[], |host, _| host.get(element, key))?;
                // The tag says when the value was read, should Rhai hand it back to the setter.
                value.set_tag(
                    with_host(|host| host.writes() + 1)
                        .try_into()
                        .unwrap_or_default(),
                );
                Outcome::Ok(value)
            };
            // Rhai also calls a setter after any method, in case that changed the value.
            let set = move |context: NativeCallContext<'_>,
                            element: &mut Element,
                            key: &str,
                            mut value: Dynamic| {
                let store = |host: &mut dyn Host, mut values: Vec<Value>, access| {
                    host.set(element, key, values.pop().unwrap_or_default(), access)
                        .map(|()| Value::Null)
                };
                let read_at = usize::try_from(value.tag() - 1);
                let is_stale = || {
                    read_at
                        .is_ok_and(|since| with_host(|host| host.has_written(element, key, since)))
                };
                match access_at(&sites, &context) {
                    Access::Read => Ok(()),
                    Access::Mutate if is_stale() => Ok(()),
                    access => writer
                        .run(&context, &[&mut value], |host, values| {
                            store(host, values, access)
                        })
                        .map(drop),
                }
            };
            // A write changes the world and not the handle, so a constant handle allows it too.
            if key == INDEXED {
                FuncRegistration::new_index_getter()
                    .with_purity(true)
                    .register_into_engine(engine, get);
                FuncRegistration::new_index_setter()
                    .with_purity(true)
                    .register_into_engine(engine, set);
                continue;
            }
            let (read_key, written_key) = (key.to_owned(), key.to_owned());
            FuncRegistration::new_getter(key)
                .with_purity(true)
                .register_into_engine(
                    engine,
                    move |context: NativeCallContext<'_>, element: &mut Element| {
                        get(context, element, &read_key)
                    },
                );
            FuncRegistration::new_setter(key)
                .with_purity(true)
                .register_into_engine(
                    engine,
                    move |context: NativeCallContext<'_>, element: &mut Element, value: Dynamic| {
                        set(context, element, &written_key, value)
                    },
                );
        }
    }
}

fn access_at(sites: &Sites, context: &NativeCallContext<'_>) -> Access {
    let candidates = sites
        .get(&context.call_position())
        .map_or(&[][..], Vec::as_slice);
    // A closure that another file calls runs under that file's name.
    let in_this_file = candidates
        .iter()
        .find(|(path, _)| Some(path.as_str()) == context.call_source());
    in_this_file
        .or(candidates.first())
        .map_or(Access::Assign, |(_, access)| *access)
}

pub fn register_variables(engine: &mut Engine, units: &[Unit], constants: Arc<Constants>) {
    let reassigned = |unit: &Unit| {
        (
            unit.file.path.clone(),
            unit.facts.reassigned.iter().cloned().collect(),
        )
    };
    let reassigned: HashMap<String, HashSet<String>> = units.iter().map(reassigned).collect();
    #[expect(deprecated, reason = "Rhai marks its volatile hooks as deprecated")]
    engine.on_var(move |name, _, context| {
        let Some(variable) = context.scope().get(name) else {
            return Ok(names::is_constant(name)
                .then(|| constant(name, &constants, &context))
                .flatten());
        };
        // A captured variable is locked while one of its methods runs, which would make
        // `self.worn.filter(|charm| charm.weight > self.might)` fail. A copy of a handle needs no lock.
        let is_reassigned = || {
            context
                .source()
                .and_then(|path| reassigned.get(path))
                .is_none_or(|names| names.contains(name))
        };
        if !variable.is_shared() || is_reassigned() {
            return Ok(None);
        }
        Ok(variable
            .read_lock::<Element>()
            .map(|element| Dynamic::from(element.clone())))
    });
}

fn constant(
    name: &str,
    constants: &Constants,
    context: &EvalContext<'_, '_, '_, '_, '_, '_>,
) -> Option<Dynamic> {
    match constants.get() {
        Some(constants) => constants.get(name).cloned(),
        None => context
            .global_runtime_state()
            .constants
            .as_ref()?
            .read()
            .ok()?
            .get(names::written(name))
            .cloned(),
    }
}
