//! A world as the browser shows it.

use serde_json::{Map, Value as Json, json};

use super::reply::with_excerpts;
use crate::diagnostic::{Findings, Result};
use crate::engine::framework::Framework;
use crate::engine::world::{Slot, World};
use crate::terminal::render;
use crate::value::{Element, Value};

const MOST_ENTRIES: usize = 200;

/// A rule that fails costs only its own part, so that the rest can still be seen and undone.
struct View<'a> {
    world: &'a mut World,
    findings: Findings,
}

pub fn of_world(world: &mut World, name: &str, version: &str, shown: Option<&str>) -> Json {
    let element = shown
        .and_then(|id| world.element_named(id).ok())
        .or_else(|| world.elements().next().cloned());
    let mut view = View {
        world,
        findings: Findings::default(),
    };
    view.findings.extend(view.world.warnings());
    let sheet = element.and_then(|element| view.sheet(&element));
    let combatants = view.attempt(World::combatants);
    let older = view.world.journal().len().saturating_sub(MOST_ENTRIES);
    let journal = view
        .world
        .journal()
        .iter()
        .zip(1..)
        .skip(older)
        .map(|(entry, number)| {
            let mut described = json!(entry);
            described["number"] = number.into();
            described["title"] = render::request(entry).into();
            described["lines"] = render::happenings(entry).collect();
            described
        });
    let journal: Json = journal.collect();
    let (elements, diagnostics) = (elements(view.world), with_excerpts(&view.findings.sorted()));
    json!({ "name": name, "version": version, "elements": elements, "sheet": sheet, "combatants": combatants, "journal": journal, "diagnostics": diagnostics })
}

pub fn elements(world: &mut World) -> Json {
    let elements: Vec<Element> = world.elements().cloned().collect();
    let describe = |element: &Element| json!({ "id": element.id(), "name": title(world, element), "framework": element.framework() });
    elements.iter().map(describe).collect()
}

pub fn named<'e>(world: &mut World, elements: impl IntoIterator<Item = &'e Element>) -> Json {
    elements
        .into_iter()
        .map(|element| json!({ "id": element.id(), "name": title(world, element) }))
        .collect()
}

fn title(world: &mut World, element: &Element) -> String {
    let is_preset = element.index() < world.store.content_len();
    let mut machine = world.machine();
    let title = if is_preset {
        machine.name_of(element).map(|name| name.to_string())
    } else {
        machine.title_of(element)
    };
    title.unwrap_or_else(|_| element.id().to_owned())
}

/// Each pool's method and points.
pub fn pools(
    world: &mut World,
    framework: &Framework,
    element: &Element,
) -> Result<Map<String, Json>> {
    let describe = |id: &String| {
        let points = world.machine().points(element, id)?;
        Ok((
            id.clone(),
            json!({ "method": points.method, "spent": points.spent, "budget": points.budget }),
        ))
    };
    framework.pools.keys().map(describe).collect()
}

impl View<'_> {
    fn attempt<T: Default>(&mut self, read: impl FnOnce(&mut World) -> Result<T>) -> T {
        read(self.world)
            .map_err(|error| self.findings.extend(error.into_diagnostics()))
            .unwrap_or_default()
    }

    fn entries(&mut self, list: &Value) -> Json {
        named(
            self.world,
            list.items().iter().filter_map(Value::as_element),
        )
    }

    fn sheet(&mut self, element: &Element) -> Option<Json> {
        let project = self.world.project.clone();
        let framework = project.rules().frameworks.get(element.framework())?;
        let sheet = self.attempt(|world| world.sheet(element));
        self.findings.extend(sheet.errors.iter().cloned());
        let Json::Object(mut described) = json!(sheet) else {
            return None;
        };
        let lists: Map<_, _> = sheet
            .lists
            .iter()
            .map(|(key, list)| (key.clone(), self.entries(list)))
            .collect();
        let ways = self.attempt(|world| world.level_options(element));
        let class_framework = framework
            .levels
            .as_ref()
            .and_then(|levels| Some(levels.class()?.1));
        let classes = class_framework
            .into_iter()
            .flat_map(|of| self.world.store.all(of))
            .map(|record| record.element.clone());
        let classes: Vec<Element> = classes.collect();
        let record = self.world.store.resolve(element)?.clone();
        let more = [
            ("id", element.id().into()),
            ("name", title(self.world, element).into()),
            ("framework", element.framework().into()),
            ("inputs", json!(record.inputs)),
            ("rolls", json!(record.rolls)),
            ("lists", lists.into()),
            (
                "pools",
                self.attempt(|world| pools(world, framework, element))
                    .into(),
            ),
            ("slots", self.slots(element)),
            ("offers", self.offers(framework, element).into()),
            (
                "nextLevel",
                ways.into_iter()
                    .map(|way| {
                        way.into_iter()
                            .map(|(key, value)| (key, json!(value)))
                            .collect::<Json>()
                    })
                    .collect(),
            ),
            ("classes", named(self.world, &classes)),
        ];
        described.extend(more.map(|(key, value)| (key.to_owned(), value)));
        Some(described.into())
    }

    fn slots(&mut self, element: &Element) -> Json {
        let slots = self.attempt(|world| world.slots(element));
        let describe = |slot: &Slot| {
            let options = self.attempt(|world| world.options(element, &slot.path));
            let mut described = json!(slot);
            (described["picks"], described["options"]) =
                (named(self.world, &slot.picks), named(self.world, &options));
            described
        };
        slots.iter().map(describe).collect()
    }

    fn offers(&mut self, framework: &Framework, element: &Element) -> Map<String, Json> {
        let mut offers = Map::new();
        for (id, action) in &framework.actions {
            let choices = action.choose.iter().map(|(key, choice)| {
                let offered = self.attempt(|world| world.machine().on_offer(element, choice));
                (key.clone(), self.entries(&offered))
            });
            offers.insert(id.clone(), choices.collect());
        }
        offers
    }
}
