//! How fields and their values read in a terminal.

use crate::terminal::phrases::Phrases;
use crate::terminal::render::{shown, table};
use crate::view::FrameworkView;
use crate::{Element, Sheet, Value, World};

/// In the list of all fields, they are keys and ids as they are typed. With a language they are labels
/// and names, and each key follows in brackets.
pub struct Reading<'a> {
    pub world: &'a mut World,
    pub phrases: &'a Phrases,
}

impl Reading<'_> {
    pub fn fields(&mut self, framework: &FrameworkView, fields: &[(String, Value)]) -> String {
        let line = |(key, value): &(String, Value)| {
            [
                self.field(framework, key),
                self.value(framework, key, value),
            ]
        };
        table(fields.iter().map(line))
    }

    pub fn rows(&mut self, rows: &[(Element, Sheet)]) -> crate::Result<String> {
        let Some((first, first_sheet)) = rows.first() else {
            return Ok("  -".to_owned());
        };
        let framework = self.world.project().framework(first.framework())?;
        let columns = || first_sheet.values.iter().map(|(column, _)| column);
        let mut lines = vec![vec![String::new()]];
        lines[0].extend(columns().map(|column| self.field(&framework, column)));
        for (row, sheet) in rows {
            let mut cells = vec![row.id().to_owned()];
            for column in columns() {
                let field = sheet.values.iter().find(|(key, _)| key == column);
                cells.push(field.map_or("?".to_owned(), |(key, value)| {
                    self.value(&framework, key, value)
                }));
            }
            lines.push(cells);
        }
        Ok(table(lines))
    }

    pub fn field(&self, framework: &FrameworkView, key: &str) -> String {
        let label = framework.label_of(key);
        match label.filter(|_| self.world.project().language().is_some()) {
            Some(label) => format!("{label} ({key})"),
            None => key.to_owned(),
        }
    }

    fn value(&mut self, framework: &FrameworkView, key: &str, value: &Value) -> String {
        match self.world.project().language() {
            None => shown(value),
            Some(_) => self.in_words(framework, key, value),
        }
    }

    /// A value with names in place of ids, and labels in place of options.
    pub fn in_words(&mut self, framework: &FrameworkView, key: &str, value: &Value) -> String {
        match (value, framework.input(key)) {
            (Value::Boolean(true), _) => self.phrases.get("yes"),
            (Value::Boolean(false), _) => self.phrases.get("no"),
            (Value::Element(element), _) => self.world.name(element),
            (Value::Text(text), Some(input)) => input
                .option_labels
                .get(&**text)
                .cloned()
                .unwrap_or_else(|| text.to_string()),
            (Value::Text(text), None) => self.world.project().translate(text),
            (Value::List(items), _) if !items.is_empty() => {
                let items: Vec<String> = items
                    .iter()
                    .map(|item| self.in_words(framework, key, item))
                    .collect();
                items.join(", ")
            }
            (Value::Map(map), _) if !map.is_empty() => {
                let entries = map.iter().map(|(name, value)| {
                    format!("{name} {}", self.in_words(framework, key, value))
                });
                entries.collect::<Vec<_>>().join(", ")
            }
            (Value::Map(_), _) => shown(&Value::Null),
            _ => shown(value),
        }
    }
}
