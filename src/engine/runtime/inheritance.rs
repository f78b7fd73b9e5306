//! Which function a call means, where extensions have overridden some.

use super::rule::{Beneath, Rule};
use super::rulebook::Rulebook;
use crate::diagnostic::Diagnostic;
use crate::engine::script::{FirstArgument, Role};
use crate::value::Value;

impl Rulebook {
    /// What `inherited` calls in a function, for the elements of a framework. `first` is the call's
    /// first argument, which in a family's function is the member's key.
    pub fn beneath(
        &self,
        framework: usize,
        rule: Rule,
        first: Option<&Value>,
    ) -> Result<&Beneath, Diagnostic> {
        let name = &self.definition(rule).name;
        let key = first.filter(|_| self.is_family(framework, rule));
        let links = &self.blueprints[framework].overridden.beneath;
        links
            .get(&(rule, key.map(Value::to_string)))
            .ok_or_else(|| {
                let id = &self.frameworks[framework].id;
                let message = match key {
                    Some(key) => format!(
                        "`{name}` overrides nothing for the key {} in `{id}`",
                        key.quoted()
                    ),
                    None => format!("`{name}` overrides no function of `{id}`"),
                };
                Diagnostic::error("reference.inherited", message)
                    .hint("`inherited` takes the function's own arguments")
            })
    }

    /// The position of the last extension that declares, constructs or migrates a stored value.
    pub fn last_extension_with_key(&self, framework: usize, key: &str) -> Option<usize> {
        let blueprint = &self.blueprints[framework];
        let scripts = blueprint.scripts.iter().zip(&blueprint.extensions);
        let constructing = scripts.filter(|(script, _)| {
            let keys = &self.scripts.outline(**script).constructor_keys;
            keys.iter().any(|(named, _)| named == key)
        });
        let declaring = self.frameworks[framework]
            .extensions
            .iter()
            .rposition(|extension| {
                let mut migrations = extension.migrations.values();
                extension.location.key("inputs").key(key).exists()
                    || migrations.any(|migration| migration.key(key) != Some(key))
            });
        constructing
            .map(|(_, extension)| *extension)
            .fold(declaring, Option::max)
    }

    pub fn is_family(&self, framework: usize, rule: Rule) -> bool {
        let function = self.definition(rule);
        function.role == Role::Ledger
            && self.frameworks[framework]
                .families
                .contains_key(&function.name)
    }

    /// What an overridden ledger function gets before `self`, when `rule` calls `inherited` with so
    /// many arguments. The two need not take the same, so that an add-on survives a change beneath.
    pub fn first_argument<'a>(
        &self,
        framework: usize,
        rule: Rule,
        given: usize,
        beneath: &'a Beneath,
    ) -> FirstArgument<'a> {
        let takes_current = self.definition(beneath.rule).parameters.len() == 2;
        match (&beneath.key, &beneath.field) {
            (Some(key), _) => FirstArgument::Key(key),
            _ if !takes_current => FirstArgument::Nothing,
            (_, Some(field)) if given < 2 || self.is_family(framework, rule) => {
                FirstArgument::Stored(field)
            }
            _ => FirstArgument::Given,
        }
    }
}
