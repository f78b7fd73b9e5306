//! The one place where a Rhai engine that runs scripts is built, with every limit set.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rhai::{Dynamic, Engine};

use super::function::Function;
use super::host::{halt_later, with_host};
use super::library;
use super::observe::Observation;
use crate::limits::Limits;
use crate::value::Element;

type Printer = dyn Fn(&str) + Send + Sync;

/// All that a project's scripts get from outside.
#[derive(Clone, Default)]
pub struct Environment {
    pub limits: Limits,
    /// The name and arity of each function that the host runs.
    pub primitives: Vec<(String, usize)>,
    pub functions: Vec<Function>,
    pub observation: Observation,
    /// Whether no function is lowered.
    pub only_interprets: bool,
    pub printer: Option<Arc<Printer>>,
}

pub fn build(limits: &Arc<Limits>, printer: Option<Arc<Printer>>) -> Engine {
    // A raw engine has no module resolver that reads files, and prints nowhere.
    let mut engine = Engine::new_raw();
    engine.set_max_call_levels(limits.call_depth);
    engine.set_max_string_size(limits.text_bytes);
    engine.set_max_array_size(limits.collection_items);
    engine.set_max_map_size(limits.collection_items);
    engine.set_fail_on_invalid_map_property(true);
    // The interner has a lock that makes other threads sleep.
    engine.set_max_strings_interned(0);
    engine.on_progress(|_| {
        // Rhai stops the script when this gives a value.
        let may_go_on = with_host(|host| host.meter().tick());
        if may_go_on { None } else { Some(Dynamic::UNIT) }
    });
    library::install(&mut engine, limits);

    let print = move |text: &str| {
        if let Err(limit) = with_host(|host| host.meter().charge(text.len() + 100)) {
            halt_later(limit);
        } else if let Some(printer) = &printer {
            printer(text);
        }
    };
    engine.on_print(print.clone());
    engine.on_debug(move |text, _, _| print(text));

    engine.register_type_with_name::<Element>("element");
    engine.register_fn("==", |a: Element, b: Element| a == b);
    engine.register_fn("!=", |a: Element, b: Element| a != b);
    for name in ["to_string", "to_debug"] {
        engine.register_fn(name, |element: Element| element.id().to_owned());
    }
    engine
}

/// Makes Rhai's hashes the same in every run. It holds for the whole process, so only a program
/// may ask for it.
#[cfg(feature = "cli")]
pub fn fix_hash_seed() {
    // This only fails if the seed has been set already, and then that one stands.
    rhai::config::hashing::set_hashing_seed(Some([1, 2, 3, 4])).ok();
}

/// The functions that every script can call.
pub struct Vocabulary {
    natives: BTreeMap<String, BTreeSet<usize>>,
    namespaces: BTreeSet<String>,
}

impl Vocabulary {
    pub fn of(engine: &Engine, environment: &Environment) -> Self {
        let registered = engine.collect_fn_metadata(
            None,
            |info| Some((info.metadata.name.to_string(), info.metadata.num_params)),
            true,
        );
        let keywords = [
            ("type_of", 1),
            ("is_shared", 1),
            ("Fn", 1),
            ("is_def_var", 1),
            ("is_def_fn", 2),
            ("is_def_fn", 3),
        ];
        let mut natives = BTreeMap::<String, BTreeSet<usize>>::new();
        for (name, arity) in keywords {
            natives.entry(name.to_owned()).or_default().insert(arity);
        }
        for (name, arity) in registered {
            natives.entry(name).or_default().insert(arity);
        }
        let namespaces = environment
            .primitives
            .iter()
            .filter_map(|(name, _)| Some(name.split_once('.')?.0.to_owned()));
        Self {
            natives,
            namespaces: namespaces.collect(),
        }
    }

    pub fn has_native(&self, name: &str, arity: usize) -> bool {
        matches!(name, "call" | "curry") || self.arities(name).any(|known| known == arity)
    }

    pub fn arities(&self, name: &str) -> impl Iterator<Item = usize> {
        self.natives.get(name).into_iter().flatten().copied()
    }

    pub fn natives(&self) -> impl Iterator<Item = &str> {
        self.natives
            .keys()
            .map(String::as_str)
            .filter(|name| !name.contains('$'))
    }

    /// Whether the word stands before primitives, as `list` does in `list.add`.
    pub fn is_namespace(&self, word: &str) -> bool {
        self.namespaces.contains(word)
    }

    pub fn namespaces(&self) -> impl Iterator<Item = &str> {
        self.namespaces.iter().map(String::as_str)
    }
}

/// The names of the functions that scripts have from Rhai itself.
pub fn standard_functions() -> Vec<String> {
    let engine = build(&Arc::default(), None);
    let is_word = |name: &&str| {
        name.chars()
            .all(|character| character.is_alphanumeric() || character == '_')
    };
    Vocabulary::of(&engine, &Environment::default())
        .natives()
        .filter(is_word)
        .map(str::to_owned)
        .collect()
}
