//! Frames, and the layout files that they name.

use std::collections::{BTreeMap, HashSet};

use serde::Deserialize;

use crate::diagnostic::{Diagnostic, Findings};
use crate::json::{self, JsonLocation};
use crate::limits::Limits;
use crate::source::{FileKind, Sources};

const GROUPS: [&str; 3] = ["stack", "row", "section"];
const KEYED: [&str; 3] = ["field", "list", "action"];

fn node_types() -> Vec<&'static str> {
    [&GROUPS[..], &KEYED, &["text"]].concat()
}

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Frame {
    pub id: String,
    pub source: String,
    #[serde(default)]
    pub default: bool,
}

/// A layout that an extension adds to a frame.
#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Section {
    /// The frame's id.
    pub frame: String,
    /// A file under `layouts/`.
    pub source: String,
    /// The label of the part of the frame that it follows. Left out, it comes last.
    pub after: Option<String>,
    #[serde(skip)]
    pub location: JsonLocation,
}

#[derive(Clone, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct LayoutNode {
    #[serde(rename = "type")]
    #[cfg_attr(feature = "schema", schemars(extend("enum" = node_types())))]
    pub node_type: String,
    pub key: Option<String>,
    pub label: Option<String>,
    /// For a row list: the fields to show first.
    #[serde(default)]
    pub columns: Vec<String>,
    #[serde(default)]
    pub children: Vec<LayoutNode>,
    #[serde(skip)]
    pub location: JsonLocation,
}

impl LayoutNode {
    /// Adds a section to the root of a frame's layout.
    pub fn add(&mut self, section: &Section, layout: Self) -> Result<(), Diagnostic> {
        if self.node_type != "stack" || self.label.is_some() {
            *self = Self {
                node_type: "stack".to_owned(),
                children: vec![std::mem::take(self)],
                ..Self::default()
            };
        }
        let Some(after) = &section.after else {
            self.children.push(layout);
            return Ok(());
        };
        let Some(position) = self
            .children
            .iter()
            .position(|part| part.label == section.after)
        else {
            let message = format!(
                "no part of the frame `{}` has the label `{after}`",
                section.frame
            );
            let finding = section
                .location
                .key("after")
                .error("reference.frame", message);
            return Err(finding.suggest(after, self.children.iter().flat_map(|part| &part.label)));
        };
        self.children.insert(position + 1, layout);
        Ok(())
    }

    /// Takes out the nodes that show one of these keys.
    pub fn leave_out(&mut self, keys: &[&String]) {
        self.children
            .retain(|child| child.key.as_ref().is_none_or(|key| !keys.contains(&key)));
        for child in &mut self.children {
            child.leave_out(keys);
        }
    }

    fn finish_loading(&mut self, location: JsonLocation, findings: &mut Findings) {
        let node_type = self.node_type.as_str();
        let lacks = |key: &str| {
            location.key(key).error(
                "json.missing-key",
                format!("Required key `{key}` is missing in a `{node_type}` node"),
            )
        };
        if KEYED.contains(&node_type) {
            if self.key.is_none() {
                findings.push(lacks("key"));
            }
        } else if node_type == "text" {
            if self.label.is_none() {
                findings.push(lacks("label"));
            }
        } else if !GROUPS.contains(&node_type) {
            let finding = location.key("type").warning(
                "frame.node-type",
                format!("`{node_type}` is not a known type of node"),
            );
            findings.push(finding.suggest(node_type, node_types()));
        }
        for (index, child) in self.children.iter_mut().enumerate() {
            child.finish_loading(location.key("children").index(index), findings);
        }
        self.location = location;
    }
}

/// Every layout file that can be read, by its path.
pub fn load_layouts(
    sources: &Sources,
    limits: &Limits,
    findings: &mut Findings,
) -> BTreeMap<String, LayoutNode> {
    let mut layouts = BTreeMap::new();
    for file in sources.read(FileKind::Layout, limits, findings) {
        let Some(location) = json::parse(&file, limits.nesting, findings) else {
            continue;
        };
        let Some(mut decoded) = json::decode::<LayoutNode>(&location, findings) else {
            continue;
        };
        decoded.damage.filter(findings, |findings| {
            decoded.value.finish_loading(location, findings)
        });
        layouts.insert(file.path.clone(), decoded.value);
    }
    layouts
}

pub(super) fn check_frames(frames: &[Frame], location: &JsonLocation, findings: &mut Findings) {
    let mut ids = HashSet::new();
    for (index, frame) in frames.iter().enumerate() {
        if !ids.insert(&frame.id) {
            findings.push(location.index(index).key("id").error(
                "id.repeated",
                format!("two frames have the id `{}`", frame.id),
            ));
        }
    }
    let defaults = frames.iter().enumerate().filter(|(_, frame)| frame.default);
    for (index, _) in defaults.skip(1) {
        let location = location.index(index).key("default");
        findings.push(location.error("frame.default", "at most one frame is the default"));
    }
}
