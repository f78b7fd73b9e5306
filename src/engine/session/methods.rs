//! The session, and its requests as Rust methods.

use std::collections::BTreeMap;

use crate::diagnostic::Result;
use crate::engine::command::Command;
use crate::engine::view::{FormView, Named, WorldView};
use crate::engine::world::{Explanation, Receipt, World};
use crate::value::{Element, Value};

/// One world, with commands going in and views coming out. It does no I/O. An `element` is always an
/// id, and without one it is the world's first.
///
/// ```
/// use rulekeeper::{Project, Session, Sources, World};
///
/// let lamp = r#"{ "id": "lamp", "name": "Lamp", "elementType": "item",
///                 "inputs": { "oil": { "label": "Oil", "min": 0, "max": 9 } } }"#;
/// let project = Project::load(&Sources::from_iter([("frameworks/lamp.json", lamp)]))?;
/// let mut session = Session::new(World::new(&project, 1));
///
/// session.request(r#"{ "execute": { "create": "lamp", "parameters": { "oil": 4 } } }"#)?;
/// assert_eq!(session.request(r#"{ "get": { "field": "oil" } }"#)?["value"], 4);
/// # Ok::<(), rulekeeper::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Session {
    world: World,
}

impl Session {
    /// A session on a new or an opened world.
    pub fn new(world: World) -> Self {
        Self { world }
    }

    /// Its world.
    pub fn world(&mut self) -> &mut World {
        &mut self.world
    }

    /// Carries out a command.
    pub fn execute(&mut self, command: &Command) -> Result<Receipt> {
        self.world.execute(command)
    }

    /// The world with an element's sheet.
    pub fn show(&mut self, element: Option<&str>) -> Result<WorldView> {
        match element {
            Some(_) => self.world.view(Some(&self.world.element(element)?)),
            None => self.world.view(None),
        }
    }

    /// A field of an element, or of one of its rows.
    pub fn get(&mut self, element: Option<&str>, row: Option<&str>, field: &str) -> Result<Value> {
        let subject = self.subject(element, row)?;
        self.world.get(&subject, field)
    }

    /// Why that field has its value.
    pub fn explain(
        &mut self,
        element: Option<&str>,
        row: Option<&str>,
        field: &str,
    ) -> Result<Explanation> {
        let subject = self.subject(element, row)?;
        self.world.explain(&subject, field)
    }

    /// What an element's slot can take, beside its picks or in place of one.
    pub fn options(&mut self, element: Option<&str>, slot: &str) -> Result<Vec<Named>> {
        self.world.replacements(&self.world.element(element)?, slot)
    }

    /// What would come of a form: one for a new element of `framework`, or without that, one that
    /// edits `element`.
    pub fn check(
        &mut self,
        framework: Option<&str>,
        element: Option<&str>,
        inputs: BTreeMap<String, Value>,
    ) -> Result<FormView> {
        let mut form = match framework {
            Some(framework) => self.world.form(framework)?,
            None => self.world.edit_form(&self.world.element(element)?)?,
        };
        for (key, value) in inputs {
            form.set(&key, value);
        }
        Ok(form.view())
    }

    fn subject(&mut self, element: Option<&str>, row: Option<&str>) -> Result<Element> {
        let element = self.world.element(element)?;
        match row {
            Some(row) => self.world.row(&element, row),
            None => Ok(element),
        }
    }
}
