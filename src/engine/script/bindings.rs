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
use super::facts::{Form, INDEXED};
use super::failure::Files;
use super::function::Function;
use super::host::{Access, Host, halt, with_host};
use super::{maths, names};
use crate::diagnostic::{Diagnostic, Result};
use crate::limits::Limits;
use crate::value::{Element, Value};

type RhaiResult<T> = Result<T, Box<EvalAltResult>>;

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
    ) -> RhaiResult<Dynamic> {
        let site = || {
            let path = context.call_source().unwrap_or_default();
            self.files.place(path, context.call_position())
        };
        let result = with_host(|host| {
            let mut converter = Converter::new(&self.limits);
            let values = arguments
                .iter()
                .map(|argument| converter.value(argument))
                .collect::<Result<_, _>>()?;
            host.meter().charge(converter.cost())?;
            // What the engine did before this call has no place in a script.
            host.note_site(&|| None);
            let value = function(host, values)?;
            host.note_site(&site);
            host.meter().charge(value.items().len())?;
            Ok(to_dynamic(&value))
        });
        result.map_err(|error: crate::diagnostic::Error| match site() {
            Some(site) => halt(error.via("reached from", &site)),
            None => halt(error),
        })
    }

    pub fn register_functions(&self, engine: &mut Engine, environment: &Environment) {
        for (index, (name, arity)) in environment.primitives.iter().enumerate() {
            let bindings = self.clone();
            engine.register_raw_fn(name, any_types(*arity), move |context, arguments| {
                bindings.run(&context, arguments, |host, values| {
                    host.primitive(index, &values)
                })
            });
            if name == names::EMIT {
                let bindings = self.clone();
                engine.register_raw_fn(
                    names::EMIT_STATEMENT,
                    any_types(*arity),
                    move |context, arguments| {
                        bindings.run(&context, arguments, |host, values| {
                            host.primitive(index, &values).map(|_| Value::Null)
                        })
                    },
                );
            }
        }
        for function in maths::functions() {
            self.register_function(engine, function);
        }
        for function in &environment.functions {
            self.register_function(engine, function.clone());
        }
    }

    fn register_function(&self, engine: &mut Engine, function: Function) {
        let bindings = self.clone();
        let name = function.name.clone();
        engine.register_raw_fn(
            name,
            any_types(function.arity),
            move |context, arguments| {
                bindings.run(&context, arguments, |_, values| {
                    (function.body)(&values).map_err(|cause| {
                        let message = format!("`{}`: {cause}", function.name);
                        Diagnostic::error("script.error", message).into()
                    })
                })
            },
        );
    }

    /// Gives each call that the host must resolve a function of its own name.
    pub fn register_dispatched_calls(&self, engine: &mut Engine, units: &[Unit]) {
        for (script, unit) in units.iter().enumerate() {
            for reference in &unit.facts.references {
                let (Some(call), Form::Call { arity }) =
                    (names::dispatch_of(&reference.name), &reference.form)
                else {
                    continue;
                };
                let bindings = self.clone();
                engine.register_raw_fn(
                    &reference.name,
                    any_types(*arity),
                    move |context, arguments| {
                        bindings.run(&context, arguments, |host, values| {
                            host.dispatch(script, call, &values)
                        })
                    },
                );
            }
        }
    }

    /// Gives elements a getter and a setter for every property that some script names.
    pub fn register_fields(&self, engine: &mut Engine, units: &[Unit]) {
        let mut properties = BTreeMap::<&str, Sites>::from([(INDEXED, Sites::new())]);
        for unit in units {
            for (key, position, access) in &unit.facts.properties {
                let sites = properties.entry(key).or_default();
                let files = sites.entry(*position).or_default();
                files.push((unit.file.path.clone(), *access));
            }
        }
        // A write changes the world and not the handle, so the setters are registered as pure, and
        // a constant handle allows them too.
        for (key, sites) in properties {
            if key == INDEXED {
                self.register_indexer(engine, sites);
            } else {
                self.register_property(engine, key, sites);
            }
        }
    }

    fn register_indexer(&self, engine: &mut Engine, sites: Sites) {
        let bindings = self.clone();
        let get = move |context: NativeCallContext<'_>, element: &mut Element, key: &str| {
            bindings.get_field(&context, element, key)
        };
        FuncRegistration::new_index_getter()
            .with_purity(true)
            .register_into_engine(engine, get);

        let bindings = self.clone();
        let set = move |context: NativeCallContext<'_>,
                        element: &mut Element,
                        key: &str,
                        value: Dynamic| {
            bindings.set_field(&context, &sites, element, key, value)
        };
        FuncRegistration::new_index_setter()
            .with_purity(true)
            .register_into_engine(engine, set);
    }

    fn register_property(&self, engine: &mut Engine, key: &str, sites: Sites) {
        let bindings = self.clone();
        let name = key.to_owned();
        let get = move |context: NativeCallContext<'_>, element: &mut Element| {
            bindings.get_field(&context, element, &name)
        };
        FuncRegistration::new_getter(key)
            .with_purity(true)
            .register_into_engine(engine, get);

        let bindings = self.clone();
        let name = key.to_owned();
        let set = move |context: NativeCallContext<'_>, element: &mut Element, value: Dynamic| {
            bindings.set_field(&context, &sites, element, &name, value)
        };
        FuncRegistration::new_setter(key)
            .with_purity(true)
            .register_into_engine(engine, set);
    }

    fn get_field(
        &self,
        context: &NativeCallContext<'_>,
        element: &Element,
        key: &str,
    ) -> RhaiResult<Dynamic> {
        let mut value = self.run(context, &[], |host, _| host.get(element, key))?;
        // The tag says when the value was read, should Rhai hand it back to the setter.
        let read_at = with_host(|host| host.writes() + 1);
        value.set_tag(read_at.try_into().unwrap_or_default());
        Ok(value)
    }

    /// Rhai also calls a setter after any method, in case that changed the value. `sites` tells
    /// such a call from an assignment.
    fn set_field(
        &self,
        context: &NativeCallContext<'_>,
        sites: &Sites,
        element: &Element,
        key: &str,
        mut value: Dynamic,
    ) -> RhaiResult<()> {
        let access = access_at(sites, context);
        if access == Access::Read || (access == Access::Mutate && is_stale(&value, element, key)) {
            return Ok(());
        }
        let written = self.run(context, &[&mut value], |host, mut values| {
            host.set(element, key, values.pop().unwrap_or_default(), access)?;
            Ok(Value::Null)
        });
        written.map(|_| ())
    }
}

fn any_types(arity: usize) -> Vec<TypeId> {
    vec![TypeId::of::<Dynamic>(); arity]
}

/// Whether a field has been written since `get_field` read this value from it.
fn is_stale(value: &Dynamic, element: &Element, key: &str) -> bool {
    let Ok(since) = usize::try_from(value.tag() - 1) else {
        return false;
    };
    with_host(|host| host.has_written(element, key, since))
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
    let mut reassigned = HashMap::<String, HashSet<String>>::new();
    for unit in units {
        let variables = unit.facts.reassigned.iter().cloned().collect();
        reassigned.insert(unit.file.path.clone(), variables);
    }
    #[expect(deprecated, reason = "Rhai marks its volatile hooks as deprecated")]
    engine.on_var(move |name, _, context| {
        let Some(variable) = context.scope().get(name) else {
            if names::is_constant(name) {
                return Ok(constant(name, &constants, &context));
            }
            return Ok(None);
        };
        // A captured variable is locked while one of its methods runs, which would make
        // `self.worn.filter(|charm| charm.weight > self.might)` fail. A copy of a handle needs no
        // lock.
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
    if let Some(constants) = constants.get() {
        return constants.get(name).cloned();
    }
    // While the files' top levels run, only Rhai knows the constants so far.
    let so_far = context.global_runtime_state().constants.as_ref()?;
    so_far.read().ok()?.get(names::written(name)).cloned()
}
