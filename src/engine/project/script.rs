//! What a script declares, for a plugin whose hooks scripts fill.

use std::fmt;
use std::ops::Range;

use super::loaded::Project;
use crate::diagnostic::{Place, Result};
use crate::engine::runtime::{Rule, Rulebook};
use crate::engine::script::{Argument, Usage};
use crate::value::Value;

/// One of a project's scripts.
#[derive(Clone, Copy)]
pub struct Script<'a> {
    rules: &'a Rulebook,
    index: usize,
}

/// A function that a script defines.
#[derive(Clone, Copy)]
pub struct ScriptFunction<'a> {
    rules: &'a Rulebook,
    pub(in crate::engine) rule: Rule,
}

/// A call in a script's text.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    arguments: &'a [Argument],
}

impl Project {
    /// The scripts that could be parsed, in the order of their paths.
    pub fn scripts(&self) -> impl Iterator<Item = Script<'_>> {
        let rules = self.rules();
        (0..rules.scripts.len()).map(move |index| Script { rules, index })
    }

    /// The one with a path such as `rules/hero.rhai`.
    pub fn script(&self, path: &str) -> Option<Script<'_>> {
        Script::find(self.rules(), path)
    }
}

impl<'a> Script<'a> {
    pub(in crate::engine) fn find(rules: &'a Rulebook, path: &str) -> Option<Self> {
        let index = rules.scripts.index_of(path)?;
        Some(Self { rules, index })
    }

    /// Its path from the project's root.
    pub fn path(self) -> &'a str {
        &self.rules.scripts.file(self.index).path
    }

    /// Its text, in which every line ends in `\n`.
    pub fn text(self) -> &'a str {
        &self.rules.scripts.file(self.index).text
    }

    /// The place of some bytes of that text.
    pub fn place(self, bytes: Range<usize>) -> Place {
        self.rules.scripts.file(self.index).place(bytes)
    }

    /// Whether it and all that it imports are without mistakes.
    pub fn can_run(self) -> bool {
        self.rules.scripts.can_run(self.index)
    }

    /// Whether a framework names it, or another script imports it.
    pub fn is_referred_to(self) -> bool {
        let mut blueprints = self.rules.blueprints.iter();
        self.rules.scripts.is_imported(self.path())
            || blueprints.any(|blueprint| blueprint.scripts.contains(&self.index))
    }

    /// The value of a top-level `const`. It is an error if no field could hold that value.
    pub fn constant(self, name: &str) -> Result<Option<Value>> {
        Ok(self.rules.scripts.constant(self.index, name).transpose()?)
    }

    /// The functions that it defines.
    pub fn functions(self) -> impl Iterator<Item = ScriptFunction<'a>> {
        let Self { rules, index } = self;
        let count = rules.scripts.outline(index).definitions.len();
        (0..count).map(move |function| ScriptFunction {
            rules,
            rule: Rule {
                script: index,
                function,
            },
        })
    }

    /// The first one with this name.
    pub fn function(self, name: &str) -> Option<ScriptFunction<'a>> {
        self.functions().find(|function| function.name() == name)
    }

    /// Its calls of a primitive such as `harbour.tide`.
    pub fn calls(self, primitive: &str) -> impl Iterator<Item = Call<'a>> {
        let usages = self.rules.scripts.outline(self.index).usages.iter();
        usages.filter_map(move |(_, usage)| match usage {
            Usage::Call {
                name, arguments, ..
            } if name == primitive => Some(Call { arguments }),
            _ => None,
        })
    }
}

impl<'a> ScriptFunction<'a> {
    /// Its name.
    pub fn name(self) -> &'a str {
        &self.rules.definition(self.rule).name
    }

    /// The names of its parameters.
    pub fn parameters(self) -> &'a [String] {
        &self.rules.definition(self.rule).parameters
    }

    /// Where it is defined.
    pub fn place(self) -> Place {
        self.rules.definition(self.rule).place.clone()
    }

    /// Each `key` that it writes as `parameter.key`, for the parameter at a position. There are none
    /// if its body binds that name anew.
    pub fn keys_of_parameter(self, position: usize) -> Vec<(&'a str, &'a Place)> {
        let definition = self.rules.definition(self.rule);
        let parameter = definition.parameters.get(position);
        let parameter = parameter.filter(|name| !definition.rebound.contains(*name));
        let mut keys = Vec::new();
        for (within, usage) in &self.rules.scripts.outline(self.rule.script).usages {
            if *within == Some(self.rule.function)
                && let Usage::Path(path, _) = usage
                && Some(&path.root) == parameter
                && let Some((key, place)) = path.keys.first()
            {
                keys.push((key.as_str(), place));
            }
        }
        keys
    }
}

impl<'a> Call<'a> {
    /// The number of its arguments.
    pub fn arity(self) -> usize {
        self.arguments.len()
    }

    /// The argument at a position and its place, if it is a text that is written out.
    pub fn literal_text(self, position: usize) -> Option<(&'a str, &'a Place)> {
        match self.arguments.get(position)? {
            Argument::Text(text, place) => Some((text, place)),
            _ => None,
        }
    }
}

impl fmt::Debug for Script<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Script").field(&self.path()).finish()
    }
}

impl fmt::Debug for ScriptFunction<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ScriptFunction").field(&self.name()).finish()
    }
}

impl fmt::Debug for Call<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Call").finish_non_exhaustive()
    }
}
