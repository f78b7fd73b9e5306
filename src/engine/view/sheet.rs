//! An element with all that it is, and all that it can do next.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::Serialize;

use crate::diagnostic::{Findings, Result};
use crate::dice::Roll;
use crate::engine::framework::{Framework, LayoutNode};
use crate::engine::project::Project;
use crate::engine::world::{Sheet, Slot, World};
use crate::value::{Element, Value, Values};

/// An element's sheet. A field whose rule fails is left out.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SheetView {
    /// The element.
    pub id: Element,
    /// What to call it.
    pub name: String,
    /// The id of its framework.
    pub framework: String,
    /// Its inputs as they were given.
    pub inputs: BTreeMap<String, Value>,
    /// By pool, what was rolled for them.
    pub rolls: BTreeMap<String, Vec<Roll>>,
    /// Inputs, stored values and ledger fields.
    pub values: IndexMap<String, Value>,
    /// The modifiers' totals.
    pub modifiers: IndexMap<String, Value>,
    /// The lists' entries.
    pub lists: IndexMap<String, Vec<Named>>,
    /// By row list, each row's fields and its `id`.
    pub rows: IndexMap<String, Vec<IndexMap<String, Value>>>,
    /// By a text among its values and rows: what people read in its place, where a language has a
    /// word for it.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub texts: BTreeMap<String, String>,
    /// The pools' points.
    pub pools: IndexMap<String, Points>,
    /// Its slots, filled or not.
    pub slots: Vec<SlotView>,
    /// By action and choice, the elements on offer.
    pub offers: IndexMap<String, IndexMap<String, Vec<Named>>>,
    /// By action and parameter, the options that a field lists.
    pub options: IndexMap<String, IndexMap<String, Vec<Value>>>,
    /// By list and entry, the fields of the entry that a frame groups the list by.
    pub entry_fields: IndexMap<String, IndexMap<String, IndexMap<String, Value>>>,
    /// By action, why the element cannot take it now.
    pub barred: IndexMap<String, String>,
    /// By key or `ROW.COLUMN`, the values that are pinned.
    pub pins: IndexMap<String, Value>,
    /// The keys of its own fields that can be pinned.
    pub derived: Vec<String>,
    /// Each legal set of decisions for the next level.
    pub next_level: Vec<IndexMap<String, Value>>,
    /// All classes, legal or not.
    pub classes: Vec<Named>,
}

/// An element, and what to call it.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Named {
    /// The element.
    pub id: Element,
    /// Its name.
    pub name: String,
    /// A preset's description.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
}

/// Where a pool stands.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Points {
    /// The method that is chosen, if a valid one is.
    pub method: Option<&'static str>,
    /// What its values cost.
    pub spent: i64,
    /// The points that it has; `None` for a method without any, or if they are not known yet.
    pub budget: Option<i64>,
}

/// A choice that the build has opened, and what it can take.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SlotView {
    /// What opened it, such as `scout/3/talent`.
    pub path: String,
    /// What to call it.
    pub label: String,
    /// The level that opened it; `None` if it is ongoing or comes from a list.
    pub level: Option<usize>,
    /// What has been picked.
    pub picks: Vec<Named>,
    /// How many more picks it takes.
    pub lacking: usize,
    /// What it can still take.
    pub options: Vec<Named>,
}

impl World {
    pub(super) fn named_one(&mut self, element: &Element) -> Named {
        let project = self.project().clone();
        let framework = project.rules().frameworks.get(element.framework());
        let description =
            framework.and_then(|framework| framework.preset(element.id())?.description.as_ref());
        Named {
            id: element.clone(),
            name: self.name(element),
            description: description.map(|description| project.word(description)),
        }
    }

    fn named<'a>(&mut self, elements: impl IntoIterator<Item = &'a Element>) -> Vec<Named> {
        elements
            .into_iter()
            .map(|element| self.named_one(element))
            .collect()
    }

    /// By action whose `requires` an element does not meet: why not.
    pub fn barred_actions(&mut self, element: &Element) -> Result<Vec<(String, String)>> {
        let project = self.project().clone();
        let mut barred = Vec::new();
        for (id, action) in &project.rules().open(self.store(), element)?.1.actions {
            if let Some(reason) = self.reader().unmet_requirement(element, id, action)? {
                barred.push((id.clone(), project.translate_refusal(reason).message));
            }
        }
        Ok(barred)
    }

    /// An element's pinned fields with their values, and then those of its rows, as `ROW.COLUMN`.
    pub fn pins(&self, element: &Element) -> Result<Vec<(String, Value)>> {
        let record = self.store().living(element)?;
        let mut pins = Vec::from_iter(record.pins.clone());
        let lists = &self.project().rules().frameworks[record.framework].lists;
        for (key, _) in lists.iter().filter(|(_, list)| list.is_rows()) {
            for row in record.value(key).elements() {
                let own = self.store().living(row)?.pins.iter();
                pins.extend(
                    own.map(|(column, value)| (format!("{}.{column}", row.id()), value.clone())),
                );
            }
        }
        Ok(pins)
    }

    pub(super) fn points(&mut self, element: &Element) -> Result<IndexMap<String, Points>> {
        let mut reader = self.reader();
        let mut all = IndexMap::new();
        for id in reader.open(element)?.1.pools.keys() {
            let points = reader.points(element, id)?;
            let view = Points {
                method: Some(points.method),
                spent: points.spent,
                budget: points.budget,
            };
            all.insert(id.clone(), view);
        }
        Ok(all)
    }
}

/// What a player has typed freely stays as it is.
fn translated_texts(
    sheet: &Sheet,
    framework: &Framework,
    project: &Project,
) -> BTreeMap<String, String> {
    let mut texts = BTreeMap::new();
    let Some(locale) = project.locale() else {
        return texts;
    };
    for (key, value) in &sheet.values {
        for text in value.one_or_many().iter().filter_map(Value::as_text) {
            let translated = match framework.inputs.get(key) {
                Some(_) => locale
                    .label(&format!("{}.inputs.{key}.options.{text}", framework.id))
                    .map(str::to_owned),
                None => Some(project.translate(text)).filter(|translated| translated != text),
            };
            texts.extend(translated.map(|translated| (text.to_owned(), translated)));
        }
    }
    for (row, sheet) in sheet.rows.iter().flat_map(|(_, rows)| rows) {
        if let Ok((_, framework)) = project.rules().framework(row.framework()) {
            texts.extend(translated_texts(sheet, framework, project));
        }
    }
    texts
}

/// Draws up sheets. A rule that fails costs only its own part, so that the rest can still be seen
/// and undone.
pub(super) struct SheetMaker<'a> {
    pub world: &'a mut World,
    pub findings: Findings,
}

impl SheetMaker<'_> {
    /// The part, or an empty one and a finding.
    pub fn part<T: Default>(&mut self, read: impl FnOnce(&mut World) -> Result<T>) -> T {
        read(self.world).unwrap_or_else(|error| {
            self.findings.extend(error.into_diagnostics());
            T::default()
        })
    }

    pub fn sheet(&mut self, element: &Element) -> Result<SheetView> {
        let project = self.world.project().clone();
        let record = self.world.store().living(element)?;
        let index = record.framework;
        let framework = &project.rules().frameworks[index];
        let inputs = Values::clone(&record.inputs);
        let rolls = record.rolls.clone();
        let derived = record
            .shape
            .fields
            .iter()
            .filter(|(_, kind)| kind.can_be_pinned());
        let derived = derived.map(|(key, _)| key.clone()).collect();
        let sheet = self.part(|world| world.sheet(element));
        self.findings.extend(sheet.errors.iter().cloned());
        let mut lists = IndexMap::new();
        for (key, entries) in &sheet.lists {
            lists.insert(key.clone(), self.world.named(entries.elements()));
        }
        let entry_fields = self.entry_fields(&lists, &project.0.layouts[index]);
        let next_level = self.part(|world| world.level_options(element));
        Ok(SheetView {
            id: element.clone(),
            name: self.world.name(element),
            framework: framework.id.clone(),
            inputs,
            rolls,
            texts: translated_texts(&sheet, framework, &project),
            rows: sheet.rows_as_maps(),
            values: sheet.values.into_iter().collect(),
            modifiers: sheet.modifiers.into_iter().collect(),
            lists,
            pools: self.part(|world| world.points(element)),
            slots: self.slots(element),
            offers: self.offers(element, framework),
            options: self.options(element, framework),
            entry_fields,
            barred: self
                .part(|world| world.barred_actions(element))
                .into_iter()
                .collect(),
            pins: self.world.pins(element)?.into_iter().collect(),
            derived,
            next_level: next_level.into_iter().map(IndexMap::from_iter).collect(),
            classes: self.classes(framework),
        })
    }

    fn slots(&mut self, element: &Element) -> Vec<SlotView> {
        let slots = self.part(|world| world.slots(element));
        let view = |slot: Slot| {
            let options = self.part(|world| world.options(element, &slot.path));
            SlotView {
                path: slot.path,
                label: slot.label,
                level: slot.level,
                picks: self.world.named(&slot.picks),
                lacking: slot.lacking,
                options: self.world.named(&options),
            }
        };
        slots.into_iter().map(view).collect()
    }

    fn offers(
        &mut self,
        element: &Element,
        framework: &Framework,
    ) -> IndexMap<String, IndexMap<String, Vec<Named>>> {
        let mut by_action = IndexMap::new();
        for (id, action) in &framework.actions {
            let mut by_choice = IndexMap::new();
            for (key, choice) in &action.choose {
                let offered = self.part(|world| world.reader().on_offer(element, choice));
                by_choice.insert(key.clone(), self.world.named(offered.elements()));
            }
            by_action.insert(id.clone(), by_choice);
        }
        by_action
    }

    fn options(
        &mut self,
        element: &Element,
        framework: &Framework,
    ) -> IndexMap<String, IndexMap<String, Vec<Value>>> {
        let mut by_action = IndexMap::<_, IndexMap<_, _>>::new();
        for (id, action) in &framework.actions {
            for (key, parameter) in &action.parameters {
                if let Some(options) =
                    self.part(|world| world.reader().options_in_field(element, parameter))
                {
                    by_action
                        .entry(id.clone())
                        .or_default()
                        .insert(key.clone(), options);
                }
            }
        }
        by_action
    }

    fn entry_fields(
        &mut self,
        lists: &IndexMap<String, Vec<Named>>,
        layouts: &BTreeMap<String, LayoutNode>,
    ) -> IndexMap<String, IndexMap<String, IndexMap<String, Value>>> {
        let mut by_list = IndexMap::<_, IndexMap<_, IndexMap<_, _>>>::new();
        let mut nodes: Vec<&LayoutNode> = layouts.values().collect();
        while let Some(node) = nodes.pop() {
            nodes.extend(&node.children);
            let (Some(key), Some(field)) = (&node.key, &node.group_by) else {
                continue;
            };
            for entry in lists.get(key).into_iter().flatten() {
                let value = self.part(|world| world.get(&entry.id, field));
                let fields = by_list
                    .entry(key.clone())
                    .or_default()
                    .entry(entry.id.id().to_owned());
                fields.or_default().insert(field.clone(), value);
            }
        }
        by_list
    }

    fn classes(&mut self, framework: &Framework) -> Vec<Named> {
        let Some((_, classes)) = framework.levels.as_ref().and_then(|levels| levels.class()) else {
            return Vec::new();
        };
        let classes = self.part(|world| world.reader().all(classes));
        self.world.named(classes.elements())
    }
}
