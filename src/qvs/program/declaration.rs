//! Reading the constants in which scripts declare missions, hooks, commands and settings.

use serde::de::DeserializeOwned;

use crate::diagnostic::{Diagnostic, Findings, PathStep, Place, SourceFile};
use crate::json;
use crate::plugin::Script;
use crate::qvs::settings::{Declarations, Setting, Settings, named_setting, unknown_setting};
use crate::value::{Value, Values};

/// A constant in a script, which findings can point into.
pub struct Constant<'a> {
    pub script: Script<'a>,
    pub name: &'a str,
}

impl Constant<'_> {
    fn start(&self) -> usize {
        let found = self.script.text().find(&format!("const {}", self.name));
        found.map_or(0, |at| at + "const ".len())
    }

    /// The offset at which a key of a map first stands, from `start` on.
    fn find_key(&self, key: &str, start: usize) -> Option<usize> {
        let text = self.script.text();
        let is_key = |&at: &usize| {
            let is_in_a_word = text[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_');
            let after = text[at + key.len()..].trim_start_matches('"').trim_start();
            !is_in_a_word && after.starts_with(':')
        };
        let mut offsets = text[start..].match_indices(key).map(|(at, _)| start + at);
        offsets.find(is_key).filter(|_| !key.is_empty())
    }

    /// The same for a key of the map under `outer`.
    pub fn offset_within(&self, outer: &str, key: &str) -> Option<usize> {
        self.find_key(key, self.find_key(outer, self.start())? + outer.len())
    }

    /// Where a key first stands in it, or else its name.
    pub fn place(&self, key: &str) -> Place {
        let start = self.start();
        self.script.place(match self.find_key(key, start) {
            Some(at) => at..at + key.len(),
            None => start..start + self.name.len(),
        })
    }

    pub fn error(&self, key: &str, message: impl AsRef<str>) -> Diagnostic {
        Diagnostic::error("qvs.declaration", message).at(self.place(key))
    }

    /// Its value, which the script must have.
    pub fn read<T: DeserializeOwned>(&self, findings: &mut Findings) -> Option<T> {
        match self.script.constant(self.name) {
            Ok(Some(value)) => return self.decode(&value, findings),
            Ok(None) => {
                findings.push(self.error("", format!("this file needs `const {}`", self.name)))
            }
            Err(error) => {
                let problems = error.into_diagnostics().into_iter();
                findings.extend(problems.map(|problem| problem.at(self.place(""))));
            }
        }
        None
    }

    /// Reads a value as JSON is read, with the same checks and suggestions.
    fn decode<T: DeserializeOwned>(&self, value: &Value, findings: &mut Findings) -> Option<T> {
        let mut found = Findings::default();
        let decoded = json::parse(
            &SourceFile::new("", &value.quoted()),
            usize::MAX,
            &mut found,
        )
        .and_then(|location| json::decode::<T>(&location, &mut found));
        let is_sound = found.errors() == 0;
        for mut finding in found.sorted() {
            let key = std::mem::take(&mut finding.path)
                .into_iter()
                .find_map(|step| match step {
                    PathStep::Key(key) => Some(key),
                    PathStep::Index(_) => None,
                });
            finding.message = format!("in `{}`: {}", self.name, finding.message);
            findings.push(finding.at(self.place(&key.unwrap_or_default())));
        }
        decoded.filter(|_| is_sound).map(|decoded| decoded.value)
    }

    /// Adds its settings. One that is declared already keeps its first declaration.
    pub fn declare(&self, settings: &Values, declared: &mut Declarations, findings: &mut Findings) {
        let mut in_order: Vec<_> = settings.iter().collect();
        in_order.sort_by_cached_key(|(name, _)| {
            let place = self.place(name);
            (place.line(), place.column())
        });
        for (name, value) in in_order {
            let full = if Setting::is_declaration(value) {
                value.clone()
            } else {
                Values::from([("default".to_owned(), value.clone())]).into()
            };
            let Some(setting) = self.decode::<Setting>(&full, findings) else {
                continue;
            };
            match setting.accept(name, &setting.default) {
                Ok(_) => {
                    declared.entry(name.clone()).or_insert(setting);
                }
                Err(finding) => findings.push(finding.at(self.place(name))),
            }
        }
    }

    /// Checks a value that may be given directly, or as `#{ setting: "name" }`.
    pub fn check_choice(
        &self,
        key: &str,
        value: Option<&Value>,
        wanted: &str,
        fits: fn(&Value) -> bool,
        declared: &Declarations,
    ) -> Option<Diagnostic> {
        let value = match named_setting(value?).map(|name| declared.get(name).ok_or(name)) {
            Some(Err(name)) => {
                return Some(unknown_setting(name, declared.keys()).at(self.place(key)));
            }
            Some(Ok(setting)) => &setting.default,
            None => value?,
        };
        (!fits(value)).then(|| {
            self.error(
                key,
                format!(
                    "`{key}` must be {wanted}, or `#{{ setting: NAME }}` for a setting that is"
                ),
            )
        })
    }

    pub fn check_switch(&self, enabled: &Value, declared: &Declarations) -> Option<Diagnostic> {
        self.check_choice(
            "enabled",
            Some(enabled),
            "true or false",
            |value| matches!(value, Value::Boolean(_)),
            declared,
        )
    }
}

pub fn is_on(enabled: &Value, settings: &Settings) -> bool {
    *settings.resolve(enabled) == true.into()
}
