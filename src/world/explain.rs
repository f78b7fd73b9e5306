//! Working out why a value is what it is.

use std::collections::HashSet;

use indexmap::IndexSet;

use super::explanation::Explanation;
use super::play::World;
use crate::diagnostic::Result;
use crate::framework::Stack;
use crate::runtime::{Contribution, Dependency, Field};
use crate::state::{Change, Entry, FieldKind};
use crate::value::{Element, Value};

impl World {
    /// Says why a field has its value: its rule, all that the rule read, and so on down.
    pub fn explain(&mut self, element: &Element, key: &str) -> Result<Explanation> {
        let (field, _) = self.machine().locate(element, key)?;
        Explainer { world: self, subject: field.element, explained: HashSet::new() }.value(field)
    }
}

struct Explainer<'a> {
    world: &'a mut World,
    subject: usize,
    explained: HashSet<Field>,
}

impl Explainer<'_> {
    fn name(&self, element: usize, key: &str) -> String {
        let record = self.world.store.record(element);
        match record.element.id() {
            _ if element == self.subject => key.to_owned(),
            // A bare number does not say what it counts.
            id if id.parse::<i64>().is_ok() => format!("{}/{id}.{key}", record.element.framework()),
            id => format!("{id}.{key}"),
        }
    }

    fn value(&mut self, field: Field) -> Result<Explanation> {
        let record = self.world.store.record(field.element);
        let (name, kind, framework) =
            (self.name(field.element, record.key(field.slot)), record.shape.fields[field.slot], record.framework);
        let value = self.world.machine().read_field(field, kind)?;
        match kind {
            FieldKind::Stored => Ok(self.stored(field, name)),
            FieldKind::List(_) => Ok(Explanation::new(name, value, "list", "list")),
            _ if !self.explained.insert(field) => Ok(Explanation::new(name, value, "repeat", "see above")),
            FieldKind::Modifier(index) => self.modifier(field, index, name, value),
            FieldKind::Derived(function) => {
                let read: IndexSet<Dependency> = self.world.machine().dependencies(field, kind)?.into_iter().collect();
                let parts = read.into_iter().map(|on| stacker::maybe_grow(256 << 10, 4 << 20, || self.dependency(on)));
                let parts = parts.collect::<Result<_>>()?;
                let place = self.world.project.rules().definition(framework, function).map(|rule| rule.place.clone());
                Ok(Explanation { place, parts, ..Explanation::new(name, value, "rule", "rule") })
            }
        }
    }

    fn dependency(&mut self, on: Dependency) -> Result<Explanation> {
        let (rules, store) = (self.world.project.rules(), &self.world.store);
        Ok(match on {
            Dependency::Value(field) => self.value(field)?,
            Dependency::Stored(field) => self.stored(
                field,
                format!("stored {}", self.name(field.element, store.record(field.element).key(field.slot))),
            ),
            Dependency::Pool { element, pool } => {
                let record = store.record(element);
                let framework = &rules.frameworks[record.framework];
                let (id, pool) = (&framework.pools.keys()[pool], &framework.pools[pool]);
                let method = pool.method(&framework.inputs, &record.inputs)?;
                let values = pool.values(&record.inputs).unwrap_or_default();
                let points = method
                    .points(&values)
                    .map_or(String::new(), |(spent, points)| format!(", {spent} of {points} points spent"));
                let values: Vec<Value> = values.into_iter().map(Value::from).collect();
                Explanation::new(
                    self.name(element, id),
                    values.into(),
                    "pool",
                    format!("pool by {}{points}", method.name()),
                )
            }
            Dependency::Name(element) => Explanation::new(
                self.name(element, "name"),
                Value::Text(store.record(element).name.clone()),
                "input",
                "input",
            ),
            Dependency::Members(framework) => {
                let id = &rules.frameworks[framework].id;
                Explanation::new(
                    format!("elements of {id}"),
                    (store.all(id).len() as i64).into(),
                    "elements",
                    "looked up",
                )
            }
        })
    }

    fn stored(&self, field: Field, name: String) -> Explanation {
        let record = self.world.store.record(field.element);
        let (rules, key, value) =
            (self.world.project.rules(), record.key(field.slot), record.stored(field.slot).clone());
        let sets_it = |(_, entry): &(usize, &Entry)| {
            let mut writes = entry.writes.iter().filter(|write| write.element == record.element);
            writes.any(|write| matches!(&write.change, Change::Set { key: written, .. } if written == key))
        };
        let mut entries =
            self.world.journal.iter().enumerate().rev().filter(|_| record.overwritten.contains_key(&field.slot));
        if let Some((index, entry)) = entries.find(sets_it) {
            return Explanation::new(
                name,
                value,
                "write",
                format!("written by {} in entry {}", entry.request.name(), index + 1),
            );
        }
        if record.inputs.get(key) == Some(&value) {
            return Explanation::new(name, value, "input", "input");
        }
        if value == Value::Null {
            return Explanation::new(name, value, "unset", "nothing is stored");
        }
        let constructor = rules.blueprints[record.framework]
            .constructor
            .and_then(|function| rules.definition(record.framework, function));
        Explanation {
            place: constructor.map(|function| function.place.clone()),
            ..Explanation::new(name, value, "constructor", "constructor")
        }
    }

    fn modifier(&mut self, field: Field, index: usize, name: String, value: Value) -> Result<Explanation> {
        let project = self.world.project.clone();
        let record = self.world.store.record(field.element);
        let framework = &project.rules().frameworks[record.framework];
        let (modifier, place) =
            (&framework.modifiers[index], framework.spot.key("modifiers").key(record.key(field.slot)).place());
        let contributions = self.world.machine().contributions(field, index)?;
        let raw = modifier.raw_total(contributions.iter().map(|contribution| contribution.amount));
        let how = if modifier.stack == Stack::Sum { "sum" } else { "largest" };
        let mut reason = match raw {
            None => "modifier with no contribution".to_owned(),
            Some(raw) if value == raw.into() => format!("modifier: {how} is {raw}"),
            Some(raw) => format!("modifier: {how} is {raw}, clamped to the total of {}", modifier.total),
        };
        reason.extend(modifier.applies_when.iter().map(|condition| format!("; applies when: {condition}")));
        let explain = |Contribution { label, amount, carrier }| {
            let applied = modifier.each.clamp(amount);
            let mut reason = carrier.map_or("effect".to_owned(), |(list, entry)| format!("{} in {list}", entry.id()));
            if applied != amount {
                reason += format!(", {amount} clamped to each of {}", modifier.each).as_str();
            }
            if modifier.stack == Stack::Max && Some(applied) != raw {
                reason += ", not the largest";
            }
            Explanation::new(label, applied.into(), "contribution", reason)
        };
        Ok(Explanation {
            place,
            parts: contributions.into_iter().map(explain).collect(),
            ..Explanation::new(name, value, "modifier", reason)
        })
    }
}
