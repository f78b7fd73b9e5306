//! What feeds a modifier, and its value.

use super::cache::Field;
use super::machine::Machine;
use crate::diagnostic::{Diagnostic, Result};
use crate::framework::Modifier;
use crate::state::FieldKind;
use crate::value::{Element, Value};

pub struct Contribution {
    pub label: String,
    /// Before the modifier's `each` clamps it.
    pub amount: i64,
    /// The list and its entry, for an effect that one carries.
    pub carrier: Option<(String, Element)>,
}

impl<'a> Machine<'a> {
    pub(super) fn locate_modifier(&self, element: &Element, key: &str) -> Result<(Field, usize), Diagnostic> {
        let framework = &self.rules.frameworks[self.store.living(element)?.framework];
        let (index, _) = framework.modifier(key)?;
        Ok((self.locate(element, key)?.0, index))
    }

    pub fn modifier(&self, field: Field, index: usize) -> &'a Modifier {
        &self.rules.frameworks[self.store.record(field.element).framework].modifiers[index]
    }

    pub(super) fn modifier_value(&mut self, field: Field, index: usize) -> Result<Value> {
        let amounts = self.contributions(field, index)?.into_iter().map(|contribution| contribution.amount);
        Ok(self.modifier(field, index).value(amounts).into())
    }

    /// The effects of list entries, list by list, and then those that were added directly.
    pub fn contributions(&mut self, field: Field, index: usize) -> Result<Vec<Contribution>> {
        let rules = self.rules;
        let holder = self.store.record(field.element);
        let (element, id) = (holder.element.clone(), holder.key(field.slot).to_owned());
        let modifier = self.modifier(field, index);
        let mut contributions = Vec::new();
        for (key, list) in rules.frameworks[holder.framework].lists.iter().filter(|(_, list)| list.effects) {
            let (_, content) = rules.framework(&list.of)?;
            let entries = self.read(&element, key)?;
            for entry in entries.items().iter().filter_map(Value::as_element) {
                for effect in &content.effects {
                    if !self.read(entry, &effect.target)?.as_text().is_some_and(|target| modifier.is_named(&id, target))
                    {
                        continue;
                    }
                    let amount = self.read(entry, &effect.amount)?;
                    let amount = amount.as_integer().ok_or_else(|| {
                        let message = format!(
                            "`{}` of `{}` is an effect's amount, and must be an integer, not {amount}",
                            effect.amount,
                            entry.id()
                        );
                        content.inputs[&effect.amount].spot.error("input.type", message)
                    })?;
                    let label = self.name_of(entry)?.to_string();
                    contributions.push(Contribution { label, amount, carrier: Some((key.clone(), entry.clone())) });
                }
            }
        }
        let direct = &self.store.record(field.element).effects;
        self.meter.charge(direct.len())?;
        let direct = direct.iter().filter(|effect| effect.slot == field.slot);
        contributions.extend(direct.map(|effect| Contribution {
            label: effect.label.clone(),
            amount: effect.amount,
            carrier: None,
        }));
        Ok(contributions)
    }

    /// The contributions as a script sees them.
    pub(super) fn sources(&mut self, element: &Element, key: &str) -> Result<Value> {
        let (field, index) = self.locate_modifier(element, key)?;
        // A direct effect drops the modifier's value, and through this read, the reader's.
        self.read_field(field, FieldKind::Modifier(index))?;
        let each = self.modifier(field, index).each;
        let describe = |Contribution { label, amount, carrier }| {
            let entry = carrier.map_or(Value::Null, |(_, entry)| entry.into());
            let parts = [("label", label.into()), ("amount", each.clamp(amount).into()), ("entry", entry)];
            Value::Map(std::sync::Arc::new(parts.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()))
        };
        Ok(self.contributions(field, index)?.into_iter().map(describe).collect::<Vec<_>>().into())
    }
}
