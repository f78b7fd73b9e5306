//! A `Session`, and the few requests that it lacks.

use std::collections::BTreeMap;

use rulekeeper::view::DiagnosticView;
use rulekeeper::{Comparison, Result, Roll, Session, Value, World};
use serde::Deserialize;
use serde_json::{Value as Json, json};
use wasm_bindgen::JsValue;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::json::{decode, failure, reply};
use crate::project::NativeProject;

#[wasm_bindgen]
pub struct NativeWorld(Session);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Request {
    /// The saved world without its values, which runs no rule.
    History {},
    Members {},
    Find {
        element: Option<String>,
        row: Option<String>,
    },
    Journal {
        last: Option<usize>,
    },
    Play {},
    Combatants {},
    Durations {},
    Form {
        framework: String,
        inputs: BTreeMap<String, Value>,
        rolls: BTreeMap<String, Vec<Roll>>,
    },
    SlotAlternatives {
        element: String,
        slot: String,
        drop_invalid: bool,
    },
    LevelAlternatives {
        element: String,
        level: usize,
        drop_invalid: bool,
    },
    Render {
        path: String,
        element: Option<String>,
        values: BTreeMap<String, Value>,
        seed: u64,
    },
}

#[wasm_bindgen]
impl NativeWorld {
    pub fn empty(project: &NativeProject, seed: u64) -> Self {
        Self(Session::new(World::new(&project.0, seed)))
    }

    /// Throws a reply if the world does not open.
    pub fn open(project: &NativeProject, text: &str) -> Result<NativeWorld, String> {
        match World::load(&project.0, "world.json", text) {
            Ok(world) => Ok(Self(Session::new(world))),
            Err(error) => Err(failure(&error)),
        }
    }

    pub fn draft(&mut self) -> Self {
        Self(Session::new(self.0.world().draft()))
    }

    /// Answers a request of `Session`.
    pub fn respond(&mut self, request: &str) -> String {
        self.0.respond(request)
    }

    /// Answers a `Request` of this file.
    #[wasm_bindgen(js_name = respondBeyondSession)]
    pub fn respond_beyond_session(&mut self, request: &str) -> String {
        reply(decode(request).and_then(|request| answer(self.0.world(), request)))
    }

    /// Gives a number or a boolean as itself, which saves most reads the JSON, and else a reply.
    pub fn get(&mut self, element: &str, row: Option<String>, field: &str) -> JsValue {
        match self.0.get(Some(element), row.as_deref(), field) {
            Ok(Value::Integer(integer)) if i32::try_from(integer).is_ok() => {
                (integer as f64).into()
            }
            Ok(Value::Boolean(boolean)) => boolean.into(),
            other => reply(other).into(),
        }
    }

    pub fn reload(&mut self, project: &NativeProject) -> String {
        reply(self.0.world().reload(&project.0).map(comparison_json))
    }
}

fn answer(world: &mut World, request: Request) -> Result<Json> {
    Ok(match request {
        Request::History {} => json!(world.save()?),
        Request::Members {} => json!(world.members()),
        Request::Find { element, row } => {
            let mut found = world.element(element.as_deref())?;
            if let Some(row) = row {
                found = world.row(&found, &row)?;
            }
            json!({ "id": found.id(), "framework": found.framework(), "name": world.name(&found) })
        }
        Request::Journal { last } => {
            let start = last.map_or(0, |last| world.journal().len().saturating_sub(last));
            json!(Vec::from_iter(
                (start..).map_while(|position| world.entry_view(position))
            ))
        }
        Request::Play {} => json!({ "fight": world.fight(), "time": world.time() }),
        Request::Combatants {} => json!(world.combatants()?),
        Request::Durations {} => json!(world.durations()),
        Request::Form {
            framework,
            inputs,
            rolls,
        } => {
            let mut form = world.form(&framework)?;
            for (key, value) in inputs {
                form.set(&key, value);
            }
            for (pool, rolls) in rolls {
                form.set_rolls(&pool, rolls);
            }
            json!({ "view": form.view(), "rolledPools": form.rolled_pools() })
        }
        Request::SlotAlternatives {
            element,
            slot,
            drop_invalid,
        } => {
            let element = world.element(Some(&element))?;
            json!(world.slot_alternatives(&element, &slot, drop_invalid)?)
        }
        Request::LevelAlternatives {
            element,
            level,
            drop_invalid,
        } => {
            let element = world.element(Some(&element))?;
            json!(world.level_alternatives(&element, level, drop_invalid)?)
        }
        Request::Render {
            path,
            element,
            values,
            seed,
        } => {
            let element = element.map(|id| world.element(Some(&id))).transpose()?;
            json!(world.render(&path, element.as_ref(), &values, seed)?)
        }
    })
}

fn comparison_json(comparison: Comparison) -> Json {
    json!({
        "layers": comparison.layers,
        "elements": comparison.elements,
        "comparesDerived": comparison.compares_derived,
        "diagnostics": DiagnosticView::of_all(&comparison.diagnostics),
    })
}
