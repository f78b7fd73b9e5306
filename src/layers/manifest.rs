//! A project's `rulekeeper.json`.

use serde::Deserialize;

use crate::diagnostic::Findings;
use crate::json::{self, JsonLocation};
use crate::limits::Limits;
use crate::source::{MANIFEST, Sources, decode};

const LONGEST_NAME: usize = 64;

#[derive(Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Manifest {
    /// What findings and saved worlds call this project. It should never change.
    pub name: String,
    /// What lies beneath it, lowest first: shipped sets, and folders that start with `./` or `../`.
    #[serde(default)]
    pub uses: Vec<String>,
    #[serde(skip)]
    pub location: JsonLocation,
}

impl Manifest {
    /// The manifest among some files, unless there is none or it has a mistake. `shown` is what
    /// findings call the file.
    pub fn read(sources: &Sources, shown: &str, findings: &mut Findings) -> Option<Self> {
        let limits = Limits::default();
        let file = decode(shown, sources.get(MANIFEST)?, limits.json_bytes, findings)?;
        let location = json::parse(&file, limits.nesting, findings)?;
        let manifest: Self = json::decode_sound(&location, findings)?;
        if !Self::is_name(&manifest.name) {
            let message = format!(
                "a project's name has 1 to {LONGEST_NAME} characters, on one line and without \
                 spaces at its ends"
            );
            findings.push(location.key("name").error("id.invalid", message));
            return None;
        }
        Some(Self {
            location,
            ..manifest
        })
    }

    /// The project's own. It is a mistake if what it uses has not been gathered.
    pub fn of_loaded(sources: &Sources, findings: &mut Findings) -> Option<Self> {
        let manifest = Self::read(sources, MANIFEST, findings)?;
        if let Some(first) = manifest.uses.first()
            && sources.layers().next().is_none()
        {
            let message = format!("the project uses `{first}`, but its files were not given");
            let finding = manifest
                .location
                .key("uses")
                .index(0)
                .error("layer.missing", message);
            findings
                .push(finding.hint("`Sources::with_layers` and `Sources::from_folder` add them"));
        }
        Some(manifest)
    }

    fn is_name(name: &str) -> bool {
        (1..=LONGEST_NAME).contains(&name.chars().count())
            && name.trim() == name
            && !name.contains(char::is_control)
    }
}
