//! What can be asked of a world without changing it.

use std::collections::BTreeMap;

use rulekeeper::view::DiagnosticView;
use rulekeeper::{Diagnostic, Element, Result, Session, Value, World};
use serde::Deserialize;
use serde_json::{Map, Value as Json, json};

/// An element's framework and id.
type Address = (String, String);

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Query {
    Request(Json),
    Elements,
    Element(String),
    Find(Address),
    Row(Address, String),
    Name(Address),
    Fields(Address),
    Explain(Address, String),
    Slots(Address),
    SlotAlternatives(Address, String, bool),
    LevelOptions(Address),
    LevelAlternatives(Address, usize, bool),
    /// The last so many, or all.
    Journal(Option<usize>),
    Fight,
    Time,
    Combatants,
    Durations,
    Warnings,
    Invariants,
    Render(String, Option<Address>, BTreeMap<String, Value>),
}

impl Query {
    /// Whether it does little beside running rules, which a quick try can give up on.
    pub fn is_small(&self) -> bool {
        !matches!(
            self,
            Self::Request(_)
                | Self::Explain(..)
                | Self::SlotAlternatives(..)
                | Self::LevelOptions(_)
                | Self::LevelAlternatives(..)
                | Self::Journal(None | Some(20..))
        )
    }

    pub fn answer(&self, session: &mut Session, seed: u64) -> Result<Json> {
        let world = session.world();
        Ok(match self {
            Self::Request(request) => session.request(&request.to_string())?,
            Self::Elements => world.elements().map(address_json).collect(),
            Self::Element(id) => address_json(&world.element(Some(id))?),
            Self::Find(address) => address_json(&at(world, address)?),
            Self::Row(owner, id) => address_json(&world.row(&at(world, owner)?, id)?),
            Self::Name(address) => json!(world.name(&at(world, address)?)),
            Self::Fields(address) => {
                let sheet = world.sheet(&at(world, address)?)?;
                if !sheet.errors.is_empty() {
                    return Err(match <[Diagnostic; 1]>::try_from(sheet.errors) {
                        Ok([only]) => only.into(),
                        Err(several) => rulekeeper::Error::invalid(several),
                    });
                }
                json!(sheet)
            }
            Self::Explain(address, field) => {
                let explanation = world.explain(&at(world, address)?, field)?;
                Json::from(vec![json!(explanation), json!(explanation.to_string())])
            }
            Self::Slots(address) => json!(world.slots(&at(world, address)?)?),
            Self::SlotAlternatives(address, slot, drop_invalid) => {
                json!(world.slot_alternatives(&at(world, address)?, slot, *drop_invalid)?)
            }
            Self::LevelOptions(address) => {
                let options = world.level_options(&at(world, address)?)?;
                options.into_iter().map(decisions_json).collect()
            }
            Self::LevelAlternatives(address, level, drop_invalid) => {
                json!(world.level_alternatives(&at(world, address)?, *level, *drop_invalid)?)
            }
            Self::Journal(last) => {
                let end = world.journal().len();
                let positions = end.saturating_sub(last.unwrap_or(end))..end;
                positions.map(|at| json!(world.entry_view(at))).collect()
            }
            Self::Fight => json!(world.fight()),
            Self::Time => json!(world.time()),
            Self::Combatants => json!(world.combatants()?),
            Self::Durations => json!(world.durations()),
            Self::Warnings => json!(DiagnosticView::of_all(&world.warnings())),
            Self::Invariants => json!(world.check_invariants()?),
            Self::Render(path, address, values) => {
                let element = address.as_ref().map(|it| at(world, it)).transpose()?;
                json!(world.render(path, element.as_ref(), values, seed)?)
            }
        })
    }
}

/// Python holds no handles, so that its elements pickle, and outlast an undo and a redo.
pub fn find(world: &World, framework: &str, id: &str) -> Result<Element> {
    world.find(framework, id).cloned().ok_or_else(|| {
        let message = format!("the world has no {framework} `{id}`");
        Diagnostic::error("reference.element", message).into()
    })
}

fn at(world: &World, (framework, id): &Address) -> Result<Element> {
    find(world, framework, id)
}

fn address_json(element: &Element) -> Json {
    json!([element.framework(), element.id()])
}

fn decisions_json(decisions: Vec<(String, Value)>) -> Json {
    let entries = decisions.into_iter();
    Map::from_iter(entries.map(|(key, value)| (key, json!(value)))).into()
}
