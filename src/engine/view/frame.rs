//! The ways in which a framework lays its sheet out.

use indexmap::IndexMap;
use serde::Serialize;

use crate::engine::framework::{Format, Frame, Framework, LayoutNode};
use crate::engine::project::Project;
use crate::value::Value;

/// One way to lay a sheet out.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct FrameView {
    /// Its id.
    pub id: String,
    /// Whether to show it first.
    pub default: bool,
    /// Whether it is also meant for a terminal.
    #[serde(skip)]
    pub terminal: bool,
    /// Its tree; `None` if its file cannot be read.
    pub layout: Option<LayoutView>,
}

/// A node of a frame's tree.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct LayoutView {
    /// `stack`, `row`, `section`, `field`, `list`, `action`, `text`, `track`, `clock`, or one of the author's own.
    #[serde(rename = "type")]
    pub node_type: String,
    /// The field, list or action that it shows.
    pub key: Option<String>,
    /// Its heading or its text.
    pub label: Option<String>,
    /// For a row list: the fields to show first.
    pub columns: Vec<String>,
    /// For a field: `signed` if a number is written with its sign.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub format: Option<&'static str>,
    /// Whether what is zero, false or empty is left out, here and in all that it holds.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub hide_empty: bool,
    /// For a list: the field of its entries by which they are grouped.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group_by: Option<String>,
    /// By a value of that field, the group's heading.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub group_labels: IndexMap<String, String>,
    /// For a track or a clock: the number of its parts, or the key of the field that has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max: Option<Value>,
    /// For a track or a clock: the action that a click runs, with the new value as its first parameter.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub action: Option<String>,
    /// For a track or a clock: the row list for each of whose rows it is drawn.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub list: Option<String>,
    /// What it holds.
    pub children: Vec<LayoutView>,
}

pub fn frame_view(frame: &Frame, framework: &Framework, project: &Project) -> FrameView {
    let index = project.rules().frameworks.get_index_of(&framework.id);
    let layout = index.and_then(|index| project.0.layouts[index].get(&frame.id));
    FrameView {
        id: frame.id.clone(),
        default: frame.default,
        terminal: frame.terminal,
        layout: layout.map(layout_view),
    }
}

fn layout_view(node: &LayoutNode) -> LayoutView {
    LayoutView {
        node_type: node.node_type.clone(),
        key: node.key.clone(),
        label: node.label.clone(),
        columns: node.columns.clone(),
        format: node.format.map(|Format::Signed| "signed"),
        hide_empty: node.hide_empty,
        group_by: node.group_by.clone(),
        group_labels: node.group_labels.clone(),
        max: node.max.clone(),
        action: node.action.clone(),
        list: node.list.clone(),
        children: node.children.iter().map(layout_view).collect(),
    }
}
