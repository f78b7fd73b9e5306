//! What lowering may work into the code: presets and catalogues never change.

use crate::engine::framework::{Catalogues, Framework};
use crate::engine::script::Facts;
use crate::engine::state::{Record, Shape, Store};
use crate::value::{Element, Value};

pub struct Fixed<'a> {
    pub catalogues: &'a Catalogues,
    pub framework: &'a Framework,
    pub shape: &'a Shape,
    pub store: &'a Store,
}

impl Fixed<'_> {
    fn preset(&self, framework: &str, id: &str) -> Option<&Record> {
        self.store
            .find(framework, id)
            .filter(|record| record.element.index() < self.store.content_len())
    }
}

impl Facts for Fixed<'_> {
    fn shape(&self) -> &Shape {
        self.shape
    }

    fn result(&self, primitive: &str, arguments: &[&Value]) -> Option<Value> {
        match (primitive, arguments) {
            ("element.find", [Value::Text(framework), Value::Text(id)]) => {
                Some(self.preset(framework, id)?.element.clone().into())
            }
            ("element.id", [Value::Element(element)]) => Some(element.id().into()),
            ("catalogue.has", [Value::Text(id), key]) => {
                Some(self.catalogues.get(&**id)?.find(key).is_some().into())
            }
            ("catalogue.get", [Value::Text(id), key]) => self
                .catalogues
                .get(&**id)
                .and_then(|catalogue| Some(catalogue.rows[catalogue.find(key)?].clone())),
            _ => None,
        }
    }

    fn entry(&self, list: &str, id: &str) -> Option<Element> {
        Some(
            self.preset(&self.framework.lists.get(list)?.of, id)?
                .element
                .clone(),
        )
    }

    fn field(&self, element: &Element, key: &str) -> Option<Value> {
        let record = self.preset(element.framework(), element.id())?;
        record
            .field(key)
            .ok()
            .filter(|(_, kind)| kind.is_stored())
            .map(|(slot, _)| record.stored(slot).clone())
    }
}
