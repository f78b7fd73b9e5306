//! Carrying out the entries of an extension's `change`.

use super::extension::Alteration;
use crate::diagnostic::{Diagnostic, PathStep};
use crate::json::{Form, JsonLocation, Patchwork};
use crate::value::Value;

/// The keys by which saved worlds know a framework.
const FIXED_KEYS: [&str; 3] = ["id", "version", "migrations"];

/// An entry of `change` that is well formed.
#[derive(Clone)]
pub struct Edit {
    /// The keys of its path. There is at least one.
    pub names: Vec<String>,
    pub operation: Operation,
    pub location: JsonLocation,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operation {
    Set,
    Add,
    Remove,
}

impl Edit {
    pub fn of(alteration: &Alteration, location: JsonLocation) -> Result<Self, Diagnostic> {
        let operations = [
            ("set", Operation::Set),
            ("add", Operation::Add),
            ("remove", Operation::Remove),
        ];
        let mut given = operations
            .into_iter()
            .filter(|(key, _)| location.key(key).exists());
        let (Some((_, operation)), None) = (given.next(), given.next()) else {
            return Err(location.error(
                "change.declaration",
                "a change has one of `set`, `add` and `remove`",
            ));
        };
        if operation == Operation::Remove && alteration.remove != Some(true) {
            return Err(location
                .key("remove")
                .error("change.declaration", "`remove` is always `true`"));
        }
        if operation == Operation::Add && location.key("add").form() != Some(Form::List) {
            return Err(location.key("add").error("json.type", "expected a list"));
        }
        let at = location.key("at");
        let names = names_in(&alteration.at)
            .filter(|names| names.first().is_some_and(|first| !first.is_empty()));
        let Some(names) = names else {
            let message = "`at` is a path such as `inputs.level.max`, or an array of keys";
            return Err(at.error("change.declaration", message));
        };
        if FIXED_KEYS.contains(&names[0].as_str()) {
            let message = format!(
                "saved worlds depend on a framework's `{}`, so it cannot be changed",
                names[0]
            );
            let hint = "an extension has a `version` and `migrations` of its own";
            return Err(at.error("change.declaration", message).hint(hint));
        }
        Ok(Self {
            names,
            operation,
            location,
        })
    }

    /// Where its value is written.
    pub fn value(&self) -> JsonLocation {
        self.location.key(if self.operation == Operation::Add {
            "add"
        } else {
            "set"
        })
    }

    /// Changes a framework's tree. The path counts from `start`, which is called `subject`.
    pub fn apply(
        &self,
        tree: &mut Patchwork,
        start: &[PathStep],
        subject: &str,
    ) -> Result<(), Diagnostic> {
        let mut path = start.to_vec();
        for (depth, name) in self.names.iter().enumerate() {
            if let Some(step) = tree.step_to(&path, name) {
                path.push(step);
                continue;
            }
            let sets_last = self.operation == Operation::Set && depth + 1 == self.names.len();
            match tree.form(&path) {
                Some(Form::Object) if sets_last => path.push(PathStep::Key(name.clone())),
                Some(Form::List) if sets_last && self.value().key("id").text() == Some(name) => {
                    tree.push(&path, &self.value());
                    return Ok(());
                }
                _ => return Err(self.dead_end(depth, subject, tree.names(&path))),
            }
        }
        match self.operation {
            Operation::Set => tree.put(&path, &self.value()),
            Operation::Remove => tree.remove(&path),
            Operation::Add if tree.form(&path) == Some(Form::List) => {
                tree.append(&path, &self.value())
            }
            Operation::Add => {
                return Err(self.no_list().see("it is written here", tree.place(&path)));
            }
        };
        Ok(())
    }

    /// The finding for a path whose key at `depth` is not among the known ones.
    pub fn dead_end<S: AsRef<str>>(
        &self,
        depth: usize,
        subject: &str,
        known: Vec<S>,
    ) -> Diagnostic {
        let name = &self.names[depth];
        let message = match &self.names[..depth] {
            [] => format!("this path leads nowhere: `{subject}` has no `{name}`"),
            before => format!(
                "this path leads nowhere: `{}` has no `{name}`",
                before.join(".")
            ),
        };
        let has_dot = known
            .iter()
            .any(|key| key.as_ref().starts_with(&format!("{name}.")));
        let finding = self
            .location
            .key("at")
            .error("change.path", message)
            .suggest(name, known);
        if has_dot {
            return finding.hint("where a key has a dot, write `at` as an array of keys");
        }
        if self.operation == Operation::Add && depth + 1 == self.names.len() {
            return finding
                .hint("`add` appends to a list that is there, and `set` makes a new one");
        }
        finding
    }

    pub fn no_list(&self) -> Diagnostic {
        let message = format!(
            "`add` appends to a list, and `{}` is none",
            self.names.join(".")
        );
        let finding = self.location.key("at").error("change.path", message);
        finding.hint("`set` replaces a value, or adds a key")
    }
}

fn names_in(at: &Value) -> Option<Vec<String>> {
    let name = |key: &Value| match key {
        Value::Text(_) | Value::Integer(_) => Some(key.to_string()),
        _ => None,
    };
    match at {
        Value::Text(path) => Some(path.split('.').map(str::to_owned).collect()),
        Value::List(keys) => keys.iter().map(name).collect(),
        _ => None,
    }
}
