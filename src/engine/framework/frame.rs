//! Frames, and the layout files that they name.

use std::collections::{BTreeMap, HashSet};

use indexmap::IndexMap;
use serde::Deserialize;

use crate::diagnostic::{Diagnostic, Findings};
use crate::json::{self, JsonLocation};
use crate::limits::Limits;
use crate::source::{FileKind, Sources};
use crate::value::Value;

const GROUPS: [&str; 3] = ["stack", "row", "section"];
const KEYED: [&str; 3] = ["field", "list", "action"];
/// These draw a number as so many filled parts of a whole.
const GAUGES: [&str; 2] = ["track", "clock"];

const MOST_PARTS: i64 = 100;

fn node_types() -> Vec<&'static str> {
    [&GROUPS[..], &KEYED, &GAUGES, &["text"]].concat()
}

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Frame {
    pub id: String,
    pub source: String,
    #[serde(default)]
    pub default: bool,
    /// Whether `show` prints it, in place of the list of all fields.
    #[serde(default)]
    pub terminal: bool,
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
#[serde(rename_all = "camelCase")]
pub struct LayoutNode {
    #[serde(rename = "type")]
    #[cfg_attr(feature = "schema", schemars(extend("enum" = node_types())))]
    pub node_type: String,
    pub key: Option<String>,
    pub label: Option<String>,
    /// For a row list: the fields to show first.
    #[serde(default)]
    pub columns: Vec<String>,
    /// For a field: how its value is written.
    pub format: Option<Format>,
    /// Whether what is zero, false or empty is left out, here and in all that it holds.
    #[serde(default)]
    pub hide_empty: bool,
    /// For a list: the field of its entries by which they are grouped.
    pub group_by: Option<String>,
    /// By a value of that field, the group's heading.
    #[serde(default)]
    pub group_labels: IndexMap<String, String>,
    /// For a track or a clock: the number of its parts, or the key of the field that has it.
    pub max: Option<Value>,
    /// For a track or a clock: the action that a click runs, with the new value as its first parameter.
    pub action: Option<String>,
    /// For a track or a clock: the row list for each of whose rows it is drawn.
    pub list: Option<String>,
    #[serde(default)]
    pub children: Vec<LayoutNode>,
    #[serde(skip)]
    pub location: JsonLocation,
}

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub enum Format {
    /// A number has its sign, also where that is `+`.
    Signed,
}

impl LayoutNode {
    /// Without `max`, such a node is one of the author's own, as it was in the first release.
    pub fn is_gauge(&self) -> bool {
        GAUGES.contains(&self.node_type.as_str()) && self.max.is_some()
    }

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
        self.children.retain(|child| {
            child
                .list
                .as_ref()
                .or(child.key.as_ref())
                .is_none_or(|key| !keys.contains(&key))
        });
        self.action.take_if(|action| keys.contains(&&*action));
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
        if let Some(max) = &self.max
            && max.as_text().is_none()
            && max
                .as_integer()
                .is_none_or(|max| !(1..=MOST_PARTS).contains(&max))
        {
            let message =
                format!("expected a number from 1 to {MOST_PARTS}, or the key of a field");
            findings.push(location.key("max").error("json.type", message));
        }
        if KEYED.contains(&node_type) || self.is_gauge() {
            if self.key.is_none() {
                findings.push(lacks("key"));
            }
        } else if node_type == "text" {
            if self.label.is_none() {
                findings.push(lacks("label"));
            }
        } else if GAUGES.contains(&node_type) {
            let message = format!("a `{node_type}` needs `max`, or it is not drawn");
            findings.push(location.key("type").warning("frame.node-type", message));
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
