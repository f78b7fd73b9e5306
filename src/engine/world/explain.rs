//! Working out why a value is what it is.

use std::collections::HashSet;

use super::elements::World;
use super::explanation::Explanation;
use crate::diagnostic::{Place, Result};
use crate::engine::runtime::{Dependency, Field, Traced, with_role};
use crate::engine::script::Role;
use crate::engine::state::{FieldKind, Held, PlayFact, Write};
use crate::platform::stack;
use crate::value::{Element, Value};

impl World {
    /// Says why a field has its value: its rule, all that the rule read, and so on down.
    pub fn explain(&mut self, element: &Element, key: &str) -> Result<Explanation> {
        let (field, _) = self.reader().locate(element, key)?;
        let mut explainer = Explainer {
            world: self,
            subject: field.element,
            explained: HashSet::new(),
        };
        let mut explanation = explainer.value(field)?;
        if let Some(locale) = self.project.locale() {
            explanation.translate(locale);
        }
        Ok(explanation)
    }
}

pub(super) struct Explainer<'a> {
    pub world: &'a mut World,
    subject: usize,
    explained: HashSet<Field>,
}

impl Explainer<'_> {
    fn name(&self, element: usize, key: &str) -> String {
        let record = self.world.store().record(element);
        match record.element.id() {
            _ if element == self.subject => key.to_owned(),
            // A bare number does not say what it counts.
            id if id.parse::<i64>().is_ok() => format!("{}/{id}.{key}", record.element.framework()),
            id => format!("{id}.{key}"),
        }
    }

    pub(super) fn value(&mut self, field: Field) -> Result<Explanation> {
        let record = self.world.store().record(field.element);
        let name = self.name(field.element, record.key(field.slot));
        let kind = record.shape.fields[field.slot];
        let framework = record.framework;
        let is_pinned = record.pin(field.slot).is_some();
        let value = self.world.reader().read_field(field, kind)?;
        match kind {
            FieldKind::Stored => Ok(self.stored(field, name)),
            FieldKind::List(_) => Ok(Explanation {
                place: self
                    .world
                    .notes_sites
                    .then(|| self.last_write(field)?.1)
                    .flatten(),
                parts: self.entries_that_end(field),
                ..Explanation::new(name, value, "list", "list")
            }),
            FieldKind::Owner => Ok(Explanation::new(name, value, "input", "whose row it is")),
            FieldKind::Levels => Ok(Explanation::new(name, value, "build", "the levels taken")),
            // Inside another explanation, where each entry comes from would be too much.
            FieldKind::Granted(_) if !self.explained.is_empty() => {
                Ok(Explanation::new(name, value, "list", "derived list"))
            }
            FieldKind::Granted(list) => self.granted(field.element, list, name, value),
            _ if !self.explained.insert(field) => {
                Ok(Explanation::new(name, value, "repeat", "see above"))
            }
            _ if is_pinned => self.pinned(field, name, value),
            FieldKind::Modifier(index) => self.modifier(field, index, name, value),
            FieldKind::Derived(ledger) => {
                let traced = self.world.reader().dependencies(field, ledger)?;
                let parts = self.parts(traced, &name)?;
                let rules = self.world.project.rules();
                let place = Some(
                    rules
                        .definition(rules.blueprints[framework].ledgers[ledger].rule)
                        .place
                        .clone(),
                );
                Ok(Explanation {
                    place,
                    parts,
                    ..Explanation::new(name, value, "rule", "rule")
                })
            }
        }
    }

    /// Takes the pin off for a moment, to show what the rule would give.
    fn pinned(&mut self, field: Field, name: String, value: Value) -> Result<Explanation> {
        let project = self.world.project.clone();
        let record = self.world.store().record(field.element);
        let (element, key) = (record.element.clone(), record.key(field.slot).to_owned());
        let mut writer = project.runtime().writer(&mut self.world.state);
        let savepoint = writer.savepoint();
        writer.set_pin(&element, &key, None)?;
        self.explained.remove(&field);
        let unpinned = self.value(field);
        self.explained.insert(field);
        project
            .runtime()
            .writer(&mut self.world.state)
            .roll_back_to(savepoint);
        let reason = match &unpinned {
            Ok(unpinned) => format!("pinned; without the pin it is {}", unpinned.value.quoted()),
            Err(_) => "pinned; without the pin its rule fails".to_owned(),
        };
        Ok(Explanation {
            parts: Vec::from_iter(unpinned),
            ..Explanation::new(name, value, "pin", reason)
        })
    }

    fn entries_that_end(&mut self, list: Field) -> Vec<Explanation> {
        let key = self.world.store().record(list.element).key(list.slot);
        let timers = self
            .world
            .state
            .play()
            .timers
            .held_by(list.element)
            .map(|(_, timer)| timer);
        let timers: Vec<_> = timers.filter(|timer| timer.key == key).cloned().collect();
        let mut parts = Vec::new();
        for timer in &timers {
            let name = self.world.subject_name(timer);
            parts.push(Explanation {
                until: Some(self.world.time_left(timer)),
                ..Explanation::new(name, timer.subject.clone(), "entry", "entry")
            });
        }
        parts
    }

    /// Explains each thing once that went into the field with this name.
    fn parts(&mut self, traced: Vec<Traced>, name: &str) -> Result<Vec<Explanation>> {
        let mut seen = HashSet::new();
        let mut explanations = Vec::new();
        for part in traced {
            if matches!(part, Traced::Read(on) if !seen.insert(on)) {
                continue;
            }
            stack::require_room()?;
            explanations.push(stack::with_room(256 << 10, 4 << 20, || {
                self.part(part, name)
            })?);
        }
        Ok(explanations)
    }

    fn part(&mut self, part: Traced, name: &str) -> Result<Explanation> {
        match part {
            Traced::Read(on) => self.dependency(on),
            Traced::Inherited { rule, value, parts } => Ok(Explanation {
                place: Some(self.world.project.rules().definition(rule).place.clone()),
                parts: self.parts(parts, name)?,
                ..Explanation::new(
                    format!("inherited {name}"),
                    value,
                    "rule",
                    "overridden rule",
                )
            }),
        }
    }

    fn dependency(&mut self, on: Dependency) -> Result<Explanation> {
        let rules = self.world.project.rules();
        let store = self.world.store();
        Ok(match on {
            Dependency::Value(field) => self.value(field)?,
            Dependency::Stored(field) => self.stored(
                field,
                format!(
                    "stored {}",
                    self.name(field.element, store.record(field.element).key(field.slot))
                ),
            ),
            Dependency::Pool { element, pool } => {
                let record = store.record(element);
                let holder = record.element.clone();
                let id = rules.frameworks[record.framework].pools.keys()[pool].clone();
                let points = self.world.reader().points(&holder, &id)?;
                let spent = points.budget.map_or(String::new(), |budget| {
                    format!(", {} of {budget} points spent", points.spent)
                });
                Explanation::new(
                    self.name(element, &id),
                    points.values.into_iter().collect(),
                    "pool",
                    format!("pool by {}{spent}", points.method),
                )
            }
            Dependency::Holdings(element) => {
                let steps = store.record(element).build.steps.len();
                Explanation::new(
                    self.name(element, "build"),
                    (steps as i64).into(),
                    "build",
                    "so many levels, and the picks",
                )
            }
            Dependency::CatalogueRow { catalogue, row } => {
                let id = &rules.catalogues.keys()[catalogue];
                let catalogue = &rules.catalogues[catalogue];
                Explanation {
                    place: catalogue.place(row),
                    ..Explanation::new(
                        id.clone(),
                        catalogue.rows[row].clone(),
                        "catalogue",
                        "catalogue",
                    )
                }
            }
            Dependency::Name(element) => Explanation::new(
                self.name(element, "name"),
                Value::Text(store.record(element).name.clone()),
                "input",
                "input",
            ),
            Dependency::PluginData(plugin) | Dependency::PluginState(plugin) => {
                let name = &rules.plugins[plugin].name;
                let state = self
                    .world
                    .state
                    .plugin_state(name)
                    .cloned()
                    .unwrap_or_default();
                Explanation::new(name.clone(), state.into(), "plugin", "the plugin's state")
            }
            Dependency::Play(fact) => {
                let (name, reason) = match fact {
                    PlayFact::Round => ("combat.round()", "the fight"),
                    PlayFact::Turn => ("combat.current()", "the fight"),
                    PlayFact::Order => ("combat.order()", "the fight"),
                    PlayFact::Time => ("time.now()", "the clock"),
                };
                Explanation::new(
                    name.to_owned(),
                    self.world.reader().play_fact(fact)?,
                    "play",
                    reason,
                )
            }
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
        let record = self.world.store().record(field.element);
        let rules = self.world.project.rules();
        let key = record.key(field.slot);
        let value = record.stored(field.slot).clone();
        if record.overwritten.contains_key(&field.slot)
            && let Some((index, place)) = self.last_write(field)
        {
            let action = self.world.journal[index].request.name();
            let reason = format!("written by {action} in entry {}", index + 1);
            return Explanation {
                place,
                ..Explanation::new(name, value, "write", reason)
            };
        }
        if record.overwritten.contains_key(&field.slot) && self.world.is_compacted() {
            return Explanation::new(
                name,
                value,
                "write",
                "written before the journal was compacted",
            );
        }
        if record.inputs.get(key) == Some(&value) {
            return Explanation::new(name, value, "input", "input");
        }
        if value == Value::Null {
            return Explanation::new(name, value, "unset", "nothing is stored");
        }
        // Of the constructors that override each other, it is the last that names the key.
        let blueprint = &rules.blueprints[record.framework];
        let constructors = with_role(&rules.scripts, &blueprint.scripts, Role::Constructor);
        let naming = constructors.filter(|(rule, _)| {
            let keys = &rules.scripts.outline(rule.script).constructor_keys;
            keys.iter().any(|(named, _)| named == key)
        });
        let constructor = naming
            .last()
            .map(|(rule, _)| rule)
            .or(blueprint.constructor);
        let constructor = constructor.map(|rule| rules.definition(rule));
        Explanation {
            place: constructor.map(|function| function.place.clone()),
            ..Explanation::new(name, value, "constructor", "constructor")
        }
    }

    /// The position of the last entry that wrote to a field, and the line that did if it is known.
    fn last_write(&self, field: Field) -> Option<(usize, Option<Place>)> {
        let record = self.world.store().record(field.element);
        let writes_it = |write: &Write| {
            !write.change.changes_build() && write.affects(&record.element, record.key(field.slot))
        };
        let mut entries = self.world.journal.iter().enumerate().rev();
        let (index, position) = entries
            .find_map(|(index, entry)| Some((index, entry.writes.iter().rposition(writes_it)?)))?;
        let site = self
            .world
            .sites(index)
            .and_then(|sites| sites.writes.get(position)?.clone());
        Some((index, site))
    }

    fn granted(
        &mut self,
        element: usize,
        list: usize,
        name: String,
        value: Value,
    ) -> Result<Explanation> {
        let project = self.world.project.clone();
        let mut reader = self.world.reader();
        let holdings = reader.holdings(element)?;
        let explain = |held: &Held| {
            let reason = match (held.is_pick, &*held.under) {
                (true, slot) => format!("picked in {slot}"),
                (false, "") => "granted to all".to_owned(),
                (false, path) => format!("granted by {path}"),
            };
            let name = project.word(&reader.store.record(held.element.index()).name);
            Explanation::new(name, held.element.clone().into(), "grant", reason)
        };
        let parts = reader
            .ways_into_list(&holdings, element, list)
            .map(explain)
            .collect();
        Ok(Explanation {
            parts,
            ..Explanation::new(name, value, "list", "derived list")
        })
    }
}
