//! `plugins/NAME.plugin.json`: what a plugin offers, for programs that do not have the plugin.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::diagnostic::{Diagnostic, Findings};
use crate::engine::runtime::{Arguments, Parameter, Primitive, Reader, Signature, Transaction};
use crate::json::{self, JsonLocation};
use crate::limits::Limits;
use crate::source::{FileKind, Sources};

/// Rhai tries every combination of types for a call, and gives up past this many arguments.
const MOST_PARAMETERS: usize = 16;

#[derive(PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SignatureFile {
    pub plugin: String,
    primitives: Vec<Declared>,
    /// The keys by which its kinds of scenario are known.
    #[serde(default)]
    pub scenario_keys: Vec<String>,
}

#[derive(PartialEq, Deserialize, Serialize)]
struct Declared {
    /// Without the plugin's name before it.
    name: String,
    parameters: Vec<String>,
    #[serde(default)]
    description: String,
    pure: bool,
}

impl SignatureFile {
    pub fn of<'a>(
        plugin: &str,
        primitives: &[Primitive],
        keys: impl Iterator<Item = &'a str>,
    ) -> Self {
        let declare = |primitive: &Primitive| {
            let signature = &primitive.signature;
            let parameters = signature.parameter_names.split_terminator(", ");
            Declared {
                name: signature.name[plugin.len() + 1..].to_owned(),
                parameters: parameters.map(str::to_owned).collect(),
                description: signature.description.to_string(),
                pure: !signature.is_impure,
            }
        };

        Self {
            primitives: primitives.iter().map(declare).collect(),
            scenario_keys: keys.map(str::to_owned).collect(),
            plugin: plugin.to_owned(),
        }
    }

    /// Every such file of a project that has no mistake, with its root.
    pub fn read_all(
        sources: &Sources,
        limits: &Limits,
        findings: &mut Findings,
    ) -> Vec<(Self, JsonLocation)> {
        let mut files = Vec::new();
        for file in sources.read(FileKind::Plugin, limits, findings) {
            let errors = findings.errors();
            if let Some(root) = json::parse(&file, limits.nesting, findings)
                && let Some(decoded) = json::decode::<Self>(&root, findings)
                && findings.errors() == errors
            {
                files.push((decoded.value, root));
            }
        }
        // Of two files for one plugin, the one that has its name counts, and the copy is reported.
        files.sort_by_key(|(file, root): &(Self, JsonLocation)| {
            let own_name = format!("/{}.plugin.json", file.plugin);
            !root
                .place()
                .is_some_and(|place| place.file().ends_with(&own_name))
        });
        files
    }

    /// What keeps the plugin from being added to the primitives that there are already.
    pub fn problems(&self, known: &[Primitive], location: &JsonLocation) -> Vec<Diagnostic> {
        let mut problems = Vec::new();
        let mut report = |location: JsonLocation, message: String| {
            problems.push(location.error("plugin.declaration", message));
        };
        let plugin = &self.plugin;
        let prefix = format!("{plugin}.");
        if !is_name(plugin) {
            report(location.key("plugin"), not_a_name(plugin));
        } else if known
            .iter()
            .any(|other| other.signature.name.starts_with(&prefix))
        {
            let message = format!("there already are primitives under the name `{plugin}`");
            report(location.key("plugin"), message);
        }
        for (position, declared) in self.primitives.iter().enumerate() {
            let location = location.key("primitives").index(position).key("name");
            let (name, arity) = (&declared.name, declared.parameters.len());
            let is_same = |other: &Declared| other.name == *name && other.parameters.len() == arity;
            if !is_name(name) {
                report(location, not_a_name(name));
            } else if arity > MOST_PARAMETERS {
                let message =
                    format!("`{prefix}{name}` has more than {MOST_PARAMETERS} parameters");
                report(location, message);
            } else if self.primitives[..position].iter().any(is_same) {
                let message = format!("`{prefix}{name}` is declared twice with as many parameters");
                report(location, message);
            }
        }
        problems
    }

    /// Primitives that pass every check, and fail when they are called.
    pub fn stand_ins(&self) -> impl Iterator<Item = Primitive> {
        self.primitives.iter().map(|declared| {
            let name = format!("{}.{}", self.plugin, declared.name);
            let in_reader = missing_plugin(&self.plugin, &format!("`{name}`"));
            let in_transaction = in_reader.clone();
            let read = move |_: &mut Reader<'_>, _: Arguments<'_>| Err(in_reader.clone().into());
            let write =
                move |_: &mut Transaction<'_>, _: Arguments<'_>| Err(in_transaction.clone().into());
            Primitive {
                signature: Signature {
                    name: name.into(),
                    parameters: vec![Parameter::Other; declared.parameters.len()].into(),
                    is_impure: !declared.pure,
                    parameter_names: declared.parameters.join(", ").into(),
                    description: declared.description.clone().into(),
                },
                read: declared.pure.then(|| Arc::new(read) as _),
                write: Some(Arc::new(write)),
            }
        })
    }

    /// The finding for something that only runs with the plugin.
    pub fn needed_by(&self, user: &str) -> Diagnostic {
        missing_plugin(&self.plugin, user)
    }
}

fn missing_plugin(plugin: &str, user: &str) -> Diagnostic {
    let message = format!("{user} needs the plugin `{plugin}`, which this program does not have");
    Diagnostic::error("plugin.missing", message).hint("run it in the program that has the plugin")
}

fn is_name(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name
            .chars()
            .all(|other| other.is_ascii_alphanumeric() || other == '_')
}

fn not_a_name(name: &str) -> String {
    format!(
        "`{name}` is no name: it must start with a letter, and go on with letters, digits and `_`"
    )
}
