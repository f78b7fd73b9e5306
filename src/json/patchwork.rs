//! One tree that is put together from parts of several files. Each part keeps its own place.

use std::collections::HashMap;
use std::mem::take;
use std::ops::Range;
use std::sync::Arc;

use super::document::{Content, Files, JsonLocation, Member, Node, place_in};
use crate::diagnostic::{PathStep, Place};

/// Each method that takes a path does nothing if that leads nowhere.
pub struct Patchwork {
    files: Files,
    root: Node,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Object,
    List,
    Plain,
}

/// A name that two parts have.
pub struct Clash {
    pub name: String,
    pub old: Option<Place>,
    pub new: Option<Place>,
}

impl Node {
    pub(super) fn form(&self) -> Form {
        match self.content {
            Content::Object(_) => Form::Object,
            Content::Array(_) => Form::List,
            _ => Form::Plain,
        }
    }

    /// The text by which an item of a list is known: its `id`, or the item itself.
    fn name(&self) -> Option<(&str, &Range<usize>)> {
        match &self.content {
            Content::Text(text) => Some((text, &self.span)),
            Content::Object(_) => self.child(&PathStep::Key("id".to_owned()))?.name(),
            _ => None,
        }
    }

    /// The names of its members or items, each with its position and where it is written.
    fn names(&self) -> Vec<(usize, &str, &Range<usize>)> {
        let mut names = Vec::new();
        match &self.content {
            Content::Object(members) => {
                for (position, member) in members.iter().enumerate() {
                    names.push((position, &*member.key, &member.key_span));
                }
            }
            Content::Array(items) => {
                for (position, item) in items.iter().enumerate() {
                    names.extend(item.name().map(|(name, span)| (position, name, span)));
                }
            }
            _ => {}
        }
        names
    }

    fn child(&self, step: &PathStep) -> Option<&Self> {
        match (&self.content, step) {
            (Content::Array(items), PathStep::Index(index)) => items.get(*index),
            (Content::Object(members), PathStep::Key(key)) => {
                Some(&members.iter().find(|member| *member.key == **key)?.value)
            }
            _ => None,
        }
    }

    fn child_mut(&mut self, step: &PathStep) -> Option<&mut Self> {
        match (&mut self.content, step) {
            (Content::Array(items), PathStep::Index(index)) => items.get_mut(*index),
            (Content::Object(members), PathStep::Key(key)) => Some(
                &mut members
                    .iter_mut()
                    .find(|member| *member.key == **key)?
                    .value,
            ),
            _ => None,
        }
    }

    fn shift(&mut self, offset: usize) {
        self.span = shifted(&self.span, offset);
        match &mut self.content {
            Content::Array(items) => {
                for item in items {
                    item.shift(offset);
                }
            }
            Content::Object(members) => {
                for member in members {
                    member.key_span = shifted(&member.key_span, offset);
                    member.value.shift(offset);
                }
            }
            _ => {}
        }
    }

    /// Keeps the members or items at the positions that are wanted.
    fn retain(&mut self, is_wanted: impl Fn(usize) -> bool) {
        fn kept<T>(parts: Box<[T]>, is_wanted: impl Fn(usize) -> bool) -> Box<[T]> {
            let parts = parts.into_iter().enumerate();
            let parts = parts.filter(|(position, _)| is_wanted(*position));
            parts.map(|(_, part)| part).collect()
        }
        match &mut self.content {
            Content::Array(items) => *items = kept(take(items), is_wanted),
            Content::Object(members) => *members = kept(take(members), is_wanted),
            _ => {}
        }
    }

    /// Adds the members or items of a node of the same form.
    fn append(&mut self, more: Content) {
        fn joined<T>(first: Box<[T]>, second: Box<[T]>) -> Box<[T]> {
            let mut all = first.into_vec();
            all.extend(second);
            all.into()
        }
        match (&mut self.content, more) {
            (Content::Array(items), Content::Array(more)) => *items = joined(take(items), more),
            (Content::Object(members), Content::Object(more)) => {
                *members = joined(take(members), more);
            }
            _ => {}
        }
    }
}

fn shifted(span: &Range<usize>, offset: usize) -> Range<usize> {
    span.start + offset..span.end + offset
}

impl Patchwork {
    /// It starts as a copy of a whole file.
    pub fn of(file: &JsonLocation) -> Option<Self> {
        Some(Self {
            files: file.files()?.clone(),
            root: file.node()?.clone(),
        })
    }

    pub fn finish(self) -> JsonLocation {
        JsonLocation::root(self.files, self.root, Vec::new())
    }

    pub fn form(&self, path: &[PathStep]) -> Option<Form> {
        Some(self.node(path)?.form())
    }

    pub fn place(&self, path: &[PathStep]) -> Option<Place> {
        place_in(&self.files, self.node(path)?.span.clone())
    }

    /// The keys of an object, or the names of a list's items.
    pub fn names(&self, path: &[PathStep]) -> Vec<&str> {
        let names = self.node(path).map(Node::names).unwrap_or_default();
        names.into_iter().map(|(_, name, _)| name).collect()
    }

    /// The step to the member or item with a name. In a list whose items have no names, it is a
    /// position from 0.
    pub fn step_to(&self, path: &[PathStep], name: &str) -> Option<PathStep> {
        let node = self.node(path)?;
        let names = node.names();
        let step = if node.form() == Form::Object {
            PathStep::Key(name.to_owned())
        } else if names.is_empty() {
            PathStep::Index(name.parse().ok()?)
        } else {
            PathStep::Index(names.iter().find(|(_, known, _)| *known == name)?.0)
        };
        node.child(&step).map(|_| step)
    }

    /// Replaces what is at a path, or adds its last key.
    pub fn put(&mut self, path: &[PathStep], part: &JsonLocation) -> Option<()> {
        let (last, parent) = path.split_last()?;
        let (key_span, value) = self.copy(part)?;
        let parent = self.node_mut(parent)?;
        let PathStep::Key(key) = last else {
            *parent.child_mut(last)? = value;
            return Some(());
        };
        let member = Member {
            key: key.as_str().into(),
            key_span,
            value,
        };
        if let Content::Object(members) = &mut parent.content
            && let Some(old) = members.iter_mut().find(|old| old.key == member.key)
        {
            *old = member;
        } else {
            parent.append(Content::Object([member].into()));
        }
        Some(())
    }

    /// Gives an object the key at the end of a path, if it lacks that, with nothing in it yet.
    /// `cause` is where the key counts as written.
    pub fn open(&mut self, path: &[PathStep], form: Form, cause: &JsonLocation) -> Option<()> {
        if self.form(path).is_some_and(|form| form != Form::Plain) {
            return Some(());
        }
        self.put(path, cause)?;
        self.node_mut(path)?.content = match form {
            Form::Object => Content::Object(Box::default()),
            _ => Content::Array(Box::default()),
        };
        Some(())
    }

    /// Adds an item to a list.
    pub fn push(&mut self, path: &[PathStep], item: &JsonLocation) -> Option<()> {
        let (_, item) = self.copy(item)?;
        self.node_mut(path)?.append(Content::Array([item].into()));
        Some(())
    }

    /// Adds all items of a list to another.
    pub fn append(&mut self, path: &[PathStep], items: &JsonLocation) -> Option<()> {
        let (_, items) = self.copy(items)?;
        self.node_mut(path)?.append(items.content);
        Some(())
    }

    /// Adds the members or items of a part, but for the `skipped` ones, and those whose names are
    /// there already. It gives the latter.
    pub fn add_new(
        &mut self,
        path: &[PathStep],
        part: &JsonLocation,
        skipped: &[&str],
    ) -> Option<Vec<Clash>> {
        let (_, mut part) = self.copy(part)?;
        let old_names = self.node(path)?.names().into_iter();
        let old: HashMap<&str, &Range<usize>> =
            old_names.map(|(_, name, span)| (name, span)).collect();
        let mut clashes = Vec::new();
        let mut left_out = Vec::new();
        for (position, name, span) in part.names() {
            if skipped.contains(&name) {
                left_out.push(position);
            } else if let Some(&old) = old.get(name) {
                left_out.push(position);
                clashes.push(Clash {
                    name: name.to_owned(),
                    old: place_in(&self.files, old.clone()),
                    new: place_in(&self.files, span.clone()),
                });
            }
        }
        part.retain(|position| left_out.binary_search(&position).is_err());
        self.node_mut(path)?.append(part.content);
        Some(clashes)
    }

    pub fn remove(&mut self, path: &[PathStep]) -> Option<()> {
        let (last, parent) = path.split_last()?;
        let parent = self.node_mut(parent)?;
        let removed = match last {
            PathStep::Index(index) => *index,
            PathStep::Key(key) => parent.names().iter().position(|(_, name, _)| name == key)?,
        };
        parent.retain(|position| position != removed);
        Some(())
    }

    /// A part of a file, and the span of its key, with spans that count in this tree.
    fn copy(&mut self, part: &JsonLocation) -> Option<(Range<usize>, Node)> {
        let (_, file) = part.files()?.first()?;
        let (last_offset, last) = self.files.last()?;
        let mut offset = *last_offset;
        if !Arc::ptr_eq(file, last) {
            offset += last.text.len() + 1;
            self.files.push((offset, file.clone()));
        }
        let mut node = part.node()?.clone();
        let key_span = shifted(&part.key_span().unwrap_or(node.span.clone()), offset);
        node.shift(offset);
        Some((key_span, node))
    }

    fn node(&self, path: &[PathStep]) -> Option<&Node> {
        path.iter().try_fold(&self.root, Node::child)
    }

    fn node_mut(&mut self, path: &[PathStep]) -> Option<&mut Node> {
        path.iter().try_fold(&mut self.root, Node::child_mut)
    }
}

impl JsonLocation {
    pub(crate) fn form(&self) -> Option<Form> {
        Some(self.node()?.form())
    }

    /// The path to a place in this file.
    pub(crate) fn path_to(&self, place: &Place) -> Vec<PathStep> {
        let (_, start) = place.sort_key();
        let mut path = Vec::new();
        let mut node = self.node();
        while let Some(parent) = node {
            let step = match &parent.content {
                Content::Array(items) => {
                    let index = items.iter().position(|item| item.span.contains(&start));
                    index.map(PathStep::Index)
                }
                Content::Object(members) => members
                    .iter()
                    .find(|member| (member.key_span.start..member.value.span.end).contains(&start))
                    .map(|member| PathStep::Key(member.key.to_string())),
                _ => None,
            };
            node = step.as_ref().and_then(|step| parent.child(step));
            path.extend(step);
        }
        path
    }
}
