//! Rendering templates for scripts.

use super::reader::Reader;
use crate::diagnostic::Result;
use crate::random::{Purpose, Random};
use crate::text::spoken;
use crate::value::{Element, Value, Values};

impl Reader<'_> {
    /// The random numbers for a pure function, which must give the same text whenever it runs.
    pub fn unchanging_random(&self) -> Random {
        Random::new(self.seed, Purpose::Text, u64::MAX)
    }

    /// One text of a template. Placeholders take their values from `values`, and else from the
    /// element's fields.
    pub fn render(
        &mut self,
        path: &str,
        element: Option<&Element>,
        values: &Values,
        random: &mut Random,
    ) -> Result<String> {
        let template = self.rules.template(path)?;
        let fields = match element {
            Some(element) => Some(&self.store.living(element)?.shape.fields),
            None => None,
        };
        let known = || {
            let of_element = fields.iter().flat_map(|fields| fields.keys());
            values.keys().chain(of_element).cloned().collect()
        };
        let mut lookup = |name: &str| {
            let has_field = fields.is_some_and(|fields| fields.contains_key(name));
            let value = match (values.get(name), element) {
                (Some(value), _) => value.clone(),
                (None, Some(element)) if has_field => self.read(element, name)?,
                _ => Value::Null,
            };
            spoken(&value, &mut |element| self.name_of(element))
        };
        let resolved = template.with_lookup(&mut lookup, &known)?;
        self.charge(1 + resolved.size / 16)?;
        Ok(resolved.draw(random))
    }
}
