//! Running constructors and migrations, which see nothing of a world but its presets.

use std::sync::Arc;

use super::reader::{Caller, Reader};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::framework::Migration;
use crate::engine::state::{Origin, Record};
use crate::value::{Value, Values};

impl Reader<'_> {
    /// Gives a record its starting values, from its inputs and the constructor.
    pub fn construct(self, record: &mut Record, is_replay: bool) -> Result<()> {
        let rules = self.rules;
        let framework = &rules.frameworks[record.framework];
        let input = |key| record.inputs.get(key).cloned().unwrap_or_default();
        record.stored = framework.inputs.keys().map(input).collect();
        for (key, list) in &framework.lists {
            if !list.is_derived() {
                let (slot, _) = record.field(key)?;
                *record.stored_mut(slot) = Vec::new().into();
            }
        }
        let Some(rule) = rules.blueprints[record.framework].constructor else {
            return Ok(());
        };
        let origin = record.origin;
        let mut reader = self.on_behalf_of(Caller::Constructor {
            framework: record.framework,
            origin,
            is_replay,
        });
        let inputs = Value::Map(record.inputs.clone());
        let place = &rules.definition(rule).place;
        let values = match rules.evaluate_pure(&mut reader, rule, &[inputs])? {
            Value::Map(values) => values,
            Value::Null => Arc::default(),
            other => {
                let kind = other.kind();
                let message =
                    format!("`create` must give a map such as `#{{ hp: 10 }}`, not {kind}");
                let finding = Diagnostic::error("script.value", message);
                return Err(finding.at(place.clone()).into());
            }
        };
        for (key, value) in values.iter() {
            let (slot, kind) = record.slot_for(key);
            kind.require_value(key)
                .map_err(|finding| finding.at(place.clone()))?;
            *record.stored_mut(slot) = value.clone();
        }
        Ok(())
    }

    /// Runs a migration's function on an element's old values, and gives the new ones.
    pub fn migrate(
        self,
        framework: usize,
        migration: &Migration,
        name: &str,
        old: Values,
    ) -> Result<Values> {
        let rules = self.rules;
        let rule = rules.migration_function(framework, migration, name)?;
        let mut reader = self.on_behalf_of(Caller::Constructor {
            framework,
            origin: Origin::Added,
            is_replay: false,
        });
        match rules.evaluate(&mut reader, rule, &[old.into()])? {
            Value::Map(new) => Ok(Arc::unwrap_or_clone(new)),
            other => {
                let message = format!("`{name}` must give the new map, not {}", other.kind());
                let finding = Diagnostic::error("script.value", message);
                Err(finding.at(rules.definition(rule).place.clone()).into())
            }
        }
    }
}
