//! Rendering templates for scripts.

use super::machine::Machine;
use crate::diagnostic::Result;
use crate::random::{Purpose, Random};
use crate::text::flag;
use crate::value::{Element, Value, Values};

impl Machine<'_> {
    /// Placeholders take their values from `values`, and else from the element's fields.
    pub fn render(
        &mut self,
        path: &str,
        element: Option<&Element>,
        values: &Values,
    ) -> Result<String> {
        let template = self.rules.template(path)?;
        let shape = element
            .map(|element| self.store.living(element))
            .transpose()?
            .map(|record| record.shape.clone());
        let known = || {
            values
                .keys()
                .chain(shape.iter().flat_map(|shape| shape.fields.keys()))
                .cloned()
                .collect()
        };
        let mut lookup = |name: &str| {
            let has_field = shape
                .as_ref()
                .is_some_and(|shape| shape.fields.contains_key(name));
            let value = match (values.get(name), element) {
                (Some(value), _) => value.clone(),
                (None, Some(element)) if has_field => self.read(element, name)?,
                _ => Value::Null,
            };
            Ok(Some(self.spoken(value)?).filter(|value| *value != Value::Null))
        };
        let resolved = template.with_lookup(&mut lookup, &known)?;
        self.meter.charge(1 + resolved.size / 16)?;
        Ok(match self.require_action("draw") {
            Ok(()) => resolved.draw(self.transaction.text_random()),
            // A pure function must give the same text whenever it runs.
            Err(_) => resolved.draw(&mut Random::new(self.seed, Purpose::Text, u64::MAX)),
        })
    }

    /// A script's value as a template takes it: a text or an integer, where there is an obvious one.
    fn spoken(&mut self, value: Value) -> Result<Value> {
        Ok(match value {
            Value::Boolean(is_set) => flag(is_set),
            Value::Element(element) => Value::Text(self.name_of(&element)?),
            Value::List(items) => {
                let items = items
                    .iter()
                    .map(|item| Ok(self.spoken(item.clone())?.to_string()));
                items.collect::<Result<Vec<_>>>()?.join(", ").into()
            }
            other => other,
        })
    }
}
