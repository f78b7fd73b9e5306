//! What lowering may work into the code: presets and catalogues never change.

use super::rule::Rule;
use super::rulebook::{Ledger, Rulebook};
use crate::engine::script::{Facts, Inherited, Lowered, Obstacle};
use crate::engine::state::{Record, Shape, Store};
use crate::value::{Element, Value};

struct Fixed<'a> {
    rules: &'a Rulebook,
    framework: usize,
    store: &'a Store,
}

impl Ledger {
    /// Only the store's content matters.
    #[inline(always)]
    pub fn lowered(
        &self,
        rules: &Rulebook,
        framework: usize,
        store: &Store,
    ) -> &Result<Lowered, Obstacle> {
        self.lowered.get_or_init(|| {
            let fixed = Fixed {
                rules,
                framework,
                store,
            };
            let Rule { script, function } = self.rule;
            rules
                .scripts
                .lower(script, function, self.key.as_ref(), &fixed)
        })
    }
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
        &self.rules.blueprints[self.framework].shape
    }

    fn result(&self, primitive: &str, arguments: &[&Value]) -> Option<Value> {
        match (primitive, arguments) {
            ("element.find", [Value::Text(framework), Value::Text(id)]) => {
                Some(self.preset(framework, id)?.element.clone().into())
            }
            ("element.id", [Value::Element(element)]) => Some(element.id().into()),
            ("catalogue.has", [Value::Text(id), key]) => {
                Some(self.rules.catalogues.get(&**id)?.find(key).is_some().into())
            }
            ("catalogue.get", [Value::Text(id), key]) => self
                .rules
                .catalogues
                .get(&**id)
                .and_then(|catalogue| Some(catalogue.rows[catalogue.find(key)?].clone())),
            _ => None,
        }
    }

    fn entry(&self, list: &str, id: &str) -> Option<Element> {
        Some(
            self.preset(
                &self.rules.frameworks[self.framework].lists.get(list)?.of,
                id,
            )?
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

    fn inherited(
        &self,
        script: usize,
        function: usize,
        leading: &[Option<&Value>],
    ) -> Option<Inherited<'_>> {
        let Self {
            rules, framework, ..
        } = *self;
        let rule = Rule { script, function };
        let beneath = rules
            .beneath(framework, rule, leading.first().copied().flatten())
            .ok()?;
        Some(Inherited {
            script: beneath.rule.script,
            definition: rules.definition(beneath.rule),
            first_argument: rules.first_argument(framework, rule, leading.len() + 1, beneath),
        })
    }
}
