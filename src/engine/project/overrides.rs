//! Letting the functions of an extension take the place of those beneath, where it says so.

use std::collections::{BTreeSet, HashMap};

use super::script_paths::OwnScripts;
use crate::diagnostic::{Diagnostic, Findings};
use crate::engine::framework::{Framework, Migration, function_name};
use crate::engine::runtime::{Beneath, Overridden, Rule, with_role};
use crate::engine::script::{Definition, Role, Scripts};
use crate::value::Value;

/// Gathers which function overrides which in one framework.
pub struct Overrides<'a> {
    framework: &'a Framework,
    own: &'a OwnScripts,
    scripts: &'a Scripts,
    overridden: Overridden,
    /// Each an extension's position, and the name of one of its functions that has one beneath.
    found: BTreeSet<(usize, &'a str)>,
}

impl<'a> Overrides<'a> {
    pub fn new(framework: &'a Framework, own: &'a OwnScripts, scripts: &'a Scripts) -> Self {
        Self {
            framework,
            own,
            scripts,
            overridden: Overridden::default(),
            found: BTreeSet::new(),
        }
    }

    /// Puts a function in the place of an earlier one, unless both come from the same framework file.
    /// `key` is the member's, if the function is a family's.
    pub fn replace(
        &mut self,
        beneath: Beneath,
        rule: Rule,
        key: Option<&Value>,
        findings: &mut Findings,
    ) -> bool {
        let Some(extension) = self
            .extension_of(rule)
            .filter(|_| self.is_above(rule, beneath.rule))
        else {
            return false;
        };
        let function = self.definition(rule);
        if self.found.insert((extension, &function.name))
            && !self.is_listed(extension, &function.name)
        {
            let name = &function.name;
            let message = format!(
                "`{}` has a function for `{name}` already",
                self.framework.id
            );
            let finding = Diagnostic::error("override.undeclared", message)
                .at(function.place.clone())
                .see(
                    "the one that is there",
                    self.definition(beneath.rule).place.clone(),
                );
            let file = &self.framework.extensions[extension].path;
            findings.push(finding.hint(format!(
                r#"to take its place, write `"overrides": ["{name}"]` in `{file}`"#
            )));
        }
        self.overridden
            .beneath
            .insert((rule, key.map(Value::to_string)), beneath);
        true
    }

    /// Of some functions that have one job, the one that does it. Two in the scripts of one framework
    /// file are a mistake, which is left to `on_repeat`.
    pub fn topmost(
        &mut self,
        rules: impl IntoIterator<Item = Rule>,
        findings: &mut Findings,
        mut on_repeat: impl FnMut(Rule, Rule, &mut Findings),
    ) -> Option<Rule> {
        let mut rules = rules.into_iter();
        let mut top = rules.next()?;
        for rule in rules {
            if self.replace(Beneath::plain(top), rule, None, findings) {
                top = rule;
            } else {
                on_repeat(top, rule, findings);
            }
        }
        Some(top)
    }

    /// Links the helpers that the levels name, and reports other public ones that have a namesake beneath.
    pub fn link_helpers(&mut self, findings: &mut Findings) {
        let framework = self.framework;
        if framework.extensions.is_empty() {
            return;
        }
        let of_levels = framework
            .levels
            .iter()
            .flat_map(|levels| [&levels.take, &levels.check]);
        let of_levels: Vec<&String> = of_levels.flatten().collect();
        let migrations = framework.all_migrations().flat_map(Migration::parts);
        let exempt: Vec<&String> = migrations
            .flat_map(|part| &part.function)
            .chain(&framework.invariants)
            .collect();
        let mut earlier = HashMap::new();
        for (rule, function) in with_role(self.scripts, &self.own.scripts, Role::Helper) {
            let is_of_levels = of_levels.contains(&&function.name);
            if exempt.contains(&&function.name) || (function.is_private && !is_of_levels) {
                continue;
            }
            let Some(other) = earlier.insert((&function.name, function.parameters.len()), rule)
            else {
                continue;
            };
            if is_of_levels {
                self.replace(Beneath::plain(other), rule, None, findings);
            } else if let Some(extension) = self
                .extension_of(rule)
                .filter(|_| self.is_above(rule, other))
            {
                self.found.insert((extension, &function.name));
                findings.push(repeated_helper(function, self.definition(other)));
            }
        }
    }

    /// Reports each name in `overrides` that overrides nothing, if all scripts and names are known.
    pub fn finish(self, findings: &mut Findings) -> Overridden {
        if !self.own.is_read || self.framework.lacks_names {
            return self.overridden;
        }
        for (position, extension) in self.framework.extensions.iter().enumerate() {
            for (index, name) in extension.overrides.iter().enumerate() {
                if !self.found.contains(&(position, &function_name(name))) {
                    let location = extension.location.key("overrides").index(index);
                    findings.push(location.mark(self.idle_entry(position, name)));
                }
            }
        }
        self.overridden
    }

    fn idle_entry(&self, extension: usize, name: &str) -> Diagnostic {
        let (mut own, mut beneath) = (Vec::new(), Vec::new());
        for (&script, &named_by) in self.own.scripts.iter().zip(&self.own.extensions) {
            let functions = &self.scripts.outline(script).definitions;
            if named_by == Some(extension) {
                own.extend(functions);
            } else if named_by < Some(extension) {
                beneath.extend(
                    functions
                        .iter()
                        .filter(|function| function.role != Role::Helper),
                );
            }
        }
        let names =
            |functions: &[&'a Definition]| functions.iter().map(|it| &it.name).collect::<Vec<_>>();
        let error = |message| Diagnostic::error("override.unused", message);
        let Some(function) = own
            .iter()
            .find(|function| function.name == function_name(name))
        else {
            let finding = error(format!(
                "none of this file's `scripts` has a function `{name}`"
            ));
            return finding.suggest(name, names(&own));
        };
        if let Some(other) = beneath.iter().find(|other| other.name == function.name) {
            let wanted = other.parameters.join(", ");
            return error(format!(
                "`{name}` is private, or is not written like the function beneath"
            ))
            .see("the function", function.place.clone())
            .hint(format!("write `fn {name}({wanted})`"));
        }
        error(format!(
            "`{}` has no ledger function, action or `create` named `{name}` to override",
            self.framework.id
        ))
        .suggest(name, names(&beneath))
        .hint("a new function needs no entry here, and a helper cannot be overridden")
    }

    fn is_listed(&self, extension: usize, name: &str) -> bool {
        let listed = &self.framework.extensions[extension].overrides;
        listed.iter().any(|entry| function_name(entry) == name)
    }

    fn is_above(&self, rule: Rule, other: Rule) -> bool {
        self.extension_of(rule) > self.extension_of(other)
    }

    fn extension_of(&self, rule: Rule) -> Option<usize> {
        let position = self
            .own
            .scripts
            .iter()
            .position(|script| *script == rule.script)?;
        self.own.extensions[position]
    }

    pub fn definition(&self, rule: Rule) -> &'a Definition {
        &self.scripts.outline(rule.script).definitions[rule.function]
    }
}

fn repeated_helper(function: &Definition, other: &Definition) -> Diagnostic {
    let message = format!(
        "a script beneath has a helper `{}` too, and goes on calling its own",
        function.name
    );
    Diagnostic::error("override.helper", message)
        .at(function.place.clone())
        .see("the one that is there", other.place.clone())
        .hint("a helper cannot be overridden: override the rules that call it, or make this one `private`")
}
